"""Hours with no standing worker: cron runs the sweep, and at last a worker that drains."""

import os
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from provibr.db import Row
from provibr.store.names import MARKER
from tests.soak.breaches import Breaches
from tests.soak.browser import Experience
from tests.soak.crowd import Crowd
from tests.soak.deployment import FILE_HOURS, LINK_HOURS
from tests.soak.processes import Service
from tests.soak.requester import World

# The first wait outlasts each link but not its file. The second outlasts even a stray file.
_WAITS = (LINK_HOURS + 1, FILE_HOURS)
_TIMES = """
SELECT table_name, string_agg(format('%I = %1$I - (TABLE span)', column_name), ', ') AS earlier
FROM information_schema.columns
WHERE table_schema = 'provibr' AND data_type = 'timestamp with time zone' AND is_generated = 'NEVER'
GROUP BY 1
"""
# Where nothing is left to happen, the trail stays as it is, or each spell would take longer.
_OF_OPEN_REQUESTS = """
requester IN (SELECT requester FROM provibr.exports
              WHERE file_deleted_at IS NULL AND state NOT IN ('failed', 'cancelled')
                 OR id IN (SELECT export_id FROM provibr.held_files))
"""
_WHOLE_TABLES = (
    "sessions", "codes", "code_uses", "workers", "procrastinate_jobs", "procrastinate_workers",
)  # fmt: skip
_FILES = """
SELECT id::text, file_name, file_expires_at <= now() AS is_due,
       deletion_asked_at IS NOT NULL AS is_unwanted, file_deleted_at IS NOT NULL AS is_recorded
FROM provibr.exports
WHERE file_name IS NOT NULL AND (file_deleted_at IS NULL OR id = ANY (%s::uuid[]))
"""
_WAITING = "SELECT id::text FROM provibr.exports WHERE ended_at IS NULL AND held_at IS NULL"
_BUILT = """
SELECT id::text, state, EXISTS (SELECT FROM provibr.notices WHERE export_id = e.id) AS has_notice
FROM provibr.exports e WHERE id = ANY (%s::uuid[]) AND held_at IS NULL
"""


class Cron:
    def __init__(self, world: World, crowd: Crowd, breaches: Breaches) -> None:
        self._deployment, self._clock, self._excuses = world.deployment, world.clock, world.excuses
        self._crowd, self._breaches = crowd, breaches
        self._random = random.Random(world.seed)
        # While requests keep coming, the queue is never drained.
        self.is_on = False
        self.done: Counter[str] = Counter()

    def strike(self, _: object) -> None:
        witness, goes_on = self._crowd.with_link_in_hand(outlasts_it=True)
        self.is_on = True
        try:
            for worker in self._deployment.workers:
                worker.stop(self._clock, self._random.choice((signal.SIGKILL, signal.SIGTERM)))
            with self._excuses.upheaval():
                for hours in _WAITS:
                    self._let_pass(hours)
                    goes_on.set()
                    self._clock.wait(
                        lambda: witness.asked[1:] or witness.links or self._crowd.is_done(witness),
                        "a witness to find the link expired",
                    )
                    self._breaches.report(self._sweep())
            self._breaches.report(self._drain(witness))
        finally:
            goes_on.set()
            self.is_on = False
            self._on_each_worker(lambda worker: worker.start(self._clock))

    def _let_pass(self, hours: int) -> None:
        sql = self._deployment.sql
        earlier = {row["table_name"]: row["earlier"] for row in sql(_TIMES)}
        updates = dict.fromkeys(_WHOLE_TABLES, "true")
        updates |= {"exports": _OF_OPEN_REQUESTS, "links": "export_id IN (SELECT id FROM exports)"}
        parts = ", ".join(
            f"{table} AS (UPDATE provibr.{table} SET {earlier[table]} WHERE {rows} RETURNING *)"
            for table, rows in updates.items()
        )
        aged = sql(
            f"WITH span AS (SELECT interval '{hours}h'), {parts} SELECT id::text FROM exports"
        )
        self._excuses.aged |= {row["id"] for row in aged}
        for path in self._deployment.exports.iterdir():
            with suppress(FileNotFoundError):
                os.utime(path, (path.stat().st_mtime - hours * 3600,) * 2)
        self.done["hours"] += hours

    def _stored(self) -> set[str]:
        stores = self._deployment.stores.values()
        return {entry.name for store in stores for entry in store.list()}

    def _sweep(self) -> Iterator[str]:
        sql, ages = self._deployment.sql, {}
        before, stored = sql(_FILES, []), self._stored()
        if status := self._deployment.cron.run(self._clock):
            yield f"Cron's command exited with {status}: {self._deployment.cron.process.lines[-3:]}"
        after, left = sql(_FILES, [file["id"] for file in before]), self._stored()
        # A mishap may be deleting such a file, or writing it again.
        after = [file for file in after if file["id"] not in self._excuses.harmed]
        for path in self._deployment.exports.iterdir():
            with suppress(FileNotFoundError):
                ages[path.name] = (time.time() - path.stat().st_mtime) / 3600
        yield from judge_sweep(after, stored, left, ages)
        self.done["files deleted"] += len(stored - left)

    def _drain(self, witness: Experience) -> Iterator[str]:
        sql = self._deployment.sql
        waiting = [row["id"] for row in sql(_WAITING)]
        for status in self._on_each_worker(lambda worker: worker.run(self._clock, "--drain")):
            if status:
                yield f"A worker that was to drain the queue exited with {status}."
        built = sql(_BUILT, waiting)
        mailed = "".join(self._deployment.mail.texts[str(witness.email)])
        yield from judge_drain(built, set(witness.asked), mailed)
        self.done["exports built"] += len(built)

    def _on_each_worker(self, act: Callable[[Service], object]) -> list[object]:
        with ThreadPoolExecutor() as pool:
            return list(pool.map(act, self._deployment.workers))


def judge_sweep(
    files: Iterable[Row], stored: Set[str], left: Set[str], hours_old: Mapping[str, float]
) -> Iterator[str]:
    """`stored` and `left` are the names in all stores before and after the sweep."""
    for file in files:
        name = file["file_name"]
        if file["is_due"] and (name in left or not file["is_recorded"]):
            yield f"Cron left {name} past its term."
        elif name in stored - left and not (file["is_due"] or file["is_unwanted"]):
            yield f"Cron deleted {name} before its term."
    for name, hours in hours_old.items():
        # A file that the database does not know has an hour more.
        if hours > FILE_HOURS + 1.5 and name != MARKER:
            yield f"Cron left {name}, which is {hours:.0f} hours old."


def judge_drain(exports: Iterable[Row], to_mail: Set[str], mailed: str) -> Iterator[str]:
    for export in exports:
        is_owed = export["state"] == "ready" and export["id"] in to_mail
        if export["state"] not in ("ready", "failed"):
            yield f"The queue was drained, but export {export['id']} is {export['state']}."
        elif export["has_notice"] or (is_owed and export["id"] not in mailed):
            yield f"The queue was drained, but the notice of {export['id']} was not sent."
