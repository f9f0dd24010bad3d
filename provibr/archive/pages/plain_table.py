"""A page's first rows as a table, for a reader without scripts such as a phone's file preview.

A template would take several times as long over each value.
"""

import re
from collections.abc import Mapping

from markupsafe import Markup

from provibr.archive.columns import Column
from provibr.archive.json_values import text_of

MOST_PLAIN_ROWS = 20
_VALUE_CHARACTERS = 500
_MOMENT = re.compile(r'"([\d-]{10})T(\d\d:\d\d)[\d:.]*(\+00:00)?"')


def plain_rows(columns: list[Column], values: list[list[str]], words: Mapping[str, str]) -> Markup:
    """`values` are JSON, by place and then by row. `words` are for true and false."""
    cells = [_cells(column, values, words) for column in columns]
    rows = ('<tr><td dir="auto">' + '<td dir="auto">'.join(row) for row in zip(*cells, strict=True))
    # JSON can hold half a surrogate pair, which UTF-8 cannot.
    return Markup("".join(rows).encode(errors="replace").decode())


def _cells(column: Column, values: list[list[str]], words: Mapping[str, str]) -> list[str]:
    own = values[column["place"]]
    if "stored_place" in column:
        pairs = zip(own, values[column["stored_place"]], strict=True)
        own = [stored if shown == "null" else shown for shown, stored in pairs]
    if column["type"] == "datetime":
        own = [*map(_moment, own)]
    texts = [words[value] if value in words else text_of(value) for value in own]
    cut = [t if len(t) <= _VALUE_CHARACTERS else t[:_VALUE_CHARACTERS] + "…" for t in texts]
    return [text.replace("&", "&amp;").replace("<", "&lt;") for text in cut]


def _moment(value: str) -> str:
    found = _MOMENT.fullmatch(value)
    return f'"{found[1]} {found[2]}{" UTC" if found[3] else ""}"' if found else value
