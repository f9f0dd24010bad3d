-- Which job builds an export, and when. Procrastinate takes jobs by priority and then in order, and
-- runs one at a time of those that share a lock.

CREATE OR REPLACE FUNCTION provibr.count_retries(export uuid, code text)
RETURNS bigint LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT count(*) FROM events
  WHERE export_id = export AND kind = 'retried' AND detail ->> 'code' = code
$$;

-- A waiting job blocks its lock across queues, so the queue's name is part of it.
CREATE OR REPLACE FUNCTION provibr.build_lock(queue text, requester text)
RETURNS text LANGUAGE sql IMMUTABLE SET search_path = provibr, pg_temp AS $$
  SELECT queue || ' ' || encode(hold_key(requester), 'hex')
$$;

CREATE OR REPLACE FUNCTION provibr.enqueue_build(export uuid, delay interval DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp
SET enable_bitmapscan = off AS $$
DECLARE
  this exports;
  is_suspect boolean;
  queue text;
  own_ahead integer;
BEGIN
  SELECT * INTO this FROM exports WHERE id = export;
  -- It may be this export that kills workers. Such ones run one at a time, so the rest get through.
  is_suspect := this.attempts_lost >= 2 AND count_retries(export, 'worker_lost') >= 2;
  this.is_long := this.is_long OR is_suspect;
  queue := CASE WHEN this.is_long THEN 'provibr_long_exports' ELSE 'provibr_exports' END;
  SELECT count(*) INTO own_ahead FROM (
    SELECT FROM exports e
    WHERE CASE WHEN e.ended_at IS NULL THEN e.requester END = this.requester
      AND e.is_long = this.is_long AND e.state <> 'in_review'
      AND e.requested_at < this.requested_at
    LIMIT 100) earlier;
  UPDATE exports SET is_long = this.is_long, job_id = enqueue(
    queue, 'build', jsonb_build_object('export_id', export, 'attempt', this.attempt + 1), delay,
    -- Everyone's first export goes before anyone's second, and one that has begun before a new one.
    priority => (this.attempt > 0)::integer - own_ahead,
    -- A job that is not yet due would block its requester's other exports.
    lock => CASE WHEN is_suspect THEN queue
                 WHEN delay IS NULL THEN build_lock(queue, this.requester) END)
  WHERE id = export;
END $$;

-- Procrastinate wakes its workers for a new job alone, so each export of a backlog would wait for
-- their next poll.
CREATE OR REPLACE FUNCTION provibr.announce_free_lock()
RETURNS trigger LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM pg_notify('procrastinate_queue_v1#' || OLD.queue_name,
                    jsonb_build_object('type', 'job_inserted', 'job_id', OLD.id)::text);
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER announce_free_lock AFTER DELETE OR UPDATE OF lock
ON provibr.procrastinate_jobs FOR EACH ROW WHEN (OLD.lock IS NOT NULL)
EXECUTE FUNCTION provibr.announce_free_lock();

-- Each large export in a batch takes seconds to prove long, and a small one must not wait for all
-- of them. So the ten newest requests go first, but for those that wait behind their own.
CREATE OR REPLACE FUNCTION provibr.put_newest_first()
RETURNS void LANGUAGE sql SET search_path = provibr, pg_temp AS $$
  WITH waiting AS (
    SELECT id, priority FROM procrastinate_jobs
    WHERE queue_name = 'provibr_exports' AND status = 'todo' AND priority >= 0
      AND scheduled_at IS NULL
  ), ranked AS (
    SELECT id, priority AS was, row_number() OVER (ORDER BY id DESC) AS newness FROM waiting
  )
  UPDATE procrastinate_jobs j SET priority = CASE WHEN newness <= 10 THEN 12 - newness ELSE 0 END
  FROM ranked WHERE j.id = ranked.id AND j.id IN (
    SELECT id FROM procrastinate_jobs
    WHERE id IN (SELECT id FROM ranked WHERE newness <= 10 OR was > 1) FOR UPDATE SKIP LOCKED)
$$;

-- Moves a running export to the queue of long ones. True if the attempt may go on where it is: its
-- place serves that queue, and its requester has no other export running there.
CREATE OR REPLACE FUNCTION provibr.prove_long(export uuid, attempt integer, may_stay boolean)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  IF NOT lock_attempt(export, attempt) THEN RETURN false; END IF;
  UPDATE exports SET is_long = true WHERE id = export;
  PERFORM put_newest_first();
  BEGIN
    UPDATE procrastinate_jobs j
    SET queue_name = 'provibr_long_exports', lock = build_lock('provibr_long_exports', e.requester)
    FROM exports e WHERE e.id = export AND j.id = e.job_id AND may_stay;
  EXCEPTION WHEN unique_violation THEN RETURN false;
  END;
  RETURN may_stay;
END $$;

-- The connection of a task other than a build holds this advisory lock.
CREATE OR REPLACE FUNCTION provibr.job_lock(job bigint)
RETURNS bigint LANGUAGE sql IMMUTABLE SET search_path = provibr, pg_temp AS $$
  SELECT hashtextextended('provibr job', job)
$$;

-- Procrastinate leaves a job running if its worker dies, or if an outage or a failover loses the
-- word that it has ended. A live worker claims a job's export or takes its lock, or closes the job,
-- long before five seconds have passed.
CREATE OR REPLACE FUNCTION provibr.mend_jobs()
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  DELETE FROM procrastinate_jobs WHERE id IN (
    SELECT id FROM procrastinate_jobs j
    WHERE status = 'doing'
      -- One CASE fixes the order, so that no task that is just starting waits for its own lock.
      AND CASE
        WHEN NOT EXISTS (SELECT FROM procrastinate_events v WHERE v.job_id = j.id
                           AND v.type = 'started' AND v.at < now() - interval '5s') THEN false
        WHEN task_name <> 'build' THEN pg_try_advisory_xact_lock(job_lock(j.id))
        ELSE NOT EXISTS (SELECT FROM exports e
                         WHERE e.id = (j.args ->> 'export_id')::uuid AND e.job_id = j.id
                           AND e.state IN ('collecting', 'packaging')) END
    FOR UPDATE SKIP LOCKED);
  PERFORM enqueue_build(id) FROM (
    SELECT id FROM exports e
    WHERE state = 'queued' AND NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = e.job_id)
    ORDER BY requested_at FOR NO KEY UPDATE SKIP LOCKED) jobless;
END $$;
