-- name: source_readable_columns
SELECT attrelid AS oid, array_agg(attname::text) AS columns
FROM pg_catalog.pg_attribute
WHERE attrelid = ANY (%s::oid[]) AND attnum > 0 AND NOT attisdropped
  AND pg_catalog.has_column_privilege(attrelid, attnum, 'SELECT')
GROUP BY attrelid;

-- name: source_table_sizes
-- Of the first list's tables, and of the second's that were large when they were last analysed.
SELECT c.oid, n.nspname AS schema, c.relname AS name,
       coalesce(pg_catalog.pg_relation_size(given.oid), guess) AS bytes
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN unnest(%s::oid[]) given (oid) ON given.oid = c.oid,
LATERAL (SELECT c.relpages * current_setting('block_size')::bigint) pages (guess)
WHERE c.oid = ANY (%s::oid[]) AND c.relkind IN ('r', 'm') AND (given.oid IS NOT NULL OR guess > %s);

-- name: source_bound_search
-- Without sequential scans a plan looks so costly that Postgres would compile it.
SELECT set_config('statement_timeout', %s, true), set_config('enable_seqscan', 'off', true),
       set_config('jit', 'off', true);
