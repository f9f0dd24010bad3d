SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA provibr;

CREATE TYPE provibr.procrastinate_job_event_type AS ENUM (
    'deferred',
    'started',
    'deferred_for_retry',
    'failed',
    'succeeded',
    'cancelled',
    'abort_requested',
    'aborted',
    'scheduled',
    'retried'
);

CREATE TYPE provibr.procrastinate_job_status AS ENUM (
    'todo',
    'doing',
    'succeeded',
    'failed',
    'cancelled',
    'aborting',
    'aborted'
);

CREATE TYPE provibr.procrastinate_job_to_defer_v1 AS (
	queue_name character varying,
	task_name character varying,
	priority integer,
	lock text,
	queueing_lock text,
	args jsonb,
	scheduled_at timestamp with time zone
);

CREATE FUNCTION provibr.add_link(export uuid, cause text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
#variable_conflict use_column
BEGIN
  PERFORM kill_links(export, 'replaced');
  INSERT INTO links (export_id, number, cause, expires_at, revoked_at)
  SELECT export, (SELECT count(*) + 1 FROM links WHERE export_id = export), $2,
         least(now() + p.link_ttl, e.file_expires_at),
         CASE WHEN hold_on(e.requester) IS NOT NULL THEN now() END
  FROM exports e, policy p WHERE e.id = export;
END $_$;

CREATE FUNCTION provibr.ask_deletion(export uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE exports SET deletion_asked_at = now()
  WHERE id = export AND state = 'ready' AND deletion_asked_at IS NULL AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM kill_links(export, 'file_deleted');
  PERFORM record(export, 'deletion_asked');
  PERFORM enqueue('provibr_chores', 'delete_file', jsonb_build_object('export_id', export));
  RETURN true;
END $$;

CREATE FUNCTION provibr.ask_for_code(address text, mailbox bytea, client bytea, locale text, form text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  code uuid := gen_random_uuid();
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('provibr codes', 0));
  IF EXISTS (SELECT FROM codes c
             WHERE (c.address, c.form, c.tries) = (address, form, 0) AND c.expires_at > now()
               AND c.spent_by IS NULL) THEN
    RETURN;
  END IF;
  PERFORM count_code_use('send', client, mailbox);
  DELETE FROM codes c WHERE c.address = address;
  INSERT INTO codes (id, address, form, locale, expires_at, job_id)
  VALUES (code, address, form, locale, now() + interval '10 minutes', enqueue_code(code));
END $$;

CREATE FUNCTION provibr.attempt_lock(export uuid, attempt integer) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT hashtextextended('provibr attempt ' || export::text, attempt)
$$;

CREATE FUNCTION provibr.begin_guess(address text, mailbox bytea, client bytea) RETURNS jsonb
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  salt bytea;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('provibr codes', 0));
  UPDATE codes c SET tries = c.tries + 1
  WHERE c.address = address AND c.expires_at > now() AND c.tries < 5 AND c.hash IS NOT NULL
  RETURNING c.salt INTO salt;
  -- A guess that cannot succeed must not lock the address's owner out.
  RETURN jsonb_build_object(
    'id', count_code_use('guess', client, CASE WHEN salt IS NOT NULL THEN mailbox END),
    'salt', encode(salt, 'hex'));
END $$;

CREATE FUNCTION provibr.begin_response(export uuid, link uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this exports := lock_export(export);
BEGIN
  UPDATE links
  SET responses_running = responses_running + 1, transfer_seen_at = now(),
      transfer = CASE transfer WHEN 'sent' THEN 'sent' ELSE 'started' END,
      transfer_ends_at = open_until(expires_at)
  WHERE id = link AND export_id = export AND transfer_ends_at > clock_timestamp()
    AND responses_running < 16;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM wake(this.requester);
  RETURN true;
END $$;

CREATE FUNCTION provibr.cancel_export(export uuid, why text DEFAULT 'requester'::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE exports
  SET state = 'cancelled', ended_at = now(), trail_expires_at = now() + policy.trail_ttl,
      reason = jsonb_build_object('section', NULL, 'sqlstate', NULL,
        'code', CASE why WHEN 'support' THEN 'cancelled_by_support' ELSE 'cancelled' END,
        'message', CASE why WHEN 'requester' THEN 'The requester cancelled it.'
                            WHEN 'support' THEN 'Support cancelled it.'
                            ELSE 'The account was deleted.' END)
  FROM policy WHERE id = export AND ended_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM record(export, 'cancelled');
  PERFORM close_as_withdrawn(export) WHERE why = 'requester';
  RETURN true;
END $$;

CREATE FUNCTION provibr.case_for(kind text, id text, requester text) RETURNS uuid
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
DECLARE
  case_id uuid;
BEGIN
  SELECT c.id INTO case_id FROM cases c
  WHERE (c.kind, c.subject_id, c.requester) = ($1, $2, $3) AND c.ended_at IS NULL FOR KEY SHARE;
  IF NOT FOUND THEN
    INSERT INTO cases AS c (kind, subject_id, requester) VALUES ($1, $2, $3)
    RETURNING c.id INTO case_id;
  END IF;
  RETURN case_id;
END $_$;

CREATE FUNCTION provibr.claim_export(export uuid) RETURNS integer
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  claimed integer;
BEGIN
  UPDATE exports
  SET state = 'collecting', attempt = attempt + 1, started_at = now(), heartbeat_at = now()
  WHERE id = export AND state = 'queued'
  RETURNING attempt INTO claimed;
  IF FOUND THEN
    PERFORM pg_advisory_lock(attempt_lock(export, claimed));
    PERFORM record(export, 'started', jsonb_build_object('attempt', claimed));
  END IF;
  RETURN claimed;
END $$;

CREATE FUNCTION provibr.close_as_delivered(export uuid) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE cases c SET ending = 'delivered', ended_at = now() FROM exports e
  WHERE e.id = export AND e.open_checks = '[]' AND c.ended_at IS NULL
    AND (c.requester, c.kind, c.subject_id) = (e.requester, e.kind, e.subject_id);
END $$;

CREATE FUNCTION provibr.close_as_withdrawn(export uuid) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  UPDATE cases c SET ending = 'withdrawn', ended_at = now() FROM exports e
  WHERE e.id = export AND c.id = e.case_id AND c.ended_at IS NULL
    -- An older case had other exports, which may have expired.
    AND c.opened_at > e.requested_at - interval '1 minute'
    AND NOT EXISTS (SELECT FROM exports other WHERE other.case_id = c.id AND other.id <> e.id)
    AND NOT EXISTS (SELECT FROM case_events v WHERE v.case_id = c.id)
$$;

CREATE FUNCTION provibr.close_case(case_id uuid, actor text, reason text, ending text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  its_exports uuid[];
BEGIN
  PERFORM lock_subject(c.kind, c.subject_id) FROM cases c WHERE c.id = case_id;
  its_exports := ARRAY(SELECT e.id FROM exports e WHERE e.case_id = case_id
                       ORDER BY e.requested_at DESC FOR NO KEY UPDATE);
  UPDATE cases c SET ending = ending, ended_at = now() WHERE c.id = case_id AND c.ended_at IS NULL;
  IF FOUND THEN
    PERFORM record_on_case(case_id, 'closed', actor, reason);
    PERFORM stop_export(unnest(its_exports), actor, reason) WHERE ending <> 'answered';
  END IF;
  RETURN EXISTS (SELECT FROM cases c WHERE c.id = case_id AND c.ending = ending);
END $$;

CREATE FUNCTION provibr.correct_case(case_id uuid, actor text, reason text, received date, channel text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  UPDATE case_facts c SET received_at = start_of(received), channel = channel
  WHERE c.id = case_id AND c.ended_at IS NULL AND (c.received_on, c.channel) <> (received, channel);
  IF FOUND THEN
    PERFORM record_on_case(case_id, 'corrected', actor, reason,
                           jsonb_build_object('received', received, 'channel', channel));
  END IF;
  RETURN EXISTS (SELECT FROM cases c WHERE c.id = case_id AND c.ended_at IS NULL);
END $$;

CREATE FUNCTION provibr.count_code_use(action text, client bytea, mailbox bytea) RETURNS uuid
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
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

CREATE FUNCTION provibr.count_failures(export uuid) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT count(*) FROM events
  WHERE export_id = export AND kind = 'retried'
    AND detail ->> 'code' NOT IN ('worker_lost', 'handed_back', 'set_aside')
$$;

CREATE FUNCTION provibr.count_retries(export uuid, code text) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT count(*) FROM events
  WHERE export_id = export AND kind = 'retried' AND detail ->> 'code' = code
$$;

CREATE FUNCTION provibr.drop_mail(export uuid) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT settle_notice(id, 'notice_skipped', 'stopped') FROM notices
  WHERE export_id = export AND channel = 'mail'
$$;

CREATE FUNCTION provibr.end_transfer(export uuid, link uuid, sent bigint, whole boolean, first bigint DEFAULT 0) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this exports := lock_export(export);
  has_last_byte boolean := whole AND first + sent = this.size;
  spent links;
BEGIN
  PERFORM report_transfer(link, first, sent, has_moved => whole);
  UPDATE links SET responses_running = greatest(responses_running - 1, 0),
                   is_last_byte_received = is_last_byte_received OR has_last_byte
  WHERE id = link RETURNING * INTO spent;
  IF NOT FOUND THEN
    -- Forgotten in its last moment. The trail must not go on saying that it was stopped.
    IF has_last_byte AND this.delivered_at IS NULL THEN PERFORM record_delivery(this); END IF;
  ELSIF spent.transfer = 'sent' THEN
    RETURN;
  ELSIF (whole OR NOT spent.is_end_recorded) AND spent.is_last_byte_received
        AND spent.sent_ranges @> int8range(0, this.size) THEN
    -- Also one that was taken for broken, was stopped too late, or was resumed before it broke.
    UPDATE links SET transfer = 'sent', is_end_recorded = true WHERE id = link;
    PERFORM record_delivery(this);
  ELSIF spent.responses_running = 0 THEN
    UPDATE links SET transfer = 'broken' WHERE id = link;
    PERFORM wake(this.requester);
    -- A browser may yet come back for the rest.
    IF spent.transfer_browser IS NULL THEN PERFORM record_unfinished(link, NULL); END IF;
  END IF;
END $$;

CREATE FUNCTION provibr.enqueue(queue text, task text, arguments jsonb, delay interval DEFAULT NULL::interval) RETURNS bigint
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  RETURN (procrastinate_defer_jobs_v1(ARRAY[
    ROW(queue, task, 0, NULL, NULL, arguments, now() + delay)::procrastinate_job_to_defer_v1
  ]))[1];
END $$;

CREATE FUNCTION provibr.enqueue_code(code uuid, delay interval DEFAULT NULL::interval) RETURNS bigint
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT enqueue('provibr_notices', 'mail_code', jsonb_build_object('code_id', code), delay)
$$;

CREATE FUNCTION provibr.enqueue_notice(notice uuid, delay interval DEFAULT NULL::interval) RETURNS bigint
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT enqueue('provibr_notices', 'notify', jsonb_build_object('notice_id', notice), delay)
$$;

CREATE FUNCTION provibr.expire_cases() RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  WITH gone AS (
    DELETE FROM case_facts WHERE id IN (
      SELECT id FROM case_facts c
      WHERE is_past_keeping AND NOT EXISTS (SELECT FROM exports e WHERE e.case_id = c.id)
      FOR UPDATE SKIP LOCKED)
    RETURNING *
  )
  INSERT INTO case_counts AS kept
  SELECT month, channel, coalesce(ending, 'lapsed'), is_extended, is_overdue, days, count(*)
  FROM gone GROUP BY 1, 2, 3, 4, 5, 6
  ON CONFLICT ON CONSTRAINT case_counts_pkey DO UPDATE SET cases = kept.cases + excluded.cases;
END $$;

CREATE FUNCTION provibr.expire_rows() RETURNS bigint
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  removed bigint;
BEGIN
  IF NOT pg_try_advisory_xact_lock(hashtextextended('provibr expire', 0)) THEN RETURN 0; END IF;
  DELETE FROM exports
  WHERE trail_expires_at <= now() AND (file_name IS NULL OR file_deleted_at IS NOT NULL);
  GET DIAGNOSTICS removed = ROW_COUNT;
  PERFORM expire_cases();
  DELETE FROM requester_holds WHERE id IN (SELECT id FROM hold_list WHERE is_past_keeping);
  -- For a day, an open page can tell a session that ran out from one that was signed out.
  DELETE FROM sessions WHERE expires_at <= now() - interval '1 day';
  DELETE FROM used_assertions WHERE expires_at <= now();
  DELETE FROM people p
  WHERE handed_off_at < now() - greatest((SELECT trail_ttl FROM policy), '1 day')
    AND NOT EXISTS (SELECT FROM exports WHERE requester = p.sub)
    AND NOT EXISTS (SELECT FROM cases WHERE requester = p.sub);
  RETURN removed;
END $$;

CREATE FUNCTION provibr.extend_case(case_id uuid, actor text, reason text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE cases SET is_extended = true WHERE id = case_id AND ended_at IS NULL AND NOT is_extended;
  IF FOUND THEN PERFORM record_on_case(case_id, 'extended', actor, reason); END IF;
  RETURN EXISTS (SELECT FROM cases WHERE id = case_id AND is_extended);
END $$;

CREATE FUNCTION provibr.fail_export(export uuid, attempt integer, reason jsonb) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  UPDATE exports e
  SET state = 'failed', reason = reason, ended_at = now(), trail_expires_at = now() + p.trail_ttl
  FROM policy p WHERE e.id = export;
  PERFORM record(export, 'failed', reason);
  PERFORM queue_notices(export);
  RETURN true;
END $$;

CREATE FUNCTION provibr.forget(kind text, id text, requester text DEFAULT NULL::text) RETURNS uuid[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
#variable_conflict use_variable
DECLARE
  form text;
  forgotten uuid[];
  -- Programs differ in the case that they write a UUID in, even one that is stored as text.
  ids text[] := CASE WHEN id ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'
                     THEN ARRAY[id, lower(id), upper(id)] ELSE ARRAY[id] END;
BEGIN
  PERFORM lock_subject(kind, id);
  -- Keeps a worker from recording the form between our reading it and our marking cases.
  PERFORM lock_subject(kind, NULL) FROM policy WHERE NOT key_forms ? kind;
  SELECT key_forms ->> kind INTO form FROM policy;
  ids := ids || plain_key(form, id) || ARRAY(
    SELECT e.subject_id FROM exports e
    -- A ready export has the key as the source writes it, which an index finds below.
    WHERE form <> 'exact' AND e.kind = kind
      AND (e.state <> 'ready' OR form IN ('caseless', 'address'))
      AND plain_key(form, e.subject_id) = plain_key(form, id)
  ) || ARRAY(
    WITH bare AS MATERIALIZED (
      SELECT c.subject_id FROM cases c
      WHERE form <> 'exact' AND c.kind = kind
        AND NOT EXISTS (SELECT FROM exports e WHERE e.case_id = c.id))
    SELECT subject_id FROM bare WHERE plain_key(form, subject_id) = plain_key(form, id));
  forgotten := ARRAY(
    SELECT e.id FROM exports e
    WHERE e.kind = kind AND (e.subject_id = ANY (ids)
                             OR e.subject_key = ANY (ids) AND e.subject_key <> e.subject_id)
       OR e.requester = requester
    ORDER BY e.requested_at DESC);
  PERFORM forget_exports(forgotten, kind, ids, requester);

  UPDATE cases c SET forgotten_if = c.forgotten_if || alike.forms
  FROM (SELECT x.id, array_agg(f) AS forms
        FROM cases x, unnest('{number,uuid,caseless,address,padded}'::text[]) f
        WHERE form IS NULL AND x.kind = kind AND plain_key(f, x.subject_id) = plain_key(f, id)
        GROUP BY x.id) alike
  WHERE c.id = alike.id;
  RETURN forgotten;
END $_$;

CREATE FUNCTION provibr.forget_cases(forgotten uuid[]) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  UPDATE cases
  SET subject_id = NULL, requester = NULL, forgotten_at = now(), forgotten_if = NULL,
      ending = coalesce(ending, 'withdrawn'), ended_at = coalesce(ended_at, now())
  WHERE id = ANY (forgotten) AND forgotten_at IS NULL;
  UPDATE case_events SET actor = NULL, detail = detail - 'reason' WHERE case_id = ANY (forgotten)
$$;

CREATE FUNCTION provibr.forget_exports(forgotten uuid[], kind text, ids text[], requester text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  this exports;
  their_cases uuid[] := '{}';
  requesters text[] := ARRAY[requester];
  names text[] := ARRAY(SELECT kind || ':' || unnest(ids));
BEGIN
  FOR this IN
    SELECT * FROM exports e WHERE e.id = ANY (forgotten) AND e.forgotten_at IS NULL
    ORDER BY e.requested_at DESC FOR NO KEY UPDATE
  LOOP
    PERFORM cancel_export(this.id, 'forgotten'), ask_deletion(this.id), wake(this.requester);
    DELETE FROM links WHERE export_id = this.id;
    DELETE FROM notices WHERE export_id = this.id;
    UPDATE exports e
    SET forgotten_at = now(), subject_id = NULL, subject_key = NULL, subject_label = NULL,
        requester = NULL, requester_name = NULL, requester_email = NULL, locale = NULL,
        contents = NULL, open_checks = '[]', receipt = NULL, receipt_sha256 = NULL,
        receipt_signature = NULL
    WHERE e.id = this.id;
    UPDATE events SET actor = NULL, detail = detail - 'reason' WHERE export_id = this.id;
    PERFORM record(this.id, 'forgotten');
    requesters := requesters || this.requester;
    their_cases := their_cases || this.case_id;
  END LOOP;

  their_cases := their_cases || ARRAY(
    SELECT c.id FROM cases c
    WHERE c.kind = kind AND c.subject_id = ANY (ids) OR c.requester = requester);
  requesters := requesters || ARRAY(SELECT c.requester FROM cases c WHERE c.id = ANY (their_cases))
                           || ARRAY(SELECT p.sub FROM people p WHERE p.subjects && names);
  PERFORM forget_cases(their_cases);
  -- Someone who has asked for another subject is still known.
  requesters := ARRAY(
    SELECT r FROM unnest(requesters) r
    WHERE NOT EXISTS (SELECT FROM exports e WHERE e.requester = r)
      AND NOT EXISTS (SELECT FROM cases c WHERE c.requester = r));
  PERFORM forget_holds(requesters, ARRAY(
    SELECT r FROM unnest(requesters) r LEFT JOIN people p ON p.sub = r
    WHERE r = requester OR (p.subjects <@ names) IS NOT FALSE));

  DELETE FROM codes WHERE address = ANY (ids);
  DELETE FROM people p WHERE p.sub = ANY (requesters);
  UPDATE people
  SET subjects = ARRAY(SELECT s FROM unnest(subjects) s WHERE s <> ALL (names)),
      labels = labels - names
  WHERE subjects && names;
END $$;

CREATE FUNCTION provibr.forget_holds(requesters text[], gone text[]) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  DELETE FROM requester_holds WHERE requester_hash IN (SELECT hold_key(unnest(gone)));
  UPDATE requester_holds
  SET requester = NULL, placed_by = NULL, placed_because = NULL, lifted_by = NULL,
      lifted_because = NULL
  WHERE requester = ANY (requesters)
$$;

CREATE FUNCTION provibr.hand_off(sub text, name text, email text, locale text, is_support boolean, subjects text[], modules jsonb, labels jsonb, issued_at timestamp with time zone, is_auditor boolean DEFAULT false) RETURNS boolean
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  INSERT INTO people AS p (
    sub, name, email, locale, is_support, subjects, modules, labels, issued_at, is_auditor)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
  ON CONFLICT (sub) DO UPDATE
  SET name = $2, email = $3, locale = $4, is_support = $5, subjects = $6, modules = $7,
      labels = $8, issued_at = $9, is_auditor = $10, handed_off_at = now()
  WHERE ($9 < p.issued_at) IS NOT TRUE;
  SELECT wake($1);
  SELECT ($9 < p.issued_at) IS NOT TRUE FROM people p WHERE p.sub = $1
$_$;

CREATE FUNCTION provibr.hold_key(requester text) RETURNS bytea
    LANGUAGE sql IMMUTABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT sha256(convert_to(requester, 'UTF8'))
$$;

CREATE FUNCTION provibr.hold_on(requester text) RETURNS uuid
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
BEGIN
  RETURN (
    SELECT id FROM requester_holds WHERE requester_hash = hold_key($1) AND lifted_at IS NULL);
END $_$;

CREATE FUNCTION provibr.holds(export uuid, attempt integer) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
BEGIN
  PERFORM FROM exports e
  WHERE e.id = $1 AND e.attempt = $2 AND e.state IN ('collecting', 'packaging') FOR NO KEY UPDATE;
  RETURN FOUND;
END $_$;

CREATE FUNCTION provibr.is_another_connected(export uuid) RETURNS boolean
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT EXISTS (SELECT FROM exports WHERE state IN ('collecting', 'packaging')
                                       AND sections_total IS NOT NULL AND id <> export)
$$;

CREATE FUNCTION provibr.is_suspect(export uuid) RETURNS boolean
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT count_retries(export, 'worker_lost') >= 2
$$;

CREATE FUNCTION provibr.issue_link(export uuid, actor text, reason text, after integer DEFAULT NULL::integer) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared(requester_lock(requester)) FROM exports WHERE id = export;
  PERFORM refuse_on_hold((lock_export(export)).requester);
  IF EXISTS (SELECT FROM links WHERE export_id = export AND number > after) THEN
    RETURN (SELECT cause = 'support' AND revoked_at IS NULL FROM links
            WHERE export_id = export ORDER BY number DESC LIMIT 1);
  END IF;
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND file = 'present') THEN
    RETURN false;
  END IF;
  PERFORM add_link(export, 'support');
  PERFORM record(export, 'link_issued', jsonb_build_object('reason', reason), actor);
  PERFORM queue_notices(export, mail_only => true);
  RETURN true;
END $$;

CREATE FUNCTION provibr.keep_trail() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'DELETE' AND TG_TABLE_NAME = 'exports' THEN
    IF OLD.trail_expires_at <= clock_timestamp() THEN RETURN OLD; END IF;
  ELSIF TG_OP = 'DELETE' THEN
    IF NOT EXISTS (SELECT FROM exports WHERE id = OLD.export_id) THEN RETURN OLD; END IF;
  ELSIF TG_OP = 'UPDATE' THEN
    IF (NEW.export_id, NEW.id, NEW.at, NEW.kind) = (OLD.export_id, OLD.id, OLD.at, OLD.kind)
       AND EXISTS (SELECT FROM exports WHERE id = OLD.export_id AND forgotten_at IS NOT NULL)
    THEN RETURN NEW; END IF;
  END IF;
  RAISE 'The trail is append-only.' USING HINT = 'To remove a person, run provibr forget.';
END $$;

CREATE FUNCTION provibr.kill_links(export uuid, why text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  was_open boolean := stop_transfers(export, why);
BEGIN
  UPDATE links SET revoked_at = now()
  WHERE export_id = export AND revoked_at IS NULL AND transfer IS DISTINCT FROM 'sent';
  RETURN FOUND OR was_open;
END $$;

CREATE FUNCTION provibr.lift_hold(hold uuid, actor text, reason text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  lifted text := (SELECT requester FROM requester_holds WHERE id = hold);
  their_exports uuid[] := ARRAY(
    SELECT id FROM exports WHERE requester = lifted ORDER BY requested_at DESC FOR NO KEY UPDATE);
BEGIN
  UPDATE requester_holds SET lifted_at = now(), lifted_by = actor, lifted_because = reason
  WHERE id = hold AND lifted_at IS NULL;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM record(unnest(their_exports), 'hold_lifted', jsonb_build_object('reason', reason), actor);
  PERFORM wake(lifted);
END $$;

CREATE FUNCTION provibr.limit_lifts_at(kind text, id text, requester text, daily_limit integer DEFAULT NULL::integer) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
BEGIN
  RETURN (
    SELECT c.lifts_at FROM counted_today c
    WHERE (c.kind, c.subject_id, c.requester) = ($1, $2, $3)
      AND c.place = coalesce($4, c.stored_limit));
END $_$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE provibr.exports (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    subject_id text,
    subject_key text,
    subject_label text,
    requester text,
    requester_name text,
    requester_email text,
    locale text,
    is_full boolean DEFAULT false NOT NULL,
    full_copy_of uuid,
    counts_today boolean DEFAULT true NOT NULL,
    requested_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    attempt integer DEFAULT 0 NOT NULL,
    attempts_lost integer DEFAULT 0 NOT NULL,
    started_at timestamp with time zone,
    heartbeat_at timestamp with time zone,
    sections_done integer DEFAULT 0 NOT NULL,
    sections_total integer,
    ended_at timestamp with time zone,
    reason jsonb,
    marker uuid,
    file_name text,
    size bigint,
    sha256 text,
    crc32 bigint,
    file_changed_ns bigint,
    snapshot_at timestamp with time zone,
    contents jsonb,
    open_checks jsonb DEFAULT '[]'::jsonb NOT NULL,
    receipt bytea,
    receipt_sha256 text,
    receipt_signature text,
    handed_over_at timestamp with time zone,
    delivered_at timestamp with time zone,
    damaged_at timestamp with time zone,
    file_expires_at timestamp with time zone,
    deletion_asked_at timestamp with time zone,
    file_deleted_at timestamp with time zone,
    trail_expires_at timestamp with time zone,
    forgotten_at timestamp with time zone,
    wrapped_key bytea,
    case_id uuid,
    words tsvector GENERATED ALWAYS AS (to_tsvector('simple'::regconfig, translate(((COALESCE(requester_name, ''::text) || ' '::text) || COALESCE("left"(subject_label, 1000), ''::text)), './@:+-<>&~'::text, '          '::text))) STORED,
    holds_nothing boolean DEFAULT false NOT NULL,
    turn bigint DEFAULT 0 NOT NULL,
    not_before timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    times_set_aside integer DEFAULT 0 NOT NULL,
    CONSTRAINT ended_has_time CHECK (((state = ANY (ARRAY['ready'::text, 'failed'::text, 'cancelled'::text])) = (ended_at IS NOT NULL))),
    CONSTRAINT ended_has_trail_deadline CHECK (((ended_at IS NULL) = (trail_expires_at IS NULL))),
    CONSTRAINT key_goes_with_file CHECK (((wrapped_key IS NULL) OR (file_deleted_at IS NULL))),
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['queued'::text, 'collecting'::text, 'packaging'::text, 'ready'::text, 'failed'::text, 'cancelled'::text]))),
    CONSTRAINT named_until_forgotten CHECK (((forgotten_at IS NOT NULL) OR ((subject_id IS NOT NULL) AND (requester IS NOT NULL)))),
    CONSTRAINT ready_has_file CHECK ((num_nonnulls(marker, file_name, size, sha256, file_expires_at) =
CASE
    WHEN (state = 'ready'::text) THEN 5
    ELSE 0
END)),
    CONSTRAINT stopped_has_reason CHECK (((state = ANY (ARRAY['failed'::text, 'cancelled'::text])) = (reason IS NOT NULL)))
);

CREATE FUNCTION provibr.lock_export(export uuid) RETURNS provibr.exports
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this exports;
BEGIN
  SELECT * INTO this FROM exports WHERE id = export FOR NO KEY UPDATE;
  RETURN this;
END $$;

CREATE FUNCTION provibr.lock_request(kind text, id text, requester text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  IF (octet_length(kind) BETWEEN 1 AND 100 AND octet_length(id) BETWEEN 1 AND 1000
      AND octet_length(requester) BETWEEN 1 AND 1000) IS NOT TRUE THEN
    RAISE 'An export needs a kind of up to 100 bytes, and an id and a requester of up to 1000.'
      USING ERRCODE = 'PV400';
  END IF;
  PERFORM pg_advisory_xact_lock_shared(requester_lock(requester));
  PERFORM lock_subject(kind, id);
END $$;

CREATE FUNCTION provibr.lock_subject(kind text, id text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended(concat_ws(' ', 'provibr', kind, id), 0));
END $$;

CREATE FUNCTION provibr.may_be_set_aside(times_set_aside integer) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
  SELECT times_set_aside < 3
$$;

CREATE FUNCTION provibr.next_turn(requester text) RETURNS bigint
    LANGUAGE plpgsql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    SET enable_sort TO 'off'
    AS $_$
BEGIN
  RETURN greatest(
    least(open_turn(), (SELECT e.turn + 1 FROM exports e
                        WHERE e.state = 'queued' AND e.not_before <= now()
                        ORDER BY e.turn, e.requested_at LIMIT 1)),
    (SELECT e.turn + 1 FROM exports e WHERE e.requester = $1 AND e.ended_at IS NULL
     ORDER BY e.turn DESC LIMIT 1));
END $_$;

CREATE FUNCTION provibr.open_case(kind text, id text, requester text, actor text, reason text, received date, channel text) RETURNS uuid
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  case_id uuid;
  is_new boolean;
BEGIN
  PERFORM lock_request(kind, id, requester);
  is_new := NOT EXISTS (
    SELECT FROM cases c
    WHERE (c.kind, c.subject_id, c.requester) = (kind, id, requester) AND c.ended_at IS NULL);
  case_id := case_for(kind, id, requester);
  UPDATE case_facts c SET received_at = start_of(received), channel = channel
  WHERE c.id = case_id AND (is_new OR c.received_on > received);
  IF FOUND OR NOT EXISTS (
    SELECT FROM case_events v
    WHERE v.case_id = case_id AND v.actor = actor AND v.detail ->> 'reason' = reason
  ) THEN
    PERFORM record_on_case(case_id, 'received', actor, reason,
                           jsonb_build_object('received', received, 'channel', channel));
  END IF;
  RETURN case_id;
END $$;

CREATE FUNCTION provibr.open_session(cookie_hash bytea, sub text, locale text DEFAULT NULL::text, previous bytea DEFAULT NULL::bytea) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  WITH ended AS (DELETE FROM sessions s WHERE s.cookie_hash = $4 AND s.sub <> $2 RETURNING s.sub)
  SELECT wake(ended.sub) FROM ended;
  INSERT INTO sessions (cookie_hash, sub, locale, expires_at, ends_by)
  VALUES ($1, $2, $3, now() + interval '15 minutes', now() + interval '1 hour')
  ON CONFLICT (cookie_hash) DO UPDATE
  SET expires_at = excluded.expires_at, ends_by = excluded.ends_by, locale = excluded.locale
$_$;

CREATE FUNCTION provibr.open_turn() RETURNS bigint
    LANGUAGE plpgsql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  RETURN (SELECT coalesce(max(turn), 0) + 1 FROM exports WHERE attempt > 0 AND turn > 0);
END $$;

CREATE FUNCTION provibr.open_until(link_expires_at timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT least(now() + interval '10 minutes', link_expires_at)
$$;

CREATE FUNCTION provibr.place_hold(requester text, actor text, reason text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  export uuid;
BEGIN
  PERFORM pg_advisory_xact_lock(requester_lock(requester));
  IF hold_on(requester) IS NOT NULL THEN RETURN; END IF;
  INSERT INTO requester_holds (requester_hash, requester, placed_by, placed_because)
  VALUES (hold_key(requester), requester, actor, reason);
  FOR export IN
    SELECT e.id FROM exports e WHERE e.requester = requester
    ORDER BY e.requested_at DESC FOR NO KEY UPDATE
  LOOP
    PERFORM record(export, 'hold_placed', jsonb_build_object('reason', reason), actor);
    PERFORM cancel_export(export, 'support'), drop_mail(export);
    PERFORM kill_links(export, 'revoked') FROM export_status s
    WHERE s.id = export AND s.file IN ('present', 'damaged');
  END LOOP;
  PERFORM wake(requester);
END $$;

CREATE FUNCTION provibr.plain_key(form text, id text) RETURNS text
    LANGUAGE sql IMMUTABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  SELECT CASE
    WHEN form = 'number' AND id ~ '^\s*[+-]?[0-9]+(_[0-9]+)*(\.[0-9]*)?\s*$'
      THEN trim_scale(replace(id, '_', '')::numeric)::text
    WHEN form = 'uuid' AND translate(id, '{}-', '') ~* '^[0-9a-f]{32}$'
      THEN translate(id, '{}-', '')::uuid::text
    WHEN form = 'caseless' THEN lower(id)
    WHEN form = 'address' THEN lower(btrim(id))
    WHEN form = 'padded' THEN rtrim(id)
    ELSE id END
$_$;

CREATE FUNCTION provibr.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status = 'todo'
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        IF abort THEN
            UPDATE procrastinate_jobs
            SET abort_requested = true,
                status = CASE status
                    WHEN 'todo' THEN 'cancelled'::procrastinate_job_status ELSE status
                END
            WHERE id = job_id AND status IN ('todo', 'doing')
            RETURNING id INTO _job_id;
        ELSE
            UPDATE procrastinate_jobs
            SET status = 'cancelled'::procrastinate_job_status
            WHERE id = job_id AND status = 'todo'
            RETURNING id INTO _job_id;
        END IF;
    END IF;
    RETURN _job_id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_defer_jobs_v1(jobs provibr.procrastinate_job_to_defer_v1[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    job_ids bigint[];
BEGIN
    WITH inserted_jobs AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, lock, queueing_lock, args, scheduled_at)
        SELECT (job).queue_name,
               (job).task_name,
               (job).priority,
               (job).lock,
               (job).queueing_lock,
               (job).args,
               (job).scheduled_at
        FROM unnest(jobs) AS job
        RETURNING id
    )
    SELECT array_agg(id) FROM inserted_jobs INTO job_ids;

    RETURN job_ids;
END;
$$;

CREATE FUNCTION provibr.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
	_job_id bigint;
	_defer_id bigint;
BEGIN
    INSERT
        INTO procrastinate_periodic_defers (task_name, periodic_id, defer_timestamp)
        VALUES (_task_name, _periodic_id, _defer_timestamp)
        ON CONFLICT DO NOTHING
        RETURNING id into _defer_id;

    IF _defer_id IS NULL THEN
        RETURN NULL;
    END IF;

    UPDATE procrastinate_periodic_defers
        SET job_id = (
            SELECT COALESCE((
                SELECT unnest(procrastinate_defer_jobs_v1(
                    ARRAY[
                        ROW(
                            _queue_name,
                            _task_name,
                            _priority,
                            _lock,
                            _queueing_lock,
                            _args,
                            NULL::timestamptz
                        )
                    ]::procrastinate_job_to_defer_v1[]
                ))
            ), NULL)
        )
        WHERE id = _defer_id
        RETURNING job_id INTO _job_id;

    DELETE
        FROM procrastinate_periodic_defers
        USING (
            SELECT id
            FROM procrastinate_periodic_defers
            WHERE procrastinate_periodic_defers.task_name = _task_name
            AND procrastinate_periodic_defers.periodic_id = _periodic_id
            AND procrastinate_periodic_defers.defer_timestamp < _defer_timestamp
            ORDER BY id
            FOR UPDATE
        ) to_delete
        WHERE procrastinate_periodic_defers.id = to_delete.id;

    RETURN _job_id;
END;
$$;

CREATE TABLE provibr.procrastinate_jobs (
    id bigint NOT NULL,
    queue_name character varying(128) NOT NULL,
    task_name character varying(128) NOT NULL,
    lock text,
    args jsonb DEFAULT '{}'::jsonb NOT NULL,
    status provibr.procrastinate_job_status DEFAULT 'todo'::provibr.procrastinate_job_status NOT NULL,
    scheduled_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    queueing_lock text,
    priority integer DEFAULT 0 NOT NULL,
    abort_requested boolean DEFAULT false NOT NULL,
    worker_id bigint,
    CONSTRAINT check_not_todo_abort_requested CHECK ((NOT ((status = 'todo'::provibr.procrastinate_job_status) AND (abort_requested = true))))
);

CREATE FUNCTION provibr.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) RETURNS provibr.procrastinate_jobs
    LANGUAGE plpgsql
    AS $$
DECLARE
	found_jobs procrastinate_jobs;
BEGIN
    WITH candidate AS (
        SELECT jobs.*
            FROM procrastinate_jobs AS jobs
            WHERE
                -- reject the job if its lock has earlier or higher priority jobs
                NOT EXISTS (
                    SELECT 1
                        FROM procrastinate_jobs AS other_jobs
                        WHERE
                            jobs.lock IS NOT NULL
                            AND other_jobs.lock = jobs.lock
                            AND (
                                -- job with same lock is already running
                                other_jobs.status = 'doing'
                                OR
                                -- job with same lock is waiting and has higher priority (or same priority but was queued first)
                                (
                                    other_jobs.status = 'todo'
                                    AND (
                                        other_jobs.priority > jobs.priority
                                        OR (
                                        other_jobs.priority = jobs.priority
                                        AND other_jobs.id < jobs.id
                                        )
                                    )
                                )
                            )
                )
                AND jobs.status = 'todo'
                AND (target_queue_names IS NULL OR jobs.queue_name = ANY( target_queue_names ))
                AND (jobs.scheduled_at IS NULL OR jobs.scheduled_at <= now())
            ORDER BY jobs.priority DESC, jobs.id ASC LIMIT 1
            FOR UPDATE OF jobs SKIP LOCKED
    )
    UPDATE procrastinate_jobs
        SET status = 'doing', worker_id = p_worker_id
        FROM candidate
        WHERE procrastinate_jobs.id = candidate.id
        RETURNING procrastinate_jobs.* INTO found_jobs;

 RETURN found_jobs;
END;
$$;

CREATE FUNCTION provibr.procrastinate_finish_job_v1(job_id bigint, end_status provibr.procrastinate_job_status, delete_job boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF end_status NOT IN ('succeeded', 'failed', 'aborted') THEN
        RAISE 'End status should be either "succeeded", "failed" or "aborted" (job id: %)', job_id;
    END IF;
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = end_status,
            abort_requested = false,
            attempts = CASE status
                WHEN 'doing' THEN attempts + 1 ELSE attempts
            END
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" or "todo" status (job id: %)', job_id;
    END IF;
END;
$$;

CREATE FUNCTION provibr.procrastinate_notify_queue_abort_job_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'abort_job_requested', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'job_inserted', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    DELETE FROM procrastinate_workers
    WHERE last_heartbeat < NOW() - (seconds_since_heartbeat || 'SECOND')::INTERVAL
    RETURNING procrastinate_workers.id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_register_worker_v1() RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    INSERT INTO procrastinate_workers DEFAULT VALUES
    RETURNING procrastinate_workers.id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
BEGIN
    SELECT abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status = 'doing'
    FOR UPDATE
    INTO _abort_requested;
    IF _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" status (job id: %)', job_id;
    END IF;
END;
$$;

CREATE FUNCTION provibr.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
    _current_status procrastinate_job_status;
BEGIN
    SELECT status, abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status IN ('doing', 'failed')
    FOR UPDATE
    INTO _current_status, _abort_requested;
    IF _current_status = 'doing' AND _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status IN ('doing', 'failed')
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or has an invalid status to retry (job id: %)', job_id;
    END IF;

END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_abort_requested_events_procedure_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'abort_requested'::procrastinate_job_event_type);
    RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_function_scheduled_events_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type, at)
        VALUES (NEW.id, 'scheduled'::procrastinate_job_event_type, NEW.scheduled_at);

	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_function_status_events_insert_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'deferred'::procrastinate_job_event_type);
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_function_status_events_update_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH t AS (
        SELECT CASE
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND NEW.status = 'doing'::procrastinate_job_status
                THEN 'started'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'deferred_for_retry'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'failed'::procrastinate_job_status
                THEN 'failed'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'succeeded'::procrastinate_job_status
                THEN 'succeeded'::procrastinate_job_event_type
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND (
                    NEW.status = 'cancelled'::procrastinate_job_status
                    OR NEW.status = 'failed'::procrastinate_job_status
                    OR NEW.status = 'succeeded'::procrastinate_job_status
                )
                THEN 'cancelled'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'aborted'::procrastinate_job_status
                THEN 'aborted'::procrastinate_job_event_type
            WHEN OLD.status = 'failed'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'retried'::procrastinate_job_event_type
            ELSE NULL
        END as event_type
    )
    INSERT INTO procrastinate_events(job_id, type)
        SELECT NEW.id, t.event_type
        FROM t
        WHERE t.event_type IS NOT NULL;
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_unlink_periodic_defers_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_periodic_defers
    SET job_id = NULL
    WHERE job_id = OLD.id;
    RETURN OLD;
END;
$$;

CREATE FUNCTION provibr.procrastinate_unregister_worker_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM procrastinate_workers
    WHERE id = worker_id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_update_heartbeat_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_workers
    SET last_heartbeat = NOW()
    WHERE id = worker_id;
END;
$$;

CREATE FUNCTION provibr.publish_export(export uuid, attempt integer, marker uuid, file_name text, size bigint, sha256 text, crc32 bigint, file_changed_ns bigint, snapshot_at timestamp with time zone, subject_key text, subject_label text, contents jsonb, open_checks jsonb, receipt bytea, receipt_signature text, wrapped_key bytea DEFAULT NULL::bytea) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  UPDATE exports e
  SET state = 'ready', ended_at = now(), sections_done = e.sections_total,
      marker = marker, file_name = file_name, size = size, sha256 = sha256, crc32 = crc32,
      file_changed_ns = file_changed_ns, snapshot_at = snapshot_at, subject_key = subject_key,
      subject_label = subject_label, contents = contents, open_checks = open_checks,
      receipt = receipt, receipt_sha256 = encode(pg_catalog.sha256(receipt), 'hex'),
      receipt_signature = receipt_signature,
      holds_nothing = contents @> '{"holds_nothing": true}', wrapped_key = wrapped_key,
      -- The requester is told to ask again, which must not cost them a turn.
      counts_today = e.counts_today AND NOT open_checks @> '[{"kind": "unavailable"}]',
      -- A file never outlives the trail that would find it.
      file_expires_at = now() + least(p.file_ttl, p.trail_ttl),
      trail_expires_at = now() + p.trail_ttl
  FROM policy p WHERE e.id = export;
  PERFORM add_link(export, 'ready');
  PERFORM record(export, 'prepared', jsonb_build_object('size', size, 'sha256', sha256));
  PERFORM queue_notices(export);
  RETURN true;
END $$;

CREATE FUNCTION provibr.queue_export(kind text, id text, requester text, full_copy boolean, daily_limit integer, counts_today boolean DEFAULT true, actor text DEFAULT NULL::text, detail jsonb DEFAULT '{}'::jsonb, full_copy_of uuid DEFAULT NULL::uuid) RETURNS uuid
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  export uuid;
  lifts_at timestamptz;
BEGIN
  -- An address needs no earlier visit: the mail asks its owner to prove it.
  IF plain_key('address', requester) = 'provibr:address:' || plain_key('address', id) THEN
    id := plain_key('address', id);
    requester := plain_key('address', requester);
    INSERT INTO people (sub, email, is_support, subjects, modules, labels)
    VALUES (requester, id, false, ARRAY[kind || ':' || id], '{}', '{}') ON CONFLICT DO NOTHING;
  END IF;
  PERFORM lock_request(kind, id, requester);
  PERFORM refuse_on_hold(requester);

  SELECT e.id INTO export FROM exports e
  WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id) AND e.ended_at IS NULL
    AND e.is_full >= full_copy;
  IF FOUND THEN
    IF actor IS NOT NULL THEN PERFORM record(export, 'requested', detail, actor); END IF;
    RETURN export;
  END IF;

  -- A full copy that still waits to be downloaded is not built again.
  SELECT c.id INTO export FROM export_status cut JOIN export_status c ON c.id = cut.full_copy_id
  WHERE cut.id = full_copy_of AND (c.requester, c.kind, c.subject_id) = (requester, kind, id)
    AND full_copy AND c.link = 'live' AND c.file = 'present';
  IF FOUND THEN RETURN export; END IF;

  lifts_at := limit_lifts_at(kind, id, requester, daily_limit);
  IF counts_today AND lifts_at IS NOT NULL AND NOT (full_copy AND EXISTS (
    SELECT FROM export_status s
    WHERE (s.requester, s.kind, s.subject_id) = (requester, kind, id) AND s.full_copy_is_owed
  )) THEN
    RAISE 'The daily limit of exports is reached. Ask again after the time in the detail.'
      USING ERRCODE = 'PV429', DETAIL = to_char(
        lifts_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"+00:00"');
  END IF;

  export := gen_random_uuid();
  WITH earlier AS (
    SELECT e.* FROM exports e
    WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id)
      AND (e.trail_expires_at <= now()) IS NOT TRUE
  )
  INSERT INTO exports (id, kind, subject_id, requester, requester_name, requester_email, locale,
                       is_full, full_copy_of, counts_today, case_id, turn)
  SELECT export, kind, id, requester, p.name, p.email, p.locale, full_copy,
         coalesce(full_copy_of, (
           SELECT e.id FROM earlier e WHERE full_copy AND e.open_checks @> '[{"kind": "truncated"}]'
           ORDER BY e.requested_at DESC LIMIT 1)),
         counts_today,
         -- To replace a damaged file is no new request.
         coalesce((SELECT e.case_id FROM earlier e WHERE e.id = (detail ->> 'replaces')::uuid),
                  case_for(kind, id, requester)),
         next_turn(requester)
  FROM (SELECT) one LEFT JOIN people p ON p.sub = requester;
  PERFORM record(export, 'requested', detail || jsonb_build_object('full', full_copy), actor);
  PERFORM wake_workers();
  RETURN export;
END $$;

CREATE FUNCTION provibr.queue_notices(export uuid, mail_only boolean DEFAULT false) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  no_mail text;
BEGIN
  SELECT CASE WHEN hold_on(e.requester) IS NOT NULL THEN 'stopped'
              -- Support may have named the wrong person.
              WHEN e.kind || ':' || e.subject_id <> ALL (p.subjects) AND EXISTS (
                SELECT FROM events
                WHERE export_id = export AND kind = 'requested' AND actor IS NOT NULL)
              THEN 'no_right'
              -- A mail that no worker could send needs no job.
              WHEN (p.email <> '') IS NOT TRUE THEN 'no_address'
              WHEN NOT policy.mail THEN 'not_set_up' END
  INTO no_mail FROM policy, exports e LEFT JOIN people p ON p.sub = e.requester WHERE e.id = export;
  IF no_mail IS NOT NULL THEN
    DELETE FROM notices WHERE export_id = export AND channel = 'mail';
    PERFORM record(export, 'notice_skipped', jsonb_build_object('channel', 'mail', 'why', no_mail));
  END IF;
  WITH wanted AS MATERIALIZED (
    SELECT gen_random_uuid() AS id, channel FROM policy, unnest(ARRAY['mail', 'webhook']) channel
    WHERE CASE channel WHEN 'mail' THEN no_mail IS NULL ELSE policy.webhook AND NOT mail_only END
  )
  INSERT INTO notices (id, export_id, channel, job_id)
  SELECT id, export, channel, enqueue_notice(id) FROM wanted
  ON CONFLICT (export_id, channel) DO NOTHING;
END $$;

CREATE FUNCTION provibr.record(export uuid, event text, detail jsonb DEFAULT '{}'::jsonb, actor text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_column
BEGIN
  INSERT INTO events (export_id, kind, detail, actor)
  VALUES (export, event, jsonb_strip_nulls(detail), actor);
END $$;

CREATE FUNCTION provibr.record_copy(export uuid, actor text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND file = 'present') THEN
    RETURN false;
  END IF;
  PERFORM record(export, 'copied', actor => format('%s (%s)', actor, session_user));
  RETURN true;
END $$;

CREATE FUNCTION provibr.record_deletion(export uuid) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  -- Without its key, a copy that a bucket's versions or a backup keeps cannot be read.
  UPDATE exports SET file_deleted_at = now(), wrapped_key = NULL
  WHERE id = export AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM record(export, 'file_deleted');
  RETURN true;
END $$;

CREATE FUNCTION provibr.record_delivery(this provibr.exports) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM record(this.id, 'all_bytes_sent', jsonb_build_object('bytes', this.size));
  UPDATE exports SET delivered_at = now() WHERE id = this.id;
  PERFORM close_as_delivered(this.id);
END $$;

CREATE FUNCTION provibr.record_key_form(kind text, form text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF (SELECT key_forms ->> kind FROM policy) = form THEN RETURN; END IF;
  PERFORM lock_subject(kind, NULL);
  UPDATE policy SET key_forms = key_forms || jsonb_build_object(kind, form);
  PERFORM forget_exports(array_agg(e.id), kind, array_agg(c.subject_id))
  FROM cases c LEFT JOIN exports e ON e.case_id = c.id
  WHERE c.kind = kind AND form = ANY (c.forgotten_if);
  UPDATE cases c SET forgotten_if = NULL WHERE c.kind = kind AND c.forgotten_if IS NOT NULL;
END $$;

CREATE FUNCTION provibr.record_on_case(case_id uuid, event text, actor text, reason text, detail jsonb DEFAULT '{}'::jsonb) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  INSERT INTO case_events (case_id, kind, actor, detail)
  VALUES ($1, event, actor, jsonb_strip_nulls(detail || jsonb_build_object('reason', reason)))
$_$;

CREATE FUNCTION provibr.record_refusal(export uuid, why text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
BEGIN
  -- A statement of its own, so that the count sees what was committed during the wait.
  IF (lock_export(export)).id IS NULL THEN RETURN; END IF;
  IF (SELECT count(*) < 5 FROM fresh_refusals r WHERE r.export_id = export AND r.why = $2) THEN
    PERFORM record(export, 'refused', jsonb_build_object('why', why));
  END IF;
END $_$;

CREATE FUNCTION provibr.record_unfinished(link uuid, why text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  spent links;
BEGIN
  SELECT * INTO spent FROM links WHERE id = link AND NOT is_end_recorded;
  IF NOT FOUND THEN RETURN; END IF;
  UPDATE links SET transfer = 'broken', is_end_recorded = true WHERE id = link;
  IF spent.transfer = 'started' THEN
    PERFORM record(spent.export_id, 'transfer_stopped', jsonb_build_object('why', why));
  ELSE
    PERFORM record(spent.export_id, 'transfer_broken',
                   jsonb_build_object('bytes', spent.bytes_sent));
  END IF;
END $$;

CREATE FUNCTION provibr.refuse_on_hold(requester text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  IF hold_on(requester) IS NOT NULL THEN
    RAISE 'Support has put this requester on hold. Support can lift the hold at /trail/holds.'
      USING ERRCODE = 'PV423';
  END IF;
END $$;

CREATE FUNCTION provibr.renew_link(export uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND may_renew) THEN
    RETURN false;
  END IF;
  PERFORM add_link(export, 'broken');
  PERFORM record(export, 'link_renewed');
  RETURN true;
END $$;

CREATE FUNCTION provibr.report_damage(export uuid, why text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this exports;
BEGIN
  PERFORM lock_request(kind, subject_id, requester) FROM exports
  WHERE id = export AND forgotten_at IS NULL;
  UPDATE exports SET damaged_at = now(), counts_today = false
  WHERE id = export AND damaged_at IS NULL AND deletion_asked_at IS NULL
    AND file_expires_at > now() AND forgotten_at IS NULL
  RETURNING * INTO this;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM record(export, 'file_damaged', jsonb_build_object('why', why));
  PERFORM stop_transfers(export, 'damaged');
  IF hold_on(this.requester) IS NOT NULL THEN RETURN; END IF;
  PERFORM queue_export(this.kind, this.subject_id, this.requester, this.is_full, NULL, false,
                       detail => jsonb_build_object('replaces', export),
                       full_copy_of => this.full_copy_of);
END $$;

CREATE FUNCTION provibr.report_progress(export uuid, attempt integer, stage text, done integer, total integer) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  before exports;
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  -- A crash that loses a report ends its attempt too, so the worker need not wait for the disk.
  SET LOCAL synchronous_commit = off;
  SELECT * INTO before FROM exports WHERE id = export;
  UPDATE exports
  SET state = stage, sections_done = done, sections_total = total, heartbeat_at = now()
  WHERE id = export;
  IF before.state <> stage THEN
    PERFORM record(export, stage);
  ELSIF (before.sections_done, before.sections_total) IS DISTINCT FROM (done, total) THEN
    PERFORM wake(before.requester);
  END IF;
  RETURN true;
END $$;

CREATE FUNCTION provibr.report_transfer(link uuid, first bigint, sent bigint, has_moved boolean) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  more int8multirange := int8multirange(int8range(first, first + sent));
  goes_on boolean;
BEGIN
  UPDATE links
  SET transfer_seen_at = now(), sent_ranges = sent_ranges + more,
      bytes_sent = greatest(bytes_sent, 0, (
        SELECT sum(upper(part) - lower(part)) FROM unnest(sent_ranges + more) part)),
      transfer_ends_at = CASE WHEN has_moved AND transfer_ends_at > clock_timestamp()
                              THEN open_until(expires_at) ELSE transfer_ends_at END
  WHERE id = link
  RETURNING (transfer_ends_at <= clock_timestamp()) IS NOT TRUE INTO goes_on;
  RETURN FOUND AND goes_on;
END $$;

CREATE FUNCTION provibr.request_export(kind text, id text, requester text, full_copy boolean DEFAULT false, daily_limit integer DEFAULT NULL::integer, full_copy_of uuid DEFAULT NULL::uuid) RETURNS uuid
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT queue_export(kind, id, requester, full_copy, daily_limit, full_copy_of => full_copy_of)
$$;

CREATE FUNCTION provibr.request_on_behalf(kind text, id text, requester text, full_copy boolean, actor text, reason text, received date DEFAULT CURRENT_DATE, channel text DEFAULT 'other'::text, shown_at timestamp with time zone DEFAULT NULL::timestamp with time zone) RETURNS uuid
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  export uuid;
  its_case uuid;
BEGIN
  PERFORM lock_request(kind, id, requester);
  SELECT e.id INTO export FROM exports e JOIN events v ON v.export_id = e.id
  WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id) AND e.is_full >= full_copy
    AND e.state <> 'cancelled' AND e.deletion_asked_at IS NULL
    AND v.kind = 'requested' AND v.actor = actor AND v.at > shown_at;
  IF FOUND THEN RETURN export; END IF;

  its_case := open_case(kind, id, requester, actor, reason, received, channel);
  export := queue_export(kind, id, requester, full_copy, NULL, false, actor,
                         jsonb_build_object('reason', reason));
  -- One that was already being built may be of a case that has ended.
  UPDATE exports e SET case_id = its_case WHERE e.id = export AND e.case_id <> its_case;
  RETURN export;
END $$;

CREATE FUNCTION provibr.requester_lock(requester text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT hashtextextended('provibr requester', hashtext(requester) & 1023)
$$;

CREATE FUNCTION provibr.rescue_exports(lease interval DEFAULT NULL::interval) RETURNS uuid[]
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  rescued uuid[] := '{}';
  running record;
BEGIN
  FOR running IN
    SELECT id, attempt, heartbeat_at <= now() - lease AS is_silent FROM exports
    WHERE state IN ('collecting', 'packaging')
  LOOP
    CONTINUE WHEN running.is_silent IS NOT TRUE
              AND NOT pg_try_advisory_xact_lock(attempt_lock(running.id, running.attempt));
    PERFORM FROM exports WHERE id = running.id FOR NO KEY UPDATE SKIP LOCKED;
    CONTINUE WHEN NOT FOUND;
    IF retry_export(running.id, running.attempt, jsonb_build_object(
      'code', 'worker_lost', 'section', NULL, 'sqlstate', NULL,
      'message', 'The worker stopped while it built this export. Check its log and its memory.'))
    THEN rescued := rescued || running.id; END IF;
  END LOOP;
  RETURN rescued;
END $$;

CREATE FUNCTION provibr.resume_exports(code text) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  UPDATE exports SET not_before = now(), attempts_lost = greatest(attempts_lost - 1, 0)
  WHERE id IN (
    SELECT id FROM exports e
    WHERE state = 'queued' AND not_before > now() AND count_retries(id, code) < 20
      AND code = (SELECT detail ->> 'code' FROM events
                  WHERE export_id = e.id AND kind = 'retried' ORDER BY id DESC LIMIT 1)
    FOR NO KEY UPDATE SKIP LOCKED);
  SELECT wake_workers()
$$;

CREATE FUNCTION provibr.retry_export(export uuid, attempt integer, reason jsonb, delay interval DEFAULT NULL::interval, lost boolean DEFAULT true) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  IF lost AND (SELECT e.attempts_lost + 1 >= p.max_attempts
               FROM exports e, policy p WHERE e.id = export) THEN
    RETURN fail_export(export, attempt, reason);
  END IF;
  UPDATE exports e
  SET state = 'queued', sections_done = 0, sections_total = NULL,
      attempts_lost = e.attempts_lost + lost::integer, not_before = now() + coalesce(delay, '0')
  WHERE e.id = export;
  PERFORM record(export, 'retried', reason), wake_workers();
  RETURN true;
END $$;

CREATE FUNCTION provibr.revoke_link(export uuid, actor text, reason text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF kill_links(export, 'revoked') THEN
    PERFORM record(export, 'link_revoked', jsonb_build_object('reason', reason), actor);
    PERFORM drop_mail(export);
    RETURN true;
  END IF;
  -- The second of two clicks has got what it asked for.
  RETURN (SELECT kind FROM events
          WHERE export_id = export AND kind IN ('link_revoked', 'link_issued', 'link_renewed')
          ORDER BY id DESC LIMIT 1) IS NOT DISTINCT FROM 'link_revoked';
END $$;

CREATE FUNCTION provibr.set_export_aside(export uuid, attempt integer) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  IF NOT retry_export(export, attempt, lost => false, reason => jsonb_build_object(
    'code', 'set_aside', 'message', 'It was taking long, and made room for a new request.'))
  THEN RETURN false; END IF;
  UPDATE exports SET times_set_aside = times_set_aside + 1 WHERE id = export;
  RETURN true;
END $$;

CREATE FUNCTION provibr.settle_notice(notice uuid, event text, why text DEFAULT NULL::text, delay interval DEFAULT NULL::interval) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this notices;
BEGIN
  PERFORM lock_export(export_id) FROM notices WHERE id = notice;
  IF delay IS NULL THEN
    DELETE FROM notices WHERE id = notice RETURNING * INTO this;
  ELSE
    UPDATE notices SET attempts = attempts + 1, job_id = enqueue_notice(id, delay)
    WHERE id = notice RETURNING * INTO this;
    event := 'notice_delayed';
  END IF;
  IF FOUND AND (delay IS NULL OR this.attempts = 1) THEN
    PERFORM record(this.export_id, event, jsonb_build_object('channel', this.channel, 'why', why));
  END IF;
END $$;

CREATE FUNCTION provibr.sign_out(sub text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  SELECT stop_transfers(sending.id, 'signed_out') FROM (
    SELECT e.id FROM exports e
    WHERE e.requester = $1 AND e.handed_over_at IS NOT NULL AND e.file_deleted_at IS NULL
    ORDER BY e.requested_at DESC FOR NO KEY UPDATE) sending;
  DELETE FROM sessions s WHERE s.sub = $1;
  SELECT wake($1)
$_$;

CREATE FUNCTION provibr.spend_code(address text, hash bytea, guess uuid, form text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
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

CREATE FUNCTION provibr.spend_link(export uuid, link uuid, browser bytea DEFAULT NULL::bytea, key bytea DEFAULT NULL::bytea) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  UPDATE links SET downloaded_at = now(), transfer = 'started', transfer_seen_at = now(),
                   transfer_browser = browser, transfer_key = key,
                   transfer_ends_at = CASE WHEN browser IS NOT NULL THEN open_until(expires_at) END
  WHERE id = link AND export_id = export AND downloaded_at IS NULL
    AND revoked_at IS NULL AND expires_at > clock_timestamp();
  IF NOT FOUND THEN RETURN false; END IF;
  UPDATE exports SET handed_over_at = now(), damaged_at = NULL,
                     trail_expires_at = greatest(now() + policy.trail_ttl, file_expires_at)
  FROM policy WHERE id = export;
  PERFORM record(export, 'download_started');
  RETURN true;
END $$;

CREATE FUNCTION provibr.start_of(day date) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT least(day::timestamp AT TIME ZONE 'UTC', now())
$$;

CREATE FUNCTION provibr.stop_export(export uuid, actor text, reason text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF EXISTS (SELECT FROM export_status
             WHERE id = export AND (ended_at IS NULL OR file IN ('present', 'damaged'))) THEN
    PERFORM record(export, 'stopped', jsonb_build_object('reason', reason), actor);
    PERFORM cancel_export(export, 'support'), ask_deletion(export), drop_mail(export);
  END IF;
  RETURN EXISTS (SELECT FROM events WHERE export_id = export AND kind = 'stopped');
END $$;

CREATE FUNCTION provibr.stop_transfers(export uuid, why text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  link uuid;
  was_open boolean := false;
BEGIN
  FOR link IN
    SELECT id FROM links
    WHERE export_id = export
      AND coalesce(transfer_ends_at > clock_timestamp(), transfer IN ('started', 'broken'))
  LOOP
    UPDATE links SET transfer_ends_at = now() WHERE id = link;
    PERFORM record_unfinished(link, why);
    was_open := true;
  END LOOP;
  -- One whose time was up before the tick came round.
  PERFORM record_unfinished(id, 'expired') FROM links
  WHERE export_id = export AND transfer_ends_at <= clock_timestamp();
  RETURN was_open;
END $$;

CREATE FUNCTION provibr.take_export(export uuid) RETURNS jsonb
    LANGUAGE plpgsql STRICT
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  claimed integer := claim_export(export);
BEGIN
  RETURN (
    SELECT jsonb_build_object(
      'id', id, 'attempt', claimed, 'requester', requester,
      'is_suspect', attempts_lost >= 2 AND is_suspect(id),
      'may_be_set_aside', may_be_set_aside(times_set_aside),
      'times_given_way', CASE WHEN claimed > 1 THEN count_retries(id, 'source_changing') ELSE 0 END)
    FROM exports WHERE id = export);
END $$;

CREATE FUNCTION provibr.take_newcomer(barred_requesters text[]) RETURNS jsonb
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    SET enable_sort TO 'off'
    AS $$
BEGIN
  RETURN take_export((
    SELECT id FROM exports e
    WHERE state = 'queued' AND attempt = 0 AND turn <= (SELECT open_turn())
      AND turn <= (SELECT turn FROM exports
                   WHERE requester = e.requester AND ended_at IS NULL AND attempt = 0
                   ORDER BY turn LIMIT 1)
      AND requester <> ALL (barred_requesters)
      AND requested_at BETWEEN now() - interval '30 seconds' AND now() - interval '0.1 seconds'
    ORDER BY requested_at DESC LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED));
END $$;

CREATE FUNCTION provibr.take_next(is_last_place boolean DEFAULT false, must_make_room boolean DEFAULT false, barred_requester text DEFAULT NULL::text, takes_suspect boolean DEFAULT true) RETURNS jsonb
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    SET enable_sort TO 'off'
    AS $$
DECLARE
  export uuid;
  is_choosy boolean := is_last_place;
BEGIN
  LOOP
    SELECT id INTO export FROM exports
    WHERE state = 'queued' AND not_before <= now() AND requester IS DISTINCT FROM barred_requester
      AND (NOT is_choosy OR times_set_aside = 0 OR not_before < now() - interval '30 seconds')
      AND (NOT must_make_room OR may_be_set_aside(times_set_aside))
      AND (takes_suspect OR attempts_lost < 2 OR NOT is_suspect(id))
    ORDER BY turn, requested_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
    EXIT WHEN FOUND OR NOT is_choosy;
    is_choosy := false;
  END LOOP;
  RETURN take_export(export);
END $$;

CREATE FUNCTION provibr.tend_codes() RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  DELETE FROM codes WHERE id IN (
    SELECT id FROM codes WHERE expires_at <= now() FOR UPDATE SKIP LOCKED);
  DELETE FROM code_uses WHERE at < now() - interval '1 day';
  UPDATE codes SET job_id = enqueue_code(id) WHERE id IN (
    SELECT id FROM codes c
    WHERE NOT is_mailed AND NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = c.job_id)
    FOR UPDATE SKIP LOCKED)
$$;

CREATE FUNCTION provibr.tick(lease interval) RETURNS uuid[]
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  rescued uuid[] := rescue_exports(lease);
  -- A transfer reports every 2 seconds, or more often under a lease shorter than 5.
  silent_since timestamptz := now() - greatest(lease, least(2 * lease, '10 seconds'));
  orphan record;
BEGIN
  -- Our own rows say what is left to do, so a dead worker's jobs are dropped, not retried.
  DELETE FROM procrastinate_jobs j
  WHERE j.status <> 'todo' AND NOT EXISTS (
    SELECT FROM procrastinate_workers w
    WHERE j.status = 'doing' AND w.id = j.worker_id AND w.last_heartbeat > now() - lease);

  UPDATE notices SET job_id = enqueue_notice(id) WHERE id IN (
    SELECT id FROM notices n
    WHERE NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = n.job_id)
    FOR UPDATE SKIP LOCKED);

  -- While Postgres was away, no transfer could report.
  FOR orphan IN
    SELECT l.export_id, l.id FROM links l JOIN exports e ON e.id = l.export_id
    WHERE l.transfer = 'started'
      AND greatest(l.transfer_seen_at, pg_postmaster_start_time()) < silent_since
    FOR NO KEY UPDATE OF e SKIP LOCKED
  LOOP
    UPDATE links SET responses_running = 0 WHERE id = orphan.id;
    PERFORM end_transfer(orphan.export_id, orphan.id, 0, false);
  END LOOP;

  FOR orphan IN
    SELECT l.id FROM links l JOIN exports e ON e.id = l.export_id
    WHERE NOT l.is_end_recorded AND l.transfer_ends_at <= now()
    FOR NO KEY UPDATE OF e SKIP LOCKED
  LOOP
    PERFORM record_unfinished(orphan.id, 'expired');
  END LOOP;

  PERFORM tend_codes();
  DELETE FROM procrastinate_workers WHERE last_heartbeat < now() - interval '1 hour';
  DELETE FROM workers WHERE seen_at < now() - interval '1 hour';
  RETURN rescued;
END $$;

CREATE FUNCTION provibr.use_assertion(jti_hash bytea) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
BEGIN
  INSERT INTO used_assertions VALUES ($1, now() + interval '1 hour') ON CONFLICT DO NOTHING;
  RETURN FOUND;
END $_$;

CREATE FUNCTION provibr.use_session(cookie_hash bytea) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  UPDATE sessions s SET expires_at = least(now() + interval '15 minutes', s.ends_by)
  WHERE s.cookie_hash = $1 AND s.expires_at > now()
$_$;

CREATE FUNCTION provibr.wake(person text) RETURNS void
    LANGUAGE plpgsql STRICT
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM pg_notify('provibr_drawer', encode(sha256(convert_to(person, 'UTF8')), 'hex'));
END $$;

CREATE FUNCTION provibr.wake_on_event() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM wake(requester) FROM exports WHERE id = NEW.export_id;
  RETURN NULL;
END $$;

CREATE FUNCTION provibr.wake_workers() RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT pg_notify('provibr_queue', '')
$$;

CREATE TABLE provibr.cases (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    subject_id text,
    requester text,
    channel text DEFAULT 'self_service'::text NOT NULL,
    opened_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    received_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    is_extended boolean DEFAULT false NOT NULL,
    due_at timestamp with time zone GENERATED ALWAYS AS ((((received_at AT TIME ZONE 'UTC'::text) + make_interval(months => (1 + (2 * (is_extended)::integer)))) AT TIME ZONE 'UTC'::text)) STORED NOT NULL,
    ending text,
    ended_at timestamp with time zone,
    forgotten_at timestamp with time zone,
    forgotten_if text[],
    CONSTRAINT ended_has_time CHECK (((ending IS NULL) = (ended_at IS NULL))),
    CONSTRAINT forgotten_has_ended CHECK (((forgotten_at IS NULL) OR (ended_at IS NOT NULL))),
    CONSTRAINT known_channel CHECK ((channel = ANY (ARRAY['self_service'::text, 'email'::text, 'letter'::text, 'phone'::text, 'other'::text]))),
    CONSTRAINT known_ending CHECK ((ending = ANY (ARRAY['delivered'::text, 'answered'::text, 'refused'::text, 'withdrawn'::text, 'in_error'::text]))),
    CONSTRAINT named_until_forgotten CHECK ((num_nulls(subject_id, requester) =
CASE
    WHEN (forgotten_at IS NULL) THEN 0
    ELSE 2
END))
);

CREATE TABLE provibr.policy (
    only_row boolean DEFAULT true NOT NULL,
    link_ttl interval DEFAULT '24:00:00'::interval NOT NULL,
    file_ttl interval DEFAULT '7 days'::interval NOT NULL,
    trail_ttl interval DEFAULT '90 days'::interval NOT NULL,
    daily_limit integer DEFAULT 5 NOT NULL,
    max_attempts integer DEFAULT 5 NOT NULL,
    webhook boolean DEFAULT false NOT NULL,
    kind_titles jsonb DEFAULT '{}'::jsonb NOT NULL,
    key_forms jsonb DEFAULT '{}'::jsonb NOT NULL,
    deployment uuid,
    mail boolean DEFAULT false NOT NULL,
    CONSTRAINT policy_only_row_check CHECK (only_row)
);

CREATE VIEW provibr.case_facts AS
 SELECT cases.id,
    cases.kind,
    cases.subject_id,
    cases.requester,
    cases.channel,
    cases.received_at,
    cases.due_at,
    cases.is_extended,
    cases.ending,
    cases.ended_at,
    cases.opened_at,
    cases.forgotten_at,
    ((cases.received_at AT TIME ZONE 'UTC'::text))::date AS received_on,
    ((cases.due_at AT TIME ZONE 'UTC'::text))::date AS due_on,
    (date_trunc('month'::text, (cases.received_at AT TIME ZONE 'UTC'::text)))::date AS month,
    COALESCE((((cases.ended_at AT TIME ZONE 'UTC'::text))::date - ((cases.received_at AT TIME ZONE 'UTC'::text))::date), 0) AS days,
    (((cases.due_at AT TIME ZONE 'UTC'::text))::date - ((now() AT TIME ZONE 'UTC'::text))::date) AS days_left,
    ((((COALESCE(cases.ended_at, now()) AT TIME ZONE 'UTC'::text))::date > ((cases.due_at AT TIME ZONE 'UTC'::text))::date) AND (cases.ending IS DISTINCT FROM 'in_error'::text)) AS is_overdue,
    ((COALESCE(cases.ended_at, GREATEST(cases.due_at, cases.opened_at)) >= '-infinity'::timestamp with time zone) AND (COALESCE(cases.ended_at, GREATEST(cases.due_at, cases.opened_at)) <= ( SELECT (now() - policy.trail_ttl)
           FROM provibr.policy))) AS is_past_keeping
   FROM provibr.cases;

CREATE TABLE provibr.links (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    export_id uuid NOT NULL,
    number integer NOT NULL,
    cause text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    downloaded_at timestamp with time zone,
    transfer text,
    transfer_seen_at timestamp with time zone,
    bytes_sent bigint,
    transfer_browser bytea,
    transfer_key bytea,
    transfer_ends_at timestamp with time zone,
    responses_running integer DEFAULT 0 NOT NULL,
    sent_ranges int8multirange DEFAULT '{}'::int8multirange NOT NULL,
    is_last_byte_received boolean DEFAULT false NOT NULL,
    is_end_recorded boolean DEFAULT false NOT NULL,
    CONSTRAINT browser_has_deadline CHECK (((transfer_browser IS NULL) OR (num_nonnulls(transfer, transfer_key, transfer_ends_at) = 3))),
    CONSTRAINT links_cause_check CHECK ((cause = ANY (ARRAY['ready'::text, 'broken'::text, 'support'::text]))),
    CONSTRAINT links_transfer_check CHECK ((transfer = ANY (ARRAY['started'::text, 'sent'::text, 'broken'::text]))),
    CONSTRAINT spent_has_transfer CHECK (((downloaded_at IS NULL) = (transfer IS NULL)))
);

CREATE VIEW provibr.export_status AS
 SELECT e.id,
    e.kind,
    e.subject_id,
    e.subject_label,
    e.requester,
    e.is_full,
    e.full_copy_of,
    e.state,
    e.reason,
    e.sections_done,
    e.sections_total,
    e.attempts_lost,
    e.requested_at,
    e.ended_at,
    e.snapshot_at,
    e.size,
    e.sha256,
    e.open_checks,
    (e.open_checks @> '[{"kind": "truncated"}]'::jsonb) AS is_cut,
    e.delivered_at,
    e.file_expires_at,
    e.file_deleted_at,
    e.trail_expires_at,
    f.file,
    l.id AS link_id,
    l.expires_at AS link_expires_at,
    l.downloaded_at,
        CASE
            WHEN (l.id IS NULL) THEN NULL::text
            WHEN (l.transfer = 'sent'::text) THEN 'sent'::text
            WHEN (l.revoked_at IS NOT NULL) THEN 'revoked'::text
            WHEN (l.transfer IS NOT NULL) THEN l.transfer
            WHEN (l.expires_at <= now()) THEN 'expired'::text
            ELSE 'live'::text
        END AS link,
        CASE
            WHEN ((l.transfer = 'broken'::text) AND (l.revoked_at IS NULL) AND (f.file = 'present'::text)) THEN ( SELECT (count(*) < 3)
               FROM provibr.links
              WHERE ((links.export_id = e.id) AND (links.cause = 'broken'::text)))
            ELSE false
        END AS may_renew,
    e.requester_name,
    e.requester_email,
    e.subject_key,
    e.case_id,
    e.forgotten_at,
    e.marker,
        CASE
            WHEN (e.open_checks <> '[]'::jsonb) THEN ( SELECT jsonb_object_agg((section.value ->> 'name'::text), (section.value -> 'title'::text)) AS jsonb_object_agg
               FROM jsonb_array_elements(((e.contents -> 'sections'::text) || COALESCE((e.contents -> 'unavailable'::text), '[]'::jsonb))) section(value))
            ELSE NULL::jsonb
        END AS section_titles,
    copies.full_copy_id,
    copies.full_copy_is_owed,
    COALESCE((l.transfer_ends_at > now()), false) AS is_transfer_open,
    l.transfer_browser,
    l.transfer_key,
    e.holds_nothing,
        CASE
            WHEN ((e.state = 'queued'::text) AND (e.not_before <= now())) THEN ( SELECT count(*) AS count
               FROM provibr.exports other
              WHERE ((other.state = 'queued'::text) AND (other.not_before <= now()) AND (ROW(other.turn, other.requested_at) < ROW(e.turn, e.requested_at))))
            ELSE NULL::bigint
        END AS queued_ahead
   FROM (((provibr.exports e
     CROSS JOIN LATERAL ( SELECT
                CASE
                    WHEN (e.state <> 'ready'::text) THEN NULL::text
                    WHEN (e.file_deleted_at IS NOT NULL) THEN 'deleted'::text
                    WHEN ((e.deletion_asked_at IS NOT NULL) OR (e.file_expires_at <= now())) THEN 'deleting'::text
                    WHEN (e.damaged_at IS NOT NULL) THEN 'damaged'::text
                    ELSE 'present'::text
                END AS file) f)
     LEFT JOIN LATERAL ( SELECT (array_agg(c.id ORDER BY c.requested_at DESC) FILTER (WHERE (c.state <> 'cancelled'::text)))[1] AS full_copy_id,
            ((e.open_checks @> '[{"kind": "truncated"}]'::jsonb) AND (count(*) = 0)) AS full_copy_is_owed
           FROM provibr.exports c
          WHERE ((e.open_checks @> '[{"kind": "truncated"}]'::jsonb) AND c.is_full AND (c.state <> 'failed'::text) AND (NOT (c.open_checks @> '[{"kind": "unavailable"}]'::jsonb)) AND ((c.requester = e.requester) AND (c.kind = e.kind) AND (c.subject_id = e.subject_id)) AND (c.requested_at > e.requested_at) AND ((c.trail_expires_at <= now()) IS NOT TRUE))) copies ON (true))
     LEFT JOIN LATERAL ( SELECT links.id,
            links.expires_at,
            links.revoked_at,
            links.downloaded_at,
            links.transfer_ends_at,
            links.transfer_browser,
            links.transfer_key,
                CASE
                    WHEN ((links.transfer = 'started'::text) AND (links.transfer_ends_at <= now())) THEN 'broken'::text
                    ELSE links.transfer
                END AS transfer
           FROM provibr.links
          WHERE (links.export_id = e.id)
          ORDER BY links.number DESC
         LIMIT 1) l ON (true))
  WHERE ((e.trail_expires_at <= now()) IS NOT TRUE);

CREATE TABLE provibr.people (
    sub text NOT NULL,
    name text,
    email text,
    locale text,
    is_support boolean NOT NULL,
    subjects text[] NOT NULL,
    modules jsonb NOT NULL,
    labels jsonb NOT NULL,
    issued_at timestamp with time zone,
    handed_off_at timestamp with time zone DEFAULT now() NOT NULL,
    is_auditor boolean DEFAULT false NOT NULL,
    words tsvector GENERATED ALWAYS AS (to_tsvector('simple'::regconfig, translate(name, './@:+-<>&~'::text, '          '::text))) STORED
);

CREATE VIEW provibr.trail AS
 SELECT s.id,
    s.kind,
    s.subject_id,
    s.subject_key,
    s.subject_label,
    s.requester,
    s.requester_name,
    s.requester_email,
    s.is_full,
    s.full_copy_of,
    s.state,
    s.reason,
    s.sections_done,
    s.sections_total,
    s.requested_at,
    s.ended_at,
    s.snapshot_at,
    s.size,
    s.sha256,
    s.open_checks,
    s.is_cut,
    s.delivered_at,
    s.file_expires_at,
    s.file_deleted_at,
    s.trail_expires_at,
    s.file,
    s.link,
    s.link_expires_at,
    s.downloaded_at,
    s.may_renew,
    s.case_id,
    s.forgotten_at,
    s.marker,
    s.section_titles,
        CASE
            WHEN (s.state = ANY (ARRAY['failed'::text, 'cancelled'::text])) THEN s.state
            WHEN (s.state <> 'ready'::text) THEN 'in_progress'::text
            WHEN (s.delivered_at IS NOT NULL) THEN 'delivered'::text
            WHEN (s.link = 'broken'::text) THEN 'broken'::text
            WHEN ((s.link = ANY (ARRAY['live'::text, 'started'::text])) AND (s.file = 'present'::text)) THEN 'waiting'::text
            ELSE 'not_collected'::text
        END AS outcome,
    s.full_copy_id,
    s.is_transfer_open
   FROM provibr.export_status s;

CREATE VIEW provibr.case_status AS
 SELECT c.id,
    c.kind,
    c.subject_id,
    c.requester,
    c.channel,
    c.received_at,
    c.due_at,
    c.is_extended,
    c.ending,
    c.ended_at,
    c.opened_at,
    c.forgotten_at,
    c.received_on,
    c.due_on,
    c.month,
    c.days,
    c.days_left,
    c.is_overdue,
    c.is_past_keeping,
    t.id AS export_id,
    COALESCE(t.requester_name, p.name) AS requester_name,
    COALESCE(t.requester_email, p.email) AS requester_email,
    COALESCE(t.subject_label, (p.labels ->> ((c.kind || ':'::text) || c.subject_id))) AS subject_label,
        CASE
            WHEN (c.ending IS NOT NULL) THEN NULL::text
            WHEN (provibr.hold_on(c.requester) IS NOT NULL) THEN 'on_hold'::text
            ELSE COALESCE(t.standing, 'no_export'::text)
        END AS standing
   FROM ((provibr.case_facts c
     LEFT JOIN LATERAL ( SELECT people.sub,
            people.name,
            people.email,
            people.locale,
            people.is_support,
            people.subjects,
            people.modules,
            people.labels,
            people.issued_at,
            people.handed_off_at,
            people.is_auditor,
            people.words
           FROM provibr.people
          WHERE (people.sub = c.requester)
         LIMIT 1) p ON (true))
     LEFT JOIN LATERAL ( SELECT tries.id,
            tries.requested_at,
            tries.requester_name,
            tries.requester_email,
            tries.subject_label,
            tries.standing
           FROM ( SELECT trail.id,
                    trail.requested_at,
                    trail.requester_name,
                    trail.requester_email,
                    trail.subject_label,
                        CASE
                            WHEN ((trail.outcome = 'in_progress'::text) AND (trail.requested_at < (now() - '01:00:00'::interval))) THEN 'stuck'::text
                            WHEN ((trail.outcome = ANY (ARRAY['waiting'::text, 'delivered'::text])) AND (trail.open_checks <> '[]'::jsonb)) THEN 'incomplete'::text
                            ELSE trail.outcome
                        END AS standing
                   FROM provibr.trail
                  WHERE (trail.case_id = c.id)) tries
          ORDER BY (tries.standing = ANY (ARRAY['in_progress'::text, 'waiting'::text])) DESC, (tries.standing = 'cancelled'::text), tries.requested_at DESC
         LIMIT 1) t ON (true))
  WHERE ((NOT c.is_past_keeping) OR (t.id IS NOT NULL));

CREATE VIEW provibr.attention AS
 SELECT case_status.id,
    case_status.kind,
    case_status.subject_id,
    case_status.requester,
    case_status.channel,
    case_status.received_at,
    case_status.due_at,
    case_status.is_extended,
    case_status.ending,
    case_status.ended_at,
    case_status.opened_at,
    case_status.forgotten_at,
    case_status.received_on,
    case_status.due_on,
    case_status.month,
    case_status.days,
    case_status.days_left,
    case_status.is_overdue,
    case_status.is_past_keeping,
    case_status.export_id,
    case_status.requester_name,
    case_status.requester_email,
    case_status.subject_label,
    case_status.standing
   FROM provibr.case_status
  WHERE ((case_status.ended_at IS NULL) AND ((case_status.standing <> ALL (ARRAY['in_progress'::text, 'waiting'::text])) OR (case_status.days_left <= 7)));

CREATE VIEW provibr.broken_transfers AS
 SELECT links.export_id
   FROM provibr.links
  WHERE (links.transfer = 'broken'::text);

CREATE TABLE provibr.case_counts (
    month date NOT NULL,
    channel text NOT NULL,
    ending text NOT NULL,
    is_extended boolean NOT NULL,
    is_overdue boolean NOT NULL,
    days integer NOT NULL,
    cases bigint NOT NULL
);

CREATE TABLE provibr.case_events (
    id bigint NOT NULL,
    case_id uuid NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    kind text NOT NULL,
    actor text,
    detail jsonb DEFAULT '{}'::jsonb NOT NULL
);

ALTER TABLE provibr.case_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME provibr.case_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW provibr.case_history AS
 SELECT case_events.case_id,
    case_events.id,
    case_events.at,
    case_events.kind,
    case_events.actor,
    case_events.detail
   FROM provibr.case_events;

CREATE VIEW provibr.case_tallies AS
 SELECT case_facts.month,
    case_facts.channel,
    COALESCE(case_facts.ending, 'open'::text) AS ending,
    case_facts.is_extended,
    case_facts.is_overdue,
    case_facts.days,
    count(*) AS cases
   FROM provibr.case_facts
  GROUP BY case_facts.month, case_facts.channel, COALESCE(case_facts.ending, 'open'::text), case_facts.is_extended, case_facts.is_overdue, case_facts.days
UNION ALL
 SELECT case_counts.month,
    case_counts.channel,
    case_counts.ending,
    case_counts.is_extended,
    case_counts.is_overdue,
    case_counts.days,
    case_counts.cases
   FROM provibr.case_counts;

CREATE TABLE provibr.code_uses (
    id uuid NOT NULL,
    action text NOT NULL,
    scope text NOT NULL,
    who bytea NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    CONSTRAINT code_uses_action_check CHECK ((action = ANY (ARRAY['send'::text, 'guess'::text]))),
    CONSTRAINT code_uses_scope_check CHECK ((scope = ANY (ARRAY['mailbox'::text, 'client'::text, 'all'::text])))
);

CREATE TABLE provibr.codes (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    address text NOT NULL,
    form text,
    locale text,
    expires_at timestamp with time zone NOT NULL,
    job_id bigint,
    attempts integer DEFAULT 0 NOT NULL,
    is_mailed boolean DEFAULT false NOT NULL,
    salt bytea,
    hash bytea,
    tries integer DEFAULT 0 NOT NULL,
    spent_by text
);

CREATE VIEW provibr.contacts AS
 SELECT people.sub,
    people.name,
    people.email,
    people.locale,
    people.subjects,
    people.labels,
    people.words,
    people.handed_off_at
   FROM provibr.people;

CREATE VIEW provibr.counted_today AS
 SELECT exports.requester,
    exports.kind,
    exports.subject_id,
    counted.until,
    row_number() OVER (PARTITION BY exports.requester, exports.kind, exports.subject_id ORDER BY counted.until DESC) AS place,
    (date_trunc('second'::text, counted.until) + '00:00:01'::interval) AS lifts_at,
    ( SELECT policy.daily_limit
           FROM provibr.policy) AS stored_limit
   FROM provibr.exports,
    LATERAL ( SELECT (exports.requested_at + '24:00:00'::interval) AS until) counted
  WHERE ((exports.state <> 'failed'::text) AND exports.counts_today AND (counted.until > statement_timestamp()));

CREATE TABLE provibr.directories (
    marker uuid NOT NULL,
    path text NOT NULL
);

CREATE VIEW provibr.downloads AS
 SELECT l.export_id,
    l.id AS link_id,
    e.marker,
    e.file_name,
    e.size,
    e.sha256,
    e.crc32,
    e.file_changed_ns,
    (e.damaged_at IS NOT NULL) AS is_damaged,
    e.wrapped_key,
    ( SELECT directories.path
           FROM provibr.directories
          WHERE (directories.marker = e.marker)) AS location
   FROM (provibr.links l
     JOIN provibr.exports e ON ((e.id = l.export_id)));

CREATE VIEW provibr.drawer AS
 SELECT 'account'::text AS resource_type,
    ( SELECT (policy.kind_titles -> s.kind)
           FROM provibr.policy) AS kind_title,
    s.id,
    s.kind,
    s.subject_id,
    s.subject_label,
    s.requester,
    s.is_full,
    s.full_copy_of,
    s.state,
    s.reason,
    s.sections_done,
    s.sections_total,
    s.attempts_lost,
    s.requested_at,
    s.ended_at,
    s.snapshot_at,
    s.size,
    s.sha256,
    s.open_checks,
    s.is_cut,
    s.delivered_at,
    s.file_expires_at,
    s.file_deleted_at,
    s.trail_expires_at,
    s.file,
    s.link_id,
    s.link_expires_at,
    s.downloaded_at,
    s.link,
    s.may_renew,
    s.requester_name,
    s.requester_email,
    s.subject_key,
    s.case_id,
    s.forgotten_at,
    s.marker,
    s.section_titles,
    s.full_copy_id,
    s.full_copy_is_owed,
    s.is_transfer_open,
    s.transfer_browser,
    s.transfer_key,
    s.holds_nothing,
    s.queued_ahead
   FROM provibr.export_status s;

CREATE TABLE provibr.events (
    id bigint NOT NULL,
    export_id uuid NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    kind text NOT NULL,
    actor text,
    detail jsonb DEFAULT '{}'::jsonb NOT NULL
);

ALTER TABLE provibr.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME provibr.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW provibr.export_names AS
 SELECT exports.id,
    exports.requester,
    exports.words
   FROM provibr.exports
  WHERE ((exports.trail_expires_at <= now()) IS NOT TRUE);

CREATE VIEW provibr.files_due AS
 SELECT e.id,
    e.marker,
    d.path,
    e.file_name,
    LEAST(e.file_expires_at, e.deletion_asked_at) AS due_at
   FROM (provibr.exports e
     JOIN provibr.directories d USING (marker))
  WHERE ((e.file_deleted_at IS NULL) AND (e.file_expires_at IS NOT NULL) AND (LEAST(e.file_expires_at, e.deletion_asked_at) <= now()));

CREATE VIEW provibr.fresh_refusals AS
 SELECT v.export_id,
    v.id,
    (v.detail ->> 'why'::text) AS why
   FROM provibr.events v
  WHERE ((v.kind = 'refused'::text) AND (NOT (EXISTS ( SELECT
           FROM provibr.events later
          WHERE ((later.export_id = v.export_id) AND (later.id > v.id) AND (later.kind = ANY (ARRAY['link_issued'::text, 'link_renewed'::text])))))));

CREATE TABLE provibr.requester_holds (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    requester_hash bytea NOT NULL,
    requester text,
    placed_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    placed_by text,
    placed_because text,
    lifted_at timestamp with time zone,
    lifted_by text,
    lifted_because text
);

CREATE VIEW provibr.hold_list AS
 SELECT h.id,
    h.requester,
    p.name AS requester_name,
    p.email AS requester_email,
    h.placed_at,
    h.placed_by,
    h.placed_because,
    h.lifted_at,
    h.lifted_by,
    h.lifted_because,
    ((h.lifted_at <= ( SELECT (now() - policy.trail_ttl)
           FROM provibr.policy)) IS TRUE) AS is_past_keeping
   FROM (provibr.requester_holds h
     LEFT JOIN provibr.people p ON ((p.sub = h.requester)));

CREATE TABLE provibr.sessions (
    cookie_hash bytea NOT NULL,
    sub text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    ends_by timestamp with time zone NOT NULL,
    locale text
);

CREATE VIEW provibr.known_sessions AS
 SELECT sessions.cookie_hash,
    sessions.sub,
    (sessions.expires_at <= now()) AS has_run_out
   FROM provibr.sessions;

CREATE TABLE provibr.workers (
    id uuid NOT NULL,
    marker uuid,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW provibr.live_workers AS
 SELECT w.id,
    w.marker,
    d.path
   FROM (provibr.workers w
     LEFT JOIN provibr.directories d USING (marker))
  WHERE (w.seen_at > (now() - '00:00:15'::interval));

CREATE TABLE provibr.notices (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    export_id uuid NOT NULL,
    channel text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    job_id bigint,
    CONSTRAINT notices_channel_check CHECK ((channel = ANY (ARRAY['mail'::text, 'webhook'::text])))
);

CREATE VIEW provibr.metrics AS
 WITH pending AS (
         SELECT exports.state,
            exports.requested_at
           FROM provibr.exports
          WHERE (exports.ended_at IS NULL)
        ), recent AS (
         SELECT exports.state,
            exports.open_checks,
            (EXTRACT(epoch FROM (exports.ended_at - exports.requested_at)))::double precision AS seconds
           FROM provibr.exports
          WHERE (exports.ended_at > (now() - '24:00:00'::interval))
        )
 SELECT ( SELECT count(*) AS count
           FROM provibr.live_workers) AS workers,
    ( SELECT count(*) AS count
           FROM pending
          WHERE (pending.state = 'queued'::text)) AS queued,
    ( SELECT count(*) AS count
           FROM pending
          WHERE (pending.state <> 'queued'::text)) AS building,
    ( SELECT (COALESCE(EXTRACT(epoch FROM (now() - min(pending.requested_at))), (0)::numeric))::double precision AS "coalesce"
           FROM pending
          WHERE (pending.state = 'queued'::text)) AS queue_age,
    ( SELECT count(*) AS count
           FROM recent
          WHERE (recent.state = 'ready'::text)) AS ready,
    ( SELECT count(*) AS count
           FROM recent
          WHERE (recent.state = 'failed'::text)) AS failed,
    ( SELECT count(*) AS count
           FROM recent
          WHERE (recent.open_checks <> '[]'::jsonb)) AS with_open_checks,
    ( SELECT percentile_disc((ARRAY[0.5, 0.95, (1)::numeric])::double precision[]) WITHIN GROUP (ORDER BY recent.seconds) AS percentile_disc
           FROM recent
          WHERE (recent.state = 'ready'::text)) AS durations,
    ( SELECT count(*) AS count
           FROM provibr.files_due
          WHERE (files_due.due_at < (now() - '00:05:00'::interval))) AS overdue_files,
    ( SELECT count(*) AS count
           FROM provibr.notices
          WHERE (notices.attempts > 0)) AS delayed_notices;

CREATE TABLE provibr.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE provibr.procrastinate_events (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    type provibr.procrastinate_job_event_type,
    at timestamp with time zone DEFAULT now()
);

CREATE SEQUENCE provibr.procrastinate_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE provibr.procrastinate_events_id_seq OWNED BY provibr.procrastinate_events.id;

CREATE SEQUENCE provibr.procrastinate_jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE provibr.procrastinate_jobs_id_seq OWNED BY provibr.procrastinate_jobs.id;

CREATE TABLE provibr.procrastinate_periodic_defers (
    id bigint NOT NULL,
    task_name character varying(128) NOT NULL,
    defer_timestamp bigint,
    job_id bigint,
    periodic_id character varying(128) DEFAULT ''::character varying NOT NULL
);

CREATE SEQUENCE provibr.procrastinate_periodic_defers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE provibr.procrastinate_periodic_defers_id_seq OWNED BY provibr.procrastinate_periodic_defers.id;

CREATE TABLE provibr.procrastinate_workers (
    id bigint NOT NULL,
    last_heartbeat timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE provibr.procrastinate_workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME provibr.procrastinate_workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW provibr.receipts AS
 SELECT exports.id,
    exports.requester,
    exports.contents,
    exports.receipt,
    exports.receipt_sha256,
    exports.receipt_signature
   FROM provibr.exports
  WHERE ((exports.receipt IS NOT NULL) AND ((exports.trail_expires_at <= now()) IS NOT TRUE));

CREATE VIEW provibr.signed_in AS
 SELECT s.cookie_hash,
    p.sub,
    p.name,
    p.email,
    s.locale,
    p.is_support,
    p.subjects,
    p.modules,
    p.labels,
    (s.expires_at < LEAST((now() + '00:14:00'::interval), s.ends_by)) AS is_renewal_due,
    p.is_auditor
   FROM (provibr.sessions s
     JOIN provibr.people p USING (sub))
  WHERE (s.expires_at > now());

CREATE TABLE provibr.signing_keys (
    public_key text NOT NULL,
    first_used_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE provibr.stored_files (
    name text NOT NULL,
    is_whole boolean DEFAULT false NOT NULL,
    begun_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE provibr.stored_pieces (
    name text NOT NULL,
    number integer NOT NULL,
    content bytea NOT NULL
);
ALTER TABLE ONLY provibr.stored_pieces ALTER COLUMN content SET STORAGE EXTERNAL;

CREATE VIEW provibr.timeline AS
 SELECT v.export_id,
    v.id,
    v.at,
    v.kind,
    v.actor,
    v.detail
   FROM (provibr.events v
     JOIN provibr.exports e ON ((e.id = v.export_id)))
  WHERE ((e.trail_expires_at <= now()) IS NOT TRUE);

CREATE TABLE provibr.used_assertions (
    jti_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY provibr.procrastinate_events ALTER COLUMN id SET DEFAULT nextval('provibr.procrastinate_events_id_seq'::regclass);

ALTER TABLE ONLY provibr.procrastinate_jobs ALTER COLUMN id SET DEFAULT nextval('provibr.procrastinate_jobs_id_seq'::regclass);

ALTER TABLE ONLY provibr.procrastinate_periodic_defers ALTER COLUMN id SET DEFAULT nextval('provibr.procrastinate_periodic_defers_id_seq'::regclass);

INSERT INTO provibr.case_events OVERRIDING SYSTEM VALUE VALUES (1, 'c8134ae2-4853-4b04-afbc-cc96c2969c58', '2027-01-02 08:19:58.059861+00', 'received', 'agent', '{"reason": "A letter came.", "channel": "letter", "received": "2027-01-02"}');
INSERT INTO provibr.case_events OVERRIDING SYSTEM VALUE VALUES (2, 'c8134ae2-4853-4b04-afbc-cc96c2969c58', '2027-01-02 08:19:58.060989+00', 'extended', 'agent', '{"reason": "It is a large request."}');

INSERT INTO provibr.cases VALUES ('8994348a-c6b9-46a3-9a68-a9825c476265', 'user', '1', 'owner', 'self_service', '2027-01-02 08:19:57.764291+00', '2027-01-02 08:19:57.764291+00', false, DEFAULT, NULL, NULL, NULL, NULL);
INSERT INTO provibr.cases VALUES ('8fe62b76-508c-4246-ba45-6ef59eda5070', 'user', '2', 'held', 'self_service', '2027-01-02 08:19:57.933359+00', '2027-01-02 08:19:57.933359+00', false, DEFAULT, 'delivered', '2027-01-02 08:19:58.042165+00', NULL, NULL);
INSERT INTO provibr.cases VALUES ('c8134ae2-4853-4b04-afbc-cc96c2969c58', 'org', '1', 'letter', 'letter', '2027-01-02 08:19:58.058974+00', '2027-01-02 00:00:00+00', true, DEFAULT, NULL, NULL, NULL, NULL);
INSERT INTO provibr.cases VALUES ('f03e6c49-8a44-44b0-965d-0b7bd27b3a31', 'user', '1', 'waiting', 'self_service', '2027-01-02 08:19:58.140911+00', '2027-01-02 08:19:58.140912+00', false, DEFAULT, NULL, NULL, NULL, NULL);

INSERT INTO provibr.directories VALUES ('4030ee8f-6c52-4df6-bac8-0465a3d7fd32', 'postgres');

INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (1, 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564', '2027-01-02 08:19:57.766617+00', 'requested', NULL, '{"full": false}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (2, 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564', '2027-01-02 08:19:57.769553+00', 'started', NULL, '{"attempt": 1}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (3, 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564', '2027-01-02 08:19:57.858995+00', 'packaging', NULL, '{}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (4, 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564', '2027-01-02 08:19:57.887215+00', 'prepared', NULL, '{"size": 37510, "sha256": "87a072adb09ed30b6253b8901f967b5070886d096411ccffb14c43d8b16ff788"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (5, 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564', '2027-01-02 08:19:57.888286+00', 'notice_skipped', NULL, '{"why": "not_set_up", "channel": "mail"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (6, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:57.935146+00', 'requested', NULL, '{"full": false}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (7, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:57.939446+00', 'started', NULL, '{"attempt": 1}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (8, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:57.985328+00', 'packaging', NULL, '{}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (9, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:57.996628+00', 'prepared', NULL, '{"size": 37125, "sha256": "a2666fbdf87120d4e3401b8b4033303d4c5e50552c18659dd6bea7c1db8024ec"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (10, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:57.997106+00', 'notice_skipped', NULL, '{"why": "not_set_up", "channel": "mail"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (11, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:58.038805+00', 'download_started', NULL, '{}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (12, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:58.045049+00', 'all_bytes_sent', NULL, '{"bytes": 37125}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (13, '81be733d-6e93-4e04-839e-945e59dd45f8', '2027-01-02 08:19:58.052475+00', 'hold_placed', 'agent', '{"reason": "The account may be stolen."}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (14, '839e6bd1-18e1-447d-8eea-df01a23fd546', '2027-01-02 08:19:58.142428+00', 'requested', NULL, '{"full": true}');

INSERT INTO provibr.exports VALUES ('bbad4b63-c5e9-4dd0-a2ca-c7d938092564', 'user', '1', '1', 'Owner', 'owner', 'Owner', 'owner@example.org', NULL, false, NULL, true, '2027-01-02 08:19:57.765589+00', 'ready', 1, 0, '2027-01-02 08:19:57.768182+00', '2027-01-02 08:19:57.857842+00', 3, 3, '2027-01-02 08:19:57.883596+00', NULL, '4030ee8f-6c52-4df6-bac8-0465a3d7fd32', 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564-1.zip', 37510, '87a072adb09ed30b6253b8901f967b5070886d096411ccffb14c43d8b16ff788', 2082435760, 795, '2027-01-02 08:19:57.829956+00', '{"notice": {}, "outages": [], "skipped": [], "sources": [{"kind": "database", "name": "main", "as_of": "2027-01-02T08:19:57.829956+00:00", "title": null}], "sections": [{"name": "profile", "rows": 1, "as_of": "2027-01-02T08:19:57.829956+00:00", "title": "Your profile", "total": 1, "masked": [{"column": "settings", "reason": "Holds a credential.", "entirely": false}], "origin": "provided", "source": "main", "columns": ["id", "org_id", "name", "settings"], "omitted": [{"column": "password", "reason": "A credential."}], "purpose": null, "retention": null, "truncated": false, "description": null}, {"name": "notes", "rows": 1, "as_of": "2027-01-02T08:19:57.829956+00:00", "title": "Notes", "total": 1, "masked": [], "origin": null, "source": "main", "columns": ["id", "user_id", "body"], "omitted": [], "purpose": null, "retention": null, "truncated": false, "description": null}, {"name": "orders", "rows": 3, "as_of": "2027-01-02T08:19:57.829956+00:00", "title": {"en": "Your orders", "it": "I tuoi ordini"}, "total": 5, "masked": [], "origin": "observed", "source": "main", "columns": ["id", "user_id", "item", "price", "at"], "omitted": [], "purpose": null, "retention": null, "truncated": true, "description": "What you bought."}], "exclusions": [{"table": "probes", "title": "Probes", "reason": {"en": "One row per probe that we sent.", "it": "Una riga per ogni sonda."}, "decided": "2026-01-15", "reconsider_if": "An invoice rests on them."}], "unavailable": [], "holds_nothing": false, "catalog_sha256": "3ef44f10df07acdbbe36cb9210dc46ca4bdeaa2e78a0f2c1611cc8794a9a4171", "tables_elsewhere": []}', '[{"kind": "truncated", "total": 5, "section": "orders", "exported": 3}]', '\x7b0a202022666f726d61745f76657273696f6e223a20312c0a2020226578706f72745f6964223a202262626164346236332d633565392d346464302d613263612d633764393338303932353634222c0a20202266696c655f6e616d65223a20226578706f72742d62626164346236332d633565392d346464302d613263612d6337643933383039323536342e7a6970222c0a20202273697a65223a2033373531302c0a202022736861323536223a202238376130373261646230396564333062363235336238393031663936376235303730383836643039363431316363666662313463343364386231366666373838222c0a2020227369676e6572223a20227373682d65643235353139204141414143334e7a6143316c5a4449314e5445354141414149424942456c6d5468356c3269337a466369507371733759557849444a464b78315657555853484942635364222c0a2020227375626a656374223a207b0a20202020226b696e64223a202275736572222c0a20202020226964223a202231222c0a20202020226c6162656c223a20224f776e6572220a20207d2c0a2020227265717565737465645f6174223a2022323032372d30312d30325430383a31393a35372e3736353538392b30303a3030222c0a202022736e617073686f745f6174223a2022323032372d30312d30325430383a31393a35372e3832393935362b30303a3030222c0a2020226f7574736964655f736e617073686f74223a205b5d2c0a202022636174616c6f675f736861323536223a202233656634346631306466303761636462626533366362393231306463343663613462646561613265373861306632633136313163633837393461396134313731222c0a2020226c616e6775616765223a2022656e222c0a202022726f775f636170223a20332c0a202022726f775f7365637572697479223a2066616c73652c0a20202266756c6c5f636f70795f6f66223a206e756c6c2c0a202022686f6c64735f6e6f7468696e67223a2066616c73652c0a202022636f6d706c657465223a2066616c73652c0a2020226f70656e5f636865636b73223a205b0a202020207b0a202020202020226b696e64223a20227472756e6361746564222c0a2020202020202273656374696f6e223a20226f7264657273222c0a202020202020226578706f72746564223a20332c0a20202020202022746f74616c223a20350a202020207d0a20205d2c0a202022776861745f746f5f646f223a2022546f2067657420657665727920726f772c2063686f6f736520e2809c476574207468652066756c6c20636f7079e2809d20776865726520796f752061736b656420666f722074686973206578706f72742e222c0a202022736f7572636573223a205b0a202020207b0a202020202020226e616d65223a20226d61696e222c0a202020202020226b696e64223a20226461746162617365222c0a202020202020227469746c65223a206e756c6c2c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3832393935362b30303a3030220a202020207d0a20205d2c0a20202273656374696f6e73223a205b0a202020207b0a202020202020226e616d65223a202270726f66696c65222c0a202020202020227469746c65223a2022596f75722070726f66696c65222c0a202020202020226465736372697074696f6e223a206e756c6c2c0a202020202020226f726967696e223a202270726f7669646564222c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022736f75726365223a20226d61696e222c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3832393935362b30303a3030222c0a20202020202022726f7773223a20312c0a20202020202022746f74616c223a20312c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a2020202020202020226f72675f6964222c0a2020202020202020226e616d65222c0a20202020202020202273657474696e6773220a2020202020205d2c0a202020202020226f6d6974746564223a205b0a20202020202020207b0a2020202020202020202022636f6c756d6e223a202270617373776f7264222c0a2020202020202020202022726561736f6e223a2022412063726564656e7469616c2e220a20202020202020207d0a2020202020205d2c0a202020202020226d61736b6564223a205b0a20202020202020207b0a2020202020202020202022636f6c756d6e223a202273657474696e6773222c0a2020202020202020202022726561736f6e223a2022486f6c647320612063726564656e7469616c2e222c0a2020202020202020202022656e746972656c79223a2066616c73650a20202020202020207d0a2020202020205d0a202020207d2c0a202020207b0a202020202020226e616d65223a20226e6f746573222c0a202020202020227469746c65223a20224e6f746573222c0a202020202020226465736372697074696f6e223a206e756c6c2c0a202020202020226f726967696e223a206e756c6c2c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022736f75726365223a20226d61696e222c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3832393935362b30303a3030222c0a20202020202022726f7773223a20312c0a20202020202022746f74616c223a20312c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a202020202020202022757365725f6964222c0a202020202020202022626f6479220a2020202020205d2c0a202020202020226f6d6974746564223a205b5d2c0a202020202020226d61736b6564223a205b5d0a202020207d2c0a202020207b0a202020202020226e616d65223a20226f7264657273222c0a202020202020227469746c65223a2022596f7572206f7264657273222c0a202020202020226465736372697074696f6e223a20225768617420796f7520626f756768742e222c0a202020202020226f726967696e223a20226f62736572766564222c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022736f75726365223a20226d61696e222c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3832393935362b30303a3030222c0a20202020202022726f7773223a20332c0a20202020202022746f74616c223a20352c0a202020202020227472756e6361746564223a20747275652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a202020202020202022757365725f6964222c0a2020202020202020226974656d222c0a2020202020202020227072696365222c0a2020202020202020226174220a2020202020205d2c0a202020202020226f6d6974746564223a205b5d2c0a202020202020226d61736b6564223a205b5d0a202020207d0a20205d2c0a202022756e617661696c61626c65223a205b5d2c0a2020226578636c7573696f6e73223a205b0a202020207b0a202020202020227461626c65223a202270726f626573222c0a202020202020227469746c65223a202250726f626573222c0a20202020202022726561736f6e223a20224f6e6520726f77207065722070726f626520746861742077652073656e742e222c0a2020202020202264656369646564223a2022323032362d30312d3135222c0a202020202020227265636f6e73696465725f6966223a2022416e20696e766f696365207265737473206f6e207468656d2e220a202020207d0a20205d2c0a202022736b6970706564223a205b5d2c0a2020226e6f74696365223a207b7d0a7d0a', '11322eb547154f4760e2fecbebfeb1e9d6f282a23bcc14160c427351800e728d', '-----BEGIN SSH SIGNATURE-----
U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgEgESWZOHmXaLfMVyI+yqzthTEg
MkUrHVVZRdIcgFxJ0AAAAPcHJvdmlici1yZWNlaXB0AAAAAAAAAAZzaGE1MTIAAABTAAAA
C3NzaC1lZDI1NTE5AAAAQFw9pd1vudQY1dVPWGyBwo6KgTnpVqV06CCY/gvQ9miJ4+HawX
zV8nDdtN2zxWH+pQ19m8LX+auoA1+sHDLhcwA=
-----END SSH SIGNATURE-----
', NULL, NULL, NULL, '2027-01-09 08:19:57.883596+00', NULL, NULL, '2027-04-02 08:19:57.883596+00', NULL, '\xf794900f64d6d0a8952c5464ab32953a7199f3211d56405e4815566bffcc4742f392ff90ffd2ae4a', '8994348a-c6b9-46a3-9a68-a9825c476265', DEFAULT, false, 1, '1970-01-01 00:00:00+00', 0);
INSERT INTO provibr.exports VALUES ('81be733d-6e93-4e04-839e-945e59dd45f8', 'user', '2', '2', 'STRANGER', 'held', 'Held', 'held@example.org', NULL, false, NULL, true, '2027-01-02 08:19:57.934532+00', 'ready', 1, 0, '2027-01-02 08:19:57.93876+00', '2027-01-02 08:19:57.984592+00', 3, 3, '2027-01-02 08:19:57.99503+00', NULL, '4030ee8f-6c52-4df6-bac8-0465a3d7fd32', '81be733d-6e93-4e04-839e-945e59dd45f8-1.zip', 37125, 'a2666fbdf87120d4e3401b8b4033303d4c5e50552c18659dd6bea7c1db8024ec', 4206216495, 806, '2027-01-02 08:19:57.969468+00', '{"notice": {}, "outages": [], "skipped": [], "sources": [{"kind": "database", "name": "main", "as_of": "2027-01-02T08:19:57.969468+00:00", "title": null}], "sections": [{"name": "profile", "rows": 1, "as_of": "2027-01-02T08:19:57.969468+00:00", "title": "Your profile", "total": 1, "masked": [{"column": "settings", "reason": "Holds a credential.", "entirely": false}], "origin": "provided", "source": "main", "columns": ["id", "org_id", "name", "settings"], "omitted": [{"column": "password", "reason": "A credential."}], "purpose": null, "retention": null, "truncated": false, "description": null}, {"name": "notes", "rows": 1, "as_of": "2027-01-02T08:19:57.969468+00:00", "title": "Notes", "total": 1, "masked": [], "origin": null, "source": "main", "columns": ["id", "user_id", "body"], "omitted": [], "purpose": null, "retention": null, "truncated": false, "description": null}, {"name": "orders", "rows": 3, "as_of": "2027-01-02T08:19:57.969468+00:00", "title": {"en": "Your orders", "it": "I tuoi ordini"}, "total": 3, "masked": [], "origin": "observed", "source": "main", "columns": ["id", "user_id", "item", "price", "at"], "omitted": [], "purpose": null, "retention": null, "truncated": false, "description": "What you bought."}], "exclusions": [{"table": "probes", "title": "Probes", "reason": {"en": "One row per probe that we sent.", "it": "Una riga per ogni sonda."}, "decided": "2026-01-15", "reconsider_if": "An invoice rests on them."}], "unavailable": [], "holds_nothing": false, "catalog_sha256": "3ef44f10df07acdbbe36cb9210dc46ca4bdeaa2e78a0f2c1611cc8794a9a4171", "tables_elsewhere": []}', '[]', '\x7b0a202022666f726d61745f76657273696f6e223a20312c0a2020226578706f72745f6964223a202238316265373333642d366539332d346530342d383339652d393435653539646434356638222c0a20202266696c655f6e616d65223a20226578706f72742d38316265373333642d366539332d346530342d383339652d3934356535396464343566382e7a6970222c0a20202273697a65223a2033373132352c0a202022736861323536223a202261323636366662646638373132306434653334303162386234303333333033643463356535303535326331383635396464366265613763316462383032346563222c0a2020227369676e6572223a20227373682d65643235353139204141414143334e7a6143316c5a4449314e5445354141414149424942456c6d5468356c3269337a466369507371733759557849444a464b78315657555853484942635364222c0a2020227375626a656374223a207b0a20202020226b696e64223a202275736572222c0a20202020226964223a202232222c0a20202020226c6162656c223a2022535452414e474552220a20207d2c0a2020227265717565737465645f6174223a2022323032372d30312d30325430383a31393a35372e3933343533322b30303a3030222c0a202022736e617073686f745f6174223a2022323032372d30312d30325430383a31393a35372e3936393436382b30303a3030222c0a2020226f7574736964655f736e617073686f74223a205b5d2c0a202022636174616c6f675f736861323536223a202233656634346631306466303761636462626533366362393231306463343663613462646561613265373861306632633136313163633837393461396134313731222c0a2020226c616e6775616765223a2022656e222c0a202022726f775f636170223a20332c0a202022726f775f7365637572697479223a2066616c73652c0a20202266756c6c5f636f70795f6f66223a206e756c6c2c0a202022686f6c64735f6e6f7468696e67223a2066616c73652c0a202022636f6d706c657465223a20747275652c0a2020226f70656e5f636865636b73223a205b5d2c0a202022776861745f746f5f646f223a206e756c6c2c0a202022736f7572636573223a205b0a202020207b0a202020202020226e616d65223a20226d61696e222c0a202020202020226b696e64223a20226461746162617365222c0a202020202020227469746c65223a206e756c6c2c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3936393436382b30303a3030220a202020207d0a20205d2c0a20202273656374696f6e73223a205b0a202020207b0a202020202020226e616d65223a202270726f66696c65222c0a202020202020227469746c65223a2022596f75722070726f66696c65222c0a202020202020226465736372697074696f6e223a206e756c6c2c0a202020202020226f726967696e223a202270726f7669646564222c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022736f75726365223a20226d61696e222c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3936393436382b30303a3030222c0a20202020202022726f7773223a20312c0a20202020202022746f74616c223a20312c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a2020202020202020226f72675f6964222c0a2020202020202020226e616d65222c0a20202020202020202273657474696e6773220a2020202020205d2c0a202020202020226f6d6974746564223a205b0a20202020202020207b0a2020202020202020202022636f6c756d6e223a202270617373776f7264222c0a2020202020202020202022726561736f6e223a2022412063726564656e7469616c2e220a20202020202020207d0a2020202020205d2c0a202020202020226d61736b6564223a205b0a20202020202020207b0a2020202020202020202022636f6c756d6e223a202273657474696e6773222c0a2020202020202020202022726561736f6e223a2022486f6c647320612063726564656e7469616c2e222c0a2020202020202020202022656e746972656c79223a2066616c73650a20202020202020207d0a2020202020205d0a202020207d2c0a202020207b0a202020202020226e616d65223a20226e6f746573222c0a202020202020227469746c65223a20224e6f746573222c0a202020202020226465736372697074696f6e223a206e756c6c2c0a202020202020226f726967696e223a206e756c6c2c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022736f75726365223a20226d61696e222c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3936393436382b30303a3030222c0a20202020202022726f7773223a20312c0a20202020202022746f74616c223a20312c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a202020202020202022757365725f6964222c0a202020202020202022626f6479220a2020202020205d2c0a202020202020226f6d6974746564223a205b5d2c0a202020202020226d61736b6564223a205b5d0a202020207d2c0a202020207b0a202020202020226e616d65223a20226f7264657273222c0a202020202020227469746c65223a2022596f7572206f7264657273222c0a202020202020226465736372697074696f6e223a20225768617420796f7520626f756768742e222c0a202020202020226f726967696e223a20226f62736572766564222c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022736f75726365223a20226d61696e222c0a2020202020202261735f6f66223a2022323032372d30312d30325430383a31393a35372e3936393436382b30303a3030222c0a20202020202022726f7773223a20332c0a20202020202022746f74616c223a20332c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a202020202020202022757365725f6964222c0a2020202020202020226974656d222c0a2020202020202020227072696365222c0a2020202020202020226174220a2020202020205d2c0a202020202020226f6d6974746564223a205b5d2c0a202020202020226d61736b6564223a205b5d0a202020207d0a20205d2c0a202022756e617661696c61626c65223a205b5d2c0a2020226578636c7573696f6e73223a205b0a202020207b0a202020202020227461626c65223a202270726f626573222c0a202020202020227469746c65223a202250726f626573222c0a20202020202022726561736f6e223a20224f6e6520726f77207065722070726f626520746861742077652073656e742e222c0a2020202020202264656369646564223a2022323032362d30312d3135222c0a202020202020227265636f6e73696465725f6966223a2022416e20696e766f696365207265737473206f6e207468656d2e220a202020207d0a20205d2c0a202022736b6970706564223a205b5d2c0a2020226e6f74696365223a207b7d0a7d0a', '1858b1c71a09929b0a223874609206a1bde743bdad1a8637e812f4c21fa3e68e', '-----BEGIN SSH SIGNATURE-----
U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAgEgESWZOHmXaLfMVyI+yqzthTEg
MkUrHVVZRdIcgFxJ0AAAAPcHJvdmlici1yZWNlaXB0AAAAAAAAAAZzaGE1MTIAAABTAAAA
C3NzaC1lZDI1NTE5AAAAQFzl/Lv8KZ/WnWlkvPcham6JmLPT/SfPHNl7nVu6MNPznIBmXq
j6PRfgh80ldITpvNA+1zIj3mFiLU4mrp+OsQk=
-----END SSH SIGNATURE-----
', '2027-01-02 08:19:58.037304+00', '2027-01-02 08:19:58.042165+00', NULL, '2027-01-09 08:19:57.99503+00', NULL, NULL, '2027-04-02 08:19:58.037304+00', NULL, '\x4ede3b25d4bdaae768933f4115612487f6bc458a768cfeaac06e13e6fc89065c57a89673bb26ddda', '8fe62b76-508c-4246-ba45-6ef59eda5070', DEFAULT, false, 2, '1970-01-01 00:00:00+00', 0);
INSERT INTO provibr.exports VALUES ('839e6bd1-18e1-447d-8eea-df01a23fd546', 'user', '1', NULL, NULL, 'waiting', NULL, NULL, NULL, true, NULL, true, '2027-01-02 08:19:58.141978+00', 'queued', 0, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'f03e6c49-8a44-44b0-965d-0b7bd27b3a31', DEFAULT, false, 3, '1970-01-01 00:00:00+00', 0);

INSERT INTO provibr.links VALUES ('ba505a38-7a2e-498b-b6c6-57bfc50ef1e3', 'bbad4b63-c5e9-4dd0-a2ca-c7d938092564', 1, 'ready', '2027-01-03 08:19:57.883596+00', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, '{}', false, false);
INSERT INTO provibr.links VALUES ('4bdbc0a3-10ed-4e80-81a1-ccf2cb712b6c', '81be733d-6e93-4e04-839e-945e59dd45f8', 1, 'ready', '2027-01-03 08:19:57.99503+00', NULL, '2027-01-02 08:19:58.037304+00', 'sent', '2027-01-02 08:19:58.042165+00', 37125, NULL, NULL, NULL, 0, '{[0,37125)}', true, true);

INSERT INTO provibr.migrations VALUES ('procrastinate/00.00.00_01_initial', '2027-01-02 08:19:56.218427+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.05.00_01_drop_started_at_column', '2027-01-02 08:19:56.229048+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.05.00_02_drop_started_at_column', '2027-01-02 08:19:56.230127+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.05.00_03_drop_procrastinate_version_table', '2027-01-02 08:19:56.231076+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.06.00_01_fix_procrastinate_fetch_job', '2027-01-02 08:19:56.232378+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.07.01_01_fix_trigger_status_events_insert', '2027-01-02 08:19:56.233092+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.08.01_01_add_queueing_lock_column', '2027-01-02 08:19:56.234005+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.10.00_01_close_fetch_job_race_condition', '2027-01-02 08:19:56.235035+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.10.00_02_add_defer_job_function', '2027-01-02 08:19:56.236481+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.11.00_03_add_procrastinate_periodic_defers', '2027-01-02 08:19:56.237269+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.12.00_01_add_foreign_key_index', '2027-01-02 08:19:56.239262+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.14.00_01_add_locks_to_periodic_defer', '2027-01-02 08:19:56.240085+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.15.02_01_fix_procrastinate_defer_periodic_job', '2027-01-02 08:19:56.241824+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.16.00_01_add_finish_job_and_retry_job_functions', '2027-01-02 08:19:56.242542+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_01_add_trigger_on_job_deletion', '2027-01-02 08:19:56.243209+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_02_delete_finished_jobs', '2027-01-02 08:19:56.243841+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_03_add_checks_to_finish_job', '2027-01-02 08:19:56.244393+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_04_add_checks_to_retry_job', '2027-01-02 08:19:56.244985+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.18.01_01_fix_finish_job_compat_issue', '2027-01-02 08:19:56.245579+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.19.00_01_add_index_on_procrastinate_jobs', '2027-01-02 08:19:56.246253+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.22.00_01_add_kwargs_to_defer_periodic_job', '2027-01-02 08:19:56.247187+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.23.00_01_null_locks_excluded', '2027-01-02 08:19:56.248618+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/01.00.00_01_remove_old_finish_job_function', '2027-01-02 08:19:56.249219+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/01.01.01_01_job_id_bigint', '2027-01-02 08:19:56.250047+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.00.03_01_add_job_priority', '2027-01-02 08:19:56.253083+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.05.00_01_add_periodic_job_priority', '2027-01-02 08:19:56.254266+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.06.00_01_add_cancel_states', '2027-01-02 08:19:56.254945+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.08.00_01_add_additional_params_to_retry_job', '2027-01-02 08:19:56.255856+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.14.01_01_add_indexes_for_fetch_job', '2027-01-02 08:19:56.256404+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.00.00_01_pre_cancel_notification', '2027-01-02 08:19:56.257789+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.00.00_50_post_cancel_notification', '2027-01-02 08:19:56.259544+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.01.00_01_pre_add_heartbeat', '2027-01-02 08:19:56.265472+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.01.00_50_post_add_heartbeat', '2027-01-02 08:19:56.268107+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.02.00_01_pre_batch_defer_jobs', '2027-01-02 08:19:56.268796+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.02.00_50_post_batch_defer_jobs', '2027-01-02 08:19:56.269743+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.03.00_01_pre_priority_lock_fetch_job', '2027-01-02 08:19:56.270461+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.04.00_01_pre_add_retry_failed_job_procedure', '2027-01-02 08:19:56.271177+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.04.00_50_post_add_retry_failed_job_procedure', '2027-01-02 08:19:56.271894+00');
INSERT INTO provibr.migrations VALUES ('provibr/001_exports', '2027-01-02 08:19:56.272683+00');
INSERT INTO provibr.migrations VALUES ('provibr/002_key_forms', '2027-01-02 08:19:56.289949+00');
INSERT INTO provibr.migrations VALUES ('provibr/003_stores', '2027-01-02 08:19:56.291271+00');
INSERT INTO provibr.migrations VALUES ('provibr/004_sessions', '2027-01-02 08:19:56.294008+00');
INSERT INTO provibr.migrations VALUES ('provibr/005_transfers', '2027-01-02 08:19:56.295451+00');
INSERT INTO provibr.migrations VALUES ('provibr/006_cases', '2027-01-02 08:19:56.297744+00');
INSERT INTO provibr.migrations VALUES ('provibr/007_codes', '2027-01-02 08:19:56.316183+00');
INSERT INTO provibr.migrations VALUES ('provibr/008_turns', '2027-01-02 08:19:56.320028+00');
INSERT INTO provibr.migrations VALUES ('definitions/d4002a9398ff7633', '2027-01-02 08:19:56.324294+00');

INSERT INTO provibr.people VALUES ('owner', 'Owner', 'owner@example.org', NULL, false, '{user:1}', '{}', '{}', NULL, '2027-01-02 08:19:57.742049+00', false, DEFAULT);
INSERT INTO provibr.people VALUES ('held', 'Held', 'held@example.org', NULL, false, '{user:2}', '{}', '{}', NULL, '2027-01-02 08:19:57.920806+00', false, DEFAULT);

INSERT INTO provibr.policy VALUES (true, '1 day', '7 days', '90 days', 5, 5, false, '{"org": null, "user": {"en": "Your account", "it": "Il tuo account"}}', '{"user": "number"}', '4030ee8f-6c52-4df6-bac8-0465a3d7fd32', false);

INSERT INTO provibr.procrastinate_events VALUES (1, 1, 'deferred', '2027-01-02 08:19:57.716788+00');

INSERT INTO provibr.procrastinate_jobs VALUES (1, 'provibr_ticks', 'tick', NULL, '{"timestamp": 1798877970}', 'todo', NULL, 0, 'tick', 0, false, NULL);

INSERT INTO provibr.procrastinate_periodic_defers VALUES (1, 'tick', 1798877970, 1, '');
INSERT INTO provibr.procrastinate_periodic_defers VALUES (4, 'expire', 1798877970, NULL, '');

INSERT INTO provibr.requester_holds VALUES ('46c20456-6377-45c0-bd8b-28a6bb71a7c8', '\xc20dea4d876b5b8fb0a1814b43017030cea6d4ac30b2d9ae71b404d2faba49b5', 'held', '2027-01-02 08:19:58.051554+00', 'agent', 'The account may be stolen.', NULL, NULL, NULL);

INSERT INTO provibr.sessions VALUES ('\x60ae35155aeb79d770cee443c243409e58af4bb916fa65f6b1f508b97d418c02', 'owner', '2027-01-02 08:34:57.748344+00', '2027-01-02 09:19:57.748344+00', NULL);
INSERT INTO provibr.sessions VALUES ('\xf18da19478fa8720a5846782e9cef270295b18684eb48f7027209005155ec444', 'held', '2027-01-02 08:34:57.923132+00', '2027-01-02 09:19:57.923132+00', NULL);

INSERT INTO provibr.signing_keys VALUES ('ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIBIBElmTh5l2i3zFciPsqs7YUxIDJFKx1VWUXSHIBcSd', '2027-01-02 08:19:57.682697+00');

INSERT INTO provibr.stored_files VALUES ('bbad4b63-c5e9-4dd0-a2ca-c7d938092564-1.zip', true, '2027-01-02 08:19:57.823686+00');
INSERT INTO provibr.stored_files VALUES ('81be733d-6e93-4e04-839e-945e59dd45f8-1.zip', true, '2027-01-02 08:19:57.964155+00');

INSERT INTO provibr.stored_pieces VALUES ('bbad4b63-c5e9-4dd0-a2ca-c7d938092564-1.zip', 1, '\xb0b4f6b87a9ae4ad4e0d62a5e0ffde8cdcc2a158be79c9e886649e276f405c86fbec41a85b2310b6071cd95a3acad8c1f4452c804035db06f2801154aaa59c9db435438f6787a326ffdf749504dd9400837d720ec045755aeeb28c70c14d4c2b79880b71798730c3d5ea10fc4d23e09ca633a4a3bf960aa0719fd9b683483d0910930e04358becc8a1bc311fb5e9b2d4a32aa693bee4a110d6d087a20120993ae72a73dc3ec3c6c70f511a4c8e3cb0549c165cc878301a8e13d671d3d6ab3e5343e3f9a3a5059a909dd96f1297d03e7e7585b060329736fa1f4e7522cfa4d5de0908f0701287d7b8f375a6fb88e15069ea7cab3b5e5e6379191e4adca04231201844903090dab50535d6f47aec365b5271517bcc5210d9f609f9cf2cc25c2d017f097af4a5875d6ce45cb7e55d677c645854c06a609f507bb0364e4725cd086368fe52f56771af1d0b955df20eb5e30b7ec079df345cc7f79229ac56be43dafabb9c9c2d8b5dfd14fbea6bd31b2620b796f830a5d3bffde70624ad3a3a48fac6ac8506f3e516d63219a4ffd6f9a8c84a1ed49a3b12eff376c57fac9329530fc54151e7d069a9a0076e666e8bb9251f480e1d046b17d7889cd0ffa7314ee8fdf59f7c7d69691154ea31ea6ba47aef09f90c1f1029516ee87079e79cdac845f867e556a115a24897aec74c4f4f14737d2964e6632405c374ca8910f8cebc0ecebfc2793ba43076f1659cdadd973f98ca3d431b22e15543eade67eec2f843762989f1b16325d94fd24cadaa61108e8ab5bcf4d5d785ff031fb95b4a7dc20dd263dcb3a717602840ef1f6528e031032ead6ec4c4fdc1f07be4b4e94e1c10b066a9da62045e83ee3c0868a776b0810c74589255737cb1a086c0f282610ac60ff1157b422f19cf71e89256a30c91c32a427684b5e09e757664a5585f24a4c98fb4d91f1afbd6b97f4ce15831805de6199fba4fe2f4b4a3edc40a7f72908660cd28dd7b7594970965d963a2a1e748c649b7964565b4e1b800b25bd3b39319fa22ee66a309c92c430c4ddddf45c1e79e89f53a13fd0eaf197a9b6937546006d95b7cc407f009fda43d1faafa2e40022aa7b7557fc091be15e428f3923d6acb61da510baaea30a90d26b7835182772ed417ac7f9c584d81d19b1826fa1592e91178316e518f3d4701de3b1467536b46b8d1858431c119871a10f999fbea38e98c257c6df9830a1b9d21099bd9e62b8e4cde366224595ab2bd59b73ce5ff45f1ac331a343efcdd9aeaecc7a1a74bc8040f8334416a3e09cac9816a40d11408e32efc6db6900a27dc78e4ac4f8a6ff2487f90a7ff11c77e4dc8eaef1251c82494c3177db9cf67377b825d54ab6706fc8e86ffb726029b10701555c8bf309759596d1974a29ed6f125a25ac28226ae92e038829bf4c7c24935ef2340bb8031ccdc948b1fc24a68c3ea1d409eaebe02c8e00d7113222dc8f7d1ec810365f5d8839bef99d5628cf5d71c706154de36352f36436941143fe89fe05ef030336b8a647efada7121c6f634f38ca49b4f591bf96c68b0a0cde41b676bd9497827b0a698999ab80ddd77d7b792217e9b5b99e25aaf1abf4fa938d6373bc74516df06fb9c8f741b6ead89c929c0aae8763eb5fd2a433433289fd9dce863deb3ffcd266b2ddf45d08392e8d44ea66fa68b7c242277a6f2fa4510e888d0941702dce9384d8a4b604848c0d2b5223264f0b3da9aa2e7279023359650ae55c8622432973deb9d1784e36f84f766cd976447307cf852f1178e36061ea39cd8c10b1486495724e7eba17580c526af48555b9f2d50cb18090ba8305de50c374c3a6c7d979eeade0f32a4c816946101530893aacd26f2849b11dde927272b19fa75a2b13d702cf0cfecd1a84559e767b4261109f898dc9407a9c3cdae585618a6371517fffc8027f313a8a23384ae2f94eba263c1fb28f3c6ad79619e37b6f8d791ec5b4784858afb09a1d04aeb384d17ad85fb544410f5839a8b6b52c343998c32dcf7abf51e17033c98f718f1f1ef38d7e5148e3f1a0c0d709de1803a6e70c3ba6fd441faed69fa6e7718ab6fa8072113cb4b60c6307fe61b4afcf8318cb3b5f44502c6d81212a8ba992b5131a116b4609ec1f5f41241d64f13a241aea147415db6bdc7fdb9aa91205af73d723cf6745068b22fec3d63929b9319c7e1e3eb2fddf9cae223b2bb1237b1fafc9546e64a85ef1f363d0a0cf3416595e9d846bb4110a585724593eb892e143814eb99f85bb92ed2f0f931cf47ef0fd9194cd7c1f4ab44b886c6cca1f74c85be4c954ad5c5b0369d990ea7b76112e9836d966f43dc6fab9a0c9f6821437eaaa4dbc641122bb1c91920ea49c246d2376515493873ae04c98fd70e86a97a1ab35c7f8d1a47d6d459fe95f79ccd55e1056abedbd3739adb41d80d0617b2ceef977844b83abadb1c2393d032276ac2207b86f64e640f3e85d9164316b0ba2f27edc49862799830bffe90d327a6c06da7cc352b96da86b23236229695a3cdab2fb3d29d9026f5bd6931d990dcba7860e52b84fef447820fe29b734e0d544a07fed02e5f5fbcd804a6faea7bbe8c235e07df88dd338e94ce7a9366776c1fbe88137e43040d2eb79b38d0e971f99df2f60692fbc310b2762f5ecfb5b9265cd83413f12ef8d7f27703846cc6c22c4c4417cd5b5b27bd67d7ef172e64f21b6a29c25e3f1f0c8df6ae96521b71b47ab95f6185970c23c618167d9a3a3f2ea5684828ea67579f5c9473c0cdfead61513ea8ba8575452b8d821a3325f7686e711bed032ea7fac505d38664fa222e5f86a348d41d41531274adf61faea1d51f285c6e265fb6b88ce46af41056484444dc07c3f94ecef383ea8cc5477ba0b88a0758fc694322fe1acaba9cd13e02e17004f90119165ae94e26a5da5c2bb87686b8403c0ebb02af15e23b4e41a92fb9ee1d2c7aa6cf6e7b22336908d48440ea805d78f1415da0b1f2e874709f047396df115039261def1d0877b14114df06f7a4d3433f2aeaa831ddf9822fa1f4884e0a5f4ac57b8db54acec115a9633826067f5bb85767db14cd95e9b23c8ff06c44efe9351c3e84a3bf48a7660187e26841b81c11706f5632ecc6c0b944c7324ef19d334f7914f367889e4ef49b5678fd698c1d6cb40c7b769a2078b3a5800bd656fcc8160800350578c3eb92137248c74d9db02717846ae3dd50a4f91c397f43aea3760902cd8a277ca5a43c873e88620a65a76843c6e32d39e5aa6966ef192b4960aaccedd0e92ec9f279a5305ff8a2c0f879edce3f13ca63e0e81740002d1e5616afd9d196f6b4cc930fd8786b4486b11f0be09c72b5712e322a8cd2ccb68714e1b6d557aa1ee66ad5d19cf2fe3178f23629c6df52b7cb62e3d352a838afca141c63f2befe8175484931dd8326ab6f5ac0eb70b9ac1f9f3221442c4579117612cc9aac05ae6f9b4e08ba4f220842225860fb7284000b445d2096f831480193e37545484370fd93ffdd8a1ae9ce1c3b95c4afe95bb5a1835fce3f19920fdd6c9c52abf951f8d11ef7cc4dd6926b823eaf7d386c8851cb412d6128aacd9bf03667a2ff2074c400b6244a945dcfc100dc192ef86b6bbff0a4afa784796ced88e8ee6d44cd6b59074e9a01abf98a4be70dce9fe914e6123caa7c32d1a675d6d85883133cdead47310c54fac3b13b902711b7ca887adde2d9f7ab688e69ce4c17695b97553fbc63a9d95c3ef4fc715022b4bb1781f464a6a6092d1a8bc2c8605d1c9ac9982c8c73390c9fd66bcca67e5b46b2f049b3369d37dd9103f7b884f67c09c975c2589525b717cdbab06043a0ff3942da8f2c17292a835532cf454e9c4bc9845a5934a1b236505aabcd9df6a7a60aded59756bc29a101a4a7e7082ce100798b4fbad7ea115f5087123f8a16c99303035aa7eac1066f992d8ae86bc5e0ee51b6a7d70e476474fcfe3c233ed2cc0ca1020600b19d9c808d5bee6d6de27a4eca7803efab2526e5fc839658ed4fedc2e489026559bb9e7619c00f86706e10204ac0b2c6b2fa348a2d1b71bce19b2537b7c5d3db4194b0ceaca80c1f4945d3ea243371387ff54391ef8d5e64b4f8f8610cefbf5a271ef85d8f0288a0c8191979e618937b13e5b92a99f91b4abcf46a8aedeaafc4fdf0d7cb48643bc48dbcd8c6e216f01c5f90b7281ab52b96f34c9799163c302d56c19258b7008437ecd8b0b7a34dc5b16704cc08402d1e5f71e3d93f0f58a3b9bd69d6fc41150fdd589da7b95340861fee17878b956304d98e006caec084eb5a680b0c3a307902b700ad3286b79dc0263f63c7c4e6d0a1fd9795e3b3225219c64ff87e6efcdf74e90874522dcdff68e2087d5cc6dbef5bc81e5db506c3ca8181db7b9aadf0be8d809be85db273cbf3d1f1666bd1b25d5a23be0d5e140cd8ad858c4811429025b08cc509d2ce60caa5af35f1d6f67819b262f13ebffdaf7efe2fe50911375bbeb7ade00a04db4dd9592c81318a267e149379b6840626a762eff7fc839b45659ef0b2e8d171c78bf102dcb6c8c7b6a025c4a8563b57cc1335848d9aaf974e9ad659a85ce3002674e8269adc229e0dee7c38f4f8b2307b071b21c64192bb7857794d68d629ff7de4d07d448a2892b2c4d0da2b6524661e53f623677bef0ea754c57858dfd6cc216f26b7cb799b3dda739119ac8e88bf696944781f8d60bda6b1ec9011d31cd68ce6e46c7d45557c900787e0ba5ab7d8b77b0aa19eaae173adaae58d2218bd1c3b5311e311abb92513cd3ba8b21fb12c6e6582922d28dff0de306947468b52f13031d55ebeeb8a9ff63030b67a1139f3481a8d3121cd491bda8db197e98082289be84476beaaf755792d12c4ea13cc28e6b3e2e8575044dd750d9695a4d1ebd4a74e7999e2faa760b5fc7bc88b79dcce03f9ab5cf93b8e40fb39e1081071c538961456b2090718c87166091e4635f57abb4da4109c78f9abe344472a524b7b197ace81f750b05fc655d0e40135f148541117eb85c1ada81d3ec69673812dcab247088e0430f53cc9cc254df4b4839dd28127908c1587207bbcda578aabd3a8cfac02ccd2c60592a78513dfe47f01b3903690c10a66020a5b2500d348fc71699945e5dbf28e631c47542eda9fece8ea9dda72f82b5292b101d25bb28cb177f9689df7c530d0d82207233262c53d1aa0a4ee99cc77ac1cb458364ad4008a3324aeb06fe8272e729463f3d23d8e7378a5a23f46477eef1f20e97f7bae3a6eb8bb09d23510ad7063643f06da92c0c9dd843d775306512055e5921838cc0bc2738f6218a102878d3fdcbbe8b23ed47d20edaa23a3945fe4d50006be3ae9c5e6bc2cf93574e4300f45aa94f7325f78b4767fa18bcfe131764455e0d0b8bdaa24328dc4d0c56c0bcc7673aa5af0ca99eb4eed7776baf875bcf583ae2082fcdb90967c2f49d592b2de24f3a44cb238828f8f8845b2ae8de08ccf1f19962810f199db4ccb78954d73ae68e452955ab843074198e162ba2bd281617509e438e7e2b0ee05f3263a6c7dedb2ec580704bdf2b931d1ec302cc6680cbe47b1f0b3b72b61e8af45cd88c081c93a77af48a02fec6dcb9f85b75e8caf096d1de4e9f77e2a94c94abeae2ae3d38f2dbf23cc7be9658e49ec16e6beee2eceb2fc41e2aea095a308a05b1a648a5452bdebc73ecdb249f637ea5c15db14e2fcafe7201fef0596aa6e96a647510c5cd72514fdd8b01c71bb25740f396baa423d02cede963da338571ffac63ccacfba2199cc7c9b7cdcb5695327617df47681570c7ce577d06c0d4822f4d3fd5028bfac52b6e4d279b1a1a33264273c0e124266ae6e8898fe4536d5c0e960ff15a92186b9360bfb98e303cd7135dfd92e29a60b71424ceed947ace319bf44479605e63f468348c710013a90a0464782b980f2af70736e83f26e1478240c137a4191a8c32531930be426892a4a95bb6080752282aafecebe9d2b3e0c0354f66d9ffc01db5dcac756ee1ffdda58ad9d6c7968b9c228c8c61e6cb61a9477e1f939c41cc5c7112a1fa39024b81c3ad263a12e04f769c64409a2a8d6c8a35a51c51f1b3791f514473c11fecace34e653206e0397e9679715053dc9b277da3238b939fbc06c2209e862eb4683b82537da17def8922b490a51098a418615a341c3bffbc1c70f64d775a7832136825cb6a531a21063d176465f4932ca77aa97f03fd6fe1e46cf10cbee7209234f28b253e3ece1b02ceb384dbc2cd088b6d895189911adfa1f4cd0b61b3ad1b56b2e9e4b8d0186c6c1958563f37877315c0b8e4d201d4484b37c3fc9540a5257829e5ae79484e3d479bcdb69323be9b221a05c39d8bfe75370a750c03bc56d485af26f83bf38fbb2c3ab17e8392eece5a1f9fbbe16483c36a17cd30df587425e7c723dfad2a2747df2db3c2d27f48146f7f0c1740ea9dfbd267dfd068ffd24aab7b2480dd8070c022356b24f20eb19feadc0ed8fec6b9934ebf2b246b8289ee47b86ac086ebce8d4c016f0e5f1171c4a0e5649b732bc2565a07e8fc9083253c68368247b669c8e2404860561077405032a8b32babfd83fc172065b3a760a7d56f520432857cb23987d2e8fdabc56f9a55b66c1daf79a19b5509daba25a3e3a872ea6f734ac511b955578cc23fd8eb4b4b9882558446f80e4207985e903b18d5505d8ff9520d1e5f405513c99113574bf1dbb04d7b60b4b6b2c93cb778731792d00b9e5455bb1cd19d9ccac0008dc5d1d829e434635e5ab1e3b405403d02639f2af91e212c8b67a1a6fb8fab5db5a3da08f8902b7092f994bb59d859b31beb109ba68566233187ca30b2b0adca5c70126fc8629cce4a4b8151b6eec62ecb1c9f731f20a12c9f79e688e0a8329e0c3a68e357ebafb6c7af50621079d73928fe3d76bbc6b835e59c5ead74365867691d66c57fc239d8c9409f4664ae051ba9897ab6b6a3fa5a0edbc13061f1a35f28001f66a4cf1c8cfb1924fe978ad03a210e0c4b14eca58f076846a3e0bf484cadda2a162fc06150a01fd95ffb0329486ca7ce9f21d52170564721ee9da8e39208b9fbe6e8bc4d4ea6c7e21a6e5b6c0b0b35574879d8c68668799a493b300323ca49a2c5f58360e099c2aa2c409a4039912e4f4e72d28e1994bf8972ffad755d583d36416f1977b804fb381a074148e0425ccddbf46bda08b40bcc747f049cdef526a18b3c5a27e6966689215311f611b7f29d99b669ca2c079228f0d10a1ea1494ac0912ac93f32642c1263d890c054a65f01bf4e7c7912ec67a9f78466bec12bff7a8936d32e18271cd908b842949801f352fe83b5b2573221d91d34708ff156d12b91ee342f1f5ff1719a359e458eebe773d3d7122c8daee22fbb332fbe46e823918341fa05795461e3715894b42f58c14762c4757d68eafceb3b6999d87a07ab4500eba9c092d2f6b1f72ef0e1eebe6e73df5cf53da47964673737abe49976f7641cfe8e6770c0aab560ed87793225fddef7f60032e9d6a90e12c278b2b070ee5a3701846f7c7c3a375a0bfb312428922e6a37ed1aca8ec8bd0c44cdd70f7b970f0c7f6658c89a322019d16294f5413a0bc36fa4b8a47a4143834a4d1e04d9a52ddcfb513d11109d01e4d2f9fddcafb6f37ae07e93f4760e6203bb65bfe3102fd35eaab02104187feba7402990c858a9ed85626d4c4e84864e03ce1f996a07cb52034f18a4dd00b54ccea5006c6178b1dca540e639886c923c2dda8f294b7ff24b476b5e42027bc012fe0857fdc69d7c47d95583e109f7e95e087fabc20dddf2b91e30344b4bc511aaeb7b8cd61d5e6397492b06953eed2afab1de6d831bef6699b77e40c5ba725ebbe246fa5dcc853c85f9123a15187762c758d9648e5331a63163926acc918fa861a184cfb44a8826217aa0e18eef5539e76285ad3881c394c12b06b71eaf657ccc308ea6f8d1ae613d0ddad524e13911bf580e32943c14f089accb6d08a8cad1d66d810388e1d5a29417b1c65c8d5c6b5e98eb805583f30ee8db804ac7d788c99975072f66f4c37a44da3919241c42891d5f9b7719dfdd55946e25e7fbf34fa8955bdbff4b04a3ebb738b4f32d0380d07a127c36b260ac9f3f42cdc94894121cb543b6812cc885c4d7a4dc5e36f49baa2663b785ba3fc74f9c884434f3accfd8b6bdf05999c0cfa16629f95f9434246b2ee971ac8047600db73a6f90739d065a77053846c60c839bca343163d7012c5b97f64b09d6788d0ac8daf1f3f958a51554df9b8f3e581293eeedab3fc16eb89478fa0b48457857c14aaa5c5ae07b8b6ab0acc3429cb8b3d8fda7aa7ec8c52bee140215c5ed1278a05753a2f1f9922a0cd2629a36cbf2aac18bbe15a116ad421ea74e2ce391f88027ed7179003bf893e97019c146af4df723d515da7453da32572b43a78bb079b54d9485a7fe0aa796790d30a91a277263e2fdbc47b823ff5ba2f588a8a75d6ac637308c08b6fe83bca83b68fd78e5d774a6821a0a22b0963807c729f3ffee631c8f6d2b50a17ebb9812fefa82d801dff32873bd176295f29d7554959b06272c7f9827a1c600b8d431bfd2321c49b24c3678b2f8218d86ba0dce070742e1ce9ffce1616e6f037b1428b290dd3a6b01b2d5b21f56ef696a739b16137241bdccd5e6bff74c23b95cc892ca32472e2efb6fd47977e846f98877c0d76a8c3522be17d7ca58d2c3846bce0fd35f7dfe2391c4e1732abf7e08559509813d2e0cd620e4f6d082176e495c0bcc379a1b0d5539499b8c817664671cd91d7963db1eb9656c4e33d72f8aec3077f881693eedfaa553d95a8d3d11c727b7ee50f77baae1c0c596de8edd46615616975ae1ecb53a2e7fb511d1094b49134325343c998feab71b1044a24b741dd4cb6560d215e78ed4440484cd2ef286cd0904aa8d42b0d1a593b5f559c534e58112b7eff3998f34b93427220f924ca829c98fa8bb4c1b890ef30b46508ee37c889ab2472febbcb15a774efed0e262befc504eafc852a0ac8c8fd0af19c2c85b6dbe9f7861add2eb3441f66d5a73bfe3c7f9256bebacf9a969ad05ae94ec17fe7ab72418597c55480efcabb9876b765313edea6948fd211db6d8879938f084521f8d424c05380ec33f2302026dd582e80f029d86b019767c04defc0d5e72643abb6b8e37504b958c2d5cc0c6ee0cc569948454e4493ec2b8fe1f1438b01af13c9d31f763008c58c94f1ead5de2f728f4f1430a2dc0f0c3e95675b7be7da50d2bea3ffbee2a208179a2a4c03188484d809e83485c0dcb4b15a01783f74432a5ff30fcbd8904ad95963725cc5b98fe985d34c1491842356802c644286a32105a972b8e70554dfcac92a4efc3e408ff651c53a57102b34e198aa70524f824abfe00cabf8d7648365889d25c5e456a18295dc8b2f25750b1cbef2d07b7e0fed2a2d06b02fb21b15bec8f31a77f99737dd130a502ab32700e477a729e03b3900af1557b5e85b894053e347a4c42887b45ac8268fe78a2da676e40b1dc1c7f7bc367cfaf3e3b0a1dd5869b67479bc79eb8d571e1685de8fb5fd23079643aa45ea19a32c9c8dc15631be3871dfd2d4f4663bd31fe909f832a27d06459dd170e8a2ffec9ae909ef86d881d6dd50af46268b8f2100f05a7d559f2ab908bd6135be5a7d9ef174e0050e44e03147f5c548241c980dcbbbb46ca94d118ed3c9ef73059c970c66ad7243cf04d8c6a09214746590f36eca04e4959823a4073bade47f69aea79909dabdf1f13e74b9d7827a80a5562f30b7e102ba47488d9d5de2fecac6a958c0b7a8f4d1ae1485019ffc3d74cc1a7c121de30b7d5bd4880a605fde7c7e0f6321801d9f4af4f4596b92acde54a636ae06caf99be889de7fc814b28ca1f10a790facb61392d3894f738106f09bb2e79dd5f887cb36545e2d9dcf5c535951ede2c0b06c7434e52cad506a5d9fb6009ef8be604b13c9ca640b5bbe5e0b03311d34b99a86d06603dc5062d98f937b7759913b7219fc3a69bfb3e9d739e2df084ceb7ede851314ad16c8823d59dd348608e790f35dfb31688fc8d111e0a301602c176ea5bef7f4976b0ff54f79d11c01034d523a950287806034d686c86bf16d773e70a1af9d957fe6061b5cd8d5b9428313e0856127ccdbbe92d7af8029670badd449d51c17bdf78b85fdb224d406233266794286d5e80aecf572f4a1a84ec4cf011e4f8a2b1539aee31932f9b6d338a0ef6b4d9d96a176d198eb7e7e13586491e4dcb889d21ed6db530240f41b97db29ac2fa22814915be97f950809217abc0e57b7bc027feed0450b5d85da2ef9d53a824b64ab29a75b909fe1c6c3976095a0d5fa460eb3b64b396f5db76788067a3b3903c07280025ba18f79b9302e24d66f4828e07881fb84f56a1a9f6a643609fa74d29b6491173ed6cf4fe86ea93b9df5f7811278dad7849cfda682a7efa2df8e2babb535bbd4abd85ad6db89e2d32aec6249813bca44843694942f0d8d38d61f002430278d86853a86a97a8743bcf9616cd82dca986c380f99e8f05107d360054d0efd605564784795f16070ee5d99b2c2e76efac28566d675a102ef2ea17199b5479d629da8986ca0c7687e08319f118140a44f0165de2bcb272fcc00c81e2b20c8f68014c5dfeabbcd8167262e7e896b04a59686e89ff08b49a1c54c4c78647796d0893c884e3a261867450a2c42ec3bec143aec2dc1b32db0d16388441417ddd4821ff753c5a8d4eccf08d4bb44ac30d9d665f38652d4e027b8abaa23acee7b3582e7bad636bf65fe3cc20087b49fd37ab7deadd36e66092d3c1f0105fd0eebb905d2104f40a13f5a1fbc0d602dafe3ba4d4dfeab14dee4c01e5fad78e89731ca94b4920c6c7c4355460df2efad81279db306717551f3f6b2b3827952cd08fa817f08ef90273ffbd2c17a4317fe51aed266f10b9330e504547f9382b74548499adf4dd421b1e2d570a26f34ecfc56138734665a3141e4657a71ec35aef5589dab9e1a2a8d69c51c4ceb6058b96afd25cb1c088ff8000c5aaba3e919c3c4abae4869ee1f0e86ba57103a6465d5fa2aaf3a3ac14dee9f1f5d5a04caf609c5ec68dea2f0b335ac051fa7c3d0f2bf77fd8b821a4011a916f91866e91d8f45959b63371005420b8885ff6efe6330ae24209e99b2c877b8bb840447ecfa896df7a3dc6a1da5d8dc988545e41bb704e97aa98201b8d32bcdf256bdb3ec9f6d3ad9e8bc25dc548484d1459c1783539ebcf02b05396a8cb6bdd140ce0967d01a09e2e142857c1a4b40e57c9ab09064b3ac24a809384d63e17eef4d7d5a6def623cf9e471c61c823726e062ed428c6a77fbfeae2004b7a2cdd7943757b7433c384b2aa5da19dabf2256077defa213f9fbb5f26c53162c43d977e0f6747fdd4e11b4cef4150631a8817f81e8a3b3a6470e72be27156a3e915f479ca4c17eade8df0030b6f8e51454502c4a0dc5d868e0b8165db0ba0c5f2f02371489141530b7b5cad31d37b43aaa11ffa6f794176d265a34cd2e34a24b2d2d09f86a9f1eee854bd9627b4677255695ecbab0f8ac273c528083f4b79cc3e314f92720509aa84ab51058a5817ac67e0c8992e2d449a6a72d940d6b696ac5b33bd32d5f2b827f521debaa8658aedb552e42c8ce454c7f01086c0d226bd3b2c327f4c2bcf6c0bf53087cdce592cd337977c609313421d5881c1c5b79c8efa29a1fee0de9004ac89a1c9dfcc1dbe17e1f6635e2e97ac7977ae7c05a55387dfb5f34456b78a32135a77bfef83f18b967d796ef213f9c78ff60b494b917792cade1456a5ff5f6c5a3eae89e9eabef9b53953f521f25b771a0c59bb63d79d20e776616d8baa04bccf91705bdcc931008bff002609a511a19b8db473562f5f809d149c667de2b0c0b617f8a125524cfd311f9b3cc47bdb957055878d9ac8a244a06b0a839fa151bbd87c09178e3e7ac959cb42a9cbfe7d114743b9c7f034ab3a215a4a3d0e0a00297a2fa569fc5ec8af35c2c22a052a00f20c9b762f6d216ddbe1932ef2ae6d35c1cd92b8aefcaca6bd60fe6a9e905e604456b40f6d6fda416b19f7ef9af56305687e137e6edd8dc5c969b3e184d9a9e24d749615d621d333a1783484eb8d34e68adcfd855a36321b7ff5b7f338005824eb4b69d86506027fe07d16e4a80b46e5594dd8913834a496552dfe17b85c0a06e214c7dc029c370bf3b7293ef13be379ea1917181413d0e77c954d031a949193faadac791788d9dd611b86a500fa9df6790b32441c02b03d6aac63b2a60309dd882ab5c58e4a7ff841337775b7b6cb5e0bb33ce0a2a86649e32d7f97baf3f0eaf7b5c1473db38f35a35a8185fd5f98f5f97647954917ed94c596f950f98964e395e5e9233acf54a9176ea1611145ef96f1415f101bd70f19b7bd694287dfa18a8c44a02486f2ba38e2018b8fdd38a76ba315a5fe8fe2af793d94765901eb48eb154b5bb93b649fca723cc6c7bc139278a4243c569de68543508f233128b6b747a8d1a8ae9c75256dbe2886908d950d9ce52718707d1b373f4c96f06707bd36ea585b85b291398192fb7b1197b853b0fd94197868695e9206aae18f2cc631b89931d449585eb7a395e8b69893e3e6e82263ef29584fa66817ebf231015795e733b1dc1fc559b86a480b24e53b3402066031deda008b9a28c622822caa15a41ae0f01cde8854f751d0b724c541bf9146aa2cf323daa1bacb8abeab8b621659ff2567056311fdae8ffd3826337fb58335600730e402cfc38c6607a8712392db6bb4a5046085a7cf7f4f1e04cfb0a455946d1f0be1770e7fa678e5d49560b2acbf09cb838a6943d2067de72c4b3eb41870da99926bd1f510e0a21d3f667fabd3d4af32804db74e7f8dba1f371eb7727a0896592d06be93abf006eba6aa4ecbd272ed48a80a5ffb78ac44d80587a873099f33779b6cca65e4585486e3f5aba79d8f3e58924ca266dc45e2225eeb062fe138f655fbeaaaa08e1321bf4c5ac0903a85827700ccfef5da7a3de785d9e5a0ed5b6dc382392d990354b7a612f703c8339dc4722bcdf23c05024215217b81520363b4b7e133f8f714ed73eebe281a5702f726a5ae2ab90303255a0828427e622c279d2b3c058fffafff6674ea254a8e501dfb580c516b0008c6df2748c1c9bd3721c24dc897b8959c0d49b638bbcc893747591f4265d97927846ef16c9372f707a248f551d5ee9ceee427eaafd4809f9b0f2506152cdcbab3a3621106e4f9c75cdd2b558caf91a8b71aa2eca1b22162112354c70110b4cb3dcc063b2654751a358efbeb81c135733ff1ac1cbec6688f70778d68c8aebf9b12910f84ba6062611aa285e84a1d0e3f7e254deabec4730f34838981f0c527d551f72e0d4362b7e42cadc91d701ddbf6e278b27acf35ed124485a2bc79f9c4f8e349f33c2fe2bffdbe82c55de007f13eb3518d293c17a5b728214d2379793a86a4f123a01de645409e9fd94bb5df21b2013b6ef5d7103cf8253fedc6042225b0fefae8b69188acd96faf85fdc490ae39263a3e760ca085d75e0d1a7daab2291fd999513dd1636ae503b56fdf38c808592af28cdb3a1d20ee501c8a7252c5ea8686a1fc54803613c8f61c79b4779b7278fa7acf08e2961216cfdcf4102897f8b746c5927d2451744425acbe74506dea872201a75e2339d846db697ff7dd6ad0dee4386a45b90ab0afb12b60fb5e37bf47cf59fea0b0a96a9d9a4c125e2df1446102d45e12d0de834feea87eb36ea90cfe38cb7a46ecddda4d7551b39987c430f5f22cba995d684d4946869a660726c17e29c1f77eb0e4067a37979be75113c1f86b31e3fd701f5a905c99f1d44ed781cda16d3124acfe0773f73cac826537e78e253762c92716cc18b630aee9eee99eee162a27087f08d2bd35cc301e701118b173889a6dd397e469f2b5c053faa09723871f16ccc3b084703541cb51c41316a3fc958f102e9ca71a554b05e0b578c9144f05f488f54f31903abe2b5c61df4f5b798edac665acdf7eca838d6b3ae1ab05fe9d59449a0ce1ee9b26876c2a11ed850e4f81b66d4c8c9c05af4fe7da48a34b6b5d23d13aceb7d620a6b2df4a2c87c1f0e254b93972fcdc76dda7c9aad6ebde8f26079195600a344b00b93461e1fe5a219b84ea195e2f0049317d8381e5ba8b2fcbb32a53a91c2ef0d7e6ff8f51333804eb1f0c12860e0db371626289b844908e273f14ffea17a8653d29088811371794450839d06a230814f565d4d9396f5be1d38297a0e7b6b0630978737423e161647a86493f81a6df64d59efce3f32e517e78654c6348808cd45ba8e7a72bdd769fd44c59d41e961a0e19896a3d9bbec60cd72405e7ec7ea69adc8c66fda3fe52325a7227c0baa149c34922e6001ee0f3c97ebeb776388259deee2f97ad43343dee35fb1c63ee6cda5b8a9226ede6ba0ade681ffe0db120031d907130621561761a3a25fcc4258d4e2a776703597dcbcdae6afdb45b4f4d07b60dcb895650671f853cb3988dd0089ab4e89845491f929b1cd685f2410ce9660c23b5b30bfdbefc85a985d11a775732bbfff5e82b96603c191033066dab12c706c97755c56021f569f0c6fab67e6824f76bd650c4dd4f654a1fa45f6b1da8c144384c7a902e710b092b7d685f340c2a9e3fabdb423363b1f1824c77e966ab6a12f12fb969c97cd2ccda51a461bed1ec8346c9c331b82e02380310443451b9a41a096a77fba6a52346c3ab09799558e7d31ddc3f071fe253322877c52a6b52cc2bf8e8d3ed3f205d287507b3a2b5ab4173e9e83c79c28e7773033537325a8c2dcee7046b73eb232d14e11fcce07b73cf56d52d815875a509cf1d6ab7cca78c14bbf29d8e0f6636aef9899eb23a6c2020e6937081c54ba1e7f2bd5457545ddd7c4b3b6a3ff76bb03e43751380cf8564b2fb4d2dde544a5fa11cc6101ea2536397e2b906c8da9f52189c1ab9a0f46bd2e4ed1f933d8ced37943c1579dacbf832f9bada4231472f951c26fe7254ddc1c5f8d0ebfd8a71404c4800004b76ee768860a0814c049b35d22b5b4edfd33a999b57f6a08452560e4d6af8cde0cb2830fc59d982a6a19cd81310a39127dda912e7d91910803821674bc9f203773984cbb9976754726c4019f9460b18a0ad962af7ea3037f553dcee5f30f8b3718b0d6c5abeb2ba4194b571ddd70250ad883fc7c9effe8264829104b145265b30b67accd8ed81433d66fff896c3c5b2ab78ccfe6ab78cc7dab5ecff99c4eca4a347ae8f8ae26fb458007cd2b14e732b984973229a68354d2166c2448ccca720d20d14060d6cebd47914c1b15e956d45afda6606b6b1ccb5b728510fc127315f483b4132e4d4754e94b99b18eed23c1827c57d2ddafd4e09bedbad7845d934b1975dbbf228cadc784ad62ac90da52e1dde579a607bc947767a1f49310a490f2e9284ac05f2fa51db14e4c330f2b27ed773181ed5dce692a324b434f174e0b71370a5d2cb15293643cb97123a33b4501ef5caf2e01b10c96192dbff5d6c4db4b94ed01a9e6670fd146fbc9ebf7bd1bc752d643ffd94154112bb276f0e26c94ff1fe04669341c48b3a3ef68ca004adaad24b5a8f0d8172ee276d19843eee4226415397a189e27f3224c0b9d22b362c44d02c9f5dec9c88ea659b596b63613df1a22fe4bb9175331ea81984a38edb5b0a519127c3db7d12507d8c141815939bdd1f5b24adf1d0af0a09053bd1685e268c854f07288aea0bc39176ad1c57757cbca7b2c71ad24394b64b1db16c5a7589841bfcb0ceebff4f988aabfc6f7d829b9142aa43f238dbc1115a859a06bc05adc9818db9b46c589fcf01c3495f268ef2e47f2ccc766fcfd23baa06bc534b77ab9c04c661682ddea28fe27cf43d62786c568c68b83274c36b022c2038c4bc3df15c871261ae6563d274622c6e7d02dd13b96539e90bc56585914457532dcf98106e03930a32543a02f7f10687385d5c83412f8a5b2dfbe9c03f6e177c449a860951fc5904d7b68d07c7c5ea7daf49559285b5700a2b46cbf0a7ca345abc6559bb12eff51d5994f970ce35f501dae92654d544da833cdb32f6b0945cf82128ee437ffd4306b25dac1c15eda4028b3ebb37932c5ae63810d4f99156541a5eebafda6e2536e03054ba8de2f96f639b8adc1ec9ca5dd9878f215a780fcd79813c36f1a59413832356b833db7923c47577a0ae81e7843c5567fa5aeeb9693e7e14043eaef32e08f859125024588007363c5aaadef2708232eb4b051335c753a32376ee3ac781d6a1b21e810c7cb688cd177373ccb6d0d633266f9ea9c74d6ad9460807f6fb7f81f03113bd390116f5bf66f4e503f45319e023631cc1933c610af84e5c7f36e8846711c9453cc014d1ad4d3ef98a1d7a2181d9eb5f980a3023cd1c7b62790fafec28a4c4bdd008f9ef1e7797e74d040b24d6430c798bd6e36be698008d0dca59c9548c65bc267e98d7c7f2c47255d00a78c268f443c8a1f626560ec627dd4949c2d998a11a044c849a7e6d8e42448c52307ee316ad31345c28a241618ca5ce23eb00cf32b05370d9b483b1c56591e910130ba67b7a62a53d9dcd3f1d81bc4733e97ea8ff1d1133e5b4321db86315c3cf84a02d0c69243e4c15bde2fe20311b8f8c93e2899fd87de91f3319b17364d1ec46eac43d59ebec838ef79f96d9a1b48517500979285102b6732e8ec8acfa22a84b9ae86f2cd832a3790ea4e8abd5d7cb81c0348d18824b18883c0fc932abd27b767da0cede9e151b830691d2bb92e5f0b55e049d6b1d671a73df1e22a79f7cec2b6d14de088ac3b8a2f1e5c75df9d2b67746334214792ca94074c50cf4e52e066b11c182b96e16a23e9c642722bc73430a953fbb39c331169f4ddb4219d6087cc92aa16050d912c460dc2b5c99ea63cce40de387c807184d97997ba76452e7b59a5abcd6016aad5c28f40ade23ef362fabe8924753e9bee20721d9257e20a89d2a01c6585d3aae84ee8f26173173762c12716a78dbc5ef6d61bcc7324a24b48c022c61a966602ed184b8157326beb121e09a37494419dbca0dc81444000bac448438a15bc44d94368b083745318dc809119dd47cf61c988ce7d759ddc2b6f122d596ff6f80e54f76fa02426953d7e6f9c6c85b294c3acdc9e74f2e7ad1ebe25fc429fd61646878fa3e804c16e0dd1a623af64bf47e37af0cf86e9e6e47a7aebead30950b55d333198e66155628ae8fbd96e1913db1809a8d492ba64dd8050c34008fb3415f2e5f0f586ddba2bcc7e53285a31a1096ff9f2a84f55e0a083dc5b816b38b09caab42151ac61b26de8c02c06e0bd309121d41fc15f229ef6bb111993b8e4fe02888de6e2457e8770dce807454c033d45f83682262070e6e7bff843b252a82f16b4fa4a00c4828e33531cc271b720ca0297442184d3ca2b1b88cfa09aadad5b5db58e30b08239299336a5d294a473d064fd2a266a22b4cba4dfe835a92046b5bd91fa5f9109b7f2b8f1e448958623c22c85d4ed2be501d6311098e2a1e80ceeeecaab0e1dedb0e5797afcab3f2d21437ba42b82ad2560a0651fb59406c6550ab8d5940d8634ff524181e4f9345382f0a33494b197fef71235513bfdd451536b60c1b481eee079c378013c86f97769648f2cc6bc4f0c9dc0b5014378b96362d37634f2e76077fc1886bc08fb40d8ee642dba7f6af58c973d5a5a213994b5fdd756255f4436663748dd56c8b550f0a275118dfe0afcf15f9a9bd9bcce0780d06be4456fc42d04472e436007525a5dfe2d3d815fff99be06c8c4b74180559d867c228c68d75a211290ed586a8391efe7ab8972c17f36ea52086b74d0baf7c11d2195ba8207ea80378cacb3be52b398c7b9c391ce13c424ff3dd3e45063c012af4c9be940573b5cf611184f5a6b7b5306cf24c4d6780b8b5450a6d6934b69a057f836fad61d4aeb5908eec0a41055694e6ab3030f3c3f203589419c642ecf5548f16d8c41a687c62ee2c8d5ebde05bd710663e11ae15c70a9bac8b18a9265182a4260f8346af318465997a436538c42b3b97b4939416615ae3332337e72e774ccc8e30cce314f3c89b840454c63ed0fa8308cd64ba0f6b41930854f138d8e615c074b27df84051d665ebe24fe8b911937744b5f48c956adadc2a3b80668982286c4bd0154444c3de7cd991c9b12c865be1af91920ec6d99a116b28a9bbb4cd02280213155b264789c37a7ba7e055c98a1df7c70fe66412a9de90946ac111104cbe705ff81ff4403d1dc1a4e2c7f40f46f4541dea300665a16b080df59cf772ed9e42962f4a8c04462ecbdec8356cbcfd4a4b1c12ee90fe135bad2c71d8bac5adcfbc6fe9297b7eac6bad13b73a596cc1045c2c80f8fd2cc9a8219c87b2b5b74f7e8989ceb2467d6d07836f84b2ea4fae460a8bab68e90df8c31a042d4da7beea34b34a7ea009911d448e25683a0c0da5a49f279fc204f486bbfda25677d6a8d248d872d723fbb4c46674cd3b44a5472ef09e4a5b2889dd02f77c06b9abc34f73dc3242b77dcffcca11f555bcb1f7765d53b1a607003f7ec8d418616bb9678e50640dd9b622e29f5a81a48caaedf8c22722e124c5503c88ab17c613b6dc3158734d4325f7ae4e2309220ca87170008fd436f6dfa90a67ce3e62dbfbbc2950b6dd0d0f6983a84ef82aebd6438dcc78637b474ab03cf030cc307c19a4f335aeea3088c3b488448e7c4b4f8d4d934d778fa132e453b1040a941d29faad1ced40692139656a1012e41ef0fe2c2f794ada420b8064ae19deeeaa3a751d91b18acebb658a6ba95f04cf534f8154d31ea501ff49b770f0196450f78d0d45be463fb653a6e7bc31bd92bb88d01b5a968c9da222a3435fb50f5a595d9fd2682d423eaf8cd8be2748f3e6d45343008533f6965f1e381e4845871f7e2e22f6a0ee2783d9a4ae8bd71711e958f631e72cc200b6f11cfb08b7da251a8cfb58c5f6b0ef0a8210edf99bfc75b5b1fbe690e4ad67f3a2286c249a7a904f7f84b46c119de0f192072ab3dc4b3f8c790c4269497e6f010037016ffe0143b7aad4c889603a43cb94385bdc7085a1a396919ef22a18889addc872c527bc9ff8d3d8b666168dcd27f164b0f40bae65e0a0cc11d2a93eadaafa40812194e58e0e2b26c9ca99e6bb84a1e085be07a4711a8df1689dc1fca62bc476960300215fdb6ed93ef3d9302e1ae0a0885948bc56e11866beedf1fdcc131468a3be9971b11a00e3181d7e6859fa050beba42b1a10dcb2cccafa6cde417e528fd3181652bfb2cba5020f0ba63226e55d1d1f5570583275c8daa3c9647a61866003f3472f043ff999f3d692cbbeaef5818a6c4f466c09f2d5e2d51d5001dbbd1f35f0b50a0c43f97eeca15ad532d9a825b3404eb3e0361f60c731e8ab48256e5d5e17cc53a1e499eb0efbef22243bc06b7b7541066846eac1e99c0efbb904f078d7949876cba6fc0e065774c5c900736aad31988e7195c967fd1cd01a91d0d30436b6f819b97122ee3b7493274a66a54c78a1a6a601e7fe799ceb0fb98abd8d67ada97a26acf30772c57ee6372c9551db589a3524a7d7bc3485423c0258288cfcb08a187e80d779db25740b35478273246e6cf5689f8c8e4da00dc275368235f306c04ee7d1336b409d6274e90d5062c6e08fd3a416038cdf92dbe0acb843375cb114c7895813c340bbaaa44e61e29c806821729f0090fb14f8046e42d7146897716bd3883e5567758389a1f51e61fa2f26f92382967494e28ddf14bedbe1c5f31d0730a8215a86ddeec705a2aed5ef9d6f7973a484f223928b5ee3bddafaa1728d4e2f2efb454f02c07e10717e388e74f290147fa4a6f4e0699ac3444c7943f537a60f5073eb858aab46d4a1310b8239ff7cd3c91b006dab7ac7479845f65ac6448c9f232d3e08c0acc12b4e7941044d602501bc65d76d713cff0ef07cb125aeb412a3d6b4296443fe022b54877031e62aee4d20b0109aced9740baa826eec4a04be90b415b092f9fcafccbbec0b07cf55f5eca0ed4283cf505e3c288d07b8a2267edb9eb88a719618de44bd43d41642f9ed13f7fbd102206380f188329030f1f6de4ba6cb0d0353bebf7c56ad7c2825bac001b27f9e08685fdc87ccec55bf7cd48e29dcfcbd7cdc5e3c16a79221e4644b3adc1759fa713d5e16c2e2f8180a6376f80cf8b7001c598b57fb365395226498b62776d61bae646af88e84bc9a7b8172bd980ea177cf9af9b8dc15c5f0121499997b27a4cedabac7cc0e97006f3f89f528625c2cd0557831e367aff544c27fdd44f69d0bf13888765a6c29701c7c064f7be5a9174f07233af328319a26d30b7043d934e44e26f669fc059cc82b08a5f639ff19a256d956eb76ef5c46ac8f5c12433a795a2c070d8cda08b26d851ab0cd8bfdfc78cf0abbe0d65e06b9bf689ef51774bf3ae16a50ac8e0ab39c1d730c9b4bb90a84e1c3f4ae52247351327d7f19e91e5e0236ca9b5fabaf336715ec727bb9d00364d03414f5fe5d51b36e477e116c263f0f19dba6c5aacbf2e43d154c60dea15f78ec8f90f76b93015de76614fdaae1a184b7dd9a82c1a118e715f09dd2194d3ffe40913865c178cbd8656e9f3fda20c4587f4dfd23f686ba02cf23b4cdc59ad496309da69fc9aec8c1c92d95aa51fc3526f4e91e9a0d36d8d6d18c2d1e536663b796a6b297d9c8cd7b87135bef00125bdfd682cfbf68aebeb3b96b88ca0d7729eac69401c51dafaee0a8f5f8fa6c36682e2f9342d449a6dcaf68a7a38c5f636611e118981576bf8e19b5df29d6d33f35f0ef8a65f38ee427e424d638fbd7a4489183a3a4d89f5ed4f4829e44033a52731692bfc7e4d3e406843958d6bb5cd9e601b57ebf64f73e6739dcf2467c2cec05ef963cbfc287a836fdac61a0e903a494cea22dd94778795d29f23c95f4b1f9455dd548183ff933aed36d372956b5d44c4824130f54679ebe00b43dbc6ca9570bfa4b1dfa887f0da9a10fe289dc5a6d259bc297ffaac71592d2d19de43b64aef2129ea10e15bb18f236f1ebb10d31a8b50260c0b4773425aab852a5b8048370422343845db669fd0480634c0be95719e332504a79bb62f2ffac6f3fca01a1cb73df36ea99edd052707dbb963b825a91ec62b809c9becd61695bc2fa7c67b99bd08bca94dc6deb3dfc842d84bdee81562a2d2ea0a74593bde56d09cd32872784d2fa8e74345ff88031e881be30493d42e58bf79fd772acc04a18011adbdcaa72b2404fdaeb3e970dc8563d84832de22bac88b67b8becca73f8a5805bdfb32522f35006e8706a2fbd1fa7e3c671be2ab57d36c45387f70b1480ff01651c02a34e6729a83b1b153949d057d26693b3c9e369fb957a855692cb83f5280301c73bab150dbd8af3e9212336d08619821b5e8149592a9f3460e5f0fba2e5d64c714a7bae27277edd1350c692712ae3babdde8f78913f42424d4b2b752c6be01943fea930becb9ea0659e4e0f38ca8b07edcffd6ff5535bc4e2eee3da9efe25d42d447b7fcd738618bd3b7aa814cbb9282012af4825d0118ff980d9c986e7f1a9ade4378e75530dcd46a0c66f4383b519a42a67ec3089e1775b7d9ad3be337872eba8417f4fd5a179731a2dc348f690d34b68ed60648ff4f9e9f6b63c406cf4d99042c050f139375ac9c0749b858cd5b38ff3f8f965d8b32167b44e26957e3109fc3f81ef4803faf193ac8621d9c1dde418981e60e215aa7e34a8e56ad295f5de02ba023d1caf192a75825eaa350bf3167d627501f37a0f52846f377f880e3305d6f85581213a4c4aa3ca91cea4b68b2e90ea67a9c0b5b86b1f3b4f81f58f12c339cb03f9ec8716315ce880d5028b3b09c89a6fcc7c54e89a5e0a1ddc26447c6ba00ee96b58ebb485f8070daef01aec177d993116922f05f10b05df53ed6b3d4023f8320a0c10fe73dfe46e56f1de11720de32a6df2be16fc8cd0edaa2ed37279f31e4fd08e412807f814b9ad0c3ff3b00137a70104781b1f93b579982c727918f784685c0d99ae0532ae764792ebc4125186330fc223ce838d9fdb8c16aa255575bfc17c038425b4a6bb86077782fca3dd4d19160f9d64c2d6cf83622ace2052d8e004041533ae35f3df4d2b10c0580f19b4d64471b4dde3be2cc9626b4a3a9a2cd022a50d43e73c451702831044295a15555b811ca2c8bc8ad42b37682cfbcfdf873ad9856bcfaf1b90df72ad5bc0fe76a0009bd8e4ef5d6fbe2a04bf8ce26c5891f4915ff73458f654f947b1f19a19365150d1b850ac88c437f77be5fc4ae45f08093001192f0de87023b4aa96ba082c2869656a62c98eb66db40c2a7531dd15aa8ed5087daedd705821bf799521fa5471ca21a36ff7864c0835fd27bd00df241d188548b61301adc83808e32c87422ba2c56dc85e1e8f8a5d4ed239ff0646800176250259b07b24bf9559363e54826f284356751b5edda68a6c77d2b4c60295df4146de914bf53841f110842dcf623ec4ec947dd318df2f2a5ffa9c6b892de0cdbba97b693f1a0d0d8d7e4631184bb41074cf0bc428a81a86e67fb1bb7242aabb673331bf9e5ec8907ae5c8b13df04e58bd5a367fb126428df57b41d36f327fd919145a3bc45a9875162d157ab84671efd6ce93498a36196e3dbf3151983255e14e2e8a12868903fdc385e7fa3af9f375746becf7abe2535424c198407f41e55e3a3b0eec7182df63659c82f9f4371db994b50bfc7c9b3a6eab6969354edd3919bc2f1fe4b0242eb7e094caad5932d59d6132f6528fd210180e35793fef4aaeb30eea985e4a65838862ce002276112cae1826be2eff55adb6a73d4b8c29fa695aeb82e69f423f6e890c32ef1cd00e76f72e232f04415559cc0588472634b9f1ea5e38359ce3380fa66d930ed947196c006a128f03b109159aaae8efd229ebe5bc22fabaec00fd22157c5d629dd65ed2bfd4fc3b0b4d72aa0defc070c6cdc67a1e1fcdd59a530ec3fa37aa787cc4930071535a220718af62192d9394692a130ac61219a2e5e39906ba9727905d56d3b06f1ad99314d3a4b8d6910733fe99751762722c323f209217f79d8fd782528561265eed52afc4eb92743c56121e4abf8dd1d07c20c6890b00581e86e6ebfec9122ac3efa1f0d2b3936894c0833e72cf4fe51ebdbebc2255c17e61d25f584c01328e5a06b4e8797ee8f4843bc64f405edd1368d6349f80e4607c995502e49b6624969b5aa29e4e1b906d4eabad2de214088ae1553d52f679b34989b9d9abcbadb70d260a64ed1e67cd43a537af5bbf49e9ec2f5b30da52540138535c3d5118fee1d82c68fa204f43f0a756fd2e396891bfd3a7775923a20b0abd3786354fd59f4fc98d19e9b07c199253e11fb21e7f385bfd7808546883e6af7e24eee9e4f59fc6de2764e83c673f9367c4ad5c78dd778aab2e257a795dee414cbbc62ac96fcb7443db39b1b99fc2e932492409484983c5ee8e58aee8c0f86da1b4dda0f56d39d376a8ec6a67a3b4b9754554a81d85ebc833eac176615ea045cfacd2776d062d3334187743957e307bd1ef3ae695cce6326a5fbc540493bb54938c89ea7d46771e716513f4ba943b8058e8b5a425915179d1653adfcfeaa135d15672112220673234b7f61cc415b97a7b7a2d905bcc577987f3136ca99d0a6331a449d08f1289f2a1eb38b2dc7933a833ac179cbf41bb485e62aa39b0b7d75b842b4236ef99ec033161ad942bd22fac42dfa8defa56e2447c35bc4b4e7d6716739c32cb1909da8cb9e6272fbc1713a91b8a0214128cf019e7062fd6a2ce5a7af33e5172e7566ad9f0989f1539524bd35e801c3d071f29db82953a5c1160685e3565c94286b1e3f67c38fe5c56a312c698c99aa99de96d9d3253bcaec94d4c2c89e3616e1524fc572c2fb3ae539bb501ac6952ae9654ca12b4ae59c4e0fae7861785cbc1d9ca8fc717259e064496d4466df352aebb9a82678d8894aec09b4f14f5c6f63db4a66786986b54ca67c029e268cf4a2ca81af1aabda77b5e747b9af4337906b78030d4f9c8939627dac35e6f4f867c04ea3ada45732ddac90d126328e1779d7f9ae6d31ae34e60171a074e3659027351cae8a99fa348658935d1533b650f693496cef850a34c6d811a751e8599fca311da45175ca78646ca5b08b42c5a15ef46a5a95fe19620551d34d304bcacbb085d4a38f4c2134b049b7c2da19742ea551089792e091250c90a1017c2a625ea786796d9fa67fd0dbbe0fa831280826cfd507c749734d8f63b8af69ab5d86bd64f52ff1775706875ecc5a916c576e8453650c306343ca94a0ca5647b26942dba393c4d739ffa9caa667f0d3b7eebe9b63069acdb9d167fc108191d6b4558bb4d415073ddfc772def26c4308469bf390e64507f8666cc63c693be3ee6776b84f1452b9c7b689e9888c4d90803b319fd5a28d70382dda543b4f494b5f8da5b8197bb4ef8e5dee1e356e1181e2a7e6ba95cd6be999d6c716ec76a657808cd9651527aa7a2cc6b86c50eb382065f82f25a0305d5644f194b3d012c667836f6b77ed8199d3789e6785c3cb64861b29b851dbee5d34b7283715838a5b3035a5efdde10ffd0b2d08655fd6f7efb1c821e20658f3b4014de34f556c0bf3b96a0c9d0f0f486e0780b5f5ea850af5831efa59e8d0f996df70097aca9c54b20e5248bd9aba9190921ab0106e59af25735569faf4193240c4a0dbbb0c603b6cc0336622b01f497ca7670d2747c5380b6e4aae178325d7f245af684c25dbd9884f2a23594371bee471cc55a183b8cfd937c853e20e317831077f438d5e67a478193ef47a02bec6a0668c6f46362c90bdfd2b312f119920665f6429af7c32a1b43e1b32a5d406960cac85d2752a8fd017633174416d443742c034618ede15b199f56836472879f4a122840014597c61ef8fe58034ee03e80c726d775eee0ed43a6cc6a2f0606dccb55a4d4bf8b077b4806d20e8d3ff86bb063efb1a7ca0330e14431874febd981f8767c88b40f8043045c56f40637aa61179f05580406af22f4f84cec757b2a686eed6c5ec23995f3551bdd6d4470f48625263483307739b32a636c5d1f14d1bf7ad644753945fdaa719608244ef3b56706f9f091e6b303b7571be47421c21599f10c532f86bc9b8e4ad51c47ef06ccb816c9c08fcba70d89c1bd2b997f0fa842168fb1d5453cc6f94cf8f4fe27b24687ccac0ca76cc2518b049090b87c3fdb1e17c0dd8b3a16267d5edf6e683440adcf25cd15ea7b13509af59f0617777277e290b5fc09e7c9e9be1cc0c558e36a5005eac5f13ce46baf6d4af9bc1f23d9079a2ca5ee1f19ccc53fdb1b89efd4957952fea0802a9bb942f83b8cb0a0fcdd50e0f6a65eeb6c242b35a6ae0dfa55807dd51cae34fa77e8f85493c95c4f6f750c5325e0150c062fef9e77320bff64c41c945830a341e22234060d0b246130d98a49b2aa39a2a7baaf1c0dc4bd29608c41e024420821fb38aa2d65e9528fc3925bd8ccf6bb37210864dcb231175425418df9fea0f67d519750f1bbe05bbf97701bec6ef537adbc7bb00e92ab42743ab78eb459e743ff0947e32b5e77f43a505fdd753c3c1d093a8b3e58a1c2a85b2d66af47302f452f7e3d392b63bcc803a9fede88f33647ba9836e692709b9df4c467a16437f334f798f63f5750233558e17d9cc3e45e745dec8c0ea9863ba79420a057ec2ed0e27d93bb05d3d172bec5bda6df458344626e505f86f709f2a900d50f03ec0343c10ef4932ae5f2f43c153c1ac80e3df474254ec3dea09e48c2ef6e8ea627693ac0a3151a7f2e71b21b2f32dfb9b96560ce1bd2b3fe7153ac779cdb770cbf35cd0146b3ecb899d0d5b72f7fa734173f7667cf35385f2c5861755c1e2a98df3b0c618c8790d41a0704fe2ba895f960ac6e4b706786f9a710335a5b51f0187a553a2ff3afb48ef3dac549e2122d3b81d433176b21d8f560640472cedd390604669f16563169f426936113294606688bb2acc5c74a7bf18170cea4d1f34762c3ad8bb270c2bbde88b7dde938041eb9ae7dd2b8d18f56e4d0747576e4edad05120ce2c1e790e66b64fb568c2384842d8dc75a3f35cf91b81d4df8ccaee0ea57b317981e4d5a0bc3a323fb9eb79197f9fabf3e2190837a323aeb77495fe680cbd30a56bc3892af793273046f700a8c1fd1ec1679d272358be23cb3576bb1527ddada8fbb61ba88c952886197632e10bf8b3b4d0e126dfb8344f0f507412c49cc94985d39950572848800c218980e7a65e8e3d7430313f3f802f8ec4411f4118ce554473fa1bad1c1c8624b12bdef182ac71cd50e5517ce87371fd3ddfed108bb23f671a3523a88b0c3db1a46474fddd6152b897ddfb2b9472b0482b33dd4fed7ba96a173496a4e516a227c46973971f4224cdadc5a435b0d3700ad2fb5c9b7fae71132b7bbd4e2268a5a459e2eaf895af64922f4eb18a33400c1d0835795c3bc5b7d20fb1312ad08a0ec89da46d2aa3aca3d51a113c777c6e83ea71cca5016a1975857dcdfe5c4ac97d32210a2356076cbbd7dcdd114980949dd0852c6c16b8fab28102fdf15adcb63177a27bb14204e9a63ef1ee684ef43b64e03932615361ed587b1df5ee262766c90f36e06f8641b611257f9bf9aab2da57afbca0feba92068de418a33ddc4f40998af22e5a664e28f5cbfea1e4d41958489b7a0a577da19276fff277759b6e1d45733898f63e97744769fe36c3caf1dfc0260f6478a8cbe045176d432d4adfd9d5366cdb0752fe24a7d84bfdf5fefbdc5ad69d9fe539d05515f299913174dad0200c51ea9e9a6721b5e385f07b0823ee2c42891aedf95e9adbcbeef475fd1b9b33079415c752b62ae162b370e70685707ce17b10ce3b84b36212e15cb8fb6fb52d4aeedc4332a4d13ac4134135f16eece2363643f5c234d7d3dcdf6ed9e3ab10ebee1bcb64b94283c758316b0f49010ddb6ccd7f777ab16acd9e2604d394be15d4f2acd0d1f2c87df273c5984290f7cb742cfe70a864ea26e3f0c7291468987064479c14f41fafee56f67580ff6816039d629a6d0ee9a8e73e37ede534e9bcc3ed4f364dfb8b09fd3eaa107266d6df7b1d7730f892dca113c7e461e1af9ba9294470e452c91329401fcfd88dae93ddaf57e91a0b887e75ce980b8326a8ce8726cc8fdcd44b298567d3df13706d15516177f50ab1775906031e3177a29db350e2188f2e325a818c5ef3250755e50943e7480e7c9ca95d5080c5f686f586ac01f5c3df2bec2038e7838ca15b9f2595992765d8e85fa3981bc4cc6f7825729535911dc62b5542ca87507b54ee949a6bd6ae85a4bc68cba8963448a3726acccc7c72ebf93a33030a92a95bf15820257163544fa5f27a60b3ea0c0aa968bb978a1a7f6d50773865112145605632c7b2cbcfe7b42d9ed83cde42cc3dfa105c3c4a6347e2fb9e24de8847bd637149d14607dfcf72971ab102b983dc990585f30a7a3681df6ab0cd9a881662d7e49f6550bcc406aeef93547439050c55eec1a9bc5a857f26f5591693f655f13d0244b10aa90291a4e535e4ae38c2ada845725c09e38348fb5f09cf4d196fc1ea1b4d9dbfd4483f2002cdf4c0c2a29c9dbe48892c58449e73911dcaa117d343404cd08298085a14f2fa2f72a4773199d238202ad9c450b4cd0aa3aad13b85f58ccd620d85fa8a43f8f2e7763ca13328cc07f578ee602c0f0dd7eb25acbb8e115a94fd4abd3c35ea6828fc832011aaabdc62e7431e6d6bb88d166b338faebc2b7939072c22356d264b6370cd2383e16e5782131395d539e7fa755a4a592fce370f6530b54328eb51f303b4e14394f7779e184e927b3edfa12e03adc329193f14875ffd4a37deeac8f0b0562295d0fe9e685e281d09bb5394814bb313b119f5068b7c08c36ef46945606ba50040d650ac37670f8a7016c1b72747ef4e62ba9f7f793006148c4dce95919d8fac7d463f935bab9638cff360ef0fea1996eb618b358eb791dc2f24e28d2d3c1093dddcdcc0fb6f2768db683b620d0ad4f4cdc7edf3cdd884886fb63ddbe75563d5c477227ff16b6c83a8e0ff091ca24e07698e132d060252168aa29072cffab1679d9fbe2b53024edcd8f873e4bcc91eada50d7acd83106df5d6e06177691ebdc9725f520c5406b7ae2c41468404c0d048d59519f8b78a5aacaa74492d0b4a6528ce2f8f647d7ba12def71a00af9a2af1b2ffc163446369cadbf179cd3ab1b3daf9f3bf2471494f98ec9844885347b328a846e0b06e785c78264cc2cff977871ce5b8405837d8e9a334763f27c0b7467f53ce094f5498a05c01e5e3819d2566d86bbd5e9d55df41502f69300160f180f9447c45b66de22e53502b3915bc3ddc20e5462a1f65283689607d2d5ce5b09f28dc949d50f17b4eab737caecb3c02d0422c36f439436b0683accb90ef664588ef9489f34347a15e463b6f921de49bb1b6d1bf485e71f1fbe8dc2eb50a588d570316b64b27d1fad58670f0fb87c3f1a3c09b7f740f81a02e4868f477c5f943fac093283422cec9b098ec06a29df7fe923aac92a939cec12a073e449d54c486a2194dcef2a0a38abeecc4ec42c4a0dde196f5ed08e17de56b3069e57f674c763225b2e8d9a5ff45191325648eaca693a283a87e966397bd00ad7a273b500bd685aa218036fb5265522ce7373e371c2dded8ceaca22c3860b617adcdda9aa814c3fcd7bcdde78a472d2f839e3d37b5eb4886d9c3ff282fbd16222bd7096059148410d3ce70f6a2a36b6ab8bcaa461e2e2ce1d8213c0a57bc60b4f7854c02bd12d15e8dca66380a4395e89e8f367bb8f2203bd75c9f077b85fcff7efa96f0010518e455695ae0123085e3de89497004fd9a0f8a3c2e02896d149f941e1d1222ec8c96227551f5f11556663626e1197d49fa01a2979ee13d49ccedef9f0d3aa8af67ac2e698e65b4a0c31d0dd89e01e9571f47712423a3e406f15ed816aab53ce1528a7a07d8991b8b3b40a2b902ccea02f439f86c536e9ce57b237cf3b049bd8573af17f33bb03cde6a0912bafae1300d5c63df773234825c31cf813f7fa5ea9ec547949c0c4576c6ebe0af50dc6d676ad325a10acf2872d75c904f1389a0292ca322e926fd51a597ada53b91eafb97836229c44ca6057b5a8bfe16cd4e0b9de7686971184c6fb0c8c48b399017e5f75b9874393809803849d166fbf4e45b35c128b4da404962b2f1150393d93a7cf8ec784edb6133160b5c3ee69778bb0e8120244464a8c46a71c1941c67c662e9a405c3db8410d5c40934a6928d804fb20827db283ef67b1927cea9ca7201d818fbc76113e40cc583be9300ccc30cf98b0e6e63b331de946f13a112fcbf89ab136a5f5f454dec822967af1febda7b6e58f0e5bf46af44e6d7a98b4c22d6e5b8de73a759d53eb6464877c5a1dbbb3a794ee4de366607ffe4c5a468e9ed8e5c0586223f706ec246e31e4a72cb3577cc391d6faa6b80690bc7ddb2a4213aa66bf862b210374eaf6b0db05cf75e05794f2db857156fe08f07a3e160599593c77033edd3e93febcffa00dd7b03d0ab88dabe4c3e86aab625fe9cf2afb5f69c3c77b1eee5608b83d69b4b9c58db72ae14cc66aef2af0ac34b2fef0ddb47990ea20ef76711cfbbb5a305bb3d60dcaf035f5b73adee0925087f105f3c29786c0605a566eb2e47443a6122bd405789bf57c6fae0fc712a34363e011886783f8c1d2b31747d54c80c867a37e850a9307c6a216fdf7c231a6746562798570f2b5f89c95b322896a442da5053175f9551e9b798293eb5ebe3d79a7df0e6f97f93a0320a6a9d4058724d0f68d8d8d808a0308e1145bf9b03c424bfea10e65869ea7020ea52f000fb50dbd5caccc8a6fe0b94a04a1aee06ec472dd90e1a5bfa2f42445df3883d2c043f2d656970f1c6969255ee1d0123093b36990697f95d338b9ab29d3fad5c475f4718896ba8db0e6ba375b259a135cd1d3a2da38f460e29ce86a508af10ad270a9492c56d66d556c57e08d95db20849d378e7e7c80607ed05d00e7de29207c7df1ca0d633c4d45d1e86e7586c22a8f67b03c593245617a63cf533475374f5ff978ac657a825c95034e88c5a176d12cbfb2f2fcf79dd4e36a17bff7b46c0352a6b3998e06cb77f9ed0c17093ae0219fe4d9dfa3843be9a7c07f9aac0d510ca6396b40fdb52d709eb4f612436198d2901a8e2aaa79cd034c55d4354f2ccae651a8e3b50d8df9ef2715487cae5ef3fd26ee1c08db32f66916130aefa40fcd83bf9fdae3a543dfe1b15a83ebea7a03ae9df6b6e4ef5607b07029449171c04dd33a6d6a9038059ed150fd99fedcd08aa89eae4ad12c302ebe097f3643c5b4844f4fb974e85727a24dd6ca5d90af094e281bf42e2bb684f75faa2d291fad4c893141f6c532eb2e847269e15725098ffc7cfb266fd660db17f7c8e978bfb0f653c0264b83a627ebe2ac67f3f604414b50bbbd55ab86a0591cbf92a0617e7fa7f30592228bf7f0982f0d8b97bb9a47ddf247e20b955ade3312e945d755114617deafcc9fdeff162b81285c4ccc955dc883724036dba59a885483ca04edca77c20a5e6f7f9d808aff16c5694fb8e745fadd1e621ace1f79f034f757367be6674b33ff78fb3847694cb56869911c1fd3fc714700615c50e13ccf56f3e8d90b6b472e6b70de1cb560576f0b854f81428b859b6063b75de87a9c78982fb7939bbde7612857db93ac12bfb9c09f26d8d7df559255c72d541368d92e3b65615a3716466daf7355ec49bdee79f0b695b93e5e14b0e2d9910feae11a90b2a404cd15ad4fdaa507b64c55d9e2a1d9418d90a44c07d9e89fdae2435c638bf407532f78c1e84771a4a3e4f1de6a52f2f9777e9f99ac26391f7a62105af0fb03bf9f2b91835052a7be22086e7607a74c32a9d541f90d0823d9be05ded4b82d12f45c23351f6e9c210bc5136b9b929b8518cdf99cac2a676944d7326f4ed3ae1cf4ab357e725b624f8108c1acd8da10119d17d2719125f7d0734d2339dcf807a2e64c9021794216711f8c0bacbac850cb774f197e8b0289e481b07f1232299518deabec049400c7d2cebd93f9bf4fc84bbf103313616acde04aa05361b1d38f16b9189bb9c49905fe8cffe7bd63f3f133e914cf2cc9b7f69feb42f289766263d862b38c13f2cd6bf4f14af8a9543b722a02adbe5a3d1a2dc5525bb2613b973cbe076a4ca344845036f0bd69b943915caac7c1fcc973f7cdc20fe9023eca916ed164f7c7b7243eb405eab0e9b700e39dc1d0374b686635b685db1270d27f6c8ace97d8b7709c5fe91a3921023ef700f95c141dbe956ba26df9dd958cd853349b7537551fffb9436ab267cc8e336b6105f94f629b281d6493a537d51769a03f98e6a969a1222f72b51d5985a43f4a9109ccaff4851fdcf8214b7a18e2992248d07adf62b7cf8b32afffd67f4cabdc0aa3bbf04f4112357df6b49b97c0f43961f3be8d5c0f7486650081901c136732f1f1708395c08e508b8a5f9711d26455cbdcac0da40afcdd2ed6012e0ceff17367c53bf3d5f57631745d7ecc0b823cf8699c1db1612f915e6cf890aa8fd3dff6a4512fb9865faa203fbf70e0be50061bcb52dd1c6c673cacaeea7643d4a629451ba38fa4ef6b45841beb9e78f4b0bf6f059f3ff40c9e2d9e2c6d1adf522e5e7cde62c2bcc681ffbe716935c0aed1530c8c3f97df589d0ca6e21c8ecc6e342abb32d97c1a05c319480fced2db52f2ee5932e0c0f95ba19d16f50a85199e18ad6a357a3149e97de99f44ebd29af0ee738997848fcd24f536986c896c05281b5d71e2fcff5ef6748f9653f3d18c1a6d1ae147bd413213aefdc9f751e04e63f2155ac96fcf14083fde162ae199e22b9de5303254307278b9b7a7bf64ea66ff508c8a901e4ff5d9ab721f9f3cbd5ebcdf032dfbd7ebcd4687e99dc4b1a0470f9ccbd28db122614b440cebd9fdc55be4568ff1fa18f27fda17d93fb5bf0b28392cd023bab383e67ca1eb0c6e30ebc732a1873ff7a38d003e98cf13fcd0558efc24132589104b6038926072a9753138e70734af1e5cb099d49af5584a308b0b3955e7e2149764f3d6a24da8147c5ada736f2876f1dac7bee6a88f8caffea25a9b68c70ec3a37de4d21a3a0061368dd116f5299d6ade93c5325ba6c8be8df31e60770a2fb680f4bfb94c94e7609dcfd4ae6faf89312aeb1f024a4ee85ef0495b965cabecf3d3c3f48e4246daba93ec6d764cb04befddb5a4a3a094331b12c7dc744973632ad7f016404748e1f8a5adae4b7e85a0e98128d59b0f1f8668c30078a7b41142c0ea26892f1bef9fc2d9ea4519ad5c09903698a5f40442fe6527a6fec159c748515206ed7a3a83539b1c9269237657dd047d0deb2e995c73adeb21e81379df0c981926130ca2707114a586705134a02851706542365df588ac594d11b00f6e7802334f15083481153b5bd861a1ad4ce270a06a43055176cae9dd5c00dc5ba479ee2bcfa28ce84536634a0dfa21d4fde7fb0588605b6f09a2f4eae15a63481f687ab936862abbf9cef7b7fb686c439d7138b31e316b53a2c775d9a78dc8d29bd4746ce5fc76334ca46d4afeca0312189ae85ea4451b5e1b2937662164818698ff4a01a68a03e54c13ddbf5ff5bed8267442b3eeba6a00f8426757795b92dafe12df81ed3af1e300dfc1d66f384a4eb2b740228b0fba58d065c331f23f5f8af1e6cfff9d210ff9daebffbb84db8b8457e45d0dc986a4e0c37dd1d103c7345bcf09e9a425f1ea77fe006259c19565a8403dd9d42adb5cb0d2a8d6265c61e0f91ffa614aa16ece74081e314f056e4dd8290e0e02ce8ffd74f3996f43277e02b8f8202705b8db0c9985b3508a1f81ea04ec3183830363acfd0f336730b3b721cebcfec8e2577bd70986e24efed9cfb18d0db84a529f19eedf722e8adb5b3fffbcfe25c4cf14e4e4285dfdddf79f07451b8700261ee53c831ad2535f0a3709b41d9b275bf61e8c1ef0233a6c45652884e0e2073667e68f587c60d07112d60c0bb036398cdc7bb25da95a18a45bc46b0d8cf75a45e5e9cc36bc82c9975e40276bcc8a2b0f67920f600e197669d0fe66e56e4905745c9a24ed20f055835050c959de861ee56c64655006bc4e555de767bc3e397b9c6ec54b25cc4534d197f7490e7b08e0d458ad6d85e56a405da42368a6b74d1c2264f17daec6a3f8f0c76a46b6249e29476faf1a8d5c63713cdc9f4603e30649f480493c1639dcb6f69d0c618cff25e877e05bfc9450624b470c4f7e71e4028897cb0e9b04bb608ab21779182bd71e17c72cf8c0738c722ed0eb35101aa7ffd650b701bbb9ba45ffbc7fea4ef6dbb1235461939c0c28bf1e8bffbb8cae598f812ec6859dcb20091ab579bde2e54370b0ab7e11b7facd56ad1d9a252a3847f49049e332d278aeefc669a23e9e41e334bdec3ce55abd60b13062596a811dd0a8ed420779293d542f89d6f6e9bb6094c7478173cdd0fc94281897d4f251f21a6127dad2ac73a59c95db547dea50f03788499e7653e9d4b1b040cac95103b4470600bf98b3b2f970128e57c9e0213fd07227cbf03972e77de8b2fce8cf920f31e705478dd16eaffa09e1c9640cdaae98f8fce2a2fc43ac3fc29c343d86f78f058d662e66b17cbccdb7977aadfa5de29948e2d3151bfbe0d39a7e644a79e3712745e1b4850bfee299fccf2c9557de56c78d1f2da190df4ae1d8a0b40dab8313444ef0b4d52086b1a741657667dcd2074b89f32a1e84b61007773aced75c2517c34f6a2873bf1c013115bd6aad75e2071536a7de3f06b624fec1d66ab618d253415b5a6991badcb2f88fe5473b5d3849d72380432fee68c2dd849829f83f0586e636e730b93e882479c7ae4a286e8ab01d9024327cb39d66c671f7c8d1ee0adbe9814eb3922e61c21970821821d3cc945976fec2bf233c9df852395b362ab1fb1c4445ea695699cafc5e4f2b68ebe49f45d48d228ac01e792e5bd97eba2e3d5ebf2efd3b9633a36a85beb7d6bb6c69ebd3e18609364779fb939b1151c032e396ca86fc0fe72e9d23d4fa2bfdd1a999550b2783f7c6e8cfa9131c5e79ecfc68806f1da2b78e4693cdb1b7f1572f8d522ee1b84f42501ed162f082f3f85277694f6e0be17521b6f527c684da33c7871fa5b5e5ca3040c55c299245d1d987e3858732e7f98e2239b68b9d43fad9cb89010a799602602331e2894c58dfc413df8fec6d3c4c411d555e0e01eb1f4544bb374fed674021be484e7fa5d3bc05b774c8062f6c9a22bb568311036203ea6ab9b5bb9fb9c700fb4c5dc0467b5b25a6d5af2f2410d434578064c611bc2dcf9a6e3fba22debc5aeee09af0ab834602002d232f3a653b8d4c7f33d26e89039c5e774367741c8e4e07bfb4b576b3dcb3da22a1d784e3718f4b726c59133ca9a1b9f6b52297c01431babf9dd56b7a1a9ab1b0d4c1bf7c310b1dd35051e6a7686a7c4455f8caeb3346379b56aa8060f3b45eef96d42fba0c8edb62039f2653ff793778a6df6c04af21f9c43d4ebfdfc74ba4306d4df8a513e190641a6d651c1206880fbbe649985bd10540804ffd1971d5953db001c7da46dd6533fa6970f3dc53fb1562bfe9c7b0e372bc6f6ce6e203d724d65676e51eb801e3abc3648cd23c9e7e445ff4be2d7e0e2e28efd156b5b68bb0b955e587da538821a3ccb15992b063fd716fc92704426a875e16f7d8a2cbb6abba72b5b9ecc3ef16b67cd7b4755a5ca745525d10ef8bc70b69f66098ed8598c70460f6fcfceeaa6d8e35183caf29ccd0ba21e674a9634857bf47f96933358de3c9e0d1ab59d8920fa245ca38903634add603144111904419d042d54a02f4ea1c7412ea807a218abc1d4af037f2eafb5a570e8d3960aea921396460be1acc797c0135364988654bde72a127fe21cf4864ba780f1689db5a1ff1b9829d6fc6fad0f44876b846fd90bf762a0f08604949af8d080a7ce0241547c5052ef94e00b47902ed19a7a266b464c85e1bb02491284f229c0e9cfcca59e89fdf3854c030c7b4187800994241f273434cdb26c9e2a4500d39636b4f6c908034413e0b1009a3353afadb6a80b04ef0de670dcd35348e308b0435b35d31fec1b50064d5e6761fe627525f172eae13ac9c711b98db548a2834b3fb834544a97db4369c4245c2e32723afe4f5f9e437cb02b06ab3861148acc08ed72b121bed25fe03bfa2d4fe2a26bdc59c7bd374e365da84a1853247e6154ba58cda92810c5da92b9c59372da738db997204918697330d4acd358bc9b63956ff85276af5d5b2aec17980a338459de068f8fcef28584b2c4e0cf341d0b3ce8bdf4e8018feec4292a0fa018615aa24a43782179f47be6f5cb08569798df6d87aff9873190bafcf4199e75ba43b501c67feb17343ef3e015200d2b9b793abf0db761e5de04c4baa5dfe00ae1f56da93732a55cde1dfdc570da9ff29dd9e63a148f81db3fa95dedbe99df0e5bcc605de4cfcdf155192bb03a66971dfcea50cbda2c7ccecef81e59a40d2aee4b64dac9fbb450ef0af35280b630c3a6be10e4d69bc9a2de8e6331fa8d664ead17e3b540c9c4a41d5e5424e7295f0e13924f2c3517d86a3e82eeeab8c9dcab0801583c893541fd128787bc92e4c5fbeedcc5d569f94493421340b64b5d99a0a4e7df602108d2491f67d6e47e69e17a376ea60571fd96f0767433a362a00bfc7c5e5c65cfb5bacd539d69fa5c37a6ff94d8b185762ed4520b726482de92086d939d9364c5853facc590c05c61e6c25e159f4d8d2527f0f03a24a8752438ee37cdd1e4ef5a8540cb422234cc358903e31dad2451a0eae831fce097ca04f60a6b298544ebb3f377a77158700c2f4c07300ecf2b0f154e7cb087d2809053d05140771dec5b04c54f0e165edf067a1c97ed927084443ed15a629370dca5700f0ec477e9eb6d49d8b2357b97596cdec4d0485e4d8a8386bcfb76eefae191341f3e6631cd6f0043859fb0fa1aa3039bbcf7ac18679b469fb2e90adbe5005be98cc40b0a5035cdd70d5e0d8e822e9e82e8ebb5f23396a29581be1a0546697317ff73570e98f47bcd86a462df12b23566d7279558de3085956bf6ab28b67b1f4430727f07d1ca5fd56c121886b2664420387f7818ad30ef8ab05ff25c907d9a201d232faf3b87b42a0353309951a137449bcb0b312b98fc9787717e31ebb21ce79e3a6e242be19e2db0c0cbd2cff6aef241a0ab6090e3c9d758cc0b91715410ea2ae75a48025e0493ffd5b3df2168dfe13ab5e1f606bacdc548aa42d80eccc49ef71bf74aa06d40c030d0152da9bc6efc7a8b9ca3411b7c7631688d4245bcaa92fe5db798dd9f64393f0abb0667e70f5f661b8e72c0ae90524b1bb878961a17871f018514a61fced9a367428658db951f63b63bbf96486fa006daefff49e59f0e9677750fdf343aa3a05d9f84b34cbfc6c9b538043d18528e636537c5684353c85f2dfe57b356d06b7aa161ca4d1bca4523ade6e5a103be347910fbbb94807c094c0e517cafe4b65bc1a53b0d7cebc181f2bdeede8707c25cde883b5d6158d43682ffac3ad08fed39c4a9e86107ba7501e4bd105870d35f6b77446297d7185a2743b1e8241dc8cea60487e9543984245e1289d89ff7dd841cf2b3432b825133bb77a7aba9ab21fa262b70d8a698d8fc22c52df76b79fdb63912ffe408f0e13fd7c2bd9e2d7391500c57f916d293a55e05f2145099c37a09085e572735651b124b140900091e77b57246fecf0529436002553b94f60df10a05f5f179e47c499e11732c54d3d0a839b9929aa1d1dc1841addfc914a40af9fc686eaf4dda936df35571bf1e4350e98cfb3c56facaa51f97f419e9745c9036c52c61a7ea31e74e3da141e624e922606a00761f2867e8c5275b5d4175450424e95b993a6e33fdeb2047143a1a8b90cf06f7f2f3992d1b8045f0eaceaa50bb3250cc7cbba920b67ce5d83f97882220836b95c006774b4187b8278986101c78f084e39c9dda270986e3aa6be145195d2756681a6ec4b40cff8270cd218d83191557e38ba31a7bbbc8736e02302e6139fcdefce0e0990910bf1f6f06d6f86a9144cb7d9d1d4e74bae7c9439cd8f41d6eb57dcbfda6a9ab82ddc19ea24c57cc9cbb77b302642acdc66b8aff349c6f8a70a34d9b5e3c5fa23cbac43c473a5bb2eff647b5a63e38546aa7fa63f3abf5a2167eab7e37cd3b2ed2511c0d61a2669045d8ac9684309f00e4c06439c34b8de1cf3dba643fc3e9a82c592c7a8e7c2fea6b127bdcd01f6d6631025140e244846a0bc2700b54162d1731148610381f94ffe77c9c25dc5f52ba087cf5c1686710fd881e12717ce52cc699a84a0339cb58b9f7be7d5107c5a2defda1745ffc79470b1122c983c62db1810a8c702d30073ecee872d50a10445bc11ee0950d75ca5e5954f76f7e916ffba4ec7e28bb44577c07620b6518dadc1e9db616416b39678317e931a71ff5936ba30d3e38b0e843a3780e2a20deba4dc44d671f01fd78322f376f4fad0dc7c563074776dfb85834b553212e36ef07f89973f8d8bde0ac7fc770dd5fab7a30c6abee28e5cba39445f21e2312306b90ffbcf3fd5d6eea46479e06191b521b48afb74e2e1dacb29039f9e48ef50f8efead7bfd44077b9dcf06a1c52e68ff24ca0476076bb3fac5e2df26fcc170e1379e7dddebe2914e097278e5f6708571dbe7948113f498b3c90eddf58cee818604b95127f48ee08d3f23eb7450b958511a6a603ceb66140b1a9bfc0b4bbfe56b5900790f8b64c1bff0e9a51134903cbdca08e8e40ebdea51f73795ddbf1af9225699bd066e332b5c7efa7dd1a733acb3341389ad36689b70af6a5c9d60590def7edfb24a83cb8369f71e93d3725b233fb7a245465873d59ce22bcea4d9490ffe4d923437c1823268308fd9b1fb21d349189ef549f4a89cd72fc89b6ecb96298b5d4cfe7178c19d5560c7122a2dd4eb46ea6f343d3ca794308d8737c71d16d0225796977e7139192017b63ab6eba69dc00e882a221a7789cc2b608c001ffa0ae2629fc6e2d7d10600956a3da1440e3cb21ef79e07d29d888c066ed210e3b1dbb8b578b60f4dd3fcc411fd94c689a7666b6c8a933a857bef5dea6cae1372344943162fa82c1e07f0215dbe7f7be21dfa065236e8aa5cb5697cef7f484b0d8014fe40866b056272523c121893fcdb07affcba471c9c886862077a99f36c191cc20d115d7f93ec2798a66ba6e6734494ed09e55afaf82863d6a98c4f46513cd6d36531ef6916fe5bf4aa4b5f88939d91e4c71ea087e14b910493a70d9ef7f7e46009c1c7ded9ab2e72a2476b8a9aa5ad946da98cad84a8d6f97c96665b39258f3fb07a678245d6abd36a3fe48851578aa266482ab9def730997d4ce03b9acf39deb8e4cb4f4d141d232ad1ccbd4b70cdd716531197aff30a506bb8d82d2a14b638cebfdf037d6e12837048879347e5c86a730544f91c337eae652272efe041c2f5b1d095f8f16c1731111bf9ebcd056e317fd5fd4b7f5dbfaeb8f246473b12961153e5b4b7daa138554dfd4d7c24a0e99c2a7f809b612602498353e5d9f185bc153c47f2fb92eec51ac96a86f8912c11ddeeb04375627cfe48b68b93b3c79352ed366b2c4f0e3d97861a9b977f48b2d6532849c43e3fe713550a145bab09eef7e853db51822c2ead439038a13b6d6026efecb48f2f97dc7085dcc836c89892bb5e2b5567facb06853b952012066a0dccc12247b78b8c5d30729ca9ae6bd230d28476d20127c7d1d2063356e924e0db3dfd98c4f6a086348bfa0c8e98cce5f4232d72130d8107892f315e6e057bfcd3a0e3fa5fc90580302f8894956c8de5663ae6c4bb207eced5aed77e97c7e383f08ff9c9e190d5fb14387c24dde00dbe8640d53119d755fb0f06fd5cc6705bb2c6ae223b55ea7eabe0e95dee8d6ecb575ae762444e91738d00800fe7d02fc324b826f46200e6233794afed39737eda8a605be5a9ed8256d2c1e7714cd83411751555ac9620600bbd4458d007d002969c3ef8f8613aef190973b69c61e9eae69454ae19be566f66f3d0eb4c5007624a8a9ad9d53ed46c951a2e26cb858973606068a65aad780e0c3911023406c07063e02e1fb228db5b4c4fc5150aa625019dbcb40c75b314a58145003f7b8d18e5506bdbb6fc448c4bc8d8743771ba15c6bfb7f8c432fc26951dd8e43963b8aa4bf32e587aa6fce4724616fc920ffa4b73f316a6b983d4590321f55cbe736f895e424bf990541d08928fadac1202422c71839c99a10cfdb1211b0e53a65b4f6fcd7d11b5e12e80d39b5eda370b50e4157fdf143b847feb46557a6241942d55be0830a246cbeaf4f23fd0133aa52d799d0bf6da38a884a85e8bf6dd881917e4f0d00eae5ff754a6e5b2282995683b7d397e888d9f5c5fae27efcc61cf3e7dda29b312104faf39471c3f7d43b89947c3b8526afc2aea496ae96324931c53200202600179811777620007fc44d91ca52569af4e2f45811626097912c44a509dbda91eb9e59d254432c81848fa6f9766617c2c2899338b4abd02be4f26538e844a430d8b87f4ff9e789606adc917d379104d800bc2b592e2ee24d404a81999cb4fff9324e896b5fdeaf0ce36742d13627aaa48dcab5ec18c634ef4ca7d15cc5997d76cb2f4f317a471bc7c8abab7a76078e6e2a06551cc851a09704ed7660152f43bc6bee76b1de875156d99d20c62b0bd4ab4dbd4a2f747cc0acf73d424a2b1b661e213668d0f52d002c6f96c1e397983041e6d3435335fba079c115a32f9d0ad42550ae5e7d28a6f9960fa4b19e8a465f41ae358417d08d842e8cafedc488107e130a813320b53e02bcc0f5de549b6ca3aa388473bb27d8d84ec73544240eb73e3ffb447a74762cb79f292998740ccfbb8544f45805ed2156c97e2f6af47ba5aa3c9104b6be115494827201f38fa24d726855c11dd72a8127b0c36ca2e392c1921137d6cd5690624bca7f85306088cd48ad92bef7b43b94766809e9a62f49e81d3c59eb192c84e3572bb923c4106f2b13abb3a525716cf7db79cfade9bfcf14a57af83b5f58574d50b80412d9f8c54ea300562218dcc139fbf36712793419fa6867b9d27aa591b17dc351de0c5941c513719a0f7161b560660b6f896eeea0c754cef5e8a168da40711caaa761216ccedfc3b7134007fd36ae6169f366ef4ca94a3cba09dfe3073ea5d38f8c8c2bcc8bd5b5900d290db7421eee44b47f5c608b77f8969f3a8f4a345919c18b8f14779827321e69bc4acb3d3f64f8b7f4ea4c2a021e51a2a6b3e01eeaf5cff7041d64fb482c7edac9eb22bf5f9c1aef570543e3032b7ffa3f3bbf082611d42dc0f6ae248db9f6502dd09d53fc3dce04ca8ca080ec210a0d8c27f2dcef5f9a8e22e89a02839897bf6071122013324453019d0b06df4a369906d16be30f1e57242f37c8c6429c83ab61da7dee8ab78b06fb55f09b5d720bea038b85ca93c0a64e47d6ac64838d1dbdab3ad0e2e1e6984cb486b7d926aa65ddb4db6f84c2d41e5296daea57efc8398935b7ea8271f0b859b0d910901425aaec84c8d9bc67307e25f84578efec3ad5fbcdc8a64847ac4ce0848ec9200c256af876813620cb5959ba8dcdc17d367e814daf90e07f1689f0b2b890a05b7caadbb8b101715e384df8d460037b2b8d1eadaf5d898533a74ff4c5fd7873db2459e3fe4a4feced4a00cf4b272f5bb9efbc0883e9cb3cef08d569324ccdb9c174c8418bd60b2da038fece24b989844fb135d46f91386fefd88b2fe17d3f17619261adfc6860263d86be6e884aefdaf170fd98f52241d3dc64e98c917b282e6e2b4086afef6d926b78534d2bf4a46e1e78a58c0ae06a62b710b2ad4a21a6c938a9a913db7973cca0641574e516b114bcbf3ea19c526be25a95c7505d8dee5b571f791c16ed83b61709bbd48f0fd25c7747f5159de5075304491984617a7f5e5d8221ea4552ebe38d00935727d4f29797f63c5a9763c353e75e9ace40a7ae6edcc1636a330b4a07c71c3cb4978dc1969670d8b7a56cc288a22c0c8543c55413e711b43d6669bb2c916ae2563aa14b8ef38aa3d554110251d903e965a031ee33893236d40fd5e69aeb532e5364b9dd5111437cca21d5d08bcd7e39dcb7119893323c04348d71b3032f39478c6ab48ba8eebf6044bad5376a361b716099b7c707cdcfb7c9ed991cab442b430e7ba273d4d584ba0ad15234247aa0400aa531e9b4577aeb02510ecc9c4ddf93879ce1b99d6e5cb0b5a2126006d416f4e43f22fcc8f96a71fbe9379079829dde71a83c12c346fbf4af575b933e2ebd3e5adf75deb00ff47ad3c49a8d7c260ab062ba459146fecbb58de48a469c6070ddd8f9623eb7bbad33eac8b43215c584b21b1a154b109c0635cd3e5d2c4a73dcb1cc3ada51b0114dfd8445fb244fb3d994fb40381681b091a444b24c09a5aab75078cb722e664da87fddf6c916ae16be2cf8543518180dcc69938f9797ce23df7f6840a20bfed047f127009dd99d8a7157ab190a3786af5f5c97b503ce4a94d1053034d7626df8aaa17c677f52206033f9ab3a269f6575147ceb0f39b6e98ab9b24f5001b73ce367d52916c042c70ae0b76bc111c89bd8d59715e38f62cbffbc50d84484ac20cae83b61776ee52a81a1e912a3b2b6d07b0419174a438550cfe2ab510879b0561855822efc60d5ed34336b1017277df1d55a848921cadc36127fac7f863cb0929d06341b3bb68f5788b9bab7bdb218189dc41f98f5a3814788067e24be3802328eb50143b793c70b53e9bdee5c53713bdd5ffbb0998954eb971231693633aafe7cd3d9961896aa59980ba0221a04e91b3a6162f5b28ed9b1f08f4f7336642e1bcd235f10eb827864cfeb26718b2381887a75f2cc8663fa12899ae0177d5b421474b02b9c4a587688e2b880c1efa4742e8f250e36ab334c9761f39aeb545a8f291afd85d61eb2ee8009a80f878c46efa0fb804dbc4c816d304efb9a15e3f8432f55c3fa3dfbd79c8c54b1b1214be8bb9479f5b9deaa807db09f0f3a5dd41081e74180ce4e0e7355cdd4148bd13dd33c05086c62ed109d132bd2c19e9997e0dadd2373af99fcaff98b168bbfb5c3102020157756904dcaf4f0e319cb2e147287f5f12293a718364e3b656ecc936b925a1d8b7859f0b4b56d05d3792ffb15df8608a0899cd6da2125a48820b8d282c5ddfdaf439cffc6883c0507806a489607a210fe579230d72a5c12b4bd6cbb56ec16daeff4530f4704ed855aaa52c8a19a108424c56fa448a87700d8dd8fc30125b5ca24e78b6074711bee39ced704fc2217e46192f9a4d3e85f50fa2d3b7a8f1ebe22a9f6428aed2983773f4290b4a607f61491ac007b2df0ebe57f56ea2a478150f38184e9888db30c4d71285fcf04870a8779eb1fd652e826c68216ec4c8215f869a7c6e0aa4ac5f1e4da5d6d1a05a84f7cd054260d85f68b7e68332a5f29698c8da2963f77c623d04361ddae0f25b19a46aeb7376d263cd9a993d34f9c809b9973b7aaf1d5d7428043c3133122e812992bdb1d46c44f49a4d0fa60a70641f588d4d0e9fe7fda6fc06cea35eaa9e2afaa6a3ea3b8f0ac31fb51a140f8c0c53498ca6cd544a20ce2343c64c02a8985de986d6dcbb218ed0a89d3b8f4496401b7fbacf86bff28753c64c195f3240885e5efd438ebd3cfe869ca73a57d488bf7486953810e5db1b08742ccc66e9b1e2c3d5f114404e08e69093385d9d1de16a81d7bdfa62d3d33b69eaf63a9316c8e585ecf4650beb9808c8e31c3b92ea85284e8c48448152231cbe96918948464f1be65cf14148a5dd24a097d4eabc0bdf832fed053ad7cb8aec422e903f675c40dea1a2c563aaac3b3d56d726206b89d241f02d1de992f815e6cf9533cdc936b09161a0985a8363458d2b75cf6af87839ddb70bb34feb2016d70f718c7458ff1707d96bbac5dd26acf83b8f0a8492be4215374f86ddc0e0ceca5d58e63e210671a013ba084f59599d680b6755d11090aba975984ce1005738fbe30e401182768185532383c9aaf9d720985b94b612a02e0a9be035eebcae86cb8fff3b74a072635f3a8343bdd63d2b1bc15b98728bcea239a01f20d03f076cce9128c7d47f48c137127823b1c6798f77521e31b7da66195b7b0c68cb10c3205575f638a0903d9e14d99252ed95f61975551485874b2057fe1ed1e962e6aaa601ff7ab79b5aca23aa3d85099653b8fd0e2a289d2e6a41b7ced1eb8cf693b8d8e7e3719e1e72afc8c3d8955f2ed36893f2efca2a26cd07e4690e89a935b06e71c782670576c7ccb871b1c588ea00ef1b1cd6ab890df9f2d33c75280f85f888d2d2f520220b32c4d5a86d38402e1a0275763771eeed339e59330a0178561c38c76e1bd14bd93690bb5a8c17eb6850a282ae6769652e330bb31d7efc58267abc5ab67d695aa1f952be4f7ac80573be1df8117f97df4569b43df7c7db98404b78bed7ed5e6a6cdf165900f6dafb7c2c4f948381de7c6d7e3cddca75a0e58d60ce67dd9fd1f22d80e264ab3bb446c826332cea808ada2a2522febf4132bfa01d97b611e62bb11608f328937487be45905247f605af19dbe281c3afad9ea3dbbc28738de5d4987e9125531bc38bd6f51c14bfbd05d4b7abfd644ef31bbd16a229c5da86ae7a702f10ffb37fa1d4a301dbd5c0e8a4c512cf789fa5d15c9bbab03078f1ee99fbe3a0034a2893a0e4fe062973df83221e7c8206a1ef7ab3e52921c7cd74606072a55da67a80225ad049fcc7e0a4540f1fb0ef9c6698a6dbc94673b13c81e335e2de6b694429ca1cb37544d4127dd83dc9cf54ef5c91eb8d9c12c3e47421bc0ba48a7532e0d087d8b88f2a827c0f63db3d50a74a9b4adcc4207748544a7129e83306ff844a9a7114469062f1205a51764aa9e75de90174e3258ef8b02f7500b0e6bf54c456c2589202520268cf2b16aa9749446427ff2823c1e8aecc6486ffb03c3a3b0d1369c9e3c85a5fc83590f5c0cf0bbbb5430dceefb9c75d44354af1ec38a9cd65ed8dee4d910f9b9d2f0132d64daddc961549900c8aad1d3ec7f00c4c6b553d03c237177496b1791cc1622c646d64e2da20acd928ca6ae8ddf1249d748eac3f558365bbe192bc6d8b13b70ad0b3221a4593193e6bd6ca047bb8cebdb3a145f32dd2d31e8eeb125fce9bd68d1208beda9c941f49e0fe9a45ad377fbc64c41292583fc02acded66904f6be56e71196ac897b3dd3dc5a1650002dda4801efe326c17d357b09e058b1e110f61607ba32adcfd4ee48e366378444e999aa5285d8f771fd1a640a177b8c657496ba92a7e042b041d3acb8c8543be781d4a30f44391384420735fd721e4828f3cbf7ceaa8a7bc2b592194f71a39ee2fffbfd3adb23034b05d5157f7e12b1dc1c9b0ffddea44b921024636ee9fa4b8ba3d68131a6ffc9633c4b8b5ac0bfe7e5dd5b750f2c87839f8ab4d6143d9fc3202cc6ecebbaf70fa0b090db13048d6fd2b4e34d2d3956f2b16737d69413298952eefa4f600934f1a9cab1a4e9492dd4669489c3117375ebc2486d39b27ab4765cac410300df2ff7eb769761a2860fcb67d32e9a336838d0e5be0714f4a3e8c397d2ed91617d9a441bcf8d56d09aa050cdcd5d1dbdfa97611ced3b4c51392eed2ca7706c12e335e8158c46408a337457f1766c37a7abf0ba2eb13c974a7d81a2f4616f29331926ffe2563ea5e45d8456bfbb4ac1614e746c660567e7b8b9860dc05289116503edb2340641660e22d8f0c22a21badc8f3f1e17197d40059709511145d70e01592c401209ed90b539cfa89458cdb0e214ece387b348a881120cc1c74b61321644b07e10b9dcb6564424ecaab5425508d2afae4bcac7702d440a1c3d3b3bf2bf973a37352a9c42216fb438d1b9d25befc317a22716c43540486955e8ba00eb8596c8620f3701aca1ca99ef20ba426a3ace038f8be0de969d5116e2070ec4fc5345881c889419208c1eb79b960928b4574d0d133c444e4d845d07573df0fcdb86b48fc3860b95e1e8b2b3356012f60ff19430c4ffe7dd209d6976e449c07492604e31eb5263707514e49e8c3f0014534bc9737cd0832a18a993e5b6ef25c26510df3e32aad99fb80f69d831b39af0e18c160f51b93983fe1866a5182be4c6497f5a57e1620cadc717392ef22a03eb25ee64a475d4f7134b0f1ee4ef8d3ef2d4e894d60b711de218dcc538bd6ab67b13cfa79da183bde12c7f474cdf6c45451631f69a64e387fbc9c4b035c8fce38ee1f6de2426d7f0c1e94402453eb03b56d85ef5ac50ae7a852800b79ef3fe05a95d39c34cde2012a48acbade03bfbcb5f6ab0b0e064320cdb822b560cb86a97a21242df67a4ad10f877a9d526cb3b1b0c71821501dc77cdedf0890e84bce48a1aead035d25fa9e40f382d25a9228bab270748d2d3b1dc790d0eefe8f2e7f2f823a61cda8dca04cd14c270001090c7c268964b09da395bc07c31b6ec1c26cb7e3cc763293038981a7b89b7fc21128fab5fd3d265f3d5320174e19c8721ad861dc31cc93e0bcad3b0a38c75a0c0180a6b5978cedc4dd051725a83de403988974cfeeffb683e56e2c31bd312aa3e594d58b0fd41b85d28d8f82b6af3ce6bf8bc5ecafa345ee4a12e5c1cbb3c91cf639d3a0c69a5d28bfe6e926dae64a77459ddaf5a0279e0e60726fac6dc51e4191e4e902ca61ed488afe0036b0455a2f23dbe8a4268dd666c756672d8464c58213033921486880a5e910bcd391da784d4dbd1024363a5d4f50d265a6b3d9666507ca93621fed9267c70d257136c0e43cc50ede651f8dd24dac1d818ae1452ad1202ff5d24cd90686abdec7792098bd3bff8fb74bd1b3f4d31775c928f46f8c6cf68e18c2b8e8b02beebf25effaa47173d8b4f06827cea2652d9cab16491eebfadaf97328161b6c3b7645df187dcefb4702bd2c076574e305fccaff92e13d66967439a3cc52a208f12281c064554a1fa151523d5f826a71b0e4f09f17195b09e5b5346193d45f430557e2fba4a44c01f187780a8477beeff6d9ad73ae4b5a1e438c0b1c271389d63fc5abd8b1efa083563d584d234676879c293ceb97be8b8c1736a567ee602daf1c2c9643d422938b4319fc491ada68184c078504fcb535334cfc0676eacb6cfdd3efcca4dad7b0a8538b6dd09c3e42b2720e7a8223e1d15e0dcf802846a36d8295296bfd49140dc3a50ef58073348aa9b580dac81e0883d880bc5f4244c9ad9c9e0f4f94fa3a8fcbf37ac0ebbdb943612abaed4a917842f2a66f613c141ff3e5b5e150ff07d7f72f73b2d8f989ffb8790f7633f064092f30e9f3a169c8a9855a0c3a5f1864d0fca7a946c5290aa02f8f7cfe138c05c58d06dff70275ed259acba4e1d7b8be96af35ac0daaec17330ff97c1b8afbba2373aa6e1e4376de1e14405ee6896d45302622e430eb3b6d0e7b5c540d9acc08e0607e19f572095752c937369010ed579c79899d3b04b935c8751a61d91c06695cc993c064fe8fd3e92b7d6a89d9a663e0d55026d50578214b3b38514fadb17317c43a1714755b39de096954d5ec23c80a0379e9e7dc59d57e72887d899ad63614c2d447169a6a58b13ad1243b6a3732075c61c38f9bcb6123c01919c40df6e7fffb87cedfcf3ad574edba8d1d51c1ce1db0af1e152e46e681faa7587853bb0c229abe0ea7d4045308b175f03d2cc51589b03415262252597a107556f0499364913e8267858e66e6359bd457f34e7cc61fe1dce55482e7620ef915e9d22800cea00e31aa1cb3cba4b1db5e81d3b9e3b7bbcdd22a213c33479263c634931427686e7c3f12e02e7bf713b4216fd163135d5458b450507c0403d2ba706623f2bc17f008f2f594aeaf38836d63a9ab766b437aafa06de4459e9714ba475220ca34e5c5c31b645c76103b19419931f363085fb452130f345b3eb7260d42364b214caabb47ef499a52f6e67aa8131dd776f294ab7109240ad5d3c540774da7f44c19db7a2c073c4c285a4c4d9cff071fc8b9a14470ad1e39858066334b6e3f00c04f0c4673bf585bb8601f0a5dcc03d3014448c9628bdb2256622940c2ced6f9e76fc9c0e0fd07b0d0776f4fe5a39f12e6017362d3a071efe9da4600732eb7e072ef176d33e65d66238fd126ebb1769ba50fc75ccd45b1f36e39dd73ddd9c05c0029b0fb0efe076cebf6b376f053092438d649bcf42bd98b3a35d29314ab37254033c30f7913d1455be06cd4ba2d0fde2c6be4c7b7c5ac8327f4842e786708f7c03d511a9530d76b3bc35461352a6486f3948fbe039297c2529a3c93d7844f83b1ff54662eea43fb3905a502b7478f73fe9d2f5cb3082d5c7cd0d9b8be29fa28a00acb1cbf5e8166a09b83ec85ed4a062dc4ab5b2ff5934a8b53fcdd969f71bf3f89b44551149ccee3538ac1e0235e6f3ab2f1ec11c495118290688cf1f35fe06fb8a3fb76376ebf0b03d8b9947c3825413c0b729e714c153abd192a430aa20c29a4945bbae58b031605a876566709f2b8bcfbd218fd4fca5e24f04a05f93844870504e7904e14b67ecb44db3a777f9d177e455e514b36e81a17bfcb934da11ae72812a4a52d5610c299ef65ba189e2baa5f57a5c970625675f02106b9c87e6de2880a9edbc1fed0ff06b286c477791875ce2c949f5d9c03ff75cdd873f075cf8fe8943f6580a70824a411d6173bcf48ff8fc39b7310cd350096a9ed720273f5051d82f5817d4a92c128cc3ec3e4921bec46700363df181fff92ad04bb0516e9442e5f6caa54ebf7b294067ed990a7ecd21487c8b4c993754cf995d90b6f4a4dd0693298a4ddac1ffea4478a258b7b12b8a982498dd34648cb4a3d00994d34a45dc04d6d2d83a45ea29052f9fae7d7300c7656d96ab7147ee7a007f98c398f64c86d7c0849736b22d98389a22274f25121d2a1088ebd05b1ecd0140c530d7cba98eb0c6a42def624797f0f81e478e2f6b3d271336624dfd32d85ea859e3fb0295d4286e7248319f0b0a2db1d1ed9b083df69af4f6c649455ee04b7d4a3ebe3398eee9cae62e87a07796053593c3b11364d1526069d8f671bcd7f562cf9fa83aa0d8256ccb672a046611455623fd4af1a2bb10f76cc0939aad0f09a466993478e582ef9b423a36aa056f5024b9e3b4af2091bf5c7f51ba49802287212cfa6367b6d940852a98c66d588b4325cba0c8ca90760e582b55c47aff7cf90b36445b49f5adc701d89e1718eae0cfc0843b31fa071359674a35b34ea94c810bd5d50852a6fa00d4c3f111f148a6ff5e5ade4c23ed1ca4645c61012ff277db46e2c34fd9d2c98f472be21327c346cbaa32e1171225b06edd0ce8156bd68c967bb8120586ac264ccbda14223bdd2c9b906129c7ed5871da486ed79e95338610621cde311f4a6916515e692d347ff478230aa2b8b6832a44341b3d7b2533a01f127921752ab00642ad26839e3fe7e571fb4452abc473d50eb9dd9bde15e2459a88699a69a33c24cc370078c9960e6123506d130df8e3acefdbf8ee7dc57769991b1b7a7d57ef258d2f5d3baf4d71f9cdd78b9e4a9300785e64e8eabaf7487bd78862fae7945fe620ac1c0e693937417b574b0db2f0eb901ba0fc7467cafbdc4ec4361f032efa092bb8e8deabda40d91fcb267255ab2f0d43745b0497d9e8c37210c8ab17472c4d6b6eaa546092923e7d6306bbfd6bbd2c1e46388014766ecdfd31d0f4a28c2368514e3c16c572bb4b6f23935ff7b8c1ae2eeafa6cf7885cc4a37e308ecc2139265cb0e8cee616d0c329abe380085da1d936a25496f1529c537606e52aa959daf2110ec80466c6cc5ae73bb4fa9a111bf4f116de9b068fc51869cb3adf82389207c8f210ec3b8c9732eb621a1a0ca0a104e40258cfea2a714f49b86b6a416b810a35a5e4059be63baba7ab5d8531dffe68d95b402898cec6d1204f2c382e6a7f665d6cf39e4de46775362c86a752f8994f52df75d2b788dd2a2ca830bccea6d134843a6fb97b10e275b0496116aac15dc11cd6bc37ce596f2578bf2efc23c321fd139a6b27e7c3637936c312ac1e4e34182821242e1e32ac9c973fbf450195bcc65457fcdd0f0507470c91e89878efb4bc95ebe243e0cfcb47bed8440f38bc8e19d3fc85adfabbf7e78fc0eb4e4662202e101d4212cd28a8163e25409eb9e8a45c54b16f218cfd79aca23ed19e31fbbfd2781c4173e574a35c9d41b331c856eee8bc4adcd89ac88e30984f17eabcca552421d030782bf68dd3a64939dd9b91d9ca01d3eea5c262a04b2fb13a3b2a91f7afabee08ec7acd63f9833c5fe90e6b63b41612baaaeb18448164bd048aab4b15cb8537f02ee14e418c411e29ef3e65dc2264adb705deff97c52ef25c3b135362008b5c79b56aaa7ebbf6ee0764dbcbad557a3704b815c3f8c722fd5d4c6fc25a760ac2f2b11bc1325ef1f4e7c6f38fb65e7dbacec3539eea660e89acf00820049353b17beb55789f3f8ced2a72bda08a67b0094f7cd7156b11cfc3b6fa4b001a57d6329673afde82f51471576bcd13564f23e5b7d23eed8f961d4b561d7490dab72e2d814ba34975d2bb4d2b41953787408882096b62d8391a51ef6a32af05238a4145277dbf0dd1a821a94afb880e33dc471f3a1b7f1332ded4c7050ad29072c7eaca39a5249a5c628d83fbcb2f515d613b5cbf56ba3eabc7985c1bcd29e50a7aa5fd297cb9b265b5c293e280d48e92b5662b22d5334b6437ee1aa0f032ec03f190b0794c7c2af342ba3dc0da0406d2381cbd823e50f77ddbf0287f5e2c3e127a7a9c5fd3c5e88c537ec0f934b587d83752c0b2a00ca6f6ec357af140d3c5b52f11ebbabbb3bee374ab7d7ce3376d50f62b9c7dda361323fd1863e147c7907669765c1ef78ef25fd85cfc77f75987460368a302a87b65d3486a1a2880d7c4d7f394c25fe3500084fe4cf0ac60833217444e5a123bed778ffc661aafd9dffc017bbfaa16650495ebec066f8947dbb8e8f1ba40e1377b28f1447c1b4f2dbda698ac5ad84a8968c4db41c2765013337b139cf4e30e2a3f493490b9aeced70818ea6e8ff6259406d34dc2471363554ed41054f7d82dda62659a2e7a1e8aa9d6d0ea8fb3969984b03bd391bf3080e3cb7a1c40323f4d77ef0106ae3cb1ba2740fd9be96c3386ef320113cc6178445f408b142c672d31a6626a88c47d4fa499d78000e4cc97e3e318a317db2e9132024eec015f0496364193432033c70d406bf95819dfcfce2a9e2110763290b2c89adc52c4bd2c8c2ede430dd62a266b3dfea7f6b0bf7e403668d1232859847ece57d0caead87839777cc67ca85649f95ae3a6a9d1c95c4a9a5f10c596c59df2ccab34931fee6aa98af527c8d76009501f4ca535b46ea9a82162b8451596bc2847bf4e11f4da0fe9b88eba487469b4eeb13a84e101cb5677e0a88326923b116b3e12c2c7044f4d266d7e1f66a4168ab988a2a960ad116ba23c93d914a39bccb692a8754710c2a02175f9471a50e29ce8c11ea1114d3264d874184e5f1b1ab2ba670fded1072eee5fbe6d66b1dae1d6500562cc8a2700ea6af91397fefbeafdc1b0af198a83cff76c2d0e5919899fd464f4974ea32a176b14a58036b791e92c598affd86db2458b00b6cbb9a4b9882854c8926010955d84f63f779b7cd43d0d6547c39e58a793e730d86ea3953e9bb0aef59b9feef0327136d3ec1e7ec846c2a045eba004fd942650e39fc45437c0fc78793e00b24c3f941c868c105c7b1676ff887e22727c74116ff245de84f36120d25081b482699e7cee96bf0408778cc49ab3b48c4277cd20ad34fa1144badb237538e8cc7b07f52e1da439b58b514c3d66dfc2426ad0ec91ccadcdfe9a33ffe3b6ebfeec84b7dacd0eeaf77fa65bfcb31310856568e0629b464b6fafa7bdc4b4e7bca3b869b252cc4ff2b084f1c124366ead09740212fdb5459968f3033e10493cee9e6ac50b37ed57e61e2ea9b8e331a9ffe48ecadf07db861af04c9ffced5cffdf72fda2a0383cd4fe8e525712fa1efa03c38c550e6bb4726621162ff37b6156a9d98b51b9df1b1e246814891402c7aa02e3bab475600dce7510392f8a717e0974070fa8bc855f060db94cb42b85b744b97df1f81dd8c763a43319ff5d0dccc43bddd5a3ae895786c015fb43f96071c0d754c9a8b68a2037d146c4a27b9d471bfbeb2c7b7acbdeb19f4e7ddaaa59de3b481f484110ae4d4e88d714633bfa1bcbaa0469dd4c17d73cdc5767d80eccb1b0b229e150e841a6d0117880e70f82b1b46c72a4e742ef69cd3d2c20f2d8e8e13090778af0f03f0e2f17b75a76fd6271f12d7e63fbaeadcdb400a090f98e75f39effc8a5e850b289cf7bc9262454732cc46dd75840763a15ffa39407b703e04b16a6ce390fd3a893d24e52c6d25825e1eb49857931137040966832823e03c4afde25cf82f18327a1f0b1bd376af2ade30b7f9fcecb0f23680c4a5b8f91ff648be108a75b337e03c53a0f5c8aec6a042054a2ba4b323003564b7eb9df21f5b28c633050814a4031ac7dc90b4ece44c53124ad3dfc1a1bdf38b7605cdb3b342afc7bb0be600c782b9df4e78af4623b2c992f51d8fc5053d364a66b613395a0e3d698f8d68936dff4bd866a7332e0f9162ad9c9c30e4800fd8ee17d193a9fd4cad75de4d5ab0b48e655144d799d5e8adc42e38c14a53fb26124d433d56f92dcbe6f1b9cd4bb2288366b94106a318ae3a2a35601caae5fe0aa4b1aa3cfcfddb012dcd92495390eb1621f8e0dd9df64191a2d803e399831b5d592b24d8d8f2e43b46132f46e46e13f9e7d26f8f3be8b96c024e6a6c6081b15ae7f32c2f48d4a90caacfba765b95c4d2a7dc7247e9731032fe516cc5b21692580dd4033eeff54a68020bc132621ab353871efbc1e42b18eabc7a633c50ddba6d618e60a86f2324461569d730168156bdc9fe992adcfd5e445439ecdb3738d4449044b3de2fa273136342fd76e0c4cfbaae8c1f2753c31e4de94ad22c052c7beced09603aba4a2cb854916bec5d9aebe57ba212843c6a3a9ec1ad064a8767086062f8064d8c41021e1495337eaddc1ad7f4b508b6822f978b4da368b6521060695e5f5322ec190a31c4a19a39468f78c73c58a85816dad3318b1a8c78141b4a02586899d89f26dd267c25fc7484cf664e298ffeac799e06564386ab91a93d1511604d6ab347532a83a0f37c8737b0f2c8241424dfe7c03806a3b3d25bc6d91e51586fd095e2867fbb2c9e32b2fb3c17365586a79e31e09df6bd7c0caa9460a627e04fef8ee14c7af11bf03aedd34edaaa42362e6f5a996736687ad80a6182c62084e7f47c28c5980e7f988c0d7b7f2042d7353485933f89c58c1994a8cbd4f8f90ff12d17c04655fbca2683cae962d4233a64f474762ba350adceae8c2867fa1531dabe66ba4d9f4a238042a9d2d51f6465e29fefbe677e618d760ff2d5a83a032a5f41d3a659646463395aef03e79feff33d0c7e1ddfe9a60f3c753f5fef0c820020603196f1bf470a100eec2a26a0788b285e7ccdd7a54b3d5ee979fe863392b4efabb3a1517fb630c0f60c6a2b89924873c00fb520178c617b99a0317ac9d62aea4ebe98af61e2ddf1230deb8db976f3ad441d17e1eebfabef1c0132546b346b60e1270048309e21b0f9e0a49fb33395bbc4e2eddf1e190f0159a9c19ef618e669cb120a46a2439b88f0e6c8c9f7fc3932d270a6dd2c40f128b7a332fb650dcdcba9a7374ab01db219b6185652ac28ef34cb76c23ee59f4b5cdcaffdbe36632f310f5473ec980676d5349aab0b8317069fd89811b9d57ba97f0ea8af7ca7890edf4fa9f79152fa4aacc50c29819d304246586616d9c853ad4b4d6448f387d2b90ca3484a61b7ad970d8bbf7c2b4080e993cf1277f85cd2cb5518fad79a7c140ef6eb0a9eb36ea6bdfdb1c72b42af59961f817ec7a18f8cc02bc992c7ad444219258633078297e24768fa7ce0ee35fc17ee1202eeaea594c1815563ec1bbc6d14fefbba15902199415b33e5cc22cb1f5e87f4773d70a1e0edb49a44a130d16cfdb7730605af0576c12a65f358536f2fe89c6e59109ef07e543e304f2dbd4901bcf0ddbba51560f8a001d794289afea7b37ea08b94b8d2af315b960ba03489fa3d0eccca06daa5b199e13ad1a24601027523c79e24d7474a3136425961daf5227731ab4b22e246c051ad801ee6ca532b7dfc3ef398eef7ec9ded7d76e29cd6c3976d0f9a13ab97aaa8d3c1b9584116bdbdf40db');
INSERT INTO provibr.stored_pieces VALUES ('81be733d-6e93-4e04-839e-945e59dd45f8-1.zip', 1, '\x20f446a7d7990aaf24f6e9385462adaac08f93c37b5e15bfb602b0d99b23ca3e9d3a11eab5c7c2bf90ff072d872949142ab0107dd376ad49851ace7cf528af24139a6bd7ffe749a085af9e368f8504a381d9d60d4d6f8769f8e6c072a5d90e319c58525c4b70460a78f6d1b6155cbf2badb595618435e3fdf909c7eceec2dda0ef23417cf9216ee6d9d611bdb2dadc23e2d3417f24a274dd5e86588e222de2c7cea35345240a13734bd8e24fafe5424ba298f8d02a4a229eb59f3240aaefa4c1e9d7f256fb47776258620813ca8d2fbb978f7115ff63948c02fe96db134ff1e2cc9b568f7283e11d36783a170b56bfea80e9395b57cd4991749d14fa000b5c20cf60c393c3ccccacd3972de93853304a02eb466d7b393f3175cd3ab682ee5112cd490f1a54ad0f9f1281d93842b39614ccb465ed5b642ee290af435983dbd25d830c304835c49eeb410c2e3524825e5ec15f34010ae8a0212a16834efdc0fdadbe821fb0f64029a0fc433ef65feae2c0bf7d761e1e29df47a4a39fb3a968154960526b13d26b8b632b2009e7af6218bd2c834c68896dc11820fdf0fc2d7c7fc623442cc90215f1ad6ebbb319780fa9b8f7042d75da542806092d9e84c4d11ba0be8560102d18fcdfe747d337380078f3d68847558c5dc0f990b90bf98263aa943c7b87b991747db8a730bd9f1e4cd81ef787ebb07e7c58fc14cd1610f4ad807e24237c4ad12cdb52323559ebb7d00b3088bbbadb790b18f54496598d4e58a6825c917239f898b608ddef20c8feb2acbce508ad40bee38987ff3d7eb4ace2ac52d24438d5d1c186c0c199db95d3c23a566039af02addade62e583f28b06b852856da92aa7e5eb29bddc7c447625d841fe288658529430b8e6752adaa63f4ee3758728c6de5d605d5c84a59ebaa3a271895b9589401edc0497ca974c2da12acaa1b90150f7d042881732f8e48916b5dbef1b53f9416ecd31d5f605478c46b8a0540efd6a7e356b86fbcde9b8647b4c1d8c15a95674100fd3f5930e1a6284e4ab2ffc2319c0eeabccaaea65e6dbeb91afc19cf68ee9c0f839c67d6bd2c913d89f191c67402725d8c0ce3590a274ffac9e3963098951ce2aa1b5635e94650f7632807d965e8e83194d220661af54213f92da201e19332ca4d2edc97553889d817abf0231a7ce110fc84807fc5a35b0d34c11b99bd0580a165fd523e33ab6b025c519a4031b04923f78e93b964df7d2a392fc25369a5239cc74d24bfdb19a488fefbe318c1dc68eae15d3ecb5fff0492ac21dc424522808e1cd71f5ac7ce4e756d84055344642549781b536a1d08a01f5da761da5aa691f8c7537d48a8975b9b3eeebf1ff7712768b5f31723696a01d3d488ffaa12fe989daa8a76a04bec390c87c2615d518531bb8c520073850d0d5f834fdce59f71f4b1a416ee46aad357eb9b6adf389c10d80a817c42c85f99915bc91be6d86bc60d92201649ed07331f3aff1a712b1e6a0b67a4b0692fa6add1de3c557ffc6f84121e196b6383e95c6b4f0528ca05e29fd5b1b05a6ba78d578b1c9ea0ad9092fedc6cee6bbc6df4253279ae1c5d9fda5afd708c3ceea169e22e067edd517d505bd85b7045a1848669075cbbf4ef969359e74d2b1d94816a73d3f57fbaddd266986b77bbcd66045c7539513210c6c88cb3f5014c44f6826f0ab2de00ea8b62182989669dc6555bbe26d267b084e812d1df034884879a6cd696d6b01f02f6f36293fb7c8812187ccd6a51186190b3deede9ecc334421bee6e89cc4b13fc25b8f6e868f79a11daf9fbcd0c5a3241335081b6b235de5ddcf0f19226c8bab1e6644db15aadc56c7383793d59ecbebe87d48b5961225cf3886a48da16a5ae9f35ea4b4018d91dd10fba0b6c3ecbb579bddebac388fea983772e5faadaad78d8b47cd43f91ce3a914f77e379f72bbd958c5a679d3a27bdab853001e399be14b24d01895e7de0165f5a73c441b64c1734b6c1dae7b08862ef0c06558632e3107fc6c3b10d9b93d09c595d64518882b31dd637e17f81783c981cb3cc1f734a2fdb75d67cf5892550d60081073f786e854a8c0ecf8e1acf5c5cd74c83de1554c081aa7110db0f7b3c875df14ddf9ac53427d9846c42cc4af156c514bcdc895f0936ee12ad1b20b497a2339ccb5f683fc03008f6798af8068be4b41c4bf02fca8627cc992f5c26a7908361e4e0ab1735dbe18ae1ec639b7289f0d78e048527f3f958917d50cf85c5a876af4206b69abfb5f233344f7c5363f48f9362b3c8866a53b07013b4264b4a7d331b8149e6add04379a25b0491c5916aa3f842e196b98415462af069086a31bc111cd02f4ab53fef5e15c9ec2bce737445f16cb77208a3eac0df985a3a9b10ca766d848d31ae12c1049fe01f2c11604ac4aa67bed77be6f42e0c3106368cab8fcfa2469438dddd51fa4ac0d7b0f4ef1ae483a34f38c06203df7c5f35939a1ba59d0d175b6dbaedaeb35b1c5c0c075047771f1d0315b58634dc4baff7a13ed77a886830df57b4b302ccc5cdcd050fe0b1628409d4d316ad27b08f6a19e4592712f6b0234eacd16416471d1b69ddd89aeb8f25d36f241980bd5df2a375d26b18f5b3922363318ccad60b36626d34c169e4248d38671cbb058a2c434254df01aa94bb9809514cc7111fdafadb87e84bff846d09e0d959d394a85ed1e8e8d270b016e0a3db915a4c8aa28ca0f3b786c35c5a6033533c01e033c339cdd55d702430330d5f654b0f6f1f9e4c597902482ce5f5d38ff9c9b55df09052c620d0e432a64d86bdb6b629552c242b39e88a04a90825e843349c90ce831699295faeddc9c6310e1330be0241e847da2b4a1a52b8474ee70810c0c03f5e3dd7a45834c176db312684762d4af744aae83c9ebb73dbd05f3442e6a50d8618161ea80aff91e08a7061c543c8d744df01df661be78481d68f56960462de5fe48258520d36ca380ba499a6b0eef6f0bd0e9180327d60ab03d11c5a1b571b6a46b4aaa4b33841cc9700078f13ca5995700c1b41efe8ded6e29ec7c43f57b84fb78b47a819d54c71c3528466b984543c2b9b4012e7f755a50ee1987d170810fb65a8b9ac5d53657714c5135f00c2dc0a681034c74b16a4cf6953d4920a3c143ec321b565be6bc3dfddff848bccf2c0ce20f2210e333ca369bb9acbddd8a029cc904f1365aa7ca4f2efe43906466d9f18863366ba2f62b6fe55f9f75b7efcdab702b7bb05a2ec383a1684bf75e865e74fc5edb9fa2fd3ed6c687626590ecebfe3228e66d41328f8403030ac3744b5ce9ebc2f892878e040f93995fb8beab6aca6aa787460e84538c60bca81fde59956a221fae0dcc3c59de8b9d7f172e2736ea31a53d568a23c0d4302cebd58da4957e918ee3e5933718f4b2f8f0dc12cfc648e6d4f6aa3620c1fc421482b8209a8d831464c1bf6673b15ff8d78f89328da47ee057082e8f4b650e5929f3e840f8d4133357936dc16d7e026b1e10b38fb1b6dbb49df6c2683a1e5464f8575fcacc466cdf4ff7f538bd7c549d121a8c4c28ae5f18b7dbfd52b833419f4fc84aa12c70b379cde44d91c98c7469ddeb7283ab05caf5dbb6bf9d9fa425e0f73499d591b78ae6a1fdd35e3886bcd0e6932ab27607aea7755f5272274a5c4068dcc4663f5a2e6ead05bfcfebec2f10f3e41920330eca40f2b52c7410c4cb8399f61f9d1501fc527ae8c9c9370494f18c593955a8492bf46fb0ceeaf43941e205a994cb62e3ebc4f29e5909674afa6321f61d17e36bc0fe0a94823d11da6801bf84c03d373696f66371a68c6bd91d175a8dad385b762e0ddfdbe69eec8b16d21d871219352a32ec3d90be974670e931e74a9a7327a89f77505a99809d8a79c29c1595d4d1666ad96851569c6d740e7d199cd71e8ef0e7879caac9d23600a4ab095173994ea23e103d8963204d686b7105f33d1c61026148e75029e4ae1b4d7701a60faeead76db1bbf22b38c6233e9967d79c8d1e9dd167e0a20933bbb1ee3d22348690d544fcd2472bced393d961d4c684d8b4c099814e315d6255c2141349b9468f6ccb986b987cc4b88fabf7359e586d893b24e75066bf761a12b26354bf0a45899bacd489e82d26db19987744a4a0595783a018536d62a58003ec0fb3696e72b5d208c9c3844902946aee4a8a241bd70f9d7063a2e77b1c60ba54084a3751142d3e1a2b22dd93a314d32dbe2bf3998e02660791eeee1ca2c08631c6688dfce0d08efe07741e101023b870f6d9f2e7a0178b0394c13733887f4994f5fb1dffae3643c1aeb030780ca3be52e73880fc2be7cd791b6d56fb54e7be1513265158f6c97b1b9b148e705c108edb89ed961111c145b6fc28825011a4444fbcf8710a35fb77dc462ab85d7212ece81c61692c34720556fb7c6c47a51147abd7f3ce466a37440533876dbcd65952ba1b154b0cf4a0022218ec0a0a8aba5293e5af235c9fcc0c9b0374067c2530ed7c08d292b5b4345d422e37aa5b959646c1744db2613634b699213fc4d3fdd7fd0428659b8f769887ec247a83c6a85ef8947b4ceace2d5f34ede60ab39ffe6eaa6856d079fbd3c1074b7b3a1f36993a2a2d9f7c8fe36c8e0524717ec0ef0d926a29e9ef26800237d35974754895d608a3153c0fa910cede4626611fb1150a300babd3577f2725a177a399a6a4d5b3aa34ec12ec2f7d906cf661382ab024813b90dc4772cea7f7d6d1476b1f1b8018f0c44ee01f276b8e38a5e10d3f5ad78d8e6d0943bf746aaa52e56e386dabe8ce4f5c3d576c95cf68194cf18ba4d57c83270e191958674ec794239b932800e6be4e368d0b588f03f386fa704d8b832bbecbff535e243abae1c1d4e916d955b66d1d4a03d5950ef34958ca3813928cf5d7fcc4bf10024367deecdcfe27e19aa0718cfe6578bc444a6f2fa37767eb14b5eef2496f233681fa7c0995fa8c90cc94d40cbef339dab56b9adc78cf738a012fea3b51bb8d039c24cf41e25515d105b10b6a8002fa3cfd4f2b3d11fa1093bb5840f828ba064e20511ce02e32d887cf2644dc06b3458922a623f648ef98afecb98b8169b603f01e7c89d80ddbe3a6888775540142f4b9e301fee7f7faef5dc175eeabd495ed6b5aa610da2570dd7b6bee0eb70bb73646a792f17370ac051d6d1b69dad69be644086a67579909f544ec077b9288aaa3f8ad66682f9d4b3d66a8ebb1581eab0789763d80951ced74111e1558ce3844e448021ad539364c4de50c4489b82a6eb1fca6b26a54ebfc7100f9ea41f5b5b43454f5bb078667a2ff483fc397b5ef3c2d945e20344f83d1ba6d5d75f3f4ae06528db7f013c0bee11c52f7392ca94b284d6c58988fecfe40171871d53d340d8ce274834cf714498da6fe1e92062cf36e1570144332a0e2d6f748eb5dfe85d070cd8df18541865698c4d959f9c63d21afe7958baa8f5da1cc302fb101bf2259700b7bd5520654942297a55deda0762d48f0ba3033453752299d8a435d92f72ba8a38e8efd4ea2bef378ec66a9625b271e81338b651dfd07a641fca932d31e39820001ce110db3cde1744072add57f92e4cc6165f12b58a9c33f22bd36cc011415b83a24195d49db83e2cdbefd968627fba71c4babd97b8f94002298f71fd3ca365f3fccfc056078a7c85c27295ea387b8aca8e1b5f6157361ee7758cb58fb91d4c53ea61ff61fbfcbe7e5f31aa2dc5751638b1093a877b67fa97b08ce064bf5c5e38a2f250e36194ceff79707012a846c1d3f171d539d717ea0f987874bf3f918d2d6d20ad96b5c4295e0e98e946c3773f4e494c83ecc42ed3c0de61823edff2efd70c75a5127cdc8a5870f16343794a2f8e946ad1be3078a1f9b0e989f1564fe455e54a29c6f361bec9e93a0ecd209b19d0d4c315a9d810402de4962309e409fa5b9cb7e033af748e963d661979a23cac39e5a0005a337055a275df7d6a9b78e9450dee14c54d129a94a6e0aaccb8f911fc40df9272b3579b22f4a1364e653cebeeaef87a9a6d2dc860cc8496f0bfd70865e673312c9feff789f67b9315d712b0dd93658bd573aa0d9144649c86fa9b2c9c7142496eef447560c33c1d7cb2e9f86932a2101229ced76739fc880b9dd86a7773bb0116a4eda0bc758fd73d07c1ab5a7a868621b7c63f3fdd6e820a27c40e8049ffd9f16bbcd12601ae03480f071d3e8fbad20da3c284d34454d661012a522f7b9c81ec039fd7edfac57f9f62ebf1954be0106193a3f42bcfa11ab4978daa7373a6cf2ea0a2a10f05293f33a83ad6d4cebf706e338e9abf9ae72206e268ef4c737d3f96ad115186c902ddd3e2cc5880c4b5617aba882f55dc61a0aa2500bc786e321523bb26f6a205b467080ba9c75255f36770cae1042133ba7715a2ee901bf4a5bcf36d09a80c76bae915d76874d9009b5d27581d3183123889700655036631be6bd4bcaf4b9530363bd29e02438b2dc574db58169a2fe90a0ff51771efe5b8ebc79f15a0310c1bc15eb1f04797401d400e3d17121b8828204a21235734ae6a6ff6a5f3f34f09be6b786bf27df8f29fc1365f0183fb66ba67e1ae1ec9a0d9cd6a0f45a7779d3fccded5ba1bb1cfdd61ec21b5f148458eedca628c000f64fc498317284789f3099da1286ab4380ef8c137e8ae0f87d8a055a51e69eadf39c140c79c72a542f2b2f4d79506a54e910e7466c4971ceb9ca123aaf5f055b515dd75dfc39d80eacab3f7a84a12f7fc0c796a62c1d35cd0d80834078008c787a5d076ccf66474513361ace696a15060010d10dd4a733aa0c671c32729327b15a21f3bf1f8189da50736a1e1a4b0472b2b9c5c39af8329f834a3f7b878e3a058703094ae0447a5da629ea90d97602730116ca8459c22743733d45194598d16645fb24864e051df4beacf4fa7348eda62d4f3e5c2f9eb76ee5e3c29c21f27685b278d925d3d7ddd4fe9de1dc66bc1beb2ac3de7d92ebc245b2d8795a97d90363148ae378bb7336c40df16e79f6235ff65e9b9b32d2c7eba5b39117ab51bd885439083c8b08bcb65696d40207bac653ec854eb3ead1fc50ebd95d2a1abb32dea3f466e2267ac5ec5ffda20717b8f9e0fc2ca3d9f455337da1afc227b26ac2bbdd7198acbd412e0ac02f4b6ac0fd780674162707ad2e86358fdbc1a29cb47296ff9149c728dd62818b716bbcf826f29bd5df67450fa526f72cbb046038ecb4c1b9234aa858a0bdb1fddc5807a7275d36a764f5c97009fde7f8c007bbcbc739a8c06bd2ea6f45a51b29836f5f0aa3a43da054fa8fcbeebd05da9f64a6608299719f18a44eae080c577050fe2b952fc10ecd81c650dd2625d8ab3cf342b36d8e2cd4fbd92841e9669a96ebb0a3c9e9f3a2f10cf88784ab675ddbde80daf3d4259da0bf331c0cfda6e8767f581f9ecd3e369477ee34239af0c9bb20e077bdb64ee0e7667bd747786ead05b246e8cef79efadbc3fd5b6835ad8a81b760e9fa43f0e123198daa44a633253a7abd3eab67331dfffd9d8d88f1ca591d92dda04c9a44c82e1718a6b0b326e7cdaa0e34fd9cc9ac6d0b644e23738e66544383cb1dd0db7fa9b82440f30f0927c8d8daa77bd134fd5dd9d3245040e7115ab8ac7d12b9833ad4525c0121f68d8634e79e08c879c72473c9a990ec4016fbe6215669016f80e5d6c5e1bee953b9149f2340e16f504dd644a19673b55e3e313cd3e27ed004f3e2720491786c5163feb971e99cf3b269aaa03f29bb29dcdb64dd3f8355f4752f745e332dbaa30da0422eec9b5869db0ff21846696543062a49dd40dd3314ceab89d8806dc50105b0f554d9c6b5b5992ff1e4dbdee42d4838c6589e72f56154f8a805796954e6d0cab785fa94ac65b2482a66946f3143548366b78e75b78c77bb057a3de0cae2129c08a759d7df931408f31b23712f47b1502549d6d3884670f36ef23c8ff06ff7a7dee748c70b3467244796b3993573bdc8f3588d9fd481e23902f1deb7537c0cbf1659181b5b361402354a8a47f3ad742b6828ec6cbc2f7a9fb617a2b636b2d984391d0835c5b30425d16586f03db72a7675eb6d7d5c2656a98de599170df577997cef26e0c2829abc65cb1198dcb4928b4d7c6275ecf259d91e73f225a7634c9cad98516a492552dd128779299a0f9d6ef7126a48944a67b0a220218d4e2e2996b5165538c611e23f6d2890790e707f1e83616b8b223f9981bdc35aadc45853552a44ca7eefea00a699f1ceda299a608af09535b94ec5f29dfd48d1bfcbe968c3d84f92299aeab1d8888f2d33a4c0f8cf47fdfa82bb86c19558e49011ef017c60377b9cac264c221aba5be7ccdf320724d273d1a7470ee3e206a4227594796119cb5b1c3990e55a473a8068eb24245b52bcdb769187e7e7d93f62061104b0839559317241388ad40028682eeb97c0c64f23050cbac9dc1c7e2d6acce4cac4eee5f21ee1972da0d95f1e8d28ab048e6c7c92c68c47acea6b3bf4df5b9b730dab93f58f34a5922dbee7a975b4066c38caddff6dbaaa778628d6af890d3805cb40a6d08df67846371514d764e50abc868f3423fdf2b316f82c6d2a2943719b858aa0113753590b422f46cf9736fa6bfca7de773789b4f4dd2108979706e9d9be734af33e5c175317d36c4ed96fec1b95a6332c99140313d72921de3c02daf26ac414accd8801efa77755bd38fd13148dfc1ed7dde71fff13d6d76f3375656762b1ed88aabc7d814e8b58d4fe8e3a971e1a2f7e178de94d598f85b4e0561a4322796b11e1e7bbc1fd6ef77ac4ee9627266364adfd29ad707f3cd017a4f3d8a7666994dcc05d7a6ee27f0ace0837cface90c5d9acb0f7bb73d84d94974b01fe5e1eeb5142d308d2a7a6955f684da9d7b547465055da85d7443e8b0c8e94ec77792bdd5ec3bce051de2193227d8cde5c4f5c273cd8df23fcf69912c2317201433b609722fad36c8cbce431faeefded0220dd007abda850798b4e85c6eefce305f828493d3f9b455e9198d8a9ddc438aa3acf58b3054c26be3097327fc3c4f42a03aef84bd24af6833630328f381729346d8a5b69237639793399abec4573d8201866ff93ee03e836b3abc9aa49b69df3259a425f6fb62be538697e8237b8b0736bc27978d899220b7b63b81305c32631deb42bae14d8dcf79bf89f7c171ab9bd8726691678a83513fae8755e4c5a8c8cf4f654f7b720456697134d38114b391322abc2b2a9cc9ae2a8b4f3e00e322203d21ec7e884395dea1dc1c8a61f3666058446a1e4325b25e250c72f18e5f6d358712a43a6a5bac283df86366208e45a87e88c39aecd7aa00a6b1fd094f6a428c511caf33f298233b874f4d8a91668fdce870c4e927b9f4b72abaab27f252c812113b529f9f4ca63a5d6b0e80e83c139fb85652b1c715aa8b94c24cba07ecbc132615c48740d07fed14fe5852de7a40c040997a5d03bb120942b6c9fb3ce58b788eb65dd95e3b8f355e4cc3f61d22e36b31ef287a21550ad7f70d29d349fd45a50560fb50054c30385274643da083272185a6940deac9e147650df44f1744e7406b32717e8799e407a35b8952e6a285d5223032be53b7de8074b6d3a26783bffde20648148448bf4f8eca3945aa746fe49a4407de20c2f2b763fa6304e21aabacaa5b3b335d2afd5df22fb67b3ca59772ee2cf79f46d7bb0de463970a5de919578fba94a2c85946c232fd937d034d34c39729ca7559adbd99606ecddb9ca0071b6e598999e8b2cad82e5cde05e02fa908ecdbb20b75d98a95dc8b4ef7019749c7468b84f41d4aeae106dbbf994696914ba248a428fca49994a989a838a17787dea52fabd79392f2062bc3fa8297b720f73dff93bec1b2acedc1b270e3cdd5c6bdf0c8af78446345fccc4af3a37db6675a141c53530033e1408b7a87bdd45b5660eee2414bf43d8af25f25c688a679d4064c4673d295e96f0617e5262d6d71a35935322f264fdeaa130c30f5229aa2a565aaed067480fa8fa5a80148eedf7cda63183560aa8f5d6e5f72cfafe9d1a67d463e57a5a0d706ef7c67468bc29be887a42c427cddad2871a4ac2eca2b2c257b311835cae392a2880360ae053568bed0437c7d935519eac57c541b5e2e4e137a919c3a5a0e4942e269d9c2c686d23f16fe994be88476ef0e84ad09a214a530301345913d8127a071cfaa9029f0f8f1b69612873390b9c10d4d42710fee5ae0fc345c6927eca5ad571631fe30f3c4ed472cf5eb3bc82aad2b1a2a3671d5dea4e0e594a26a7432c5b9e53d7711be32a4d66b4e7a6522c2a3637fa67a98d8fffc84b2a1e5629871db2835c54c1ae9748fbf1d3c4abff80be2e80626a8b0e8a9e80aa671f4ca6c3f26b2c0092e5a39a14a4830f0ac3ff640c3a21544ec32fd6a7c7898b542a736dfee102661ea85e18beaada08a27ee5d3b9a7cc14d4421b77fccd40d703df345a79423680e850faf9981bedb36374e7461d01bb2d2692001d03e229017d2d051e13be7d22afae91784bbcbfa5a0835cb5e645fe00291836f7b79e854a86a913377a0ff0d35874abe0a96e685a94b233cbeb9979806c0ed1211b3f36f70f2ec31b034719ff2aefcb8926a38f5967c3709e967bb13073c34d0e9ca968cd229266ef06cee6a65cad229bf3970a4f7cc4d5687ae68f85b17d03f7841343db263d71701cab75b4ed3180cda6a25e077bc46627c276f88c3a64e00f4638bb476cbbcf4d7094f42f7a4fefb4734bb2a60a55f337fd58cfa8b160ed5ea90c04a3e857b23f7cdb09d4ca101b0637346f7771f25f925ac5e0e8ab852ce577a41e83bafc8b90fcba84eb420635bf11c3b734864c44ca2c755997124bdb3ee40d52afea841ac18ec2ccd48fa3e751784f65df635c6c149e201ae2a7bdbf316e2bf4789b3e35f2fba6e5a2e207bd97f4a52fb88439a74de423444702218d254117d00f0b0dc2a2948bde9ed9653ef5448b529f36571816f3eb4ce22275c30233b57c138c5c99d3c15cccb940a0f90ec466dad29c5cd49c18b84871e74c82ce7071071e8acf7ec90f2ddd439038e782960b764373e369dc46b3ee44dc5512fda75b119a5b257b1f10a69e5bac8e80c0ab90ff080ccd018b7460c4ed9c3e3ad5a2709cb593ac32e6eba64e962a1afab805df1d4fda0b9384d4a1cc261ac7782f8f1ddc9c0a7f167e0a39a348c6ac5e292ba42b699149969c636dfd9f7af979bc63cd5ee3f314d4e75b06722993136432b84a55e62af4125c698681bb94c9ba46f965fb474ed52174b64a4b9bf5cd7973d86ff73ed504f34dbea458daf405dc0cf0eb6fa3de1008e5d809ccfde1f2aa36a2fe88278b6afae732dcabef4fa18696618aa72267eea6556c7ed4841b31721f35371d01b244edace2edad03aedf5d50b3247fb4a6c3c9eab7faaa6cb2c9ce2293cb0e2accf24a02cdd95e2e1b879100b81606a61566e80ea5214adfb88da63b761a77e7f7b4b81298382921aee681ce06af97d43ad9bb9e6dc2461d30a4504471ddd0a0c87c37e99a3d63e4c414d2d1e832e76990f7fcdc6e7e836134aa3b77844c7baced72aa0774d6b6a346354f615235e1bc64df06bcc181ffb1ed7314d7f66194cf05c6b5a19de502fb7ef2e429f0ae555e9e8c500bf532bb643df7aaeac20c90f79d316bd7489ef80c8b5101889dc2db307e51b5244de2fcafd85fe3e41b5a5f1fc2220d0d43e7fe89b286c6882809f314284fc7d74e67e4c09ddb8f6bb21813ad035ca929350626881c8289cbc8b5dd4d5821e7ab0922ad94e614e3b4437d1de1506d21112112596c0a6c74ab9672986b1414a82a6ab481871d655528dce1f03e5ea9fdaf1f3d66b39e587090de95f8a42933a7ae3fbf862c30d74d1fffaa2b931f9788968ea9682df1c0561ecfa6c80e94e4fedb0f2455388430ed0107fe950d902c2dc26338801820d3c53cbc47b523a4195862dfc9ac4f18ca0c87c121e572ca811a087159f0200ff4af5b0d19db10ea7114c22ba3fa19c3d549eb51e691e6a2dbbf92bb796f87680af9302d345dc647dbe5244a237c60959d9dce07acf30311f2117e30446a97c79a78e5d329d4832624e994b5a2b6deb2cbb2cb26bfdea5d443aa335fd9e859bf9396b141a7d3969e7ab0b22cb7778fdae55f86247c773267efd26d790ad20539828debd4c723a07a65ee397314501b0324bc2ab40f9cd4b34d2fbb3d043d8e6916907dcc39573e9e60ec69b8db7a8a3d3fa85d05d78a4a85fd3fc50651e37d8c5b0af3dd60f18f7ffdb4db120ba241e91f55e9e55657344827bf409237af39ffca1abb65b5eb11e209d7f99f314ca49959c71f85e139421af7797c85cd5cca63f1e4bca61ef9fb2cbf81726276bad6061593efdc2241dd592fad52475ed6af6ced61605c6652a6556b037518aa3ed38ad34c3399a73649e720207b9f826e614facb9292c9e6aa3a9256f33e55d6bd34cd88750044b66ff9c8ae8aec3a64e0ae6d55e55966a6278faccd04c6aa79735a4b0f5f4cb8e171de486f4322de56f08bf307aa8b16fb46317ffcf2f9bcc94a4df6426538d508302c67a06a6e7ad941a97af64b8f3e7c821f8cb62c2105f1fe69860fa8249f7aebe83bb10e2043deaa791b4032006e4babff7b92f053b314ec7c726ff16fa17481ef9f07e972033007206cfd6129a594811dd7f9bdf6bd40ef03012f1d9ea94f64c8d6705413ef4ca795da9d0414f359d98597df9ca32b529c294c289275ad6c3e316306064aad1cae83b6166aeaf4196e30e1781b36cbf4ee3dabe52531f64588698b934ce890abc9fe2905760f99df1fc090b048ba86956fbf822d7331182f5c00fbb45031fc332fce07f9c643d44de2dfc3cb9116063583f6ca688dcb8f0c58ce79f42659fab391faa9ac192a67dbec23ad6f84de62d675ef70775d32885507d96a8fc8865093db6ec2878e2bcf72e0b7d966c7fe042cb977ae9e5f2f6848b0928a096674f03a8140c9b2dc9f6606d67a93198bacc23c732796db8276cd7f6dbda2d5e560d96bad6c75dc7293f0f537a9a23577025d33e7e90b39a5d67dbf57133d870ff53603fcc56c03869e2118e4ef7aa3e10b4b9cd4c6343fcb725385d39ab3ee5817d3740d2fa3668cf023bdb545c9fe7020aa5530b4bd5237da6d6b82536526c6acca4a84b74f39b12759f4a8d14ab84727e741bb42e56368769330a08fbeb33d7887e4878e67177ac8b392ce4f81119811265db3fd5fbccd6e3eef77aecd08b9483d0bae16fb668a15b813b448576a7c919d1525ff62574c3053295452f3d7f9a2db6a67ae3c9040e640994e08bdce8e70c4b7d591ebb9b36ad5256e161fa20141b022878cffcdb7708858c440228277bd7fe805f6be10532b60d65c08ca52862383608227a5055794c6cc2a4dba125ef592443c9d759ae2c58d6b0949a1248040a1c25c879dc48a021b0c122dd0751491cdf2fb378bc4db73e94a5ee1b3f129b08e18ba07682421ed8d59e9df957ee663d5df4844a3f1d6cdb5997fe4a65309788fc6f12d3d9f3857c1861683514872acd6b771413e3ec476a9a4f3bc41e3c73690ec3d435ab1b2240b08645e1e7e8d3a949a92be415a28a02cf4e9fe1e538a45bb9c637947923a5e2438211484b232eb94be2c5b72cec8db51fe5febb6b24ad0f65b479263cd15d0a655637f959822e51bdd4b3c61e039166c3bbbe5df3f3186eeb3d4675d64922ee269caae8daa058c11f5670fed9485c64107011f8f20f53f5d954d265d205fbefd1616bdf0ab1009715220126fa11d74f0f6774baf114ef8ffb30cb4164b4164c7eb6811b0a228c8398ce5989af9c264564e2c26371122064a44f14e03a1bae7905cc50c621c66b3ee84fc49acd0845afa6270d8e596656f95a2b9c9dc4804ccf7037f681b88cb7d3dd5bb115fb2201ba5c797166d23574388e87bf74d9f30d199ddaaba4ef54a2e01060abae5ea1b5becc454425c3c040c81752b318981e7fcf075d63d9ae0f181c0336ee544b209becae152b78397c176a860b6e7a0843c0dc2829a9274e951222a0b8f201568b7487d467b755d6e3c2310894a42793d76ef9241676a26175d22a21093a1b861e704584504794ae256ea8f39902b2fd5010a89486fa9ba2c62e98ed87fe17e3bac1f1c6236485d9811255848b102ccfcf104c3d8be82181c3d5fe8a92a8f90086cc816d417b4c69990e0782e0dc1fcfd825fc6b08c2b1bbfd5b71e67e7e29102239a6dc753745783414027fe0c69429b44349abeda6413cab7a04e45db5c81771ea75be4398ad0e41e13922ab91ee871e62d4cdc068882bf37665624e7596696151446af5c88ee35f8eb7bc7286cd37ccb66d12cbc24630eaee5e16fd81e7b87d47f2f75d366c028d9f8b2aeba503e57805f75b7ebf6b392933082310b3bf026b9eb43aa8d41dc69f8136cc660babb1625602da488801dc86b54937a4425f1258dc1313e8894ca4881ababcbbdaf6481cff7863b591ef20b546299378bb5e308b52c061ad0d6b22ad8fc1bc4cb2e100c301e65499ecf36d66ab792715b5bb12c425474a1e971fda766ddbd4a3d70dfde08b0706e09e630144a2fb45c0fe4a1b1bb086a403ec82d1fe061fd5c8e5274b1a538e202c193eb09d41a43b0f308b83fe626c3c8951ce9c909f62fcdc48e82860b02676f24e0e42cbb828fec9ca25fe4c06630ad5a745ff1e21ddd0af21c3cbb56642447220839260b014ec59e502494983731e6debdf0a97e03006a948542e22180dd0cc3022124d758f004127788cec888778bb282b39b22d59810175f9b7e61424f24cf9f32c97152bdd2505d6fc1f1aadac0a7eed7bda837a078321ff9de7613e47c26b5fdce6695fc99b14adbcecf1ed99d71764be37ec1bd273768843ec5ad51269ec4342c8313d64e094e534908f34538e280d3720d057b5aeb11f1dbdc26906dbc5f1881deb2a811231e2c88e9eccaaf413a3ff937ed688b570e0b8307402616967757900bef329c544a81b2948d4c9ec28a0df508e5129632f636ab6df3bafa283e324c94139a06a61caef22b82e40b5855f5dcfe9e35cc7cf14b65c63c1e67ba18c5a597d3819e3f2c31fd74f36e1a04b1068c0a53d36582f6ae917a8c3734c20e7877ac7134f09693bd240fd101249a2168c2c4f78b823cb52fcf7658a89e241f53a29a9c8efc188cb550aff0bc1e998702cdd5c33c894b300406c72ebff0f1b4803fa1a471ca31034042eab9824d9429b4daf2621808cd6ff5a0880e94bc7c9cb1a23ec097ce3237d74c4b4673a4845f81d76df45293543ec5541d949bedecdaaeddf9c7ea53cd62f8ba7640d8c1db9b25afcb4fa026eeb9413050b0ced67f40a643a277e77a0e51960fb5c51a633256ef745dec6993e7b956736e626e7c484e6840eb35d29a7ad3e19931e204291d4001a0882d21b6a6de349bba43186b979456e4c627fe49db10400cd7c49acff5b414ab3deaf9df691697e6fed3edffeac6940ae5128c1b59c541ab8b9f4eb6370ca4fd2f674e28427a1cecf4787edaa150eb93cfefba4bebc198a7b7c66eaca1e35ac0fea18544ba4c5e5a4213216de07b59312fdccff57c5cd668e6e6742241b57fc0be897ae4674bdb84d2f7f05be112d31fc2e08b29151cf00036d195ecef963ce29d64506e1c098adffa1918927a040695bd2a9763fa75aabd748334ff3f2987ea784c92fa64642cd7b482bd082b0d4579c05a17bf206d2b10dfcb36631f2154ab752ac5e877e1d858b9ff99c3ed134a7f16a62079dd7c7b46f81d9d599d65bccdccc053059ca3d6b2677bfcc2ef8dd1dc23cb588fbc19fd32b70594e2a1b9d5bc2b9a22f4c65002ffd32b7d18d00d3d94b09f808dc86ee60fae904ae7a918a530ce3abf0407f02b2cbc6a773bf28e809e48143814de54c4cd1b859204887032caa858bb303ff7eabfe3acbdfaa287d26f6e88cd77c31eb975f0789dc6d20673ce5625972e073207f3ee8a515a1806a581071be5b604ab06420a0863f0151772e44f5993c5672425ac5ced3c055030f0119fdab479284df94cfbd914d441aca2e5010ab75d665b55686025eb12adcc593bf06cf31aebac04da63f55690cc73a05a2aa52b308e1f4001afd65f0cde4e0894015941fe130f82b54d429b3f8e3a110c8a53818bec72ec823b438afdbff86d7080b5909126cdd80b60b65a13e61d95428bae7ee9c8f1f620e6d7f582ec7963c5090a78061756482ae41d6e08effde3ec14d7606939c9426568f661218212b9eeacfb5994a0458b31eccec7d0b910d6e87dab05351c196ecad82695ccdf08a47dd6b51599d20783133b9393d85494c416406bfc3b4159cba11556ad2724042750162f0f3bb10e528fafab1be22ea7774471c106a6abb262c6de7f9d118eb6c34ef363561eb90666de068a8af54e777c2b01e8be248e56c499224a3a757bd3dddc87ebdc01185ee7a67b1953e1544d3158fc79041e5d9b0e14310a2cc80c7c698f5cdca6c7befda9871ad5f9c247b4c42b4411cde5faeeae4c02a63a4045654fb900437a6d7b1089e565a70db883ed4503916207e0868c583c73b1ac4bca311932a03b2adb9d0bd54ae7427136916a8b91cadcb1ed049f708f89fd51235b3d6af6054337b1e5b6a1d7a30bba88ab8314a76e1c32f839c9e3d3ae08c1f9d48ec13ff702566f0f33bc49d1ef1df9411858de8ab26d30ce09cfd91a6ddb8773fbf0f5c763ae816797a44befecbd8ec535112d87d6a0ba48a99488ef496e59d84d0c4b7a3b97373e0de21a1b7f66c86f1a0a44f241c6b55564d6f08ac01f28120215788e01cc57ce124f038e515507168c7ce024cefa4ca6e03a9daa5fa21420dd6fad7f11edaf633280bcd759cfdce3c9cbe3215b1832a4abd1789fa2e8aa2327b89af47d888ab3f2d78e6837ef9844c564c4a1e450c05c5286b7aa92dfa2a458cc39f48c16178856e330ddeb7609dd7b00244600204b5c2e68744f0b4bc647515c05d15435e5f13890d240bd32015a83c309687a732a5ee18acda3ad04ebe5f464761be31a10c6ceed9c12636331bedf127ab59b0443fcfcf4c7e97d436a09b0644823759aca983b762a5c6766884a43e4080dd97ca9cbf9d4e2bba674e2303117bd7dd11acd01c58bcb025c0845043044bbc00f8d65a5d2591c6bfe724090aa477d4ced2cba7beaf23431699bf378c709b6392443b160ffeba2b7388f465eec1d626ab1dc324da7b4ad21c1dfc7707595a62808666e906709ca955949fc698676f4a6cba19225bc5d76618275ccaf067c840214b9d3703314c29ae87f3aff75c50ad69f9a29d7180d2cf2082a1e79fc05cdf825d13732ba6acb7de387a9514e31ab315a4b62e99daf67c97dfa3a86c2dd33eed2040670d00e77b9972aa5e2e98ef672520840a5ca47b6ab5dd25a9f585d509a46ab836f56a312cd68a611426c81d1adf2e2e5f2be4d65deda8c33ca8aef79828b7ae517b63da2af7f60b39aeff6c440a750a736b790da35652706954a791d2d8163c6d37d897e55e077bde15c778bbcc6e00e7dfa42607a4225f40f392f11aec9a118bd7787b04bd842777088011ab4327e9a22732f74946983944cbb89d90154f66ee726a849099eb73c731deda2748975b1708a6abaf0d84f5e8c7781d0e388dddf7e1520a3f425183de3d3bdbd07a00f7f150936818ec38bb2c54f4ba017d0e86f6bca55ae1496fb922bdd46ffdb8dbd832d9d7ccdc260c37c58dce505189afc094928cdd31934c894fda20481922ce3c6f43bec521a372981a822047d6d311ca04c6b4cf864df87ba6269f8d8c5fce6e2bbe308346a32ad568d37858e9b3debdbd11b6be7116ebb92ecfcdeb304a456a4d8a43259c7989fba8b354111e53e16b5cd868e9e06e7b0c0644cbd775e67004bdc54c43b52f18bfb923ba7dff2984398735cf1fe93a6c9b36065b1e6c1223f86bdc701b3343422159b412e9c95f42c83d8c9e814ff6fa9e56c8787d03a4a7b55cdc1539c2d071494f180790a56171700318316eabc33620652e28dd96598e4b0139968517c61319c007f9537d351372078a798696430bc2bf080b92fa8a4912ba15948d16598778f11bfad26ffae0bb8a1ff979320fc9b42b9666ff1e52c8fd6bd03affde8ec7137b309ef64d4e4fb641eb7bc1e0951b6ee53e01e5369a91daa69b6fc406b01d998b98a9de6bbe3dfde82e19f270ea21e3135e286b76c06a94478bd6b296df19b34e2cd953e96d29432104013231b933a057aed0ce2c521c38cd4dc7f5c72c08136a08744e8afd85568f1e0dedc0ab38ff5cecb763817fbe8b586764a35ecdbe05145cbfd1ff7875797a0dd8d7562bef6151a40921af45ad0b92eb010bf1144f2684b4b31e3208c34e08d9c52f71bee183ce3fd58d5c5e3938db9312c400937bb80b1f5181f63f23210c898572790e92a5243759e5ea894a71b817e83a5a9dd8ceddbd25f9f2b2d52f3802c6580b3e091b2f6926cc7265046744e7615b3dba42ee3f8b8f8d146bd8b26a9362275b8b48bf3dd5e90687c7459b15f58a9b185956fb323e0668f016e9626418478d3cb9e1214dd4f80611cce09c0868522976f619825da66ae756246f3cbee25b9f9fca15506a819fb5d08a41e8dc2ad0b002171b7b65859322fb3f47880a7f7fdd99d0d6a9b4622b43d30637a13d802f6b2eedf2a617258465a6338044639e79903f70ee18e2773309f20f866d72c5231cd5d172264cb672ba13ff3407d84523298244ad98605f0fbbd52786e7b1b8e8d053c4e959ecc7889909f2252328df7f140ebf83e59e320992059ca124cd234c2ee60e309f1414ad816812f9f6ac7b86d8ca19967f0f47cba3c819e35a286fb0721b0b28eab576bb783e02e8c9ca9708939b6c38874380337a14fbc84ed5fd841a1cd516f3652b071a7be739646fb3a0e6d5547b6a09b11432d0c0dc989bc5c0fd7044a57ea80ec5b1f84ab8353cf7d9a7df98a4e47bdf1b8485667edf158983149877679369fc0d7b9efcce71414116162ec5f657d9c35438b95b5b15a4e9786389c020662b4ca1c0f70ced1c0bdad85a4b100431b59038d73e3d843bdfba8b5525e2f01b967ab228274394671cbffd5b24bc11c08561eaddbaa34f3dc8eeb2239fcffff044537c910bc8d40804a457058cb542585f1b58f88bae2ba1b65c7385d774ddac074c7318d70034a48feb1c6c778373e6e8c05d5045fe65a72b2fbc50d50493c79632339a4673363288563c84db3232b6198452b2f3cb580f757362c7824ef4e8d63b72813484ad9d2be6d72425af411ec17f70c7d67ab243d7dfb732aae3c317de1b15f7e324d0baf0ea77f91462c3923a593ed14b408d129438e730431a1b9abf420a13958948d340424644a34794fd5f206215c2cbaff4238e14772402f5e00f4ae088e5a7c4485aa05eb3cd36c0dc9180ba3bfdd839c16643297aac1ac5f23082e28cc2a9531fb780485ae26e00b97bd763911fbeafc7eafdcecf89335607c23c312fa0220f356abea0804f033ee4625adc1fddc7d345af25ff88fd12d974e5e07c59bc8c6b3bba0c4c7a414c67dffd3ba7811d2c698a215d42cea664217ce8809a09f159bef6a28b6e772c9aa8f364c40bbde2dd74b3995c97dce9cf1ceb2cdaf1a6229f5e86a4b3670079f549f0f770ae01d72b73cd1fc4d05607d0ad823cf4c83ffffe83981fddbb10ce831d7b501f5cee36ed8c76044f69cfc1b34d553e09aabe7c423d9eabe09028d9a9841658837a657586ed0919a46a9d5779bded5b8f3182144f4eed5f97804f912386cd57763d39eaf2522032a5685033892972864d37d0ea8e4fcee3deec3cc2694d5a1c61eca9d8c216955a54a20a5451e8e08987336f920470db5e599dd368aa771f686c87e152a342e08a6f39af5919b868ba12779166b9d5a7e549eeeaee7f1d9598ad335da3b4bc9fa5b03dcf9977432226fe6a8ddd002ad7014eec8eb266f626a119995ebad5f4a1ed4779f488e0c28e5bf3ae04c1584c2d2dfb37eaa6aff550a96801bc4c68d0a5fbb15f788e23cd3e660d9f45122b063be5694c144064cb40443f6d984079ed6f7e5f957e6d7e99271131036423adeff79cbf28b0e0931e9825e0bc1c67bbd4e967b4ed71debb121e7920251440053cf4dd9084613b6785658939735057aaba574a2f7f05abf561b6c122f276d771797e24d4ceda96f8760684df7d8a9fc1925fd6d3928f822903979ddafe94510e6e6be755b17e1836eaa74417d79531ba9f0175603e27bd86f4e25c832b7587aa1b80ff7c1f91b956aeaf4149f4f8570baf4f6a950f0b53d5ea15b1141147e7aa6559958f41b585d554f3f6601f94020520759a6c478e96c9165c6e901d7922ff97e7dfa110e4618d1cddab6873ea001144e7828c2090370b9a2e2d61142573bb995d90b0888eb550ed72a3717fdc1f8eeaf2fc25e6578be83f8a58986cd5456bea5e4e7cd9ae54b9e04f9d4e4439a9834167b22b628c75541adb577fe3d31e8c37b18019907d33110876de2d148c07787b6010dddd10ce53e87f2e6d2f7783c7ba488ecb14d4d22fe219e2db5a26418fbd9658394b660eb2f3a5d678d8f89038b1e3ae5cb336320ea355e543314e03711c839440269a386051bf9f8c48dd3299372a00a8ad5cf0ffc606ec7b62807c6ed113ee62c83458bd9c703c76fb48f7d6fbb1cbaca1c2cd51ff93d9217749aed463567b9f369673c2c685ae1d9be8032620f98274819ec27704dbae1b6b006034124c5c6152779d67f12a2d7c4da0d3ee3c75946c8426f5e9ed601e47401df11296e0f9cc4e9127c6179789ecc8abafe7804b8508d6aa6d32af01be77a830e356faf83246d4247b2c8f8894d529c81b258da27ef926b5285d1017bf39604a14e10a0074c01a03a717df4c58637daffa20eed24be678cb1c71b2748cdcf5d57790bf7444b3d2a0f6549ec37754e48b4789e9fe7f51dbb97b72d1dacb23011eb0c71ea78902441c9447723b132d221346811fdc7990294948bdc22a0ec4cb9a1bc6042f295c42dcee5a4ed21dc4d897ef0391789f20925c96c6565ab4d1b9909f88ec43092c128a61c0c3da637b8643a12013426e63dd1f003d2392950eafe9dbc5c4db3b577af220a53430b4e5e2e86094c5c868bfaf4004c8cad8ac3da3019b8db75bb14caac3e10e34d583d958a6de7c6fce2bf8b13b9108d61568fc97608586c35bbe7750077d406f4ab894114f74493cd114f841ffa02eb8ccaa494550e858ab27d17505382a97809fa5e6d76eba7834857390275055b3f09bee2d106cbffe771bbb4c6b3551e988495bbbd54fa0409ec5845dc30bcd423a641f7834369fd31fe3e781534836e9a81a0d7040f94e394dc74b8235c4e754043e46f4fcc2ed2b5e486544ff56e5d3e16d34ba066c2a8ea949b1f5d1833f5fa8ad7bff3fd03195c333f88697a1268eba71a9ee9333d8ee3b5df0da5a4bbcc9c362eb110f55440a169a55bb4c48854bb2917d73c378c6370c63dacc78465c848e84d1de18ecb2475d43086773e1c28bcbe463c3816ada979af3e789ac77ce6f45c2282117650ccf568ce7b9edf67acdfe4b1b8e46c7d4b8842aacd6e399cf11c143468458f40322aa29efedb6793f1e66d540e5730f54156340fb19fab06c5f4117348bdebf2b136414fa7e3acc6072b0e4601c551326b050a38b713ba6e7e4e709712c7ea6ec6ddf251b29a4da4ec59ca7808ef1fc392d4d75772fd054b9e66e97498ddebae2bf02bd0b82315b12093a800bc0ab0e2668e5afaba5e712371ed306603cd06c497da48806ab03ef9de62c2934b1aa92162c0b90801443f5bb2aedf97a275a426d1ca81f3130f1c177d8b014d5b8d484df1d12c01d446f5bdd8e32a41921fb473d5b00ddfc19c4039e24ef6fd0f595fd039b457474802c3a5630f1313cfb57235c6d63aebb1356bbf637b50191f3a3b335f9584854efdbb08619202554e64a6d9529b8010c00d72d8a0a4fcc1a540644c136be82da34280601d4676b9013ed6977f722b7f6c7f64bc8a9c475acfbbd5eefc68feb15e9d3e8d1f5033274b4f21c4bc72a327e27d4edeebe258f89a1225ec53e73f67825a6c8e9090fd80067ff47598c76b8cf7c789178e593fe68c8d09daeff958a7a07d413ffad7efbf9f41d8e54f98811c6e5f90b9b6fa2a25faa4eed6fcad4840807893678ae66fa9c7e9af69e05a712d4a99ccffaa879fe6d42ad0581117be9de818d874a91dceea64be99079f0760923f3bbcfa2b218233913775c108eb47ccaffa3aa7b7b6d56ab0f86147613638e04cbbff844df3e5f51d02bb46b2306770ee1860349393bbbfb71d6228db934df3937a400bb7c0a42c0fec970115645f729626fb95c58ad6dfc46c07dcd1d7d76e768a065fb7651d1d92be7013d222df921791e2de726851ce302f98ac2ccdb396fe0259e0bbeda26e33432cb7e179419158393ceaeffe0fc8401abe452211461c9047ba6f7baf83f617feaf99939512e714d255eca1c14f7e1baae6e2801682fd96f6d5a81920adab5b8142cb9c0ae308604f024605c9da0666eea6f5307ed0910369e1e4e50435f1430f44964adc33cc6ada558fd4732acd48443f86d1e7b96595fabd9f419b8b86931d3c871143f505aad4e4c2e04d608e64dbbfd5b9dbcba35979de15efa4f7b9d948231afbd3081a46d6e116e222d2021c9ce82352a87150d861329237d08412ca88bb85a8bc4170f8800e20c7018bc84000b16d6afa1fff8c9cd661c541da09d1fd47188b4f1cfe81882b4179854313b395222c17b7f5939d87739b980bbce1f3199b91f55275391efb444b3d4b7d1528fc4d0405dc807e970584c26855c8aa11e259281c96941a72cc19d873ee0ecf1b15dade8dca5b186c69609141c6bc3e1a19bb5be448555120370fe35b3d3252eda9326b81d2174635c6ce8ae183019ba07ba9321fe91a38ff434976e487213aba02a25a63bde2c50d9e7b066cde546c151e39ee43ec571b443bd734b1f938358250875cc4cc05c491e23937a340ecfe4b98fdee3dd6b9baca9a49352c39a3a089f76af95f4e19134318491b8a3f51cb7337bd90dbacd2d305aae10daf97f7a3afc911f58f73f30ad77a508d7f29fe827eed41f5ebe4254a75afa335c5ac2d15b75928043ebb039dc336bf2d646b168b2f2643f2ad6c10955f73bb573550768a5cfad2afba6568aa75479e693cafa583e58b293b9dec688be41c9e80a514dc20f958ce1ff3a19800fd6d735a63685fad62ef65bfbaa819ad70e85ab710dfb8100338df7d7651b79bcb8478fbdc863fd0b3082d21199e0690ca5b65ba4da4b2c873fc2ee8bf99ba762bd82e19bf4ae38c002bad85d80682511a6fff314a39dc009b9694c4c641e95b8d2879df0f18655fe9a3e14fd23364e7a4e03f25faed955dd92ba1282dffec146cbee2425feadfad6b81fea7294c7fdb1f113f0e92beb0e70ab81288a96da9c7b84b806fe7cbb29f109038e5497f621e4990125fd4aa4ecf37fc09b95663243e3627e9d45275108dc2272a4019460d9e6a8379acfe1fd34d39b7983dfcc0e086dc05ffeafbd913432202943b48c76903bb403f760105aff6d736b570ba79806fbbec42e986873f8405d509d8c8bcc938762c24c5ecf3eba2a74c079d726cbc100ffc0aaf90d76b9c4fe8d4847ccdbd0662f89e979c8af1fbf5dcb998ebbfeb09f038326d14262e835fd4ea53189d740889554b5472a91a3c401d22fef3d89da2d260f5613130fe5f8568e0e63ffa6c55f85fae633147728a1d2cc89baa0acd2327cb42ac87f074d168dacd53f1a112fbe37e0ea84fa793e8eece838470e4f307f29297b956a2ec9aeda6ba539962a21d62afa1eca08df236d3fe29f42965ae8f2906ce3117610084867883274524b7b7172cd5d38f1374f014c667422fbe307104e649bd8c9ae227528b56180e97f3333318bb2556a8205029db292ac308b56d1958b77dfdefe2ab74b6e40efd71611cf89df879fd042c3dc6654c2a4b06d848f378b5ad184efea4b3b52594abca29c601e330dcdb76427fa44f8c1d1ce197b374ee752b55f05657755c53a49cd836351534f6881394c1ba2d0cf4cdd31c1b6a0eb7910be5e1f0b355fb9100f0bf30b087684cfcb6f17cd0c36d57e7a9a0cc4085070add445c7e7afab01bb0cd68f1104a2698c351197486d40065c09411d1186b2a3d3e20dd7bc613d887d0f919693b74ebbca075ce2ede2039a1e080a1916cd3ef284adccaec5bd829f2e5600e175a04f5bc295ed68e45f16b4a5ff1e68672e69adf577cc1ffb49f86843673b138e3010078f309fc983020ca4582e4f4590e351ca077004b9bb6fee0fc3b209eaede0175ff20c45f1177b95a8377f5f640e360ae6a54924bc8ffeede530c8b11e43f20462229dd7225f66053bef26f9901d61e1417cb31384f5fe84977047da8d9a7e002088644609ecd2eaa2506c796f4421bf2985ee234c8bd9010b6cccbbd701d0551366a3a70e15979c3634cc787edd3393ba2f3573df8ca83d06aed9a95b3dd3be40d62d39a8fb2a485a2e60764cbad8251b545bf3326478fd21e7d45081bdf9b189b0e6d750f0ff2363b6f3a02f7952851f02c49c6a58b17a5f34078bcfbc04563c9257da9b6598e9464e5402ad1f1a1f41b9e9a9c11643873f830bf2f0bf7253d9ca685fd258c77ac6bd206c490bc1ac2b1aaa8df18f32170e3f56141819cec29fa2fe59954ae937ca4e9f8ba2d9c81c9e4929d4232516b7a419c8a51eb7207efb1886fd4b777a66af9c4ec645001a78927c4a8beabca2cbcd1343818164e9ab5b27da6a41c0f8111c3a1eebd7b6b5c8d638a4dfc773f6753a93be08552914bc5c04bbe94facc36b9f93db8107f095eddef57cd605b598642fbe146873da133a8a0c30df75a58387a8969a0fbd0e5bcd1395ecc81ed8eebfea8719fb24ef961a67711da4ec1d7cdd8754c0efc7bd221b88db2c844523db21b56dc68651eca614baf125ef845ffa7dd3c97adb166602ff1a0bd08b47a94c5623ac6f1d9d7c067a7fc26984b955512fbffc1102332c9791a44823183dbda8ad38d583fa309071e0478b17128b2be751bb818bbbf33d6f4d8c6a7bf9155882718fc640eabf2d56a50a8fe55b906fd00c39c34ac5ecf3102e21ef456787568e4812d64d1fa792047f3399f73b2027ac3b858fb3ea7eac40d7eb50b003b689a06dfbd040d00c6b2b4267ea9aba9afddd552c6c47403527aba34ef210c1bdf8ed43e33dfbf3773e03fc470232000ee97ee0d9dab242dcd7c747cbb372a96b7fe6d9b86e921f47bf0ffe7764acec4b9d21bb4e5712ebc5552029f2ca103f6fe473376f44ccd7a2957d70ba293e7c03836fedaf3c8898814708dc7790296d99103c458c1aca124ea320391f0f20e6937621ab044d1ff7f915d2ea295ee714c9d2df4f0c3fcaa9c2e974dd87182d7b9727ef90f0be542fb1eccc3c2e386f8bb81e8940c64a72d952acf5af7858c239b9d3478142babd6e36076ebce54ed3508d1a8eb76f8cf0108f9789f89927b1790fe83967f60503ad2c43363d08bfb0e739c0cd00d1d47a63dde4b4ca97b209696411279732331b1c4fa0940443eda2d6758d20290cc25f7ee624d3a66077c9a7f8d16b479fb4c7e84669ed4a401f17c7f023c9534031acd53ad21cc80457e4344f667dde964504ad9d56d34341ef9d906958d451a4567f2857ed6f71d552104827327a59f7f8e03af78c5a6122806a3471c3fafca0a3d6d49d5b0e98fa76b809d58ed9ebb3c532223bb616f69b822518c0affede9637d69d95c8455a30d1ae2ba2209e808cd7d96ea14f32d7340cc9e23d4352f4947556a204529f344a087e40b1fba2455c45417d8dd003e158dfc44699754199792d0cf727928cb34ab2111ae96f846c860630e6ca45d939694d0b8dec61abd032ed4fc8942dc8f65aefd42b46500eaa75e9cba571cda0d0b405fe5895efa507a680d10fd15a6605aa6f5289a630b5cb6e6498d3a621e9d6f45518e1bc7be31f758099cc70a6bdc46f98eaef4d0606162411246f0afac387f7be391bae23d1cf7416ea89e3ebed0fbb55da867a952459cf0ff025e6d3e85fefcfeb4d9622fb90ba9908349ec6de2d48fa2014c5dc27f1c113d6a8af42e16e01bf714799d7f16b8cf0bd98f6c2bcd84d3cd8b40383c2aa3017f05ac49ab82f2ebea82c6edc27c48b72c84c25f30f4a38bc084fb7ebba6d51799a97188bee96289defd8309b0c875dde8d5195dbed538e7c3c19ea9fd21265346dead8d3909a6b25948dd78ff0c3b4693739af493c2ec3a116fd5955fb8546e3b95ce4897a3363d681b5e4b36c4110fd4689a17164e47b36f7eb0cff0361d380cf5833a00f74cfcc6e905c9b2d34886eb73d8e44bb2430dbcb2582238fa018f40a9b616748f448fb4af3910b515d4ee4760f3cbd3d01fafce0ee56db2b1a95a84b4435ba5f4570d7d7a8a5985bbc0d9e0be025ddfbcee1ffcd106c5b68b863d5ded50506b06d400e7558e0c1b5823cf1ee52528919fb86652db446c37cac2a28fb2065e67bc4ba1c6302329a64dd412e3c4792129909769f712b1b88e2caafb019a6b574fedc5f40b8a3848436321e2e92ef5d1c1b1c29e86891c317edd4415430b37272291ad0fc1ce7ca0164145e310c2d943a492ad12ade2114d674ec3c153276e23c1dc1722af4f21601a4b929cdc25feeedbcd9e65524b96e80fee976825935a21d134e71c9cc01bf18a0a43ec28e8f883d502de5f0efd5fb3b59d3aba27081ce42f354ebcf749e25fbff4b6f68e5e93635dee1af995861abf5731d5f75ba8950fd2a516e59a417f3c37b6af2e7c09be98ea4583cc298f4ebb1c78f80aab28957cb5a8a9d16418056245347cc466431531b973c116e9500c70f3370c3606798c8469c4c83918ca16225c848344c1ce89bbdbcef9abef238474d5e08b36b87ac4ff145b5d7713cf1675b6ca86618fa1b4aec2a386495624278b90a2db1999ddfb5022ca0aebe60d62e2546531cfe901cfc916d469f91885d700c5e0a5da2b572622a58fbd1303a221aceac7c4f158c6db6bc73b41e141fa72030a945939efc5c240d5d9730268d993058a195b29a87d57b86acd2f2bd2db0b93c8235eeae83ad1f65e50d207d0b41111934150c16e98c1fbe22b6be6690255812ffb1b5365057b7284d6664071fd1b92c923994e71ece27bc0d18541d77f2e87b45135be0cb899bc30f7828ca01bbdc3cc1b0e50b3c24f12bb8fa789b7f182c7a9bad3326654720bc8377f497b675d7266ee83434c8939778fec3662d863711034139c5f1af6e84396b41b8f56d83ccc15647e87e2ba518262e1aa9e818f616815ba34b26de237a82749849dc29fc992c24215acbe72d103d57377d343d9c76f418ca5a72b3f6ea0d4c6cd873b79263db3a81c2ef449fa5e3a960a498bf06ae20b3dc02f749979201993afac80e2bbd09b6e06d023b6578dc63daa65ad5939f07c7fbcfde4439402c31550323e25184c8c685189763769c54b4725d687ca620ac911f9be5cafef5c45846014b476547238aff6a2c0dbbb9f9132d762b8c6416904b6dfc7ab0f5ca574aab9257c013f712d3f66331e25accc5ef076da0e2c22907ad46ed230b88f9c86ee233681748d3ffaa1e7dfdb6d9fa545953c642a757e59aafe28f92f9fc5a91385408846bef638a5625e7170a4b70673e9fd7191d74e7558b3269481c9724a2dd21ae7423cbf07edfb19e343dccb8caefa7062e7cdcdc8bc0e967f0cf93992f1c0334efe4a18337039140bedce25c0a2fc20d757b456c9df1b650abed1352b9a71003829ebdbd38d2cf54837c5a87a216b8f30ace6c0fe7d4133a3029756aaa7e3835c9df8246ae460f2d43b4c0c347c900b6466d2dce787844058e7033b015efe9ebc1148b038d7cbe10715667130577a09d2c77cc9938d49711076d58fd7b8750e569db6a047cf2e80c83fe41a223cfbe5fb31f87700e65b8c73a327310b888059e75dca485df542c2307c99a0f81ec7dcdf77282660deefedde7f4d59e6d0d176bbbd6b2de8aa676b12ebde384945f1c69c12e14cff5e9140190ec0bdb25b16907804319e130ebe462a25f364f093f3f76b42d20c7394029e5a672bae3d6964784b939975dadabcdf6a41242a71902217a55edfe0fbd55adca010be6f0f769e423f95fabdb782028bbf8dc76cd29195d8a3dcbc673961c1d00cd24582245fdff706bc6ffaec53531a18e87d4a81ffb0600c799d5d9c1cdacdabf71d02d4c8c302b93121dee310e05116b44565c2c842be5c07f89d0eb9eb5900f8f12697d93cc205606720c716dd54354b8305de5ca83b03b7903e3b02c0499ecae2de1e63b94046d1bfe508a727a8ac747500dc447383210aa9b5b707d74113e6fc4408bb5847b961b2f63a0f85195980fd5d80b1b3eaf7a28963ce5e09a6a9961f28e0b7a1a91f46a8fde086ed70e2fff761f5da2be290db5b9ddd948d4cebe2193002f5253db876d6a74a3f6cb85ebfec8ac0cdd70aa1a80214848a17017d04fa8153f08a73ed6ba3486831320be0b3b9918897bd44115868f265f640735781353a76b0fc44ddbeff4d6148189eda4918f362fb7c5e350871400a6c29427c040a0da282ecf48773f677d0009e14b16c2e194c66898015aa8490488ec403ef085df24a05a017779341573f448690a7c577d78a43c2f258b9e07e329e24dca6d3216790d968169750be5f32209998176d2b6d5c54ff1cdd36b4090c78c9fbfbd1f3e0c65f5d7182f23d046895cda4f5b14d3c54673967675b69103d333df563978cecc79f1760ac34b55044d696ca5b25fd7286e097cf2955838888cb25c1031609b9c119c2e8eb035d45609df3034c999b07d29117744560746a9e47ee22e9bef5843316f4c02a5cba0bbf22b58209fbf8ec1c70711541653f297ed96e2e0bfbcf04037b3449dfb03ba9502ae60082da665ff941e90ac9e0ede9c3222bac8d441a0f8950b0eba47dc5be05e153402e93472b4e3da167e7d0b69526fc7607802e5f9b6b896687a465ea5eef085c2e3fefb4a4ba3e978f4bc27f3c1d4971cf5106495a41b04102fa7d638d6839051151bceacd9df2ad29d89521d1c2cd6aab651a2977a019a479d22e51ed73c092afe4aa0da693ca8252430ce4d12a8fd8bf2010454aa311d9555f10ac696c4f90cf2b86422bab82c55dab1055b55f6d7c1a1d263849fd62d2f0d9f524e86aa28fad5275f3861ee9738cd876dc27e28870341b3a102a912dc46d2cce6dafb23cd2c7add0759ad1e2e18781082f7620e30dd2ac00ed29b6e5852bc7552550eff03420df8ed9f58c7ee3c0b3b4eaa5fbe701d0c59c649d1d6b213779a1e7265963978782a6fc4f5e8259ecaae72b1d2d522e27c1f8be25673c9d306b98d078b9b734c0747b7d5dee0f7c51d6ba240b2691676226ea84f63ed0dbcf450b58fd636f475c41470f0f380297aeee3570dcc726c9369be916a55d7b3e14e5acde097abe097b309b3ea1ca1afd23589a6da0b47d3c066175f1d95a6a9d910739e58f900aaaefefedbd6571252f1dbf4fc37a76392d2a6cd6f72ac315d23ef1daf53ba4c68bf805d965c8b20a5e77fe952ecf783d3b8de92f3bb82ad6c07f005a063321d483442c54a88d6aa888bbc80bda8612447f14a70c0858d61d75cd5c4c41d2227184b4d2718ef7419a83e2dcdecaf18ddef620c8bbe5c23e058984702977a80f37035752845fd4d7e42f4f575d2c3f127d4ec985c60973412d3a0348e431dac4478f614a00445a9bc2c3645305f035a670226fd774d25f9acfddfc19c4c5646c00944eaff7456256d1a592959011be8f2564b23fad7cf8e5ea06159de65d1c873302448401bdc1dbe023cab348524b8060200c0108d3d88552e5533bd13ccfa2878fca19d2378f27a898fc5b44d0a0b525b300be34221bc33e3b1b0eea41511c1d942565a12a037c50e5d3a40560e7b21f09b0c9c8875166a753e68890743b15719fb34d499d52daac81c65ac6881376c72a8e4886cbeaae2bd2ad6d679eb9eb7418d7906061ddcfbae6fc29f05531148179f658b1068f452209920795e6fdf8a06f2d703b7ac0acd7cca89cbad7077f2a36c0c9823c7c847f402bc6b72141fca2d01d2b5b68625d0c00bce1836521682cbe53e7e100af75d780af73e23c38dd02308e723835defc4ccfa4337c6486d6f47c7f398f37c980e88274ae33afe47a0737719959dd3705d5f9b89bf89a61f4ac62d99adbf5579f61eb8d397b0a8844e61f7936436e0e36a16fe18b0a8d6b3dfaa5e0e82d48c35d966e2a28a3943a486dbfe273f8a7040c653140816cf6be19ef5c44a2fe0f4d6931347422f8afd54a511ae09dc69abe9b23d54e6903f929c529ffbbf9e21fec2d3025501a46fa2a5bacee4f2a6638ca41fecc58d37600e534ee4fa993a3c4e0e80e49e678075d3822b5a7375db334683c367c6d25b72b9cd249764080443fafdbf759dc26e8ca777375f06afefeb2d372cd08cb58a98cfa94c674a9e11c2897d845c5c3a618ea2cfbea0464208e6d30a9ae5ebe9d3ed4a3b63c68b1d86df21a56e3a891e57b650666e9120aabccec384e6ee1521ac6bcb382907bf11672b242ce393f1d97deb551301a269775d76f2a0230d61089b97660c29f8129f0264578ebffdee87b486d548fd31622a974b3c9a4255452b5faa927b321f0db038a672858bc099951fce5dce0f202f3ca23a8a114f2d37ab8b03a2fd685d3d50b411b35105ca291e337b2032e6e16ed4ba31e45e71d36335b22c2758fbdb1d55eb5a921d4389a49691a3b7f9f9b54b64d6a56997b432eb26a3184439cab6b048d6ffaf7371862b9a8e349dd46a0d691e1c4e0640e93cbadd3d206542bc281af3297f3d33463ea11b1b133eb723866c6092856e0d5ce384112d5c39ab0e997cf033b5ca0892ac0a45b4324b8ccc2c773bcc8006e8e6322ee853c50dac24d7176814103b28bed6a7922798512e1a32577c23d8c68fee341f55162b997bc08f1f32bb02897186d4dd61a1b1fcc827a2d7558ea3497b778cdf2986611b0088b2b1ffb4598120c7f519c8417443f4214f145e5cf59842feb296507be7e89ffc599ec902c63930a6910856f7939d5adbc8aa3b85c7f4bf5d0537155cc8d1465f995e1b26eb6ffb5a78c0fad5affc8dda785d1386c470b257c28147610453f07a519c94cf42c6b9b6bd4d5578543f5834805f115f9f607c627c9e29a48c2d500fcb85fb4f5e172b1afa3c589c056e50e235a594365cd001aa3d92ac4872d045e907ace42bbb24c0858211172cb27ee5e6f118f01c091d664cb2281936843063ecf93dfb94eb5e61d42ae89b35e9ba3986094439c454f2a19c9baa7583251a5542841e3f9acd3943b7ec0eaa20712a4f5b5643f7fa0eedbce909aed043ef73cba93113f3a604fa9c5d45f9cc0ff405f81ff87bb208c3998ccb0b23b45cd43d307026a73cf1e348e42c5fa2da8b5adfd149c20ef45137a9fc73f749fceb48c54d3210ccb43d094e3aa6fda3ee19facb7f7b79f409f7c30ea58b1ab6eab93489cc39582ba4595b3864a42b1c7d4dd7dc19c0ac4a2f896339cd50c1c8b085f721480b9b2780cd008d65afb4ba33a1c63d76f936d8ae2b7fed020369c7cbd43ee7f18b259dc5750d1be4c6f053624d658dbd363ea3c1c1b94db460b4cc43511737f1ba301743fc9db38d0cc1f0de6a7b6cab84e9f866106c930c7f050746779ae0346f8ac6c327909492ebdf2d6c6595dff49f1fdccfb4931cf1e5f0132295c5f63d53b9bab3fa4af5f264621e33628059e55defa95d0f060a2be970c058fa3bb93c2dfc862ee57703ca2acc866b039b65ce3398ec8e3d3512cfb633e085ae877991a9feb6f0d71161009a744243ea88484380d2e302f3b2ee5747f5e3e021d42453d0ba87dcced5bd637e0d087b2361b5423884f242689b2dfd86933221d9cd9d6ae432dedf117c0a808c3b6a0882aa9dfb6487b940ad7bd9db34f015eb84a27dd02d76ef20c62592b59b92d4c374c4101b4c99140d8d8e1a281c721208a7ab7b5ccd38dda6e8eba529ae821455af628222704bb88d643686a8fa5a844ad58a6c1546187450dbd1fc44ae84380aeb5cabcbab9fb0f56d35bbc6e18912feb8eba8d190b5710198af70d3d4aa694ddd571125fb218fa399299f537fcb57551c69f1499dd715ca702e644b8342d2d1cbc342f4345bfdb7a42e2c86860fb160f116dc2332b8edae27f3229c6cd00304ba5add8d87e0dfb58c62f2207b4e3b103aea42005d63207557af60217760ac9be76199de11c43a1993687f4dda4c79b634a37f4dae4d4054f88c8f7efd86ded9a6eb84258fb8fa0d4fe1ffe745e3f7197e3fb924d4f62fd38f145c29bd53f6a749c56358b2b2e11613d9f87d1513b975a22504a4915ba8aaebf4e870644986f3782d84d92e3ba94fda51a086df442cd1be58aa963e31a376da39d57cda8a912f97963be5c416d191bdb9fb4367c5354ffa3b3e45bb0a68ca94968950336c59463147e10b2adec37c881fa56b4950a4c5f48625581051be6c9a78c7647e71a57f6a2fc5d7b173753dd3bc14075bc813bfa70330917b2e2fdb316f8ec377973e37abd00b1362710abd713a14bead4656caf8462f99126ddf0a124f844794f575f0bf838924452ed634393a11fae2b8ea5ba1911bbfb6c0736677360f99675d309d6a352ccf7d54eaa197bedec08bfacf282be19743b717ce26388132047ef16ca35a582a692b526b592daf21614459f9d7dd72de85234be77d3810186ed45a0eb2fbefef83a30073a386b2aa749292ea91461be683ef4f81041bb798566d87096e4d591063d6390417eaf7a93cdd12f568c4948d5337b5c98c3698d86df8621b60b964ca7cd2d3dc24d1adfdeabe47eb7dbaac271093fa3d26fe694a65d3b6cc2130a9b228976525c37da5e69faf80b1e6e11fe32aca066b06f3bd58d2744a90424c0eb1483d37f3ad1344a8e88b9e112330a6334a827e7aaed7f1b2d777e675ceb06ce78b86f146f9eea643cc01341ba5cf068521a991a0debf698592a5d34546f99eb0ecc18057a7ac888dbc3b065c94bfbb2b5baad9230c1f3933d34f80763c750ec1ae8119866c7288bc3876a4b738700b74fe921d4455fad76c57c4affc0a5684b18722c8c4ebc70552d7df2deb773497580dd93f918b1dd626f7dc7bd6b7133448e4659d8dbfaf0eb515c7ef48c960be2484bbe42ef8621125422fa94ebfb08a89d4d64fe4bab5c0b607fde967b8b8c595a04563ffd30461af7ebb24c91663b5f5d6b37d9490a6fda088e0f718c3b2efc2a6665074f144cc477b6a9dce2f693569247b1c0b273bffe2e954d61d44415ff758edb71b96bd713c90d20cb118ffbdeacc1f4298db3a344f88fdc6413c3748cdf84244445e544083bcef20195a2bb9e168496fe606e37fba6da8174ece88589286188017a194bd4fee8aa1a3e2580bb345db84a2f20c47cf90329999ff38a1eb3d778455bf35b5fcd6e68e3594e6a460c6c49d2a285189679f3c743a78727e264e44db5e4980e20471b23c7c3c172cf41b585b7752ccddd2be113803f9cf3c13d6f766be37d7eb0017801e05702c4b27f501059a06eeee94ebc1571702b348b4f58795f28b497c30640a73f39af85161cda60ffff64ec0a20a4c297e594c057d53da00b631cd1a77108e477bddc59d22feb5af922208db957e814f6040521248ed55e74d3dc7ebc4b2729a74fde3e5fa9de80a9ed7bd26cd788681352b3a33760daf3f01b1cd8bd7f64cf07a91632e322a1459f6b128e8d8bd62c38fb116e6a5705c5aa1b8aa60096ba041867c685b50ff4f130682fba4ac7abc2beec35419e78ba173d517a2db15f27bc239c5e5ac7cd71b43fad7986c6736ac36ee11e3433c598f7f756745127198e882b931a8c29b390136a7bc54c145ebfceed20c1c296059a68f7356064e29513a7b90217bfb6ae19ad3578b8159856b824b66441c96e8fc14ad9b103c1b0bc104dd6d31963042677aed97e3b0f1d61772bc993e8dc149880a23bd335dd758da88a4660944c589d9bf1d4f71cca8e35bf005df223f8b1ebaf4efde0220e5edb1fa9b516bdee9f0637a5269f84d1a8bb60d61a12777b3c8377f75bb7129b85751f12ebb02f913a3355b87c669ed711dccc06b25d10ab3df9d50ee80361ce084e4724b4ec42fcea9519057f82e309a711b92c9e2e0796d81600e3b071cce15ea45acebc9bba929f11b2425224d3c9009cfc2634975c6c4da40e31a1f83d8ed0d183b5718cd14be2a1d0875b42296046b010ec5a2d9426eb849786cfa6e1445dfd02a60f416e5a8f059d14414fcdc3ca4413eb58417480c8d6b54dd03d0a54999dd919a7bb9851d4011ea342b678717eccd3bdba77f6924470ad2bd0ba5e08e379e0677ccb27917817bb2af77e1f933679a5c7bb6badcce3b60b7e34013be2d3d151667b192a5232b5763146a353a95835a6bb88f4cd80765d85cead003ff175fc90b902b984b000f778082223d204d71c3547a343ebeb54b74864a56c587b905c4b4c5a88fc3160f29a167adb34e1b87358035132a141d105f6effba24cdcf10aa74c674ffd15a22aba40db5ff529d5b9bd7c2a815f90dc603b7658b643c66378cbae6428f1e6273faf9a9302e9bc50fecccf7c12fd5f7e3f8cf90e2a0379450e77a67e8ea37a2e524bf9e4e56726a95621083b12bc070b96007f4ae4c1c3a5a3332e3a4948e2f39595aedeb69a71c03a4f8ac0cf49a7527d217c88b82bda6b8daba2155cc4d6f657b16798df1d21ad7ee8b4c3ec26c9038879d1692e26d5eced618bf83c883d646ecc2c503095939fa78b2cabc9b85e97bb8f4728bb403175bf6e434dea8e27bd0abef1d561dbb8a0015779822ba6e907e69b04f40cf0f1fdd846ee1d7b234bb7ff121fc72c48d1c455df4eed77a8ed337cbbc1d3cf486ebde206bf186191de39e84a9114e96f876899055dde0117dbab190dbd702e887f6c688cee0f2e08ed942c8881dc60e565847495bca6b761bcf0a0dbd67c866d44403a246bfc09f87272ab616d18660aa2083399e481584791f3f25da3c5eff0ed62e8d606c9936726f41b9d4a5af2c9eebd3c6d84fbe0476c541b73676c927289effec9923c1960a574969b8617f1e0743648c0fd4dde62a8458c05adde51c96c94dd87eb94fd0755063455e446dc7d3c0652d23b25ce29bdc38d88d88237d856c46d327195e1e77db01ec5a6dce6b98a1b560b8d0c22541a8d88c528f45e1db51d677a4d74c48314f53ff5bda5391c7b431641abbffa10d131aa301924a54d3f3b758ce461a8d923f7ec3438823d8765c7940c27cec693e5b168f1c5116b55c8938c11d86577cfed5963bd8b1ee04f47792038d9be22746979866c61823dee4c25e364d8231c3e0e4467a5a4b7ccc034140409286c88ef95705d5c8ea9721ca625831767d3280d9f5f2147a048134774d8e2d3fc836521407fc4acf30376df1c3fd8d0d3e4f20fb497c7cc3768b06ceb6f2dffea837ffafb4e2d6e08161770657e1578131939b46a93cfd5d6161c8a4d4f0219e544be03d08916f14e938d76c82c08b2f27d7e334d8e1836c3ef98d3b47416acc5600f7483426f364142de418bcb7b651930d060576582a34489d0fbf0aa6e7b36e5a935cd34d930aa8c3dd563ce2a5d0e60b270b464c08db128a2bf8964d2ee388a0ed63e1a59f51ecc7aba2a3b66c5f727e19930a0fe588774a67058ec63fb6604e9d8fa3cd77f7511170829380a622d09d688a84ef414948114ab99e12171711fe528e9797b4bf16624fa5eb5c194fe50c13c618db1ae03743d6b47bb577d5b32847d3227453ebdc39a327715c15e3acfc75d1aac7b0299364e7c2183ddd3b50605eeacb16022a7cd87c948df716d905731d52b63a4656db2db28d0a9ccdcb8d0cc11fa264948b32ad1aa533935cce8fc8e693dced8254f43c957c443a171018f7292633d161b792aa1d528562ba504ed819df19fc15a0a2b76e0cba8f104162162bce3e7850b6aa9d16cf798454e79aaaf28628bd4d4bc7046e46f413d868a3e98fe2db34b1759caccc6bc1a6c737187dd5543b2054cfa5ce1db9eb75556d2f2f8e7dbeec13cb521b8531874fbaf11f8ae95d3d9957a9830d86668abe57ae6eb54b4733cd38dffcdeab88876f0174b256328ee7008e83a35280f39656927795558bf9ec2057c9ce2a0daa1f07279f73c075074b436b0b3c5cd6237d3cfc2cbb649a8b22b663fe2c332a720e219930e2be9b79296f067d707a3dc369d3f348fad516bf7fc24b823ae704a71975106ec491ce5ef321d78fbaea56a482c959cb344ec7a7985d1df0cf263f1979d886251e72cb3f59a7d1bbefe932126baba6e4d53937002146f1b7934820a6a5d279d8038dde2fc6d66dd09eaf42e0061d82da07485ece198d53c75949a1f355d847bc3bf48ccd7cb95f6389bf89fbee0ec4903fe387cf0e82600e617c99c2ab4b1fa30c569fc1e438643b1ebc4efd2425650674ef7d23c26bdb7bb2797f41be29cf4acaf866e3bc11e3b4ba1421ced840cc3675893130cf2cc6e780895c217197a2ee10cec14df1a284cfe5288175299bc851d462e2c474ab63f1fce4b16ede990116e700b54e0536b98d46c3b5e724c80ff512530377f716c0e49dd0bff70aad269e60778343261aa158b06f8731eb477dc1725f9cf0c8a3f472403cf96f1f8b1116c0ce4e9e6e348c77ed2d0faca9b7a30f257702b576e5e46dbff775a3b719d6d4eba2991cdd82cb2dc2527361a0857c94a0c6704b31c18648ec6216b34fe082ca440c9453471aa98ba520759246e7c8e202f23ca807f70a24326b9e05eb30015661ca56cc3c17598197c5c26477a0ee3b1e0ae26ba7068593ebde12991e74c1563ce270bb4b4ffc8816298784453a2379c0163eee5c9fb5b5916c730a4414259e4a3693bdee45d2b57ac47f1552474c3c6c219838b6728bb011de3d74f8578e10db6ea1caf0622c0c178e5b81be0ac25ed47b1b69893eb26657d3a42ad972038e55ce65762f95ae673a0b324868fcc44cf05765c74fc83bb6ad7d310409ee6fef4c17b7f3395a868690c3246e869f9d1465c3aae41ee9a07bf503eab0b5c0aa9c22302dbb3a3893ae7b5991b294d85a595cb237dd16de4260865e8e6325a294f3fa22cb3755bace66f448f86678d666553dfc781b98c0000df41779e23a6b06bf9061397d8bcc7645a76e89381c1ae5723c76e52b4a0815ee9c768e459f7f2359ee23b7d795efd10a21f43585748c88a615c3b31816559e8a66e3cff624a44ba19566b644c12f0c911c2f54fe7c6ca265c2e2130b661373015c4cf2f74a95ddd1341e6910b4c97b0dd7e22749a4cd3304f83f604be3998f568636c4b9f66ec43cc320784b7f02c458c65fd10a702c117d97f87995f41457f4d8035616f765da86e7af80b1397581e38d836749edf3865af4e8e90c258c66b0e995c49405117ba945a7cf3267342c2db02339b19be78cf29017051101fae5ea720a32a9393812b2ebcfbd81b4040a5b1669c5f640e73eb2cf2fb01d4ce52e3f1369af2591bf08fbb1ae1117ba7a5dd3bb9435debd45740305d6b18ca194ca3f9c15c155c650006060fa9e7ef6a6e7e66d11a17e3dc2b868b1a2642c7b1db0e6386935537e444e94fe0c44191a14d402038c818c7b0d451bb78e4ba71408fae99c06480d8bebda7b8274b33515d69dad79e4974746c0d67af3efa19111f32611b3ecc0b7e06acc545f52fdee2e4138533e3bb64b891b4bf3a098ec6b65b036619a05ce2dda63d8b3e418bc9b5f8ba49077e7d9894929146c83010ce292d84dcdd674913b25d57d4556b5f716ab924eb606364fb85725357fbffc6fa8ee7cb2496c559e2fc27009a1425b79d984ef8d4ba37289ff872fdeca641deddc7395ff7fb62bbde2bf4661cf46207a9aa8ba6302183ad33c0640660bac9c49ac170fdf735790bc7421fd3870db9721eee91503e83e02fec443cf92224db4a7454647484a9612d9d02347b368b6544cf5820b1c5b1e4d6dd62cf7094a29133ce9fd5a86bc6c24ce77bcc08bef5eb28485d23d11fd6da889f1235219af09fa69f9ad014ae5c0d0b6804f731fc224f213946f5076dcb529c073b165c1dd65b1d4230b0b51033f8da2f571f395c1bbb520f1423a02ffb007bb4692276cf385b1223a14eaab837c2e4d43896b28265b31a341acd2791cf98b6efa3eff08079122f629c911e70d1b5df84c48e7059fde50df99abddee49f593e6d9cdd2e8c10b16932cbd0906515a0f3133cb6932dfda900df97d888c7643aa6dce8c711da9ab6cf012355103755fbc744e56dd2da02351061256b27e3c4c7a257980d9ced5099dbb290d0ff398bd93c7570b4811e40558d612253fcf6772a9c6a96e9f962bbfdeb2192239f4162203405761b9cb0cc53cb37363bc13965564a2cd089d54e3ff360a947aa7f3145d4fb1f76db44f9f174d05e98362b43a276fad8c6f914003ad28f6959ff896767846e9db72a66f42dbafe3ddbe0499b8cbcb31da7f594a8fc66868cc089349ea366ce2d92dfab40cfafe1bdbfcee1fdc1bd9d0b23aaf7655b9cc7a98ef6a0f6fd3e0a9ff6ed105cc17075fde3fa3291f1b0bf7c2331b3da91eaee37695661384c1f826a0c2ca8bf093a8658fb1bd97e4b3aadf90d495bdb36bd5fd1bc943cbb57335c3e75921203f0b61cab71de5b35e453b71b019f9209ba159950dc813fd9f661c89e5ee69169a80c584a196ba088061076e8012c414862797f8266cbfab5c54ec9757b28d1447f30102dca6f105cf10871b78697298dc89f8b75c16ccdaadd4baf8646ead407e28a02143015d99bf4ee8eb050b50ba7e8f1eef984b929164e808f30434cf793875339d23a7d9fd98166065be24dbd48bd38b67e063cfd1292d12f81d972090c2bea3e6fdefccb6542bf4c6cb74b6b039ad0f3644964e8517e32155b69e589f9ca0e07c6dd86693abaf9c70f85068830bc32c573c0954082aadefb114818c5fa75b00b9ef9cef3f6ba1f7ef62b3deeb0eac98da66e32f429952dd3d225a6ff25e91d860cd30ec2fa08cf3160c6451060d7cb23d078c23e8cb558441338e50632e2d704c6b251b8d89d308c50583d8f96500fe99336d867beadeaafe8b3ff8d6a4d779157aeea80e21a3160d82a2d6920d411094217b9d9dbdfdd3a3869f00d7a304981d5e9a973fd10b1f27ab83342456a27da6c4896aabbd99c81f3c716db416c03a09627c6b101993059f1a75147904211c2b4e8feb67c5190dcd0784fc1a21fddb3c6ef504a9f15f020cf4704d35213da77a002c83475b7feac076bd1bc52e47a8b760f0b18c65be6f57461cb5c9d90acc548e5adc680cf10162e23695152a698dfd80518220521c86741601d1123fe72f076496fd82c648717c28ab968d6f9129cc074eca99acab05260fe1cfa5a87511bd77c673fd0aef51d1ae63fbfe628277ed19d13f17db8bec3b6fb9470203cd476e9497e8914ff918891fcb66bb86b5174a23d391bc62f7a5b1b6a2dee60e99e48b9190f079735de33b15ba361cc2df2abef3bc7e5cfcbc924572d507ef93e33c55b0a306b3472076c3a235834e8cb7b449c3eaa5be681d416854bcdcf9e68afb3281e9dd508b3fc3193c1286a2723e46d12d95d736cacfe1895ffe29f825732f10e07415350f930f990fd64b0923f813d8b88b82b7ca41d943a1e2b3f1e1f3f62aff8cc8edd5793e91cf0e04a82923763079b214c5843c3723361fb372b32c6ac13f2f8c6596182244d3372d173d7c563272d991d59d91aab17b465a34673fe8d454f978d95e74b61cb8cae15a109f3c63808dc8deeb1fdf2940c00b053d09f08a6ff1cc1312cf5d00b9cc1bd1375fa02bb6b33f382d8b794371efd8228ccec7f2a8ab76c85d3f371d41c529bca868f44c34176390b2da41828333cdf24f2306a4587ca8403bfe3fa568df54a07a3051ea2762d75ccf45916e1ca2f40989ade89e77482ef99842dffc5bf851f50dc56bba719e82436bb5e6899e2be74ef5a3df72a1226d4c487f56204b4862618bc2d273e11216c7705a633b7f0b2a9d498034c786b618b9431a7ad8cc6e5ab2d91c29d2c9ec30650d194c09f495e927328aed1849073ce581ecbea45321ab1a21ad93d24babce9f61642497f8cfbe13fccc8c76a42ebc97702ff4583b0891ffa507ebd021fe3c32ca1fa4dd707f5b2d1ccb9a84a4bafdb662446e6864f36afc8ab91fe447e18ed4bf229ea50082c438a0ddb0daeb3f8045108227cc79458a1711e4cd73a9fb1c30043e0d1c1a5c4bab8529a2d7d4f12633958ff6700fd4ba7d0dc6b9cf7c56be3fc3c0cb8df6554f5171ae7069a9868cb81cbf6e9adf555bab855ed6087ce8dd4da111e1f864505fe64598ae6d7ba2d8b58d00ccfb6916dd17007c857b2120f151299ce69d702eac99021f67347626394acd331e9f45a7ce15c8636795281edfdb5b3bd19a545a2b45ad30b95027c3ca1b75bbd43d0744320b29f6ba13e045fd4500708e1b36825d60464b193b4b4d8f43872dd043e6a7874bdf95dd41c52956656b28d0e4948954768a8fe2133ad035f5c66b5c9acf723e21ae8c7baf5f60cfc19e61056bdeb5142b33377ad73df928bc4195e6e607df128b6966f69e83d26dc2b0ab3dccc4a64bb81f7b0d7f11bb0d09f9da6ae0a460c31e85295107d6979b71146e19c32d36c42895703d04e7536960c85bd7f9642e61ed757b44eda9bea676d83b89cab81f749f09a0f63009a6adddd5bde0cebbc06285566eb63d9659d99d6fa3f7d3ec7fb247fe34f469f447f22f3b9a7bcca8e22ad2889b060a8d03b172a79e567c304a8276ab5c083873e978597b2ba1da17c63131cad69d91f469e896d35a4b9bb314546588cc1507aeb4a21351e0dcea0f97c9ecf20aeecb3c766cdb337a83dff342d53a0f1397e308a9075a9cccd4897b55eb5567515470fbbb247ac0f84c021b3236d2a6310d80834ae9910b35bc90a0cedbd9da9ca570ac2e458e602fbef1ca5fb33a47fb8a325eb340e8a377b5567e0acbef9a5dabdd34283bf4970aefdd66c64b1eb1ff7415fe7bf930b8cc913578ad0a3ca5aa512d2220def7bb680ab8ba9fe4fce924553f082c0b139c903bb369d3dfa12ad8c6f2aa37888a7bd9bd29e3426747964ac2509b64507be89c11dffbb5d8f00455b3ddb3041b69af3e5f6b4bcc8b1aa6c249973a2e83e13bddd15dd47884bc2b22479334b679f6515204ad332d0bd54a027debe28ab11817fc1dcab9612f7d5b5f69433bdd8f215487d3aa9498f35dda6f1120f65a449779f5c6853a55d977a654188c18c77d08b521302097456c386433dff8115fbc8f14f8b2b90076236c98d0d4ee2fdde9a0f1d3016e7af06737ad7a87c9631e58aad43a156c209240b0c2fb35c72fd8b948541f9d639d456539534288c4c73fd820a552c0c9fc5be133fda20c83feaedff300a723417f0b36f302e5386b99722eece13c25cc1b3c0ca4639cd27bfdf6d154844a5ec9f6697147c03cb912427dbe0187ce984ff77212d301b42191dac4100d135ce91c4a7c8edf5374d7e51e5fe125dfbd7e792cf403e227e655592724b9793081cccd2f685911a43905d793060bb6ffe4264ee75bd2f096c4f07751391ac66a8aaa0700a715e018cd50b28ebd72d3937514543e24e7f7966a42e06f6544160ff1187bf2c456a1c51eea4127ad35658907724ea52034acbe344b88b94073286b94885f2264c85f96b6244bc57f726d43753436934052b9412e2d8a8e4e95ec648fb96f8249d8898aab9fcfff90eed9e36c418a534a0ec68e95c4a014b42c85aa202f407354adf316b4f82a4f97c13f664875f1fd79b2c2ed67e46eac1e2bc9b9dd8513bba80cb468cd80e826587d63d73bc01bc426854fded1b6b31cd5c589605f70b6103f3a71f8a09379114b630ddbedeab0a6452ba7a45d69d2bdb7119483b87967aba7fa4e2de218553fa311eff4d27d3c6d666c8cb1a034d6f8dc232b666f90066002d121cddaf516c8ec51c568d01cc6667998ac49735ee9d208a4ebd2a15a97a17c2719c0fd04b668cd054ffbb0a8ef83120039e953112a7bd8fcadd6bc5735e0cf910b7519bae44962fd9657f1fbe9dc0fc33ee77e5d1d26a29aa2197ad1278fcf07fc74d44f495bf1e1f90fc7affb188a8898b6c9645773e9cc4f63c3509ae51dc4200535fd2d4556cf4b99ef14aed9369586f0c5856d0020e619ddc107c65c1d09f8e6d2124a349ccca7985c199cf101dca97bedbcf8c32a57cf27042d065819b604e9944357c4d8f945f320888f102241b7c82b53977dc8ed0a31d16d00feff92d24e34e17e930a9196d1699dfe834e16599fa4a9e7d68ee8148bd771e2cf5e7818a97a2d72ff6bc1e418a40cfce69eee32b4d639a633e413bd45241882f4c80b5d8775fd2a9f00fe8a60672db37b930268796f4a8bf727a6d9bb0cb318ea59f05720d3078c21aca082d43d0dfccc29a838194d9f7abce54f3de4833bda2cac80754608c58634991aadbdc655c96f910ad18adceba2884bd15241052c62a40ffa2a5838c4ae62cc48bf1aa85edf32e21ff33802544f0465020ed583c30a87c5ba06c5382aef5e25a1299c95eb0c760786b9e79e82ea42b7d517f876d49d32a00d9875b6237117d9ee4d32464ac4d8bb9c7706162e574e2572ab7fd796933490ebefbd39a3e22c0a0f130496aa3a140375a8ed80d640f41d8a91b8ebc0b354cc3e181d2efc3a8ba76ff57282ba41d08d981e4375722f4916939e7c6cfe38c85804d93416928f8d4e186af52252169ca2fe95b8ca3955b84d66bbfd55ba43597f9522a4a9a3779f150a5f14924fd8db36e9114fa5d0ef5b57667e4b5729598624fe933a5d32887120fe02c9ba5a780aff8802477bb5bb716f183bdce39feba6cc2fec208a72afe5570bc90dfb4c7dedb83f5307b77d739c84eaa38f94705beb126409e50704897e53a6c3c0ffa8887943ee6e7a267e97699f5a372d821be2944b9f3f6aeae037865d30fb74e8d34fd9a17cbfb8edd4c8958923e478cf90fea37480ba02e962817fc1bf0d7820d19f467c16bdc06abd936fd50bce9c4a434a6df503575055c067a4dfa1e1fc44b5816dd55532556e6fb14f23b472437874d07f857f7d6809c373b3146bb8de10cc44949c1e04fc9a56b79ac37e39e23efa1a0ba2a0329902d987f9007acdf759e37bb4167cdd7340d36a17edf3ee859eefb0a37ae4e152164c0ca1e8f13be6abf88eaf80fe3d9ddc5a4a9ec4dc6a4e109eff4b492d763332ddc14abc440850d62fffcf146df24eab78d04be7cbcef1467c60349211cd755fbf06af10f7203c7e674a2b587aa5a7492d19d1b83fbb5065f6a5a5f9ee14156af1578cf2fd4b4d5853b755a731b424024c1d4b7b52a561178068335793c5826e6335a54a12bc80ca4c8e7064be7ee530cf48ec604efbc29f8df034b8b77e77e572ff0229b047ab9244d13edffec23d5abbe6d310da311c78d25427cb19c136f0422d5ba28e3a3f71047a92a963a20fd374f18ffda442f89e78f31534f26361da328119604d65234ce6548498dc52976df929cf89d757f46fef76305cbf5b9fb21c6f0f5f88e3ff772de688dde1af94e4f386793fd3561192187cba22c44f1583ff37b1aa26cf10152b7380cf94ae0342443b661f0dfbc5bf42f445dc56726111a2f0acaa985c4e9eeaa5b776dddfad39ec562fcacb72d1c74f473def3722a3c23ac329514438264a1f040cdb589bad0a215d8a27358160458c96549507076578776824c215cb142ae1288d3b37ed23eaf6578e2be1129e297ecc088878c3980d826080f8eee28c87debbbb72618c9875393de22c5a6d576d7ae4be886ab94b461156ed344c46ff509451d5eff47f4a01cb8a6690b6791639fa4c31a959e9460dbdda1db088dba46b72d7c55868da71b66ce8132bcffde139316cbb353d0cc44af9236081ceae884154f70ee784697fc9177a35ce6eecb0818f51fd144d18ad467c384fc6dda126f2db17c238b9483f03ccb6b586cc0cb7da2870ee23cd2f91b25b0ece04eeb20dd8b9ad072c0fefc5d84a031d1892264d18981696f4435d0bc18590cc51d97b8f70de583aedd5f0058bfdaf3e1fef5908bc96a8729dfef6fc76f7eb85a5fc5cee14c33df823f9bc0ebc160298be286e415c15aa1ff266a7d9f0e1760853455a3c24d1f92a3fe95d06a7a44c15d54b14a0b5afaf3f3880666dcf854bfbb70899ad46cfb32e88f730ee41723b23bbf53c1f93bf3290b3a12660be0ffcf71c36bd008f0e53fd71b5e7e672f3fb36a337d2d70c34289cfda172126fbf89c88597734ff246b0fb92c0411f5bf38ef424ad5cc6bf09ae6fee2eca6e5758722f54238abec280a3866ecbc5e6d465700fd2139c6d911b57c76651fa30f18fe338406985c29a1d9980100508b6f68b0ab484b21d3ae245d987c972bb338584a56ce25f8aa08e314d836982b9e0371744145a04cad6d1fac94512c48ceaa6262b0676268d5733168b529bc49fbe6248bde34515003f905d7ecdc32f9afc7650150920280c2cb9a2389bb3a1903d6cb70d7f590815b240a3ffb6442473a650e7a75cb1b84d7a30e449548f46bff79ae0a3da1e61f048301a9b614f3e019be60041c67515e76c9f401c66abbc6832b611ca7478cf6fb5367fc0328755707a0b5a7e7ce67a80489d8c52f733524085199dd20d57ec4a35e528e6dc26a494136d95fca2d1e504a46df5b9ca5d1cba8211a884d180c475aba96ab04fc04a13fedac0453d88186f20846d6852b989977d13c93c211b86e9eee6887276c93a7fa710f5327a6bbe27518a275bcca32c837374877a874295ec34be48d659e48dae87ce968360fbe1c27c776096ce03747572aabbc223da5b893e52568a5cfcba7a484651a5881854e4120028c9c6c344dd9f1c26343a570ff572f325b5c6b12ecd5c88e98459d9e8d44f6a655f77caffa9cc2de07ab4356c495dc0d6e6da689eb83665a769f9fd3c4cd3d7d1682047d4da583257a16a4d0291bde66a78861cb58ec5110cfe634b91b9ab226b544d3fbfb728eeaf30ec576f8e813331c2f42a13dd75903c071fe7e7051f1c2e0b0ede9b034dd7c0ab6344c4f44280ff281882b863e97ad9823ff4c0f91a1071447773c92a7f356c596fbc42e7a71cd497073ea466e1f6c00d7710b6806ed1c04e9448769b7b4ba7bddcd6938aa6a92cb597045fc79182772105e7d5da26322a4c7706b25f11aa3378a13f1f49ab807f30ab5db4501544aab07fb6398305fdff56f47df840f47d0225eb2c83aee9c253fb73cb56ee0b02a91f4d96ce6c88ae1ed0fff1b82080b3d5d6e175ff7a66d063d8312ea61dee9943b0dbf5a3452cea3098c3fe60c3c1a7bf2ea30059be1d027f9aebd0f25347640de4c513e3b9c3eb4407db2047fae8b59e4e43a35360ee23404c1c409e8c91afc247821ff3ba20f7ecd2d2da67d7739addad3ee9f45af034b3e6520422e63781c9d2f903fa7cf73ad4d2d647b6aa0e1eff1da50a7f087f4c9767b0a6acf8b4f808f91b622a86c2d0dd3d1c9e1261816bae58759f7a60ce9e1a7b61e17f29db109b6270dd7e79be9e39cd7dc70a715a8456ccc5e3796cf0618594058085e1c3a65049e8a93fd54b49624c4be276b7b5ff95b6735d63238ec18ed19efd8123db7ae5b6a4535f7f1e58dfd25f0d30e24f147e20fd856e887066a9f9eccefb7426641cc847eaa71df62c81e121889ba3633a11c4b6acb181f57241e66f5f409850e34ea7855fcacc1e9cbce45031c1e43644a604832cabeaa3b6692da0fe9f1ec378257013dcea9fae72f326a7026a3b07671bda5d2981c5f92aa9b33b99d7411340291fdf5e38c033a99372ba7a7477ce1934fd2d461e21657143f26f0b8f071a52bdff4a5f2471d2ba39fdc257d1ecbdac9db44eeb6aca2e4478a18962ee9fc8b337605fee8a50bd6add3117ed765732f756cd4cc0ab580469d7a4cdc11dd19b007dc160ec16007790e4d47a6aac46026ed3d79d967d36837582d2747d99dacc6bc717aca481c59c4dcc3d8459d03718d34ffcb14bccc198317208eb8be20b3c2109e482a457235a59e4c6324f4f2e42b05b4ee3d066982672895b393d4880f3608fc7294793490b962176670573e9918d210a6d4cf16257d0771a9b27611c965e307b2c4029f4648d56f3691fca8c5ce5bf403717e0f3bbd1abec97e3478ce2ba5fe6163c47fba6c66489314b11f0026a96c25d7ab46c0b90af9e45bc19bc116b0a94b95ef90c364997b78b516b1778eb8eae99a8a1aced00cce2001a9361f968c3a72677cd3821bdbeb43109b6b5056f42f2ea87e14b8340074b82f6867bfbcf2f7964a6ef3e20271163c5963059eaea40de484e7ec689b86d6d18c15904ac5d92b9efb593b3d58058c43b063a864a9f9a78dccedfc0149adce7157a38bb992944bf8ed467dd9f3c1118c91317d762adfacd48b72acc758eaa4473f9826c5632e41e3d73f4fdae6bd23845edb0966ce3097e529dfe686072968a940234cdc3ad1e8cde950ec4765a064333a8f2c6dada84d17fb6aa1a07f40eda2005bb3c5de8ec1150a9338131f38a822b5008b644f1bfe342cf0532ff6755e3b46d97dceee4e2d6db92b6900180f69a42dbc00e147d948e8c95575d59b47cce25c934c1359eab352f7021eadbdf1240c200dc92f9e3624a3ce00d7ecf6a70c8f1fa1ccc740c56606c8d1ddf712c7349d243a59481147bbda9b0f3a019c4070bc0999bef3fb442c404662f2f6ccbb2df034c69ae503c94d61b3a358d2404f4cc8e701219b381848ed979202c7f6d26339dfdd0e344faa128478806773f0279b0377874f35ef2b1d085cf3946cb83a2a9b77c962a7d82c043aff7d6351d23d1bb40ca264419b48621f44b7c11f9066f35a423bb3cd7ed9efec165934f1ace73a7d382893bbd4d48c7bfc3200a1a0c7935d164ecbca9ffa16aed17228300b85d93eb938a0fc458dc153ad39ef9837051be9b9941a0d8851ebaa59991bbf2a14576eb814c0dd82386d21685d4d5fa1acb9a332796299f587d40c897dfcebe50aba909c24df513b9790cb585acb970d0685351d9bd4375f07ab05f4c77392ff416bb26daf54ef9e09be199fcab2b566b0c0ec8dcbd7e99496a0043fb5c1335988022744a9c6701e2dafb1fedb24266979c398894fcb98c3f5e57191ca2dbe4a9032582e2d20735f3caaa667e2a2c2e266dc6fdc4491a67c4286ff43ad1080c67a8a3c4f7058bc43b9424d103a0ba8d0c5d2620fdd21b93898e9c7cd022340ca4529c67bbdadfa95ba2256e7291e3d0e280523a8b88b1ccb68607ce25044ec6f58e7f1310cf7bd49b657d7ef30a3cfc31945ce5ae5a98304293dad6d3dc04e4963ce818ac76e278a67209ae964c5f6be5b29a4898c3344dc34080b871726a050f6fd683ea383ebd7c20567df58077da1a7d45b24cbe79902c7f2fce454f23e43f67a73d2fe189ee4a513d6e2196f0e85d45967d3f1a2980597a68eb7948e1baa63be3c6845ee0843ca916f228da472cf4ec25eec7a8aa79f240311409d652a605fbc88a6b25f0a71e098e1e2b1f3cdf2b89d77eb7b1728df248adff23da7770292fa7b5bf1e11bd414ac60f1307de98b1dd16278cff93ec0ac63ac62c9e0a5f1d40d7aa679e378f0e8d42416e5159de3f294a65c21308027ae3851187975016b66def48333bc69ffcf21f94fabd627a764624733a6195db31e6deb5b2c986f510195e89df6f3102d0c10958e2393dacdcc6c24fda679f67e88fd3ae2409fada39fafe8175599450a2ad385526d1f9009c652b5d2b14ec71566d000c7dbf56c3c578b938786ff5f891f2d2caca510224791952d5b3728e93755fa4aabfa6f039f2976a629dfcc36d510f10ce5b9b525ac825b78330bd94e81ef2eb907d8645d51dc6427f235920d4d01776caa1d8b0749aa190ba3e530e7a91bc9da5dfb5e3f76b8cd26951217933f0c8ae9c1eb684701c186c0c6cd12f790d90dd7c44b5c6e0e41c9abc8ddc8e1fb61756e16a5598f870a117b20ec69b3af5e368ee65dba615e147f635368dc648385263987bcb991985c8e1eb9cbebfcdf6c4d8c09e60dd6a1dbfafdd980fc63e9fde6e4aa720ac6f6ded67cb3e182b0fe1256e2b58dfbca3821b95342e040b0c20f6d23e53f02aaa77647979ead6beece59199f010e1eb71dee58dc8bcae6af8f57aa4ddb7e046c308a2d85f82401161ab8bdbb4590e0db488e7d5cce3e908e1f22eaea0d6905ba51f8cdd261b3c6d19808c9130a52d8850663aa43d247a5a2be4114ad2280fcd057f9bf9ca642fca656630ed52cb065840f0d6b0c60765c994721c8cc4674575b0056175441a255e9d1c205789e16d878b083d1b842f2a1953688b027c137402c9c74219489d6d26aa9139b99a489c95115341d845e1887785babe9eabaffe7767f1c138bccb11264d4b482aedc0bfa143bb5eba66fa32efe870ebf3c2f19eb65defe4d360730bd5c2c7ce884432b93c42c1293bd8eb5108935bf080e2cdf8394fd8cc954d83327747aa8272e591ad2f1ce90cb7ff3e356d4c91eef268e7bae34ada6d15ac366a55e75921a931d288a899b7141e70fa5b5d755e8885db78707b37d9e47923bbde9217ded1efe53c2dc3a8db1b60a159fee5de729dc2ab94ec0615d8b897428688bf585242363b6c1cd87fe4207d727a5b4f3403a0b9ec6a382ab65255fcd3377c78d7ddc2f5ee2f45edf98d6f23262fd490db5ff847590a1e87ffd069ecf6f3d00467320735d96a2972ea4c6ebd6cd5cc8391ed4b37972089373554e136ef92ad9ddb08be5891b730a0a40ba8469899d1faf5a52e4164911f6f84ad30f4385a2dce83bd47951331830bf3b9d2a3c632ab1c73f411360e88fa74ebf73cbdc4a9b03d6342fcca853ab89879899016c3fff69628cc2e14f5f5e824b83f4771c7fd3234be4e53e407cc1ca61f943e52ec3e0461e585862ca7c595359b1a35cc9237373ad699ba00659be716d57d3bd454acbafc9600cf09f2da317b45a1e78241e9a14ae7139cb6e4ee7d7e7e80cf03f0e150ae735f348078879da00c9939591d7bcc94dc914a6ba21de52977949d713a5a3c7e08be56f1317452ac6928cf2982221011e7bef3df7ec5e763880c7d7a3f2ca82a1e3b16b48178600a2eb4134465cb4ae5a5a400a7452579256a98cdc8e52e4ceb298f24c51144894f1d309b488737856d4620cb38c31e242d9dfaea2d45992a1032236266ff604ec7eb2dd71adba9c3ee48759d485e332b1d77cb3756e1889677d5ee22455cbb1486e89dcad6eedac7ecb163c288973febc3f04daf67432c494260f46480afefc87f015a35aded8c41bf803ba22b97486d923ed2169d40b7d34b7b491a25677bd9df700ef318026e85a8749a5b8ec4aacb48daccb424713bb73490ef22709ff606f38d257054b4b57d8117e700653027dd8b32c7541d2750d79b47d0fc62b27080e7675d5075603bef54cc20ebbe0169d33911e5c215835ef2f90489e88cceeb25dd5da9e195044acf74b12178268f531a91c22df505d67f93af6ee72fe8b193d0b4b578e437774f97848d888359d0071d6dc2ea3c4dc5ea0b489aa59c03c812fe05f9c1c51036ed14da97af75c18f654d3477d7f6abbfbc459c34349fe2bb5730c2550b685d00919a7a9d5bfe2793de6e4cd526eac66efc8f2567cfbe2a59b617da5e0a4d5017d501dae0938c423b53a392fd5e0a358537b62db2caf03e846a5cd42a758c3b718ca589bc1a8435733481769f78b1fbfbc6885a8d5c07a0c6ce2d2f4931098ecce4c3f8c49116892453c1898d6342a772ed49072cd25dc04dca75026f13f26611ad308a2e7eb7109be83ec806ab3ce1f3da77208ef0905420844eac38b4eaa603e29c451d38cad4b30f58420861aa601cfed238d1bae370771159657f85b8dce81e30dee60a414af51c62bbc0b41da3974a9812499919a00ffe9db1fda940aee30b63dbf50458c1de954ad46e6a9f753c30bb61b6df428f743c002f26e61e8a6ecb64bb582ca74c3c9bacefa8ad14d9bb9b9441554c0f0d0fc41c4fc104a596831e1d7c8c90c0c4c9c5d865c177dc6f9d65062a1c98106d4fa1b2d80da8f2826833be0f6305cf846f0e28f490d5e4b2aa9b64443f8df88d41c21b1379250c1399d02283059a0aafd7defcd8c29c56ae59aa616f8178508699c1b8e2b9cad921d89836a7bb00131fa7e4b5569abb269c2cff96f65c2bc9adee1ab6d285ba3ab0817244820fc1ce316c862f11b7c771ec3dedfc5c1361f2195c291666ab5623c96f6cb17ca101d6be238cd02d95f67361b964ecf430fe21f1222184fbda8332426c18d26894e96f735237f045e7c6cb6baf01603f1d526200ddf8944b8014c10587239a7d6dfc6f5636005ad8edb062b957e73319ee5c4812d0ff30d000c39387eb8240fe96f42725ffb591a69d24894a0a275bb8c61b2bae796ca990ba156861dbd412b20f58f735dd0e46fef8d3cabdc8d7f8fde9cf95797fbc9bea95f1c3d7d9cc6a0fa165382ae7039db57dbd9cfe739e4a20ec1e1e02d9284f2b57b27a753952b2cb13a49f7c501980ea088e7efa3af2eb9d694fc87e6557398dd3c9b5a8f00ae11aa8bd0b7ab1539fe5fad3db433117ae56e33fe13856a1201e8b073fd71b4dc069d37caf6443ba4ba86c7b28474cbbc0f359888517c9f26f7651fc7ef36ba0c812d0661464c93a3c52265b8eab882dbf6a8a6e638b6dfff17601a0e05a2bd998e9f2b6ba7117b2e44f43713acdeb6b9eef5de7cb0905cd764f14e829a22a8cd48d2932d69784a5adcc981ca23be1d214b9f227fb0e5dd23396e2821b31e9f7bc3c8e816f56b833e5006e9adb7ca0b6876ecee2877083013db6e562cdbd682041e5c2f9144085fcbef3ad8f5a562025b1fdf5762325b64bd9fbcdc51426cc3970f8d2a8d84eb80626a22568cfdac60394672e58670399635af6be466ba89ea1494a7580c5d2bc6cfdde51678acc8dc34535f1f39ab475d25e001409625125f8cce33a5c65a3cd73fada522b547b4ec9384cf1d431951199cc9735fc29d582cf92cbb289d151f0f0543a29078c2015db09b0b699ff20934d070dbd0015bda1dceeb82d54fde2ff7af15626865cf5c4e83a24b6c727eef518ee966ddb3d20ab0f39d9c31ba48c7dac41b05231e72c5a372572c12c20bddf7af9fd070c377dc9a1a83126854bccf4d89c926898fa85602b00aa775ff1d9b995e69c98f17374da35428ff52d5437ebc7a58a2d61e28f6d0817d16f6c93d185e95404857a443725f02b4e96c1f9aa9d5a45d646d915042a186386daedbf74081602cb33b80eeb37a5c6ee095871528469e505a98cdf75aa82ad7135018b12730eaede19f41077a9fa03e25309272c3a8ad55cab28ef7b86c92295f038905abbcae71a6c848c1e8e3214ca5056195ef9676e32b61d7da38f1fea05334133803413676f94964ec3c5036e82bb7d27cbe07653f705251abbf02cccaef6294416236f3adc3919fdc1bb1af22c761f6bfd1f5096b25a832f5f98c00a3531c97845f625666b0b88a314e77d5e245287dda75a8340bf69cd35725748cce432542d4a4b01dddb7efa5640664b71ac70a2e2f21fae7c11eef4c80bd1a05c0ee362711361fcf5068f51801345eef394aade2ae8433f2b04de30d3b419e740366a1caca47a1fec097569e3006c02992412e2b6bba2e847c1488b351e3df8200359f6cc3a3dc34cdeba9c5241ebb3c5021bd88290aab9fb2099e1796757008e6392cf561d70ba959d8add232ad333f7e6c147814c445d9760c7292a2ceaddc4389647be5b914499cf35cf231a961ec7d296c57f2af1be4fd655b66e3c80987539914aec20a362c9d366d38482f3685931b27bb1ceb4d81cb70c5e5f06a61e21c8c9ffc5798d34ae6f19ef8cd493dafaec335c3e69d6179c5609649c6e11729ee90baa7bb3092c22dcee74d549fd2fe24d111e8edbabad479ff506b5d9c8ec5f8702fb23b7c8f13bb0c8ddf6e1a16b6dda1da42ec250ddfac148225b86ca981fbf148047ccda3e5ed8a37c679362c7b5f9b59838e4e29af47d27f1833803fd9597e1b762d9b0886e1b28fb4077e02aab83e0300f413e92d1cff256bdd4e2b62eaa9eda105aa6f0f751e774e591c631bca91a58857e4c3ea6e1bb2ff9b2b4de1a91b9e282446903c0c0285201d4f2609279011c0b92f0e4699162bb53ef1df4770af388a899d322915df8a128762afaee5ca558bf5067f409019b561c3a95d0ae1a31be80e7b9bad04dcaf8ce546c104fb12dbe1302b46f41b2367bb67850e7ae05bacb359198419a2632f8d0efcd7982c377083e1a5bb3188f107e06e309959419ca7eb656890c63ee67abeacd52149eb79ec6ad2a8296656cdfae3fee8d57c8a8698c439d24ced40ca8624049e9d00811f593dc6c7b61fd398f55e011f38b06b1d20ed6729a830e72d3e86ff03547428ecea6cc25d5dad06cffe274c9a8b67828b9da2fe24ff71aa79b453f6a2b07528bff508e907f8a89a3735c0668301eb0783a0470cd8bdac36ebbe1bf18998a0e6973dcb576aea9a6c3e1a7829d64487f22041191bc77b8c72f4d5f1327de5a4cd2f4f8473f53e341adc2d904eabb2a9ec569a4f02214ce92fdb93628fbb04bb7715b23bb229');

INSERT INTO provibr.used_assertions VALUES ('\xbec1b27c81600019ec22a39e4325ad2502f72e43e6ba90a10effa7ba304ee721', '2027-01-02 09:19:57.738975+00');
INSERT INTO provibr.used_assertions VALUES ('\xda1d82ff60ae2ef00616b3c9faf6a11066f28df75e2343a1af8cbd95bc75539d', '2027-01-02 09:19:57.919805+00');

SELECT pg_catalog.setval('provibr.case_events_id_seq', 2, true);

SELECT pg_catalog.setval('provibr.events_id_seq', 14, true);

SELECT pg_catalog.setval('provibr.procrastinate_events_id_seq', 3, true);

SELECT pg_catalog.setval('provibr.procrastinate_jobs_id_seq', 2, true);

SELECT pg_catalog.setval('provibr.procrastinate_periodic_defers_id_seq', 6, true);

SELECT pg_catalog.setval('provibr.procrastinate_workers_id_seq', 3, true);

ALTER TABLE ONLY provibr.case_counts
    ADD CONSTRAINT case_counts_pkey PRIMARY KEY (month, channel, ending, is_extended, is_overdue, days);

ALTER TABLE ONLY provibr.case_events
    ADD CONSTRAINT case_events_pkey PRIMARY KEY (case_id, id);

ALTER TABLE ONLY provibr.cases
    ADD CONSTRAINT cases_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.code_uses
    ADD CONSTRAINT code_uses_pkey PRIMARY KEY (id, scope);

ALTER TABLE ONLY provibr.codes
    ADD CONSTRAINT codes_address_key UNIQUE (address);

ALTER TABLE ONLY provibr.codes
    ADD CONSTRAINT codes_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.directories
    ADD CONSTRAINT directories_pkey PRIMARY KEY (marker);

ALTER TABLE ONLY provibr.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (export_id, id);

ALTER TABLE ONLY provibr.exports
    ADD CONSTRAINT exports_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.links
    ADD CONSTRAINT links_export_id_number_key UNIQUE (export_id, number);

ALTER TABLE ONLY provibr.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);

ALTER TABLE ONLY provibr.notices
    ADD CONSTRAINT notices_export_id_channel_key UNIQUE (export_id, channel);

ALTER TABLE ONLY provibr.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (sub);

ALTER TABLE ONLY provibr.policy
    ADD CONSTRAINT policy_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY provibr.procrastinate_events
    ADD CONSTRAINT procrastinate_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_unique UNIQUE (task_name, periodic_id, defer_timestamp);

ALTER TABLE ONLY provibr.procrastinate_workers
    ADD CONSTRAINT procrastinate_workers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.requester_holds
    ADD CONSTRAINT requester_holds_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (cookie_hash);

ALTER TABLE ONLY provibr.signing_keys
    ADD CONSTRAINT signing_keys_pkey PRIMARY KEY (public_key);

ALTER TABLE ONLY provibr.stored_files
    ADD CONSTRAINT stored_files_pkey PRIMARY KEY (name);

ALTER TABLE ONLY provibr.stored_pieces
    ADD CONSTRAINT stored_pieces_pkey PRIMARY KEY (name, number);

ALTER TABLE ONLY provibr.used_assertions
    ADD CONSTRAINT used_assertions_pkey PRIMARY KEY (jti_hash);

ALTER TABLE ONLY provibr.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);

CREATE INDEX cases_kept_from ON provibr.cases USING btree (COALESCE(ended_at, GREATEST(due_at, opened_at)));

CREATE INDEX cases_most_urgent ON provibr.cases USING btree (due_at, id) WHERE (ended_at IS NULL);

CREATE INDEX cases_newest ON provibr.cases USING btree (received_at, id);

CREATE UNIQUE INDEX cases_one_open ON provibr.cases USING btree (requester, kind, subject_id) WHERE (ended_at IS NULL);

CREATE INDEX cases_requester ON provibr.cases USING btree (requester);

CREATE INDEX cases_subject ON provibr.cases USING btree (subject_id);

CREATE INDEX code_uses_counted ON provibr.code_uses USING btree (action, scope, who, at);

CREATE INDEX exports_case ON provibr.exports USING btree (case_id);

CREATE INDEX exports_email ON provibr.exports USING btree (lower(requester_email));

CREATE INDEX exports_ended ON provibr.exports USING btree (ended_at);

CREATE INDEX exports_files ON provibr.exports USING btree (file_expires_at) WHERE (file_deleted_at IS NULL);

CREATE INDEX exports_incomplete ON provibr.exports USING btree (requested_at, id) WHERE (open_checks <> '[]'::jsonb);

CREATE INDEX exports_newest ON provibr.exports USING btree (requested_at, id);

CREATE UNIQUE INDEX exports_one_in_progress ON provibr.exports USING btree (requester, kind, subject_id, is_full) WHERE (ended_at IS NULL);

CREATE INDEX exports_queue ON provibr.exports USING btree (turn, requested_at) WHERE (state = 'queued'::text);

CREATE INDEX exports_receipt ON provibr.exports USING btree (receipt_sha256);

CREATE INDEX exports_requester ON provibr.exports USING btree (requester, requested_at);

CREATE INDEX exports_sha256 ON provibr.exports USING btree (sha256 COLLATE "C");

CREATE INDEX exports_stopped ON provibr.exports USING btree (state, requested_at) WHERE (state <> 'ready'::text);

CREATE INDEX exports_subject ON provibr.exports USING btree (subject_id, requested_at);

CREATE INDEX exports_subject_key ON provibr.exports USING btree (subject_key) WHERE (subject_key <> subject_id);

CREATE INDEX exports_trail_deadline ON provibr.exports USING btree (trail_expires_at);

CREATE INDEX exports_turns_begun ON provibr.exports USING btree (turn) WHERE ((attempt > 0) AND (turn > 0));

CREATE INDEX exports_turns_held ON provibr.exports USING btree (requester, turn) WHERE (ended_at IS NULL);

CREATE INDEX exports_words ON provibr.exports USING gin (words);

CREATE INDEX idx_procrastinate_jobs_worker_not_null ON provibr.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::provibr.procrastinate_job_status));

CREATE INDEX idx_procrastinate_workers_last_heartbeat ON provibr.procrastinate_workers USING btree (last_heartbeat);

CREATE INDEX links_broken ON provibr.links USING btree (export_id) WHERE (transfer = 'broken'::text);

CREATE INDEX links_in_transfer ON provibr.links USING btree (transfer_seen_at) WHERE (transfer = 'started'::text);

CREATE INDEX links_to_end ON provibr.links USING btree (transfer_ends_at) WHERE ((NOT is_end_recorded) AND (transfer_ends_at IS NOT NULL));

CREATE INDEX people_email ON provibr.people USING btree (lower(email));

CREATE INDEX people_handed_off ON provibr.people USING btree (handed_off_at);

CREATE INDEX people_words ON provibr.people USING gin (words);

CREATE INDEX procrastinate_events_job_id_fkey_v1 ON provibr.procrastinate_events USING btree (job_id);

CREATE INDEX procrastinate_jobs_id_lock_idx_v1 ON provibr.procrastinate_jobs USING btree (id, lock) WHERE (status = ANY (ARRAY['todo'::provibr.procrastinate_job_status, 'doing'::provibr.procrastinate_job_status]));

CREATE UNIQUE INDEX procrastinate_jobs_lock_idx_v1 ON provibr.procrastinate_jobs USING btree (lock) WHERE (status = 'doing'::provibr.procrastinate_job_status);

CREATE INDEX procrastinate_jobs_priority_idx_v1 ON provibr.procrastinate_jobs USING btree (priority DESC, id) WHERE (status = 'todo'::provibr.procrastinate_job_status);

CREATE INDEX procrastinate_jobs_queue_name_idx_v1 ON provibr.procrastinate_jobs USING btree (queue_name);

CREATE UNIQUE INDEX procrastinate_jobs_queueing_lock_idx_v1 ON provibr.procrastinate_jobs USING btree (queueing_lock) WHERE (status = 'todo'::provibr.procrastinate_job_status);

CREATE INDEX procrastinate_periodic_defers_job_id_fkey_v1 ON provibr.procrastinate_periodic_defers USING btree (job_id);

CREATE UNIQUE INDEX requester_holds_one_standing ON provibr.requester_holds USING btree (requester_hash) WHERE (lifted_at IS NULL);

CREATE INDEX sessions_sub ON provibr.sessions USING btree (sub);

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON provibr.events FOR EACH ROW EXECUTE FUNCTION provibr.keep_trail();

CREATE TRIGGER kept_until_expiry BEFORE DELETE ON provibr.exports FOR EACH ROW EXECUTE FUNCTION provibr.keep_trail();

CREATE TRIGGER never_truncated BEFORE TRUNCATE ON provibr.events FOR EACH STATEMENT EXECUTE FUNCTION provibr.keep_trail();

CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON provibr.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::provibr.procrastinate_job_status))) EXECUTE FUNCTION provibr.procrastinate_notify_queue_abort_job_v1();

CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON provibr.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::provibr.procrastinate_job_status)) EXECUTE FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1();

CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON provibr.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION provibr.procrastinate_trigger_abort_requested_events_procedure_v1();

CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON provibr.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION provibr.procrastinate_unlink_periodic_defers_v1();

CREATE TRIGGER procrastinate_trigger_scheduled_events_v1 AFTER INSERT OR UPDATE ON provibr.procrastinate_jobs FOR EACH ROW WHEN (((new.scheduled_at IS NOT NULL) AND (new.status = 'todo'::provibr.procrastinate_job_status))) EXECUTE FUNCTION provibr.procrastinate_trigger_function_scheduled_events_v1();

CREATE TRIGGER procrastinate_trigger_status_events_insert_v1 AFTER INSERT ON provibr.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::provibr.procrastinate_job_status)) EXECUTE FUNCTION provibr.procrastinate_trigger_function_status_events_insert_v1();

CREATE TRIGGER procrastinate_trigger_status_events_update_v1 AFTER UPDATE OF status ON provibr.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION provibr.procrastinate_trigger_function_status_events_update_v1();

CREATE TRIGGER wake_drawer AFTER INSERT ON provibr.events FOR EACH ROW EXECUTE FUNCTION provibr.wake_on_event();

ALTER TABLE ONLY provibr.case_events
    ADD CONSTRAINT case_events_case_id_fkey FOREIGN KEY (case_id) REFERENCES provibr.cases(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.events
    ADD CONSTRAINT events_export_id_fkey FOREIGN KEY (export_id) REFERENCES provibr.exports(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.exports
    ADD CONSTRAINT exports_case_id_fkey FOREIGN KEY (case_id) REFERENCES provibr.cases(id);

ALTER TABLE ONLY provibr.exports
    ADD CONSTRAINT exports_marker_fkey FOREIGN KEY (marker) REFERENCES provibr.directories(marker);

ALTER TABLE ONLY provibr.links
    ADD CONSTRAINT links_export_id_fkey FOREIGN KEY (export_id) REFERENCES provibr.exports(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.notices
    ADD CONSTRAINT notices_export_id_fkey FOREIGN KEY (export_id) REFERENCES provibr.exports(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.procrastinate_events
    ADD CONSTRAINT procrastinate_events_job_id_fkey FOREIGN KEY (job_id) REFERENCES provibr.procrastinate_jobs(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES provibr.procrastinate_workers(id) ON DELETE SET NULL;

ALTER TABLE ONLY provibr.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_job_id_fkey FOREIGN KEY (job_id) REFERENCES provibr.procrastinate_jobs(id);

ALTER TABLE ONLY provibr.sessions
    ADD CONSTRAINT sessions_sub_fkey FOREIGN KEY (sub) REFERENCES provibr.people(sub) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.stored_pieces
    ADD CONSTRAINT stored_pieces_name_fkey FOREIGN KEY (name) REFERENCES provibr.stored_files(name) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.workers
    ADD CONSTRAINT workers_marker_fkey FOREIGN KEY (marker) REFERENCES provibr.directories(marker);

REVOKE ALL ON FUNCTION provibr.add_link(export uuid, cause text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.ask_deletion(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.ask_for_code(address text, mailbox bytea, client bytea, locale text, form text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.attempt_lock(export uuid, attempt integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.begin_guess(address text, mailbox bytea, client bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.begin_response(export uuid, link uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.cancel_export(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.case_for(kind text, id text, requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.claim_export(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.close_as_delivered(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.close_as_withdrawn(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.close_case(case_id uuid, actor text, reason text, ending text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.correct_case(case_id uuid, actor text, reason text, received date, channel text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.count_code_use(action text, client bytea, mailbox bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.count_failures(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.count_retries(export uuid, code text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.drop_mail(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.end_transfer(export uuid, link uuid, sent bigint, whole boolean, first bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.enqueue(queue text, task text, arguments jsonb, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.enqueue_code(code uuid, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.enqueue_notice(notice uuid, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.expire_cases() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.expire_rows() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.extend_case(case_id uuid, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.fail_export(export uuid, attempt integer, reason jsonb) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.forget(kind text, id text, requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.forget_cases(forgotten uuid[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.forget_exports(forgotten uuid[], kind text, ids text[], requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.forget_holds(requesters text[], gone text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.hand_off(sub text, name text, email text, locale text, is_support boolean, subjects text[], modules jsonb, labels jsonb, issued_at timestamp with time zone, is_auditor boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.hold_key(requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.hold_on(requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.holds(export uuid, attempt integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.is_another_connected(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.is_suspect(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.issue_link(export uuid, actor text, reason text, after integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.keep_trail() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.kill_links(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.lift_hold(hold uuid, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.limit_lifts_at(kind text, id text, requester text, daily_limit integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.lock_export(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.lock_request(kind text, id text, requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.lock_subject(kind text, id text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.may_be_set_aside(times_set_aside integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.next_turn(requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.open_case(kind text, id text, requester text, actor text, reason text, received date, channel text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.open_session(cookie_hash bytea, sub text, locale text, previous bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.open_turn() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.open_until(link_expires_at timestamp with time zone) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.place_hold(requester text, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.plain_key(form text, id text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_defer_jobs_v1(jobs provibr.procrastinate_job_to_defer_v1[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_finish_job_v1(job_id bigint, end_status provibr.procrastinate_job_status, delete_job boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_notify_queue_abort_job_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_register_worker_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_abort_requested_events_procedure_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_function_scheduled_events_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_function_status_events_insert_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_function_status_events_update_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_unlink_periodic_defers_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_unregister_worker_v1(worker_id bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_update_heartbeat_v1(worker_id bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.publish_export(export uuid, attempt integer, marker uuid, file_name text, size bigint, sha256 text, crc32 bigint, file_changed_ns bigint, snapshot_at timestamp with time zone, subject_key text, subject_label text, contents jsonb, open_checks jsonb, receipt bytea, receipt_signature text, wrapped_key bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.queue_export(kind text, id text, requester text, full_copy boolean, daily_limit integer, counts_today boolean, actor text, detail jsonb, full_copy_of uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.queue_notices(export uuid, mail_only boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record(export uuid, event text, detail jsonb, actor text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_copy(export uuid, actor text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_deletion(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_delivery(this provibr.exports) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_key_form(kind text, form text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_on_case(case_id uuid, event text, actor text, reason text, detail jsonb) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_refusal(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_unfinished(link uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.refuse_on_hold(requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.renew_link(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.report_damage(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.report_progress(export uuid, attempt integer, stage text, done integer, total integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.report_transfer(link uuid, first bigint, sent bigint, has_moved boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.request_export(kind text, id text, requester text, full_copy boolean, daily_limit integer, full_copy_of uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.request_on_behalf(kind text, id text, requester text, full_copy boolean, actor text, reason text, received date, channel text, shown_at timestamp with time zone) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.requester_lock(requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.rescue_exports(lease interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.resume_exports(code text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.retry_export(export uuid, attempt integer, reason jsonb, delay interval, lost boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.revoke_link(export uuid, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.set_export_aside(export uuid, attempt integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.settle_notice(notice uuid, event text, why text, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.sign_out(sub text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.spend_code(address text, hash bytea, guess uuid, form text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.spend_link(export uuid, link uuid, browser bytea, key bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.start_of(day date) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.stop_export(export uuid, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.stop_transfers(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.take_export(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.take_newcomer(barred_requesters text[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.take_next(is_last_place boolean, must_make_room boolean, barred_requester text, takes_suspect boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.tend_codes() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.tick(lease interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.use_assertion(jti_hash bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.use_session(cookie_hash bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.wake(person text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.wake_on_event() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.wake_workers() FROM PUBLIC;
