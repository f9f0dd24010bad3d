"""One attempt at an export: its heartbeat, its progress, and stopping it from outside."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

import psycopg

from provibr.config.settings import Settings
from provibr.db import Connection, call
from provibr.errors import ExportFailure

_REPORT_SECONDS = 0.2
# An export is long once one section takes the first time, or it falls behind the pace that would
# finish them all in the second.
_LONG_SECTION_SECONDS = 0.4
_LONG_SECONDS = 3.0
_TIMES_TO_GIVE_WAY = 10


def backoff(settings: Settings, failures: int, longest: timedelta) -> timedelta:
    delay: timedelta = settings.retry_delay * 4 ** min(failures, 7)
    return min(delay, max(longest, settings.retry_delay))


class Superseded(Exception):
    """The export was cancelled or given to another attempt, or its row is out of reach."""


class HandedBack(Exception):
    """The worker is stopping."""


class SetAside(Exception):
    """A new request needs the attempt's place."""


class Attempt:
    def __init__(
        self,
        state: Connection,
        export_id: UUID,
        number: int,
        settings: Settings,
        times_given_way: int = 0,
    ) -> None:
        self.state = state
        self.export_id = export_id
        self.number = number
        # To the host's migrations, at no cost. With a limit, so that the export comes to an end.
        self.may_give_way = times_given_way < _TIMES_TO_GIVE_WAY
        self.stop_reason: Exception | None = None
        self.on_stop: Callable[[], None] = lambda: None
        self._asked_to_stop: Exception | None = None
        self._collecting_since = time.monotonic()
        self._long_from = time.monotonic() + _LONG_SECONDS
        self._heartbeat_seconds = settings.min_lease.total_seconds() / 5
        self._deadline = time.monotonic() + settings.attempt_timeout.total_seconds()
        self._progress: dict[str, Any] = {"stage": "collecting", "done": 0, "total": None}
        self._reported, self._reported_at = dict(self._progress), time.monotonic()
        self._reporting = threading.Lock()
        self._has_ended = False
        self._woken = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._has_ended = True
        self._woken.set()
        self._watcher.join()

    @property
    def is_long(self) -> bool:
        return time.monotonic() > self._long_from

    def transition(self, function: str, **arguments: Any) -> bool:
        """False if this attempt no longer builds the export."""
        return bool(
            call(self.state, function, export=self.export_id, attempt=self.number, **arguments)
        )

    def stop(self, reason: Exception) -> None:
        if not self.stop_reason:
            self.stop_reason = reason
            self.on_stop()

    def ask_to_stop(self, reason: Exception) -> None:
        """Unlike `stop`, it does not wait for the source."""
        self._asked_to_stop = reason
        self._woken.set()

    def check(self) -> None:
        if self.stop_reason:
            raise self.stop_reason

    def begin_stage(self, stage: str, sections: int) -> None:
        with self._reporting:
            is_new = stage != self._progress["stage"]
            done = 0 if stage == "collecting" else sections
            self._progress = {"stage": stage, "done": done, "total": sections}
            if stage == "collecting":
                self._collecting_since = time.monotonic()
            self._note_progress()
        # The trail records each stage. Mere numbers can wait for the next report.
        if is_new:
            self._report()
        self.check()

    def finish_section(self) -> None:
        with self._reporting:
            self._progress["done"] += 1
            self._note_progress()

    def _note_progress(self) -> None:
        # One that has proved long stays so.
        if not self.is_long:
            done, total = self._progress["done"], self._progress["total"] or 0
            on_pace = self._collecting_since + _LONG_SECONDS * done / (total + 1)
            self._long_from = min(on_pace, time.monotonic()) + _LONG_SECTION_SECONDS

    def _report(self) -> None:
        try:
            # Under the lock, so that an older report cannot overtake a newer one.
            with self._reporting:
                self._reported, self._reported_at = dict(self._progress), time.monotonic()
                current = self.transition("report_progress", **self._progress)
        except psycopg.Error:
            current = False
        if not current:
            self.stop(Superseded())

    def _watch(self) -> None:
        while not self.stop_reason:
            self._woken.wait(_REPORT_SECONDS)
            now = time.monotonic()
            if self._has_ended:
                return
            if self._asked_to_stop:
                self.stop(self._asked_to_stop)
            elif now > self._deadline:
                message = "The export ran past PROVIBR_ATTEMPT_TIMEOUT. Find the slow section."
                self.stop(ExportFailure("attempt_timeout", message, transient=True))
            elif (
                self._progress != self._reported
                or now - self._reported_at >= self._heartbeat_seconds
            ):
                self._report()
