"""`check` prints the index that is missing, and no other. The tables are empty, as in CI."""

import re

import psycopg
import pytest

from tests.support.drafting import Host

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY, shop_id int, email varchar(99));
CREATE TABLE kinds (id int PRIMARY KEY, app text, model text);
CREATE TABLE orders (id int PRIMARY KEY, user_id int, shop_id int, number int, code text,
  UNIQUE (shop_id, number));
CREATE INDEX ON orders (user_id);
CREATE TABLE mails (id int PRIMARY KEY, user_id int, order_id int, shop_id int, number int,
  kind_id int, "To" varchar(99), ids int[], data jsonb);
CREATE INDEX ON mails (user_id);
CREATE INDEX ON mails (shop_id);
CREATE INDEX ON mails (kind_id);
CREATE TABLE opens (mail_id int PRIMARY KEY);
CREATE VIEW listed AS SELECT * FROM mails;
CREATE TABLE visits (LIKE mails) PARTITION BY LIST (shop_id);
CREATE TABLE visits_1 PARTITION OF visits FOR VALUES IN (1);
CREATE TABLE visits_2 PARTITION OF visits DEFAULT;
CREATE INDEX ON visits (user_id);
"""
VIA = '{ via = "order_id", to = "orders.id" }'
LIST = f'["user_id = :subject", {VIA}]'
KIND = "kind_id IN (SELECT k.id FROM kinds k WHERE k.app || k.model = 'order')"
BY_ADDRESS = """'''user_id IS NULL AND EXISTS (SELECT FROM users u WHERE u.id = :subject
    AND u.shop_id = mails.shop_id AND lower(u.email) = lower(mails."To"))'''"""
LOWER = 'mails ((lower(("To")::text)))'
CASES = {
    "a list": ("mails", LIST, "", ["mails (order_id)"]),
    "it is there": ("mails", LIST, "mails (order_id, id)", []),
    "its second column": ("mails", LIST, "mails (number, order_id)", ["mails (order_id)"]),
    "partial": ("mails", LIST, "mails (order_id) WHERE order_id IS NOT NULL", []),
    "of other rows": ("mails", LIST, "mails (order_id) WHERE number = 1", ["mails (order_id)"]),
    "a view": ("listed", LIST, "", ["mails (order_id)"]),
    "partitions": ("visits", LIST, "", ["visits (order_id)"]),
    "one partition": ("visits", VIA, "visits_1 (order_id)", ["visits_2 (order_id)"]),
    "plain sides": ("mails", '"user_id = :subject OR number = :subject"', "", ["mails (number)"]),
    "polymorphic": (
        *("mails", f'{{ via = "order_id", to = "orders.id", where = "{KIND}" }}', ""),
        ["mails (order_id)"],
    ),
    "composite": (
        *("mails", '{ via = ["shop_id", "number"], to = ["orders.shop_id", "orders.number"] }', ""),
        ["mails (number)"],
    ),
    "beside the tenant's": ("mails", BY_ADDRESS, "", [LOWER]),
    "a varchar": ("mails", """'"To" = :subject::text'""", "", ['mails ("To")']),
    "a cast": ("mails", '"number::text = :subject::text"', "", ["mails (((number)::text))"]),
    "JSON": ("mails", '''"data->>'u' = :subject::text"''', "", ["mails ((data ->> 'u'::text))"]),
    "an array": ("mails", '"ids @> ARRAY[:subject]"', "mails (ids)", ["mails USING gin (ids)"]),
    "the other table's": (
        "mails",
        '"order_id IN (SELECT o.id FROM orders o WHERE o.code = :subject::text)"',
        "mails (order_id)",
        ["orders (code)"],
    ),
}


def warnings(host, table, rows, kind="user"):
    subject = '{ table = "users", key = "id" }' if kind == "user" else "{ address = true }"
    orders = "user_id = :subject" if kind == "user" else "id = length(:subject)"
    report = host.check(f"""
        subject.{kind} = {subject}
        [section.opens]
        table = "opens"
        columns = ["mail_id"]
        rows.{kind} = {{ via = "mail_id", to = "mails.id" }}
        [section.orders]
        table = "orders"
        columns = ["id"]
        rows.{kind} = "{orders}"
        [section.mails]
        table = "{table}"
        columns = ["id"]
        rows.{kind} = {rows}
    """)
    return [each for each in report.warnings if each.kind == "no_index"]


def create_what_is_printed(host, found):
    """Each index as `table (columns)`."""
    statements = [s for each in found for s in re.findall("(?:CREATE|ANALYZE) .*?;", each.message)]
    with psycopg.connect(host.url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)
    return [" ".join(m.groups()) for s in statements if (m := re.search(r'\."(\w+)" (.*);', s))]


@pytest.mark.parametrize(
    "case",
    [name if name == "a list" else pytest.param(name, marks=pytest.mark.long) for name in CASES],
)
def test_the_printed_index_ends_the_warning(database, case):
    host, (table, rows, index, missing) = Host(database), CASES[case]
    host.execute(SCHEMA + (index and f"CREATE INDEX ON {index}"))
    found = warnings(host, table, rows)
    assert [each.section for each in found] == ["mails"] * len(missing)
    assert create_what_is_printed(host, found) == missing
    assert warnings(host, table, rows) == []


def test_an_address_is_judged_as_an_export_compares_it(database):
    host, rows = Host(database), """'lower("To") = :subject'"""
    host.execute(SCHEMA)
    assert create_what_is_printed(host, warnings(host, "mails", rows, "guest")) == [LOWER]
    assert warnings(host, "mails", rows, "guest") == []


def test_no_index_is_printed_where_none_would_help(database):
    host = Host(database)
    host.execute(f"{SCHEMA} CREATE INDEX ON mails USING gin (ids)")
    (found,) = warnings(host, "mails", '"user_id = :subject OR :subject = ANY (ids)"')
    assert (found.table, "CREATE" in found.message, "@>" in found.message) == ("mails", False, True)


@pytest.mark.parametrize(("type_", "is_served"), [("bigint", True), ("int", False)])
def test_a_drafted_list_of_ids_uses_its_index_unless_it_needs_a_cast(database, type_, is_served):
    host = Host(database)
    host.execute(f"""
        CREATE TABLE users (id bigint PRIMARY KEY, email text);
        CREATE TABLE polls (id int PRIMARY KEY, user_ids {type_}[]);
        CREATE INDEX ON polls USING gin (user_ids);
        INSERT INTO users VALUES (1), (2), (5000000000);
        INSERT INTO polls VALUES (1, '{{1}}'), (2, '{{2}}')""")
    catalog = host.include_all(host.draft("user=users"))
    assert [row["id"] for row in host.rows(catalog)["polls"]] == [1]
    assert host.rows(catalog, id="5000000000")["polls"] == []
    assert ("no_index" not in [each.kind for each in host.check(catalog).warnings]) == is_served
