CREATE TABLE automation (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, schedule text, enabled boolean
);
INSERT INTO automation
SELECT id, parent_id, pick(n, 'Security updates', 'Rotate logs', 'Refresh staging'),
       pick(n, '0 3 * * 1', '30 0 * * 0', '0 6 * * 3'), true
FROM rows_for('organisation', 3);

CREATE TABLE automation_step (
    id bigint PRIMARY KEY, automation_id bigint NOT NULL REFERENCES automation,
    position integer, action text
);
INSERT INTO automation_step
SELECT id, parent_id, n, pick(n, 'take a snapshot', 'run the script', 'check health')
FROM rows_for('automation', 3);

CREATE TABLE automation_run (
    id bigint PRIMARY KEY, automation_id bigint NOT NULL REFERENCES automation,
    started_at timestamptz, duration interval, succeeded boolean
);
INSERT INTO automation_run
SELECT id, parent_id, at, (20 + spread(id, 400)) * interval '1 second', spread(id, 25) > 0
FROM rows_for('automation', 43);

CREATE TABLE automation_variable (
    id bigint PRIMARY KEY, automation_id bigint NOT NULL REFERENCES automation,
    name text, content text, is_hidden boolean NOT NULL
);
INSERT INTO automation_variable
SELECT id, parent_id, pick(n, 'TARGET', 'DEPLOY_TOKEN'), pick(n, slug || '-live', secret('variable', id)),
       n = 2
FROM rows_for('automation', 2);

CREATE TABLE hook (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    destination text, events text[], signing_secret text
);
INSERT INTO hook
SELECT id, parent_id, 'https://ops.' || slug || '.example/events?token=' || secret('url', id),
       '{server.rebuilt,backup.failed}', secret('hook', id)
FROM rows_for('organisation', 1);

CREATE TABLE hook_delivery (
    id bigint PRIMARY KEY, hook_id bigint NOT NULL REFERENCES hook,
    event text, http_status integer, sent_at timestamptz
);
INSERT INTO hook_delivery
SELECT id, parent_id, pick(n, 'server.rebuilt', 'backup.failed'),
       CASE spread(id, 12) WHEN 0 THEN 503 ELSE 204 END, at
FROM rows_for('hook', 40);

CREATE TABLE backup_policy (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    every interval, keep_days integer, passphrase text
);
INSERT INTO backup_policy
SELECT id, parent_id, pick(id / 100000, '1 hour', '1 day')::interval, 365, secret('backup', id)
FROM rows_for('server', 1);

CREATE TABLE backup (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    server_id bigint NOT NULL REFERENCES server, kind text, size_bytes bigint, taken_at timestamptz
);
-- Five servers with 5,001 hourly backups each make 25,005 rows: five more than the row cap.
INSERT INTO backup
SELECT s.organisation_id * 100000 + (n - 1) * 5 + s.id % 100000, s.organisation_id, s.id,
       CASE n % 24 WHEN 1 THEN 'full' ELSE 'incremental' END,
       (1000 + spread(s.id + n, 9000)) * CASE n % 24 WHEN 1 THEN 1048573::bigint ELSE 10007 END,
       timestamptz '2026-05-01 00:00Z' + n * p.every + s.id % 100000 * interval '5 minutes'
FROM server AS s JOIN backup_policy AS p ON p.server_id = s.id,
     generate_series(1, CASE s.organisation_id WHEN 1 THEN 5001 ELSE 60 END) AS n
ORDER BY 1;

CREATE TABLE restore (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    backup_id bigint REFERENCES backup, reason text
);
INSERT INTO restore
SELECT id, parent_id, id + n * 40, pick(n, 'Quarterly drill', 'A folder was deleted by mistake')
FROM rows_for('organisation', 3);

CREATE TABLE operation (
    id bigint PRIMARY KEY,
    organisation_id bigint NOT NULL REFERENCES organisation, server_id bigint REFERENCES server,
    module text NOT NULL, title text NOT NULL, state text NOT NULL,
    steps_done integer, steps integer, started_at timestamptz NOT NULL
);
INSERT INTO operation
SELECT id, parent_id, NULL, pick(n, 'agents', 'hardware', 'automations'),
       pick(n, 'Update the agents', 'Check the disks of ' || slug || '-metal-1', 'Refresh staging'),
       'done', 5, 5, at
FROM rows_for('organisation', 3);
CREATE SEQUENCE operation_number START 4;
CREATE UNIQUE INDEX one_operation_a_server ON operation (server_id) WHERE state = 'running';

-- What PROVIBR_OPERATIONS_VIEW names.
CREATE VIEW drawer_operation AS
SELECT id::text, 'organisation:' || organisation_id AS scope, module, title, state,
       steps_done AS done, steps AS total, started_at
FROM operation
WHERE server_id IS NOT NULL AND started_at > now() - interval '1 day';
