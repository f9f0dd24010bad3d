-- Kills the link at once. Only a worker or a sweep can remove the file.
CREATE OR REPLACE FUNCTION provibr.ask_deletion(export uuid)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  UPDATE exports SET deletion_asked_at = now()
  WHERE id = export AND state = 'ready' AND deletion_asked_at IS NULL AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM kill_links(export);
  PERFORM record(export, 'deletion_asked');
  PERFORM enqueue('provibr_chores', 'expire', '{}');
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION provibr.record_deletion(export uuid)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  UPDATE exports SET file_deleted_at = now() WHERE id = export AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM record(export, 'file_deleted');
  RETURN true;
END $$;

-- Returns how many trails went. A row stays, hidden, for as long as it must lead to its file.
CREATE OR REPLACE FUNCTION provibr.expire_rows()
RETURNS bigint LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  removed bigint;
BEGIN
  IF NOT pg_try_advisory_xact_lock(hashtextextended('provibr expire', 0)) THEN RETURN 0; END IF;
  DELETE FROM exports
  WHERE trail_expires_at <= now() AND (file_name IS NULL OR file_deleted_at IS NOT NULL);
  GET DIAGNOSTICS removed = ROW_COUNT;
  DELETE FROM sessions WHERE expires_at <= now();
  DELETE FROM used_assertions WHERE expires_at <= now();
  DELETE FROM people p
  WHERE handed_off_at < now() - greatest((SELECT trail_ttl FROM policy), '1 day')
    AND NOT EXISTS (SELECT FROM exports WHERE requester = p.sub);
  RETURN removed;
END $$;

-- Returns the exports forgotten. `requester` also takes in what that person asked for of other
-- subjects, such as their organisation.
CREATE OR REPLACE FUNCTION provibr.forget(kind text, id text, requester text DEFAULT NULL)
RETURNS uuid[] LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  this exports;
  forgotten uuid[] := '{}';
  requesters text[] := ARRAY[requester];
  -- Programs differ in the case that they write a UUID in.
  ids text[] := CASE WHEN id ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$'
                     THEN ARRAY[id, lower(id), upper(id)] ELSE ARRAY[id] END;
  names text[] := ARRAY(SELECT kind || ':' || unnest(ids));
BEGIN
  PERFORM lock_subject(kind, id);
  FOR this IN
    SELECT * FROM exports e
    WHERE e.kind = kind AND (e.subject_id = ANY (ids)
                             OR e.subject_key = ANY (ids) AND e.subject_key <> e.subject_id)
       OR e.requester = requester
    ORDER BY e.requested_at DESC FOR NO KEY UPDATE
  LOOP
    PERFORM cancel_export(this.id, 'forgotten'), ask_deletion(this.id), wake(this.requester);
    DELETE FROM links WHERE export_id = this.id;
    DELETE FROM notices WHERE export_id = this.id;
    UPDATE exports e
    SET forgotten_at = now(), subject_id = NULL, subject_key = NULL, subject_label = NULL,
        requester = NULL, requester_name = NULL, requester_email = NULL, locale = NULL,
        contents = NULL, open_checks = '[]', receipt = NULL, receipt_sha256 = NULL,
        receipt_signature = NULL
    WHERE e.id = this.id;
    UPDATE events SET actor = NULL, detail = detail - 'reason' WHERE export_id = this.id;
    PERFORM record(this.id, 'forgotten');
    forgotten := forgotten || this.id;
    requesters := requesters || this.requester;
  END LOOP;

  DELETE FROM people p
  WHERE (p.sub = ANY (requesters) OR p.subjects && names)
    AND NOT EXISTS (SELECT FROM exports e WHERE e.requester = p.sub);
  UPDATE people
  SET subjects = ARRAY(SELECT s FROM unnest(subjects) s WHERE s <> ALL (names)),
      labels = labels - names
  WHERE subjects && names;
  RETURN forgotten;
END $$;
