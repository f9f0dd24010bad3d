-- What one requester has asked for of one subject. The caller's conditions stay outside, as the
-- planner would take the index of unfinished exports for empty while a host queues thousands.
CREATE OR REPLACE FUNCTION provibr.exports_of(kind text, id text, requester text)
RETURNS SETOF provibr.exports LANGUAGE plpgsql STABLE SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT * FROM exports e
  WHERE ARRAY[e.requester, e.kind, e.subject_id] = ARRAY[$3, $1, $2];
END $$;

-- When this requester may ask for this subject again; null if they may now.
CREATE OR REPLACE FUNCTION provibr.limit_lifts_at(
  kind text, id text, requester text, daily_limit integer DEFAULT NULL
) RETURNS timestamptz LANGUAGE plpgsql STABLE SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN (
    SELECT c.lifts_at FROM counted_today c
    WHERE ARRAY[c.requester, c.kind, c.subject_id] = ARRAY[$3, $1, $2]
      AND c.place = coalesce($4, c.stored_limit));
END $$;

CREATE OR REPLACE FUNCTION provibr.lock_request(kind text, id text, requester text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM notice_copy();
  IF (octet_length(kind) BETWEEN 1 AND 100 AND octet_length(id) BETWEEN 1 AND 1000
      AND octet_length(requester) BETWEEN 1 AND 1000) IS NOT TRUE THEN
    RAISE 'An export needs a kind of up to 100 bytes, and an id and a requester of up to 1000.'
      USING ERRCODE = 'PV400';
  END IF;
  PERFORM pg_advisory_xact_lock_shared(requester_lock(requester));
  PERFORM lock_subject(kind, id);
END $$;

-- The one way in. The export and its job commit with the caller's transaction.
CREATE OR REPLACE FUNCTION provibr.queue_export(
  kind text, id text, requester text, full_copy boolean, daily_limit integer,
  counts_today boolean DEFAULT true, actor text DEFAULT NULL, detail jsonb DEFAULT '{}',
  full_copy_of uuid DEFAULT NULL
) RETURNS uuid LANGUAGE plpgsql SET search_path = provibr, pg_temp
SET enable_seqscan = off SET jit = off AS $$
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
  PERFORM expire_review(e.id) FROM exports_of(kind, id, requester) e
  WHERE e.ended_at IS NULL AND e.held_at IS NOT NULL;

  SELECT e.id INTO export FROM exports_of(kind, id, requester) e
  WHERE e.ended_at IS NULL AND e.is_full >= full_copy;
  IF FOUND THEN
    IF actor IS NOT NULL THEN PERFORM record(export, 'requested', detail, actor); END IF;
    PERFORM file_export(export, false, actor, detail);
    RETURN export;
  END IF;

  -- A full copy that still waits to be downloaded is not built again.
  IF full_copy AND full_copy_of IS NOT NULL THEN
    SELECT c.id INTO export FROM export_status cut JOIN export_status c ON c.id = cut.full_copy_id
    WHERE cut.id = full_copy_of AND (c.requester, c.kind, c.subject_id) = (requester, kind, id)
      AND c.link = 'live' AND c.file = 'present';
    IF FOUND THEN RETURN export; END IF;
  END IF;

  lifts_at := limit_lifts_at(kind, id, requester, daily_limit);
  -- Nested, so that a new session plans the view only when it is needed.
  IF counts_today AND lifts_at IS NOT NULL THEN
    IF NOT (full_copy AND EXISTS (
      SELECT FROM export_status s
      WHERE ARRAY[s.requester, s.kind, s.subject_id] = ARRAY[requester, kind, id]
        AND s.full_copy_is_owed
    )) THEN
      RAISE 'The daily limit of exports is reached. Ask again after the time in the detail.'
        USING ERRCODE = 'PV429', DETAIL = to_char(
          lifts_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"+00:00"');
    END IF;
  END IF;

  export := gen_random_uuid();
  WITH earlier AS (
    SELECT e.* FROM exports_of(kind, id, requester) e WHERE (e.trail_expires_at <= now()) IS NOT TRUE
  )
  INSERT INTO exports (id, kind, subject_id, requester, requester_name, requester_email, locale,
                       tenant, is_full, full_copy_of, counts_today)
  SELECT export, kind, id, requester, p.name, p.email, p.locale, p.tenant, full_copy,
         coalesce(full_copy_of, (
           SELECT e.id FROM earlier e WHERE full_copy AND e.open_checks @> '[{"kind": "truncated"}]'
           ORDER BY e.requested_at DESC LIMIT 1)),
         counts_today
  FROM (SELECT) one LEFT JOIN people p ON p.sub = requester;
  PERFORM record(export, 'requested', detail || jsonb_build_object('full', full_copy), actor);
  PERFORM file_export(export, true, actor, detail);
  PERFORM enqueue_build(export);
  RETURN export;
END $$;

-- Public. Raises SQLSTATE PV429 at the daily limit, with the time that it lifts as the detail, and
-- PV423 for a requester on hold.
CREATE OR REPLACE FUNCTION provibr.request_export(
  kind text, id text, requester text, full_copy boolean DEFAULT false,
  daily_limit integer DEFAULT NULL, full_copy_of uuid DEFAULT NULL
) RETURNS uuid LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  -- An argument brings its column's collation, and under some Postgres cannot search a text.
  SELECT queue_export(
    kind COLLATE "default", id COLLATE "default", requester COLLATE "default", full_copy,
    daily_limit, full_copy_of => full_copy_of)
$$;

-- `provibr request --output`. Nobody has asked for their data, so it opens no case.
CREATE OR REPLACE FUNCTION provibr.request_for_operator(
  kind text, id text, requester text, full_copy boolean, daily_limit integer
) RETURNS uuid LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT queue_export(kind, id, requester, full_copy, daily_limit, detail => '{"for_operator": true}')
$$;

-- `shown_at` is when the form was first drawn. What support has requested since is not built again.
CREATE OR REPLACE FUNCTION provibr.request_on_behalf(
  kind text, id text, requester text, full_copy boolean, actor text, reason text,
  received date DEFAULT current_date, channel text DEFAULT 'other',
  shown_at timestamptz DEFAULT NULL
) RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  export uuid;
BEGIN
  PERFORM lock_request(kind, id, requester);
  SELECT e.id INTO export FROM exports e JOIN events v ON v.export_id = e.id
  WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id) AND e.is_full >= full_copy
    AND e.state <> 'cancelled' AND e.deletion_asked_at IS NULL
    AND v.kind = 'requested' AND v.actor IS NOT NULL AND v.at > shown_at
  ORDER BY v.at DESC LIMIT 1;
  IF FOUND THEN
    PERFORM refuse_on_hold(requester), lock_export(export);
    PERFORM repeat_act(export, 'requested', actor, reason);
    -- A colleague's letter may be the earlier one.
    PERFORM open_case(kind, id, requester, actor, reason, received, channel) FROM cases c
    WHERE (c.requester, c.kind, c.subject_id) = (requester, kind, id) AND c.ended_at IS NULL;
    RETURN export;
  END IF;

  PERFORM open_case(kind, id, requester, actor, reason, received, channel);
  RETURN queue_export(kind, id, requester, full_copy, NULL, false, actor,
                      jsonb_build_object('reason', reason));
END $$;

-- The worker notices at its next heartbeat, which no longer matches.
CREATE OR REPLACE FUNCTION provibr.cancel_export(export uuid, why text DEFAULT 'requester')
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  UPDATE exports
  SET state = 'cancelled', ended_at = now(), trail_expires_at = now() + policy.trail_ttl,
      reason = jsonb_build_object('section', NULL, 'sqlstate', NULL,
        'code', CASE why WHEN 'support' THEN 'cancelled_by_support' ELSE 'cancelled' END,
        'message', CASE why WHEN 'requester' THEN 'The requester cancelled it.'
                            WHEN 'support' THEN 'Support cancelled it.'
                            ELSE 'The account was deleted.' END)
  -- IS NULL would tempt the planner to read all unfinished exports.
  FROM policy WHERE id = export AND num_nulls(ended_at) = 1;
  IF NOT FOUND THEN RETURN false; END IF;
  -- Free if nothing was read yet, but only ten times a day, or a loop could fill the trail.
  UPDATE exports e SET is_called_off = true, counts_today = false
  WHERE e.id = export AND e.sections_done = 0 AND e.held_at IS NULL AND (
    SELECT count(*) < 10 FROM exports_of(e.kind, e.subject_id, e.requester) c
    WHERE c.is_called_off AND c.requested_at > now() - interval '24 hours');
  PERFORM record(export, 'cancelled');
  PERFORM close_as_withdrawn(export) WHERE why = 'requester';
  RETURN true;
END $$;

-- Support's cancelling. An export can be ready before the button is pressed, so its file goes too.
CREATE OR REPLACE FUNCTION provibr.stop_export(export uuid, actor text, reason text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM lock_export(export);
  IF EXISTS (SELECT FROM export_status
             WHERE id = export AND (ended_at IS NULL OR file IN ('present', 'damaged'))) THEN
    PERFORM record(export, 'stopped', jsonb_build_object('reason', reason), actor);
    PERFORM cancel_export(export, 'support'), ask_deletion(export), drop_mail(export);
  END IF;
  RETURN repeat_act(export, 'stopped', actor, reason);
END $$;
