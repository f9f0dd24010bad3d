-- Requesters take turns. Each export has the number of its turn, and no requester has two in one.
-- A request joins the first turn that has not begun, so newcomers cannot hold a later turn up.

CREATE OR REPLACE FUNCTION provibr.open_turn()
RETURNS bigint LANGUAGE plpgsql STABLE SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN (SELECT coalesce(max(turn), 0) + 1 FROM exports WHERE attempt > 0 AND turn > 0);
END $$;

-- An export that passes others begins its turn early. Enough of those would put the open turn behind
-- a whole backlog, so a request joins at the latest the turn after the first that still waits.
CREATE OR REPLACE FUNCTION provibr.next_turn(requester text)
RETURNS bigint LANGUAGE plpgsql STABLE SET search_path = provibr, pg_temp SET enable_sort = off AS $$
BEGIN
  RETURN greatest(
    least(open_turn(), (SELECT e.turn + 1 FROM exports e
                        WHERE e.state = 'queued' AND e.not_before <= now()
                        ORDER BY e.turn, e.requested_at LIMIT 1)),
    (SELECT e.turn + 1 FROM exports e WHERE e.requester = $1 AND e.ended_at IS NULL
     ORDER BY e.turn DESC LIMIT 1));
END $$;

-- Workers also look once a second, so nothing depends on this being heard.
CREATE OR REPLACE FUNCTION provibr.wake_workers()
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT pg_notify('provibr_queue', '')
$$;

CREATE OR REPLACE FUNCTION provibr.count_retries(export uuid, code text)
RETURNS bigint LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT count(*) FROM events
  WHERE export_id = export AND kind = 'retried' AND detail ->> 'code' = code
$$;

-- Whether it may be this export that kills workers: it has lost two.
CREATE OR REPLACE FUNCTION provibr.is_suspect(export uuid)
RETURNS boolean LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT count_retries(export, 'worker_lost') >= 2
$$;

-- So that it comes to an end.
CREATE OR REPLACE FUNCTION provibr.may_be_set_aside(times_set_aside integer)
RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
  SELECT times_set_aside < 3
$$;

-- What a worker needs to know of the export that it takes. Null if there is none.
CREATE OR REPLACE FUNCTION provibr.take_export(export uuid)
RETURNS jsonb LANGUAGE plpgsql STRICT SET search_path = provibr, pg_temp AS $$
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

-- Claims the export whose turn it is. One that was just set aside would soon lose a worker's last
-- place again, so others go first for a while.
-- Statistics that date from an empty queue would have Postgres sort a full one for each claim.
CREATE OR REPLACE FUNCTION provibr.take_next(
  is_last_place boolean DEFAULT false, must_make_room boolean DEFAULT false,
  barred_requester text DEFAULT NULL, takes_suspect boolean DEFAULT true
) RETURNS jsonb LANGUAGE plpgsql SET search_path = provibr, pg_temp SET enable_sort = off AS $$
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

-- Claims a request for which a worker is to set a long export aside. It takes the newest, which
-- then does not wait for a backlog to be tried. A worker with a free place gets a head start.
CREATE OR REPLACE FUNCTION provibr.take_newcomer(barred_requesters text[])
RETURNS jsonb LANGUAGE plpgsql SET search_path = provibr, pg_temp SET enable_sort = off AS $$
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

-- It keeps its turn, and loses no attempt.
CREATE OR REPLACE FUNCTION provibr.set_export_aside(export uuid, attempt integer)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  IF NOT retry_export(export, attempt, lost => false, reason => jsonb_build_object(
    'code', 'set_aside', 'message', 'It was taking long, and made room for a new request.'))
  THEN RETURN false; END IF;
  UPDATE exports SET times_set_aside = times_set_aside + 1 WHERE id = export;
  RETURN true;
END $$;

-- The fault with this code has passed, so the exports that wait because of it need wait no longer.
-- They get their attempt back, unless the fault keeps coming and going.
CREATE OR REPLACE FUNCTION provibr.resume_exports(code text)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE exports SET not_before = now(), attempts_lost = greatest(attempts_lost - 1, 0)
  WHERE id IN (
    SELECT id FROM exports e
    WHERE state = 'queued' AND not_before > now() AND count_retries(id, code) < 20
      AND code = (SELECT detail ->> 'code' FROM events
                  WHERE export_id = e.id AND kind = 'retried' ORDER BY id DESC LIMIT 1)
    FOR NO KEY UPDATE SKIP LOCKED);
  SELECT wake_workers()
$$;
