-- name: prepare_source_transaction
-- With row_security off, a policy that would hide rows is an error instead. A cursor is always
-- read to its end, so it is planned for that.
-- Under a role named provibr, our own tables would come before the host's of the same name.
-- Postgres finds operators only on the search path, and without its own it compares citext as text.
-- docs/reference/postgres.md says why each of the other settings is fixed. Older servers lack some.
SELECT set_config('search_path', array_to_string(ARRAY(
         SELECT quote_ident(s) FROM unnest(current_schemas(false) || ARRAY(
           SELECT DISTINCT n.nspname FROM pg_catalog.pg_operator o
           JOIN pg_catalog.pg_type t ON t.oid = o.oprleft AND t.typnamespace = o.oprnamespace
           JOIN pg_catalog.pg_namespace n ON n.oid = o.oprnamespace
           WHERE o.oid >= 16384 AND n.nspname !~ '^pg_' ORDER BY 1
         )) s WHERE s <> 'provibr'), ','), true),
       (SELECT count(set_config(name, value, true))
        FROM (VALUES ('gin_fuzzy_search_limit', '0'), ('transform_null_equals', 'off'),
                     ('array_nulls', 'on'), ('constraint_exclusion', 'partition'),
                     ('quote_all_identifiers', 'off'), ('xmlbinary', 'base64'),
                     ('xmloption', 'content'), ('exit_on_error', 'off'),
                     ('transaction_timeout', '0')
             ) fixed (name, value)
        WHERE current_setting(name, true) IS NOT NULL),
       set_config('row_security', 'off', true),
       set_config('standard_conforming_strings', 'on', true),
       set_config('extra_float_digits', '3', true),
       set_config('bytea_output', 'hex', true),
       set_config('cursor_tuple_fraction', '1', true),
       set_config('statement_timeout', %(statement_timeout)s, true),
       set_config('lock_timeout', %(lock_timeout)s, true);

-- name: source_relations
-- The given ones, or all. pg_catalog, because information_schema hides what the role has no grant on.
SELECT c.oid, n.nspname AS schema, c.relname AS name, c.relkind AS kind,
       c.relispartition AS is_partition, c.relrowsecurity AS has_row_security,
       c.relrowsecurity AND pg_catalog.row_security_active(c.oid) AS row_security_applies,
       pg_catalog.has_schema_privilege(n.oid, 'USAGE') AS schema_usable,
       d.description AS comment,
       ARRAY(SELECT i.inhparent FROM pg_catalog.pg_inherits i
             WHERE i.inhrelid = c.oid ORDER BY i.inhseqno) AS parents,
       c.oid IN (SELECT srrelid FROM pg_catalog.pg_subscription_rel) AS is_subscribed,
       -- TimescaleDB makes tables as it runs, which Postgres does not count as the extension's.
       n.nspname = '_timescaledb_internal' OR
       EXISTS (SELECT FROM pg_catalog.pg_depend e
               WHERE e.classid = 'pg_catalog.pg_class'::regclass AND e.objid = c.oid
                 AND e.deptype = 'e') AS from_extension
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_catalog.pg_description d
  ON d.objoid = c.oid AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = 0
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm')
  AND (%(only)s::oid[] IS NULL OR c.oid = ANY (%(only)s::oid[]))
  AND n.nspname NOT IN ('information_schema', 'provibr') AND n.nspname !~ '^pg_'
ORDER BY n.nspname, c.relname;

-- name: source_has_citus
SELECT WHERE pg_catalog.to_regclass('pg_catalog.pg_dist_partition') IS NOT NULL;

-- name: source_citus_tables
SELECT logicalrelid::oid AS oid FROM pg_catalog.pg_dist_partition;

-- name: source_columns
SELECT a.attrelid AS relation, a.attnum AS number, a.attname AS name, a.atttypid AS type_oid,
       pg_catalog.format_type(a.atttypid, a.atttypmod) AS type_name, a.attnotnull AS not_null,
       d.description AS comment,
       CASE WHEN NOT l.collisdeterministic THEN l.name END AS loose_collation,
       CASE WHEN pg_catalog.has_schema_privilege(l.collnamespace, 'USAGE') THEN l.name END AS collation
