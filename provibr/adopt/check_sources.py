"""`provibr check` for a whole catalog: each database, and what holds between the sources."""

from collections.abc import Iterator

from provibr.adopt.check import check
from provibr.adopt.databases import connector, other_views
from provibr.adopt.secrecy import secret_evidence
from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.config.settings import Settings, source_variable
from provibr.db import Connection
from provibr.errors import ProvibrError
from provibr.schema.datatypes import DataType
from provibr.schema.findings import Finding, Report
from provibr.schema.introspect import Column, Relation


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
            "export reads it. `provibr draft --update` adds it."
        )
        yield Finding("unused_source", message, source=name)
    yield from (found for found in _fetched_secrets(catalog) if not found.is_accepted(catalog))


def _fetched_secrets(catalog: Catalog) -> Iterator[Finding]:
    for name, section in catalog.fetched.items():
        columns = {key: Column(key, 0, "text", False, None) for key in section.columns}
        table = Relation(0, TableName("public", name), columns=columns)
        for column in columns.values():
            if evidence := secret_evidence(table, column, DataType("text", is_array=False)):
                message = (
                    f"Key {column.name} is exported and looks secret: {evidence}. "
                    f"If it is, omit it in section.{name}."
                )
                yield Finding("looks_secret", message, None, column.name, name)
