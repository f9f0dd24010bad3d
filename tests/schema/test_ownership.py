"""Whose a row is by its keys: what fails an export, what it reports, and what it lets pass."""

import pytest

from provibr.catalog.load import parse_catalog
from provibr.schema.ownership.terms import Among, Both, Either, IsNull, IsSubject, branches
from tests.support.drafting import Host
from tests.support.own_rows import USER, accept, examine, section, verdict, via

SCHEMA = """
CREATE TABLE shops (id int PRIMARY KEY, owner_id int);
CREATE TABLE users (id int PRIMARY KEY, shop_id int REFERENCES shops, email text,
  manager_id int REFERENCES users, merge_request_id int DEFAULT 1, UNIQUE (shop_id, email));
CREATE TABLE orders (id int PRIMARY KEY, shop_id int REFERENCES shops, user_id int REFERENCES users,
  email text, approved_by int REFERENCES users, is_draft boolean);
CREATE TABLE lines (id int PRIMARY KEY, order_id int NOT NULL REFERENCES orders, holder_email text);
CREATE TABLE scans (id int PRIMARY KEY, line_id int NOT NULL REFERENCES lines);
CREATE TABLE addresses (id int PRIMARY KEY, user_id int REFERENCES users,
  order_id int REFERENCES orders);
CREATE TABLE comments (id int PRIMARY KEY, user_id int REFERENCES users,
  order_id int REFERENCES orders, is_hidden boolean);
CREATE TABLE messages (id int PRIMARY KEY, sender_id int REFERENCES users,
  recipient_id int REFERENCES users);
CREATE TABLE blocks (id int PRIMARY KEY, user_id int REFERENCES users,
  target_id int REFERENCES users);
CREATE TABLE invitations (id int PRIMARY KEY, inviter_id int REFERENCES users, email text);
CREATE TABLE lockers (id int PRIMARY KEY, shop_id int REFERENCES shops, code int);
CREATE TABLE profiles (id int PRIMARY KEY, mentor_id int REFERENCES users);
CREATE TABLE partners (id int PRIMARY KEY, user_id int REFERENCES users);
CREATE TABLE threads (id int PRIMARY KEY, last_comment_id int REFERENCES comments);
CREATE TABLE user_logs (id int PRIMARY KEY, user_id int REFERENCES users,
  actor_id int REFERENCES users);
CREATE TABLE receipts (id int PRIMARY KEY, user_id int NOT NULL REFERENCES users,
  order_id int REFERENCES orders);
CREATE TABLE turni (id int PRIMARY KEY, socio int REFERENCES users, ore int);
CREATE TABLE visits (id int PRIMARY KEY, user_id int);
CREATE TABLE note (id int PRIMARY KEY, autore int, is_pinned boolean);
CREATE TABLE files (id int PRIMARY KEY, owner_id int, owner_type text);
CREATE TABLE shop_historicaluser (id int, shop_id int, email text, manager_id int,
  history_id int PRIMARY KEY, history_user_id int REFERENCES users);
CREATE TABLE users_history (history_id int PRIMARY KEY, id int, email text,
  history_user_id int REFERENCES users);
CREATE TABLE carts (shop_id int, id int, user_id int REFERENCES users, PRIMARY KEY (shop_id, id));
CREATE TABLE picks (id int PRIMARY KEY, shop_id int, cart_id int, user_id int REFERENCES users,
  FOREIGN KEY (shop_id, cart_id) REFERENCES carts);
INSERT INTO shops VALUES (1, 2), (2, 3);
INSERT INTO users VALUES (1, 1, 'a@x.test', NULL), (2, 1, 'b@x.test', 1), (3, 2, 'a@x.test', NULL);
ALTER TABLE shops ADD FOREIGN KEY (owner_id) REFERENCES users;
INSERT INTO orders VALUES (1, 1, 2, 'b@x.test', NULL, false), (2, 1, 1, 'a@x.test', 2, false),
  (3, 2, 3, 'a@x.test', NULL, false), (4, 1, 1, 'a@x.test', NULL, true),
  (5, 1, NULL, 'G@x.test', 1, false), (6, 1, NULL, 'h@x.test', NULL, false),
  (7, 1, 2, 'g@x.test', 1, false);
INSERT INTO lines VALUES (1, 2, NULL), (2, 1, 'a@x.test'), (3, 5, NULL), (4, 6, 'g@x.test');
INSERT INTO scans VALUES (1, 2), (2, 1), (3, 3), (4, 4);
INSERT INTO addresses VALUES (1, 1, NULL), (2, NULL, 2), (3, NULL, 4), (4, NULL, 1), (5, NULL, 5),
  (6, 2, 5);
INSERT INTO comments VALUES (1, 1, 1, false), (2, 2, 2, true), (3, 1, 1, true), (4, 2, 3, false);
INSERT INTO messages VALUES (1, 1, 2), (2, 2, 1), (3, 2, 3);
INSERT INTO blocks VALUES (1, 1, 2), (2, NULL, 1);
INSERT INTO invitations VALUES (1, 1, 'n@x.test'), (2, 2, 'A@x.test');
INSERT INTO lockers VALUES (1, 1, 1);
INSERT INTO profiles VALUES (1, 2), (2, 1);
INSERT INTO partners VALUES (1, 2);
ALTER TABLE users ADD partner_id int REFERENCES partners;
UPDATE users SET partner_id = 1 WHERE id = 1;
INSERT INTO threads VALUES (1, 2), (2, 1);
INSERT INTO user_logs VALUES (1, 2, 1);
INSERT INTO turni VALUES (1, 2, 1);
INSERT INTO visits VALUES (1, 1), (2, 0), (3, 2);
INSERT INTO note VALUES (1, 1, false), (2, 2, true);
INSERT INTO files VALUES (1, 2, 'User'), (2, 1, 'User'), (3, 1, 'Shop'), (4, 2, 'Shop');
INSERT INTO shop_historicaluser VALUES (1, 1, '', NULL, 1, NULL), (2, 1, '', NULL, 2, 1);
INSERT INTO users_history VALUES (1, 1, '', 2), (2, 2, '', 1);
INSERT INTO carts VALUES (1, 1, 1), (2, 1, 3), (2, 2, 1), (1, 2, 2);
INSERT INTO picks VALUES (1, 1, 1, NULL), (2, 2, 1, NULL), (3, 1, 2, NULL);
"""
OWN = "user_id = :subject"
ORDERS = section("orders", user=OWN)
OF_ORDER = via("order_id", "orders.id")
OWN_ORDERS = "(SELECT o.id FROM orders o WHERE o.user_id = :subject)"
OWN_EMAIL = "(SELECT u.email FROM users u WHERE u.id = :subject)"
OWN_SHOP = "(SELECT u.shop_id FROM users u WHERE u.id = :subject)"
# The same rows, in a form that proves nothing.
OPAQUE = "EXISTS (SELECT FROM orders o WHERE o.id = lines.order_id AND o.user_id = :subject)"
HISTORY = "shop_historicaluser"


