"""Where a database has few connections to give, one worker's exports take turns at them."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

_FIRST_PAUSE, _LONGEST_PAUSE = 0.01, 0.5
# Postgres counts a connection for a moment after it is closed.
PATIENCE_SECONDS = 1


class Crowded(Exception):
    """The database answers, but gives no more connections."""

    def __init__(self, refusal: Exception, *, gave_some: bool) -> None:
        self.refusal, self.gave_some = refusal, gave_some


class Turns:
    def __init__(self) -> None:
        self._holders: set[object] = set()
        self._last_held = -math.inf
        self._waiting: deque[object] = deque()
        self._changed = threading.Condition()

    @property
    def is_anyone_waiting(self) -> bool:
        return bool(self._waiting)

    def take(self, who: object, connect: Callable[[], T], check: Callable[[], None]) -> T:
        """Waits in order, for as long as others here have connections that they will give back."""
        if not self._waiting:
            with suppress(Crowded):
                return self._try(who, connect)
        self._waiting.append(who)
        try:
            return self._wait(who, connect, check)
        finally:
            self._waiting.remove(who)
            self._wake()

    def give_back(self, who: object) -> None:
        if who in self._holders:
            self._last_held = time.monotonic()
            self._holders.discard(who)
            self._wake()

    def _try(self, who: object, connect: Callable[[], T]) -> T:
        # Counted from the start, or one that is still connecting would look like a stranger.
        self._holders.add(who)
        try:
            return connect()
        except BaseException:
            self._holders.discard(who)
            raise

    def _wait(self, who: object, connect: Callable[[], T], check: Callable[[], None]) -> T:
        pause, began = _FIRST_PAUSE, time.monotonic()
        while True:
            check()
            if self._waiting[0] is who:
                try:
                    return self._try(who, connect)
                except Crowded as crowded:
                    # Two workers may each have taken one of the last two.
                    since = max(self._last_held, began if crowded.gave_some else -math.inf)
                    if not self._holders and time.monotonic() > since + PATIENCE_SECONDS:
                        raise crowded.refusal from None
            with self._changed:
                is_woken = self._changed.wait(pause)
            pause = _FIRST_PAUSE if is_woken else min(2 * pause, _LONGEST_PAUSE)

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()


_by_url: dict[str, Turns] = {}


def turns_at(url: str) -> Turns:
    return _by_url.setdefault(url, Turns())
