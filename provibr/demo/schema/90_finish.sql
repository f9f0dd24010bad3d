DROP SCHEMA seed CASCADE;

-- The catalog's conditions follow the foreign keys, so each needs an index that starts with it.
DO $$
DECLARE
    link record;
BEGIN
    FOR link IN
        SELECT conrelid::regclass AS holder, attname
        FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
        WHERE contype = 'f' AND connamespace = 'public'::regnamespace AND NOT EXISTS (
            SELECT FROM pg_index WHERE indrelid = conrelid AND indkey[0] = attnum AND indpred IS NULL
        )
    LOOP
        EXECUTE format('CREATE INDEX ON %s (%I)', link.holder, link.attname);
    END LOOP;
END
$$;

ANALYZE;
