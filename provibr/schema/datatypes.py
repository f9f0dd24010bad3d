"""What sort of value a column holds, seen through domains and arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from provibr.db import Connection, query
from provibr.schema.introspect import Relation, Schema

Family = Literal["number", "text", "uuid", "enum", "opaque", "plain"]

_OPAQUE = {"json", "jsonb", "bytea", "xml", "hstore", "tsvector", "oid"}
_CATEGORIES: dict[str, Family] = {"N": "number", "S": "text", "E": "enum", "C": "opaque"}


@dataclass(frozen=True)
class DataType:
    family: Family
    is_array: bool
    # The values of an enum.
    labels: tuple[str, ...] = ()
    holds_oids: bool = False


DataTypes = dict[int, DataType]


def data_types(connection: Connection, schema: Schema, also: Iterable[Relation] = ()) -> DataTypes:
    tables = [*schema.values(), *also]
    oids = {column.type_oid for table in tables for column in table.columns.values()}
    rows = connection.execute(query("adoption_base_types"), [list(oids)]).fetchall()
    enums = connection.execute(query("adoption_enum_labels"), [[row["base"] for row in rows]])
    labels = {row["oid"]: tuple(row["labels"]) for row in enums}
    return {
        row["oid"]: DataType(
            _family(row["name"], row["category"]),
            row["is_array"],
            labels.get(row["base"], ()),
            holds_oids=row["name"] == "oid",
        )
        for row in rows
    }


def _family(name: str, category: str) -> Family:
    if name in _OPAQUE:
        return "opaque"
    return "uuid" if name == "uuid" else _CATEGORIES.get(category, "plain")
