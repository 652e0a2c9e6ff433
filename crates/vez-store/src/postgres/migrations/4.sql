-- Format 4: batches say who caused their events, and each node says which format it reads.
--
-- A node of format 3 looks at the store's format only when it starts. So its heartbeat is refused
-- here. Without a heartbeat it serves nothing, and is not ready.
CREATE FUNCTION refuse_format_3() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF coalesce(current_setting('vez.format', true), '') = '' THEN
        RAISE EXCEPTION 'this Vez is too old: a newer one has migrated the store. Upgrade this node';
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER refuse_format_3 BEFORE UPDATE ON heartbeat EXECUTE FUNCTION refuse_format_3();
