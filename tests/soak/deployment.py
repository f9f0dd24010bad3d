"""Two databases, a replica, a pooler, a worker for each store and three web processes."""

import base64
import hashlib
import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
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
from tests.soak.neighbours import Bucket, MailServer, Pooler, Provider
from tests.soak.processes import PROVIBR, Clock, Service, free_port

LEASE_SECONDS = 5


class Mounted(Service):
    """A worker or a web process. It reaches the directory through a link that a fault can move."""

    def __init__(
        self, name: str, folder: Path, settings: dict[str, object], *arguments: str
    ) -> None:
        self._mount = folder / f"{name}-mount"
        super().__init__(name, [*PROVIBR, *arguments], settings | {"export_dir": self._mount})
        self.mount(folder / "exports")

    def mount(self, target: Path) -> None:
        draft = self._mount.with_suffix(".new")
        draft.symlink_to(target)
        draft.replace(self._mount)


class Deployment:
    def __init__(self, folder: Path, clock: Clock, resources: ExitStack) -> None:
        self.folder, self._clock = folder, clock
        self.exports = folder / "exports"
        self.exports.mkdir()
        self._start_databases(resources)
        self._idle: dict[Cluster, list[db.Connection]] = {self.primary: [], self.desk: []}
        self.pooler = Pooler(
            folder,
            main=(self.primary, "transaction"),
            replica=(self._replica, "transaction"),
            desk=(self.desk, "transaction"),
            state=(self.primary, "session"),
        )
        self.bucket = Bucket(folder)
        self.provider = resources.enter_context(Provider())
        resources.callback(self.provider.shutdown)
        self.mail = resources.enter_context(closing(MailServer()))
        # For each catalog's checksum, the databases that it reads.
        self.databases_of: dict[str, tuple[str, ...]] = {}
        self.secret, self.ports = secrets.token_hex(32), [free_port() for _ in range(3)]
        self.settings: dict[str, object] = {
            "database_url": self.primary.url(),
            "export_dir": self.exports,
            "storage_key": _new_key(),
            "tick": "5s",
            "public_url": f"http://127.0.0.1:{self.ports[0]}",
        }
        self.workers, self.webs = self._workers(), self._webs()
        self.services = [*self.workers, *self.webs, self.pooler, self.bucket]
        for service in self.services:
            resources.callback(service.close)
        self.reader = resources.enter_context(Stores(Settings.model_validate(self.settings)))
        self.stores: dict[str, Store] = {}
        for store in (None, "postgres", self.bucket.url):
            settings = Settings.model_validate(self.settings | {"store": store})
            self.stores[store or "directory"] = resources.enter_context(Stores(settings)).current

    def _start_databases(self, resources: ExitStack) -> None:
        self.primary = resources.enter_context(Cluster(fsync="off", wal_keep_size="1GB"))
        self.desk = resources.enter_context(Cluster(fsync="off"))
        with db.connect(self.primary.url(), "the soak") as connection:
            migrate(connection)
            connection.execute(source.schema("main") + source.GUESTS_SCHEMA)
        with db.connect(self.desk.url(), "the soak") as connection:
            connection.execute(source.schema("desk"))
        # Without feedback, the writer alone would cancel most of the replica's exports.
        self._replica = resources.enter_context(replica_of(self.primary, hot_standby_feedback="on"))

    def _workers(self) -> list[Mounted]:
        pooled = self.pooler.url
        common = self.settings | {
            "catalog": self._catalog("main", "desk"),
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
        quick = {"catalog": self._catalog("main"), "csv": False, "concurrency": 6}
        own: dict[str, dict[str, object]] = {
            "directory": quick | {"source_url": pooled("replica")},
            "postgres": quick
            | {"store": "postgres", "source_url": pooled("main"), "database_url": pooled("state")},
            "bucket": {"store": self.bucket.url, "concurrency": 1},
        }
        return [Mounted(f"worker-{n}", self.folder, common | own[n], "worker") for n in own]

    def _catalog(self, *databases: str) -> Path:
        path = self.folder / f"{'-'.join(databases)}.toml"
        path.write_text(source.catalog(self.provider.url, *databases))
        self.databases_of[hashlib.sha256(path.read_bytes()).hexdigest()] = databases
        return path

    def _webs(self) -> list[Mounted]:
        settings = self.settings | {
            "secret": self.secret,
            "public_kinds": "guest",
            "proxies": 1,
        }
        # The level that logs the most is the likeliest to log a token.
        levels = [settings | {"log_level": level} for level in ("debug", "info", "info")]
        return [
            Mounted(f"web-{n}", self.folder, levels[n], "web", "--port", str(port))
            for n, port in enumerate(self.ports)
        ]

    def start(self) -> None:
        self.pooler.start(self._clock)
        self.bucket.open(self._clock)
        with ThreadPoolExecutor(len(self.services)) as pool:
            list(pool.map(lambda service: service.start(self._clock), self.workers + self.webs))

    def sql(self, statement: str, *values: Any, on: Cluster | None = None) -> list[db.Row]:
        """Insists, since a fault may have Postgres down or make this a deadlock's victim."""
        cluster = on or self.primary
        idle = self._idle[cluster]
        while True:
            with suppress(DatabaseUnavailable, psycopg.OperationalError), ExitStack() as failed:
                try:
                    connection = idle.pop()
                except IndexError:
                    connection = db.connect(f"{cluster.url()}&application_name=soak", "the soak")
                failed.callback(connection.close)
                cursor = connection.execute(statement, values or None)
                rows = cursor.fetchall() if cursor.description else []
                failed.pop_all()
                idle.append(connection)
                return rows
            self._clock.sleep(0 if idle else 0.1, "Postgres")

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
