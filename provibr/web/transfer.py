"""Sends a file whose link has just been spent, and records truthfully how that ended."""

import asyncio
import base64
import fcntl
import logging
import os
import socket
import struct
import sys
import termios
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import BinaryIO

import psycopg
from aiohttp import web
from isal import isal_zlib

from provibr.cancelling import cancel_all
from provibr.db import Row
from provibr.proof.envelope import download_name
from provibr.web import pages
from provibr.web.context import CONTEXT

log = logging.getLogger(__name__)

TRANSFERS = web.AppKey("transfers", set[asyncio.Task[None]])

_CHUNK_BYTES = 1024 * 1024
_HEARTBEAT_SECONDS = 2
# A receiver that takes no chunk for this long is gone.
_STALL_SECONDS = 300
_GOODBYE_SECONDS = 10
_RECORDING_SECONDS = 120


class _Damaged(Exception):
    pass


class Transfer:
    def __init__(self, request: web.Request, file: BinaryIO, link: Row) -> None:
        self._request = request
        self._context = request.app[CONTEXT]
        # Its own handle, as it may outlive the handler's.
        self._descriptor = os.dup(file.fileno())
        self._link = link
        self._sent = 0
        digest = base64.b64encode(bytes.fromhex(link["sha256"])).decode()
        self._response = web.StreamResponse(
            headers={
                "Content-Type": "application/zip",
                "Content-Length": str(link["size"]),
                "Repr-Digest": f"sha-256=:{digest}:",
                "Accept-Ranges": "none",
                # A proxy that took the whole file would hide a broken transfer.
                "X-Accel-Buffering": "no",
                **pages.attachment(download_name(link["export_id"])),
            }
        )
        self._response.force_close()

    async def run(self, running: set[asyncio.Task[None]]) -> web.StreamResponse:
        # A task of its own: a host may cancel handlers, and the outcome must still be recorded.
        task = asyncio.create_task(self._send_and_record())
        running.add(task)
        task.add_done_callback(running.discard)
        await asyncio.shield(task)
        return self._response

    async def _send_and_record(self) -> None:
        export_id, whole = self._link["export_id"], False
        heartbeat = asyncio.create_task(self._beat())
        try:
            whole = await self._send()
        except _Damaged:
            log.error("export=%s the file is damaged. A fresh export is queued.", export_id)
            await self._record("report_damage", export=export_id, why="changed")
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            os.close(self._descriptor)
            if not whole and self._request.transport:
                self._request.transport.abort()
            await cancel_all([heartbeat])
        log.info("export=%s transfer %s", export_id, "complete" if whole else "broken")
        link_id = self._link["link_id"]
        await self._record(
            "end_transfer", export=export_id, link=link_id, sent=self._sent, whole=whole
        )

    async def _send(self) -> bool:
        transport = self._request.transport
        if not transport:
            return False
        with transport.get_extra_info("socket").dup() as wire:
            await self._response.prepare(self._request)
            async with aclosing(self._checked_chunks()) as chunks:
                async for chunk in chunks:
                    if self._sent + len(chunk) >= self._link["size"]:
                        # How the receiver hangs up is for _was_received to see, not for aiohttp.
                        transport.pause_reading()
                        transport.set_write_buffer_limits(0)
                    async with asyncio.timeout(_STALL_SECONDS):
                        await self._response.write(chunk)
                    self._sent += len(chunk)
            async with asyncio.timeout(_STALL_SECONDS):
                await self._response.write_eof()
            if transport.get_extra_info("ssl_object"):
                return True
            # A write that meets a reset raises nothing. It closes the transport, and uses up the
            # socket's error.
            return not transport.is_closing() and await _was_received(wire)

    async def _checked_chunks(self) -> AsyncGenerator[bytes, None]:
        """Each is read while the one before it is sent."""
        loop, size, start = asyncio.get_running_loop(), self._link["size"], 0
        reading = loop.run_in_executor(None, self._read, start, 0)
        try:
            while start < size:
                chunk, crc32 = await reading
                start += len(chunk)
                # The last chunk is held back, so a damaged file never arrives looking whole.
                if not chunk or (start >= size and crc32 != self._link["crc32"]):
                    raise _Damaged
                if start < size:
                    reading = loop.run_in_executor(None, self._read, start, crc32)
                yield chunk
        finally:
            reading.cancel()

    def _read(self, start: int, crc32: int) -> tuple[bytes, int]:
        chunk = os.pread(self._descriptor, min(_CHUNK_BYTES, self._link["size"] - start), start)
        return chunk, isal_zlib.crc32(chunk, crc32)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            with suppress(psycopg.OperationalError):
                link_id = self._link["link_id"]
                await self._context.call("report_transfer", link=link_id, sent=self._sent)

    async def _record(self, function: str, **arguments: object) -> None:
        """Outlasts a restart of the database. Failing that, the tick records a broken transfer."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_RECORDING_SECONDS):
                while True:
                    with suppress(psycopg.OperationalError):
                        await self._context.call(function, **arguments)
                        return
                    await asyncio.sleep(1)


async def _was_received(wire: socket.socket) -> bool:
    """The kernel's buffers hold megabytes, so a write that succeeded proves little.

    A receiver that read everything closes cleanly. One that gave up resets the connection, which
    raises here, or leaves bytes unacknowledged.
    """
    wire.setblocking(False)
    with suppress(OSError):
        wire.shutdown(socket.SHUT_WR)
    for _ in range(_STALL_SECONDS // _GOODBYE_SECONDS):
        try:
            async with asyncio.timeout(_GOODBYE_SECONDS):
                while await asyncio.get_running_loop().sock_recv(wire, 65536):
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
