-- Every use of a link begins here, so none works in a copy that nothing else has noticed.
CREATE OR REPLACE FUNCTION provibr.lock_export(export uuid)
RETURNS provibr.exports LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  this exports;
BEGIN
  PERFORM notice_copy();
  SELECT * INTO this FROM exports WHERE id = export FOR NO KEY UPDATE;
  RETURN this;
END $$;

CREATE OR REPLACE FUNCTION provibr.kill_links(export uuid, why text)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  was_open boolean := stop_transfers(export, why);
BEGIN
  UPDATE links SET revoked_at = now()
  WHERE export_id = export AND revoked_at IS NULL AND transfer IS DISTINCT FROM 'sent';
  RETURN FOUND OR was_open;
END $$;

-- A new link kills the older ones and never outlives the file. On hold it is dead from the start:
-- a host's request under REPEATABLE READ may not have seen the hold.
CREATE OR REPLACE FUNCTION provibr.add_link(export uuid, cause text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_column
BEGIN
  PERFORM kill_links(export, 'replaced');
  INSERT INTO links (export_id, number, cause, expires_at, revoked_at)
  SELECT export, (SELECT count(*) + 1 FROM links WHERE export_id = export), $2,
         least(now() + p.link_ttl, e.file_expires_at),
         CASE WHEN hold_on(e.requester) IS NOT NULL THEN now() END
  FROM exports e, policy p WHERE e.id = export;
END $$;

-- Of simultaneous calls exactly one gets true.
CREATE OR REPLACE FUNCTION provibr.spend_link(export uuid, link uuid, browser bytea, key bytea)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM lock_export(export);
  UPDATE links SET downloaded_at = now(), transfer = 'started', transfer_seen_at = now(),
                   transfer_browser = browser, transfer_key = key,
                   transfer_ends_at = open_until(expires_at)
  WHERE id = link AND export_id = export AND downloaded_at IS NULL
    AND revoked_at IS NULL AND expires_at > clock_timestamp();
  IF NOT FOUND THEN RETURN false; END IF;
  UPDATE exports SET handed_over_at = now(), damaged_at = NULL,
                     trail_expires_at = greatest(now() + policy.trail_ttl, file_expires_at)
  FROM policy WHERE id = export;
  PERFORM record(export, 'download_started');
  RETURN true;
END $$;

-- At most five for each cause since the newest link was made, so that refusals cannot flood the
-- trail.
CREATE OR REPLACE FUNCTION provibr.record_refusal(export uuid, why text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  -- A statement of its own, so that the count sees what was committed during the wait.
  IF (lock_export(export)).id IS NULL THEN RETURN; END IF;
  IF (SELECT count(*) < 5 FROM fresh_refusals r WHERE r.export_id = export AND r.why = $2) THEN
    PERFORM record(export, 'refused', jsonb_build_object('why', why));
  END IF;
END $$;

-- The fault is ours, so a fresh export is queued and neither counts towards the daily limit.
CREATE OR REPLACE FUNCTION provibr.report_damage(export uuid, why text)
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  this exports;
BEGIN
  PERFORM lock_request(kind, subject_id, requester) FROM exports
  WHERE id = export AND forgotten_at IS NULL;
  UPDATE exports SET damaged_at = now(), counts_today = false
  WHERE id = export AND damaged_at IS NULL AND deletion_asked_at IS NULL
    AND file_expires_at > now() AND forgotten_at IS NULL
    -- The original may have deleted the file for good reason.
    AND NOT (SELECT is_ended_by_copy FROM links WHERE export_id = export
             ORDER BY number DESC LIMIT 1)
  RETURNING * INTO this;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM record(export, 'file_damaged', jsonb_build_object('why', why));
  PERFORM stop_transfers(export, 'damaged');
  IF hold_on(this.requester) IS NOT NULL THEN RETURN; END IF;
  PERFORM queue_export(this.kind, this.subject_id, this.requester, this.is_full, NULL, false,
                       detail => jsonb_build_object('replaces', export),
                       full_copy_of => this.full_copy_of);
END $$;

CREATE OR REPLACE FUNCTION provibr.renew_link(export uuid)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND may_renew) THEN
    RETURN false;
  END IF;
  PERFORM add_link(export, 'broken');
  PERFORM record(export, 'link_renewed');
  RETURN true;
END $$;

-- `after` is the last event that the form's page showed. Nothing since is undone unseen.
CREATE OR REPLACE FUNCTION provibr.issue_link(
  export uuid, actor text, reason text, after bigint DEFAULT NULL
) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  unseen text;
BEGIN
  PERFORM pg_advisory_xact_lock_shared(requester_lock(requester)) FROM exports WHERE id = export;
  PERFORM refuse_on_hold((lock_export(export)).requester);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND file = 'present') THEN
    RETURN NULL;
  END IF;
  SELECT kind INTO unseen FROM events
  WHERE export_id = export AND id > after
    AND kind IN ('link_issued', 'link_renewed', 'link_revoked', 'link_ended', 'hold_placed')
  ORDER BY id DESC LIMIT 1;
  IF FOUND THEN
    RETURN CASE unseen WHEN 'link_issued' THEN repeat_act(export, unseen, actor, reason) END;
  END IF;
  PERFORM add_link(export, 'support');
  PERFORM record(export, 'link_issued', jsonb_build_object('reason', reason), actor);
  PERFORM queue_notices(export, mail_only => true);
  RETURN 'done';
END $$;

CREATE OR REPLACE FUNCTION provibr.revoke_link(export uuid, actor text, reason text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM lock_export(export);
  IF kill_links(export, 'revoked') THEN
    PERFORM record(export, 'link_revoked', jsonb_build_object('reason', reason), actor);
    PERFORM drop_mail(export);
    RETURN 'done';
  END IF;
  RETURN CASE (SELECT kind FROM events
               WHERE export_id = export AND kind IN ('link_revoked', 'link_issued', 'link_renewed')
               ORDER BY id DESC LIMIT 1)
         WHEN 'link_revoked' THEN repeat_act(export, 'link_revoked', actor, reason) END;
END $$;

-- Before `provibr request --output` reads the archive. False if it is no longer to be had.
CREATE OR REPLACE FUNCTION provibr.record_copy(export uuid, actor text)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND file = 'present') THEN
    RETURN false;
  END IF;
  PERFORM record(export, 'copied', actor => format('%s (%s)', actor, session_user));
  RETURN true;
END $$;
