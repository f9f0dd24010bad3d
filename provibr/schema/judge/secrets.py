"""Finds the exported columns that look secret, and takes them out of their sections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import TypeVar

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.catalog.sections import FetchedSection, Section
from provibr.db import Connection
from provibr.schema.datatypes import DataType, data_types
from provibr.schema.findings import Finding
from provibr.schema.introspect import Column, Relation, Schema
from provibr.schema.secrecy import secret_evidence

S = TypeVar("S", Section, FetchedSection)
_NAMED = 5


def exported_secrets(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    types = data_types(connection, schema)
    declared = {
        (section.table, column): f"section.{name} says that it is"
        for name, section in catalog.sections.items()
        for column in section.secret
    }
    for name, section in catalog.sections.items():
        for table_name, column_name in section.read_as_they_are.values() if section.rows else ():
            table = schema.get(table_name)
            if not (table and (column := table.columns.get(column_name))):
                continue
            evidence = declared.get((table_name, column_name))
            if evidence := evidence or secret_evidence(table, column, types[column.type_oid]):
                message = (
                    f"Column {table.name}.{column.name} looks secret, so exports leave it out: "
                    f"{evidence}. If it is, omit or mask it in section.{name}."
                )
                yield Finding("looks_secret", message, str(table.name), column.name, name)


def hidden_elsewhere(catalog: Catalog) -> Iterator[Finding]:
    """Columns that one section keeps from a kind of subject, and another gives them as they are."""
    by_table: dict[TableName, dict[str, Section]] = defaultdict(dict)
    for name, section in catalog.sections.items():
        by_table[section.table][name] = section
    for table, sections in by_table.items():
        for (name, section), (other, hider) in permutations(sections.items(), 2):
            hidden = {*hider.mask, *hider.omit} - {*hider.secret, *section.mask}
            columns = [column for column in section.columns if column in hidden]
            if columns and {*section.kinds} & {*hider.kinds}:
                more = f" and {len(columns) - _NAMED} more" * (len(columns) > _NAMED)
                message = (
                    f"section.{name} exports what section.{other} masks or omits: "
                    f"{', '.join(columns[:_NAMED])}{more}. If both can hold the same row, "
                    f"hide that in section.{name} too."
                )
                yield Finding("hidden_elsewhere", message, str(table), None, name)


def fetched_secrets(catalog: Catalog) -> Iterator[Finding]:
    for name, section in catalog.fetched.items():
        columns = {key: Column(key, 0, "text", False, None) for key in section.columns}
        table = Relation(0, TableName("public", name), columns=columns)
        for column in columns.values():
            if evidence := secret_evidence(table, column, DataType("text", is_array=False)):
                message = (
                    f"Key {column.name} looks secret, so exports leave it out: {evidence}. "
                    f"If it is, omit it in section.{name}."
                )
                yield Finding("looks_secret", message, None, column.name, name)


def without_undecided(name: str, section: S, gaps: Iterable[Finding]) -> S:
    """Takes out each listed column that a gap names. It may be left with none."""
    places = {(gap.table, gap.column) for gap in gaps if gap.section == name}
    if isinstance(section, FetchedSection):
        columns = {key for key in section.columns if (None, key) in places}
    else:
        read = section.read_as_they_are.items()
        columns = {own for own, (table, column) in read if (str(table), column) in places}
    return section.without(columns) if columns else section
