-- What support does with a case. Each act returns 'done', also to a form that is sent twice, or the
-- code of its refusal. `shown_at` is when the form was drawn.

-- Locks the case. Null if the act may go ahead. `detail` is what its event will hold.
CREATE OR REPLACE FUNCTION provibr.begin_act(
  case_id uuid, event text, actor text, reason text, detail jsonb, shown_at timestamptz
) RETURNS text LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  has_ended boolean;
  latest case_events;
BEGIN
  PERFORM lock_subject(c.kind, c.subject_id) FROM cases c WHERE c.id = case_id;
  PERFORM FROM exports e WHERE e.case_id = case_id ORDER BY e.requested_at DESC FOR NO KEY UPDATE;
  SELECT c.ended_at IS NOT NULL INTO has_ended FROM cases c WHERE c.id = case_id FOR NO KEY UPDATE;
  SELECT * INTO latest FROM case_events v
  WHERE v.case_id = case_id AND v.kind IN ('received', 'undone', 'corrected', 'extended', 'closed')
  ORDER BY v.id DESC LIMIT 1;
  RETURN CASE
    WHEN (latest.kind, latest.actor, latest.detail ->> 'reason') = (event, actor, reason)
     AND latest.detail @> jsonb_strip_nulls(detail) THEN 'done'
    WHEN has_ended IS NOT FALSE THEN 'case_has_ended'
    WHEN latest.at > shown_at THEN 'case_has_changed' END;
END $$;

