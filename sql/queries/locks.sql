-- name: source_waiters
-- The host's sessions that wait for this one or the given ones: for a table, or for its end, as
-- CREATE INDEX CONCURRENTLY does for every older snapshot in the database. Such a command keeps
-- only other maintenance waiting, unless something that wants a stronger lock has come behind it.
WITH locks AS MATERIALIZED (SELECT * FROM pg_catalog.pg_locks),
waiting AS (SELECT *, pg_catalog.pg_blocking_pids(pid) AS blockers FROM locks WHERE NOT granted)
SELECT w.pid, w.locktype = 'virtualxid' AS is_concurrent,
       w.locktype = 'relation' OR EXISTS (
         SELECT FROM waiting behind
         WHERE w.pid = ANY (behind.blockers) AND behind.locktype <> 'virtualxid'
           AND behind.mode <> 'ShareUpdateExclusiveLock') AS holds_up_queries,
       ARRAY(SELECT held.relation FROM locks held
             WHERE held.pid = w.pid AND held.mode = 'ShareUpdateExclusiveLock'
               AND w.relation IS NULL) || w.relation AS relations
FROM waiting w
WHERE (w.locktype = 'virtualxid' OR (w.locktype = 'relation' AND w.mode = 'AccessExclusiveLock'))
  AND w.blockers OPERATOR(pg_catalog.&&) (%s::int[] || pg_catalog.pg_backend_pid())
ORDER BY holds_up_queries DESC, is_concurrent;

-- name: source_waiter_described
-- Postgres tells the command only to the same role, or one with pg_read_all_stats.
SELECT (SELECT command FROM pg_catalog.pg_stat_progress_create_index WHERE pid = %(pid)s) AS command,
       (SELECT format('%%I.%%I', n.nspname, c.relname)
        FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
        WHERE c.oid = ANY (%(relations)s::oid[])
        ORDER BY c.relkind IN ('i', 'I', 't'), c.oid LIMIT 1) AS relation;

-- name: time_waited
SELECT coalesce(now() - min(at), '0') AS waited FROM provibr.events
WHERE export_id = %s AND kind = 'retried' AND detail ->> 'code' = ANY (%s);

-- name: source_own_locks
-- pg_identify_object also knows what is newer than the snapshot.
SELECT l.relation AS oid, o.type = 'index' AS is_index, o.identity AS name,
       o.type IN ('table', 'view', 'materialized view', 'foreign table') AND
       pg_catalog.has_schema_privilege(pg_catalog.to_regnamespace(o.schema), 'USAGE')
         AS may_be_named
FROM pg_catalog.pg_locks l,
     pg_catalog.pg_identify_object('pg_catalog.pg_class'::regclass, l.relation, 0) o
WHERE l.pid = pg_catalog.pg_backend_pid() AND l.locktype = 'relation' AND l.relation >= 16384;

-- name: source_lock_table
-- Postgres makes room for max_locks_per_transaction objects for each process that it could run.
SELECT current_setting('max_locks_per_transaction')::int AS per_process,
       (SELECT sum(current_setting(name)::int)::int FROM unnest(ARRAY[
          'max_connections', 'max_prepared_transactions', 'max_worker_processes',
          'max_wal_senders', 'autovacuum_max_workers']) name) AS processes;

-- name: source_count_relations
SELECT count(*) FROM pg_catalog.pg_class WHERE oid >= 16384;

-- name: source_announce
SELECT pg_catalog.pg_advisory_xact_lock_shared(%s::int, %s::int);

-- name: source_announced
-- The last word of each other connection, in any database of the server.
SELECT DISTINCT ON (pid) pid, classid::bigint AS word, objid::bigint AS number,
       pid > pg_catalog.pg_backend_pid() AS loses_ties
FROM pg_catalog.pg_locks
WHERE locktype = 'advisory' AND objsubid = 2 AND classid::bigint BETWEEN %s AND %s
  AND pid <> pg_catalog.pg_backend_pid()
ORDER BY pid, classid DESC;
