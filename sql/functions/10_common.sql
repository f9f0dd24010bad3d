-- Every function sets its search_path: procrastinate's functions follow the caller's, and would
-- queue into the tables of a host that has its own. SECURITY DEFINER lets the web and host roles
-- change state through these functions alone. Each locks requester, subject and export, in that
-- order, and then the rest. Those that every export calls are in PL/pgSQL, which keeps its plans.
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

CREATE OR REPLACE FUNCTION provibr.lock_subject(kind text, id text)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended(concat_ws(' ', 'provibr', kind, id), 0));
END $$;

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
