SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA provibr;

CREATE TYPE provibr.procrastinate_job_event_type AS ENUM (
    'deferred',
    'started',
    'deferred_for_retry',
    'failed',
    'succeeded',
    'cancelled',
    'abort_requested',
    'aborted',
    'scheduled',
    'retried'
);

CREATE TYPE provibr.procrastinate_job_status AS ENUM (
    'todo',
    'doing',
    'succeeded',
    'failed',
    'cancelled',
    'aborting',
    'aborted'
);

CREATE TYPE provibr.procrastinate_job_to_defer_v1 AS (
	queue_name character varying,
	task_name character varying,
	priority integer,
	lock text,
	queueing_lock text,
	args jsonb,
	scheduled_at timestamp with time zone
);

CREATE FUNCTION provibr.add_link(export uuid, cause text) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  SELECT kill_links(export);
  INSERT INTO links (export_id, number, cause, expires_at)
  SELECT export, (SELECT count(*) + 1 FROM links WHERE export_id = export), $2,
         least(now() + p.link_ttl, e.file_expires_at)
  FROM exports e, policy p WHERE e.id = export
$_$;

CREATE FUNCTION provibr.ask_deletion(export uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE exports SET deletion_asked_at = now()
  WHERE id = export AND state = 'ready' AND deletion_asked_at IS NULL AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM kill_links(export);
  PERFORM record(export, 'deletion_asked');
  PERFORM enqueue('provibr_chores', 'expire', '{}');
  RETURN true;
END $$;

CREATE FUNCTION provibr.attempt_lock(export uuid, attempt integer) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT hashtextextended('provibr attempt ' || export::text, attempt)
$$;

CREATE FUNCTION provibr.cancel_export(export uuid, why text DEFAULT 'requester'::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE exports
  SET state = 'cancelled', ended_at = now(), trail_expires_at = now() + policy.trail_ttl,
      reason = jsonb_build_object('code', 'cancelled', 'section', NULL, 'sqlstate', NULL,
        'message', CASE why WHEN 'requester' THEN 'The requester cancelled it.'
                            ELSE 'The account was deleted.' END)
  FROM policy WHERE id = export AND ended_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM record(export, 'cancelled');
  RETURN true;
END $$;

CREATE FUNCTION provibr.claim_export(export uuid) RETURNS integer
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  claimed integer;
BEGIN
  UPDATE exports
  SET state = 'collecting', attempt = attempt + 1, started_at = now(), heartbeat_at = now()
  WHERE id = export AND state = 'queued'
  RETURNING attempt INTO claimed;
  IF FOUND THEN
    PERFORM pg_advisory_lock(attempt_lock(export, claimed));
    PERFORM record(export, 'started', jsonb_build_object('attempt', claimed));
  END IF;
  RETURN claimed;
END $$;

CREATE FUNCTION provibr.count_failures(export uuid) RETURNS bigint
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT count(*) FROM events
  WHERE export_id = export AND kind = 'retried'
    AND detail ->> 'code' NOT IN ('worker_lost', 'handed_back')
$$;

CREATE FUNCTION provibr.end_transfer(export uuid, link uuid, sent bigint, whole boolean) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this exports := lock_export(export);
BEGIN
  -- A transfer that was taken for broken may yet finish.
  UPDATE links SET transfer = CASE WHEN whole THEN 'sent' ELSE 'broken' END, bytes_sent = sent
  WHERE id = link AND (transfer = 'started' OR whole AND transfer = 'broken');
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM record(export, CASE WHEN whole THEN 'all_bytes_sent' ELSE 'transfer_broken' END,
                 jsonb_build_object('bytes', sent));
  IF NOT whole THEN RETURN; END IF;
  UPDATE exports SET delivered_at = now() WHERE id = export;
  UPDATE exports e SET answered_at = now()
  WHERE (e.requester, e.kind, e.subject_id) = (this.requester, this.kind, this.subject_id)
    AND e.requested_at <= this.requested_at AND e.answered_at IS NULL AND this.open_checks = '[]';
END $$;

CREATE FUNCTION provibr.enqueue(queue text, task text, arguments jsonb, delay interval DEFAULT NULL::interval) RETURNS bigint
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT (procrastinate_defer_jobs_v1(ARRAY[
    ROW(queue, task, 0, NULL, NULL, arguments, now() + delay)::procrastinate_job_to_defer_v1
  ]))[1]
$$;

CREATE FUNCTION provibr.enqueue_build(export uuid, delay interval DEFAULT NULL::interval) RETURNS bigint
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT enqueue('provibr_builds', 'build', jsonb_build_object('export_id', export), delay)
$$;

CREATE FUNCTION provibr.enqueue_notice(notice uuid, delay interval DEFAULT NULL::interval) RETURNS bigint
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT enqueue('provibr_notices', 'notify', jsonb_build_object('notice_id', notice), delay)
$$;

CREATE FUNCTION provibr.expire_rows() RETURNS bigint
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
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

CREATE FUNCTION provibr.fail_export(export uuid, attempt integer, reason jsonb) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  UPDATE exports e
  SET state = 'failed', reason = reason, ended_at = now(), trail_expires_at = now() + p.trail_ttl
  FROM policy p WHERE e.id = export;
  PERFORM record(export, 'failed', reason);
  PERFORM queue_notices(export);
  RETURN true;
END $$;

CREATE FUNCTION provibr.forget(kind text, id text, requester text DEFAULT NULL::text) RETURNS uuid[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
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
END $_$;

CREATE FUNCTION provibr.hand_off(sub text, name text, email text, locale text, is_support boolean, subjects text[], modules jsonb, labels jsonb, issued_at timestamp with time zone) RETURNS boolean
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  INSERT INTO people AS p VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
  ON CONFLICT (sub) DO UPDATE
  SET name = $2, email = $3, locale = $4, is_support = $5, subjects = $6, modules = $7,
      labels = $8, issued_at = $9, handed_off_at = now()
  WHERE ($9 < p.issued_at) IS NOT TRUE;
  SELECT wake($1);
  SELECT ($9 < p.issued_at) IS NOT TRUE FROM people p WHERE p.sub = $1
$_$;

CREATE FUNCTION provibr.holds(export uuid, attempt integer) RETURNS boolean
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  SELECT EXISTS (
    SELECT FROM exports e
    WHERE e.id = $1 AND e.attempt = $2 AND e.state IN ('collecting', 'packaging')
    FOR NO KEY UPDATE)
$_$;

CREATE FUNCTION provibr.is_suspect(export uuid) RETURNS boolean
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT count(*) >= 2 FROM events
  WHERE export_id = export AND kind = 'retried' AND detail ->> 'code' = 'worker_lost'
$$;

CREATE FUNCTION provibr.issue_link(export uuid, actor text, reason text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND file = 'present') THEN
    RETURN false;
  END IF;
  PERFORM add_link(export, 'support');
  PERFORM record(export, 'link_issued', jsonb_build_object('reason', reason), actor);
  PERFORM queue_notices(export, mail_only => true);
  RETURN true;
END $$;

CREATE FUNCTION provibr.keep_trail() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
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

CREATE FUNCTION provibr.kill_links(export uuid) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE links SET revoked_at = now()
  WHERE export_id = export AND revoked_at IS NULL AND transfer IS DISTINCT FROM 'sent';
  RETURN FOUND;
END $$;

CREATE FUNCTION provibr.limit_lifts_at(kind text, id text, requester text, daily_limit integer DEFAULT NULL::integer) RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  SELECT e.requested_at + interval '24 hours'
  FROM exports e
  WHERE (e.kind, e.subject_id, e.requester) = ($1, $2, $3) AND e.state <> 'failed'
    AND e.counts_today AND e.requested_at > clock_timestamp() - interval '24 hours'
  ORDER BY e.requested_at DESC
  OFFSET coalesce($4, (SELECT p.daily_limit FROM policy p)) - 1 LIMIT 1
$_$;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE provibr.exports (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    subject_id text,
    subject_key text,
    subject_label text,
    requester text,
    requester_name text,
    requester_email text,
    locale text,
    is_full boolean DEFAULT false NOT NULL,
    full_copy_of uuid,
    counts_today boolean DEFAULT true NOT NULL,
    requested_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    first_asked_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    answered_at timestamp with time zone,
    state text DEFAULT 'queued'::text NOT NULL,
    job_id bigint,
    attempt integer DEFAULT 0 NOT NULL,
    attempts_lost integer DEFAULT 0 NOT NULL,
    started_at timestamp with time zone,
    heartbeat_at timestamp with time zone,
    sections_done integer DEFAULT 0 NOT NULL,
    sections_total integer,
    ended_at timestamp with time zone,
    reason jsonb,
    marker uuid,
    file_name text,
    size bigint,
    sha256 text,
    crc32 bigint,
    file_changed_ns bigint,
    snapshot_at timestamp with time zone,
    contents jsonb,
    open_checks jsonb DEFAULT '[]'::jsonb NOT NULL,
    receipt bytea,
    receipt_sha256 text,
    receipt_signature text,
    handed_over_at timestamp with time zone,
    delivered_at timestamp with time zone,
    damaged_at timestamp with time zone,
    file_expires_at timestamp with time zone,
    deletion_asked_at timestamp with time zone,
    file_deleted_at timestamp with time zone,
    trail_expires_at timestamp with time zone,
    forgotten_at timestamp with time zone,
    CONSTRAINT ended_has_time CHECK (((state = ANY (ARRAY['ready'::text, 'failed'::text, 'cancelled'::text])) = (ended_at IS NOT NULL))),
    CONSTRAINT ended_has_trail_deadline CHECK (((ended_at IS NULL) = (trail_expires_at IS NULL))),
    CONSTRAINT known_state CHECK ((state = ANY (ARRAY['queued'::text, 'collecting'::text, 'packaging'::text, 'ready'::text, 'failed'::text, 'cancelled'::text]))),
    CONSTRAINT named_until_forgotten CHECK (((forgotten_at IS NOT NULL) OR ((subject_id IS NOT NULL) AND (requester IS NOT NULL)))),
    CONSTRAINT ready_has_file CHECK ((num_nonnulls(marker, file_name, size, sha256, file_expires_at) =
CASE
    WHEN (state = 'ready'::text) THEN 5
    ELSE 0
END)),
    CONSTRAINT stopped_has_reason CHECK (((state = ANY (ARRAY['failed'::text, 'cancelled'::text])) = (reason IS NOT NULL)))
);

CREATE FUNCTION provibr.lock_export(export uuid) RETURNS provibr.exports
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT * FROM exports WHERE id = export FOR NO KEY UPDATE
$$;

CREATE FUNCTION provibr.lock_subject(kind text, id text) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT pg_advisory_xact_lock(hashtextextended(concat_ws(' ', 'provibr', kind, id), 0))
$$;

CREATE FUNCTION provibr.open_session(cookie_hash bytea, sub text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  INSERT INTO sessions VALUES ($1, $2, now() + interval '15 minutes')
  ON CONFLICT (cookie_hash) DO UPDATE SET expires_at = excluded.expires_at
$_$;

CREATE FUNCTION provibr.postpone_export(export uuid, delay interval) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  UPDATE exports e SET job_id = enqueue_build(export, delay)
  WHERE id = export AND state = 'queued'
    AND NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = e.job_id AND j.status = 'todo')
$$;

CREATE FUNCTION provibr.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status = 'todo'
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        IF abort THEN
            UPDATE procrastinate_jobs
            SET abort_requested = true,
                status = CASE status
                    WHEN 'todo' THEN 'cancelled'::procrastinate_job_status ELSE status
                END
            WHERE id = job_id AND status IN ('todo', 'doing')
            RETURNING id INTO _job_id;
        ELSE
            UPDATE procrastinate_jobs
            SET status = 'cancelled'::procrastinate_job_status
            WHERE id = job_id AND status = 'todo'
            RETURNING id INTO _job_id;
        END IF;
    END IF;
    RETURN _job_id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_defer_jobs_v1(jobs provibr.procrastinate_job_to_defer_v1[]) RETURNS bigint[]
    LANGUAGE plpgsql
    AS $$
DECLARE
    job_ids bigint[];
BEGIN
    WITH inserted_jobs AS (
        INSERT INTO procrastinate_jobs (queue_name, task_name, priority, lock, queueing_lock, args, scheduled_at)
        SELECT (job).queue_name,
               (job).task_name,
               (job).priority,
               (job).lock,
               (job).queueing_lock,
               (job).args,
               (job).scheduled_at
        FROM unnest(jobs) AS job
        RETURNING id
    )
    SELECT array_agg(id) FROM inserted_jobs INTO job_ids;

    RETURN job_ids;
END;
$$;

CREATE FUNCTION provibr.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
	_job_id bigint;
	_defer_id bigint;
BEGIN
    INSERT
        INTO procrastinate_periodic_defers (task_name, periodic_id, defer_timestamp)
        VALUES (_task_name, _periodic_id, _defer_timestamp)
        ON CONFLICT DO NOTHING
        RETURNING id into _defer_id;

    IF _defer_id IS NULL THEN
        RETURN NULL;
    END IF;

    UPDATE procrastinate_periodic_defers
        SET job_id = (
            SELECT COALESCE((
                SELECT unnest(procrastinate_defer_jobs_v1(
                    ARRAY[
                        ROW(
                            _queue_name,
                            _task_name,
                            _priority,
                            _lock,
                            _queueing_lock,
                            _args,
                            NULL::timestamptz
                        )
                    ]::procrastinate_job_to_defer_v1[]
                ))
            ), NULL)
        )
        WHERE id = _defer_id
        RETURNING job_id INTO _job_id;

    DELETE
        FROM procrastinate_periodic_defers
        USING (
            SELECT id
            FROM procrastinate_periodic_defers
            WHERE procrastinate_periodic_defers.task_name = _task_name
            AND procrastinate_periodic_defers.periodic_id = _periodic_id
            AND procrastinate_periodic_defers.defer_timestamp < _defer_timestamp
            ORDER BY id
            FOR UPDATE
        ) to_delete
        WHERE procrastinate_periodic_defers.id = to_delete.id;

    RETURN _job_id;
END;
$$;

CREATE TABLE provibr.procrastinate_jobs (
    id bigint NOT NULL,
    queue_name character varying(128) NOT NULL,
    task_name character varying(128) NOT NULL,
    lock text,
    args jsonb DEFAULT '{}'::jsonb NOT NULL,
    status provibr.procrastinate_job_status DEFAULT 'todo'::provibr.procrastinate_job_status NOT NULL,
    scheduled_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    queueing_lock text,
    priority integer DEFAULT 0 NOT NULL,
    abort_requested boolean DEFAULT false NOT NULL,
    worker_id bigint,
    CONSTRAINT check_not_todo_abort_requested CHECK ((NOT ((status = 'todo'::provibr.procrastinate_job_status) AND (abort_requested = true))))
);

CREATE FUNCTION provibr.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) RETURNS provibr.procrastinate_jobs
    LANGUAGE plpgsql
    AS $$
DECLARE
	found_jobs procrastinate_jobs;
BEGIN
    WITH candidate AS (
        SELECT jobs.*
            FROM procrastinate_jobs AS jobs
            WHERE
                -- reject the job if its lock has earlier or higher priority jobs
                NOT EXISTS (
                    SELECT 1
                        FROM procrastinate_jobs AS other_jobs
                        WHERE
                            jobs.lock IS NOT NULL
                            AND other_jobs.lock = jobs.lock
                            AND (
                                -- job with same lock is already running
                                other_jobs.status = 'doing'
                                OR
                                -- job with same lock is waiting and has higher priority (or same priority but was queued first)
                                (
                                    other_jobs.status = 'todo'
                                    AND (
                                        other_jobs.priority > jobs.priority
                                        OR (
                                        other_jobs.priority = jobs.priority
                                        AND other_jobs.id < jobs.id
                                        )
                                    )
                                )
                            )
                )
                AND jobs.status = 'todo'
                AND (target_queue_names IS NULL OR jobs.queue_name = ANY( target_queue_names ))
                AND (jobs.scheduled_at IS NULL OR jobs.scheduled_at <= now())
            ORDER BY jobs.priority DESC, jobs.id ASC LIMIT 1
            FOR UPDATE OF jobs SKIP LOCKED
    )
    UPDATE procrastinate_jobs
        SET status = 'doing', worker_id = p_worker_id
        FROM candidate
        WHERE procrastinate_jobs.id = candidate.id
        RETURNING procrastinate_jobs.* INTO found_jobs;

 RETURN found_jobs;
END;
$$;

CREATE FUNCTION provibr.procrastinate_finish_job_v1(job_id bigint, end_status provibr.procrastinate_job_status, delete_job boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
BEGIN
    IF end_status NOT IN ('succeeded', 'failed', 'aborted') THEN
        RAISE 'End status should be either "succeeded", "failed" or "aborted" (job id: %)', job_id;
    END IF;
    IF delete_job THEN
        DELETE FROM procrastinate_jobs
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = end_status,
            abort_requested = false,
            attempts = CASE status
                WHEN 'doing' THEN attempts + 1 ELSE attempts
            END
        WHERE id = job_id AND status IN ('todo', 'doing')
        RETURNING id INTO _job_id;
    END IF;
    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" or "todo" status (job id: %)', job_id;
    END IF;
END;
$$;

CREATE FUNCTION provibr.procrastinate_notify_queue_abort_job_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'abort_job_requested', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    payload TEXT;
BEGIN
    SELECT json_build_object('type', 'job_inserted', 'job_id', NEW.id)::text INTO payload;
	PERFORM pg_notify('procrastinate_queue_v1#' || NEW.queue_name, payload);
	PERFORM pg_notify('procrastinate_any_queue_v1', payload);
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    DELETE FROM procrastinate_workers
    WHERE last_heartbeat < NOW() - (seconds_since_heartbeat || 'SECOND')::INTERVAL
    RETURNING procrastinate_workers.id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_register_worker_v1() RETURNS TABLE(worker_id bigint)
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN QUERY
    INSERT INTO procrastinate_workers DEFAULT VALUES
    RETURNING procrastinate_workers.id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
BEGIN
    SELECT abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status = 'doing'
    FOR UPDATE
    INTO _abort_requested;
    IF _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or not in "doing" status (job id: %)', job_id;
    END IF;
END;
$$;

CREATE FUNCTION provibr.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    _job_id bigint;
    _abort_requested boolean;
    _current_status procrastinate_job_status;
BEGIN
    SELECT status, abort_requested FROM procrastinate_jobs
    WHERE id = job_id AND status IN ('doing', 'failed')
    FOR UPDATE
    INTO _current_status, _abort_requested;
    IF _current_status = 'doing' AND _abort_requested THEN
        UPDATE procrastinate_jobs
        SET status = 'failed'::procrastinate_job_status
        WHERE id = job_id AND status = 'doing'
        RETURNING id INTO _job_id;
    ELSE
        UPDATE procrastinate_jobs
        SET status = 'todo'::procrastinate_job_status,
            attempts = attempts + 1,
            scheduled_at = retry_at,
            priority = COALESCE(new_priority, priority),
            queue_name = COALESCE(new_queue_name, queue_name),
            lock = COALESCE(new_lock, lock)
        WHERE id = job_id AND status IN ('doing', 'failed')
        RETURNING id INTO _job_id;
    END IF;

    IF _job_id IS NULL THEN
        RAISE 'Job was not found or has an invalid status to retry (job id: %)', job_id;
    END IF;

END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_abort_requested_events_procedure_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'abort_requested'::procrastinate_job_event_type);
    RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_function_scheduled_events_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type, at)
        VALUES (NEW.id, 'scheduled'::procrastinate_job_event_type, NEW.scheduled_at);

	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_function_status_events_insert_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO procrastinate_events(job_id, type)
        VALUES (NEW.id, 'deferred'::procrastinate_job_event_type);
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_trigger_function_status_events_update_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH t AS (
        SELECT CASE
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND NEW.status = 'doing'::procrastinate_job_status
                THEN 'started'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'deferred_for_retry'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'failed'::procrastinate_job_status
                THEN 'failed'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'succeeded'::procrastinate_job_status
                THEN 'succeeded'::procrastinate_job_event_type
            WHEN OLD.status = 'todo'::procrastinate_job_status
                AND (
                    NEW.status = 'cancelled'::procrastinate_job_status
                    OR NEW.status = 'failed'::procrastinate_job_status
                    OR NEW.status = 'succeeded'::procrastinate_job_status
                )
                THEN 'cancelled'::procrastinate_job_event_type
            WHEN OLD.status = 'doing'::procrastinate_job_status
                AND NEW.status = 'aborted'::procrastinate_job_status
                THEN 'aborted'::procrastinate_job_event_type
            WHEN OLD.status = 'failed'::procrastinate_job_status
                AND NEW.status = 'todo'::procrastinate_job_status
                THEN 'retried'::procrastinate_job_event_type
            ELSE NULL
        END as event_type
    )
    INSERT INTO procrastinate_events(job_id, type)
        SELECT NEW.id, t.event_type
        FROM t
        WHERE t.event_type IS NOT NULL;
	RETURN NEW;
END;
$$;

CREATE FUNCTION provibr.procrastinate_unlink_periodic_defers_v1() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_periodic_defers
    SET job_id = NULL
    WHERE job_id = OLD.id;
    RETURN OLD;
END;
$$;

CREATE FUNCTION provibr.procrastinate_unregister_worker_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    DELETE FROM procrastinate_workers
    WHERE id = worker_id;
END;
$$;

CREATE FUNCTION provibr.procrastinate_update_heartbeat_v1(worker_id bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE procrastinate_workers
    SET last_heartbeat = NOW()
    WHERE id = worker_id;
END;
$$;

CREATE FUNCTION provibr.publish_export(export uuid, attempt integer, marker uuid, file_name text, size bigint, sha256 text, crc32 bigint, file_changed_ns bigint, snapshot_at timestamp with time zone, subject_key text, subject_label text, contents jsonb, open_checks jsonb, receipt bytea, receipt_signature text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  UPDATE exports e
  SET state = 'ready', ended_at = now(), sections_done = e.sections_total,
      marker = marker, file_name = file_name, size = size, sha256 = sha256, crc32 = crc32,
      file_changed_ns = file_changed_ns, snapshot_at = snapshot_at, subject_key = subject_key,
      subject_label = subject_label, contents = contents, open_checks = open_checks,
      receipt = receipt, receipt_sha256 = encode(pg_catalog.sha256(receipt), 'hex'),
      receipt_signature = receipt_signature,
      -- A file never outlives the trail that would find it.
      file_expires_at = now() + least(p.file_ttl, p.trail_ttl),
      trail_expires_at = now() + p.trail_ttl
  FROM policy p WHERE e.id = export;
  PERFORM add_link(export, 'ready');
  PERFORM record(export, 'prepared', jsonb_build_object('size', size, 'sha256', sha256));
  PERFORM queue_notices(export);
  RETURN true;
END $$;

CREATE FUNCTION provibr.queue_export(kind text, id text, requester text, full_copy boolean, daily_limit integer, counts_today boolean DEFAULT true, actor text DEFAULT NULL::text, detail jsonb DEFAULT '{}'::jsonb, full_copy_of uuid DEFAULT NULL::uuid) RETURNS uuid
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  export uuid;
  lifts_at timestamptz;
BEGIN
  IF (octet_length(kind) BETWEEN 1 AND 100 AND octet_length(id) BETWEEN 1 AND 1000
      AND octet_length(requester) BETWEEN 1 AND 1000) IS NOT TRUE THEN
    RAISE 'An export needs a kind of up to 100 bytes, and an id and a requester of up to 1000.'
      USING ERRCODE = 'PV400';
  END IF;
  PERFORM lock_subject(kind, id);

  SELECT e.id INTO export FROM exports e
  WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id) AND e.ended_at IS NULL
    AND e.is_full >= full_copy;
  IF FOUND THEN
    IF actor IS NOT NULL THEN PERFORM record(export, 'requested', detail, actor); END IF;
    RETURN export;
  END IF;

  lifts_at := limit_lifts_at(kind, id, requester, daily_limit);
  IF counts_today AND lifts_at IS NOT NULL THEN
    RAISE 'The daily limit of exports is reached. Ask again after the time in the detail.'
      USING ERRCODE = 'PV429', DETAIL = to_char(
        lifts_at AT TIME ZONE 'UTC' + '1 second', 'YYYY-MM-DD"T"HH24:MI:SS"+00:00"');
  END IF;

  export := gen_random_uuid();
  WITH earlier AS (
    SELECT e.* FROM exports e
    WHERE (e.requester, e.kind, e.subject_id) = (requester, kind, id)
      AND (e.trail_expires_at <= now()) IS NOT TRUE
  )
  INSERT INTO exports (id, kind, subject_id, requester, requester_name, requester_email, locale,
                       is_full, full_copy_of, counts_today, first_asked_at, job_id)
  SELECT export, kind, id, requester, p.name, p.email, p.locale, full_copy,
         coalesce(full_copy_of, (
           SELECT e.id FROM earlier e WHERE full_copy AND e.open_checks @> '[{"kind": "truncated"}]'
           ORDER BY e.requested_at DESC LIMIT 1)),
         counts_today,
         (SELECT least(min(e.first_asked_at), clock_timestamp()) FROM earlier e
          WHERE e.answered_at IS NULL AND e.state <> 'cancelled'),
         enqueue_build(export)
  FROM (SELECT) one LEFT JOIN people p ON p.sub = requester;
  PERFORM record(export, 'requested', detail || jsonb_build_object('full', full_copy), actor);
  RETURN export;
END $$;

CREATE FUNCTION provibr.queue_notices(export uuid, mail_only boolean DEFAULT false) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  WITH wanted AS MATERIALIZED (
    SELECT gen_random_uuid() AS id, channel
    FROM policy, unnest(ARRAY['mail', 'webhook']) channel
    WHERE channel = 'mail' OR policy.webhook AND NOT mail_only
  )
  INSERT INTO notices (id, export_id, channel, job_id)
  SELECT id, export, channel, enqueue_notice(id) FROM wanted
  ON CONFLICT (export_id, channel) DO NOTHING
$$;

CREATE FUNCTION provibr.record(export uuid, event text, detail jsonb DEFAULT '{}'::jsonb, actor text DEFAULT NULL::text) RETURNS void
    LANGUAGE sql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  INSERT INTO events (export_id, kind, detail, actor)
  VALUES (export, event, jsonb_strip_nulls(detail), actor)
$$;

CREATE FUNCTION provibr.record_deletion(export uuid) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  UPDATE exports SET file_deleted_at = now() WHERE id = export AND file_deleted_at IS NULL;
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM record(export, 'file_deleted');
  RETURN true;
END $$;

CREATE FUNCTION provibr.record_refusal(export uuid, why text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  -- A statement of its own, so that the count sees what was committed during the wait.
  IF (lock_export(export)).id IS NULL THEN RETURN; END IF;
  IF (SELECT count(*) < 5 FROM events
      WHERE export_id = export AND kind = 'refused' AND detail ->> 'why' = why) THEN
    PERFORM record(export, 'refused', jsonb_build_object('why', why));
  END IF;
END $$;

CREATE FUNCTION provibr.renew_link(export uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT EXISTS (SELECT FROM export_status WHERE id = export AND may_renew) THEN
    RETURN false;
  END IF;
  PERFORM add_link(export, 'broken');
  PERFORM record(export, 'link_renewed');
  RETURN true;
END $$;

CREATE FUNCTION provibr.report_damage(export uuid, why text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this exports;
BEGIN
  PERFORM lock_subject(kind, subject_id) FROM exports WHERE id = export;
  UPDATE exports SET damaged_at = now(), counts_today = false
  WHERE id = export AND damaged_at IS NULL AND deletion_asked_at IS NULL
    AND file_expires_at > now() AND forgotten_at IS NULL
  RETURNING * INTO this;
  IF NOT FOUND THEN RETURN; END IF;
  PERFORM record(export, 'file_damaged', jsonb_build_object('why', why));
  PERFORM queue_export(this.kind, this.subject_id, this.requester, this.is_full, NULL, false,
                       detail => jsonb_build_object('replaces', export),
                       full_copy_of => this.full_copy_of);
END $$;

CREATE FUNCTION provibr.report_progress(export uuid, attempt integer, stage text, done integer, total integer) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  before exports;
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  SELECT * INTO before FROM exports WHERE id = export;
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

CREATE FUNCTION provibr.report_transfer(link uuid, sent bigint) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  UPDATE links SET transfer_seen_at = now(), bytes_sent = sent
  WHERE id = link AND transfer = 'started'
$$;

CREATE FUNCTION provibr.request_export(kind text, id text, requester text, full_copy boolean DEFAULT false, daily_limit integer DEFAULT NULL::integer, full_copy_of uuid DEFAULT NULL::uuid) RETURNS uuid
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT queue_export(kind, id, requester, full_copy, daily_limit, full_copy_of => full_copy_of)
$$;

CREATE FUNCTION provibr.request_on_behalf(kind text, id text, requester text, full_copy boolean, actor text, reason text) RETURNS uuid
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT queue_export(kind, id, requester, full_copy, NULL, false, actor,
                      jsonb_build_object('reason', reason))
$$;

CREATE FUNCTION provibr.retry_export(export uuid, attempt integer, reason jsonb, delay interval DEFAULT NULL::interval, lost boolean DEFAULT true) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
#variable_conflict use_variable
BEGIN
  IF NOT holds(export, attempt) THEN RETURN false; END IF;
  IF lost AND (SELECT e.attempts_lost + 1 >= p.max_attempts
               FROM exports e, policy p WHERE e.id = export) THEN
    RETURN fail_export(export, attempt, reason);
  END IF;
  UPDATE exports e
  SET state = 'queued', sections_done = 0, sections_total = NULL,
      attempts_lost = e.attempts_lost + lost::integer, job_id = enqueue_build(export, delay)
  WHERE e.id = export;
  PERFORM record(export, 'retried', reason);
  RETURN true;
END $$;

CREATE FUNCTION provibr.revoke_link(export uuid, actor text, reason text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  IF NOT kill_links(export) THEN RETURN false; END IF;
  PERFORM record(export, 'link_revoked', jsonb_build_object('reason', reason), actor);
  RETURN true;
END $$;

CREATE FUNCTION provibr.settle_notice(notice uuid, event text, why text DEFAULT NULL::text, delay interval DEFAULT NULL::interval) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  this notices;
BEGIN
  PERFORM lock_export(export_id) FROM notices WHERE id = notice;
  IF delay IS NULL THEN
    DELETE FROM notices WHERE id = notice RETURNING * INTO this;
  ELSE
    UPDATE notices SET attempts = attempts + 1, job_id = enqueue_notice(id, delay)
    WHERE id = notice RETURNING * INTO this;
    event := 'notice_delayed';
  END IF;
  IF FOUND AND (delay IS NULL OR this.attempts = 1) THEN
    PERFORM record(this.export_id, event, jsonb_build_object('channel', this.channel, 'why', why));
  END IF;
END $$;

CREATE FUNCTION provibr.sign_out(sub text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
  DELETE FROM sessions s WHERE s.sub = $1;
  SELECT wake($1)
$_$;

CREATE FUNCTION provibr.spend_link(export uuid, link uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM lock_export(export);
  UPDATE links SET downloaded_at = now(), transfer = 'started', transfer_seen_at = now()
  WHERE id = link AND export_id = export AND downloaded_at IS NULL
    AND revoked_at IS NULL AND expires_at > clock_timestamp();
  IF NOT FOUND THEN RETURN false; END IF;
  UPDATE exports SET handed_over_at = now(), damaged_at = NULL,
                     trail_expires_at = greatest(now() + policy.trail_ttl, file_expires_at)
  FROM policy WHERE id = export;
  PERFORM record(export, 'download_started');
  RETURN true;
END $$;

CREATE FUNCTION provibr.tick(lease interval) RETURNS uuid[]
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
DECLARE
  rescued uuid[] := '{}';
  silent_since timestamptz := now() - greatest(lease, '10 seconds');
  orphan record;
BEGIN
  FOR orphan IN
    SELECT id, attempt, heartbeat_at FROM exports
    WHERE ended_at IS NULL AND state <> 'queued' FOR NO KEY UPDATE SKIP LOCKED
  LOOP
    CONTINUE WHEN orphan.heartbeat_at > now() - lease
              AND NOT pg_try_advisory_xact_lock(attempt_lock(orphan.id, orphan.attempt));
    PERFORM retry_export(orphan.id, orphan.attempt, jsonb_build_object(
      'code', 'worker_lost', 'section', NULL, 'sqlstate', NULL,
      'message', 'The worker stopped while it built this export. Check its log and its memory.'));
    rescued := rescued || orphan.id;
  END LOOP;

  -- Our own rows say what is left to do, so a dead worker's jobs are dropped, not retried.
  DELETE FROM procrastinate_jobs j
  WHERE j.status <> 'todo' AND NOT EXISTS (
    SELECT FROM procrastinate_workers w
    WHERE j.status = 'doing' AND w.id = j.worker_id AND w.last_heartbeat > now() - lease);

  -- A spare job is harmless: only one can claim the export.
  UPDATE exports SET job_id = enqueue_build(id) WHERE id IN (
    SELECT id FROM exports e
    WHERE ended_at IS NULL AND state = 'queued'
      AND NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = e.job_id AND j.status = 'todo')
    FOR NO KEY UPDATE SKIP LOCKED);

  UPDATE notices SET job_id = enqueue_notice(id) WHERE id IN (
    SELECT id FROM notices n
    WHERE NOT EXISTS (SELECT FROM procrastinate_jobs j WHERE j.id = n.job_id)
    FOR UPDATE SKIP LOCKED);

  -- While Postgres was away, no transfer could report.
  FOR orphan IN
    SELECT l.export_id, l.id, l.bytes_sent FROM links l JOIN exports e ON e.id = l.export_id
    WHERE l.transfer = 'started'
      AND greatest(l.transfer_seen_at, pg_postmaster_start_time()) < silent_since
    FOR NO KEY UPDATE OF e SKIP LOCKED
  LOOP
    PERFORM end_transfer(orphan.export_id, orphan.id, coalesce(orphan.bytes_sent, 0), false);
  END LOOP;

  DELETE FROM procrastinate_workers WHERE last_heartbeat < now() - interval '1 hour';
  DELETE FROM workers WHERE seen_at < now() - interval '1 hour';
  RETURN rescued;
END $$;

CREATE FUNCTION provibr.use_assertion(jti_hash bytea) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'provibr', 'pg_temp'
    AS $_$
BEGIN
  INSERT INTO used_assertions VALUES ($1, now() + interval '1 hour') ON CONFLICT DO NOTHING;
  RETURN FOUND;
END $_$;

CREATE FUNCTION provibr.wake(person text) RETURNS void
    LANGUAGE sql STRICT
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
  SELECT pg_notify('provibr_drawer', encode(sha256(convert_to(person, 'UTF8')), 'hex'))
$$;

CREATE FUNCTION provibr.wake_on_event() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'provibr', 'pg_temp'
    AS $$
BEGIN
  PERFORM wake(requester) FROM exports WHERE id = NEW.export_id;
  RETURN NULL;
END $$;

CREATE TABLE provibr.links (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    export_id uuid NOT NULL,
    number integer NOT NULL,
    cause text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    downloaded_at timestamp with time zone,
    transfer text,
    transfer_seen_at timestamp with time zone,
    bytes_sent bigint,
    CONSTRAINT links_cause_check CHECK ((cause = ANY (ARRAY['ready'::text, 'broken'::text, 'support'::text]))),
    CONSTRAINT links_transfer_check CHECK ((transfer = ANY (ARRAY['started'::text, 'sent'::text, 'broken'::text]))),
    CONSTRAINT spent_has_transfer CHECK (((downloaded_at IS NULL) = (transfer IS NULL)))
);

CREATE VIEW provibr.export_status AS
 SELECT e.id,
    e.kind,
    e.subject_id,
    e.subject_label,
    e.requester,
    e.is_full,
    e.full_copy_of,
    e.state,
    e.reason,
    e.sections_done,
    e.sections_total,
    e.attempts_lost,
    e.requested_at,
    e.ended_at,
    e.snapshot_at,
    e.size,
    e.sha256,
    e.open_checks,
    (e.open_checks @> '[{"kind": "truncated"}]'::jsonb) AS is_cut,
    e.delivered_at,
    e.file_expires_at,
    e.file_deleted_at,
    e.trail_expires_at,
    f.file,
    l.id AS link_id,
    l.expires_at AS link_expires_at,
    l.downloaded_at,
        CASE
            WHEN (l.id IS NULL) THEN NULL::text
            WHEN (l.transfer = 'sent'::text) THEN 'sent'::text
            WHEN (l.revoked_at IS NOT NULL) THEN 'revoked'::text
            WHEN (l.transfer IS NOT NULL) THEN l.transfer
            WHEN (l.expires_at <= now()) THEN 'expired'::text
            ELSE 'live'::text
        END AS link,
        CASE
            WHEN ((l.transfer = 'broken'::text) AND (l.revoked_at IS NULL) AND (f.file = 'present'::text)) THEN ( SELECT (count(*) < 3)
               FROM provibr.links
              WHERE ((links.export_id = e.id) AND (links.cause = 'broken'::text)))
            ELSE false
        END AS may_renew,
    e.requester_name,
    e.requester_email,
    e.subject_key,
    e.first_asked_at,
    e.answered_at,
    e.forgotten_at,
    e.marker,
        CASE
            WHEN (e.open_checks <> '[]'::jsonb) THEN ( SELECT jsonb_object_agg((section.value ->> 'name'::text), (section.value -> 'title'::text)) AS jsonb_object_agg
               FROM jsonb_array_elements((e.contents -> 'sections'::text)) section(value))
            ELSE NULL::jsonb
        END AS section_titles
   FROM ((provibr.exports e
     CROSS JOIN LATERAL ( SELECT
                CASE
                    WHEN (e.state <> 'ready'::text) THEN NULL::text
                    WHEN (e.file_deleted_at IS NOT NULL) THEN 'deleted'::text
                    WHEN ((e.deletion_asked_at IS NOT NULL) OR (e.file_expires_at <= now())) THEN 'deleting'::text
                    WHEN (e.damaged_at IS NOT NULL) THEN 'damaged'::text
                    ELSE 'present'::text
                END AS file) f)
     LEFT JOIN LATERAL ( SELECT links.id,
            links.export_id,
            links.number,
            links.cause,
            links.expires_at,
            links.revoked_at,
            links.downloaded_at,
            links.transfer,
            links.transfer_seen_at,
            links.bytes_sent
           FROM provibr.links
          WHERE (links.export_id = e.id)
          ORDER BY links.number DESC
         LIMIT 1) l ON (true))
  WHERE ((e.trail_expires_at <= now()) IS NOT TRUE);

CREATE VIEW provibr.trail AS
 SELECT s.id,
    s.kind,
    s.subject_id,
    s.subject_key,
    s.subject_label,
    s.requester,
    s.requester_name,
    s.requester_email,
    s.is_full,
    s.full_copy_of,
    s.state,
    s.reason,
    s.sections_done,
    s.sections_total,
    s.requested_at,
    s.ended_at,
    s.snapshot_at,
    s.size,
    s.sha256,
    s.open_checks,
    s.is_cut,
    s.delivered_at,
    s.file_expires_at,
    s.file_deleted_at,
    s.trail_expires_at,
    s.file,
    s.link,
    s.link_expires_at,
    s.downloaded_at,
    s.may_renew,
    s.first_asked_at,
    s.answered_at,
    s.forgotten_at,
    s.marker,
    s.section_titles,
        CASE
            WHEN (s.state = ANY (ARRAY['failed'::text, 'cancelled'::text])) THEN s.state
            WHEN (s.state <> 'ready'::text) THEN 'in_progress'::text
            WHEN (s.delivered_at IS NOT NULL) THEN 'delivered'::text
            WHEN (s.link = 'broken'::text) THEN 'broken'::text
            WHEN ((s.link = ANY (ARRAY['live'::text, 'started'::text])) AND (s.file = 'present'::text)) THEN 'waiting'::text
            ELSE 'not_collected'::text
        END AS outcome
   FROM provibr.export_status s;

CREATE VIEW provibr.attention AS
 SELECT e.id,
    e.first_asked_at,
    t.kind,
    t.subject_id,
    t.subject_label,
    t.requester,
    t.requester_name,
    t.requester_email,
    t.requested_at,
    t.forgotten_at,
    t.outcome,
    t.open_checks,
    (((e.first_asked_at + '1 mon'::interval))::date - CURRENT_DATE) AS days_left
   FROM (provibr.exports e
     CROSS JOIN LATERAL ( SELECT trail.kind,
            trail.subject_id,
            trail.subject_label,
            trail.requester,
            trail.requester_name,
            trail.requester_email,
            trail.requested_at,
            trail.forgotten_at,
            trail.outcome,
            trail.open_checks
           FROM provibr.trail
          WHERE ((trail.id = e.id) AND ((trail.outcome = ANY (ARRAY['failed'::text, 'broken'::text, 'not_collected'::text])) OR (trail.open_checks <> '[]'::jsonb)) AND (NOT (EXISTS ( SELECT
                   FROM provibr.exports later
                  WHERE (((later.requester = e.requester) AND (later.kind = e.kind) AND (later.subject_id = e.subject_id)) AND (later.requested_at > e.requested_at) AND (later.state <> 'cancelled'::text))))))
         OFFSET 0) t)
  WHERE ((e.answered_at IS NULL) AND (e.forgotten_at IS NULL) AND (e.state <> 'cancelled'::text));

CREATE VIEW provibr.broken_transfers AS
 SELECT links.export_id
   FROM provibr.links
  WHERE (links.transfer = 'broken'::text);

CREATE TABLE provibr.people (
    sub text NOT NULL,
    name text,
    email text,
    locale text,
    is_support boolean NOT NULL,
    subjects text[] NOT NULL,
    modules jsonb NOT NULL,
    labels jsonb NOT NULL,
    issued_at timestamp with time zone,
    handed_off_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW provibr.contacts AS
 SELECT people.sub,
    people.email,
    people.locale,
    people.subjects
   FROM provibr.people;

CREATE VIEW provibr.counted_today AS
 SELECT exports.requester,
    exports.kind,
    exports.subject_id,
    (exports.requested_at + '24:00:00'::interval) AS until
   FROM provibr.exports
  WHERE ((exports.state <> 'failed'::text) AND exports.counts_today AND (exports.requested_at > (now() - '24:00:00'::interval)));

CREATE TABLE provibr.directories (
    marker uuid NOT NULL,
    path text NOT NULL
);

CREATE VIEW provibr.downloads AS
 SELECT l.export_id,
    l.id AS link_id,
    e.marker,
    e.file_name,
    e.size,
    e.sha256,
    e.crc32,
    e.file_changed_ns,
    (e.damaged_at IS NOT NULL) AS is_damaged
   FROM (provibr.links l
     JOIN provibr.exports e ON ((e.id = l.export_id)));

CREATE TABLE provibr.policy (
    only_row boolean DEFAULT true NOT NULL,
    link_ttl interval DEFAULT '24:00:00'::interval NOT NULL,
    file_ttl interval DEFAULT '7 days'::interval NOT NULL,
    trail_ttl interval DEFAULT '90 days'::interval NOT NULL,
    daily_limit integer DEFAULT 5 NOT NULL,
    max_attempts integer DEFAULT 5 NOT NULL,
    webhook boolean DEFAULT false NOT NULL,
    kind_titles jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT policy_only_row_check CHECK (only_row)
);

CREATE VIEW provibr.drawer AS
 SELECT 'account'::text AS resource_type,
    ( SELECT (policy.kind_titles -> s.kind)
           FROM provibr.policy) AS kind_title,
    s.id,
    s.kind,
    s.subject_id,
    s.subject_label,
    s.requester,
    s.is_full,
    s.full_copy_of,
    s.state,
    s.reason,
    s.sections_done,
    s.sections_total,
    s.attempts_lost,
    s.requested_at,
    s.ended_at,
    s.snapshot_at,
    s.size,
    s.sha256,
    s.open_checks,
    s.is_cut,
    s.delivered_at,
    s.file_expires_at,
    s.file_deleted_at,
    s.trail_expires_at,
    s.file,
    s.link_id,
    s.link_expires_at,
    s.downloaded_at,
    s.link,
    s.may_renew,
    s.requester_name,
    s.requester_email,
    s.subject_key,
    s.first_asked_at,
    s.answered_at,
    s.forgotten_at,
    s.marker,
    s.section_titles
   FROM provibr.export_status s;

CREATE TABLE provibr.events (
    id bigint NOT NULL,
    export_id uuid NOT NULL,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    kind text NOT NULL,
    actor text,
    detail jsonb DEFAULT '{}'::jsonb NOT NULL
);

ALTER TABLE provibr.events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME provibr.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW provibr.files_due AS
 SELECT e.id,
    e.marker,
    d.path,
    e.file_name,
    LEAST(e.file_expires_at, e.deletion_asked_at) AS due_at
   FROM (provibr.exports e
     JOIN provibr.directories d USING (marker))
  WHERE ((e.file_deleted_at IS NULL) AND (e.file_expires_at IS NOT NULL) AND (LEAST(e.file_expires_at, e.deletion_asked_at) <= now()));

CREATE TABLE provibr.workers (
    id uuid NOT NULL,
    marker uuid,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW provibr.live_workers AS
 SELECT w.id,
    w.marker,
    d.path
   FROM (provibr.workers w
     LEFT JOIN provibr.directories d USING (marker))
  WHERE (w.seen_at > (now() - '00:00:15'::interval));

CREATE TABLE provibr.notices (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    export_id uuid NOT NULL,
    channel text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    job_id bigint,
    CONSTRAINT notices_channel_check CHECK ((channel = ANY (ARRAY['mail'::text, 'webhook'::text])))
);

CREATE VIEW provibr.metrics AS
 WITH pending AS (
         SELECT exports.state,
            exports.requested_at
           FROM provibr.exports
          WHERE (exports.ended_at IS NULL)
        ), recent AS (
         SELECT exports.state,
            exports.reason,
            exports.open_checks,
            (EXTRACT(epoch FROM (exports.ended_at - exports.requested_at)))::double precision AS seconds
           FROM provibr.exports
          WHERE (exports.ended_at > (now() - '24:00:00'::interval))
        )
 SELECT ( SELECT count(*) AS count
           FROM provibr.live_workers) AS workers,
    ( SELECT count(*) AS count
           FROM pending
          WHERE (pending.state = 'queued'::text)) AS queued,
    ( SELECT count(*) AS count
           FROM pending
          WHERE (pending.state <> 'queued'::text)) AS building,
    ( SELECT (COALESCE(EXTRACT(epoch FROM (now() - min(pending.requested_at))), (0)::numeric))::double precision AS "coalesce"
           FROM pending
          WHERE (pending.state = 'queued'::text)) AS queue_age,
    ( SELECT count(*) AS count
           FROM recent
          WHERE (recent.state = 'ready'::text)) AS ready,
    ( SELECT count(*) AS count
           FROM recent
          WHERE (recent.state = 'failed'::text)) AS failed,
    ( SELECT count(*) AS count
           FROM recent
          WHERE (recent.open_checks <> '[]'::jsonb)) AS with_open_checks,
    ( SELECT percentile_disc((ARRAY[0.5, 0.95, (1)::numeric])::double precision[]) WITHIN GROUP (ORDER BY recent.seconds) AS percentile_disc
           FROM recent
          WHERE (recent.state = 'ready'::text)) AS durations,
    ( SELECT count(*) AS count
           FROM provibr.files_due
          WHERE (files_due.due_at < (now() - '00:05:00'::interval))) AS overdue_files,
    ( SELECT count(*) AS count
           FROM provibr.notices
          WHERE (notices.attempts > 0)) AS delayed_notices;

CREATE TABLE provibr.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE provibr.procrastinate_events (
    id bigint NOT NULL,
    job_id bigint NOT NULL,
    type provibr.procrastinate_job_event_type,
    at timestamp with time zone DEFAULT now()
);

CREATE SEQUENCE provibr.procrastinate_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE provibr.procrastinate_events_id_seq OWNED BY provibr.procrastinate_events.id;

CREATE SEQUENCE provibr.procrastinate_jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE provibr.procrastinate_jobs_id_seq OWNED BY provibr.procrastinate_jobs.id;

CREATE TABLE provibr.procrastinate_periodic_defers (
    id bigint NOT NULL,
    task_name character varying(128) NOT NULL,
    defer_timestamp bigint,
    job_id bigint,
    periodic_id character varying(128) DEFAULT ''::character varying NOT NULL
);

CREATE SEQUENCE provibr.procrastinate_periodic_defers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;

ALTER SEQUENCE provibr.procrastinate_periodic_defers_id_seq OWNED BY provibr.procrastinate_periodic_defers.id;

CREATE TABLE provibr.procrastinate_workers (
    id bigint NOT NULL,
    last_heartbeat timestamp with time zone DEFAULT now() NOT NULL
);

ALTER TABLE provibr.procrastinate_workers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME provibr.procrastinate_workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE VIEW provibr.receipts AS
 SELECT exports.id,
    exports.requester,
    exports.contents,
    exports.receipt,
    exports.receipt_sha256,
    exports.receipt_signature
   FROM provibr.exports
  WHERE ((exports.receipt IS NOT NULL) AND ((exports.trail_expires_at <= now()) IS NOT TRUE));

CREATE TABLE provibr.sessions (
    cookie_hash bytea NOT NULL,
    sub text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE VIEW provibr.signed_in AS
 SELECT s.cookie_hash,
    p.sub,
    p.name,
    p.email,
    p.locale,
    p.is_support,
    p.subjects,
    p.modules,
    p.labels
   FROM (provibr.sessions s
     JOIN provibr.people p USING (sub))
  WHERE (s.expires_at > now());

CREATE TABLE provibr.signing_keys (
    public_key text NOT NULL,
    first_used_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE VIEW provibr.timeline AS
 SELECT v.export_id,
    v.id,
    v.at,
    v.kind,
    v.actor,
    v.detail
   FROM (provibr.events v
     JOIN provibr.exports e ON ((e.id = v.export_id)))
  WHERE ((e.trail_expires_at <= now()) IS NOT TRUE);

CREATE TABLE provibr.used_assertions (
    jti_hash bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY provibr.procrastinate_events ALTER COLUMN id SET DEFAULT nextval('provibr.procrastinate_events_id_seq'::regclass);

ALTER TABLE ONLY provibr.procrastinate_jobs ALTER COLUMN id SET DEFAULT nextval('provibr.procrastinate_jobs_id_seq'::regclass);

ALTER TABLE ONLY provibr.procrastinate_periodic_defers ALTER COLUMN id SET DEFAULT nextval('provibr.procrastinate_periodic_defers_id_seq'::regclass);

INSERT INTO provibr.directories VALUES ('dea0d8b9-1146-45c1-8c12-c32d0e059a1a', '/var/lib/provibr/exports');

INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (1, '0770932a-b232-40c9-b649-89a415391912', '2026-12-25 21:12:01.727915+00', 'requested', NULL, '{"full": false}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (2, '0770932a-b232-40c9-b649-89a415391912', '2026-12-25 21:12:01.73801+00', 'started', NULL, '{"attempt": 1}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (3, '0770932a-b232-40c9-b649-89a415391912', '2026-12-25 21:12:01.795269+00', 'packaging', NULL, '{}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (4, '0770932a-b232-40c9-b649-89a415391912', '2026-12-25 21:12:01.865632+00', 'prepared', NULL, '{"size": 9373, "sha256": "b10ce0b5e7a66c8a6b8826a0dd7f0376a1d8fa63dcb523127afa7ae6d0acbceb"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (5, '0770932a-b232-40c9-b649-89a415391912', '2026-12-25 21:12:01.881553+00', 'notice_skipped', NULL, '{"why": "not_set_up", "channel": "mail"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (6, '0c6a9a7c-792a-4353-8b2d-ef41f968fd9e', '2026-12-25 21:12:01.886925+00', 'requested', NULL, '{"full": false}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (7, '0c6a9a7c-792a-4353-8b2d-ef41f968fd9e', '2026-12-25 21:12:01.899409+00', 'started', NULL, '{"attempt": 1}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (8, '0c6a9a7c-792a-4353-8b2d-ef41f968fd9e', '2026-12-25 21:12:01.913277+00', 'failed', NULL, '{"code": "unknown_subject", "message": "No user has this key. Give a value of users.id."}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (9, '0c6a9a7c-792a-4353-8b2d-ef41f968fd9e', '2026-12-25 21:12:01.928623+00', 'notice_skipped', NULL, '{"why": "no_address", "channel": "mail"}');
INSERT INTO provibr.events OVERRIDING SYSTEM VALUE VALUES (10, '8a547e2c-2af5-446a-98d2-39628da17040', '2026-12-25 21:12:04.678529+00', 'requested', NULL, '{"full": false}');

INSERT INTO provibr.exports VALUES ('0770932a-b232-40c9-b649-89a415391912', 'user', '1', '1', 'Owner', 'owner', NULL, 'owner@example.com', NULL, false, NULL, true, '2026-12-25 21:12:01.72721+00', '2026-12-25 21:12:01.725529+00', NULL, 'ready', 3, 1, 0, '2026-12-25 21:12:01.73596+00', '2026-12-25 21:12:01.794479+00', 3, 3, '2026-12-25 21:12:01.863059+00', NULL, 'dea0d8b9-1146-45c1-8c12-c32d0e059a1a', '0770932a-b232-40c9-b649-89a415391912-1.zip', 9373, 'b10ce0b5e7a66c8a6b8826a0dd7f0376a1d8fa63dcb523127afa7ae6d0acbceb', 546845927, 1798233121858309077, '2026-12-25 21:12:01.769876+00', '{"notice": {}, "skipped": [], "sections": [{"name": "profile", "rows": 1, "title": "Your profile", "total": 1, "masked": [{"column": "settings", "reason": "Holds a credential."}], "origin": "provided", "columns": ["id", "org_id", "name", "settings"], "omitted": [{"column": "password", "reason": "A credential."}], "purpose": null, "retention": null, "truncated": false, "description": null}, {"name": "notes", "rows": 1, "title": "Notes", "total": 1, "masked": [], "origin": null, "columns": ["id", "user_id", "body"], "omitted": [], "purpose": null, "retention": null, "truncated": false, "description": null}, {"name": "orders", "rows": 3, "title": {"en": "Your orders", "it": "I tuoi ordini"}, "total": 5, "masked": [], "origin": "observed", "columns": ["id", "user_id", "item", "price", "at"], "omitted": [], "purpose": null, "retention": null, "truncated": true, "description": "What you bought."}], "exclusions": [{"table": "probes", "title": "Probes", "reason": {"en": "One row per probe that we sent.", "it": "Una riga per ogni sonda."}, "decided": "2026-01-15", "reconsider_if": "An invoice rests on them."}], "catalog_sha256": "ea39a7f5d1eb590849fa50f2a27a30f23d73ec0977d117683f2825b25c726b82"}', '[{"kind": "truncated", "total": 5, "section": "orders", "exported": 3}]', '\x7b0a202022666f726d61745f76657273696f6e223a20312c0a2020226578706f72745f6964223a202230373730393332612d623233322d343063392d623634392d383961343135333931393132222c0a20202266696c655f6e616d65223a20226578706f72742d30373730393332612d623233322d343063392d623634392d3839613431353339313931322e7a6970222c0a20202273697a65223a20393337332c0a202022736861323536223a202262313063653062356537613636633861366238383236613064643766303337366131643866613633646362353233313237616661376165366430616362636562222c0a2020227369676e6572223a20227373682d65643235353139204141414143334e7a6143316c5a4449314e54453541414141494e796e5933417573775475557a45614735377a503739456e7374775350337a324a73672f67627251544f63222c0a2020227375626a656374223a207b0a20202020226b696e64223a202275736572222c0a20202020226964223a202231222c0a20202020226c6162656c223a20224f776e6572220a20207d2c0a2020227265717565737465645f6174223a2022323032362d31322d32355432313a31323a30312e3732373231302b30303a3030222c0a202022736e617073686f745f6174223a2022323032362d31322d32355432313a31323a30312e3736393837362b30303a3030222c0a202022636174616c6f675f736861323536223a202265613339613766356431656235393038343966613530663261323761333066323364373365633039373764313137363833663238323562323563373236623832222c0a2020226c616e6775616765223a2022656e222c0a202022726f775f636170223a20332c0a202022726f775f7365637572697479223a2066616c73652c0a20202266756c6c5f636f70795f6f66223a206e756c6c2c0a202022636f6d706c657465223a2066616c73652c0a2020226f70656e5f636865636b73223a205b0a202020207b0a202020202020226b696e64223a20227472756e6361746564222c0a2020202020202273656374696f6e223a20226f7264657273222c0a202020202020226578706f72746564223a20332c0a20202020202022746f74616c223a20350a202020207d0a20205d2c0a202022776861745f746f5f646f223a2022546f2067657420657665727920726f772c2063686f6f736520e2809c476574207468652066756c6c20636f7079e2809d20776865726520796f752061736b656420666f722074686973206578706f72742e222c0a20202273656374696f6e73223a205b0a202020207b0a202020202020226e616d65223a202270726f66696c65222c0a202020202020227469746c65223a2022596f75722070726f66696c65222c0a202020202020226465736372697074696f6e223a206e756c6c2c0a202020202020226f726967696e223a202270726f7669646564222c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022726f7773223a20312c0a20202020202022746f74616c223a20312c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a2020202020202020226f72675f6964222c0a2020202020202020226e616d65222c0a20202020202020202273657474696e6773220a2020202020205d2c0a202020202020226f6d6974746564223a205b0a20202020202020207b0a2020202020202020202022636f6c756d6e223a202270617373776f7264222c0a2020202020202020202022726561736f6e223a2022412063726564656e7469616c2e220a20202020202020207d0a2020202020205d2c0a202020202020226d61736b6564223a205b0a20202020202020207b0a2020202020202020202022636f6c756d6e223a202273657474696e6773222c0a2020202020202020202022726561736f6e223a2022486f6c647320612063726564656e7469616c2e220a20202020202020207d0a2020202020205d0a202020207d2c0a202020207b0a202020202020226e616d65223a20226e6f746573222c0a202020202020227469746c65223a20224e6f746573222c0a202020202020226465736372697074696f6e223a206e756c6c2c0a202020202020226f726967696e223a206e756c6c2c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022726f7773223a20312c0a20202020202022746f74616c223a20312c0a202020202020227472756e6361746564223a2066616c73652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a202020202020202022757365725f6964222c0a202020202020202022626f6479220a2020202020205d2c0a202020202020226f6d6974746564223a205b5d2c0a202020202020226d61736b6564223a205b5d0a202020207d2c0a202020207b0a202020202020226e616d65223a20226f7264657273222c0a202020202020227469746c65223a2022596f7572206f7264657273222c0a202020202020226465736372697074696f6e223a20225768617420796f7520626f756768742e222c0a202020202020226f726967696e223a20226f62736572766564222c0a20202020202022707572706f7365223a206e756c6c2c0a20202020202022726574656e74696f6e223a206e756c6c2c0a20202020202022726f7773223a20332c0a20202020202022746f74616c223a20352c0a202020202020227472756e6361746564223a20747275652c0a20202020202022636f6c756d6e73223a205b0a2020202020202020226964222c0a202020202020202022757365725f6964222c0a2020202020202020226974656d222c0a2020202020202020227072696365222c0a2020202020202020226174220a2020202020205d2c0a202020202020226f6d6974746564223a205b5d2c0a202020202020226d61736b6564223a205b5d0a202020207d0a20205d2c0a2020226578636c7573696f6e73223a205b0a202020207b0a202020202020227461626c65223a202270726f626573222c0a202020202020227469746c65223a202250726f626573222c0a20202020202022726561736f6e223a20224f6e6520726f77207065722070726f626520746861742077652073656e742e222c0a2020202020202264656369646564223a2022323032362d30312d3135222c0a202020202020227265636f6e73696465725f6966223a2022416e20696e766f696365207265737473206f6e207468656d2e220a202020207d0a20205d2c0a202022736b6970706564223a205b5d2c0a2020226e6f74696365223a207b7d0a7d0a', 'fe030fa23cdad3764c56243149e0ef1afac04cf995dc6e0b8a2d99687c474b73', '-----BEGIN SSH SIGNATURE-----
U1NIU0lHAAAAAQAAADMAAAALc3NoLWVkMjU1MTkAAAAg3KdjcC6zBO5TMRobnvM/v0Sey3
BI/fPYmyD+ButBM5wAAAAPcHJvdmlici1yZWNlaXB0AAAAAAAAAAZzaGE1MTIAAABTAAAA
C3NzaC1lZDI1NTE5AAAAQHW9jxyF0z/HzrAru2YrgCLxuT26VYDOpJxKPEpYmJy5Hk2XOn
QQGUJTfk5lmC0bPumYVvac6mxXIqeuV14GQQg=
-----END SSH SIGNATURE-----
', NULL, NULL, NULL, '2027-01-01 21:12:01.863059+00', NULL, NULL, '2027-03-25 21:12:01.863059+00', NULL);
INSERT INTO provibr.exports VALUES ('0c6a9a7c-792a-4353-8b2d-ef41f968fd9e', 'user', '99', NULL, NULL, 'unlucky', NULL, NULL, NULL, false, NULL, true, '2026-12-25 21:12:01.886583+00', '2026-12-25 21:12:01.88447+00', NULL, 'failed', 5, 1, 0, '2026-12-25 21:12:01.897342+00', '2026-12-25 21:12:01.897342+00', 0, NULL, '2026-12-25 21:12:01.912106+00', '{"code": "unknown_subject", "message": "No user has this key. Give a value of users.id.", "section": null, "sqlstate": null}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-03-25 21:12:01.912106+00', NULL);
INSERT INTO provibr.exports VALUES ('8a547e2c-2af5-446a-98d2-39628da17040', 'user', '1', NULL, NULL, 'waiting', NULL, NULL, NULL, false, NULL, true, '2026-12-25 21:12:04.678024+00', '2026-12-25 21:12:04.676176+00', NULL, 'queued', 7, 0, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '[]', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);

INSERT INTO provibr.links VALUES ('fc7f2cb1-c63d-4665-92fc-0ebeca1f85c8', '0770932a-b232-40c9-b649-89a415391912', 1, 'ready', '2026-12-26 21:12:01.863059+00', NULL, NULL, NULL, NULL, NULL);

INSERT INTO provibr.migrations VALUES ('procrastinate/00.00.00_01_initial', '2026-12-25 21:12:01.100945+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.05.00_01_drop_started_at_column', '2026-12-25 21:12:01.112805+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.05.00_02_drop_started_at_column', '2026-12-25 21:12:01.114026+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.05.00_03_drop_procrastinate_version_table', '2026-12-25 21:12:01.115224+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.06.00_01_fix_procrastinate_fetch_job', '2026-12-25 21:12:01.116924+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.07.01_01_fix_trigger_status_events_insert', '2026-12-25 21:12:01.117702+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.08.01_01_add_queueing_lock_column', '2026-12-25 21:12:01.118754+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.10.00_01_close_fetch_job_race_condition', '2026-12-25 21:12:01.11999+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.10.00_02_add_defer_job_function', '2026-12-25 21:12:01.121718+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.11.00_03_add_procrastinate_periodic_defers', '2026-12-25 21:12:01.122607+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.12.00_01_add_foreign_key_index', '2026-12-25 21:12:01.124506+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.14.00_01_add_locks_to_periodic_defer', '2026-12-25 21:12:01.125595+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.15.02_01_fix_procrastinate_defer_periodic_job', '2026-12-25 21:12:01.127685+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.16.00_01_add_finish_job_and_retry_job_functions', '2026-12-25 21:12:01.128706+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_01_add_trigger_on_job_deletion', '2026-12-25 21:12:01.12947+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_02_delete_finished_jobs', '2026-12-25 21:12:01.130217+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_03_add_checks_to_finish_job', '2026-12-25 21:12:01.130906+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.17.00_04_add_checks_to_retry_job', '2026-12-25 21:12:01.131585+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.18.01_01_fix_finish_job_compat_issue', '2026-12-25 21:12:01.13234+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.19.00_01_add_index_on_procrastinate_jobs', '2026-12-25 21:12:01.133109+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.22.00_01_add_kwargs_to_defer_periodic_job', '2026-12-25 21:12:01.134118+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/00.23.00_01_null_locks_excluded', '2026-12-25 21:12:01.135734+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/01.00.00_01_remove_old_finish_job_function', '2026-12-25 21:12:01.136614+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/01.01.01_01_job_id_bigint', '2026-12-25 21:12:01.13755+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.00.03_01_add_job_priority', '2026-12-25 21:12:01.140985+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.05.00_01_add_periodic_job_priority', '2026-12-25 21:12:01.142379+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.06.00_01_add_cancel_states', '2026-12-25 21:12:01.143062+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.08.00_01_add_additional_params_to_retry_job', '2026-12-25 21:12:01.143846+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/02.14.01_01_add_indexes_for_fetch_job', '2026-12-25 21:12:01.144267+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.00.00_01_pre_cancel_notification', '2026-12-25 21:12:01.145547+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.00.00_50_post_cancel_notification', '2026-12-25 21:12:01.147287+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.01.00_01_pre_add_heartbeat', '2026-12-25 21:12:01.153057+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.01.00_50_post_add_heartbeat', '2026-12-25 21:12:01.155394+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.02.00_01_pre_batch_defer_jobs', '2026-12-25 21:12:01.155987+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.02.00_50_post_batch_defer_jobs', '2026-12-25 21:12:01.156702+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.03.00_01_pre_priority_lock_fetch_job', '2026-12-25 21:12:01.157113+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.04.00_01_pre_add_retry_failed_job_procedure', '2026-12-25 21:12:01.157589+00');
INSERT INTO provibr.migrations VALUES ('procrastinate/03.04.00_50_post_add_retry_failed_job_procedure', '2026-12-25 21:12:01.158114+00');
INSERT INTO provibr.migrations VALUES ('provibr/001_exports', '2026-12-25 21:12:01.159012+00');
INSERT INTO provibr.migrations VALUES ('definitions/0918a6c094cca17a', '2026-12-25 21:12:01.174974+00');

INSERT INTO provibr.people VALUES ('owner', NULL, 'owner@example.com', NULL, false, '{user:1}', '{}', '{}', NULL, '2026-12-25 21:12:01.712866+00');

INSERT INTO provibr.policy VALUES (true, '1 day', '7 days', '90 days', 5, 5, false, '{"org": null, "user": {"en": "Your account", "it": "Il tuo account"}}');

INSERT INTO provibr.procrastinate_events VALUES (13, 7, 'deferred', '2026-12-25 21:12:04.671578+00');

INSERT INTO provibr.procrastinate_jobs VALUES (7, 'provibr_builds', 'build', NULL, '{"export_id": "8a547e2c-2af5-446a-98d2-39628da17040"}', 'todo', NULL, 0, NULL, 0, false, NULL);

INSERT INTO provibr.procrastinate_periodic_defers VALUES (1, 'tick', 1798233120, NULL, '');
INSERT INTO provibr.procrastinate_periodic_defers VALUES (4, 'expire', 1798233120, NULL, '');

INSERT INTO provibr.sessions VALUES ('\x1374fab2ea0b5ef5a81c936483cfb306b8d0f9d98144d07dda8b58294a8f12c5', 'owner', '2026-12-25 21:27:01.717009+00');

INSERT INTO provibr.signing_keys VALUES ('ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINynY3AuswTuUzEaG57zP79EnstwSP3z2Jsg/gbrQTOc', '2026-12-25 21:12:01.600255+00');

INSERT INTO provibr.used_assertions VALUES ('\xedf64ddb05ba52fad535bc80f70de1fa6c143670886ac7e9fd23e1884724359b', '2026-12-25 22:12:01.709767+00');

SELECT pg_catalog.setval('provibr.events_id_seq', 10, true);

SELECT pg_catalog.setval('provibr.procrastinate_events_id_seq', 13, true);

SELECT pg_catalog.setval('provibr.procrastinate_jobs_id_seq', 7, true);

SELECT pg_catalog.setval('provibr.procrastinate_periodic_defers_id_seq', 10, true);

SELECT pg_catalog.setval('provibr.procrastinate_workers_id_seq', 6, true);

ALTER TABLE ONLY provibr.directories
    ADD CONSTRAINT directories_pkey PRIMARY KEY (marker);

ALTER TABLE ONLY provibr.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (export_id, id);

ALTER TABLE ONLY provibr.exports
    ADD CONSTRAINT exports_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.links
    ADD CONSTRAINT links_export_id_number_key UNIQUE (export_id, number);

ALTER TABLE ONLY provibr.links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);

ALTER TABLE ONLY provibr.notices
    ADD CONSTRAINT notices_export_id_channel_key UNIQUE (export_id, channel);

ALTER TABLE ONLY provibr.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (sub);

ALTER TABLE ONLY provibr.policy
    ADD CONSTRAINT policy_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY provibr.procrastinate_events
    ADD CONSTRAINT procrastinate_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_unique UNIQUE (task_name, periodic_id, defer_timestamp);

ALTER TABLE ONLY provibr.procrastinate_workers
    ADD CONSTRAINT procrastinate_workers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY provibr.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (cookie_hash);

ALTER TABLE ONLY provibr.signing_keys
    ADD CONSTRAINT signing_keys_pkey PRIMARY KEY (public_key);

ALTER TABLE ONLY provibr.used_assertions
    ADD CONSTRAINT used_assertions_pkey PRIMARY KEY (jti_hash);

ALTER TABLE ONLY provibr.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);

CREATE INDEX exports_email ON provibr.exports USING btree (lower(requester_email));

CREATE INDEX exports_ended ON provibr.exports USING btree (ended_at);

CREATE INDEX exports_files ON provibr.exports USING btree (file_expires_at) WHERE (file_deleted_at IS NULL);

CREATE INDEX exports_incomplete ON provibr.exports USING btree (requested_at, id) WHERE (open_checks <> '[]'::jsonb);

CREATE INDEX exports_newest ON provibr.exports USING btree (requested_at, id);

CREATE UNIQUE INDEX exports_one_in_progress ON provibr.exports USING btree (requester, kind, subject_id, is_full) WHERE (ended_at IS NULL);

CREATE INDEX exports_receipt ON provibr.exports USING btree (receipt_sha256);

CREATE INDEX exports_requester ON provibr.exports USING btree (requester, requested_at);

CREATE INDEX exports_sha256 ON provibr.exports USING btree (sha256 COLLATE "C");

CREATE INDEX exports_stopped ON provibr.exports USING btree (state, requested_at) WHERE (state <> 'ready'::text);

CREATE INDEX exports_subject ON provibr.exports USING btree (subject_id, requested_at);

CREATE INDEX exports_subject_key ON provibr.exports USING btree (subject_key) WHERE (subject_key <> subject_id);

CREATE INDEX exports_trail_deadline ON provibr.exports USING btree (trail_expires_at);

CREATE INDEX exports_unanswered ON provibr.exports USING btree (first_asked_at, id) WHERE ((answered_at IS NULL) AND (forgotten_at IS NULL) AND (state <> 'cancelled'::text));

CREATE INDEX idx_procrastinate_jobs_worker_not_null ON provibr.procrastinate_jobs USING btree (worker_id) WHERE ((worker_id IS NOT NULL) AND (status = 'doing'::provibr.procrastinate_job_status));

CREATE INDEX idx_procrastinate_workers_last_heartbeat ON provibr.procrastinate_workers USING btree (last_heartbeat);

CREATE INDEX links_broken ON provibr.links USING btree (export_id) WHERE (transfer = 'broken'::text);

CREATE INDEX links_in_transfer ON provibr.links USING btree (transfer_seen_at) WHERE (transfer = 'started'::text);

CREATE INDEX people_email ON provibr.people USING btree (lower(email));

CREATE INDEX people_handed_off ON provibr.people USING btree (handed_off_at);

CREATE INDEX procrastinate_events_job_id_fkey_v1 ON provibr.procrastinate_events USING btree (job_id);

CREATE INDEX procrastinate_jobs_id_lock_idx_v1 ON provibr.procrastinate_jobs USING btree (id, lock) WHERE (status = ANY (ARRAY['todo'::provibr.procrastinate_job_status, 'doing'::provibr.procrastinate_job_status]));

CREATE UNIQUE INDEX procrastinate_jobs_lock_idx_v1 ON provibr.procrastinate_jobs USING btree (lock) WHERE (status = 'doing'::provibr.procrastinate_job_status);

CREATE INDEX procrastinate_jobs_priority_idx_v1 ON provibr.procrastinate_jobs USING btree (priority DESC, id) WHERE (status = 'todo'::provibr.procrastinate_job_status);

CREATE INDEX procrastinate_jobs_queue_name_idx_v1 ON provibr.procrastinate_jobs USING btree (queue_name);

CREATE UNIQUE INDEX procrastinate_jobs_queueing_lock_idx_v1 ON provibr.procrastinate_jobs USING btree (queueing_lock) WHERE (status = 'todo'::provibr.procrastinate_job_status);

CREATE INDEX procrastinate_periodic_defers_job_id_fkey_v1 ON provibr.procrastinate_periodic_defers USING btree (job_id);

CREATE INDEX sessions_sub ON provibr.sessions USING btree (sub);

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON provibr.events FOR EACH ROW EXECUTE FUNCTION provibr.keep_trail();

CREATE TRIGGER kept_until_expiry BEFORE DELETE ON provibr.exports FOR EACH ROW EXECUTE FUNCTION provibr.keep_trail();

CREATE TRIGGER never_truncated BEFORE TRUNCATE ON provibr.events FOR EACH STATEMENT EXECUTE FUNCTION provibr.keep_trail();

CREATE TRIGGER procrastinate_jobs_notify_queue_job_aborted_v1 AFTER UPDATE OF abort_requested ON provibr.procrastinate_jobs FOR EACH ROW WHEN (((old.abort_requested = false) AND (new.abort_requested = true) AND (new.status = 'doing'::provibr.procrastinate_job_status))) EXECUTE FUNCTION provibr.procrastinate_notify_queue_abort_job_v1();

CREATE TRIGGER procrastinate_jobs_notify_queue_job_inserted_v1 AFTER INSERT ON provibr.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::provibr.procrastinate_job_status)) EXECUTE FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1();

CREATE TRIGGER procrastinate_trigger_abort_requested_events_v1 AFTER UPDATE OF abort_requested ON provibr.procrastinate_jobs FOR EACH ROW WHEN ((new.abort_requested = true)) EXECUTE FUNCTION provibr.procrastinate_trigger_abort_requested_events_procedure_v1();

CREATE TRIGGER procrastinate_trigger_delete_jobs_v1 BEFORE DELETE ON provibr.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION provibr.procrastinate_unlink_periodic_defers_v1();

CREATE TRIGGER procrastinate_trigger_scheduled_events_v1 AFTER INSERT OR UPDATE ON provibr.procrastinate_jobs FOR EACH ROW WHEN (((new.scheduled_at IS NOT NULL) AND (new.status = 'todo'::provibr.procrastinate_job_status))) EXECUTE FUNCTION provibr.procrastinate_trigger_function_scheduled_events_v1();

CREATE TRIGGER procrastinate_trigger_status_events_insert_v1 AFTER INSERT ON provibr.procrastinate_jobs FOR EACH ROW WHEN ((new.status = 'todo'::provibr.procrastinate_job_status)) EXECUTE FUNCTION provibr.procrastinate_trigger_function_status_events_insert_v1();

CREATE TRIGGER procrastinate_trigger_status_events_update_v1 AFTER UPDATE OF status ON provibr.procrastinate_jobs FOR EACH ROW EXECUTE FUNCTION provibr.procrastinate_trigger_function_status_events_update_v1();

CREATE TRIGGER wake_drawer AFTER INSERT ON provibr.events FOR EACH ROW EXECUTE FUNCTION provibr.wake_on_event();

ALTER TABLE ONLY provibr.events
    ADD CONSTRAINT events_export_id_fkey FOREIGN KEY (export_id) REFERENCES provibr.exports(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.exports
    ADD CONSTRAINT exports_marker_fkey FOREIGN KEY (marker) REFERENCES provibr.directories(marker);

ALTER TABLE ONLY provibr.links
    ADD CONSTRAINT links_export_id_fkey FOREIGN KEY (export_id) REFERENCES provibr.exports(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.notices
    ADD CONSTRAINT notices_export_id_fkey FOREIGN KEY (export_id) REFERENCES provibr.exports(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.procrastinate_events
    ADD CONSTRAINT procrastinate_events_job_id_fkey FOREIGN KEY (job_id) REFERENCES provibr.procrastinate_jobs(id) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.procrastinate_jobs
    ADD CONSTRAINT procrastinate_jobs_worker_id_fkey FOREIGN KEY (worker_id) REFERENCES provibr.procrastinate_workers(id) ON DELETE SET NULL;

ALTER TABLE ONLY provibr.procrastinate_periodic_defers
    ADD CONSTRAINT procrastinate_periodic_defers_job_id_fkey FOREIGN KEY (job_id) REFERENCES provibr.procrastinate_jobs(id);

ALTER TABLE ONLY provibr.sessions
    ADD CONSTRAINT sessions_sub_fkey FOREIGN KEY (sub) REFERENCES provibr.people(sub) ON DELETE CASCADE;

ALTER TABLE ONLY provibr.workers
    ADD CONSTRAINT workers_marker_fkey FOREIGN KEY (marker) REFERENCES provibr.directories(marker);

REVOKE ALL ON FUNCTION provibr.add_link(export uuid, cause text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.ask_deletion(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.attempt_lock(export uuid, attempt integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.cancel_export(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.claim_export(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.count_failures(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.end_transfer(export uuid, link uuid, sent bigint, whole boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.enqueue(queue text, task text, arguments jsonb, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.enqueue_build(export uuid, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.enqueue_notice(notice uuid, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.expire_rows() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.fail_export(export uuid, attempt integer, reason jsonb) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.forget(kind text, id text, requester text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.hand_off(sub text, name text, email text, locale text, is_support boolean, subjects text[], modules jsonb, labels jsonb, issued_at timestamp with time zone) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.holds(export uuid, attempt integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.is_suspect(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.issue_link(export uuid, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.keep_trail() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.kill_links(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.limit_lifts_at(kind text, id text, requester text, daily_limit integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.lock_export(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.lock_subject(kind text, id text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.open_session(cookie_hash bytea, sub text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.postpone_export(export uuid, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_cancel_job_v1(job_id bigint, abort boolean, delete_job boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_defer_jobs_v1(jobs provibr.procrastinate_job_to_defer_v1[]) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_defer_periodic_job_v2(_queue_name character varying, _lock character varying, _queueing_lock character varying, _task_name character varying, _priority integer, _periodic_id character varying, _defer_timestamp bigint, _args jsonb) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_fetch_job_v2(target_queue_names character varying[], p_worker_id bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_finish_job_v1(job_id bigint, end_status provibr.procrastinate_job_status, delete_job boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_notify_queue_abort_job_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_notify_queue_job_inserted_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_prune_stalled_workers_v1(seconds_since_heartbeat double precision) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_register_worker_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_retry_job_v1(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_retry_job_v2(job_id bigint, retry_at timestamp with time zone, new_priority integer, new_queue_name character varying, new_lock character varying) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_abort_requested_events_procedure_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_function_scheduled_events_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_function_status_events_insert_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_trigger_function_status_events_update_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_unlink_periodic_defers_v1() FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_unregister_worker_v1(worker_id bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.procrastinate_update_heartbeat_v1(worker_id bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.publish_export(export uuid, attempt integer, marker uuid, file_name text, size bigint, sha256 text, crc32 bigint, file_changed_ns bigint, snapshot_at timestamp with time zone, subject_key text, subject_label text, contents jsonb, open_checks jsonb, receipt bytea, receipt_signature text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.queue_export(kind text, id text, requester text, full_copy boolean, daily_limit integer, counts_today boolean, actor text, detail jsonb, full_copy_of uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.queue_notices(export uuid, mail_only boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record(export uuid, event text, detail jsonb, actor text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_deletion(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.record_refusal(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.renew_link(export uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.report_damage(export uuid, why text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.report_progress(export uuid, attempt integer, stage text, done integer, total integer) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.report_transfer(link uuid, sent bigint) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.request_export(kind text, id text, requester text, full_copy boolean, daily_limit integer, full_copy_of uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.request_on_behalf(kind text, id text, requester text, full_copy boolean, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.retry_export(export uuid, attempt integer, reason jsonb, delay interval, lost boolean) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.revoke_link(export uuid, actor text, reason text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.settle_notice(notice uuid, event text, why text, delay interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.sign_out(sub text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.spend_link(export uuid, link uuid) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.tick(lease interval) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.use_assertion(jti_hash bytea) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.wake(person text) FROM PUBLIC;

REVOKE ALL ON FUNCTION provibr.wake_on_event() FROM PUBLIC;

