"""The link that works once. Every refusal comes before it is spent."""

import asyncio
import hashlib
import hmac
import logging
import os
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from aiohttp import web

from provibr import storage
from provibr.db import Row
from provibr.web import exports, pages
from provibr.web.context import CONTEXT, PERSON, Context, Person
from provibr.web.identity import identify
from provibr.web.pages import Problem, not_found
from provibr.web.transfer import TRANSFERS, Transfer

log = logging.getLogger(__name__)
routes = web.RouteTableDef()

_PAGE = f"/exports/{exports.ID}/download"
# Milliseconds of hashing, which find damage before the link is spent.
_ALWAYS_HASHED_BYTES = 4 * 1024 * 1024


async def _refuse(request: web.Request, export: Row, status: int, why: str) -> Problem:
    if request.method != "HEAD":
        await request.app[CONTEXT].call("record_refusal", export=export["id"], why=why)
    return Problem(status, why, export=export)


async def _usable_link(request: web.Request, person: Person) -> tuple[Row, Row]:
    """The export and the link that the address names, if this person can use it now."""
    context, given = request.app[CONTEXT], request.match_info.get("token")
    export = await context.row("own_export", request.match_info["id"], person.sub)
    links = await context.rows("downloads", request.match_info["id"])
    if given:
        links = [
            link
            for link in links
            if hmac.compare_digest(exports.token(context, link["link_id"]), given)
        ]
    if not export and given and links and request.method != "HEAD":
        # The commonest cause of "my link doesn't work".
        await context.call("record_refusal", export=links[0]["export_id"], why="someone_else")
    if not export or not links:
        raise not_found()
    if not person.may_export(export["kind"], export["subject_id"]):
        raise await _refuse(request, export, 403, "no_right")
    link = next((link for link in links if link["link_id"] == export["link_id"]), None)
    if why := _why_dead(export) if link else "replaced":
        raise await _refuse(request, export, 410, why)
    assert link
    return export, link


def _why_dead(export: Row) -> str | None:
    if export["link"] in ("started", "sent"):
        return "spent"
    if export["file"] in ("deleting", "deleted"):
        return "file_deleted"
    return None if export["link"] == "live" else str(export["link"])


@routes.get(_PAGE)
@routes.get(_PAGE + "/{token:[A-Za-z0-9_-]+}")
async def show(request: web.Request) -> web.Response:
    person = await identify(request)
    export, _ = await _usable_link(request, person)
    path = exports.download_path(request.app[CONTEXT], person, export)
    return pages.page(request, "download.html", export=export, download_path=path)


@routes.post(_PAGE + "/{token:[A-Za-z0-9_-]+}")
async def download(request: web.Request) -> web.StreamResponse:
    context, person = request.app[CONTEXT], await identify(request)
    export, link = await _usable_link(request, person)
    with await _open_checked(request, context, export, link) as file:
        if not await context.call("spend_link", export=export["id"], link=link["link_id"]):
            await _usable_link(request, person)
            raise await _refuse(request, export, 410, "spent")
        return await Transfer(request, file, link).run(request.app[TRANSFERS])


async def _open_checked(request: web.Request, context: Context, export: Row, link: Row) -> BinaryIO:
    directory = context.settings.export_path
    if await asyncio.to_thread(storage.read_marker, directory) != link["marker"]:
        log.error("export=%s %s", export["id"], storage.not_shared(directory))
        raise await _refuse(request, export, 503, "not_shared")
    try:
        file = await asyncio.to_thread(_open_if_intact, directory / link["file_name"], link)
        damage = "changed"
    except FileNotFoundError:
        # A deletion may have overtaken this request.
        await _usable_link(request, request[PERSON])
        file, damage = None, "gone"
    except OSError as error:
        log.error("export=%s web cannot read the file: %s", export["id"], error.strerror)
        raise await _refuse(request, export, 503, "unreadable_file") from None
    if not file:
        log.error("export=%s the file is %s. A fresh export is queued.", export["id"], damage)
        await context.call("report_damage", export=export["id"], why=damage)
        raise await _refuse(request, export, 503, "damaged")
    return file


def _open_if_intact(path: Path, link: Row) -> BinaryIO | None:
    """Hashes a large file only if it was touched. The transfer catches damage with no trace."""
    with ExitStack() as opened:
        file = opened.enter_context(path.open("rb"))
        status = os.fstat(file.fileno())
        is_untouched = status.st_ctime_ns == link["file_changed_ns"] and not link["is_damaged"]
        if status.st_size == link["size"] and (
            (is_untouched and status.st_size > _ALWAYS_HASHED_BYTES)
            or hashlib.file_digest(file, "sha256").hexdigest() == link["sha256"]
        ):
            opened.pop_all()
            return file
    return None
