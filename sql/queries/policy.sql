-- name: stored_policy
SELECT * FROM provibr.policy;

-- name: store_policy
-- A null leaves what is stored.
UPDATE provibr.policy
SET link_ttl = coalesce(%(link_ttl)s, link_ttl), file_ttl = coalesce(%(file_ttl)s, file_ttl),
    trail_ttl = coalesce(%(trail_ttl)s, trail_ttl),
    daily_limit = coalesce(%(daily_limit)s, daily_limit),
    max_attempts = coalesce(%(max_attempts)s, max_attempts),
    webhook = coalesce(%(webhook)s, webhook), mail = coalesce(%(mail)s, mail),
    kind_titles = %(kind_titles)s, kind_contents = %(kind_contents)s, contact = %(contact)s;

-- name: store_key_check
UPDATE provibr.policy SET storage_key_check = %s;

-- name: encrypted_archives
SELECT id, wrapped_key FROM provibr.exports
WHERE wrapped_key IS NOT NULL AND deletion_asked_at IS NULL
UNION ALL
SELECT export_id, wrapped_key FROM provibr.held_files
WHERE wrapped_key IS NOT NULL AND part = 'archive';

-- name: deployments_stores
-- Those of the live workers, else that of the newest archive, else any that a worker has used.
SELECT marker, path FROM provibr.stores
WHERE coalesce(
  marker = ANY ((SELECT array_agg(marker) FROM provibr.live_workers WHERE marker IS NOT NULL)::uuid[]),
  marker = (SELECT marker FROM provibr.exports WHERE marker IS NOT NULL ORDER BY ended_at DESC LIMIT 1),
  true);
