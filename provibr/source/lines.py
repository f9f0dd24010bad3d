"""Reads one section's rows into its spools.

One cursor has every row, but only a mark where the row is long. A second is opened at the first
mark, and has the long rows' values in slices. They see one snapshot in one order, so each mark
stands for the second cursor's next row.
"""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import groupby

from psycopg.adapt import Transformer
from psycopg.postgres import types
from psycopg.pq import Format
from psycopg.pq.abc import PGresult

from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.schema.binding import Key, run, run_bare, send
from provibr.source.collected import Collected, Order
from provibr.source.columns import Column
from provibr.source.encoding import RowWriter, Value, decoded
from provibr.source.queries import SLICE_BYTES, SectionQuery
from provibr.source.row_tests import refuse_strangers
from provibr.source.sizes import SHORT_BYTES

# Every reader has it, from before its first section.
SAVEPOINT = "reading"
# What one fetch may bring. Each value costs some 250 bytes more while it is encoded.
_FETCH_BYTES = 4_000_000
_FETCH_VALUES = 16_000
_LONGEST_FIXED_VALUE = 44
# Its loader hands a value over as it came.
_BYTEA = types["bytea"].oid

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
    printing, rows = query.printed(_limit(order))
    run_bare(reader, rows, key, SAVEPOINT, start=f"DECLARE lines NO SCROLL CURSOR FOR {printing}")
    with closing(_batches(reader, len(query.types), order, section)) as batches:
        for *columns, marks, strangers in batches:
            refuse_strangers(query.strangers, strangers)
            start = 0
            for is_long, rows_alike in groupby(marks):
                end = start + len(list(rows_alike))
                if is_long:
                    long_rows = long_rows or _LongRows(reader, query, key, order, section)
                    for _ in range(start, end):
                        writer.write(long_rows.next_values())
                else:
                    part = columns if end - start == len(marks) else [c[start:end] for c in columns]
                    writer.write_short([*map(Column, query.types.values(), part)])
                start = end
    writer.flush()
    if long_rows:
        long_rows.close()
    let_go(reader)
    for spool in section.spools:
        spool.end()


def _batches(
    reader: Connection, width: int, order: Order, section: Collected
) -> Generator[_Columns, None, None]:
    """Up to the cap, and counted. Postgres prints the next while this one is encoded."""
    longest = SHORT_BYTES + width * _LONGEST_FIXED_VALUE
    step = min(_FETCH_VALUES // width, _FETCH_BYTES // longest)
    fetch = partial(send, reader, f"FETCH {step} FROM lines", format_=Format.TEXT)
    with ThreadPoolExecutor(1) as ahead:
        next_result: Callable[[], PGresult] | None = fetch
        while next_result:
            order.work.check()
            columns = _columns_of(next_result())
            fetched = len(columns[0])
            if order.row_cap and section.rows + fetched > order.row_cap:
                section.is_cut, columns = True, [c[: order.row_cap - section.rows] for c in columns]
            section.rows += len(columns[0])
            if fetched < step or section.is_cut:
                next_result = None
            else:
                # Long rows need the connection themselves.
                next_result = fetch if any(columns[-2]) else ahead.submit(fetch).result
            yield columns


def _limit(order: Order) -> int | None:
    """One row past the cap tells a cut section from one that fits exactly."""
    return order.row_cap and order.row_cap + 1


def _columns_of(result: PGresult) -> _Columns:
    loader, width = Transformer(), result.nfields
    loader.set_pgresult(result, set_loaders=False)
    loader.set_loader_types([_BYTEA] * width, Format.BINARY)
    values: list[bytes | None] = []
    loader.load_rows(0, result.ntuples, values.extend)
    return [values[place::width] for place in range(width)]


class _LongRows:
    def __init__(
        self, reader: Connection, query: SectionQuery, key: Key, order: Order, section: Collected
    ) -> None:
        self._reader, self._section = reader, section
        self._types = query.types
        slices = query.slices(_limit(order), order.settings.max_value_mb * 1_000_000)
        run(reader, f"DECLARE slices NO SCROLL CURSOR FOR {slices}", key, keep=True)
        self._slices = self._all_slices(order.work.check)

    def next_values(self) -> Iterator[Value]:
        """Each must be read to its end before the next is taken."""
        for column, type_ in self._types.items():
            first, is_too_large = self._next_slice()
            if is_too_large:
                self._section.oversized[column] += 1
            yield None if first is None else (type_.form, decoded(type_, self._value(first)))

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
        # Half, to stay within Postgres's work_mem: a larger fetch goes through its disk.
        fetched = step = _FETCH_BYTES // 2 // SLICE_BYTES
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
