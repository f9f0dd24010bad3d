"""Each kind of trap. User 1 is the subject, and STRANGER and SECRET must not come out."""

import psycopg
import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import ProvibrError
from tests.support.deciding import deciding
from tests.support.drafting import USERS, counts

ORDERS = """
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, item text);
INSERT INTO orders VALUES (1, 1, 'mine'), (2, 2, 'STRANGER');
"""


@pytest.mark.parametrize("key", ["REFERENCES users", ""], ids=["declared", "by name"])
@pytest.mark.parametrize(
    ("table", "mine", "theirs"),
    [
        ("tickets", "owner_id", "checked_in_by"),
        ("blocks", "user_id", "target_user_id"),
        ("blocks", "blocker_id", "blocked_id"),
        ("follows", "follower_id", "followee_id"),
        ("friendships", "user_id", "friend_id"),
        ("transfers", "from_user_id", "to_user_id"),
        ("reviews", "reviewer_id", "reviewee_id"),
        ("comments", "user_id", "deleted_by_id"),
        ("posts", "author_id", "last_editor_id"),
        ("tasks", "user_id", "assignee_id"),
        ("notifications", "recipient_id", "actor_id"),
    ],
)
def test_rows_follow_the_owner_and_not_the_actor_or_target(host, table, mine, theirs, key):
    schema = f"""
        CREATE TABLE {table} (id int PRIMARY KEY, {mine} int {key}, {theirs} int {key}, body text);
        INSERT INTO {table} VALUES (1, 1, 2, 'mine'), (2, 2, 1, 'STRANGER')"""
    assert counts(host, schema) == {table: 1}
    assert theirs not in host.rows(host.draft("user=users"))[table][0]


@pytest.mark.parametrize(
    ("table", "subject", "other"),
    [
        ("notes", "user_id", "author_id"),
        ("notes", "user_id", "created_by"),
        ("blocks", "user_id", "blocked_by_id"),
        ("favourites", "user_id", "owner_id"),
        ("bans", "user_id", "moderator_id"),
        ("admin_remarks", "user_id", "updated_by"),
        ("chats", "user1_id", "user2_id"),
        ("settings", "created_by", "updated_by"),
    ],
)
def test_rows_that_others_wrote_are_only_suggested(host, table, subject, other):
    schema = f"""
        CREATE TABLE {table} (
          {subject} int REFERENCES users, {other} int REFERENCES users, body text);
        INSERT INTO {table} VALUES (1, 2, 'STRANGER')"""
    assert counts(host, schema) == {}
    question = host.about(host.draft("user=users"), table)
    assert (question["answers"][0], question["recommended"]) == ("include", "exclude")


def test_the_target_side_is_suggested_with_its_evidence(host):
    host.execute(
        USERS
        + """CREATE TABLE transfers (sender_id int REFERENCES users, recipient_id int REFERENCES
             users, body text); INSERT INTO transfers VALUES (1, 2, 'sent'), (2, 1, 'received')"""
    )
    text = host.draft("user=users")
    evidence = host.about(text, "transfers", "recipient_id")["evidence"]
    assert "  In doubt: the name means its recipient." in evidence
    assert [row["body"] for row in host.rows(host.include_all(text))["transfers"]] == [
        "sent",
        "received",
    ]


def test_several_hops(host):
    schema = """
        CREATE TABLE order_items (id int PRIMARY KEY, order_id int REFERENCES orders, what text);
        CREATE TABLE discounts (order_item_id int, what text);
        INSERT INTO order_items VALUES (1, 2, 'STRANGER'), (2, 1, 'mine');
        INSERT INTO discounts VALUES (1, 'STRANGER'), (2, 'mine')"""
    assert counts(host, ORDERS + schema) == {"orders": 1, "order_items": 1, "discounts": 1}


def test_a_table_with_its_own_link_is_not_reached_a_second_way(host):
    schema = """
        CREATE TABLE payments (order_id int REFERENCES orders, user_id int, what text);
        INSERT INTO payments VALUES (1, 2, 'STRANGER'), (2, 1, 'mine')"""
    assert counts(host, ORDERS + schema) == {"orders": 1, "payments": 1}


