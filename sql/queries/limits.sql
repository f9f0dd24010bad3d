-- name: connection_limits
-- Any role may see these columns of other roles' sessions.
WITH limits (name, most, database, role) AS (
  SELECT 'max_connections, less the reserved ones,',
         current_setting('max_connections')::int
           - current_setting('superuser_reserved_connections')::int
           - coalesce(current_setting('reserved_connections', true)::int, 0),
         NULL::name, NULL::name
  UNION ALL
  SELECT pg_catalog.format('The CONNECTION LIMIT of database %%I', datname), datconnlimit, datname, NULL
  FROM pg_catalog.pg_database
  WHERE datname = current_database() AND NOT current_setting('is_superuser')::boolean
  UNION ALL
  SELECT pg_catalog.format('The CONNECTION LIMIT of role %%I', rolname), rolconnlimit, NULL, rolname
  FROM pg_catalog.pg_roles
  WHERE (rolname = session_user OR rolname = ANY (%s::name[])) AND NOT rolsuper
)
SELECT l.*, pg_postmaster_start_time() AS server, sessions.*
FROM limits l, LATERAL (
  SELECT count(*) AS in_use,
         count(*) FILTER (WHERE application_name <> 'provibr') AS used_by_others
  FROM pg_catalog.pg_stat_activity
  WHERE datname = coalesce(l.database, datname) AND usename = coalesce(l.role, usename)
    AND leader_pid IS NULL
) sessions
WHERE most >= 0;

-- name: login
SELECT pg_postmaster_start_time() AS server, current_database() AS database, session_user AS role;

-- name: announced_connections
SELECT l.classid::bigint AS figure, l.objid::bigint AS most, a.usename AS role
FROM pg_catalog.pg_locks l JOIN pg_catalog.pg_stat_activity a USING (pid)
WHERE l.locktype = 'advisory' AND l.objsubid = 2 AND l.classid::bigint = ANY (%s)
  AND a.datname = current_database();
