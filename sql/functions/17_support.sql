-- Support's acts answer 'done', also to a form that is sent twice; 'already' if someone else was
-- first; and null if the act is not possible.

-- The answer to an act whose `event` has happened. A second name or reason goes on the trail.
CREATE OR REPLACE FUNCTION provibr.repeat_act(export uuid, event text, actor text, reason text)
RETURNS text LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  first events;
BEGIN
  SELECT * INTO first FROM events v WHERE v.export_id = export AND v.kind = event
  ORDER BY v.id DESC LIMIT 1;
  IF NOT FOUND OR first.actor IS NULL THEN RETURN NULL; END IF;
  IF (first.actor, first.detail ->> 'reason') = (actor, reason) THEN RETURN 'done'; END IF;
  PERFORM record(export, 'asked_too', jsonb_build_object('act', event, 'reason', reason), actor)
  WHERE NOT EXISTS (
    SELECT FROM events v
    WHERE v.export_id = export AND v.id > first.id AND v.kind = 'asked_too'
      AND (v.actor, v.detail ->> 'act', v.detail ->> 'reason') = (actor, event, reason));
  RETURN 'already';
END $$;

CREATE OR REPLACE FUNCTION provibr.words_query(query text)
RETURNS tsquery LANGUAGE sql IMMUTABLE SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  SELECT to_tsquery('simple', without_accents(query))
$$;
