"""Copies an archive to a connection, and sees whether it arrived."""

import asyncio
import fcntl
import socket
import struct
import sys
import termios
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from aiohttp import web

from provibr.store.interface import Chunks
from provibr.store.reading import Archive

# A receiver that takes no chunk for this long is gone.
_STALL_SECONDS = 300
_GOODBYE_SECONDS = 10


class Sender:
    """Closes the archive when it is done with it."""

    def __init__(
        self, request: web.Request, response: web.StreamResponse, archive: Archive, span: range
    ) -> None:
        self._request = request
        self._response = response
        self._archive = archive
        self._chunks = self._counted_chunks(span)
        # Not one of the event loop's, which a few slow receivers would use up.
        self._thread = ThreadPoolExecutor(1, "provibr-sender")
        self._is_dropped = False
        self.sent = 0

    async def send(self) -> bool:
        """Whether the receiver got everything. If not, the connection is dropped."""
        transport, whole = self._request.transport, False
        try:
            if transport and transport.get_extra_info("ssl_object"):
                whole = await self._send_through_tls()
            elif transport:
                whole = await self._send_to_socket(transport)
            return whole
        finally:
            self._is_dropped = not whole
            # Asked for again: in Python 3.11, aborting a lost TLS connection raises.
            if not whole and self._request.transport:
                self._request.transport.abort()
            self._after_copying(self._chunks.close)
            self._after_copying(self._archive.close)
            self._thread.shutdown(wait=False)

    def _after_copying(self, close: Callable[[], None]) -> None:
        """Closed under the thread, a descriptor could go to someone else's file or connection."""
        self._thread.submit(close)

    async def _send_to_socket(self, transport: asyncio.Transport) -> bool:
        def copy() -> bool:
            wire.settimeout(_STALL_SECONDS)
            for chunk in self._chunks:
                wire.sendall(chunk)
            return _was_received(wire)

        # How the receiver hangs up is for the thread to see, not for aiohttp.
        transport.pause_reading()
        # With no buffer, the headers have left once they are drained.
        transport.set_write_buffer_limits(0)
        wire: socket.socket = transport.get_extra_info("socket").dup()
        try:
            async with asyncio.timeout(_STALL_SECONDS):
                await self._response.prepare(self._request)
                await self._request.writer.drain()
            return await asyncio.wrap_future(self._thread.submit(copy))
        except asyncio.CancelledError:
            # A transfer that is stopped must not go on from the kernel's buffer.
            with suppress(OSError):
                wire.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            raise
        finally:
            # Wakes a thread that still waits for the receiver.
            with suppress(OSError):
                wire.shutdown(socket.SHUT_RDWR)
            self._after_copying(wire.close)

    async def _send_through_tls(self) -> bool:
        """For a mounting host that ends TLS itself. Only its event loop can encrypt."""
        await self._response.prepare(self._request)
        while chunk := await asyncio.wrap_future(self._thread.submit(next, self._chunks, None)):
            async with asyncio.timeout(_STALL_SECONDS):
                await self._response.write(bytes(chunk))
        return True

    def _counted_chunks(self, span: range) -> Chunks:
        """With sendfile, the bytes sent would not be those that the archive has checked."""
        with closing(self._archive.span(span)) as chunks:
            for chunk in chunks:
                if self._is_dropped:
                    raise ConnectionAbortedError
                # Counted first: a receiver may resume from within a chunk that was cut short.
                self.sent += len(chunk)
                if chunk:
                    yield chunk


def _was_received(wire: socket.socket) -> bool:
    """The kernel's buffers hold megabytes, so a write that succeeded proves little.

    A receiver that read everything closes cleanly. One that gave up resets the connection, which
    raises here, or leaves bytes unacknowledged.
    """
    wire.settimeout(_GOODBYE_SECONDS)
    with suppress(OSError):
        wire.shutdown(socket.SHUT_WR)
    for _ in range(_STALL_SECONDS // _GOODBYE_SECONDS):
        try:
            while wire.recv(65536):
                pass
            return not _has_unacknowledged(wire)
        except TimeoutError:
            if not _has_unacknowledged(wire):
                return True
    return False


def _has_unacknowledged(wire: socket.socket) -> bool:
    if sys.platform != "linux" or wire.family == socket.AF_UNIX:
        return False
    (waiting,) = struct.unpack("i", fcntl.ioctl(wire, termios.TIOCOUTQ, bytes(4)))
    # Our own FIN counts as one.
    return bool(waiting > 1)
