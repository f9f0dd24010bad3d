"""Finds any of many texts, however it is spelled: in a value, in rows, and in a file."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Protocol

from provibr.archive.review.spelling import (
    ASCII_GAPS,
    ESCAPE_SIGNS,
    LOWER_ASCII,
    Spelling,
    fold,
    spellings,
    words,
)

# "Ann" is not in "cannot", so inside a longer word a shorter text counts only as it was written.
_SHORT_LETTERS = 5
# "Rossi" is not in "across it". From this length on, spaces may be anywhere, as in a phone number.
_LONG_LETTERS = 8
# A shorter run of bytes would be in many a photo by chance.
_LEAST_BINARY_BYTES = 5
# The automaton knows each text by its start. This bounds its memory.
_START_BYTES = 24
# Beyond this many, one slow pass over the rows beats a quick one for each letter.
_MOST_REPLACEMENTS = 24
_WINDOW = 256 * 1024

_SPACES, _RUNS_OF_SPACES = re.compile(" +"), re.compile("  +")
_ASCII = bytes(range(128))
_GAPS_IN_LINES = ASCII_GAPS.replace(b"\n", b"")
_JSON_BACKSLASH = re.compile(rb"\\\\")
_JSON_GAP = re.compile(rb"\\[nrtbf]")
_JSON_LETTER = re.compile(rb"\\u([0-9a-fA-F]{4})(?:(?<=[dD][89abAB]..)\\u([0-9a-fA-F]{4}))?")
_ON_ONE_LINE = str.maketrans("\n\1\\", "  \1")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")


def letters(text: str) -> bytes:
    """All that counts of a text."""
    return fold(text).replace(" ", "").encode()


class _Automaton(Protocol):
    def find_matches_as_indexes(
        self, haystack: bytes, overlapping: bool = False
    ) -> list[tuple[int, int, int]]: ...


def _automaton(patterns: Iterable[bytes], *, is_quick: bool = False) -> _Automaton:
    # Only now, so that a process with nothing to review does not load it.
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    kind = Implementation.DFA if is_quick else Implementation.ContiguousNFA
    automaton: _Automaton = BytesAhoCorasick(list(patterns), implementation=kind)
    return automaton


class Finder:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts, self._words = texts, [words(text) for text in texts]
        self._alphabet = set("".join(self._words)) - {" "}
        by_start = defaultdict(list)
        for number, text in enumerate(self._words):
            if start := letters(text)[:_START_BYTES]:
                by_start[start].append(number)
        self._numbers = list(by_start.values())
        self._starts = _automaton(by_start, is_quick=True)

    def find(self, text: str) -> Iterator[tuple[int, int, int]]:
        """Start, end and the text's number. They may overlap, and repeat."""
        for spelling in spellings(text) if self._numbers else ():
            folded = spelling.folded()
            hits = self._starts.find_matches_as_indexes(
                folded.text.replace(" ", "").encode(), overlapping=True
            )
            if not (starts := {start for start, _, _ in hits}):
                continue
            spaced = folded.rewritten(_RUNS_OF_SPACES, lambda _: " ")
            packed = folded.rewritten(_SPACES, lambda _: "")
            for number in chain.from_iterable(self._numbers[start] for start in starts):
                yield from self._places(number, text, spaced, packed)

    def _places(
        self, number: int, text: str, spaced: Spelling, packed: Spelling
    ) -> Iterator[tuple[int, int, int]]:
        sought, written = self._words[number], self._texts[number]
        length, within = len(bare := sought.replace(" ", "")), spaced
        if length >= _LONG_LETTERS:
            sought, within = bare, packed
        at = -1
        while (at := within.text.find(sought, at + 1)) >= 0:
            start, end = within.original(at, after := at + len(sought))
            # The signs at the text's own ends go too, as the + of a phone number.
            exact = text.find(written, max(start + 1 - len(written), 0), start + len(written))
            if exact >= 0:
                yield min(exact, start), max(exact + len(written), end), number
            elif length >= _SHORT_LETTERS or not _is_inside_word(within.text, at, after):
                yield start, end, number

    def suspects(self, lines: bytes) -> set[int]:
        """The numbers of the JSON lines that `find` must look at. It costs no Python for a row."""
        if not self._numbers:
            return set()
        forms = [lines := _without_json_letters(lines)]
        if any(sign in lines for sign in (b"\1", *ESCAPE_SIGNS)):
            lines = lines.replace(b"\\", b"").replace(b"\1", b"\\")
            _, *others = spellings(lines.decode(errors="replace"))
            forms += [other.text.encode(errors="replace") for other in others]
        found = set()
        for form in map(self._letters_of_lines, forms):
            line = counted = 0
            for _, start, _ in self._starts.find_matches_as_indexes(form):
                line, counted = line + form.count(b"\n", counted, start), start
                found.add(line)
        return found

    def _letters_of_lines(self, lines: bytes) -> bytes:
        """Like `letters`, but it leaves line ends, and letters that are in none of the texts."""
        changes = {}
        for letter in set(lines.translate(None, _ASCII).decode(errors="ignore")):
            plain = fold(letter).replace(" ", "")
            if plain != letter and not (plain and self._alphabet.isdisjoint(plain)):
                changes[letter] = plain
        if len(changes) > _MOST_REPLACEMENTS:
            lines = lines.decode(errors="ignore").translate(str.maketrans(changes)).encode()
        else:
            for letter, plain in changes.items():
                lines = lines.replace(letter.encode(), plain.encode())
        return lines.translate(LOWER_ASCII, _GAPS_IN_LINES)

    def in_file(self, chunks: Iterable[bytes]) -> int | None:
        """The number of a text that the file holds. Nothing is unpacked, and no picture is read."""
        chunks = filter(None, chunks if self._numbers else ())
        first = next(chunks, b"")
        encoding, before = _encoding_of(first), b""
        decode = codecs.getincrementaldecoder(encoding or "ascii")("replace").decode
        # Room for the longest text with each of its bytes escaped, within reason.
        overlap, earlier = min(6 * max(map(len, self._texts), default=0) + 1000, _WINDOW), ""
        for chunk in chain([first], chunks):
            for window in (chunk[at : at + _WINDOW] for at in range(0, len(chunk), _WINDOW)):
                automaton, numbers = self._encoded
                for found, _, _ in automaton.find_matches_as_indexes((before + window).lower()):
                    return numbers[found]
                before = (before + window)[-overlap:]
                if encoding:
                    for _, _, number in self.find(text := earlier + decode(window)):
                        return number
                    earlier = text[-overlap:]
        return None

    @cached_property
    def _encoded(self) -> tuple[_Automaton, list[int]]:
        """For a file that is not text throughout."""
        numbers = {}
        for number, text in enumerate(self._texts):
            for form in {unicodedata.normalize(name, text) for name in ("NFC", "NFD")}:
                for encoding in ("utf-8", "utf-16-le", "utf-16-be", "cp1252"):
                    with suppress(UnicodeEncodeError):
                        if len(form.encode()) >= _LEAST_BINARY_BYTES:
                            numbers[form[:200].encode(encoding).lower()] = number
        return _automaton(numbers), list(numbers.values())


def _is_inside_word(folded: str, start: int, end: int) -> bool:
    return folded[start - 1 : start].isalnum() or folded[end : end + 1].isalnum()


def _without_json_letters(lines: bytes) -> bytes:
    """Reads the escapes of JSON's that have letters. A backslash of the text's own becomes 1."""
    if b"\\" not in lines:
        return lines
    return _JSON_LETTER.sub(_letter, _JSON_GAP.sub(b" ", _JSON_BACKSLASH.sub(b"\1", lines)))


def _letter(escape: re.Match[bytes]) -> bytes:
    units = bytes.fromhex(b"".join(filter(None, escape.groups())).decode())
    return units.decode("utf-16-be", errors="ignore").translate(_ON_ONE_LINE).encode()


def _encoding_of(start: bytes) -> str | None:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if _BINARY.search(start, 0, 8192):
        return None
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
