"""A payment provider that pages its answers, and what a host's handler must make of it."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.archive import Archive
from tests.support.site import Client
from tests.support.sources import FETCH_SECRET, PAYMENTS_CATALOG

PAYMENTS, PAGE = 250, 100


@contextmanager
def paging_provider():
    """`failures` has, by the id that a page starts after, the Retry-After to refuse it with."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            query = dict(parse_qsl(urlsplit(self.path).query))
            after = int(query.get("starting_after", 0))
            ids = range(after + 1, min(after + PAGE, PAYMENTS) + 1)
            rows = [{"id": n, "amount": query["customer"], "client_secret": "SECRET"} for n in ids]
            self.send_response(429 if after in server.failures else 200)
            self.send_header("Retry-After", server.failures.get(after, 0))
            self.end_headers()
            self.wfile.write(json.dumps({"data": rows, "has_more": ids[-1] < PAYMENTS}).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.failures = {}
        server.environment = {
            "PAYMENTS_URL": f"http://127.0.0.1:{server.server_port}/payments",
            "PROVIBR_FETCH_SECRET": FETCH_SECRET,
        }
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


def assert_hands_over_all_pages_or_none(make_site, provider, url):
    site = make_site(fetch_secret=FETCH_SECRET, max_attempts=1)
    site.catalog.write_text(site.catalog.read_text() + PAYMENTS_CATALOG.format(url=url))
    whole = site.export(id="2")
    assert whole.envelope["complete"] and b"SECRET" not in whole.everything()
    assert [(row["id"], row["amount"]) for row in whole.rows("payments")] == [
        (number, "2") for number in range(1, PAYMENTS + 1)
    ]

    provider.failures = {2 * PAGE: 1}
    broken = Archive(site.file(site.build()).read_bytes())
    assert [check["kind"] for check in broken.envelope["open_checks"]] == ["unavailable"]
    assert "data/json/payments.jsonl" not in broken.names

    # Had the handler dropped the provider's Retry-After, this worker would try again.
    provider.failures = {0: 3600}
    site.worker.stop()
    site.start_worker(max_attempts=2)
    assert "retried" not in site.events(site.build()["id"])

    forged = {"webhook-id": "1", "webhook-timestamp": "1", "webhook-signature": "v1,AAAA"}
    event = {"data": {"section": "payments", "key": "1"}}
    for headers in ({}, forged):
        assert Client("").post(url, json=event, headers=headers).status_code == 401
