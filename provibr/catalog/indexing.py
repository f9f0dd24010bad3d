"""Which tables a condition would read whole, for want of an index."""

from collections.abc import Iterator
from typing import Any

from provibr.catalog.fragments import tokens
from provibr.catalog.introspect import Relation, Schema
from provibr.catalog.names import TableName, quote
from provibr.db import Connection, query


def _has_index_for(table: Relation, sql: str) -> bool:
    """Whether an index starts with a column that the SQL mentions."""
    mentioned = {token if token.startswith('"') else quote(token.lower()) for token in tokens(sql)}
    return any(quote(index[0]) in mentioned for index in table.indexes)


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
            found = list(self._in_plan(plan, condition, None))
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

    def _in_plan(
        self, node: dict[str, Any], condition: str, table: Relation | None
    ) -> Iterator[Relation]:
        if "Relation Name" in node:
            table = self._schema.get(TableName(node["Schema"], node["Relation Name"]))
        if table and node["Node Type"] == "Seq Scan":
            yield table
        elif table and "Index Name" in node:
            # An index that is searched by its second column is read whole. On a tiny table the
            # planner may also read one whole although a better one is there.
            searched = node.get("Index Cond")
            by_expression = searched and node["Index Name"] in self._on_expressions
            if not (by_expression or _has_index_for(table, f"{searched} {condition}")):
                yield table
        for child in node.get("Plans", []):
            yield from self._in_plan(child, condition, table)
