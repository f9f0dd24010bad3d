"""What the commands that only read the source share."""

import json
from textwrap import indent
from typing import TYPE_CHECKING

import click

from provibr.errors import SettingsError

if TYPE_CHECKING:
    from provibr.config.settings import Settings
    from provibr.db import Connection
    from provibr.schema.findings import Report

JSON_OPTION = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def open_source(settings: "Settings") -> "Connection":
    from provibr.source.connecting import connect_source

    if not (settings.source_url or settings.database_url):
        raise SettingsError(
            "Neither PROVIBR_SOURCE_URL nor PROVIBR_DATABASE_URL is set. Set one to the host's "
            "database, such as postgresql://USER:PASSWORD@HOST/DATABASE."
        )
    return connect_source(settings)


def print_file(text: str) -> None:
    # As bytes: the file is UTF-8 whatever the terminal's encoding.
    click.echo(text.encode(), nl=False)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def finish_with(report: "Report", verdict: str, *, as_json: bool) -> None:
    """Prints the report, with `verdict` as the last line for people. Exits 1 on an error."""
    if as_json:
        lists = {name: [f.as_json() for f in found] for name, found in vars(report).items()}
        click.echo(json.dumps({"ok": not report.errors, **lists}, indent=2))
    else:
        for finding in report.warnings:
            click.echo(f"{click.style('warning', fg='yellow')}: {finding.message}")
        for finding in report.errors:
            click.echo(f"{click.style('error', fg='red')}: {finding.message}")
            for key in finding.keys or ():
                click.echo(f"  Row: {json.dumps(dict(key), ensure_ascii=False)}")
            if finding.entry:
                click.echo("  If it is right as it is, add this to the catalog, with the reason:")
                click.echo(indent(finding.entry, "    "))
        click.echo(verdict)
    if report.errors:
        raise SystemExit(1)
