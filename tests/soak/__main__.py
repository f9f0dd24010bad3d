import logging
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

import click

from provibr.errors import ProvibrError
from tests.soak.deployment import Deployment
from tests.soak.processes import Clock, OutOfTime
from tests.soak.run import Plan, Soak


def _keep_logs(deployment: Deployment, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for service in deployment.services:
        (folder / f"{service.name}.log").write_text(service.log)


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=1, help="Fixes the order of faults and each requester's subject.")
@click.option("--exports", default=1000, type=click.IntRange(1), help="How many are requested.")
@click.option(
    "--visitors",
    type=click.IntRange(0),
    show_default="all",
    help="How many of them go through web. The host asks for the others in SQL, which is quicker.",
)
@click.option("--faults", default=100, type=click.IntRange(0), help="How many strike.")
@click.option("--racers", default=1000, type=click.IntRange(2, 3000), help="For one link.")
@click.option("--stop-after", type=click.IntRange(1), help="Ask for no more after these seconds.")
@click.option("--seconds", default=7200, type=click.IntRange(1), help="Longer is a breach.")
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep logs here.")
def main(
    seed: int,
    exports: int,
    visitors: int | None,
    faults: int,
    racers: int,
    stop_after: int | None,
    seconds: int,
    logs: Path | None,
) -> None:
    """Run exports through a seeded stream of faults. Exits 1 if the audit finds a breach."""
    # Ends as on Ctrl-C, which leaves no process behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The soak reads the Postgres store too, whose pool would report every outage.
    logging.getLogger("psycopg").setLevel(logging.ERROR)
    clock = Clock(seconds)
    plan = Plan(
        exports, exports if visitors is None else visitors, faults, racers, stop_after or seconds
    )
    with ExitStack() as resources:
        folder = resources.enter_context(tempfile.TemporaryDirectory(prefix="provibr-soak-"))
        try:
            deployment = Deployment(Path(folder), clock, resources)
            if logs:
                resources.callback(_keep_logs, deployment, logs)
            deployment.start()
        except (ProvibrError, OutOfTime) as error:
            raise click.ClickException(str(error)) from None
        soak = Soak(deployment, clock, seed)
        soak.run(plan)

    for title, tally in soak.tallies.items():
        parts = ", ".join(f"{name} {count}" for name, count in sorted(tally.items()) if name)
        click.echo(f"{title}: {tally.total()}" + (f" ({parts})" if parts else ""))
    click.echo(f"Seed {seed}, {clock.elapsed:.0f} s. Breaches: {len(soak.breaches.found)}.")
    raise SystemExit(bool(soak.breaches.found))


main(prog_name="bin/soak")
