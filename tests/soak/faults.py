"""The faults. Each strikes, lasts a moment and is lifted; recovering is left to Provibr."""

import random
import re
import resource
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import psutil

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError
from provibr.store import Store
from tests.soak import source
from tests.soak.address import Address
from tests.soak.cron import Cron
from tests.soak.deployment import LEASE_SECONDS, Mounted
from tests.soak.failover import Failover
from tests.soak.neighbours import Bucket, MailServer, Provider
from tests.soak.processes import Service
from tests.soak.requester import Mishap, World

_PROVIBR_SESSIONS = "FROM pg_stat_activity WHERE application_name = 'provibr'"
_REWRITE = "ALTER TABLE entries ALTER spare TYPE int USING spare + 0"
_FILE = """
SELECT file_name, path FROM provibr.exports JOIN provibr.stores USING (marker) WHERE id = %s
"""


@dataclass(frozen=True)
class Kind:
    """It strikes one of its targets. A target suffers one fault at a time."""

    targets: Sequence[Any]
    strike: Callable[[Any], object]
    # Further targets, which no other fault may strike meanwhile.
    also: Sequence[Any] = ()
    # It comes in the first round, and then once in so many.
    rounds: int = 1


def _to_each(worker: Service, act: Callable[[psutil.Process], object]) -> None:
    """Also to a process that is started meanwhile, and inherits what its parent had."""
    done: set[psutil.Process] = set()
    while new := [each for each in worker.process.family() if each not in done]:
        for each in new:
            done.add(each)
            with suppress(psutil.NoSuchProcess):
                act(each)


class Faults:
    def __init__(self, world: World, failover: Failover, cron: Cron) -> None:
        self._deployment = deployment = world.deployment
        self._clock, self._excuses, self._seed = world.clock, world.excuses, world.seed
        self._random = random.Random(world.seed)
        self._cuts = cycle((self._boundaries, self._bytes))
        workers, webs, provider = deployment.workers, deployment.webs, [deployment.provider]
        primary, desk, sql = deployment.primary, deployment.desk, deployment.sql
        kill, terminate = (partial(self._restart, n) for n in (signal.SIGKILL, signal.SIGTERM))
        self.kinds = {
            "worker killed": Kind(workers, kill),
            "worker terminated": Kind(workers, terminate),
            "worker paused": Kind(workers, self._pause),
            "worker's child killed": Kind(workers[:2], self._kill_a_child),
            "web killed": Kind(webs, kill),
            "web terminated": Kind(webs, terminate),
            "pooler killed": Kind([deployment.pooler], kill),
            "Postgres restarted": Kind([primary], partial(self._restart_postgres, crash=False)),
            "Postgres crashed": Kind([primary], partial(self._restart_postgres, crash=True)),
            "second database crashed": Kind([desk], partial(self._restart_postgres, crash=True)),
            "connections cut": Kind([primary], partial(self._signal, "pg_terminate_backend")),
            "queries cancelled": Kind([primary], partial(self._signal, "pg_cancel_backend")),
            "table truncated and refilled": Kind([source.refill("entries")], sql),
            "table rewritten": Kind([_REWRITE], sql),
            "table vacuumed in full": Kind(["VACUUM FULL notes"], sql),
            "tables swapped": Kind(["the schema"], partial(self._swap, of_schemas=False)),
            "schema swapped": Kind(["the schema"], partial(self._swap, of_schemas=True)),
            "catalog saved in mid-write": Kind(workers, self._save_catalog),
            "failover to a lagging standby": Kind([primary], failover.strike, rounds=4),
            "hours with cron alone": Kind(
                [primary],
                cron.strike,
                also=[*workers, deployment.pooler, deployment.bucket, deployment.mail],
                rounds=10,
            ),
            "second database's table truncated": Kind(
                [source.refill("replies")], partial(sql, on=desk)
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
            self.kinds[mishap.name] = Kind([mishap], world.mishaps.append)
        if sys.platform == "linux":
            self.kinds["disk full"] = Kind(workers, self._fill_disk)

    def stream(self, length: int) -> list[str]:
        """Shuffled rounds, so that most kinds come about equally often."""

        def rounds() -> Iterator[str]:
            order = random.Random(self._seed)
            for number in count():
                due = [name for name, kind in self.kinds.items() if number % kind.rounds == 0]
                yield from order.sample(due, len(due))

        return list(islice(rounds(), length))

    def _last(self, least: float, most: float) -> None:
        self._clock.sleep(self._random.uniform(least, most), "a fault to pass")

    def _restart(self, number: signal.Signals, service: Service) -> None:
        service.stop(self._clock, number)
        service.start(self._clock)

    def _kill_a_child(self, worker: Service) -> None:
        if children := worker.process.family()[1:]:
            with suppress(psutil.NoSuchProcess):
                self._random.choice(children).kill()

    def _pause(self, worker: Service) -> None:
        _to_each(worker, psutil.Process.suspend)
        # The tick comes once a lease, so most of these pauses cost the worker its exports.
        self._last(LEASE_SECONDS * 1.4, LEASE_SECONDS * 2.2)
        _to_each(worker, psutil.Process.resume)

    def _restart_postgres(self, address: Address, crash: bool) -> None:
        cluster = address.cluster
        cluster.stop(crash=crash)
        try:
            self._last(0, 0.5)
        finally:
            cluster.start()

    def _signal(self, function: str, address: Address) -> None:
        self._deployment.sql(
            f"SELECT {function}(pid) {_PROVIBR_SESSIONS} AND (state <> 'idle' OR pid %% 3 = %s)",
            self._random.randrange(3),
            on=address,
        )

    def _swap(self, _: str, of_schemas: bool) -> None:
        for statement in source.swap(of_schemas=of_schemas):
            self._deployment.sql(statement)

    def _save_catalog(self, worker: Service) -> None:
        path = Path(str(worker.settings["catalog"]))
        text = self._deployment.new_catalog(path)
        cut = self._random.choice(next(self._cuts)(text))
        with path.open("w") as file:
            print(text[:cut], end="", file=file, flush=True)
            try:
                parse_catalog(text[:cut])
            except CatalogError:
                self._last(0.2, 1.5)
            else:
                # For longer than a file usually needs to settle.
                self._last(6.5, 8)
            file.write(text[cut:])

    def _boundaries(self, text: str) -> Sequence[int]:
        return [found.start() for found in re.finditer(r"(?m)^(\[section|review)", text)]

    def _bytes(self, text: str) -> Sequence[int]:
        return range(len(text.rstrip()))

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
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        _to_each(worker, lambda each: each.rlimit(resource.RLIMIT_FSIZE, (4096, before[1])))
        self._last(0.3, 0.6)
        _to_each(worker, lambda each: each.rlimit(resource.RLIMIT_FSIZE, before))

    def _harm(self, harm: Callable[[Store, str], None], export_id: str) -> None:
        self._excuses.harmed.add(export_id)
        # A failover may have lost it.
        while found := self._deployment.sql(_FILE, export_id):
            (file,) = found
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
