"""`provibr draft` with rows. Users 1 to 8 are customers, 9 is staff, and 1 is the subject."""

import re

import pytest

from provibr.adopt.decide.removal import forget_column
from provibr.adopt.draft import draft
from provibr.catalog.load import parse_catalog
from tests.support.deciding import deciding
from tests.support.drafting import Host, bodies

SHOP = """
CREATE FUNCTION whose(int) RETURNS text RETURN CASE $1 WHEN 1 THEN 'mine' ELSE 'STRANGER' END;
CREATE VIEW eight AS SELECT n FROM generate_series(1, 8) n;
CREATE TABLE users (id int PRIMARY KEY, email text);
INSERT INTO users SELECT n, 'user' || n || '@example.com' FROM generate_series(1, 9) n;
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, body text);
INSERT INTO orders SELECT 9 - n, n, whose(n) FROM eight;
"""


def drafted(host, schema):
    host.execute(SHOP + schema)
    text = host.draft("user=users", sample=True)
    assert not re.search("STRANGER|SECRET|mine|example.com", text)
    host.counts(text)
    return text


def test_parents_that_one_subject_has_alone_and_children_behind_any_name(host):
    schema = """
        CREATE TABLE wrappings (id int PRIMARY KEY, body text);
        CREATE TABLE depots (id int PRIMARY KEY, body text DEFAULT 'STRANGER');
        CREATE TABLE products (id int PRIMARY KEY, body text DEFAULT 'STRANGER');
        CREATE TABLE addresses (id int PRIMARY KEY, body text DEFAULT 'STRANGER');
        INSERT INTO wrappings SELECT n, whose(n) FROM eight;
        INSERT INTO depots SELECT n FROM eight; INSERT INTO addresses VALUES (1);
        INSERT INTO products SELECT generate_series(1, 50);
        ALTER TABLE orders ADD w int REFERENCES wrappings, ADD d int REFERENCES depots,
          ADD p int REFERENCES products, ADD pickup_address_id int DEFAULT 1 REFERENCES addresses;
        UPDATE orders SET w = user_id, d = least(user_id, 7), p = user_id;
        CREATE TABLE stamps (whence int REFERENCES orders, body text);
        INSERT INTO stamps SELECT id, body FROM orders;
        CREATE TABLE swaps (whence int REFERENCES orders, whither int REFERENCES orders, body text);
        INSERT INTO swaps SELECT n, 9 - n, 'STRANGER' FROM eight;
        CREATE TABLE samples (whence int REFERENCES orders, body text);
        INSERT INTO samples SELECT nullif(n, 1), 'STRANGER' FROM eight"""
    found = bodies(host.rows(drafted(host, schema)))
    assert found == {"orders": ["mine"], "wrappings": ["mine"], "stamps": ["mine"]}
    assert bodies(host.rows(host.draft("user=users"))) == {"orders": ["mine"]}


def test_guessed_links_are_confirmed_dropped_or_found_and_staff_are_seen(host):
    schema = """
        CREATE TABLE chats (user_id int, body text DEFAULT 'STRANGER');
        INSERT INTO chats SELECT n * 1000 FROM eight UNION SELECT 1;
        CREATE TABLE pings (order_id int); INSERT INTO pings SELECT n + 100 FROM eight;
        CREATE TABLE carts (id uuid PRIMARY KEY, user_id int);
        INSERT INTO carts SELECT md5(n::text)::uuid, n FROM eight;
        CREATE TABLE things (whence uuid, body text);
        INSERT INTO things SELECT id, whose(user_id) FROM carts;
        CREATE TABLE remarks (order_id int REFERENCES orders, user_id int, body text);
        INSERT INTO remarks SELECT n, 9, 'STRANGER' FROM eight;
        CREATE TABLE cheers (order_id int REFERENCES orders, user_id int, body text);
        INSERT INTO cheers SELECT n, n, whose(n) FROM eight"""
    text = drafted(host, schema)
    assert bodies(host.rows(text)) == {"orders": ["mine"], "things": ["mine"], "cheers": ["mine"]}
    assert host.counts(text, id="9").keys().isdisjoint({"remarks", "pings"})
    assert host.about(text, "pings", sample=True)["answers"][0] == "exclude"
    assert "it names a few people, as if staff" in str(host.about(text, "remarks", sample=True))


def test_polymorphic_types_are_read_and_followed_to_the_subjects_rows(host):
    schema = """
        CREATE TABLE teams (id int PRIMARY KEY); INSERT INTO teams VALUES (1), (8);
        CREATE TABLE clips (record_type text, record_id int, body text);
        INSERT INTO clips VALUES ('Shop::User', 1, 'mine'), ('Shop::Order', 8, 'mine'),
          ('Shop::Order', 1, 'STRANGER'), ('Shop::User', 8, 'STRANGER'), ('Team', 1, 'STRANGER');
        CREATE TABLE logos (owner_type text, owner_id int);
        INSERT INTO logos VALUES ('Team', 1)"""
    text = drafted(host, schema)
    assert bodies(host.rows(text)) == {"orders": ["mine"], "clips": ["mine", "mine"]}
    assert host.about(text, "logos", sample=True)["recommended"] == "exclude"


