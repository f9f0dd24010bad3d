"""The command for an account that was deleted."""

import shlex
from typing import TYPE_CHECKING
from uuid import UUID

import click

from provibr.cli.exports import DASHES_ALLOWED
from provibr.errors import ProvibrError

if TYPE_CHECKING:
    from provibr.db import Row


@click.command(context_settings=DASHES_ALLOWED)
@click.argument("kind")
@click.argument("subject_id", metavar="ID")
@click.option(
    "--requester", metavar="WHO", help="Also forget what WHO asked for of other subjects."
)
def forget(kind: str, subject_id: str, requester: str | None) -> None:
    """For a deleted account: remove its files, links, receipts, names and addresses."""
    from provibr.config.settings import load_settings
    from provibr.db import call, one, query
    from provibr.state.journal import log_entries
    from provibr.state.migrate import connect_migrated
    from provibr.store import Stores
    from provibr.worker.sweep import sweep_files

    settings = load_settings()
    with connect_migrated(settings) as state, Stores(settings) as stores:
        forgotten = call(state, "forget_subject", kind=kind, id=subject_id, requester=requester)
        exports = set(map(UUID, forgotten["exports"]))
        remains = state.execute(query("remains_of"), [forgotten["people"]]).fetchall()
        # The worker logs it too, and its log is the one that is kept.
        log_entries(state.execute(query("unlogged_journal")))
        problems = sweep_files(state, stores).problems
        inherited = one(state.execute(query("inherited_files"), [list(exports)]))
    click.echo(f"Exports forgotten: {len(exports)}.")
    for person in remains:
        click.echo(_what_remains(person))
    if inherited["files"]:
        click.echo(
            f"Files kept until {inherited['until']:%Y-%m-%d} at the latest: {inherited['files']}. "
            "This database is a copy, and the original may still need them."
        )
    if not exports:
        click.echo("If you expected some, write kind and key as the trail shows them.", err=True)
    if left := [message for message, export in problems.items() if export in exports]:
        raise ProvibrError("\n".join(["A worker will delete what could not be from here.", *left]))


def _what_remains(person: "Row") -> str:
    is_named = person["is_named"] or person["is_contact"]
    kept = {
        f"exports of other subjects ({person['exports']})": person["exports"],
        f"cases ({person['cases']})": person["cases"],
        "a hold": person["is_on_hold"],
    }
    who = shlex.quote(person["requester"])
    return (
        f"Still kept of requester {who}, {'with' if is_named else 'without'} name and address: "
        f"{', '.join(what for what, is_kept in kept.items() if is_kept)}. "
        f"If that account is deleted too, run this again with --requester {who}"
    )