@pytest.fixture(scope="module")
def shop(new_database):
    host = Host(new_database())
    host.execute(SCHEMA)
    return host


def catalog(table, condition):
    return USER + ORDERS * (table != "orders") + section(table, user=condition)


@pytest.mark.parametrize(
    ("table", "condition"),
    [
        ("orders", "id = :subject"),
        ("orders", f"email = {OWN_EMAIL}"),
        ("orders", f"shop_id IN {OWN_SHOP}"),
        ("orders", f"{OWN} OR id = :subject + 2"),
        ("users", "id = :subject OR manager_id = :subject"),
        ("lines", f"id IN {OWN_ORDERS}"),
        ("lines", via("id", "orders.id")),
        ("lines", f"holder_email = {OWN_EMAIL}"),
        ("lines", f'[{OF_ORDER}, "id = :subject + 1"]'),
        ("scans", "id = :subject"),
        ("addresses", "id = :subject + 3"),
        ("turni", "id = :subject"),
        ("turni", "ore = :subject"),
        ("messages", "sender_id = :subject OR id = :subject + 2"),
        ("visits", f"{OWN} OR id = :subject + 2"),
        ("note", "autore = :subject OR (is_pinned AND id > :subject)"),
        ("files", "id = :subject"),
        ("picks", "cart_id IN (SELECT c.id + 0 FROM carts c WHERE c.user_id = :subject)"),
        (HISTORY, "history_user_id = :subject"),
        ("users_history", "history_user_id = :subject"),
    ],
)
def test_a_strangers_row_fails_the_export(shop, table, condition):
    assert verdict(shop, catalog(table, condition)) == table


