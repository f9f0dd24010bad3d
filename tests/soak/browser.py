"""One person's HTTP client. It signs in, and goes on asking through outages."""

import http.client
import json
import random
import re
import threading
import time
import uuid
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import jwt

from tests.soak.deployment import Deployment
from tests.soak.excuses import Excuses
from tests.soak.processes import Clock

BROKEN = (OSError, http.client.HTTPException)
_SECONDS_FOR_A_CODE = 60


@dataclass
class Experience:
    """What one requester saw, for the audit."""

    name: str
    kind: str
    subject: str
    email: str | None
    # The exports that their requests were answered with.
    asked: list[str] = field(default_factory=list)
    # Those that they gave up for a new one, and those that a page no longer knew.
    abandoned: set[str] = field(default_factory=set)
    not_found: set[str] = field(default_factory=set)
    failure: dict[str, Any] | None = None
    # The exports that arrived whole, and the way of each.
    received: dict[str, str] = field(default_factory=dict)
    # For each link's path, how many transfers it opened.
    links: Counter[str] = field(default_factory=Counter)
    secrets: set[str] = field(default_factory=set)
    complaints: list[str] = field(default_factory=list)


class Browser:
    def __init__(
        self,
        deployment: Deployment,
        clock: Clock,
        excuses: Excuses,
        seen: Experience,
        number: int,
        *roles: str,
    ) -> None:
        self._roles = roles
        self._excuses = excuses
        self._signing_in = threading.Lock()
        self._deployment = deployment
        self._clock = clock
        self._seen = seen
        self.headers = {"X-Forwarded-For": f"192.0.2.{number % 251}"}
        self._moment = self._failovers = 0
        # A code works only in the browser that asked for it.
        self._asking_cookie = f"provibr_browser={uuid.uuid4().hex}"

    def sign_in(self) -> None:
        # One assertion may be made before a failover is noticed, and arrive after that.
        self._may_be_refused = True
        while "Cookie" not in self.headers:
            self._moment = self._excuses.moment
            if self._seen.kind == "guest":
                self._prove_address(self._seen.subject)
            elif self._open_session("/session", assertion=self._hand_off()) != 303:
                self._clock.sleep(0.3, "a sign-in")

    def _hand_off(self) -> str:
        claims = {
            "aud": "provibr",
            "sub": self._seen.name,
            "exp": int(time.time()) + 120,
            "jti": str(uuid.uuid4()),
            "role": self._roles,
            "subjects": [f"{self._seen.kind}:{self._seen.subject}"],
        } | ({"email": self._seen.email} if self._seen.email else {})
        assertion = jwt.encode(claims, self._deployment.secret, "HS256")
        self._seen.secrets.add(assertion)
        return assertion

    def _prove_address(self, address: str) -> None:
        """A fault can replace a code that was mailed, so each new one is tried."""
        form, mail = {"email": address, "form": uuid.uuid4().hex}, self._deployment.mail
        tried, began = set(mail.codes(address)), self._clock.elapsed
        self.insist("POST", "/ask", urlencode(form))
        while "Cookie" not in self.headers and self._clock.elapsed < began + _SECONDS_FOR_A_CODE:
            if self._excuses.is_calm and self._excuses.moment != self._moment:
                return
            self._clock.sleep(0.3, f"the code of {address}")
            for code in set(mail.codes(address)[-1:]) - tried:
                if self._open_session("/ask/code", code=code, **form) == 400:
                    tried.add(code)

    def _open_session(self, path: str, **form: str) -> int | None:
        with suppress(*BROKEN), closing(self.send("POST", path, urlencode(form))) as response:
            if response.status == 303:
                self._failovers = self._excuses.failovers
                self.headers["Cookie"] = response.getheader("Set-Cookie", "").partition(";")[0]
                self._seen.secrets.add(self.headers["Cookie"])
            elif response.status == 401 and self._excuses.failovers and self._may_be_refused:
                self._may_be_refused = False
            else:
                self.expect(path, response, 400, 503)
            return response.status
        return None

    def insist(self, method: str, path: str, body: object = None) -> bytes:
        while (content := self.attempt(method, path, body)) is None:
            self._clock.sleep(0.3, f"{method} {path}")
        return content

    def attempt(self, method: str, path: str, body: object = None) -> bytes | None:
        with suppress(*BROKEN), closing(self.send(method, path, body)) as reply:
            if reply.status < 300 or (path, reply.status) == ("/ask", 303):
                return reply.read()
            self.expect(path, reply, 409, 503)
        return None

    def expect(self, path: str, response: http.client.HTTPResponse, *statuses: int) -> None:
        if response.status == 404 and (export_id := re.search(r"[0-9a-f-]{36}", path)):
            self._seen.not_found.add(export_id[0])
        elif response.status not in statuses:
            self._seen.complaints.append(f"{path[:70]} was answered with {response.status}.")

    def send(
        self, method: str, path: str, body: object = None, port: int | None = None, **headers: str
    ) -> http.client.HTTPResponse:
        """Where the session has ended, it signs in again and the request counts as broken."""
        if path.startswith(("/ask", "/session")):
            return self.begin(method, path, body, port, **headers).getresponse()
        with self._signing_in:
            cookie, has_ended = self.headers["Cookie"], self._excuses.failovers > self._failovers
        response = self.begin(method, path, body, port, Cookie=cookie, **headers).getresponse()
        if response.status < 400 and has_ended:
            self._seen.complaints.append("A session outlived a failover.")
        if response.status != 401:
            return response
        response.close()
        with self._signing_in:
            if cookie == self.headers["Cookie"]:
                if self._excuses.was_calm_since(self._moment):
                    self._seen.complaints.append("A session ended for no fault of the soak's.")
                del self.headers["Cookie"]
                self.sign_in()
        raise ConnectionResetError

    def begin(
        self, method: str, path: str, body: object = None, port: int | None = None, **headers: str
    ) -> http.client.HTTPConnection:
        # With "close", the response owns the socket.
        headers = self.headers | headers | {"Connection": "close"}
        if path.startswith("/ask"):
            headers["Cookie"] = self._asking_cookie
        if isinstance(body, str):
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        port = port or random.choice(self._deployment.ports)
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        connection.request(method, path, text, headers)
        return connection
