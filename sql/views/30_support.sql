-- No link id and no content: support can get neither.
CREATE OR REPLACE VIEW provibr.trail AS
SELECT s.id, s.kind, s.subject_id, s.subject_key, s.subject_label, s.requester,
       s.requester_name, s.requester_email, s.is_full, s.full_copy_of, s.state, s.reason,
       s.sections_done, s.sections_total, s.requested_at, s.ended_at, s.snapshot_at, s.size,
       s.sha256, s.open_checks, s.is_cut, s.delivered_at, s.file_expires_at, s.file_deleted_at,
       s.trail_expires_at, s.file, s.link, s.link_expires_at, s.downloaded_at, s.may_renew,
       s.case_id, s.forgotten_at, s.marker, s.section_titles,
       CASE WHEN s.state IN ('failed', 'cancelled', 'in_review') THEN s.state
            WHEN s.state <> 'ready' THEN 'in_progress'
            WHEN s.delivered_at IS NOT NULL THEN 'delivered'
            WHEN s.link = 'broken' THEN 'broken'
            WHEN s.link IN ('live', 'started') AND s.file = 'present' THEN 'waiting'
            ELSE 'not_collected' END AS outcome,
       s.full_copy_id, s.is_transfer_open, s.is_ended_by_copy, s.held_until, s.released_at,
       s.state = 'in_review' AND s.held_until <= now()
         OR s.reason ->> 'code' IS NOT DISTINCT FROM 'review_expired' AS has_review_expired,
       s.ended_at IS NULL AND s.state <> 'in_review'
         AND coalesce(s.released_at, s.requested_at) < now() - interval '1 hour' AS is_stuck,
       (SELECT number FROM provibr.cases WHERE id = s.case_id) AS case_number
FROM provibr.export_status s;

CREATE OR REPLACE VIEW provibr.timeline AS
SELECT v.export_id, v.id, v.at, v.kind, v.actor, v.detail,
       (SELECT name FROM provibr.people WHERE sub = v.actor) AS actor_name
FROM provibr.events v JOIN provibr.exports e ON e.id = v.export_id
WHERE (e.trail_expires_at <= now()) IS NOT TRUE;

-- The refusals since an export's newest link was made.
CREATE OR REPLACE VIEW provibr.fresh_refusals AS
SELECT v.export_id, v.id, v.detail ->> 'why' AS why FROM provibr.events v
WHERE v.kind = 'refused' AND NOT EXISTS (
  SELECT FROM provibr.events later
  WHERE later.export_id = v.export_id AND later.id > v.id
    AND later.kind IN ('link_issued', 'link_renewed'));

-- All that an export is found by. Unlike `trail`, it reads no other table.
CREATE OR REPLACE VIEW provibr.export_names AS
SELECT id, requester,
       provibr.search_words(coalesce(requester_name, '') || ' ' || coalesce(subject_label, '')) AS words,
       kind, subject_id, subject_key, requester_email, sha256, case_id, requested_at
FROM provibr.exports WHERE (trail_expires_at <= now()) IS NOT TRUE;

CREATE OR REPLACE VIEW provibr.export_reasons AS
SELECT export_id, provibr.search_words(detail ->> 'reason') AS words
FROM provibr.events WHERE actor IS NOT NULL;

CREATE OR REPLACE VIEW provibr.case_reasons AS
SELECT case_id, provibr.search_words(detail ->> 'reason') AS words FROM provibr.case_events;

CREATE OR REPLACE VIEW provibr.hold_reasons AS
SELECT hold_id, at, act, actor, reason FROM provibr.further_reasons;

CREATE OR REPLACE VIEW provibr.broken_transfers AS
SELECT export_id FROM provibr.links WHERE transfer = 'broken';

CREATE OR REPLACE VIEW provibr.contacts AS
SELECT sub, name, email, locale, subjects, labels, provibr.search_words(name) AS words,
       handed_off_at FROM provibr.people;

CREATE OR REPLACE VIEW provibr.live_lookups AS
SELECT id, asked_by, text, answer, asked_at < now() - interval '30 seconds' AS is_late
FROM provibr.lookups WHERE expires_at > now();
