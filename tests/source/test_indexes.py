"""An export reads about as many rows as it gives, and gives what the catalog's own SQL matches."""

import random
from collections import Counter
from itertools import product

import pytest

from provibr.catalog.load import parse_catalog
from provibr.schema.binding import Key, run
from provibr.schema.branching import by_branches
from provibr.schema.introspect import introspect
from provibr.source.plan import plan_export
from provibr.source.row_tests import Searcher
from tests.support.drafting import Host
from tests.support.forms import FORMS, OWN, ROWS, SCHEMA, TABLES, VIA, catalog


@pytest.fixture(scope="session")
def host(cluster):
    host = Host(cluster.create_database("indexes"))
    host.execute(f"{SCHEMA} ANALYZE")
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
    text = catalog(table, FORMS[form])
    assert export(host, text) < ROWS / 10
    assert [each.message for each in host.check(text).warnings if each.kind == "no_index"] == []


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


def test_what_ran_as_written_still_runs(database):
    host = Host(database)
    host.execute("""
        CREATE TABLE kinds AS SELECT 'own' AS name;
        CREATE TABLE owned AS SELECT n AS id, 2 AS owner FROM generate_series(1, 2) n;
        CREATE TABLE keyless (id, kind, target, tags, extra) AS
        VALUES (1, 'own', '2', '{3}'::int[], '[2]'::jsonb), (3, 'other', 'x', '{1}', '1');
        CREATE TABLE keyed AS TABLE keyless;
        ALTER TABLE keyed ADD PRIMARY KEY (id);
        ANALYZE""")
    own, typed = "(SELECT id FROM owned WHERE owner = :subject)", "kind IN (SELECT name FROM kinds)"
    one = "(SELECT id::text FROM owned WHERE id = :subject OR id IN (SELECT 2))"
    sides = [
        f"jsonb_typeof(extra) = 'array' AND jsonb_array_length(extra) > 0 AND id IN {own}",
        f"{typed} AND to_number(target, '9') = :subject",
        f"{typed} AND :subject IN (SELECT owner FROM owned WHERE owned.id = target::int)",
        f"position(target IN {one}) > 0",
        f"NOT(tags) && ARRAY{own}",
    ]
    with host.connect() as connection:
        tables = [each for each in introspect(connection).values() if "kind" in each.columns]
        for table, side in product(tables, sides):
            written = f"{side} OR id IN (SELECT -id FROM owned WHERE owner = :subject)"
            for sql in (written, by_branches(table, written)):
                rows = f"SELECT id FROM {table.name.sql} WHERE {sql}"
                assert run(connection, rows, Key("2", "int")).fetchall() == [(1,)], sql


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
