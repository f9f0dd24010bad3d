"""The link that works once. Every refusal comes before it is spent."""

import asyncio
import hashlib
import hmac
import io
import logging
from contextlib import ExitStack
from typing import BinaryIO, cast

from aiohttp import web

from provibr.db import Row
from provibr.store import Store
from provibr.web import links, pages
from provibr.web.context import CONTEXT, PERSON, Context, Person
from provibr.web.delivery.transfer import TRANSFERS, Transfer
from provibr.web.identity import identify
from provibr.web.offers import with_offers
from provibr.web.pages import Problem, not_found

log = logging.getLogger(__name__)
routes = web.RouteTableDef()

_PAGE = f"/exports/{links.ID}/download"
# Milliseconds of hashing, which find damage before the link is spent.
_ALWAYS_HASHED_BYTES = 4 * 1024 * 1024


async def _refuse(request: web.Request, export: Row, status: int, why: str) -> Problem:
    if request.method != "HEAD":
        await request.app[CONTEXT].call("record_refusal", export=export["id"], why=why)
    export = await with_offers(request.app[CONTEXT], request[PERSON], export)
    return Problem(status, why, export=export)


async def _usable_link(request: web.Request, person: Person) -> tuple[Row, Row]:
    """The export and the link that the address names, if this person can use it now."""
    context, given = request.app[CONTEXT], request.match_info.get("token")
    export = await context.row("own_export", request.match_info["id"], person.sub)
    candidates = await context.rows("downloads", request.match_info["id"])
    if given:
        candidates = [
            link
            for link in candidates
            if hmac.compare_digest(links.token(context, link["link_id"]), given)
        ]
    if not export and given and candidates and request.method != "HEAD":
        # The commonest cause of "my link doesn't work".
        await context.call("record_refusal", export=candidates[0]["export_id"], why="someone_else")
    if not export or not candidates:
        raise not_found()
    if not person.may_export(export["kind"], export["subject_id"]):
        raise await _refuse(request, export, 403, "no_right")
    link = next((link for link in candidates if link["link_id"] == export["link_id"]), None)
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
    export = await with_offers(request.app[CONTEXT], person, export)
    path = links.download_path(request.app[CONTEXT], person, export)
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
    store = context.store
    if await asyncio.to_thread(store.identity) != link["marker"]:
        log.error("export=%s %s", export["id"], store.not_shared())
        raise await _refuse(request, export, 503, "not_shared")
    try:
        file = await asyncio.to_thread(_open_if_intact, store, link)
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


def _open_if_intact(store: Store, link: Row) -> BinaryIO | None:
    """Hashes a large file only if it was touched. Other damage is caught while it is sent."""
    with ExitStack() as opened:
        stored = store.open(link["file_name"])
        file = opened.enter_context(stored.content)
        is_untouched = stored.stamp == link["file_changed_ns"] and not link["is_damaged"]
        if stored.size == link["size"] and (
            (is_untouched and stored.size > _ALWAYS_HASHED_BYTES)
            or hashlib.file_digest(cast(io.BufferedReader, file), "sha256").hexdigest()
            == link["sha256"]
        ):
            opened.pop_all()
            return file
    return None
