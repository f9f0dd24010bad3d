-- Every function sets its search_path: procrastinate's functions follow the caller's, and would
-- queue into the tables of a host that has its own. SECURITY DEFINER lets the web and host roles
-- change state through these functions alone. Each locks requester, subject and export, in that
-- order, and then the rest. Those that every export calls are in PL/pgSQL, which keeps its plans.
-- What a host may call thousands of times in a transaction turns enable_seqscan off, and with it
-- jit: a plan that was made for a small table is kept while the table grows.
-- A backslash goes in an E'' string, which reads the same under any standard_conforming_strings.

CREATE OR REPLACE FUNCTION provibr.enqueue(
  queue text, task text, arguments jsonb, delay interval DEFAULT NULL, priority integer DEFAULT 0,
  lock text DEFAULT NULL
) RETURNS bigint LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  RETURN (procrastinate_defer_jobs_v1(ARRAY[
    ROW(queue, task, priority, lock, NULL, arguments, now() + delay)::procrastinate_job_to_defer_v1
  ]))[1];
END $$;

-- Whoever inserts the same key waits until this transaction ends. Advisory locks would fill
-- Postgres's table of locks when a host asks for thousands of subjects at once.
CREATE OR REPLACE FUNCTION provibr.lock_subject(kind text, id text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  INSERT INTO subject_locks VALUES (hashtextextended(concat_ws(' ', kind, id), 0))
  -- This locks a row that was left behind while triggers were off.
  ON CONFLICT (key) DO UPDATE SET key = excluded.key WHERE false;
END $$;

CREATE OR REPLACE FUNCTION provibr.drop_subject_lock()
RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = provibr, pg_temp
SET enable_seqscan = off AS $$
BEGIN
  DELETE FROM subject_locks WHERE key = NEW.key;
  RETURN NULL;
END $$;

DROP TRIGGER IF EXISTS dropped_at_commit ON provibr.subject_locks;
CREATE CONSTRAINT TRIGGER dropped_at_commit AFTER INSERT ON provibr.subject_locks
INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION provibr.drop_subject_lock();

CREATE OR REPLACE FUNCTION provibr.record(
  export uuid, event text, detail jsonb DEFAULT '{}', actor text DEFAULT NULL
) RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_column
BEGIN
  INSERT INTO events (export_id, kind, detail, actor)
  VALUES (export, event, jsonb_strip_nulls(detail), actor);
END $$;

-- Wakes a person's open drawers. Anyone in the database can listen, so it names nobody.
CREATE OR REPLACE FUNCTION provibr.wake(person text)
RETURNS void LANGUAGE plpgsql STRICT SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM pg_notify('provibr_drawer', encode(sha256(convert_to(person, 'UTF8')), 'hex'));
END $$;

CREATE OR REPLACE FUNCTION provibr.wake_on_event()
RETURNS trigger LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM wake(requester) FROM exports WHERE id = NEW.export_id;
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER wake_drawer AFTER INSERT ON provibr.events
FOR EACH ROW EXECUTE FUNCTION provibr.wake_on_event();

-- An event goes only with its expired export, and changes only when its export is forgotten.
CREATE OR REPLACE FUNCTION provibr.keep_trail()
RETURNS trigger LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  IF TG_OP = 'DELETE' AND TG_TABLE_NAME = 'exports' THEN
    IF OLD.trail_expires_at <= clock_timestamp() THEN RETURN OLD; END IF;
  ELSIF TG_OP = 'DELETE' THEN
    IF NOT EXISTS (SELECT FROM exports WHERE id = OLD.export_id) THEN RETURN OLD; END IF;
  ELSIF TG_OP = 'UPDATE' THEN
    IF (NEW.export_id, NEW.id, NEW.at, NEW.kind) = (OLD.export_id, OLD.id, OLD.at, OLD.kind)
       AND EXISTS (SELECT FROM exports WHERE id = OLD.export_id AND forgotten_at IS NOT NULL)
    THEN RETURN NEW; END IF;
  END IF;
  RAISE 'The trail is append-only.' USING HINT = 'To remove a person, run provibr forget.';
END $$;

CREATE OR REPLACE TRIGGER append_only BEFORE UPDATE OR DELETE ON provibr.events
FOR EACH ROW EXECUTE FUNCTION provibr.keep_trail();
CREATE OR REPLACE TRIGGER never_truncated BEFORE TRUNCATE ON provibr.events
EXECUTE FUNCTION provibr.keep_trail();
CREATE OR REPLACE TRIGGER kept_until_expiry BEFORE DELETE ON provibr.exports
FOR EACH ROW EXECUTE FUNCTION provibr.keep_trail();
