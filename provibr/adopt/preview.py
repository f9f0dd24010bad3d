"""`provibr preview`: how many rows each section has for one subject, by the export's own SQL."""

from dataclasses import dataclass

from provibr.catalog.model import Catalog
from provibr.db import Connection
from provibr.source.binding import run
from provibr.source.failures import reading
from provibr.source.plan import plan_export


@dataclass(frozen=True)
class SectionCount:
    name: str
    table: str
    rows: int
    truncated: bool


@dataclass(frozen=True)
class Preview:
    kind: str
    id: str | None
    label: str | None
    sections: list[SectionCount]
    undecided: int


def preview(connection: Connection, catalog: Catalog, kind: str, id: str, row_cap: int) -> Preview:
    with connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        plan = plan_export(connection, catalog, kind, id)
        subject, counts = plan.subject, []
        for section in plan.queries:
            with reading(section.name):
                # A count alone would pass with a broken order or a column that may not be read.
                run(connection, section.rows(0), subject.key)
                ((rows,),) = run(connection, section.count(), subject.key).fetchall()
            table = str(section.relation.name)
            counts.append(SectionCount(section.name, table, rows, rows > row_cap))
    return Preview(kind, subject.key.value, subject.label, counts, len(plan.gaps))
