from concurrent.futures import ThreadPoolExecutor, wait

import psycopg
import pytest

from tests.soak.deployment import replica_of
from tests.support.faults import QUICK, published_once, retries
from tests.support.waiting import held_up_by, wait_for

pytestmark = pytest.mark.long


NEW_ORDER = "INSERT INTO orders (id, user_id, item) VALUES (9, 1, 'NEW')"


@pytest.mark.parametrize(
    ("migration", "orders", "undecided"),
    [
        (f"TRUNCATE orders; {NEW_ORDER}", 1, False),
        ("ALTER TABLE orders ALTER id TYPE bigint", 5, False),
        ("ALTER TABLE orders ADD totp_secret text DEFAULT 'SECRET-' || random()", 5, True),
    ],
    ids=["truncate", "rewrite", "new column"],
)
def test_an_export_gives_way_to_a_migration_and_starts_again(site, migration, orders, undecided):
    with site.gate() as reached:
        # With one connection, orders is still unread when the migration comes.
        site.start_worker(source_connections=1)
        export = site.queue()
        reached()
        # The gate stays shut, so the migration gets through only if the export lets go.
        site.sql(f"SET lock_timeout = '15s'; {migration}")
    archive = published_once(site, export)
    assert len(archive.rows("orders")) == orders
    assert b"SECRET" not in archive.everything()
    assert bool(archive.envelope["open_checks"]) == undecided
    assert retries(site, export)[0]["code"] == "source_changing"


def has_waited(site, export, code, since):
    site.sql(
        "INSERT INTO provibr.events (export_id, kind, detail, at) VALUES"
        " (%s, 'retried', jsonb_build_object('code', %s::text), now() - %s::interval)",
        *(export, code, since),
    )


def test_giving_way_costs_no_attempt_for_a_day_and_is_ever_more_seldom(make_site):
    site = make_site(**QUICK, max_attempts=1)
    pause = """SELECT round(extract(epoch FROM scheduled_at - max(at)) / 60) AS minutes
        FROM provibr.procrastinate_jobs, provibr.events
        WHERE task_name = 'build' AND status = 'todo' GROUP BY scheduled_at"""
    with site.gate() as reached:
        site.start_worker()
        export = site.queue()
        for _ in range(10):
            has_waited(site, export, "source_changing", "1 second")
        for attempt, (since, minutes) in enumerate([("50 min", 10), ("23 h", 60), ("25 h", 0)], 1):
            has_waited(site, export, "source_changing", since)
            site.sql("UPDATE provibr.procrastinate_jobs SET scheduled_at = NULL")
            wait_for(lambda: site.row(export)["attempt"] == attempt)  # noqa: B023
            reached()
            site.sql("SET lock_timeout = '15s'; LOCK orders")
            wait_for(lambda: site.row(export)["state"] != "collecting")
            assert site.sql(pause) == ([{"minutes": minutes}] if minutes else [])
    row = site.wait(export)
    assert (row["state"], row["reason"]["code"]) == ("failed", "source_changing")


def test_the_card_and_the_trail_name_the_command_and_only_the_trail_its_table(make_site):
    site = make_site(retry_delay="10m").start()
    with site.gate() as reached, site.connect(autocommit=True) as host:
        export = site.queue()
        reached()
        host.execute("REINDEX TABLE CONCURRENTLY probes /* SECRET */")
    wait_for(lambda: retries(site, export))
    card, trail = site.sign_in().get("/").text, site.support().get(f"/trail/{export}").text
    assert "indexes to be rebuilt" in card and "probes" not in card
    assert "gave way to REINDEX CONCURRENTLY on public.probes." in trail and "SECRET" not in trail


