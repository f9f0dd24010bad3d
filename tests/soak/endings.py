"""Tells requesters when to look again. Their own polling would take most of the machine."""

import threading
import time
from contextlib import suppress

import psycopg

from tests.soak.processes import Clock

# Also those that a failover has lost.
_ENDED = """
SELECT awaited::text FROM unnest(%s::uuid[]) awaited
WHERE (SELECT ended_at IS NULL FROM provibr.exports WHERE id = awaited) IS NOT TRUE
"""
# Whatever happens, a requester looks this often.
_PATIENCE_SECONDS = 15


class Endings(threading.Thread):
    def __init__(self, url: str, clock: Clock) -> None:
        super().__init__(daemon=True)
        self._url = url
        self._clock = clock
        self._awaited: dict[str, threading.Event] = {}

    def wait(self, export_id: str) -> None:
        self._awaited[export_id] = ended = threading.Event()
        ended.wait(_PATIENCE_SECONDS)
        del self._awaited[export_id]

    def run(self) -> None:
        while not self._clock.is_over:
            with (
                suppress(psycopg.OperationalError),
                psycopg.connect(self._url, autocommit=True) as connection,
            ):
                while not self._clock.is_over:
                    awaited = dict(self._awaited)
                    for (export_id,) in connection.execute(_ENDED, [list(awaited)]):
                        awaited[export_id].set()
                    time.sleep(0.15)
            time.sleep(0.15)
