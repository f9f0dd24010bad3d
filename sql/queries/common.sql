-- name: public_keys
SELECT public_key FROM provibr.signing_keys ORDER BY first_used_at, public_key;

-- name: export_with_file
SELECT d.*, dir.path AS directory, e.file_name, EXISTS (SELECT FROM provibr.live_workers) AS has_worker
FROM provibr.drawer d
JOIN provibr.exports e USING (id)
LEFT JOIN provibr.directories dir ON dir.marker = e.marker
WHERE d.id = %s;

-- name: newest_operations
-- Exports have resource type `account`, which no module may claim.
SELECT o.* FROM unnest(%s::text[], %s::text[]) allowed (scope, module)
CROSS JOIN LATERAL (
  SELECT v.id::text, v.scope::text, v.module::text, v.title::text, v.state::text,
         v.done::bigint, v.total::bigint, v.started_at::timestamptz
  FROM {view} v
  WHERE v.scope::text = allowed.scope AND v.module::text = allowed.module
    AND allowed.module <> 'account' AND v.started_at IS NOT NULL
  ORDER BY v.started_at DESC, v.id LIMIT {count}
) o;
