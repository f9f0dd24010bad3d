-- One person's request, however many exports it takes.
CREATE TABLE provibr.cases (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind text NOT NULL,
  subject_id text,
  requester text,
  channel text NOT NULL DEFAULT 'self_service',
  opened_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  received_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  is_extended boolean NOT NULL DEFAULT false,
  -- Article 12(3) GDPR allows one month, and two more. Asking again does not restart it.
  due_at timestamptz NOT NULL GENERATED ALWAYS AS ((
    (received_at AT TIME ZONE 'UTC') + make_interval(months => 1 + 2 * is_extended::integer)
  ) AT TIME ZONE 'UTC') STORED,
  ending text,
  ended_at timestamptz,
  forgotten_at timestamptz,
  -- Set when a key like this case's was forgotten before the kind's form was known: the forms under
  -- which the two keys are the same subject's.
  forgotten_if text[],

  CONSTRAINT known_channel CHECK (channel IN ('self_service', 'email', 'letter', 'phone', 'other')),
  CONSTRAINT known_ending CHECK (
    ending IN ('delivered', 'answered', 'refused', 'withdrawn', 'in_error')),
  CONSTRAINT ended_has_time CHECK ((ending IS NULL) = (ended_at IS NULL)),
  CONSTRAINT forgotten_has_ended CHECK (forgotten_at IS NULL OR ended_at IS NOT NULL),
  CONSTRAINT named_until_forgotten CHECK (
    num_nulls(subject_id, requester) = CASE WHEN forgotten_at IS NULL THEN 0 ELSE 2 END)
);
CREATE UNIQUE INDEX cases_one_open ON provibr.cases (requester, kind, subject_id)
  WHERE ended_at IS NULL;
CREATE INDEX cases_most_urgent ON provibr.cases (due_at, id) WHERE ended_at IS NULL;
CREATE INDEX cases_newest ON provibr.cases (received_at, id);
CREATE INDEX cases_requester ON provibr.cases (requester);
CREATE INDEX cases_subject ON provibr.cases (subject_id);
CREATE INDEX cases_kept_from ON provibr.cases (coalesce(ended_at, greatest(due_at, opened_at)));

-- What support did with a case, and why.
CREATE TABLE provibr.case_events (
  id bigint GENERATED ALWAYS AS IDENTITY,
  case_id uuid NOT NULL REFERENCES provibr.cases ON DELETE CASCADE,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  kind text NOT NULL,
  actor text,
  detail jsonb NOT NULL DEFAULT '{}',
  PRIMARY KEY (case_id, id)
);

-- All that is left of the cases that have expired.
CREATE TABLE provibr.case_counts (
  month date,
  channel text,
  ending text,
  is_extended boolean,
  is_overdue boolean,
  days integer,
  cases bigint NOT NULL,
  PRIMARY KEY (month, channel, ending, is_extended, is_overdue, days)
);

-- A hold goes by the hash, so that it stands when `forget` takes the name out.
CREATE TABLE provibr.requester_holds (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  requester_hash bytea NOT NULL,
  requester text,
  placed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  placed_by text,
  placed_because text,
  lifted_at timestamptz,
  lifted_by text,
  lifted_because text
);
CREATE UNIQUE INDEX requester_holds_one_standing ON provibr.requester_holds (requester_hash)
  WHERE lifted_at IS NULL;

-- `words` lets support search by name with an index and no extension. Postgres's parser would take
-- a name with punctuation in it for an address or a path.
ALTER TABLE provibr.people ADD is_auditor boolean NOT NULL DEFAULT false,
  ADD words tsvector GENERATED ALWAYS AS (
    to_tsvector('simple', translate(name, './@:+-<>&~', '          '))) STORED;
CREATE INDEX people_words ON provibr.people USING gin (words);

ALTER TABLE provibr.exports ADD case_id uuid,
  ADD words tsvector GENERATED ALWAYS AS (to_tsvector('simple', translate(
    coalesce(requester_name, '') || ' ' || coalesce(left(subject_label, 1000), ''),
    './@:+-<>&~', '          '))) STORED;

