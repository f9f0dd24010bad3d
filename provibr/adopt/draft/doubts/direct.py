"""Doubts about a reference to the subject itself."""

from provibr.adopt import lexicon
from provibr.adopt.draft.cast import Cast
from provibr.adopt.draft.doubts.indirect import held_for_others, logs_any_table
from provibr.adopt.draft.roles import OWNING, Role, operation, role, says_nothing, standing
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Basis, Reference, stem
from provibr.schema.references.words import table_words, words


def firm(cast: Cast, reference: Reference) -> str | None:
    table, part = reference.table, role(reference)
    if table in cast.people:
        return "its rows are people in their own right"
    if not cast.is_organisation and (doubt := _about_others(cast, reference)):
        return doubt
    if part is Role.THING:
        guess = "no row shows that the type is ever the subject's"
        return guess if reference.basis is Basis.NAME else held_for_others(cast, reference)
    is_inbox = part is Role.RECIPIENT and noun(table) in lexicon.INBOX
    if not (part in OWNING or is_inbox or _is_unexplained(cast, reference)):
        return f"the name means {part.value}"
    if cast.is_organisation:
        return _of_a_member(cast, reference)
    return _rival(cast, reference) or _at_work(cast, reference)


def weak(cast: Cast, reference: Reference) -> str | None:
    if _is_unexplained(cast, reference):
        return "the name does not say whose row it is"
    peers = (other for other in cast.others(reference) if _is_a_peer(cast, other, reference))
    return next((f"{other.column} has as good a claim" for other in peers), None)


def _is_unexplained(cast: Cast, reference: Reference) -> bool:
    """Its name says nothing, and no other column could be the subject's instead."""
    others = [r for r in cast.graph.references[reference.table] if r is not reference]
    has_a_rival = any(other.target in cast.selves and not other.type_column for other in others)
    return says_nothing(reference) and not has_a_rival


def _is_a_peer(cast: Cast, other: Reference, reference: Reference) -> bool:
    """Two sorts of people, and the names do not tell which of them is served."""
    is_unnamed = says_nothing(reference) and (says_nothing(other) or role(other) is Role.PLAIN)
    return (
        not (cast.is_organisation or other.is_array or (other.doubt and other.as_text))
        and other.target not in cast.selves
        and (is_unnamed or role(reference) is role(other) is Role.PLAIN)
        and standing(reference) == standing(other)
    )


def _of_a_member(cast: Cast, reference: Reference) -> str | None:
    # Who belongs to an organisation is a fact about the organisation too.
    for other in cast.others(reference) if noun(reference.table) != "membership" else ():
        if role(other) in (Role.PLAIN, Role.RECIPIENT):
            return f"{other.column} makes each row a person's too"
    for other in cast.graph.references[reference.table]:
        if other is not reference and other.target is reference.target and role(other) in OWNING:
            return f"{other.column} has as good a claim"
    return None


def _about_others(cast: Cast, reference: Reference) -> str | None:
    """A sign in the table's name that the subject only ran the rows, or is only their topic."""
    table, head = reference.table, noun(reference.table)
    name = set(whole := table_words(table.name.name))
    telling = operation(table) | name & lexicon.BACK_OFFICE - {*words(reference.target.name.name)}
    if whole[0] in lexicon.SHUT_OUT and head in lexicon.MEETING_PLACE | {"ip"}:
        telling.add(whole[0])
    if head == "report":
        telling |= lexicon.COMPUTED & people.column_words(table)
    if telling:
        return f"'{min(telling)}' suggests what staff do or record about other people"
    if name & lexicon.PRIVATE_LIST and head in people.PERSON_NOUNS | {"entry", "membership"}:
        return "it tells whose lists the subject is on"
    profiles = [column for column in table.columns if "profile" in stem(column)]
    is_its_owner = reference.column in profiles or not profiles
    if "profile" in name and head in nouns.RESPONSE and is_its_owner:
        return "others leave such rows on a profile"
    if head in lexicon.SANCTION and (others := cast.others(reference)):
        return f"with {others[0].column}, it is one person's verdict on another"
    is_a_remark = head in nouns.JUDGEMENT - lexicon.COMPLAINT
    for other in cast.graph.references[table] if is_a_remark else ():
        if not other.type_column and _holds_cases(cast, other.target):
            return f"it is a {head} on {other.target.name}, which are cases about other people"
    return logs_any_table(cast, table)


