"""Tables whose `user_id` is the operator who did the work, while the rows are about others."""

from provibr.adopt import lexicon
from provibr.adopt.draft.roles import Role, role
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.graph import Graph
from provibr.schema.references.people import PERSON_NOUNS, column_words, noun
from provibr.schema.references.words import table_words, unglue, words


def is_operation(table: Relation) -> bool:
    *first, last = table_words(table.name.name)
    name = (*first, *unglue(last, lexicon.OPERATION))
    return last in lexicon.OPERATION_AT_THE_END or not lexicon.OPERATION.isdisjoint(name)


def audit_evidence(graph: Graph, table: Relation) -> str | None:
    """A log of changes repeats the rows that were changed, whoever's they are."""
    *first, last = table_words(table.name.name)
    if lexicon.AUDIT.isdisjoint((*first, *unglue(last, lexicon.AUDIT - {"log"}))):
        return None
    if any(
        reference.type_column and role(reference) is not Role.PLAIN
        for reference in graph.references[table]
    ):
        for column in table.columns:
            has_room = graph.type_of(table, column).family in ("text", "opaque")
            if has_room and lexicon.COPY.intersection(words(column)):
                return f"it logs changes to any table, so {column} may be about someone else"
    return None


def operator_evidence(graph: Graph, table: Relation) -> str | None:
    """Why the person on a row may only be the one who ran it, if there is a sign of that."""
    name, head = table_words(table.name.name), noun(table)
    if is_operation(table):
        return "its name suggests an operator's work on other people's data"
    if name[0] in lexicon.SHUT_OUT and head in lexicon.MEETING_PLACE | {"ip"}:
        return f"such rows are mostly {name[0]} by a moderator"
    if head == "report" and (telling := lexicon.COMPUTED & column_words(table)):
        return f"with '{min(telling)}', a report may be computed from other people's data"
    if head in nouns.JUDGEMENT - lexicon.COMPLAINT:
        for reference in graph.references[table]:
            is_case = noun(reference.target) not in PERSON_NOUNS | lexicon.WRITING and any(
                lexicon.ACCUSED.intersection(words(other.column))
                for other in graph.references.get(reference.target, ())
            )
            if is_case and not reference.type_column:
                return (
                    f"it is a {head} on {reference.target.name}, which are cases about other people"
                )
    return audit_evidence(graph, table)
