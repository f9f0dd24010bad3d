"""Which sections the workbook holds: whole ones, and the smallest first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from provibr.archive.columns import Column
from provibr.formats.deflate import inflate

MOST_ROWS = 20_000
# Of JSON Lines. It bounds the time and the memory that wide rows take.
MOST_BYTES = 32_000_000
# XlsxWriter keeps a file open for each sheet.
MOST_SHEETS = 200
# Up to here the library may hold it all, in 25 MB at worst. That takes two fifths less time.
_FEW_CELLS, _FEW_BYTES = 25_000, 1_000_000
LIMITS = {"most_rows": MOST_ROWS, "most_bytes": MOST_BYTES, "most_sheets": MOST_SHEETS}


@dataclass(frozen=True)
class SheetColumn:
    described: Column
    postgres_type: str | None
    # Its shown values are like "49.99 EUR".
    is_amount: bool


@dataclass(eq=False)
class Table:
    section: str
    title: str
    description: str
    columns: list[SheetColumn]
    # How many values a line has.
    width: int
    rows: int
    size: int
    is_cut: bool


class Selection:
    """Sections pass by once, so it keeps the rows of those that fit so far, compressed."""

    def __init__(self) -> None:
        self.tables: list[Table] = []
        self._kept: dict[Table, list[bytes]] = {}
        self._rows = self._bytes = 0

    def __contains__(self, table: Table) -> bool:
        return table in self._kept

    @property
    def fits_in_memory(self) -> bool:
        cells = sum((table.rows + 1) * len(table.columns) for table in self._kept)
        return cells <= _FEW_CELLS and self._bytes <= _FEW_BYTES

    def offer(self, table: Table, deflated: Iterable[bytes]) -> None:
        """`deflated` is its JSON Lines, which are read only if the section fits."""
        self.tables.append(table)
        if table.rows > MOST_ROWS or table.size > MOST_BYTES:
            return
        self._kept[table] = []
        self._rows += table.rows
        self._bytes += table.size
        # Of two that are equal, the earlier one stays.
        while self._rows > MOST_ROWS:
            self._drop(max(reversed(self._kept), key=lambda each: each.rows))
        while self._bytes > MOST_BYTES:
            self._drop(max(reversed(self._kept), key=lambda each: each.size))
        if len(self._kept) > MOST_SHEETS:
            self._drop(max(reversed(self._kept), key=lambda each: (not each.rows, each.rows)))
        if table in self._kept:
            self._kept[table] = list(deflated)

    def _drop(self, table: Table) -> None:
        del self._kept[table]
        self._rows -= table.rows
        self._bytes -= table.size

    def release(self) -> None:
        """The library's objects form cycles, so the rows would wait for the garbage collector."""
        self._kept.clear()

    def lines(self, table: Table) -> Iterator[bytearray]:
        line = bytearray()
        for chunk in inflate(self._kept[table]):
            *ends, rest = chunk.split(b"\n")
            for end in ends:
                line += end
                yield line
                line = bytearray()
            line += rest
