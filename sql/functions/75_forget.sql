-- A key can be written in several ways: 002 is user 2 if keys are numbers, and someone else if they
-- are text. Only the source knows which, so the worker records each kind's form.
CREATE OR REPLACE FUNCTION provibr.plain_key(form text, id text)
RETURNS text LANGUAGE sql IMMUTABLE SET search_path = provibr, pg_temp AS $$
  SELECT CASE
    WHEN form = 'number' AND id ~ E'^\\s*[+-]?[0-9]+(_[0-9]+)*(\\.[0-9]*)?\\s*$'
      THEN trim_scale(replace(id, '_', '')::numeric)::text
    WHEN form = 'uuid' AND translate(id, '{}-', '') ~* '^[0-9a-f]{32}$'
      THEN translate(id, '{}-', '')::uuid::text
    WHEN form = 'caseless' THEN lower(id)
    WHEN form = 'address' THEN address_key(id)
    WHEN form = 'padded' THEN rtrim(id)
    ELSE id END
$$;

-- The same for all keys that any form takes for one, so an index finds them. It drops zeros and
-- punctuation, and what locales lower differently. A change to its result needs a REINDEX.
CREATE OR REPLACE FUNCTION provibr.loose_key(id text)
RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = provibr, pg_temp AS $$
DECLARE
  key text := address_key(lower(id));
BEGIN
  IF key COLLATE "C" ~ E'[^\\x01-\\x7f]' AND getdatabaseencoding() = 'UTF8' THEN
    key := translate(normalize(key, NFD), chr(305) || chr(962) || chr(775), 'i' || chr(963));
  END IF;
  RETURN left(regexp_replace(key COLLATE "C", E'[\\x01-\\x30{}_]', '', 'g'), 200);
END $$;

CREATE INDEX IF NOT EXISTS exports_loose_key ON provibr.exports (provibr.loose_key(subject_id));
CREATE INDEX IF NOT EXISTS cases_loose_key ON provibr.cases (provibr.loose_key(subject_id));

-- Whether they have an export or a case. It looks from a random id onwards, or each of many forgets
-- in one transaction would step over all the rows that the earlier ones have left.
CREATE OR REPLACE FUNCTION provibr.has_asked(person text)
RETURNS boolean LANGUAGE plpgsql STRICT SET search_path = provibr, pg_temp
SET enable_bitmapscan = off AS $$
DECLARE
  start text := gen_random_uuid();
BEGIN
  RETURN EXISTS (
    SELECT FROM (VALUES (ARRAY[person, start], ARRAY[person, 'g']),
                        (ARRAY[person, ''], ARRAY[person, start])) half (low, high)
    WHERE EXISTS (SELECT FROM exports
                  WHERE ARRAY[requester, id::text] COLLATE "C" BETWEEN low AND high)
       OR EXISTS (SELECT FROM cases
                  WHERE ARRAY[requester, id::text] COLLATE "C" BETWEEN low AND high));
END $$;

-- Takes every name out of these exports, the cases about `ids`, and the record of who may ask for
-- `ids`. Returns everyone who had asked for them, or could have.
CREATE OR REPLACE FUNCTION provibr.remove_names(
  forgotten uuid[], kind text, ids text[], requester text DEFAULT NULL
) RETURNS text[] LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  this exports;
  their_cases uuid[] := '{}';
  requesters text[] := ARRAY[requester];
  unknown text[];
  names text[] := ARRAY(SELECT kind || ':' || unnest(ids));
BEGIN
  FOR this IN
    SELECT * FROM exports e WHERE e.id = ANY (forgotten) AND e.forgotten_at IS NULL
    ORDER BY e.requested_at DESC FOR NO KEY UPDATE
  LOOP
    PERFORM cancel_export(this.id, 'forgotten'), ask_deletion(this.id), wake(this.requester);
    DELETE FROM links WHERE export_id = this.id;
    DELETE FROM notices WHERE export_id = this.id;
    UPDATE exports e
    SET forgotten_at = now(), subject_id = NULL, subject_key = NULL, subject_label = NULL,
        requester = NULL, requester_name = NULL, requester_email = NULL, locale = NULL,
        tenant = NULL,
        contents = NULL, open_checks = '[]', receipt = NULL, receipt_sha256 = NULL,
        receipt_signature = NULL
    WHERE e.id = this.id;
    UPDATE events SET actor = NULL, detail = detail - 'reason' WHERE export_id = this.id;
    PERFORM record(this.id, 'forgotten');
    requesters := requesters || this.requester;
    their_cases := their_cases || this.case_id;
  END LOOP;

  their_cases := their_cases || ARRAY(
    SELECT c.id FROM cases c
    WHERE c.kind = kind AND c.subject_id = ANY (ids) OR c.requester = requester);
  requesters := requesters || ARRAY(SELECT c.requester FROM cases c WHERE c.id = ANY (their_cases))
                           || ARRAY(SELECT p.sub FROM people p WHERE p.subjects && names);
  PERFORM forget_cases(their_cases);
  -- Someone who has asked for another subject is still known.
  requesters := ARRAY(SELECT DISTINCT r FROM unnest(requesters) r WHERE r IS NOT NULL);
  unknown := ARRAY(SELECT r FROM unnest(requesters) r WHERE NOT has_asked(r));
  PERFORM forget_holds(unknown, ARRAY(
    SELECT r FROM unnest(unknown) r LEFT JOIN people p ON p.sub = r
    WHERE r = requester OR (p.subjects <@ names) IS NOT FALSE));

  DELETE FROM codes WHERE address = ANY (ids);
  PERFORM forget_lookups(kind, ids, unknown) WHERE cardinality(ids) > 0;
  -- What is left of someone who had no other subject is not cancelled: the host may name only the
  -- subject that is in use.
  WITH gone AS (
    DELETE FROM people p
    WHERE p.sub = ANY (requesters) AND (p.sub = ANY (unknown) OR p.subjects <@ names)
    RETURNING p.sub)
  UPDATE exports e SET requester_name = NULL, requester_email = NULL
  FROM gone WHERE e.requester = gone.sub;
  UPDATE people
  SET subjects = ARRAY(SELECT s FROM unnest(subjects) s WHERE s <> ALL (names)),
      labels = labels - names
  WHERE subjects && names;
  RETURN requesters;
