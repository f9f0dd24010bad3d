"""Finds the secrets in an exported row: by their value, by their form, or by a name beside them."""

import re
from collections.abc import Iterable, Mapping

from provibr.adopt.audit.forms import SECRET_NAME, is_contact, is_token, secret_form
from provibr.adopt.audit.readings import readings
from provibr.adopt.audit.withheld import Secrets, places_of
from provibr.adopt.sampling import VALUE_CHARACTERS
from provibr.formats.unreadable import unreadable
from provibr.schema.references.words import vocabulary, words

# What may stand between a name and its value: the two sides of a change, and marks of type.
_SIDES = vocabulary("old new before after from to previous prev current original value val")
_FILLERS = _SIDES | vocabulary("a i s b u n null nil none str string type char text field")
_LABELLED = "what looks like a password or token"
_MOST_WORDS = 12
_WORD = re.compile(r"""[^\s"',;:=<>{}\[\]()&|]+""")
# Every serialisation ends a name with one of these. In prose, a word follows instead.
_ENDS_A_NAME = r"""(?=["']* ?[:=;>]|["']+[ ,])"""
_IS_A_NAME = re.compile(r"""["']* ?(?::|=[^=\s"',;&}\]])""")
_PASSWORD = re.compile(r"(?![*•]|\d{4}-\d\d-)(?=.*[^\W\d])(?=.*[\d!#$%*?@^]).{6,}")


class Labels:
    def __init__(self, columns: Iterable[str] = ()) -> None:
        """`columns` are secret too, beside the names that are so in any application."""
        names = "|".join([SECRET_NAME, *(rf"\b{re.escape(column)}" for column in columns)])
        self._name = re.compile(rf"(?:{names})(?:_?(?:digest|hash))?{_ENDS_A_NAME}", re.IGNORECASE)

    def in_text(self, text: str) -> bool:
        """No parser is needed: JSON, YAML, PHP, hstore and XML differ only in punctuation."""
        return any(
            _leads_to_a_secret(name[0], text[name.end() : name.end() + 400])
            for name in self._name.finditer(text)
        )

    def in_row(self, cells: Mapping[str, str]) -> set[str]:
        """The columns with a secret, where a row is one field's old and new value."""
        sides = [column for column in cells if _SIDES.intersection(words(column))]
        fields = [text for text in cells.values() if sides and len(text) < 100 and " " not in text]
        return {
            column
            for field in fields
            if self._name.search(f"{field}=")
            for column in sides
            if _leads_to_a_secret(field, f"={cells[column][:400]}")
        }


def _leads_to_a_secret(name: str, rest: str) -> bool:
    # In a list of names, the next name is no password.
    is_assigned = not rest.lstrip("\"'").startswith(",")
    for match in list(_WORD.finditer(rest))[:_MOST_WORDS]:
        word = match[0]
        # A number is PHP's length of a string, or a place in a list.
        if _FILLERS.issuperset(words(word)) and not is_token(word):
            is_assigned |= not _SIDES.isdisjoint(words(word))
            continue
        if _IS_A_NAME.match(rest, match.end()) or is_contact(word):
            return False
        is_a_password = is_assigned and "passw" in name.lower() and _PASSWORD.fullmatch(word)
        return bool(is_a_password) or is_token(word)
    return False


def secrets_in(cells: Mapping[str, str], secrets: Secrets, labels: Labels) -> dict[str, set[str]]:
    """By column, the words for what it holds. They never quote it."""
    labelled = labels.in_row(cells)
    found = {
        column: _in_text(text, secrets, labels) or ({_LABELLED} if column in labelled else set())
        for column, text in cells.items()
    }
    return {column: what for column, what in found.items() if what}


def _in_text(text: str, secrets: Secrets, labels: Labels) -> set[str]:
    texts = list(readings(text))
    if places := {place for each in texts for place in places_of(secrets, each)}:
        return {f"the secret {place}" for place in places}
    # Such a value looks like a token, and has a finding of its own. What it spells still counts.
    if found := unreadable(text):
        texts = [] if found.sort == "encrypted" else texts[1:]
    texts = [each[:VALUE_CHARACTERS] for each in texts]
    if form := next(filter(None, map(secret_form, texts)), None):
        return {f"what looks like {form}"}
    return {_LABELLED} if any(map(labels.in_text, texts)) else set()
