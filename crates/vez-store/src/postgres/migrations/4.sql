-- Format 4: batches say who caused their events, and each node says which format it reads.
--
-- A node of format 3 checks the store's format only when it starts. So this trigger refuses its
-- heartbeat. Without a heartbeat, that node serves nothing and is not ready.
CREATE FUNCTION refuse_format_3() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF coalesce(current_setting('vez.format', true), '') = '' THEN
        RAISE EXCEPTION 'this Vez is too old: a newer one has migrated the store. Upgrade this node';
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER refuse_format_3 BEFORE UPDATE ON heartbeat EXECUTE FUNCTION refuse_format_3();
