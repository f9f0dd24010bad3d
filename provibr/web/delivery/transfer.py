"""The response to a link that has just been spent, and a truthful record of how it ended."""

import asyncio
import base64
import logging
from contextlib import suppress

import psycopg
from aiohttp import web

from provibr.cancelling import cancel_all
from provibr.db import Row
from provibr.proof.envelope import download_name
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.web import pages
from provibr.web.context import CONTEXT
from provibr.web.delivery.sender import Sender

log = logging.getLogger(__name__)

TRANSFERS = web.AppKey("transfers", set[asyncio.Task[None]])

_RECORDING_SECONDS = 120


class Transfer:
    def __init__(self, request: web.Request, archive: Archive, link: Row) -> None:
        self._context = request.app[CONTEXT]
        self._link = link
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
        self._sender = Sender(request, self._response, archive)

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
            whole = await self._sender.send()
        except Damaged as damage:
            log.error("export=%s the file is damaged. A fresh export is queued.", export_id)
            await self._record("report_damage", export=export_id, why=damage.why)
        except Unreadable as error:
            log.error("export=%s %s", export_id, error)
        except (OSError, asyncio.CancelledError):
            pass
        finally:
            await cancel_all([heartbeat])
        log.info("export=%s transfer %s", export_id, "complete" if whole else "broken")
        link_id = self._link["link_id"]
        await self._record(
            "end_transfer", export=export_id, link=link_id, sent=self._sender.sent, whole=whole
        )

    async def _beat(self) -> None:
        # Five beats fit in the silence after which the tick calls a transfer broken.
        pause = self._context.settings.min_lease.total_seconds() * 2 / 5
        while True:
            await asyncio.sleep(pause)
            with suppress(psycopg.OperationalError):
                link_id = self._link["link_id"]
                await self._context.call("report_transfer", link=link_id, sent=self._sender.sent)

    async def _record(self, function: str, **arguments: object) -> None:
        """Outlasts a restart of the database. Failing that, the tick records a broken transfer."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_RECORDING_SECONDS):
                while True:
                    with suppress(psycopg.OperationalError):
                        await self._context.call(function, **arguments)
                        return
                    await asyncio.sleep(1)
