"""Commands for after a restore of the database."""

import gzip
import io
import zlib
from collections.abc import Iterator

import click

from provibr.errors import ProvibrError


@click.command()
def restored() -> None:
    """After restoring a disk's snapshot: end the links, sessions and notices that it brought back.

    Provibr notices other restores, and a failover, by itself.
    """
    from provibr.config.settings import load_settings
    from provibr.db import call, one, query
    from provibr.state.journal import WHAT_TO_REPEAT
    from provibr.state.migrate import connect_migrated

    with connect_migrated(load_settings()) as state:
        call(state, "take_over", is_declared=True)
        copy = one(state.execute(query("latest_copy")))
    click.echo(f"Links ended: {copy['links_ended']}. Everyone is signed out.\n{WHAT_TO_REPEAT}")


@click.command()
@click.argument("logs", metavar="LOG...", nargs=-1, required=True, type=click.File("rb"))
def repeat(logs: tuple[io.BufferedReader, ...]) -> None:
    """After a restore: repeat the holds and forgets that the database has lost.

    Give it the logs of the worker, web and cron, plain or gzipped, or - for standard input. It
    skips what the database has, so the logs may go back as far as you like.
    """
    from provibr.config.settings import load_settings
    from provibr.state import journal
    from provibr.state.migrate import connect_migrated

    with connect_migrated(load_settings()) as state:
        repeated = journal.repeat(state, (line for log in logs for line in _lines(log)))
    done = repeated.done
    click.echo(
        f"Holds placed: {done['hold']}. Holds lifted: {done['lift']}. Forgets: {done['forget']}. "
        f"Already in the database: {repeated.known}."
    )
    if repeated.unreadable:
        raise ProvibrError(
            f"Entries that are cut short or another deployment's: {repeated.unreadable}. "
            "Run this again with this deployment's whole lines, and no others."
        )


def _lines(log: io.BufferedReader) -> Iterator[bytes]:
    try:
        yield from gzip.GzipFile(fileobj=log) if log.peek(2).startswith(b"\x1f\x8b") else log
    except (OSError, EOFError, zlib.error) as error:
        raise ProvibrError(f"Cannot read {log.name} ({error}). Nothing was repeated.") from None
