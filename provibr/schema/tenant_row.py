"""The columns of the tenant's row that [notice] takes."""

from collections.abc import Iterator
from typing import NamedTuple

from provibr.catalog.model import Catalog
from provibr.catalog.names import quote
from provibr.catalog.subjects import Subject
from provibr.db import Connection
from provibr.errors import nearest
from provibr.schema.binding import Key, run
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.tenants import tenant_key
from provibr.schema.references.ties import graph_of

_LONGEST = 1_000


class TenantRow(NamedTuple):
    subject: Subject
    table: Relation
    key: str
    columns: list[str]
    # The subject's column may hold the key as text.
    cast: str

    def read(self, connection: Connection, key: Key) -> dict[str, str | None]:
        subject = self.subject
        values = ", ".join(f"btrim(left(t.{quote(c)}::text, {_LONGEST}))" for c in self.columns)
        statement = (
            f"SELECT {values} FROM {self.table.name.sql} t JOIN {subject.table.sql} s"
            f" ON s.{quote(subject.tenant or '')}{self.cast} = t.{quote(self.key)}{self.cast}"
            f" WHERE s.{quote(subject.key)} = :subject LIMIT 2"
        )
        rows = run(connection, statement, key).fetchall()
        return dict(zip(self.columns, rows[0], strict=True)) if len(rows) == 1 else {}


def tenant_rows(
    connection: Connection, catalog: Catalog, schema: Schema
) -> dict[str, TenantRow | None]:
    """By kind that has a tenant. None if nothing shows which table the tenants are in."""
    found: dict[str, TenantRow | None] = {}
    if columns := catalog.notice.tenant_columns:
        graph = graph_of(connection, catalog, schema)
        for kind, subject in catalog.table_subjects.items():
            table = schema.get(subject.table)
            if table and subject.tenant and subject.tenant in table.columns:
                found[kind] = None
                if target := tenant_key(graph, table, subject.tenant):
                    own, theirs = graph.type_of(table, subject.tenant), graph.type_of(*target)
                    cast = "" if own.family == theirs.family else "::text"
                    found[kind] = TenantRow(subject, *target, columns, cast)
    return found


def unreadable_tenants(
    connection: Connection, catalog: Catalog, schema: Schema
) -> Iterator[Finding]:
    for kind, row in tenant_rows(connection, catalog, schema).items():
        if not row:
            subject = catalog.table_subjects[kind]
            message = (
                f"notice takes a column of the tenant's row, but {subject.table}.{subject.tenant} "
                "refers to no table. Give it a foreign key, or write the text in notice."
            )
            yield Finding(
                "no_tenant_table", message, str(subject.table), subject.tenant, None, kind
            )
            continue
        for column in [each for each in row.columns if each not in row.table.columns]:
            hint = nearest(column, row.table.columns, 0.8)
            message = f"Column {row.table.name}.{column} does not exist. Correct notice.{hint}"
            yield Finding("vanished_column", message, str(row.table.name), column, None, kind)
