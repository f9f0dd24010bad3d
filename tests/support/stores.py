"""S3 servers that the tests start, and a look into any store."""

import base64
import json
import logging
import threading
import uuid
from contextlib import contextmanager, suppress

import pytest

from provibr.config.settings import Settings
from provibr.store import Stores
from tests.support.programs import from_conda_forge
from tests.support.site import Process, free_port
from tests.support.waiting import wait_for

KEY, OTHER_KEY = (base64.b64encode(bytes([n]) * 32).decode() for n in (1, 2))
SEAWEEDFS = pytest.param("seaweedfs", marks=pytest.mark.long)
BUCKET = "tests"
_ACCESS_KEY, _SECRET_KEY = "test-access-key", "SECRET-of-the-bucket"


class S3Server:
    def __init__(self, port):
        import boto3.session
        from botocore.config import Config

        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_ACCESS_KEY_ID": _ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": _SECRET_KEY,
            "AWS_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_MAX_ATTEMPTS": "1",
        }
        self.client = boto3.session.Session(_ACCESS_KEY, _SECRET_KEY).client(
            "s3",
            "us-east-1",
            endpoint_url=self.environment["AWS_ENDPOINT_URL"],
            config=Config(retries={"total_max_attempts": 1}),
        )
        # moto only: a WSGI application that is asked first, and may return None.
        self.fault = None

    def selected(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    def new_url(self):
        return f"s3://{BUCKET}/{uuid.uuid4().hex}"

    def put(self, url, content):
        self.client.put_object(Bucket=BUCKET, Key=url.removeprefix(f"s3://{BUCKET}/"), Body=content)

    @contextmanager
    def failing(self, applies=lambda request: True, status="503 Slow Down", code="SlowDown"):
        def fault(request, start_response):
            if not applies(request):
                return None
            request["wsgi.input"].read(int(request.get("CONTENT_LENGTH") or 0))
            start_response(status, [("Content-Type", "application/xml")])
            return [f"<Error><Code>{code}</Code></Error>".encode()]

        self.fault = fault
        try:
            yield
        finally:
            self.fault = None


@contextmanager
def moto():
    from moto.server import create_backend_app
    from werkzeug.serving import make_server

    def answer(request, start_response):
        faulty = (fault := s3.fault) and fault(request, start_response)
        return faulty or backend(request, start_response)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    backend = create_backend_app("s3")
    server = make_server("127.0.0.1", 0, answer, threaded=True)
    s3 = S3Server(server.port)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        s3.client.create_bucket(Bucket=BUCKET)
        yield s3
    finally:
        server.shutdown()


@contextmanager
def seaweedfs(folder):
    program = from_conda_forge("seaweedfs", "weed")
    keys = {"accessKey": _ACCESS_KEY, "secretKey": _SECRET_KEY}
    user = {"name": "tests", "credentials": [keys], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    command = [
        *(program, "server", "-s3", f"-dir={folder}", f"-s3.config={folder}/s3.json"),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"),
        *("-master.volumeSizeLimitMB=1024", "-volume.max=40", "-volume.minFreeSpace=0"),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    s3 = S3Server(ports["s3.port"])

    def is_ready():
        assert server.poll() is None, server.log
        with suppress(Exception):
            s3.client.create_bucket(Bucket=BUCKET)
        with suppress(Exception):
            s3.put("ready", b"x" * 100_000)
            return True

    with Process(command, folder / "log", cwd=folder) as server:
        try:
            wait_for(is_ready, 120)
            yield s3
        finally:
            server.kill()


def stores_of(site, **settings):
    chosen = {**site.settings, **settings}
    return Stores(Settings(**{name: value for name, value in chosen.items() if value is not None}))


def held_by(store):
    """Its files, each with whether it is unfinished."""
    return sorted((e.name, e.is_unfinished) for e in store.list() if not e.name.startswith("."))


def raw(store, name):
    file = store.open(name)
    try:
        return b"".join(map(bytes, file.chunks()))
    finally:
        file.close()


def overwrite(store, name, content):
    store.delete(name)
    with store.write(name) as file:
        file.write(content)
