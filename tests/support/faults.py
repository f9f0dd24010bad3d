"""Ways to hold a worker at an exact point and to break things, all from outside the product."""

import os
import socket
import struct
from contextlib import contextmanager
from urllib.parse import urljoin, urlsplit

import psycopg

from tests.support.archive import Archive
from tests.support.site import PROVIBR
from tests.support.waiting import held_up_by, wait_for

QUICK = {"tick": "1s", "retry_delay": "1s"}
# Any shorter, and a busy machine would make a live worker look stalled.
SHORT_LEASE = {**QUICK, "min_lease": "2s"}

# User 3's archive is larger than a socket's buffers.
LARGE_USER = """
INSERT INTO users VALUES (3, 1, 'Large', '', '{}');
INSERT INTO notes
SELECT 100 + n, 3, (SELECT string_agg(md5(n || ' ' || m), '') FROM generate_series(1, 2000) m)
FROM generate_series(1, 250) n;
"""

_POINTS = {
    "claim": ("UPDATE ON provibr.exports", "OLD.state = 'queued' AND NEW.state = 'collecting'"),
    # The key is recorded once the archive is written, before it is renamed.
    "rename": (
        "INSERT ON provibr.signing_keys",
        "EXISTS (SELECT FROM provibr.exports WHERE state = 'packaging')",
    ),
    "commit": ("UPDATE ON provibr.exports", "NEW.state = 'ready'"),
    "deletion": ("UPDATE ON provibr.exports", "NEW.file_deleted_at IS NOT NULL"),
    "periodic job": ("INSERT ON provibr.procrastinate_jobs", "NEW.task_name = 'tick'"),
}
_HERE = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"


@contextmanager
def hold(site, point):
    """Holds workers just before `point`. What is yielded waits for their backends."""
    if point == "a section":
        with site.gate() as reached:
            yield reached
        return
    event, condition = _POINTS[point]
    with psycopg.connect(site.database_url, autocommit=True) as connection:
        connection.execute(
            f"""
            SELECT pg_advisory_lock(2);
            CREATE FUNCTION provibr.held() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
              IF {condition} THEN PERFORM pg_advisory_xact_lock_shared(2); END IF;
              RETURN NEW;
            END $$;
            CREATE TRIGGER held BEFORE {event} FOR EACH ROW EXECUTE FUNCTION provibr.held()
            """
        )
        yield lambda: held_up_by(connection)


def terminate(site, backends):
    for (pid,) in backends:
        site.sql("SELECT pg_terminate_backend(%s, 30000)", pid)


def end_last_statements(site):
    """Postgres would finish those of a dead worker, even one that waits behind the held one."""
    theirs = "application_name = 'provibr' AND datname = current_database()"
    ending = f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {theirs}"
    wait_for(lambda: not site.sql(ending))


def jobs_ever(site):
    return site.sql("SELECT last_value FROM provibr.procrastinate_jobs_id_seq")[0]["last_value"]


def source_locks(site):
    """The locks that anyone holds on the sample shop's notes."""
    return site.sql(f"SELECT pid FROM pg_locks WHERE relation = 'notes'::regclass AND {_HERE}")


def retries(site, export_id):
    statement = "SELECT detail FROM provibr.events WHERE export_id = %s AND kind = 'retried'"
    return [event["detail"] for event in site.sql(statement + " ORDER BY id", export_id)]


def published_once(site, export_id):
    """Waits for the export, checks that it has one whole file and no other, and returns it."""
    row = site.wait(export_id)
    assert row["state"] == "ready", (row["reason"], site.logs())
    wait_for(lambda: [f for f in site.files() if str(export_id) in f] == [row["file_name"]])
    assert site.events(export_id).count("prepared") == 1
    archive = Archive(site.file(row).read_bytes())
    assert len(archive.content) == row["size"]
    assert archive.zip.testzip() is None
    return archive


def bound_by_permissions(require):
    """The command `provibr`, for which a file's mode counts even when root runs the tests."""
    if os.geteuid():
        return PROVIBR
    drop = ["--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    return [require("setpriv"), *drop, *PROVIBR]


def open_transfer(client, export, field=None):
    """Presses Download as our forms do, and returns the transfer's address."""
    answer = client.download(export, field, allow_redirects=False)
    assert answer.status_code == 303, answer.text
    return urljoin(answer.url, answer.headers["Location"])


class Download:
    """A download on a bare socket, which takes no byte more than it is told to."""

    def __init__(self, client, export, transfer=None):
        url = urlsplit(transfer or open_transfer(client, export))
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in client.cookies)
        self.socket = socket.create_connection((url.hostname, url.port), timeout=60)
        request = f"GET {url.path} HTTP/1.1\r\nHost: {url.netloc}\r\nCookie: {cookies}\r\n\r\n"
        self.socket.sendall(request.encode())
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            head += self.socket.recv(1) or b"closed\r\n\r\n"
        assert head.startswith(b"HTTP/1.1 200"), head
        self.content = bytearray()

    def read_up_to(self, size):
        while len(self.content) < size and (chunk := self.socket.recv(size - len(self.content))):
            self.content += chunk

    def reset_on_closing(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()
