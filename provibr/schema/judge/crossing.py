"""Finds where a value from the main database may mean something else in another one."""

import re
from collections.abc import Iterator

from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.config.settings import MAIN
from provibr.db import Connection
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation, Schema
from provibr.schema.references.graph import Graph
from provibr.schema.references.ties import graph_of

_COLUMN = r'(\w+|"[^"]+")(?:::\w+)?'
_COMPARED = re.compile(rf"{_COLUMN}\s*=\s*:subject\b|:subject(?:::\w+)?\s*=\s*{_COLUMN}")
_ADDS_A_FOLDER = re.compile(r"'[^']+/'")


def crossings(connection: Connection, view: Catalog, schema: Schema) -> Iterator[Finding]:
    if view.database == MAIN:
        return
    graph = graph_of(connection, view, schema)
    for name, section in view.sections.items():
        if not (table := schema.get(section.table)):
            continue
        for kind in section.conditions:
            for column in _compared(section, kind, table):
                if owner := _numbered_by(graph, table, column):
                    message = (
                        f"section.{name}.rows.{kind} takes {column} for the main database's key, "
                        f"but it is the id of this database's own {owner.name}. Unless both number "
                        "people alike, that gives away someone else's rows. Find the row there by "
                        "a column that holds the main database's key."
                    )
                    yield Finding("local_key", message, str(table.name), column, name, kind)
        masks = (section.computed.get(column, "") for column in section.paths)
        if not all(map(_ADDS_A_FOLDER.search, masks)):
            message = (
                f"section.{name} has attachments, which are looked for among the main database's. "
                "If the same path can name a file of each, that gives away someone else's file. "
                "Keep this database's files in a folder of their own, and mask the path to add it."
            )
            yield Finding("shared_folder", message, str(table.name), None, name)


def shareable_keys(catalog: Catalog, schema: Schema) -> Iterator[Finding]:
    for kind, subject in catalog.table_subjects.items():
        for column in catalog.key_columns(kind) if (table := schema.get(subject.table)) else ():
            if table and column in table.columns and (column,) not in table.unique_keys:
                message = (
                    f"Column {table.name}.{column} is a section's key, but is not unique. The "
                    f"export of a {kind} who shares a value fails. Give it a unique index."
                )
                yield Finding("loose_key", message, str(table.name), column, None, kind)


def _compared(section: Section, kind: str, table: Relation) -> list[str]:
    written = " ".join(part for part in section.conditions[kind] if isinstance(part, str))
    names = (left or right for left, right in _COMPARED.findall(written))
    unquoted = (name[1:-1] if name[0] == '"' else name.lower() for name in names)
    # With a subquery, the column that meets :subject is probably another table's.
    is_direct = not re.search(r"\bselect\b", written, re.IGNORECASE)
    return [name for name in dict.fromkeys(unquoted) if is_direct and name in table.columns]


def _numbered_by(graph: Graph, table: Relation, column: str) -> Relation | None:
    """The table here whose `id` the column holds. Only numbers meet by chance."""
    if graph.type_of(table, column).family != "number":
        return None
    if column == "id" and table.primary_key == ("id",):
        return table
    for reference in graph.references.get(table, []):
        is_local = reference.target not in graph.homes and not reference.doubt
        if is_local and reference.columns == (column,) and reference.target_columns == ("id",):
            return reference.target
    return None
