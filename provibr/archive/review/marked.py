"""Gathers the marked values of an export as it is built, and writes its dossier."""

import json
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from provibr.archive.bag import CHUNK_BYTES
from provibr.archive.columns import in_words
from provibr.archive.describe import title_of
from provibr.archive.envelope import Envelope
from provibr.archive.file_names import given_names
from provibr.archive.review.columns import content_of, is_binary, marked_columns, naming_files
from provibr.archive.review.contacts import contacts_in
from provibr.archive.review.dossier import Cover, Item, Place, as_line
from provibr.archive.review.lines import RawValue, chunks_of, sifted_rows, with_value_in
from provibr.archive.review.strikes import Seal, as_json, readable
from provibr.catalog.sections import Section
from provibr.config.settings import MAIN
from provibr.source.collected import Collected
from provibr.source.identity import Who
from provibr.source.paths import paths_in

_EMPTY = re.compile(rb'null|\[\s*\]|\{\s*\}|"(?:\s|\\[nrt])*+"')
# Past this many, a value may be shown twice. It is still struck as one.
_MOST_REMEMBERED = 100_000
_FACT_CHARACTERS = 80


def file_item(seal: Seal, name: str) -> str:
    """`name` is as a row has it: a path, or what stands for content in the database."""
    return seal.name([b"file ", name.encode(errors="replace")])


class Marked:
    def __init__(
        self, who: Who, scratch: Callable[[], BinaryIO], check: Callable[[], None]
    ) -> None:
        self._who, self._scratch, self._check = who, scratch, check
        self._secret = secrets.token_bytes(64)
        self._seal = Seal(self._secret)
        self._places: list[Place] = []
        self._seen: set[str] = set()
        self._repeats = Counter[str]()
        self._own = [who.subject.key.value, who.subject.label or ""]
        # They wait for their content, which comes after the rows.
        self._files: dict[str, Item] = {}
        self._items, self._contents = scratch(), scratch()
        self.count = 0

    def close(self) -> None:
        self._items.close()
        self._contents.close()

    def read(self, section: Collected) -> None:
        marked, files = marked_columns(section), naming_files(section)
        self._note_own_row(section, marked)
        if not marked:
            return
        places = {name: len(self._places) + number for number, name in enumerate(marked)}
        self._places += [
            Place(
                section=title_of(section.name, section.section),
                column=section.section.heading.get(name) or in_words(name),
            )
            for name in marked
        ]
        given = given_names(section)
        telling = [name for name in _telling_columns(section) if name not in marked]
        for number, row in self._rows(section, marked):
            facts = [_text(row[name])[:_FACT_CHARACTERS] for name in telling]
            for name, value in ((name, row[name]) for name in marked):
                if isinstance(value, bytes) and _EMPTY.fullmatch(value):
                    continue
                item = Item(id="", place=places[name], row=number + 1, facts=facts, value='""')
                if name in files:
                    self._add_files(item, b"".join(chunks_of(value)), given, is_inside=files[name])
                elif self._is_new(item, self._seal.name(chunks_of(value))):
                    if isinstance(value, bytes) and not is_binary(section.types[name]):
                        item["value"] = value.decode()
                    else:
                        for _ in self._kept(item, content_of(value, section.types[name])):
                            self._check()
                    self._items.write(as_line(item))

    def passing(self, name: str, chunks: Iterable[bytes]) -> Iterable[bytes]:
        """A file's content on its way into the archive. That of a marked one is kept."""
        item = self._files.get(name)
        return self._kept(item, chunks) if item and "content" not in item else chunks

    def dossier(self, envelope: Envelope, record: bytes) -> Iterator[bytes]:
        self._items.writelines(map(as_line, self._files.values()))
        cover = Cover(
            secret=self._secret.hex(),
            label=self._who.subject.label,
            places=self._places,
            repeats=self._repeats,
            own_contacts=sorted({same for own in self._own for _, _, same in contacts_in(own)}),
            wording=json.dumps([envelope.subject["id"], envelope.contents()], ensure_ascii=False),
            items_size=self._items.tell(),
            record=(self._contents.tell(), len(record)),
        )
        return chain(
            [as_line(cover)], _from_start(self._items), _from_start(self._contents), [record]
        )

    def _rows(
        self, section: Collected, columns: Iterable[str]
    ) -> Iterator[tuple[int, dict[str, RawValue]]]:
        chunks = section.spools[0].chunks()
        for number, values in sifted_rows(chunks, with_value_in(columns), self._scratch):
            self._check()
            yield number, dict(zip(section.types, values, strict=True))

    def _note_own_row(self, section: Collected, marked: list[str]) -> None:
        listed, subject = section.section, self._who.catalog.table_subjects.get(self._who.kind)
        if not (subject and isinstance(listed, Section)):
            return
        if (listed.source, listed.table, section.total) == (MAIN, subject.table, 1):
            for _, row in self._rows(section, section.types):
                self._own += [_text(value) for name, value in row.items() if name not in marked]

    def _add_files(
        self, first: Item, value: bytes, given: dict[str, str], *, is_inside: bool
    ) -> None:
        # In a column of large objects, 0 stands for none.
        for name in (n for n in paths_in([value.decode()]) if not (is_inside and n == "0")):
            name, item = name.rstrip(" "), first.copy()
            if self._is_new(item, file_item(self._seal, name)):
                item["value"], item["file_name"] = as_json(name), given.get(name, name)
                self._files[name] = item

    def _is_new(self, item: Item, name: str) -> bool:
        item["id"] = name
        if name in self._seen:
            self._repeats[name] += 1
            return False
        if len(self._seen) < _MOST_REMEMBERED:
            self._seen.add(name)
        self.count += 1
        return True

    def _kept(self, item: Item, chunks: Iterable[bytes]) -> Iterator[bytes]:
        start = self._contents.tell()
        for chunk in chunks:
            self._contents.write(chunk)
            yield chunk
        item["content"] = (start, self._contents.tell() - start)


def _telling_columns(section: Collected) -> list[str]:
    """The row's label or else its number, and its first date. No other text of it is shown."""

    def first(*kinds: str) -> list[str]:
        return [name for name, type_ in section.types.items() if type_.table_schema in kinds][:1]

    name, type_ = next(iter(section.types.items()))
    label = section.section.label or (name if type_.table_schema == "integer" else None)
    return list(dict.fromkeys([*filter(None, [label]), *first("date", "datetime")]))


def _text(value: RawValue) -> str:
    return readable(value.decode()) if isinstance(value, bytes) and value != b"null" else ""


def _from_start(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    yield from iter(partial(file.read, CHUNK_BYTES), b"")
