"""What the benchmarks share: databases, real processes, timing and the report."""

import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import psutil
import psycopg
from psycopg.conninfo import make_conninfo

from provibr.db import Row, connect, one
from tests.support.site import PROVIBR, Process, Site

HERE = Path(__file__).resolve().parent
FULL_SIZE = 25_000


@dataclass
class Bench:
    server: str
    runs: int
    rows: int = FULL_SIZE
    databases: Path | None = None
    orders: int = 1_000_000
    missed: list[str] = field(default_factory=list)

    def _admin(self, statement: str) -> list[Any]:
        with psycopg.connect(self.server, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _create(self, name: str) -> str:
        self._admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        self._admin(f"CREATE DATABASE {name}")
        return make_conninfo(self.server, dbname=name)

    def source(self, name: str, *psql_arguments: str) -> str:
        """A database that psql fills with these arguments, once for each server."""
        name = f"provibr_bench_{name}"
        if not self._admin(f"SELECT 1 FROM pg_database WHERE datname = '{name}'"):
            print(f"Loading {name}…", flush=True)
            url = self._create("provibr_bench_loading")
            psql = ["psql", "-qX", "-v", "ON_ERROR_STOP=1", *psql_arguments, url]
            subprocess.run(psql, check=True)
            # The load's row counts arrive late, and would set autovacuum off during the timing.
            subprocess.run(["psql", "-qX", "-c", "VACUUM ANALYZE", url], check=True)
            self._admin(f"ALTER DATABASE provibr_bench_loading RENAME TO {name}")
            self._admin("CHECKPOINT")
        return make_conninfo(self.server, dbname=name)

    def workload(self, rows: int = FULL_SIZE) -> str:
        return self.source(str(rows), "-v", f"rows={rows}", "-f", str(HERE / "workload.sql"))

    @contextmanager
    def site(self, source: str, catalog: str | None = None, **settings: Any) -> Iterator[Site]:
        """A running worker at the default settings, with a state database of its own."""
        name = f"provibr_bench_state_{uuid4().hex}"
        state = self._create(name)
        catalog = catalog or subprocess.check_output([HERE / "catalog"], text=True)
        with tempfile.TemporaryDirectory(prefix="provibr-bench-") as folder:
            site = Site(state, Path(folder), catalog, source_url=source, **settings)
            try:
                migration = site.spawn("migrate", command=PROVIBR)
                assert migration.wait() == 0, migration.log
                site.worker = site.spawn("worker", command=PROVIBR)
                site.worker.wait_for_log("Worker started")
                yield site
            finally:
                site.close()
                self._admin(f"DROP DATABASE {name} WITH (FORCE)")

    def in_turns(self, *ways: Callable[[], float], runs: int | None = None) -> list[float]:
        """The median of each way. They take turns, after a round that warms the caches."""
        rounds = [[way() for way in ways] for _ in range(1 + (runs or self.runs))]
        return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]

    def report(
        self, measure: str, value: float, target: float, detail: str = "", *, least: bool = False
    ) -> None:
        is_met = value >= target if least else value <= target
        bound = f"{'at least' if least else 'at most'} {target:g}"
        verdict = "ok" if is_met else "MISSED"
        print(f"{measure:<54}{value:>8.2f}  {bound:<14}{verdict:<8}{detail}", flush=True)
        if not is_met:
            self.missed.append(measure)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def timed_export(
    site: Site, subject: int = 1, *, full: bool = False, kind: str = "organisation"
) -> tuple[float, Row]:
    """From the request to the commit of `ready`."""
    with connect(site.database_url, "") as state:
        state.execute("LISTEN provibr_drawer")
        began = time.perf_counter()
        asked = "SELECT provibr.request_export(%s, %s, %s, %s) AS id"
        export: UUID = one(state.execute(asked, [kind, str(subject), str(uuid4()), full]))["id"]
        ended = "SELECT 1 FROM provibr.exports WHERE id = %s AND ended_at IS NOT NULL"
        while not state.execute(ended, [export]).fetchone():
            list(state.notifies(timeout=1, stop_after=1))
        took = time.perf_counter() - began
    row: Row = site.row(export)
    assert row["state"] == "ready", row["reason"]
    return took, row


def rows_in(export: Row) -> int:
    return sum(section["rows"] for section in export["contents"]["sections"])


def queue_at_once(site: Site, subjects: list[int]) -> list[Row]:
    """The ready exports, which as many requesters asked for in one transaction."""
    asked = site.sql(
        "SELECT provibr.request_export('organisation', id::text, gen_random_uuid()::text) AS id"
        " FROM unnest(%s::int[]) id",
        subjects,
    )
    ids = [row["id"] for row in asked]
    # Seldom, so that looking takes no time from the work.
    while site.sql("SELECT 1 FROM provibr.exports WHERE ended_at IS NULL LIMIT 1"):
        assert site.worker.poll() is None, site.worker.log
        time.sleep(0.5)
    columns = "state, reason, attempt, started_at, ended_at"
    rows: list[Row] = site.sql(f"SELECT {columns} FROM provibr.exports WHERE id = ANY (%s)", ids)
    assert all(row["state"] == "ready" for row in rows), [row["reason"] for row in rows]
    return rows


def peak_megabytes(process: Process) -> float:
    """Of the largest, if it has further processes."""
    family = [process, *psutil.Process(process.pid).children(recursive=True)]
    peaks = []
    for member in family:
        with suppress(FileNotFoundError, ProcessLookupError):
            status = Path(f"/proc/{member.pid}/status").read_text()
            peaks += [int(kilobytes) for kilobytes in re.findall(r"VmHWM:\s*(\d+) kB", status)]
    return max(peaks) * 1024 / 1e6
