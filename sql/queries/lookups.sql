-- name: lookup
SELECT * FROM provibr.live_lookups WHERE id = %s AND asked_by = %s;

-- name: lookup_to_answer
SELECT text FROM provibr.live_lookups WHERE id = %s AND answer IS NULL;

-- name: answer_lookup
UPDATE provibr.lookups SET answer = %s WHERE id = %s;

-- name: people_of_subject
SELECT * FROM provibr.contacts WHERE subjects && ARRAY[%s::text] ORDER BY handed_off_at DESC LIMIT 20;
