"""An export reads about as many rows as it gives, and gives what the catalog's own SQL matches."""

import random
from collections import Counter

import pytest

from provibr.catalog.load import parse_catalog
from provibr.schema.binding import Key, run
from provibr.schema.branching import by_branches
from provibr.schema.introspect import introspect
from provibr.source.plan import plan_export
from provibr.source.row_tests import Searcher
from tests.support.drafting import Host

ROWS = 6000
# User 1 has orders 1 to 3, and user 2 has more than a list of values may hold.
SCHEMA = f"""
CREATE TABLE users (id int PRIMARY KEY, email text);
INSERT INTO users SELECT n, 'u' || n || '@example.org' FROM generate_series(1, 9) n;
CREATE TABLE kinds (id int PRIMARY KEY, name text UNIQUE);
INSERT INTO kinds VALUES (1, 'order'), (2, 'page');
CREATE TABLE orders AS SELECT n AS id, n % 2 AS shop, n / 2 AS number,
    CASE WHEN n < 3 THEN 1 WHEN n > {ROWS - 1100} THEN 2 WHEN n % 2 = 0 THEN n END AS user_id,
    CASE WHEN n = 3 THEN 'U1' ELSE 'g' || n END || '@example.org' AS email
  FROM generate_series(1, {ROWS}) n;
ALTER TABLE orders ADD PRIMARY KEY (id), ADD UNIQUE (shop, number);
CREATE INDEX ON orders (user_id);
CREATE INDEX ON orders (lower(email));
CREATE TABLE template AS SELECT n AS id, CASE WHEN n IN (1, 2, 70) THEN 1 END AS user_id,
    nullif(n, 70) AS order_id, n + 1 AS next_id, n % 2 AS shop, n / 2 AS number, ARRAY[n] AS ids,
    CASE WHEN n % 9 = 0 THEN 'page' ELSE 'order' END AS kind, 1 + (n % 9 = 0)::int AS kind_id,
    CASE WHEN n % 9 = 0 THEN 'about' ELSE n::text END AS target, repeat('x', 200) AS body
  FROM generate_series(1, {ROWS}) n;
CREATE TABLE keyed (LIKE template, PRIMARY KEY (id));
CREATE TABLE keyless (LIKE template);
CREATE TABLE parted (LIKE template, PRIMARY KEY (shop, id)) PARTITION BY LIST (shop);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES IN (0);
CREATE TABLE parted_1 PARTITION OF parted DEFAULT;
CREATE TABLE inherited (LIKE template, PRIMARY KEY (id));
CREATE TABLE heir () INHERITS (inherited);
CREATE VIEW viewed AS SELECT * FROM keyed WHERE id <> 2;
INSERT INTO keyed TABLE template;
INSERT INTO parted TABLE template;
INSERT INTO keyless TABLE template UNION ALL SELECT * FROM template WHERE id < 9;
INSERT INTO inherited TABLE template;
INSERT INTO heir (id, order_id) VALUES (1, 500), (500, 1);
CREATE TABLE opens AS SELECT id, id AS mail_id, order_id FROM template;
ALTER TABLE opens ADD PRIMARY KEY (id);
CREATE INDEX ON opens (mail_id);
CREATE INDEX ON opens (order_id);
"""
INDEXES = [
    *("(id)", "(user_id)", "(order_id)", "(next_id)", "(shop, number)", "(target)"),
    *("USING gin (ids)", "((target::int)) WHERE kind = 'order'"),
]
TABLES = ["keyed", "keyless", "parted", "inherited", "viewed"]
OWN, VIA = '"user_id = :subject"', '{ via = "order_id", to = "orders.id" }'
ORDERS = "FROM orders o WHERE o.user_id = :subject"
OF_KIND = "kind_id IN (SELECT k.id FROM kinds k WHERE k.name = 'order')"
FORMS = {
    "one": VIA,
    "a list": f"[{OWN}, {VIA}]",
    "either column": '{ via = ["order_id", "next_id"], to = "orders.id", where = "shop = 1" }',
    "lists in a list": f'[{OWN}, {{ via = ["order_id", "next_id"], to = "orders.id" }}]',
    "composite": f'[{OWN}, {{ via = ["shop", "number"], to = ["orders.shop", "orders.number"] }}]',
    "polymorphic": f'[{OWN}, {{ via = "order_id", to = "orders.id", where = "{OF_KIND}" }}]',
    "their cast": f'[{OWN}, "target IN (SELECT o.id::text {ORDERS})"]',
    "own cast": f"""[{OWN}, "kind = 'order' AND target::int IN (SELECT o.id {ORDERS})"]""",
    "array": f'[{OWN}, {VIA}, "ids && ARRAY(SELECT o.id {ORDERS})"]',
    "written out": f'"user_id = :subject OR order_id IN (SELECT o.id {ORDERS})"',
    "correlated": f"""[{VIA}, '''user_id IS NOT NULL AND user_id = :subject AND
        next_id IN (SELECT o.id FROM orders o WHERE o.shop <> TABLE.shop)''']""",
}


