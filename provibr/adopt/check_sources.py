"""`provibr check` for a whole catalog: each database, and what holds between the sources."""

from collections.abc import Iterator

from provibr.adopt.check import check
from provibr.adopt.databases import connector, other_views
from provibr.catalog.model import Catalog
from provibr.config.settings import MAIN, Settings, source_variable
from provibr.db import Connection
from provibr.errors import ProvibrError
from provibr.schema.findings import Finding, Report, unused


def check_sources(main: Connection, catalog: Catalog, settings: Settings) -> Report:
    views, report = other_views(main, catalog), check(main, catalog)
    report.warnings += between_sources(catalog, settings)
    for view in views:
        try:
            with connector(settings)(view.database) as connection:
                found = check(connection, view)
        except ProvibrError as error:
            found = Report([Finding("not_checked", str(error)).of_source(view.database)])
        report.errors += found.errors
        report.warnings += found.warnings
    return report


def between_sources(catalog: Catalog, settings: Settings) -> Iterator[Finding]:
    """Warnings that need no database."""
    for name in sorted(settings.source_urls.keys() - {*catalog.other_databases}):
        message = (
            f"{source_variable(name)} is set, but the catalog does not name that source, so no "
            "export reads it. `provibr decide` adds it."
        )
        yield Finding("unused_source", message, source=name)
    databases = {MAIN, *catalog.other_databases}
    yield from unused([entry for entry in catalog.acceptances if entry.source not in databases], [])
