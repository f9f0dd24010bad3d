"""Why a table that no path gives to a subject may still hold personal data."""

from collections.abc import Iterable

from provibr.source.introspect import Relation
from provibr.source.links import nouns, people
from provibr.source.links.graph import Graph, stem
from provibr.source.links.words import words

_PERSON = (people.PERSON_NOUNS | nouns.BARE_ROLE | {"by", "actor"}) - nouns.ALSO_A_THING


def questions(graph: Graph, reached: Iterable[Relation]) -> dict[Relation, str]:
    """The draft does not propose to exclude these, since nothing shows that they are nobody's."""
    known = dict.fromkeys(reached, "")
    found = {
        table: evidence
        for table in graph.tables
        if table not in known and (evidence := _persons_columns(graph, table))
    }
    parents = [*known, *(table for table in found if table in graph.people)]
    for parent in parents:
        for link in graph.incoming[parent]:
            if link.table not in known and link.table not in found:
                found[link.table] = f"{link.evidence}, which may hold personal data"
                parents.append(link.table)
    return found


def _persons_columns(graph: Graph, table: Relation) -> str | None:
    if table in graph.people:
        return "its rows are people"
    for column in table.columns:
        family, name = graph.type_of(table, column).family, stem(column)
        is_text = family == "text" or "ip" in name
        is_an_id = family in ("number", "text", "uuid") and name != words(column)
        if is_text and (people.identifies(column) or people.names_a_role(column)):
            return f"{column} may tell who someone is"
        if name and name[-1] in _PERSON and (is_text or is_an_id or name[-1] == "by"):
            return f"{column} may refer to a person"
    return None
