"""The queries that read one subject's sections."""

import json
from dataclasses import dataclass
from functools import partial

from psycopg import sql

from provibr.catalog.branches import has_subquery, loose_branches
from provibr.catalog.drift import decided_tables, followers, vanished
from provibr.catalog.failures import reading
from provibr.catalog.fragments import Key, enclose, run
from provibr.catalog.introspect import Relation, Schema
from provibr.catalog.model import Catalog, Section
from provibr.catalog.names import TableName, quote
from provibr.catalog.subject import require_all_rows
from provibr.catalog.subqueries import borrowed_column
from provibr.catalog.values import Rendering, ValueType, load_types, render, sort_key
from provibr.db import Connection
from provibr.errors import ExportFailure

# A longer line arrives in pieces, so a bound on the rows of a fetch is a bound on its bytes.
PIECE_BYTES = 2048


@dataclass(frozen=True)
class SectionQuery:
    """Its statements hold `:subject`: run them through `fragments`."""

    name: str
    section: Section
    relation: Relation
    types: dict[str, ValueType]
    source: str

    def rows(self, limit: int | None) -> str:
        """The exported columns of the subject's rows, in a stable order."""
        columns = ", ".join(
            f"{_value(self.section, column)} AS {quote(column)}" for column in self.types
        )
        limit_sql = "ALL" if limit is None else limit
        return f"SELECT {columns} FROM {self.source} ORDER BY {self._order()} LIMIT {limit_sql}"

    def _order(self) -> str:
        table, primary_key = self.relation.name.sql, self.relation.primary_key
        terms = self.section.order_terms(self.relation.columns)
        terms += [f"{table}.{quote(column)}" for column in primary_key]
        # A primary key does not reach into the tables that inherit.
        if not primary_key or any(not child.is_partition for child in self.relation.children):
            terms += [sort_key(_value(self.section, name), t) for name, t in self.types.items()]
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
        return f"SELECT FROM {self.source} LIMIT 0"

    def count(self) -> str:
        return f"SELECT count(*) FROM {self.source}"

    def attachment_paths(self, limit: int | None) -> str:
        path = f'r.{quote(self.section.attachments or "")}::text COLLATE "C"'
        return f"SELECT DISTINCT {path} FROM ({self.rows(limit)}) r WHERE {path} <> '' ORDER BY 1"


def _csv(values: list[Rendering]) -> str:
    # Readers skip an empty line.
    null = "'\"\"'" if len(values) == 1 else "''"
    parts = [part for value in values for part in (f"coalesce({value.csv}, {null})", "','")]
    return _concatenate([*parts[:-1], "E'\\r\\n'"])


def _concatenate(parts: list[str]) -> str:
    """No part may be null. Halves copy less than a chain does, and cost less than concat."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return f"({_concatenate(parts[:half])} || {_concatenate(parts[half:])})"


def _value(section: Section, column: str) -> str:
    if mask := section.mask.get(column):
        return enclose(mask.expression)
    return f"{section.table.sql}.{quote(column)}"


def _source(section: Section, kind: str, relation: Relation, decided: set[TableName]) -> str:
    source = f"{relation.name.sql} WHERE {enclose(section.rows[kind])}"
    read_here = {*followers(relation, decided)}
    # A child with an entry of its own would come twice, or come although it is excluded.
    if elsewhere := [str(child.oid) for child in relation.descendants() if child not in read_here]:
        source += f" AND {relation.name.sql}.tableoid NOT IN ({', '.join(elsewhere)})"
    return source


def _type_oids(
    connection: Connection, section: Section, relation: Relation, key: Key
) -> dict[str, int]:
    oids = {column: relation.columns[column].type_oid for column in section.columns}
    if section.mask:
        masks = ", ".join(_value(section, column) for column in section.mask)
        described = run(connection, f"SELECT {masks} FROM {relation.name.sql} LIMIT 0", key)
        for column, result in zip(section.mask, described.description or [], strict=True):
            oids[column] = result.type_code
    return oids


def _subquery_fault(connection: Connection, section: Section, kind: str, key: Key) -> str | None:
    """Asked at each export, since a renamed column can turn a sound condition into a leak."""
    condition, compile_ = section.rows[kind], partial(run, connection, key=key)
    if not has_subquery(condition):
        return None
    if problem := borrowed_column(condition, compile_):
        return problem
    if any(branch.is_broken_join for branch in loose_branches(condition, section.table, compile_)):
        return (
            "A subquery uses no column of the section's table, so it would match everyone's rows. "
            "Run `provibr check` to see which."
        )
    return None


def plan_export(
    connection: Connection, catalog: Catalog, schema: Schema, kind: str, key: Key
) -> list[SectionQuery]:
    """Every section of the kind, or an ExportFailure that names what stands in the way."""
    sections = catalog.sections_of(kind)
    if not sections:
        raise ExportFailure("catalog", f"No section has rows.{kind}. Add one to the catalog.")
    for gap in vanished(catalog, schema):
        section = sections.get(gap.section or "")
        # Nothing is lost when an omitted column is gone.
        if section and gap.column not in section.omit:
            raise ExportFailure(gap.kind, gap.message, section=gap.section)
    oids = {}
    for name, section in sections.items():
        require_all_rows(schema[section.table], catalog.subjects[kind], name)
        with reading(name):
            oids[name] = _type_oids(connection, section, schema[section.table], key)
            if problem := _subquery_fault(connection, section, kind, key):
                raise ExportFailure("catalog", problem, section=name)
    with reading():
        types = load_types(connection, {oid for each in oids.values() for oid in each.values()})
    decided = decided_tables(catalog)
    return [
        SectionQuery(
            name,
            section,
            schema[section.table],
            {column: types[oid] for column, oid in oids[name].items()},
            _source(section, kind, schema[section.table], decided),
        )
        for name, section in sections.items()
    ]
