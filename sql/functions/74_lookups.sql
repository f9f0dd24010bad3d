-- Support asks a worker to find a customer in the source. An answer names people, so it is kept
-- for minutes only.

-- Null if this agent has too many, which bounds both what is stored and the work of the source.
CREATE OR REPLACE FUNCTION provibr.ask_lookup(text text, actor text)
RETURNS uuid LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  lookup uuid;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('provibr lookups', 0));
  -- The form was sent twice.
  SELECT l.id INTO lookup FROM live_lookups l
  WHERE (l.text, l.asked_by) = ($1, actor) AND l.answer IS NULL AND NOT l.is_late;
  IF FOUND THEN RETURN lookup; END IF;
  IF (SELECT count(*) >= 30 FROM live_lookups WHERE asked_by = actor) THEN RETURN NULL; END IF;
  INSERT INTO lookups (text, asked_by) VALUES ($1, actor) RETURNING id INTO lookup;
  PERFORM enqueue('provibr_chores', 'look_up', jsonb_build_object('lookup_id', lookup), priority => 1);
  RETURN lookup;
END $$;

-- One that is not answered yet may be about them too. To delete too many costs little, so keys are
-- compared in every form.
CREATE OR REPLACE FUNCTION provibr.forget_lookups(kind text, ids text[], requesters text[])
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  DELETE FROM lookups l
  WHERE l.answer IS NULL OR l.asked_by = ANY (requesters) OR EXISTS (
    SELECT FROM (SELECT unnest(ids) UNION ALL
                 SELECT unnest(ARRAY[sub, email, name]) FROM people WHERE sub = ANY (requesters)
                ) theirs (name)
    WHERE lower(l.text) = lower(name) OR name LIKE '%@%' AND strpos(lower(l.text), lower(name)) > 0
  ) OR EXISTS (
    SELECT FROM jsonb_array_elements(l.answer -> 'found') hit, unnest(ids) key,
                unnest('{number,uuid,caseless,padded}'::text[]) form
    WHERE hit ->> 'kind' = kind AND plain_key(form, hit ->> 'id') = plain_key(form, key))
$$;