END $$;

-- Returns the `exports` forgotten, and the `people` concerned.
CREATE OR REPLACE FUNCTION provibr.forget_subject(kind text, id text, requester text)
RETURNS jsonb LANGUAGE plpgsql SET search_path = provibr, pg_temp
SET enable_seqscan = off SET jit = off AS $$
#variable_conflict use_variable
DECLARE
  form text;
  loose text := loose_key(id);
  forgotten uuid[];
  people text[];
  -- Programs differ in the case that they write a UUID in, even one that is stored as text.
  ids text[] := CASE WHEN id ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'
                     THEN ARRAY[id, lower(id), upper(id)] ELSE ARRAY[id] END;
BEGIN
  PERFORM notice_copy();
  PERFORM lock_subject(kind, id);
  -- Keeps a worker from recording the form between our reading it and our marking cases.
  PERFORM lock_subject(kind, NULL) FROM policy WHERE NOT key_forms ? kind;
  SELECT key_forms ->> kind INTO form FROM policy;
  ids := ids || plain_key(form, id) || ARRAY(
    SELECT subject_id FROM (
      SELECT e.subject_id FROM exports e WHERE loose_key(e.subject_id) = loose AND e.kind = kind
      UNION
      SELECT c.subject_id FROM cases c WHERE loose_key(c.subject_id) = loose AND c.kind = kind
    ) alike WHERE form <> 'exact' AND plain_key(form, subject_id) = plain_key(form, id));
  forgotten := ARRAY(
    SELECT e.id FROM exports e
    WHERE e.kind = kind AND (e.subject_id = ANY (ids)
                             OR e.subject_key = ANY (ids) AND e.subject_key <> e.subject_id)
       OR e.requester = requester
       -- Until migration 009, request_export stored an address as the locale lowered it.
       OR form = 'address' AND (e.kind, e.subject_id) = (kind, lower(btrim(id)))
          AND e.requested_at < (SELECT applied_at FROM migrations WHERE name = 'provibr/009_names')
    ORDER BY e.requested_at DESC);
  people := remove_names(forgotten, kind, ids, requester);

  UPDATE cases c SET forgotten_if = c.forgotten_if || alike.forms
  FROM (SELECT x.id, array_agg(f) AS forms
        FROM cases x, unnest('{number,uuid,caseless,address,padded}'::text[]) f
        WHERE form IS NULL AND loose_key(x.subject_id) = loose AND x.kind = kind
          AND plain_key(f, x.subject_id) = plain_key(f, id)
        GROUP BY x.id) alike
  WHERE c.id = alike.id;
  PERFORM add_to_journal('forget', jsonb_build_object(
    'kind', kind, 'subject', ARRAY(SELECT DISTINCT journal_key(unnest(ids))),
    'requester', journal_key(requester)));
  RETURN jsonb_build_object('exports', forgotten, 'people', people);
END $$;

-- Public. Returns the exports forgotten. `requester` also takes in what that person asked for of
-- other subjects, such as their organisation.
CREATE OR REPLACE FUNCTION provibr.forget(kind text, id text, requester text DEFAULT NULL)
RETURNS uuid[] LANGUAGE sql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  -- For the collations, see request_export.
  SELECT ARRAY(SELECT jsonb_array_elements_text(forget_subject(
    $1 COLLATE "default", $2 COLLATE "default", $3 COLLATE "default") -> 'exports')::uuid)
$$;

-- The worker calls this before it reads a subject. It finishes each forget that had to wait.
CREATE OR REPLACE FUNCTION provibr.record_key_form(kind text, form text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  IF (SELECT key_forms ->> kind FROM policy) = form THEN RETURN; END IF;
  PERFORM lock_subject(kind, NULL);
  UPDATE policy SET key_forms = key_forms || jsonb_build_object(kind, form);
  PERFORM remove_names(array_agg(e.id), kind, array_agg(c.subject_id))
  FROM cases c LEFT JOIN exports e ON e.case_id = c.id
  WHERE c.kind = kind AND form = ANY (c.forgotten_if);
  UPDATE cases c SET forgotten_if = NULL WHERE c.kind = kind AND c.forgotten_if IS NOT NULL;
END $$;
