"""What a reference's name says of the person that it points at."""

from enum import Enum

from provibr.adopt import lexicon
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.people import PERSON_NOUNS, noun
from provibr.schema.references.reference import Reference, column_prefix, is_a_code, stem
from provibr.schema.references.words import is_same_word, table_words, unglue


class Role(Enum):
    PLAIN = "the one whose row it is"
    OWNER = "its owner"
    AUTHOR = "its author"
    RECIPIENT = "its recipient"
    ACTOR = "someone who acted on the row"
    TARGET = "someone the row is aimed at, or has some other part in it"
    THING = "what the row is attached to"


OWNING = (Role.PLAIN, Role.OWNER, Role.AUTHOR)
_KNOWN = PERSON_NOUNS | nouns.TARGET | nouns.AUTHOR | nouns.RECIPIENT | lexicon.AFTERWARDS


def qualifier(reference: Reference) -> set[str]:
    """What the reference's name has beyond its target's: {"billing"} in `billing_address_id`."""
    name, target = stem(reference.column), table_words(reference.target.name.name)
    key = reference.target_columns[reference.columns.index(reference.column)]
    if is_a_code(reference.column) and reference.column != key and name in ((), stem(key)):
        return {reference.column}
    if name == stem(key) or "".join(target).endswith("".join(name)):
        return set()
    extra = set(name) - set(stem(key)) - column_prefix(reference.table)
    return {word for word in extra if not any(is_same_word(word, known) for known in target)}


def role(reference: Reference) -> Role:
    if reference.is_editor:
        return Role.ACTOR
    extra = qualifier(reference) - nouns.LOGIN
    if not extra:
        names_its_target = {noun(reference.target), *nouns.LOGIN} & {*stem(reference.column)}
        return Role.THING if reference.type_column and not names_its_target else Role.PLAIN
    if extra & nouns.ACTOR:
        return Role.ACTOR
    if extra & nouns.TARGET:
        return Role.TARGET
    if extra <= nouns.SERVED or extra == {"employee"}:
        return Role.PLAIN
    # As in post_author. Without a role word it may be the other party: friends.friend_id.
    telling = extra - {noun(reference.table)} or extra
    if telling <= lexicon.OWNER and telling != {"resource"}:
        return Role.OWNER
    if telling <= nouns.AUTHOR and not (reference.type_column and telling == {"source"}):
        return Role.AUTHOR
    if telling <= nouns.RECIPIENT:
        return Role.RECIPIENT
    if extra & nouns.STAFF:
        return Role.ACTOR
    return Role.THING if reference.type_column else Role.TARGET


def says_nothing(reference: Reference) -> bool:
    """Whether the name is in no list, as a name in another language is."""
    return role(reference) is Role.TARGET and _KNOWN.isdisjoint(qualifier(reference))


def standing(reference: Reference) -> int:
    """Higher for one who is served than for a mere user, and for a user than for staff."""
    for called in (set(stem(reference.column)), set(table_words(reference.target.name.name))):
        if called & nouns.STAFF:
            return 0
        if called & nouns.SERVED:
            return 2
    return 1


def operation(table: Relation) -> set[str]:
    """The words in its name that suggest an operator's work on other people's data."""
    *first, last = table_words(table.name.name)
    name = {*first, *unglue(last, lexicon.OPERATION)}
    return name & lexicon.OPERATION | {last} & lexicon.OPERATION_AT_THE_END
