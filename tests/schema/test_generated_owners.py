"""With second paths, tenants, histories and merges, an export is right or says that it is not."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provibr.catalog.load import parse_catalog
from provibr.errors import ExportFailure
from tests.support.drafting import Host
from tests.support.own_rows import USER, examine, section, via

USERS = range(1, 5)
ME = "(SELECT u.{} FROM users u WHERE u.id = :subject)"
MERGED = """IN (WITH RECURSIVE m (id) AS (SELECT a.id FROM users a WHERE a.id = :subject
    UNION SELECT b.id FROM users b JOIN m ON b.merged_into_id = m.id) SELECT m.id FROM m)"""
ONE_STEP = "IN (SELECT u.id FROM users u WHERE :subject IN (u.id, u.merged_into_id))"
OF_ORDER = via("order_id", "orders.id")


def conditions(mine):
    """By table, with the right one first."""
    either = f"user_id {mine} OR order_id IN (SELECT o.id FROM orders o WHERE o.user_id {mine})"
    return {
        "users": [f"id {mine}", "id = :subject", f"email = {ME.format('email')}"],
        "orders": [
            f"user_id {mine}",
            "user_id = :subject",
            f"user_id {ONE_STEP}",
            f"shop_id = {ME.format('shop_id')}",
            f"email IN {ME.format('email')}",
            f"user_id {mine} AND id % 2 = 0",
            "id = :subject",
        ],
        "addresses": [either, f"user_id {mine}", OF_ORDER, via("id", "orders.id")],
        "users_history": [f"id {mine}", "changed_by = :subject", ":subject IN (id, changed_by)"],
    }


@st.composite
def shops(draw):
    """The SQL of a database, and by table the id and the user of each row."""
    someone = st.sampled_from(USERS)
    tenants, merges = draw(st.booleans()), draw(st.booleans())
    # Each was merged into an earlier one, or into none.
    into = {n: draw(st.sampled_from([None, *range(1, n)])) if merges else None for n in USERS}
    shop = {n: 1 + n % 2 * tenants for n in USERS}
    email = {n: f"'{(n + 1) // 2 if tenants else n}@x.test'" for n in USERS}
    orders = dict(enumerate(draw(st.lists(someone, min_size=1, max_size=6)), 1))
    saved = dict(enumerate(draw(st.lists(someone, max_size=3)), 1))
    typed = dict(enumerate(draw(st.lists(st.sampled_from([*orders]), max_size=4)), len(saved) + 1))
    versions = draw(st.lists(st.tuples(someone, someone), max_size=5))
    rows = {
        "shops": [(1,), (2,)],
        "users": [(n, shop[n], email[n], into[n]) for n in USERS],
        "orders": [(id, shop[n], email[n], n) for id, n in orders.items()],
        "addresses": [(id, n, None) for id, n in saved.items()]
        + [(id, None, order) for id, order in typed.items()],
        "users_history": [(n, shop[n], email[n], into[n], by) for n, by in versions],
    }
    to = "REFERENCES {}" if draw(st.booleans()) else ""
    sql = f"""
        DROP TABLE IF EXISTS shops, users, orders, addresses, users_history;
        CREATE TABLE shops (id int PRIMARY KEY);
        CREATE TABLE users (id int PRIMARY KEY, shop_id int {to.format("shops")}, email text,
          merged_into_id int {to.format("users")}, UNIQUE (shop_id, email));
        CREATE TABLE orders (id int PRIMARY KEY, shop_id int {to.format("shops")}, email text,
          user_id int {to.format("users")});
        CREATE TABLE addresses (id int PRIMARY KEY, user_id int {to.format("users")},
          order_id int {to.format("orders")});
        CREATE TABLE users_history (LIKE users, changed_by int {to.format("users")});"""
    for table, each in rows.items():
        for row in each:
            sql += f"INSERT INTO {table} VALUES ({', '.join(str(v or 'NULL') for v in row)});"
    owners = {
        "users": [(n, n) for n in USERS],
        "orders": [*orders.items()],
        "addresses": [*saved.items(), *((id, orders[order]) for id, order in typed.items())],
        "users_history": [(n, n) for n, _ in versions],
    }
    return sql, owners, into


def is_theirs(user, subject, into):
    return user is not None and (user == subject or is_theirs(into[user], subject, into))


@pytest.fixture(scope="module")
def generated(new_database):
    return Host(new_database())


@given(shop=shops(), data=st.data())
def test_an_export_is_the_subjects_rows_or_fails_or_has_an_open_check(generated, shop, data):
    sql, owners, into = shop
    generated.execute(sql)
    choices = conditions(MERGED if any(into.values()) else "= :subject")
    slips = data.draw(st.sets(st.sampled_from([*choices]), max_size=2))
    chosen = {
        table: data.draw(st.sampled_from(each[1:])) if table in slips else each[0]
        for table, each in choices.items()
    }
    catalog = parse_catalog(USER + "".join(section(t, user=each) for t, each in chosen.items()))
    with generated.connect() as connection:
        for subject in USERS:
            try:
                found = examine(connection, catalog, id=str(subject))
            except ExportFailure as failure:
                assert failure.reason["code"] == "others_rows"
                assert slips, "a right catalog must not fail"
                continue
            is_open = any(tested.unreached for _, tested in found.values())
            lacks_rows = False
            for table, (ids, _) in found.items():
                own = [id for id, user in owners[table] if is_theirs(user, subject, into)]
                assert {*ids} <= {*own}
                lacks_rows |= len(ids) < len(own)
            assert is_open == lacks_rows
