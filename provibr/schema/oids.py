"""Whether an oid is the number of a large object. Any number could be that of someone else's."""

import json
import re
from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.db import Connection
from provibr.schema.datatypes import DataType, data_types
from provibr.schema.findings import Finding
from provibr.schema.introspect import Column, Relation, Schema
from provibr.schema.value_types import ValueType


def _is_lo(column: Column | None) -> bool:
    return bool(column and re.fullmatch(r"(.*\.)?lo(\[\])?", column.type_name))


def is_plain_oid(column: Column, data_type: DataType) -> bool:
    return data_type.holds_oids and not _is_lo(column)


def holds_large_objects(section: Section, table: Relation, name: str, type_: ValueType) -> bool:
    """`type_` is that of the exported value, which a mask may have changed."""
    if not type_.holds_oids:
        return False
    said = section.oid.get(name)
    return said == "large_object" if said else _is_lo(table.columns.get(name))


def undecided_oids(connection: Connection, catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    types = data_types(connection, schema)
    for name, section in catalog.sections.items():
        for own, (table, read) in section.read_as_they_are.items() if section.rows else ():
            if not (table in schema and (column := schema[table].columns.get(read))):
                continue
            key = own if re.fullmatch(r"(?a)[\w-]+", own) else json.dumps(own, ensure_ascii=False)
            # A look-up's value has lost its domain.
            is_known = own in section.oid or (_is_lo(column) and own in section.columns)
            if types[column.type_oid].holds_oids and not is_known:
                message = (
                    f"Column {table}.{read} is an oid, and is left out until section.{name} says "
                    f'what it holds: oid.{key} = "large_object", or "number".'
                )
            elif own in section.oid and not types[column.type_oid].holds_oids:
                message = f"Column {table}.{read} is no oid. Remove section.{name}.oid.{key}."
            else:
                continue
            yield Finding("undecided_column", message, str(table), read, name)
