"""What a link's name says of the person that it points at."""

from enum import Enum

from provibr.source.links import nouns
from provibr.source.links.graph import Link, column_prefix, stem
from provibr.source.links.people import noun
from provibr.source.links.words import table_words


class Role(Enum):
    PLAIN = "the one whose row it is"
    OWNER = "its owner"
    AUTHOR = "its author"
    RECIPIENT = "its recipient"
    ACTOR = "someone who acted on the row"
    TARGET = "someone the row is aimed at, or has some other part in it"
    THING = "what the row is attached to"


def qualifier(link: Link) -> set[str]:
    """What the link's name has beyond its target's: {"billing"} in `billing_address_id`."""
    name, target = stem(link.column), table_words(link.target.name.name)
    key = link.target_columns[link.columns.index(link.column)]
    if name == stem(key) or "".join(target).endswith("".join(name)):
        return set()
    return set(name) - set(target) - set(stem(key)) - column_prefix(link.table)


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def role(link: Link) -> Role:
    extra = qualifier(link) - nouns.LOGIN
    if not extra:
        names_its_target = {noun(link.target), *nouns.LOGIN}.intersection(stem(link.column))
        return Role.THING if link.type_column and not names_its_target else Role.PLAIN
    if extra & nouns.ACTOR:
        return Role.ACTOR
    if extra & nouns.TARGET:
        return Role.TARGET
    if extra <= nouns.SERVED or extra == {"employee"}:
        return Role.PLAIN
    # As in post_author. Without a role word it may be the other party: friends.friend_id.
    telling = extra - {noun(link.table)} or extra
    if telling <= nouns.OWNER and telling != {"resource"}:
        return Role.OWNER
    if telling <= nouns.AUTHOR and not (link.type_column and telling == {"source"}):
        return Role.AUTHOR
    if telling <= nouns.RECIPIENT:
        return Role.RECIPIENT
    if extra & nouns.STAFF:
        return Role.ACTOR
    if link.type_column:
        return Role.THING
    if len(extra) == 1 and _abbreviates(min(extra), noun(link.target)):
        return Role.PLAIN
    return Role.TARGET


def standing(link: Link) -> int:
    """Higher for one who is served than for a mere user, and for a user than for staff."""
    for called in (set(stem(link.column)), set(table_words(link.target.name.name))):
        if called & nouns.STAFF:
            return 0
        if called & nouns.SERVED:
            return 2
    return 1