CREATE OR REPLACE FUNCTION provibr.correct_case(
  case_id uuid, actor text, reason text, received date, channel text,
  shown_at timestamptz DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  detail jsonb := jsonb_build_object('received', received, 'channel', channel);
  answer text := begin_act(case_id, 'corrected', actor, reason, detail, shown_at);
  was record;
BEGIN
  IF answer IS NOT NULL THEN RETURN answer; END IF;
  SELECT * INTO was FROM case_facts c WHERE c.id = case_id;
  IF (was.received_on, was.channel) = (received, channel) THEN RETURN 'nothing_to_correct'; END IF;
  IF received > greatest(was.received_on, was.known_on) THEN RETURN 'received_too_late'; END IF;
  IF channel = 'self_service' AND was.asked_at IS NULL THEN RETURN 'not_self_service'; END IF;
  PERFORM keep_missed(case_id);
  UPDATE cases c SET channel = channel WHERE c.id = case_id;
  IF received <> was.received_on THEN
    UPDATE cases c SET received_at = start_of(received) WHERE c.id = case_id;
    detail := detail || '{"sets_date": true}';
  END IF;
  PERFORM record_on_case(case_id, 'corrected', actor, reason, detail || jsonb_build_object(
    'was_received', was.received_on, 'was_channel', was.channel));
  RETURN 'done';
END $$;

-- With `mail`, the person is sent the reason, in `language`.
CREATE OR REPLACE FUNCTION provibr.extend_case(
  case_id uuid, actor text, reason text, shown_at timestamptz DEFAULT NULL,
  language text DEFAULT NULL, mail boolean DEFAULT false
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  answer text := coalesce(
    begin_act(case_id, 'extended', actor, reason, '{}', shown_at),
    (SELECT CASE WHEN c.is_extended THEN 'already_extended' WHEN c.is_overdue THEN 'too_late_to_extend' END
     FROM case_facts c WHERE c.id = case_id));
BEGIN
  IF answer IS NOT NULL THEN RETURN answer; END IF;
  PERFORM record_on_case(case_id, 'extended', actor, reason, jsonb_build_object(
    'received', c.received_on, 'due', c.extended_due_on, 'language', language))
  FROM case_facts c WHERE c.id = case_id;
  UPDATE cases c SET is_extended = true, extended_at = now() WHERE c.id = case_id;
  PERFORM queue_case_notice(case_id, mail);
  RETURN 'done';
END $$;

-- Only a request that was answered keeps its files.
CREATE OR REPLACE FUNCTION provibr.end_case(
  case_id uuid, actor text, reason text, ending text, detail jsonb
) RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT settle_notice(n.id, 'notice_skipped', 'stopped') FROM notices n WHERE n.case_id = $1;
  UPDATE cases SET ending = $4, ended_at = now(), untold_event = NULL WHERE id = $1;
  SELECT record_on_case($1, 'closed', $2, $3, $5 || jsonb_build_object('ending', $4));
  SELECT stop_export(e.id, $2, $3) FROM exports e WHERE e.case_id = $1 AND $4 <> 'answered'
$$;

CREATE OR REPLACE FUNCTION provibr.close_case(
  case_id uuid, actor text, reason text, ending text, shown_at timestamptz DEFAULT NULL,
  language text DEFAULT NULL, mail boolean DEFAULT false
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  answer text;
BEGIN
  IF ending = 'in_error' THEN RETURN undo_entry(case_id, actor, reason, NULL, shown_at); END IF;
  answer := begin_act(case_id, 'closed', actor, reason, jsonb_build_object('ending', ending), shown_at);
  IF answer IS NOT NULL THEN RETURN answer; END IF;
  -- Whoever closes it must have seen the export that they would delete.
  IF EXISTS (SELECT FROM exports e WHERE e.case_id = case_id AND e.requested_at > shown_at) THEN
    RETURN 'case_has_changed';
  END IF;
  PERFORM end_case(case_id, actor, reason, ending,
                   jsonb_build_object('received', c.received_on, 'language', language))
  FROM case_facts c WHERE c.id = case_id;
  PERFORM queue_case_notice(case_id, mail) WHERE ending = 'refused';
  RETURN 'done';
END $$;

-- Takes back one request that support recorded, or with no `entry` all, and the exports started for
-- it. The case ends only if no other request is left in it.
CREATE OR REPLACE FUNCTION provibr.undo_entry(
  case_id uuid, actor text, reason text, entry bigint, shown_at timestamptz DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  detail jsonb := jsonb_build_object('entry', entry);
  is_last boolean;
  answer text := begin_act(case_id, 'undone', actor, reason, detail, shown_at);
  undone record;
BEGIN
  IF answer = 'case_has_ended' THEN
    RETURN begin_act(case_id, 'closed', actor, reason, '{"ending": "in_error"}', NULL);
  END IF;
  IF answer IS NOT NULL THEN RETURN answer; END IF;
  PERFORM keep_missed(case_id);
  SELECT c.asked_at IS NULL AND NOT EXISTS (
    SELECT FROM case_entries v WHERE v.case_id = c.id AND v.id <> entry)
  INTO is_last FROM cases c WHERE c.id = case_id;
  IF is_last THEN
    PERFORM end_case(case_id, actor, reason, 'in_error', '{}');
    RETURN 'done';
  END IF;

  FOR undone IN
    SELECT * FROM case_entries v WHERE v.case_id = case_id AND (v.id <> entry) IS NOT TRUE
    ORDER BY v.id DESC
  LOOP
    PERFORM stop_export(e.id, actor, reason) FROM exports e
    WHERE e.case_id = case_id AND e.is_by_support AND e.requested_at >= undone.at AND NOT EXISTS (
      SELECT FROM case_entries v
      WHERE v.case_id = case_id AND v.id > undone.id AND v.at <= e.requested_at);
    PERFORM record_on_case(case_id, 'undone', actor, reason,
                           undone.detail - '{sets_date,reason}'::text[] || jsonb_build_object('entry', undone.id));
    PERFORM restart_clock(case_id, undone.at, (undone.detail ->> 'received')::date);
  END LOOP;
  RETURN CASE WHEN FOUND THEN 'done' ELSE 'own_request_stands' END;
END $$;

-- If the entry that was undone came first, the clock starts with the earliest request that is left.
CREATE OR REPLACE FUNCTION provibr.restart_clock(case_id uuid, undone_at timestamptz, received date)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  WITH corrected AS (
    SELECT at, detail FROM case_events v WHERE v.case_id = $1 AND kind = 'corrected' AND at < $2
    ORDER BY id DESC LIMIT 1
  ), entries AS (
    TABLE corrected
    UNION ALL SELECT at, detail FROM case_entries v
    WHERE v.case_id = $1 AND at > ALL (SELECT at FROM corrected)
  ), earliest AS (
    SELECT at, start_of((detail ->> 'received')::date) AS received_at, detail ->> 'channel' AS channel,
           (detail ->> 'received')::date AS day FROM entries
    UNION ALL SELECT asked_at, asked_at, 'self_service', (asked_at AT TIME ZONE 'UTC')::date
    FROM cases WHERE id = $1 AND asked_at IS NOT NULL
    ORDER BY day, at LIMIT 1
  )
  UPDATE cases c SET received_at = e.received_at, channel = e.channel
  FROM earliest e WHERE c.id = $1 AND ($3, $2) < (e.day, e.at)
$$;

-- The fresh export is full if an earlier one was, or was cut.
CREATE OR REPLACE FUNCTION provibr.export_again(
  case_id uuid, actor text, reason text, shown_at timestamptz DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  this record;
  answer text;
BEGIN
  PERFORM lock_request(c.kind, c.subject_id, c.requester) FROM cases c
  WHERE c.id = case_id AND c.ended_at IS NULL;
  answer := coalesce(begin_act(case_id, NULL, actor, reason, '{}', shown_at), (
    SELECT CASE WHEN bool_or(v.actor = actor) THEN 'done' WHEN count(*) > 0 THEN 'case_has_changed' END
    FROM exports e JOIN events v ON v.export_id = e.id
    WHERE e.case_id = case_id AND v.kind = 'requested' AND v.at > shown_at));
  IF answer IS NOT NULL THEN RETURN answer; END IF;
  SELECT * INTO this FROM case_status c
  WHERE c.id = case_id AND c.may_export_again AND c.requester <> actor;
  IF NOT FOUND THEN RETURN 'case_has_changed'; END IF;
  PERFORM queue_export(
    this.kind, this.subject_id, this.requester,
    EXISTS (SELECT FROM trail t WHERE t.case_id = case_id AND (t.is_full OR t.is_cut)),
    NULL, false, actor, jsonb_build_object('reason', reason));
  RETURN 'done';
END $$;