@pytest.mark.parametrize("behind", [False, True], ids=["alone", "holding up queries"])
def test_after_an_hour_of_reindexing_it_gives_way_only_for_the_hosts_queries(site, behind):
    waiters = "SELECT pid FROM pg_locks WHERE pid = %s AND NOT granted"
    looks = "SELECT query_start FROM pg_stat_activity WHERE pid = ANY (%s)"
    guards = "SELECT array_agg(pid) AS pids FROM pg_locks WHERE relation = 'orders'::regclass"
    export = site.queue()
    has_waited(site, export, "source_indexing", "61 min")
    with site.connect(autocommit=True) as host, ThreadPoolExecutor() as pool:
        pid = host.info.backend_pid
        with site.gate() as reached:
            site.start_worker(source_connections=1)
            reached()
            reindexing = pool.submit(host.execute, "REINDEX TABLE CONCURRENTLY probes")
            wait_for(lambda: site.sql(waiters, pid))
            # By the time that the guard has sent so many statements, it has seen the waiter.
            pids, seen = site.sql(guards)[0]["pids"], set()
            wait_for(lambda: seen.add(str(site.sql(looks, pids))) or len(seen) > 6)
            assert site.row(export)["state"] == "collecting"
            if behind:
                locking = pool.submit(site.sql, "LOCK probes IN SHARE MODE")
                assert wait_for(lambda: retries(site, export)[1:])[0]["code"] == "source_changing"
                wait([reindexing, locking])
                site.sql("UPDATE provibr.procrastinate_jobs SET scheduled_at = NULL")
        reindexing.result()
    published_once(site, export)
    assert site.row(export)["attempts_lost"] == 0
    assert behind or site.row(export)["attempt"] == 1


def test_an_export_waits_for_a_migration_that_came_first(site):
    site.start_worker()
    with site.connect() as migration:
        migration.execute(f"TRUNCATE orders; {NEW_ORDER}")
        export = site.queue()
        held_up_by(migration)
    assert [row["item"] for row in published_once(site, export).rows("orders")] == ["NEW"]


def test_a_table_that_stays_locked_ends_in_a_visible_failure_after_bounded_retries(make_site):
    site = make_site(**QUICK, max_attempts=2, lock_timeout="1s")
    site.start_worker()
    with site.connect() as migration:
        migration.execute("LOCK orders")
        # Sooner than one attempt at the default time-out.
        row = site.wait(site.queue(), timeout=28)
    assert (row["state"], row["reason"]["code"], row["attempt"]) == ("failed", "source_locked", 2)
    assert site.files() == []
    assert site.build()["state"] == "ready"


def test_a_column_dropped_during_an_export_is_a_named_failure(site):
    with site.gate() as reached:
        site.start_worker(source_connections=1)
        export = site.queue()
        reached()
        site.sql("SET lock_timeout = '15s'; ALTER TABLE orders DROP price")
    row = site.wait(export)
    assert (row["state"], row["reason"]["section"]) == ("failed", "orders")
    assert "price" in row["reason"]["message"]
    assert site.files() == []


def test_when_a_replica_cancels_the_query_every_section_is_rebuilt(own_cluster, make_site):
    site = make_site(database_url=own_cluster.url(), **QUICK)
    with replica_of(own_cluster) as replica:
        with site.gate(replica.url()) as reached:
            site.start_worker(source_url=replica.url(), source_connections=1)
            export = site.queue()
            # The profile has been read by now, and the orders have not.
            reached()
            with psycopg.connect(own_cluster.url(), autocommit=True) as primary:
                primary.execute("UPDATE users SET name = 'NEW'; UPDATE orders SET item = 'NEW'")
                primary.execute("VACUUM orders")
                # A commit sends the vacuum's records on their way.
                primary.execute("INSERT INTO probes VALUES (1)")
            retry = wait_for(lambda: retries(site, export))[0]
        archive = published_once(site, export)
        assert "conflict with recovery" in (replica.directory / "log").read_text()
    # A replica that ends the whole connection may take the SQLSTATE with it.
    assert (retry["code"], retry.get("sqlstate")) in [
        ("source_conflict", "40001"),
        ("source_unavailable", None),
    ]
    assert archive.rows("profile")[0]["name"] == "NEW"
    assert [row["item"] for row in archive.rows("orders")] == ["NEW"] * 5
