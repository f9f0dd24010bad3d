"""Whether one export alone stays within its share of a source's lock table."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial

from provibr import db
from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.catalog.subjects import Subject
from provibr.config.settings import MAIN, Settings
from provibr.doctor.observation import Observation
from provibr.errors import ExportFailure
from provibr.schema.failures import reading
from provibr.source.connecting import connect_source
from provibr.source.footprint import Footprint, measure
from provibr.source.identity import identify
from provibr.source.lock_table import LockTable
from provibr.source.plan import plan_export

_ANY_ADDRESS = "someone@example.com"


def lock_table(
    settings: Settings, catalog: Catalog, connection: db.Connection, database: str
) -> Iterator[Observation]:
    """`connection` leads to `database`, and `catalog` is the whole one."""
    relations = db.one(connection.execute(db.query("source_count_relations")))["count"]
    if relations <= LockTable.of(connection).share:
        return
    at = (settings if database == MAIN else settings.for_database(database)).source_variable
    for kind in catalog.subjects:
        try:
            with connection.transaction(force_rollback=True):
                footprint = _of_any_subject(settings, connection, catalog, database, kind)
        except ExportFailure as failure:
            message = f"The locks of an export of kind {kind} at {at} were not counted. {failure}"
            yield Observation("note", "locks", message)
            continue
        if footprint and footprint.locks > footprint.table.share:
            yield _too_many(footprint, kind, at)


def _too_many(footprint: Footprint, kind: str, at: str) -> Observation:
    table, locks = footprint.table, footprint.locks
    effect = (
        "No such export will start."
        if locks > table.size
        else "Such exports run one at a time, and still leave your queries less than half."
    )
    needs = f"An export of kind {kind} needs {locks} of the {table.size} locks at {at}."
    message = f"{needs} {effect} {table.remedy(locks)}"
    return Observation("error" if locks > table.size else "warning", "locks", message)


def _of_any_subject(
    settings: Settings, connection: db.Connection, catalog: Catalog, database: str, kind: str
) -> Footprint | None:
    """Postgres needs a key to tell which partitions it can skip. None if there is no subject."""
    connect_main = partial(connect_source, settings)
    with ExitStack() as stack:
        main = connection if database == MAIN else stack.enter_context(connect_main())
        if (key := _any_key(main, catalog, kind)) is None:
            return None
        plan = plan_export(main, catalog, kind, key)
        if database != MAIN:
            who = identify(main, catalog, plan.schema, kind, plan.subject, connect_main)
            view = catalog.of_database(database, who.types)
            plan = plan_export(connection, view, kind, who.subject.key.value, who)
        return measure(connection, plan)


def _any_key(main: db.Connection, catalog: Catalog, kind: str) -> str | None:
    if not isinstance(subject := catalog.subject(kind), Subject):
        return _ANY_ADDRESS
    key = quote(subject.key)
    statement = f"SELECT {key}::text AS key FROM {subject.table.sql} WHERE {key} NOTNULL LIMIT 1"
    with reading(), main.transaction(force_rollback=True):
        row = main.execute(statement).fetchone()
    return row["key"] if row else None
