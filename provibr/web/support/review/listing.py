"""The marked values as a page shows them: struck, highlighted, searched and a page at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from provibr.archive.review.contacts import contacts_in
from provibr.archive.review.dossier import Item
from provibr.archive.review.spelling import words
from provibr.archive.review.strikes import Strike, readable
from provibr.web.support.review.opening import Review

MOST_ITEMS = 500
_MOST_CHARACTERS = 1_000_000


class Piece(NamedTuple):
    text: str
    # "struck", "contact" or "".
    kind: str = ""


@dataclass
class Shown:
    item: Item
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
    return Shown(item, pieces, list(strikes), item["id"] in review.strikes.withheld)


def _highlighted(text: str, own: set[str]) -> Iterator[Piece]:
    at = 0
    for start, end, same in contacts_in(text):
        if same not in own:
            yield from (Piece(text[at:start]), Piece(text[start:end], "contact"))
            at = end
    yield Piece(text[at:])
