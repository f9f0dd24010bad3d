"""The link that works once. Every refusal comes before it is spent."""

import asyncio
import hmac
import logging
from contextlib import ExitStack

from aiohttp import web

from provibr.db import Row
from provibr.store import StoreAway, Stores
from provibr.store.encryption import WrongKey
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.web import links, pages
from provibr.web.context import CONTEXT, PERSON, Context, Person
from provibr.web.delivery.transfer import TRANSFERS, Transfer
from provibr.web.identity import identify
from provibr.web.offers import with_offers
from provibr.web.pages import Problem, not_found

log = logging.getLogger(__name__)
routes = web.RouteTableDef()

_PAGE = f"/exports/{links.ID}/download"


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
    archive = await _open_checked(request, context, export, link)
    with ExitStack() as unsent:
        unsent.callback(archive.close)
        if not await context.call("spend_link", export=export["id"], link=link["link_id"]):
            await _usable_link(request, person)
            raise await _refuse(request, export, 410, "spent")
        unsent.pop_all()
    return await Transfer(request, archive, link).run(request.app[TRANSFERS])


async def _open_checked(request: web.Request, context: Context, export: Row, link: Row) -> Archive:
    try:
        return await asyncio.to_thread(_open_if_intact, context.stores, link)
    except (StoreAway, WrongKey, Unreadable) as error:
        log.error("export=%s %s", export["id"], error)
        why = error.why if isinstance(error, StoreAway) else "unreadable_file"
        raise await _refuse(request, export, 503, why) from None
    except Damaged as damage:
        # A deletion may have overtaken this request.
        await _usable_link(request, request[PERSON])
        log.error("export=%s the file is %s. A fresh export is queued.", export["id"], damage.why)
        await context.call("report_damage", export=export["id"], why=damage.why)
        raise await _refuse(request, export, 503, "damaged") from None


def _open_if_intact(stores: Stores, link: Row) -> Archive:
    archive = Archive(stores, link)
    try:
        archive.check(whole=link["is_damaged"])
    except BaseException:
        archive.close()
        raise
    return archive
