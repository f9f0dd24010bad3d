"""The files that a section's rows hold in `bytea` columns."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from provibr.db import Connection
from provibr.schema.binding import Key, run
from provibr.schema.failures import reading
from provibr.source.collected import LargeObject, Order
from provibr.source.lines import let_go
from provibr.source.queries import SectionQuery

_SLICE_BYTES = 64 * 1024
# Within Postgres's work_mem: a larger fetch goes through its disk.
_SLICES = 32


def stored_files(
    reader: Connection, section: SectionQuery, key: Key, order: Order
) -> Iterator[LargeObject]:
    """Each content once. Read a file to its end before taking the next."""
    if not section.section.contents:
        return
    statement = section.file_slices(order.row_cap, _SLICE_BYTES)
    with reading(section.name):
        run(reader, f"DECLARE files NO SCROLL CURSOR FOR {statement}", key, keep=True)
    for (file_key, size), slices in groupby(_fetched(reader, section.name), itemgetter(0, 1)):
        yield LargeObject(section.name, 0, size, map(itemgetter(2), slices), file_key)


def _fetched(reader: Connection, section: str) -> Iterator[tuple[Any, ...]]:
    with reading(section):
        while rows := reader.execute(f"FETCH {_SLICES} FROM files", binary=True).fetchall():
            yield from (tuple(row.values()) for row in rows)
        let_go(reader)
