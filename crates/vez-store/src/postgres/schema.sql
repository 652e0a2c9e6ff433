-- Format 3, from which every store starts. Never change this file: add to migrations/.
-- Times are milliseconds since the Unix epoch.

CREATE TABLE vez_format (version integer NOT NULL);

CREATE TABLE sales (
    incarnation  bytea PRIMARY KEY,
    -- NULL once the sale is deleted.
    id           text UNIQUE,
    -- The journal's head, stored outside the journal so that truncation is detected.
    position     bigint NOT NULL,
    hash         bytea NOT NULL,
    -- Why the sale is halted, or NULL.
    halted       text,
    recovered_at bigint NOT NULL DEFAULT 0,
    is_cleared   boolean NOT NULL DEFAULT false,
    -- The transaction that last changed the row. An index on it would slow every append.
    changed      xid8 NOT NULL DEFAULT pg_current_xact_id()
) WITH (fillfactor = 70);

CREATE TABLE journal (
    incarnation bytea NOT NULL,
    position    bigint NOT NULL,
    at          bigint NOT NULL,
    hash        bytea NOT NULL,
    events      bytea NOT NULL,
    PRIMARY KEY (incarnation, position)
);

CREATE TABLE snapshots (
    incarnation bytea PRIMARY KEY,
    position    bigint NOT NULL,
    hash        bytea NOT NULL,
    chunks      bigint NOT NULL,
    checksum    bytea NOT NULL
);

CREATE TABLE snapshot_chunks (
    incarnation bytea NOT NULL,
    position    bigint NOT NULL,
    chunk       bigint NOT NULL,
    bytes       bytea NOT NULL,
    PRIMARY KEY (incarnation, position, chunk)
);

-- Compressing these would cost the database more than it saves.
ALTER TABLE journal ALTER events SET STORAGE EXTERNAL;
ALTER TABLE snapshot_chunks ALTER bytes SET STORAGE EXTERNAL;

CREATE TABLE people (
    id       bytea PRIMARY KEY,
    is_buyer boolean NOT NULL,
    record   bytea NOT NULL
);

-- ANALYZE would keep samples of people's details, and erasing a person would not remove them.
ALTER TABLE people ALTER record SET STATISTICS 0;

-- Keyed hashes of accounts, CPFs and contacts. All rows of a key have the same stand_in: the id of
-- the group of records that share the key.
CREATE TABLE person_keys (
    key      bytea NOT NULL,
    person   bytea NOT NULL REFERENCES people ON DELETE CASCADE,
    stand_in bytea NOT NULL,
    PRIMARY KEY (key, person)
);

CREATE INDEX ON person_keys (person);

-- A person is erased once they have no row here or in no_shows.
CREATE TABLE person_sales (
    person bytea NOT NULL REFERENCES people ON DELETE CASCADE,
    sale   bytea NOT NULL,
    PRIMARY KEY (person, sale)
);

CREATE INDEX ON person_sales (sale);

CREATE TABLE no_shows (
    person bytea NOT NULL REFERENCES people ON DELETE CASCADE,
    sale   bytea NOT NULL,
    hold   bigint NOT NULL,
    at     bigint NOT NULL,
    until  bigint NOT NULL,
    PRIMARY KEY (person, sale, hold)
);

CREATE INDEX ON no_shows (until);

CREATE TABLE heartbeat (
    id       integer PRIMARY KEY CHECK (id = 1),
    at       bigint NOT NULL,
    downtime bigint NOT NULL
);

CREATE TABLE leases (
    name  text PRIMARY KEY,
    node  text NOT NULL,
    until timestamptz NOT NULL
);

CREATE TABLE named_values (
    name  text PRIMARY KEY,
    value bytea NOT NULL
);
