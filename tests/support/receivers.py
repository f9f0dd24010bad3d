"""A real mail server and a real receiver of webhooks."""

import base64
import email
import email.policy
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.site import free_port
from tests.support.waiting import wait_for

WEBHOOK_SECRET = "whsec_" + base64.b64encode(b"k" * 32).decode()


class Mailbox:
    def __init__(self):
        self.port, self.envelopes, self.logins, self.reply = free_port(), [], [], "250 OK"
        self.server = None
        self.to_sender = self.to_content = "250 OK"

    def start(self, **options):
        self.server = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            ready_timeout=60,
            authenticator=self._log_in,
            **options,
        )
        self.server.start()

    def close(self):
        if self.server:
            self.server.stop()

    def _log_in(self, _server, _session, _envelope, _mechanism, login):
        self.logins.append(tuple(login))
        return AuthResult(success=True)

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self.to_sender

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.reply

    async def handle_DATA(self, server, session, envelope):
        self.envelopes.append(envelope)
        self.was_encrypted = server.transport.get_extra_info("ssl_object") is not None
        return self.to_content

    def wait(self, count=1):
        wait_for(lambda: len(self.envelopes) >= count)
        content = self.envelopes[count - 1].content
        return email.message_from_bytes(content, policy=email.policy.default)

    def latest(self, address, words):
        """Waits for a mail to this address with these words."""

        def found():
            sent = [n for n, each in enumerate(self.envelopes, 1) if each.rcpt_tos == [address]]
            mails = map(self.wait, sent)
            return [mail for mail in mails if words in mail.get_body(("plain",)).get_content()]

        return wait_for(found)[-1]


def serving_tls(certificate, key):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    return context


@contextmanager
def receiving_webhooks(host="127.0.0.1"):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append((body, dict(self.headers)))
            server.paths.append(self.path)
            self.send_response(server.statuses.pop(0) if server.statuses else 204)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    with Server((host, 0), Handler) as server:
        server.received, server.paths, server.statuses = [], [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()
