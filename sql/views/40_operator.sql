CREATE OR REPLACE VIEW provibr.live_workers AS
SELECT w.id, w.marker, d.path, w.waits_for
FROM provibr.workers w LEFT JOIN provibr.stores d USING (marker)
WHERE w.seen_at > now() - interval '15 seconds';

-- A copy leaves an inherited file until its term, as the original may still be serving it.
CREATE OR REPLACE VIEW provibr.files_due AS
SELECT e.id, e.marker, d.path, e.file_name, due_at, false AS is_held
FROM provibr.exports e JOIN provibr.stores d USING (marker),
     least(e.file_expires_at, CASE WHEN e.inherited = 'with_file' AND d.path <> 'postgres'
                                   THEN NULL ELSE e.deletion_asked_at END) due_at
WHERE e.file_deleted_at IS NULL AND e.file_expires_at IS NOT NULL AND due_at <= now()
UNION ALL
SELECT e.id, f.marker, d.path, f.file_name, due_at, true
FROM provibr.held_files f JOIN provibr.exports e ON e.id = f.export_id
JOIN provibr.stores d ON d.marker = f.marker,
     greatest(e.ended_at, CASE WHEN f.is_inherited AND d.path <> 'postgres' THEN e.held_until END) due_at
WHERE e.ended_at IS NOT NULL AND due_at <= now();

CREATE OR REPLACE VIEW provibr.metrics AS
WITH pending AS (
  SELECT state, coalesce(released_at, requested_at) AS requested_at
  FROM provibr.exports WHERE ended_at IS NULL
), recent AS (
  -- Without the time that a reviewer took.
  SELECT state, open_checks, extract(
    epoch FROM ended_at - requested_at - coalesce(released_at - held_at, '0'))::float8 AS seconds
  FROM provibr.exports WHERE ended_at > now() - interval '24 hours'
)
SELECT (SELECT count(*) FROM provibr.live_workers) AS workers,
       (SELECT count(*) FROM pending WHERE state = 'queued') AS queued,
       (SELECT count(*) FROM pending WHERE state IN ('collecting', 'packaging')) AS building,
       (SELECT coalesce(extract(epoch FROM now() - min(requested_at)), 0)::float8
        FROM pending WHERE state = 'queued') AS queue_age,
       (SELECT count(*) FROM recent WHERE state = 'ready') AS ready,
       (SELECT count(*) FROM recent WHERE state = 'failed') AS failed,
       (SELECT count(*) FROM recent WHERE open_checks <> '[]') AS with_open_checks,
       (SELECT percentile_disc(ARRAY[0.5, 0.95, 1]) WITHIN GROUP (ORDER BY seconds)
        FROM recent WHERE state = 'ready') AS durations,
       (SELECT count(*) FROM provibr.files_due
        WHERE due_at < now() - interval '5 minutes') AS overdue_files,
       (SELECT count(*) FROM provibr.notices WHERE attempts > 0) AS delayed_notices,
       (SELECT count(*) FROM provibr.live_workers WHERE waits_for = 'catalog_invalid')
         AS catalog_invalid,
       (SELECT count(*) FROM provibr.live_workers WHERE waits_for = 'catalog_changing')
         AS catalog_changing,
       (SELECT count(*) FROM pending WHERE state = 'in_review') AS in_review;
