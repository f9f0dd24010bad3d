"""Doubts about a row that the subject's rows refer to, such as an address."""

from provibr.adopt import lexicon
from provibr.adopt.draft.doubts.cast import Cast
from provibr.adopt.draft.roles import (
    Role,
    qualifier,
    role,
)
from provibr.schema.references import nouns, people
from provibr.schema.references.people import noun
from provibr.schema.references.reference import Reference


class Upward:
    def __init__(self, cast: Cast) -> None:
        self._cast = cast

    def firm(self, reference: Reference) -> str | None:
        parent = reference.target
        if reference.doubt:
            return reference.doubt
        if parent in self._cast.people:
            return "that may be another person"
        for other in self._cast.person_references(parent):
            if role(other) is not Role.ACTOR:
                return f"{other.column} may make that row someone else's"
        if qualifier(reference) & (people.PERSON_NOUNS | nouns.ORGANISATION):
            return "the name means someone else's"
        if reference.table not in self._cast.selves and role(reference) is Role.ACTOR:
            return f"the name means {Role.ACTOR.value}"
        if reference.table not in self._cast.selves and parent in self._cast.personal:
            return "that row may be someone else's"
        if noun(parent) in nouns.ORGANISATION:
            return "other people may share that row"
        return None

    def weak(self, reference: Reference) -> str | None:
        is_one_to_one = reference.is_unique and not qualifier(reference)
        is_part = is_one_to_one or noun(reference.target) in lexicon.PART_OF_A_PERSON
        if is_part and reference.table in self._cast.selves:
            return None
        return "other people may share that row"
