"""The SQL that reads one section."""

import json
from dataclasses import dataclass

from psycopg import sql

from provibr.catalog.fragments import enclose
from provibr.catalog.names import quote
from provibr.catalog.sections import Section
from provibr.source.collected import Collected, ColumnType
from provibr.source.introspect import Relation
from provibr.source.spool import Spool
from provibr.source.values import Rendering, ValueType, render, sort_key

# A longer line arrives in pieces, so a bound on the rows of a fetch is a bound on its bytes.
PIECE_BYTES = 2048


@dataclass(frozen=True)
class SectionQuery:
    """Its statements hold `:subject`: run them through `binding`."""

    name: str
    section: Section
    relation: Relation
    types: dict[str, ValueType]
    source: str

    def to_collect(self, spools: list[Spool]) -> Collected:
        types = {
            name: ColumnType(
                type_.table_schema,
                type_.builtin or type_.sql
                if name in self.section.computed
                else self.relation.columns[name].type_name,
                type_.numbers_large_objects,
            )
            for name, type_ in self.types.items()
        }
        return Collected(self.name, self.section, types, spools)

    def rows(self, limit: int | None) -> str:
        """The exported columns of the subject's rows, in a stable order."""
        columns = ", ".join(
            f"{exported_value(self.section, column)} AS {quote(column)}" for column in self.types
        )
        limit_sql = "ALL" if limit is None else limit
        return f"SELECT {columns} FROM {self.source} ORDER BY {self._order()} LIMIT {limit_sql}"

    def _order(self) -> str:
        table, primary_key = self.relation.name.sql, self.relation.primary_key
        terms = self.section.order_terms(self.relation.columns)
        terms += [f"{table}.{quote(column)}" for column in primary_key]
        # A primary key does not reach into the tables that inherit.
        if not primary_key or any(not child.is_partition for child in self.relation.children):
            terms += [
                sort_key(exported_value(self.section, name), t) for name, t in self.types.items()
            ]
        return ", ".join(terms)

    def lines(self, limit: int | None, *, csv: bool) -> str:
        """UTF-8 bytes, in a column for JSON Lines and one for CSV: join each column's pieces."""
        values = [
            render(f"r.{quote(name)}", type_, f"t.c{number}")
            for number, (name, type_) in enumerate(self.types.items())
        ]
        texts = ", ".join(f"{value.text} AS c{number}" for number, value in enumerate(values))
        formats = {"json": self._json(values)} | ({"csv": _csv(values)} if csv else {})
        rendered = ", ".join(f"textsend({line}) AS {name}" for name, line in formats.items())
        longest = f"greatest({', '.join(f'length(line.{name})' for name in formats)})"
        pieces = ", ".join(f"substr(line.{name}, n, {PIECE_BYTES}) AS {name}" for name in formats)
        result = ", ".join(f"coalesce(piece.{name}, line.{name})" for name in formats)
        # OFFSET 0 keeps Postgres from rendering a text or a line once for each mention. Without
        # CSV each text has one mention, and its fence would only cost time.
        fence = "OFFSET 0" if csv else ""
        return (
            f"SELECT {result} FROM (SELECT {rendered}"
            f" FROM (SELECT {texts} FROM ({self.rows(limit)}) r {fence}) t OFFSET 0) line"
            f" LEFT JOIN LATERAL (SELECT {pieces}"
            f" FROM generate_series(1, {longest}, {PIECE_BYTES}) n"
            f" WHERE {longest} > {PIECE_BYTES} OFFSET 0) piece ON true"
        )

    def _json(self, values: list[Rendering]) -> str:
        parts: list[str] = []
        for name, value in zip(self.types, values, strict=True):
            key = ("," if parts else "{") + json.dumps(name, ensure_ascii=False) + ":"
            parts += [sql.quote(key), f"coalesce({value.json}, 'null')"]
        return _concatenate([*parts, "E'}\\n'"])

    def lock(self) -> str:
        """Reads nothing. Unlike LOCK TABLE, it works with grants on single columns."""
        values = ", ".join(map(enclose, self.section.computed.values()))
        return f"SELECT {values} FROM {self.source} LIMIT 0"

    def count(self) -> str:
        return f"SELECT count(*) FROM {self.source}"

    def large_objects(self, limit: int | None) -> str | None:
        """The numbers of the large objects that the exported rows hold."""
        arrays = [
            f"r.{quote(name)}::oid[]" if type_.element else f"ARRAY[r.{quote(name)}::oid]"
            for name, type_ in self.types.items()
            if type_.numbers_large_objects
        ]
        if not arrays:
            return None
        each = " UNION ALL ".join(f"SELECT unnest({array})" for array in arrays)
        return (
            f"SELECT DISTINCT held.number FROM ({self.rows(limit)}) r,"
            f" LATERAL ({each}) held (number) WHERE held.number <> 0 ORDER BY 1"
        )

    def attachment_paths(self, limit: int | None) -> str:
        """The values of the `attachments` columns as JSON, for `paths_in`."""
        values = []
        for name in self.section.attachments:
            type_ = self.types[name]
            cast = "" if type_.element or type_.builtin in ("json", "jsonb") else "::text"
            values.append(f'(to_json(r.{quote(name)}{cast})::text COLLATE "C")')
        return (
            f"SELECT DISTINCT held.value FROM ({self.rows(limit)}) r,"
            f" LATERAL (VALUES {', '.join(values)}) held (value) WHERE held.value IS NOT NULL"
        )


def _csv(values: list[Rendering]) -> str:
    # Readers skip an empty line.
    null = "'\"\"'" if len(values) == 1 else "''"
    parts = [part for value in values for part in (f"coalesce({value.csv}, {null})", "','")]
    return _concatenate([*parts[:-1], "E'\\r\\n'"])


def _concatenate(parts: list[str]) -> str:
    """Joins parts that are never null.

    In `a || b || c || d`, Postgres copies the text so far at each step. Pairing the parts as
    `(a || b) || (c || d)` copies far less, and is faster than concat().
    """
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return f"({_concatenate(parts[:half])} || {_concatenate(parts[half:])})"


def exported_value(section: Section, column: str) -> str:
    if expression := section.computed.get(column):
        return enclose(expression)
    return f"{section.table.sql}.{quote(column)}"
