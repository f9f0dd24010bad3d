-- name: latest_copy
SELECT * FROM provibr.latest_copy;

-- name: copy_standing
SELECT provibr.unnoticed_copy() IN ('copied', 'promoted') IS TRUE AS is_unnoticed,
       provibr.current_timeline() IS NULL AND NOT pg_is_in_recovery() AS hides_timeline;

-- name: unlogged_journal
SELECT * FROM provibr.unlogged_journal ORDER BY at;

-- name: journal_is_logged
UPDATE provibr.journal SET details = NULL WHERE id = ANY (%s);

-- name: journal_is_repeated
UPDATE provibr.copies SET repeated_at = now() WHERE repeated_at IS NULL;

-- name: names_by_hash
-- The subjects, and with no kind the requesters, that have one of these hashes. It reads each table
-- once, however long the log is.
WITH subjects (kind, id) AS (
  SELECT kind, unnest(ARRAY[subject_id, subject_key]) FROM provibr.exports
  UNION SELECT kind, subject_id FROM provibr.cases
  UNION SELECT split_part(s, ':', 1), substr(s, strpos(s, ':') + 1)
        FROM provibr.people, unnest(subjects) s
), requesters (id) AS (
  SELECT requester FROM provibr.exports UNION SELECT requester FROM provibr.cases
  UNION SELECT sub FROM provibr.people UNION SELECT requester FROM provibr.requester_holds
)
SELECT * FROM (
  SELECT kind, id, provibr.journal_key(spelling) AS hash FROM subjects, provibr.policy,
         unnest(ARRAY[id, provibr.plain_key(key_forms ->> kind, id)]) spelling
  UNION SELECT NULL, id, provibr.journal_key(id) FROM requesters
) known WHERE hash IN (SELECT unnest(%s::text[]));
