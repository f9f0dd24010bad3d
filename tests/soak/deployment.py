"""Two databases, a replica, a pooler, a worker for each store and three web processes."""

import base64
import hashlib
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from provibr import db
from provibr.config.settings import Settings
from provibr.db.embedded import Cluster
from provibr.errors import DatabaseUnavailable
from provibr.state.migrate import migrate
from provibr.store import Store, Stores
from tests.soak import source
from tests.soak.address import Address, point
from tests.soak.neighbours import Bucket, MailServer, Pooler, Provider
from tests.soak.processes import ROOT, Clock, Service, free_port
from tests.support.fork_server import ForkServer

LEASE_SECONDS = 5
LINK_HOURS, FILE_HOURS = 2, 5
_CONNECTIONS_FOR_REQUESTS = 3
# With one source alone, an export keeps the connection on which it was planned.
_SOURCES = {
    "directory": ("main", "provider"),
    "postgres": ("main",),
    "bucket": ("main", "desk", "provider"),
}
_PRIMARY = {"wal_keep_size": "1GB"}


class Mounted(Service):
    """A worker or a web process. It reaches the directory through a link that a fault can move."""

    def __init__(
        self,
        name: str,
        folder: Path,
        settings: dict[str, object],
        forks: ForkServer,
        *arguments: str,
    ) -> None:
        self._mount = folder / f"{name}-mount"
        super().__init__(name, [*arguments], settings | {"export_dir": self._mount}, forks)
        self.mount(folder / "exports")

    def mount(self, target: Path) -> None:
        point(self._mount, target)


