"""Which tables can hold rows about each kind of subject."""

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.db import Connection
from provibr.source.datatypes import data_types
from provibr.source.introspect import Relation, Schema
from provibr.source.links.graph import Graph


def tied_tables(
    connection: Connection, catalog: Catalog, schema: Schema
) -> dict[str, set[TableName]]:
    """By kind: the tables from which declared or plainly named links lead to the kind's table."""
    subjects = {
        schema[subject.table]: subject.key
        for subject in catalog.subjects.values()
        if subject.table in schema and subject.key in schema[subject.table].columns
    }
    sections = [schema[s.table] for s in catalog.sections.values() if s.table in schema]
    graph = Graph(schema, data_types(connection, schema), subjects, also=frozenset(sections))
    return {kind: _tied_to(kind, catalog, schema, graph) for kind in catalog.subjects}


def _tied_to(kind: str, catalog: Catalog, schema: Schema, graph: Graph) -> set[TableName]:
    own = catalog.subjects[kind].table
    exported = {section.table for section in catalog.sections_of(kind).values()}
    # What hangs on a skipped row is skipped with it, and what hangs on another subject is theirs.
    ends = {s.table for s in catalog.sections.values() if kind in s.skip} - exported
    ends |= {subject.table for subject in catalog.subjects.values()}

    tied = {own}
    waiting: list[Relation] = [schema[own]] if own in schema else []
    while waiting:
        for link in graph.incoming[waiting.pop()]:
            if link.table.name not in tied and (link.declared or not link.doubt):
                tied.add(link.table.name)
                if link.table.name not in ends:
                    waiting.append(link.table)
    # A child table with a section of its own is taken out of its parent's rows.
    for table in exported & schema.keys():
        tied |= {child.name for child in schema[table].descendants()}
    return tied
