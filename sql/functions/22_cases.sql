-- A case is locked after its subject and its exports.

CREATE OR REPLACE FUNCTION provibr.record_on_case(
  case_id uuid, event text, actor text, reason text, detail jsonb DEFAULT '{}'
) RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  INSERT INTO case_events (case_id, kind, actor, detail)
  VALUES ($1, event, actor, jsonb_strip_nulls(detail || jsonb_build_object('reason', reason)))
$$;

-- The open case of this request, which is opened if there is none. The caller holds the subject.
-- `is_own` if the person or the host asks, and not support.
CREATE OR REPLACE FUNCTION provibr.case_for(kind text, id text, requester text, is_own boolean)
RETURNS uuid LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  case_id uuid;
  asked timestamptz := CASE WHEN is_own THEN clock_timestamp() END;
BEGIN
  SELECT c.id INTO case_id FROM cases c
  WHERE ARRAY[c.requester, c.kind, c.subject_id] = ARRAY[$3, $1, $2] AND num_nulls(c.ended_at) = 1
  FOR KEY SHARE;
  IF NOT FOUND THEN
    INSERT INTO cases AS c (kind, subject_id, requester, asked_at) VALUES ($1, $2, $3, asked)
    RETURNING c.id INTO case_id;
  ELSIF is_own THEN
    UPDATE cases c SET asked_at = asked WHERE c.id = case_id AND c.asked_at IS NULL;
  END IF;
  RETURN case_id;
END $$;

-- Gives a requested export its case. The export is new, or was being built when they asked again.
CREATE OR REPLACE FUNCTION provibr.file_export(
  export uuid, is_new boolean, actor text, detail jsonb
) RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  this exports := lock_export(export);
  its_case uuid;
  by_support boolean := actor IS NOT NULL AND (is_new OR this.is_by_support);
BEGIN
  IF detail ? 'replaces' THEN
    -- To replace a damaged file is no new request.
    UPDATE exports e SET case_id = old.case_id, is_by_support = old.is_by_support
    FROM exports old WHERE e.id = export AND is_new AND old.id = (detail ->> 'replaces')::uuid;
  ELSIF detail ? 'for_operator' THEN
    -- Nor is an operator's copy, but it may answer one.
    UPDATE exports e SET case_id = c.id FROM cases c
    WHERE e.id = export AND c.ended_at IS NULL
      AND (c.requester, c.kind, c.subject_id) = (e.requester, e.kind, e.subject_id);
  ELSE
    its_case := case_for(this.kind, this.subject_id, this.requester, actor IS NULL);
    UPDATE exports e SET case_id = its_case, is_by_support = by_support
    WHERE e.id = export AND (e.case_id, e.is_by_support) IS DISTINCT FROM (its_case, by_support);
  END IF;
END $$;

-- Called before whatever could move a deadline. Only a date that was typed in the last day may be
-- a slip of the hand, and have made the case overdue by mistake.
CREATE OR REPLACE FUNCTION provibr.keep_missed(case_id uuid)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE case_facts c SET missed_at = due_at
  WHERE c.id = $1 AND c.is_overdue AND NOT EXISTS (
    SELECT FROM case_events v
    WHERE v.case_id = $1 AND v.detail ? 'sets_date' AND v.at > now() - interval '1 day')
$$;

-- A day as support enters it. East of UTC, their today can be our tomorrow.
CREATE OR REPLACE FUNCTION provibr.start_of(day date)
RETURNS timestamptz LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT least(day::timestamp AT TIME ZONE 'UTC', now())
$$;

-- Support records a request. Of two for the same thing, the earlier one starts the clock. Without
-- `received`, support only goes on with the open case.
CREATE OR REPLACE FUNCTION provibr.open_case(
  kind text, id text, requester text, actor text, reason text, received date, channel text
) RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  case_id uuid;
  is_new boolean;
  entry jsonb := jsonb_build_object('received', received, 'channel', channel);
BEGIN
  PERFORM lock_request(kind, id, requester);
  PERFORM lock_export(e.id) FROM exports e
  WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id) AND e.ended_at IS NULL;
  is_new := NOT EXISTS (
    SELECT FROM cases c
    WHERE (c.kind, c.subject_id, c.requester) = (kind, id, requester) AND c.ended_at IS NULL);
  IF received IS NULL AND is_new THEN
    RAISE 'The case has ended.' USING ERRCODE = 'PV400';
  END IF;
  case_id := case_for(kind, id, requester, is_own => false);
  IF received IS NULL THEN RETURN case_id; END IF;
  PERFORM keep_missed(case_id);
  UPDATE case_facts c SET received_at = start_of(received), channel = channel
  WHERE c.id = case_id AND (is_new OR c.received_on > received);
  IF FOUND THEN
    PERFORM record_on_case(case_id, 'received', actor, reason, entry || '{"sets_date": true}');
  ELSIF NOT EXISTS (SELECT FROM case_entries v
                    WHERE v.case_id = case_id AND v.actor = actor
                      AND v.detail @> entry AND v.detail ->> 'reason' = reason) THEN
    PERFORM record_on_case(case_id, 'received', actor, reason, entry);
  END IF;
  RETURN case_id;
END $$;

-- A complete copy answers the open request, whichever export it is of. The case keeps the checksum,
-- as it may outlast the export's trail.
CREATE OR REPLACE FUNCTION provibr.close_as_delivered(export uuid)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  UPDATE cases c SET delivered_sha256 = e.sha256 FROM exports e
  WHERE e.id = export AND c.id = e.case_id AND c.ending = 'answered' AND c.delivered_sha256 IS NULL;
  UPDATE cases c SET delivered_sha256 = e.sha256 FROM exports e
  WHERE e.id = export AND c.ended_at IS NULL
    AND (c.requester, c.kind, c.subject_id) = (e.requester, e.kind, e.subject_id);
  UPDATE cases c SET ending = 'delivered', ended_at = clock_timestamp(), untold_event = NULL
  FROM exports e
  WHERE e.id = export AND e.open_checks = '[]' AND c.ended_at IS NULL
    AND (c.requester, c.kind, c.subject_id) = (e.requester, e.kind, e.subject_id);
END $$;

-- Cancelling a second try does not take back the first request, nor one that came by letter.
CREATE OR REPLACE FUNCTION provibr.close_as_withdrawn(export uuid)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE cases c SET ending = 'withdrawn', ended_at = clock_timestamp(), untold_event = NULL
  FROM exports e
  WHERE e.id = export AND c.id = e.case_id AND c.ended_at IS NULL AND c.channel = 'self_service'
    -- An older case had other exports, which may have expired.
    AND c.asked_at > e.requested_at - interval '1 minute'
    AND NOT EXISTS (SELECT FROM exports other WHERE other.case_id = c.id AND other.id <> e.id)
    AND NOT EXISTS (SELECT FROM case_entries v WHERE v.case_id = c.id)
$$;

-- What the report counts stays.
CREATE OR REPLACE FUNCTION provibr.forget_cases(forgotten uuid[])
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE cases
  SET subject_id = NULL, requester = NULL, forgotten_at = now(), forgotten_if = NULL,
      owner = NULL, untold_event = NULL,
      ending = coalesce(ending, 'withdrawn'), ended_at = coalesce(ended_at, now())
  WHERE id = ANY (forgotten) AND forgotten_at IS NULL;
  DELETE FROM notices WHERE case_id = ANY (forgotten);
  UPDATE case_events SET actor = NULL, owner = NULL, detail = detail - '{reason,language}'::text[]
  WHERE case_id = ANY (forgotten)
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
