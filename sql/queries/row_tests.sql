-- name: source_readable_columns
SELECT attrelid AS oid, array_agg(attname::text) AS columns
FROM pg_catalog.pg_attribute
WHERE attrelid = ANY (%s::oid[]) AND attnum > 0 AND NOT attisdropped
  AND pg_catalog.has_column_privilege(attrelid, attnum, 'SELECT')
GROUP BY attrelid;

-- name: source_large_tables
-- Only the given ones are measured, which takes a lock. The others go by their last ANALYZE.
SELECT n.nspname AS schema, c.relname AS name
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'm') AND c.oid >= 16384
  AND CASE WHEN c.oid = ANY (%s::oid[]) THEN pg_catalog.pg_relation_size(c.oid)
           ELSE c.relpages * current_setting('block_size')::bigint END > %s;

-- name: source_bound_search
-- Without sequential scans a plan looks so costly that Postgres would compile it.
SELECT set_config('statement_timeout', %s, true), set_config('enable_seqscan', 'off', true),
       set_config('jit', 'off', true);
