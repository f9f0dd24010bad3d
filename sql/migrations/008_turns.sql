-- The queued rows are the queue of exports. They go in the order of `turn`, then of `requested_at`.
ALTER TABLE provibr.exports
  ADD turn bigint NOT NULL DEFAULT 0,
  -- When a retry may start.
  ADD not_before timestamptz NOT NULL DEFAULT 'epoch',
  ADD times_set_aside integer NOT NULL DEFAULT 0,
  DROP job_id;
CREATE INDEX exports_queue ON provibr.exports (turn, requested_at) WHERE state = 'queued';
CREATE INDEX exports_turns_held ON provibr.exports (requester, turn) WHERE ended_at IS NULL;
CREATE INDEX exports_turns_begun ON provibr.exports (turn) WHERE attempt > 0 AND turn > 0;

UPDATE provibr.exports e SET turn = waiting.turn
FROM (SELECT id, row_number() OVER (PARTITION BY requester ORDER BY requested_at) AS turn
      FROM provibr.exports WHERE state = 'queued') waiting
WHERE e.id = waiting.id;

DELETE FROM provibr.procrastinate_jobs WHERE task_name IN ('build', 'tick', 'expire');
INSERT INTO provibr.procrastinate_jobs (queue_name, task_name, args)
SELECT 'provibr_chores', 'delete_file', jsonb_build_object('export_id', id) FROM provibr.exports
WHERE deletion_asked_at IS NOT NULL AND file_deleted_at IS NULL;
DROP FUNCTION IF EXISTS provibr.enqueue_build, provibr.postpone_export, provibr.drop_mail;
