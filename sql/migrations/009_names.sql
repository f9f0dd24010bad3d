-- It lists buckets and the Postgres store too.
ALTER TABLE provibr.directories RENAME TO stores;
-- A hold is support's block on a requester, and nothing else.
DROP FUNCTION IF EXISTS provibr.holds;
