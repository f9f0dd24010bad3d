"""The command's KIND=TABLE arguments, and the key of each table."""

import re
from collections.abc import Mapping

from provibr.adopt.draft.document import Document
from provibr.catalog.names import TableName
from provibr.catalog.subjects import Kind
from provibr.db import Connection
from provibr.errors import ProvibrError, nearest
from provibr.schema.datatypes import DataTypes, data_types
from provibr.schema.introspect import Relation, Schema, introspect
from provibr.schema.references.graph import single_key

_KIND = "[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_ARGUMENT = re.compile(rf'(?P<kind>{_KIND})=(?P<table>(?:"[^"]*"|[^":])+)(?::(?P<key>.+))?')


def add_subjects(
    connection: Connection, document: Document, arguments: list[str], known: Mapping[str, Kind]
) -> list[str]:
    """Writes the kinds that are not `known`, and gives their names."""
    schema, tables = introspect(connection), dict[str, Relation | None]()
    for argument in arguments:
        if not (match := _ARGUMENT.fullmatch(argument)):
            raise ProvibrError(
                f"{argument!r} is not KIND=TABLE. Name a kind of subject, in letters, digits and "
                "_, and the table that has one row for each, like user=users or user=auth.users."
            )
        if (kind := match["kind"]) in tables:
            raise ProvibrError(f"Kind {kind} is given twice. Give each kind one table.")
        name = match["table"]
        tables[kind] = table = None if name == "@" else _find_table(name, schema).partition_root
        if kind in known:
            if (old := getattr(known[kind], "table", None)) != (table and table.name):
                raise ProvibrError(
                    f"In the catalog, kind {kind} is {f'table {old}' if old else 'an address'}. "
                    "Choose another name for the new kind, or change it there."
                )
        elif table:
            key = _key(match, table, data_types(connection, schema))
            document.add(("subject", kind), {"table": str(table.name), "key": key})
        else:
            document.add(("subject", kind), {"title": "Your e-mail address", "address": True})
    if not (known or any(tables.values())):
        raise ProvibrError(
            "Name the table of accounts too, so that their rows can be told from those of people "
            "with no account: provibr draft user=users guest=@"
        )
    return [kind for kind in tables if kind not in known]


def _key(match: re.Match[str], table: Relation, types: DataTypes) -> str:
    column = match["key"] or _find_key(table, types)
    if column is None:
        raise ProvibrError(
            f"Table {table.name} has no key of one column. Name the column that tells one "
            f"subject from all others: {match['kind']}={match['table']}:COLUMN."
        )
    if column not in table.columns:
        raise ProvibrError(
            f"Table {table.name} has no column {column}."
            + (nearest(column, table.columns) or f" Use one of: {', '.join(table.columns)}.")
        )
    return column


def _find_table(text: str, schema: Schema) -> Relation:
    # A shell eats the quotes of user="User", so the name as typed counts too.
    for name, table in schema.items():
        as_typed = (f"{name.schema}.{name.name}", name.name if name.schema == "public" else None)
        if text in as_typed:
            return table
    try:
        return schema[TableName.parse(text)]
    except ValueError as error:
        raise ProvibrError(f"{error}.") from None
    except KeyError:
        alike = [name for name in schema if name.name.lower() == text.lower()]
        hint = f" Did you mean {alike[0]}?" if alike else nearest(text, map(str, schema))
        remedy = " Check the name, and that PROVIBR_SOURCE_URL is the host's database."
        raise ProvibrError(f"The source database has no table {text}.{hint or remedy}") from None


def _find_key(table: Relation, types: DataTypes) -> str | None:
    for holder in (table, *table.ancestors()):
        if column := single_key(holder):
            return column
    # A partitioned table's key has to include the date that it is partitioned by.
    ids = [c for c in table.primary_key if types[table.columns[c].type_oid].family != "plain"]
    if table.children and len(ids) == 1:
        return ids[0]
    return "id" if "id" in table.columns and not table.unique_keys else None
