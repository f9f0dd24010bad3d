"""A Postgres database as a source, from top to bottom: plan, snapshot, rows."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.schema.definitions import definitions_of
from provibr.schema.failures import reading
from provibr.schema.findings import Finding
from provibr.schema.judge.rules import OPEN_CHECKS
from provibr.schema.keys import key_form
from provibr.source.apart import PartOfWork
from provibr.source.collected import (
    Collected,
    LargeObject,
    Order,
    Origin,
    Reading,
    SourceDown,
    Undecided,
)
from provibr.source.connecting import connect_source
from provibr.source.connections import Connections
from provibr.source.identity import Identity, MainFailure, identify, key_values
from provibr.source.large_objects import LargeObjects
from provibr.source.names import doubting
from provibr.source.plan import Plan, plan_export
from provibr.source.replicas import Behind, Request, open_current
from provibr.source.rows import Collector
from provibr.source.snapshot import Snapshot, waiting_for_locks
from provibr.source.stored_files import stored_files

Watching = Callable[[], AbstractContextManager[None]]


def _origin(catalog: Catalog, kind: str) -> Origin:
    entry = catalog.sources.get(catalog.database)
    title = entry.title if entry else None
    return Origin(catalog.database, "database", title, dict(catalog.sections_of(kind)))


class MainDatabase:
    """It alone knows the subject, so it is asked first. It is read last."""

    def __init__(self, order: Order, catalog: Catalog, kind: str, request: Request) -> None:
        self._order, self._catalog, self._kind = order, catalog, kind
        self.origin, self.request = _origin(catalog, kind), request
        self._connections = Connections(order.settings, order.work)
        self._first: Connection | None = None

    def key_form(self) -> str | None:
        first, subject = self._connection(), self._catalog.subject(self._kind)
        with reading():
            known = definitions_of(first, self._catalog)
        return known.answer(subject, "key form", lambda: key_form(first, subject))

    def identify(self, subject_id: str) -> Identity:
        """Plans in full, so that no other source is troubled for an export that must fail."""
        first, catalog, kind = self._connection(), self._catalog, self._kind
        planning = partial(plan_export, catalog=catalog, kind=kind, subject_id=subject_id)
        try:
            self._plan = plan = _planned(self._connections, first, planning)
        except ExportFailure as failure:
            if self._behind and failure.reason["code"] == "unknown_subject":
                message = "The source is a replica that is behind, and lacks this subject so far."
                raise ExportFailure("source_unavailable", message, transient=True) from None
            raise
        self._identity = identify(
            first, catalog, plan.schema, kind, plan.subject, self._connect_once_more
        )
        return self._identity

    def close(self) -> None:
        """The host's database is not kept waiting while the other sources are read."""
        self._connections.close()
        self._first = None

    @contextmanager
    def read(self) -> Iterator[Reading]:
        is_reopened, first = self._first is None, self._connection()
        if is_reopened:
            self._plan = _planned(self._connections, first, self._plan_on)
        with _reading(
            self._order, self._connections, first, self._plan, self._plan_on, self._behind
        ) as read:
            yield read

    def _plan_on(self, connection: Connection) -> Plan:
        known = self._identity
        plan = plan_export(connection, self._catalog, self._kind, known.subject.key.value)
        if (
            key_values(connection, self._catalog, plan.schema, self._kind, plan.subject.key)
            != known.values
        ):
            message = "The subject's key for another source changed during the export."
            raise ExportFailure("source_conflict", message, transient=True)
        return plan

    def _connection(self) -> Connection:
        if not self._first:
            self._connections = Connections(self._order.settings, self._order.work)
            self._first, self._behind = open_current(self._connections, self.request)
        return self._first

    def _connect_once_more(self) -> Connection:
        return connect_source(self._order.settings)


