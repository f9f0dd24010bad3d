"""The commands that fit Provibr to a database. They only read, and need no schema `provibr`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from provibr.errors import ProvibrError, SettingsError

if TYPE_CHECKING:
    from provibr.config import Settings
    from provibr.db import Connection

_JSON = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_PARTS = ("source", "worker", "web", "operations", "host")


def _source(settings: "Settings") -> "Connection":
    from provibr.source.connections import connect_source

    if not (settings.source_url or settings.database_url):
        raise SettingsError(
            "Neither PROVIBR_SOURCE_URL nor PROVIBR_DATABASE_URL is set. Set one to the host's "
            "database, such as postgresql://USER:PASSWORD@HOST/DATABASE."
        )
    return connect_source(settings)


def _print_file(text: str) -> None:
    # As bytes: the file is UTF-8 whatever the terminal's encoding.
    click.echo(text.encode(), nl=False)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@click.command()
@click.argument("subjects", nargs=-1, metavar="KIND=TABLE...")
@click.option("--update", is_flag=True, help="Print PROVIBR_CATALOG plus what is new.")
def draft(subjects: tuple[str, ...], update: bool) -> None:
    """Print a catalog drafted from the source database.

    For example: provibr draft user=users > catalog.toml

    Write KIND=TABLE:COLUMN to choose the key. What the draft is unsure of stays a comment.
    """
    from provibr.adopt import draft as drafting
    from provibr.catalog.load import read_catalog_text
    from provibr.config import load_settings

    if not (subjects or update):
        raise ProvibrError("Say whose data it is, as KIND=TABLE: provibr draft user=users")
    settings = load_settings()
    existing = read_catalog_text(settings.catalog) if update else None
    if existing == "":
        raise ProvibrError(
            f"{settings.catalog} is empty. A shell empties a file that you redirect to: "
            "restore it, send the update to another file, and then move that into place."
        )
    with _source(settings) as connection:
        _print_file(drafting.draft(connection, list(subjects), existing, str(settings.catalog)))


@click.command()
@_JSON
def check(as_json: bool) -> None:
    """Compare the catalog with the source database.

    Exits 1 and names each gap. Warnings do not change the exit code. It reads no rows.
    """
    from provibr.adopt import check as checking
    from provibr.config import load_settings

    report = checking.Report()
    try:
        settings = load_settings()
        catalog, problems = checking.read_leniently(settings.catalog)
        if catalog:
            with _source(settings) as connection:
                report = checking.check(connection, catalog)
        report.errors[:0] = problems
    except ProvibrError as error:
        if not as_json:
            raise
        report.errors.append(checking.Finding("not_checked", str(error)))

    if as_json:
        click.echo(json.dumps({"ok": not report.errors, **asdict(report)}, indent=2))
    else:
        for finding in report.warnings:
            click.echo(f"{click.style('warning', fg='yellow')}: {finding.message}")
        for finding in report.errors:
            click.echo(f"{click.style('error', fg='red')}: {finding.message}")
        errors, warnings = len(report.errors), len(report.warnings)
        verdict = _count(errors, "error") if errors else "Every table and column is decided"
        click.echo(f"{verdict}, {_count(warnings, 'warning')}.")
    if report.errors:
        raise SystemExit(1)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("kind")
@click.argument("id")
@_JSON
def preview(kind: str, id: str, as_json: bool) -> None:
    """Count each section's rows for one subject. Writes nothing."""
    from rich.console import Console
    from rich.table import Column, Table

    from provibr.adopt import preview as previewing
    from provibr.catalog.load import load_catalog
    from provibr.config import load_settings

    settings = load_settings()
    catalog = load_catalog(settings.catalog)
    with _source(settings) as connection:
        result = previewing.preview(connection, catalog, kind, id, settings.row_cap)
    if as_json:
        click.echo(json.dumps(asdict(result), indent=2))
        return
    names = [Column(heading, overflow="fold") for heading in ("section", "table")]
    table = Table(*names, Column("rows", justify="right"), "", box=None, pad_edge=False)
    for section in result.sections:
        cut = f"cut at {settings.row_cap:,}" if section.truncated else ""
        table.add_row(section.name, section.table, f"{section.rows:,}", cut)
    Console(markup=False, highlight=False, emoji=False).print(table)
    rows = _count(sum(section.rows for section in result.sections), "row")
    click.echo(f"{kind} {result.id}: {rows} in {_count(len(result.sections), 'section')}.")
    if result.undecided:
        click.echo(f"Undecided, and so left out: {result.undecided:,}. `provibr check` names them.")


def _role_name(_context: click.Context, _option: click.Parameter, name: str) -> str:
    if not 0 < len(name.encode()) < 64 or name in ("public", "none") or name.startswith("pg_"):
        raise click.BadParameter("give a role's name of 1 to 63 bytes that is not reserved.")
    return name


@click.command()
@click.option("--source-role", default="provibr_source", show_default=True, callback=_role_name)
@click.option("--worker-role", default="provibr_worker", show_default=True, callback=_role_name)
@click.option("--web-role", default="provibr_web", show_default=True, callback=_role_name)
@click.option("--host-role", default="provibr_host", show_default=True, callback=_role_name)
@click.option(
    "--only",
    type=click.Choice(_PARTS),
    multiple=True,
    help="Print one part, for when the source and Provibr's state are in different databases.",
)
def grants(
    source_role: str, worker_role: str, web_role: str, host_role: str, only: tuple[str, ...]
) -> None:
    """Print least-privilege SQL for the source, worker, web and host roles.

    Apply it after `provibr migrate`, and again when the catalog or Provibr changes.
    """
    from provibr.adopt.grants import source_grants
    from provibr.adopt.reads import columns_read
    from provibr.catalog.load import load_catalog
    from provibr.config import load_settings
    from provibr.source.introspect import introspect
    from provibr.state import roles

    settings = load_settings()
    parts = {
        "worker": roles.worker_grants(worker_role),
        "web": roles.web_grants(web_role),
        "host": roles.host_grants(host_role),
    }
    if view := roles.operations_view(settings):
        parts["operations"] = roles.operations_grants(web_role, view)
    elif "operations" in only:
        raise SettingsError("PROVIBR_OPERATIONS_VIEW is not set. Set it to the host's view.")
    if not only or "source" in only:
        catalog = load_catalog(settings.catalog)
        with _source(settings) as connection:
            reads = columns_read(connection, catalog, introspect(connection))
        parts["source"] = source_grants(source_role, catalog, reads)
    chosen = [
        "\n".join(parts[part]) for part in _PARTS if part in parts and part in (only or parts)
    ]
    _print_file("\n\n".join(chosen) + "\n")
