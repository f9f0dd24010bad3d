"""What an export costs the host's database and the worker's disk, under a least-privilege role."""

import base64
import hashlib
import re
import threading
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest

from provibr.config.settings import Settings
from provibr.source.connecting import connect_source
from tests.support import shop
from tests.support.faults import QUICK, published_once, retries
from tests.support.roles import grant_roles, url_of
from tests.support.site import PROVIBR
from tests.support.sources import make_shop, payments_handler, run_in, whole
from tests.support.waiting import held_up_by, wait_for

pytestmark = pytest.mark.long

FILES = """
[section.files]
table = "files"
columns = ["id", "content"]
rows.user = "id = :subject"
"""
NOISE = "(SELECT string_agg(md5(n::text), E'\"\\n') FROM generate_series(1, 29411) n)"


def start_with_least_privilege(site, limit=-1, **settings):
    role = grant_roles(site)["source"]
    site.sql(f"ALTER ROLE {role} CONNECTION LIMIT {limit}")
    site.settings["source_url"] = url_of(site, role)
    site.start_worker(**settings)
    return role


def sessions(site, role):
    return site.sql("SELECT pid FROM pg_stat_activity WHERE usename = %s", role)


@contextmanager
def sampling(measure):
    """Yields a list of what `measure` gives, time after time, until the block ends."""
    samples, ended = [], threading.Event()

    def sample():
        while not ended.wait(0.01):
            # A process or a file may go at any moment.
            with suppress(FileNotFoundError, ProcessLookupError, IndexError):
                samples.append(measure())

    with ThreadPoolExecutor() as pool:
        sampler = pool.submit(sample)
        try:
            yield samples
        finally:
            ended.set()
        sampler.result()


