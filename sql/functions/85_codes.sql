-- Proving an address with a mailed code. Nothing here looks at the host's data, so no answer can
-- tell whether there is any. docs/reference/guests.md explains the limits.

-- Counts one send or guess against the client and, given a mailbox, against that and the total.
-- At a limit it raises SQLSTATE PV429, with the time that the limit lifts as the detail.
CREATE OR REPLACE FUNCTION provibr.count_code_use(action text, client bytea, mailbox bytea)
RETURNS uuid LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  use uuid := gen_random_uuid();
  lifts_at timestamptz;
BEGIN
  INSERT INTO code_uses
  SELECT use, action, s.* FROM (VALUES ('client', client), ('mailbox', mailbox), ('all', '')) s (scope, who)
  WHERE s.scope = 'client' OR mailbox IS NOT NULL;

  SELECT max(oldest.at + l.span) INTO lifts_at
  FROM (VALUES ('send', 'mailbox', 5, interval '1 hour'), ('send', 'mailbox', 10, '1 day'),
               ('send', 'client', 30, '1 hour'), ('send', 'all', 300, '1 hour'),
               ('guess', 'mailbox', 20, '1 day'), ('guess', 'client', 60, '1 hour'),
               ('guess', 'client', 200, '1 day'), ('guess', 'all', 1000, '1 day')
       ) l (action, scope, most, span)
  JOIN code_uses own ON (own.id, own.action, own.scope) = (use, l.action, l.scope),
  LATERAL (SELECT u.at FROM code_uses u
           WHERE (u.action, u.scope, u.who) = (own.action, own.scope, own.who)
             AND u.at > now() - l.span
           ORDER BY u.at DESC OFFSET l.most LIMIT 1) oldest;
  IF lifts_at IS NOT NULL THEN
    RAISE 'Too many codes or guesses.' USING ERRCODE = 'PV429', DETAIL = to_char(
      (lifts_at + interval '1 second') AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"+00:00"');
  END IF;
  RETURN use;
END $$;

CREATE OR REPLACE FUNCTION provibr.enqueue_code(code uuid, delay interval DEFAULT NULL)
RETURNS bigint LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT enqueue('provibr_notices', 'mail_code', jsonb_build_object('code_id', code), delay)
$$;

-- A new code ends the address's earlier one.
CREATE OR REPLACE FUNCTION provibr.ask_for_code(
  address text, mailbox bytea, client bytea, browser bytea, locale text, form text
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  code uuid := gen_random_uuid();
BEGIN
  PERFORM notice_copy();
  PERFORM pg_advisory_xact_lock(hashtextextended('provibr codes', 0));
  IF EXISTS (SELECT FROM codes c
             WHERE (c.address, c.browser, c.form, c.tries) = (address, browser, form, 0)
               AND c.expires_at > now() AND c.spent_by IS NULL) THEN
    RETURN;
  END IF;
  PERFORM count_code_use('send', client, mailbox);
  DELETE FROM codes c WHERE c.address = address;
  INSERT INTO codes (id, address, browser, form, locale, expires_at, job_id)
  VALUES (code, address, browser, form, locale, now() + interval '10 minutes', enqueue_code(code));
END $$;

-- Pays for one guess before it is judged, so that guesses made at once cannot share a try. Returns
-- the guess's id and the code's salt, which is null unless this browser asked for a live code.
CREATE OR REPLACE FUNCTION provibr.begin_guess(
  address text, mailbox bytea, client bytea, browser bytea
) RETURNS jsonb LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  salt bytea;
BEGIN
  PERFORM notice_copy();
  PERFORM pg_advisory_xact_lock(hashtextextended('provibr codes', 0));
  UPDATE codes c SET tries = c.tries + 1
  WHERE (c.address, c.browser) = (address, browser) AND c.expires_at > now() AND c.tries < 5
    AND c.hash IS NOT NULL
  RETURNING c.salt INTO salt;
  -- A guess that cannot succeed must not lock the address's owner out.
  RETURN jsonb_build_object(
    'id', count_code_use('guess', client, CASE WHEN salt IS NOT NULL THEN mailbox END),
    'salt', encode(salt, 'hex'));
END $$;

-- True for one form, for a moment. A right guess counts against no limit.
CREATE OR REPLACE FUNCTION provibr.spend_code(address text, hash bytea, guess uuid, form text)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  UPDATE codes c
  SET spent_by = coalesce(form, gen_random_uuid()::text), tries = c.tries - 1,
      expires_at = least(c.expires_at, now() + interval '15 seconds')
  WHERE (c.address, c.hash) = (address, hash) AND c.expires_at > now()
    AND (c.spent_by IS NULL OR c.spent_by = form);
  IF NOT FOUND THEN RETURN false; END IF;
  DELETE FROM code_uses WHERE id = guess;
  RETURN true;
END $$;

-- Part of the tick.
CREATE OR REPLACE FUNCTION provibr.tend_codes()
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  DELETE FROM codes WHERE id IN (
    SELECT id FROM codes WHERE expires_at <= now() FOR UPDATE SKIP LOCKED);
  DELETE FROM code_uses WHERE at < now() - interval '1 day';
  UPDATE codes SET job_id = enqueue_code(id) WHERE id IN (
    SELECT id FROM codes c
    WHERE NOT is_mailed AND NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = c.job_id)
    FOR UPDATE SKIP LOCKED)
$$;
