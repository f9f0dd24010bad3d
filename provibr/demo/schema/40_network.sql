CREATE TABLE network (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, addresses cidr
);
INSERT INTO network
SELECT id, parent_id, slug || pick(n, '-front', '-back'), format('10.%s.%s.0/24', parent_id, n)::cidr
FROM rows_for('organisation', 2);

CREATE TABLE ip_address (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    address inet, reverse_name text
);
INSERT INTO ip_address
SELECT id, parent_id,
       pick(n, '198.51.100.0', '2001:db8::')::inet + (id / 100000 * 50 + serial),
       'host' || serial || '.' || slug || '.example'
FROM rows_for('server', 2);

CREATE TABLE firewall (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, default_action text
);
INSERT INTO firewall
SELECT id, parent_id, slug || pick(n, '-public', '-internal'), 'drop' FROM rows_for('organisation', 2);

CREATE TABLE firewall_rule (
    id bigint PRIMARY KEY, firewall_id bigint NOT NULL REFERENCES firewall,
    protocol text, ports int4range, source cidr
);
INSERT INTO firewall_rule
SELECT id, parent_id, pick(n, 'tcp', 'tcp', 'udp'),
       pick(n, '[443,443]', '[22,22]', '[27015,27030]')::int4range,
       pick(n, '0.0.0.0/0', '203.0.113.0/24')::cidr
FROM rows_for('firewall', 3);

CREATE TABLE load_balancer (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, method text, health_path text
);
INSERT INTO load_balancer
SELECT id, parent_id, slug || '-www', 'least connections', '/health' FROM rows_for('organisation', 1);

CREATE TABLE domain (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, renews_on date, transfer_secret text
);
INSERT INTO domain
SELECT id, parent_id, slug || pick(n, '.example', '-shop.example'), at + interval '2 years',
       secret('domain', id)
FROM rows_for('organisation', 2);

CREATE TABLE dns_record (
    id bigint PRIMARY KEY, domain_id bigint NOT NULL REFERENCES domain,
    name text, type text, content text, ttl integer
);
INSERT INTO dns_record
SELECT id, parent_id, pick(n, '@', 'www', '@', '@'), pick(n, 'A', 'CNAME', 'MX', 'TXT'),
       pick(n, host(address(id)), slug || '.example.', '10 mail.' || slug || '.example.', 'v=spf1 mx -all'),
       3600
FROM rows_for('domain', 4);

CREATE TABLE certificate (
    id bigint PRIMARY KEY, domain_id bigint NOT NULL REFERENCES domain,
    valid_from timestamptz, valid_until timestamptz, private_key text
);
INSERT INTO certificate
SELECT id, parent_id, at, at + interval '90 days', secret('certificate', id) FROM rows_for('domain', 5);

CREATE TABLE vpn_peer (
    id bigint PRIMARY KEY, network_id bigint NOT NULL REFERENCES network,
    name text, last_seen_at timestamptz, preshared_key text
);
INSERT INTO vpn_peer
SELECT id, parent_id, slug || pick(n, '-office', '-home'), at, secret('vpn', id)
FROM rows_for('network', 2);

CREATE TABLE daily_traffic (
    id bigint PRIMARY KEY, server_id bigint NOT NULL REFERENCES server,
    day date, bytes_in bigint, bytes_out bigint
);
INSERT INTO daily_traffic
SELECT id, parent_id, date '2026-09-01' + n - 1, spread(id, 9000) * 104723::bigint,
       spread(id + 1, 9000) * 1048573::bigint
FROM rows_for('server', 90);
