"""A reviewer's strikes, and what they make of a value. Preview and release both ask here."""

import base64
import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from cryptography.fernet import Fernet

from provibr.archive.review.finder import Finder
from provibr.archive.review.sieve import Sieve

# No language's word, so it can hold no struck text. Its length tells nothing of the text's.
MARK = "█████"
LISTED_REASONS = ("other_person", "trade_secret", "legal_privilege")
# A shorter value, such as "paid", stands in other columns by chance.
_LEAST_COPY = 20
_LEAF = re.compile(r'("(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+)')


class Strike(NamedTuple):
    text: str
    # One of LISTED_REASONS, or the reviewer's words.
    reason: str
    # The marked value or file that it is for. Without one, it is for the whole export.
    item: str | None = None
    # The item is withheld, and `text` is all of it.
    is_whole: bool = False


class Seal:
    """One review's secret. It is in the dossier alone, and goes with it."""

    def __init__(self, secret: bytes) -> None:
        self._naming, self._cipher = secret[:32], Fernet(base64.urlsafe_b64encode(secret[32:]))

    def name(self, content: Iterable[bytes]) -> str:
        """Equal for equal content. It may stand in an address or a log."""
        digest = hashlib.blake2b(key=self._naming, digest_size=12)
        for chunk in content:
            digest.update(chunk)
        return digest.hexdigest()

    def name_of(self, strike: Strike) -> str:
        return self.name([json.dumps(strike._replace(reason="")).encode()])

    def close(self, content: object) -> bytes:
        return self._cipher.encrypt(json.dumps(content).encode())

    def open(self, sealed: bytes | str) -> list[str]:
        """Raises InvalidToken for what another review has sealed."""
        content: list[str] = json.loads(self._cipher.decrypt(sealed))
        return content

    def strike(self, sealed: bytes) -> Strike:
        return Strike._make(self.open(sealed))


class Part(NamedTuple):
    text: str
    # Those that strike it. Strikes that overlap make one part.
    strikes: tuple[Strike, ...] = ()


class Strikes:
    def __init__(self, strikes: Iterable[Strike]) -> None:
        self.all = list(strikes)
        self.withheld = {strike.item: strike for strike in self.all if strike.is_whole}
        self._everywhere = [
            strike
            for strike in self.all
            if not strike.item or (strike.is_whole and len(strike.text) >= _LEAST_COPY)
        ]
        self._finder = Finder([strike.text for strike in self._everywhere])
        self._in_items: dict[str | None, list[Strike]] = defaultdict(list)
        for strike in self.all:
            if strike.item and not strike.is_whole:
                self._in_items[strike.item].append(strike)

    @property
    def name_items(self) -> bool:
        return bool(self.withheld or self._in_items)

    def name_item(self, item: str | None) -> bool:
        return item in self.withheld or item in self._in_items

    def sieve(self) -> Sieve:
        return Sieve([strike.text for strike in self._everywhere])

    def in_file(self, chunks: Iterable[bytes]) -> Strike | None:
        """A file cannot be struck in, so one that holds a struck text is withheld."""
        number = self._finder.in_file(chunks)
        return None if number is None else self._everywhere[number]

    def parts(self, text: str, item: str | None = None) -> list[Part]:
        if item in self.withheld:
            return [Part(text, (self.withheld[item],))]
        found = [(start, end, self._everywhere[n]) for start, end, n in self._finder.find(text)]
        if own := self._in_items.get(item):
            finder = Finder([strike.text for strike in own])
            found += [(start, end, own[n]) for start, end, n in finder.find(text)]
        return list(_cut(text, found))

    def parts_of_json(self, value: str, item: str | None = None) -> Iterator[Part]:
        """A value as a person reads it: a string's content, or JSON without its escapes."""
        if item in self.withheld or value.startswith('"'):
            yield from self.parts(readable(value), item)
            return
        for number, token in enumerate(_LEAF.split(value)):
            quote = [Part('"')] * token.startswith('"')
            parts = self.parts(_content(token), item) if number % 2 else [Part(token)]
            yield from (*quote, *parts, *quote)

    def in_json(self, value: str, item: str | None, reasons: Counter[str]) -> str:
        """The value to release. Each mark is counted under its reasons."""
        if item in self.withheld:
            reasons[self.withheld[item].reason] += 1
            return f'"{MARK}"'
        tokens, keys = _LEAF.split(value), Counter[str]()
        for at in range(1, len(tokens), 2):
            parts = self.parts(_content(tokens[at]), item)
            if any(part.strikes for part in parts):
                text = marked(parts, reasons)
                if tokens[at + 1].lstrip().startswith(":"):
                    # Of two equal keys, a reader would keep one.
                    keys[text] += 1
                    text += f" {keys[text]}" * (keys[text] > 1)
                tokens[at] = as_json(text)
        return "".join(tokens)

    def in_words(self, text: str) -> str:
        """For a reviewer's own words, which may well name what they strike."""
        found = ((start, end, self.all[n]) for start, end, n in self._of_all.find(text))
        return marked(_cut(text, found))

    @cached_property
    def _of_all(self) -> Finder:
        return Finder([strike.text for strike in self.all])


def marked(parts: Iterable[Part], reasons: Counter[str] | None = None) -> str:
    texts = []
    for text, strikes in parts:
        texts.append(MARK if strikes else text)
        if reasons is not None:
            reasons.update({strike.reason for strike in strikes})
    return "".join(texts)


def readable(value: str) -> str:
    return "".join(
        f'"{_content(token)}"' if token.startswith('"') and token != value else _content(token)
        for token in _LEAF.split(value)
    )


def with_leaves(value: str, replace: Callable[[str], str | None]) -> str:
    """The JSON value with another string for each string or number that `replace` has one for."""

    def leaf(token: re.Match[str]) -> str:
        return token[0] if (text := replace(_content(token[0]))) is None else as_json(text)

    return _LEAF.sub(leaf, value)


def as_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _content(token: str) -> str:
    return str(json.loads(token)) if token.startswith('"') else token


def _cut(text: str, found: Iterable[tuple[int, int, Strike]]) -> Iterator[Part]:
    joined: list[tuple[int, int, dict[Strike, None]]] = []
    for start, end, strike in sorted(found, key=lambda each: each[:2]):
        if joined and start < joined[-1][1]:
            start, before, strikes = joined.pop()
            joined.append((start, max(before, end), strikes | {strike: None}))
        else:
            joined.append((start, end, {strike: None}))
    at = 0
    for start, end, strikes in joined:
        if start > at:
            yield Part(text[at:start])
        yield Part(text[start:end], tuple(strikes))
        at = end
    if at < len(text):
        yield Part(text[at:])