def test_values_hold_a_column_back_or_release_it(host):
    schema = """
        CREATE TABLE mails (user_id int, subject text, body_text text, body_html text, ref text,
          copy text, sizes jsonb, account jsonb, unseen jsonb, api_token text, state text);
        INSERT INTO mails SELECT n, 'Hello', 'See https://shop.test/reset/SECRET-0123456789-' || n,
          NULL, md5(n::text), 'To user' || n + 1 || '@example.com', '{"shoe": 42}',
          '{"auth": "SECRET"}', NULL, 'SECRET-2026-' || n, '{"pin": "SECRET"}' FROM eight;
        CREATE TABLE options (user_id int, name text, value text);
        INSERT INTO options SELECT n, 'mail_password', 'SECRET' FROM eight"""
    sections = parse_catalog(drafted(host, schema)).sections
    assert sections["mails"].columns == ["user_id", "subject", "sizes"]
    assert list(sections["mails"].omit) == ["api_token"]
    assert sections["options"].columns == ["user_id", "name"]


def test_rows_tied_by_address_are_suggested_and_never_live(host):
    schema = """
        ALTER TABLE orders ADD contact text;
        INSERT INTO orders VALUES (20, NULL, 'as a guest', 'User1@example.com'),
          (21, NULL, 'STRANGER', 'guest@example.com'), (22, NULL, 'STRANGER', '');
        UPDATE orders SET contact = 'user1@example.com' WHERE user_id = 2;
        UPDATE users SET email = '' WHERE id = 9;
        CREATE TABLE signups (x text, body text);
        INSERT INTO signups VALUES ('user1@example.com', 'signed up')"""
    text = drafted(host, schema)
    assert bodies(host.rows(text)) == {"orders": ["mine"]}
    accepted = host.include_all(text, sample=True)
    assert bodies(host.rows(accepted)) == {
        "orders": ["mine", "as a guest"],
        "signups": ["signed up"],
    }
    assert bodies(host.rows(accepted, id="9")) == {}


def test_attachments_and_lookups_into_tables_about_no_person(host):
    schema = """
        CREATE TABLE products (id int PRIMARY KEY, name text);
        CREATE TABLE pickers (id int PRIMARY KEY, name text);
        CREATE TABLE lists (id int PRIMARY KEY, user_id int, name text);
        INSERT INTO products VALUES (1, 'Teapot'); INSERT INTO pickers VALUES (1, 'Pat Smith');
        INSERT INTO lists VALUES (1, 2, 'STRANGER');
        ALTER TABLE orders ADD product_id int DEFAULT 1, ADD picker_id int DEFAULT 1,
          ADD list_id int DEFAULT 1, ADD shown text DEFAULT 'bill.pdf', ADD bill text;
        UPDATE orders SET bill = 'bills/' || id || '.pdf'"""
    text = drafted(host, schema)
    orders = parse_catalog(text).sections["orders"]
    assert (orders.paths, list(orders.lookup)) == (["bill"], ["product_id"])
    assert host.rows(text)["orders"][0]["product_name"] == "Teapot"


def test_a_parent_gets_the_label_that_people_know_it_by(host):
    schema = """
        CREATE TABLE invoices (id int PRIMARY KEY, user_id int REFERENCES users, invoice_no text);
        CREATE TABLE lines (
          id int PRIMARY KEY, name text, order_id int NOT NULL REFERENCES orders,
          invoice_id int REFERENCES invoices)"""
    sections = parse_catalog(text := drafted(host, schema)).sections
    labels = {name: section.label for name, section in sections.items() if section.label}
    assert labels == {"invoices": "invoice_no", "orders": "id"}
    with deciding(host.url, text) as session:
        editor = session.round.editors[0]
        forget_column(editor, "invoices", "invoice_no")
        assert parse_catalog(str(editor.document)).sections["invoices"].label is None


def test_attachments_in_several_columns_and_in_lists(host):
    schema = """
        ALTER TABLE orders ADD bill text, ADD photos text[], ADD scans jsonb, ADD tags text[];
        UPDATE orders SET bill = 'bills/' || id || '.pdf', tags = '{a,b}',
          photos = ARRAY['photos/no ' || id || '.jpg', 'photos/box.jpg'],
          scans = jsonb_build_array('scans/' || id || '.png')"""
    orders = parse_catalog(drafted(host, schema)).sections["orders"]
    assert orders.paths == ["bill", "photos", "scans"]


