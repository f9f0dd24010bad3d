"""`provibr report`."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from provibr.cli.reporting import JSON_OPTION, print_file

if TYPE_CHECKING:
    from provibr.state.report import Report

_HEADINGS = {
    "month": "Month",
    "received": "Received",
    "delivered": "Delivered",
    "answered": "Answered\notherwise",
    "refused": "Refused",
    "withdrawn": "Withdrawn",
    "in_error": "In\nerror",
    "lapsed": "Lapsed",
    "open": "Open",
    "overdue": "Overdue",
    "median_days": "Median\ndays",
    "longest_days": "Most\ndays",
}


@click.command()
@click.option("--from", "first", metavar="YYYY-MM", help="By default, the first case's month.")
@click.option("--to", "last", metavar="YYYY-MM", help="By default, this month.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the report as CSV.")
@JSON_OPTION
def report(first: str | None, last: str | None, as_csv: bool, as_json: bool) -> None:
    """Count each month's requests: how they ended, how long they took, how many were late."""
    from provibr.config.settings import load_settings
    from provibr.db import one, query
    from provibr.state.migrate import connect_migrated
    from provibr.state.report import make_report

    if as_csv and as_json:
        raise click.UsageError("Choose either --csv or --json.")
    with connect_migrated(load_settings()) as state:
        tallies = state.execute(query("case_tallies")).fetchall()
        today = one(state.execute(query("this_moment")))["today"]
    try:
        made = make_report(tallies, today, first, last)
    except ValueError:
        raise click.UsageError("Write months as YYYY-MM, with the earlier one in --from.") from None
    if as_json:
        click.echo(json.dumps(asdict(made), indent=2))
    elif as_csv:
        print_file(made.as_csv())
    else:
        _print_table(made)


def _print_table(made: "Report") -> None:
    from rich.console import Console
    from rich.table import Column, Table

    columns = (Column(heading, justify="right") for heading in _HEADINGS.values())
    table = Table(*columns, box=None, pad_edge=False)
    for row in (*made.months, {"month": "Total", **made.total}):
        table.add_row(*("-" if row[name] is None else str(row[name]) for name in _HEADINGS))
    # Wide enough that Rich never cuts a number short.
    Console(width=200, highlight=False).print(table)
