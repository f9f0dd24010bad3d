"""Which tables hold people, and which columns tell who someone is."""

import re

from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.words import table_words, unglue, words

PERSON_NOUNS = nouns.LOGIN | nouns.SERVED | nouns.STAFF | nouns.THIRD_PARTY

_OWN_NAME = re.compile(r"(first|last|given|family|sur|fore|f|l) ?name|date of birth|birth ?\w*|dob")
_HANDLE = re.compile(r"user ?name|login|nick ?(name)?|handle|screen name")
_ANY_NAME = re.compile(r"((full|display|contact) ?)?name")
_REACH = re.compile(
    r"(.* )?(e ?mail|phone|telephone|mobile|ip)( ?address| ?number)?|user ?agent|sms? .*number"
)
_CONTACT = re.compile(r"((contact|primary) )?(e ?mail|phone|telephone|mobile)( address| number)?")
_OWN_ADDRESS = re.compile(r"((guest|contact|customer|buyer|billing|primary) )?e ?mail( address)?")
_SOMEONE = PERSON_NOUNS - nouns.LOGIN - {"host", "provider", "client", "agent", "parent"}
_SOMEONE |= nouns.AUTHOR - {"source"} | nouns.RECIPIENT | nouns.TARGET
_SOMEONE |= nouns.COPIED_IN
# Only endings that do no harm where they mislead: a transaction is no action.
_ENDINGS = (
    nouns.RESPONSE | nouns.JUDGEMENT | nouns.UNSEEN | nouns.FILLED_BY_OTHERS | {"address"}
) - {"ban", "order", "application"}


def noun(table: Relation) -> str:
    return unglue(table_words(table.name.name)[-1], _ENDINGS)[-1]


def column_words(table: Relation) -> set[str]:
    return {word for column in table.columns for word in words(column)}


def _has(table: Relation, *patterns: re.Pattern[str]) -> bool:
    names = [" ".join(words(column)) for column in table.columns]
    return any(pattern.fullmatch(name) for pattern in patterns for name in names)


def has_handle(table: Relation) -> bool:
    return _has(table, _HANDLE)


def has_name(table: Relation) -> bool:
    return _has(table, _OWN_NAME, _ANY_NAME)


def has_password(table: Relation) -> bool:
    return any("password" in words(column) for column in table.columns)


def has_contact(table: Relation) -> bool:
    return _has(table, _CONTACT)


def holds_people(table: Relation) -> bool:
    name, head = table_words(table.name.name), noun(table)
    if nouns.MACHINE.intersection(name) and head != "user":
        return False
    if nouns.ADDRESS_BOOK.intersection((*name, "".join(name[-2:]))) and has_contact(table):
        return True
    if head in nouns.ALWAYS_PEOPLE or (head.endswith("user") and has_contact(table)):
        return len(name) == 1 or _has(table, _OWN_NAME, _ANY_NAME, _HANDLE, _CONTACT)
    if head in nouns.LOGIN:
        return (has_contact(table) and has_password(table)) or _has(table, _OWN_NAME, _HANDLE)
    if head in nouns.THIRD_PARTY:
        return _has(table, _OWN_NAME, _ANY_NAME, _CONTACT)
    if head in PERSON_NOUNS:
        is_a_name_enough = head not in ("agent", "host", "provider", "worker", "operator")
        return _has(table, _OWN_NAME, _CONTACT) or (is_a_name_enough and has_name(table))
    return head not in nouns.MAY_REPEAT_THE_OWNERS_NAME and _has(table, _OWN_NAME)


def identifies(column: str) -> bool:
    """Whether the column tells who someone is, or how to reach them."""
    name = " ".join(words(column))
    return any(pattern.fullmatch(name) for pattern in (_OWN_NAME, _HANDLE, _REACH))


def names_a_role(column: str, but: frozenset[str] = frozenset()) -> bool:
    """Like `recipient`, `author_name` or `cc_addresses`: a person given as text, not by key."""
    parts = words(column)
    if len(parts) == 1:
        return parts[0] in _SOMEONE - but - nouns.TARGET - {"reference"}
    if parts[-1:] == ("number",) and parts[-2] in nouns.ON_THE_LINE - but:
        return True
    if parts and parts[-1] in {"author", "sender", "recipient", "reporter", "reviewer"} - but:
        return True
    return bool(parts and parts[-1] in nouns.DETAIL and (_SOMEONE - but).intersection(parts[:-1]))


def address_columns(table: Relation) -> list[str]:
    """The columns that are named as the address of whoever the row is about."""
    return [column for column in table.columns if _OWN_ADDRESS.fullmatch(" ".join(words(column)))]
