"""Doubts about a row that the subject's rows refer to, such as an address."""

from provibr.adopt.draft.doubts.cast import Cast
from provibr.adopt.draft.roles import (
    Role,
    qualifier,
    role,
)
from provibr.source.links import nouns, people
from provibr.source.links.link import Link
from provibr.source.links.people import noun


class Upward:
    def __init__(self, cast: Cast) -> None:
        self._cast = cast

    def firm(self, link: Link) -> str | None:
        parent = link.target
        if link.doubt:
            return link.doubt
        if parent in self._cast.people:
            return None if self._is_its_face(link) else "that may be another person"
        for other in self._cast.person_links(parent):
            if role(other) is not Role.ACTOR:
                return f"{other.column} may make that row someone else's"
        if qualifier(link) & (people.PERSON_NOUNS | nouns.ORGANISATION):
            return "the name means someone else's"
        if link.table not in self._cast.selves and role(link) is Role.ACTOR:
            return f"the name means {Role.ACTOR.value}"
        if link.table not in self._cast.selves and parent in self._cast.personal:
            return "that row may be someone else's"
        if noun(parent) in nouns.ORGANISATION:
            return "other people may share that row"
        return None

    def weak(self, link: Link) -> str | None:
        is_one_to_one = link.is_unique and not qualifier(link)
        is_part = is_one_to_one or noun(link.target) in nouns.PART_OF_A_PERSON
        if self._is_its_face(link) or (is_part and link.table in self._cast.selves):
            return None
        return "other people may share that row"

    def _is_its_face(self, link: Link) -> bool:
        """The subject's row has only a sign-in, and the name is in the row that it refers to."""
        table = link.table
        return (
            table in self._cast.selves
            and link.target in self._cast.people
            and noun(link.target) in ("partner", "party", "contact")
            and people.has_handle(table)
            and not (qualifier(link) or people.has_name(table) or people.has_contact(table))
        )
