"""Why rows that lead to the subject may still not be theirs. Each rule gives its evidence."""

from collections.abc import Collection
from functools import cached_property

from provibr.adopt.draft.roles import Role, qualifier, role, standing
from provibr.source.introspect import Relation
from provibr.source.links import nouns, people
from provibr.source.links.graph import Graph, Link, stem
from provibr.source.links.people import noun
from provibr.source.links.words import table_words, vocabulary, words

_OWNING = (Role.PLAIN, Role.OWNER, Role.AUTHOR)
_AIMED = vocabulary("viewed visited flagged banned rated liked")
_WRITERS = vocabulary("by author reviewer reporter writer staff agent")
_ONLOOKERS = vocabulary("by viewer visitor reporter flagger blocker")
_CREATOR = ({"creator"}, {"created", "by"})
_STAMPS = vocabulary("updated updater modified modifier")


def is_named_after(table: Relation, parent: Relation) -> bool:
    """As `invoice_line` is after `invoice`, and `shop_orderitem` after `shop_order`."""
    name, theirs = table_words(table.name.name), table_words(parent.name.name)
    return "".join(name).startswith("".join(theirs)) or name[0] == theirs[-1]


class Doubts:
    def __init__(self, graph: Graph, selves: Collection[Relation], organisation: bool) -> None:
        self._graph, self._selves, self._organisation = graph, selves, organisation
        self.people = graph.people | (set() if organisation else set(selves))
        self._shared: dict[Relation, str | None] = {}

    def person_links(self, table: Relation) -> list[Link]:
        return [
            link
            for link in self._graph.links[table]
            if link.target in self.people and not (link.type_column and _is_attachment(link))
        ]

    def _others(self, link: Link) -> list[Link]:
        return [other for other in self.person_links(link.table) if other.column != link.column]

    @cached_property
    def _personal(self) -> set[Relation]:
        """Tables whose rows belong to some person, however far away."""
        found = list(self.people)
        seen = set(found)
        for table in found:
            for link in self._graph.incoming[table]:
                is_audit = table in self.people and role(link) is Role.ACTOR
                if not (link.table in seen or link.type_column or is_audit):
                    seen.add(link.table)
                    found.append(link.table)
        return seen

    def direct(self, link: Link) -> str | None:
        """For a link to the subject itself."""
        table, part = link.table, role(link)
        if link.doubt:
            return link.doubt
        is_own_login = noun(table) in nouns.OWN_LOGIN and noun(link.target) == "user"
        if table in self.people and (self._organisation or not is_own_login):
            return "its rows are people in their own right"
        if part is Role.THING:
            return self._held_for_others(link)
        if not self._organisation and self._wrote_it(link):
            return self._about_people(link) or self._at_work(link)
        if part not in _OWNING and not (part is Role.RECIPIENT and noun(table) in nouns.INBOX):
            return f"the name means {part.value}"
        if self._organisation:
            return self._of_a_member(link)
        return self._about_people(link) or self._rival(link) or self._at_work(link)

    def _wrote_it(self, link: Link) -> bool:
        """The creator of a post is its author, unless the column is one of two audit stamps."""
        if noun(link.table) not in nouns.WRITING or qualifier(link) not in _CREATOR:
            return False
        return not any(
            role(other) in _OWNING or _STAMPS.intersection(stem(other.column))
            for other in self._others(link)
        )

    def _of_a_member(self, link: Link) -> str | None:
        for other in self._others(link):
            if role(other) in (Role.PLAIN, Role.RECIPIENT):
                return f"{other.column} makes each row a person's too"
        for other in self._graph.links[link.table]:
            if other is not link and other.target is link.target and role(other) in _OWNING:
                return f"{other.column} has as good a claim"
        return None

    def _about_people(self, link: Link) -> str | None:
        name = set(table_words(link.table.name.name)) - set(table_words(link.target.name.name))
        head, others = noun(link.table), self._others(link)
        if telling := name & nouns.BACK_OFFICE:
            return f"'{min(telling)}' suggests what staff record about people"
        if others and head in nouns.SANCTION:
            return f"with {others[0].column}, it is one person's verdict on another"
        if name & nouns.PRIVATE_LIST and head in people.PERSON_NOUNS | {"entry", "membership"}:
            return "it tells whose lists the subject is on"
        is_on_a_profile = "profile" in table_words(link.table.name.name)
        if is_on_a_profile and head in nouns.RESPONSE and "profile" in stem(link.column):
            return "others leave such rows on a profile"
        names_the_profile = any(
            "profile" in stem(column) for column in link.table.columns if column != link.column
        )
        is_ambiguous = role(link) is Role.PLAIN and not (others or names_the_profile)
        if is_on_a_profile and head in ("view", "visit") and is_ambiguous:
            return "it may be the one whose profile was seen"
        return None

    def _rival(self, link: Link) -> str | None:
        for other in self._others(link):
            if other.is_array:
                continue
            if role(link) is Role.PLAIN and _wrote_about(other, link):
                return f"{other.column} suggests that someone else wrote it about the subject"
            if self._competes(other, link):
                return f"{other.column} has as good a claim"
        for column in link.table.columns if role(link) is Role.PLAIN else ():
            if column != link.column and self._names_a_writer(link.table, column):
                return f"{column} suggests that someone else wrote it about the subject"
        return None

    def _names_a_writer(self, table: Relation, column: str) -> bool:
        """For a person who is given by name or address, or by an id that leads nowhere."""
        name, family = set(words(column)), self._graph.type_of(table, column).family
        if name & nouns.AFTERWARDS or words(column)[-1:] in (("type",), ("count",)):
            return False
        if noun(table) in nouns.JUDGEMENT and family == "text" and name & _WRITERS:
            return True
        is_unseen = noun(table) in nouns.UNSEEN or noun(table).endswith("block")
        return is_unseen and bool(name & _ONLOOKERS) and (family != "plain" or "ip" in name)

    def _competes(self, other: Link, link: Link) -> bool:
        part, theirs = role(link), role(other)
        if noun(link.table) == "notification" and (part, theirs) == (Role.AUTHOR, Role.RECIPIENT):
            return True
        if theirs is not Role.PLAIN:
            owns = theirs is Role.OWNER and standing(link) < 2
            return noun(link.table) not in nouns.INBOX and (theirs is part or owns)
        if other.doubt and other.as_text:
            return False
        if part is not Role.PLAIN or standing(link) < standing(other):
            return True
        # Of two links to the same person, the one to the subject's own table decides.
        is_nearer = link.target is next(iter(self._selves)) and other.target is not link.target
        return standing(link) == standing(other) and not (
            is_nearer and other.target in self._selves
        )

    def _at_work(self, link: Link) -> str | None:
        """What staff do for a customer is the customer's."""
        if standing(link) == 2:
            return None
        for other in self._graph.links[link.table]:
            if other.target in self.people or other.type_column:
                continue
            for served in self.person_links(other.target):
                is_theirs = role(served) is Role.PLAIN and standing(served) == 2
                at_work = standing(link) == 0 or served.target not in self._selves
                if is_theirs and at_work and not served.doubt:
                    return f"{other.column} leads to another person, by {served.column}"
        if standing(link) == 0:
            own = frozenset(table_words(link.target.name.name))
            for column in link.table.columns:
                if people.names_a_role(column, but=own):
                    return f"{column} is about another person"
        return None

    def _held_for_others(self, link: Link) -> str | None:
        table = link.table
        if table in self.people:
            return "its rows are people in their own right"
        for other in self._others(link):
            if not (self._organisation and role(other) is Role.ACTOR):
                return f"{other.column} refers to a person, who may be someone else"
        for column in table.columns:
            is_text = self._graph.type_of(table, column).family != "number"
            is_unlinked = stem(column)[-1:] in (("user",), ("by",), ("author",))
            if is_text and (people.identifies(column) or people.names_a_role(column)):
                return f"{column} may be someone else's"
            if is_unlinked and not self._organisation and column != link.column:
                return f"{column} refers to a person, who may be someone else"
        if noun(table) in nouns.RESPONSE | nouns.JUDGEMENT and not self._organisation:
            return f"a {noun(table)} often comes from someone else"
        return None

    def downward(self, link: Link) -> str | None:
        """For a link to a row that is the subject's."""
        table, parent = link.table, link.target
        if doubt := link.doubt or self._held_for_others(link) or self._is_shared(parent):
            return doubt
        is_part = is_named_after(table, parent)
        collects = noun(parent) in nouns.FILLED_BY_OTHERS and not self._organisation
        if collects and noun(table) not in nouns.STRUCTURE:
            return f"what is in a {noun(parent)} often comes from someone else"
        others = [
            other
            for other in self._graph.links[table]
            if other is not link and other.target is not table and other.target not in self.people
        ]
        # A declared key may be called anything, as long as the table is plainly a part.
        is_plain_part = is_part and link.declared and all(o.target is not parent for o in others)
        if (extra := qualifier(link)) and not is_plain_part:
            return f"'{min(extra)}' suggests that it only mentions that row"
        for other in others:
            if other.target in self._selves and not other.type_column:
                return f"{other.column} decides whose row it is"
            if is_part or other.type_column:
                continue
            if is_named_after(table, other.target):
                return f"it is a part of {other.target.name}"
            is_above = any(up.target is other.target for up in self._graph.links[parent])
            if other.target in self._personal and not is_above:
                return f"{other.column} may lead to someone else"
        if is_part:
            return None
        if noun(parent) in nouns.REFERENCE_DATA:
            return f"anyone's rows can use a {noun(parent)}"
        if others and not table.columns[link.column].not_null:
            return "the link is optional, and the table has others"
        return None

    def _is_shared(self, parent: Relation) -> str | None:
        if parent not in self._shared:
            self._shared[parent] = None if self._organisation else self._find_sharing(parent)
        return self._shared[parent]

    def _find_sharing(self, parent: Relation) -> str | None:
        if noun(parent) in nouns.ORGANISATION:
            return f"{parent.name} is shared with other people"
        for link in self._graph.incoming[parent]:
            gathers = noun(parent) in nouns.MEETING_PLACE or noun(link.table) in nouns.MEMBERSHIP
            joins = link.table in self.people or any(
                role(person) in _OWNING for person in self.person_links(link.table)
            )
            if gathers and joins and link.table is not parent:
                return f"{parent.name} is shared with other people, through {link.table.name}"
        return None

    def upward(self, link: Link) -> str | None:
        """For a link from the subject's own row."""
        parent = link.target
        if link.doubt:
            return link.doubt
        if parent in self.people:
            is_faceless = not (people.has_name(link.table) or people.has_contact(link.table))
            is_its_face = noun(parent) in ("partner", "party", "contact") and not qualifier(link)
            if is_faceless and is_its_face and people.has_handle(link.table):
                return None
            return "that may be another person"
        for other in self.person_links(parent):
            if role(other) is not Role.ACTOR:
                return f"{other.column} may make that row someone else's"
        if qualifier(link) & (people.PERSON_NOUNS | nouns.ORGANISATION):
            return "the name means someone else's"
        is_one_to_one = link.is_unique and not qualifier(link)
        if noun(parent) in nouns.PART_OF_A_PERSON or (
            is_one_to_one and noun(parent) not in nouns.ORGANISATION
        ):
            return None
        return "other people may share that row"


def _is_attachment(link: Link) -> bool:
    """A polymorphic pair that can point at anything, and so says nothing about people."""
    return role(link) in (Role.THING, Role.TARGET)


def _wrote_about(other: Link, link: Link) -> bool:
    """Whether the person in `other` made the row, and the one in `link` is only its topic."""
    head, part, name = noun(link.table), role(other), stem(other.column)
    if head in nouns.INBOX or nouns.AFTERWARDS.intersection(name):
        return False
    if part is Role.AUTHOR:
        return not (head in nouns.MEMBERSHIP and {"inviter", "referrer"}.intersection(name))
    if head in nouns.JUDGEMENT:
        if part is Role.TARGET:
            # A role that we do not know may be the writer's.
            is_known = nouns.TARGET.intersection(name) or name[0].endswith(("ed", "ee"))
            return not (is_known or other.doubt or "original" in name or "reply" in name)
        return part is Role.ACTOR or (part is Role.PLAIN and standing(other) < standing(link))
    # As blocked_by in a table of blocks.
    is_aimed = part is Role.ACTOR and name[0] in nouns.TARGET | _AIMED
    return is_aimed and any(word[:3] == name[0][:3] for word in table_words(link.table.name.name))
