-- name: reviews
-- The most urgent first.
SELECT *, provibr.is_own_export(id, %s) AS is_own FROM provibr.reviews
ORDER BY least(due_at, held_until), id LIMIT 1000;

-- name: review
SELECT * FROM provibr.reviews WHERE id = %s;

-- name: release_of
SELECT released_at IS NOT NULL AND state NOT IN ('failed', 'cancelled') AS is_released
FROM provibr.trail WHERE id = %s;
