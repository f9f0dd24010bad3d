-- Stores :exports copies of the one real export, each with eight events, over the last 80 days.
-- Every second person never collected theirs, so that each list fills a page at any size.
SET session_replication_role = replica;

CREATE TEMPORARY TABLE asked AS
SELECT gen_random_uuid() AS case_id, n, at, CASE WHEN n % 2 = 0 THEN at END AS delivered
FROM generate_series(1, :exports) n,
     LATERAL (SELECT now() - interval '8 days' - interval '72 days' * n / :exports) t (at);

INSERT INTO provibr.cases (id, kind, subject_id, requester, opened_at, received_at, ending, ended_at)
SELECT case_id, (SELECT kind FROM provibr.exports), n, 'person-' || n, at, at,
       CASE WHEN delivered IS NOT NULL THEN 'delivered' END, delivered
FROM asked;

INSERT INTO provibr.people (sub, name, email, is_support, subjects, modules, labels)
SELECT 'person-' || n, 'Person ' || n, 'person-' || n || '@example.com', false,
       ARRAY[(SELECT kind FROM provibr.exports) || ':' || n], '{}', '{}'
FROM asked ON CONFLICT DO NOTHING;

INSERT INTO provibr.exports (
  kind, subject_id, requester, requester_email, requester_name, requested_at, case_id, state,
  ended_at, marker, file_name, size, sha256, snapshot_at, contents, delivered_at, file_expires_at,
  file_deleted_at, trail_expires_at)
SELECT e.kind, n, 'person-' || n, 'person-' || n || '@example.com', 'Person ' || n, at, asked.case_id,
       'ready', at, e.marker, 'gone', e.size, encode(sha256(n::text::bytea), 'hex'), at, '{}',
       delivered, at + '7 days', at + '7 days', at + '90 days'
FROM provibr.exports e, asked;

INSERT INTO provibr.links (export_id, number, cause, expires_at, downloaded_at, transfer)
SELECT id, 1, 'ready', ended_at + '1 day', delivered_at,
       CASE WHEN delivered_at IS NOT NULL THEN 'sent' END
FROM provibr.exports WHERE file_name = 'gone';

INSERT INTO provibr.events (export_id, at, kind)
SELECT id, ended_at, event
FROM provibr.exports, unnest(ARRAY['requested', 'started', 'packaging', 'prepared', 'notice_sent',
                                   'download_started', 'all_bytes_sent', 'file_deleted']) event
WHERE file_name = 'gone';

VACUUM ANALYZE;
