-- Each attempt at an export is a job of procrastinate's. A worker gives one to each queued export
-- that has none, so those of earlier releases need nothing here.
ALTER TABLE provibr.exports
  DROP turn CASCADE,
  DROP not_before CASCADE,
  DROP times_set_aside,
  ADD job_id bigint,
  -- An attempt has run for too long to share a queue with new requests.
  ADD is_long boolean NOT NULL DEFAULT false;

-- Why a worker builds nothing, though it is alive.
ALTER TABLE provibr.workers ADD waits_for text;

DROP FUNCTION IF EXISTS
  provibr.open_turn, provibr.next_turn, provibr.wake_workers, provibr.is_suspect,
  provibr.may_be_set_aside, provibr.take_export, provibr.take_next, provibr.take_newcomer,
  provibr.set_export_aside, provibr.resume_exports, provibr.claim_export, provibr.enqueue;
