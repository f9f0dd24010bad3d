"""Keeps all exports on a server, together, within half of its lock table.

When that table is full, any query of the host's can fail with "out of shared memory".

Exports agree through shared advisory locks, which block nobody and serve only as notices: the
first key says what is meant, and the second is a number. `pg_locks` shows them across databases,
a standby allows them, and they end with the transaction, so a pooler or a killed worker leaves
none. Each export claims first and looks second, so two cannot both take the last room.
"""

import math
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

import psycopg

from provibr.db import Connection, one, query

# What Postgres allows every connection by default. So few need no claim.
FEW_LOCKS = 64
# "prov" in ASCII. Each stage has two keys from here on: that it waits, and what it claims.
_FIRST_KEY = 0x70726F76


class Stage(IntEnum):
    """A connection's notice for a later stage replaces its earlier ones."""

    PLANNING = 0
    MEASURING = 2
    READING = 4


class LockTable(NamedTuple):
    per_process: int
    processes: int

    @classmethod
    def of(cls, connection: Connection) -> "LockTable":
        return cls(**one(connection.execute(query("source_lock_table"))))

    @property
    def size(self) -> int:
        return self.per_process * self.processes

    @property
    def share(self) -> int:
        return self.size // 2

    def remedy(self, locks: int) -> str:
        enough = math.ceil(2 * locks / self.processes)
        return (
            f"Raise max_locks_per_transaction from {self.per_process} to {enough} or more on that "
            "server and its standbys, and restart them. Or have the sections' conditions name the "
            "partition key, so that they read fewer partitions."
        )


class Claim(NamedTuple):
    """One that is larger than the share is granted only while there is no other."""

    table: LockTable
    stage: Stage
    locks: int
    # The oldest request goes first. None goes after all that wait.
    requested_at: datetime | None = None

    def take(self, connection: Connection) -> bool:
        """It lasts until the transaction, or the savepoint around it, is rolled back."""
        if self.locks <= FEW_LOCKS:
            return True
        with connection.transaction():
            _announce(connection, self.stage + 1, self.locks)
            if self.fits(connection):
                return True
            raise psycopg.Rollback
        return False

    def join_line(self, connection: Connection) -> None:
        """Without a line, smaller exports could keep a large one out for ever."""
        _announce(connection, self.stage, self._ticket)

    def withdraw_earlier(self, connection: Connection) -> None:
        _announce(connection, self.stage + 1, 0)

    def fits(self, connection: Connection) -> bool:
        keys, taken = [_FIRST_KEY, _FIRST_KEY + max(Stage) + 1], 0
        for other in connection.execute(query("source_announced"), keys):
            if (other["word"] - _FIRST_KEY) % 2:
                taken += other["number"]
            elif (other["number"], other["loses_ties"]) < (self._ticket, True):
                return False
        return not taken or taken + self.locks <= self.table.share

    @property
    def _ticket(self) -> int:
        # It wraps every 25 days, which only lets a few go out of turn.
        return int(self.requested_at.timestamp() * 1000) % 2**31 if self.requested_at else 2**31


def _announce(connection: Connection, key: int, number: int) -> None:
    connection.execute(query("source_announce"), [_FIRST_KEY + key, number])
