"""A person who asks for one export and does what the drawer offers until they have it."""

import json
import random
import uuid
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from tests.soak import source
from tests.soak.browser import BROKEN, Browser, Experience
from tests.soak.deliveries import Deliveries, Delivery
from tests.soak.deployment import Deployment
from tests.soak.endings import Endings
from tests.soak.excuses import Excuses
from tests.soak.processes import Clock

_ONE_GUEST_IN = 20
# Longer than all of an export's retries. A request that outlasts it is stuck.
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Mishap:
    """A fault that befalls a requester's first download."""

    name: str
    harm_file: Callable[[str], None] = lambda export_id: None
    drops_connection: bool = False
    resumes: bool = False
    outlasts_link: bool = False


@dataclass(frozen=True)
class World:
    """What all requesters share."""

    deployment: Deployment
    clock: Clock
    seed: int
    mishaps: list[Mishap]
    endings: Endings
    deliveries: Deliveries
    excuses: Excuses

    def deliver(
        self,
        to: Experience,
        export_id: str,
        content: bytes,
        receipt: bytes,
        signature: bytes,
        *,
        since: int,
    ) -> None:
        sources = self.deployment.sources_of.get(json.loads(receipt)["catalog_sha256"])
        proof, may_be_behind = (receipt, signature), not self.excuses.was_calm_since(since)
        self.deliveries.submit(
            Delivery(export_id, to.kind, to.subject, content, *proof, sources, may_be_behind)
        )


def visitor(number: int, seed: int) -> Experience:
    name, (guest, rest) = f"person-{number}", divmod(number, _ONE_GUEST_IN)
    if rest == 3 and guest < source.GUESTS:
        address = f"guest-{guest}@example.com"
        return Experience(name, "guest", address, address)
    subject = str(random.Random(f"{seed} {name}").randint(1, source.SUBJECTS))
    return Experience(name, "account", subject, f"{name}@example.com" if number % 10 == 0 else None)


class Requester:
    def __init__(
        self, world: World, number: int, seen: Experience, mishap: Mishap | None = None
    ) -> None:
        self._world, self.seen, self._mishap = world, seen, mishap
        self._clock, self._moment = Clock(PATIENCE_SECONDS, world.clock), world.excuses.moment
        self._random = random.Random(f"{world.seed} {number}")
        self._proof = b"", b""
        self.browser = Browser(world.deployment, self._clock, world.excuses, seen, number)

    def run(self) -> None:
        self.ask()
        while not (self.seen.failure or self.seen.received):
            # A damaged export is replaced by a newer one, and a failover can lose one.
            if exports := self.exports():
                self._act_on(exports[0])
            else:
                self.ask()
            self._clock.sleep(0 if self.seen.received else 0.3, f"the export of {self.seen.name}")
        self._clock.wait(lambda: self._world.excuses.is_calm, "a failover or cron to end")
        for path in list(self.seen.links):
            while self._download(path) in (None, 503):
                self._clock.sleep(0.3, "a spent link to be refused")
        for export_id in self.seen.received:
            # Most do, or the sweeps, which come far more often than by default, would fill the run.
            path, deletes = f"/api/exports/{export_id}/delete", self._random.random() < 0.97
            while deletes and export_id not in self._world.excuses.lost:
                deletes = not self.browser.attempt("POST", path)
                self._clock.sleep(0.3 * deletes, "a deletion")

    def ask(self, known: Collection[str] = ()) -> None:
        self.browser.sign_in()
        subject = {"kind": self.seen.kind, "id": self.seen.subject}
        # After an answer that was lost, asking again could make a second export.
        while not (answer := self.browser.attempt("POST", "/api/exports", subject)):
            self._clock.sleep(0.3, "a request to be taken")
            if (exports := self.exports()) and exports[0]["id"] not in known:
                answer = json.dumps(exports[0]).encode()
                break
        self.seen.asked.append(json.loads(answer)["id"])
        self._world.endings.wait(self.seen.asked[-1])

    def exports(self) -> list[dict[str, Any]]:
        exports: list[dict[str, Any]] = json.loads(self.browser.insist("GET", "/api/exports"))
        return exports

    def _act_on(self, export: dict[str, Any]) -> None:
        if export["state"] in ("failed", "cancelled"):
            self.seen.failure = export["reason"]
        elif export["download_url"]:
            if self._read_receipt(export["id"]):
                self._collect(export["id"], urlsplit(export["download_url"]).path)
        elif export["link"] == "sent" and export["transfer_url"]:
            # It left the web process, and was lost on the way.
            if self._read_receipt(export["id"]):
                self._fetch(urlsplit(export["transfer_url"]).path, "tried again")
        elif export["link"] in ("sent", "revoked", "expired"):
            self.seen.abandoned.add(export["id"])
            self.ask(self.seen.abandoned)
        elif export["may_renew_link"]:
            self.browser.attempt("POST", f"/api/exports/{export['id']}/new-link")
        elif export["link"] == "broken":
            self.browser.attempt("POST", f"/api/exports/{export['id']}/again")
        elif not export["ended_at"]:
            self._world.endings.wait(export["id"])

    def _read_receipt(self, export_id: str) -> bool:
        """Before the file: after a failover, the export may be gone or built anew."""
        path = f"/exports/{export_id}/receipt.json"
        receipt, signature = (self.browser.attempt("GET", path + end) for end in ("", ".sig"))
        self._proof = receipt or b"", signature or b""
        return all(self._proof)

    def _collect(self, export_id: str, path: str) -> None:
        self.seen.secrets.add(path)
        try:
            mishap, self._mishap = self._mishap or self._world.mishaps.pop(), None
        except IndexError:
            mishap = Mishap("none")
        mishap.harm_file(export_id)
        way = self._random.random()
        if mishap.outlasts_link:
            while (status := self._download(path)) in (None, 503):
                self._clock.sleep(0.3, "an expired link to be refused")
            if status != 410:
                self.seen.complaints.append(f"An expired link was answered with {status}.")
        elif mishap.resumes or (way < 0.7 and not mishap.drops_connection):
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
                self.browser.expect(path, response, 410, 503)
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
                self.browser.expect(address, response, 410, 429, 503)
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
                self.browser.expect(path, response, 410, 503)
                if response.status != 503 or b"problem:damaged" in response.read():
                    return None
            self._clock.sleep(0.3, "a transfer to open")

    def _receive(self, path: str, content: bytes, way: str) -> None:
        export_id = path.split("/")[2]
        self.seen.received[export_id] = way
        self._world.deliver(self.seen, export_id, content, *self._proof, since=self._moment)
