"""What the audit says of whose the rows are."""

import pytest

from provibr.adopt.audit import audit
from provibr.catalog.load import parse_catalog
from tests.support.own_rows import USER, accept, section, verdict, via

OWN = "user_id = :subject"
ACCOUNT = USER + section("users", user="id = :subject")


def errors(host, text):
    with host.connect() as connection:
        return audit(connection, parse_catalog(text)).report.errors


def found(host, text):
    return {(finding.kind, finding.table, finding.column) for finding in errors(host, text)}


def test_a_history_goes_by_its_id_and_not_by_its_editor(host):
    host.execute("""
        CREATE TABLE users (id int PRIMARY KEY, name text);
        CREATE TABLE shop_historicaluser (id int, name text, history_id int PRIMARY KEY,
          history_user_id int REFERENCES users);
        INSERT INTO users VALUES (1), (2);
        INSERT INTO shop_historicaluser VALUES (1, '', 1, NULL), (2, '', 2, 1), (2, '', 3, 2)""")
    by_editor = ACCOUNT + section("shop_historicaluser", user="history_user_id = :subject")
    wrong, lacking = errors(host, by_editor)
    assert (wrong.kind, wrong.column, lacking.kind) == ("others_rows", "id", "unreached_rows")
    assert "go by id, not the editor" in wrong.message
    assert found(host, by_editor.replace("history_user_id =", "id =")) == set()


def test_it_follows_merged_accounts(host):
    host.execute("""
        CREATE TABLE users (id int PRIMARY KEY, merged_into_id int REFERENCES users);
        CREATE TABLE posts (id int PRIMARY KEY, user_id int REFERENCES users);
        INSERT INTO users VALUES (1, NULL), (2, NULL), (3, 1);
        INSERT INTO posts SELECT id, id FROM users""")
    lacking = errors(host, ACCOUNT + section("posts", user=OWN))
    assert [(each.kind, each.table) for each in lacking] == [
        ("unreached_rows", "users"),
        ("unreached_rows", "posts"),
    ]
    assert all("merged" in each.message for each in lacking)
    accounts = USER + section("users", user="id = :subject OR merged_into_id = :subject")
    assert found(host, accounts + section("posts", user=via("user_id", "users.id"))) == set()


def test_a_row_that_is_nearer_to_another_subject_is_left_to_a_person(host):
    host.execute("""
        CREATE TABLE users (id int PRIMARY KEY);
        CREATE TABLE rentals (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE payments (id int PRIMARY KEY, user_id int REFERENCES users,
          rental_id int REFERENCES rentals);
        INSERT INTO users VALUES (1), (2);
        INSERT INTO rentals VALUES (1, 1);
        INSERT INTO payments VALUES (1, 1, 1), (2, 2, 1)""")
    text = ACCOUNT + section("rentals", user=OWN)
    text += section("payments", user=via("rental_id", "rentals.id"))
    assert verdict(host, text) == {}
    assert found(host, text) == {("others_rows", "payments", "user_id")}


MISSED = ("missed_rows", "orders", "email")
UNREACHED = ("unreached_rows", "orders", "user_id")


@pytest.mark.parametrize(
    ("order", "accepted", "expected"),
    [
        ("2, 2, 'a@x.test', false", "", set()),
        ("1, 3, 'a@x.test', false", "", set()),
        ("3, NULL, 'a@x.test', false", "", set()),
        ("1, NULL, 'a@x.test', false", "", {MISSED}),
        ("1, 1, 'a@x.test', true", accept(*MISSED), {UNREACHED}),
        ("1, NULL, 'a@x.test', false", accept(*UNREACHED), {MISSED}),
    ],
)
def test_it_never_advises_another_subjects_row_or_another_tenants(host, order, accepted, expected):
    host.execute(f"""
        CREATE TABLE shops (id int PRIMARY KEY);
        CREATE TABLE users (id int PRIMARY KEY, shop_id int REFERENCES shops, email text,
          UNIQUE (shop_id, email));
        CREATE TABLE orders (id int PRIMARY KEY, shop_id int REFERENCES shops,
          user_id int REFERENCES users, email text, is_draft boolean);
        INSERT INTO shops VALUES (1), (2), (3);
        INSERT INTO users VALUES (1, 1, 'a@x.test'), (2, 2, 'a@x.test'), (3, 1, 'b@x.test');
        INSERT INTO orders SELECT id, shop_id, id, email, false FROM users;
        INSERT INTO orders VALUES (9, {order})""")
    text = ACCOUNT + section("orders", user=f"{OWN} AND NOT is_draft") + accepted
    assert {each for each in found(host, text) if each[0] != "unused_accept"} == expected
