"""Many requests for one link, which all reach the web processes at the same instant."""

import resource
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from urllib.parse import urlsplit

from tests.soak.deployment import Deployment
from tests.soak.processes import Clock
from tests.soak.requester import Requester

# Postgres had no connection for it in time, so it asks again.
_BUSY = 503
_OUTCOMES = {200: "got the transfer", 303: "got the transfer", 410: "refused"}


class Race:
    def __init__(self, deployment: Deployment, clock: Clock, requester: Requester) -> None:
        self._deployment = deployment
        self._clock = clock
        self._requester = requester
        self.outcomes: Counter[str] = Counter()

    def run(self, racers: int) -> Iterator[str]:
        """Yields a sentence for each breach."""
        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(racers + 1024, hard_limit), hard_limit))
        self._requester.ask()
        self._clock.wait(lambda: self._requester.exports()[0]["download_url"], "the racers' link")
        export = self._requester.exports()[0]
        waiting, was_program_busy = list(range(racers)), False
        while waiting:
            statuses = self._heat(urlsplit(export["download_url"]).path, waiting)
            self.outcomes.update(_OUTCOMES.get(s, str(s)) for s in statuses.values() if s != _BUSY)
            waiting = [racer for racer, status in statuses.items() if status == _BUSY]
            was_program_busy |= any(racer % 2 == 0 for racer in waiting)
            self._clock.sleep(0, "the race")
        if was_program_busy and not self.outcomes["got the transfer"]:
            # Its 503 came after it had spent the link. The API then names its transfer.
            is_open = bool(self._requester.exports()[0]["transfer_url"])
            self.outcomes.update({"got the transfer": is_open, "refused": -is_open})
        if self.outcomes != Counter({"got the transfer": 1, "refused": racers - 1}):
            yield f"The race for one link ended with {dict(self.outcomes)}."
        events = self._deployment.sql(
            "SELECT 1 FROM provibr.events WHERE export_id = %s AND kind = 'download_started'",
            export["id"],
        )
        if len(events) != 1:
            yield f"The trail has {len(events)} downloads for the racers' link."

    def _heat(self, path: str, racers: list[int]) -> dict[int, int]:
        """Half ask as a program does, and half as a browser, each for a transfer of its own."""
        browser, ports = self._requester.browser, self._deployment.ports
        self._signal_webs(signal.SIGSTOP)
        try:
            connections = {
                n: browser.begin("POST", path, f"transfer={n}" * (n % 2), ports[n % len(ports)])
                for n in racers
            }
        finally:
            self._signal_webs(signal.SIGCONT)
        statuses = {}
        for racer, connection in connections.items():
            with closing(connection.getresponse()) as response:
                response.read()
                statuses[racer] = response.status
        return statuses

    def _signal_webs(self, number: int) -> None:
        for web in self._deployment.webs:
            web.process.send_signal(number)
