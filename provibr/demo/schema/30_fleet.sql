CREATE TABLE agent (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    version text, clock_offset_ms integer, enrolled_at timestamptz, enrolment_token text
);
INSERT INTO agent
SELECT id, parent_id, '4.6.0', spread(id, 60) - 40, at, secret('agent', id)
FROM rows_for('server', 1);

CREATE TABLE agent_update (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    version text, installed_at timestamptz
);
INSERT INTO agent_update SELECT id, parent_id, '4.' || n || '.0', at FROM rows_for('server', 6);

CREATE TABLE agent_command (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    command text, exit_status integer, ran_at timestamptz
);
INSERT INTO agent_command
SELECT id, parent_id, pick(n, 'apt-get upgrade -y', 'systemctl reload nginx', 'df -h'),
       (spread(id, 20) = 0)::integer, at
FROM rows_for('server', 30);

CREATE TABLE installed_package (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    name text, version text, update_available boolean
);
INSERT INTO installed_package
SELECT id, parent_id, pick(n, 'nginx', 'openssl', 'curl', 'git', 'rsync', 'chrony'),
       pick(n, '1.26.3', '3.5.1', '8.14.1', '2.47.3', '3.4.1', '4.6.1'), spread(id, 5) = 0
FROM rows_for('server', 6);

CREATE TABLE machine (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, model text, rack text, rented_on date, bmc_password text
);
INSERT INTO machine
SELECT id, parent_id, slug || '-metal-' || n, pick(n, '1U, 32 cores', '2U, 64 cores'),
       'mil1-r' || (10 + spread(id, 30)), date '2026-01-09', secret('bmc', id)
FROM rows_for('organisation', 2);

CREATE TABLE machine_part (
    id bigint PRIMARY KEY, machine_id bigint NOT NULL REFERENCES machine,
    part text, serial_number text
);
INSERT INTO machine_part
SELECT id, parent_id, pick(n, 'NVMe 3.84 TB', 'NVMe 3.84 TB', 'DDR5 128 GB', 'Power supply 800 W'),
       upper(left(md5('part' || id), 12))
FROM rows_for('machine', 4);

CREATE TABLE machine_repair (
    id bigint PRIMARY KEY, machine_id bigint NOT NULL REFERENCES machine,
    work text, finished_at timestamptz, technician text
);
INSERT INTO machine_repair
SELECT id, parent_id, pick(serial, 'Replaced a fan', 'Updated the firmware', 'Replaced a disk'), at,
       'Technician ' || (1 + spread(id, 9))
FROM rows_for('machine', 2);

CREATE TABLE power_reading (
    id bigint PRIMARY KEY, machine_id bigint NOT NULL REFERENCES machine, day date, kwh numeric
);
INSERT INTO power_reading
SELECT id, parent_id, date '2026-09-01' + n - 1, round(6 + spread(id, 4000) / 1000.0, 3)
FROM rows_for('machine', 90);
