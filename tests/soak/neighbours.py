"""What surrounds a deployment, all on this machine: pooler, bucket, provider and mail server."""

import json
import os
import re
import shutil
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import boto3
import psycopg
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, Envelope, Session

from provibr.errors import ProvibrError
from tests.soak import source
from tests.soak.address import Address
from tests.soak.processes import Clock, Service, free_port


class Pooler(Service):
    """PgBouncer. Each pool has a name, an address and a mode."""

    def __init__(self, folder: Path, sockets: Path, **pools: tuple[Address, str]) -> None:
        if not (program := shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")):
            raise ProvibrError("The soak needs PgBouncer. Run: apt-get install pgbouncer")
        self._sockets, configuration = sockets, folder / "pgbouncer.ini"
        databases = "".join(
            f"{name} = host={address.directory} dbname=postgres user=postgres pool_mode={mode}\n"
            for name, (address, mode) in pools.items()
        )
        configuration.write_text(
            f"[databases]\n{databases}[pgbouncer]\nunix_socket_dir = {sockets}\n"
            "listen_port = 6432\nauth_type = any\n"
            "default_pool_size = 60\nmax_client_conn = 300\nserver_login_retry = 0.2\n"
            "log_connections = 0\nlog_disconnections = 0\n"
        )
        as_nobody = ["--user=nobody"] if os.geteuid() == 0 else []
        super().__init__("pooler", [program, *as_nobody, str(configuration)])

    def url(self, pool: str) -> str:
        return f"postgresql://postgres@/{pool}?host={quote(str(self._sockets))}&port=6432"

    def reconnect(self, pool: str) -> None:
        # One that is being restarted has no connection to drop.
        with (
            suppress(psycopg.OperationalError),
            psycopg.connect(self.url("pgbouncer"), autocommit=True) as console,
        ):
            console.execute(f"RECONNECT {pool}")


class Bucket(Service):
    url = "s3://soak/exports"

    def __init__(self, folder: Path) -> None:
        port, self.outage = free_port(), folder / "bucket-is-down"
        super().__init__(
            "bucket", [sys.executable, "-m", "tests.soak.bucket", str(port), str(self.outage)]
        )
        # Neither this process nor its children may find a real cloud or its credentials.
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            del os.environ[name]
        os.environ.update(
            AWS_ENDPOINT_URL=f"http://127.0.0.1:{port}",
            AWS_ACCESS_KEY_ID="soak",
            AWS_SECRET_ACCESS_KEY="soak",
            AWS_REGION="us-east-1",
            AWS_CONFIG_FILE=os.devnull,
            AWS_SHARED_CREDENTIALS_FILE=os.devnull,
            AWS_EC2_METADATA_DISABLED="true",
            no_proxy="127.0.0.1",
        )

    def open(self, clock: Clock) -> None:
        self.start(clock)
        boto3.client("s3").create_bucket(Bucket="soak")


class Provider(ThreadingHTTPServer):
    """The host's handler for the fetched section."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Payments)
        self.url = f"http://127.0.0.1:{self.server_port}/payments"
        self.trouble: Literal["refuses", "breaks off", "closed for hours"] | None = None
        self.has_troubled = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Payments(BaseHTTPRequestHandler):
    server: Provider

    def do_POST(self) -> None:
        # The worker may be killed at any point.
        with suppress(OSError, ValueError):
            asked = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self._answer(int(asked["data"]["key"]))

    def _answer(self, key: int) -> None:
        rows = [
            json.dumps({"account_id": key, "n": n, "value": source.VALUE_MARK}).encode() + b"\n"
            for n in range(source.PAYMENTS)
        ]
        if trouble := self.server.trouble:
            self.server.has_troubled.set()
        self.send_response(200 if trouble in (None, "breaks off") else 503)
        if trouble == "closed for hours":
            self.send_header("Retry-After", "7200")
        self.send_header("Content-Length", str(sum(map(len, rows))))
        self.end_headers()
        # At the end of a line, so that what has arrived looks like a whole answer.
        self.wfile.write(b"".join(rows[:5] if trouble else rows))

    def log_message(self, format: str, *args: object) -> None:
        pass


class MailServer:
    def __init__(self) -> None:
        self.is_down = False
        self.texts: dict[str, list[str]] = defaultdict(list)
        self._server = Controller(self, "127.0.0.1", free_port(), ready_timeout=60)
        self.url = f"smtp://127.0.0.1:{self._server.port}"
        self._server.start()

    def close(self) -> None:
        self._server.stop()

    def codes(self, address: str) -> list[str]:
        return re.findall(r"^(\d{8})\s*$", "\n".join(self.texts[address]), re.MULTILINE)

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        if self.is_down:
            return "451 Try again later"
        message = message_from_bytes(envelope.original_content or b"", policy=policy.default)
        if body := message.get_body(("plain",)):
            self.texts[envelope.rcpt_tos[0]].append(body.get_content())
        return "250 OK"