def _holds_cases(cast: Cast, table: Relation) -> bool:
    names = {word for each in cast.graph.references.get(table, ()) for word in words(each.column)}
    is_a_case = noun(table) not in people.PERSON_NOUNS | lexicon.WRITING
    return is_a_case and bool(names & lexicon.ACCUSED)


def _rival(cast: Cast, reference: Reference) -> str | None:
    table = reference.table
    others = [other for other in cast.others(reference) if not other.is_array]
    writers = [other.column for other in others if _wrote_about(other, reference)]
    writers += [c for c in table.columns if c != reference.column and _is_a_writer(cast, table, c)]
    if writers and role(reference) is Role.PLAIN:
        return f"{writers[0]} suggests that someone else wrote it about the subject"
    for other in others:
        if _competes(cast, other, reference) and not _is_a_peer(cast, other, reference):
            return f"{other.column} has as good a claim"
    return None


def _is_a_writer(cast: Cast, table: Relation, column: str) -> bool:
    """For a person who is given by name or address, or by an id that leads nowhere."""
    name, family = set(words(column)), cast.graph.type_of(table, column).family
    if name & lexicon.AFTERWARDS or words(column)[-1:] in (("type",), ("count",)):
        return False
    if noun(table) in nouns.JUDGEMENT and family == "text" and name & lexicon.WRITER:
        return True
    is_unseen = noun(table) in nouns.UNSEEN or noun(table).endswith("block")
    return is_unseen and bool(name & lexicon.ONLOOKER) and (family != "plain" or "ip" in name)


def _wrote_about(other: Reference, reference: Reference) -> bool:
    """Whether the person in `other` made the row, and the one in `reference` is only its topic."""
    head, part, name = noun(reference.table), role(other), stem(other.column)
    if head in lexicon.INBOX or lexicon.AFTERWARDS.intersection(name):
        return False
    if part is Role.AUTHOR:
        return not (head in lexicon.MEMBERSHIP and lexicon.ADMITTER.intersection(name))
    if head in nouns.JUDGEMENT:
        if part is Role.TARGET:
            # A role that we do not know may be the writer's.
            is_known = nouns.TARGET.intersection(name) or name[0].endswith(("ed", "ee"))
            return not (is_known or other.doubt or "original" in name or "reply" in name)
        return part is Role.ACTOR or (part is Role.PLAIN and standing(other) < standing(reference))
    # As blocked_by in a table of blocks.
    starts = {word[:3] for word in table_words(reference.table.name.name)}
    return part is Role.ACTOR and name[0] in nouns.TARGET | lexicon.AIMED and name[0][:3] in starts


def _competes(cast: Cast, other: Reference, reference: Reference) -> bool:
    part, theirs = role(reference), role(other)
    if theirs is not Role.PLAIN:
        if noun(reference.table) in lexicon.INBOX:
            return (part, theirs) == (Role.AUTHOR, Role.RECIPIENT)
        return theirs is part or (theirs is Role.OWNER and standing(reference) < 2)
    if other.doubt and other.as_text:
        return False
    # Of two references to the same person, the one to the subject's own table decides.
    is_nearer = reference.target is cast.root.table is not other.target
    is_nearer &= other.target in cast.selves
    return part is not Role.PLAIN or (standing(reference), is_nearer) <= (standing(other), False)


def _at_work(cast: Cast, reference: Reference) -> str | None:
    """What staff do for a customer is the customer's."""
    rank, own = standing(reference), frozenset(table_words(reference.target.name.name))
    for other in cast.graph.references[reference.table] if rank < 2 else ():
        is_a_thing = not (other.target in cast.people or other.type_column)
        for served in cast.person_references(other.target) if is_a_thing else ():
            is_theirs = role(served) is Role.PLAIN and standing(served) == 2 and not served.doubt
            if is_theirs and (rank == 0 or served.target not in cast.selves):
                return f"{other.column} leads to another person, by {served.column}"
    for column in reference.table.columns if rank == 0 else ():
        if people.names_a_role(column, but=own):
            return f"{column} is about another person"
    return None
