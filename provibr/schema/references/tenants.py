"""Finds the table of tenants."""

from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph


def tenant_key(graph: Graph, table: Relation, column: str) -> tuple[Relation, str] | None:
    """The table and key that a subject's `tenant` column holds. A subject can be its own tenant."""
    references = sorted(graph.references.get(table, []), key=lambda reference: reference.basis)
    for reference in references:
        if reference.columns == (column,) and not (reference.doubt or reference.type_column):
            return reference.target, reference.target_columns[0]
    return (table, column) if table.primary_key == (column,) else None
