-- An export that has a value in a column marked `review` is held until a reviewer releases it.
ALTER TABLE provibr.exports
  DROP CONSTRAINT known_state,
  ADD CONSTRAINT known_state CHECK (
    state IN ('queued', 'collecting', 'packaging', 'in_review', 'ready', 'failed', 'cancelled')),
  ADD held_at timestamptz,
  ADD held_until timestamptz,
  ADD marked_values integer,
  -- From then on, an attempt packs the held archive and reads no source.
  ADD released_at timestamptz,
  ADD CONSTRAINT held_has_term CHECK (num_nulls(held_at, held_until, marked_values) IN (0, 3)),
  ADD CONSTRAINT reviewed_was_held CHECK (
    held_at IS NOT NULL OR state <> 'in_review' AND released_at IS NULL),
  ADD CONSTRAINT held_needs_release CHECK (
    held_at IS NULL OR released_at IS NOT NULL OR state IN ('in_review', 'failed', 'cancelled'));

-- The archive as it was built, and the dossier, which has what a reviewer sees of it. A row goes
-- with its file.
CREATE TABLE provibr.held_files (
  export_id uuid REFERENCES provibr.exports,
  part text CHECK (part IN ('archive', 'dossier')),
  marker uuid NOT NULL REFERENCES provibr.stores,
  file_name text NOT NULL,
  size bigint NOT NULL,
  sha256 text NOT NULL,
  crc32 bigint NOT NULL,
  wrapped_key bytea,
  -- This database is a copy, and the original may have the same file.
  is_inherited boolean NOT NULL DEFAULT false,
  PRIMARY KEY (export_id, part)
);

-- `sealed` is encrypted with a key that only the dossier has, so no log or backup of this database
-- holds a struck text. `id` is an HMAC of what is struck: to strike it twice makes one row.
CREATE TABLE provibr.strikes (
  export_id uuid REFERENCES provibr.exports ON DELETE CASCADE,
  id text,
  sealed bytea NOT NULL,
  actor text NOT NULL,
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  PRIMARY KEY (export_id, id)
);

ALTER TABLE provibr.people ADD is_reviewer boolean NOT NULL DEFAULT false;
DROP FUNCTION IF EXISTS provibr.hand_off;
