-- For each kind, how the source compares keys. See provibr.plain_key.
ALTER TABLE provibr.policy ADD key_forms jsonb NOT NULL DEFAULT '{}';

-- Set when a key like this export's was forgotten before the kind's form was known: the forms
-- under which the two keys are the same subject's.
ALTER TABLE provibr.exports ADD forgotten_if text[];
