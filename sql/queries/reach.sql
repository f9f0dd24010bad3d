-- name: reach_objects
-- What the named schemas hold, and all that their tables, the given tables and the named objects
-- are made from. Every step has an index, so the rest of the database costs nothing.
WITH RECURSIVE schemas AS (
  SELECT oid FROM pg_catalog.pg_namespace
  WHERE (%(is_whole)s OR nspname = ANY (%(names)s::name[]))
    AND nspname NOT IN ('information_schema', 'provibr') AND nspname !~ '^pg_'
), members AS (
  SELECT classid, objid FROM pg_catalog.pg_depend
  WHERE refclassid = 'pg_catalog.pg_namespace'::regclass AND refobjid = ANY (ARRAY(TABLE schemas))
), used (classid, objid) AS (
  SELECT * FROM members WHERE CASE classid::regclass
    WHEN 'pg_catalog.pg_class'::regclass THEN (
      SELECT relkind IN ('r', 'p', 'f') OR relname = ANY (%(names)s::name[])
      FROM pg_catalog.pg_class WHERE oid = objid)
    WHEN 'pg_catalog.pg_proc'::regclass THEN (
      SELECT proname = ANY (%(names)s::name[]) FROM pg_catalog.pg_proc WHERE oid = objid)
    ELSE classid IN ('pg_catalog.pg_type'::regclass, 'pg_catalog.pg_operator'::regclass) END
  UNION SELECT 'pg_catalog.pg_class'::regclass, unnest(%(tables)s::oid[])
  UNION SELECT next.* FROM used, LATERAL (
    SELECT refclassid, refobjid FROM pg_catalog.pg_depend d
    WHERE d.classid = used.classid AND d.objid = used.objid
      AND refclassid NOT IN ('pg_catalog.pg_namespace'::regclass,
                             'pg_catalog.pg_extension'::regclass)
    UNION ALL SELECT * FROM (
      SELECT tableoid, oid FROM pg_catalog.pg_rewrite WHERE ev_class = used.objid
      UNION ALL SELECT tableoid, oid FROM pg_catalog.pg_policy WHERE polrelid = used.objid
      UNION ALL SELECT used.classid, confrelid FROM pg_catalog.pg_constraint
                WHERE conrelid = used.objid AND contype = 'f'
      UNION ALL SELECT used.classid, inhrelid FROM pg_catalog.pg_inherits
                WHERE inhparent = used.objid
    ) parts WHERE used.classid = 'pg_catalog.pg_class'::regclass
    UNION ALL SELECT 'pg_catalog.pg_class'::regclass, typrelid FROM pg_catalog.pg_type
              WHERE used.classid = tableoid AND oid = used.objid AND typrelid <> 0
  ) next
), objects AS (
  SELECT * FROM used UNION SELECT * FROM members
)
SELECT ARRAY(TABLE schemas) AS schemas,
       ARRAY(SELECT objid FROM objects WHERE classid = 'pg_catalog.pg_class'::regclass)
         AS relations,
       ARRAY(SELECT objid FROM objects WHERE classid = 'pg_catalog.pg_proc'::regclass) AS functions,
       ARRAY(SELECT objid FROM objects WHERE classid = 'pg_catalog.pg_type'::regclass) AS types,
       ARRAY(SELECT refobjid FROM pg_catalog.pg_depend d JOIN used USING (classid, objid)
             WHERE refclassid = 'pg_catalog.pg_namespace'::regclass GROUP BY 1) AS homes,
       -- As bytes, since in SQL_ASCII a comment there may be no valid text.
       ARRAY(SELECT convert_to(concat(prosrc, ' ', array_to_string(proconfig, ' ')),
                      CASE getdatabaseencoding() WHEN 'SQL_ASCII' THEN 'SQL_ASCII' ELSE 'UTF8' END)
             FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang
             WHERE lanname NOT IN ('c', 'internal') AND p.oid = ANY (ARRAY(
               SELECT objid FROM used WHERE classid = 'pg_catalog.pg_proc'::regclass))) AS bodies;

-- name: reach_tables_named
-- Unlike a cast to regclass, it needs no USAGE on the schema. With their partitions.
WITH RECURSIVE found AS (
  SELECT c.oid FROM unnest(%s::name[], %s::name[]) given (schema, name)
  JOIN pg_catalog.pg_namespace n ON n.nspname = given.schema
  JOIN pg_catalog.pg_class c ON c.relname = given.name AND c.relnamespace = n.oid
  UNION SELECT inhrelid FROM found JOIN pg_catalog.pg_inherits ON inhparent = found.oid
)
TABLE found;

-- name: reach_referring_tables
-- The tables with a foreign key to one of the targets, apart from the known ones. With `alone`,
-- only those that have no namesake among them.
SELECT oid, schema, name, count(*) OVER () AS total
FROM (SELECT c.oid, n.nspname AS schema, c.relname AS name,
             count(*) OVER (PARTITION BY c.relname) AS namesakes
      FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
      WHERE c.oid = ANY (ARRAY(
        SELECT (SELECT coalesce(pg_catalog.pg_partition_root(conrelid)::oid, conrelid)
                FROM pg_catalog.pg_constraint WHERE oid = d.objid AND confrelid = d.refobjid)
        FROM pg_catalog.pg_depend d
        WHERE refclassid = 'pg_catalog.pg_class'::regclass AND refobjid = ANY (%(targets)s::oid[])
          AND classid = 'pg_catalog.pg_constraint'::regclass
        EXCEPT SELECT unnest(%(known)s::oid[])))) referring
