-- name: audit_begin
-- Shortens the session's time-outs: the audit can do without any one statement.
SELECT set_config(name, least(nullif(setting::bigint, 0), most)::text, true)
FROM pg_catalog.pg_settings
JOIN (VALUES ('statement_timeout', 10000), ('lock_timeout', 1000)) AS limits (name, most)
  USING (name);

-- name: audit_access
-- What the role may read of each table, and the planner's guess at its size.
SELECT c.oid, c.relkind = 'f' AS is_foreign, c.relkind IN ('r', 'p', 'm') AS has_pages,
       pg_catalog.has_table_privilege(c.oid, 'SELECT') AS is_whole,
       ARRAY(SELECT a.attname::text FROM pg_catalog.pg_attribute a
             WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
               AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT')) AS columns,
       CASE WHEN c.relkind = 'p' THEN 0 ELSE greatest(c.reltuples, 0) END AS estimate
FROM pg_catalog.pg_class c
WHERE c.oid = ANY (%s::oid[]);