def test_a_schema_with_no_english_in_it(host):
    host.execute("""
        CREATE FUNCTION di(int) RETURNS text RETURN CASE $1 WHEN 1 THEN 'mio' ELSE 'STRANGER' END;
        CREATE VIEW otto AS SELECT n FROM generate_series(1, 8) n;
        CREATE TABLE utenti (codice int PRIMARY KEY, posta text, parola text);
        CREATE TABLE dipendenti (codice int PRIMARY KEY, nome text, posta text);
        CREATE TABLE recapiti (codice int PRIMARY KEY, via text);
        CREATE TABLE merci (codice int PRIMARY KEY, nome text);
        CREATE TABLE ordini (codice int PRIMARY KEY, acquirente int REFERENCES utenti,
          consegna int REFERENCES recapiti, addetto int REFERENCES dipendenti, testo text);
        CREATE TABLE righe (testata int REFERENCES ordini, cosa int REFERENCES merci, testo text);
        CREATE TABLE appunti (chi int REFERENCES utenti, su int REFERENCES ordini, testo text);
        CREATE TABLE avvisi (chi int REFERENCES utenti, testo text);
        CREATE TABLE accessi (chi int REFERENCES utenti, gettone text);
        CREATE TABLE rubrica (chi int REFERENCES utenti, posta text);
        CREATE TABLE allegati (tipo_cosa text, numero_cosa int, percorso text);
        INSERT INTO utenti SELECT n, n || '@esempio.it', '$2b$12$SECRET' || repeat(n::text, 47)
          FROM otto;
        INSERT INTO dipendenti VALUES (1, 'STRANGER', 'a@ditta.it'), (2, 'STRANGER', 'b@ditta.it');
        INSERT INTO recapiti SELECT n, di(n) FROM otto; INSERT INTO merci VALUES (1, 'Teiera');
        INSERT INTO ordini SELECT 9 - n, n, n, 1 + n % 2, di(n) FROM otto;
        INSERT INTO righe SELECT codice, 1, testo FROM ordini;
        INSERT INTO appunti SELECT 1, n, 'STRANGER' FROM otto;
        INSERT INTO avvisi SELECT 1, 'STRANGER' FROM otto;
        INSERT INTO accessi SELECT n, md5(n::text) FROM otto;
        INSERT INTO rubrica SELECT n, 'STRANGER' || n || '@altrove.it' FROM otto;
        INSERT INTO allegati VALUES ('Utente', 1, 'a/mio.pdf'), ('Ordine', 8, 'b/mio.pdf'),
          ('Ordine', 1, 'c/STRANGER.pdf')""")
    text = host.draft("utente=utenti", sample=True)
    once = dict.fromkeys(["utenti", "ordini", "righe", "recapiti", "accessi"], 1)
    assert host.counts(text, "utente") == once | {"allegati": 2}
    catalog = parse_catalog(text)
    assert catalog.subjects["utente"].label == "posta"
    assert catalog.sections["accessi"].columns == ["chi"]
    assert catalog.sections["ordini"].title == "Ordini"
    assert "addetto" not in catalog.sections["ordini"].columns
    assert host.impersonal(text, sample=True) == {"merci"}


def test_only_a_sample_reads_rows_and_it_says_what_it_could_not_read(host):
    host.execute(SHOP + "CREATE ROLE no_rows LOGIN")
    blind = Host(host.url.replace("postgres@", "no_rows@"))
    assert blind.draft("user=users") == host.draft("user=users")
    with blind.connect() as connection:
        text, (unread,) = draft(connection, ["user=users"], sample=True)
    assert re.search("Judged by names alone, because the role lacks a grant.*orders, users", unread)
    assert host.counts(text) == {"users": 1, "orders": 1}


def test_staff_are_seen_among_customers_and_on_rows_that_only_an_address_ties(host):
    schema = """
        CREATE TABLE cases (id int PRIMARY KEY, contact text);
        INSERT INTO cases SELECT id, email FROM users WHERE id < 9;
        CREATE TABLE entries (case_id int NOT NULL REFERENCES cases, user_id int REFERENCES users);
        INSERT INTO entries SELECT n, n FROM eight UNION SELECT n, 9 FROM eight"""
    text = drafted(host, schema)
    assert "entries" not in host.counts(text, id="9")
    assert "as if staff" in str(host.about(text, "entries", sample=True))


@pytest.mark.parametrize("key", ["n", "md5(n::text)::uuid"])
def test_a_key_that_is_kept_as_text_is_looked_up_by_its_index(host, key):
    host.execute(f"""
        CREATE TABLE users AS SELECT {key} AS id FROM generate_series(1, 9000) n;
        CREATE TABLE visits AS SELECT n AS id, {key}::text AS user_id
        FROM generate_series(90, 9000, 90) n UNION ALL SELECT 0, '99999999999999999999';
        ALTER TABLE users ADD PRIMARY KEY (id); ALTER TABLE visits ADD PRIMARY KEY (id); ANALYZE
    """)
    with host.connect() as connection:
        # As with a million users, their keys do not fit in memory.
        connection.execute("SET work_mem = '64kB'")
        draft(connection, ["user=users"], None, sample=True)
        read = "SELECT * FROM pg_stat_xact_user_tables WHERE relname = 'users'"
        users = connection.execute(read).fetchone()
    assert users["seq_tup_read"] < 10 * 9000 and users["idx_tup_fetch"] >= 100
