-- name: signed_in
SELECT * FROM provibr.signed_in WHERE cookie_hash = ANY (%s::bytea[]);

-- name: known_session
SELECT * FROM provibr.known_sessions WHERE cookie_hash = %s;

-- name: policy
SELECT kind_titles, kind_contents, contact, daily_limit, key_forms, mail,
       now() - trail_ttl AS reaches_back_to,
       (SELECT CASE count(*) WHEN 0 THEN 'no_worker' WHEN count(waits_for) THEN max(waits_for) END
        FROM provibr.live_workers) AS why_none_starts
FROM provibr.policy;

-- name: drawers
-- The newest exports of each of these people.
SELECT d.* FROM unnest(%s::text[]) person
CROSS JOIN LATERAL (
  SELECT * FROM provibr.drawer WHERE requester = person ORDER BY requested_at DESC LIMIT %s
) d
ORDER BY d.requested_at DESC;

-- name: older_exports
SELECT * FROM provibr.drawer
WHERE requester = %s AND requested_at < %s ORDER BY requested_at DESC LIMIT %s;

-- name: allowances
-- Where these people stand with each subject that they have asked for lately.
SELECT requester, kind || ':' || subject_id AS subject, count(place) AS used,
       max(lifts_at) FILTER (WHERE place = %(limit)s) AS lifts_at,
       bool_or(place IS NULL) AS in_progress
FROM (SELECT requester, kind, subject_id, place, lifts_at FROM provibr.counted_today
      WHERE requester = ANY (%(people)s::text[])
      UNION ALL
      SELECT requester, kind, subject_id, NULL, NULL FROM provibr.export_status
      WHERE requester = ANY (%(people)s::text[]) AND ended_at IS NULL) asked
GROUP BY requester, kind, subject_id;

-- name: own_export
SELECT * FROM provibr.drawer WHERE id = %s AND requester = %s;

-- name: downloads
SELECT * FROM provibr.downloads WHERE export_id = %s;

-- name: receipt
SELECT * FROM provibr.receipts WHERE id = %s;

-- name: receipt_of_archive
SELECT receipt, receipt_signature FROM provibr.receipts
WHERE sha256 COLLATE "C" = %s AND crc32::text = %s;

-- name: live_workers
SELECT * FROM provibr.live_workers;

-- name: metrics
SELECT * FROM provibr.metrics;

-- name: on_hold
SELECT sub FROM unnest(%s::text[]) sub WHERE provibr.hold_on(sub) IS NOT NULL;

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
