"""What the sampled values of one column are like."""

import re
from collections.abc import Iterable
from itertools import pairwise

from provibr.adopt.audit.forms import contacts_in, is_contact, secret_form
from provibr.adopt.sampling import VALUE_CHARACTERS
from provibr.formats.unreadable import Unreadable, unreadable
from provibr.schema.references import people
from provibr.schema.references.words import words
from provibr.schema.secrecy import secret_word
from provibr.schema.secret_words import BEYOND_DOUBT

_EMPTY = {"", "{}", "[]", "null", '""'}
_FEW = 50
_ENOUGH = 3
# A key in JSON, YAML, hstore, a query string, or what PHP serialises.
_KEY = re.compile(r"([^\W\d][\w-]{0,60})(?:\\?[\"']?\s*[:=]|\";)")
_SERIALISED = re.compile(r"""\[?\s*\{\s*["']|---\s|[aO]:\d+:["{]|<\?xml""")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NAME = re.compile(r"(?:[^\W\d]|[.:-])+\d?(?:[^\W\d]|[.:-])*")
_RUN = re.compile(r"[A-Za-z0-9+=_]{16,}")
# Kinds that people upload. A path to a page or to source code is no attachment.
_FILE = re.compile(
    r"[^/:\s][^:\n]*/[^:/\n]+\.(?:png|jpe?g|gif|webp|avif|heic|tiff?|svg|pdf|docx?|xlsx?|pptx?"
    r"|od[tsp]|rtf|txt|csv|zip|mp[34]|m4a|wav|ogg|webm|mov|gpx|eml)",
    re.IGNORECASE,
)
# The first item of an array or of a JSON list. The sample may have cut off the rest.
_FIRST_ITEM = re.compile(r'[{\[][{\[\s]*(?:"([^"]+)"|([^",{}\[\]]+))\s*[,}\]]')


class Profile:
    def __init__(self, cells: Iterable[str | None] = (), *, is_opaque: bool = False) -> None:
        filled = [cell for cell in cells if cell is not None and cell.strip() not in _EMPTY]
        values, self.filled = set(filled), len(filled)
        short, half = [value for value in values if len(value) <= 100], len(values) / 2
        is_unique = 0 < len(values) == len(filled)
        # Kept only to be matched with tables and keys.
        self.few = frozenset(sorted(short)[:_FEW])
        # The form of a secret that some value holds.
        self.secret = min(filter(None, map(secret_form, values)), default=None)
        self.unreadable = first_unreadable(values)
        self.is_files = sum(bool(_FILE.fullmatch(_first_item(value))) for value in values) > half

        addresses = [value for value in values if addresses_in(value)]
        self.has_addresses = bool(addresses)
        self.is_addresses = sum(map(is_contact, addresses)) > half
        self.lists_addresses = sum(is_contact(_first_item(text)) for text in addresses) > half
        is_varied = len(short) == len(values) > len(filled) / 2
        self.is_labels = is_varied and not (self.secret or addresses)
        self.is_full_names = sum(map(_is_a_full_name, short)) > half

        # Long values with no space, each of them different.
        is_words = is_unique and all(len(v) >= 12 and len(v.split()) == 1 for v in values)
        is_located = self.is_files or self.is_addresses or any("://" in value for value in values)
        self.is_unique_words = is_words and len(values) > 1
        self.is_random = is_words and not is_located and sum(map(_has_jumble, values)) > half
        self.is_uuids = is_unique and all(map(_UUID.fullmatch, values))
        self.is_unguessable_links = is_words and sum(map(_is_unguessable, values)) > half

        # Text that is really JSON, YAML or the like.
        self.is_serialised = sum(bool(_SERIALISED.match(value)) for value in values) > half
        # Of such text, or an opaque column: no secret, no contact, and no key that names either.
        may_be_plain = (is_opaque or self.is_serialised) and len(filled) >= _ENOUGH
        self.is_plain = may_be_plain and not self.secret and all(map(_is_plain, values))

        # Some value is a secret's name, as in the key column of a table of settings.
        names = [name for name in map(words, filter(_NAME.fullmatch, short)) if secret_word(name)]
        self.names_a_secret = bool(names)
        self.names_a_password = any(BEYOND_DOUBT.search(name[-1]) for name in names)


def addresses_in(text: str) -> set[str]:
    return {contact for contact in contacts_in(text) if "@" in contact} if "@" in text else set()


def _has_jumble(text: str) -> bool:
    """Letters and digits alternate, or the letter case does, more than in any word or number."""
    runs = ([(c.isdigit(), c.isupper()) for c in run] for run in _RUN.findall(text))
    return any(sum(a != b for a, b in pairwise(run)) > 0.3 * len(run) for run in runs)


def _is_unguessable(text: str) -> bool:
    return "://" in text and (_has_jumble(text) or bool(_UUID.search(text)))


def _is_plain(text: str) -> bool:
    if len(text) >= VALUE_CHARACTERS or contacts_in(text) or _has_jumble(text):
        return False
    return not any(
        secret_word(words(key)) or people.identifies(key) or people.names_a_role(key)
        for key in set(_KEY.findall(text))
    )


def _first_item(text: str) -> str:
    item = _FIRST_ITEM.match(text)
    return (item[1] or item[2]) if item else text


def _is_a_full_name(text: str) -> bool:
    return 2 <= len(text.split()) <= 3 and text.istitle() and not any(map(str.isdigit, text))


def first_unreadable(values: Iterable[str]) -> Unreadable | None:
    return min(filter(None, map(unreadable, values)), default=None)
