"""The catalog, held against the source database with the role that exports."""

from collections.abc import Iterator

from provibr import db
from provibr.adopt import check as checking
from provibr.adopt.lenient import read_leniently
from provibr.adopt.reads import columns_read, large_object_columns
from provibr.catalog.model import Catalog
from provibr.config import Settings
from provibr.doctor.database import route, verdict_on_rights
from provibr.doctor.files import attachments
from provibr.doctor.finding import Finding, reported
from provibr.source.connections import connect_source
from provibr.source.introspect import introspect

_SHOWN = 10
# `provibr check` only warns of these, as it may run under another role than the worker's.
_FATAL_UNDER_THIS_ROLE = ("row_security", "not_compiled")
_LEAVE_READS_UNKNOWN = ("not_compiled", "does_not_compile")


def catalog(settings: Settings, state_is_reachable: bool) -> Iterator[Finding]:
    loaded, problems = read_leniently(settings.catalog)
    yield from _first_few([Finding("error", "catalog", problem.message) for problem in problems])
    is_reachable = state_is_reachable
    if settings.source_url:
        is_reachable = yield from reported("source", _source_route(settings.source_url))
    if not loaded:
        return
    if loaded.has_attachments:
        yield from reported("catalog", attachments(settings))
    if not is_reachable:
        return
    with connect_source(settings) as connection:
        report = checking.check(connection, loaded)
        fatal = [found for found in report.warnings if found.kind in _FATAL_UNDER_THIS_ROLE]
        errors = fatal + report.errors
        yield from _first_few(
            [Finding("error", "catalog", found.message) for found in errors]
            + [Finding("warning", "catalog", f.message) for f in report.warnings if f not in fatal]
        )
        if not errors and not problems:
            yield Finding("ok", "catalog", f"{settings.catalog} decides every table and column.")
        if not any(found.kind in _LEAVE_READS_UNKNOWN for found in errors):
            yield from reported("grants", _grants(settings, connection, loaded))


def _source_route(url: str) -> Iterator[Finding]:
    yield route(url, "PROVIBR_SOURCE_URL")


def _first_few(findings: list[Finding]) -> Iterator[Finding]:
    yield from findings[:_SHOWN]
    if rest := findings[_SHOWN:]:
        yield Finding(rest[0].level, "catalog", f"{len(rest)} more. Run `provibr check` for all.")


def _grants(settings: Settings, connection: db.Connection, loaded: Catalog) -> Iterator[Finding]:
    schema, missing = introspect(connection), []
    for table, columns in columns_read(connection, loaded, schema).items():
        if not table.schema_usable:
            missing.append(f"USAGE on schema {table.name.schema}")
        wanted = {"table": table.oid, "columns": list(columns)}
        lacks = connection.execute(db.query("doctor_source_lacks"), wanted)
        missing += [f"SELECT on {table.name}.{row['name']}" for row in lacks]
    if settings.source_url or missing:
        variable = "PROVIBR_SOURCE_URL" if settings.source_url else "PROVIBR_DATABASE_URL"
        yield verdict_on_rights(connection, variable, sorted(set(missing)))
    if (
        large_object_columns(connection, loaded, schema)
        and connection.execute(db.query("doctor_unreadable_large_object")).fetchall()
    ):
        message = (
            "The source role may not read some large objects. An export that needs one will "
            "report it as missing. `provibr grants` prints the remedy."
        )
        yield Finding("warning", "grants", message)
