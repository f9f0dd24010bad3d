"""Writes an archive, or a range of it, as a response's body."""

import asyncio
import socket
import struct
import threading
from contextlib import suppress

from aiohttp import web

from provibr.store.reading import Archive

# A receiver that takes no chunk for this long is gone.
_STALL_SECONDS = 300


class Body:
    """Closes the archive. With sendfile, the bytes sent would not be those that it has checked."""

    def __init__(self, archive: Archive, span: range) -> None:
        self._archive = archive
        self._span = span
        self._chunks = archive.span(span)
        # Closed during a read, a descriptor could go to someone else's file.
        self._in_use = threading.Lock()
        self.sent = 0

    async def write(self, request: web.Request, response: web.StreamResponse) -> None:
        """Returns once the last byte has left this process. If it raises, it has hung up."""
        try:
            # So that a drain waits for the whole buffer. With 0, a TLS transport would not resume.
            _connection(request).set_write_buffer_limits(1)
            await response.prepare(request)
            while self.sent < len(self._span):
                chunk = await asyncio.to_thread(self._read)
                # Counted first: a receiver may resume from within a chunk that was cut short.
                self.sent += len(chunk)
                async with asyncio.timeout(_STALL_SECONDS):
                    await response.write(chunk)
                    await request.writer.drain()
                # A write that fails raises nothing. It closes the connection.
                _connection(request)
        except BaseException as error:
            _hang_up(request, discard=isinstance(error, asyncio.CancelledError))
            raise
        finally:
            asyncio.get_running_loop().run_in_executor(None, self._close)

    def _read(self) -> bytes:
        with self._in_use:
            return next(self._chunks, b"")

    def _close(self) -> None:
        with self._in_use:
            self._chunks.close()
            self._archive.close()


def _connection(request: web.Request) -> asyncio.Transport:
    if not request.transport or request.transport.is_closing():
        raise ConnectionResetError
    return request.transport


def _hang_up(request: web.Request, *, discard: bool) -> None:
    """A transfer that is stopped must not go on from the kernel's buffer."""
    with suppress(OSError):
        connection = _connection(request)
        if discard:
            wire = connection.get_extra_info("socket")
            wire.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.abort()
