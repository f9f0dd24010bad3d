"""The tables that are the subject: its own, and those that the same person spans."""

from collections.abc import Collection

from provibr.adopt import lexicon
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.roles import Role, qualifier, role
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.graph import Graph
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference
from provibr.schema.references.words import table_words, words


def is_organisation(graph: Graph, kind: str, table: Relation) -> bool:
    if nouns.ORGANISATION.intersection((noun(table), *words(kind))):
        return True
    has_members = any(
        reference.table in graph.people and not reference.is_unique
        for reference in graph.incoming[table]
    )
    return has_members and table not in graph.people and noun(table) not in nouns.ALWAYS_PEOPLE


def clientele(graph: Graph, organisation: Collection[Relation]) -> set[Relation]:
    """People who are an organisation's records. One who signs in has an export of their own."""
    return {
        reference.table
        for table in organisation
        for reference in graph.incoming[table]
        if noun(reference.table) in lexicon.CLIENTELE
        and role(reference) is Role.PLAIN
        and not (reference.doubt or reference.type_column or people.has_password(reference.table))
        and not any(
            other.target in graph.people and noun(other.target) in nouns.LOGIN and other.is_unique
            for other in graph.references[reference.table]
        )
    }


def find_selves(graph: Graph, root: Claim, organisation: bool) -> dict[Relation, Claim]:
    selves = {root.table: root}
    for child in root.table.descendants():
        if not child.is_partition:
            selves[child] = Claim(child, root.key)
    if organisation:
        return selves
    queue = [root]
    for known in queue:
        for reference in (*graph.incoming[known.table], *graph.references[known.table]):
            upward = reference.table is known.table
            other = reference.target if upward else reference.table
            if other not in selves and _is_same_person(graph, reference, other):
                step = Step(reference, known, upward, only_one=not reference.is_unique)
                selves[other] = Claim(other, steps=[step])
                queue.append(selves[other])
    return selves


def _is_same_person(graph: Graph, reference: Reference, other: Relation) -> bool:
    if reference.doubt or reference.type_column or role(reference) is not Role.PLAIN:
        return False
    if nouns.THIRD_PARTY.intersection(table_words(other.name.name)):
        return False
    if reference.is_unique:
        rivals = [
            rival
            for rival in graph.references[reference.table]
            if rival is not reference
            and rival.target is reference.target
            and role(rival) is Role.PLAIN
            if rival.basis <= reference.basis or not rival.doubt
        ]
        is_login = (
            noun(reference.target) in nouns.LOGIN
            or reference.columns == reference.table.primary_key
        )
        if noun(other) == "profile":
            return not rivals
        return other in graph.people and is_login and not rivals
    # One holds the sign-in and the other the public face. A tenant's members have both.
    return (
        len(reference.columns) == 1
        and not reference.as_text
        and not qualifier(reference)
        and {reference.table, reference.target} <= graph.people
        and {noun(reference.table), noun(reference.target)} <= nouns.LOGIN
        and noun(reference.table) == "user"
        and (people.has_handle(reference.target) or noun(reference.target) in ("person", "profile"))
        and not (people.has_handle(reference.table) or people.has_name(reference.table))
    )
