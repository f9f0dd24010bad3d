"""`provibr preview`: how many rows each section has for one subject, by the export's own SQL."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryFile

from provibr.adopt.databases import connector
from provibr.catalog.model import Catalog
from provibr.config.settings import MAIN, Settings
from provibr.db import Connection
from provibr.errors import ProvibrError
from provibr.schema.binding import run
from provibr.schema.failures import reading
from provibr.source.collected import Order, SourceDown
from provibr.source.identity import Identity, identify
from provibr.source.plan import Plan, plan_export
from provibr.source.row_tests import Searcher, refuse_strangers
from provibr.source.sources import fetched_sources


@dataclass(frozen=True)
class SectionCount:
    name: str
    # None for a fetched section.
    table: str | None
    rows: int
    truncated: bool
    source: str


@dataclass
class Preview:
    kind: str
    id: str | None
    label: str | None
    sections: list[SectionCount] = field(default_factory=list)
    undecided: int = 0
    # By section, the subject's rows that an export would report as left behind.
    unreached: dict[str, int] = field(default_factory=dict)
    # `provibr check` cannot see these: only an answer shows them.
    undecided_keys: list[str] = field(default_factory=list)
    # Why each source that could not be counted was not.
    unavailable: list[str] = field(default_factory=list)


def preview(main: Connection, catalog: Catalog, kind: str, id: str, settings: Settings) -> Preview:
    connect, row_cap = connector(settings), settings.row_cap
    with _snapshot(main):
        plan = plan_export(main, catalog, kind, id)
        who = identify(main, catalog, plan.schema, kind, plan.subject, lambda: connect(MAIN))
        result = Preview(kind, plan.subject.key.value, plan.subject.label)
        _count(result, main, plan, row_cap)
    for name in catalog.other_databases:
        view = catalog.of_database(name, who.types)
        with _noting_failure(result, name), connect(name) as other, _snapshot(other):
            plan = plan_export(other, view, kind, who.subject.key.value, who)
            _count(result, other, plan, row_cap)
    with _noting_failure(result, "fetch"):
        _fetch(result, who, settings)
    order = list(catalog.all_sections)
    result.sections.sort(key=lambda section: order.index(section.name))
    return result


@contextmanager
def _snapshot(connection: Connection) -> Iterator[None]:
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


@contextmanager
def _noting_failure(result: Preview, source: str) -> Iterator[None]:
    try:
        yield
    except ProvibrError as error:
        cause = error.cause if isinstance(error, SourceDown) else error
        result.unavailable.append(f"Source {source}: {cause}")


def _count(result: Preview, connection: Connection, plan: Plan, row_cap: int) -> None:
    result.undecided += len(plan.gaps)
    searcher = Searcher(plan.tests)
    for section in plan.queries:
        key = plan.key_of(section.name)
        with reading(section.name):
            # A count alone would pass with a broken order or a column that may not be read.
            run(connection, section.rows(0), key)
            ((rows,),) = run(connection, section.count(), key).fetchall()
            if test := section.strangers.sql:
                places = f"SELECT DISTINCT ({test})::text FROM {section.source}"
                refuse_strangers(section.strangers, (p for (p,) in run(connection, places, key)))
            if unreached := searcher.tested(connection, section.name, key).unreached:
                result.unreached[section.name] = unreached
        table, source = str(section.relation.name), plan.catalog.database
        result.sections.append(SectionCount(section.name, table, rows, rows > row_cap, source))


class _Uninterrupted:
    on_stop: Callable[[], None]

    def stop(self, reason: Exception) -> None:
        raise reason

    def check(self) -> None:
        pass


def _fetch(result: Preview, who: Identity, settings: Settings) -> None:
    work, row_cap = _Uninterrupted(), settings.row_cap
    order = Order(str(uuid.uuid4()), settings, work, row_cap, TemporaryFile, lambda: None)
    for source in fetched_sources(order, who):
        name = source.origin.name
        with _noting_failure(result, name), source.read() as answer:
            result.undecided_keys += [f"{key.section}.{key.column}" for key in answer.undecided]
            for each in answer.sections():
                rows = each.total or each.rows
                result.sections.append(SectionCount(each.name, None, rows, each.is_cut, name))
