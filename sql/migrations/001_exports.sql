-- What the worker was started with, for the functions that a host calls without any settings.
CREATE TABLE provibr.policy (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  link_ttl interval NOT NULL DEFAULT '24 hours',
  file_ttl interval NOT NULL DEFAULT '7 days',
  trail_ttl interval NOT NULL DEFAULT '90 days',
  daily_limit integer NOT NULL DEFAULT 5,
  max_attempts integer NOT NULL DEFAULT 5,
  webhook boolean NOT NULL DEFAULT false,
  kind_titles jsonb NOT NULL DEFAULT '{}'
);
INSERT INTO provibr.policy DEFAULT VALUES;

CREATE TABLE provibr.directories (
  marker uuid PRIMARY KEY,
  path text NOT NULL
);

CREATE TABLE provibr.workers (
  id uuid PRIMARY KEY,
  marker uuid REFERENCES provibr.directories,
  seen_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE provibr.signing_keys (
  public_key text PRIMARY KEY,
  first_used_at timestamptz NOT NULL DEFAULT now()
);

-- Each person's newest hand-off.
CREATE TABLE provibr.people (
  sub text PRIMARY KEY,
  name text,
  email text,
  locale text,
  is_support boolean NOT NULL,
  subjects text[] NOT NULL,
  modules jsonb NOT NULL,
  labels jsonb NOT NULL,
  issued_at timestamptz,
  handed_off_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX people_email ON provibr.people (lower(email));
CREATE INDEX people_handed_off ON provibr.people (handed_off_at);

CREATE TABLE provibr.sessions (
  cookie_hash bytea PRIMARY KEY,
  sub text NOT NULL REFERENCES provibr.people ON DELETE CASCADE,
  expires_at timestamptz NOT NULL
);
CREATE INDEX sessions_sub ON provibr.sessions (sub);

CREATE TABLE provibr.used_assertions (
  jti_hash bytea PRIMARY KEY,
  expires_at timestamptz NOT NULL
);

CREATE TABLE provibr.exports (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind text NOT NULL,
  subject_id text,
  -- The key as the source spells it, which subject_id may not: 7 for 007.
  subject_key text,
  subject_label text,
  requester text,
  requester_name text,
  requester_email text,
  locale text,
  is_full boolean NOT NULL DEFAULT false,
  full_copy_of uuid,
  -- False for an export that support asked for or that makes up for a fault of ours.
  counts_today boolean NOT NULL DEFAULT true,
  requested_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- When the oldest request that this one repeats and that is still unanswered was made.
  first_asked_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- When the requester got a complete copy, this one or a later one.
  answered_at timestamptz,

  state text NOT NULL DEFAULT 'queued',
  job_id bigint,
  attempt integer NOT NULL DEFAULT 0,
  attempts_lost integer NOT NULL DEFAULT 0,
  started_at timestamptz,
  heartbeat_at timestamptz,
  sections_done integer NOT NULL DEFAULT 0,
  sections_total integer,
  ended_at timestamptz,
  reason jsonb,

  marker uuid REFERENCES provibr.directories,
  file_name text,
  size bigint,
  sha256 text,
  crc32 bigint,
  file_changed_ns bigint,
  snapshot_at timestamptz,
  -- Sections and exclusions as they were then, with their texts in every language.
  contents jsonb,
  open_checks jsonb NOT NULL DEFAULT '[]',
  receipt bytea,
  receipt_sha256 text,
  receipt_signature text,

  handed_over_at timestamptz,
  delivered_at timestamptz,
  damaged_at timestamptz,
  file_expires_at timestamptz,
  deletion_asked_at timestamptz,
  file_deleted_at timestamptz,
  trail_expires_at timestamptz,
  forgotten_at timestamptz,

  CONSTRAINT known_state CHECK (
    state IN ('queued', 'collecting', 'packaging', 'ready', 'failed', 'cancelled')),
  CONSTRAINT ended_has_time CHECK (
    (state IN ('ready', 'failed', 'cancelled')) = (ended_at IS NOT NULL)),
  CONSTRAINT ended_has_trail_deadline CHECK ((ended_at IS NULL) = (trail_expires_at IS NULL)),
  CONSTRAINT stopped_has_reason CHECK ((state IN ('failed', 'cancelled')) = (reason IS NOT NULL)),
  CONSTRAINT ready_has_file CHECK (
    num_nonnulls(marker, file_name, size, sha256, file_expires_at)
    = CASE WHEN state = 'ready' THEN 5 ELSE 0 END),
  CONSTRAINT named_until_forgotten CHECK (
    forgotten_at IS NOT NULL OR (subject_id IS NOT NULL AND requester IS NOT NULL))
);
CREATE UNIQUE INDEX exports_one_in_progress
  ON provibr.exports (requester, kind, subject_id, is_full) WHERE ended_at IS NULL;
CREATE INDEX exports_newest ON provibr.exports (requested_at, id);
CREATE INDEX exports_requester ON provibr.exports (requester, requested_at);
CREATE INDEX exports_subject ON provibr.exports (subject_id, requested_at);
CREATE INDEX exports_subject_key ON provibr.exports (subject_key) WHERE subject_key <> subject_id;
CREATE INDEX exports_email ON provibr.exports (lower(requester_email));
CREATE INDEX exports_sha256 ON provibr.exports (sha256 COLLATE "C");
CREATE INDEX exports_receipt ON provibr.exports (receipt_sha256);
CREATE INDEX exports_ended ON provibr.exports (ended_at);
CREATE INDEX exports_stopped ON provibr.exports (state, requested_at) WHERE state <> 'ready';
CREATE INDEX exports_incomplete ON provibr.exports (requested_at, id) WHERE open_checks <> '[]';
CREATE INDEX exports_files ON provibr.exports (file_expires_at) WHERE file_deleted_at IS NULL;
CREATE INDEX exports_trail_deadline ON provibr.exports (trail_expires_at);
CREATE INDEX exports_unanswered ON provibr.exports (first_asked_at, id)
  WHERE answered_at IS NULL AND forgotten_at IS NULL AND state <> 'cancelled';

-- A link's token is an HMAC of its id, and is stored nowhere.
CREATE TABLE provibr.links (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  export_id uuid NOT NULL REFERENCES provibr.exports ON DELETE CASCADE,
  number integer NOT NULL,
  cause text NOT NULL CHECK (cause IN ('ready', 'broken', 'support')),
  expires_at timestamptz NOT NULL,
  revoked_at timestamptz,
  downloaded_at timestamptz,
  transfer text CHECK (transfer IN ('started', 'sent', 'broken')),
  transfer_seen_at timestamptz,
  bytes_sent bigint,
  UNIQUE (export_id, number),
  CONSTRAINT spent_has_transfer CHECK ((downloaded_at IS NULL) = (transfer IS NULL))
);
CREATE INDEX links_broken ON provibr.links (export_id) WHERE transfer = 'broken';
CREATE INDEX links_in_transfer ON provibr.links (transfer_seen_at) WHERE transfer = 'started';

CREATE TABLE provibr.events (
  id bigint GENERATED ALWAYS AS IDENTITY,
  export_id uuid NOT NULL REFERENCES provibr.exports ON DELETE CASCADE,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  kind text NOT NULL,
  actor text,
  detail jsonb NOT NULL DEFAULT '{}',
  PRIMARY KEY (export_id, id)
);

-- Mail and webhooks that are still to be sent.
CREATE TABLE provibr.notices (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  export_id uuid NOT NULL REFERENCES provibr.exports ON DELETE CASCADE,
  channel text NOT NULL CHECK (channel IN ('mail', 'webhook')),
  attempts integer NOT NULL DEFAULT 0,
  job_id bigint,
  UNIQUE (export_id, channel)
);
