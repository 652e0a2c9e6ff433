-- Each statement follows its name, and is prepared once on each connection that needs it.

-- name: changes
-- Uses snapshots and not a sequence, since transactions do not commit in sequence order.
SELECT pg_current_snapshot()::text, coalesce(array_agg(incarnation), '{}'), coalesce(array_agg(id), '{}')
FROM sales
WHERE CASE WHEN $1::text IS NULL THEN id IS NOT NULL
           ELSE NOT pg_visible_in_snapshot(changed, (SELECT $1::text::pg_snapshot))
                -- A row copied from another cluster may have a transaction id from the future.
                AND changed < (SELECT pg_snapshot_xmax(pg_current_snapshot())) END;

-- name: list
INSERT INTO sales (incarnation, id, position, hash) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING;

-- name: lock
SELECT pg_advisory_xact_lock($1::bigint);

-- name: read
SELECT id IS NULL, position, hash, halted, recovered_at, page.*
FROM sales, LATERAL (
    SELECT array_agg(at ORDER BY position), array_agg(hash ORDER BY position), array_agg(events ORDER BY position)
    FROM (SELECT * FROM journal WHERE incarnation = $1 AND position > $2 ORDER BY position LIMIT $3) AS batches
) AS page
WHERE incarnation = $1;

-- name: append
WITH moved AS (
    UPDATE sales
    SET position = position + cardinality($4::bigint[]),
        hash = ($5::bytea[])[cardinality($5::bytea[])],
        changed = pg_current_xact_id()
    WHERE incarnation = $1 AND position = $2 AND hash = $3 AND id IS NOT NULL AND halted IS NULL
    RETURNING incarnation
)
INSERT INTO journal (incarnation, position, at, hash, events)
SELECT incarnation, $2 + n, at, hash, events
FROM moved, unnest($4, $5, $6::bytea[]) WITH ORDINALITY AS batches (at, hash, events, n)
RETURNING position;

-- name: has_batch
SELECT FROM journal WHERE incarnation = $1 AND position = $2 AND hash = $3;

-- name: halt
UPDATE sales SET halted = $2, changed = pg_current_xact_id()
WHERE id = $1 AND halted IS NULL AND recovered_at <= $3;

-- name: cut_back
WITH lifted AS (
    UPDATE sales SET position = $2, hash = $3, halted = NULL, recovered_at = $4
    WHERE incarnation = $1 AND halted IS NOT NULL AND id IS NOT NULL
    RETURNING incarnation
), cut AS (
    DELETE FROM journal USING lifted WHERE journal.incarnation = lifted.incarnation AND position > $2
)
SELECT FROM lifted;

-- name: delete
UPDATE sales SET id = NULL, changed = pg_current_xact_id() WHERE incarnation = $1;

-- name: uncleared
SELECT incarnation FROM sales WHERE id IS NULL AND NOT is_cleared;

-- name: drop_batches
DELETE FROM journal
WHERE ctid = ANY (ARRAY(SELECT ctid FROM journal WHERE incarnation = $1 AND position <= $2 LIMIT $3))
RETURNING position;

-- name: mark_cleared
WITH seal AS (DELETE FROM snapshots WHERE incarnation = $1)
UPDATE sales SET is_cleared = true WHERE incarnation = $1;

-- name: put_chunk
INSERT INTO snapshot_chunks (incarnation, position, chunk, bytes)
SELECT incarnation, $2, $3, $4 FROM sales WHERE incarnation = $1 AND id IS NOT NULL
ON CONFLICT (incarnation, position, chunk) DO UPDATE SET bytes = excluded.bytes;

-- name: chunk
SELECT bytes FROM snapshot_chunks WHERE incarnation = $1 AND position = $2 AND chunk = $3;

-- name: put_manifest
INSERT INTO snapshots (incarnation, position, hash, chunks, checksum)
SELECT incarnation, $2, $3, $4, $5 FROM sales WHERE incarnation = $1 AND id IS NOT NULL
ON CONFLICT (incarnation) DO UPDATE SET (position, hash, chunks, checksum) = ($2, $3, $4, $5);

