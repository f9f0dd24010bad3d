"""A failover to a standby that lacks the primary's last commits."""

import random

from provibr import db
from provibr.db.embedded import Cluster
from tests.soak.crowd import Crowd
from tests.soak.requester import World

_LAST_EVENT = "SELECT max(id) AS id FROM provibr.events"
_EVENTS = "SELECT id, export_id::text, kind FROM provibr.events WHERE id > %s"
# Events are numbered before they commit, so a lost one may be older than one that was not.
_OVERLAP = 10_000
_INHERITED = """
SELECT id::text FROM provibr.exports
WHERE ended_at IS NULL OR state = 'ready' AND file_deleted_at IS NULL
UNION SELECT export_id::text FROM provibr.held_files
"""
_UNANNOUNCED = """
SELECT id::text FROM provibr.exports WHERE ended_at IS NULL
UNION SELECT export_id::text FROM provibr.notices
"""


def _ask(cluster: Cluster, statement: str, *values: object) -> list[db.Row]:
    with db.connect(f"{cluster.url()}&application_name=soak", "the soak") as connection:
        cursor = connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


class Failover:
    def __init__(self, world: World, crowd: Crowd) -> None:
        self._deployment, self._clock, self._excuses = world.deployment, world.clock, world.excuses
        self._crowd = crowd
        self._random = random.Random(world.seed)

    def strike(self, _: object) -> None:
        """One witness spends a link that the standby has as live. Another's request is lost."""
        crowd, deployment = self._crowd, self._deployment
        primary, standby = deployment.primary.cluster, deployment.replica.cluster
        spender, goes_on = crowd.with_link_in_hand()
        with self._excuses.upheaval():
            self._hold_back(primary, standby)
            goes_on.set()
            asker = crowd.witness()
            self._clock.wait(lambda: spender.links or crowd.is_done(spender), "a link to be spent")
            self._clock.wait(lambda: asker.asked, "a request that will be lost")
            self._clock.sleep(self._random.uniform(0, 1.5), "the standby to fall behind")
            self._fail_over(primary, standby)
        deployment.replace_replica(primary)

    def _hold_back(self, primary: Cluster, standby: Cluster) -> None:
        written = _ask(primary, "SELECT pg_current_wal_flush_lsn()::text AS at")[0]["at"]
        has_it = "SELECT 1 WHERE pg_last_wal_replay_lsn() >= %s::pg_lsn"
        self._clock.wait(lambda: _ask(standby, has_it, written), "the standby to catch up")
        _ask(standby, "ALTER SYSTEM SET primary_conninfo = ''")
        _ask(standby, "SELECT pg_reload_conf()")
        self._clock.wait(lambda: not _ask(standby, "TABLE pg_stat_wal_receiver"), "a cut stream")

    def _fail_over(self, primary: Cluster, standby: Cluster) -> None:
        excuses = self._excuses
        primary.stop(crash=True)
        excuses.failovers += 1
        _ask(standby, "SELECT pg_promote(true, 600)")
        # Before Provibr can write to it.
        excuses.inherited |= {row["id"] for row in _ask(standby, _INHERITED)}
        excuses.unannounced |= {row["id"] for row in _ask(standby, _UNANNOUNCED)}
        since = _ask(standby, _LAST_EVENT)[0]["id"] - _OVERLAP
        kept = {event["id"] for event in _ask(standby, _EVENTS, since)}
        self._deployment.primary.lead_to(standby)

        # Nothing leads to it any more, and it alone knows what was lost.
        primary.start()
        for event in _ask(primary, _EVENTS, since):
            if event["id"] not in kept:
                excuses.lost.setdefault(event["export_id"], set()).add(event["kind"])
