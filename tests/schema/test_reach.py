"""What a catalog does not touch costs nothing, and what it does is seen wherever it lies."""

import psycopg
import pytest

from provibr.adopt.check import check
from provibr.catalog.load import parse_catalog
from provibr.db import connect, one
from provibr.errors import ExportFailure
from provibr.schema import reach
from provibr.schema.definitions import definitions_of
from provibr.schema.judge import judge
from provibr.source.plan import plan_export
from tests.support import shop
from tests.support.drafting import Host

SCHEMA = """
CREATE SCHEMA far; CREATE SCHEMA named; CREATE SCHEMA idle; CREATE SCHEMA "In a function";
CREATE TYPE far.mood AS ENUM ('calm');
CREATE TYPE far.parcel AS (mood far.mood);
CREATE DOMAIN far.parcels AS far.parcel[];
CREATE TABLE far.regions (id int PRIMARY KEY);
CREATE TABLE far.shops (id int PRIMARY KEY, region int REFERENCES far.regions);
CREATE TABLE far.viewed (id int); CREATE TABLE far.policed (id int);
CREATE TABLE far.reported (id int); CREATE TABLE idle.things (id int);
CREATE TABLE named.labels (id int); CREATE TABLE "In a function".ids (id int);
CREATE TABLE users (id int PRIMARY KEY); INSERT INTO users VALUES (1);
CREATE TABLE orders (id int, user_id int, shop int REFERENCES far.shops, parcels far.parcels)
  PARTITION BY LIST (id);
CREATE TABLE far.first_orders PARTITION OF orders FOR VALUES IN (1);
CREATE VIEW far.inner_view AS TABLE far.viewed; CREATE VIEW shown AS TABLE far.inner_view;
CREATE VIEW report AS TABLE far.reported;
CREATE POLICY own ON users USING (id IN (TABLE far.policed));
CREATE FUNCTION is_shown(int) RETURNS bool LANGUAGE plpgsql
AS 'BEGIN RETURN $1 IN (TABLE "In a function".ids); END';
"""
UNLISTED = """
[subject.user]
table = "users"
key = "id"

[section.users]
table = "users"
columns = ["id"]
rows.user = "id = :subject"

[section.orders]
table = "orders"
columns = ["id", "user_id", "shop", "parcels"]
rows.user = '''user_id = :subject AND orders.id IN (TABLE shown) AND is_shown(orders.id)
  AND orders.id IN (TABLE NAMED.labels)'''
"""
CATALOG = 'schemas = ["public"]' + UNLISTED
SEEN = [
    "ALTER TYPE far.mood ADD VALUE 'angry'",
    "ALTER TYPE far.parcel ADD ATTRIBUTE content bytea",
    "ALTER TABLE far.regions ADD user_id int",
    "ALTER TABLE far.viewed ENABLE ROW LEVEL SECURITY",
    "CREATE OR REPLACE VIEW far.inner_view AS SELECT id FROM far.viewed WHERE id > 1",
    "ALTER TABLE far.policed ADD secret text",
    "CREATE TABLE named.more ()",
    'ALTER TABLE "In a function".ids RENAME TO numbers',
    "CREATE TABLE idle.second_orders PARTITION OF orders FOR VALUES IN (2)",
    "ALTER TABLE idle.second_orders ADD UNIQUE (id)",
    "ALTER TABLE orders DETACH PARTITION far.first_orders",
    "CREATE TABLE idle.cards (owner int REFERENCES users)",
    "ALTER TABLE idle.cards RENAME TO wallets",
    "DROP TABLE idle.wallets",
    "ALTER SCHEMA far RENAME TO further",
    "ALTER TABLE idle.things SET SCHEMA public",
]
UNSEEN = [
    "CREATE TEMPORARY TABLE scratch (LIKE orders INCLUDING ALL)",
    "CREATE TEMPORARY VIEW mine AS TABLE users",
    "CREATE SCHEMA tenant; CREATE TABLE tenant.users (id int PRIMARY KEY, mood far.mood)",
    "CREATE FUNCTION tenant.is_shown(int) RETURNS bool RETURN true",
    "ALTER TABLE far.reported ADD secret text",
    "DROP SCHEMA tenant CASCADE",
]
TENANTS = """DO $$ BEGIN FOR n IN %s..%s LOOP EXECUTE format('
  CREATE SCHEMA t%%s CREATE TABLE users (id int UNIQUE, a int, b int)
  CREATE TABLE orders (user_id int REFERENCES %s)', n);
END LOOP; END $$"""


@pytest.fixture
def host(request, cluster_of):
    if version := getattr(request, "param", None):
        return Host(cluster_of(version).create_database("reach"))
    return Host(request.getfixturevalue("database"))


@pytest.fixture
def owner(host):
    host.execute(SCHEMA)
    with connect(host.url, "") as connection:
        yield connection


@pytest.mark.parametrize(
    "host", [None, *(pytest.param(n, marks=pytest.mark.long) for n in (14, 18))], indirect=True
)
def test_a_change_shows_if_the_catalog_touches_it_in_any_schema(owner):
    catalog = parse_catalog(CATALOG)
    for statement in [*UNSEEN, *SEEN]:
        before = definitions_of(owner, catalog)
        owner.execute(statement)
        assert (definitions_of(owner, catalog) is before) == (statement in UNSEEN), statement


