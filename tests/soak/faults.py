"""The faults. Each strikes, lasts a moment and is lifted; recovering is left to Provibr."""

import random
import resource
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from provibr.db.embedded import Cluster
from provibr.store import Store
from tests.soak.deployment import LEASE_SECONDS, Deployment, Mounted
from tests.soak.neighbours import Bucket, MailServer, Provider
from tests.soak.processes import Clock, Service
from tests.soak.requester import Mishap

_PROVIBR_SESSIONS = "FROM pg_stat_activity WHERE application_name = 'provibr'"
_REFILL = """
LOCK {0}; CREATE TEMP TABLE kept ON COMMIT DROP AS TABLE {0};
TRUNCATE {0}; INSERT INTO {0} TABLE kept
"""
_REWRITE = "ALTER TABLE entries ALTER spare TYPE int USING spare + 0"
_FILE = """
SELECT file_name, path FROM provibr.exports JOIN provibr.stores USING (marker) WHERE id = %s
"""


@dataclass(frozen=True)
class Kind:
    """It strikes one of its targets. A target suffers one fault at a time."""

    targets: Sequence[Any]
    strike: Callable[[Any], object]


class Faults:
    def __init__(self, deployment: Deployment, clock: Clock, seed: int) -> None:
        self._deployment = deployment
        self._clock = clock
        self._seed = seed
        self._random = random.Random(seed)
        self.mishaps: list[Mishap] = []
        workers, webs, provider = deployment.workers, deployment.webs, [deployment.provider]
        primary, desk, sql = deployment.primary, deployment.desk, deployment.sql
        kill, terminate = (partial(self._restart, n) for n in (signal.SIGKILL, signal.SIGTERM))
        self.kinds = {
            "worker killed": Kind(workers, kill),
            "worker terminated": Kind(workers, terminate),
            "worker paused": Kind(workers, self._pause),
            "web killed": Kind(webs, kill),
            "web terminated": Kind(webs, terminate),
            "pooler killed": Kind([deployment.pooler], kill),
            "Postgres restarted": Kind([primary], partial(self._restart_postgres, crash=False)),
            "Postgres crashed": Kind([primary], partial(self._restart_postgres, crash=True)),
            "second database crashed": Kind([desk], partial(self._restart_postgres, crash=True)),
            "connections cut": Kind([primary], partial(self._signal, "pg_terminate_backend")),
            "queries cancelled": Kind([primary], partial(self._signal, "pg_cancel_backend")),
            "table truncated and refilled": Kind([_REFILL.format("entries")], sql),
            "table rewritten": Kind([_REWRITE], sql),
            "table vacuumed in full": Kind(["VACUUM FULL notes"], sql),
            "second database's table truncated": Kind(
                [_REFILL.format("replies")], partial(sql, on=desk)
            ),
            "provider refusing": Kind(provider, partial(self._trouble, "refuses")),
            "provider breaking off": Kind(provider, partial(self._trouble, "breaks off")),
            "provider closed for hours": Kind(provider, partial(self._trouble, "closed for hours")),
            "mail server refusing": Kind([deployment.mail], self._refuse_mail),
            "bucket refusing": Kind([deployment.bucket], self._refuse_objects),
            "Postgres store locked": Kind(
                ["LOCK provibr.stored_pieces; SELECT pg_sleep(0.5)"], sql
            ),
            "worker's directory unusable": Kind(workers[:1], self._unmount),
            "web's directory not shared": Kind(webs, self._unmount),
        }
        for mishap in (
            Mishap("file removed", partial(self._harm, self._remove)),
            Mishap("file changed", partial(self._harm, self._flip_a_bit)),
            Mishap("download dropped", drops_connection=True),
            Mishap("transfer dropped and resumed", resumes=True),
        ):
            self.kinds[mishap.name] = Kind([mishap], self.mishaps.append)
        if sys.platform == "linux":
            self.kinds["disk full"] = Kind(workers, self._fill_disk)

    def stream(self, count: int) -> list[str]:
        """Shuffled rounds, so that every kind comes about equally often."""

        def rounds() -> Iterator[str]:
            order = random.Random(self._seed)
            while True:
                yield from order.sample(list(self.kinds), len(self.kinds))

        return list(islice(rounds(), count))

    def _last(self, least: float, most: float) -> None:
        self._clock.sleep(self._random.uniform(least, most), "a fault to pass")

    def _restart(self, number: signal.Signals, service: Service) -> None:
        service.restart(self._clock, number)

    def _pause(self, worker: Service) -> None:
        worker.process.child.send_signal(signal.SIGSTOP)
        # The tick comes once a lease, so most of these pauses cost the worker its exports.
        self._last(LEASE_SECONDS * 1.4, LEASE_SECONDS * 2.2)
        worker.process.child.send_signal(signal.SIGCONT)

    def _restart_postgres(self, cluster: Cluster, crash: bool) -> None:
        cluster.stop(crash=crash)
        try:
            self._last(0, 0.5)
        finally:
            cluster.start()

    def _signal(self, function: str, cluster: Cluster) -> None:
        self._deployment.sql(
            f"SELECT {function}(pid) {_PROVIBR_SESSIONS} AND (state <> 'idle' OR pid %% 3 = %s)",
            self._random.randrange(3),
            on=cluster,
        )

    def _trouble(self, trouble: Any, provider: Provider) -> None:
        provider.has_troubled.clear()
        provider.trouble = trouble
        provider.has_troubled.wait(3)
        self._last(0, 0.5)
        provider.trouble = None

    def _refuse_mail(self, mail: MailServer) -> None:
        mail.is_down = True
        self._last(1, 3)
        mail.is_down = False

    def _refuse_objects(self, bucket: Bucket) -> None:
        bucket.outage.touch()
        try:
            self._last(1, 4)
        finally:
            bucket.outage.unlink()

    def _unmount(self, service: Mounted) -> None:
        service.mount(self._deployment.folder / "nowhere")
        self._last(0.5, 1)
        service.mount(self._deployment.exports)

    def _fill_disk(self, worker: Service) -> None:
        assert sys.platform == "linux"
        pid = worker.process.child.pid
        before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (4096, before[1]))
        self._last(0.3, 0.6)
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)

    def _harm(self, harm: Callable[[Store, str], None], export_id: str) -> None:
        (file,) = self._deployment.sql(_FILE, export_id)
        while True:
            with suppress(OSError):
                # It is gone if another fault came between deleting and writing it.
                with suppress(FileNotFoundError):
                    harm(self._deployment.store_at(file["path"]), file["file_name"])
                return
            self._clock.sleep(0.3, "a store")

    def _remove(self, store: Store, name: str) -> None:
        store.delete(name)

    def _flip_a_bit(self, store: Store, name: str) -> None:
        with closing(store.open(name)) as file:
            content = bytearray(b"".join(map(bytes, file.chunks())))
        content[len(content) // 2] ^= 1
        store.delete(name)
        with store.write(name) as changed:
            changed.write(bytes(content))
