-- True the first time. Kept past the assertion's end, in case the clocks disagree.
CREATE OR REPLACE FUNCTION provibr.use_assertion(jti_hash bytea)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  INSERT INTO used_assertions VALUES ($1, now() + interval '1 hour') ON CONFLICT DO NOTHING;
  RETURN FOUND;
END $$;

-- The newest hand-off governs all of a person's sessions: by `iat` if it has one, else by arrival.
-- False for one that a newer has overruled.
CREATE OR REPLACE FUNCTION provibr.hand_off(
  sub text, name text, email text, locale text, is_support boolean, subjects text[],
  modules jsonb, labels jsonb, issued_at timestamptz, is_auditor boolean DEFAULT false
) RETURNS boolean LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  INSERT INTO people AS p (
    sub, name, email, locale, is_support, subjects, modules, labels, issued_at, is_auditor)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
  ON CONFLICT (sub) DO UPDATE
  SET name = $2, email = $3, locale = $4, is_support = $5, subjects = $6, modules = $7,
      labels = $8, issued_at = $9, is_auditor = $10, handed_off_at = now()
  WHERE ($9 < p.issued_at) IS NOT TRUE;
  SELECT wake($1);
  SELECT ($9 < p.issued_at) IS NOT TRUE FROM people p WHERE p.sub = $1
$$;

-- Opening the same session again renews it. `previous` is the session that the browser had: if that
-- was someone else's it ends, and their tabs clear.
CREATE OR REPLACE FUNCTION provibr.open_session(
  cookie_hash bytea, sub text, locale text DEFAULT NULL, previous bytea DEFAULT NULL
) RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  WITH ended AS (DELETE FROM sessions s WHERE s.cookie_hash = $4 AND s.sub <> $2 RETURNING s.sub)
  SELECT wake(ended.sub) FROM ended;
  INSERT INTO sessions (cookie_hash, sub, locale, expires_at, ends_by)
  VALUES ($1, $2, $3, now() + interval '15 minutes', now() + interval '1 hour')
  ON CONFLICT (cookie_hash) DO UPDATE
  SET expires_at = excluded.expires_at, ends_by = excluded.ends_by, locale = excluded.locale
$$;

-- Use alone never takes it past `ends_by`: only the host knows whether the person still has rights.
CREATE OR REPLACE FUNCTION provibr.use_session(cookie_hash bytea)
RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  UPDATE sessions s SET expires_at = least(now() + interval '15 minutes', s.ends_by)
  WHERE s.cookie_hash = $1 AND s.expires_at > now()
$$;

-- Public. Ends all of a person's sessions and transfers.
CREATE OR REPLACE FUNCTION provibr.sign_out(sub text)
RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  SELECT stop_transfers(sending.id, 'signed_out') FROM (
    SELECT e.id FROM exports e
    WHERE e.requester = $1 AND e.handed_over_at IS NOT NULL AND e.file_deleted_at IS NULL
    ORDER BY e.requested_at DESC FOR NO KEY UPDATE) sending;
  DELETE FROM sessions s WHERE s.sub = $1;
  SELECT wake($1)
$$;
