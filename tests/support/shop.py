"""A small host. User 1 is the owner, 2 a stranger; both are in organisation 1."""

SCHEMA = """
CREATE TABLE orgs (id int PRIMARY KEY, name text);
CREATE TABLE users (
  id int PRIMARY KEY, org_id int REFERENCES orgs, name text, password text, settings jsonb);
CREATE TABLE orders (
  id int PRIMARY KEY, user_id int REFERENCES users, item text, price numeric, at timestamptz);
CREATE INDEX ON orders (user_id, id);
CREATE TABLE notes (id int PRIMARY KEY, user_id int REFERENCES users, body text);
CREATE TABLE probes (id int PRIMARY KEY);
COMMENT ON COLUMN orders.price IS 'STRANGER to the catalog: a remark for developers.';

INSERT INTO orgs VALUES (1, 'First organisation');
INSERT INTO users VALUES
  (1, 1, 'Owner', 'SECRET-1', '{"theme": "dark", "api_key": "SECRET-2"}'),
  (2, 1, 'STRANGER', 'SECRET-3', '{}');
INSERT INTO orders
SELECT n, CASE WHEN n <= 5 THEN 1 ELSE 2 END,
       CASE WHEN n <= 5 THEN 'VALUE-' || n ELSE 'STRANGER-' || n END, n * 1.10, '2026-01-01Z'
FROM generate_series(8, 1, -1) n;
INSERT INTO notes VALUES (1, 1, 'VALUE-note'), (2, 2, 'STRANGER-note');

-- Section notes waits here while a test holds Site.gate().
CREATE FUNCTION gate() RETURNS boolean LANGUAGE sql VOLATILE
AS 'SELECT pg_advisory_xact_lock_shared(1); SELECT true';
"""

CATALOG = """
[subject.user]
table = "users"
key = "id"
label = "name"
title = { en = "Your account", it = "Il tuo account" }

[subject.org]
table = "orgs"
key = "id"

[section.organisation]
table = "orgs"
columns = ["id", "name"]
rows.org = "id = :subject"

[section.profile]
title = "Your profile"
origin = "provided"
table = "users"
columns = ["id", "org_id", "name", "settings"]
rows.user = "id = :subject"
skip.org = "Members export their own profiles."
omit.password = "A credential."
mask.settings = { as = "settings - 'api_key'", reason = "Holds a credential." }

[section.notes]
table = "notes"
columns = ["id", "user_id", "body"]
rows.user = "user_id = :subject AND gate()"

[section.orders]
title = { en = "Your orders", it = "I tuoi ordini" }
description = "What you bought."
describe.price = { en = "In euros.", it = "In euro." }
origin = "observed"
table = "orders"
columns = ["id", "user_id", "item", "price", "at"]
rows.user = "user_id = :subject"

[exclude.probes]
reason = { en = "One row per probe that we sent.", it = "Una riga per ogni sonda." }
decided = 2026-01-15
reconsider_if = "An invoice rests on them."
"""
WITH_ATTACHMENTS = CATALOG.replace('table = "notes"', 'table = "notes"\nattachments = "body"')
