import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from provibr.db.cancelling import cancel_all


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_task_that_loses_its_first_cancellation_is_ended_all_the_same(is_interrupted):
    async def forgetful(started):
        started.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    async def cancel():
        started = asyncio.Event()
        task = asyncio.create_task(forgetful(started))
        await started.wait()
        ending = asyncio.create_task(cancel_all([task]))
        if is_interrupted:
            asyncio.get_running_loop().call_soon(ending.cancel)
        await asyncio.wait([ending])
        return task.cancelled(), ending.cancelled()

    # Playwright keeps a loop of its own on this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, cancel()).result() == (True, is_interrupted)
