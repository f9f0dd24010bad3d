"""Which of a section's columns says when a row came to be."""

import re

from provibr.archive.columns import Column
from provibr.archive.json_values import values_of
from provibr.schema.times import likeliest_first

_ISO = re.compile(rb'"\d{4}-\d\d-\d\d(T[\d:.+-]+Z?)?"')


def time_column(columns: list[Column], line: bytes) -> Column | None:
    """`line` is the first row. A fetched value has no type, so its form must tell."""
    values = list(values_of(line))

    def is_dated(column: Column) -> bool:
        return bool(_ISO.fullmatch(values[column["place"]]))

    dates = {
        column["name"]: column
        for column in columns
        if column["type"] in ("date", "datetime") or (column["type"] == "any" and is_dated(column))
    }
    likely = (dates[name] for name in likeliest_first(dates))
    return min(likely, key=lambda column: not is_dated(column), default=None)
