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
    from provibr.db import call, query
    from provibr.state.migrate import connect_migrated
    from provibr.store import Stores
    from provibr.worker.sweep import sweep

    settings = load_settings()
    with connect_migrated(settings) as state, Stores(settings) as stores:
        forgotten = call(state, "forget_subject", kind=kind, id=subject_id, requester=requester)
        exports = set(map(UUID, forgotten["exports"]))
        remains = state.execute(query("remains_of"), [forgotten["people"]]).fetchall()
        problems = sweep(state, stores).problems
    click.echo(f"Exports forgotten: {len(exports)}.")
    for person in remains:
        click.echo(_what_remains(person))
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
