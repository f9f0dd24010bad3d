-- Where this state was last seen to live. It is null until the state is first used, so a database
-- that is made from a migrated template is no copy. Only `settle_here` may write the row.
CREATE TABLE provibr.home (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  place text,
  timeline text
);
INSERT INTO provibr.home DEFAULT VALUES;

-- Each time that this state was found to be a copy: restored, cloned or promoted.
CREATE TABLE provibr.copies (
  noticed_at timestamptz PRIMARY KEY,
  cause text NOT NULL CHECK (cause IN ('copied', 'promoted', 'declared')),
  -- The backup is no older than this.
  known_until timestamptz,
  links_ended integer NOT NULL,
  -- The original's, which may still be writing to the same store.
  file_ttl interval NOT NULL,
  repeated_at timestamptz
);

-- Holds and forgets, which a restore undoes. `details` names nobody, and goes once it is logged.
CREATE TABLE provibr.journal (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  at timestamptz NOT NULL DEFAULT clock_timestamp(),
  act text NOT NULL CHECK (act IN ('hold', 'lift', 'forget', 'copy')),
  details jsonb
);
CREATE INDEX journal_unlogged ON provibr.journal (at) WHERE details IS NOT NULL;

-- How a copy took it over. The original may have the same export, and the same file.
ALTER TABLE provibr.exports ADD inherited text CHECK (inherited IN ('unfinished', 'with_file'));
ALTER TABLE provibr.links ADD is_ended_by_copy boolean NOT NULL DEFAULT false;

-- The longest that an assertion without `iat` has had left when it arrived.
ALTER TABLE provibr.policy ADD assertion_seconds integer;

-- From before a worker first writes there, until a sweep finds it out of use and empty.
ALTER TABLE provibr.stores ADD may_hold_files boolean NOT NULL DEFAULT false;
UPDATE provibr.stores SET may_hold_files = true
WHERE marker IN (SELECT marker FROM provibr.exports WHERE file_deleted_at IS NULL
                 UNION SELECT marker FROM provibr.workers);

DROP FUNCTION IF EXISTS provibr.forget_exports, provibr.use_assertion;
