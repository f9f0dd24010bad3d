"""Reads one section's rows into its spools.

One cursor has every row, as lines that Postgres has rendered, or null where the row is long. A
second is opened at the first null, and has the long rows' values in slices. They see one snapshot
in one order, so each null stands for the second cursor's next row.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import groupby
from typing import cast

from psycopg.adapt import Transformer
from psycopg.postgres import types
from psycopg.pq import Format
from psycopg.pq.abc import PGresult

from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.schema.binding import Key, run, run_bare, send
from provibr.source.collected import Collected, Order
from provibr.source.encoding import RowWriter, Value, decoded
from provibr.source.queries import SLICE_BYTES, SectionQuery
from provibr.source.row_tests import refuse_strangers
from provibr.source.sizes import SHORT_BYTES
from provibr.source.stretches import date_range

# Every reader has it, from before its first section.
SAVEPOINT = "reading"
# What one fetch may bring in one format. Escapes can make it more, and each reader holds several.
_FETCH_BYTES = 1_000_000
# Within Postgres's work_mem: a larger fetch goes through its disk.
_SLICES_FETCH_BYTES = 2_000_000
# With one, Postgres would idle from each result until this thread has asked for the next.
_FETCHES_AHEAD = 2
# With the punctuation around its name.
_LONGEST_SHORT_VALUE = 44

_Columns = list[list[bytes | None]]


def start_reading(reader: Connection) -> None:
    send(reader, f"SAVEPOINT {SAVEPOINT}")


def let_go(reader: Connection) -> None:
    """Of its cursors and their locks, which would add up over the sections."""
    send(reader, f"ROLLBACK TO {SAVEPOINT}")


def read_section(
    reader: Connection, query: SectionQuery, key: Key, order: Order, section: Collected
) -> None:
    writer, long_rows = RowWriter(query.types, section.spools), None
    rendering, rows = query.lines(_limit(order), csv=order.settings.csv)
    run_bare(reader, rows, key, SAVEPOINT, start=f"DECLARE lines NO SCROLL CURSOR FOR {rendering}")
    with closing(_batches(reader, query, order, section)) as batches:
        for columns in batches:
            if query.strangers.sql:
                refuse_strangers(query.strangers, columns.pop())
            start = 0
            for is_rendered, rows_alike in groupby(columns[0], bool):
                end = start + len(list(rows_alike))
                if is_rendered:
                    _copy([cast(list[bytes], each[start:end]) for each in columns], query, writer)
                else:
                    long_rows = long_rows or _LongRows(reader, query, key, order, section)
                    for _ in range(start, end):
                        writer.write(long_rows.next_values())
                start = end
    writer.flush()
    if long_rows:
        long_rows.close()
    let_go(reader)
    for spool in section.spools:
        spool.end()


def _copy(columns: list[list[bytes]], query: SectionQuery, writer: RowWriter) -> None:
    dates = {} if query.time_place is None else {query.time_place: date_range(columns.pop())}
    writer.copy(columns, dates)


def _batches(
    reader: Connection, query: SectionQuery, order: Order, section: Collected
) -> Generator[_Columns, None, None]:
    """Up to the cap, and counted. Postgres renders the next while this one is compressed."""
    longest = SHORT_BYTES + sum(len(name) + _LONGEST_SHORT_VALUE for name in query.types)
    step = _FETCH_BYTES // longest
    fetch = partial(send, reader, f"FETCH {step} FROM lines")
    coming: deque[Future[PGresult]] = deque()
    has_more = True
    with ThreadPoolExecutor(1) as ahead:
        while has_more:
            order.work.check()
            columns = _columns_of(coming.popleft().result() if coming else fetch())
            fetched = len(columns[0])
            if order.row_cap and section.rows + fetched > order.row_cap:
                section.is_cut, columns = True, [c[: order.row_cap - section.rows] for c in columns]
            section.rows += len(columns[0])
            has_more = fetched == step and not section.is_cut
            if has_more and all(columns[0]):
                coming += [ahead.submit(fetch) for _ in range(_FETCHES_AHEAD - len(coming))]
            else:
                # Long rows need the connection themselves.
                for future in coming:
                    future.result()
            yield columns


def _limit(order: Order) -> int | None:
    """One row past the cap tells a cut section from one that fits exactly."""
    return order.row_cap and order.row_cap + 1


def _columns_of(result: PGresult) -> _Columns:
    """Each value as the bytes that came, with no Python call for a row."""
    loader, width = Transformer(), result.nfields
    loader.set_pgresult(result, set_loaders=False)
    loader.set_loader_types([types["bytea"].oid] * width, Format.BINARY)
    values: list[bytes | None] = []
    loader.load_rows(0, result.ntuples, values.extend)
    return [values[place::width] for place in range(width)]


class _LongRows:
    def __init__(
        self, reader: Connection, query: SectionQuery, key: Key, order: Order, section: Collected
    ) -> None:
        self._reader, self._section = reader, section
        self._forms = {column: type_.form for column, type_ in query.types.items()}
        slices = query.slices(_limit(order), order.settings.max_value_mb * 1_000_000)
        run(reader, f"DECLARE slices NO SCROLL CURSOR FOR {slices}", key, keep=True)
        self._slices = self._all_slices(order.work.check)

    def next_values(self) -> Iterator[Value]:
        """Each must be read to its end before the next is taken."""
        for column, form in self._forms.items():
            first, is_too_large = self._next_slice()
            if is_too_large:
                self._section.oversized[column] += 1
            yield None if first is None else (form, decoded(form, self._value(first)))

    def close(self) -> None:
        if not self._section.is_cut and next(self._slices, None):
            raise self._out_of_step()
        send(self._reader, "CLOSE slices")

    def _value(self, part: bytes) -> Iterator[bytes]:
        yield part
        while len(part) == SLICE_BYTES:
            yield (part := self._next_slice()[0] or b"")

    def _next_slice(self) -> tuple[bytes | None, bool]:
        if not (found := next(self._slices, None)):
            raise self._out_of_step()
        return found[0], found[1] == b"\1"

    def _all_slices(self, check: Callable[[], None]) -> Iterator[tuple[bytes | None, ...]]:
        fetched = step = _SLICES_FETCH_BYTES // SLICE_BYTES
        while fetched == step:
            check()
            columns = _columns_of(send(self._reader, f"FETCH {step} FROM slices"))
            fetched = len(columns[0])
            yield from zip(*columns, strict=True)

    def _out_of_step(self) -> ExportFailure:
        message = (
            "The rows changed while they were read, although the snapshot should prevent it. "
            "Look for a foreign table or a volatile function in the section's SQL."
        )
        return ExportFailure("source_conflict", message, section=self._section.name, transient=True)
