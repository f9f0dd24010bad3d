"""A reference from one table to another, and what its column's name says."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.people import PERSON_NOUNS
from provibr.schema.references.words import words

ROLE_WORDS = nouns.AUTHOR | nouns.RECIPIENT | nouns.ACTOR | nouns.TARGET | PERSON_NOUNS | {"owner"}
ROLE_WORDS -= nouns.ALSO_A_THING
_MEANINGFUL = ROLE_WORDS | PERSON_NOUNS | nouns.AUTHOR | nouns.RECIPIENT | nouns.TARGET

_DID = "|".join(sorted(nouns.ACTOR | nouns.ENDS))
# As `relateduserid`, `useridfrom` and `usermodified`.
_GLUED_USER = re.compile(rf"([a-z]*?)(user)(?:id([a-z]*)|({_DID}))")


class Basis(IntEnum):
    """What shows that a reference exists, best first. Where two compete, this order decides."""

    KEY = 0
    ROWS = 1
    NAME = 2


_HOW = {
    Basis.KEY: "is a foreign key to",
    Basis.ROWS: "refers, by its values, to",
    Basis.NAME: "refers, by its name, to",
}


@dataclass(frozen=True, eq=False)
class Reference:
    table: Relation
    columns: tuple[str, ...]
    target: Relation
    target_columns: tuple[str, ...]
    basis: Basis = Basis.NAME
    # Why the columns may not refer to the target at all.
    doubt: str | None = None
    as_text: bool = False
    is_array: bool = False
    type_column: str | None = None
    # What the type column holds for the target, or else what its row in `type_table` spells.
    type_values: tuple[str, ...] = ()
    type_table: Relation | None = None
    # In a history table: to the row of which this is an old version, or to whoever changed it.
    is_original: bool = False
    is_editor: bool = False

    @property
    def declared(self) -> bool:
        return self.basis is Basis.KEY

    @property
    def column(self) -> str:
        """The column that names it. In a composite key the others are mostly a tenant."""
        pairs = list(zip(self.columns, self.target_columns, strict=True))
        return next((own for own, theirs in pairs[::-1] if own != theirs), self.columns[-1])

    @property
    def is_unique(self) -> bool:
        return not self.type_column and any(
            set(key) <= set(self.columns) for key in self.table.unique_keys
        )

    @property
    def evidence(self) -> str:
        columns = ", ".join(self.columns)
        if self.is_original:
            return f"{columns} says of which row of {self.target.name} it is an old version"
        if self.type_column:
            names = "names" if self.basis is Basis.ROWS else "can name"
            return f"{columns} is polymorphic, and {self.type_column} {names} {self.target.name}"
        return f"{columns} {_HOW[self.basis]} {self.target.name}"


@cache
def stem(column: str) -> tuple[str, ...]:
    """A reference's name without its "id": `authorId` and `authorid` give ("author",)."""
    parts = [word for word in words(column) if word not in nouns.KEY and len(word) > 1]
    if parts and parts[-1] == "uid":
        parts[-1] = "user"
    elif len(words(column)) == 1 and parts and len(parts[0]) > 4:
        if glued := _GLUED_USER.fullmatch(parts[0]):
            return tuple(filter(None, glued.groups()))
        if parts[0].endswith("id"):
            return words(parts[0][:-2])
        if parts[0].endswith("edby"):
            return (parts[0][:-2], "by")
    return tuple(parts)


def is_a_code(column: str) -> bool:
    """As c17: what is left of it without its number is the same in every column."""
    is_plain = ROLE_WORDS.isdisjoint(words(column)) and not is_named_as_a_reference(column)
    return is_plain and bool(re.fullmatch(r"\D*\d+|[^\W\d]", column))


def is_named_as_a_reference(column: str) -> bool:
    parts = words(column)
    return bool(stem(column)) and (stem(column) != parts or parts[-1] == "by")


@cache
def _shared_prefix(columns: tuple[str, ...]) -> frozenset[str]:
    names = [words(column) for column in columns]
    is_shared = len(names) > 1 and all(len(n) > 1 and n[0] == names[0][0] for n in names)
    is_a_tag = is_shared and len(names[0][0]) <= 4 and names[0][0] not in _MEANINGFUL
    return frozenset(names[0][:1] if is_a_tag else ())


def column_prefix(table: Relation) -> frozenset[str]:
    """The tag that every column starts with, if any: {"wl"} for `wl_user` and `wl_title`."""
    return _shared_prefix(tuple(table.columns))


def is_a_deed(reference: Reference) -> bool:
    """Like `updated_by`: someone acted on the row, which does not make it theirs."""
    return reference.is_editor or not nouns.ACTOR.isdisjoint(stem(reference.column))
