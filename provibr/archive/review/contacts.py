"""E-mail addresses and phone numbers in free text, for a reviewer to look at twice."""

import re
from collections.abc import Iterator

_CONTACT = re.compile(
    r"""
    (?<![\w.+%-]) [\w.+%'-]{1,64} @ [\w-]+ (?:\.[\w-]+)+
    | (?P<date> \d{4}-\d\d-\d\d (?:[T ][\d:.+]+)? | \d\d?[./]\d\d?[./]\d{4}\b(?![./-]\d) )
    | (?<![\w#/.,-]) (?P<phone> (?:\+|\(\+?)? \d (?: (?:\)\s?|\s?\(|[\s./-])? \d ){6,14} ) (?![\w@])
    """,
    re.VERBOSE,
)
# An order's number is rarely longer, and like an amount, it starts with neither + nor 0.
_MOST_PLAIN_DIGITS = 8
# The same number is written with and without its country's and its area's code.
_COMPARED_DIGITS = 7


def contacts_in(text: str) -> Iterator[tuple[int, int, str]]:
    """Start, end, and what is equal for two ways to write the same one."""
    for found in _CONTACT.finditer(text):
        if phone := found["phone"]:
            digits = re.sub(r"\D", "", phone)
            is_long = len(digits) > _MOST_PLAIN_DIGITS and phone[-3] != "."
            if phone[0] in "+(0" or is_long or phone[3] == "-":
                yield *found.span(), digits[-_COMPARED_DIGITS:]
        elif not found["date"]:
            yield *found.span(), found[0].lower()
