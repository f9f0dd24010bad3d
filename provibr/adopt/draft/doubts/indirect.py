"""Doubts about what hangs on the subject's rows, as a line on its order, and what they refer to."""

from provibr.adopt import lexicon
from provibr.adopt.draft.cast import Cast
from provibr.adopt.draft.roles import Role, qualifier, role
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference, stem
from provibr.schema.references.words import table_words, unglue, words


def firm(cast: Cast, reference: Reference, empty: str | None = None) -> str | None:
    """`empty` is a column that is null in the rows in question."""
    table, parent = reference.table, reference.target
    if doubt := held_for_others(cast, reference, empty):
        return doubt
    is_part = _is_named_after(table, parent)
    if reference.type_column and role(reference) in (Role.TARGET, Role.ACTOR):
        return "the name suggests that it only mentions that row"
    for other in _beside(cast, reference):
        if other.target in cast.selves and not other.type_column and other.column != empty:
            return f"{other.column} decides whose row it is"
    if noun(parent) in lexicon.REFERENCE_DATA and not is_part:
        return f"anyone's rows can use a {noun(parent)}"
    if cast.is_organisation:
        return None
    if noun(parent) in nouns.FILLED_BY_OTHERS | lexicon.ON_SHOW:
        return f"what is in a {noun(parent)} often comes from someone else"
    if (members := cast.members(parent)) or noun(parent) in nouns.ORGANISATION:
        through = f", through {members.name}" if members else ""
        return f"{parent.name} is shared with other people{through}"
    return None if is_part or reference.type_column else logs_any_table(cast, table)


def weak(cast: Cast, reference: Reference) -> str | None:
    table, parent = reference.table, reference.target
    others = [other for other in _beside(cast, reference) if other.column != reference.column]
    is_part = _is_named_after(table, parent)
    # A declared key may be called anything, as long as the table is plainly a part.
    is_plain_part = is_part and reference.declared and all(o.target is not parent for o in others)
    if (extra := qualifier(reference)) and not (is_plain_part or reference.type_column):
        return f"'{min(extra)}' suggests that it only mentions that row"
    above = {up.target for up in cast.graph.references[parent]}
    for other in [other for other in others if not other.type_column]:
        if not is_part and _is_named_after(table, other.target):
            return f"it is a part of {other.target.name}"
        is_settled = other.target in above or (is_part and reference.basis <= other.basis)
        if other.target in cast.personal and not is_settled:
            return f"{other.column} may lead to someone else"
    is_required = table.columns[reference.column].not_null or noun(table) in lexicon.LINE
    if others and not (is_part or reference.type_column or is_required):
        return "the reference is optional, and the table has others"
    return None


def _is_named_after(table: Relation, parent: Relation) -> bool:
    """As `invoice_line` is after `invoice`, and `shop_orderitem` after `shop_order`."""
    name, theirs = table_words(table.name.name), table_words(parent.name.name)
    return name != theirs and ("".join(name).startswith("".join(theirs)) or name[0] == theirs[-1])


def _beside(cast: Cast, reference: Reference) -> list[Reference]:
    """The table's other references to things."""
    return [
        other
        for other in cast.graph.references[reference.table]
        if other is not reference and other.target not in cast.people
        if other.target not in (reference.table, reference.type_table)
    ]


def held_for_others(cast: Cast, reference: Reference, empty: str | None = None) -> str | None:
    table = reference.table
    if table in cast.people:
        return "its rows are people in their own right"
    for other in cast.others(reference):
        is_own_staff = cast.is_organisation and role(other) is Role.ACTOR
        is_the_supplier = noun(table) in lexicon.LINE and noun(other.target) in lexicon.SUPPLIER
        if not (other.column == empty or is_own_staff or is_the_supplier):
            return f"{other.column} refers to a person, who may be someone else"
    for column in [column for column in table.columns if column != empty]:
        is_text = cast.graph.type_of(table, column).family != "number"
        is_unlinked = stem(column)[-1:] in (("user",), ("by",), ("author",))
        # A row's one and only part is theirs whomever else it names. That column is held back.
        has_a_role = people.names_a_role(column) and not (empty and reference.is_unique)
        has_a_role &= lexicon.SUPPLIER.isdisjoint(stem(column))
        if is_text and (people.identifies(column) or has_a_role):
            return f"{column} may be someone else's"
        if is_unlinked and not cast.is_organisation and column != reference.column:
            return f"{column} refers to a person, who may be someone else"
    if noun(table) in nouns.RESPONSE | nouns.JUDGEMENT and not cast.is_organisation:
        return f"a {noun(table)} often comes from someone else"
    return None


def logs_any_table(cast: Cast, table: Relation) -> str | None:
    """A log of changes repeats the rows that were changed, whoever's they are."""
    *first, last = table_words(table.name.name)
    is_a_log = lexicon.AUDIT.intersection((*first, *unglue(last, lexicon.AUDIT - {"log"})))
    pairs = [r for r in cast.graph.references[table] if r.type_column and role(r) is not Role.PLAIN]
    for column in table.columns if is_a_log and pairs else ():
        has_room = cast.graph.type_of(table, column).family in ("text", "opaque")
        if has_room and lexicon.COPY.intersection(words(column)):
            return f"it logs changes to any table, so {column} may be about someone else"
    return None


def against_parent(cast: Cast, reference: Reference) -> str | None:
    """The firm doubt about the row that is referred to."""
    parent, is_own = reference.target, reference.table in cast.selves
    if parent in cast.people:
        return "that may be another person"
    for other in cast.person_references(parent):
        if role(other) is not Role.ACTOR:
            return f"{other.column} may make that row someone else's"
    if qualifier(reference) & (people.PERSON_NOUNS | nouns.ORGANISATION):
        return "the name means someone else's"
    if not is_own and (parent in cast.personal or role(reference) is Role.ACTOR):
        return "that row may be someone else's"
    return "other people may share that row" if noun(parent) in nouns.ORGANISATION else None


def sharing(cast: Cast, reference: Reference) -> str | None:
    """The weak doubt about it."""
    is_one_to_one = reference.is_unique and not qualifier(reference)
    is_part = is_one_to_one or noun(reference.target) in lexicon.PART_OF_A_PERSON
    return None if is_part and reference.table in cast.selves else "other people may share that row"
