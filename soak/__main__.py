import signal
import tempfile
from pathlib import Path

import click

from soak.deployment import deploy
from soak.processes import Clock
from soak.run import Soak

_LISTED = 30


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=1, help="Fixes the order of faults and each requester's subject.")
@click.option("--exports", default=1000, type=click.IntRange(1), help="How many are requested.")
@click.option("--faults", default=108, type=click.IntRange(0), help="How many strike.")
@click.option("--workers", default=3, type=click.IntRange(2, 8), help="One reads from a replica.")
@click.option("--seconds", default=1800, type=click.IntRange(1), help="The time bound.")
@click.option("--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep logs here.")
def main(
    seed: int, exports: int, faults: int, workers: int, seconds: int, logs: Path | None
) -> None:
    """Run exports through a seeded stream of faults. Exits 1 if the audit finds a breach."""
    # Ends as on Ctrl-C, which leaves no process behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    clock = Clock(seconds)
    with (
        tempfile.TemporaryDirectory(prefix="provibr-soak-") as folder,
        deploy(Path(folder), workers) as deployment,
    ):
        try:
            result = Soak(deployment, clock, seed).run(exports, faults)
        finally:
            if logs:
                logs.mkdir(parents=True, exist_ok=True)
                for name, log in deployment.logs().items():
                    (logs / f"{name}.log").write_text(log)

    for title, tally in result.tallies.items():
        parts = ", ".join(f"{name} {count}" for name, count in sorted(tally.items()))
        click.echo(f"{title}: {tally.total()}" + (f" ({parts})" if parts else ""))
    for finding in result.findings[:_LISTED]:
        click.echo(f"BREACH {finding}")
    click.echo(f"Seed {seed}, {clock.elapsed:.0f} s. Breaches: {len(result.findings)}.")
    raise SystemExit(bool(result.findings))


main(prog_name="bin/soak")
