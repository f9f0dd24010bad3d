"""A name that leads to another object by the end of the snapshot makes the export start again."""

import uuid

import psycopg
import pytest

from tests.support import shop
from tests.support.faults import published_once, retries
from tests.support.sources import make_shop, run_in
from tests.support.waiting import held_up_by


def objects(schema):
    return f"""
    CREATE SCHEMA {schema};
    CREATE TABLE {schema}.items AS SELECT id, 1 AS user_id FROM generate_series(1, 3) id;
    CREATE TABLE {schema}."Shown items" AS SELECT id FROM {schema}.items;
    CREATE VIEW {schema}.shown AS TABLE {schema}."Shown items";
    CREATE FUNCTION {schema}.is_shown(int) RETURNS bool LANGUAGE plpgsql STABLE
    AS 'BEGIN RETURN $1 IN (TABLE APP.shown); END';
    """


def swap(sort, name):
    return f"ALTER {sort} app.{name} RENAME TO old; ALTER {sort} next.{name} SET SCHEMA app"


CATALOG = f"""schemas = ["public", "app"]
{shop.CATALOG}
[section.items]
table = "app.items"
columns = ["id", "user_id"]
rows.user = "user_id = :subject AND app.is_shown(id)"

[exclude.shown]
tables = ['app."Shown items"']
reason = "It is about nobody."
decided = 2026-01-15
"""
SWAP_SCHEMAS = """
ALTER SCHEMA app RENAME TO old; ALTER SCHEMA next RENAME TO app; ALTER SCHEMA old RENAME TO next;
"""
SWAPS = {
    "a schema": SWAP_SCHEMAS,
    "a schema, and back": SWAP_SCHEMAS * 2,
    "a view that a function reads": swap("VIEW", "shown"),
    "that view's query": 'CREATE OR REPLACE VIEW app.shown AS TABLE next."Shown items"',
    "that view's table": """TRUNCATE app."Shown items";
        INSERT INTO app."Shown items" TABLE next.shown""",
    "a function": swap("FUNCTION", "is_shown"),
    "a function's body": """CREATE OR REPLACE FUNCTION app.is_shown(int) RETURNS bool
        LANGUAGE sql AS 'SELECT $1 IN (TABLE next.shown)'""",
}


@pytest.fixture(scope="module")
def site(make_module_site):
    """With one reader, the items are read only after the gate."""
    site = make_module_site(shop.SCHEMA, CATALOG, source_connections=1, retry_delay="1s")
    site.start_worker()
    return site


def export_during(site, change):
    site.sql(f"DROP SCHEMA IF EXISTS app, next CASCADE; {objects('app')}")
    with site.gate() as reached:
        export = site.queue(requester=uuid.uuid4().hex)
        reached()
        site.sql(change)
    assert len(published_once(site, export).rows("items")) == 3
    return [retry["code"] for retry in retries(site, export)], site.row(export)["attempts_lost"]


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(change, id=name, marks=[pytest.mark.long] * (name != "a schema"))
        for name, change in SWAPS.items()
    ],
)
def test_the_export_starts_again_and_loses_no_attempt(site, change):
    assert export_during(site, objects("next") + change) == (["source_changing"], 0)


@pytest.mark.long
def test_a_schema_that_only_a_function_names_is_watched_too(site):
    site.sql("CREATE SCHEMA far; CREATE TABLE far.ids AS SELECT generate_series(1, 3) id")
    site.sql(f"DROP SCHEMA IF EXISTS app, next CASCADE; {objects('app')}")
    site.sql("""CREATE OR REPLACE FUNCTION app.is_shown(int) RETURNS bool LANGUAGE plpgsql STABLE
        AS 'BEGIN RETURN $1 IN (TABLE far.ids); END'""")
    with site.gate() as reached:
        export = site.queue(requester=uuid.uuid4().hex)
        reached()
        site.sql("TRUNCATE far.ids; INSERT INTO far.ids SELECT generate_series(1, 3)")
    assert len(published_once(site, export).rows("items")) == 3
    assert [retry["code"] for retry in retries(site, export)] == ["source_changing"]


@pytest.mark.long
@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE people RENAME TO old; CREATE TABLE people (LIKE old INCLUDING ALL);"
        "INSERT INTO people TABLE old; DROP TABLE old",
        "TRUNCATE people; INSERT INTO people VALUES (1)",
    ],
    ids=["swapped", "refilled"],
)
def test_a_subject_whose_table_is_replaced_before_it_is_looked_up_is_not_unknown(make_site, change):
    schema = "CREATE TABLE people (id int PRIMARY KEY); INSERT INTO people VALUES (1)"
    catalog = """subject.user = { table = "people", key = "id" }
    section.people = { table = "people", columns = ["id"], rows.user = "id = :subject" }"""
    site = make_site(schema, catalog, retry_delay="1s")
    site.start_worker()
    with psycopg.connect(site.database_url) as host:
        host.execute("LOCK people")
        export = site.queue()
        held_up_by(host)
        host.execute(change)
    assert published_once(site, export).rows("people") == [{"id": 1}]
    assert site.row(export)["attempts_lost"] == 0


def test_what_the_export_does_not_read_may_change(site):
    another_tenant = "CREATE SCHEMA next; CREATE TABLE next.items (id int);"
    probes = "DROP TABLE probes; CREATE TABLE probes (id int PRIMARY KEY);"
    assert export_during(site, f"{another_tenant} {probes} ANALYZE") == ([], 0)


@pytest.mark.long
def test_another_database_is_watched_too(make_site, database):
    site = make_shop(make_site, database, source_connections=1)
    own = 'rows.user = "user_id = :subject"\n\n[section.replies]'
    gated = own.replace(":subject", ":subject AND gate()")
    site.catalog.write_text(site.catalog.read_text().replace(own, gated))
    site.start_worker()
    with site.gate(database) as reached:
        export = site.queue()
        reached()
        copies = (
            f"CREATE TABLE app.{t} (LIKE {t} INCLUDING INDEXES); INSERT INTO app.{t} TABLE {t};"
            for t in ("tickets", "replies", "calls")
        )
        run_in(
            database,
            f"""CREATE SCHEMA app; {"".join(copies)} ALTER FUNCTION gate SET SCHEMA app;
            ALTER TABLE probes SET SCHEMA app;
            ALTER SCHEMA public RENAME TO old; ALTER SCHEMA app RENAME TO public""",
        )
    assert len(published_once(site, export).rows("calls")) == 1
    assert "was replaced" in retries(site, export)[0]["message"]
