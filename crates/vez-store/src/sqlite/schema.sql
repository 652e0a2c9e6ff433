-- Format 3, from which every store starts. Never change this file: add to migrations/.
-- Times are milliseconds since the Unix epoch.

CREATE TABLE sales (
    incarnation  BLOB PRIMARY KEY,
    -- NULL once the sale is deleted.
    id           TEXT UNIQUE,
    -- The journal's head, stored outside the journal so that truncation is detected.
    position     INTEGER NOT NULL,
    hash         BLOB NOT NULL,
    -- Why the sale is halted, or NULL.
    halted       TEXT,
    recovered_at INTEGER NOT NULL DEFAULT 0,
    is_cleared   INTEGER NOT NULL DEFAULT FALSE
) STRICT, WITHOUT ROWID;

CREATE TABLE journal (
    incarnation BLOB NOT NULL,
    position    INTEGER NOT NULL,
    at          INTEGER NOT NULL,
    hash        BLOB NOT NULL,
    events      BLOB NOT NULL,
    UNIQUE (incarnation, position)
) STRICT;

-- A sale's latest snapshot. The row is written after all of its chunks.
CREATE TABLE snapshots (
    incarnation BLOB PRIMARY KEY,
    position    INTEGER NOT NULL,
    hash        BLOB NOT NULL,
    chunks      INTEGER NOT NULL,
    checksum    BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE snapshot_chunks (
    incarnation BLOB NOT NULL,
    position    INTEGER NOT NULL,
    chunk       INTEGER NOT NULL,
    bytes       BLOB NOT NULL,
    UNIQUE (incarnation, position, chunk)
) STRICT;

-- People's details live here, and nowhere else. A row is wiped in place, never deleted or resized.
CREATE TABLE records (
    slot  INTEGER PRIMARY KEY,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE free_slots (
    size INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    PRIMARY KEY (size, slot)
) STRICT, WITHOUT ROWID;

CREATE TABLE people (
    id       BLOB PRIMARY KEY,
    -- True if a shop named this person. False if the record belongs to one place or entry.
    is_buyer INTEGER NOT NULL,
    slot     INTEGER NOT NULL,
    length   INTEGER NOT NULL,
    -- This person's keys, concatenated. An index on person_keys would cause random writes.
    keys     BLOB NOT NULL
) STRICT, WITHOUT ROWID;

-- Keyed hashes of accounts, CPFs and contacts. All rows of a key have the same stand_in: the id of
-- the group of records that share the key.
CREATE TABLE person_keys (
    key      BLOB NOT NULL,
    person   BLOB NOT NULL,
    stand_in BLOB NOT NULL,
    PRIMARY KEY (key, person)
) STRICT, WITHOUT ROWID;

-- A person is erased once they have no row here or in no_shows.
CREATE TABLE person_sales (
    person BLOB NOT NULL,
    sale   BLOB NOT NULL,
    PRIMARY KEY (person, sale)
) STRICT, WITHOUT ROWID;

CREATE INDEX person_sales_by_sale ON person_sales (sale);

CREATE TABLE no_shows (
    person BLOB NOT NULL,
    sale   BLOB NOT NULL,
    hold   INTEGER NOT NULL,
    at     INTEGER NOT NULL,
    until  INTEGER NOT NULL,
    PRIMARY KEY (person, sale, hold)
) STRICT, WITHOUT ROWID;

CREATE INDEX no_shows_by_until ON no_shows (until);

CREATE TABLE heartbeat (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    at       INTEGER NOT NULL,
    downtime INTEGER NOT NULL
) STRICT;

CREATE TABLE named_values (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;
