"""The SQL that reads one section."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from provibr.catalog.fragments import enclose
from provibr.catalog.names import quote
from provibr.catalog.sections import Section
from provibr.schema.introspect import Relation
from provibr.schema.oids import holds_large_objects
from provibr.schema.ownership.strangers import StrangerTest
from provibr.schema.value_types import ValueType
from provibr.source.collected import Collected, ColumnType, Kin, Order
from provibr.source.sizes import is_long, is_too_large, raw, short_text, sort_key
from provibr.source.spool import Spool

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

    def printed(self, limit: int | None) -> tuple[str, str]:
        """Each row's values, whether it is long, and its test for a stranger.

        A long row is without its large values. `slices` has them.
        The statement comes in two parts, and only the second holds `:subject`.
        """
        # OFFSET 0 keeps Postgres from working a value out once for each mention.
        return self._printing, f"({self.rows(limit, tested=True)}) r OFFSET 0) t OFFSET 0) m"

    @cached_property
    def _printing(self) -> str:
        texts, names, results = [], [], []
        for number, (column, type_) in enumerate(self.types.items()):
            texts.append(f"{short_text(f'r.{quote(column)}', type_)} AS c{number}")
            names.append((f"t.c{number}", type_))
            value = f"m.c{number}"
            results.append(
                value if type_.has_fixed_size else f"CASE WHEN m.is_short THEN {value} END"
            )
        if self.strangers.sql:
            texts.append("r.provibr_stranger")
        stranger = "m.provibr_stranger" if self.strangers.sql else "NULL"
        return (
            f"SELECT {', '.join(results)}, nullif(m.is_short, true), {stranger}"
            f" FROM (SELECT t.*, NOT {is_long(names)} AS is_short"
            f" FROM (SELECT {', '.join(texts)} FROM "
        )

    def slices(self, limit: int | None, most_bytes: int) -> str:
        """Each value of the long rows: slices up to a short one, and whether it is too large.

        Each OFFSET 0 makes a step that holds one value at a time. A join could cache several.
        """
        texts, raws, excesses, columns = [], "", "", ""
        for number, (column, type_) in enumerate(self.types.items()):
            value, held = f"r.{quote(column)}", f"v.c{number}"
            texts.append((short_text(value, type_), type_))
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


def exported_value(section: Section, column: str) -> str:
    if expression := section.computed.get(column):
        return enclose(expression)
    return f"{section.table.sql}.{quote(column)}"
