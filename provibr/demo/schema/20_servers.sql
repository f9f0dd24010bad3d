CREATE TABLE region (code text PRIMARY KEY, city text);
INSERT INTO region VALUES ('mil1', 'Milan'), ('par1', 'Paris'), ('waw1', 'Warsaw');

CREATE TABLE plan (code text PRIMARY KEY, cores integer, memory_gb integer, monthly_price numeric);
INSERT INTO plan VALUES ('s2', 2, 4, 9.90), ('m4', 4, 16, 34.00), ('l8', 8, 32, 72.50);

CREATE TABLE project (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, description text, created_at timestamptz
);
INSERT INTO project
SELECT id, parent_id, slug || pick(n, '-live', '-staging', '-asia'),
       pick(n, 'What our customers use', 'Тестове середовище для нових версій', '亚洲地区的服务器'), at
FROM rows_for('organisation', 3);

CREATE TABLE server (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    project_id bigint REFERENCES project, name text NOT NULL, region text REFERENCES region,
    plan text REFERENCES plan, system text, created_at timestamptz, root_password text
);
INSERT INTO server
SELECT id, parent_id, parent_id * 100000 + (n + 1) / 2,
       slug || pick(n, '-web-1', '-db-1', '-web-2', '-build-1', '-cache-1'),
       pick(n, 'mil1', 'mil1', 'par1', 'waw1'), pick(n, 'm4', 'l8', 's2'),
       pick(n, 'Debian 13', 'Debian 13', 'Ubuntu 26.04'),
       timestamptz '2026-01-09 10:00Z' + n * interval '47 minutes', secret('root', id)
FROM rows_for('organisation', 5);

CREATE TABLE server_note (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server, note text, at timestamptz
);
-- The first three are text that a spreadsheet or a browser would like to run or to mangle.
INSERT INTO server_note
SELECT id, parent_id,
       pick(serial, '=1+1', '<iframe src="https://status.' || slug || '.example"></iframe>',
            E'Before a restart:\n1. drain "blue", then "green"\n2. wait',
            'Не перезавантажувати у п''ятницю', '每周日凌晨进行维护'), at
FROM rows_for('server', 1);

CREATE TABLE server_event (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server, event text, at timestamptz
);
INSERT INTO server_event
SELECT id, parent_id, pick(n, 'started', 'restarted', 'resized', 'moved', 'stopped'), at
FROM rows_for('server', 36);

CREATE TABLE volume (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    mount_point text, size_gb integer, encryption_key text
);
INSERT INTO volume
SELECT id, parent_id, pick(n, '/', '/srv'), n * n * 40, secret('volume', id)
FROM rows_for('server', 2);

CREATE TABLE snapshot (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    name text, size_gb numeric, taken_at timestamptz
);
INSERT INTO snapshot
SELECT id, parent_id, 'before-release-' || n, round(4 + spread(id, 3000) / 100.0, 2), at
FROM rows_for('server', 4);

CREATE TABLE image (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, architecture text, uploaded_at timestamptz
);
INSERT INTO image
SELECT id, parent_id, slug || '-base-' || n, pick(n, 'amd64', 'arm64'), at
FROM rows_for('organisation', 3);

CREATE TABLE startup_script (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, script text, environment jsonb
);
INSERT INTO startup_script
SELECT id, parent_id, pick(n, 'web', 'database'),
       E'#!/bin/sh\napt-get install -y ' || pick(n, 'nginx', 'postgresql'),
       jsonb_build_object('REGISTRY_PASSWORD', secret('registry', id), 'LICENCE', secret('licence', id))
FROM rows_for('organisation', 2);

CREATE TABLE console_visit (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    person_id bigint NOT NULL REFERENCES person, opened_at timestamptz, duration interval,
    access_token text
);
INSERT INTO console_visit
SELECT id, parent_id, actor(id), at, (2 + spread(id, 40)) * interval '1 minute', secret('console', id)
FROM rows_for('server', 4);

CREATE TABLE managed_database (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, engine text, replicas integer, created_at timestamptz
);
INSERT INTO managed_database
SELECT id, parent_id, slug || pick(n, '_shop', '_reports'), 'PostgreSQL 18', 2 - n, at
FROM rows_for('organisation', 2);

CREATE TABLE database_role (
    id bigint PRIMARY KEY, database_id bigint NOT NULL REFERENCES managed_database,
    name text, read_only boolean, password text
);
INSERT INTO database_role
SELECT id, parent_id, pick(n, 'app', 'analyst'), n = 2, secret('database', id)
FROM rows_for('managed_database', 2);

CREATE TABLE bucket (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, is_public boolean, size_bytes bigint
);
INSERT INTO bucket
SELECT id, parent_id, slug || pick(n, '-assets', '-uploads', '-logs'), n = 1,
       spread(id, 90000) * 1048573::bigint
FROM rows_for('organisation', 3);

CREATE TABLE bucket_access (
    id bigint PRIMARY KEY, bucket_id bigint NOT NULL REFERENCES bucket,
    permission text, created_at timestamptz, secret_key text
);
INSERT INTO bucket_access
SELECT id, parent_id, pick(n, 'read', 'write'), at, secret('bucket', id) FROM rows_for('bucket', 2);
