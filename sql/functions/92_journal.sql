-- A restore undoes holds and forgets, so each is written to the log, from which it can be repeated.

CREATE OR REPLACE FUNCTION provibr.journal_key(name text)
RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT encode(provibr.hold_key(name), 'hex')
$$;

-- One job logs all that waits. What it misses, the sweep logs.
CREATE OR REPLACE FUNCTION provibr.add_to_journal(act text, details jsonb)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT enqueue('provibr_chores', 'log_journal', '{}', priority => 1)
  WHERE NOT EXISTS (SELECT FROM journal j WHERE j.details IS NOT NULL);
  INSERT INTO journal (act, details) VALUES ($1, jsonb_strip_nulls($2))
$$;

-- False if this state has the entry already. `ids` and `requester` are what it knows by the entry's
-- hashes: someone who first came after the backup has no name here.
CREATE OR REPLACE FUNCTION provibr.repeat_entry(
  entry uuid, at timestamptz, act text, kind text, ids text[], requester text, requester_hash bytea
) RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  actor text := 'provibr repeat';
  reason text := 'Repeated from the log after a restore.';
  standing requester_holds;
BEGIN
  INSERT INTO journal (id, at, act) VALUES (entry, at, act) ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN RETURN false; END IF;
  SELECT * INTO standing FROM requester_holds h
  WHERE h.requester_hash = requester_hash AND h.lifted_at IS NULL;
  IF act = 'forget' THEN
    PERFORM forget_subject(kind, id, requester)
    FROM unnest(CASE WHEN ids = '{}' AND requester IS NOT NULL THEN '{""}' ELSE ids END) id;
    DELETE FROM requester_holds h WHERE h.requester_hash = requester_hash AND h.placed_at < at;
  ELSIF act = 'lift' THEN
    -- Not one that support has placed since the restore.
    PERFORM lift_hold(standing.id, actor, reason) WHERE standing.placed_at < at;
  ELSIF standing.id IS NULL THEN
    PERFORM place_hold(requester, actor, reason) WHERE requester IS NOT NULL;
    INSERT INTO requester_holds (requester_hash, placed_by, placed_because)
    SELECT requester_hash, actor, reason WHERE requester IS NULL;
    UPDATE requester_holds h SET placed_at = at
    WHERE h.requester_hash = requester_hash AND h.lifted_at IS NULL;
  END IF;
  RETURN true;
END $$;
