"""The faults. Each strikes, lasts a moment and is lifted; recovering is left to Provibr."""

import random
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import psycopg

from soak.deployment import LEASE_SECONDS, Deployment, Service
from soak.processes import Clock
from soak.requester import Mishap

_PROVIBR_SESSIONS = "FROM pg_stat_activity WHERE application_name = 'provibr'"
_REFILL = """
LOCK entries; CREATE TEMP TABLE kept AS TABLE entries; TRUNCATE entries;
INSERT INTO entries TABLE kept
"""


class Faults:
    def __init__(self, deployment: Deployment, clock: Clock, seed: int) -> None:
        self._deployment = deployment
        self._clock = clock
        self._seed = seed
        self._random = random.Random(seed)
        self.mishaps: list[Mishap] = []
        self.kinds: dict[str, Callable[[], None]] = {
            "worker killed": lambda: self._restart(self._busy_worker(), signal.SIGKILL),
            "worker terminated": lambda: self._restart(self._busy_worker(), signal.SIGTERM),
            "worker paused": self._pause_worker,
            "web killed": lambda: self._restart(self._any_web(), signal.SIGKILL),
            "web terminated": lambda: self._restart(self._any_web(), signal.SIGTERM),
            "Postgres restarted": partial(self._restart_postgres, crash=False),
            "Postgres crashed": partial(self._restart_postgres, crash=True),
            "connections cut": partial(self._signal_sessions, "pg_terminate_backend"),
            "queries cancelled": partial(self._signal_sessions, "pg_cancel_backend"),
            "table truncated and refilled": partial(self._as_host, _REFILL),
            "table rewritten": partial(
                self._as_host, "ALTER TABLE entries ALTER spare TYPE int USING spare + 0"
            ),
            "table vacuumed in full": partial(self._as_host, "VACUUM FULL notes"),
            "worker's directory unusable": lambda: self._unmount(self._busy_worker()),
            "web's directory not shared": lambda: self._unmount(self._any_web()),
        }
        for mishap in (
            Mishap("file removed", lambda export_id: self._file(export_id).unlink()),
            Mishap("file changed", self._flip_a_bit),
            Mishap("download dropped", drops_connection=True),
        ):
            self.kinds[mishap.name] = partial(self.mishaps.append, mishap)
        if sys.platform == "linux":
            self.kinds["disk full"] = self._fill_disk

    def stream(self, count: int) -> list[str]:
        """Shuffled rounds, so that every kind comes about equally often."""

        def rounds() -> Iterator[str]:
            order = random.Random(self._seed)
            while True:
                yield from order.sample(list(self.kinds), len(self.kinds))

        return list(islice(rounds(), count))

    def _busy_worker(self) -> Service:
        workers = self._deployment.workers
        return self._random.choice([w for w in workers if w.process.is_building] or workers)

    def _any_web(self) -> Service:
        return self._random.choice(self._deployment.webs)

    def _last(self, seconds: float) -> None:
        self._clock.sleep(seconds, "a fault to pass")

    def _restart(self, service: Service, number: signal.Signals) -> None:
        service.process.child.send_signal(number)
        self._clock.wait(lambda: service.process.has_ended, f"{service.name} to stop")
        service.start()
        self._deployment.wait_until_up(self._clock)

    def _pause_worker(self) -> None:
        child = self._busy_worker().process.child
        child.send_signal(signal.SIGSTOP)
        self._last(LEASE_SECONDS + self._random.uniform(0, 2))
        child.send_signal(signal.SIGCONT)

    def _restart_postgres(self, crash: bool) -> None:
        self._deployment.primary.stop(crash=crash)
        self._last(self._random.uniform(0, 1))
        self._deployment.primary.start()

    def _signal_sessions(self, function: str) -> None:
        self._deployment.sql(
            f"SELECT {function}(pid) {_PROVIBR_SESSIONS} AND pid <> pg_backend_pid()"
            " AND (state <> 'idle' OR pid %% 3 = %s)",
            self._random.randrange(3),
        )

    def _as_host(self, statements: str) -> None:
        # The writer may be its deadlock's other half.
        with suppress(psycopg.errors.DeadlockDetected):
            self._deployment.sql(statements)

    def _unmount(self, service: Service) -> None:
        service.mount(self._deployment.folder / "nowhere")
        self._last(1)
        service.mount(self._deployment.exports)

    def _fill_disk(self) -> None:
        assert sys.platform == "linux"
        pid = self._busy_worker().process.child.pid
        before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, before[1]))
        self._last(0.5)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)

    def _file(self, export_id: str) -> Path:
        """The published one: those of earlier attempts may still lie beside it."""
        files = self._deployment.exports.glob(f"{export_id}-*.zip")
        return max(files, key=lambda path: int(path.stem.rpartition("-")[2]))

    def _flip_a_bit(self, export_id: str) -> None:
        path = self._file(export_id)
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
