"""Judgement from names and keys alone. User 1 is the subject."""

import tomllib

from provibr.catalog.load import parse_catalog
from provibr.catalog.names import TableName
from tests.support.drafting import USERS, counts


def test_a_declared_key_beats_a_name(host):
    schema = """
        CREATE TABLE edits (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE batons (id int PRIMARY KEY, edit_id int NOT NULL REFERENCES edits);
        CREATE TABLE pages (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE page_texts (page_id int, baton_id int NOT NULL REFERENCES batons, body text);
        CREATE TABLE current_maps (id int PRIMARY KEY, edit_id int REFERENCES edits);
        CREATE TABLE maps (map_id int, version int, edit_id int NOT NULL REFERENCES edits,
          body text, PRIMARY KEY (map_id, version));
        INSERT INTO edits VALUES (1, 1), (2, 2); INSERT INTO batons VALUES (2, 2);
        INSERT INTO pages VALUES (1, 1); INSERT INTO page_texts VALUES (1, 2, 'STRANGER');
        INSERT INTO current_maps VALUES (7, 1);
        INSERT INTO maps VALUES (7, 1, 2, 'STRANGER'), (7, 2, 1, 'mine')"""
    found = counts(host, schema)
    assert found["maps"] == 1
    assert "page_texts" not in found


def test_an_operators_rows_are_not_theirs(host):
    tables = ["contact_imports", "batch_uploads", "mod_removals", "blocked_channels", "reports"]
    schema = "".join(
        f"""CREATE TABLE {table} (user_id int REFERENCES users, body text, query text);
            INSERT INTO {table} VALUES (1, 'STRANGER');"""
        for table in tables
    )
    schema += """
        CREATE TABLE cases (id int PRIMARY KEY, reported_user_id int REFERENCES users);
        CREATE TABLE case_notes (case_id int REFERENCES cases, user_id int, body text);
        CREATE TABLE imports (user_id int REFERENCES users, file_name text, at date);
        CREATE TABLE merge_proposals (user_id int REFERENCES users);
        INSERT INTO cases VALUES (1, 2); INSERT INTO case_notes VALUES (1, 1, 'STRANGER')"""
    assert counts(host, schema) == {"merge_proposals": 0}


def test_addresses_and_ids_that_open_something_are_held_back(host):
    opening = ["payment_url", "checkout_link", "unsubscribe_id", "share_uuid", "meeting_url"]
    columns = ", ".join(f"{name} text" for name in [*opening, "website_url", "stripe_id"])
    host.execute(f"{USERS} CREATE TABLE bills (user_id int, {columns})")
    sections = parse_catalog(host.draft("user=users")).sections
    assert sections["bills"].columns == ["user_id", "website_url", "stripe_id"]


def test_what_may_be_personal_is_never_called_impersonal(host):
    host.execute(f"""{USERS}
        CREATE TABLE lines (sender int, body text); INSERT INTO lines VALUES (1, 'mine');
        CREATE TABLE boards (id int PRIMARY KEY, creator int, team_id int);
        CREATE TABLE board_cells (board_id int REFERENCES boards);
        CREATE TABLE teams (id int PRIMARY KEY); ALTER TABLE users ADD team_id int;
        CREATE TABLE team_goals (team_id int REFERENCES teams);
        CREATE TABLE waiting (email text, at date);
        CREATE TABLE colours (name text); CREATE TABLE sizes (name text)""")
    text = host.draft("user=users")
    assert host.counts(text) == {"users": 1, "lines": 1}
    assert host.impersonal(text) == {"colours", "sizes", "teams", "team_goals"}


def test_an_organisation_gets_its_customers_but_not_its_members(host):
    host.execute("""
        CREATE TABLE organizations (id int PRIMARY KEY, name text, email text);
        CREATE TABLE users (id int PRIMARY KEY, organization_id int, email text, password text);
        CREATE TABLE customers (id int PRIMARY KEY, organization_id int, name text, email text);
        CREATE TABLE invoices (id int PRIMARY KEY, organization_id int, customer_id int);
        CREATE TABLE payments (invoice_id int NOT NULL REFERENCES invoices, customer_id int);
        INSERT INTO organizations VALUES (1, 'ours'); INSERT INTO users VALUES (1, 1, 'STRANGER');
        INSERT INTO customers VALUES (1, 1, 'ours'), (2, 2, 'STRANGER');
        INSERT INTO invoices VALUES (1, 1, 1), (2, 2, 2);
        INSERT INTO payments VALUES (1, 1), (2, 2)""")
    text = host.draft("org=organizations")
    assert host.counts(text, "org") == dict.fromkeys(
        ["organizations", "customers", "invoices", "payments"], 1
    )
    assert parse_catalog(text).subjects["org"].label == "name"


def test_the_same_person_under_the_same_key(host):
    schema = """
        CREATE TABLE employees (id int PRIMARY KEY REFERENCES users, job text);
        CREATE TABLE salaries (employee_id int REFERENCES employees);
        INSERT INTO employees VALUES (1, 'mine'), (2, 'STRANGER');
        INSERT INTO salaries VALUES (1), (2)"""
    assert counts(host, schema) == {"employees": 1, "salaries": 1}


def test_a_polymorphic_guess_needs_a_value_that_the_enum_can_hold(host):
    schema = """
        CREATE TYPE shape AS ENUM ('Node', 'UserGroup'); CREATE DOMAIN outline AS shape;
        CREATE TYPE holder AS ENUM ('Team', 'Accounts::User');
        CREATE TABLE parts (member_type outline, member_id int);
        CREATE TABLE files (owner_type holder, owner_id int, body text);
        INSERT INTO files VALUES ('Accounts::User', 1, 'mine'), ('Team', 1, 'STRANGER')"""
    assert counts(host, schema) == {"files": 1}


def test_label_titles_order_via_and_bookkeeping(host):
    host.execute("""
        CREATE TABLE django_content_type (id int PRIMARY KEY, app_label text, model text);
        CREATE TABLE _prisma_migrations (id int); CREATE TABLE ar_internal_metadata (key text);
        CREATE TABLE migrations (migration text, batch int); CREATE TABLE jobs (salary int);
        CREATE TABLE auth_user (id int PRIMARY KEY, username text, email text);
        CREATE TABLE address_useraddress (user_id int REFERENCES auth_user);
        CREATE TABLE order_order (id int PRIMARY KEY, user_id int REFERENCES auth_user);
        CREATE TABLE order_line (order_id int REFERENCES order_order)""")
    text = host.draft("user=auth_user")
    catalog = parse_catalog(text)
    assert catalog.subjects["user"].label == "email"
    titles = [section.title for section in catalog.sections.values()]
    assert titles == ["Your account", "User addresses", "Orders", "Order lines"]
    rows = tomllib.loads(text)["section"]["order_line"]["rows"]
    assert rows == {"user": {"via": "order_id", "to": "order_order.id"}}
    assert list(catalog.exclusion_entries) == ["internal"]
    assert len(catalog.exclusions) == 4
    assert TableName("public", "jobs") not in catalog.exclusions
