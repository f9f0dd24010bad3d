"""In another database: the columns that are named as holding a key of the subject's row."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from provibr.catalog.model import Catalog
from provibr.catalog.sections import Section
from provibr.catalog.subjects import SubjectElsewhere
from provibr.schema.introspect import Column, Relation
from provibr.schema.references import nouns
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import ROLE_WORDS, Basis, Reference, stem
from provibr.schema.references.words import table_words, words

_QUALIFIERS = {*ROLE_WORDS, "app", "external", "main"}
# Any other name of one word, such as `code`, means something else in each table.
_SAME_EVERYWHERE = {("email",), ("username",)}


class Home(NamedTuple):
    """One key of a kind whose table is in the main database."""

    kind: str
    key: str
    # As a section's `key` names it. None for the subject's own key.
    column: str | None
    # Stands in for that table. Each key has its own, so a reference to it always holds that key.
    table: Relation


def homes_of(catalog: Catalog) -> Iterator[Home]:
    """Each kind's own key first. Then those in use, and the unique columns that it exports."""
    for kind, subject in catalog.subjects.items():
        if not isinstance(subject, SubjectElsewhere):
            continue
        own, types = subject.home, subject.key_types
        unique = [
            column
            for section in catalog.all_sections_of(kind).values()
            if isinstance(section, Section) and section.table == own.table
            for column in section.columns
            if column in types and types[column].is_unique
        ]
        columns = {name: Column(name, t.oid, t.sql, False, None) for name, t in types.items()}
        for key in dict.fromkeys([own.key, *catalog.key_columns(kind), *unique]):
            if key in types:
                table = Relation(0, own.table, columns=columns)
                yield Home(kind, key, None if key == own.key else key, table)


def reference_holders(graph: Graph, home: Home) -> None:
    """Adds a reference to `home` for each such column. A declared key here beats a name."""
    graph.references[home.table] = []
    graph.homes.add(home.table)
    for table in graph.tables:
        references = graph.references[table]
        taken = {
            c
            for reference in references
            if reference.basis is not Basis.NAME
            for c in reference.columns
        }
        named = [column for column in table.columns if column not in taken and _names(column, home)]
        found = [graph.reference_to(table, column, home.table, home.key) for column in named]
        if new := [_weighed(graph, reference) for reference in found if reference]:
            graph.replace_references(table, references + new)


def _weighed(graph: Graph, reference: Reference) -> Reference:
    for rival in graph.references[reference.table]:
        if rival.column == reference.column and rival.target not in graph.homes and not rival.doubt:
            return replace(
                reference, doubt=f"it may refer to this database's own {rival.target.name}"
            )
    # Another system commonly keeps our numbers as text.
    return (
        replace(reference, doubt=None)
        if reference.as_text and not reference.is_array
        else reference
    )


def _names(column: str, home: Home) -> bool:
    own = {words(home.kind)[-1:], table_words(home.table.name.name)[-1:]}
    parts, key = words(column), words(home.key)
    is_telling = key in _SAME_EVERYWHERE or (len(key) > 1 and not nouns.KEY.issuperset(key))
    if (parts == key and is_telling) or any(parts == (*noun, *key) for noun in own):
        return True
    name = stem(column)
    # As user_id, and as app_user_id or author_user_id. A bare `user` is more often a name.
    is_qualified = len(name) == 2 and name[0] in _QUALIFIERS and name[1:] in own
    return not home.column and name != parts and (name in own or is_qualified)
