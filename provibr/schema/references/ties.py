"""Which tables can hold rows about each kind of subject."""

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.db import Connection
from provibr.schema.datatypes import data_types
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.graph import Graph
from provibr.schema.references.guesses import with_guesses
from provibr.schema.references.holders import Home, homes_of, reference_holders
from provibr.schema.references.people import address_columns, has_password, holds_people
from provibr.schema.references.reference import Reference, is_a_deed


def graph_of(connection: Connection, catalog: Catalog, schema: Schema) -> Graph:
    return graph_and_homes(connection, catalog, schema)[0]


def graph_and_homes(
    connection: Connection, catalog: Catalog, schema: Schema
) -> tuple[Graph, list[Home]]:
    subjects = {
        schema[subject.table]: subject.key
        for subject in catalog.table_subjects.values()
        if subject.table in schema and subject.key in schema[subject.table].columns
    }
    sections = [schema[s.table] for s in catalog.sections.values() if s.table in schema]
    homes = list(homes_of(catalog))
    types = data_types(connection, schema, [home.table for home in homes])
    graph = with_guesses(Graph(schema, types, subjects, also=frozenset(sections)))
    for home in homes:
        reference_holders(graph, home)
    return graph, homes


def is_account(graph: Graph, table: Relation) -> bool:
    """Whether a row is someone who signs in. An organisation that merely owns a list is not."""
    if table in graph.homes:
        return holds_people(table) or bool(address_columns(table)) or has_password(table)
    return table in graph.subjects and bool(
        table in graph.people or address_columns(table) or has_password(table)
    )


def account_references(graph: Graph, table: Relation) -> list[Reference]:
    references = graph.references.get(table, [])
    # An address that is also an account's is no sign that the row belongs to one.
    addresses = address_columns(table) if graph.homes else []
    return [
        reference
        for reference in references
        if is_account(graph, reference.target)
        and not reference.doubt
        and reference.column not in addresses
    ]


def is_open_to_guests(graph: Graph, table: Relation) -> bool:
    """Whether a row can be about someone who has no account."""
    references = account_references(graph, table)
    return table not in graph.subjects and not any(
        table.columns[k.column].not_null for k in references
    )


def tied_tables(
    connection: Connection, catalog: Catalog, schema: Schema
) -> dict[str, set[TableName]]:
    """By kind: the tables from which declared or plainly named references lead to the kind's table.

    A kind with no table starts from the tables that hold the addresses of people with no account.
    """
    graph, homes = graph_and_homes(connection, catalog, schema)
    return {kind: _tied_to(kind, catalog, schema, graph, homes) for kind in catalog.subjects}


def _tied_to(
    kind: str, catalog: Catalog, schema: Schema, graph: Graph, homes: list[Home]
) -> set[TableName]:
    exported = {section.table for section in catalog.sections_of(kind).values()}
    # What hangs on a skipped row is skipped with it, and what hangs on another subject is theirs.
    ends = {s.table for s in catalog.sections.values() if kind in s.skip} - exported
    ends |= {subject.table for subject in catalog.table_subjects.values()}

    has_table = not catalog.subjects[kind].address
    if own := catalog.table_subjects.get(kind):
        tied = starts = {own.table}
    elif has_table:
        references = [k for home in homes if home.kind == kind for k in graph.incoming[home.table]]
        tied = {reference.table.name for reference in references}
        starts = {
            reference.table.name for reference in references if not is_a_deed(reference)
        } - ends
    else:
        tied = {t.name for t in graph.tables if address_columns(t) and is_open_to_guests(graph, t)}
        starts = tied - ends - catalog.exclusions.keys()
    waiting, walked = [schema[table] for table in starts if table in schema], ends | starts
    while waiting:
        for reference in graph.incoming[waiting.pop()]:
            is_open = has_table or is_open_to_guests(graph, reference.table)
            # A list of ids, or ids kept as text, are doubtful only as a ready-made condition.
            is_plain = (
                reference.declared or not reference.doubt or reference.is_array or reference.as_text
            )
            if is_open and is_plain:
                tied.add(name := reference.table.name)
                if name not in walked and not is_a_deed(reference):
                    walked.add(name)
                    waiting.append(reference.table)
    # A child table with a section of its own is taken out of its parent's rows.
    for table in exported & schema.keys():
        tied |= {child.name for child in schema[table].descendants()}
    return tied