@pytest.mark.parametrize(
    ("table", "column"),
    [
        ("order_events", "handled_by int"),
        ("order_gifts", "recipient_name text"),
        ("order_watchers", "email text"),
        ("order_hits", "ip inet"),
        ("order_comments", "stars int"),
        ("attendees", "last_name text"),
    ],
)
def test_children_that_may_hold_other_people_stay_out(host, table, column):
    schema = f"""
        CREATE TABLE {table} (order_id int NOT NULL REFERENCES orders, body text, {column});
        INSERT INTO {table} VALUES (1, 'STRANGER')"""
    assert counts(host, ORDERS + schema) == {"orders": 1}


def test_what_others_enter_in_the_subjects_form_stays_out(host):
    schema = """
        CREATE TABLE forms (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE form_fields (form_id int REFERENCES forms, label text);
        CREATE TABLE form_entries (form_id int REFERENCES forms, body text);
        INSERT INTO forms VALUES (1, 1); INSERT INTO form_fields VALUES (1, 'mine');
        INSERT INTO form_entries VALUES (1, 'STRANGER')"""
    assert counts(host, schema) == {"forms": 1}
    with deciding(host.url, host.draft("user=users"), sample=False) as session:
        session.answer("table:form_fields", "include")
        assert host.counts(session.finish()) == {"users": 1, "forms": 1, "form_fields": 1}


def test_no_walk_through_an_actor_a_shared_row_or_a_mere_reference(host):
    schema = """
        CREATE TABLE sites (id int PRIMARY KEY, created_by int REFERENCES users);
        CREATE TABLE site_pages (site_id int REFERENCES sites, body text DEFAULT 'STRANGER');
        CREATE TABLE projects (id int PRIMARY KEY, owner_id int REFERENCES users);
        CREATE TABLE project_members (project_id int REFERENCES projects, user_id int);
        CREATE TABLE project_files (project_id int REFERENCES projects, b text DEFAULT 'STRANGER');
        CREATE TABLE products (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE order_lines (order_id int NOT NULL REFERENCES orders,
          product_id int NOT NULL REFERENCES products, body text);
        INSERT INTO sites VALUES (1, 1); INSERT INTO site_pages VALUES (1);
        INSERT INTO projects VALUES (1, 1); INSERT INTO project_files VALUES (1);
        INSERT INTO products VALUES (1, 1), (2, 2);
        INSERT INTO order_lines VALUES (2, 1, 'STRANGER'), (1, 2, 'mine')"""
    assert counts(host, ORDERS + schema) == {
        "orders": 1,
        "order_lines": 1,
        "products": 1,
        "projects": 1,
        "project_members": 0,
    }


def test_up_to_an_address_but_not_down_again_nor_along_a_self_reference(host):
    schema = """
        CREATE TABLE addresses (id int PRIMARY KEY, street text, postal_code text);
        CREATE TABLE teams (id int PRIMARY KEY, name text);
        CREATE TABLE parcels (address_id int NOT NULL REFERENCES addresses, body text);
        INSERT INTO addresses VALUES (1, 'home', '1'), (2, 'billing', '2'), (3, 'STRANGER', '3');
        INSERT INTO teams VALUES (1, 'STRANGER'); INSERT INTO parcels VALUES (1, 'STRANGER');
        ALTER TABLE users ADD address_id int DEFAULT 1 REFERENCES addresses,
          ADD billing_address_id int DEFAULT 2 REFERENCES addresses,
          ADD team_id int DEFAULT 1 REFERENCES teams, ADD referrer_id int REFERENCES users;
        UPDATE users SET referrer_id = 3 - id"""
    assert counts(host, schema) == {"addresses": 2}


def test_people_whom_the_subject_looks_after_are_not_the_subject(host):
    schema = """
        CREATE TABLE customers (id int PRIMARY KEY, user_id int REFERENCES users, name text);
        CREATE TABLE emergency_contacts (user_id int UNIQUE REFERENCES users, name text);
        CREATE TABLE invoices (customer_id int REFERENCES customers, user_id int, body text);
        INSERT INTO customers VALUES (1, 1, 'STRANGER');
        INSERT INTO emergency_contacts VALUES (1, 'STRANGER');
        INSERT INTO invoices VALUES (1, 1, 'STRANGER')"""
    assert counts(host, schema) == {}


