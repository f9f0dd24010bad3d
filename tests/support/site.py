"""A deployment under test: a database, a folder, and real processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

import jwt
import psycopg
import requests
from psycopg.rows import dict_row

from tests.support.archive import Archive
from tests.support.fork_server import Fork
from tests.support.waiting import held_up_by, wait_for

SECRET = "a-secret-of-at-least-32-characters"
METRICS_TOKEN = "a-scrapers-token-of-at-least-32-characters"
PROVIBR = [sys.executable, "-m", "provibr"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def assertion(sub="owner", subjects=("user:1",), secret=SECRET, **claims):
    """A hand-off. A claim of None is left out."""
    usual = {"aud": "provibr", "exp": int(time.time()) + 120, "jti": str(uuid.uuid4())}
    claims = {**usual, "sub": sub, "subjects": list(subjects), **claims}
    return jwt.encode({k: v for k, v in claims.items() if v is not None}, secret, "HS256")


def api_token(*arguments, **claims):
    """As the header that carries it."""
    return {"Authorization": f"Bearer {assertion(*arguments, aud='provibr-api', **claims)}"}


class Logged:
    """A process whose output goes to a file."""

    def __init__(self, command, log, **options):
        self.log_path = log
        with log.open("wb") as output:
            super().__init__(command, stdout=output, stderr=output, **options)

    @property
    def log(self):
        return self.log_path.read_text()

    def assert_no_stack_logged(self):
        # Provibr logs an unexpected error's frames without Python's heading.
        assert "Traceback" not in self.log and '\n  File "' not in self.log, self.log

    def wait_for_log(self, text):
        wait_for(lambda: text in self.log or self.poll() is not None)
        assert text in self.log, self.log

    def pause(self):
        """A signal stops one thread first, and the others may run on meanwhile."""
        self.send_signal(signal.SIGSTOP)
        threads = Path(f"/proc/{self.pid}/task")
        wait_for(lambda: all(") T " in stat.read_text() for stat in threads.glob("*/stat")))

    def stop(self, signal_number=signal.SIGTERM):
        self.send_signal(signal_number)
        return self.wait(60)


class Process(Logged, subprocess.Popen):
    pass


class ForkedProcess(Logged, Fork):
    pass


class Client(requests.Session):
    """A person's browser, without the pages' scripts. Paths are relative to the site."""

    def __init__(self, base):
        super().__init__()
        self.base = base
        self.trust_env = False

    def request(self, method, url, **options):
        url = self.base + url if url.startswith("/") else url
        return super().request(method, url, **{"timeout": 60, **options})

    def ask(self, kind="user", id="1", **more):
        response = self.post("/api/exports", json={"kind": kind, "id": id, **more})
        assert response.status_code == 202, response.text
        return response.json()

    def status(self, export):
        return self.get(f"/api/exports/{export['id']}").json()

    def wait(self, export, timeout=60, **wanted):
        """The export once it has ended, or once it has the wanted values."""

        def reached():
            now = self.status(export)
            done = wanted.items() <= now.items() if wanted else now.get("ended_at")
            return now if done else None

        return wait_for(reached, timeout)

    def ready(self, kind="user", id="1", **more):
        export = self.wait(self.ask(kind, id, **more))
        assert export["state"] == "ready", export
        return export

    def download(self, export, field=None, **options):
        """Presses Download on a page of its own, and follows on. Takes an export or its link."""
        link = export if isinstance(export, str) else export["download_url"]
        return self.post(link, data={"transfer": field or uuid.uuid4().hex}, **options)


class Settled(type(Path())):
    """Written as if an hour ago, or a worker would wait for the file to stop changing."""

    def write_text(self, *arguments, **options):
        super().write_text(*arguments, **options)
        os.utime(self, (time.time() - 3600,) * 2)


class Site:
    def __init__(self, database_url, folder, catalog, fork_server=None, **settings):
        """Without a fork server, every command starts a new interpreter."""
        self.fork_server = fork_server
        self.database_url = database_url
        self.folder = folder
        self.exports = folder / "exports"
        self.catalog = Settled(folder / "catalog.toml")
        self.catalog.write_text(catalog, encoding="utf-8")
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        self._idle = []
        self.expects_crashes = False
        self.settings = {
            "database_url": database_url,
            "catalog": self.catalog,
            "export_dir": self.exports,
            "signing_key": folder / "signing_key",
            "secret": SECRET,
            "metrics_token": METRICS_TOKEN,
            **settings,
        }

    def environment(self, **settings):
        """A setting of None is unset."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PROVIBR_")}
        chosen = {**self.settings, **settings}
        return inherited | {
            f"PROVIBR_{k.upper()}": str(v) for k, v in chosen.items() if v is not None
        }

    def run(self, *arguments, **settings):
        """Runs `provibr ARGUMENTS` to its end. Keywords override settings."""
        arguments = [*map(str, arguments)]
        options = {"env": self.environment(**settings), "cwd": self.folder}
        with TemporaryFile("w+") as stdout, TemporaryFile("w+") as stderr:
            output = {"stdout": stdout, "stderr": stderr}
            if self._can_fork(options):
                process = Fork(arguments, server=self.fork_server, **options, **output)
            else:
                process = subprocess.Popen([*PROVIBR, *arguments], **options, **output)
            try:
                process.wait(150)
            finally:
                process.kill()
                process.wait()
            stdout.seek(0)
            stderr.seek(0)
            return subprocess.CompletedProcess(
                arguments, process.returncode, stdout.read(), stderr.read()
            )

    def spawn(self, *arguments, command=None, **settings):
        """Starts `provibr ARGUMENTS`. A command, even PROVIBR, is executed and not forked."""
        log = self.folder / f"process-{len(self.processes)}.log"
        arguments = [*map(str, arguments)]
        options = {"env": self.environment(**settings), "cwd": self.folder}
        if not command and self._can_fork(options):
            process = ForkedProcess(arguments, log, server=self.fork_server, **options)
        else:
            process = Process([*(command or PROVIBR), *arguments], log, **options)
        self.processes.append(process)
        return process

    def _can_fork(self, options):
        return self.fork_server and self.fork_server.can_start(**options)

    def start_worker(self, **settings):
        self.worker = self.spawn("worker", **settings)
        self.worker.wait_for_log("Worker started")
        return self.worker

    def start_web(self, port=None, **settings):
        self.web = self.spawn("web", "--port", port or self.port, **settings)
        self.web.wait_for_log("Serving")
        return self.web

    def start(self):
        self.worker = self.spawn("worker")
        self.start_web()
        self.worker.wait_for_log("Worker started")
        return self

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        while self._idle:
            self._idle.pop().close()

    def logs(self):
        return "".join(process.log for process in self.processes)

    def assert_no_stack_logged(self):
        for process in self.processes:
            process.assert_no_stack_logged()

    def connect(self, **options):
        return psycopg.connect(self.database_url, row_factory=dict_row, **options)

    def sql(self, statement, *values):
        """In a transaction of its own, as on a new connection. Opening one would cost more."""
        connection = self._idle_connection() or self.connect(
            autocommit=True, prepare_threshold=None
        )
        try:
            with connection.transaction():
                cursor = connection.execute(statement, values or None)
                return cursor.fetchall() if cursor.description else None
        finally:
            self._idle.append(connection)

    def _idle_connection(self):
        with suppress(IndexError):
            connection = self._idle.pop()
            # A test may have stopped the server meanwhile.
            with suppress(psycopg.OperationalError):
                connection.execute("DISCARD ALL")
                return connection
            connection.close()
        return None

    @contextmanager
    def gate(self, url=None):
        """Holds every export of the sample shop in the middle of collecting."""
        with psycopg.connect(url or self.database_url, autocommit=True) as connection:
            connection.execute("SELECT pg_advisory_lock(1)")
            # Call what is yielded to wait until an export has reached the gate.
            yield lambda: held_up_by(connection)

    def queue(self, kind="user", id="1", requester="owner", full=False):
        statement = "SELECT provibr.request_export(%s, %s, %s, %s) AS id"
        return self.sql(statement, kind, str(id), requester, full)[0]["id"]

    def row(self, export_id):
        return self.sql("SELECT * FROM provibr.exports WHERE id = %s", export_id)[0]

    def events(self, export_id):
        statement = "SELECT kind FROM provibr.events WHERE export_id = %s ORDER BY id"
        return [event["kind"] for event in self.sql(statement, export_id)]

    def wait(self, export_id, timeout=120):
        """The export's row once it has ended."""
        ended = "SELECT * FROM provibr.exports WHERE id = %s AND ended_at IS NOT NULL"
        return wait_for(lambda: self.sql(ended, export_id), timeout)[0]

    def build(self, kind="user", id="1", requester=None, full=False):
        """The ended export's row. Starts a worker if none runs."""
        if not hasattr(self, "worker") or self.worker.poll() is not None:
            self.start_worker()
        return self.wait(self.queue(kind, id, requester or str(uuid.uuid4()), full))

    def file(self, row) -> Path:
        return self.exports / self.row(row["id"])["file_name"]

    def export(self, kind="user", id="1", **options):
        """The archive of an export that must succeed."""
        row = self.build(kind, id, **options)
        assert row["state"] == "ready", json.dumps(row["reason"]) + self.worker.log
        return Archive(self.file(row).read_bytes())

    def files(self):
        return sorted(path.name for path in self.exports.glob("[!.]*"))

    def client(self):
        return Client(self.url)

    def metrics(self):
        return self.client().get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})

    def sign_in(self, sub="owner", subjects=("user:1",), **claims):
        client = self.client()
        form = {"assertion": assertion(sub, subjects, **claims)}
        response = client.post("/session", data=form, allow_redirects=False)
        assert response.status_code == 303, response.text
        return client

    def support(self):
        return self.sign_in("agent", [], role="support")
