-- Support's search needs no extension. Indexes are built on these two, so they must stay as they are.
CREATE FUNCTION provibr.without_accents(words text)
RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
SET search_path = provibr, pg_temp AS $$
DECLARE
  letter record;
BEGIN
  IF words COLLATE "C" !~ E'[^\\x01-\\x7f]' OR getdatabaseencoding() <> 'UTF8' THEN
    RETURN words;
  END IF;
  words := normalize(regexp_replace(normalize(words, NFKD), E'[\\u0300-\\u036f]', '', 'g'), NFC);
  -- Letters that Unicode does not take apart, such as the sharp s and the slashed o.
  FOR letter IN SELECT * FROM (VALUES
    (223,'ss'), (7838,'ss'), (198,'ae'), (230,'ae'), (338,'oe'), (339,'oe'), (216,'o'), (248,'o'),
    (321,'l'), (322,'l'), (272,'d'), (273,'d'), (208,'d'), (240,'d'), (222,'th'), (254,'th'),
    (294,'h'), (295,'h'), (305,'i')) letters (code, plain)
  LOOP
    words := replace(words, chr(letter.code), letter.plain);
  END LOOP;
  RETURN words;
END $$;

-- Holds each way to type a name: with an apostrophe as a space or as nothing, and an umlaut as
-- nothing or as an e. Postgres's parser would take other punctuation for an address or a path.
CREATE FUNCTION provibr.search_words(words text)
RETURNS tsvector LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SECURITY DEFINER COST 1000
SET search_path = provibr, pg_temp AS $$
DECLARE
  apostrophe text := E'[''`\\u00b4\\u02bb\\u02bc\\u2018\\u2019]';
BEGIN
  words := left(words, 3000);
  IF getdatabaseencoding() = 'UTF8' THEN
    words := concat_ws(' ', words, regexp_replace(normalize(words, NFD), E'\\u0308', 'e', 'g'));
  END IF;
  words := concat_ws(' ', regexp_replace(words, apostrophe, ' ', 'g'),
                     regexp_replace(words, apostrophe, '', 'g'));
  RETURN strip(to_tsvector(
    'simple', translate(provibr.without_accents(words), './@:+-<>&~_', '           ')));
END $$;

ALTER TABLE provibr.people DROP words CASCADE;
ALTER TABLE provibr.exports DROP words CASCADE;
CREATE INDEX people_words ON provibr.people USING gin (provibr.search_words(name));
CREATE INDEX exports_words ON provibr.exports
  USING gin (provibr.search_words(coalesce(requester_name, '') || ' ' || coalesce(subject_label, '')));
CREATE INDEX events_words ON provibr.events USING gin (provibr.search_words(detail ->> 'reason'))
  WHERE actor IS NOT NULL;
CREATE INDEX case_events_words ON provibr.case_events
  USING gin (provibr.search_words(detail ->> 'reason'));
CREATE INDEX people_domain ON provibr.people (lower(split_part(email, '@', 2)));
CREATE INDEX exports_domain ON provibr.exports (lower(split_part(requester_email, '@', 2)));
CREATE INDEX people_subjects ON provibr.people USING gin (subjects);

-- What agents said who came to place or lift a hold after a colleague had.
CREATE TABLE provibr.further_reasons (
  hold_id uuid NOT NULL REFERENCES provibr.requester_holds ON DELETE CASCADE,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  act text NOT NULL CHECK (act IN ('hold', 'lift')),
  actor text NOT NULL,
  reason text NOT NULL
);
CREATE INDEX further_reasons_hold ON provibr.further_reasons (hold_id);

-- Support's questions to the source, which a worker answers.
CREATE TABLE provibr.lookups (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  asked_by text NOT NULL,
  asked_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz NOT NULL DEFAULT now() + interval '15 minutes',
  text text NOT NULL CHECK (length(text) BETWEEN 1 AND 500),
  answer jsonb
);

-- They now say whether a colleague was first.
DROP FUNCTION IF EXISTS provibr.issue_link, provibr.revoke_link, provibr.stop_export,
  provibr.place_hold, provibr.lift_hold;
