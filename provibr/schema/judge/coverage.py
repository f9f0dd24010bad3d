"""Finds where `schemas` would leave a subject's tables out in silence."""

from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.errors import nearest
from provibr.schema.findings import Finding
from provibr.schema.introspect import Schema


def uncovered(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    if not catalog.schemas:
        return
    existing = {table.schema for table in schema}
    for name in catalog.schemas:
        if name not in existing:
            message = f"Schema {name} has no table. Correct schemas.{nearest(name, existing)}"
            yield Finding("vanished_schema", message)
    for table, relation in schema.items():
        targets = {key.target for key in relation.foreign_keys}
        for kind, subject in catalog.table_subjects.items():
            if subject.table in targets and table.schema not in catalog.named_schemas:
                message = (
                    f"Table {table} refers to a {kind}, but the catalog does not cover its "
                    f"schema. Add {table.schema} to schemas."
                )
                yield Finding("uncovered_table", message, str(table), subject_kind=kind)
