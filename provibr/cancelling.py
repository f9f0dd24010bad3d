"""Ending tasks that use a connection pool."""

import asyncio
from collections.abc import Collection
from typing import Any

_PATIENCE_SECONDS = 2


async def cancel_all(tasks: Collection[asyncio.Future[Any]]) -> None:
    """Repeats itself: a cancellation is lost if it meets the pool handing over a connection."""
    running = set(tasks)
    while running:
        for task in running:
            task.cancel()
        _, running = await asyncio.wait(running, timeout=_PATIENCE_SECONDS)
    await asyncio.gather(*tasks, return_exceptions=True)