-- Stored requests become cases. One person's requests for one subject are one case until they
-- download a complete copy. Forgotten exports have only their first request's time in common.
CREATE TABLE provibr.stored AS
WITH asked AS (
  SELECT id, kind, subject_id, requester, state, requested_at, first_asked_at, ended_at,
         forgotten_at, answered_at,
         CASE WHEN open_checks = '[]' AND forgotten_at IS NULL THEN delivered_at END AS delivered_at,
         dense_rank() OVER (ORDER BY kind, subject_id, requester,
                            CASE WHEN forgotten_at IS NOT NULL THEN first_asked_at END) AS asker,
         EXISTS (SELECT FROM provibr.events v
                 WHERE v.export_id = e.id AND v.kind = 'requested' AND v.actor IS NOT NULL
                   AND v.at < e.requested_at + interval '1 second') AS is_by_support
  FROM provibr.exports e
), settled AS (
  SELECT a.id, min(d.at) FILTER (WHERE d.at >= a.requested_at) AS settled_at,
         max(d.at) FILTER (WHERE d.at < a.requested_at) AS last_settled_at
  FROM asked a
  LEFT JOIN (SELECT asker, unnest(ARRAY[answered_at, delivered_at]) FROM asked) d (asker, at)
    USING (asker)
  GROUP BY a.id
)
SELECT a.*, s.settled_at,
       CASE WHEN s.last_settled_at > a.first_asked_at THEN a.requested_at
            ELSE least(a.first_asked_at, a.requested_at) END AS received_at,
       -- A request that was cancelled with nothing pending before it was withdrawn.
       CASE WHEN bool_and(a.state = 'cancelled') OVER (
         PARTITION BY a.asker, s.settled_at ORDER BY a.requested_at) THEN a.ended_at
       END AS withdrawn_at
FROM asked a JOIN settled s USING (id);

-- A case's id comes from that of its first export.
UPDATE provibr.exports e SET case_id = md5(s.first_id::text)::uuid
FROM (SELECT id, first_value(id) OVER (
        PARTITION BY asker, settled_at, withdrawn_at ORDER BY requested_at, id) AS first_id
      FROM provibr.stored) s
WHERE s.id = e.id;

INSERT INTO provibr.cases (
  id, kind, subject_id, requester, channel, opened_at, received_at, ending, ended_at, forgotten_at)
SELECT md5(id::text)::uuid, kind, subject_id, requester,
       CASE WHEN is_by_support THEN 'other' ELSE 'self_service' END, requested_at, received_at,
       CASE WHEN withdrawn_at IS NULL AND settled_at IS NOT NULL THEN 'delivered'
            WHEN coalesce(withdrawn_at, forgotten_at) IS NOT NULL THEN 'withdrawn' END,
       coalesce(withdrawn_at, settled_at, forgotten_at), forgotten_at
FROM provibr.stored WHERE md5(id::text)::uuid IN (SELECT case_id FROM provibr.exports);

UPDATE provibr.cases c SET forgotten_if = e.forgotten_if
FROM provibr.exports e WHERE e.case_id = c.id AND e.forgotten_if IS NOT NULL;

DROP TABLE provibr.stored;
DROP VIEW IF EXISTS provibr.attention, provibr.trail, provibr.drawer, provibr.export_status,
  provibr.contacts;
ALTER TABLE provibr.exports ADD FOREIGN KEY (case_id) REFERENCES provibr.cases,
  DROP first_asked_at, DROP answered_at, DROP forgotten_if;
CREATE INDEX exports_case ON provibr.exports (case_id);
CREATE INDEX exports_words ON provibr.exports USING gin (words);

-- They gain parameters, so their new definitions would not replace them.
DROP FUNCTION IF EXISTS provibr.request_on_behalf, provibr.issue_link, provibr.hand_off;
