CREATE TABLE monitor (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    target text, every interval
);
INSERT INTO monitor
SELECT id, parent_id, 'https://' || pick(n, 'www.', 'api.', 'shop.') || slug || '.example/', '1 minute'
FROM rows_for('organisation', 3);

CREATE TABLE monitor_hour (
    monitor_id bigint REFERENCES monitor, hour timestamptz,
    probes integer, failures integer, median_ms numeric, PRIMARY KEY (monitor_id, hour)
);
INSERT INTO monitor_hour
SELECT parent_id, timestamptz '2026-11-01 00:00Z' + (n - 1) * interval '1 hour', 60,
       (spread(id, 97) = 0)::integer * 3, round(38 + spread(id, 900) / 10.0, 1)
FROM rows_for('monitor', 720);

CREATE TABLE monitor_limit (
    organisation_id bigint PRIMARY KEY REFERENCES organisation,
    monitors integer, shortest_interval interval, probes_a_month integer
);
INSERT INTO monitor_limit SELECT id, 50 / id, '30 seconds', 2000000 / id FROM organisation;

CREATE TABLE probe_dispatch (
    id bigint PRIMARY KEY, monitor_id bigint NOT NULL REFERENCES monitor, sent_at timestamptz
);
INSERT INTO probe_dispatch
SELECT id, parent_id, timestamptz '2026-11-30 23:00Z' + (n - 1) * interval '1 minute'
FROM rows_for('monitor', 60);

CREATE TABLE probe_attempt (
    id bigint PRIMARY KEY, dispatch_id bigint NOT NULL REFERENCES probe_dispatch,
    prober text, elapsed_ms integer
);
INSERT INTO probe_attempt
SELECT id, parent_id, pick(serial, 'prober-mil1', 'prober-par1'), 30 + spread(id, 120)
FROM rows_for('probe_dispatch', 1);

CREATE TABLE scheduler_tick (at timestamptz PRIMARY KEY, dispatched integer);
INSERT INTO scheduler_tick SELECT sent_at, count(*) FROM probe_dispatch GROUP BY 1 ORDER BY 1;

CREATE TABLE incident (
    id bigint PRIMARY KEY, monitor_id bigint NOT NULL REFERENCES monitor,
    cause text, began_at timestamptz, ended_at timestamptz
);
INSERT INTO incident
SELECT id, parent_id, pick(serial, 'Timed out', 'HTTP 502', 'Connection refused'), at,
       at + (2 + spread(id, 30)) * interval '1 minute'
FROM rows_for('monitor', 4);

CREATE TABLE alert_channel (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    kind text, settings jsonb
);
INSERT INTO alert_channel
SELECT id, parent_id, pick(n, 'chat', 'pager'),
       jsonb_build_object('to', slug || pick(n, '-alerts', '-oncall'), 'api_key', secret('alert', id))
FROM rows_for('organisation', 2);

CREATE TABLE status_page (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    address text, heading text
);
INSERT INTO status_page
SELECT id, parent_id, pick(n, 'status.', 'stan.', 'zhuangtai.') || slug || '.example',
       pick(n, 'Service status', 'Стан сервісів', '服务状态')
FROM rows_for('organisation', 3);
