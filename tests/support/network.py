"""A slow and unreliable network between a browser and a server of the tests."""

import asyncio
import threading
import time
from contextlib import suppress

from tests.support.site import free_port


class SlowNetwork:
    """Holds all that passes for half of `round_trip` seconds in each direction."""

    def __init__(self, upstream_port, round_trip):
        self.port = free_port()
        self.round_trip = round_trip
        # The next connection that has brought this many bytes to the browser is cut.
        self.cut_after = None
        self.requests = []
        self._upstream_port = upstream_port
        self._is_listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self):
        self._thread.start()
        self._is_listening.wait()
        return self

    def __exit__(self, *_):
        self._stop()
        self._thread.join()

    async def _serve(self):
        loop, stopped = asyncio.get_running_loop(), asyncio.Event()
        self._stop = lambda: loop.call_soon_threadsafe(stopped.set)
        server = await asyncio.start_server(self._relay, "127.0.0.1", self.port)
        self._is_listening.set()
        await stopped.wait()
        server.close()

    async def _relay(self, from_browser, to_browser):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._upstream_port)
        try:
            with suppress(OSError, asyncio.CancelledError):
                await asyncio.gather(
                    self._carry(from_browser, to_server, is_download=False),
                    self._carry(from_server, to_browser, is_download=True),
                )
        finally:
            to_browser.close()
            to_server.transport.abort()

    async def _carry(self, reader, writer, is_download):
        under_way = asyncio.Queue(16)

        async def take():
            with suppress(OSError):
                while chunk := await reader.read(256 * 1024):
                    await under_way.put((time.monotonic() + self.round_trip / 2, chunk))
            await under_way.put(None)

        taking, carried = asyncio.create_task(take()), 0
        try:
            while packet := await under_way.get():
                due, chunk = packet
                await asyncio.sleep(due - time.monotonic())
                if not is_download:
                    self.requests.append(chunk.decode(errors="replace"))
                elif self.cut_after and (carried := carried + len(chunk)) > self.cut_after:
                    self.cut_after = None
                    raise ConnectionAbortedError
                writer.write(chunk)
                await writer.drain()
            writer.close()
        finally:
            taking.cancel()
