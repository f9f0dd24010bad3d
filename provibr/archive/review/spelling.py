"""The ways to write one text: escaped, in another Unicode form, in other capitals."""

import html
import json
import re
import string
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

Span = tuple[int, int]

# Letters that have no decomposition, although people type them without their stroke.
_STROKED = str.maketrans("łøđħı", "lodhi")
_NOT_PLAIN = re.compile(r"[^ -~]")
_ASCII = [chr(code) for code in range(128)]


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold())
        return self.setdefault(code, "".join(map(_kept, plain.translate(_STROKED))))


def _kept(character: str) -> str:
    category = unicodedata.category(character)
    if unicodedata.combining(character) or category in ("Cf", "Cs"):
        return ""
    is_gap = category[0] in "PZ" or category == "Cc" or character in f"{string.punctuation}\u02bc"
    return " " if is_gap else character


_FOLDS = _Folds()
ASCII_GAPS = "".join(each for each in _ASCII if _kept(each) == " ").encode()


def fold(text: str) -> str:
    """In small letters without accents, with a space for each sign. It goes by single letters."""
    return text.translate(_FOLDS)


def words(text: str) -> str:
    return " ".join(fold(text).split())


def _from_backslashes(escapes: str) -> str:
    text: str = json.loads(f'"{escapes}"')
    return text


def _from_hex(escapes: str) -> str:
    content = bytes.fromhex(re.sub("[%=]", "", escapes))
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


# Where several rows are read at once, this stands for a line break inside one.
BREAK_IN_ROW = "\2"
_BREAK = f"\n{BREAK_IN_ROW}"
_HEX = "[0-9A-Fa-f]"
# A match is at most one character. Each pattern starts with a fixed one, which is quickly found.
_ESCAPES: list[tuple[re.Pattern[str], Callable[[str], str]]] = [
    (
        re.compile(rf'\\(?:u[dD][89abAB]{_HEX}{{2}}\\u{_HEX}{{4}}|u{_HEX}{{4}}|["\\/bfnrt])'),
        _from_backslashes,
    ),
    (re.compile(rf"%(?:[c-fC-F]{_HEX}(?:%[89abAB]{_HEX}){{1,3}}|{_HEX}{{2}})"), _from_hex),
    (re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6}|\w{2,31});"), html.unescape),
    # Quoted-printable, as in a mail that was stored as it came. A line may break inside a letter.
    (re.compile(rf"=\r?[{_BREAK}]"), lambda _: ""),
    (re.compile(r"=(?:[C-F][0-9A-F](?:=[89AB][0-9A-F]){1,3}|[0-9A-F]{2})"), _from_hex),
]
# In rich text, half a name may be bold, or a link.
_TAG = re.compile(rf"</?[A-Za-z][\w:-]*+(?:[ /][^<>{_BREAK}]*+)?>")
# But for the backslash.
ESCAPE_SIGNS = (b"%", b"&", b"=", b"<")
_DEPTH = 3


@dataclass(frozen=True)
class Spelling:
    """A text as it reads after some rewriting, and the way back to the places in the original."""

    text: str
    _made_from: "tuple[Spelling, re.Pattern[str], Callable[[str], str]] | None" = None

    def rewritten(self, pattern: re.Pattern[str], rewrite: Callable[[str], str]) -> "Spelling":
        text = pattern.sub(lambda match: rewrite(match[0]), self.text)
        return self if text == self.text else Spelling(text, (self, pattern, rewrite))

    def folded(self) -> "Spelling":
        # Plain characters keep their place.
        return Spelling(fold(self.text), (self, _NOT_PLAIN, fold))

    def original(self, start: int, end: int) -> Span:
        if not self._made_from:
            return start, end
        starts, edits = self._edits
        # An accent that was folded away after the last letter belongs to it.
        to_end = bisect_right if self._made_from[2] is fold else bisect_left
        first, last = edits[bisect_right(starts, start) - 1], edits[to_end(starts, end) - 1]
        start = first.old_start if start < first.end else first.old_end + start - first.end
        if end < last.end:
            end = last.old_start if end == last.start else last.old_end
        else:
            end += last.old_end - last.end
        return self._made_from[0].original(start, end)

    @cached_property
    def _edits(self) -> tuple[list[int], list["_Edit"]]:
        assert self._made_from
        before, pattern, rewrite = self._made_from
        edits = [_Edit(0, 0, 0, 0)]
        for match in pattern.finditer(before.text):
            if (length := len(rewrite(match[0]))) != len(match[0]):
                edits.append(edits[-1].then(*match.span(), length))
        return [edit.start for edit in edits], edits


@dataclass(frozen=True, slots=True)
class _Edit:
    start: int
    end: int
    old_start: int
    old_end: int

    def then(self, old_start: int, old_end: int, length: int) -> Self:
        start = self.end + old_start - self.old_end
        return type(self)(start, start + length, old_start, old_end)


def spellings(text: str) -> Iterator[Spelling]:
    """The text, then after each kind of escape is read, even one inside another, and untagged."""
    yield (now := Spelling(text))
    for _ in range(_DEPTH):
        before = now
        for pattern, read in _ESCAPES:
            if (unescaped := now.rewritten(pattern, _on_one_line(read))) is not now:
                yield (now := unescaped)
        if now is before:
            break
    if (untagged := now.rewritten(_TAG, lambda _: "")) is not now:
        yield untagged


def _on_one_line(read: Callable[[str], str]) -> Callable[[str], str]:
    """Several rows are read at once, and each must stay one line."""
    return lambda escape: read(escape).replace("\n", " ")
