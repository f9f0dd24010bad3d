"""Ending tasks that use a connection pool."""

import asyncio
from collections.abc import Collection
from typing import Any

_PATIENCE_SECONDS = 2


async def cancel_all(tasks: Collection[asyncio.Future[Any]]) -> None:
    """Repeats itself: a cancellation is lost if it meets the pool handing over a connection."""
    own_cancellation = None
    while running := [task for task in tasks if not task.done()]:
        for task in running:
            task.cancel()
        try:
            await asyncio.wait(running, timeout=_PATIENCE_SECONDS)
        except asyncio.CancelledError as cancellation:
            # The caller goes on to close what the tasks use.
            own_cancellation = cancellation
    await asyncio.gather(*tasks, return_exceptions=True)
    if own_cancellation:
        raise own_cancellation
