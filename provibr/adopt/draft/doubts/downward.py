"""Doubts about a reference to a row that is the subject's, as from a line to its order."""

from provibr.adopt import lexicon
from provibr.adopt.draft.doubts.cast import Cast
from provibr.adopt.draft.doubts.operators import audit_evidence
from provibr.adopt.draft.roles import (
    OWNING,
    Role,
    qualifier,
    role,
)
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference, stem
from provibr.schema.references.words import table_words


def is_named_after(table: Relation, parent: Relation) -> bool:
    """As `invoice_line` is after `invoice`, and `shop_orderitem` after `shop_order`."""
    name, theirs = table_words(table.name.name), table_words(parent.name.name)
    return name != theirs and ("".join(name).startswith("".join(theirs)) or name[0] == theirs[-1])


def held_for_others(
    cast: Cast, reference: Reference, beside: Reference | None = None
) -> str | None:
    """`beside` is a reference that is empty in the rows in question."""
    table = reference.table
    if table in cast.people:
        return "its rows are people in their own right"
    for other in cast.others(reference):
        is_own_staff = cast.is_organisation and role(other) is Role.ACTOR
        is_the_supplier = noun(table) in lexicon.LINE and noun(other.target) in lexicon.SUPPLIER
        if not (other is beside or is_own_staff or is_the_supplier):
            return f"{other.column} refers to a person, who may be someone else"
    for column in table.columns:
        if beside and column == beside.column:
            continue
        is_text = cast.graph.type_of(table, column).family != "number"
        is_unlinked = stem(column)[-1:] in (("user",), ("by",), ("author",))
        # A row's one and only part is theirs whomever else it names. That column is held back.
        has_a_role = people.names_a_role(column) and not (beside and reference.is_unique)
        has_a_role &= lexicon.SUPPLIER.isdisjoint(stem(column))
        if is_text and (people.identifies(column) or has_a_role):
            return f"{column} may be someone else's"
        if is_unlinked and not cast.is_organisation and column != reference.column:
            return f"{column} refers to a person, who may be someone else"
    if noun(table) in nouns.RESPONSE | nouns.JUDGEMENT and not cast.is_organisation:
        return f"a {noun(table)} often comes from someone else"
    return None


class Downward:
    def __init__(self, cast: Cast) -> None:
        self._cast, self._graph = cast, cast.graph
        self._shared: dict[Relation, str | None] = {}

    def _others(self, reference: Reference) -> list[Reference]:
        return [
            other
            for other in self._graph.references[reference.table]
            if other is not reference
            and other.target not in (reference.table, reference.type_table)
            if other.target not in self._cast.people
        ]

    def firm(self, reference: Reference, beside: Reference | None = None) -> str | None:
        table, parent = reference.table, reference.target
        if (
            doubt := reference.doubt
            or held_for_others(self._cast, reference, beside)
            or self._is_shared(parent)
        ):
            return doubt
        is_its_own_log = reference.type_column or is_named_after(table, parent)
        if not (is_its_own_log or self._cast.is_organisation) and (
            doubt := audit_evidence(self._graph, table)
        ):
            return doubt
        collects = noun(parent) in nouns.FILLED_BY_OTHERS | lexicon.ON_SHOW
        if collects and not self._cast.is_organisation:
            return f"what is in a {noun(parent)} often comes from someone else"
        if reference.type_column and role(reference) in (Role.TARGET, Role.ACTOR):
            return "the name suggests that it only mentions that row"
        others = self._others(reference)
        for other in others:
            if other.target in self._cast.selves and not other.type_column and other is not beside:
                return f"{other.column} decides whose row it is"
        if noun(parent) in lexicon.REFERENCE_DATA and not is_named_after(table, parent):
            return f"anyone's rows can use a {noun(parent)}"
        return None

    def weak(self, reference: Reference) -> str | None:
        table, parent = reference.table, reference.target
        others = [other for other in self._others(reference) if other.column != reference.column]
        is_part = is_named_after(table, parent)
        # A declared key may be called anything, as long as the table is plainly a part.
        is_plain_part = (
            is_part and reference.declared and all(o.target is not parent for o in others)
        )
        if (extra := qualifier(reference)) and not (is_plain_part or reference.type_column):
            return f"'{min(extra)}' suggests that it only mentions that row"
        for other in others:
            if other.type_column:
                continue
            if not is_part and is_named_after(table, other.target):
                return f"it is a part of {other.target.name}"
            is_above = any(up.target is other.target for up in self._graph.references[parent])
            is_settled = is_above or (is_part and reference.basis <= other.basis)
            if other.target in self._cast.personal and not is_settled:
                return f"{other.column} may lead to someone else"
        is_required = table.columns[reference.column].not_null or noun(table) in lexicon.LINE
        if others and not (is_part or reference.type_column or is_required):
            return "the reference is optional, and the table has others"
        return None

    def _is_shared(self, parent: Relation) -> str | None:
        if parent not in self._shared:
            self._shared[parent] = (
                None if self._cast.is_organisation else self._find_sharing(parent)
            )
        return self._shared[parent]

    def _find_sharing(self, parent: Relation) -> str | None:
        if noun(parent) in nouns.ORGANISATION:
            return f"{parent.name} is shared with other people"
        for reference in self._graph.incoming[parent]:
            gathers = (
                noun(parent) in lexicon.MEETING_PLACE or noun(reference.table) in lexicon.MEMBERSHIP
            )
            joins = reference.table in self._cast.people or any(
                role(person) in OWNING for person in self._cast.person_references(reference.table)
            )
            if gathers and joins and reference.table is not parent:
                return f"{parent.name} is shared with other people, through {reference.table.name}"
        return None
