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
from provibr.source.giving_way import WAITS
from provibr.source.guard import Guard
from provibr.source.identity import Identity, MainFailure, identify, key_values
from provibr.source.large_objects import LargeObjects
from provibr.source.names import doubting
from provibr.source.plan import MakeRoom, Plan, plan_export
from provibr.source.replicas import Behind, Request, open_current
from provibr.source.rows import Collector
from provibr.source.snapshot import Snapshot
from provibr.source.stored_files import stored_files

PlanOn = Callable[[Connection, MakeRoom | None], Plan]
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
        self._guard: Guard | None = None

    def key_form(self) -> str | None:
        first, subject = self._connected().connection, self._catalog.subject(self._kind)
        with reading():
            known = definitions_of(first, self._catalog)
        return known.answer(subject, "key form", lambda: key_form(first, subject))

    def identify(self, subject_id: str) -> Identity:
        """Plans in full, so that no other source is troubled for an export that must fail."""
        guard, catalog, kind = self._connected(), self._catalog, self._kind
        first = guard.connection

        def planning(connection: Connection, make_room: MakeRoom | None) -> Plan:
            return plan_export(connection, catalog, kind, subject_id, make_room=make_room)

        try:
            self._plan = plan = _planned(guard, planning)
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
        self._guard = None

    @contextmanager
    def read(self) -> Iterator[Reading]:
        is_reopened, guard = self._guard is None, self._connected()
        if is_reopened:
            self._plan = _planned(guard, self._plan_on)
        with _reading(self._order, guard, self._plan, self._plan_on, self._behind) as read:
            yield read

    def _plan_on(self, connection: Connection, make_room: MakeRoom | None) -> Plan:
        known = self._identity
        key = known.subject.key.value
        plan = plan_export(connection, self._catalog, self._kind, key, make_room=make_room)
        if (
            key_values(connection, self._catalog, plan.schema, self._kind, plan.subject.key)
            != known.values
        ):
            message = "The subject's key for another source changed during the export."
            raise ExportFailure("source_conflict", message, transient=True)
        return plan

    def _connected(self) -> Guard:
        if not self._guard:
            self._connections = Connections(self._order.settings, self._order.work)
            first, self._behind = open_current(self._connections, self.request)
            self._guard = Guard(self._connections, first, self.request, self._order.export_id)
        return self._guard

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
            guard = Guard(connections, first, self._request, self._order.export_id)
            plan = _planned(guard, self._plan_on)
            with _reading(self._order, guard, plan, self._plan_on, behind, self._as_down) as read:
                yield read

    def _plan_on(self, connection: Connection, make_room: MakeRoom | None) -> Plan:
        known, key = self._identity, self._identity.subject.key.value
        return plan_export(connection, self._catalog, known.kind, key, known, make_room=make_room)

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
            if isinstance(cause, ExportFailure) and _is_outage(cause):
                message, sqlstate = str(cause.reason["message"]), cause.reason["sqlstate"]
                raise SourceDown(self.origin, message, sqlstate=sqlstate) from None
            raise cause from None


def _is_outage(failure: ExportFailure) -> bool:
    """A source that the export only gives way to is not down, and must not be left out."""
    return failure.transient and failure.uses_attempt and failure.reason["code"] not in WAITS


def _planned(guard: Guard, plan_on: PlanOn) -> Plan:
    planning = partial(guard.waiting_for_locks, partial(plan_on, guard.connection, guard.make_room))
    return doubting(guard.connections, guard.connection, planning)


@contextmanager
def _reading(
    order: Order,
    guard: Guard,
    plan: Plan,
    plan_on: PlanOn,
    behind: Behind | None,
    watching: Watching = nullcontext,
) -> Iterator[Reading]:
    # Lock the plan's tables, and let several readers see one instant.
    with Snapshot(guard, plan) as snapshot:
        # A migration may have come between the plan and the locks.
        plan = doubting(guard.connections, snapshot.reader, partial(plan_on, snapshot.reader, None))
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
