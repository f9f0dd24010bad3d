-- A spent link opens a transfer, which may take several responses. A link that was spent without a
-- `transfer` field has no browser, and gets the one response that spent it.
ALTER TABLE provibr.links
  ADD transfer_browser bytea,
  -- Of the browser and its form's field: the same pair gets the same answer again.
  ADD transfer_key bytea,
  ADD transfer_ends_at timestamptz,
  ADD responses_running integer NOT NULL DEFAULT 0,
  ADD sent_ranges int8multirange NOT NULL DEFAULT '{}',
  ADD is_last_byte_received boolean NOT NULL DEFAULT false,
  ADD is_end_recorded boolean NOT NULL DEFAULT false,
  ADD CONSTRAINT browser_has_deadline CHECK (
    transfer_browser IS NULL OR num_nonnulls(transfer, transfer_key, transfer_ends_at) = 3);
UPDATE provibr.links SET is_end_recorded = true WHERE transfer IN ('sent', 'broken');
CREATE INDEX links_to_end ON provibr.links (transfer_ends_at)
  WHERE NOT is_end_recorded AND transfer_ends_at IS NOT NULL;

DROP FUNCTION IF EXISTS provibr.kill_links(uuid), provibr.spend_link(uuid, uuid),
  provibr.report_transfer(uuid, bigint), provibr.end_transfer(uuid, uuid, bigint, boolean);
