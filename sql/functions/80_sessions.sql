-- True the first time. Kept past the assertion's end, in case the clocks disagree.
CREATE OR REPLACE FUNCTION provibr.use_assertion(
  jti_hash bytea, issued_at timestamptz, expires_at timestamptz
) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM notice_copy();
  IF predates_copy($2, $3) THEN RETURN false; END IF;
  INSERT INTO used_assertions VALUES ($1, now() + interval '1 hour') ON CONFLICT DO NOTHING;
  RETURN FOUND;
END $$;

-- The newest hand-off governs all of a person's sessions: by `iat` if both have one, else by `exp`,
-- else by arrival. False for one that a newer has overruled.
CREATE OR REPLACE FUNCTION provibr.hand_off(
  sub text, name text, email text, locale text, is_support boolean, subjects text[],
  modules jsonb, labels jsonb, issued_at timestamptz, is_auditor boolean,
  assertion_expires_at timestamptz, is_reviewer boolean DEFAULT false, tenant text DEFAULT NULL
) RETURNS boolean LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  SELECT notice_copy(), wake($1);
  WITH stored AS (
    INSERT INTO people AS p (sub, name, email, locale, is_support, subjects, modules, labels,
                             issued_at, is_auditor, assertion_expires_at, is_reviewer, tenant)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
    ON CONFLICT (sub) DO UPDATE
    SET name = $2, email = $3, locale = $4, is_support = $5, subjects = $6, modules = $7,
        labels = $8, issued_at = $9, is_auditor = $10, assertion_expires_at = $11,
        is_reviewer = $12, tenant = $13, handed_off_at = now()
    WHERE NOT coalesce($9 < p.issued_at, $11 < p.assertion_expires_at, false)
    RETURNING 1)
  SELECT EXISTS (SELECT FROM stored)
$$;

-- `previous` is the session that the browser had, which ends. If it was someone else's, their tabs
-- clear. If not, it counts as run out: the answer with the new cookie may never arrive.
-- None opens if a failover or `forget` has removed the hand-off since: the person signs in again.
CREATE OR REPLACE FUNCTION provibr.open_session(
  cookie_hash bytea, sub text, locale text DEFAULT NULL, previous bytea DEFAULT NULL
) RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  WITH ended AS (DELETE FROM sessions s WHERE s.cookie_hash = $4 RETURNING s.sub, s.cookie_hash),
  opened AS (
    INSERT INTO sessions (cookie_hash, sub, locale, expires_at, ends_by, replaces)
    SELECT $1, $2, $3, now() + interval '15 minutes', now() + interval '1 hour',
           (SELECT ended.cookie_hash FROM ended WHERE ended.sub = $2)
    FROM people p WHERE p.sub = $2 FOR KEY SHARE)
  SELECT wake(ended.sub) FROM ended
$$;

-- An API token leaves no hand-off, so the export itself notes who asked.
CREATE OR REPLACE FUNCTION provibr.request_in_person(
  kind text, id text, requester text, full_copy boolean, daily_limit integer, full_copy_of uuid,
  name text, email text, locale text, tenant text DEFAULT NULL
) RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  export uuid := request_export(kind, id, requester, full_copy, daily_limit, full_copy_of);
BEGIN
  UPDATE exports e
  SET requester_name = coalesce(name, e.requester_name),
      requester_email = coalesce(email, e.requester_email), locale = coalesce(locale, e.locale),
      tenant = coalesce(tenant, e.tenant)
  WHERE e.id = export AND e.requested_at >= now();
  RETURN export;
END $$;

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
