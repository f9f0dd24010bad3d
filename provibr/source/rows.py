"""Reads the sections, several at a time."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from queue import SimpleQueue

import psycopg

from provibr.db import Connection
from provibr.schema.binding import run
from provibr.schema.failures import reading
from provibr.source.collected import Collected, Order
from provibr.source.lines import read_section, start_reading
from provibr.source.paths import paths_in
from provibr.source.plan import Plan
from provibr.source.queries import SectionQuery
from provibr.source.row_tests import Searcher
from provibr.source.snapshot import Snapshot
from provibr.source.spool import Spools
from provibr.source.subject import act_for

# What a count gets once the export's PROVIBR_COUNT_TIMEOUT is used up.
_LEAST_COUNT_SECONDS = 0.05
# A further connection costs the source as much as several small sections. So an export has a second
# reader only if it has this many, and all of them only once the archive has waited this long.
_MANY_SECTIONS = 24
_SLOW_SECONDS = 0.25

_Job = tuple[Collected, Future[None]]


class Collector:
    def __init__(self, snapshot: Snapshot, plan: Plan, order: Order) -> None:
        self._snapshot, self._plan, self._order = snapshot, plan, order
        self._queries = {query.name: query.for_order(order) for query in plan.queries}
        self._connections = snapshot.connections
        self._settings = self._connections.settings
        self._count_seconds = self._settings.count_timeout.total_seconds()
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._searcher = Searcher(plan.tests)
        self._readers = 0
        self._waited = 0.0

    def sections(self) -> Generator[Collected, None, None]:
        """In the catalog's order. Reading stays only a few ahead."""
        ahead = 2 * self._settings.source_connections
        spools = Spools(self._order.scratch)
        waiting = (
            query.to_collect([spools.take() for _ in range(1 + self._settings.csv)])
            for query in self._queries.values()
        )
        started: deque[_Job] = deque()
        try:
            with reading():
                start_reading(self._snapshot.reader)
            self._start_reader(partial(self._read_with, self._snapshot.reader))
            self._add_readers(len(self._queries) >= _MANY_SECTIONS)
            while True:
                for section in islice(waiting, ahead - len(started)):
                    started.append(job := (section, Future[None]()))
                    self._jobs.put(job)
                if not started:
                    return
                section, collecting = started[0]
                self._await(collecting)
                yield section
                for spool in section.spools:
                    spools.give_back(spool)
                started.popleft()
        finally:
            for _ in range(self._readers):
                self._jobs.put(None)
            if started:
                running = [collecting for _, collecting in started if not collecting.cancel()]
                self._connections.interrupt()
                wait(running)
            spools.close()

    def _await(self, collecting: Future[None]) -> None:
        began = time.monotonic()
        patience = _SLOW_SECONDS - self._waited
        if not wait([collecting], max(patience, 0)).done:
            self._add_readers(self._jobs.qsize())
        collecting.result()
        self._waited += time.monotonic() - began

    def _add_readers(self, count: int) -> None:
        for _ in range(min(count, self._settings.source_connections - self._readers)):
            if give_back := self._connections.take_further_place():
                self._start_reader(partial(self._read_with_another, give_back))

    def _start_reader(self, read: Callable[[], None]) -> None:
        self._readers += 1
        # Nobody waits for the thread: a full pool may keep its connection from coming.
        threading.Thread(target=read, daemon=True).start()

    def _read_with(self, reader: Connection) -> None:
        while job := self._jobs.get():
            self._do(job, reader)

    def _read_with_another(self, give_place_back: Callable[[], None]) -> None:
        """Gives its connection up as soon as an export waits that has none, or locks run short."""
        connections, plan = self._connections, self._plan
        # What ends the attempt reaches the archive through the first reader too.
        with suppress(Exception), ExitStack() as ending:
            ending.callback(give_place_back)
            if connections.are_wanted or not (reader := self._snapshot.further_reader()):
                return
            ending.callback(connections.discard, reader)
            act_for(reader, plan.catalog.subjects[plan.kind], plan.subject.key)
            start_reading(reader)
            while not connections.are_wanted and (job := self._jobs.get()):
                if not self._do_if_room(job, reader):
                    return

    def _do_if_room(self, job: _Job, reader: Connection) -> bool:
        has_room = False
        try:
            with self._snapshot.room_for(reader, job[0].name) as has_room:
                if has_room:
                    self._do(job, reader)
        finally:
            if not has_room:
                self._jobs.put(job)
        return has_room

    def _do(self, job: _Job, reader: Connection) -> None:
        section, collecting = job
        if not collecting.set_running_or_notify_cancel():
            return
        try:
            with reading(section.name):
                self._collect(section, reader)
            self._order.on_read()
        except Exception as error:
            # At once, so that the first cause is reported and not what it leads to.
            self._connections.work.stop(error)
            collecting.set_exception(error)
        else:
            collecting.set_result(None)

    def _collect(self, section: Collected, reader: Connection) -> None:
        query, key = self._queries[section.name], self._plan.key_of(section.name)
        read_section(reader, query, key, self._order, section)
        section.total = self._count(reader, query) if section.is_cut else section.rows
        section.tested = self._searcher.tested(reader, query.name, key)
        if query.section.paths:
            values = run(reader, query.attachment_paths(self._order.row_cap), key)
            section.attachment_paths = paths_in(value for (value,) in values)

    def _count(self, reader: Connection, query: SectionQuery) -> int | None:
        milliseconds = max(self._count_seconds, _LEAST_COUNT_SECONDS) * 1000
        began, key = time.monotonic(), self._plan.key_of(query.name)
        try:
            with reader.transaction(force_rollback=True):
                reader.execute(f"SET LOCAL statement_timeout = {milliseconds:.0f}")
                total: int = run(reader, query.count(), key).fetchall()[0][0]
                return total
        except psycopg.errors.QueryCanceled:
            return None
        finally:
            self._count_seconds -= time.monotonic() - began