@pytest.mark.parametrize(
    ("table", "condition"),
    [
        ("lines", OF_ORDER),
        ("lines", OPAQUE),
        ("addresses", f'["{OWN}", {OF_ORDER}]'),
        ("addresses", f"{OWN} OR order_id IN {OWN_ORDERS}"),
        # Another's comment on the subject's order is its author's, and also on a path to them.
        ("comments", OWN),
        ("comments", f'["user_id + 0 = :subject", {OF_ORDER}]'),
        ("messages", "sender_id = :subject"),
        ("messages", "recipient_id + 0 = :subject"),
        ("orders", f"{OWN} OR approved_by + 0 = :subject"),
        ("blocks", OWN),
        ("invitations", f"inviter_id = :subject OR lower(email) = {OWN_EMAIL}"),
        # The shop's owner does not own its lockers.
        ("lockers", f"shop_id IN {OWN_SHOP}"),
        ("profiles", "id = :subject"),
        # Here user_id is the salesperson, and the subject's own row refers to it.
        ("partners", "id = (SELECT u.partner_id FROM users u WHERE u.id = :subject)"),
        ("threads", "id = :subject + 0"),
        # A log of deeds is no copy of `users`.
        ("user_logs", "actor_id = :subject"),
        # No user has the id 0.
        ("visits", f"{OWN} OR id = :subject + 1"),
        ("files", "owner_id = :subject AND owner_type = 'User'"),
        ("files", "id = :subject + 1 OR id = :subject + 3"),
        (HISTORY, "id = :subject"),
        ("users_history", "id = :subject"),
    ],
)
def test_a_right_condition_raises_no_alarm(shop, table, condition):
    assert verdict(shop, catalog(table, condition)) == {}


@pytest.mark.parametrize(
    ("table", "condition", "rows"),
    [
        ("addresses", OWN, 2),
        ("addresses", OF_ORDER, 1),
        ("orders", f"{OWN} AND NOT is_draft", 1),
        ("comments", f"{OWN} AND NOT is_hidden", 1),
        ("messages", ":subject IN (sender_id, recipient_id) AND id > 1", 1),
        ("lines", f"{OPAQUE} AND id > 1", 1),
        ("files", "owner_id = :subject AND owner_type = 'user'", 1),
        ("picks", OWN, 1),
        (HISTORY, "id = :subject AND history_user_id IS NOT NULL", 1),
    ],
)
def test_a_row_that_goes_to_nobody_is_counted(shop, table, condition, rows):
    assert verdict(shop, catalog(table, condition)) == {table: rows}


def test_a_tables_sections_count_together_and_children_are_not_counted_again(shop):
    done = USER + section("orders", user=f"{OWN} AND NOT is_draft")
    drafts = section("orders", "drafts", user=f"{OWN} AND is_draft")
    addresses = section("addresses", user=f'["{OWN}", {OF_ORDER}]')
    assert verdict(shop, done + addresses) == {"orders": 1}
    assert verdict(shop, done + drafts + addresses) == {"addresses": 1}


def test_a_row_that_the_condition_hands_to_another_kind_is_not_counted(shop):
    shops = '[subject.shop]\ntable = "shops"\nkey = "id"\n'
    for condition, expected in (("shop_id IS NULL", {}), ("NOT is_draft", {"orders": 1})):
        orders = section("orders", user=f"{OWN} AND {condition}", shop="shop_id = :subject")
        assert verdict(shop, USER + shops + orders) == expected


def test_an_acceptance_holds_for_its_column_alone(shop):
    gifts = catalog("lines", f'[{OF_ORDER}, "holder_email = {OWN_EMAIL}"]')
    assert verdict(shop, gifts + accept("others_rows", "lines", "order_id")) == {}
    messages = catalog("messages", "sender_id = :subject OR id = :subject + 2")
    assert verdict(shop, messages + accept("others_rows", "messages", "sender_id")) == "messages"
    # One stranger's comment on another's order.
    comments = catalog("comments", "id = :subject + 3") + accept(
        "others_rows", "comments", "user_id"
    )
    assert verdict(shop, comments) == "comments"
    addresses = catalog("addresses", "user_id = :subject AND id > 1")
    addresses += accept("unreached_rows", "addresses", "order_id")
    assert verdict(shop, addresses) == {"addresses": 1}


