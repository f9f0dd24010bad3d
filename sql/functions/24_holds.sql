-- A requester on hold gets no export and no link until support lifts the hold.

CREATE OR REPLACE FUNCTION provibr.hold_key(requester text)
RETURNS bytea LANGUAGE sql IMMUTABLE SET search_path = provibr, pg_temp AS $$
  SELECT sha256(convert_to(requester, 'UTF8'))
$$;

CREATE OR REPLACE FUNCTION provibr.hold_on(requester text)
RETURNS uuid LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN (
    SELECT id FROM requester_holds WHERE requester_hash = hold_key($1) AND lifted_at IS NULL);
END $$;

-- Whatever makes an export or a link shares this lock, before any other, so a hold misses nothing.
-- Requesters share 1024 of them, or a host's bulk of requests would fill Postgres's table of locks.
CREATE OR REPLACE FUNCTION provibr.requester_lock(requester text)
RETURNS bigint LANGUAGE sql IMMUTABLE SET search_path = provibr, pg_temp AS $$
  SELECT hashtextextended('provibr requester', hashtext(requester) & 1023)
$$;

CREATE OR REPLACE FUNCTION provibr.refuse_on_hold(requester text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  IF hold_on(requester) IS NOT NULL THEN
    RAISE 'Support has put this requester on hold. Support can lift the hold at /trail/holds.'
      USING ERRCODE = 'PV423';
  END IF;
END $$;

-- As repeat_act. Whoever lifts a hold must be able to read every reason for it.
CREATE OR REPLACE FUNCTION provibr.repeat_hold_act(hold uuid, act text, actor text, reason text)
RETURNS text LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  this requester_holds;
BEGIN
  SELECT * INTO this FROM requester_holds WHERE id = hold;
  IF (act, actor, reason) IN (('hold', this.placed_by, this.placed_because),
                              ('lift', this.lifted_by, this.lifted_because)) THEN
    RETURN 'done';
  END IF;
  INSERT INTO further_reasons (hold_id, act, actor, reason)
  SELECT hold, act, actor, reason WHERE NOT EXISTS (
    SELECT FROM further_reasons r
    WHERE (r.hold_id, r.act, r.actor, r.reason) = (hold, act, actor, reason));
  IF FOUND THEN
    PERFORM record(e.id, 'asked_too', jsonb_build_object(
      'act', CASE act WHEN 'hold' THEN 'hold_placed' ELSE 'hold_lifted' END, 'reason', reason), actor)
    FROM (SELECT id FROM exports WHERE requester = this.requester
          ORDER BY requested_at DESC FOR NO KEY UPDATE) e;
  END IF;
  RETURN 'already';
END $$;

CREATE OR REPLACE FUNCTION provibr.place_hold(requester text, actor text, reason text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  export uuid;
BEGIN
  PERFORM notice_copy();
  PERFORM pg_advisory_xact_lock(requester_lock(requester));
  IF hold_on(requester) IS NOT NULL THEN
    RETURN repeat_hold_act(hold_on(requester), 'hold', actor, reason);
  END IF;
  INSERT INTO requester_holds (requester_hash, requester, placed_by, placed_because)
  VALUES (hold_key(requester), requester, actor, reason);
  PERFORM add_to_journal('hold', jsonb_build_object('requester', journal_key(requester)));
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
  RETURN 'done';
END $$;

-- The links that the hold revoked stay dead. `seen` is how many further reasons the form showed.
CREATE OR REPLACE FUNCTION provibr.lift_hold(
  hold uuid, actor text, reason text, seen integer DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  lifted text := (SELECT requester FROM requester_holds WHERE id = hold);
  their_exports uuid[];
BEGIN
  PERFORM notice_copy();
  PERFORM pg_advisory_xact_lock(requester_lock(lifted));
  IF (SELECT count(*) > seen FROM further_reasons WHERE hold_id = hold AND act = 'hold')
     OR NOT EXISTS (SELECT FROM requester_holds WHERE id = hold) THEN
    RETURN NULL;
  END IF;
  their_exports := ARRAY(
    SELECT id FROM exports WHERE requester = lifted ORDER BY requested_at DESC FOR NO KEY UPDATE);
  UPDATE requester_holds SET lifted_at = now(), lifted_by = actor, lifted_because = reason
  WHERE id = hold AND lifted_at IS NULL;
  IF NOT FOUND THEN RETURN repeat_hold_act(hold, 'lift', actor, reason); END IF;
  PERFORM record(unnest(their_exports), 'hold_lifted', jsonb_build_object('reason', reason), actor);
  PERFORM add_to_journal('lift', jsonb_build_object('requester', encode(requester_hash, 'hex')))
  FROM requester_holds WHERE id = hold;
  PERFORM wake(lifted);
  RETURN 'done';
END $$;

-- A thief must not end a hold by deleting one of the account's organisations. So the hold of
-- someone who still has other subjects stands, with no name.
CREATE OR REPLACE FUNCTION provibr.forget_holds(requesters text[], gone text[])
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  DELETE FROM requester_holds WHERE requester_hash IN (SELECT hold_key(unnest(gone)));
  DELETE FROM further_reasons
  WHERE hold_id IN (SELECT id FROM requester_holds WHERE requester = ANY (requesters));
  UPDATE requester_holds
  SET requester = NULL, placed_by = NULL, placed_because = NULL, lifted_by = NULL,
      lifted_because = NULL
  WHERE requester = ANY (requesters)
$$;
