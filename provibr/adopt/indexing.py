"""Which indexes a condition lacks.

On a small table the planner's choices mean nothing. So this takes only the plan's comparisons, and
follows them from the subject's key, table by table.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from provibr.catalog.brackets import parse, text, unwrapped
from provibr.catalog.fragments import names_in
from provibr.catalog.names import quote
from provibr.db import Connection, Row, query
from provibr.schema.introspect import Relation, Schema
from provibr.schema.plans import FOR_GIN, Comparison, Scan, Step, Tests, scans

# A table, and what follows its name in CREATE INDEX. None if no index could serve.
Missing = tuple[Relation, str | None]


class _Way(NamedTuple):
    is_wide: bool
    lacks_index: bool
    indexes: list[str | None]


def _bare(sql: str, table: Relation) -> str:
    """Postgres compares a varchar as text, with the same index."""
    sql = text(unwrapped(parse(sql)))
    cast = re.fullmatch(r'\((\w+|"[^"]+")\)::text', sql)
    column = cast and table.columns.get(cast[1].strip('"'))
    return cast[1] if cast and column and column.type_name.startswith("character var") else sql


def remedy(table: Relation, index: str | None) -> str:
    if not index:
        return "Each side of an OR must compare an indexed column with =, or such an array with @>."
    is_partitioned = any(child.is_partition for child in table.children)
    create = f"CREATE INDEX{' CONCURRENTLY' * (not is_partitioned)} ON {table.name.sql} {index};"
    # Until then the planner can only guess how many rows an expression finds.
    return f"Run: {create}" + f" ANALYZE {table.name.sql};" * ("((" in index)


class Indexing:
    def __init__(self, connection: Connection, schema: Schema) -> None:
        self._schema, self._indexes = schema, defaultdict[int, list[Row]](list)
        oids = [table.oid for table in schema.values()]
        for row in connection.execute(query("adoption_indexes"), [oids]):
            self._indexes[row["relation"]].append(row)

    def missing(self, table: Relation, condition: str, plan: Step | None) -> list[Missing]:
        """With no plan to go by, only the section's own table is judged."""
        found = {*(self._in_plan(plan) if plan else _by_names(table, names_in(condition)))}
        # An index on the parent mends all its partitions, so name them only if others have one.
        for root, index in {(t.partition_root, index) for t, index in found if t.is_partition}:
            parts = {(part, index) for part in root.descendants() if not part.children}
            found = (found - parts) | {(root, index)} if parts <= found else found
        return sorted(found, key=lambda each: (each[0].name, each[1] or ""))

    def _in_plan(self, plan: Step) -> Iterator[Missing]:
        waiting = {s: self._schema[s.table] for s in scans(plan) if s.table in self._schema}
        self._tables = {alias: table for scan, table in waiting.items() for alias in scan.aliases}
        while waiting:
            unknown = {alias for scan in waiting for alias in scan.aliases}
            ways = {scan: way for scan in waiting if (way := self._way(scan, scan.tests, unknown))}
            if not ways:
                scan = min(waiting, key=lambda each: (not each.is_by_parameter, each.is_constant))
                is_fine = scan.is_by_parameter or scan.is_constant
                ways = {scan: _Way(False, not is_fine, [] if is_fine else [None])}
            best = min(way[:2] for way in ways.values())
            for scan in [scan for scan, way in ways.items() if way[:2] == best]:
                table = waiting.pop(scan)
                yield from ((table, index) for index in ways[scan].indexes)

    def _way(self, scan: Scan, tests: Tests, unknown: set[str]) -> _Way | None:
        """The best one to the scan's rows, from the key or from the tables that it has led to."""
        table, ways = self._schema[scan.table], []
        for test in tests:
            if isinstance(test, list):
                sides = [way for side in test if (way := self._way(scan, side, unknown))]
                if len(sides) == len(test):
                    wide, lacking, indexes = zip(*sides, strict=True)
                    ways.append(
                        _Way(any(wide), any(lacking), [i for each in indexes for i in each])
                    )
            elif test.can_lead and unknown.isdisjoint(test.other.aliases):
                own, is_gin = _bare(test.own.sql, table), test.operator in FOR_GIN
                lacks = not self._has_index(scan, own, is_gin=is_gin)
                column = own if own.strip('"') in table.columns else f"({own})"
                index = f"{'USING gin ' * is_gin}({column})"
                ways.append(_Way(self._is_by_tenant(test), lacks, [index] * lacks))
        return min(ways, key=lambda way: way[:2], default=None)

    def _has_index(self, scan: Scan, own: str, *, is_gin: bool) -> bool:
        table = self._schema[scan.table]
        given = {_bare(each.own.sql, table) for each in scan.tests if isinstance(each, Comparison)}
        # A plan leaves out a test that the partial index which it reads makes for it.
        known = {row["only"] for row in self._indexes[table.oid] if row["name"] in scan.indexes}
        return any(
            own in (keys := [_bare(key, table) for key in row["keys"]])
            and (row["is_inverted"] or not (is_gin or {*keys[: keys.index(own)]} - given))
            and row["only"] in {None, f"({own} IS NOT NULL)", *known, *scan.terms}
            for row in self._indexes[table.oid]
        )

    def _is_by_tenant(self, test: Comparison) -> bool:
        """As `o.shop_id = c.shop_id`, whose index leaves all that shop's rows to be read."""
        name, aliases = test.own.sql.strip('"'), test.own.aliases | test.other.aliases
        keys = [key for a in aliases & self._tables.keys() for key in self._tables[a].unique_keys]
        return (
            test.own.sql == test.other.sql and name.lower().endswith("id") and (name,) not in keys
        )


def _by_names(table: Relation, names: set[str]) -> Iterator[Missing]:
    for each in (table, *table.descendants()):
        if not (each.children or each.is_view or any(quote(i[0]) in names for i in each.indexes)):
            yield each, None
