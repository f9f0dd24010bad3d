-- Something wrapped with the storage key, by which a worker tells that it has the deployment's.
-- Null if the deployment does not encrypt. Each worker that starts replaces it.
ALTER TABLE provibr.policy ADD storage_key_check bytea;
UPDATE provibr.policy SET storage_key_check = (
  SELECT wrapped_key FROM provibr.exports
  WHERE file_deleted_at IS NULL AND file_expires_at IS NOT NULL ORDER BY ended_at DESC LIMIT 1);

-- Orders the hand-offs that have no `iat`.
ALTER TABLE provibr.people ADD assertion_expires_at timestamptz;
DROP FUNCTION IF EXISTS provibr.hand_off(
  text, text, text, text, boolean, text[], jsonb, jsonb, timestamptz, boolean);

-- The cookie that this session's hand-off ended.
ALTER TABLE provibr.sessions ADD replaces bytea;
CREATE INDEX sessions_replaces ON provibr.sessions (replaces);

-- An HMAC of the cookie of the browser that asked, which alone may enter the code.
ALTER TABLE provibr.codes ADD browser bytea;
DROP FUNCTION IF EXISTS provibr.ask_for_code(text, bytea, bytea, text, text);
DROP FUNCTION IF EXISTS provibr.begin_guess(text, bytea, bytea);
