-- Kills the link at once. Only a worker or a sweep can remove the file.
CREATE OR REPLACE FUNCTION provibr.ask_deletion(export uuid)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM notice_copy();
  -- An inherited file may have to wait for its term, but its key need not.
  UPDATE exports SET deletion_asked_at = now(),
                     wrapped_key = CASE WHEN inherited = 'with_file' THEN NULL ELSE wrapped_key END
  WHERE id = export AND state = 'ready' AND num_nonnulls(deletion_asked_at, file_deleted_at) = 0;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM kill_links(export, 'file_deleted');
  PERFORM record(export, 'deletion_asked');
  PERFORM enqueue('provibr_chores', 'delete_file', jsonb_build_object('export_id', export));
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION provibr.record_deletion(export uuid)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  -- Without its key, a copy that a bucket's versions or a backup keeps cannot be read.
  UPDATE exports SET file_deleted_at = now(), wrapped_key = NULL
  WHERE id = export AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM record(export, 'file_deleted');
  RETURN true;
END $$;

-- For the operator, when a store is lost for good.
CREATE OR REPLACE FUNCTION provibr.write_off_store(marker uuid)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT record_deletion(e.id) FROM exports e WHERE e.marker = $1;
  SELECT give_up_review(f.export_id, 'held_file', 'The held file''s store was lost. Ask again.'),
         record_held_deletion(f.export_id, f.file_name)
  FROM held_files f WHERE f.marker = $1;
  UPDATE stores s SET may_hold_files = false WHERE s.marker = $1
$$;

-- Returns how many trails went. A row stays, hidden, for as long as it must lead to its file.
CREATE OR REPLACE FUNCTION provibr.expire_rows()
RETURNS bigint LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  removed bigint;
BEGIN
  IF NOT pg_try_advisory_xact_lock(hashtextextended('provibr expire', 0)) THEN RETURN 0; END IF;
  DELETE FROM exports e
  WHERE trail_expires_at <= now() AND (file_name IS NULL OR file_deleted_at IS NOT NULL)
    AND NOT EXISTS (SELECT FROM held_files WHERE export_id = e.id);
  GET DIAGNOSTICS removed = ROW_COUNT;
  PERFORM expire_cases();
  DELETE FROM requester_holds WHERE id IN (SELECT id FROM hold_list WHERE is_past_keeping);
  -- For a day, an open page can tell a session that ran out from one that was signed out.
  DELETE FROM sessions WHERE expires_at <= now() - interval '1 day';
  DELETE FROM lookups WHERE expires_at <= now();
  DELETE FROM used_assertions WHERE expires_at <= now();
  DELETE FROM people p
  WHERE handed_off_at < now() - greatest((SELECT trail_ttl FROM policy), '1 day')
    AND NOT EXISTS (SELECT FROM exports WHERE requester = p.sub)
    AND NOT EXISTS (SELECT FROM cases WHERE requester = p.sub);
  RETURN removed;
END $$;
