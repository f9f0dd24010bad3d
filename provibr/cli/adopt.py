"""The commands that fit Provibr to a database. They only read, and need no schema `provibr`."""

import json
from collections.abc import Iterable
from dataclasses import asdict

import click

from provibr.cli.reporting import JSON_OPTION, count, finish_with, open_source, print_file
from provibr.errors import ProvibrError, SettingsError

_PARTS = ("source", "worker", "web", "operations", "host")


@click.command()
@JSON_OPTION
def check(as_json: bool) -> None:
    """Compare the catalog with the source database.

    Exits 1 and names each gap. Warnings do not change the exit code. It reads no rows.
    """
    from provibr.adopt import check as checking
    from provibr.adopt.findings import Finding, Report
    from provibr.adopt.lenient import read_leniently
    from provibr.config import load_settings

    report = Report()
    try:
        settings = load_settings()
        catalog, problems = read_leniently(settings.catalog)
        if catalog:
            with open_source(settings) as connection:
                report = checking.check(connection, catalog)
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
    from rich.console import Console
    from rich.table import Column, Table

    from provibr.adopt import preview as previewing
    from provibr.catalog.load import load_catalog
    from provibr.config import load_settings

    settings = load_settings()
    catalog = load_catalog(settings.catalog)
    with open_source(settings) as connection:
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
    rows = count(sum(section.rows for section in result.sections), "row")
    click.echo(f"{kind} {result.id}: {rows} in {count(len(result.sections), 'section')}.")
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
    from provibr.catalog.load import load_catalog
    from provibr.config import load_settings
    from provibr.state import roles

    settings = load_settings()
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
        with open_source(settings) as connection:
            parts["source"] = list(source_grants(connection, source_role, catalog))
    chosen = [
        "\n".join(parts[part]) for part in _PARTS if part in parts and part in (only or parts)
    ]
    print_file("\n\n".join(chosen) + "\n")
