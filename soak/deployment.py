"""A primary, a streaming replica, workers and two web processes, all on loopback."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from provibr import db
from provibr.embedded_postgres import Cluster
from provibr.state.migrate import migrate
from soak import source
from soak.processes import Clock, Process

LEASE_SECONDS = 5


class Service:
    """A worker or a web process. It reaches the directory through a link that a fault can move."""

    def __init__(
        self, name: str, folder: Path, settings: dict[str, object], *arguments: str
    ) -> None:
        self.name = name
        self._mount = folder / f"{name}-mount"
        self._settings = settings | {"export_dir": self._mount}
        self._arguments = arguments
        self.history: list[Process] = []
        self.mount(folder / "exports")

    @property
    def process(self) -> Process:
        return self.history[-1]

    def start(self) -> None:
        self.history.append(Process(self._settings, *self._arguments))

    def mount(self, target: Path) -> None:
        draft = self._mount.with_suffix(".new")
        draft.symlink_to(target)
        draft.replace(self._mount)


class Deployment:
    def __init__(self, folder: Path, primary: Cluster, replica: Cluster, workers: int) -> None:
        self.folder = folder
        self.primary = primary
        self.url = primary.url()
        self.exports = folder / "exports"
        self.exports.mkdir()
        (folder / "catalog.toml").write_text(source.CATALOG)
        self.secret = secrets.token_hex(32)
        self.settings: dict[str, object] = {
            "database_url": self.url,
            "catalog": folder / "catalog.toml",
            "export_dir": self.exports,
            "signing_key": folder / "signing_key",
            "secret": self.secret,
            "tick": "1s",
            "retry_delay": "1s",
            # So that the last section is read well after the first.
            "source_connections": 2,
        }
        sources = [replica.url(), *[self.url] * (workers - 1)]
        self.workers = [
            Service(f"worker-{n}", folder, self.settings | {"source_url": url}, "worker")
            for n, url in enumerate(sources)
        ]
        self.ports = _free_ports(2)
        web_settings = self.settings | {"log_level": "debug"}
        self.webs = [
            Service(f"web-{n}", folder, web_settings, "web", "--port", str(port))
            for n, port in enumerate(self.ports)
        ]
        self.services = self.workers + self.webs

    def sql(self, statement: str, *values: Any) -> list[db.Row]:
        with db.connect(self.url, "the soak") as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else []

    def wait_until_up(self, clock: Clock) -> None:
        processes = [service.process for service in self.services]
        clock.wait(lambda: all(p.is_up or p.has_ended for p in processes), "a process to start")

    def logs(self) -> dict[str, str]:
        return {
            service.name: "".join(line for process in service.history for line in process.lines)
            for service in self.services
        }


def _free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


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


@contextmanager
def deploy(folder: Path, workers: int) -> Iterator[Deployment]:
    with Cluster(fsync="off", wal_keep_size="1GB") as primary:
        with db.connect(primary.url(), "the soak") as connection:
            migrate(connection)
            connection.execute(source.SCHEMA)
        # Without feedback, the writer alone would cancel most of the replica's exports.
        with replica_of(primary, hot_standby_feedback="on") as replica:
            deployment = Deployment(folder, primary, replica, workers)
            try:
                for service in deployment.services:
                    service.start()
                yield deployment
            finally:
                for service in deployment.services:
                    for process in service.history:
                        process.kill()
