"""Which tables a condition would read whole, for want of an index."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from provibr.catalog.fragments import names_in
from provibr.catalog.names import TableName, quote
from provibr.db import Connection, query
from provibr.schema.introspect import Relation, Schema

_JOIN_CONDITIONS = ("Join Filter", "Index Cond", "Hash Cond", "Merge Cond")


_names_in = lru_cache(maxsize=16)(names_in)


def _has_index_for(table: Relation, *texts: str) -> bool:
    """Whether an index starts with a column that the SQL mentions."""
    return any(quote(index[0]) in _names_in(sql) for sql in texts for index in table.indexes)


def _nodes(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield node
    for child in node.get("Plans", []):
        yield from _nodes(child)


def _steps(scan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A scan and the bitmap scans that feed it."""
    yield scan
    for child in scan.get("Plans", []):
        if "Relation Name" not in child:
            yield from _steps(child)


def _is_only_joined(table: Relation, scan: dict[str, Any], plan: dict[str, Any]) -> bool:
    """The planner may start from a tiny table that it would look up by its key if it grew."""
    nodes = list(_nodes(plan))
    if "$" in scan.get("Filter", "") or not any("$" in n.get("Index Cond", "") for n in nodes):
        return False
    joins = " ".join(node.get(key, "") for node in nodes for key in _JOIN_CONDITIONS)
    alias = re.escape(scan["Alias"])
    return any(
        re.search(rf'(?<!\w)"?{alias}"?\."?{re.escape(index[0])}(?!\w)', joins)
        for index in table.indexes
    )


class Indexing:
    def __init__(self, connection: Connection, schema: Schema) -> None:
        self._schema = schema
        rows = connection.execute(query("adoption_expression_indexes"))
        self._on_expressions = {row["name"] for row in rows}

    def read_whole(
        self, table: Relation, condition: str, plan: dict[str, Any] | None
    ) -> list[TableName]:
        """With no plan to go by, only the section's own table is judged."""
        if plan:
            found = list(self._in_plan(plan, condition))
        else:
            stored = [t for t in (table, *table.descendants()) if not (t.children or t.is_view)]
            found = [holder for holder in stored if not _has_index_for(holder, condition)]
        # An index on the parent mends all its partitions, so name them only if others have one.
        whole = set(found)
        all_lack_one = {
            root: all(part in whole for part in root.descendants() if not part.children)
            for root in {holder.partition_root for holder in found}
        }
        names = (t.partition_root.name if all_lack_one[t.partition_root] else t.name for t in found)
        return list(dict.fromkeys(names))

    def _in_plan(self, plan: dict[str, Any], condition: str) -> Iterator[Relation]:
        for scan in _nodes(plan):
            if "Relation Name" not in scan:
                continue
            table = self._schema.get(TableName(scan["Schema"], scan["Relation Name"]))
            is_whole = table and any(self._reads_whole(table, s, condition) for s in _steps(scan))
            if table and is_whole and not _is_only_joined(table, scan, plan):
                yield table

    def _reads_whole(self, table: Relation, step: dict[str, Any], condition: str) -> bool:
        if "Index Name" not in step:
            return bool(step["Node Type"] == "Seq Scan")
        # An index that is searched by its second column is read whole. On a tiny table the
        # planner may also read one whole although a better one is there.
        searched = step.get("Index Cond")
        by_expression = searched and step["Index Name"] in self._on_expressions
        return not (by_expression or _has_index_for(table, condition, searched or ""))
