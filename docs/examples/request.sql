-- Queues an export in the caller's transaction. The daily limit raises SQLSTATE PV429, which
-- would abort that transaction like any error if it were not caught.
DO $$
BEGIN
  PERFORM provibr.request_export(kind => 'user', id => '1', requester => '1');
EXCEPTION WHEN SQLSTATE 'PV429' THEN
  RAISE NOTICE 'The daily limit is reached, so no export was queued.';
END $$;