def kilobytes(pid, name):
    return int(re.findall(rf"{name}:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[0])


@pytest.mark.parametrize(
    "key", ["", "ALTER TABLE files ADD PRIMARY KEY (id)"], ids=["no key", "key"]
)
@pytest.mark.parametrize(
    ("value", "megabytes"),
    [("t", 20), ("textsend(t)", 200), ("to_jsonb(t)", 45), ("ARRAY[textsend(t)]", 6)],
)
def test_a_large_value_takes_under_three_times_its_size(make_site, value, megabytes, key):
    content = f"SELECT 1 AS id, {value} AS content FROM repeat({NOISE}, {megabytes}) t"
    site = make_site(f"{shop.SCHEMA} CREATE TABLE files AS {content}; {key}", shop.CATALOG + FILES)
    # A forked worker would carry all of web and adopt in its memory.
    role = start_with_least_privilege(site, command=PROVIBR)

    def largest_backend():
        # Shared buffers count towards the peak of each process that touches them.
        pids = [session["pid"] for session in sessions(site, role)]
        return max([0, *(kilobytes(pid, "VmHWM") - kilobytes(pid, "RssShmem") for pid in pids)])

    with sampling(largest_backend) as peaks:
        row = site.build()
    assert (row["state"], row["attempt"], row["open_checks"]) == ("ready", 1, [])
    assert megabytes < max(peaks) / 1000 < 3 * megabytes + 100
    assert kilobytes(site.worker.pid, "VmHWM") < 150_000
    if value == "textsend(t)":
        with zipfile.ZipFile(site.file(row)) as archive:
            line = archive.read(f"export-{row['id']}/data/json/files.jsonl")
        exported = hashlib.sha256(base64.b64decode(line[len('{"id":1,"content":"') : -3]))
        assert site.sql("SELECT sha256(content) FROM files") == [{"sha256": exported.digest()}]


def test_the_longest_rows_that_postgres_renders_fit_the_workers_memory(make_site):
    files = "SELECT n, 1, repeat(md5(n::text), 120) FROM generate_series(1, 5000) n"
    names = [f"files_{number}" for number in range(10)]
    tables = "".join(
        f"CREATE TABLE {name} (id int PRIMARY KEY, user_id int, content text);"
        f"ALTER TABLE {name} ALTER content SET STORAGE PLAIN; INSERT INTO {name} {files};"
        for name in names
    )
    section = FILES.replace('"id", ', '"id", "user_id", ').replace('"id = ', '"user_id = ')
    sections = "".join(section.replace("files", name) for name in names)
    site = make_site(shop.SCHEMA + tables, shop.CATALOG + sections)
    start_with_least_privilege(site, command=PROVIBR)
    assert site.build()["state"] == "ready"
    assert kilobytes(site.worker.pid, "VmHWM") < 150_000


def test_a_value_past_the_limit_is_an_open_check_that_the_requester_sees(make_site):
    files = "CREATE TABLE files AS SELECT 1 AS id, repeat('x', 1000001) AS content"
    site = make_site(shop.SCHEMA + files, shop.CATALOG + FILES, max_value_mb=1)
    start_with_least_privilege(site)
    archive = site.export()
    assert archive.rows("files") == [{"id": 1, "content": None}]
    check = {"kind": "oversized_values", "section": "files", "column": "content", "count": 1}
    assert archive.envelope["open_checks"] == [check]
    assert "was too large to include" in archive.read("README.html").decode()


@pytest.mark.parametrize(
    "migration",
    [
        "CREATE INDEX CONCURRENTLY ON probes (id)",
        pytest.param("REINDEX TABLE CONCURRENTLY orders", marks=pytest.mark.long),
        pytest.param("DROP INDEX CONCURRENTLY orders_user_id_id_idx", marks=pytest.mark.long),
    ],
)
def test_an_export_gives_way_to_a_concurrent_index_at_no_cost(make_site, migration):
    site = make_site(**QUICK, max_attempts=1)
    start_with_least_privilege(site)
    with site.gate() as reached, site.connect(autocommit=True) as host:
        export = site.queue()
        reached()
        host.execute("SET lock_timeout = '15s'")
        # The gate stays shut, so the migration gets through only if the export lets go.
        host.execute(migration)
    assert len(published_once(site, export).rows("orders")) == 5
    assert {retry["code"] for retry in retries(site, export)} == {"source_indexing"}
    assert site.sql("SELECT 1 FROM pg_index WHERE NOT indisvalid") == []


def test_an_export_that_waits_for_a_lock_gives_way_too(make_site):
    site = make_site(**QUICK)
    start_with_least_privilege(site)
    with site.connect() as locker, site.connect(autocommit=True) as host:
        locker.execute("LOCK orders")
        export = site.queue()
        held_up_by(locker)
        host.execute("SET lock_timeout = '15s'")
        host.execute("CREATE INDEX CONCURRENTLY ON probes (id)")
    published_once(site, export)
    assert retries(site, export)[0]["code"] == "source_indexing"


@pytest.mark.parametrize("limit", [pytest.param(2, marks=pytest.mark.long), 3])
def test_exports_share_few_connections_and_lose_no_attempt(make_site, limit):
    site = make_site(max_attempts=1)
    start_with_least_privilege(site, limit)
    with site.gate() as reached:
        exports = [site.queue(requester=f"person {number}") for number in range(6)]
        reached()
        wait_for(lambda: sum(site.row(export)["attempt"] for export in exports) >= 4)
    for export in exports:
        assert len(published_once(site, export).rows("orders")) == 5
        assert site.row(export)["attempts_lost"] == 0


def test_an_export_loses_no_attempt_while_another_workers_export_has_the_connections(make_site):
    site = make_site(max_attempts=1, concurrency=1)
    start_with_least_privilege(site, 3)
    with site.gate() as reached:
        first = site.queue()
        reached()
        site.start_worker()
        second = site.queue(requester="another")
        wait_for(lambda: "retried" in site.events(second) or site.row(second)["ended_at"])
    for export in (first, second):
        assert (site.wait(export)["state"], site.row(export)["attempts_lost"]) == ("ready", 0)


def test_a_command_waits_for_a_connection_that_is_still_closing(site):
    role = grant_roles(site)["source"]
    site.sql(f"ALTER ROLE {role} CONNECTION LIMIT 1")
    with psycopg.connect(url_of(site, role), autocommit=True) as closing:
        # It counts towards the limit until Postgres has dropped these.
        closing.execute("SET default_transaction_read_only = off")
        closing.execute("".join(f"CREATE TEMP TABLE t{number} ();" for number in range(300)))
    with connect_source(Settings(database_url=url_of(site, role))) as connection:
        assert connection.execute("SELECT current_user").fetchone() == {"current_user": role}


def test_a_large_export_gives_up_its_further_connections_to_one_that_waits(make_site):
    slow = '[section.slow_{}]\ntable = "orgs"\ncolumns = ["id", "name"]\n'
    slow += 'rows.org = "id = :subject AND pause()"\n'
    pause = "CREATE FUNCTION pause() RETURNS bool LANGUAGE sql AS 'SELECT true FROM pg_sleep(1)'"
    site = make_site(shop.SCHEMA + pause, shop.CATALOG + "".join(map(slow.format, range(200))))
    role = start_with_least_privilege(site, 4)
    large = site.queue("org")
    wait_for(lambda: len(sessions(site, role)) == 4)
    assert site.build()["attempt"] == 1
    assert site.row(large)["state"] == "collecting"


def test_a_limit_that_allows_no_export_is_named_by_the_failure(make_site):
    site = make_site(max_attempts=1)
    start_with_least_privilege(site, 1)
    assert "because of the CONNECTION LIMIT of its role" in site.build()["reason"]["message"]


def test_an_export_that_got_one_connection_goes_on_once_it_can_have_two(make_site):
    site = make_site(**QUICK)
    role = start_with_least_privilege(site, 1)
    export = site.queue()
    wait_for(lambda: retries(site, export))
    site.sql(f"ALTER ROLE {role} CONNECTION LIMIT 2")
    published_once(site, export)


def test_a_small_export_opens_two_connections(database, make_site):
    site = make_site(source_url=database, source_connections=8)
    site.start_worker()
    name = psycopg.conninfo.conninfo_to_dict(database)["dbname"]

    def opened():
        wait_for(lambda: not site.sql("SELECT 1 FROM pg_stat_activity WHERE datname = %s", name))
        (row,) = site.sql("SELECT sessions FROM pg_stat_database WHERE datname = %s", name)
        return row["sessions"]

    def for_one_export():
        before = opened()
        site.export()
        return opened() - before

    # On a busy machine a small export may look slow, and get more.
    assert any(for_one_export() == 2 for _ in range(10))


def test_scratch_and_the_unfinished_file_stay_within_twice_the_archive(make_site):
    orders = """
        INSERT INTO orders SELECT n, 1, 'Item ' || n % 977, n % 1000 * 1.1, '2026-01-01Z'
        FROM generate_series(10, 500000) n"""
    site = make_site(shop.SCHEMA + orders)
    start_with_least_privilege(site)
    with sampling(lambda: open_bytes(site)) as sizes:
        row = site.build(full=True)
    assert row["size"] / 2 < max(sizes) <= 2 * row["size"]


def open_bytes(site):
    """Of the files that the worker has open in the export directory or in TMPDIR."""
    descriptors = Path(f"/proc/{site.worker.pid}/fd").iterdir()
    ours = [d for d in descriptors if re.search(r"\(deleted\)|\.part", str(d.readlink()))]
    return sum(descriptor.stat().st_size for descriptor in ours)


def test_a_fetched_section_stays_within_twice_the_archive_too(make_site):
    lines = (b'{"id": "payment %d", "amount": %d.50}\n' % (n, n % 977) for n in range(300_000))
    with payments_handler() as handler:
        handler.usual = whole(b"".join(lines))
        site = make_shop(make_site, handler=handler)
        site.start_worker()
        with sampling(lambda: open_bytes(site)) as sizes:
            row = site.build(full=True)
    assert row["open_checks"] == []
    assert row["size"] / 4 < max(sizes) <= 2 * row["size"]


def test_another_database_is_treated_as_gently(make_site, database):
    site = make_shop(make_site, database, max_attempts=3)
    own = "customer_number = :subject"
    site.catalog.write_text(site.catalog.read_text().replace(own, f"{own} AND gate()"))
    role = f"desk_{uuid.uuid4().hex}"
    run_in(
        database,
        f"""CREATE ROLE {role} LOGIN CONNECTION LIMIT 2; GRANT SELECT ON replies, calls TO {role};
        GRANT SELECT (id, user_id, subject) ON tickets TO {role};
        UPDATE replies SET body = repeat(body, 10000)""",
    )
    site.start_worker(source_url_desk=database.replace("postgres@", f"{role}@"))
    with site.gate(database) as reached, psycopg.connect(database, autocommit=True) as host:
        export = site.queue()
        reached()
        host.execute("SET lock_timeout = '15s'")
        host.execute("CREATE INDEX CONCURRENTLY ON probes (id)")
    assert published_once(site, export).rows("replies")[0]["body"] == "VALUE-reply" * 10000
    assert (site.row(export)["attempts_lost"], site.row(export)["open_checks"]) == (0, [])
    assert retries(site, export)[0]["code"] == "source_indexing"
