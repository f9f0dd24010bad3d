"""Encodes a value slice by slice, to the very bytes that `values.render` has Postgres make."""

import base64
import codecs
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from provibr.formats.spreadsheet import CELL_BREAKS, as_json, as_more_text, as_text
from provibr.schema.value_types import Form

Write = Callable[[str], object]

_quoted = json.JSONEncoder(ensure_ascii=False).encode
_WHOLE_ESCAPES = re.compile(
    r'(?:[^\\"]++|\\[^u]|\\u(?![dD][89abAB]).{4}|\\u[dD][89abAB]..\\u.{4})*+'
)


def encode(form: Form, slices: Iterator[bytes], to_json: Write, to_csv: Write | None) -> None:
    """`slices` are those of `sizes.raw`. The CSV gets nothing if the value is JSON's null."""
    if form in (Form.BARE, Form.UUID):
        text = b"".join(slices).decode()
        to_json(f'"{text}"' if form is Form.UUID else text)
        if to_csv:
            to_csv(text)
        return
    texts = _texts(form, slices)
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
        _write_cell(_unescaped(content) if is_string else content, as_text, as_more_text, to_csv)


def _texts(form: Form, slices: Iterator[bytes]) -> Iterator[str]:
    if form is Form.BASE64:
        return (base64.b64encode(each).decode() for each in slices)
    if form is Form.JSONB:
        # Its first byte is the format's version.
        slices = chain([next(slices)[1:]], slices)
    texts = map(codecs.getincrementaldecoder("utf-8")().decode, slices)
    if form in (Form.JSON, Form.OTHER):
        return (text.replace("\n", " ").replace("\r", " ") for text in texts)
    return texts


def _as_string(texts: Iterator[str], write: Write) -> Iterator[str]:
    write('"')
    for text in texts:
        write(_quoted(text)[1:-1])
        yield text
    write('"')


def _as_it_is(texts: Iterator[str], write: Write) -> Iterator[str]:
    for text in texts:
        write(text)
        yield text


def _unescaped(texts: Iterator[str]) -> Iterator[str]:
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
