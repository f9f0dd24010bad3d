"""Picks the JSON lines in which `Finder` must look. It may pick too many, and never too few.

Every byte of an export passes through here, so it works on many lines at once, in few passes.
"""

import json
import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from provibr.archive.review.finder import (
    LONG_LETTERS,
    SHORT_LETTERS,
    Automaton,
    automaton,
    start_of,
)
from provibr.archive.review.spelling import (
    ASCII_GAPS,
    BREAK_IN_ROW,
    ESCAPE_SIGNS,
    fold,
    spellings,
    words,
)

# Beyond this many, one slow pass over the rows beats a quick one for each letter.
_MOST_REPLACEMENTS = 24

_ASCII = bytes(range(128))
_LOWER = bytes(range(256)).lower()
_GAPS = ASCII_GAPS.replace(b"\n", b"")
_SPACED = _LOWER.translate(bytes.maketrans(_GAPS, b" " * len(_GAPS)))
_GAP = re.compile(b"[%s]" % re.escape(ASCII_GAPS))
_JSON_ESCAPE = re.compile(
    rb"(\\(?:[\\nrtbf]|u[0-9a-fA-F]{4}(?:(?<=[dD][89abAB]..)\\u[dD][c-fC-F]..)?))"
)
# The text's own backslashes are set apart from those of JSON, as 1.
_ON_ONE_LINE = str.maketrans("\n\1\\", f"{BREAK_IN_ROW} \1")


class Sieve:
    def __init__(self, texts: Sequence[str]) -> None:
        folded = {text: each for text in texts if (each := words(text))}
        self._alphabet = set("".join(folded.values())) - {" "}
        self._own_bytes = {byte: bytes([byte]) for byte in "".join(self._alphabet).encode()}
        # What is in no text is in no match, and the automaton is slow enough to be spared it.
        self._unused = _ASCII.translate(None, b"\n" + (own := bytes(self._own_bytes)) + own.upper())
        self._words = {t: w for t, w in folded.items() if len(w) < LONG_LETTERS and " " not in w}
        self._others = [text for text in folded if text not in self._words]
        self._any = automaton({start_of(text) for text in folded}, is_for_rows=True)

    def suspects(self, lines: bytes) -> set[int]:
        """By their numbers."""
        found = set[int]()
        for form in _forms(lines) if self._alphabet else ():
            picked = _lines_with(self._any, self._letters(form))
            if picked and self._words:
                numbers, each = sorted(picked), form.split(b"\n")
                picked = {numbers[n] for n in self._closer(b"\n".join([each[n] for n in numbers]))}
            found |= picked
        return found

    def has_letters_in(self, line: bytes) -> bool:
        return any(_lines_with(self._any, self._letters(form)) for form in _forms(line))

    def _closer(self, lines: bytes) -> set[int]:
        """The letters of "Ted" or "Tom" are in most rows, but seldom as a word or as written."""
        others, short, written = self._closer_automata
        spaced = _replaced(lines, self._changes(lines)).translate(_SPACED)
        starts = (
            start
            for _, start, end in short.find_matches_as_indexes(spaced, overlapping=True)
            if end - start >= SHORT_LETTERS
            or not (spaced[start - 1 : start].isalnum() or spaced[end : end + 1].isalnum())
        )
        return (
            line_numbers(spaced, starts)
            | _lines_with(others, spaced.translate(None, b" "))
            | _lines_with(written, lines)
        )

    @cached_property
    def _closer_automata(self) -> tuple[Automaton, Automaton, Automaton]:
        # Of a text as it was written, the part that JSON leaves alone.
        parts = (_GAP.split(text.encode(errors="replace")) for text in self._words)
        return (
            automaton({start_of(text) for text in self._others}),
            automaton({word.encode() for word in self._words.values()}),
            automaton({max(each, key=len) for each in parts}),
        )

    def _changes(self, lines: bytes) -> dict[str, str]:
        """What `fold` makes of the letters beyond ASCII, where that can be part of a text."""
        beyond = b"" if lines.isascii() else lines.translate(None, _ASCII)
        return {
            letter: plain
            for letter in set(beyond.decode(errors="ignore"))
            if (plain := fold(letter)) != letter
            and not (plain.strip() and self._alphabet.isdisjoint(plain))
        }

    def _letters(self, lines: bytes) -> bytes:
        """Like `letters`, but it leaves line ends, and may garble what is in none of the texts.

        So most accents need no pass of their own: a letter's last byte becomes the plain letter,
        and its others go, unless some letter needs those bytes to become something else.
        """
        fates, rest = self._own_bytes, {}
        for letter, plain in sorted(self._changes(lines).items()):
            *first, last = letter.encode()
            packed = plain.replace(" ", "").encode()
            wanted = [*((byte, b"") for byte in first), (last, packed)]
            tried = dict(wanted) | fates
            if len(packed) <= 1 and all(tried[byte] == fate for byte, fate in wanted):
                fates = tried
            else:
                rest[letter] = plain
        table = bytearray(_LOWER)
        for byte, fate in fates.items():
            table[byte : byte + len(fate)] = fate
        gone = bytes(byte for byte, fate in fates.items() if not fate)
        return _replaced(lines, rest).translate(table, self._unused + gone)


def line_numbers(lines: bytes, places: Iterable[int]) -> set[int]:
    numbers, line, counted = set(), 0, 0
    for place in sorted(places):
        line, counted = line + lines.count(b"\n", counted, place), place
        numbers.add(line)
    return numbers


def _lines_with(texts: Automaton, lines: bytes) -> set[int]:
    return line_numbers(lines, (start for _, start, _ in texts.find_matches_as_indexes(lines)))


def _replaced(lines: bytes, changes: dict[str, str]) -> bytes:
    if len(changes) > _MOST_REPLACEMENTS:
        return lines.decode(errors="ignore").translate(str.maketrans(changes)).encode()
    for letter, plain in changes.items():
        lines = lines.replace(letter.encode(), plain.encode())
    return lines


def _forms(lines: bytes) -> Iterable[bytes]:
    """Without JSON's escapes that have letters, and then in the other spellings."""
    if b"\\" in lines:
        pieces = _JSON_ESCAPE.split(lines)
        pieces[1::2] = map(_unescaped, pieces[1::2])
        lines = b"".join(pieces)
    yield lines
    if any(sign in lines for sign in (b"\1", *ESCAPE_SIGNS)):
        text = lines.replace(b"\\", b"").replace(b"\1", b"\\").decode(errors="replace")
        for other in spellings(text):
            if other.text is not text:
                yield other.text.encode(errors="replace")


@lru_cache(maxsize=1024)
def _unescaped(escape: bytes) -> bytes:
    character: str = json.loads(b'"%s"' % escape)
    return character.translate(_ON_ONE_LINE).encode(errors="ignore")
