"""Finds the secrets in an exported row: by their value, by their form, or by a name beside them."""

from collections.abc import Mapping

from provibr.adopt.audit.forms import secret_form
from provibr.adopt.audit.labels import Labels
from provibr.adopt.audit.readings import readings
from provibr.adopt.audit.scope import VALUE_CHARACTERS
from provibr.adopt.audit.withheld import Secrets, places_of
from provibr.formats.unreadable import unreadable

_LABELLED = "what looks like a password or token"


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
