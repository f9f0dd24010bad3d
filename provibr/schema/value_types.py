"""The types of a database's values, and the form in which each is written."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache

from provibr.catalog.names import quote
from provibr.db import Connection, query

# Table Schema's names for the built-in types that it knows.
_TABLE_SCHEMA = {
    **dict.fromkeys(["int2", "int4", "int8"], "integer"),
    **dict.fromkeys(["numeric", "float4", "float8", "money"], "number"),
    **dict.fromkeys(["timestamp", "timestamptz"], "datetime"),
    **dict.fromkeys(["text", "varchar", "bpchar", "uuid", "bytea", "inet"], "string"),
    "bool": "boolean",
    "date": "date",
}


class Form(StrEnum):
    """How a value's text becomes its JSON and its CSV field, in Postgres and in Python."""

    BARE = auto()
    UUID = auto()
    TEXT = auto()
    BASE64 = auto()
    JSONB = auto()
    # Also arrays and composites.
    JSON = auto()
    # JSON too, but nearly always a string, which the CSV shows as text.
    OTHER = auto()


_FORMS = {
    "uuid": Form.UUID,
    "text": Form.TEXT,
    "varchar": Form.TEXT,
    "bytea": Form.BASE64,
    "jsonb": Form.JSONB,
    "json": Form.JSON,
}


@dataclass(frozen=True)
class ValueType:
    """A type with its domains resolved."""

    sql: str
    builtin: str | None
    element: "ValueType | None" = None
    fields: tuple[tuple[str, "ValueType"], ...] = ()
    oid: int = 0
    has_fixed_size: bool = False
    # The name of a type of PostGIS, whose functions are in the type's schema.
    spatial: str | None = None
    schema: str = ""

    @property
    def table_schema(self) -> str:
        return _TABLE_SCHEMA.get(self.builtin or "", "any")

    @property
    def form(self) -> Form:
        if self.table_schema in ("integer", "boolean", "number", "date", "datetime"):
            return Form.BARE
        if self.element or self.fields or self.spatial == "raster":
            return Form.JSON
        return _FORMS.get(self.builtin or "", Form.OTHER)

    @property
    def holds_oids(self) -> bool:
        """Whether it is oid, a domain over oid such as lo, or an array of those."""
        return (self.element or self).builtin == "oid"

    @property
    def parts(self) -> list["ValueType"]:
        """The types that are left when arrays and composites are taken apart."""
        inner = [self.element] if self.element else [part for _, part in self.fields]
        return [part for each in inner for part in each.parts] or [self]

    @property
    def needs_conversion(self) -> bool:
        """Whether to_json would give it inexactly, or in a form that nobody can read."""
        return any(part.spatial or part.builtin in ("bytea", "money") for part in self.parts)


def load_types(connection: Connection, oids: Iterable[int]) -> dict[int, ValueType]:
    rows = {row["oid"]: row for row in connection.execute(query("source_types"), [list(oids)])}

    @cache
    def resolve(oid: int) -> ValueType:
        row = rows[oid]
        if row["base"]:
            return resolve(row["base"])
        return ValueType(
            sql=f"{quote(row['schema'])}.{quote(row['name'])}",
            builtin=row["name"] if row["schema"] == "pg_catalog" else None,
            element=resolve(row["element"]) if row["element"] else None,
            fields=tuple(zip(row["field_names"], map(resolve, row["field_types"]), strict=True)),
            oid=oid,
            has_fixed_size=row["has_fixed_size"],
            spatial=row["name"] if row["is_spatial"] else None,
            schema=quote(row["schema"]),
        )

    return {oid: resolve(oid) for oid in rows}