def test_a_subject_that_spans_tables(host):
    schema = """
        CREATE TABLE patients (id int PRIMARY KEY, user_id int UNIQUE REFERENCES users, dob date);
        CREATE TABLE doctors (id int PRIMARY KEY, user_id int UNIQUE REFERENCES users);
        CREATE TABLE visits (id int PRIMARY KEY, patient_id int REFERENCES patients,
          doctor_id int REFERENCES doctors, body text);
        CREATE TABLE scans (visit_id int REFERENCES visits, doctor_id int, body text);
        INSERT INTO patients VALUES (2, 1), (1, 2); INSERT INTO doctors VALUES (1, 1), (2, 2);
        INSERT INTO visits VALUES (1, 1, 1, 'STRANGER'), (2, 2, 2, 'mine');
        INSERT INTO scans VALUES (1, 1, 'STRANGER')"""
    assert counts(host, schema) == {"patients": 1, "doctors": 1, "visits": 1}


@pytest.mark.parametrize("subject", ["user=users", "user=accounts"])
def test_a_pair_that_no_key_makes_one_to_one_fails_rather_than_leaks(host, subject):
    host.execute("""
        CREATE TABLE accounts (id int PRIMARY KEY, username text);
        CREATE TABLE users (id int PRIMARY KEY, account_id int REFERENCES accounts, email text);
        INSERT INTO accounts VALUES (1, 'mine'); INSERT INTO users VALUES (1, 1, 'mine')""")
    text = host.draft(subject)
    assert host.counts(text) == {"accounts": 1, "users": 1}
    host.execute("INSERT INTO users VALUES (2, 1, 'STRANGER')")
    with pytest.raises(psycopg.errors.CardinalityViolation):
        host.rows(text)


def test_a_person_and_an_organisation_at_once(host):
    host.execute(
        USERS
        + """
        CREATE TABLE accounts (id int PRIMARY KEY, name text);
        INSERT INTO accounts VALUES (1, 'ours'), (2, 'STRANGER');
        ALTER TABLE users ADD account_id int DEFAULT 1 REFERENCES accounts;
        CREATE TABLE servers (id int PRIMARY KEY, account_id int, created_by int, name text);
        CREATE TABLE backups (server_id int REFERENCES servers, started_by int, name text);
        CREATE TABLE searches (account_id int, user_id int, term text);
        INSERT INTO servers VALUES (1, 1, 2, 'ours'), (2, 2, 1, 'STRANGER');
        INSERT INTO backups VALUES (1, 2, 'ours'), (2, 1, 'STRANGER');
        INSERT INTO searches VALUES (1, 1, 'mine'), (1, 2, 'STRANGER')"""
    )
    text = host.draft("user=users", "account=accounts")
    assert host.counts(text) == {"users": 1, "searches": 1}
    assert host.counts(text, "account") == {"accounts": 1, "servers": 1, "backups": 1}


@pytest.mark.parametrize("spelling", ["User", "user", r"App\Models\User"])
@pytest.mark.parametrize("pair", ["owner", "notifiable"])
def test_a_polymorphic_id_counts_only_with_its_type(host, pair, spelling):
    table = "notifications" if pair == "notifiable" else "attachments"
    schema = f"""
        CREATE TABLE {table} ({pair}_type text, {pair}_id bigint, name text);
        INSERT INTO {table} VALUES ('{spelling}', 1, 'mine'), ('Team', 1, 'STRANGER')"""
    assert counts(host, schema) == {table: 1}


@pytest.mark.parametrize("spelling", ["User", "user", r"App\Models\User"])
def test_what_may_be_attached_to_anything_is_a_question_until_a_row_shows_its_type(host, spelling):
    schema = f"""
        CREATE TABLE attachments (record_type text, record_id bigint, name text);
        INSERT INTO attachments VALUES ('{spelling}', 1, 'mine'), ('Team', 1, 'STRANGER')"""
    assert counts(host, schema) == {}
    with deciding(host.url, host.draft("user=users"), sample=False) as session:
        assert session.about("attachments")["recommended"] == "exclude"
        answered = session.answer("table:attachments", "include")
    for text in (answered, host.draft("user=users", sample=True)):
        assert host.counts(text) == {"users": 1, "attachments": 1}


def test_composite_keys(host):
    schema = """
        CREATE TABLE carts (shop int, number int, user_id int, PRIMARY KEY (shop, number));
        CREATE TABLE cart_lines (shop int, cart_number int, what text,
          FOREIGN KEY (shop, cart_number) REFERENCES carts);
        INSERT INTO carts VALUES (1, 1, 1), (2, 2, 1), (1, 2, 2);
        INSERT INTO cart_lines VALUES (1, 1, 'mine'), (1, 2, 'STRANGER')"""
    assert counts(host, schema) == {"carts": 2, "cart_lines": 1}


