"""Starts all parts of the demo in order, and takes them down again in reverse."""

import asyncio
import errno
import os
import secrets
import signal
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import aiohttp
from aiohttp import web

from provibr.db import OPTIONS, AsyncConnection, conninfo
from provibr.db.embedded import Cluster, find_binaries
from provibr.demo.children import Child
from provibr.demo.host import STATIC, Host
from provibr.demo.mailbox import Mailbox
from provibr.demo.seed import OPERATIONS_VIEW, seed, seed_other_sources
from provibr.demo.servers import Servers
from provibr.demo.source import Source
from provibr.errors import ProvibrError
from provibr.proof.signature import SigningKey

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8000
_SECONDS_TO_START = 120


class Demo:
    def __init__(self, port: int | None, source: Source | None) -> None:
        self._port = port
        self._source = source
        self._stopping = False

    def run(self, announce: Callable[[str], None]) -> None:
        """Calls `announce` with the address once all parts answer. Returns after a signal."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._stop)
        try:
            with ExitStack() as started:
                self._run(started, announce)
        except ProvibrError:
            # Ctrl-C also reaches initdb, whose failure is then no news.
            if not self._stopping:
                raise

    def _stop(self, *_: object) -> None:
        # An exception here could strike between starting a process and noting it for clean-up.
        self._stopping = True

    def _run(self, started: ExitStack, announce: Callable[[str], None]) -> None:
        pages = started.enter_context(_listen(self._port))
        mail = started.enter_context(_listen(0))
        # Held until the web process starts, so that nothing else is given its port meanwhile.
        reserved = started.enter_context(_listen(0))
        web_port = _port_of(reserved)
        host = Host(
            name="Your application" if self._source else "Harbour Hosting",
            url=f"http://{LOOPBACK}:{_port_of(pages)}",
            provibr_url=f"http://{LOOPBACK}:{web_port}",
            secret=secrets.token_hex(32),
            mailbox=Mailbox(),
            source=self._source,
        )

        folder = Path(started.enter_context(tempfile.TemporaryDirectory(prefix="provibr-demo-")))
        cluster = started.enter_context(Cluster(_postgres_binaries(), fsync="off"))
        database_url = cluster.create_database("demo")
        shared = _shared_settings(host, database_url, folder, _port_of(mail))
        for_worker = shared | {"signing_key": folder / "signing_key"}
        for_web = shared | {"secret": host.secret, "sign_in_url": f"{host.url}/sign-in"}
        for_web |= {"sign_out_url": f"{host.url}/sign-out"}
        SigningKey.create(folder / "signing_key")

        with Child(shared, "migrate") as migration:
            if self._source:
                for_worker |= self._source.worker_settings
            else:
                seed(database_url, folder / "attachments")
                forum_url, catalog = cluster.create_database("forum"), folder / "catalog.toml"
                seed_other_sources(forum_url, catalog, host.url)
                for_worker |= {"catalog": catalog, "attachment_dir": folder / "attachments"}
                for_worker |= {"source_url_forum": forum_url, "fetch_secret": host.processor.secret}
                for_web |= {"operations_view": OPERATIONS_VIEW, "public_kinds": "guest"}
                for_web |= {"proxies": 0}
            migration.finish()
        if self._stopping:
            return
        reserved.close()
        children = [
            started.enter_context(Child(for_worker, "worker")),
            started.enter_context(Child(for_web, "web", "--port", str(web_port))),
        ]
        asyncio.run(self._serve(host, database_url, pages, mail, children, announce))

    async def _serve(
        self,
        host: Host,
        database_url: str,
        pages: socket.socket,
        mail: socket.socket,
        children: list[Child],
        announce: Callable[[str], None],
    ) -> None:
        connection = await AsyncConnection.connect(conninfo(database_url), **OPTIONS)
        mail_server = await host.mailbox.serve(mail)
        host.servers = None if self._source else Servers(connection)
        runner = web.AppRunner(host.application(), access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.SockSite(runner, pages).start()
            deadline = time.monotonic() + _SECONDS_TO_START
            while await self._goes_on(children):
                if await _all_answer(host, connection):
                    announce(host.url)
                    break
                if time.monotonic() > deadline:
                    raise ProvibrError("The worker or the web process did not start. Try again.")
            while await self._goes_on(children):
                if host.servers:
                    await host.servers.advance_rebuilds()
        finally:
            await runner.cleanup()
            mail_server.close()
            await connection.close()

    async def _goes_on(self, children: list[Child]) -> bool:
        await asyncio.sleep(0.1)
        for child in children:
            child.require_running()
        return not self._stopping


def _shared_settings(
    host: Host, database_url: str, folder: Path, mail_port: int
) -> dict[str, object]:
    (folder / "exports").mkdir()
    return {
        "database_url": database_url,
        "export_dir": folder / "exports",
        "public_url": host.provibr_url,
        "smtp_url": f"smtp://{LOOPBACK}:{mail_port}",
        "mail_from": f"{host.name} <privacy@harbour.example>",
        "name": host.name,
        "logo": STATIC / "logo.svg",
        "colour": "#0f766e",
        "log_level": "warning",
    }


async def _all_answer(host: Host, connection: AsyncConnection) -> bool:
    workers = await connection.execute("SELECT FROM provibr.live_workers")
    if not workers.rowcount:
        return False
    timeout = aiohttp.ClientTimeout(total=2)
    try:
        async with aiohttp.request("GET", f"{host.provibr_url}/healthz", timeout=timeout) as health:
            return health.ok
    except (aiohttp.ClientError, TimeoutError):
        return False


def _postgres_binaries() -> Path:
    binaries = find_binaries()
    if not all(os.access(binaries / program, os.X_OK) for program in ("initdb", "postgres")):
        raise ProvibrError(
            f"{binaries} lacks the programs initdb and postgres. "
            "Set PROVIBR_POSTGRES_BIN to the directory that holds them."
        )
    return binaries.absolute()


def _listen(port: int | None) -> socket.socket:
    """With no port, the default one if it is free and any other if not."""
    try:
        return socket.create_server((LOOPBACK, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise ProvibrError(
            f"Port {port} {cause}. Choose another, or leave out --port to get a free one."
        ) from None


def _port_of(listener: socket.socket) -> int:
    return int(listener.getsockname()[1])
