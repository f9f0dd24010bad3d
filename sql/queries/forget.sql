-- name: remains_of
-- What is still stored about these people.
SELECT * FROM (SELECT DISTINCT unnest(%s::text[]) AS requester) person, LATERAL (
  SELECT count(*) AS exports, bool_or(num_nonnulls(requester_name, requester_email) > 0) AS is_named
  FROM provibr.exports WHERE requester = person.requester
) e, LATERAL (
  SELECT count(*) AS cases FROM provibr.cases WHERE requester = person.requester
) c, LATERAL (
  SELECT provibr.hold_on(requester) IS NOT NULL AS is_on_hold,
         EXISTS (SELECT FROM provibr.people WHERE sub = requester) AS is_contact
) p
WHERE exports + cases > 0 OR is_on_hold ORDER BY requester;

-- name: inherited_files
SELECT count(*) AS files, max(coalesce(file_expires_at, held_until)) AS until FROM provibr.exports
WHERE id = ANY (%s)
  AND (file_deleted_at IS NULL AND inherited = 'with_file'
       OR id IN (SELECT export_id FROM provibr.held_files WHERE is_inherited))
  AND id NOT IN (SELECT id FROM provibr.files_due);
