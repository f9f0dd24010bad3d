"""The sample shop with two more sources: a help desk's database, and a handler for payments."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg
from standardwebhooks import Webhook

from tests.support import shop
from tests.support.receivers import WEBHOOK_SECRET as FETCH_SECRET

# User 3 has no customer number.
MAIN_SCHEMA = f"""{shop.SCHEMA}
ALTER TABLE users ADD customer_number text UNIQUE;
UPDATE users SET customer_number = 'C-' || (3 - id);
INSERT INTO users VALUES (3, 1, 'Newcomer', 'SECRET-4', '{{}}', NULL);
"""
MAIN_CATALOG = shop.CATALOG.replace('"name", "settings"]', '"name", "settings", "customer_number"]')

DESK_SCHEMA = """
CREATE TABLE tickets (id int PRIMARY KEY, user_id bigint, subject text, access_token text);
CREATE TABLE replies (id int PRIMARY KEY, ticket_id int REFERENCES tickets, body text);
CREATE TABLE calls (id int PRIMARY KEY, customer_number text, summary text);
CREATE TABLE probes (id int PRIMARY KEY);
CREATE INDEX ON tickets (user_id);
CREATE INDEX ON replies (ticket_id);
CREATE INDEX ON calls (customer_number);
INSERT INTO tickets VALUES (1, 1, 'VALUE-ticket', 'SECRET-5'), (2, 2, 'STRANGER', 'SECRET-6');
INSERT INTO replies VALUES (1, 1, 'VALUE-reply'), (2, 2, 'STRANGER-reply');
INSERT INTO calls VALUES (1, 'C-2', 'VALUE-call'), (2, 'C-1', 'STRANGER'), (3, NULL, 'STRANGER');

CREATE FUNCTION gate() RETURNS boolean LANGUAGE sql VOLATILE
AS 'SELECT pg_advisory_xact_lock_shared(1); SELECT true';
"""
DESK_CATALOG = """
[source.desk]
title = "Our help desk"

[section.tickets]
source = "desk"
title = "Your tickets"
table = "tickets"
columns = ["id", "user_id", "subject"]
omit.access_token = "A credential."
rows.user = "user_id = :subject"

[section.replies]
source = "desk"
table = "replies"
columns = ["id", "ticket_id", "body"]
rows.user = { via = "ticket_id", to = "tickets.id" }

[section.calls]
source = "desk"
table = "calls"
key = "customer_number"
columns = ["id", "customer_number", "summary"]
rows.user = "customer_number = :subject"

[exclude.desk_probes]
source = "desk"
tables = ["probes"]
reason = "The desk's own probes."
decided = 2026-01-15
"""
PAYMENTS_CATALOG = """
[section.payments]
title = "Your payments"
fetch = "{url}"
kinds = ["user"]
provider = "Our payment provider"
columns = ["id", "amount", "created"]
omit.client_secret = "A credential."
"""
PAYMENT = b'{"id": "p1", "amount": 12.50, "created": "2026-01-02", "client_secret": "SECRET-7"}\n'


def run_in(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)


def make_shop(make_site, desk_url=None, handler=None, more="", **settings):
    catalog = MAIN_CATALOG
    if desk_url:
        run_in(desk_url, DESK_SCHEMA)
        catalog, settings["source_url_desk"] = catalog + DESK_CATALOG, desk_url
    if handler:
        catalog += PAYMENTS_CATALOG.format(url=handler.url)
        settings = {"fetch_secret": FETCH_SECRET, **settings}
    return make_site(MAIN_SCHEMA, catalog + more, **{"retry_delay": "1s", **settings})


def whole(body, status=200, **headers):
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    head = "\r\n".join([f"HTTP/1.1 {status} Status", f"Content-Length: {len(body)}", *lines])
    return [f"{head}\r\n\r\n".encode(), body]


def chunked(chunks, is_ended=True):
    yield b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
    for chunk in chunks:
        yield b"%x\r\n%s\r\n" % (len(chunk), chunk)
    if is_ended:
        yield b"0\r\n\r\n"


@contextmanager
def payments_handler():
    """Sends the raw bytes of each of `answers` in turn, and then those of `usual`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            Webhook(FETCH_SECRET).verify(body, dict(self.headers))
            server.asked.append(json.loads(body))
            with suppress(OSError):
                for part in server.answers.pop(0) if server.answers else server.usual:
                    self.wfile.write(part)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.answers, server.usual = [], [], whole(PAYMENT)
        server.url = f"http://127.0.0.1:{server.server_port}/payments"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
