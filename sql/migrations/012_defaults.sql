-- Something wrapped with the storage key, by which a worker tells that it has the deployment's.
-- Null if the deployment does not encrypt. Each worker that starts replaces it.
ALTER TABLE provibr.policy ADD storage_key_check bytea;
UPDATE provibr.policy SET storage_key_check = (
  SELECT wrapped_key FROM provibr.exports
  WHERE file_deleted_at IS NULL AND file_expires_at IS NOT NULL ORDER BY ended_at DESC LIMIT 1);
