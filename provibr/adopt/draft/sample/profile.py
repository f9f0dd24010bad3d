"""What the sampled values of one column are like."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from provibr.adopt.audit.forms import contacts_in, is_contact, secret_form
from provibr.adopt.audit.scope import VALUE_CHARACTERS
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


@dataclass(frozen=True)
class Profile:
    """The default describes a column of which nothing was seen."""

    filled: int = 0
    # The form of a secret that some value holds.
    secret: str | None = None
    unreadable: Unreadable | None = None
    # Long values with no space, each of them different.
    is_unique_words: bool = False
    is_random: bool = False
    is_uuids: bool = False
    # Web addresses with a random part, each of them different.
    is_unguessable_references: bool = False
    # Text that is really JSON, YAML or the like.
    is_serialised: bool = False
    # Of such text, or an opaque column: no secret, no contact, and no key that names either.
    is_plain: bool = False
    # Some value is a secret's name, as in the key column of a table of settings.
    names_a_secret: bool = False
    names_a_password: bool = False
    has_addresses: bool = False
    is_addresses: bool = False
    lists_addresses: bool = False
    is_files: bool = False
    is_labels: bool = False
    is_full_names: bool = False
    # Kept only to be matched with tables and keys.
    few: frozenset[str] = frozenset()


def addresses_in(text: str) -> set[str]:
    return {contact for contact in contacts_in(text) if "@" in contact} if "@" in text else set()


def _is_jumbled(run: str) -> bool:
    """Letters and digits alternate, or the letter case does, more than in any word or number."""
    sorts = [(c.isdigit(), c.isupper()) for c in run]
    return sum(a != b for a, b in pairwise(sorts)) > 0.3 * len(run)


def _has_jumble(text: str) -> bool:
    return any(map(_is_jumbled, _RUN.findall(text)))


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


def profile(cells: list[str | None], *, is_opaque: bool) -> Profile:
    filled = [cell for cell in cells if cell is not None and cell.strip() not in _EMPTY]
    if not filled:
        return Profile()
    values = set(filled)
    half = len(values) / 2
    secret = min(filter(None, map(secret_form, values)), default=None)
    is_unique = len(values) == len(filled)
    is_words = is_unique and all(len(value) >= 12 and len(value.split()) == 1 for value in values)
    is_files = sum(bool(_FILE.fullmatch(_first_item(value))) for value in values) > half
    addresses = [value for value in values if addresses_in(value)]
    is_addresses = sum(map(is_contact, addresses)) > half
    is_located = is_files or is_addresses or any("://" in value for value in values)
    is_serialised = sum(bool(_SERIALISED.match(value)) for value in values) > half
    may_be_plain = (is_opaque or is_serialised) and len(filled) >= _ENOUGH and not secret
    short = [value for value in values if len(value) <= 100]
    names = [words(value) for value in short if _NAME.fullmatch(value)]
    names = [name for name in names if secret_word(name)]
    return Profile(
        filled=len(filled),
        secret=secret,
        unreadable=first_unreadable(values),
        is_unique_words=is_words and len(values) > 1,
        is_random=is_words and not is_located and sum(map(_has_jumble, values)) > half,
        is_uuids=is_unique and all(map(_UUID.fullmatch, values)),
        is_unguessable_references=is_words and sum(map(_is_unguessable, values)) > half,
        is_serialised=is_serialised,
        is_plain=may_be_plain and all(map(_is_plain, values)),
        names_a_secret=bool(names),
        names_a_password=any(BEYOND_DOUBT.search(name[-1]) for name in names),
        has_addresses=bool(addresses),
        is_addresses=is_addresses,
        lists_addresses=sum(is_contact(_first_item(text)) for text in addresses) > half,
        is_files=is_files,
        is_labels=len(short) == len(values) > len(filled) / 2 and not (secret or addresses),
        is_full_names=sum(map(_is_a_full_name, short)) > half,
        few=frozenset(sorted(short)[:_FEW]),
    )
