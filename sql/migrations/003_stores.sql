-- `deployment` tells this deployment's stores from another's. The first worker sets it, so that
-- databases made from one migrated template differ.
ALTER TABLE provibr.policy ADD deployment uuid, ADD mail boolean NOT NULL DEFAULT false;

-- The archive's own key, encrypted with PROVIBR_STORAGE_KEY. Null if the archive is not encrypted.
ALTER TABLE provibr.exports ADD wrapped_key bytea,
  ADD CONSTRAINT key_goes_with_file CHECK (wrapped_key IS NULL OR file_deleted_at IS NULL);

-- The archives of PROVIBR_STORE=postgres.
CREATE TABLE provibr.stored_files (
  name text PRIMARY KEY,
  is_whole boolean NOT NULL DEFAULT false,
  begun_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE provibr.stored_pieces (
  name text REFERENCES provibr.stored_files ON DELETE CASCADE,
  number integer,
  content bytea NOT NULL,
  PRIMARY KEY (name, number)
);
-- Encrypted bytes do not compress.
ALTER TABLE provibr.stored_pieces ALTER content SET STORAGE EXTERNAL;

-- It gains a parameter, so its new definition would not replace it.
DROP FUNCTION IF EXISTS provibr.publish_export;
