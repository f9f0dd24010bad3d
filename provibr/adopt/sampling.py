"""Bounded reads of the host's rows for the draft and the audit, and what could not be read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import psycopg

from provibr.catalog.names import quote
from provibr.db import Connection, query
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Reference
from provibr.schema.secrecy import secret_evidence

SECTION_ROWS = 200
TABLE_ROWS = 10_000
VALUE_CHARACTERS = 4_000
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


class Usage(NamedTuple):
    """Of a table's oldest rows, which have had the most time to be shared."""

    rows: int = 0
    used: int = 0
    shared: int = 0
    owners: int = 0
    is_cut: bool = False


class Sampler:
    def __init__(self, connection: Connection, schema: Schema, *, is_blind: bool = False) -> None:
        """A blind one reads no row."""
        self.connection, self.schema, self.is_blind = connection, schema, is_blind
        rows = connection.execute(query("audit_access"), [[t.oid for t in schema.values()]])
        by_oid = {row.pop("oid"): Access(**row) for row in rows}
        self.access = {table: by_oid[table.oid] for table in schema.values()}
        # The places that were passed over, by cause, and those read in part, by extent.
        self.unread: dict[str, set[str]] = defaultdict(set)
        self.partial: dict[str, set[str]] = defaultdict(set)
        # By place, the causes that another try would meet again.
        self.faults: dict[str, str] = {}
        self._failed: set[str] = set()
        self._usage: dict[str, Usage] = {}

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
            state = error.sqlstate or ""
            cause = _CAUSES.get(state, f"the query failed, SQLSTATE {state}")
            self.unread[cause].add(place)
            if state not in _PASSING:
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

    def usage(self, owners: dict[Reference, str]) -> Usage:
        """Each reference is to the same key, and comes with SQL for whose a referring row is."""
        first = next(iter(owners))
        uses = " UNION ALL ".join(
            f"(SELECT {column_sql(each.table, each.column)} AS id, {owner} AS owner"
            f" FROM {each.table.name.sql} WHERE {column_sql(each.table, each.column)}"
            f" = ANY (ARRAY(TABLE provibr_some)) LIMIT {TABLE_ROWS})"
            for each, owner in owners.items()
        )
        statement = (
            f"WITH provibr_some AS (SELECT {quote(first.target_columns[0])} FROM"
            f" {first.target.name.sql} ORDER BY 1 LIMIT {SECTION_ROWS}), provibr_uses AS ({uses})"
            " SELECT (SELECT count(*) FROM provibr_some), count(DISTINCT id), (SELECT count(*) FROM"
            " (SELECT FROM provibr_uses GROUP BY id HAVING count(DISTINCT owner) > 1) shared),"
            f" count(DISTINCT owner), count(*) >= {TABLE_ROWS} FROM provibr_uses"
        )
        if statement not in self._usage:
            (found,) = self.rows(f"{first.table.name}.{first.column}", statement) or [()]
            self._usage[statement] = Usage(*found)
        return self._usage[statement]

    def is_partial(self, table: Relation) -> bool:
        return any(str(table.name) in places for places in self.partial.values())

    def identity(self, table: Relation) -> str | None:
        """SQL that tells a row from the table's others. Hashed, as a key can be personal."""
        access, columns = self.access[table], table.primary_key
        has_child_tables = any(not child.is_partition for child in table.children)
        if has_child_tables or not (columns and {*columns} <= {*access.columns}):
            if not (access.is_whole and access.has_pages):
                self.unread["no readable key tells the rows apart"].add(str(table.name))
                return None
            columns = ("tableoid", "ctid")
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


def may_hold_text(graph: Graph, table: Relation, column: str) -> bool:
    is_binary = table.columns[column].type_name.startswith("bytea")
    return not is_binary and graph.type_of(table, column).family in ("text", "opaque")


def as_text(expression: str) -> str:
    return f"left(({expression})::text, {VALUE_CHARACTERS})"


def bytes_as_text(expression: str) -> str:
    return f"encode(substr({expression}, 1, {VALUE_CHARACTERS // 2}), 'hex')"


def looks_secret(graph: Graph, table: Relation, column: str) -> str | None:
    return secret_evidence(table, table.columns[column], graph.type_of(table, column))
