"""Who may have an export's file now. Every refusal comes before the link is spent."""

import asyncio
import hmac
import logging

from aiohttp import web

from provibr.db import Row
from provibr.store import StoreAway, Stores
from provibr.store.encryption import WrongKey
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.web import urls
from provibr.web.context import CONTEXT, PERSON
from provibr.web.offers import with_offers
from provibr.web.pages import Problem, not_found
from provibr.web.strangers import record_stranger

log = logging.getLogger(__name__)


async def refuse(request: web.Request, export: Row, status: int, why: str) -> Problem:
    context, person = request.app[CONTEXT], request[PERSON]
    # The page tells how things stand now, which the refusal itself may have changed.
    export = await context.row("own_export", export["id"], person.sub) or export
    export = await with_offers(request, export)
    # To load the link's page again during one's own transfer is no failed download.
    is_ordinary = request.method == "GET" and export["retry_path"] and why in ("spent", "broken")
    if request.method != "HEAD" and not is_ordinary:
        await context.call("record_refusal", export=export["id"], why=why)
    return Problem(status, why, export=export, transfer=urls.new_transfer_field())


async def named_link(request: web.Request) -> tuple[Row, Row]:
    """The export and its newest link, if the address names them and they are this person's."""
    context, person, named = request.app[CONTEXT], request[PERSON], request.match_info
    export = await context.row("own_export", named["id"], person.sub)
    candidates = await context.rows("downloads", named["id"])
    for part, name_of in (("token", urls.token), ("transfer", urls.transfer_name)):
        if part in named:
            candidates = [
                link
                for link in candidates
                if hmac.compare_digest(name_of(context, link["link_id"]), named[part])
            ]
    if candidates and not export:
        await record_stranger(request)
    if not export or not candidates:
        raise not_found()
    if not person.may_export(export["kind"], export["subject_id"]):
        raise await refuse(request, export, 403, "no_right")
    link = next((link for link in candidates if link["link_id"] == export["link_id"]), None)
    if not link:
        raise await refuse(request, export, 410, "replaced")
    return export, link


def why_dead(export: Row) -> str | None:
    if export["link"] in ("started", "sent"):
        return "spent"
    if export["file"] in ("deleting", "deleted"):
        return "file_deleted"
    return None if export["link"] == "live" else str(export["link"])


async def require_unspent(request: web.Request, export: Row) -> None:
    if why := why_dead(export):
        raise await refuse(request, export, 410, why)


async def open_checked(request: web.Request, export: Row, link: Row) -> Archive:
    context = request.app[CONTEXT]
    try:
        return await asyncio.to_thread(_open_if_intact, context.stores, link)
    except (StoreAway, WrongKey, Unreadable) as error:
        log.error("export=%s %s", export["id"], error)
        why = error.why if isinstance(error, StoreAway) else "unreadable_file"
        raise await refuse(request, export, 503, why) from None
    except Damaged as damage:
        # A deletion may have overtaken this request.
        export, _ = await named_link(request)
        if export["file"] in ("deleting", "deleted"):
            raise await refuse(request, export, 410, "file_deleted") from None
        log.error("export=%s the file is %s. A fresh export is queued.", export["id"], damage.why)
        await context.call("report_damage", export=export["id"], why=damage.why)
        raise await refuse(request, export, 503, "damaged") from None


def _open_if_intact(stores: Stores, link: Row) -> Archive:
    archive = Archive(stores, link)
    try:
        archive.check(whole=link["is_damaged"])
    except BaseException:
        archive.close()
        raise
    return archive
