CREATE TABLE organisation (
    id bigint PRIMARY KEY, name text NOT NULL, slug text NOT NULL UNIQUE, country text,
    created_at timestamptz NOT NULL, support_pin text
);
INSERT INTO organisation VALUES
    (1, 'Aurora Games', 'aurora', 'IT', '2026-01-05 09:14Z', secret('pin', 1)),
    (2, 'Boreal Books', 'boreal', 'FR', '2026-01-08 15:40Z', secret('pin', 2));

CREATE TABLE person (
    id bigint PRIMARY KEY, name text NOT NULL, email text NOT NULL UNIQUE, time_zone text,
    created_at timestamptz NOT NULL, password_hash text NOT NULL
);
INSERT INTO person
SELECT actor(id), pick(n, 'Owner of ', 'Member of ') || name,
       pick(n, 'owner@', 'member@') || slug || '.example',
       pick(serial + parent_id - 1, 'Europe/Rome', 'Europe/Kyiv', 'Europe/Paris'),
       created_at + n * interval '20 minutes', secret('password', id)
FROM rows_for('organisation', 2) JOIN (SELECT slug, name, created_at FROM organisation) AS o USING (slug);

CREATE TABLE membership (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    person_id bigint NOT NULL REFERENCES person, role text NOT NULL, joined_at timestamptz
);
INSERT INTO membership
SELECT r.id, parent_id, p.id, pick(n, 'owner', 'member'), p.created_at
FROM rows_for('organisation', 2) AS r JOIN person AS p ON p.id = actor(r.id);

CREATE VIEW member AS
SELECT m.id, m.organisation_id, p.name, p.email, m.role, m.joined_at
FROM membership AS m LEFT JOIN person AS p ON p.id = m.person_id;

CREATE TABLE invitation (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    email text, role text, sent_at timestamptz, token text
);
INSERT INTO invitation
SELECT id, parent_id, pick(n, 'accounts@', 'oncall@') || slug || '.example', 'member', at,
       secret('invitation', id)
FROM rows_for('organisation', 2);

CREATE TABLE team (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, modules text[]
);
INSERT INTO team
SELECT id, parent_id, pick(n, 'Operations', 'Developers'),
       pick(n, '{servers,agents,hardware}', '{servers,automations}')::text[]
FROM rows_for('organisation', 2);

CREATE TABLE team_member (
    id bigint PRIMARY KEY, team_id bigint NOT NULL REFERENCES team,
    person_id bigint NOT NULL REFERENCES person, added_at timestamptz
);
INSERT INTO team_member SELECT id, parent_id, actor(id), at FROM rows_for('team', 2);

CREATE TABLE single_sign_on (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    issuer text, enforced boolean, client_secret text
);
INSERT INTO single_sign_on
SELECT id, parent_id, 'https://id.' || slug || '.example', false, secret('sso', id)
FROM rows_for('organisation', 1);

CREATE TABLE api_client (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    name text, scopes text[], last_used_at timestamptz, token_hash text
);
INSERT INTO api_client
SELECT id, parent_id, slug || pick(n, '-deploy', '-terraform', '-reports'),
       pick(n, '{servers:write}', '{servers:write,dns:write}', '{billing:read}')::text[], at,
       secret('api', id)
FROM rows_for('organisation', 3);

CREATE TABLE audit_event (
    id bigint PRIMARY KEY, organisation_id bigint NOT NULL REFERENCES organisation,
    person_id bigint NOT NULL REFERENCES person, action text, details jsonb, at timestamptz
);
INSERT INTO audit_event
SELECT id, parent_id, actor(id),
       pick(n, 'server.restart', 'firewall.update', 'dns.update', 'backup.restore', 'team.update'),
       jsonb_build_object('via', pick(n, 'console', 'api', 'console'), 'project', slug || '-live'), at
FROM rows_for('organisation', 240);

CREATE TABLE sign_in (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    at timestamptz, address inet, browser text, succeeded boolean
);
INSERT INTO sign_in
SELECT id, person_id, at, address(id), pick(n, 'Firefox on Linux', 'Safari on iOS'), n % 11 > 0
FROM rows_for_people(48);

CREATE TABLE device (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    name text, last_seen_at timestamptz, session_token text
);
INSERT INTO device
SELECT id, person_id, pick(n, 'Work laptop', 'Phone'), at, secret('device', id)
FROM rows_for_people(2);

CREATE TABLE second_factor (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    method text, added_at timestamptz, totp_secret text, recovery_codes text[]
);
INSERT INTO second_factor
SELECT id, person_id, 'authenticator app', at, secret('totp', id),
       ARRAY[secret('recovery', id), secret('spare', id)]
FROM rows_for_people(1);

CREATE TABLE ssh_identity (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    name text, algorithm text, added_at timestamptz
);
INSERT INTO ssh_identity
SELECT id, person_id, pick(n, 'laptop', 'bastion'), 'ssh-ed25519', at FROM rows_for_people(2);

CREATE TABLE preference (
    person_id bigint PRIMARY KEY REFERENCES person, theme text, weekly_report boolean
);
INSERT INTO preference SELECT id, pick(id, 'system', 'dark'), id % 2 = 1 FROM person;

CREATE TABLE consent (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    purpose text, given boolean, decided_at timestamptz
);
INSERT INTO consent
SELECT id, person_id, pick(n, 'product news', 'usage statistics'), n = 1, at FROM rows_for_people(2);

CREATE TABLE notification (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    message text, sent_at timestamptz, read_at timestamptz
);
INSERT INTO notification
SELECT id, person_id,
       pick(n, 'A certificate was renewed', 'Maintenance is planned', 'A monitor is up again'),
       at, CASE WHEN n < 11 THEN at + interval '3 hours' END
FROM rows_for_people(12);

-- Only the notes about person 4 are filled in, so everyone else's export needs no review.
CREATE TABLE support_call (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person,
    topic text, at timestamptz, note text
);
INSERT INTO support_call
SELECT id, person_id,
       CASE WHEN person_id = 4 AND n = 3 THEN 'Call back from the night-shift lead'
            ELSE pick(n, 'Lost phone', 'Slow restore', 'Question on an invoice') END, at,
       CASE WHEN person_id = 4 THEN pick(n,
           'Reset the second factor after a video call.',
           'The night-shift lead missed the alert, being off sick. Reach them on +33 1 99 00 12 34.',
           'Explained the invoice. We would go down to 40% off before losing this account.') END
FROM rows_for_people(3);

CREATE TABLE password_reset (
    id bigint PRIMARY KEY, person_id bigint NOT NULL REFERENCES person, token text
);
INSERT INTO password_reset SELECT id, person_id, secret('reset', id) FROM rows_for_people(1);

-- Readers need no account, and are known only by their address.
CREATE TABLE newsletter_subscription (
    id bigint PRIMARY KEY, email text NOT NULL, topic text, subscribed_at timestamptz,
    unsubscribe_token text
);
CREATE INDEX ON newsletter_subscription (lower(email));
INSERT INTO newsletter_subscription VALUES
    (1, 'Reader@newsletter.example', 'Product news', '2026-02-03 10:12Z', secret('newsletter', 1)),
    (2, 'reader@newsletter.example', 'Status reports', '2026-04-21 18:40Z', secret('newsletter', 2)),
    (3, 'other@newsletter.example', 'Product news', '2026-05-02 07:55Z', secret('newsletter', 3));
