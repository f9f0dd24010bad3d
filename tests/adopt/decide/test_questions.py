"""What `provibr decide` asks, and what each answer does. User 1 is the subject."""

import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import ProvibrError
from tests.support import shop
from tests.support.deciding import deciding
from tests.support.drafting import USERS, bodies

# No name means anything.
NONSENSE = """
CREATE TABLE aa (k int PRIMARY KEY);
CREATE TABLE bb (k int PRIMARY KEY, p int NOT NULL REFERENCES aa, q int REFERENCES aa, body text);
CREATE TABLE cc (k int PRIMARY KEY, r int NOT NULL REFERENCES bb, body text);
CREATE TABLE dd (s int NOT NULL REFERENCES cc, body text);
CREATE TABLE ee (t int REFERENCES aa); CREATE TABLE ff (u int REFERENCES aa);
CREATE TABLE xx (v int); CREATE TABLE yy (w int);
INSERT INTO aa VALUES (1), (2);
INSERT INTO bb VALUES (1, 1, 2, 'p'), (2, 2, 1, 'q'), (3, 2, NULL, NULL);
INSERT INTO cc VALUES (1, 1, 'p'), (2, 2, 'q'); INSERT INTO dd VALUES (1, 'p'), (2, 'q');
"""

TENANTS = """
CREATE TABLE shops (id int PRIMARY KEY); INSERT INTO shops VALUES (1), (2);
CREATE TABLE users (id int PRIMARY KEY, shop_id int NOT NULL REFERENCES shops, email text,
  is_verified bool, UNIQUE (shop_id, email));
CREATE TABLE events (id int PRIMARY KEY, shop_id int NOT NULL REFERENCES shops);
CREATE TABLE orders (user_id int REFERENCES users, shop_id int REFERENCES shops, email text,
  body text);
CREATE TABLE waits (event_id int NOT NULL REFERENCES events, email text, body text);
INSERT INTO users VALUES (1, 1, 'a@example.com', true), (2, 2, 'a@example.com', true),
  (4, 1, 'İ@example.com', true),
  (3, 1, 'b@example.com', false);
INSERT INTO events VALUES (1, 1), (2, 2);
INSERT INTO orders VALUES (1, 1, 'a@example.com', 'own'), (NULL, 1, 'A@example.com', 'as a guest'),
  (NULL, 2, 'a@example.com', 'elsewhere'), (NULL, 1, 'b@example.com', 'unconfirmed');
INSERT INTO waits VALUES (1, 'a@example.com', 'here'), (2, 'a@example.com', 'elsewhere'),
  (1, 'i@example.com', 'another mailbox');
"""


def test_the_question_that_settles_most_comes_first_with_its_evidence(host):
    host.execute(NONSENSE)
    with deciding(host.url, host.draft("user=aa"), chosen={"user": "2"}) as session:
        first, *others = session.questions
    assert [q["tables"] for q in (first, *others)] == [
        ["bb", "cc", "dd"],
        ["ee", "ff"],
        ["xx", "yy"],
    ]
    assert first["answers"][:3] == ["include", "include:q", "exclude"]
    assert (first["column"], first["recommended"]) == (None, "exclude")
    assert "Path: p → aa (100% filled). User 2 would gain 2 rows." in first["evidence"]
    assert "Path: q → aa (67% filled). User 2 would gain 1 row." in first["evidence"]
    assert "include" not in others[1]["answers"]


@pytest.mark.parametrize(
    ("answer", "body"), [("include", "p"), ("include:q", "q"), ("exclude", "")]
)
def test_an_answer_carries_through_and_leaves_nothing_to_ask_there(host, answer, body):
    host.execute(NONSENSE)
    with deciding(host.url, host.draft("user=aa")) as session:
        text = session.answer("table:bb", answer)
        assert [session.about(table) for table in ("bb", "cc", "dd")] == [None] * 3
    assert bodies(host.rows(text)) == {table: [body] for table in ("bb", "cc", "dd") if body}


def test_one_of_like_things_is_answered_alone_and_a_stale_id_is_refused(host):
    host.execute(NONSENSE)
    with deciding(host.url, host.draft("user=aa")) as session:
        both = session.questions[2]
        text = session.answer(both["parts"][0], "exclude:Only: our = prices.")
        for id, answer, message in [
            (both["id"], "exclude", "No open question has the id"),
            ("table:yy", "include", "Use one of: exclude, "),
            ("table:bb", "include:nothing", "does not answer table:bb"),
        ]:
            with pytest.raises(ProvibrError, match=message):
                session.answer(id, answer)
    assert [e.reason for e in parse_catalog(text).exclusions.values()] == ["Only: our = prices."]


def test_rows_tied_by_address_stay_in_the_tenant_and_need_a_confirmed_one(host):
    host.execute(TENANTS)
    with deciding(host.url, host.draft("user=users", sample=True)) as session:
        first = session.questions[0]
        assert (first["tables"], first["recommended"]) == (["shops"], "tenant")
        session.answer(first["id"], "tenant")
        session.answer("table:waits", "include")
        text = session.answer("row:orders.user.email", "include")
    assert parse_catalog(text).subjects["user"].tenant == "shop_id"
    assert bodies(host.rows(text)) == {"orders": ["own", "as a guest"], "waits": ["here"]}
    assert bodies(host.rows(text, id="3")) == bodies(host.rows(text, id="4")) == {}


