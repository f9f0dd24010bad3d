-- Owners, notes and names. They change nothing that is counted.

-- `was` is the owner that the form showed.
CREATE OR REPLACE FUNCTION provibr.assign_case(case_id uuid, actor text, owner text, was text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  this cases;
BEGIN
  SELECT * INTO this FROM cases c WHERE c.id = case_id AND c.forgotten_at IS NULL FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN 'case_has_ended'; END IF;
  IF this.owner IS NOT DISTINCT FROM owner THEN RETURN 'done'; END IF;
  IF this.owner IS DISTINCT FROM was
     OR owner IS NOT NULL AND NOT EXISTS (SELECT FROM agents WHERE sub = owner) THEN
    RETURN 'case_has_changed';
  END IF;
  UPDATE cases c SET owner = owner WHERE c.id = case_id;
  INSERT INTO case_events (case_id, kind, actor, owner)
  VALUES (case_id, CASE WHEN owner IS NULL THEN 'unassigned' ELSE 'assigned' END, actor, owner);
  RETURN 'done';
END $$;

-- A note is stored as a reason, and so goes when reasons do.
CREATE OR REPLACE FUNCTION provibr.note_case(case_id uuid, actor text, reason text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  PERFORM FROM cases c WHERE c.id = case_id AND c.forgotten_at IS NULL FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN 'case_has_ended'; END IF;
  PERFORM record_on_case(case_id, 'note', actor, reason) WHERE NOT EXISTS (
    SELECT FROM case_events v
    WHERE (v.case_id, v.kind, v.actor, v.detail ->> 'reason') = (case_id, 'note', actor, reason)
      AND v.at > now() - interval '10 minutes');
  RETURN 'done';
END $$;

-- Someone who has never been handed off has only the name that support gives their open case. It is
-- stored as a note is, and so is searched and forgotten.
CREATE OR REPLACE FUNCTION provibr.name_case(kind text, id text, requester text, actor text, name text)
RETURNS void LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  SELECT lock_subject($1, $2);
  SELECT record_on_case(c.id, 'named', $4, $5) FROM case_status c
  WHERE (c.kind, c.subject_id, c.requester) = ($1, $2, $3) AND c.ended_at IS NULL
    AND c.requester_name IS DISTINCT FROM $5
$$;
