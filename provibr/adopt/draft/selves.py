"""The tables that are the subject: its own, and those that the same person spans."""

from collections.abc import Collection

from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.roles import Role, qualifier, role
from provibr.source.introspect import Relation
from provibr.source.links import nouns, people
from provibr.source.links.graph import Graph
from provibr.source.links.link import Link, stem
from provibr.source.links.people import noun
from provibr.source.links.words import table_words, words


def is_organisation(graph: Graph, kind: str, table: Relation) -> bool:
    if nouns.ORGANISATION.intersection((noun(table), *words(kind))):
        return True
    has_members = any(
        link.table in graph.people and not link.is_unique for link in graph.incoming[table]
    )
    return has_members and table not in graph.people and noun(table) not in nouns.ALWAYS_PEOPLE


def clientele(graph: Graph, organisation: Collection[Relation]) -> set[Relation]:
    """People who are an organisation's records. One who signs in has an export of their own."""
    return {
        link.table
        for table in organisation
        for link in graph.incoming[table]
        if noun(link.table) in nouns.CLIENTELE
        and role(link) is Role.PLAIN
        and not (link.doubt or link.type_column or people.has_password(link.table))
        and not any(
            other.target in graph.people and noun(other.target) in nouns.LOGIN and other.is_unique
            for other in graph.links[link.table]
        )
    }


def find_selves(graph: Graph, root: Claim, organisation: bool) -> dict[Relation, Claim]:
    selves = {root.table: root}
    for child in root.table.descendants():
        if not child.is_partition:
            selves[child] = Claim(child, f"it inherits from {root.table.name}", key=root.key)
    if organisation:
        return selves
    queue = [root]
    for known in queue:
        for link in (*graph.incoming[known.table], *graph.links[known.table]):
            upward = link.table is known.table
            other = link.target if upward else link.table
            if other not in selves and not upward and _is_a_capacity(link):
                evidence = f"the same person, as a {noun(other)}: {link.evidence}"
                selves[other] = Claim(other, evidence, steps=[Step(link, known)])
                queue.append(selves[other])
            elif other not in selves and _is_same_person(graph, link, other):
                evidence = f"the same person: {link.table.name}.{link.evidence}"
                if not link.is_unique:
                    evidence += ". No key says one to one, so the export fails where it is not"
                step = Step(link, known, upward, only_one=not link.is_unique)
                selves[other] = Claim(other, evidence, steps=[step])
                queue.append(selves[other])
    return selves


def _is_a_capacity(link: Link) -> bool:
    """A customer with no name of its own is the person that its `person_id` refers to."""
    table = link.table
    return (
        link.declared
        and not link.doubt
        and noun(table) in nouns.SERVED & nouns.ALWAYS_PEOPLE
        and stem(link.column) == (noun(link.target),) == ("person",)
        and not (people.has_name(table) or people.has_contact(table) or people.has_handle(table))
    )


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
            if rival.basis <= link.basis or not rival.doubt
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
