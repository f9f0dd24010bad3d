-- name: trail_export
SELECT t.*, c.subjects AS requester_subjects, c.locale AS requester_locale, r.contents,
       (SELECT why FROM provibr.fresh_refusals WHERE export_id = t.id ORDER BY id DESC LIMIT 1)
         AS last_refusal
FROM provibr.trail t
LEFT JOIN provibr.contacts c ON c.sub = t.requester
LEFT JOIN (SELECT id, contents FROM provibr.receipts) r ON r.id = t.id
WHERE t.id = %s;

-- name: newer_export
-- The later one that does the most for the same request.
SELECT n.id, n.outcome FROM provibr.trail t JOIN provibr.trail n USING (requester, kind, subject_id)
WHERE t.id = %s AND n.requested_at > t.requested_at AND NOT (t.is_full AND n.is_cut)
  AND NOT n.has_review_expired
  AND (n.outcome IN ('in_progress', 'in_review', 'delivered') OR n.link = 'live' AND n.file = 'present')
ORDER BY n.outcome = 'waiting' DESC, n.requested_at DESC LIMIT 1;

-- name: timeline
SELECT * FROM provibr.timeline WHERE export_id = %s ORDER BY id;

-- name: case
SELECT * FROM provibr.case_status WHERE id = %s;

-- name: open_case
SELECT * FROM provibr.case_status
WHERE (kind, subject_id, requester) = (%s, %s, %s) AND ended_at IS NULL;

-- name: case_exports
SELECT * FROM provibr.trail WHERE case_id = %s ORDER BY requested_at DESC LIMIT 100;

-- name: case_history
SELECT * FROM provibr.case_history WHERE case_id = %s ORDER BY at, id;

-- name: case_entries
SELECT * FROM provibr.case_entries WHERE case_id = %s ORDER BY id DESC;

-- name: case_recipient
SELECT * FROM provibr.case_recipient(%s);

-- name: agents
SELECT * FROM provibr.agents ORDER BY name;

-- name: case_tallies
SELECT * FROM provibr.case_tallies;

-- name: this_moment
SELECT now(), current_date AS today;

-- name: contact
SELECT * FROM provibr.contacts WHERE sub = %s;

-- name: is_requester
SELECT sub FROM provibr.contacts WHERE sub = %s
UNION ALL SELECT requester FROM provibr.case_facts WHERE requester = %s LIMIT 1;

-- name: hold_on
SELECT * FROM provibr.hold_story WHERE id = (SELECT provibr.hold_on(%s));

-- name: holds
SELECT * FROM provibr.hold_story WHERE NOT is_past_keeping
ORDER BY lifted_at DESC NULLS FIRST, placed_at DESC;
