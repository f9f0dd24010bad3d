-- Review before release. A released export is queued again, and its attempts pack the held archive.

-- `files` has a row of `held_files` for each part.
CREATE OR REPLACE FUNCTION provibr.hold_for_review(
  export uuid, attempt integer, marker uuid, files jsonb, marked_values integer, subject_key text
) RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  IF NOT lock_attempt(export, attempt) THEN RETURN false; END IF;
  UPDATE exports e
  SET state = 'in_review', sections_done = e.sections_total, subject_key = subject_key,
      marked_values = marked_values, held_at = now(),
      held_until = now() + least(p.file_ttl, p.trail_ttl)
  FROM policy p WHERE e.id = export;
  INSERT INTO held_files (export_id, part, marker, file_name, size, sha256, crc32, wrapped_key)
  SELECT export, f.part, marker, f.file_name, f.size, f.sha256, f.crc32, f.wrapped_key
  FROM jsonb_populate_recordset(NULL::held_files, files) f;
  PERFORM record(export, 'held_for_review', jsonb_build_object('values', marked_values));
  PERFORM queue_notices(export);
  RETURN true;
END $$;

-- An export is someone's own if they asked for it, could ask for it, or have its address.
CREATE OR REPLACE FUNCTION provibr.is_own_export(export uuid, person text)
RETURNS boolean LANGUAGE sql STABLE SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
  SELECT (e.requester = person
          OR ARRAY[e.kind || ':' || e.subject_id, e.kind || ':' || e.subject_key] && p.subjects
          OR lower(p.email) IN (lower(e.subject_key), lower(e.requester_email))) IS TRUE
  FROM exports e LEFT JOIN people p ON p.sub = person WHERE e.id = export
$$;

-- Locks the export. True if this person may work on its review now.
CREATE OR REPLACE FUNCTION provibr.lock_review(export uuid, actor text)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM lock_export(export);
  RETURN EXISTS (SELECT FROM reviews WHERE id = export) AND NOT is_own_export(export, actor)
     AND EXISTS (SELECT FROM people WHERE sub = actor AND is_reviewer);
END $$;

-- Before web shows any marked value. What an open page fetches to follow its reviewer's strikes is
-- part of that viewing, for a while.
CREATE OR REPLACE FUNCTION provibr.view_review(export uuid, actor text, what text)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  IF NOT lock_review(export, actor) THEN RETURN false; END IF;
  IF what <> 'changes' OR NOT EXISTS (
    SELECT FROM events v
    WHERE v.export_id = export AND v.kind = 'review_viewed' AND v.actor = $2
      AND v.at > now() - interval '15 minutes'
  ) THEN
    PERFORM record(export, 'review_viewed', jsonb_build_object('what', what), actor);
  END IF;
  RETURN true;
END $$;

-- Of two reviewers who strike the same, the first one's reason stands.
CREATE OR REPLACE FUNCTION provibr.add_strike(export uuid, actor text, strike text, sealed bytea)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  IF NOT lock_review(export, actor) THEN RETURN false; END IF;
  INSERT INTO strikes (export_id, id, sealed, actor) VALUES ($1, $3, $4, $2) ON CONFLICT DO NOTHING;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION provibr.undo_strike(export uuid, actor text, strike text)
RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
BEGIN
  IF NOT lock_review(export, actor) THEN RETURN false; END IF;
  DELETE FROM strikes WHERE export_id = export AND id = strike;
  RETURN true;
END $$;

-- `seen` are the strikes that the reviewer knows of. Returns 'changed' if those are no longer the
-- export's, and 'released' to the second of two clicks too.
CREATE OR REPLACE FUNCTION provibr.release_export(export uuid, actor text, reason text, seen text[])
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp AS $$
DECLARE
  standing text[];
BEGIN
  IF NOT lock_review(export, actor) THEN
    RETURN CASE WHEN EXISTS (SELECT FROM exports e WHERE e.id = export AND e.released_at IS NOT NULL
                                                     AND e.state NOT IN ('failed', 'cancelled'))
                THEN 'released' ELSE 'over' END;
  END IF;
  standing := ARRAY(SELECT id FROM strikes WHERE export_id = export);
  IF NOT (standing @> seen AND standing <@ seen) THEN RETURN 'changed'; END IF;
  UPDATE exports SET state = 'queued', released_at = now(), attempts_lost = 0 WHERE id = export;
  -- One that is still unsent would tell of a review that is over.
  DELETE FROM notices WHERE export_id = export;
  PERFORM record(export, 'released',
                 jsonb_build_object('reason', $3, 'strikes', cardinality(standing)), actor);
  PERFORM enqueue_build(export);
  RETURN 'released';
END $$;

-- For a review that no attempt is packing.
CREATE OR REPLACE FUNCTION provibr.give_up_review(export uuid, code text, message text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM FROM exports
  WHERE id = export AND held_at IS NOT NULL AND state IN ('in_review', 'queued') FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM end_as_failed(export, jsonb_build_object(
    'code', code, 'section', NULL, 'sqlstate', NULL, 'message', message));
END $$;

CREATE OR REPLACE FUNCTION provibr.expire_review(export uuid)
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT give_up_review(id, 'review_expired',
                        'The held file''s term passed before it was released. Ask again.')
  FROM exports WHERE id = export AND held_until <= now()
$$;

CREATE OR REPLACE FUNCTION provibr.expire_reviews()
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  SELECT expire_review(id) FROM (
    SELECT id FROM exports WHERE state IN ('in_review', 'queued') AND held_until <= now()
    FOR NO KEY UPDATE SKIP LOCKED) overdue
$$;

-- However a held export ends, its strikes and its files' keys go at once, and then its files.
CREATE OR REPLACE FUNCTION provibr.end_review()
RETURNS trigger LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  DELETE FROM strikes WHERE export_id = NEW.id;
  DELETE FROM notices WHERE export_id = NEW.id;
  UPDATE held_files SET wrapped_key = NULL WHERE export_id = NEW.id;
  PERFORM enqueue('provibr_chores', 'delete_file', jsonb_build_object('export_id', NEW.id));
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER end_review AFTER UPDATE OF ended_at ON provibr.exports
FOR EACH ROW WHEN (NEW.held_at IS NOT NULL AND OLD.ended_at IS NULL AND NEW.ended_at IS NOT NULL)
EXECUTE FUNCTION provibr.end_review();

CREATE OR REPLACE FUNCTION provibr.record_held_deletion(export uuid, name text)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM FROM exports WHERE id = export FOR NO KEY UPDATE;
  DELETE FROM held_files WHERE export_id = export AND file_name = name;
  IF NOT FOUND OR EXISTS (SELECT FROM held_files WHERE export_id = export) THEN RETURN false; END IF;
  PERFORM record(export, 'held_file_deleted');
  RETURN true;
END $$;
