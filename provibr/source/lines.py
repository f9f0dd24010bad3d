"""Reads one section's rows into its spools.

One cursor has every row, as lines that Postgres has rendered, or null where the row is long. A
second is opened at the first null, and has the long rows' values in slices. They see one snapshot
in one order, so each null stands for the second cursor's next row.
"""

from collections.abc import Callable, Iterator
from itertools import repeat
from typing import cast

from provibr.db import Connection
from provibr.errors import ExportFailure
from provibr.formats.spreadsheet import BYTE_ORDER_MARK, csv_line
from provibr.schema.binding import Key, run, run_bare, send
from provibr.source.collected import Collected, Order
from provibr.source.encoding import encode
from provibr.source.queries import SLICE_BYTES, SectionQuery
from provibr.source.sizes import SHORT_BYTES
from provibr.source.spool import Spool

# Every reader has it, from before its first section.
SAVEPOINT = "reading"
_MOST_ROWS = 1000
# What one fetch may bring in one format. Escapes can make it more.
_FETCH_BYTES = 4_000_000
_LONGEST_SHORT_VALUE = 40
_GATHERED_CHARACTERS = 256 * 1024


def read_section(
    reader: Connection, query: SectionQuery, key: Key, order: Order, section: Collected
) -> None:
    csv, cap = order.settings.csv, order.row_cap
    if csv:
        section.spools[1].write((BYTE_ORDER_MARK + csv_line(query.types)).encode())
    rendering, rows = query.lines(_limit(order), csv=csv)
    run_bare(reader, rows, key, SAVEPOINT, start=f"DECLARE lines NO SCROLL CURSOR FOR {rendering}")
    longest = SHORT_BYTES + sum(len(each) + _LONGEST_SHORT_VALUE for each in query.json_keys)
    step, long_rows = min(_MOST_ROWS, _FETCH_BYTES // longest), None
    fetched = step
    while fetched == step and not section.is_cut:
        order.work.check()
        columns = _fetch(reader, "lines", step)
        fetched = len(columns[0])
        if cap and section.rows + fetched > cap:
            section.is_cut, columns = True, [each[: cap - section.rows] for each in columns]
        section.rows += len(columns[0])
        if all(columns[0]):
            for spool, column in zip(section.spools, columns, strict=True):
                spool.write(b"".join(cast(list[bytes], column)))
        else:
            long_rows = long_rows or _LongRows(reader, query, key, order, section)
            long_rows.write_among(columns)
    if long_rows:
        long_rows.close()
    send(reader, "CLOSE lines")
    for spool in section.spools:
        spool.end()


def _limit(order: Order) -> int | None:
    """One row past the cap tells a cut section from one that fits exactly."""
    return order.row_cap and order.row_cap + 1


def _fetch(reader: Connection, cursor: str, count: int) -> list[list[bytes | None]]:
    """By column, straight from libpq's result: a tuple a row costs more."""
    result = send(reader, f"FETCH {count} FROM {cursor}")
    rows = range(result.ntuples)
    return [list(map(result.get_value, rows, repeat(n))) for n in range(result.nfields)]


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
        self._spool.write("".join(self._texts).encode())
        self._texts, self._flushed = [], self.written


class _LongRows:
    def __init__(
        self, reader: Connection, query: SectionQuery, key: Key, order: Order, section: Collected
    ) -> None:
        self._reader, self._section, self._null = reader, section, query.csv_null
        forms = [type_.form for type_ in query.types.values()]
        self._columns = list(zip(query.types, query.json_keys, forms, strict=True))
        self._outputs = [_Gathering(spool) for spool in section.spools]
        slices = query.slices(_limit(order), order.settings.max_value_mb * 1_000_000)
        run(reader, f"DECLARE slices NO SCROLL CURSOR FOR {slices}", key, keep=True)
        self._slices = self._all_slices(order.work.check)

    def write_among(self, columns: list[list[bytes | None]]) -> None:
        """Writes the rows of one fetch."""
        for lines in zip(*columns, strict=True):
            if lines[0]:
                for output, line in zip(self._outputs, cast(list[bytes], lines), strict=True):
                    output.write(line.decode())
            else:
                self._write_next()
        for output in self._outputs:
            output.flush()

    def close(self) -> None:
        if not self._section.is_cut and next(self._slices, None):
            raise self._out_of_step()
        send(self._reader, "CLOSE slices")

    def _write_next(self) -> None:
        json, *copies = self._outputs
        csv = copies[0] if copies else None
        for number, (column, key, form) in enumerate(self._columns):
            json.write(key)
            if csv and number:
                csv.write(",")
            before = csv and csv.written
            first, is_too_large = self._next_slice()
            if first is None:
                json.write("null")
                self._section.oversized.update([column] * is_too_large)
            else:
                encode(form, self._value(first), json.write, csv.write if csv else None)
            if csv and csv.written == before:
                csv.write(self._null)
        json.write("}\n")
        if csv:
            csv.write("\r\n")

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
            columns = _fetch(self._reader, "slices", step)
            fetched = len(columns[0])
            yield from zip(*columns, strict=True)

    def _out_of_step(self) -> ExportFailure:
        message = (
            "The rows changed while they were read, although the snapshot should prevent it. "
            "Look for a foreign table or a volatile function in the section's SQL."
        )
        return ExportFailure("source_conflict", message, section=self._section.name, transient=True)
