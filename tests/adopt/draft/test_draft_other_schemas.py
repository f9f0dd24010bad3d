"""Habits of applications that declare no keys, or have no English names. User 1 is the subject."""

import tomllib

import pytest

from tests.support.deciding import deciding
from tests.support.drafting import USERS, bodies


def exported(host, schema):
    """The rows by table of a draft that holds no STRANGER and no SECRET."""
    host.execute(USERS + schema)
    text = host.draft("user=users")
    host.counts(text)
    return host.rows(text)


def test_a_role_is_found_wherever_the_name_puts_it(host):
    schema = """
        CREATE TABLE posts (post_author bigint, body text);
        CREATE TABLE carts (buyer_id int, assigned_to_id int, fk_user_valid int, body text);
        CREATE TABLE messages (useridfrom int, useridto int, body text);
        CREATE TABLE charges (user_customer_id int, body text);
        INSERT INTO charges VALUES (1, 'STRANGER');
        CREATE TABLE prices (price_from int, body text);
        INSERT INTO posts VALUES (1, 'mine'), (2, 'STRANGER');
        INSERT INTO carts VALUES (1, 2, 2, 'mine'), (2, 1, 1, 'STRANGER');
        INSERT INTO messages VALUES (1, 2, 'sent'), (2, 1, 'received'), (2, 2, 'STRANGER');
        INSERT INTO prices VALUES (1, 'STRANGER')"""
    rows = exported(host, schema)
    assert bodies(rows) == {"posts": ["mine"], "carts": ["mine"], "messages": ["sent"]}
    assert rows["carts"] == [{"buyer_id": 1, "body": "mine"}]


@pytest.mark.long
def test_a_purchase_keeps_its_parts_though_a_type_could_name_the_user(host):
    schema = """
        CREATE TABLE orders (id int PRIMARY KEY, user_id int);
        CREATE TABLE variants (id int PRIMARY KEY);
        CREATE TABLE payments (order_id int, source_id int, source_type text, body text);
        CREATE TABLE line_items (order_id int, variant_id int, body text);
        INSERT INTO orders VALUES (5, 1), (6, 2);
        INSERT INTO payments VALUES (5, 9, 'Card', 'mine'), (6, 1, 'Card', 'STRANGER');
        INSERT INTO line_items VALUES (5, 1, 'mine'), (6, 1, 'STRANGER')"""
    assert bodies(exported(host, schema)) == {"payments": ["mine"], "line_items": ["mine"]}


def test_what_operators_changed_and_visitors_left_stays_out(host):
    schema = """
        CREATE TABLE audit_logs (user_id int, entity_id int, entity_type text, entity_name text);
        CREATE TABLE cms_modellogentry (user_id int, object_id int, object_type text, label text);
        INSERT INTO cms_modellogentry VALUES (1, 2, 'Customer', 'STRANGER');
        CREATE TABLE blocked_ips (user_id int, body text);
        CREATE TABLE sites (id int PRIMARY KEY, user_id int);
        CREATE TABLE site_sessions (site_id int, browser text);
        CREATE TABLE site_images (site_id int, body text);
        CREATE TABLE calls (user_id int, to_number text, mother_name text, body text);
        INSERT INTO audit_logs VALUES (1, 2, 'Customer', 'STRANGER');
        INSERT INTO blocked_ips VALUES (1, 'STRANGER'); INSERT INTO sites VALUES (1, 1);
        INSERT INTO site_sessions VALUES (1, 'STRANGER');
        INSERT INTO site_images VALUES (1, 'mine');
        INSERT INTO calls VALUES (1, 'STRANGER', 'STRANGER', 'mine')"""
    assert bodies(exported(host, schema)) == {"calls": ["mine"]}
    with deciding(host.url, host.draft("user=users"), sample=False) as session:
        session.answer("table:site_images", "include")
        text = session.finish()
    assert host.counts(text) == {"users": 1, "sites": 1, "site_images": 1, "calls": 1}


def test_secrets_that_only_their_neighbours_give_away(host):
    held = {
        "spawners": "state text, name varchar(255)",
        "email_changes": "uuid text, expires_at date, used_at date",
        "shared_files": "slug text",
        "invoices": "hosted_url text",
        "calendars": "ics_url text",
        "sent_emails": "body_html text",
        "security_questions": "answer text",
        "edits": "oldvalue text",
        "desks": "settings_pickled text",
        "konten": "kennwort text",
    }
    kept = {
        "orders": "state varchar(20), name varchar(255)",
        "tickets": "state text, name text",
        "places": "state text, city varchar(80)",
        "wallets": "uuid text, expires_at date, consumed_credits int",
    }
    schema = "".join(
        f"CREATE TABLE {table} (user_id int, {columns}); INSERT INTO {table} VALUES (1, '{value}');"
        for tables, value in ((held, "SECRET"), (kept, "mine"))
        for table, columns in tables.items()
    )
    rows = exported(host, schema)
    assert {table for table, (row,) in rows.items() if "mine" in row.values()} == kept.keys()
    assert rows.keys() > held.keys()


def test_a_table_with_a_loose_tie_is_a_question_and_no_exclusion(host):
    host.execute("""
        CREATE TABLE kunden (kunden_nr int PRIMARY KEY, vorname text, nachname text);
        CREATE TABLE mitarbeiter (id int PRIMARY KEY, vorname text, nachname text);
        CREATE TABLE anschriften (kunde int, ort text);
        CREATE TABLE bestellungen (bestell_nr int PRIMARY KEY, kunden_nr int);
        CREATE TABLE posten (bestell_nr int, menge int);
        CREATE TABLE repositories (id int PRIMARY KEY, kunden_nr int);
        CREATE TABLE mirrors (repo_id int);
        CREATE TABLE forks (repository_from_id int);
        CREATE TABLE orders (id int PRIMARY KEY, kunden_nr int);
        CREATE TABLE farben (id int PRIMARY KEY, "order" int, sort_order int)""")
    text = host.draft("user=kunden")
    assert host.impersonal(text) == {"farben"}
    live = {"kunden", "bestellungen", "posten", "repositories", "orders"}
    assert tomllib.loads(text)["section"].keys() == live


@pytest.mark.long
def test_rows_show_secrets_and_strangers_under_any_name(host):
    host.execute("""
        CREATE VIEW n AS SELECT n, md5(n::text) AS azar FROM generate_series(1, 8) n;
        CREATE TABLE socios (id int PRIMARY KEY, correo text);
        INSERT INTO socios SELECT n, n || '@example.com' FROM n;
        CREATE TABLE cosas (socio_id int, ficha text, enlace text, php text, fila text, web text);
        INSERT INTO cosas SELECT n, azar::uuid, 'https://example.com/p/' || azar,
          'a:1:{s:8:"password";s:6:"SECRET";}', 'STRANGER, ' || n || '@example.org',
          'https://example.com/pagina/' || n FROM n;
        CREATE TABLE ajustes (socio_id int, nombre text, contenido text);
        INSERT INTO ajustes VALUES (1, 'tema', 'oscuro'), (1, 'smtp_password', 'SECRET');
        CREATE TABLE favoritos (dueno int); INSERT INTO favoritos SELECT n FROM n;
        CREATE TABLE tarifas (importe int); INSERT INTO tarifas SELECT 5 * n FROM n""")
    text = host.draft("user=socios", sample=True)
    host.counts(text)
    assert host.rows(text)["cosas"] == [{"socio_id": 1, "web": "https://example.com/pagina/1"}]
    assert host.impersonal(text, sample=True) == {"tarifas"}