@pytest.mark.long
def test_a_suggestion_fails_the_check_and_opens_the_export_until_it_is_answered(make_site):
    site = make_site(
        USERS + "CREATE TABLE orders (user_id int REFERENCES users, email text);"
        "INSERT INTO orders VALUES (NULL, 'o@example.com')",
        "",
    )
    site.catalog.write_text(site.run("draft", "user=users").stdout)
    assert site.run("decide", "--answer", "column:users.password_digest=secret").returncode == 0
    assert "Further rows of orders may be a user's, by email" in site.run("check").stdout
    checks = site.export().envelope["open_checks"]
    assert [(check["kind"], check["table"]) for check in checks] == [("undecided_rows", "orders")]

    assert site.run("decide", "--answer", "row:orders.user.email=exclude").returncode == 0
    assert site.run("check").returncode == 0


def test_after_a_migration_it_asks_only_about_what_is_new(host):
    host.execute(shop.SCHEMA)
    with deciding(host.url, shop.CATALOG, sample=False) as session:
        assert session.questions == []
    host.execute("""
        ALTER TABLE orders ADD colour text, ADD gift_token text, ADD buddy_id int REFERENCES users;
        ALTER TABLE orders DROP item;
        CREATE TABLE order_lines (order_id int NOT NULL REFERENCES orders, quantity int)""")
    with deciding(host.url, shop.CATALOG, sample=False) as session:
        text = session.finish()
    assert [(question.id, question.recommended) for question in session.answered] == [
        ("table:order_lines", "include"),
        ("column:orders.colour", "include"),
        ("column:orders.gift_token", "secret"),
        ("column:orders.buddy_id", "about_others"),
        ("row:orders.user.buddy_id", "exclude"),
        ("finding:vanished_column.orders.item", "remove"),
    ]
    assert host.check(text).errors == []


def test_a_kind_is_added_later_even_where_its_table_was_left_out(host):
    host.execute(
        shop.SCHEMA + "CREATE TABLE servers (id int PRIMARY KEY, org_id int REFERENCES orgs)"
    )
    with deciding(host.url, host.draft("user=users"), sample=False) as session:
        text = host.draft("org=orgs", "user=users", existing=session.finish())
    assert host.counts(text, "org") == {"orgs": 1, "servers": 0}
    with pytest.raises(ProvibrError, match="kind user is table users"):
        host.draft("user=orgs", existing=text)


def test_the_findings_of_the_audit_are_mended_by_their_recommended_answers(host):
    host.execute(f"""{USERS}
        CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, packer int);
        CREATE TABLE order_lines (order_id int NOT NULL REFERENCES orders, body text);
        CREATE TABLE posts (user_id int REFERENCES users, body text);
        INSERT INTO orders VALUES (1, 2, 1); INSERT INTO order_lines VALUES (1, 'STRANGER');
        INSERT INTO posts VALUES (1, '$2b$12$SECRET' || repeat('x', 47))""")
    slipped = host.draft("user=users").replace("user_id = :subject", "packer = :subject", 1)
    with deciding(host.url, slipped) as session:
        text = session.finish()
        assert session.round.report.errors == []
    assert host.counts(text) == {"users": 1, "posts": 1}
    assert set(map(str, parse_catalog(text).exclusions)) == {"orders", "order_lines"}


def test_a_path_that_names_a_few_people_on_all_rows_comes_after_their_address(host):
    host.execute("""
        CREATE TABLE aa (k int PRIMARY KEY, mm text);
        CREATE TABLE bb (pp int REFERENCES aa, nn text, body text);
        INSERT INTO aa SELECT n, n || '@example.com' FROM generate_series(1, 8) n;
        INSERT INTO bb SELECT 1, mm, k FROM aa""")
    with deciding(host.url, host.draft("user=aa", sample=True)) as session:
        assert "  It names 1 of 8 sampled, as if staff." in session.about("bb")["evidence"]
        assert bodies(host.rows(session.answer("table:bb", "include"))) == {"bb": ["1"]}


def test_a_guest_is_offered_no_row_of_an_accounts_order(host):
    host.execute(f"""{USERS}
        CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE order_seats (order_id int NOT NULL REFERENCES orders, email text, body text);
        INSERT INTO orders VALUES (1, 1), (2, NULL);
        INSERT INTO order_seats VALUES (1, 'g@example.com', 'STRANGER'),
          (2, 'g@example.com', 'g')""")
    with deciding(host.url, host.draft("user=users", "guest=@")) as session:
        for _kind in ("user", "guest"):
            text = session.answer("table:order_seats", "include")
    assert "reaches_account" not in {error.kind for error in host.check(text).errors}
    assert bodies(host.rows(text, "guest", "g@example.com")) == {"order_seats": ["g"]}
