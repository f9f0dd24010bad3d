"""The command that asks for an export."""

import json
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import UUID

import click

from provibr.errors import DatabaseUnavailable, ProvibrError, describe_failure
from provibr.formats.unreadable import REMEDY

if TYPE_CHECKING:
    from provibr.config.settings import Settings
    from provibr.db import Row

_POLL_SECONDS = 0.05
# A key may be negative.
DASHES_ALLOWED = {"ignore_unknown_options": True}


@click.command(context_settings=DASHES_ALLOWED)
@click.argument("kind")
@click.argument("subject_id", metavar="ID")
@click.option("--requester", required=True, metavar="WHO", help="The `sub` of their hand-off.")
@click.option("--full", is_flag=True, help="Lift the row cap.")
@click.option("--wait", is_flag=True, help="Show progress, and exit 1 unless it ends ready.")
@click.option(
    "--output",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="With --wait: save the archive as this file. The trail records it. It opens no case.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the export as JSON.")
def request(
    kind: str,
    subject_id: str,
    requester: str,
    full: bool,
    wait: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Queue an export of one subject."""
    from provibr.cli import saving
    from provibr.config.settings import load_settings
    from provibr.state import requests
    from provibr.state.migrate import connect_migrated

    if output and not wait:
        raise click.UsageError("--output needs --wait.")
    if output:
        saving.require_writable(output)
    settings = load_settings()
    with connect_migrated(settings) as state:
        ask = requests.request_for_operator if output else requests.request_export
        export_id = ask(
            state,
            kind,
            _checked_key(settings, kind, subject_id),
            requester,
            full_copy=full,
            daily_limit=settings.daily_limit,
        )
    states = _follow(settings, export_id)
    export = _show_progress(states) if wait else next(states)
    if output and export["state"] == "ready":
        file: Path | None = saving.save(settings, export, output)
    else:
        file = saving.plain_file(export)
    if as_json:
        click.echo(json.dumps(requests.as_json(export) | {"file": file and str(file)}))
    else:
        click.echo(f"Export {export_id} is {export['state'].replace('_', ' ')}.")
        if export["state"] == "ready":
            place = file or f"encrypted in {export['location']}; --output FILE saves a copy"
            click.echo(f"File:    {place}\nSize:    {export['size']} bytes")
            click.echo(f"SHA-256: {export['sha256']}")
            _print_open_checks(export["open_checks"])
    if export["reason"]:
        raise ProvibrError(describe_failure(export["reason"]))
    if wait and export["state"] == "in_review":
        raise ProvibrError(
            f"There is no file until a reviewer releases it, at /trail/{export_id}/review. "
            "The requester then gets the link."
        )


def _checked_key(settings: "Settings", kind: str, subject_id: str) -> str:
    """The key as the source spells it."""
    from provibr.catalog.load import load_catalog
    from provibr.source.connecting import connect_source
    from provibr.source.subject import find_subject

    catalog = load_catalog(settings.catalog)
    with connect_source(settings) as source:
        return find_subject(source, catalog, kind, subject_id).key.value


def _follow(settings: "Settings", export_id: UUID) -> Iterator["Row"]:
    """The export as it changes, through any outage of the database."""
    import psycopg

    from provibr.db import connect_state, query

    while True:
        try:
            with connect_state(settings) as state:
                while export := state.execute(query("export_with_file"), [export_id]).fetchone():
                    yield export
                    time.sleep(_POLL_SECONDS)
                raise ProvibrError(f"Export {export_id} has expired. Ask again.")
        except (psycopg.OperationalError, DatabaseUnavailable):
            time.sleep(1)


def _show_progress(states: Iterator["Row"]) -> "Row":
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    console = Console(stderr=True, highlight=False, soft_wrap=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    had_worker, stage = True, None
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        while not (export := next(states))["ended_at"] and export["state"] != "in_review":
            if had_worker and not export["has_worker"]:
                console.print("No worker is alive. Start `provibr worker`; the export waits.")
            if export["state"] != stage and not console.is_terminal:
                console.print(f"{export['state']}…")
            had_worker, stage = export["has_worker"], export["state"]
            done, total = export["sections_done"], export["sections_total"]
            bar.update(task, description=stage, completed=done, total=total)
    return export


def _print_open_checks(checks: list[dict[str, Any]]) -> None:
    for check in checks:
        details = ", ".join(f"{key} {value}" for key, value in check.items() if key != "kind")
        click.echo(f"Open check: {check['kind']}{f' ({details})' if details else ''}")
    kinds = {check["kind"].split("_")[0] for check in checks}
    if "truncated" in kinds:
        click.echo("Ask again with --full to get every row.")
    if "oversized" in kinds:
        click.echo("Values that were too large are null. Raise PROVIBR_MAX_VALUE_MB to get them.")
    if "unreadable" in kinds:
        click.echo(REMEDY)
    if "unavailable" in kinds:
        click.echo("A source was down. The worker's log says why. Ask again once it is up.")
    if "replica" in kinds:
        click.echo("The source is a replica that was behind. Ask again once it has caught up.")
    if kinds & {"undecided", "exact", "vanished"}:
        click.echo("Run `provibr check` to see what the catalog has not decided.")
