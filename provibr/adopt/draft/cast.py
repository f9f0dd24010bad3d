"""The people in a schema, as one kind of subject sees them, and the tables that are the subject."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property

from provibr.adopt import lexicon
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.roles import OWNING, Role, operation, qualifier, role
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.graph import Graph
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference
from provibr.schema.references.words import table_words, words


class Cast:
    def __init__(self, graph: Graph, kind: str, root: Claim) -> None:
        self.graph, self.root, self.members = graph, root, cache(self._members)
        self.is_organisation = _is_organisation(graph, kind, root.table)
        family = [child for child in root.table.descendants() if not child.is_partition]
        self.selves = {root.table: root} | {child: Claim(child, root.key) for child in family}
        if self.is_organisation:
            references = [r for table in self.selves for r in graph.incoming[table]]
            self.people = graph.people - {r.table for r in references if _is_clientele(graph, r)}
        else:
            self._span(root)
            self.people = graph.people | set(self.selves)

    def _span(self, known: Claim) -> None:
        """Adds the tables that the same person spans."""
        for reference in (*self.graph.incoming[known.table], *self.graph.references[known.table]):
            upward = reference.table is known.table
            step = Step(reference, known, upward, only_one=not reference.is_unique)
            if step.table not in self.selves and _is_same_person(self.graph, reference, step.table):
                self._span(self.selves.setdefault(step.table, Claim(step.table, steps=[step])))

    def person_references(self, table: Relation) -> list[Reference]:
        # A polymorphic pair that can point at anything says nothing about people.
        return [
            reference
            for reference in self.graph.references[table]
            if reference.target in self.people
            and not (reference.type_column and role(reference) in (Role.THING, Role.TARGET))
        ]

    def others(self, reference: Reference) -> list[Reference]:
        return [r for r in self.person_references(reference.table) if r.column != reference.column]

    def _members(self, place: Relation) -> Relation | None:
        """The table through which other people join a row of `place`."""
        for table in [r.table for r in self.graph.incoming[place] if r.table is not place]:
            gathers = noun(place) in lexicon.MEETING_PLACE or noun(table) in lexicon.MEMBERSHIP
            joins = (role(person) in OWNING for person in self.person_references(table))
            if gathers and (table in self.people or any(joins)):
                return table
        return None

    @cached_property
    def personal(self) -> set[Relation]:
        """Tables whose rows belong to some person, however far away."""

        def hands_down(reference: Reference) -> bool:
            is_a_stamp = role(reference) is Role.ACTOR or operation(reference.table)
            return not (reference.type_column or (is_a_stamp and reference.target in self.people))

        return below(self.graph, self.people, hands_down)


def below(
    graph: Graph, tables: Iterable[Relation], follows: Callable[[Reference], object]
) -> set[Relation]:
    """The tables, and all that hangs on them by references that `follows` is true of."""
    seen = set(waiting := list(tables))
    while waiting:
        new = {r.table for r in graph.incoming[waiting.pop()] if r.table not in seen and follows(r)}
        seen |= new
        waiting += new
    return seen


def _is_organisation(graph: Graph, kind: str, table: Relation) -> bool:
    if nouns.ORGANISATION.intersection((noun(table), *words(kind))):
        return True
    has_members = any(r.table in graph.people and not r.is_unique for r in graph.incoming[table])
    return has_members and table not in graph.people and noun(table) not in nouns.ALWAYS_PEOPLE


def _is_clientele(graph: Graph, reference: Reference) -> bool:
    """People who are an organisation's records. One who signs in has an export of their own."""
    signs_in = people.has_password(reference.table) or any(
        other.target in graph.people and noun(other.target) in nouns.LOGIN and other.is_unique
        for other in graph.references[reference.table]
    )
    return noun(reference.table) in lexicon.CLIENTELE and _is_plain(reference) and not signs_in


def _is_plain(reference: Reference) -> bool:
    return role(reference) is Role.PLAIN and not (reference.doubt or reference.type_column)


def _is_same_person(graph: Graph, reference: Reference, other: Relation) -> bool:
    table, target = reference.table, reference.target
    if not _is_plain(reference) or nouns.THIRD_PARTY.intersection(table_words(other.name.name)):
        return False
    if reference.is_unique:
        has_a_rival = any(
            rival is not reference and rival.target is target and role(rival) is Role.PLAIN
            for rival in graph.references[table]
            if rival.basis <= reference.basis or not rival.doubt
        )
        is_login = noun(target) in nouns.LOGIN or reference.columns == table.primary_key
        is_a_person = noun(other) == "profile" or (other in graph.people and is_login)
        return is_a_person and not has_a_rival
    # One holds the sign-in and the other the public face. A tenant's members have both.
    return (
        not (reference.columns[1:] or reference.as_text or qualifier(reference))
        and {table, target} <= graph.people
        and noun(table) == "user"
        and noun(target) in nouns.LOGIN
        and (people.has_handle(target) or noun(target) in ("person", "profile"))
        and not (people.has_handle(table) or people.has_name(table))
    )
