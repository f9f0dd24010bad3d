-- A case is locked after its subject and its exports.

CREATE OR REPLACE FUNCTION provibr.record_on_case(
  case_id uuid, event text, actor text, reason text, detail jsonb DEFAULT '{}'
) RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  INSERT INTO case_events (case_id, kind, actor, detail)
  VALUES ($1, event, actor, jsonb_strip_nulls(detail || jsonb_build_object('reason', reason)))
$$;

-- The open case of this request, which is opened if there is none. The caller holds the subject.
CREATE OR REPLACE FUNCTION provibr.case_for(kind text, id text, requester text)
RETURNS uuid LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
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
END $$;

-- A day as support enters it. East of UTC, their today can be our tomorrow.
CREATE OR REPLACE FUNCTION provibr.start_of(day date)
RETURNS timestamptz LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT least(day::timestamp AT TIME ZONE 'UTC', now())
$$;

-- Support records a request. Of two for the same thing, the earlier one starts the clock.
CREATE OR REPLACE FUNCTION provibr.open_case(
  kind text, id text, requester text, actor text, reason text, received date, channel text
) RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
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

-- The next three are true if the case is as asked, so that a form may be sent twice.
CREATE OR REPLACE FUNCTION provibr.correct_case(
  case_id uuid, actor text, reason text, received date, channel text
) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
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

CREATE OR REPLACE FUNCTION provibr.extend_case(case_id uuid, actor text, reason text)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  UPDATE cases SET is_extended = true WHERE id = case_id AND ended_at IS NULL AND NOT is_extended;
  IF FOUND THEN PERFORM record_on_case(case_id, 'extended', actor, reason); END IF;
  RETURN EXISTS (SELECT FROM cases WHERE id = case_id AND is_extended);
END $$;

-- Only a request that was answered keeps its files.
CREATE OR REPLACE FUNCTION provibr.close_case(case_id uuid, actor text, reason text, ending text)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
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

-- A complete copy answers the open request, whichever export it is of.
CREATE OR REPLACE FUNCTION provibr.close_as_delivered(export uuid)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  UPDATE cases c SET ending = 'delivered', ended_at = now() FROM exports e
  WHERE e.id = export AND e.open_checks = '[]' AND c.ended_at IS NULL
    AND (c.requester, c.kind, c.subject_id) = (e.requester, e.kind, e.subject_id);
END $$;

-- Cancelling a second try does not take back the first request, nor one that came by letter.
CREATE OR REPLACE FUNCTION provibr.close_as_withdrawn(export uuid)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE cases c SET ending = 'withdrawn', ended_at = now() FROM exports e
  WHERE e.id = export AND c.id = e.case_id AND c.ended_at IS NULL
    -- An older case had other exports, which may have expired.
    AND c.opened_at > e.requested_at - interval '1 minute'
    AND NOT EXISTS (SELECT FROM exports other WHERE other.case_id = c.id AND other.id <> e.id)
    AND NOT EXISTS (SELECT FROM case_events v WHERE v.case_id = c.id)
$$;

-- What the report counts stays.
CREATE OR REPLACE FUNCTION provibr.forget_cases(forgotten uuid[])
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE cases
  SET subject_id = NULL, requester = NULL, forgotten_at = now(), forgotten_if = NULL,
      ending = coalesce(ending, 'withdrawn'), ended_at = coalesce(ended_at, now())
  WHERE id = ANY (forgotten) AND forgotten_at IS NULL;
  UPDATE case_events SET actor = NULL, detail = detail - 'reason' WHERE case_id = ANY (forgotten)
$$;

-- An expired case becomes a count. One that nobody closed counts as lapsed.
CREATE OR REPLACE FUNCTION provibr.expire_cases()
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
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
