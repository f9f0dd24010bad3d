-- name: adoption_base_types
-- What each given type is at bottom, under its domains and arrays.
WITH RECURSIVE unwrapped AS (
  SELECT t.oid, t.oid AS inner_type, false AS is_array, 0 AS depth
  FROM pg_catalog.pg_type t WHERE t.oid = ANY (%s::oid[])
  UNION ALL
  SELECT u.oid, CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.typelem END,
         u.is_array OR t.typtype <> 'd', u.depth + 1
  FROM unwrapped u JOIN pg_catalog.pg_type t ON t.oid = u.inner_type
  WHERE t.typtype = 'd' OR (t.typcategory = 'A' AND t.typelem <> 0)
)
SELECT DISTINCT ON (u.oid)
       u.oid, t.oid AS base, t.typname AS name, t.typcategory AS category, u.is_array
FROM unwrapped u JOIN pg_catalog.pg_type t ON t.oid = u.inner_type
ORDER BY u.oid, u.depth DESC;

-- name: adoption_keywords
-- The words that need quotes to be a name.
SELECT word FROM pg_catalog.pg_get_keywords() WHERE catcode <> 'U';

-- name: adoption_compile_session
-- With row security off, even compiling a query on a table with policies is an error. The rest
-- makes the planner take an index wherever one could serve, however small the table is now.
SELECT set_config('row_security', 'on', false),
       set_config('plan_cache_mode', 'force_generic_plan', false),
       set_config('enable_seqscan', 'off', false),
       set_config('enable_hashjoin', 'off', false),
       set_config('enable_mergejoin', 'off', false),
       set_config('max_parallel_workers_per_gather', '0', false);

-- name: adoption_indexes
-- Keys and conditions are printed as EXPLAIN prints them.
SELECT i.indrelid AS relation, c.relname AS name, m.amname IN ('gin', 'gist') AS is_inverted,
       ARRAY(SELECT pg_catalog.pg_get_indexdef(i.indexrelid, n, false)
             FROM generate_series(1, i.indnkeyatts) n) AS keys,
       pg_catalog.pg_get_expr(i.indpred, i.indrelid) AS "only"
FROM pg_catalog.pg_index i
JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
JOIN pg_catalog.pg_am m ON m.oid = c.relam
WHERE i.indrelid = ANY (%s::oid[]) AND i.indisvalid;

-- name: adoption_column_names
SELECT attrelid AS relation, attnum AS number, attname AS name
FROM pg_catalog.pg_attribute WHERE attrelid = ANY (%s::oid[]) AND NOT attisdropped;

-- name: adoption_policy_reads
-- The columns of other tables that the given tables' policies read, with the reader's rights.
SELECT d.refobjid AS relation, d.refobjsubid AS number
FROM pg_catalog.pg_policy p
JOIN pg_catalog.pg_depend d
  ON d.classid = 'pg_catalog.pg_policy'::regclass AND d.objid = p.oid
 AND d.refclassid = 'pg_catalog.pg_class'::regclass
WHERE p.polrelid = ANY (%s::oid[]) AND p.polcmd IN ('r', '*')
  AND d.refobjid <> p.polrelid AND d.refobjsubid > 0;

-- name: adoption_enum_labels
-- The values that each of the given enum types can hold.
SELECT enumtypid AS oid, array_agg(enumlabel::text ORDER BY enumsortorder) AS labels
FROM pg_catalog.pg_enum
WHERE enumtypid = ANY (%s::oid[])
GROUP BY enumtypid;
