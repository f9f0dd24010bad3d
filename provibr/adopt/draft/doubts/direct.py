"""Doubts about a reference to the subject itself."""

from provibr.adopt import lexicon
from provibr.adopt.draft.doubts.cast import Cast
from provibr.adopt.draft.doubts.downward import held_for_others
from provibr.adopt.draft.doubts.operators import operator_evidence
from provibr.adopt.draft.roles import (
    OWNING,
    Role,
    role,
    says_nothing,
    standing,
)
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Basis, Reference, stem
from provibr.schema.references.words import table_words, words


class Direct:
    def __init__(self, cast: Cast) -> None:
        self._cast, self._graph = cast, cast.graph

    def firm(self, reference: Reference) -> str | None:
        table, part, cast = reference.table, role(reference), self._cast
        if reference.doubt:
            return reference.doubt
        is_own_login = noun(table) in lexicon.OWN_LOGIN and noun(reference.target) == "user"
        if table in cast.people and (cast.is_organisation or not is_own_login):
            if reference.is_original:
                return "no key confirms that"
            return "its rows are people in their own right"
        if not cast.is_organisation and (doubt := operator_evidence(self._graph, table)):
            return doubt
        if part is Role.THING:
            guess = "no row shows that the type is ever the subject's"
            return guess if reference.basis is Basis.NAME else held_for_others(cast, reference)
        is_inbox = part is Role.RECIPIENT and noun(table) in lexicon.INBOX
        if not (part in OWNING or is_inbox or self._is_unexplained(reference)):
            return f"the name means {part.value}"
        if cast.is_organisation:
            return self._of_a_member(reference)
        return self._about_people(reference) or self._rival(reference) or self._at_work(reference)

    def weak(self, reference: Reference) -> str | None:
        if self._is_unexplained(reference):
            return "the name does not say whose row it is"
        for other in self._cast.others(reference):
            if self._is_a_peer(other, reference):
                return f"{other.column} has as good a claim"
        return None

    def _is_unexplained(self, reference: Reference) -> bool:
        """Its name says nothing, and no other column could be the subject's instead."""
        return says_nothing(reference) and not any(
            other.target is reference.target or other.target in self._cast.selves
            for other in self._graph.references[reference.table]
            if other is not reference and not other.type_column
        )

    def _is_a_peer(self, other: Reference, reference: Reference) -> bool:
        """Two sorts of people, and the names do not tell which of them is served."""
        is_unnamed = says_nothing(reference) and (says_nothing(other) or role(other) is Role.PLAIN)
        return (
            not (self._cast.is_organisation or other.is_array or (other.doubt and other.as_text))
            and other.target not in self._cast.selves
            and (is_unnamed or role(reference) is role(other) is Role.PLAIN)
            and standing(reference) == standing(other)
        )

    def _of_a_member(self, reference: Reference) -> str | None:
        for other in self._cast.others(reference):
            # Who belongs to an organisation is a fact about the organisation too.
            if (
                role(other) in (Role.PLAIN, Role.RECIPIENT)
                and noun(reference.table) != "membership"
            ):
                return f"{other.column} makes each row a person's too"
        for other in self._graph.references[reference.table]:
            if (
                other is not reference
                and other.target is reference.target
                and role(other) in OWNING
            ):
                return f"{other.column} has as good a claim"
        return None

    def _about_people(self, reference: Reference) -> str | None:
        name = set(table_words(reference.table.name.name)) - set(
            table_words(reference.target.name.name)
        )
        head, others = noun(reference.table), self._cast.others(reference)
        if telling := name & lexicon.BACK_OFFICE:
            return f"'{min(telling)}' suggests what staff record about people"
        if others and head in lexicon.SANCTION:
            return f"with {others[0].column}, it is one person's verdict on another"
        if name & lexicon.PRIVATE_LIST and head in people.PERSON_NOUNS | {"entry", "membership"}:
            return "it tells whose lists the subject is on"
        is_on_a_profile = "profile" in table_words(reference.table.name.name)
        if is_on_a_profile and head in nouns.RESPONSE and "profile" in stem(reference.column):
            return "others leave such rows on a profile"
        names_the_profile = any(
            "profile" in stem(column)
            for column in reference.table.columns
            if column != reference.column
        )
        is_ambiguous = role(reference) is Role.PLAIN and not (others or names_the_profile)
        if is_on_a_profile and head in ("view", "visit") and is_ambiguous:
            return "it may be the one whose profile was seen"
        return None

    def _rival(self, reference: Reference) -> str | None:
        for other in self._cast.others(reference):
            if other.is_array:
                continue
            if role(reference) is Role.PLAIN and _wrote_about(other, reference):
                return f"{other.column} suggests that someone else wrote it about the subject"
            if self._competes(other, reference) and not self._is_a_peer(other, reference):
                return f"{other.column} has as good a claim"
        for column in reference.table.columns if role(reference) is Role.PLAIN else ():
            if column != reference.column and self._names_a_writer(reference.table, column):
                return f"{column} suggests that someone else wrote it about the subject"
        return None

    def _names_a_writer(self, table: Relation, column: str) -> bool:
        """For a person who is given by name or address, or by an id that leads nowhere."""
        name, family = set(words(column)), self._graph.type_of(table, column).family
        if name & lexicon.AFTERWARDS or words(column)[-1:] in (("type",), ("count",)):
            return False
        if noun(table) in nouns.JUDGEMENT and family == "text" and name & lexicon.WRITER:
            return True
        is_unseen = noun(table) in nouns.UNSEEN or noun(table).endswith("block")
        return is_unseen and bool(name & lexicon.ONLOOKER) and (family != "plain" or "ip" in name)

    def _competes(self, other: Reference, reference: Reference) -> bool:
        part, theirs = role(reference), role(other)
        if noun(reference.table) == "notification" and (part, theirs) == (
            Role.AUTHOR,
            Role.RECIPIENT,
        ):
            return True
        if theirs is not Role.PLAIN:
            owns = theirs is Role.OWNER and standing(reference) < 2
            return noun(reference.table) not in lexicon.INBOX and (theirs is part or owns)
        if other.doubt and other.as_text:
            return False
        if part is not Role.PLAIN or standing(reference) < standing(other):
            return True
        # Of two references to the same person, the one to the subject's own table decides.
        is_nearer = (
            reference.target is next(iter(self._cast.selves))
            and other.target is not reference.target
        )
        return standing(reference) == standing(other) and not (
            is_nearer and other.target in self._cast.selves
        )

    def _at_work(self, reference: Reference) -> str | None:
        """What staff do for a customer is the customer's."""
        if standing(reference) == 2:
            return None
        for other in self._graph.references[reference.table]:
            if other.target in self._cast.people or other.type_column:
                continue
            for served in self._cast.person_references(other.target):
                is_theirs = role(served) is Role.PLAIN and standing(served) == 2
                at_work = standing(reference) == 0 or served.target not in self._cast.selves
                if is_theirs and at_work and not served.doubt:
                    return f"{other.column} leads to another person, by {served.column}"
        if standing(reference) == 0:
            own = frozenset(table_words(reference.target.name.name))
            for column in reference.table.columns:
                if people.names_a_role(column, but=own):
                    return f"{column} is about another person"
        return None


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
    is_aimed = part is Role.ACTOR and name[0] in nouns.TARGET | lexicon.AIMED
    return is_aimed and any(
        word[:3] == name[0][:3] for word in table_words(reference.table.name.name)
    )
