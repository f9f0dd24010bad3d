"""The connections that all of a worker's lanes share for the queue."""

import asyncio
from collections.abc import Iterable

from procrastinate import PsycopgConnector
from procrastinate.connector import Notify
from procrastinate.manager import get_channel_for_queues

from provibr import db


async def _configure(connection: db.AsyncConnection) -> None:
    # Otherwise a worker paused before its COMMIT holds the queue's locks against all others.
    await connection.set_autocommit(True)
    await connection.execute(f"{db.SESSION}; SET search_path = provibr")


class QueueConnector(PsycopgConnector):
    """One sends the statements and one listens, where procrastinate has a listener a lane."""

    def __init__(self, url: str) -> None:
        super().__init__(
            conninfo=db.conninfo(url),
            configure=_configure,
            min_size=1,
            max_size=1,
            timeout=3,
            **db.POOL,
        )
        self._listeners: dict[Notify, set[str]] = {}

    async def listen_notify(self, on_notification: Notify, channels: Iterable[str]) -> None:
        self._listeners[on_notification] = set(channels)
        try:
            await asyncio.Future()
        finally:
            del self._listeners[on_notification]

    async def listen_for_all(self, queues: Iterable[str]) -> None:
        await super().listen_notify(self._pass_on, get_channel_for_queues(queues))

    async def _pass_on(self, *, channel: str, payload: str) -> None:
        for notify, channels in list(self._listeners.items()):
            if channel in channels:
                await notify(channel=channel, payload=payload)
