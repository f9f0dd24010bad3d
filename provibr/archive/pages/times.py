"""Which of a section's columns says when a row came to be."""

import re

from provibr.archive.columns import Column
from provibr.archive.json_values import values_of

_ISO = re.compile(rb'"\d{4}-\d\d-\d\d(T[\d:.+-]+Z?)?"')
_NEVER = re.compile(r"birth|born|^dob$|expir|(^|_)due|until|valid|deadline|next|renew")
_BEST = re.compile(
    r"creat|insert|placed|sent|issued|opened|posted|occurred|^(at|date|datetime|time|timestamp)$"
)
_LATER = re.compile(r"updat|modif|last|delet|cancel|clos|(^|_)end|finish|resolv|revok")


def time_column(columns: list[Column], line: bytes) -> Column | None:
    """`line` is the first row. A fetched value has no type, so its form must tell."""
    values = list(values_of(line))

    def is_dated(column: Column) -> bool:
        return bool(_ISO.fullmatch(values[column["place"]]))

    def rank(column: Column) -> tuple[bool, bool, bool]:
        name = column["name"].lower()
        return not is_dated(column), bool(_LATER.search(name)), not _BEST.search(name)

    dates = [
        column
        for column in columns
        if column["type"] in ("date", "datetime") or (column["type"] == "any" and is_dated(column))
        if not _NEVER.search(column["name"].lower())
    ]
    return min(dates, key=rank, default=None)
