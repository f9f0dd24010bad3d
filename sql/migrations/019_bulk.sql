-- Empty but for the rows of running transactions. See lock_subject.
CREATE TABLE provibr.subject_locks (key bigint PRIMARY KEY);

-- A search for such an expression can use no other index, whatever the statistics say.
CREATE INDEX exports_request ON provibr.exports ((ARRAY[requester, kind, subject_id]));
CREATE INDEX cases_request ON provibr.cases ((ARRAY[requester, kind, subject_id]));
CREATE INDEX exports_unfinished ON provibr.exports ((CASE WHEN ended_at IS NULL THEN requester END));
CREATE INDEX exports_has_asked ON provibr.exports ((ARRAY[requester, id::text]) COLLATE "C");
CREATE INDEX cases_has_asked ON provibr.cases ((ARRAY[requester, id::text]) COLLATE "C");

CREATE INDEX requester_holds_hash ON provibr.requester_holds (requester_hash);
CREATE INDEX requester_holds_requester ON provibr.requester_holds (requester);
-- Each search would read the whole list of pending entries.
ALTER INDEX provibr.people_subjects SET (fastupdate = off);
SELECT gin_clean_pending_list('provibr.people_subjects');

-- It has no primary key, so Postgres would refuse each forget where the host publishes all tables.
ALTER TABLE provibr.further_reasons REPLICA IDENTITY FULL;