class Deployment:
    def __init__(self, folder: Path, clock: Clock, resources: ExitStack) -> None:
        self.folder, self._clock = folder, clock
        self.exports = folder / "exports"
        self.exports.mkdir()
        self._forks = resources.enter_context(closing(ForkServer()))
        self._start_databases(resources)
        # Each new connection must compile Provibr's functions, and each crash ends them all.
        self._few = threading.Semaphore(_CONNECTIONS_FOR_REQUESTS)
        self._idle: dict[Address, list[db.Connection]] = {self.primary: [], self.desk: []}
        self.pooler = Pooler(
            folder,
            # The pooler runs as this directory's owner.
            self.desk.cluster.directory,
            main=(self.primary, "transaction"),
            replica=(self.replica, "transaction"),
            desk=(self.desk, "transaction"),
            state=(self.primary, "session"),
        )
        self.bucket = Bucket(folder)
        self.provider = resources.enter_context(Provider())
        resources.callback(self.provider.shutdown)
        self.mail = resources.enter_context(closing(MailServer()))
        # For each whole catalog's checksum, the sources that it reads.
        self.sources_of: dict[str, tuple[str, ...]] = {}
        self.catalogs: dict[Path, tuple[str, ...]] = {}
        self.secret, self.ports = secrets.token_hex(32), [free_port() for _ in range(3)]
        self.settings: dict[str, object] = {
            "database_url": self.primary.url(),
            "export_dir": self.exports,
            "storage_key": _new_key(),
            "tick": "5s",
            "link_ttl": f"{LINK_HOURS}h",
            "file_ttl": f"{FILE_HOURS}h",
            "public_url": f"http://127.0.0.1:{self.ports[0]}",
        }
        self.workers, self.webs = self._workers(), self._webs()
        self.cron = Service("cron", [str(ROOT / "bin/expire-exports")], self.workers[-1].settings)
        self.services_of_provibr = [*self.workers, *self.webs, self.cron]
        self.services = [*self.services_of_provibr, self.pooler, self.bucket]
        for service in self.services:
            resources.callback(service.close)
        self.reader = resources.enter_context(Stores(Settings.model_validate(self.settings)))
        self.stores: dict[str, Store] = {}
        for store in (None, "postgres", self.bucket.url):
            settings = Settings.model_validate(self.settings | {"store": store})
            self.stores[store or "directory"] = resources.enter_context(Stores(settings)).current

    def _start_databases(self, resources: ExitStack) -> None:
        addresses = Path(resources.enter_context(tempfile.TemporaryDirectory(prefix="provibr-")))
        # The pooler may run as another user.
        addresses.chmod(0o755)
        self._clusters: dict[Cluster, ExitStack] = {}
        resources.callback(lambda: [held.close() for held in self._clusters.values()])
        self.primary = Address(addresses / "primary", self._keep(Cluster(fsync="off", **_PRIMARY)))
        self.desk = Address(addresses / "desk", self._keep(Cluster(fsync="off")))
        with db.connect(self.primary.url(), "the soak") as connection:
            migrate(connection)
            connection.execute(source.schema("main") + source.GUESTS_SCHEMA)
        with db.connect(self.desk.url(), "the soak") as connection:
            connection.execute(source.schema("desk"))
        self.replica = Address(addresses / "replica", self._new_replica())

    def _keep(self, running: AbstractContextManager[Cluster]) -> Cluster:
        held = ExitStack()
        self._clusters[cluster := held.enter_context(running)] = held
        return cluster

    def _new_replica(self) -> Cluster:
        # Without feedback, the writer alone would cancel most of the replica's exports.
        return self._keep(replica_of(self.primary.cluster, hot_standby_feedback="on", **_PRIMARY))

    def replace_replica(self, failed_primary: Cluster) -> None:
        """After its promotion."""
        self._clusters.pop(failed_primary).close()
        self.replica.lead_to(self._new_replica())
        self.pooler.reconnect("replica")

    def _workers(self) -> list[Mounted]:
        pooled = self.pooler.url
        common = self.settings | {
            "signing_key": self.folder / "signing_key",
            "source_url_desk": pooled("desk"),
            "fetch_secret": f"whsec_{_new_key()}",
            "smtp_url": self.mail.url,
            "mail_from": "privacy@example.com",
            "retry_delay": "1s",
            # So that the last section is read well after the first.
            "source_connections": 2,
        }
        # Two workers build most of the exports, so theirs are the cheapest to build.
        quick = {"csv": False, "concurrency": 5}
        own: dict[str, dict[str, object]] = {
            "directory": quick | {"source_url": pooled("replica")},
            "postgres": quick
            | {"store": "postgres", "source_url": pooled("main"), "database_url": pooled("state")},
            "bucket": {"store": self.bucket.url, "concurrency": 1},
        }
        for name, settings in own.items():
            settings["catalog"] = path = self.folder / f"{name}.toml"
            self.catalogs[path] = _SOURCES[name]
            path.write_text(self.new_catalog(path))
            # A worker waits for a catalog that is new.
            os.utime(path, (time.time() - 60,) * 2)
        return [
            Mounted(f"worker-{name}", self.folder, common | own[name], self._forks, "worker")
            for name in own
        ]

    def new_catalog(self, path: Path) -> str:
        """The text of that file, with an edit at its top."""
        sources = self.catalogs[path]
        text = f"# Edition {secrets.token_hex(4)}.\n{source.catalog(self.provider.url, *sources)}"
        self.sources_of[hashlib.sha256(text.encode()).hexdigest()] = sources
        return text

    def _webs(self) -> list[Mounted]:
        settings = self.settings | {
            "secret": self.secret,
            "public_kinds": "guest",
            "proxies": 1,
        }
        # The level that logs the most is the likeliest to log a token.
        levels = [settings | {"log_level": level} for level in ("debug", "info", "info")]
        return [
            Mounted(f"web-{n}", self.folder, levels[n], self._forks, "web", "--port", str(port))
            for n, port in enumerate(self.ports)
        ]

    def start(self) -> None:
        self.pooler.start(self._clock)
        self.bucket.open(self._clock)
        with ThreadPoolExecutor(len(self.services)) as pool:
            list(pool.map(lambda service: service.start(self._clock), self.workers + self.webs))

    def sql(self, statement: str, *values: Any, on: Address | None = None) -> list[db.Row]:
        """Insists, since a fault may have Postgres down or make this a deadlock's victim."""
        cluster = on or self.primary
        idle = self._idle[cluster]
        while True:
            with suppress(DatabaseUnavailable, psycopg.OperationalError), ExitStack() as failed:
                try:
                    connection = idle.pop()
                except IndexError:
                    connection = db.connect(f"{cluster.url()}&application_name=soak", "the soak")
                    # Procrastinate's triggers name its tables without their schema.
                    connection.execute("SET search_path = public, provibr")
                failed.callback(connection.close)
                cursor = connection.execute(statement, values or None)
                rows = cursor.fetchall() if cursor.description else []
                failed.pop_all()
                idle.append(connection)
                return rows
            self._clock.sleep(0 if idle else 0.1, "Postgres")

    def request_sql(self, statement: str, *values: Any) -> list[db.Row]:
        with self._few:
            return self.sql(statement, *values)

    def store_at(self, location: str) -> Store:
        return self.stores.get(location, self.stores["directory"])


def _new_key() -> str:
    return base64.b64encode(secrets.token_bytes(32)).decode()


@contextmanager
def replica_of(primary: Cluster, **settings: str) -> Iterator[Cluster]:
    """A streaming replica that cancels at once any query in the way of its replay."""
    replica = Cluster(primary.binaries, fsync="off", max_standby_streaming_delay="0", **settings)
    try:
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        replica.run("pg_basebackup", *options, "--dbname", primary.url(), "-D", replica.data)
        replica.start()
        yield replica
    finally:
        replica.remove()