class OtherDatabase:
    def __init__(self, order: Order, name: str, identity: Identity, request: Request) -> None:
        self._order, self._identity, self._request = order, identity, request
        self._catalog = identity.catalog.of_database(name, identity.types)
        self._settings = order.settings.for_database(name)
        self.origin = _origin(self._catalog, identity.kind)

    @contextmanager
    def read(self) -> Iterator[Reading]:
        self._work = PartOfWork(self._order.work)
        with (
            self._as_down(),
            Connections(self._settings, self._work) as connections,
            self._work.stopping_if_frozen(connections),
        ):
            first, behind = open_current(connections, self._request)
            plan = _planned(connections, first, self._plan_on)
            with _reading(
                self._order, connections, first, plan, self._plan_on, behind, self._as_down
            ) as read:
                yield read

    def _plan_on(self, connection: Connection) -> Plan:
        known = self._identity
        return plan_export(connection, self._catalog, known.kind, known.subject.key.value, known)

    @contextmanager
    def _as_down(self) -> Iterator[None]:
        try:
            yield
        except (SourceDown, MainFailure):
            raise
        except ExportFailure as failure:
            self._order.work.check()
            # What stopped the work interrupted the readers, whose own errors say nothing.
            cause = self._work.reason or failure
            if isinstance(cause, ExportFailure) and cause.transient and cause.uses_attempt:
                message, sqlstate = str(cause.reason["message"]), cause.reason["sqlstate"]
                raise SourceDown(self.origin, message, sqlstate=sqlstate) from None
            raise cause from None


def _planned(
    connections: Connections, first: Connection, plan_on: Callable[[Connection], Plan]
) -> Plan:
    planning = partial(waiting_for_locks, connections, first, partial(plan_on, first))
    return doubting(connections, first, planning)


@contextmanager
def _reading(
    order: Order,
    connections: Connections,
    first: Connection,
    plan: Plan,
    plan_on: Callable[[Connection], Plan],
    behind: Behind | None,
    watching: Watching = nullcontext,
) -> Iterator[Reading]:
    # Lock the plan's tables, and let several readers see one instant.
    with Snapshot(connections, first, plan) as snapshot:
        # A migration may have come between the plan and the locks.
        plan = doubting(connections, snapshot.reader, partial(plan_on, snapshot.reader))
        yield _DatabaseReading(order, snapshot, plan, behind, watching)
        snapshot.release()


def _undecided(gap: Finding, catalog: Catalog) -> Undecided:
    kind = OPEN_CHECKS[gap.kind]
    if not kind.startswith("undecided"):
        return Undecided(kind, "", gap.section, None)
    if gap.kind == "looks_secret":
        # A fetched section stands for its own table.
        return Undecided(kind, gap.table or gap.section or "", gap.section, gap.column)
    if not gap.table:
        return Undecided(kind, "", None, None, may_be_named=False, tables=gap.tables)
    table = TableName.parse(gap.table)
    return Undecided(
        kind, str(table), gap.section, gap.column, table.schema in catalog.named_schemas
    )


class _DatabaseReading:
    def __init__(
        self,
        order: Order,
        snapshot: Snapshot,
        plan: Plan,
        behind: Behind | None,
        watching: Watching,
    ) -> None:
        self._order, self._snapshot, self._plan, self._watching = order, snapshot, plan, watching
        self.at = (behind and behind.last_commit) or snapshot.at
        self.is_behind = behind is not None
        self.outside_snapshot = plan.outside_snapshot
        self.undecided = list(dict.fromkeys(_undecided(gap, plan.catalog) for gap in plan.gaps))

    def sections(self) -> Generator[Collected, None, None]:
        """Read in the background, a few sections ahead of the archive."""
        with self._watching():
            yield from Collector(self._snapshot, self._plan, self._order).sections()

    def large_objects(self) -> Iterator[LargeObject]:
        with self._watching():
            for query in self._plan.queries:
                objects = LargeObjects(self._snapshot.reader, query)
                for number in objects.numbers(self._plan.key_of(query.name), self._order.row_cap):
                    size = objects.size(number)
                    chunks = self._watched(objects.chunks(number, size or 0))
                    yield LargeObject(query.name, number, size, chunks)
                ordered, key = query.for_order(self._order), self._plan.key_of(query.name)
                for file in stored_files(self._snapshot.reader, ordered, key, self._order):
                    yield file._replace(chunks=self._watched(file.chunks))

    def _watched(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        with self._watching():
            yield from chunks
