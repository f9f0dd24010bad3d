-- name: trail_export
SELECT t.*, c.subjects AS requester_subjects, c.locale AS requester_locale, r.contents,
       (SELECT count(*) FROM provibr.downloads WHERE export_id = t.id) AS link_number,
       (SELECT why FROM provibr.fresh_refusals WHERE export_id = t.id ORDER BY id DESC LIMIT 1)
         AS last_refusal
FROM provibr.trail t
LEFT JOIN provibr.contacts c ON c.sub = t.requester
LEFT JOIN (SELECT id, contents FROM provibr.receipts) r ON r.id = t.id
WHERE t.id = %s;

-- name: timeline
SELECT * FROM provibr.timeline WHERE export_id = %s ORDER BY id;

-- name: attention
-- The most urgent first.
SELECT * FROM provibr.attention WHERE (due_at, id) > (%s, %s) ORDER BY due_at, id LIMIT %s;

-- name: case
SELECT * FROM provibr.case_status WHERE id = %s;

-- name: open_case
SELECT * FROM provibr.case_status
WHERE (kind, subject_id, requester) = (%s, %s, %s) AND ended_at IS NULL;

-- name: case_exports
SELECT * FROM provibr.trail WHERE case_id = %s ORDER BY requested_at DESC LIMIT 100;

-- name: case_history
SELECT * FROM provibr.case_history WHERE case_id = %s ORDER BY id;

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
SELECT * FROM provibr.hold_list WHERE id = (SELECT provibr.hold_on(%s));

-- name: holds
SELECT * FROM provibr.hold_list WHERE NOT is_past_keeping
ORDER BY lifted_at DESC NULLS FIRST, placed_at DESC;

-- name: reviews
-- The most urgent first.
SELECT *, provibr.is_own_export(id, %s) AS is_own FROM provibr.reviews
ORDER BY least(due_at, held_until), id LIMIT 1000;

-- name: review
SELECT * FROM provibr.reviews WHERE id = %s;

-- name: release_of
SELECT released_at IS NOT NULL AND state NOT IN ('failed', 'cancelled') AS is_released
FROM provibr.trail WHERE id = %s;