def test_partitions_follow_their_parent_unless_their_keys_disagree(host):
    schema = """
        CREATE TABLE visits (usr int, day int) PARTITION BY LIST (day);
        CREATE TABLE visits_1 PARTITION OF visits FOR VALUES IN (1);
        CREATE TABLE visits_2 PARTITION OF visits DEFAULT;
        ALTER TABLE visits_1 ADD FOREIGN KEY (usr) REFERENCES users;
        INSERT INTO visits VALUES (1, 1), (1, 2), (2, 2);
        CREATE TABLE firms (id int PRIMARY KEY); INSERT INTO firms VALUES (1);
        CREATE TABLE bills (holder int, body text) PARTITION BY LIST (body);
        CREATE TABLE bills_1 PARTITION OF bills (FOREIGN KEY (holder) REFERENCES users) DEFAULT;
        CREATE TABLE bills_2 PARTITION OF bills (FOREIGN KEY (holder) REFERENCES firms)
          FOR VALUES IN ('STRANGER');
        INSERT INTO bills VALUES (1, 'STRANGER')"""
    assert counts(host, schema) == {"visits": 2}


def test_child_tables_come_once_and_a_doubtful_one_not_at_all(host):
    schema = """
        CREATE TABLE notes (user_id int REFERENCES users, body text);
        CREATE TABLE notes_old () INHERITS (notes);
        CREATE TABLE pinned_notes (place int) INHERITS (notes);
        CREATE TABLE staff_notes (author_id int) INHERITS (notes);
        INSERT INTO notes VALUES (1, 'mine'); INSERT INTO notes_old VALUES (1, 'mine');
        INSERT INTO pinned_notes VALUES (1, 'mine', 1), (2, 'STRANGER', 1);
        INSERT INTO staff_notes VALUES (1, 'STRANGER', 2)"""
    assert counts(host, schema) == {"notes": 2, "pinned_notes": 1}


def test_a_link_of_another_type_is_only_suggested(host):
    schema = """
        CREATE TABLE chat_lines (user_id text, body text);
        CREATE TABLE pings (user_id uuid);
        INSERT INTO chat_lines VALUES ('1', 'STRANGER')"""
    assert counts(host, schema) == {}
    assert len(host.rows(host.include_all(host.draft("user=users")))["chat_lines"]) == 1


def test_secrets_with_innocent_names_stay_out(host):
    schema = """
        CREATE DOMAIN document AS jsonb;
        CREATE TABLE second_factors (user_id int, name text, material text DEFAULT 'SECRET');
        CREATE TABLE sessions (user_id int, id text PRIMARY KEY DEFAULT 'SECRET');
        CREATE TABLE devices (user_id int, public_key text, extras document DEFAULT '"SECRET"',
          "apiKey" text DEFAULT 'SECRET', accesstoken text DEFAULT 'SECRET', pin int,
          webhook_url text DEFAULT 'SECRET', word text DEFAULT 'SECRET', value text, at date);
        COMMENT ON COLUMN devices.word IS 'Sensitive.';
        INSERT INTO second_factors VALUES (1); INSERT INTO sessions VALUES (1);
        INSERT INTO devices VALUES (1)"""
    assert counts(host, schema) == {"second_factors": 1, "sessions": 1, "devices": 1}
    sections = parse_catalog(host.draft("user=users")).sections
    assert sections["devices"].columns == ["user_id", "public_key", "at"]


def test_it_invents_no_reason(host):
    host.execute(f"{USERS} {ORDERS} CREATE TABLE logs ()")
    text = host.draft("user=users")
    catalog = parse_catalog(text)
    assert not catalog.exclusions
    assert not any(s.omit or s.skip or s.mask for s in catalog.sections.values())
    undecided = {(error.table, error.column) for error in host.check(text).errors}
    assert undecided == {("logs", None), ("users", "password_digest")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["users"], "is not KIND=TABLE"),
        (["user=usres"], "Did you mean users?"),
        (["user=users", "user=users"], "given twice"),
        (["user=users:mail"], "Did you mean email?"),
        (["user=a b"], "is not a table name"),
        (["seat=seats"], "seat=seats:COLUMN"),
    ],
)
def test_bad_arguments(host, arguments, message):
    host.execute(USERS + "CREATE TABLE seats (tenant int, id int, PRIMARY KEY (tenant, id))")
    with pytest.raises(ProvibrError) as raised:
        host.draft(*arguments)
    assert message in str(raised.value)