def catalog(table, rows):
    return f"""
        subject.user = {{ table = "users", key = "id" }}
        subject.guest = {{ address = true }}
        [section.orders]
        table = "orders"
        columns = ["id"]
        rows.user = ["user_id = :subject", '''user_id IS NULL AND
            EXISTS (SELECT FROM users u WHERE u.id = :subject AND u.email = lower(orders.email))''']
        rows.guest = "lower(email) = :subject AND user_id IS NULL"
        [section.mails]
        table = "{table}"
        columns = ["id", "order_id"]
        rows.user = {rows.replace("TABLE", table)}
        rows.guest = [{VIA}, {{ via = "next_id", to = "orders.id" }}]
        [section.opens]
        table = "opens"
        columns = ["id"]
        rows.user = [{VIA}, {{ via = "mail_id", to = "mails.id" }}]
        rows.guest = [{VIA}, {{ via = "mail_id", to = "mails.id" }}]
    """


@pytest.fixture(scope="module")
def host(cluster):
    host = Host(cluster.create_database("indexes"))
    stored = [*TABLES[:-1], "heir"]
    indexes = [f"CREATE INDEX ON {table} {index};" for table in stored for index in INDEXES]
    host.execute(f"{SCHEMA} {''.join(indexes)} ANALYZE")
    return host


def rows_read(connection):
    """An index-only scan counts too."""
    return connection.execute(
        "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) AS rows FROM pg_class"
        " WHERE relnamespace = 'public'::regnamespace AND relname <> 'users'"
    ).fetchone()["rows"]


def export(host, text, kind="user", id="1"):
    """How many rows the costliest statement read. Each must give the rows of the catalog's SQL."""
    catalog, costs = parse_catalog(text), []
    with host.connect() as connection:
        plan = plan_export(connection, catalog, kind, id, take_risks=True)
        key, searcher = plan.subject.key, Searcher(plan.tests)

        def costed(work, *arguments):
            before, result = rows_read(connection), work(connection, *arguments, key)
            costs.append(rows_read(connection) - before)
            return result

        for query in plan.queries:
            plain = f"{query.section.table.sql} WHERE {query.section.rows[kind]}"
            expected = run(connection, f"SELECT {', '.join(query.types)} FROM {plain}", key)
            rows = costed(run, query.rows(25_000, tested=True)).fetchall()
            assert Counter(row[: len(query.types)] for row in rows) == Counter(expected)
            assert costed(run, query.count()).fetchall() == [(len(rows),)] != [(0,)]
            costed(run, query.slices(25_000, 1000))
            assert costed(searcher.tested, query.name).unreached_rows != "not_run"
    return max(costs)


