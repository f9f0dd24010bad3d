-- name: doctor_session
SELECT current_user AS role, current_setting('is_superuser')::boolean AS is_superuser;

-- name: doctor_web_lacks
SELECT 'SELECT on ' || name AS missing FROM unnest(%s::text[]) name
WHERE NOT has_table_privilege('provibr.' || name, 'SELECT')
UNION ALL
SELECT 'EXECUTE on ' || proname FROM pg_proc
WHERE pronamespace = 'provibr'::regnamespace AND proname = ANY (%s::text[])
  AND NOT has_function_privilege(oid, 'EXECUTE');

-- name: doctor_worker_lacks
SELECT privilege || ' on ' || relname AS missing
FROM pg_class, unnest(CASE WHEN relkind = 'S' THEN '{USAGE}'
                           WHEN relkind = 'v' OR relname = 'migrations' THEN '{SELECT}'
                           ELSE '{SELECT, INSERT, UPDATE, DELETE}' END::text[]) privilege
WHERE relnamespace = 'provibr'::regnamespace
  AND CASE WHEN relkind = 'S' THEN NOT has_sequence_privilege(oid, privilege)
           WHEN relkind IN ('r', 'v') THEN NOT has_table_privilege(oid, privilege) END
UNION ALL
SELECT 'EXECUTE on ' || proname FROM pg_proc
WHERE pronamespace = 'provibr'::regnamespace AND NOT has_function_privilege(oid, 'EXECUTE');

-- name: doctor_unreadable_large_object
SELECT oid FROM pg_catalog.pg_largeobject_metadata
WHERE NOT current_setting('lo_compat_privileges')::boolean AND NOT pg_has_role(lomowner, 'USAGE')
  AND NOT EXISTS (SELECT FROM aclexplode(lomacl) WHERE privilege_type = 'SELECT'
                  AND (grantee = 0 OR pg_has_role(grantee, 'USAGE')))
LIMIT 1;

-- name: doctor_source_lacks
SELECT name FROM unnest(%(columns)s::text[]) name
WHERE NOT has_column_privilege(%(table)s::oid, name, 'SELECT') ORDER BY name;

-- name: doctor_newest_files
-- From views that web's role may read too.
SELECT d.* FROM provibr.trail t
CROSS JOIN LATERAL (SELECT * FROM provibr.downloads WHERE export_id = t.id LIMIT 1) d
WHERE t.file_deleted_at IS NULL AND t.file = 'present'
ORDER BY t.file_expires_at DESC LIMIT 100;

-- name: doctor_overdue_cases
SELECT count(*) FROM provibr.case_facts WHERE ended_at IS NULL AND is_overdue;
