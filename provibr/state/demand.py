"""The most connections that each process opens, and how `doctor` learns of those that run.

A process holds each figure as a shared advisory lock. Every role can see those, and they end with
the process.
"""

from enum import IntEnum
from math import ceil

from provibr.config.settings import Settings
from provibr.store import postgres
from provibr.store.stores import kind_of

WEB_POOL, OPERATIONS_POOL = 4, 2
CHORE_PLACES, NOTICE_PLACES, TICK_PLACES = 2, 4, 1
# Each has a listener. Web keeps one of its pool, and a worker its queue's and its watch's.
IDLE_WEB, IDLE_WORKER = 2, 3


class Figure(IntEnum):
    """The lock's first key. The second is the number of connections."""

    WEB = 0x70766201
    WORKER = 0x70766202
    WORKER_AT_EACH_SOURCE = 0x70766203


def exports_per_process(settings: Settings) -> int:
    """Two fill a core and stay under 150 MB. An S3 client takes as much memory as one."""
    return 1 if settings.attachment_url or kind_of(settings.store or "") == "s3" else 2


def tasks_at_once(settings: Settings) -> int:
    return settings.concurrency + CHORE_PLACES + NOTICE_PLACES + TICK_PLACES


def of_web(settings: Settings) -> dict[Figure, int]:
    reads_operations_here = bool(settings.operations_view and not settings.operations_url)
    pools = WEB_POOL + OPERATIONS_POOL * reads_operations_here + _store_pool(settings)
    return {Figure.WEB: IDLE_WEB - 1 + pools}


def of_worker(settings: Settings) -> dict[Figure, int]:
    processes = ceil(settings.concurrency / exports_per_process(settings))
    pools = tasks_at_once(settings) + processes * _store_pool(settings)
    return {
        Figure.WORKER: IDLE_WORKER + pools,
        Figure.WORKER_AT_EACH_SOURCE: 2 * settings.concurrency + settings.source_connections - 1,
    }


def announcement(figures: dict[Figure, int]) -> str:
    """For a connection that the process keeps open."""
    locks = (f"pg_advisory_lock_shared({figure:d}, {count})" for figure, count in figures.items())
    return f"SELECT {', '.join(locks)}"


def _store_pool(settings: Settings) -> int:
    return postgres.POOL_SIZE if settings.store == "postgres" else 0
