-- name: deployment
SELECT deployment FROM provibr.policy;

-- name: store_standing
-- Whether a worker of this deployment has used the store that has this marker.
SELECT deployment, %s IN (SELECT marker FROM provibr.stores UNION SELECT deployment) AS is_known
FROM provibr.policy;

-- name: register_store
INSERT INTO provibr.stores (marker, path) VALUES (%s, %s)
ON CONFLICT (marker) DO UPDATE SET path = excluded.path WHERE stores.path <> excluded.path;

-- name: store_takes_a_file
INSERT INTO provibr.stores (marker, path, may_hold_files) VALUES (%s, %s, true)
ON CONFLICT (marker) DO UPDATE SET path = excluded.path, may_hold_files = true
WHERE stores.path <> excluded.path OR NOT stores.may_hold_files;

-- name: stores_in_use
SELECT marker, path FROM provibr.stores WHERE may_hold_files;

-- name: store_is_emptied
UPDATE provibr.stores s SET may_hold_files = false
WHERE marker = %s AND NOT EXISTS (SELECT FROM provibr.workers WHERE marker = s.marker);

-- name: exports_of_files
SELECT id, attempt, state, inherited,
       state IN ('collecting', 'packaging', 'ready') AND file_deleted_at IS NULL AS is_in_use,
       ARRAY(SELECT file_name FROM provibr.held_files WHERE export_id = e.id) AS held_names
FROM provibr.exports e WHERE id = ANY (%s::uuid[]);

-- name: longest_file_term
-- A store may date a file from the start of its writing, and its term runs from the end.
SELECT extract(epoch FROM greatest(file_ttl, (SELECT max(file_ttl) FROM provibr.copies))
                          + interval '1 hour')::float8 AS seconds
FROM provibr.policy;

-- name: marker_of_files
SELECT marker FROM (
  SELECT marker, file_name, ended_at FROM provibr.exports WHERE file_deleted_at IS NULL
  UNION ALL SELECT marker, file_name, now() FROM provibr.held_files
) kept WHERE file_name = ANY (%s)
ORDER BY ended_at DESC LIMIT 1;

-- name: store_begin_file
INSERT INTO provibr.stored_files (name) VALUES (%(name)s);

-- name: store_add_piece
INSERT INTO provibr.stored_pieces (name, number, content) VALUES (%(name)s, %(number)s, %(content)b);

-- name: store_finish_file
UPDATE provibr.stored_files f SET is_whole = true
WHERE name = %(name)s
  AND (SELECT sum(length(content)) FROM provibr.stored_pieces WHERE name = f.name) = %(size)s
RETURNING name;

-- name: store_file
-- It reads no content. A row that anything has changed has a new xmin.
SELECT count(p.number) AS pieces, coalesce(sum(length(p.content)), 0) AS size,
       coalesce(sum(p.xmin::text::bigint), 0)::bigint AS stamp
FROM provibr.stored_files f LEFT JOIN provibr.stored_pieces p USING (name)
WHERE f.name = %(name)s AND f.is_whole GROUP BY f.name;

-- name: store_piece
SELECT content FROM provibr.stored_pieces WHERE name = %(name)s AND number = %(number)s;

-- name: store_delete_file
DELETE FROM provibr.stored_files WHERE name = %(name)s AND is_whole <> %(unfinished)s;

-- name: store_files
SELECT name, NOT is_whole AS is_unfinished,
       extract(epoch FROM now() - begun_at)::float8 AS age_seconds
FROM provibr.stored_files;
