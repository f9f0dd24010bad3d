"""Finds the exported columns that look secret, and takes them out of their sections."""

from collections.abc import Iterable, Iterator
from itertools import product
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
    """A column that one section keeps from a kind of subject, and another gives them as it is."""
    hiders = {
        (section.table, column, kind): name
        for name, section in catalog.sections.items()
        for column in {*section.mask, *section.omit} - {*section.secret}
        for kind in section.kinds
    }
    for name, section in catalog.sections.items():
        for column, kind in product(section.columns, section.kinds):
            hider = hiders.get((section.table, column, kind))
            if hider and column not in section.mask:
                message = (
                    f"Column {section.table}.{column} is masked or omitted in section.{hider}, "
                    f"but section.{name} exports it whole. If both can hold the same row, "
                    f"take it out of section.{name}, or mask it there."
                )
                yield Finding("hidden_elsewhere", message, str(section.table), column, name)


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
