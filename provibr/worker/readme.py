"""What the archive's README.html shows of each section: its first few rows."""

import json

ROWS = 3
# How much of a section's start is searched for them.
_BYTES = 64 * 1024
_CELL_CHARACTERS = 120


class _Digits(str):
    """A number as it was written: a float would round it."""


def preview_rows(start: bytes) -> list[list[str]]:
    """The whole lines at the start of a JSON Lines file, as short texts."""
    rows = []
    for line in start[:_BYTES].split(b"\n")[:-1][:ROWS]:
        try:
            row = json.loads(line, parse_int=_Digits, parse_float=_Digits)
            rows.append([_shorten(_show(value, nested=False)) for value in row.values()])
        except RecursionError:
            # Postgres nests deeper than Python does. The file itself has the row.
            break
    return rows


def _show(value: object, *, nested: bool = True) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_show(key)}: {_show(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_show, value)) + "]"
    if isinstance(value, _Digits) or (isinstance(value, str) and not nested):
        return value
    return "" if value is None and not nested else json.dumps(value, ensure_ascii=False)


def _shorten(text: str) -> str:
    short = text if len(text) <= _CELL_CHARACTERS else text[:_CELL_CHARACTERS] + "…"
    # A json column may hold half a surrogate pair, which UTF-8 cannot.
    return short.encode(errors="replace").decode()
