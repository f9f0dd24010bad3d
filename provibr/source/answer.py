"""Turns the lines of the host's answer into a section, and lets only the listed keys through."""

import json
import re
from typing import NoReturn

from provibr.schema.value_types import Form
from provibr.source.collected import Collected
from provibr.source.encoding import RowWriter, Value

LONGEST_LINE = 2**20
_MOST_UNDECIDED = 50
# An unlisted key is named on the receipt, so it must not be a value, as an address would be.
_PLAIN_KEY = re.compile(r"[^\W\d][\w .-]{0,62}")
_UNNAMED = "*"
# How errors are commonly reported, as "key value" in lower case.
_ERROR_SIGN = re.compile(
    r'(error|exception)\w* (?!(null|false|0|""|\[]|{})$).*|(ok|success) false'
    r'|(status|status_?code|code) "?[45]\d\d"?|(status|type|object|result) "error"'
)
_encode = json.JSONEncoder(ensure_ascii=False).encode


class NotWhole(Exception):
    """Why the answer cannot be taken, in words that quote none of it."""


class _Number(str):
    """As it was written, which a float would round."""


class Answer:
    def __init__(self, section: Collected, row_cap: int | None) -> None:
        self._section, self._row_cap = section, row_cap
        self._columns = section.section.columns
        self._decided = {*self._columns, *section.section.omit, *section.section.withheld}
        self._rest = b""
        self._lines = self.rows = 0
        self.undecided: dict[str, None] = {}
        self._writer = RowWriter(self._columns, section.spools)

    def feed(self, chunk: bytes) -> None:
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        if any(len(line) > LONGEST_LINE for line in (*lines, self._rest)):
            raise NotWhole("The answer has a line of over 1 MiB. Send one row on each line.")
        try:
            for line in lines:
                self._take(line)
        finally:
            # A section that is already cut keeps its rows, whatever follows them.
            self._writer.flush()

    def end(self) -> None:
        """Only for an answer that is known to be whole: its last line needs no line break."""
        self.feed(b"\n")
        self._section.total = self.rows

    def _take(self, line: bytes) -> None:
        self._lines += 1
        try:
            if not (text := line.decode("utf-8-sig")).strip():
                return
            row = json.loads(text, parse_int=_Number, parse_float=_Number, parse_constant=_refuse)
            if not isinstance(row, dict):
                _refuse(text)
            if self._may_be_error(row):
                raise NotWhole(
                    f"Line {self._lines:,} of the answer lacks the section's keys, and may be an "
                    "error. Answer an error with another status than 200, and send each listed "
                    "key in each row."
                )
            self.rows += 1
            if self._row_cap and self.rows > self._row_cap:
                self._section.is_cut = True
            else:
                self._keep(row)
        except (ValueError, RecursionError):
            raise NotWhole(
                f"Line {self._lines:,} of the answer is not a JSON object in UTF-8, or is nested "
                "too deeply. Answer in JSON Lines, with one object on each line."
            ) from None

    def _may_be_error(self, row: dict[str, object]) -> bool:
        """An error can share a key with the rows, and a row can tell of a failure of its own."""
        listed = len(row.keys() & self._columns)
        signs = (_ERROR_SIGN.fullmatch(f"{k} {_as_json(v)}".lower()) for k, v in row.items())
        return not listed or (2 * listed <= len(self._columns) and any(signs))

    def _keep(self, row: dict[str, object]) -> None:
        for key in row:
            if key not in self._decided:
                is_named = _PLAIN_KEY.fullmatch(key) and len(self.undecided) < _MOST_UNDECIDED
                self.undecided[key if is_named or key in self.undecided else _UNNAMED] = None
        self._writer.write([_as_value(row.get(column)) for column in self._columns])
        self._section.rows += 1


def _refuse(_text: str) -> NoReturn:
    raise ValueError


def _as_json(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_encode(k)}:{_as_json(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_as_json, value)) + "]"
    return value if isinstance(value, _Number) else _encode(value)


def _as_value(value: object) -> Value:
    """In the form that a column of Postgres's would have, were the value there."""
    if type(value) is str:
        # As JSON, a string may hold half a surrogate pair.
        return (Form.TEXT, [value]) if value.isascii() else (Form.OTHER, [_encode(value)])
    form = Form.JSON if isinstance(value, dict | list) else Form.BARE
    return None if value is None else (form, [_as_json(value)])
