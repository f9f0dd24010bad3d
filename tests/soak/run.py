"""One run: requests with faults spread among them, then calm, the race and the audit."""

from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

import click

from provibr.proof.signature import allowed_signers
from tests.soak.audit import audit
from tests.soak.deliveries import Deliveries
from tests.soak.deployment import Deployment
from tests.soak.endings import Endings
from tests.soak.faults import Faults
from tests.soak.host_request import HostRequest
from tests.soak.processes import PROVIBR, Clock, OutOfTime, Process
from tests.soak.race import Race
from tests.soak.requester import Requester, World
from tests.soak.reviewer import Reviewer
from tests.soak.source import Writer
from tests.soak.storm import Storm

_AT_ONCE = 40
_IS_CALM = """
SELECT NOT EXISTS (SELECT FROM provibr.exports WHERE ended_at IS NULL)
   AND NOT EXISTS (SELECT FROM provibr.notices)
   AND NOT EXISTS (SELECT FROM provibr.procrastinate_jobs WHERE task_name = 'delete_file') AS calm
"""
_TALLIES = {
    "Exports": "SELECT concat_ws(' ', state, reason ->> 'code') AS name FROM provibr.exports",
    "Files stored": "SELECT CASE WHEN path LIKE '/%' THEN 'directory' ELSE split_part(path, ':', 1)"
    " END AS name FROM provibr.exports JOIN provibr.stores USING (marker)",
    "Sources declared unavailable": "SELECT jsonb_array_elements(open_checks) ->> 'source' AS name"
    " FROM provibr.exports",
    "Attempts repeated": "SELECT detail ->> 'code' AS name FROM provibr.events"
    " WHERE kind = 'retried'",
    "Reviews": "SELECT state AS name FROM provibr.exports WHERE held_at IS NOT NULL",
    "Transfers": "SELECT transfer AS name FROM provibr.links WHERE transfer IS NOT NULL",
    "Damaged files replaced": "SELECT detail ->> 'why' AS name FROM provibr.events"
    " WHERE kind = 'file_damaged'",
}


@dataclass(frozen=True)
class Plan:
    exports: int
    # How many of them people ask for and download. The host asks for the rest.
    visitors: int
    faults: int
    racers: int
    stop_after: float


@dataclass
class Result:
    tallies: dict[str, Counter[str]] = field(default_factory=dict)
    findings: list[str] = field(default_factory=list)


class Soak:
    def __init__(self, deployment: Deployment, clock: Clock, seed: int) -> None:
        self._deployment = deployment
        self._clock = clock
        self._faults = Faults(deployment, clock, seed)
        self._storm = Storm(self._faults, clock, seed)
        self._writers = [Writer(db.url(), seed) for db in (deployment.primary, deployment.desk)]
        signers = deployment.folder / "signers"
        keys = [row["public_key"] for row in deployment.sql("TABLE provibr.signing_keys")]
        signers.write_text(allowed_signers(keys))
        endings = Endings(deployment.primary.url(), clock)
        mishaps = self._faults.mishaps
        self._world = World(deployment, clock, seed, mishaps, endings, Deliveries(signers))
        self._requesters: list[Requester | HostRequest] = []
        self._reviewers = [Reviewer(deployment, clock, number) for number in range(2)]
        self._running: list[Future[Any]] = []

    def run(self, plan: Plan) -> Result:
        result = Result()
        with closing(self._world.deliveries) as deliveries:
            with ExitStack() as running:
                for writer in self._writers:
                    writer.start()
                    running.callback(writer.end)
                self._world.endings.start()
                pool = running.enter_context(ThreadPoolExecutor(_AT_ONCE + len(self._reviewers)))
                running.callback(self._storm.close)
                running.callback(self._clock.end)
                reviewing = [pool.submit(reviewer.run) for reviewer in self._reviewers]
                try:
                    self._weather(pool, plan)
                    self._calm_down()
                    # Before the race, whose export is nobody's delivery.
                    people = [requester.seen for requester in self._requesters]
                    reviewers = [reviewer.seen for reviewer in self._reviewers]
                    result.findings += audit(self._deployment, people, reviewers)
                    self._tally(result)
                    race = Race(self._deployment, self._clock, Requester(self._world, -1))
                    result.findings += race.run(plan.racers)
                    result.tallies["Racers on one link"] = race.outcomes
                except OutOfTime as error:
                    result.findings.append(str(error))
            for reviewer in reviewing:
                reviewer.result()
            result.findings += deliveries.findings()
        if not result.tallies:
            self._tally(result)
        return result

    def _weather(self, pool: ThreadPoolExecutor, plan: Plan) -> None:
        kinds, launched, visitors = self._faults.stream(plan.faults), 0, 0
        for asked in range(1, plan.exports + 1):
            self._clock.wait(lambda: self._unfinished() < _AT_ONCE, "requests to end")
            if visitors < asked * plan.visitors / plan.exports:
                self._requesters.append(Requester(self._world, visitors))
                visitors += 1
            else:
                self._requesters.append(HostRequest(self._world, asked))
            self._running.append(pool.submit(self._requesters[-1].run))
            while launched < plan.faults * asked // plan.exports:
                self._storm.launch(kinds[launched])
                launched += 1
            if asked % 250 == 0:
                progress = f"{asked} requests and {launched} faults in {self._clock.elapsed:.0f} s"
                click.echo(progress, err=True)
                # Postgres never stays up for long enough to do this by itself.
                for cluster in (self._deployment.primary, self._deployment.desk):
                    self._running.append(
                        pool.submit(self._deployment.sql, "VACUUM ANALYZE", on=cluster)
                    )
            if self._clock.elapsed > plan.stop_after:
                click.echo(f"Stopped early, after {asked} of {plan.exports} requests.")
                break
        self._storm.wait()
        self._clock.wait(lambda: not self._unfinished(), "the last requests to end")

    def _unfinished(self) -> int:
        for ended in [running for running in self._running if running.done()]:
            self._running.remove(ended)
            ended.result()
        return len(self._running)

    def _calm_down(self) -> None:
        self._clock.wait(lambda: self._deployment.sql(_IS_CALM)[0]["calm"], "the queue to empty")
        for store in ({}, {"store": "postgres"}, {"store": self._deployment.bucket.url}):
            sweep = Process([*PROVIBR, "expire"], self._deployment.settings | store)
            try:
                self._clock.wait(lambda: sweep.has_ended, "the sweep")  # noqa: B023
            finally:
                sweep.kill()

    def _tally(self, result: Result) -> None:
        people, tallies = [requester.seen for requester in self._requesters], result.tallies
        tallies["Requests"] = Counter(
            "with a file" if person.received else "failed visibly" if person.failure else "open"
            for person in people
        )
        tallies["Requesters"] = Counter(
            "host" if isinstance(r, HostRequest) else r.seen.kind for r in self._requesters
        )
        tallies["Faults"] = self._storm.struck - Counter(m.name for m in self._faults.mishaps)
        tallies["Faults that began"] = self._storm.overlaps
        for title, query in _TALLIES.items():
            tallies[title] = Counter(row["name"] for row in self._deployment.sql(query))
        tallies["Files received"] = Counter(way for p in people for way in p.received.values())
        tallies["Source"] = Counter(commits=sum(writer.commits for writer in self._writers))
