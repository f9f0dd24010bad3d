-- name: public_keys
SELECT public_key FROM provibr.signing_keys ORDER BY first_used_at, public_key;

-- name: export_with_file
SELECT d.*, dir.path AS location, e.file_name, e.crc32, e.file_changed_ns, e.wrapped_key,
       EXISTS (SELECT FROM provibr.live_workers) AS has_worker
FROM provibr.drawer d
JOIN provibr.exports e USING (id)
LEFT JOIN provibr.stores dir ON dir.marker = e.marker
WHERE d.id = %s;

-- name: state_fitness
SELECT current_setting('transaction_read_only')::boolean AS is_read_only,
       ARRAY(SELECT name FROM provibr.migrations) AS applied;

-- name: strikes
SELECT * FROM provibr.review_strikes WHERE export_id = %s ORDER BY at, id;
