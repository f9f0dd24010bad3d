"""A person who asks for one export and does what the drawer offers until they have it."""

import http.client
import json
import random
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode, urlsplit

import jwt

from soak import source
from soak.deployment import Deployment
from soak.processes import Clock

_BROKEN = (OSError, http.client.HTTPException)


@dataclass
class Delivery:
    export_id: str
    content: bytes
    receipt: bytes = b""
    signature: bytes = b""


@dataclass
class Experience:
    """What one requester saw, for the audit."""

    name: str
    subject: int
    accepted: str | None = None
    failure: dict[str, Any] | None = None
    deliveries: list[Delivery] = field(default_factory=list)
    # For each link's path, how often it was answered with the file.
    links: Counter[str] = field(default_factory=Counter)
    secrets: set[str] = field(default_factory=set)
    complaints: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Mishap:
    """A fault that befalls a requester's first download."""

    name: str
    harm_file: Callable[[str], None] = lambda export_id: None
    drops_connection: bool = False


class Requester:
    def __init__(
        self, deployment: Deployment, clock: Clock, seed: int, number: int, mishaps: list[Mishap]
    ) -> None:
        self._deployment = deployment
        self._clock = clock
        self._mishaps = mishaps
        self._random = random.Random(f"{seed} {number}")
        self._cookie = ""
        self.seen = Experience(f"person-{number}", self._random.randint(1, source.SUBJECTS))

    def run(self) -> None:
        self._sign_in()
        subject = {"kind": "account", "id": self.seen.subject}
        self.seen.accepted = json.loads(self._insist("POST", "/api/exports", subject))["id"]
        while not self._act_on(json.loads(self._insist("GET", "/api/exports"))[0]):
            self._clock.sleep(0.3, f"the export of {self.seen.name}")
        for path in list(self.seen.links):
            self._download(path, self._any_port())
        for delivery in self.seen.deliveries:
            receipt = f"/exports/{delivery.export_id}/receipt.json"
            delivery.receipt = self._insist("GET", receipt)
            delivery.signature = self._insist("GET", f"{receipt}.sig")
            if self._random.random() < 0.3:
                self._insist("POST", f"/api/exports/{delivery.export_id}/delete")

    def _act_on(self, export: dict[str, Any]) -> bool:
        """True once there is nothing more to do. A damaged export is replaced by a newer one."""
        if export["state"] == "failed":
            self.seen.failure = export["reason"]
        elif export["download_url"]:
            self._collect(export["id"], urlsplit(export["download_url"]).path)
        elif export["may_renew_link"]:
            self._try("POST", f"/api/exports/{export['id']}/new-link")
        elif export["link"] == "broken":
            self._try("POST", f"/api/exports/{export['id']}/again")
        return bool(self.seen.failure or self.seen.deliveries or export["link"] == "sent")

    def _collect(self, export_id: str, path: str) -> None:
        self.seen.secrets.add(path.rpartition("/")[2])
        try:
            mishap = self._mishaps.pop()
        except IndexError:
            mishap = Mishap("none")
        mishap.harm_file(export_id)
        if mishap.drops_connection:
            while self._download(path, self._any_port(), share=0.4) in (None, 503):
                self._clock.sleep(0.3, "a download to drop")
        elif self._random.random() < 0.3:
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda port: self._download(path, port), self._deployment.ports))
        else:
            self._download(path, self._any_port())

    def _download(self, path: str, port: int, share: float = 1) -> int | None:
        with suppress(*_BROKEN), closing(self._send(port, "POST", path)) as response:
            if response.status == 200:
                self.seen.links.update([path])
                if share < 1:
                    response.read(int((response.length or 0) * share))
                else:
                    self.seen.deliveries.append(Delivery(path.split("/")[2], response.read()))
            elif response.status not in (410, 503):
                self.seen.complaints.append(f"A download was answered with {response.status}.")
            return response.status
        return None

    def _sign_in(self) -> None:
        while not self._cookie:
            claims = {
                "aud": "provibr",
                "sub": self.seen.name,
                "exp": int(time.time()) + 120,
                "jti": str(uuid.uuid4()),
                "subjects": [f"account:{self.seen.subject}"],
            }
            assertion = jwt.encode(claims, self._deployment.secret, "HS256")
            form = urlencode({"assertion": assertion})
            with (
                suppress(*_BROKEN),
                closing(self._send(self._any_port(), "POST", "/session", form)) as response,
            ):
                self._cookie = response.getheader("Set-Cookie", "").partition(";")[0]
            self.seen.secrets.add(assertion.rpartition(".")[2])
            self._clock.sleep(0 if self._cookie else 0.3, "a sign-in")
        self.seen.secrets.add(self._cookie.partition("=")[2])

    def _insist(self, method: str, path: str, body: object = None) -> bytes:
        while (content := self._try(method, path, body)) is None:
            self._clock.sleep(0.3, f"{method} {path}")
        return content

    def _try(self, method: str, path: str, body: object = None) -> bytes | None:
        with suppress(*_BROKEN), closing(self._send(self._any_port(), method, path, body)) as reply:
            if reply.status < 300:
                return reply.read()
            if reply.status not in (409, 503):
                self.seen.complaints.append(f"{method} {path} was answered with {reply.status}.")
        return None

    def _any_port(self) -> int:
        return self._random.choice(self._deployment.ports)

    def _send(
        self, port: int, method: str, path: str, body: object = None
    ) -> http.client.HTTPResponse:
        # With "close", the response owns the socket.
        headers = {"Cookie": self._cookie, "Connection": "close"}
        if isinstance(body, str):
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request(method, path, text, headers)
        return connection.getresponse()
