-- name: prepare_source_session
-- With row_security off, a policy that would hide rows is an error instead. A cursor is always
-- read to its end, so it is planned for that. A stopped command's locks end with the idle time-out.
-- Under a role named provibr, our own tables would come before the host's of the same name.
SELECT set_config('default_transaction_read_only', 'on', false),
       set_config('search_path', array_to_string(ARRAY(
         SELECT quote_ident(s) FROM unnest(current_schemas(false)) s WHERE s <> 'provibr'), ','), false),
       set_config('row_security', 'off', false),
       set_config('standard_conforming_strings', 'on', false),
       set_config('extra_float_digits', '3', false),
       set_config('bytea_output', 'hex', false),
       set_config('cursor_tuple_fraction', '1', false),
       set_config('statement_timeout', %(statement_timeout)s, false),
       set_config('idle_in_transaction_session_timeout', '10min', false),
       set_config('lock_timeout', %(lock_timeout)s, false);

-- name: source_relations
-- pg_catalog, because information_schema hides what the role has no grant on.
SELECT c.oid, n.nspname AS schema, c.relname AS name, c.relkind AS kind,
       c.relispartition AS is_partition, c.relrowsecurity AS has_row_security,
       c.relrowsecurity AND pg_catalog.row_security_active(c.oid) AS row_security_applies,
       pg_catalog.has_schema_privilege(n.oid, 'USAGE') AS schema_usable,
       d.description AS comment,
       ARRAY(SELECT i.inhparent FROM pg_catalog.pg_inherits i
             WHERE i.inhrelid = c.oid ORDER BY i.inhseqno) AS parents,
       EXISTS (SELECT FROM pg_catalog.pg_depend e
               WHERE e.classid = 'pg_catalog.pg_class'::regclass AND e.objid = c.oid
                 AND e.deptype = 'e') AS from_extension
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_description d
  ON d.objoid = c.oid AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = 0
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm')
  AND n.nspname NOT IN ('information_schema', 'provibr') AND n.nspname !~ '^pg_'
ORDER BY n.nspname, c.relname;

-- name: source_columns
SELECT a.attrelid AS relation, a.attnum AS number, a.attname AS name, a.atttypid AS type_oid,
       pg_catalog.format_type(a.atttypid, a.atttypmod) AS type_name, a.attnotnull AS not_null,
       d.description AS comment
FROM pg_catalog.pg_attribute a
LEFT JOIN pg_catalog.pg_description d
  ON d.objoid = a.attrelid AND d.classoid = 'pg_catalog.pg_class'::regclass
 AND d.objsubid = a.attnum
WHERE a.attrelid = ANY (%s::oid[]) AND a.attnum > 0 AND NOT a.attisdropped
ORDER BY a.attrelid, a.attnum;

-- name: source_indexes
-- Column number 0 stands for an expression.
SELECT indrelid AS relation, (indkey::int2[])[0:indnkeyatts - 1] AS columns,
       indisprimary AS is_primary, indisunique AND indpred IS NULL AS is_unique
FROM pg_catalog.pg_index
WHERE indrelid = ANY (%s::oid[]) AND indisvalid
ORDER BY indexrelid;

-- name: source_foreign_keys
SELECT conrelid AS relation, conkey AS columns, confrelid AS target, confkey AS target_columns
FROM pg_catalog.pg_constraint
WHERE contype = 'f' AND conrelid = ANY (%s::oid[])
ORDER BY oid;

-- name: source_types
-- The given types and all that they are made of.
WITH RECURSIVE described AS NOT MATERIALIZED (
  SELECT t.oid, n.nspname AS schema, t.typname AS name, t.typbasetype AS base,
         CASE WHEN t.typcategory = 'A' AND t.typlen = -1 THEN t.typelem ELSE 0 END AS element,
         ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a
               WHERE a.attrelid = t.typrelid AND a.attnum > 0 AND NOT a.attisdropped
               ORDER BY a.attnum) AS field_names,
         ARRAY(SELECT a.atttypid FROM pg_catalog.pg_attribute a
               WHERE a.attrelid = t.typrelid AND a.attnum > 0 AND NOT a.attisdropped
               ORDER BY a.attnum) AS field_types
  FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
), wanted AS (
  SELECT * FROM described WHERE oid = ANY (%s::oid[])
  UNION
  SELECT d.* FROM wanted w JOIN described d
    ON d.oid = ANY (w.field_types || w.base || w.element)
)
SELECT * FROM wanted;

-- name: source_is_blocking_others
-- Whether a session of the host's waits for a table that this session holds.
SELECT EXISTS (
  SELECT FROM pg_catalog.pg_locks
  WHERE NOT granted AND locktype = 'relation' AND mode = 'AccessExclusiveLock'
    AND pg_catalog.pg_backend_pid() = ANY (pg_catalog.pg_blocking_pids(pid))
) AS blocking;
