-- What the drawer says before any export: for each kind, the titles of what a copy holds, and how
-- to reach support. Each worker that starts replaces them from its catalog.
ALTER TABLE provibr.policy ADD kind_contents jsonb NOT NULL DEFAULT '{}', ADD contact jsonb;

-- Cancelled before any work, and so neither counted nor the full copy that was owed.
ALTER TABLE provibr.exports ADD is_called_off boolean NOT NULL DEFAULT false;

DROP VIEW IF EXISTS provibr.drawer;
