"""A person who asks for one export and does what the drawer offers until they have it."""

import json
import random
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPResponse
from typing import Any
from urllib.parse import urlsplit

from tests.soak import source
from tests.soak.browser import BROKEN, Browser, Experience
from tests.soak.deliveries import Deliveries, Delivery
from tests.soak.deployment import Deployment
from tests.soak.endings import Endings
from tests.soak.processes import Clock

_ONE_GUEST_IN = 20


@dataclass(frozen=True)
class Mishap:
    """A fault that befalls a requester's first download."""

    name: str
    harm_file: Callable[[str], None] = lambda export_id: None
    drops_connection: bool = False
    resumes: bool = False


@dataclass(frozen=True)
class World:
    """What all requesters share."""

    deployment: Deployment
    clock: Clock
    seed: int
    mishaps: list[Mishap]
    endings: Endings
    deliveries: Deliveries

    def deliver(
        self, to: Experience, export_id: str, content: bytes, receipt: bytes, signature: bytes
    ) -> None:
        databases = self.deployment.databases_of[json.loads(receipt)["catalog_sha256"]]
        self.deliveries.submit(
            Delivery(export_id, to.kind, to.subject, content, receipt, signature, databases)
        )


class Requester:
    def __init__(self, world: World, number: int) -> None:
        self._world = world
        self._clock = world.clock
        self._random = random.Random(f"{world.seed} {number}")
        self._files: dict[str, bytes] = {}
        name, (guest, rest) = f"person-{number}", divmod(number, _ONE_GUEST_IN)
        if rest == 3 and guest < source.GUESTS:
            address = f"guest-{guest}@example.com"
            self.seen = Experience(name, "guest", address, address)
        else:
            subject = str(self._random.randint(1, source.SUBJECTS))
            email = f"{name}@example.com" if number % 10 == 0 else None
            self.seen = Experience(name, "account", subject, email)
        self.browser = Browser(world.deployment, world.clock, self.seen, number)

    def run(self) -> None:
        self.ask()
        while not self._act_on(self.newest()):
            self._clock.sleep(0.3, f"the export of {self.seen.name}")
        for path in list(self.seen.links):
            self._download(path)
        for export_id in list(self._files):
            path = f"/exports/{export_id}/receipt.json"
            receipt, signature = (self.browser.insist("GET", path + end) for end in ("", ".sig"))
            self._world.deliver(
                self.seen, export_id, self._files.pop(export_id), receipt, signature
            )
            # Most do, or the sweeps, which come far more often than by default, would fill the run.
            if self._random.random() < 0.97:
                self.browser.insist("POST", f"/api/exports/{export_id}/delete")

    def ask(self) -> None:
        self.browser.sign_in()
        subject = {"kind": self.seen.kind, "id": self.seen.subject}
        # After an answer that was lost, asking again could make a second export.
        while not (answer := self.browser.attempt("POST", "/api/exports", subject)):
            self._clock.sleep(0.3, "a request to be taken")
            if exports := json.loads(self.browser.insist("GET", "/api/exports")):
                answer = json.dumps(exports[0]).encode()
                break
        self.seen.accepted = json.loads(answer)["id"]
        self._world.endings.wait(self.seen.accepted)

    def newest(self) -> dict[str, Any]:
        export: dict[str, Any] = json.loads(self.browser.insist("GET", "/api/exports"))[0]
        return export

    def _act_on(self, export: dict[str, Any]) -> bool:
        """True once there is nothing more to do. A damaged export is replaced by a newer one."""
        if export["state"] == "failed":
            self.seen.failure = export["reason"]
        elif export["download_url"]:
            self._collect(export["id"], urlsplit(export["download_url"]).path)
        elif export["link"] == "sent" and export["id"] not in self.seen.received:
            # It left the web process, and was lost on the way.
            if not export["transfer_url"]:
                self.seen.complaints.append("A file that never arrived cannot be had again.")
                return True
            self._fetch(urlsplit(export["transfer_url"]).path, "tried again")
        elif export["may_renew_link"]:
            self.browser.attempt("POST", f"/api/exports/{export['id']}/new-link")
        elif export["link"] == "broken":
            self.browser.attempt("POST", f"/api/exports/{export['id']}/again")
        elif not export["ended_at"]:
            self._world.endings.wait(export["id"])
        return bool(self.seen.failure or self.seen.received)

    def _collect(self, export_id: str, path: str) -> None:
        self.seen.secrets.add(path)
        try:
            mishap = self._world.mishaps.pop()
        except IndexError:
            mishap = Mishap("none")
        mishap.harm_file(export_id)
        way = self._random.random()
        if mishap.resumes or (way < 0.7 and not mishap.drops_connection):
            if address := self._open_transfer(path):
                self._fetch(address, "in a transfer", drops=mishap.resumes)
        elif mishap.drops_connection:
            while self._download(path, share=0.4) in (None, 503):
                self._clock.sleep(0.3, "a download to drop")
        elif way < 0.8:
            ports = self._world.deployment.ports
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda port: self._download(path, port), ports))
        else:
            self._download(path)

    def _download(self, path: str, port: int | None = None, share: float = 1) -> int | None:
        """As a program does: in one response."""
        with suppress(*BROKEN), closing(self.browser.send("POST", path, port=port)) as response:
            if response.status == 200:
                self.seen.links.update([path])
                if share < 1:
                    response.read(int((response.length or 0) * share))
                else:
                    self._receive(path, response.read(), "at once")
            else:
                self._expect(response, 410, 503)
            return response.status
        return None

    def _fetch(self, address: str, way: str, *, drops: bool = False) -> None:
        """As a browser does, which asks any web process for what it still lacks."""
        content, size, requests = b"", None, 0
        while len(content) != size:
            wanted = {"Range": f"bytes={len(content)}-"} if content else {}
            with (
                suppress(*BROKEN),
                closing(self.browser.send("GET", address, None, None, **wanted)) as response,
            ):
                if response.status == (206 if content else 200):
                    size, requests = size or response.length or 0, requests + 1
                    content += response.read(size // 3 if drops and requests < 3 else size)
                    continue
                self._expect(response, 410, 429, 503)
                if response.status not in (429, 503):
                    return
            self._clock.sleep(0.3, "a transfer")
        self._receive(address, content, "resumed" if requests > 1 else way)

    def _open_transfer(self, path: str) -> str | None:
        form = f"transfer={uuid.uuid4().hex}"
        while True:
            with suppress(*BROKEN), closing(self.browser.send("POST", path, form)) as response:
                if response.status == 303:
                    self.seen.links.update([path])
                    return urlsplit(response.getheader("Location", "")).path
                self._expect(response, 410, 503)
                if response.status != 503 or b"problem:damaged" in response.read():
                    return None
            self._clock.sleep(0.3, "a transfer to open")

    def _receive(self, path: str, content: bytes, way: str) -> None:
        export_id = path.split("/")[2]
        self._files[export_id], self.seen.received[export_id] = content, way

    def _expect(self, response: HTTPResponse, *statuses: int) -> None:
        if response.status not in statuses:
            self.seen.complaints.append(f"A download was answered with {response.status}.")
