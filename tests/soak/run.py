"""One run: requests with faults spread among them, then calm, the race and the audit."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import count

import click

from provibr.proof.signature import allowed_signers
from tests.soak import source
from tests.soak.audit import audit, complaints, glance
from tests.soak.breaches import Breaches
from tests.soak.browser import Experience
from tests.soak.cron import Cron
from tests.soak.crowd import AT_ONCE, Crowd
from tests.soak.deliveries import Deliveries
from tests.soak.deployment import Deployment
from tests.soak.endings import Endings
from tests.soak.excuses import Excuses
from tests.soak.failover import Failover
from tests.soak.faults import Faults
from tests.soak.host_request import HostRequest
from tests.soak.processes import Clock
from tests.soak.race import Race
from tests.soak.requester import PATIENCE_SECONDS, Requester, World, visitor
from tests.soak.reviewer import Reviewer
from tests.soak.storm import Storm

_STRIDE = 250
# Each waits in memory.
_MOST_UNCHECKED_FILES = 1000
_IS_CALM = """
SELECT NOT EXISTS (SELECT FROM provibr.exports WHERE ended_at IS NULL)
   AND NOT EXISTS (SELECT FROM provibr.notices)
   AND NOT EXISTS (SELECT FROM provibr.procrastinate_jobs WHERE task_name = 'delete_file') AS calm
"""
_HAS_SEEN_ALL = """
SELECT count(DISTINCT marker) = 3 AND bool_or(held_at IS NOT NULL) AS it_has
FROM provibr.exports WHERE state = 'ready'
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


