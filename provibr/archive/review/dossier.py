"""The dossier: the file beside a held archive that has all that a reviewer may see of it.

It is a line of JSON for the cover, one for each item, and then the content of the items' files.
It lies in the store under a key of its own, so web never opens the held archive.
"""

import json
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple, NotRequired, TypedDict

from provibr.archive.review.strikes import Seal
from provibr.db import Row
from provibr.store import Stores
from provibr.store.interface import Chunks
from provibr.store.reading import Archive

Text = str | dict[str, str]


class Place(TypedDict):
    """A marked column."""

    section: Text
    column: Text


class Item(TypedDict):
    """A marked value, with all that are equal to it, or a file that one names."""

    id: str
    # Its number in the cover's `places`, and its first row.
    place: int
    row: int
    # What tells that row from others.
    facts: list[str]
    # As JSON. A file has its name here, and a value that is too long to show has none.
    value: str
    # Of a file: the name that someone gave it, or else its path.
    file_name: NotRequired[str]
    # Where the file's content starts among the files', and its size.
    content: NotRequired[tuple[int, int]]


class Cover(NamedTuple):
    secret: str
    label: str | None
    places: list[Place]
    # By item, in how many more places it stands.
    repeats: dict[str, int]
    # The subject's own addresses and numbers, as `contacts_in` gives them.
    own_contacts: list[str]
    # What the archive says that is not data: titles, columns' names, reasons and the subject's key.
    wording: str
    items_size: int
    # Where the worker's record of the sources is, among the files.
    record: tuple[int, int]


def as_line(content: Cover | Item) -> bytes:
    return json.dumps(content._asdict() if isinstance(content, Cover) else content).encode() + b"\n"


class Dossier:
    """Raises what `Archive` does. `file` is a row like those of the view `reviews`."""

    def __init__(self, stores: Stores, file: Row) -> None:
        self._file = Archive(stores, file)
        try:
            with closing(self._file.chunks()) as chunks:
                first = next(_lines(chunks))
        except BaseException:
            self.close()
            raise
        self.cover = Cover(**json.loads(first))
        self.seal = Seal(bytes.fromhex(self.cover.secret))
        self._items = range(len(first) + 1, len(first) + 1 + self.cover.items_size)

    def close(self) -> None:
        self._file.close()

    def items(self) -> Iterator[Item]:
        return map(json.loads, _lines(self._file.span(self._items)))

    def item(self, name: str) -> Item | None:
        return next((item for item in self.items() if item["id"] == name), None)

    def content(self, start: int, size: int) -> Chunks:
        start += self._items.stop
        return self._file.span(range(start, start + size))

    def contents(self, items: list[Item]) -> Iterator[tuple[Item, Iterator[bytes]]]:
        """In one pass, as a store reads only from the start."""
        files = sorted((item for item in items if "content" in item), key=lambda i: i["content"])
        with closing(self.content(0, self.cover.record[0])) as chunks:
            chunk, at = b"", 0

            def between(start: int, end: int) -> Iterator[bytes]:
                nonlocal chunk, at
                while start < end:
                    while at + len(chunk) <= start:
                        at, chunk = at + len(chunk), next(chunks)
                    yield (piece := chunk[start - at : end - at])
                    start += len(piece)

            for item in files:
                yield item, between(item["content"][0], sum(item["content"]))

    def record(self) -> bytes:
        return b"".join(self.content(*self.cover.record))


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines
