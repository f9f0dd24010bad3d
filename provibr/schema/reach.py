"""The part of a database that a catalog touches. An export and `check` read no other.

It is the schemas that the catalog, the search path or a function in use names, and all that their
tables and the views and functions in use are made from. Of the other tables only the names count.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.db import Connection, Row, one, query
from provibr.schema.binding import storable
from provibr.schema.introspect import Relation, Schema, introspect

# Beyond this many, the tables outside the reach are counted and not named.
MOST_NAMED = 100


class Wanted(NamedTuple):
    """What a catalog's reach starts from."""

    names: frozenset[str]
    tables: frozenset[TableName]
    subjects: frozenset[TableName]
    covers_all: bool
    is_whole: bool


@dataclass(frozen=True)
class Reach:
    """Lists of oids, but for `names`."""

    names: list[str]
    schemas: list[int]
    relations: list[int]
    functions: list[int]
    types: list[int]
    # The schemas of these, which need not be among `schemas`.
    homes: list[int]
    subjects: list[int]
    covers_all: bool

    def version(self, connection: Connection) -> str:
        """As the connection's snapshot has it. While it is the same, so is the reach."""
        return str(one(connection.execute(query("reach_version"), vars(self)))["version"])


class Session(NamedTuple):
    # The server, the database, and the role with its rights.
    reader: str
    path: tuple[str, ...]
    transaction: str


class Outside(NamedTuple):
    named: list[TableName]
    more: int


def wanted_by(catalog: Catalog, *, is_whole: bool = False) -> Wanted:
    fragments = [
        fragment
        for section in catalog.sections.values()
        for fragment in (*section.rows.values(), *section.computed.values(), *section.order_by)
    ]
    for subject in catalog.subjects.values():
        fragments += subject.row_security.settings.values() if subject.row_security else ()
    text = "\n".join(fragments)
    subjects = frozenset(subject.table for subject in catalog.table_subjects.values())
    accepted = (each.table for each in catalog.acceptances if each.source == catalog.database)
    tables = {*(section.table for section in catalog.sections.values()), *filter(None, accepted)}
    # A name that is written with Unicode escapes could be any.
    is_whole |= 'u&"' in text.lower()
    return Wanted(
        _names_in(text) | catalog.named_schemas,
        subjects | tables,
        subjects,
        is_whole or not catalog.schemas,
        is_whole,
    )


@lru_cache(maxsize=8)
def _names_in(text: str) -> frozenset[str]:
    """Too many rather than too few: a string can hold SQL, and a comment can hold a quote."""
    words = re.findall(r"[\w$\x80-\U0010ffff]+", text)
    # A dollar may also start or end a quote.
    words += [part for word in words if "$" in word for part in word.split("$") if part]
    folded = (word.encode().lower().decode() for word in words)
    quoted = (name.replace('""', '"') for name in re.findall(r'"(?=((?:[^"]|""){1,126})")', text))
    return frozenset(name for name in (*words, *folded, *quoted) if "\0" not in name)


def reach_of(connection: Connection, wanted: Wanted, path: Iterable[str]) -> Reach:
    names = storable(connection, {*wanted.names, *path})
    subjects = _oids(connection, wanted.subjects)
    # A column can refer to one of these by its name. It could not tell tenants' copies apart.
    alone = _referring(connection, subjects, [], alone=True, most=None)
    tables = [*_oids(connection, wanted.tables), *(row["oid"] for row in alone)]
    while True:
        given = {"names": list(names), "tables": tables, "is_whole": wanted.is_whole}
        found = one(connection.execute(query("reach_objects"), given))
        # Postgres keeps no record of what the text of a function reads.
        bodies = b"\n".join(found.pop("bodies")).decode(errors="replace")
        if (further := _names_in(bodies)) <= names:
            return Reach(sorted(names), subjects=subjects, covers_all=wanted.covers_all, **found)
        names |= further


def session_of(connection: Connection) -> Session:
    row = one(connection.execute(query("reach_session")))
    return Session(row["reader"], tuple(row["path"]), row["transaction"])


def touched_schema(connection: Connection, catalog: Catalog) -> Schema:
    path = session_of(connection).path
    return introspect(connection, reach_of(connection, wanted_by(catalog), path).relations)


def tables_named(connection: Connection, tables: Collection[TableName]) -> Schema:
    """For a caller that needs no more than their columns and indexes."""
    return introspect(connection, _oids(connection, tables))


def other_tables(connection: Connection, schema: Schema) -> Outside:
    """Those that `schema` lacks, and that a catalog which covers them would have to decide."""
    given = {"known": [table.oid for table in schema.values()], "most": MOST_NAMED}
    return _outside(connection.execute(query("reach_other_tables"), given).fetchall())


def others_referring_to(connection: Connection, schema: Schema, target: Relation) -> Outside:
    partitions = (each for each in target.descendants() if each.is_partition)
    targets, known = [t.oid for t in (target, *partitions)], [t.oid for t in schema.values()]
    return _outside(_referring(connection, targets, known, alone=False, most=MOST_NAMED))


def _oids(connection: Connection, tables: Collection[TableName]) -> list[int]:
    parts = storable(connection, {part for table in tables for part in table})
    tables = [table for table in tables if parts.issuperset(table)]
    given = [[table.schema for table in tables], [table.name for table in tables]]
    return [row["oid"] for row in connection.execute(query("reach_tables_named"), given)]


def _referring(
    connection: Connection, targets: list[int], known: list[int], *, alone: bool, most: int | None
) -> list[Row]:
    given = {"targets": targets, "known": known, "alone": alone, "most": most}
    return connection.execute(query("reach_referring_tables"), given).fetchall()


def _outside(rows: list[Row]) -> Outside:
    named = [TableName(row["schema"], row["name"]) for row in rows]
    return Outside(named, rows[0]["total"] - len(named) if rows else 0)
