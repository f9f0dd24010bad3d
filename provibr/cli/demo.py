"""`provibr demo`: reads no setting but PROVIBR_POSTGRES_BIN and those of further sources."""

from importlib.util import find_spec
from pathlib import Path

import click

from provibr.errors import ProvibrError

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The sample host's port. By default 8000, or a free one if that is busy.",
)
@click.option("--source", metavar="URL", help="Your own database. It is only read.")
@click.option("--catalog", type=_PATH, metavar="FILE", help="The catalog of that database.")
@click.option(
    "--attachments",
    type=_PATH,
    metavar="DIR",
    help="The folder of that database's files, if the catalog names attachments.",
)
def demo(
    port: int | None, source: str | None, catalog: Path | None, attachments: Path | None
) -> None:
    """Try Provibr on a sample hosting platform, or on your own database.

    Starts its own Postgres, a worker, a web process and a sample host, all on this computer
    only. Ctrl-C stops them and removes their files.
    """
    if source == "":
        raise ProvibrError("--source is empty. Give it your database's URL.")
    if source and not catalog:
        raise ProvibrError(
            "--source needs --catalog FILE too. Start one with `provibr draft KIND=TABLE`."
        )
    if (catalog or attachments) and not source:
        flag = "--catalog" if catalog else "--attachments"
        raise ProvibrError(f"{flag} needs --source URL too: the database that it belongs to.")
    if not find_spec("aiosmtpd"):
        raise ProvibrError("The demo needs aiosmtpd. Install Provibr with its [demo] extra.")

    from provibr.demo.run import Demo
    from provibr.demo.source import Source

    own_source = Source.checked(source, catalog, attachments) if source and catalog else None
    click.echo("Starting Postgres, a worker and a web process...", err=True)
    Demo(port, own_source).run(_announce)


def _announce(address: str) -> None:
    click.echo(f"\nThe demo is ready at {click.style(address, bold=True)}\n")
    click.echo("Press Ctrl-C to stop it. Nothing is kept.")
