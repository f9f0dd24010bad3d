"""Finds where `schemas` would leave a subject's tables out in silence."""

from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.db import Connection, query
from provibr.errors import nearest
from provibr.schema.findings import Finding
from provibr.schema.introspect import Schema
from provibr.schema.reach import others_referring_to


def uncovered(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    if not catalog.schemas:
        return
    existing = {table.schema for table in schema}
    for name in catalog.schemas:
        if name not in existing:
            others = {row["name"] for row in connection.execute(query("reach_schema_names"))}
            message = f"Schema {name} has no table. Correct schemas."
            yield Finding("vanished_schema", message + nearest(name, others - {name}))
    for kind, subject in catalog.table_subjects.items():
        if subject.table not in schema:
            continue
        tables, more = others_referring_to(connection, schema, schema[subject.table])
        tables += [
            table
            for table, relation in schema.items()
            if table.schema not in catalog.named_schemas
            and any(key.target == subject.table for key in relation.foreign_keys)
        ]
        for table in sorted(tables):
            message = (
                f"Table {table} refers to a {kind}, but the catalog does not cover its "
                f"schema. Add {table.schema} to schemas."
            )
            yield Finding("uncovered_table", message, str(table), subject_kind=kind)
        if more:
            message = (
                f"{more:,} more of the tables in schemas that the catalog does not cover refer "
                f"to a {kind}."
            )
            # An [[accept]] is for one table.
            yield Finding(
                "uncovered_table", message, subject_kind=kind, is_certain=True, tables=more
            )
