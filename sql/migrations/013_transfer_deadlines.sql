-- Every spent link has a transfer with a deadline. Those that had only one response are over.
UPDATE provibr.links SET transfer_ends_at = downloaded_at
WHERE downloaded_at IS NOT NULL AND transfer_ends_at IS NULL;

ALTER TABLE provibr.links RENAME is_last_byte_received TO is_last_byte_sent;

DROP FUNCTION IF EXISTS provibr.spend_link(uuid, uuid, bytea, bytea);
