"""Two real applications, grown to a million orders. One customer's export must cost no more."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psycopg

from provibr.catalog.load import parse_catalog
from tests.benchmarks.growing import growth
from tests.benchmarks.harness import Bench, rows_in, seconds, timed_export
from tests.support.deciding import deciding
from tests.support.drafting import Host
from tests.support.site import Site
from tests.support.waiting import wait_for

_PAGES_READ = """SELECT sum(heap_blks_hit + heap_blks_read) + sum(idx_blks_hit + idx_blks_read)
    FROM pg_statio_user_tables"""
_OTHER_SESSIONS = """SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
    AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""


@dataclass(frozen=True)
class Application:
    name: str
    kind: str
    subject: int
    # For `growth`.
    shares: dict[str, float]


_PRETIX = {"order": 1, "customer": 0.3, "orderposition": 0.3, "logentry": 0.06}
APPLICATIONS = [
    Application("pretix", "customer", 1, {f"pretixbase_{t}": n for t, n in _PRETIX.items()}),
    Application("oscar", "user", 2, {"order_order": 1, "auth_user": 1, "order_line": 0.3}),
]


def grown(bench: Bench) -> None:
    if not bench.databases:
        print("real needs --databases, the folder that docs/performance.md describes.")
        return
    for application in APPLICATIONS:
        with tempfile.TemporaryDirectory(prefix="provibr-bench-") as folder:
            _measure(bench, application, bench.databases, Path(folder))


def _measure(bench: Bench, app: Application, databases: Path, folder: Path) -> None:
    sample, more = folder / "sample.sql", folder / "growth.sql"
    sample.write_bytes(subprocess.check_output([sys.executable, databases / "sql", app.name]))
    load = ["-o", str(folder / "output"), "-f", str(sample)]
    small = bench.source(app.name, *load)
    catalog = _catalog(app, databases, small)
    with Host(small).connect() as connection:
        statements = growth(connection, parse_catalog(catalog), app.shares, bench.orders)
        more.write_text("".join(f"{each};\n" for each in statements))
    large = bench.source(f"{app.name}_{bench.orders}", *load, "-c", "RESET ALL", "-f", str(more))

    with (
        bench.site(small, catalog, attachment_dir=folder) as before,
        bench.site(large, catalog, attachment_dir=folder) as after,
    ):
        expected = rows_in(timed_export(before, app.subject, kind=app.kind)[1])

        def export(site: Site) -> float:
            took, row = timed_export(site, app.subject, kind=app.kind)
            assert rows_in(row) == expected
            return took

        def pages(site: Site, url: str) -> int:
            earlier = _pages_read(url)
            export(site)
            return _pages_read(url) - earlier

        took = export(after)
        print(f"{app.name}: {expected} rows in {took:.1f} s, before check's indexes are made")
        with _missing_indexes(after, large):
            was, now = bench.in_turns(partial(export, before), partial(export, after))
            detail = (
                f"{now:.2f} s against {was:.2f} s, "
                f"{pages(after, large):,} pages against {pages(before, small):,}"
            )
            bench.report(f"{app.name}: an export, grown / before", now / was, 1.5, detail)
            for command, most in (
                (("check",), 1.5),
                (("preview", app.kind, str(app.subject)), 1.5),
                (("audit",), 5),
                (("decide", "--json"), 5),
            ):
                was, now = (seconds(partial(_run, site, *command)) for site in (before, after))
                detail = f"{now:.1f} s against {was:.1f} s"
                bench.report(f"{app.name}: {command[0]}, grown / before", now / was, most, detail)


def _catalog(app: Application, databases: Path, url: str) -> str:
    if (given := databases / f"{app.name}.toml").exists():
        # It may accept that indexes are missing, and `check` is to print them.
        return re.sub(r'\[\[accept]]\nkind = "no_index"\n(?:.+\n)+', "", given.read_text("utf-8"))
    with deciding(url, Host(url).draft("user=auth_user", sample=True)) as session:
        session.answer("row:order_order.user.guest_email", "include")
        return str(session.finish())


def _run(site: Site, *arguments: str) -> str:
    """A finding makes a command exit 1, and so does a failure, which says so on stderr."""
    result = site.run(*arguments)
    assert result.stdout and "Error" not in result.stderr, result.stderr
    return str(result.stdout)


@contextmanager
def _missing_indexes(site: Site, url: str) -> Iterator[None]:
    """Runs what `check` prints, and undoes it for a server that keeps its workloads."""
    warnings = json.loads(_run(site, "check", "--json"))["warnings"]
    listing = "SELECT indexrelid::regclass::text FROM pg_stat_user_indexes"
    with psycopg.connect(url, autocommit=True) as connection:
        own = {*connection.execute(listing)}
        for warning in warnings:
            for statement in re.findall("(?:CREATE INDEX|ANALYZE) .*?;", warning["message"]):
                connection.execute(statement)
    try:
        yield
    finally:
        with psycopg.connect(url, autocommit=True) as connection:
            for (name,) in {*connection.execute(listing)} - own:
                connection.execute(f"DROP INDEX {name}")


def _pages_read(url: str) -> int:
    """A session reports its counts as it ends."""
    with psycopg.connect(url, autocommit=True) as connection:
        wait_for(lambda: not connection.execute(_OTHER_SESSIONS).rowcount)
        return int(connection.execute(_PAGES_READ).fetchall()[0][0])
