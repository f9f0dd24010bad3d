"""In another database: the columns that are named as holding a key of the subject's row."""

from dataclasses import replace

from provibr.catalog.subjects import SubjectElsewhere
from provibr.source.introspect import Column, Relation
from provibr.source.links import nouns
from provibr.source.links.graph import Graph
from provibr.source.links.link import ROLE_WORDS, Basis, stem
from provibr.source.links.words import table_words, words


def stand_in(subject: SubjectElsewhere) -> Relation:
    """The subject's table, which is in the main database, as far as links here need it."""
    columns = {
        name: Column(name, key.oid, key.sql, not_null=False, comment=None)
        for name, key in subject.key_types.items()
    }
    return Relation(0, subject.home.table, columns=columns)


def link_holders(graph: Graph, kind: str, home: Relation, key: str, *, is_own_key: bool) -> None:
    """Adds a link to `home` for each such column. A declared key to a table here beats a name."""
    graph.links.setdefault(home, [])
    for table in graph.tables:
        links = graph.links[table]
        taken = {c for link in links if link.basis is not Basis.NAME for c in link.columns}
        named = [
            column
            for column in table.columns
            if column not in taken and _names(column, kind, home, key, is_own_key=is_own_key)
        ]
        found = [graph.link_to(table, column, home, key) for column in named]
        if new := [replace(link, doubt=None) if link.as_text else link for link in found if link]:
            graph.replace_links(table, [k for k in links if k.column not in named] + new)


def _names(column: str, kind: str, home: Relation, key: str, *, is_own_key: bool) -> bool:
    own = {words(kind)[-1:], table_words(home.name.name)[-1:]}
    parts = words(column)
    if parts == words(key) and not nouns.KEY.issuperset(parts):
        return True
    is_spelled_out = any(parts == (*noun, *words(key)) for noun in own)
    if not is_own_key:
        return is_spelled_out
    name = stem(column)
    # As user_id, and as app_user_id or author_user_id. A bare `user` is more often a name.
    is_qualified = len(name) == 2 and name[0] in {*ROLE_WORDS, "app", "external", "main"}
    is_link = name != parts and (name in own or (is_qualified and name[1:] in own))
    return is_link or is_spelled_out
