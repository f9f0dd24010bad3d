"""Commands that run and look after a deployment."""

import logging
from itertools import chain

import click


def _log_as_a_service(level: str) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    logging.getLogger("provibr").setLevel(level.upper())
    # In an outage these repeat, with tracebacks, what our own one line says.
    for noisy in ("procrastinate", "psycopg"):
        logging.getLogger(noisy).setLevel(logging.INFO if level == "debug" else logging.CRITICAL)
    # Their warnings can quote a request's address, which for an attachment is an exported value.
    for quoting in ("botocore", "urllib3"):
        logging.getLogger(quoting).setLevel(logging.CRITICAL)


@click.command()
def migrate() -> None:
    """Install or upgrade the schema `provibr`. Safe to repeat."""
    from provibr.config.settings import load_settings
    from provibr.db import connect_state
    from provibr.state.migrate import encoding_problem, migrate

    with connect_state(load_settings()) as state:
        if problem := encoding_problem(state):
            logging.warning("%s", problem)
        applied = migrate(state)
    click.echo(f"Schema provibr is up to date. Steps applied: {len(applied)}.")


@click.command()
@click.option("--drain", is_flag=True, help="Exit once no export is queued or building.")
def worker(drain: bool) -> None:
    """Build exports and run the periodic tasks."""
    from provibr.config.settings import load_settings
    from provibr.worker.run import run_worker

    settings = load_settings()
    _log_as_a_service(settings.log_level)
    run_worker(settings, drain=drain)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option(
    "--port",
    envvar="PORT",
    default=8080,
    show_default=True,
    show_envvar=True,
    type=click.IntRange(0, 65535),
)
def web(host: str, port: int) -> None:
    """Serve the pages and the API."""
    from provibr.config.settings import load_settings
    from provibr.errors import ProvibrError

    try:
        from provibr.web.serve import serve
    except ModuleNotFoundError as error:
        raise ProvibrError(f"This installation lacks {error.name}. Use the web image.") from None

    settings = load_settings()
    _log_as_a_service(settings.log_level)
    serve(settings, host, port)


@click.command()
def expire() -> None:
    """Delete whatever is past its term. Needs no worker. Exits 1 if something is left."""
    from provibr.config.settings import load_settings
    from provibr.db import call
    from provibr.state.migrate import connect_migrated
    from provibr.store import Stores
    from provibr.worker.sweep import sweep

    settings = load_settings()
    with connect_migrated(settings) as state, Stores(settings) as stores:
        # Until the tick has ended a dead worker's attempt, its file looks like one in the making.
        for export_id in call(state, "tick", lease=settings.lease):
            click.echo(f"export={export_id} was taken from a worker that stopped")
        swept = sweep(state, stores)
    for line in swept.done:
        click.echo(line)
    if swept.problems:
        raise click.ClickException("\n".join(swept.problems))


@click.command()
def signers() -> None:
    """Print every public key ever used, in allowed_signers format."""
    from provibr.config.settings import load_settings
    from provibr.db import query
    from provibr.proof.signature import allowed_signers
    from provibr.state.migrate import connect_migrated

    with connect_migrated(load_settings()) as state:
        keys = [row["public_key"] for row in state.execute(query("public_keys"))]
    click.echo(allowed_signers(keys), nl=False)


@click.command()
@click.option(
    "--role",
    type=click.Choice(["all", "worker", "web"]),
    default="all",
    show_default=True,
    help="Check only what this process needs.",
)
def doctor(role: str) -> None:
    """Check a deployment and say how to mend it. Exits 1 if something is wrong."""
    from provibr.config.settings import load_settings
    from provibr.doctor import checklist, examine

    is_well = True
    for finding in chain(examine(load_settings(), role), [checklist.UNSEEN]):
        colour = {"ok": "green", "warning": "yellow", "error": "red"}.get(finding.level)
        level = click.style(f"{finding.level:<8}", fg=colour)
        click.echo(f"{level}{finding.check:<12}" + finding.message.replace("\n", "\n" + " " * 20))
        is_well &= finding.level != "error"
    if not is_well:
        raise SystemExit(1)
