"""One run: batches of requests, a fault in the middle of each, then calm and the audit."""

from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from soak.audit import audit
from soak.deployment import Deployment
from soak.faults import Faults
from soak.processes import Clock, OutOfTime, Process
from soak.requester import Requester
from soak.source import Writer

_AT_ONCE = 24
_IS_CALM = """
SELECT NOT EXISTS (SELECT FROM provibr.exports WHERE ended_at IS NULL)
   AND NOT EXISTS (SELECT FROM provibr.notices) AS calm
"""
_TALLIES = {
    "Exports": "SELECT concat_ws(' ', state, reason ->> 'code') AS name FROM provibr.exports",
    "Attempts repeated": "SELECT detail ->> 'code' AS name FROM provibr.events"
    " WHERE kind = 'retried'",
    "Transfers": "SELECT transfer AS name FROM provibr.links WHERE transfer IS NOT NULL",
    "Damaged files replaced": "SELECT detail ->> 'why' AS name FROM provibr.events"
    " WHERE kind = 'file_damaged'",
}


@dataclass
class Result:
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)


class Soak:
    def __init__(self, deployment: Deployment, clock: Clock, seed: int) -> None:
        self._deployment = deployment
        self._clock = clock
        self._seed = seed
        self._faults = Faults(deployment, clock, seed)
        self._struck: Counter[str] = Counter()
        self._requesters: list[Requester] = []
        self._running: list[Future[None]] = []

    def run(self, exports: int, faults: int) -> Result:
        result, writer = Result(), Writer(self._deployment.url, self._seed)
        writer.start()
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            try:
                self._deployment.wait_until_up(self._clock)
                for number, kind in enumerate(self._faults.stream(faults), 1):
                    self._admit(pool, exports * number // faults)
                    self._strike(kind)
                self._admit(pool, exports)
                for running in self._running:
                    running.result()
                self._calm_down()
            except OutOfTime as error:
                result.findings.append(str(error))
                # The bound may have passed while a fault had Postgres down.
                self._deployment.primary.stop()
                self._deployment.primary.start()
            finally:
                self._clock.end()
                pool.shutdown(cancel_futures=True)
                writer.end()

        people = [requester.seen for requester in self._requesters]
        result.findings += audit(self._deployment, people)
        self._struck.subtract(mishap.name for mishap in self._faults.mishaps)
        result.tallies["Requests"] = Counter(
            "delivered" if person.deliveries else "failed visibly" if person.failure else "open"
            for person in people
        )
        result.tallies["Faults"] = +self._struck
        for title, query in _TALLIES.items():
            result.tallies[title] = Counter(row["name"] for row in self._deployment.sql(query))
        result.tallies["Source"] = Counter(commits=writer.commits)
        return result

    def _unfinished(self) -> int:
        return sum(not running.done() for running in self._running)

    def _admit(self, pool: ThreadPoolExecutor, total: int) -> None:
        self._clock.wait(lambda: self._unfinished() < _AT_ONCE, "requests to end")
        for number in range(len(self._requesters), total):
            mishaps = self._faults.mishaps
            requester = Requester(self._deployment, self._clock, self._seed, number, mishaps)
            self._requesters.append(requester)
            self._running.append(pool.submit(requester.run))

    def _strike(self, kind: str) -> None:
        def is_worth_it() -> bool:
            workers = self._deployment.workers
            return any(w.process.is_building for w in workers) or not self._unfinished()

        self._clock.wait(is_worth_it, "a worker to build")
        self._faults.kinds[kind]()
        self._struck[kind] += 1

    def _calm_down(self) -> None:
        self._clock.wait(lambda: self._deployment.sql(_IS_CALM)[0]["calm"], "the queue to empty")
        sweep = Process(self._deployment.settings, "expire")
        try:
            self._clock.wait(lambda: sweep.has_ended, "the sweep")
        finally:
            sweep.kill()
