"""Exports of partitioned tables, on a server whose lock table is small."""

import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import psycopg
import pytest

from provibr.catalog.load import parse_catalog
from provibr.config.settings import Settings
from provibr.db.embedded import Cluster
from provibr.doctor import examine
from provibr.source.connecting import connect_source
from provibr.source.footprint import measure, own_locks
from provibr.source.lock_table import Claim, LockTable, Stage
from provibr.source.plan import plan_export
from tests.soak.deployment import replica_of
from tests.support import shop
from tests.support.faults import QUICK, published_once, retries
from tests.support.pooler import pgbouncer
from tests.support.waiting import wait_for

# With its 21 other processes, the server has room for 710 locks.
SMALL = {"max_locks_per_transaction": "10", "max_connections": "50"}
SHARE = 355
TABLES = ("clicks", "visits", "zooms")
OURS = """
SELECT count(DISTINCT relation) AS objects, count(*) AS holders,
       count(DISTINCT pid) FILTER (WHERE relation = 'visits'::regclass) AS guards
FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE application_name = 'provibr' AND relation >= 16384"""


def partitioned(table, by="day", partitions=50):
    """Each partition has two indexes, and some have a value in TOAST."""
    each = "CREATE TABLE {0}_{1} PARTITION OF {0} FOR VALUES IN ({1});"
    return f"""
    CREATE TABLE {table} (
      id int, day int, user_id int REFERENCES users, body text, PRIMARY KEY (id, {by})
    ) PARTITION BY LIST ({by});
    ALTER TABLE {table} ALTER body SET STORAGE EXTERNAL;
    CREATE INDEX ON {table} (user_id);
    {"".join(each.format(table, number) for number in range(partitions))}
    INSERT INTO {table} SELECT n, n / 2, 1 + n % 2, repeat('x', 5000) FROM generate_series(0, 99) n;
    """


def catalog(tables=TABLES):
    """The last section waits at the gate, with its locks."""
    section = '[section.{0}]\ntable = "{0}"\ncolumns = ["id", "day", "user_id", "body"]\n'
    section += 'rows.user = "user_id = :subject{1}"\n'
    gates = [""] * (len(tables) - 1) + [" AND gate()"]
    return shop.CATALOG.replace(" AND gate()", "") + "".join(map(section.format, tables, gates))


@pytest.fixture(scope="module")
def server():
    # A vacuum would have the standby cancel an export.
    with Cluster(fsync="off", autovacuum="off", log_connections="on", **SMALL) as cluster:
        yield cluster


def new_source(server, *statements):
    url = server.create_database(f"host_{uuid.uuid4().hex}")
    # One transaction could not lock them all.
    for statement in (shop.SCHEMA, *statements):
        run(url, statement)
    return url


@pytest.fixture(scope="module")
def source(server):
    return new_source(server, *map(partitioned, TABLES))


