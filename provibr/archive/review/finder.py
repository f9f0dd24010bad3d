"""Finds any of many texts, however it is spelled: in a value and in a file."""

import codecs
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import Protocol

from provibr.archive.review.spelling import Spelling, fold, spellings, words

# "Ann" is not in "cannot", so inside a longer word a shorter text counts only as it was written.
SHORT_LETTERS = 5
# "Rossi" is not in "across it". From this length on, spaces may be anywhere, as in a phone number.
LONG_LETTERS = 8
# A shorter run of bytes would be in many a photo by chance.
_LEAST_BINARY_BYTES = 5
# The automaton knows each text by its start. This bounds its memory.
_START_BYTES = 24
# Of all starts together. The quickest automaton takes up to 512 bytes for each.
_MOST_QUICK_BYTES = 16_000
_WINDOW = 256 * 1024

_SPACES, _RUNS_OF_SPACES = re.compile(" +"), re.compile("  +")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")


def letters(text: str) -> bytes:
    """All that counts of a text."""
    return fold(text).replace(" ", "").encode()


def start_of(text: str) -> bytes:
    return letters(text)[:_START_BYTES]


class Automaton(Protocol):
    def find_matches_as_indexes(
        self, haystack: bytes, overlapping: bool = False
    ) -> list[tuple[int, int, int]]: ...


def automaton(patterns: Collection[bytes], *, is_for_rows: bool = False) -> Automaton:
    # Only now, so that a process with nothing to review does not load it.
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    is_quick = is_for_rows and sum(map(len, patterns)) <= _MOST_QUICK_BYTES
    kind = Implementation.DFA if is_quick else Implementation.ContiguousNFA
    made: Automaton = BytesAhoCorasick(list(patterns), implementation=kind)
    return made


class Finder:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts, self._words = texts, [words(text) for text in texts]
        by_start = defaultdict(list)
        for number, text in enumerate(self._words):
            if start := start_of(text):
                by_start[start].append(number)
        self._numbers = list(by_start.values())
        self._starts = automaton(by_start)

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
        if length >= LONG_LETTERS:
            sought, within = bare, packed
        at = -1
        while (at := within.text.find(sought, at + 1)) >= 0:
            start, end = within.original(at, after := at + len(sought))
            # The signs at the text's own ends go too, as the + of a phone number.
            exact = text.find(written, max(start + 1 - len(written), 0), start + len(written))
            if exact >= 0:
                yield min(exact, start), max(exact + len(written), end), number
            elif length >= SHORT_LETTERS or not _is_inside_word(within.text, at, after):
                yield start, end, number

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
                encoded, numbers = self._encoded
                for found, _, _ in encoded.find_matches_as_indexes((before + window).lower()):
                    return numbers[found]
                before = (before + window)[-overlap:]
                if encoding:
                    for _, _, number in self.find(text := earlier + decode(window)):
                        return number
                    earlier = text[-overlap:]
        return None

    @cached_property
    def _encoded(self) -> tuple[Automaton, list[int]]:
        """For a file that is not text throughout."""
        numbers = {}
        for number, text in enumerate(self._texts):
            for form in {unicodedata.normalize(name, text) for name in ("NFC", "NFD")}:
                for encoding in ("utf-8", "utf-16-le", "utf-16-be", "cp1252"):
                    with suppress(UnicodeEncodeError):
                        if len(form.encode()) >= _LEAST_BINARY_BYTES:
                            numbers[form[:200].encode(encoding).lower()] = number
        return automaton(numbers), list(numbers.values())


def _is_inside_word(folded: str, start: int, end: int) -> bool:
    return folded[start - 1 : start].isalnum() or folded[end : end + 1].isalnum()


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