WHERE namesakes = 1 OR NOT %(alone)s
ORDER BY schema, name LIMIT %(most)s;

-- name: reach_other_tables
-- The tables that need an entry of their own, apart from the known ones.
-- No join, as `check` runs it with the planner's best ways to join turned off.
SELECT n.nspname AS schema, c.relname AS name, count(*) OVER () AS total
FROM pg_catalog.pg_class c,
     LATERAL (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = c.relnamespace OFFSET 0) n
WHERE c.relkind IN ('r', 'p', 'f') AND NOT c.relispartition
  AND n.nspname NOT IN ('information_schema', 'provibr', '_timescaledb_internal')
  AND n.nspname !~ '^pg_' AND c.oid NOT IN (SELECT unnest(%(known)s::oid[]))
  AND c.oid NOT IN (SELECT objid FROM pg_catalog.pg_depend
                    WHERE refclassid = 'pg_catalog.pg_extension'::regclass AND deptype = 'e'
                      AND classid = 'pg_catalog.pg_class'::regclass)
ORDER BY n.nspname, c.relname LIMIT %(most)s;

-- name: reach_schema_names
SELECT nspname AS name FROM pg_catalog.pg_namespace WHERE nspname !~ '^pg_';

-- name: reach_session
-- What, beside the definitions, decides how a name is read and what may be seen.
SELECT concat_ws(' ', current_database(), current_user, current_setting('row_security'),
                 extract(epoch FROM pg_postmaster_start_time()),
                 ARRAY(SELECT (oid, rolsuper, rolbypassrls) FROM pg_catalog.pg_roles
                       WHERE pg_catalog.pg_has_role(oid, 'USAGE')
                         AND (rolname = current_user OR current_setting('is_superuser') = 'off')
                       ORDER BY oid)) AS reader,
       current_schemas(false)::text[] AS path,
       concat_ws(' ', pg_backend_pid(), transaction_timestamp()) AS transaction;

-- name: reach_version
-- Changes with every object of a reach, and with whatever would add one to it.
-- A changed row of the system catalogs has a new xmin. Objects below 16384 are Postgres's own.
-- OFFSET 0 hides the lists from the planner, which would weigh each oid in each place.
SELECT count(*) || ' ' || sum(xmin::text::bigint) AS version
FROM (SELECT %(names)s::name[], %(schemas)s::oid[], %(homes)s::oid[], %(relations)s::oid[],
             %(functions)s::oid[], %(types)s::oid[], %(subjects)s::oid[] OFFSET 0
     ) reach (names, schemas, homes, relations, functions, types, subjects), LATERAL (
      SELECT xmin FROM pg_catalog.pg_namespace WHERE nspname = ANY (names) OR oid = ANY (homes)
      UNION ALL SELECT xmin FROM pg_catalog.pg_depend
                WHERE refclassid = 'pg_catalog.pg_namespace'::regclass
                  AND refobjid = ANY (schemas)
      UNION ALL SELECT xmin FROM pg_catalog.pg_class WHERE oid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_attribute
                WHERE attrelid = ANY (relations) AND attnum > 0
      UNION ALL SELECT xmin FROM pg_catalog.pg_rewrite WHERE ev_class = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_policy WHERE polrelid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_index WHERE indrelid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_constraint WHERE conrelid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_inherits WHERE inhrelid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_inherits WHERE inhparent = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_description WHERE objoid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_subscription_rel WHERE srrelid = ANY (relations)
      UNION ALL SELECT xmin FROM pg_catalog.pg_proc WHERE oid = ANY (functions)
      UNION ALL SELECT xmin FROM pg_catalog.pg_type WHERE oid = ANY (types)
      UNION ALL SELECT xmin FROM pg_catalog.pg_enum WHERE enumtypid = ANY (types)
      -- These act without being named, and a database has few.
      UNION ALL SELECT xmin FROM pg_catalog.pg_operator WHERE oid >= 16384
      UNION ALL SELECT xmin FROM pg_catalog.pg_cast WHERE oid >= 16384
      UNION ALL SELECT xmin FROM pg_catalog.pg_collation WHERE oid >= 16384
      UNION ALL SELECT xmin FROM pg_catalog.pg_depend
                WHERE refclassid = 'pg_catalog.pg_extension'::regclass
      -- The tables that refer to a subject, wherever they are.
      UNION ALL SELECT unnest(ARRAY[d.xmin] || (
                  SELECT ARRAY[c.xmin, (SELECT xmin FROM pg_catalog.pg_namespace
                                        WHERE oid = c.relnamespace)]
                  FROM pg_catalog.pg_class c
                  WHERE c.oid = (SELECT conrelid FROM pg_catalog.pg_constraint
                                 WHERE oid = d.objid)))
                FROM pg_catalog.pg_depend d
                WHERE refclassid = 'pg_catalog.pg_class'::regclass
                  AND refobjid = ANY (subjects)
                  AND classid = 'pg_catalog.pg_constraint'::regclass
      -- With no list of schemas, any table can be an undecided one.
      UNION ALL SELECT xmin FROM pg_catalog.pg_class
                WHERE %(covers_all)s AND relkind IN ('r', 'p', 'f') AND relpersistence <> 't'
                  AND NOT relispartition
      UNION ALL SELECT xmin FROM pg_catalog.pg_namespace
                WHERE %(covers_all)s AND NOT starts_with(nspname, 'pg_')) defined;
