"""One response with the file or a part of it, and a truthful record of how it ended."""

import asyncio
import base64
import itertools
import logging
from contextlib import suppress

import psycopg
from aiohttp import web

from provibr.archive.envelope import download_name
from provibr.db import Row
from provibr.db.cancelling import cancel_all
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.web import pages, urls
from provibr.web.context import CONTEXT, PERSON
from provibr.web.delivery.body import Body

log = logging.getLogger(__name__)

TRANSFERS = web.AppKey("transfers", set[asyncio.Task[None]])

_RECORDING_SECONDS = 120
_BEATS_PER_RENEWAL = 30


def etag(link: Row) -> str:
    return f'"{link["sha256"]}"'


def describe(link: Row, part: range | None = None) -> web.StreamResponse:
    """The status and headers for the whole file, or for this part."""
    digest = base64.b64encode(bytes.fromhex(link["sha256"])).decode()
    response = web.StreamResponse(
        status=206 if part else 200,
        headers={
            "Content-Type": "application/zip",
            "Content-Length": str(len(part) if part else link["size"]),
            "Repr-Digest": f"sha-256=:{digest}:",
            "Accept-Ranges": "bytes",
            "ETag": etag(link),
            # A proxy that took the whole file would hide a broken transfer.
            "X-Accel-Buffering": "no",
            **pages.attachment(download_name(link["export_id"])),
        },
    )
    if part:
        response.headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{link['size']}"
    response.force_close()
    return response


class Sending:
    def __init__(
        self, request: web.Request, archive: Archive, link: Row, part: range | None
    ) -> None:
        self._request = request
        self._context = request.app[CONTEXT]
        self._running = request.app[TRANSFERS]
        self._session = request[PERSON].cookie_hash
        self._response = urls.mark_browser(request, describe(link, part))
        self._link = link
        self._span = part or range(link["size"])
        self._body = Body(archive, self._span)

    async def run(self) -> web.StreamResponse:
        # A task of its own: a host may cancel handlers, and the outcome must still be recorded.
        task = asyncio.create_task(self._send_and_record())
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        await asyncio.shield(task)
        return self._response

    def _progress(self) -> dict[str, object]:
        return {"link": self._link["link_id"], "first": self._span.start, "sent": self._body.sent}

    async def _send_and_record(self) -> None:
        export_id, whole = self._link["export_id"], False
        sending = asyncio.create_task(self._body.write(self._request, self._response))
        heartbeat = asyncio.create_task(self._beat(sending))
        try:
            await sending
            whole = True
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
        await self._record("end_transfer", export=export_id, whole=whole, **self._progress())

    async def _beat(self, sending: asyncio.Task[None]) -> None:
        """Reports, and stops a transfer that has been ended. It goes on while Postgres is away."""
        # Five beats fit in the silence after which the tick calls a transfer broken.
        pause, reported = self._context.settings.min_lease.total_seconds() * 2 / 5, 0
        for beat in itertools.count(1):
            await asyncio.sleep(pause)
            has_moved, reported = self._body.sent > reported, self._body.sent
            with suppress(psycopg.OperationalError):
                progress = self._progress()
                if not await self._context.call("report_transfer", has_moved=has_moved, **progress):
                    sending.cancel()
                    return
                # So that a long download that breaks still has the session to resume with.
                if self._session and beat % _BEATS_PER_RENEWAL == 0:
                    await self._context.call("use_session", cookie_hash=self._session)

    async def _record(self, function: str, **arguments: object) -> None:
        """Outlasts a restart of the database. Failing that, the tick records a broken transfer."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_RECORDING_SECONDS):
                while True:
                    with suppress(psycopg.OperationalError):
                        await self._context.call(function, **arguments)
                        return
                    await asyncio.sleep(1)
