"""Why a table that no path gives to a subject may still hold personal data."""

from collections.abc import Container, Iterable

from provibr.adopt import lexicon
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import stem
from provibr.schema.references.words import table_words, words

_PERSON = (
    people.PERSON_NOUNS | nouns.BARE_ROLE | nouns.AUTHOR | {"by", "actor"}
) - nouns.ALSO_A_THING


def questions(graph: Graph, reached: Iterable[Relation]) -> dict[Relation, str]:
    """The draft does not propose to exclude these, since nothing shows that they are nobody's."""
    known = dict.fromkeys(reached, "")
    names = {table_words(table.name.name): table for table in known}
    personal = _subjects_columns(graph)
    found = {
        table: evidence
        for table in graph.tables
        if table not in known
        and (
            evidence := _persons_columns(graph, table)
            or _kinship(graph, table, known, names)
            or _likeness(graph, table, personal)
        )
    }
    parents = [*known, *(table for table in found if table in graph.people)]
    for parent in parents:
        for reference in graph.incoming[parent]:
            if reference.table not in known and reference.table not in found:
                found[reference.table] = f"{reference.evidence}, which may hold personal data"
                parents.append(reference.table)
    return found


def _subjects_columns(graph: Graph) -> dict[str, Relation]:
    """The text columns that make a subject's row a person's, in whatever language."""
    return {
        column: table
        for table in graph.subjects
        for column in table.columns
        if graph.type_of(table, column).family == "text"
        if lexicon.OF_ANYTHING.isdisjoint(words(column))
    }


def _likeness(graph: Graph, table: Relation, personal: dict[str, Relation]) -> str | None:
    shared = [
        c for c in table.columns if c in personal and graph.type_of(table, c).family == "text"
    ]
    if len(shared) < 2:
        return None
    return f"it has {shared[0]} and {shared[1]}, as {personal[shared[0]].name} does"


def _kinship(
    graph: Graph,
    table: Relation,
    reached: Container[Relation],
    names: dict[tuple[str, ...], Relation],
) -> str | None:
    """Ties that are too loose to write a condition from."""
    name = table_words(table.name.name)
    if people.noun(table) in lexicon.STORED_FILE | lexicon.USED_BY_A_PERSON:
        for reference in graph.incoming[table]:
            if reference.table in reached:
                return f"{reference.table.name} refers to it, and may hold personal data"
    for whole in filter(None, (names.get(name[:end]) for end in range(1, len(name)))):
        for column in sorted(table.columns.keys() & whole.columns.keys()):
            if (column,) in whole.unique_keys and stem(column) not in ((), words(column)):
                return f"it is named after {whole.name} and has its {column}"
    return None


def _persons_columns(graph: Graph, table: Relation) -> str | None:
    if table in graph.people:
        return "its rows are people"
    for column in table.columns:
        family, name = graph.type_of(table, column).family, stem(column)
        is_text = family == "text" or "ip" in name
        is_an_id = family in ("number", "text", "uuid") and name != words(column)
        is_personal = people.identifies(column) or people.names_a_role(column)
        if is_text and (is_personal or name == ("address",)):
            return f"{column} may tell who someone is"
        if name and name[-1] in _PERSON and (is_text or is_an_id or name[-1] == "by"):
            return f"{column} may refer to a person"
    return None
