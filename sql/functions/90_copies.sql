-- A backup has the links, sessions and codes that were ended after it was made. So whatever uses one
-- first calls `notice_copy`, before it locks any export.

-- It changes when a standby is promoted, and in a point-in-time recovery. Null on a standby, and
-- where the service keeps no such log or hides it, as Aurora does.
CREATE OR REPLACE FUNCTION provibr.current_timeline()
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  -- pg_control_checkpoint() has the old one until the first checkpoint.
  RETURN left(pg_walfile_name(pg_current_wal_lsn()), 8);
EXCEPTION WHEN OTHERS THEN RETURN NULL;
END $$;

-- Restoring a dump makes a new table and writes its rows again. A template gives a new database.
CREATE OR REPLACE FUNCTION provibr.place_of(table_id oid, written_by xid)
RETURNS text LANGUAGE plpgsql STABLE SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN concat_ws(' ', (SELECT oid FROM pg_database WHERE datname = current_database()),
                   table_id, written_by);
END $$;

-- How this state came to be here, unless that has been noticed.
CREATE OR REPLACE FUNCTION provibr.unnoticed_copy()
RETURNS text LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  cause text;
BEGIN
  SELECT CASE WHEN place IS NULL THEN 'unused'
              WHEN place <> place_of(tableoid, xmin) THEN 'copied'
              WHEN pg_is_in_recovery() THEN NULL
              WHEN timeline IS DISTINCT FROM current_timeline() THEN 'promoted' END
  INTO cause FROM home;
  RETURN CASE WHEN FOUND THEN cause ELSE 'copied' END;
END $$;

CREATE OR REPLACE FUNCTION provibr.settle_here()
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  UPDATE policy SET deployment = gen_random_uuid() WHERE deployment IS NULL;
  -- Two statements, so that the second sees this transaction as the row's writer.
  UPDATE home SET timeline = current_timeline();
  UPDATE home SET place = place_of(tableoid, xmin)
$$;

-- A session that was signed out, and a code that was used, are live again in a backup.
CREATE OR REPLACE FUNCTION provibr.end_what_was_inherited()
RETURNS integer LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  this record;
  ended integer := 0;
BEGIN
  PERFORM FROM exports WHERE ended_at IS NULL OR state = 'ready' AND file_deleted_at IS NULL
  ORDER BY requested_at DESC FOR NO KEY UPDATE;
  UPDATE exports SET inherited = CASE WHEN ended_at IS NULL THEN 'unfinished' ELSE 'with_file' END
  WHERE ended_at IS NULL OR state = 'ready' AND file_deleted_at IS NULL;
  UPDATE held_files SET is_inherited = true;

  FOR this IN
    SELECT id, link, link_id FROM export_status
    WHERE link IN ('live', 'started') OR may_renew OR is_transfer_open
  LOOP
    PERFORM kill_links(this.id, 'restored');
    CONTINUE WHEN this.link = 'sent';
    UPDATE links SET is_ended_by_copy = true WHERE id = this.link_id;
    UPDATE exports SET counts_today = false WHERE id = this.id;
    PERFORM record(this.id, 'link_ended', '{"why": "restored"}');
    ended := ended + 1;
  END LOOP;

  -- The original may build these too, into the same store, and an attempt's number names its file.
  FOR this IN
    UPDATE exports SET attempt = attempt + 1000, counts_today = false WHERE ended_at IS NULL
    RETURNING id, attempt, state, job_id
  LOOP
    DELETE FROM procrastinate_jobs WHERE id = this.job_id;
    IF this.state = 'queued' THEN
      PERFORM enqueue_build(this.id);
    ELSIF this.state <> 'in_review' THEN
      PERFORM retry_export(this.id, this.attempt, lost => false, reason => jsonb_build_object(
        'code', 'handed_back', 'message', 'The database was restored or copied.'));
    END IF;
  END LOOP;

  PERFORM settle_notice(id, 'notice_skipped', 'restored') FROM notices WHERE case_id IS NOT NULL;
  WITH dropped AS (DELETE FROM notices RETURNING export_id, channel)
  INSERT INTO events (export_id, kind, detail)
  SELECT export_id, 'notice_skipped', jsonb_build_object('channel', channel, 'why', 'restored')
  FROM dropped;
  DELETE FROM sessions;
  DELETE FROM codes;
  RETURN ended;
END $$;

-- `is_declared` is the operator's word for it: nothing in a disk's snapshot differs.
CREATE OR REPLACE FUNCTION provibr.take_over(is_declared boolean)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  cause text;
  ended integer;
BEGIN
  -- pg_restore gives a table its key after its rows. Rows that came after this would be missed.
  IF EXISTS (SELECT FROM unnest('{home,policy,exports,links,events,notices,sessions,codes,copies,
                                  journal,held_files,procrastinate_jobs}'::regclass[]) restored
             WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = restored AND contype = 'p'))
     OR NOT EXISTS (SELECT FROM home)
  THEN
    RAISE 'Schema provibr is still being restored, or its restore failed'
      USING ERRCODE = 'cannot_connect_now';
  END IF;
  PERFORM FROM home FOR UPDATE;
  cause := CASE WHEN is_declared THEN 'declared' ELSE unnoticed_copy() END;
  IF cause IS NULL THEN RETURN; END IF;
  PERFORM settle_here();
  IF cause = 'unused' THEN RETURN; END IF;
  ended := end_what_was_inherited();
  INSERT INTO copies (noticed_at, cause, known_until, links_ended, file_ttl)
  SELECT clock_timestamp(), cause, (SELECT max(requested_at) FROM exports), ended, file_ttl
  FROM policy;
  PERFORM add_to_journal('copy', '{}');
END $$;

CREATE OR REPLACE FUNCTION provibr.notice_copy()
RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  IF unnoticed_copy() IS NOT NULL THEN PERFORM take_over(is_declared => false); END IF;
END $$;

-- Whether the original may have accepted this assertion after the backup was made. One without `iat`
-- is dated by how long the host's have lasted.
CREATE OR REPLACE FUNCTION provibr.predates_copy(issued_at timestamptz, expires_at timestamptz)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  seconds_left integer := ceil(extract(epoch FROM expires_at - now()));
BEGIN
  IF coalesce(issued_at, (SELECT expires_at - assertion_seconds * interval '1s' FROM policy))
     < (SELECT date_trunc('second', max(noticed_at)) FROM copies)
  THEN RETURN true; END IF;
  UPDATE policy SET assertion_seconds = seconds_left
  WHERE issued_at IS NULL AND (assertion_seconds >= seconds_left) IS NOT TRUE;
  RETURN false;
END $$;

-- The state of an earlier release is in use, and is at home where it is migrated.
SELECT provibr.settle_here() FROM provibr.home
WHERE place IS NULL AND (EXISTS (SELECT FROM provibr.exports) OR EXISTS (SELECT FROM provibr.people)
                         OR EXISTS (SELECT FROM provibr.codes));
