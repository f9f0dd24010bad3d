"""Bounded reads of the host's rows, with a record of what could not be read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import psycopg

from provibr.catalog.names import quote
from provibr.db import Connection, query
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.schema.introspect import Relation, Schema

# For a statement that has no :subject.
_NOBODY = Key("", "text")
# Postgres samples whole pages, so a sample of a few hundred rows can come back empty.
_FEWEST_SAMPLED = 5_000
_DENIED = "the role lacks a grant, or row security hides rows"
_CAUSES = {"42501": _DENIED, "57014": "the query took too long", "55P03": "a table was locked"}
_PASSING = ("57014", "55P03", "40001")


@dataclass(frozen=True)
class Access:
    is_foreign: bool
    has_pages: bool
    is_whole: bool
    columns: list[str]
    estimate: float


class Sampler:
    def __init__(self, connection: Connection, schema: Schema, *, is_blind: bool = False) -> None:
        """A blind one reads no row."""
        self.connection, self.is_blind = connection, is_blind
        rows = connection.execute(query("audit_access"), [[t.oid for t in schema.values()]])
        by_oid = {row.pop("oid"): Access(**row) for row in rows}
        self.access = {table: by_oid[table.oid] for table in schema.values()}
        # The places that were passed over, by cause, and those read in part, by extent.
        self.unread: dict[str, set[str]] = defaultdict(set)
        self.partial: dict[str, set[str]] = defaultdict(set)
        # By place, the causes that another try would meet again.
        self.faults: dict[str, str] = {}
        self._failed: set[str] = set()

    def readable(self, table: Relation, columns: Iterable[str]) -> list[str]:
        """Those of the columns that the role may read. The others go on record."""
        granted = self.access[table].columns if table.schema_usable else []
        wanted = [] if self.is_blind else list(columns)
        for column in wanted:
            if column not in granted:
                self.unread[_DENIED].add(f"{table.name}.{column}" if granted else str(table.name))
        return [column for column in wanted if column in granted]

    def rows(self, place: str, statement: str, key: Key = _NOBODY) -> list[tuple[Any, ...]] | None:
        """None if the statement fails. It is not tried again, so a time-out is paid once."""
        if self.is_blind or statement in self._failed:
            return None
        try:
            # Rolling back frees the statement's locks, which a migration might wait for.
            with self.connection.transaction(force_rollback=True):
                return run(self.connection, statement, key).fetchall()
        except psycopg.Error as error:
            if self.connection.broken:
                raise
            # Never Postgres's message, which can quote a value.
            cause = _CAUSES.get(
                error.sqlstate or "", f"the query failed, SQLSTATE {error.sqlstate}"
            )
            self.unread[cause].add(place)
            if error.sqlstate not in _PASSING:
                self.faults[place] = cause
            self._failed.add(statement)
            return None

    def scan(
        self, table: Relation, expressions: Iterable[str], limit: int, where: str = "true"
    ) -> list[tuple[Any, ...]]:
        """Up to `limit` rows. Of a large table, pages from all over it and not only the oldest."""
        source = table.name.sql
        size = sum(self.access[member].estimate for member in (table, *table.descendants()))
        aimed_at = max(limit, _FEWEST_SAMPLED)
        is_large = self.access[table].has_pages and size > 2 * aimed_at
        if is_large:
            source += f" TABLESAMPLE SYSTEM ({100 * aimed_at / size:.8f}) REPEATABLE (0)"
        statement = f"SELECT {', '.join(expressions)} FROM {source} WHERE {where} LIMIT {limit + 1}"
        rows = self.rows(str(table.name), statement)
        if rows is not None and (is_large or len(rows) > limit):
            self.partial[f"up to {limit:,} rows"].add(str(table.name))
        return (rows or [])[:limit]

    def is_partial(self, table: Relation) -> bool:
        return any(str(table.name) in places for places in self.partial.values())

    def identity(self, table: Relation) -> str | None:
        """SQL that tells a row from the table's others. Hashed, as a key can be personal."""
        access = self.access[table]
        has_child_tables = any(not child.is_partition for child in table.children)
        if (
            table.primary_key
            and not has_child_tables
            and set(table.primary_key) <= set(access.columns)
        ):
            columns = table.primary_key
        elif access.is_whole and access.has_pages:
            columns = ("tableoid", "ctid")
        else:
            self.unread["no readable key tells the rows apart"].add(str(table.name))
            return None
        row = ", ".join(column_sql(table, column) for column in columns)
        return f"encode(sha256(textsend(ROW({row})::text)), 'hex')"


@contextmanager
def reading_rows(connection: Connection) -> Iterator[None]:
    """One snapshot, with short time-outs."""
    with reading(), connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.execute(query("audit_begin"))
        yield


def column_sql(table: Relation, column: str) -> str:
    return f"{table.name.sql}.{quote(column)}"
