-- Format 1 of the store. Times are milliseconds since the Unix epoch.

CREATE TABLE sales (
    incarnation BLOB PRIMARY KEY,
    -- NULL once the sale is deleted, until its rows have been cleared away.
    id          TEXT UNIQUE,
    -- The journal's head, kept apart from it so that a shortened journal is noticed.
    position    INTEGER NOT NULL,
    hash        BLOB NOT NULL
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

-- Personal data lives here and in person_keys, and nowhere else.
CREATE TABLE people (
    id       BLOB PRIMARY KEY,
    added_at INTEGER NOT NULL,
    record   BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE person_keys (
    key    BLOB PRIMARY KEY,
    person BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX person_keys_by_person ON person_keys (person);

CREATE TABLE heartbeat (
    id       INTEGER PRIMARY KEY CHECK (id = 1),
    at       INTEGER NOT NULL,
    downtime INTEGER NOT NULL
) STRICT;

CREATE TABLE named_values (
    name  TEXT PRIMARY KEY,
    value BLOB NOT NULL
) STRICT;