FROM pg_catalog.pg_attribute a
LEFT JOIN (SELECT *, collnamespace::regnamespace || '.' || quote_ident(collname) AS name
           FROM pg_catalog.pg_collation WHERE collprovider <> 'd') l ON l.oid = a.attcollation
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
         t.typlen > 0 AS has_fixed_size,
         t.typtype = 'b' AND t.typname IN ('geometry', 'geography', 'box2d', 'box3d', 'raster')
           AS is_spatial,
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

-- name: source_server
-- Tells apart the servers behind one address. Replicas share their system identifier.
SELECT pg_catalog.pg_postmaster_start_time() AS started_at, pg_catalog.pg_backend_pid() AS pid;

-- name: source_cluster
SELECT system_identifier AS cluster FROM pg_catalog.pg_control_system();

-- name: source_replica_progress
-- Only a role with pg_read_all_stats sees how far the primary says that it is.
SELECT system_identifier AS cluster, pg_catalog.pg_last_xact_replay_timestamp() AS last_commit,
       receiver.pid IS NOT NULL AS is_connected,
       pg_catalog.pg_last_wal_replay_lsn() - '0/0' AS replayed,
       greatest(pg_catalog.pg_last_wal_receive_lsn(), latest_end_lsn, '0/0') - '0/0' AS received
FROM pg_catalog.pg_control_system() LEFT JOIN pg_catalog.pg_stat_wal_receiver receiver ON true
WHERE pg_catalog.pg_is_in_recovery();

-- name: source_export_snapshot
SELECT pg_catalog.pg_export_snapshot() AS id, pg_catalog.clock_timestamp() AS at;

-- name: source_operator_schemas
-- The types that bring operators of their own, with the domains and arrays that are made of them.
WITH RECURSIVE typed AS (
  SELECT t.oid, t.typnamespace AS home, t.typname AS base
  FROM pg_catalog.pg_operator o
  JOIN pg_catalog.pg_type t ON t.oid = o.oprleft AND t.typnamespace = o.oprnamespace
  WHERE o.oid >= 16384
  UNION
  SELECT made.oid, typed.home, typed.base
  FROM typed JOIN pg_catalog.pg_type made ON typed.oid = greatest(made.typbasetype, made.typelem)
)
SELECT typed.oid, n.nspname AS schema, format('%I.%I', n.nspname, typed.base) AS base,
       pg_catalog.has_schema_privilege(n.oid, 'USAGE') AS is_usable
FROM typed JOIN pg_catalog.pg_namespace n ON n.oid = typed.home;

-- name: source_loose_comparisons
SELECT 'collation' AS sort, oid, collnamespace::regnamespace || '.' || quote_ident(collname) AS name
FROM pg_catalog.pg_collation WHERE NOT collisdeterministic
UNION ALL
SELECT 'operator', oid, oprname FROM pg_catalog.pg_operator
WHERE oprname IN ('~~', '~~*', '~', '~*') AND oprrest::text ~ 'likesel|regexeqsel'
UNION ALL
SELECT 'function', oid, proname FROM pg_catalog.pg_proc
WHERE proname IN ('replace', 'regexp_replace')
UNION ALL
SELECT 'fold', oid, proname FROM pg_catalog.pg_proc
WHERE proname IN ('lower', 'upper', 'casefold', 'btrim', 'ltrim', 'rtrim')
UNION ALL
SELECT 'search', oid, proname FROM pg_catalog.pg_proc
WHERE proname IN ('strpos', 'position', 'starts_with', 'regexp_like', 'regexp_match',
                  'regexp_matches', 'regexp_count', 'regexp_instr', 'regexp_substr');

-- name: source_skips_damage
-- Only a superuser could turn these off for our session.
SELECT name FROM unnest('{zero_damaged_pages,ignore_checksum_failure}'::text[]) name
WHERE current_setting(name)::boolean;

-- name: source_search_first
SELECT set_config('search_path', concat_ws(',', %s::text, nullif(current_setting('search_path'), '')), true);

-- name: source_report_query_trees
SELECT set_config('debug_print_rewritten', 'on', true),
       set_config('debug_pretty_print', 'off', true),
       set_config('client_min_messages', 'log', true);

