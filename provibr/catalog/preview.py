"""`provibr preview`: how many rows each section has for one subject, by the export's own SQL."""

from dataclasses import dataclass

from provibr.catalog.drift import undecided
from provibr.catalog.failures import reading
from provibr.catalog.fragments import run
from provibr.catalog.introspect import introspect
from provibr.catalog.model import Catalog
from provibr.catalog.plan import plan_export
from provibr.catalog.subject import resolve_subject
from provibr.db import Connection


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
        schema = introspect(connection)
        subject = resolve_subject(connection, catalog, schema, kind, id)
        counts = []
        for section in plan_export(connection, catalog, schema, kind, subject.key):
            with reading(section.name):
                # A count alone would pass with a broken order or a column that may not be read.
                run(connection, section.rows(0), subject.key)
                ((rows,),) = run(connection, section.count(), subject.key).fetchall()
            table = str(section.relation.name)
            counts.append(SectionCount(section.name, table, rows, rows > row_cap))
    gaps = [gap for gap in undecided(catalog, schema) if gap.subject_kind in (None, kind)]
    return Preview(kind, subject.key.value, subject.label, counts, len(gaps))