def each_form():
    for table in TABLES:
        for form in FORMS:
            is_quick = form == "a list" or (table, form) == ("keyed", "composite")
            yield pytest.param(table, form, marks=[] if is_quick else [pytest.mark.long])


@pytest.mark.parametrize(("table", "form"), [*each_form()])
def test_every_form_uses_the_indexes(host, table, form):
    assert export(host, catalog(table, FORMS[form])) < ROWS / 10


@pytest.mark.long
@pytest.mark.parametrize("table", TABLES)
def test_so_does_an_address(host, table):
    assert export(host, catalog(table, VIA), "guest", "u1@example.org") < ROWS / 10


@pytest.mark.long
@pytest.mark.parametrize("table", ["keyed", "keyless"])
@pytest.mark.parametrize("form", ["lists in a list", "composite"])
def test_a_subject_with_many_rows_gets_each_once(host, table, form):
    assert export(host, catalog(table, FORMS[form]), id="2") > 1100


@pytest.mark.parametrize(
    ("table", "cast"), [("keyed", "target::int"), ("keyless", "CAST(keyless.target AS int)")]
)
def test_a_cast_still_meets_only_the_rows_of_its_type(host, table, cast):
    kind = "EXISTS (SELECT FROM kinds k WHERE k.id = kind_id AND k.id <> 2 OFFSET 0)"
    export(host, catalog(table, f'[{OWN}, "{kind} AND {cast} = :subject + 3"]'))


def condition(chance, row, depth):
    """Nulls and duplicates abound, and names and texts look like keywords."""
    column, inner = f"{row}.{chance.choice(['a', 'end', 'or', 'between'])}", f"t{depth}"
    if not depth:
        tests = ["= :subject", "IS NULL", "BETWEEN 1 AND :subject", "::text <> ' or '", "= 1."]
        return f"{column} {chance.choice(tests)}"
    one, two = (condition(chance, row, chance.randrange(depth)) for _ in "ab")
    theirs = condition(chance, inner, depth - 1)
    theirs = chance.choice([theirs, theirs, f"{theirs} AND {inner}.a <> {row}.a"])
    selected, end = chance.choice(
        [*[("{}.a", "")] * 5, ("max({}.a)", ""), ("{}.end", "ORDER BY 1 LIMIT 2")]
    )
    query = f"(SELECT {selected.format(inner)} FROM facts {inner} WHERE {theirs} {end})"
    return chance.choice(
        [
            *(f"{one} OR {two}", f"{one} AND {two}", f"({one} or {two}) /* OR */", f"NOT ({one})"),
            *(f"{column} IN {query} OR {one}", f"({column} IN {query} OR {one}) AND {two}"),
            *(f"{column} NOT IN {query}", f"NOT {column} IN {query} -- or\n", f"EXISTS {query}"),
            f"({column} IN {query}) IS NULL OR {column} = ANY (ARRAY{query})",
            f"CASE WHEN {one} OR {column} IN {query} THEN {two} END",
        ]
    )


@pytest.mark.parametrize("key", ["", ", PRIMARY KEY (id)"], ids=["no key", "key"])
def test_any_condition_gives_the_same_rows(database, key):
    host, chance, changed = Host(database), random.Random(key), 0
    value = "nullif(floor(random() * 5), 0)"
    host.execute(f"""
        CREATE TABLE facts (id int, a int, "end" int, "or" int, between int {key});
        SELECT setseed(0);
        INSERT INTO facts SELECT n, {value}, {value}, {value}, {value}
        FROM generate_series(1, 12) n;
        ANALYZE""")
    with host.connect() as connection:
        (table,) = introspect(connection).values()
        for _ in range(150):
            written = condition(chance, "facts", 3)
            rewritten = by_branches(table, written)
            changed += "UNION" in rewritten or "OVER" in rewritten
            expected, found = (
                sorted(run(connection, f"SELECT id FROM facts WHERE {sql}", Key("2", "int")))
                for sql in (written, rewritten)
            )
            assert found == expected, written
    assert changed > 30