-- name: source_named_objects
-- The tables, views and functions that SQL with these words could reach by name, also through the
-- text of functions. A name counts by its first word, so a few too many may be listed.
-- It looks only at a catalog's reach, and at what has since come into the schemas that it names.
WITH RECURSIVE members AS (
  SELECT objid FROM pg_catalog.pg_depend
  WHERE refclassid = 'pg_catalog.pg_namespace'::regclass AND refobjid = ANY (ARRAY(
    SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = ANY (%(names)s::name[])))
), named AS (
  SELECT *, coalesce(substring(lower(name COLLATE "C") FROM '[a-z0-9_]+'), '') AS word
  FROM (SELECT true, oid, relnamespace, relname::text, relfilenode::text, ''
        FROM pg_catalog.pg_class
        WHERE oid = ANY (%(relations)s::oid[] || ARRAY(TABLE members))
          AND relkind IN ('r', 'p', 'f', 'v', 'm')
        UNION ALL
        SELECT false, oid, pronamespace, proname::text, xmin::text, concat(prosrc, ' ', proconfig)
        FROM pg_catalog.pg_proc WHERE oid = ANY (%(functions)s::oid[] || ARRAY(TABLE members))
       ) objects (is_relation, oid, schema, name, version, body)
), reached (word) AS (
  SELECT unnest(%(words)s::text[]) COLLATE "C"
  UNION
  SELECT regexp_split_to_table(lower(concat(body, ' ', ARRAY(
           -- What a view, a policy or a function's parsed body is bound to.
           SELECT concat((SELECT relname FROM pg_catalog.pg_class WHERE oid = d.refobjid), ' ',
                         (SELECT proname FROM pg_catalog.pg_proc WHERE oid = d.refobjid))
           FROM pg_catalog.pg_depend d
           WHERE (d.classid, d.objid) IN (
             SELECT tableoid, oid FROM pg_catalog.pg_rewrite WHERE ev_class = named.oid
             UNION ALL SELECT tableoid, oid FROM pg_catalog.pg_policy WHERE polrelid = named.oid
             UNION ALL SELECT 'pg_catalog.pg_proc'::regclass, named.oid)
         )) COLLATE "C"), '[^a-z0-9_]+')
  FROM reached JOIN named USING (word)
)
SELECT n.nspname AS schema, name, named.oid, version, n.xmin::text AS schema_version,
       (SELECT max(xmin::text) FROM pg_catalog.pg_rewrite WHERE ev_class = named.oid) AS rules
FROM reached JOIN named USING (word) JOIN pg_catalog.pg_namespace n ON n.oid = named.schema
WHERE n.nspname !~ '^pg_' AND (
  NOT is_relation OR
  coalesce(substring(lower(n.nspname COLLATE "C") FROM '[a-z0-9_]+'), '') IN (TABLE reached))
ORDER BY named.oid, is_relation;

-- name: source_large_object_size
-- Opens it for reading (INV_READ) and seeks to its end (SEEK_END).
SELECT pg_catalog.lo_lseek64(pg_catalog.lo_open(%s::oid, 262144), 0, 2) AS size;

-- name: source_large_object_chunk
SELECT pg_catalog.lo_get(%s::oid, %s::bigint, %s::int) AS chunk;

-- name: source_policies
-- Those that can let a row be read. An opaque one calls the host's functions or reads its tables.
SELECT r.rule = 'true' AS is_true, s.settings,
       EXISTS (SELECT FROM unnest(p.polroles) role
               WHERE role = 0 OR pg_catalog.pg_has_role(role, 'USAGE')) AS applies,
       r.rule ~ 'SELECT.*FROM|(CURRENT|SESSION)_(USER|ROLE)' OR EXISTS (
         SELECT FROM pg_catalog.pg_depend d
         WHERE d.classid = 'pg_catalog.pg_policy'::regclass AND d.objid = p.oid
           AND d.refclassid = 'pg_catalog.pg_proc'::regclass) AS is_opaque,
       ARRAY(SELECT name FROM unnest(s.settings) name
             WHERE coalesce(current_setting(name, true), '') = '') AS unset
FROM pg_catalog.pg_policy p,
     LATERAL (SELECT pg_catalog.pg_get_expr(p.polqual, p.polrelid) AS rule) r,
     LATERAL (SELECT ARRAY(SELECT lower(m[1]) FROM regexp_matches(
       r.rule, 'current_setting\(''([^'']+)''', 'g') m) AS settings) s
WHERE p.polrelid = %s::oid AND p.polpermissive AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL;