class Soak:
    def __init__(self, deployment: Deployment, clock: Clock, seed: int) -> None:
        self._deployment, self._clock, self._excuses = deployment, clock, Excuses()
        self.breaches = breaches = Breaches(clock)
        self.tallies: dict[str, Counter[str]] = {}
        self._databases = (deployment.primary, deployment.desk)
        self._writers = [source.Writer(database.url(), seed) for database in self._databases]
        signers = deployment.folder / "signers"
        keys = [row["public_key"] for row in deployment.sql("TABLE provibr.signing_keys")]
        signers.write_text(allowed_signers(keys))
        endings, deliveries = (
            Endings(deployment.primary.url(), clock),
            Deliveries(signers, breaches),
        )
        self._world = world = World(deployment, clock, seed, [], endings, deliveries, self._excuses)
        self._crowd = Crowd(world, breaches)
        self._cron = Cron(world, self._crowd, breaches)
        self._faults = Faults(world, Failover(world, self._crowd), self._cron)
        self._storm = Storm(self._faults, clock, seed, breaches)
        self._reviewers = [Reviewer(world, number) for number in range(2)]
        self._planned: list[Experience] = []
        self._chores = ThreadPoolExecutor(len(self._reviewers) + 1)

    def run(self, plan: Plan) -> None:
        deployment, clock, breaches = self._deployment, self._clock, self.breaches
        with closing(self._world.deliveries) as deliveries, ExitStack() as running:
            for writer in self._writers:
                writer.start()
                running.callback(writer.end)
            self._world.endings.start()
            for close in (self._chores.shutdown, self._crowd.close, self._storm.close, clock.end):
                running.callback(close)
            for reviewer in self._reviewers:
                self._chores.submit(breaches.surviving(reviewer.seen.name)(reviewer.run))
            with breaches.surviving("The run"):
                self._weather(plan)
            with breaches.surviving("The calm"):
                self._calm_down()
            # Before the race, whose export is nobody's delivery.
            with breaches.surviving("The audit"):
                reviewers = [reviewer.seen for reviewer in self._reviewers]
                breaches.report(audit(deployment, self._excuses, self._crowd.people, reviewers))
                self._tally()
            with breaches.surviving("The race"):
                racer = Requester(self._world, -1, Experience("racer", "account", "2", None))
                race = Race(deployment, clock, racer)
                self.tallies["Racers on one link"] = race.outcomes
                breaches.report(race.run(plan.racers))
            with breaches.surviving("The check of the files"):
                clock.wait(lambda: not deliveries.unchecked, "the last ones")

    def _weather(self, plan: Plan) -> None:
        kinds, launched, visitors = self._faults.stream(plan.faults), 0, 0
        requester: Requester | HostRequest
        for asked in range(1, plan.exports + 1):
            self._clock.wait(self._has_room, "requests to end")
            if visitors < asked * plan.visitors / plan.exports:
                requester = Requester(self._world, visitors, visitor(visitors, self._world.seed))
                visitors += 1
            else:
                requester = HostRequest(self._world, asked, 1 + asked % source.SUBJECTS)
            self._planned.append(requester.seen)
            self._crowd.add(requester)
            while launched < plan.faults * asked // plan.exports:
                self._storm.launch(kinds[launched])
                launched += 1
            if asked % _STRIDE == 0:
                click.echo(
                    f"{asked} requests and {launched} faults in {self._clock.elapsed:.0f} s. "
                    f"Breaches: {len(self.breaches.found)}."
                )
                self._chores.submit(self.breaches.surviving("A chore")(self._tend), asked)
            if self._clock.elapsed > plan.stop_after:
                click.echo(f"Stopped early, after {asked} of {plan.exports} requests.")
                break
        self._storm.wait()
        self._clock.wait(lambda: not self._crowd.unfinished, "the last requests to end")
        # In a short run, the faults may have kept every export from one store, or from a release.
        for number in count(plan.exports + 1):
            if self._deployment.sql(_HAS_SEEN_ALL)[0]["it_has"]:
                break
            self._crowd.add(HostRequest(self._world, number, source.REVIEWED))
            self._clock.wait(lambda: not self._crowd.unfinished, "one more request")

    def _has_room(self) -> bool:
        return (
            len(self._crowd.unfinished) < AT_ONCE
            and len(self._world.deliveries.unchecked) < _MOST_UNCHECKED_FILES
            and not self._cron.is_on
        )

    def _tend(self, asked: int) -> None:
        self.breaches.report(glance(self._deployment, self._excuses))
        for reviewer in self._reviewers:
            self.breaches.report(complaints(reviewer.seen))
        # Postgres never stays up for long enough to do this by itself. Each time that the trail
        # has doubled is often enough for its statistics, which cost more the longer it is.
        analyse = (asked // _STRIDE).bit_count() == 1
        for database in self._databases:
            self._deployment.sql(f"VACUUM (SKIP_LOCKED, ANALYZE {analyse})", on=database)

    def _calm_down(self) -> None:
        clock = Clock(PATIENCE_SECONDS, self._clock)
        clock.wait(lambda: self._deployment.sql(_IS_CALM)[0]["calm"], "the queue to empty")
        self._deployment.cron.run(clock)

    def _tally(self) -> None:
        people, tallies, lost = self._planned, self.tallies, self._excuses.lost
        tallies["Requests"] = Counter(
            "with a file" if person.received else "failed visibly" if person.failure else "open"
            for person in people
        )
        tallies["Requesters"] = Counter(
            "host" if person.name.startswith("host") else person.kind for person in people
        )
        tallies["Faults"] = self._storm.struck - Counter(m.name for m in self._world.mishaps)
        tallies["Faults that began"] = self._storm.overlaps
        for title, query in _TALLIES.items():
            tallies[title] = Counter(row["name"] for row in self._deployment.sql(query))
        tallies["Files received"] = Counter(way for p in people for way in p.received.values())
        tallies["Events lost in failovers"] = Counter(k for kinds in lost.values() for k in kinds)
        tallies["Requesters who had to ask again"] = Counter(
            "link ended" if person.abandoned else "request lost"
            for person in people
            if person.asked[1:]
        )
        for name, number in self._cron.done.items():
            tallies[f"With cron alone, {name}"] = Counter({"": number})
        tallies["Source"] = Counter(commits=sum(writer.commits for writer in self._writers))
