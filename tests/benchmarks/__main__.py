"""bin/bench: times the real path, and compares each figure with its target."""

from contextlib import ExitStack
from pathlib import Path

import click

from provibr.db.embedded import Cluster
from tests.benchmarks import (
    building,
    host,
    huge,
    long_values,
    one_section,
    reading,
    real,
    reviewing,
    serving,
    small,
    stores,
)
from tests.benchmarks.harness import FULL_SIZE, Bench

BENCHMARKS = {
    "full-size": building.full_size,
    "four": building.four_at_once,
    "one-section": one_section.one_against_many,
    "small": small.small_account,
    "burst": small.burst,
    "real": real.grown,
    "host": host.beside_pgbench,
    "audit": building.audit,
    "review": reviewing.release,
    "verify": reading.verify,
    "phone": reading.slow_phone,
    "trail": serving.long_trail,
    "download": serving.download,
    "stores": stores.each_store,
    "drawers": serving.open_drawers,
    "messages": long_values.messages,
    "wide": long_values.wide,
    "ten-times": building.ten_times,
    "4-gib": huge.above_4_gib,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--runs", default=5, show_default=True, type=click.IntRange(1))
@click.option(
    "--rows",
    default=FULL_SIZE,
    type=click.IntRange(1, FULL_SIZE),
    help="Rows in each section, for a quick try of `host`, `stores`, `review` or `one-section`.",
)
@click.option(
    "--databases",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder of sample databases that `real` grows.",
)
@click.option(
    "--orders",
    default=Bench.orders,
    type=click.IntRange(100, Bench.orders),
    help="For a quick try of `real`.",
)
@click.option("--server", metavar="URL", help="A Postgres that keeps the workloads between runs.")
def main(
    names: tuple[str, ...],
    runs: int,
    rows: int,
    databases: Path | None,
    orders: int,
    server: str | None,
) -> None:
    """Runs the named benchmarks, or all. Exits 1 if a target is missed.

    Needs Linux, psql, pgbench, curl, nginx and unzip; ten-times and 4-gib need 15 GB of disk each,
    and stores needs SeaweedFS.
    """
    with ExitStack() as stack:
        if not server:
            # The last two only speed up loading.
            cluster = Cluster(shared_buffers="1GB", wal_level="minimal", max_wal_senders="0")
            server = stack.enter_context(cluster).url()
        bench = Bench(server, runs, rows, databases, orders)
        for name in names or BENCHMARKS:
            BENCHMARKS[name](bench)
    raise SystemExit(1 if bench.missed else 0)


main(prog_name="bin/bench")
