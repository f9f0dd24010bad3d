"""One attempt at an export: its heartbeat, its progress, and stopping it from outside."""

import threading
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, Self
from uuid import UUID

import psycopg

from provibr.config import Settings
from provibr.db import Connection, call
from provibr.errors import ExportFailure

_REPORT_SECONDS = 0.2


def backoff(settings: Settings, failures: int, longest: timedelta) -> timedelta:
    delay: timedelta = settings.retry_delay * 4 ** min(failures, 7)
    return min(delay, max(longest, settings.retry_delay))


class Superseded(Exception):
    """The export was cancelled or given to another attempt, or its row is out of reach."""


class HandedBack(Exception):
    """The worker is stopping."""


class Attempt:
    def __init__(
        self,
        state: Connection,
        export_id: UUID,
        number: int,
        settings: Settings,
        is_stopping: Callable[[], bool],
    ) -> None:
        self.state = state
        self.export_id = export_id
        self.number = number
        self.stop_reason: Exception | None = None
        self.on_stop: Callable[[], None] = lambda: None
        self._is_stopping = is_stopping
        self._heartbeat_seconds = settings.min_lease.total_seconds() / 5
        self._deadline = time.monotonic() + settings.attempt_timeout.total_seconds()
        self._progress: dict[str, Any] = {"stage": "collecting", "done": 0, "total": None}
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

    def begin_stage(self, stage: str, sections: int) -> None:
        with self._reporting:
            done = 0 if stage == "collecting" else sections
            self._progress = {"stage": stage, "done": done, "total": sections}
        self._report()
        self.check()

    def finish_section(self) -> None:
        with self._reporting:
            self._progress["done"] += 1

    def _report(self) -> None:
        try:
            # Under the lock, so that an older report cannot overtake a newer one.
            with self._reporting:
                current = self.transition("report_progress", **self._progress)
        except psycopg.Error:
            current = False
        if not current:
            self.stop(Superseded())

    def _watch(self) -> None:
        reported, reported_at = None, 0.0
        while not self._ended.wait(_REPORT_SECONDS) and not self.stop_reason:
            now = time.monotonic()
            if self._is_stopping():
                self.stop(HandedBack())
            elif now > self._deadline:
                message = "The export ran past PROVIBR_ATTEMPT_TIMEOUT. Find the slow section."
                self.stop(ExportFailure("attempt_timeout", message, transient=True))
            elif self._progress != reported or now - reported_at >= self._heartbeat_seconds:
                reported, reported_at = dict(self._progress), now
                self._report()
