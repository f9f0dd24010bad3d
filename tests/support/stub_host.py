"""A host for browser tests, whose signed-in person the test chooses."""

import threading
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from tests.support.site import assertion

HEAD = """<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width">"""
HOME = """<script src="{provibr}/static/embed.js" data-assertion-url="/assertion" defer></script>
<main><h1>Host</h1><a href="/elsewhere" data-provibr-open>Privacy</a></main>"""
HAND_OFF = """<form method="post" action="{provibr}/session">
<input type="hidden" name="assertion" value="{assertion}">
<input type="hidden" name="next" value="{next}"><button>Go on</button></form>
<script>document.forms[0].submit()</script>"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, host = urlsplit(self.path), self.server
        if url.path == "/sign-out":
            host.claims = None
        if url.path not in ("/sign-in", "/sign-out"):
            body = HOME.format(provibr=host.provibr)
        elif not host.claims:
            body = "<h1>Who are you?</h1>"
        else:
            host.returns_to.append(back := parse_qs(url.query)["next"][0])
            fields = {"assertion": assertion(**host.claims), "next": escape(back)}
            body = HAND_OFF.format(provibr=host.provibr, **fields)
        self.answer(200, HEAD + body)

    def do_POST(self):
        claims = self.server.claims
        self.answer(*((200, assertion(**claims)) if claims else (403, "")))

    def answer(self, status, text):
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def stub_host():
    """`claims` says who is signed in to it, and `provibr` where Provibr is."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.returns_to = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
