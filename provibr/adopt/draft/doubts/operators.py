"""Tables whose `user_id` is the operator who did the work, while the rows are about others."""

from provibr.adopt.draft.roles import Role, role
from provibr.source.introspect import Relation
from provibr.source.links import nouns
from provibr.source.links.graph import Graph
from provibr.source.links.people import PERSON_NOUNS, column_words, noun
from provibr.source.links.words import table_words, unglue, words


def is_operation(table: Relation) -> bool:
    *first, last = table_words(table.name.name)
    name = (*first, *unglue(last, nouns.OPERATION))
    return last in nouns.OPERATION_AT_THE_END or not nouns.OPERATION.isdisjoint(name)


def is_a_complaint(table: Relation) -> bool:
    """A report of someone's conduct, as opposed to one of sales."""
    signs = nouns.ACCUSED | {"reporter", "reason"}
    return noun(table) in nouns.COMPLAINT and not signs.isdisjoint(column_words(table))


def _is_only_a_receipt(graph: Graph, table: Relation) -> bool:
    """It says that the work was done, and has no room for the data or a way to it."""
    for column in table.columns:
        family = graph.type_of(table, column).family
        if family == "opaque" or (family == "text" and words(column)[-2:] not in nouns.RECEIPT):
            return False
    return len(graph.links[table]) == 1 and not graph.incoming[table]


def audit_evidence(graph: Graph, table: Relation) -> str | None:
    """A log of changes repeats the rows that were changed, whoever's they are."""
    *first, last = table_words(table.name.name)
    if nouns.AUDIT.isdisjoint((*first, *unglue(last, nouns.AUDIT - {"log"}))):
        return None
    if any(link.type_column and role(link) is not Role.PLAIN for link in graph.links[table]):
        for column in table.columns:
            has_room = graph.type_of(table, column).family in ("text", "opaque")
            if has_room and nouns.COPY.intersection(words(column)):
                return f"it logs changes to any table, so {column} may be about someone else"
    return None


def operator_evidence(graph: Graph, table: Relation) -> str | None:
    """Why the person on a row may only be the one who ran it, if there is a sign of that."""
    name, head = table_words(table.name.name), noun(table)
    if is_operation(table) and not _is_only_a_receipt(graph, table):
        return "its name suggests an operator's work on other people's data"
    if name[0] in nouns.SHUT_OUT and head in nouns.MEETING_PLACE | {"ip"}:
        return f"such rows are mostly {name[0]} by a moderator"
    telling = nouns.COMPUTED & column_words(table)
    if head == "report" and telling and not is_a_complaint(table):
        return f"with '{min(telling)}', a report may be computed from other people's data"
    if head in nouns.JUDGEMENT - nouns.COMPLAINT:
        for link in graph.links[table]:
            is_case = noun(link.target) not in PERSON_NOUNS | nouns.WRITING and any(
                nouns.ACCUSED.intersection(words(other.column))
                for other in graph.links.get(link.target, ())
            )
            if is_case and not link.type_column:
                return f"it is a {head} on {link.target.name}, which are cases about other people"
    return audit_evidence(graph, table)
