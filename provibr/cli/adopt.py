"""The commands that fit Provibr to a database. They only read, and need no schema `provibr`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from provibr.cli.reporting import JSON_OPTION, count, finish_with, open_source, print_file
from provibr.errors import ProvibrError, SettingsError

if TYPE_CHECKING:
    from provibr.adopt.preview import Preview

_PARTS = ("source", "worker", "web", "operations", "host")


@click.command()
@JSON_OPTION
def check(as_json: bool) -> None:
    """Compare the catalog with each source database.

    Exits 1 and names each gap. Warnings do not change the exit code. It reads no rows.
    """
    from provibr.adopt.check_sources import check_sources
    from provibr.adopt.lenient import read_leniently
    from provibr.config.settings import load_settings
    from provibr.schema.findings import Finding, Report

    report = Report()
    try:
        settings = load_settings()
        catalog, problems = read_leniently(settings.catalog)
        if catalog:
            with open_source(settings) as connection:
                report = check_sources(connection, catalog, settings)
        report.errors[:0] = problems
    except ProvibrError as error:
        if not as_json:
            raise
        report.errors.append(Finding("not_checked", str(error)))

    errors, warnings = len(report.errors), len(report.warnings)
    verdict = count(errors, "error") if errors else "Every table and column is decided"
    finish_with(report, f"{verdict}, {count(warnings, 'warning')}.", as_json=as_json)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("kind")
@click.argument("id")
@JSON_OPTION
def preview(kind: str, id: str, as_json: bool) -> None:
    """Count each section's rows for one subject. Writes nothing."""
    from provibr.adopt import preview as previewing
    from provibr.catalog.load import load_catalog
    from provibr.config.settings import load_settings

    settings = load_settings()
    catalog = load_catalog(settings.catalog)
    with open_source(settings) as connection:
        result = previewing.preview(connection, catalog, kind, id, settings)
    if as_json:
        click.echo(json.dumps(asdict(result), indent=2))
    else:
        _print_preview(result, settings.row_cap)
    if result.unavailable:
        raise ProvibrError("\n".join(result.unavailable))


def _print_preview(result: "Preview", row_cap: int) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from provibr.config.settings import MAIN

    names = [Column(heading, overflow="fold") for heading in ("section", "table")]
    table = Table(*names, Column("rows", justify="right"), "", box=None, pad_edge=False)
    for section in result.sections:
        cut = f"cut at {row_cap:,}" if section.truncated else ""
        place = section.table if section.source == MAIN else f"{section.source}: {section.table}"
        table.add_row(section.name, place if section.table else "fetched", f"{section.rows:,}", cut)
    Console(markup=False, highlight=False, emoji=False).print(table)
    rows = count(sum(section.rows for section in result.sections), "row")
    click.echo(f"{result.kind} {result.id}: {rows} in {count(len(result.sections), 'section')}.")
    if result.undecided:
        click.echo(f"Undecided, and so left out: {result.undecided:,}. `provibr check` names them.")
    for name, number in result.unreached.items():
        left = count(number, "row")
        click.echo(f"Left behind in {name}: {left}. `provibr audit {result.kind} ID` says why.")
    if result.undecided_keys:
        click.echo(f"Fetched but undecided, and so left out: {', '.join(result.undecided_keys)}.")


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
@click.option("--source", metavar="NAME", help="Print only the SQL for that further database.")
def grants(
    source_role: str,
    worker_role: str,
    web_role: str,
    host_role: str,
    only: tuple[str, ...],
    source: str | None,
) -> None:
    """Print least-privilege SQL for the source, worker, web and host roles.

    Apply it after `provibr migrate`, and again when the catalog or Provibr changes.
    """
    from provibr.adopt.databases import view_named
    from provibr.adopt.grants import source_grants
    from provibr.catalog.load import load_catalog
    from provibr.config.settings import load_settings
    from provibr.state import roles

    settings, source = load_settings(), source and source.lower()
    if source and {*only} - {"source"}:
        raise click.UsageError("--source prints the source role's part alone. Leave out --only.")
    only = ("source",) if source else only
    parts: dict[str, Iterable[str]] = {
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
        if source:
            with open_source(settings) as main:
                catalog = view_named(main, catalog, source)
        with open_source(settings.for_database(catalog.database)) as connection:
            parts["source"] = list(source_grants(connection, source_role, catalog))
    chosen = [
        "\n".join(parts[part]) for part in _PARTS if part in parts and part in (only or parts)
    ]
    print_file("\n\n".join(chosen) + "\n")