def test_with_no_list_of_schemas_every_new_table_shows_but_a_temporary_one(owner):
    before = definitions_of(owner, catalog := parse_catalog(UNLISTED))
    owner.execute(UNSEEN[0])
    assert definitions_of(owner, catalog) is before
    owner.execute("CREATE TABLE idle.diaries ()")
    assert definitions_of(owner, catalog) is not before


def test_the_judge_says_what_it_would_with_the_whole_database(host, owner):
    owner.execute("""DROP VIEW shown; CREATE MATERIALIZED VIEW far.stale AS TABLE far.viewed;
        CREATE VIEW shown AS TABLE far.stale;
        CREATE TABLE idle.invoices (id int PRIMARY KEY, user_id int REFERENCES users);
        CREATE TABLE payments (invoice_id int)""")
    text = CATALOG + '[section.payments]\ntable = "payments"\ncolumns = ["invoice_id"]\n'
    text += 'rows.guest = "invoice_id::text = :subject"\n[subject.guest]\naddress = true'
    with host.connect() as reader:
        catalog = parse_catalog(text)
        touched, whole = (definitions_of(reader, catalog, is_whole=it) for it in (False, True))
        found = judge(reader, catalog, touched.schema).findings
        assert found == judge(reader, catalog, whole.schema).findings
    assert {"outside_snapshot", "uncovered_table", "undecided_rows"} <= {f.kind for f in found}
    assert {str(table) for table in whole.schema.keys() - touched.schema.keys()} == {
        "idle.things",
        "far.reported",
        "far.inner_view",
    }


def test_a_search_path_that_row_security_sets_is_followed(host, owner):
    owner.execute("CREATE VIEW idle.shown AS TABLE far.viewed")
    owner.execute("CREATE TABLE paths AS SELECT 'idle, public' AS path")
    setting = 'key = "id"\nrow_security.settings.search_path = "(TABLE public.paths)"\n'
    catalog = parse_catalog(CATALOG.replace('key = "id"\n', setting))
    with host.connect() as reader, pytest.raises(ExportFailure, match=r"shown is idle\.shown"):
        plan_export(reader, catalog, "user", "1")


@pytest.mark.parametrize("listed", [True, False])
def test_beyond_a_number_the_other_tables_are_counted_and_not_named(
    host, owner, monkeypatch, listed
):
    monkeypatch.setattr(reach, "MOST_NAMED", 2)
    owner.execute(TENANTS % (1, 5, "public.users"))
    accept = (
        '[[accept]]\nkind = "uncovered_table"\ntable = "t5.orders"\nreason = "Another tenant\'s."'
    )
    text = CATALOG + accept if listed else UNLISTED
    with host.connect() as reader:
        gaps = plan_export(reader, parse_catalog(text), "user", "1").gaps
    # Without a list, the eight tables of the other four schemas are undecided too.
    assert sum(gap.tables for gap in gaps) == (4 if listed else 10 + 8)
    report = host.check(text)
    assert [error.tables for error in report.errors if not error.table] == [2 if listed else 10]
    assert "unused_accept" not in {warning.kind for warning in report.warnings}


@pytest.mark.long
def test_the_open_check_counts_them_all(make_site):
    site = make_site(shop.SCHEMA + TENANTS % (1, 60, "users (id)"))
    site.start_worker()
    row = site.build()
    assert row["open_checks"] == [{"kind": "undecided_elsewhere", "tables": 120}]
    assert len(row["contents"]["tables_elsewhere"]) == reach.MOST_NAMED


@pytest.mark.long
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_names_and_functions_need_not_be_of_one_encoding(new_database, encoding):
    url = new_database(f"TEMPLATE template0 ENCODING {encoding}")
    with psycopg.connect(url, client_encoding="LATIN1") as owner:
        owner.execute(SCHEMA.replace("'BEGIN", "'/* Größe */ BEGIN"))
    report = Host(url).check(CATALOG.replace('"id = :subject"', '"id = :subject /* Київ */"'))
    new_database.drop(url)
    # LATIN1 cannot hold the comment, and that is the judge's to say.
    assert [each.kind for each in report.errors] == ["does_not_compile"] * (encoding == "LATIN1")


def _rows_read(host, work):
    """Of Postgres's own tables, in a new session."""
    counted = "SELECT sum(seq_tup_read + idx_tup_fetch) AS rows FROM pg_stat_xact_sys_tables"
    with host.connect() as reader:
        work(reader)
        return one(reader.execute(counted))["rows"]


@pytest.mark.long
def test_more_tenants_add_no_reading(host, owner):
    """With a few hundred, Postgres's planner has stopped reading its own tables whole."""

    def planning(reader):
        plan_export(reader, catalog, "user", "1")

    def costs(first, last):
        owner.execute(TENANTS % (first, last, "users (id)"))
        owner.execute(f"ANALYZE; COMMENT ON TABLE users IS 'So that it is planned anew: {last}.'")
        cold = _rows_read(host, planning)
        owner.execute(f"CREATE TEMPORARY TABLE scratch{last} (id int)")
        return cold, _rows_read(host, planning), _rows_read(host, lambda each: check(each, catalog))

    catalog = parse_catalog(CATALOG)
    before, after = costs(1, 300), costs(301, 600)
    # The further tenants have 10,000 rows there.
    assert all(now < earlier + 2_000 for earlier, now in zip(before, after, strict=True))
    assert after[1] < after[0] / 3


def test_a_name_counts_beside_a_dollar_quote():
    assert {"my_view", "a$b"} <= reach._names_in("EXECUTE $q$SELECT a$b FROM my_view$q$")
