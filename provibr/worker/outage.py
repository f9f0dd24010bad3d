"""Notices when the source gives connections again, so that no export sits out its retry's delay."""

import logging
import threading
import time

import psycopg

from provibr.config.settings import Settings
from provibr.db import call
from provibr.errors import ProvibrError
from provibr.source.connecting import probe
from provibr.source.connections import NoConnection
from provibr.worker.pool import StatePool, logged

log = logging.getLogger(__name__)

_PROBE_SECONDS = 0.5


class SourceOutage:
    def __init__(self, settings: Settings, pool: StatePool) -> None:
        self._settings = settings
        self._pool = pool
        self._watching = threading.Lock()

    def watch(self, failure: NoConnection) -> None:
        if self._watching.acquire(blocking=False):
            threading.Thread(target=self._await_end, args=[failure], daemon=True).start()

    def _await_end(self, failure: NoConnection) -> None:
        with logged("The wait for the source"):
            # If it answers now, the worker's own exports filled it, and would do so again.
            was_away = False
            while not self._answers(failure):
                was_away = True
            if was_away:
                with self._pool.connection() as state:
                    call(state, "resume_exports", code=failure.reason["code"])
                log.info("The source gives connections again. Exports resume.")
        self._watching.release()

    def _answers(self, failure: NoConnection) -> bool:
        time.sleep(_PROBE_SECONDS)
        try:
            # An export needs two. But a full pool would keep the first waiting for the second.
            probe(self._settings, 2 if failure.limit else 1)
        except (ProvibrError, psycopg.Error):
            return False
        return True
