"""The catalog, held against each source database with the role that exports."""

from collections.abc import Callable, Iterator
from functools import partial

from provibr import db
from provibr.adopt import check as checking
from provibr.adopt.check_sources import between_sources
from provibr.adopt.databases import other_views
from provibr.adopt.lenient import read_leniently
from provibr.adopt.reads import columns_read, large_object_columns
from provibr.catalog.model import Catalog
from provibr.config.settings import MAIN, Settings
from provibr.doctor.database import route, verdict_on_rights
from provibr.doctor.fetching import fetching
from provibr.doctor.files import attachments
from provibr.doctor.locks import lock_table
from provibr.doctor.observation import Observation, reported
from provibr.schema.judge.rules import OF_THE_ROLE
from provibr.schema.reach import touched_schema
from provibr.source.connecting import connect_source

_SHOWN = 10
_LEAVE_READS_UNKNOWN = ("not_compiled", "does_not_compile")
_Locks = Callable[[db.Connection, str], Iterator[Observation]]


def catalog(settings: Settings, state_is_reachable: bool) -> Iterator[Observation]:
    loaded, problems = read_leniently(settings.catalog)
    yield from _first_few(
        [Observation("error", "catalog", problem.message) for problem in problems]
    )
    is_reachable = state_is_reachable
    if settings.source_url:
        is_reachable = yield from reported("source", _source_route(settings))
    if not loaded:
        return
    if loaded.has_attachments:
        yield from reported("catalog", attachments(settings))
    if loaded.fetched:
        yield from reported("fetch", fetching(settings, loaded))
    for found in between_sources(loaded, settings):
        yield Observation("warning", "catalog", found.message)
    if not is_reachable:
        return
    with connect_source(settings) as connection:
        views = other_views(connection, loaded)
    locks = partial(lock_table, settings, loaded)
    yield from _database(settings, loaded, locks, is_valid=not problems)
    for view in views:
        yield from reported("source", _other_database(settings, view, locks))


def _other_database(settings: Settings, view: Catalog, locks: _Locks) -> Iterator[Observation]:
    settings = settings.for_database(view.database)
    if (yield from reported("source", _source_route(settings))):
        yield from _database(settings, view, locks, is_valid=True)


def _database(
    settings: Settings, loaded: Catalog, locks: _Locks, *, is_valid: bool
) -> Iterator[Observation]:
    with connect_source(settings) as connection:
        report = checking.check(connection, loaded)
        fatal = [found for found in report.warnings if found.kind in OF_THE_ROLE]
        errors = fatal + report.errors
        yield from _first_few(
            [Observation("error", "catalog", found.message) for found in errors]
            + [
                Observation("warning", "catalog", f.message)
                for f in report.warnings
                if f not in fatal
            ]
        )
        if is_valid and not errors:
            of = "" if loaded.database == MAIN else f" of source {loaded.database}"
            yield Observation(
                "ok", "catalog", f"{settings.catalog} decides every table and column{of}."
            )
        if not any(found.kind in _LEAVE_READS_UNKNOWN for found in errors):
            yield from reported("locks", locks(connection, loaded.database))
            yield from reported("grants", _grants(settings, connection, loaded))


def _source_route(settings: Settings) -> Iterator[Observation]:
    yield route(settings.source_url or settings.state_url, settings.source_variable)


def _first_few(observations: list[Observation]) -> Iterator[Observation]:
    yield from observations[:_SHOWN]
    if rest := observations[_SHOWN:]:
        yield Observation(
            rest[0].level, "catalog", f"{len(rest)} more. Run `provibr check` for all."
        )


def _grants(
    settings: Settings, connection: db.Connection, loaded: Catalog
) -> Iterator[Observation]:
    schema, missing = touched_schema(connection, loaded), []
    for table, columns in columns_read(connection, loaded, schema).items():
        if not table.schema_usable:
            missing.append(f"USAGE on schema {table.name.schema}")
        wanted = {"table": table.oid, "columns": list(columns)}
        lacks = connection.execute(db.query("doctor_source_lacks"), wanted)
        missing += [f"SELECT on {table.name}.{row['name']}" for row in lacks]
    if settings.source_url or missing:
        yield verdict_on_rights(connection, settings.source_variable, sorted(set(missing)))
    if (
        large_object_columns(connection, loaded, schema)
        and connection.execute(db.query("doctor_unreadable_large_object")).fetchall()
    ):
        message = (
            "The source role may not read some large objects. An export that needs one will "
            "report it as missing. `provibr grants` prints the remedy."
        )
        yield Observation("warning", "grants", message)