-- name: manifest
SELECT position, hash, chunks, checksum FROM snapshots WHERE incarnation = $1;

-- name: clear_chunks
DELETE FROM snapshot_chunks
WHERE ctid = ANY (ARRAY(SELECT ctid FROM snapshot_chunks WHERE incarnation = $1 AND position < $2 LIMIT 32))
RETURNING chunk;

-- name: value_names
SELECT name FROM named_values WHERE starts_with(name, $1);

-- name: values
SELECT value FROM unnest($1::text[]) WITH ORDINALITY AS asked (name, position)
LEFT JOIN named_values USING (name) ORDER BY position;

-- name: swap_value
UPDATE named_values SET value = $3 WHERE name = $1 AND value IN ($2, $3) RETURNING true;

-- name: remove_values
DELETE FROM named_values WHERE name = ANY($1);

-- name: put_value
INSERT INTO named_values AS old (name, value) VALUES ($1, $2)
ON CONFLICT (name) DO UPDATE SET value = CASE WHEN $3 THEN $2 ELSE old.value END
RETURNING value;

-- name: beat
-- The lease "format N" exists while a node that reads up to format N is live. Format 3 nodes do not
-- take it. So newer nodes record their own heartbeats in "last beat". When they find any other
-- heartbeat, they take the lease "format 3" for the old node.
WITH clock AS (
    SELECT floor(extract(epoch FROM now()) * 1000)::bigint AS now, version FROM vez_format
), beat AS (
    INSERT INTO heartbeat AS old (id, at, downtime) SELECT 1, now, 0 FROM clock WHERE version <= $2
    ON CONFLICT (id) DO UPDATE
    SET at = greatest(old.at, excluded.at),
        downtime = old.downtime + CASE WHEN excluded.at - old.at > $1 THEN excluded.at - old.at ELSE 0 END
    RETURNING at, downtime
), seen (name, node, until) AS (
    SELECT 'format ' || $2, '', now() + $3::bigint * interval '1 ms' FROM beat
    UNION ALL
    SELECT 'last beat', at::text, now() FROM beat, clock WHERE version = 3
    UNION ALL
    SELECT 'format 3', '', to_timestamp((at + $3) / 1000.0) FROM heartbeat, clock
    WHERE version = 3 AND NOT EXISTS (SELECT FROM leases WHERE name = 'last beat' AND node = at::text)
), noted AS (
    INSERT INTO leases AS old SELECT * FROM seen
    ON CONFLICT (name) DO UPDATE SET node = excluded.node, until = greatest(old.until, excluded.until)
)
SELECT now, coalesce((SELECT downtime FROM beat), 0), version, (
    SELECT least($2, min(substr(name, 8)::integer))
    FROM (SELECT * FROM leases UNION ALL SELECT * FROM seen) AS known
    WHERE name LIKE 'format %' AND until > now()
)
FROM clock;

-- name: lease
-- Nodes that only wait for a lease write nothing.
INSERT INTO leases AS old (name, node, until)
SELECT $1, $2, now() + $3::bigint * interval '1 ms'
WHERE NOT EXISTS (SELECT FROM leases WHERE name = $1 AND node != $2 AND until > now())
ON CONFLICT (name) DO UPDATE SET (node, until) = (excluded.node, excluded.until)
WHERE old.node = excluded.node OR old.until <= now()
RETURNING name;

-- name: durability
SELECT current_setting('fsync')::boolean,
       current_setting('full_page_writes')::boolean,
       EXISTS (SELECT FROM pg_stat_replication),
       current_setting('synchronous_standby_names') != '';

-- name: size
SELECT pg_database_size(current_database());

-- name: lock_keys
-- Keys are locked by their first byte, in order, so that no two transactions wait for each other.
SELECT pg_advisory_xact_lock('people'::regclass::oid::integer, bucket) FROM unnest($1::integer[]) AS bucket;

