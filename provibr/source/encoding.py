"""Encodes long and fetched rows, to the very bytes that `values.render` has Postgres make.

A value comes in pieces, so that a long one is never in memory whole.
"""

import base64
import codecs
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice

from pydantic_core import to_json as json_of

from provibr.formats.spreadsheet import (
    BYTE_ORDER_MARK,
    CELL_BREAKS,
    as_json,
    as_more_text,
    as_text,
    csv_line,
)
from provibr.schema.value_types import Form
from provibr.source.spool import Spool
from provibr.source.stretches import Dates

Write = Callable[[str], object]
# None is null.
Value = tuple[Form, Iterable[str]] | None

_GATHERED_CHARACTERS = 256 * 1024
_WHOLE_ESCAPES = re.compile(
    r'(?:[^\\"]++|\\[^u]|\\u(?![dD][89abAB]).{4}|\\u[dD][89abAB]..\\u.{4})*+'
)


def _quoted(text: str) -> str:
    """Several times as fast as the json module."""
    return json_of(text).decode()


def json_keys(columns: Iterable[str]) -> list[str]:
    """What stands before each value in a line of JSON."""
    return [f"{',' if number else '{'}{_quoted(name)}:" for number, name in enumerate(columns)]


def csv_null(columns: Collection[str]) -> str:
    # Readers skip an empty line.
    return '""' if len(columns) == 1 else ""


class _Gathering:
    """Spares the spool many small writes."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._texts: list[str] = []
        self.written = self._flushed = 0

    def write(self, text: str) -> None:
        self._texts.append(text)
        self.written += len(text)
        if self.written - self._flushed > _GATHERED_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        # JSON can hold half a surrogate pair, as an escape. UTF-8 cannot.
        if text := "".join(self._texts):
            self._spool.write(text.encode(errors="backslashreplace"))
        self._texts, self._flushed = [], self.written


class RowWriter:
    """Fills a section's spools, beginning with the CSV's header. Flush it before they are read."""

    def __init__(self, columns: Collection[str], spools: list[Spool]) -> None:
        self._keys, self._null = json_keys(columns), csv_null(columns)
        self._spools = spools
        self._outputs = [_Gathering(spool) for spool in spools]
        for csv in spools[1:]:
            csv.write((BYTE_ORDER_MARK + csv_line(columns)).encode())

    def write(self, values: Iterable[Value]) -> None:
        json, *copies = self._outputs
        csv = copies[0] if copies else None
        for number, (key, value) in enumerate(zip(self._keys, values, strict=True)):
            json.write(key)
            if csv and number:
                csv.write(",")
            before = csv and csv.written
            if value:
                _encode(*value, json.write, csv.write if csv else None)
            else:
                json.write("null")
            if csv and csv.written == before:
                csv.write(self._null)
        json.write("}\n")
        if csv:
            csv.write("\r\n")

    def copy(self, lines: Iterable[list[bytes]], dates: Dates) -> None:
        """Takes what Postgres has rendered, for each spool."""
        self.flush()
        for spool, rendered in zip(self._spools, lines, strict=True):
            spool.write(b"".join(rendered), len(rendered), dates)

    def flush(self) -> None:
        for output in self._outputs:
            output.flush()


def _encode(form: Form, texts: Iterable[str], to_json: Write, to_csv: Write | None) -> None:
    """The CSV gets nothing if the value is JSON's null."""
    if form in (Form.BARE, Form.UUID):
        text = "".join(texts)
        to_json(f'"{text}"' if form is Form.UUID else text)
        if to_csv:
            to_csv(text)
        return
    is_text = form in (Form.TEXT, Form.BASE64)
    cell_texts = _as_string(texts, to_json) if is_text else _as_it_is(texts, to_json)
    if not to_csv:
        for _ in cell_texts:
            pass
    elif form in (Form.JSON, Form.JSONB):
        _write_cell((text.replace("\t", " ") for text in cell_texts), as_json, as_json, to_csv)
    elif is_text:
        _write_cell(cell_texts, as_text, as_more_text, to_csv)
    elif (start := "".join(islice(cell_texts, 2)).lstrip()) != "null":
        is_string = start.startswith('"')
        content = chain([start.removeprefix('"')], cell_texts)
        _write_cell(unescaped(content) if is_string else content, as_text, as_more_text, to_csv)


def decoded(form: Form, slices: Iterator[bytes]) -> Iterator[str]:
    """A value's pieces, from the slices of `sizes.raw`."""
    if form is Form.BASE64:
        return (base64.b64encode(each).decode() for each in slices)
    if form is Form.JSONB:
        # Its first byte is the format's version.
        slices = chain([next(slices)[1:]], slices)
    texts = map(codecs.getincrementaldecoder("utf-8")().decode, slices)
    if form in (Form.JSON, Form.OTHER):
        return (text.replace("\n", " ").replace("\r", " ") for text in texts)
    return texts


def _as_string(texts: Iterable[str], write: Write) -> Iterator[str]:
    write('"')
    for text in texts:
        write(_quoted(text)[1:-1])
        yield text
    write('"')


def _as_it_is(texts: Iterable[str], write: Write) -> Iterator[str]:
    for text in texts:
        write(text)
        yield text


def unescaped(texts: Iterator[str]) -> Iterator[str]:
    """The content of a JSON string, from after its first quote."""
    rest = ""
    for text in texts:
        rest += text
        whole = match[0] if (match := _WHOLE_ESCAPES.match(rest)) else ""
        rest = rest[len(whole) :]
        yield json.loads(f'"{whole}"')


def _write_cell(
    texts: Iterator[str], guard: Callable[[str], str], go_on: Callable[[str], str], write: Write
) -> None:
    """`guard` is for the start. What could be a formula's beginning waits for the next text."""
    waiting: list[str] = []
    write('"')
    for text in texts:
        if not (decided := text.rstrip(' "')):
            waiting.append(text)
            continue
        cut = len(decided) - (decided[-1] in CELL_BREAKS)
        if ready := "".join([*waiting, text[:cut]]):
            write(guard(ready).replace('"', '""'))
            guard = go_on
        waiting = [text[cut:]]
    write(guard("".join(waiting)).replace('"', '""') + '"')
