"""The tables that are the subject: its own, and those that the same person spans."""

from provibr.adopt.draft.conditions import Claim
from provibr.adopt.draft.roles import Role, qualifier, role
from provibr.source.introspect import Relation
from provibr.source.links import nouns, people
from provibr.source.links.graph import Graph, Link
from provibr.source.links.people import noun
from provibr.source.links.words import table_words, words


def is_organisation(graph: Graph, kind: str, table: Relation) -> bool:
    if nouns.ORGANISATION.intersection((noun(table), *words(kind))):
        return True
    has_members = any(
        link.table in graph.people and not link.is_unique for link in graph.incoming[table]
    )
    return has_members and table not in graph.people and noun(table) not in nouns.ALWAYS_PEOPLE


def find_selves(graph: Graph, root: Claim, organisation: bool) -> dict[Relation, Claim]:
    selves = {root.table: root}
    for heir in root.table.descendants():
        if not heir.is_partition:
            selves[heir] = Claim(heir, f"it inherits from {root.table.name}", key=root.key)
    if organisation:
        return selves
    queue = [root]
    for known in queue:
        for link in (*graph.incoming[known.table], *graph.links[known.table]):
            upward = link.table is known.table
            other = link.target if upward else link.table
            if other not in selves and _is_same_person(graph, link, other):
                evidence = f"the same person: {link.table.name}.{link.evidence}"
                if not link.is_unique:
                    evidence += ". No key says one to one, so the export fails where it is not"
                selves[other] = Claim(
                    other, evidence, None, (link,), known, upward, only_one=not link.is_unique
                )
                queue.append(selves[other])
    return selves


def _is_same_person(graph: Graph, link: Link, other: Relation) -> bool:
    if link.doubt or link.type_column or role(link) is not Role.PLAIN:
        return False
    if nouns.THIRD_PARTY.intersection(table_words(other.name.name)):
        return False
    if link.is_unique:
        rivals = [
            rival
            for rival in graph.links[link.table]
            if rival is not link and rival.target is link.target and role(rival) is Role.PLAIN
        ]
        is_login = noun(link.target) in nouns.LOGIN or link.columns == link.table.primary_key
        if noun(other) == "profile":
            return not rivals
        return other in graph.people and is_login and not rivals
    # One holds the sign-in and the other the public face. A tenant's members have both.
    return (
        len(link.columns) == 1
        and not link.as_text
        and not qualifier(link)
        and {link.table, link.target} <= graph.people
        and {noun(link.table), noun(link.target)} <= nouns.LOGIN
        and noun(link.table) == "user"
        and (people.has_handle(link.target) or noun(link.target) in ("person", "profile"))
        and not (people.has_handle(link.table) or people.has_name(link.table))
    )