-- name: add_people
WITH added AS (
    INSERT INTO people (id, is_buyer, record)
    SELECT * FROM unnest($1::bytea[], $2::boolean[], $3::bytea[]) ON CONFLICT DO NOTHING
), tied AS (
    INSERT INTO person_sales (person, sale) SELECT * FROM unnest($4::bytea[], $5::bytea[]) ON CONFLICT DO NOTHING
)
INSERT INTO person_keys (key, person, stand_in)
SELECT * FROM unnest($6::bytea[], $7::bytea[], $8::bytea[]) ON CONFLICT DO NOTHING;

-- name: group_ids
SELECT (SELECT stand_in FROM person_keys WHERE key = asked.key LIMIT 1)
FROM unnest($1::bytea[]) WITH ORDINALITY AS asked (key, n) ORDER BY n;

-- name: holders
SELECT ARRAY(SELECT id FROM person_keys JOIN people ON id = person WHERE key = asked.key AND (is_buyer OR NOT $2))
FROM unnest($1::bytea[]) WITH ORDINALITY AS asked (key, n) ORDER BY n;

-- name: records
SELECT (SELECT record FROM people WHERE id = asked.id)
FROM unnest($1::bytea[]) WITH ORDINALITY AS asked (id, n) ORDER BY n;

-- name: replace
WITH replaced AS (
    UPDATE people SET record = $3 WHERE id = $1 AND record = $2 RETURNING id
), linked AS (
    INSERT INTO person_keys (key, person, stand_in)
    SELECT key, id, coalesce((SELECT stand_in FROM person_keys WHERE key = new.key LIMIT 1), id)
    FROM replaced, unnest($4::bytea[]) AS new (key)
    ON CONFLICT DO NOTHING
)
SELECT FROM replaced;

-- name: tie
INSERT INTO person_sales (person, sale) SELECT id, $2 FROM people WHERE id = ANY ($1) FOR KEY SHARE
ON CONFLICT DO NOTHING;

-- name: lock_tied
SELECT id FROM people WHERE id = ANY (ARRAY(SELECT person FROM person_sales WHERE sale = $1 LIMIT $2))
ORDER BY id FOR UPDATE;

-- name: untie
DELETE FROM person_sales WHERE person = ANY ($1) AND sale = $2;

-- name: members
SELECT person FROM person_sales WHERE sale = $1 AND person > $2 ORDER BY person LIMIT $3;

-- name: any_tied
SELECT FROM person_sales WHERE sale = $1 LIMIT 1;

-- name: erase_unneeded
DELETE FROM people
WHERE id = ANY ($1)
  AND NOT EXISTS (SELECT FROM person_sales WHERE person = id)
  AND NOT EXISTS (SELECT FROM no_shows WHERE person = id);

-- name: sales_of
SELECT sale FROM person_sales WHERE person = ANY ($1);

-- name: erase
DELETE FROM people WHERE id = ANY ($1);

-- name: add_no_show
INSERT INTO no_shows (person, sale, hold, at, until) SELECT id, $2, $3, $4, $5 FROM people WHERE id = $1 FOR KEY SHARE
ON CONFLICT DO NOTHING;

-- name: no_shows_by_key
SELECT n, sale, hold, at, until
FROM unnest($1::bytea[]) WITH ORDINALITY AS asked (key, n)
JOIN person_keys USING (key) JOIN no_shows USING (person);

-- name: no_shows_by_person
SELECT n, sale, hold, at, until
FROM unnest($1::bytea[]) WITH ORDINALITY AS asked (person, n) JOIN no_shows USING (person);

-- name: ended_no_shows
SELECT DISTINCT person FROM no_shows WHERE until <= $1 LIMIT $2;

-- name: lock_people
SELECT FROM people WHERE id = ANY ($1) ORDER BY id FOR UPDATE;

-- name: forget_no_shows
DELETE FROM no_shows WHERE person = ANY ($1) AND until <= $2;

-- name: page
SELECT id, is_buyer, record,
       ARRAY(SELECT key FROM person_keys WHERE person = id ORDER BY key),
       ARRAY(SELECT stand_in FROM person_keys WHERE person = id ORDER BY key),
       ARRAY(SELECT sale FROM person_sales WHERE person = id)
FROM people WHERE id > $1 ORDER BY id LIMIT $2;
