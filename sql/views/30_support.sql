-- No link id and no content: support can get neither.
CREATE OR REPLACE VIEW provibr.trail AS
SELECT s.id, s.kind, s.subject_id, s.subject_key, s.subject_label, s.requester,
       s.requester_name, s.requester_email, s.is_full, s.full_copy_of, s.state, s.reason,
       s.sections_done, s.sections_total, s.requested_at, s.ended_at, s.snapshot_at, s.size,
       s.sha256, s.open_checks, s.is_cut, s.delivered_at, s.file_expires_at, s.file_deleted_at,
       s.trail_expires_at, s.file, s.link, s.link_expires_at, s.downloaded_at, s.may_renew,
       s.first_asked_at, s.answered_at, s.forgotten_at, s.marker, s.section_titles,
       CASE WHEN s.state IN ('failed', 'cancelled') THEN s.state
            WHEN s.state <> 'ready' THEN 'in_progress'
            WHEN s.delivered_at IS NOT NULL THEN 'delivered'
            WHEN s.link = 'broken' THEN 'broken'
            WHEN s.link IN ('live', 'started') AND s.file = 'present' THEN 'waiting'
            ELSE 'not_collected' END AS outcome,
       s.full_copy_id, s.is_transfer_open
FROM provibr.export_status s;

CREATE OR REPLACE VIEW provibr.timeline AS
SELECT v.export_id, v.id, v.at, v.kind, v.actor, v.detail
FROM provibr.events v JOIN provibr.exports e ON e.id = v.export_id
WHERE (e.trail_expires_at <= now()) IS NOT TRUE;

-- The newest export of each request that has no complete answer. Article 12(3) GDPR allows one
-- month from the request, and asking again does not restart it.
CREATE OR REPLACE VIEW provibr.attention AS
SELECT e.id, e.first_asked_at, t.*,
       (e.first_asked_at + interval '1 month')::date - current_date AS days_left
FROM provibr.exports e
-- OFFSET 0 keeps the planner to the index's order, so that a page reads only its own rows.
CROSS JOIN LATERAL (
  SELECT kind, subject_id, subject_label, requester, requester_name, requester_email,
         requested_at, forgotten_at, outcome, open_checks
  FROM provibr.trail
  WHERE id = e.id AND (outcome IN ('failed', 'broken', 'not_collected') OR open_checks <> '[]')
    AND NOT EXISTS (
      SELECT FROM provibr.exports later
      WHERE (later.requester, later.kind, later.subject_id) = (e.requester, e.kind, e.subject_id)
        AND later.requested_at > e.requested_at AND later.state <> 'cancelled')
  OFFSET 0
) t
WHERE e.answered_at IS NULL AND e.forgotten_at IS NULL AND e.state <> 'cancelled';

CREATE OR REPLACE VIEW provibr.broken_transfers AS
SELECT export_id FROM provibr.links WHERE transfer = 'broken';

CREATE OR REPLACE VIEW provibr.contacts AS
SELECT sub, email, locale, subjects FROM provibr.people;
