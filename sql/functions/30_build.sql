-- The worker's transitions. Each names its attempt, so a worker that was given up on changes
-- nothing.

-- An attempt's connection holds this advisory lock, so a killed worker shows at once.
CREATE OR REPLACE FUNCTION provibr.attempt_lock(export uuid, attempt integer)
RETURNS bigint LANGUAGE sql IMMUTABLE SET search_path = provibr, pg_temp AS $$
  SELECT hashtextextended('provibr attempt ' || export::text, attempt)
$$;

CREATE OR REPLACE FUNCTION provibr.count_failures(export uuid)
RETURNS bigint LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT count(*) FROM events
  WHERE export_id = export AND kind = 'retried'
    AND detail ->> 'code' NOT IN ('worker_lost', 'handed_back', 'proved_long')
$$;

-- An attempt knows how many sections it has only once it is connected to the source.
CREATE OR REPLACE FUNCTION provibr.is_another_connected(export uuid)
RETURNS boolean LANGUAGE sql STABLE SET search_path = provibr, pg_temp AS $$
  SELECT EXISTS (SELECT FROM exports WHERE state IN ('collecting', 'packaging')
                                       AND sections_total IS NOT NULL AND released_at IS NULL
                                       AND id <> export)
$$;

-- False if the export was cancelled, or another job has begun this attempt.
CREATE OR REPLACE FUNCTION provibr.claim_export(export uuid, attempt integer)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  stage text;
BEGIN
  UPDATE exports e
  SET state = CASE WHEN e.released_at IS NULL THEN 'collecting' ELSE 'packaging' END,
      attempt = $2, started_at = now(), heartbeat_at = now()
  WHERE e.id = export AND e.state = 'queued' AND e.attempt = $2 - 1 RETURNING e.state INTO stage;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM pg_advisory_lock(attempt_lock(export, attempt));
  IF stage = 'collecting' THEN
    PERFORM record(export, 'started', jsonb_build_object('attempt', attempt));
  ELSE
    PERFORM record(export, stage);
  END IF;
  RETURN true;
END $$;

-- Locks the export if this attempt is still the one that builds it.
CREATE OR REPLACE FUNCTION provibr.lock_attempt(export uuid, attempt integer)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  PERFORM FROM exports e
  WHERE e.id = $1 AND e.attempt = $2 AND e.state IN ('collecting', 'packaging') FOR NO KEY UPDATE;
  RETURN FOUND;
END $$;

-- Also the heartbeat. False tells the worker to stop.
CREATE OR REPLACE FUNCTION provibr.report_progress(
  export uuid, attempt integer, stage text, done integer, total integer
) RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
DECLARE
  before exports;
BEGIN
  IF NOT lock_attempt(export, attempt) THEN RETURN false; END IF;
  -- A crash that loses a report ends its attempt too, so the worker need not wait for the disk.
  SET LOCAL synchronous_commit = off;
  SELECT * INTO before FROM exports WHERE id = export;
  -- A release collects nothing.
  IF before.released_at IS NOT NULL THEN stage := 'packaging'; END IF;
  UPDATE exports
  SET state = stage, sections_done = done, sections_total = total, heartbeat_at = now()
  WHERE id = export;
  IF before.state <> stage THEN
    PERFORM record(export, stage);
  ELSIF (before.sections_done, before.sections_total) IS DISTINCT FROM (done, total) THEN
    PERFORM wake(before.requester);
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION provibr.publish_export(
  export uuid, attempt integer, marker uuid, file_name text, size bigint, sha256 text,
  crc32 bigint, file_changed_ns bigint, snapshot_at timestamptz, subject_key text,
  subject_label text, contents jsonb, open_checks jsonb, receipt bytea, receipt_signature text,
  wrapped_key bytea DEFAULT NULL
) RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  IF NOT lock_attempt(export, attempt) THEN RETURN false; END IF;
  UPDATE exports e
  SET state = 'ready', ended_at = now(), sections_done = e.sections_total,
      marker = marker, file_name = file_name, size = size, sha256 = sha256, crc32 = crc32,
      file_changed_ns = file_changed_ns, snapshot_at = snapshot_at, subject_key = subject_key,
      subject_label = subject_label, contents = contents, open_checks = open_checks,
      receipt = receipt, receipt_sha256 = encode(pg_catalog.sha256(receipt), 'hex'),
      receipt_signature = receipt_signature,
      holds_nothing = contents @> '{"holds_nothing": true}', wrapped_key = wrapped_key,
      -- The requester is told to ask again, which must not count against their limit.
      counts_today = e.counts_today AND NOT
        open_checks @? '$[*].kind ? (@ == "unavailable" || @ == "replica_behind")',
      -- A file never outlives the trail that would find it.
      file_expires_at = now() + least(p.file_ttl, p.trail_ttl),
      trail_expires_at = now() + p.trail_ttl
  FROM policy p WHERE e.id = export;
  PERFORM add_link(export, 'ready');
  PERFORM record(export, 'prepared', jsonb_build_object('size', size, 'sha256', sha256));
  PERFORM queue_notices(export);
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION provibr.end_as_failed(export uuid, reason jsonb)
RETURNS void LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  UPDATE exports e
  SET state = 'failed', reason = reason, ended_at = now(), trail_expires_at = now() + p.trail_ttl
  FROM policy p WHERE e.id = export;
  PERFORM record(export, 'failed', reason);
  PERFORM queue_notices(export);
END $$;

CREATE OR REPLACE FUNCTION provibr.fail_export(export uuid, attempt integer, reason jsonb)
RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
BEGIN
  IF NOT lock_attempt(export, attempt) THEN RETURN false; END IF;
  PERFORM end_as_failed(export, reason);
  RETURN true;
END $$;

-- Back to the queue, or failed once too many attempts are lost. An attempt that is handed back
-- for a deploy is not lost.
CREATE OR REPLACE FUNCTION provibr.retry_export(
  export uuid, attempt integer, reason jsonb, delay interval DEFAULT NULL,
  lost boolean DEFAULT true
) RETURNS boolean LANGUAGE plpgsql SET search_path = provibr, pg_temp AS $$
#variable_conflict use_variable
BEGIN
  IF NOT lock_attempt(export, attempt) THEN RETURN false; END IF;
  IF lost AND (SELECT e.attempts_lost + 1 >= p.max_attempts
               FROM exports e, policy p WHERE e.id = export) THEN
    RETURN fail_export(export, attempt, reason);
  END IF;
  UPDATE exports e
  SET state = 'queued', sections_done = 0, sections_total = NULL,
      attempts_lost = e.attempts_lost + lost::integer
  WHERE e.id = export;
  PERFORM record(export, 'retried', reason), enqueue_build(export, delay);
  RETURN true;
END $$;
