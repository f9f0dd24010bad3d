"""The marked values as a page shows them: struck, highlighted, searched and a page at a time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from provibr.archive.review.contacts import contacts_in
from provibr.archive.review.dossier import Item
from provibr.archive.review.spelling import words
from provibr.archive.review.strikes import MARK, Strike, Strikes, marked, readable
from provibr.web.support.review.opening import Review

MOST_ITEMS = 500
_MOST_CHARACTERS = 1_000_000
# Years that every time zone can show.
_DATE = re.compile(r"[1-8]\d{3}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?([+-]\d\d:\d\d|Z)?)?", re.ASCII)


class Piece(NamedTuple):
    text: str
    # "struck", "contact" or "".
    kind: str = ""


@dataclass
class Shown:
    item: Item
    # What tells its row from others, as it will be released.
    facts: list[str | datetime]
    version: str
    pieces: list[Piece]
    # The names of those that strike in it.
    strikes: list[str]
    is_withheld: bool

    def has(self, kind: str) -> bool:
        return any(piece.kind == kind for piece in self.pieces)


@dataclass
class Listing:
    items: list[Shown] = field(default_factory=list)
    # Where the next page starts.
    more: int | None = None


def listing(review: Review, start: int, search: str = "", only: str = "") -> Listing:
    found, room, sought = Listing(), _MOST_CHARACTERS, words(search) or search
    names = {strike: name for name, strike in review.by_name.items()}
    own = {*review.dossier.cover.own_contacts, (review.export["requester_email"] or "").lower()}
    for number, item in enumerate(review.dossier.items()):
        if number < start or (sought and not _mentions(item, sought)):
            continue
        shown = _shown(review, item, names, own)
        if (only == "struck" and not shown.strikes) or (
            only == "highlighted" and not shown.has("contact")
        ):
            continue
        if len(found.items) == MOST_ITEMS or room <= 0:
            found.more = number
            break
        found.items.append(shown)
        room -= len(item["value"])
    return found


def withhold_files(review: Review, found: Listing) -> None:
    """As the release will. It reads the files, so only the preview asks."""
    by_id = {shown.item["id"]: shown for shown in found.items if not shown.is_withheld}
    for item, content in review.dossier.contents([each.item for each in by_id.values()]):
        by_id[item["id"]].is_withheld = bool(review.strikes.in_file(content))


def in_wording(review: Review) -> set[Strike]:
    """Those whose text the archive also has in words that are not data, where it stays."""
    parts = review.strikes.parts(review.dossier.cover.wording)
    return {strike for part in parts for strike in part.strikes}


def in_no_value(review: Review, found: Listing) -> set[Strike]:
    """Those for the whole export that strike in no marked value, as a misspelt name would."""
    seen = {name for shown in found.items for name in shown.strikes}
    left = {each for name, each in review.by_name.items() if not each.item and name not in seen}
    values = (item["value"] for item in review.dossier.items())
    strikes = Strikes(left)
    sieve = strikes.sieve()
    while left and (some := list(islice(values, MOST_ITEMS))):
        for number in sieve.suspects("\n".join(some).encode(errors="backslashreplace")):
            left -= {each for part in strikes.parts_of_json(some[number]) for each in part.strikes}
    return left


def _fact(review: Review, text: str) -> str | datetime:
    """A label may hold a struck text, and a preview must not seem to release that."""
    if _DATE.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return marked(review.strikes.parts(text)).encode(errors="replace").decode()


def _mentions(item: Item, sought: str) -> bool:
    text = " ".join([*item["facts"], readable(item["value"])])
    return sought in words(text) or sought in text


def _shown(review: Review, item: Item, names: dict[Strike, str], own: set[str]) -> Shown:
    pieces, strikes = list[Piece](), dict[str, None]()
    for text, struck_by in review.strikes.parts_of_json(item["value"], item["id"]):
        # JSON can hold half a surrogate pair, which a page cannot.
        text = text.encode(errors="replace").decode()
        pieces += [Piece(text, "struck")] if struck_by else _highlighted(text, own)
        strikes |= dict.fromkeys(names[strike] for strike in struck_by)
    facts = [_fact(review, text) for text in item["facts"] if text]
    # The page's script draws a value again when this changes.
    version = " ".join([*strikes, *(str(str(fact).count(MARK)) for fact in facts)])
    return Shown(item, facts, version, pieces, list(strikes), item["id"] in review.strikes.withheld)


def _highlighted(text: str, own: set[str]) -> Iterator[Piece]:
    at = 0
    for start, end, same in contacts_in(text):
        if same not in own:
            yield from (Piece(text[at:start]), Piece(text[start:end], "contact"))
            at = end
    yield Piece(text[at:])
