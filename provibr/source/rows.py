"""Reads the sections, several at a time."""

import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice, repeat
from queue import SimpleQueue
from typing import BinaryIO, cast

import psycopg
from psycopg.pq.abc import PGresult

from provibr.db import Connection
from provibr.source.binding import run
from provibr.source.collected import Collected
from provibr.source.failures import reading
from provibr.source.paths import paths_in
from provibr.source.plan import Plan
from provibr.source.queries import SectionQuery
from provibr.source.snapshot import Snapshot
from provibr.source.spool import Spools
from provibr.spreadsheet import BYTE_ORDER_MARK, csv_line

FETCH_PIECES = 2000
_CURSOR = "section"
# What a count gets once the export's PROVIBR_COUNT_TIMEOUT is used up.
_LEAST_COUNT_SECONDS = 0.05


class Collector:
    def __init__(
        self, snapshot: Snapshot, plan: Plan, row_cap: int | None, scratch: Callable[[], BinaryIO]
    ) -> None:
        self._snapshot = snapshot
        self._queries = {query.name: query for query in plan.queries}
        self._key_of = plan.key_of
        self._settings = snapshot.connections.settings
        self._work = snapshot.connections.work
        self._scratch = scratch
        self._row_cap = row_cap
        self._count_seconds = self._settings.count_timeout.total_seconds()
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        for reader in snapshot.readers:
            self._idle.put(reader)

    def sections(self, on_read: Callable[[], None]) -> Generator[Collected, None, None]:
        """In the catalog's order. Reading stays only a few ahead, which bounds the disk used."""
        readers = len(self._snapshot.readers)
        spools = Spools(self._scratch)
        waiting = (
            query.to_collect([spools.take() for _ in range(1 + self._settings.csv)])
            for query in self._queries.values()
        )
        started: deque[tuple[Collected, Future[None]]] = deque()
        pool = ThreadPoolExecutor(readers)
        try:
            while True:
                for section in islice(waiting, 2 * readers - len(started)):
                    started.append((section, pool.submit(self._collect, section, on_read)))
                if not started:
                    return
                section, collecting = started[0]
                collecting.result()
                yield section
                for spool in section.spools:
                    spools.give_back(spool)
                started.popleft()
        finally:
            if started:
                self._snapshot.connections.interrupt()
            pool.shutdown(cancel_futures=True)
            spools.close()

    def _collect(self, section: Collected, on_read: Callable[[], None]) -> None:
        query, reader = self._queries[section.name], self._idle.get()
        try:
            with reading(query.name):
                self._read(reader, section)
                section.total = self._count(reader, query) if section.is_cut else section.rows
                if query.section.attachments:
                    key = self._key_of(query.name)
                    values = run(reader, query.attachment_paths(self._row_cap), key)
                    section.attachment_paths = paths_in(value for (value,) in values)
        except Exception as error:
            # At once, so that the first cause is reported and not what it leads to.
            self._work.stop(error)
            raise
        finally:
            self._idle.put(reader)
        on_read()

    def _read(self, reader: Connection, section: Collected) -> None:
        query, csv = self._queries[section.name], self._settings.csv
        if csv:
            section.spools[1].write((BYTE_ORDER_MARK + csv_line(query.types)).encode())

        # One row past the cap tells a cut section from one that fits exactly.
        statement = query.lines(self._row_cap and self._row_cap + 1, csv=csv)
        key = self._key_of(query.name)
        run(reader, f"DECLARE {_CURSOR} NO SCROLL CURSOR FOR {statement}", key, keep=True)
        more = True
        while more and not section.is_cut:
            self._work.check()
            columns = _fetch(reader)
            fetched = len(columns[0])
            more = fetched == FETCH_PIECES
            if self._row_cap and section.rows + fetched > self._row_cap:
                kept = _pieces_of_rows(columns[0], self._row_cap - section.rows)
                section.is_cut, columns = kept < fetched, [each[:kept] for each in columns]
            self._keep(section, columns)
        reader.execute(f"CLOSE {_CURSOR}", prepare=False)

    def _keep(self, section: Collected, columns: list[list[bytes]]) -> None:
        chunks = [b"".join(pieces) for pieces in columns]
        for spool, chunk in zip(section.spools, chunks, strict=True):
            spool.write(chunk)
        section.rows += sum(map(bytes.endswith, columns[0], repeat(b"\n")))

    def _count(self, reader: Connection, query: SectionQuery) -> int | None:
        milliseconds = max(self._count_seconds, _LEAST_COUNT_SECONDS) * 1000
        began = time.monotonic()
        try:
            with reader.transaction(force_rollback=True):
                reader.execute(f"SET LOCAL statement_timeout = {milliseconds:.0f}")
                total: int = run(reader, query.count(), self._key_of(query.name)).fetchall()[0][0]
                return total
        except psycopg.errors.QueryCanceled:
            return None
        finally:
            self._count_seconds -= time.monotonic() - began


def _fetch(reader: Connection) -> list[list[bytes]]:
    """The next pieces of each column, straight from libpq's result: a tuple a row costs more."""
    fetch = f"FETCH {FETCH_PIECES} FROM {_CURSOR}"
    result = cast(PGresult, reader.execute(fetch, binary=True, prepare=False).pgresult)
    value = cast(Callable[[int, int], bytes], result.get_value)
    rows = range(result.ntuples)
    return [list(map(value, rows, repeat(column))) for column in range(result.nfields)]


def _pieces_of_rows(json: list[bytes], rows: int) -> int:
    """How many pieces the next `rows` rows have. A row's CSV may go on after its JSON has ended."""
    for place, piece in enumerate(json):
        if rows == 0 and piece:
            return place
        rows -= piece.endswith(b"\n")
    return len(json)
