"""One attempt at an export: its heartbeat, its progress, and stopping it from outside."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

import psycopg

from provibr.config.settings import Settings
from provibr.db import Connection, call
from provibr.errors import ExportFailure

_REPORT_SECONDS = 0.2
# An export that is still there after this long is one of the long ones.
_LONG_SECONDS = 3.0


def backoff(settings: Settings, failures: int, longest: timedelta) -> timedelta:
    delay: timedelta = settings.retry_delay * 4 ** min(failures, 7)
    return min(delay, max(longest, settings.retry_delay))


@dataclass(frozen=True)
class Place:
    """Where an attempt runs."""

    serves_long_queue: bool
    is_long_job: bool
    is_closing: Callable[[], bool]


class Superseded(Exception):
    """The export was cancelled or given to another attempt, or its row is out of reach."""


class HandedBack(Exception):
    """The worker is stopping."""


class ProvedLong(Exception):
    """The export must start again among the long ones."""


class Attempt:
    def __init__(
        self,
        state: Connection,
        export_id: UUID,
        number: int,
        settings: Settings,
        place: Place,
    ) -> None:
        self.state = state
        self.export_id = export_id
        self.number = number
        self.stop_reason: Exception | None = None
        self.on_stop: Callable[[], None] = lambda: None
        self._place = place
        self._long_from = math.inf if place.is_long_job else time.monotonic() + _LONG_SECONDS
        self._heartbeat_seconds = settings.min_lease.total_seconds() / 5
        self._deadline = time.monotonic() + settings.attempt_timeout.total_seconds()
        self._progress: dict[str, Any] = {"stage": "collecting", "done": 0, "total": None}
        self._reported, self._reported_at = dict(self._progress), time.monotonic()
        self._reporting = threading.Lock()
        self._ended = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._watcher.join()

    def transition(self, function: str, **arguments: Any) -> bool:
        """False if this attempt no longer builds the export."""
        return bool(
            call(self.state, function, export=self.export_id, attempt=self.number, **arguments)
        )

    def stop(self, reason: Exception) -> None:
        if not self.stop_reason:
            self.stop_reason = reason
            self.on_stop()

    def check(self) -> None:
        if self.stop_reason:
            raise self.stop_reason

    def require_current(self) -> None:
        """Asks now, where `check` knows only of the last report."""
        self._report()
        self.check()

    def begin_stage(self, stage: str, sections: int) -> None:
        with self._reporting:
            is_new = stage != self._progress["stage"]
            done = 0 if stage == "collecting" else sections
            self._progress = {"stage": stage, "done": done, "total": sections}
        # The trail records each stage. Mere numbers can wait for the next report.
        if is_new:
            self._report()
        self.check()

    def finish_section(self) -> None:
        with self._reporting:
            self._progress["done"] += 1

    def _go_on_if(self, function: str, otherwise: Exception, **arguments: Any) -> None:
        try:
            if not self.transition(function, **arguments):
                self.stop(otherwise)
        except psycopg.Error:
            self.stop(Superseded())

    def _report(self) -> None:
        # Under the lock, so that an older report cannot overtake a newer one.
        with self._reporting:
            self._reported, self._reported_at = dict(self._progress), time.monotonic()
            self._go_on_if("report_progress", Superseded(), **self._progress)

    def _watch(self) -> None:
        while not (self.stop_reason or self._ended.wait(_REPORT_SECONDS)):
            now = time.monotonic()
            if self._place.is_closing():
                self.stop(HandedBack())
            elif now > self._deadline:
                message = "The export ran past PROVIBR_ATTEMPT_TIMEOUT. Find the slow section."
                self.stop(ExportFailure("attempt_timeout", message, transient=True))
            elif now > self._long_from:
                self._long_from = math.inf
                self._go_on_if("prove_long", ProvedLong(), may_stay=self._place.serves_long_queue)
            elif (
                self._progress != self._reported
                or now - self._reported_at >= self._heartbeat_seconds
            ):
                self._report()
