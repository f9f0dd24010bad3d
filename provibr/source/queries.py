"""The SQL that reads one section."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from psycopg import sql

from provibr.catalog.fragments import enclose
from provibr.catalog.names import quote
from provibr.catalog.sections import Section
from provibr.schema.introspect import Relation
from provibr.schema.oids import holds_large_objects
from provibr.schema.ownership.strangers import StrangerTest
from provibr.schema.times import likeliest_first
from provibr.schema.value_types import Form, ValueType
from provibr.source.collected import Collected, ColumnType, Kin, Order
from provibr.source.encoding import csv_null, json_keys
from provibr.source.sizes import is_long, is_too_large, raw, short_json, short_text, sort_key
from provibr.source.spool import Spool
from provibr.source.values import Rendering, render, with_json_at_hand

# A multiple of three, so that each slice has its own base64.
SLICE_BYTES = 16_383
# What Postgres allows a select list.
_MOST_COLUMNS = 1664


@dataclass(frozen=True)
class SectionQuery:
    """Its statements hold `:subject`: run them through `binding`."""

    name: str
    section: Section
    relation: Relation
    types: dict[str, ValueType]
    source: str
    strangers: StrangerTest
    kin: Kin = field(default_factory=Kin)

    def for_order(self, order: Order) -> "SectionQuery":
        """A plan serves many exports, whose languages differ."""
        section = self.section
        if not (section.contents or any(show.labels for show in section.show.values())):
            return self
        most_bytes = order.settings.max_value_mb * 1_000_000
        return replace(self, section=section.for_export(order.language, most_bytes))

    def to_collect(self, spools: list[Spool]) -> Collected:
        return Collected(self.name, self.section, self._column_types, spools, kin=self.kin)

    @cached_property
    def _column_types(self) -> dict[str, ColumnType]:
        return {
            name: ColumnType(
                type_.table_schema,
                type_.builtin or type_.sql
                if name in self.section.computed
                else self.relation.columns[name].type_name,
                holds_large_objects(self.section, self.relation, name, type_),
                form=type_.form,
            )
            for name, type_ in self.types.items()
        }

    def rows(self, limit: int | None, *, tested: bool = False, also: str = "") -> str:
        """The exported columns of the subject's rows, in a stable order."""
        columns = ", ".join(
            f"{exported_value(self.section, column)} AS {quote(column)}" for column in self.types
        )
        if tested and self.strangers.sql:
            columns += f", ({self.strangers.sql})::text AS provibr_stranger"
        limit_sql = "ALL" if limit is None else limit
        return (
            f"SELECT {columns}{also} FROM {self.source} ORDER BY {self._order()} LIMIT {limit_sql}"
        )

    def _order(self) -> str:
        table, primary_key = self.relation.name.sql, self.relation.primary_key
        terms = self.section.order_terms(self.relation.columns)
        terms += [f"{table}.{quote(column)}" for column in primary_key]
        # A primary key does not reach into the tables that inherit.
        if not primary_key or any(not child.is_partition for child in self.relation.children):
            keys = [
                sort_key(exported_value(self.section, name), t) for name, t in self.types.items()
            ]
            # Each term takes a place in the select list. A row sorts alike, but more slowly.
            fits = len(terms) + 2 * len(keys) < _MOST_COLUMNS
            terms += keys if fits else [f"ROW({', '.join(keys)})"]
        return ", ".join(terms)

    def lines(self, limit: int | None, *, csv: bool) -> tuple[str, str]:
        """Each row's line of JSON and of CSV. Null for a long row, which `slices` has instead.

        Then come its date at `time_place` and its test for a stranger, where there are those.
        The statement comes in two parts, and only the second holds `:subject`.
        """
        # OFFSET 0 keeps Postgres from rendering a text once for each mention.
        rows = f"({self.rows(limit, tested=True)}) r OFFSET 0) t"
        return self._as_both if csv else self._as_json, rows

    @cached_property
    def time_place(self) -> int | None:
        """Of the date by which a page is likely to choose the newest rows."""
        dates = (name for name, t in self.types.items() if t.table_schema in ("date", "datetime"))
        return next(map([*self.types].index, likeliest_first(dates)), None)

    @cached_property
    def _as_json(self) -> str:
        return self._rendered(csv=False)

    @cached_property
    def _as_both(self) -> str:
        return self._rendered(csv=True)

    def _rendered(self, *, csv: bool) -> str:
        values, texts, names = [], [], []
        for number, (column, type_) in enumerate(self.types.items()):
            value = f"r.{quote(column)}"
            rendering = render(value, type_, name := f"t.c{number}")
            if csv and type_.form is Form.TEXT and 2 * len(self.types) < _MOST_COLUMNS:
                texts.append(f"{short_json(rendering.text)} AS j{number}")
                rendering = with_json_at_hand(rendering, name, f"t.j{number}")
            values.append(rendering)
            texts.append(f"{short_text(value, type_, rendering.text)} AS c{number}")
            names.append((name, type_))
        lines = [self._json(values), *([self._csv(values)] if csv else [])]
        result = ", ".join(f"CASE WHEN NOT {is_long(names)} THEN {line} END" for line in lines)
        if self.time_place is not None:
            result += f", coalesce(t.c{self.time_place}, '')"
        if self.strangers.sql:
            texts.append("r.provibr_stranger")
            result += ", t.provibr_stranger"
        return f"SELECT {result} FROM (SELECT {', '.join(texts)} FROM "

    def slices(self, limit: int | None, most_bytes: int) -> str:
        """Each value of the long rows: slices up to a short one, and whether it is too large.

        Each OFFSET 0 makes a step that holds one value at a time. A join could cache several.
        """
        texts, raws, excesses, columns = [], "", "", ""
        for number, (column, type_) in enumerate(self.types.items()):
            value, held = f"r.{quote(column)}", f"v.c{number}"
            texts.append((short_text(value, type_, render(value, type_, "").text), type_))
            columns += f"{value} AS c{number}, "
            raws += f" WHEN {number} THEN {raw(held, type_)}"
            excesses += f" WHEN {number} THEN {is_too_large(held, type_, most_bytes)}"
        each = (
            f"SELECT {columns} generate_series(0, {len(self.types) - 1}) AS number"
            f" FROM ({self.rows(limit)}) r WHERE {is_long(texts)}"
        )
        judged = f"SELECT *, CASE v.number {excesses} END IS TRUE AS is_excess FROM ({each}) v"
        whole = f"CASE WHEN NOT v.is_excess THEN CASE v.number {raws} END END"
        starts = f"generate_series(1, coalesce(length(w.bytes), 0) + 1, {SLICE_BYTES})"
        return (
            f"SELECT substr(w.bytes, {starts}, {SLICE_BYTES}), w.is_excess"
            f" FROM (SELECT {whole} AS bytes, v.is_excess FROM ({judged} OFFSET 0) v OFFSET 0) w"
        )

    def _json(self, values: list[Rendering]) -> str:
        parts: list[str] = []
        for key, value in zip(json_keys(self.types), values, strict=True):
            parts += [sql.quote(key), f"coalesce({value.json}, 'null')"]
        return _concatenate([*parts, "E'}\\n'"])

    def _csv(self, values: list[Rendering]) -> str:
        null = f"'{csv_null(self.types)}'"
        parts = [part for value in values for part in (f"coalesce({value.csv}, {null})", "','")]
        return _concatenate([*parts[:-1], "E'\\r\\n'"])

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
            if self._column_types[name].numbers_large_objects
        ]
        if not arrays:
            return None
        each = " UNION ALL ".join(f"SELECT unnest({array})" for array in arrays)
        return (
            f"SELECT DISTINCT held.number FROM ({self.rows(limit)}) r,"
            f" LATERAL ({each}) held (number) WHERE held.number <> 0 ORDER BY 1"
        )

    def file_slices(self, limit: int | None, slice_bytes: int) -> str:
        """Each stored file's key and size, with its content in slices. Null if it is too large."""
        also, pairs = "", []
        for number, (column, content) in enumerate(self.section.contents.items()):
            also += f", {content} AS provibr_file{number}"
            pairs.append(f'(r.{quote(column)} COLLATE "C", r.provibr_file{number})')
        files = (
            f"SELECT DISTINCT ON (held.key) held.* FROM ({self.rows(limit, also=also)}) r,"
            f" LATERAL (VALUES {', '.join(pairs)}) held (key, content) WHERE held.key IS NOT NULL"
        )
        # Unpacked once, and not again for each slice.
        whole = "CASE WHEN starts_with(f.key, 'sha256:') THEN byteasend(f.content) END"
        starts = f"generate_series(1, greatest(length(w.bytes), 1), {slice_bytes})"
        return (
            f"SELECT w.key, length(w.bytes), substr(w.bytes, {starts}, {slice_bytes})"
            f" FROM (SELECT f.key, {whole} AS bytes FROM ({files} OFFSET 0) f OFFSET 0) w"
        )

    def attachment_paths(self, limit: int | None) -> str:
        """The values of the columns that name files, as JSON, for `paths_in`."""
        values = []
        for name in self.section.paths:
            type_ = self.types[name]
            cast = "" if type_.element or type_.builtin in ("json", "jsonb") else "::text"
            values.append(f'(to_json(r.{quote(name)}{cast})::text COLLATE "C")')
        return (
            f"SELECT DISTINCT held.value FROM ({self.rows(limit)}) r,"
            f" LATERAL (VALUES {', '.join(values)}) held (value) WHERE held.value IS NOT NULL"
        )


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