def run(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


def is_whole(archive):
    return [len(archive.rows(table)) for table in TABLES] == [50] * 3


def said(site, **settings):
    found = examine(Settings(**site.settings | settings), "worker")
    return [(each.level, each.message) for each in found if each.check == "locks"]


@contextmanager
def routed(route, server, source, site, require):
    """The URL for the worker, and that of the server which it reaches."""
    if route == "standby":
        with replica_of(server, **SMALL) as replica:
            url = source.replace(server.url().partition("?")[2], replica.url().partition("?")[2])
            yield url, url
    elif route == "pooler":
        host = SimpleNamespace(database_url=source, folder=site.folder)
        with pgbouncer(require("pgbouncer"), host, "transaction") as url:
            yield url, source
    else:
        yield source, source


@pytest.mark.long
@pytest.mark.parametrize("route", ["direct", "standby", "pooler"])
def test_two_workers_stay_within_the_share_and_say_so(make_site, server, source, route, require):
    site = make_site(None, catalog(), **QUICK, max_attempts=1, concurrency=1)
    with routed(route, server, source, site, require) as (url, direct):
        with site.gate(direct) as reached:
            site.start_worker(source_url=url)
            first = site.queue()
            reached()
            site.start_worker(source_url=url, lock_timeout="1s")
            second = site.queue(requester="another")
            waiting = wait_for(lambda: retries(site, second))[0]
            wait_for(lambda: run(direct, OURS)[0][2] == 1)
            ((objects, holders, _),) = run(direct, OURS)
            assert 250 < objects <= SHARE and holders <= 2 * SHARE
            for table in TABLES:
                assert run(direct, f"SELECT count(*) FROM {table}") == [(100,)]
        assert waiting["code"] == "source_crowded"
        assert f"no more than {SHARE} of the source's 710 locks" in waiting["message"]
        assert is_whole(published_once(site, first)) and is_whole(published_once(site, second))
        wait_for(lambda: not run(direct, "SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"))


@pytest.mark.long
def test_further_readers_leave_where_there_is_no_room_for_them(make_site, server, source):
    gated = (
        catalog().replace(" AND gate()", "").replace('d = :subject"', 'd = :subject AND gate()"')
    )
    site = make_site(None, gated, source_url=f"{source}&application_name=leaving")
    present = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'leaving'"
    # The small sections come last, or the further readers would wait at the gate with those.
    small, _, large = gated.partition("[section.clicks]")
    site.catalog.write_text(f"[section.clicks]{large}{small}")
    with site.gate(source) as reached:
        site.start_worker()
        export = site.queue()
        reached()
        wait_for(lambda: (server.directory / "log").read_text().count("=leaving") >= 4)
        wait_for(lambda: run(source, present) == [(2,)])
        assert len(reached()) == 1
    assert is_whole(published_once(site, export))


@pytest.mark.long
def test_the_search_for_unreached_rows_counts_too(server):
    replies = "CREATE TABLE replies (id int PRIMARY KEY, user_id int, click int, day int,"
    replies += " FOREIGN KEY (click, day) REFERENCES clicks)"
    source = new_source(server, partitioned("clicks", partitions=50), replies)
    section = '[section.replies]\ntable = "replies"\ncolumns = ["id", "user_id", "click", "day"]\n'
    text = catalog(["clicks"]) + section + 'rows.user = "user_id = :subject"'
    with connect_source(Settings(database_url=source)) as connection:
        plan = plan_export(connection, parse_catalog(text), "user", "1")
        assert measure(connection, plan).of_section["replies"] > 150
        assert own_locks(connection) == []


@pytest.mark.long
def test_each_partition_is_guarded_without_a_grant_on_it(make_site, server):
    role = f"reader_{uuid.uuid4().hex}"
    source = new_source(
        server,
        *map(partitioned, TABLES[:2]),
        f"""CREATE ROLE {role} LOGIN; ALTER TABLE clicks_7 ENABLE ROW LEVEL SECURITY;
        GRANT SELECT ON orgs, users, orders, notes, clicks, visits TO {role}""",
    )
    as_role = source.replace("postgres@", f"{role}@")
    site = make_site(None, catalog(TABLES[:2]), **QUICK, source_url=as_role, source_connections=1)
    with site.gate(source) as reached:
        site.start_worker()
        export = site.queue()
        reached()
        run(source, "SET lock_timeout = '15s'; TRUNCATE clicks_7")
    assert len(published_once(site, export).rows("clicks")) == 49
    assert "TRUNCATE, on public.clicks_7." in retries(site, export)[0]["message"]


@pytest.mark.long
def test_partitions_that_postgres_skips_keep_no_export_waiting(make_site, server):
    source = new_source(server, *(partitioned(table, "user_id", 60) for table in TABLES))
    site = make_site(None, catalog(), source_url=source, source_connections=1)
    with site.gate(source) as reached:
        site.start_worker()
        exports = [site.queue(requester=name) for name in "abc"]
        wait_for(lambda: len(reached()) == 3)
    assert all(is_whole(published_once(site, export)) for export in exports)
    assert said(site) == []


@pytest.mark.long
def test_doctor_says_when_one_export_alone_needs_too_many(make_site, server):
    source = new_source(server, partitioned("clicks", partitions=130))
    site = make_site(None, catalog(["clicks"]), source_url=source)
    ((level, message),) = said(site)
    assert level == "warning" and "of the 710 locks at PROVIBR_SOURCE_URL" in message
    assert "Raise max_locks_per_transaction from 10 to 12 or more" in message
    assert len(site.export().rows("clicks")) == 50

    run(source, "CREATE INDEX ON clicks (day); CREATE INDEX ON clicks (day, id)")
    run(source, "CREATE INDEX ON clicks (day, user_id)")
    assert [level for level, _ in said(site)] == ["error"]
    row = site.build()
    assert row["state"] == "failed" and "Raise max_locks" in row["reason"]["message"]


def test_claims_span_databases_and_the_oldest_request_goes_first(database, cluster):
    # The keys are those of any export on the server, so this share must leave them room.
    table, now = LockTable(2_000_000, 1), datetime(2026, 1, 1, tzinfo=UTC)

    def claim(percent, age=0):
        return Claim(table, Stage.READING, percent * 10_000, now - timedelta(seconds=age))

    def connect(url):
        return connect_source(Settings(database_url=url))

    with connect(database) as large, connect(database) as small, connect(cluster.url()) as running:
        with running.transaction(force_rollback=True):
            assert claim(30).take(running)
            assert not claim(80, age=5).take(large)
            assert claim(30).fits(small)
            claim(80, age=5).join_line(large)
            assert not claim(30).take(small)
            assert claim(30, age=9).fits(small)
        assert claim(80, age=5).take(large)
        assert not claim(30).take(small)
        assert claim(10).take(small)


def test_the_guard_locks_by_name_only_what_no_key_can_change(host):
    """Postgres skips the partitions of other users, so those of this one are not all."""
    host.execute(shop.SCHEMA + partitioned("clicks", by="user_id", partitions=3))
    host.execute("CREATE VIEW known AS TABLE probes")
    text = catalog(["clicks"]).replace(
        'rows.user = "id = :subject"', 'rows.user = "id = :subject AND users.id IN (TABLE known)"'
    )
    text = text.replace(
        'rows.user = "user_id = :subject"',
        'rows.user = "user_id = :subject AND orders.id IN (SELECT c.id FROM clicks c)"',
    ).replace("orders.id IN", "notes.id IN", 1)
    with host.connect() as connection:
        fixed = measure(connection, plan_export(connection, parse_catalog(text), "user", "1")).fixed
    assert {name: sorted(tables) for name, tables in fixed.items()} == {
        "profile": ["public.known", "public.probes", "public.users"]
    }
