"""A worker's places: which export gets one that is free, and which gives one up."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import psycopg

from provibr import db
from provibr.worker.attempt import Attempt, HandedBack, SetAside
from provibr.worker.build import Builder
from provibr.worker.pool import StatePool, logged

# A retry sends no notification when its time comes.
_LOOK_SECONDS = 1.0
# While an export may have to make room.
_CROWDED_LOOK_SECONDS = 0.1
_SECONDS_TO_MAKE_ROOM = 1.0
# On a busy machine small exports look long too, and setting them aside would only add to the load.
_FALSE_ALARM_SECONDS = 10.0


@dataclass(frozen=True)
class _Taken:
    attempt: Attempt
    requester: str
    is_suspect: bool
    may_be_set_aside: bool
    at: float = field(default_factory=time.monotonic)


class Places:
    """An export's size shows only once it runs, so one that proves long may have to make room."""

    def __init__(self, builder: Builder, pool: StatePool) -> None:
        self._builder = builder
        self._settings = builder.settings
        self._pool = pool
        # Oldest first.
        self._running: dict[asyncio.Task[None], _Taken] = {}
        self._changed = asyncio.Event()
        self._is_closing = False
        self._patient_until = 0.0

    async def listen(self) -> None:
        conninfo = db.conninfo(self._settings.state_url)
        async with await psycopg.AsyncConnection.connect(conninfo, autocommit=True) as connection:
            await connection.execute(f"{db.SESSION}; LISTEN provibr_queue")
            self._changed.set()
            async for _ in connection.notifies():
                self._changed.set()

    def close(self) -> None:
        self._is_closing = True
        self._changed.set()

    async def fill(self) -> None:
        """Builds exports until `close`, and then hands back those that are unfinished."""
        try:
            while not self._is_closing:
                self._changed.clear()
                if not await self._start_one():
                    is_crowded = len(self._running) >= self._settings.concurrency
                    with suppress(TimeoutError):
                        seconds = _CROWDED_LOOK_SECONDS if is_crowded else _LOOK_SECONDS
                        await asyncio.wait_for(self._changed.wait(), seconds)
        finally:
            for taken in self._running.values():
                taken.attempt.ask_to_stop(HandedBack())
            await asyncio.gather(*self._running)

    async def _start_one(self) -> bool:
        free = self._settings.concurrency - len(self._running)
        if free > 0:
            return await self._fill_free_place(is_last=free == 1 and bool(self._running))
        # Where some are short, a place comes free by itself.
        are_long = all(taken.attempt.is_long for taken in self._running.values())
        is_stuck = are_long and time.monotonic() > self._patient_until
        return free == 0 and len(self._running) > 1 and is_stuck and await self._make_room()

    async def _fill_free_place(self, *, is_last: bool) -> bool:
        running = self._running.values()
        requesters = {taken.requester for taken in running}
        taken = await asyncio.to_thread(
            self._take,
            "take_next",
            is_last_place=is_last,
            must_make_room=is_last and not any(taken.may_be_set_aside for taken in running),
            barred_requester=requesters.pop() if is_last and len(requesters) == 1 else None,
            # One at a time, or an export that kills its worker takes the same others with it.
            takes_suspect=not any(taken.is_suspect for taken in running),
        )
        if taken:
            self._start(taken)
        return bool(taken)

    async def _make_room(self) -> bool:
        """The youngest leaves, since it has the least work to lose."""
        movable = [build for build, taken in self._running.items() if taken.may_be_set_aside]
        requesters = [taken.requester for taken in self._running.values()]
        # Claimed first, so that only one of several full workers makes room for it.
        if not movable or not (
            taken := await asyncio.to_thread(
                self._take, "take_newcomer", barred_requesters=requesters
            )
        ):
            return False
        # Another may have ended in the meantime.
        leaving = movable[-1] if len(self._running) == len(requesters) else None
        if leaving:
            self._running[leaving].attempt.ask_to_stop(SetAside())
        self._start(taken, leaving)
        return True

    def _take(self, function: str, **arguments: Any) -> _Taken | None:
        """Nothing is claimed without a connection to build it on, so an outage keeps the order."""
        if not (state := self._pool.take()):
            return None
        has_failed = True
        with logged("The queue"):
            if claim := db.call(state, function, **arguments):
                export_id, number = UUID(claim.pop("id")), claim.pop("attempt")
                given_way = claim.pop("times_given_way")
                return _Taken(Attempt(state, export_id, number, self._settings, given_way), **claim)
            has_failed = False
        self._pool.give_back(state, may_hold_locks=has_failed)
        return None

    def _start(self, taken: _Taken, leaving: asyncio.Task[None] | None = None) -> None:
        build = asyncio.create_task(self._build(taken.attempt, leaving))
        self._running[build] = taken
        build.add_done_callback(self._vacate)

    async def _build(self, attempt: Attempt, leaving: asyncio.Task[None] | None) -> None:
        def build() -> None:
            with logged(f"export={attempt.export_id}"):
                self._builder.build(attempt)
            self._pool.give_back(attempt.state)

        if leaving:
            # Its connections to the source go first.
            await asyncio.wait([leaving], timeout=_SECONDS_TO_MAKE_ROOM)
        await asyncio.to_thread(build)

    def _vacate(self, build: asyncio.Task[None]) -> None:
        # The youngest may be a small one that room was made for, which says nothing of the others.
        is_youngest = build is next(reversed(self._running))
        taken, now = self._running.pop(build), time.monotonic()
        seemed_long = taken.attempt.is_long and not (is_youngest or taken.attempt.stop_reason)
        if seemed_long and now - taken.at < _FALSE_ALARM_SECONDS:
            self._patient_until = now + (now - taken.at)
        self._changed.set()
