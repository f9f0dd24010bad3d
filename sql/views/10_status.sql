-- Where each export stands now. Deadlines hold here, whether or not a sweep has run.
CREATE OR REPLACE VIEW provibr.export_status AS
SELECT e.id, e.kind, e.subject_id, e.subject_label, e.requester, e.is_full, e.full_copy_of,
       e.state, e.reason, e.sections_done, e.sections_total, e.attempts_lost,
       e.requested_at, e.ended_at, e.snapshot_at, e.size, e.sha256, e.open_checks,
       e.open_checks @> '[{"kind": "truncated"}]' AS is_cut,
       e.delivered_at, e.file_expires_at, e.file_deleted_at, e.trail_expires_at,
       f.file,
       l.id AS link_id, l.expires_at AS link_expires_at, l.downloaded_at,
       CASE WHEN l.id IS NULL THEN NULL
            WHEN l.transfer = 'sent' THEN 'sent'
            WHEN l.revoked_at IS NOT NULL THEN 'revoked'
            WHEN l.transfer IS NOT NULL THEN l.transfer
            WHEN l.expires_at <= now() THEN 'expired'
            ELSE 'live' END AS link,
       CASE WHEN l.transfer = 'broken' AND l.revoked_at IS NULL AND f.file = 'present'
            THEN (SELECT count(*) < 3 FROM provibr.links
                  WHERE export_id = e.id AND cause = 'broken')
            ELSE false END AS may_renew,
       e.requester_name, e.requester_email, e.subject_key, e.case_id,
       e.forgotten_at, e.marker,
       CASE WHEN e.open_checks <> '[]' THEN (
         SELECT jsonb_object_agg(section ->> 'name', section -> 'title')
         FROM jsonb_array_elements(
           (e.contents -> 'sections') || coalesce(e.contents -> 'unavailable', '[]')) section
       ) END AS section_titles,
       copies.full_copy_id, copies.full_copy_is_owed,
       coalesce(l.transfer_ends_at > now(), false) AS is_transfer_open,
       l.transfer_browser, l.transfer_key, e.holds_nothing,
       e.contents -> 'not_searched' AS not_searched, l.is_ended_by_copy,
       e.held_until, e.released_at,
       CASE WHEN e.state = 'in_review' THEN (SELECT due_at FROM provibr.cases WHERE id = e.case_id)
       END AS answer_due_at
FROM provibr.exports e
CROSS JOIN LATERAL (
  SELECT CASE WHEN e.state <> 'ready' THEN NULL
              WHEN e.file_deleted_at IS NOT NULL THEN 'deleted'
              WHEN e.deletion_asked_at IS NOT NULL OR e.file_expires_at <= now() THEN 'deleting'
              WHEN e.damaged_at IS NOT NULL THEN 'damaged'
              ELSE 'present' END AS file
) f
-- Any later full copy completes a cut export. The first one is owed, whatever the daily limit says.
LEFT JOIN LATERAL (
  SELECT (array_agg(c.id ORDER BY c.requested_at DESC) FILTER (WHERE c.state <> 'cancelled'))[1]
           AS full_copy_id,
         e.open_checks @> '[{"kind": "truncated"}]' AND count(*) = 0 AS full_copy_is_owed
  FROM provibr.exports c
  WHERE e.open_checks @> '[{"kind": "truncated"}]' AND c.is_full AND c.state <> 'failed'
    AND NOT c.is_called_off
    AND NOT c.open_checks @? '$[*].kind ? (@ == "unavailable" || @ == "replica_behind")'
    AND (c.requester, c.kind, c.subject_id) = (e.requester, e.kind, e.subject_id)
    AND c.requested_at > e.requested_at AND (c.trail_expires_at <= now()) IS NOT TRUE
) copies ON true
LEFT JOIN LATERAL (
  SELECT id, expires_at, revoked_at, downloaded_at, transfer_ends_at, transfer_browser, transfer_key,
         is_ended_by_copy,
         CASE WHEN transfer = 'started' AND transfer_ends_at <= now() THEN 'broken'
              ELSE transfer END AS transfer
  FROM provibr.links WHERE export_id = e.id ORDER BY number DESC LIMIT 1
) l ON true
WHERE (e.trail_expires_at <= now()) IS NOT TRUE;
