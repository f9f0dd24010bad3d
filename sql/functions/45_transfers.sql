-- What a spent link opens. However many responses it takes, the trail gets one start and one end.

CREATE OR REPLACE FUNCTION provibr.open_until(link_expires_at timestamptz)
RETURNS timestamptz LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT least(now() + interval '10 minutes', link_expires_at)
$$;

-- False once the transfer has ended, and while it has too many responses: each takes memory.
CREATE OR REPLACE FUNCTION provibr.begin_response(export uuid, link uuid)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  this exports := lock_export(export);
BEGIN
  UPDATE links
  SET responses_running = responses_running + 1, transfer_seen_at = now(),
      transfer = CASE transfer WHEN 'sent' THEN 'sent' ELSE 'started' END,
      transfer_ends_at = greatest(transfer_ends_at, open_until(expires_at))
  WHERE id = link AND export_id = export AND transfer_ends_at > clock_timestamp()
    AND responses_running < 16;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM wake(this.requester);
  RETURN true;
END $$;

-- The heartbeat of a response that began at byte `first`. False tells it to stop. One that falls
-- silent is ended by the tick.
CREATE OR REPLACE FUNCTION provibr.report_transfer(
  link uuid, first bigint, sent bigint, has_moved boolean
) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  more int8multirange := int8multirange(int8range(first, first + sent));
  goes_on boolean;
BEGIN
  PERFORM notice_copy();
  UPDATE links
  SET transfer_seen_at = now(), sent_ranges = sent_ranges + more,
      bytes_sent = greatest(bytes_sent, 0, (
        SELECT sum(upper(part) - lower(part)) FROM unnest(sent_ranges + more) part)),
      transfer_ends_at = CASE WHEN has_moved AND transfer_ends_at > clock_timestamp()
                              THEN greatest(transfer_ends_at, open_until(expires_at))
                              ELSE transfer_ends_at END
  WHERE id = link
  RETURNING transfer_ends_at > clock_timestamp() INTO goes_on;
  RETURN FOUND AND goes_on;
END $$;

-- Ends a response. `whole` says that all of it left the web process. What arrived is not known.
CREATE OR REPLACE FUNCTION provibr.end_transfer(
  export uuid, link uuid, sent bigint, whole boolean, first bigint DEFAULT 0
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  this exports := lock_export(export);
  has_last_byte boolean := whole AND first + sent = this.size;
  spent links;
BEGIN
  PERFORM report_transfer(link, first, sent, has_moved => whole);
  UPDATE links SET responses_running = greatest(responses_running - 1, 0),
                   is_last_byte_sent = is_last_byte_sent OR has_last_byte
  WHERE id = link AND transfer IS NOT NULL RETURNING * INTO spent;
  IF NOT FOUND THEN
    -- Forgotten in its last moment, or begun too late for a standby.
    -- The trail must not go on saying that it was stopped.
    IF has_last_byte AND this.delivered_at IS NULL THEN PERFORM record_delivery(this); END IF;
  ELSIF spent.transfer = 'sent' THEN
    RETURN;
  ELSIF (whole OR NOT spent.is_end_recorded) AND spent.is_last_byte_sent
        AND spent.sent_ranges @> int8range(0, this.size) THEN
    -- Also one that was taken for broken, was stopped too late, or was resumed before it broke.
    -- Its end may yet be lost on the way, and no new link is offered. So it stays open.
    UPDATE links SET transfer = 'sent', is_end_recorded = true,
                     transfer_ends_at = CASE WHEN transfer_ends_at > clock_timestamp()
                                             THEN expires_at ELSE transfer_ends_at END
    WHERE id = link;
    PERFORM record_delivery(this);
  ELSIF spent.responses_running = 0 THEN
    -- Nothing for the trail yet: the browser may come back for the rest.
    UPDATE links SET transfer = 'broken' WHERE id = link;
    PERFORM wake(this.requester);
  END IF;
END $$;

CREATE OR REPLACE FUNCTION provibr.record_delivery(this provibr.exports)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM record(this.id, 'all_bytes_sent', jsonb_build_object('bytes', this.size));
  UPDATE exports SET delivered_at = now() WHERE id = this.id;
  PERFORM close_as_delivered(this.id);
END $$;

-- `why` is what stopped it, should it still be running. Otherwise it had broken before.
CREATE OR REPLACE FUNCTION provibr.record_unfinished(link uuid, why text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  spent links;
BEGIN
  SELECT * INTO spent FROM links WHERE id = link AND NOT is_end_recorded;
  IF NOT FOUND THEN RETURN; END IF;
  UPDATE links SET transfer = 'broken', is_end_recorded = true WHERE id = link;
  IF spent.transfer = 'started' THEN
    PERFORM record(spent.export_id, 'transfer_stopped', jsonb_build_object('why', why));
  ELSE
    PERFORM record(spent.export_id, 'transfer_broken',
                   jsonb_build_object('bytes', spent.bytes_sent));
  END IF;
END $$;

-- Its responses notice at their next heartbeat. The caller has locked the export.
CREATE OR REPLACE FUNCTION provibr.stop_transfers(export uuid, why text)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  link uuid;
  was_open boolean := false;
BEGIN
  FOR link IN
    SELECT id FROM links WHERE export_id = export AND transfer_ends_at > clock_timestamp()
  LOOP
    UPDATE links SET transfer_ends_at = now() WHERE id = link;
    PERFORM record_unfinished(link, why);
    was_open := true;
  END LOOP;
  -- One whose time was up before the tick came round.
  PERFORM record_unfinished(id, 'expired') FROM links
  WHERE export_id = export AND transfer_ends_at <= clock_timestamp();
  RETURN was_open;
END $$;