@pytest.mark.parametrize(
    ("table", "condition", "expected"),
    [
        ("lines", OF_ORDER, {}),
        ("lines", f"[{OF_ORDER}, \"lower(holder_email) || '' = :subject\"]", {}),
        ("lines", f'[{OF_ORDER}, "id = length(:subject) - 6"]', "lines"),
        ("lines", "lower(holder_email) = :subject", {"lines": 1}),
        # One of the two on the guest's order is an account's.
        ("addresses", "id = -length(:subject)", {"addresses": 1}),
    ],
)
def test_a_guests_rows_go_by_the_address_on_their_parent(shop, table, condition, expected):
    orders = section("orders", user=OWN, guest="lower(email) = :subject AND user_id IS NULL")
    text = f"{USER}[subject.guest]\naddress = true\n{orders}{section(table, guest=condition)}"
    assert verdict(shop, text, "guest", "g@x.test") == expected


@pytest.mark.parametrize("key", ["REFERENCES users", ""])
def test_a_merged_account_is_the_subjects_own(host, key):
    host.execute(f"""
        CREATE TABLE users (id int PRIMARY KEY, merged_into_id int {key});
        CREATE TABLE posts (id int PRIMARY KEY, user_id int {key});
        INSERT INTO users VALUES (1, NULL), (2, NULL), (3, 1), (4, 3), (5, 6), (6, 5);
        INSERT INTO posts SELECT id, id FROM users""")
    plain = USER + section("users", user="id = :subject") + section("posts", user=OWN)
    assert verdict(host, plain) == {"users": 2, "posts": 2}
    assert verdict(host, plain, id="2") == {}
    none = USER + section("posts", user=f"{OWN} AND id < 0")
    assert verdict(host, none + accept("unreached_rows", "posts", "user_id")) == {"posts": 2}
    assert verdict(host, none + accept("unreached_rows", "posts", "merged_into_id")) == {"posts": 1}
    assert verdict(host, plain, id="5") == {"users": 1, "posts": 1}
    one_step = "(SELECT u.id FROM users u WHERE :subject IN (u.id, u.merged_into_id))"
    assert verdict(host, USER + section("posts", user=f"user_id IN {one_step}")) == {"posts": 1}
    assert verdict(host, USER + section("posts", user="id - :subject IN (0, 2, 3)")) == {}
    assert verdict(host, USER + section("posts", user="id - :subject IN (0, 4)")) == "posts"


@pytest.mark.parametrize(
    ("table", "condition", "outcomes"),
    [
        ("orders", OWN, ("proved", "proved")),
        ("orders", f"NOT is_draft AND (orders.{OWN})", ("proved", "found")),
        ("lines", OF_ORDER, ("proved", "proved")),
        ("lines", f"order_id = ANY (ARRAY{OWN_ORDERS})", ("proved", "proved")),
        ("lines", OPAQUE, ("passed", "passed")),
        ("comments", OWN, ("proved", "passed")),
        ("receipts", OWN, ("proved", "proved")),
        ("lockers", f"shop_id IN {OWN_SHOP}", ("no_keys", "no_keys")),
    ],
)
def test_a_test_is_skipped_where_the_condition_is_the_proof(shop, table, condition, outcomes):
    with shop.connect() as connection:
        _, tested = examine(connection, parse_catalog(catalog(table, condition)))[table]
    assert tested[:2] == outcomes


A = IsSubject("a")


@pytest.mark.parametrize(
    ("sql", "term"),
    [
        ('t."A b" = :subject -- OR true', IsSubject("A b")),
        (":subject::text = LOWER(A)", A),
        ("a::text = CAST(:subject AS text)", A),
        (":subject IN (a, b + 1)", Either([A, None])),
        ("a = :subject AND b IS NULL", Both([A, IsNull("b")])),
        ("b IN (SELECT p.k FROM s.t AS p WHERE a = :subject)", Among("b", ("s", "t"), "k", A)),
        ("a >= :subject", None),
        ("a != :subject", None),
        ("NOT a = :subject", None),
        ("a = :subject IS NOT NULL", None),
        ("(a = :subject) = false", None),
        ("b BETWEEN 1 AND a = :subject", None),
        ("CASE WHEN b AND a = :subject AND c THEN b ELSE true END", None),
        ("b NOT IN (SELECT k FROM t WHERE a = :subject)", None),
        ("b IN (SELECT k FROM t, u WHERE a = :subject)", None),
        ("b IN (SELECT k FROM t JOIN u USING (k) WHERE a = :subject)", None),
        ("b IN (SELECT k FROM t WHERE a = :subject AND c UNION SELECT 1)", None),
        ("b IN (SELECT k FROM t WHERE a = :subject AND c LIMIT 1)", None),
    ],
)
def test_only_a_plain_form_counts_as_a_proof(sql, term):
    assert [found for _, found in branches(sql)] == [term]
