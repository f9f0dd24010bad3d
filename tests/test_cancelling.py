import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from provibr.cancelling import cancel_all


def test_a_task_that_loses_its_first_cancellation_is_ended_all_the_same():
    async def forgetful(started):
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    async def cancel():
        started = asyncio.Event()
        task = asyncio.create_task(forgetful(started))
        await started.wait()
        await cancel_all([task])
        return task

    # Playwright keeps a loop of its own on this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, cancel()).result().cancelled()
