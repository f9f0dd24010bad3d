-- Takes exports from workers whose connection is gone, and returns them. With a lease, it also
-- takes them from workers that are silent for that long.
CREATE OR REPLACE FUNCTION provibr.rescue_exports(lease interval DEFAULT NULL)
RETURNS uuid[] LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  rescued uuid[] := '{}';
  running record;
BEGIN
  PERFORM notice_copy();
  FOR running IN
    SELECT id, attempt, job_id, heartbeat_at <= now() - lease AS is_silent FROM exports
    WHERE state IN ('collecting', 'packaging')
  LOOP
    CONTINUE WHEN running.is_silent IS NOT TRUE
              AND NOT pg_try_advisory_xact_lock(attempt_lock(running.id, running.attempt));
    PERFORM FROM exports WHERE id = running.id FOR NO KEY UPDATE SKIP LOCKED;
    CONTINUE WHEN NOT FOUND;
    IF retry_export(running.id, running.attempt, jsonb_build_object(
      'code', 'worker_lost', 'section', NULL, 'sqlstate', NULL,
      'message', 'The worker stopped while it built this export. Check its log and its memory.'))
    THEN
      DELETE FROM procrastinate_jobs WHERE id = running.job_id;
      rescued := rescued || running.id;
    END IF;
  END LOOP;
  PERFORM mend_jobs();
  RETURN rescued;
END $$;

-- Picks up whatever was missed or orphaned. Returns the exports that it took from a worker.
CREATE OR REPLACE FUNCTION provibr.tick(lease interval)
RETURNS uuid[] LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  rescued uuid[] := rescue_exports(lease);
  -- A transfer reports every 2 seconds, or more often under a lease shorter than 5.
  silent_since timestamptz := now() - greatest(lease, least(2 * lease, '10 seconds'));
  orphan record;
BEGIN
  -- Our own rows say what is left to do, so a dead worker's jobs are dropped, not retried.
  DELETE FROM procrastinate_jobs j
  WHERE j.status <> 'todo' AND NOT EXISTS (
    SELECT FROM procrastinate_workers w
    WHERE j.status = 'doing' AND w.id = j.worker_id AND w.last_heartbeat > now() - lease);

  UPDATE notices SET job_id = enqueue_notice(id) WHERE id IN (
    SELECT id FROM notices n
    WHERE NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = n.job_id)
    FOR UPDATE SKIP LOCKED);

  -- While Postgres was away, no transfer could report.
  FOR orphan IN
    SELECT l.export_id, l.id FROM links l JOIN exports e ON e.id = l.export_id
    WHERE l.transfer = 'started'
      AND greatest(l.transfer_seen_at, pg_postmaster_start_time()) < silent_since
    FOR NO KEY UPDATE OF e SKIP LOCKED
  LOOP
    UPDATE links SET responses_running = 0 WHERE id = orphan.id;
    PERFORM end_transfer(orphan.export_id, orphan.id, 0, false);
  END LOOP;

  FOR orphan IN
    SELECT l.id FROM links l JOIN exports e ON e.id = l.export_id
    WHERE NOT l.is_end_recorded AND l.transfer_ends_at <= now()
    FOR NO KEY UPDATE OF e SKIP LOCKED
  LOOP
    PERFORM record_unfinished(orphan.id, 'expired');
  END LOOP;

  PERFORM tend_codes();
  DELETE FROM procrastinate_workers WHERE last_heartbeat < now() - interval '1 hour';
  DELETE FROM workers WHERE seen_at < now() - interval '1 hour';
  RETURN rescued;
END $$;
