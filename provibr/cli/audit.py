"""`provibr audit`. It only reads, and needs no schema `provibr`."""

import click

from provibr.cli.reporting import JSON_OPTION, count, finish_with, open_source
from provibr.errors import ProvibrError


@click.command()
@click.argument("kind", required=False)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--subjects",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    help="How many subjects of each kind to sample, if no ID is given.",
)
@click.option("--keys", is_flag=True, help="Print the primary keys of a few rows for each finding.")
@JSON_OPTION
def audit(kind: str | None, ids: tuple[str, ...], subjects: int, keys: bool, as_json: bool) -> None:
    """Test the catalog against a sample of real rows.

    Finds other people's data, secrets and missed rows, and then exits 1.
    Without --keys it prints no value.
    """
    from rich.console import Console
    from rich.progress import Progress

    from provibr.adopt import audit as auditing
    from provibr.catalog.load import load_catalog
    from provibr.config.settings import load_settings
    from provibr.schema.findings import Finding, Report

    console = Console(stderr=True)
    try:
        settings = load_settings()
        catalog = load_catalog(settings.catalog)
        with (
            open_source(settings) as connection,
            Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
        ):
            result = auditing.audit(
                connection,
                catalog,
                kind,
                ids,
                sample=subjects,
                keys=keys,
                settings=settings,
                track=lambda steps, description: bar.track(steps, description=description),
            )
    except ProvibrError as error:
        if not as_json:
            raise
        result = auditing.Audit(Report([Finding("not_checked", str(error))]), 0, 0)
    found = count(len(result.report.errors), "finding")
    accepted = f", {result.accepted:,} accepted" if result.accepted else ""
    verdict = f"Audited {count(result.subjects, 'subject')}: {found}{accepted}."
    finish_with(result.report, verdict, as_json=as_json)
