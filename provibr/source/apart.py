"""Lets the reading of one database stop, or hang, without ending the attempt."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from provibr.errors import ExportFailure
from provibr.source.connections import Connections, Stoppable

_POLL_SECONDS = 0.5


class PartOfWork:
    """Stops with the attempt, but can stop without ending it."""

    def __init__(self, whole: Stoppable) -> None:
        self._whole = whole
        self.reason: Exception | None = None
        self.on_stop: Callable[[], None] = lambda: None
        self._last_sign = time.monotonic()
        whole.on_stop = lambda: self.on_stop()

    def stop(self, reason: Exception) -> None:
        if not self.reason:
            self.reason = reason
            self.on_stop()

    def check(self) -> None:
        """Readers call it between statements, so it is also their sign of life."""
        self._last_sign = time.monotonic()
        self._whole.check()
        if self.reason:
            raise self.reason

    @contextmanager
    def stopping_if_frozen(self, connections: Connections) -> Iterator[None]:
        """A frozen server enforces no statement_timeout, and its kernel keeps the line open."""
        ended = threading.Event()
        threading.Thread(target=self._watch, args=[connections, ended], daemon=True).start()
        try:
            yield
        finally:
            ended.set()

    def _watch(self, connections: Connections, ended: threading.Event) -> None:
        longest = 2 * connections.settings.statement_timeout.total_seconds()
        while not ended.wait(_POLL_SECONDS):
            if not connections.is_busy():
                self._last_sign = time.monotonic()
            elif time.monotonic() - self._last_sign > longest:
                message = "It stopped answering, for twice PROVIBR_STATEMENT_TIMEOUT."
                self.stop(ExportFailure("source_unavailable", message, transient=True))
                return
