"""The transfer that a spent link opens: the file, in as many requests as the network needs."""

import re
from contextlib import ExitStack

from aiohttp import web

from provibr.db import Row
from provibr.web import pages, urls
from provibr.web.context import CONTEXT, PERSON
from provibr.web.delivery import access
from provibr.web.delivery.response import Sending, describe, etag
from provibr.web.identity import identify
from provibr.web.pages import Problem

routes = web.RouteTableDef()


async def _open_transfer(request: web.Request) -> tuple[Row, Row]:
    context, browser = request.app[CONTEXT], urls.browser(request)
    export, link = await access.named_link(request)
    if urls.transfer_path(context, request[PERSON], browser, export):
        return export, link
    if export["file"] == "damaged":
        raise await access.refuse(request, export, 410, "damaged")
    if why := access.why_dead(export):
        raise await access.refuse(request, export, 410, why)
    raise pages.not_found()


def _wanted_part(request: web.Request, link: Row) -> range | None:
    """None for the whole file. RFC 9110 lets a server ignore a Range that it does not take."""
    size, tag = link["size"], etag(link)
    if "Range" not in request.headers or request.headers.get("If-Range", tag) != tag:
        return None
    try:
        wanted = request.http_range
    except ValueError:
        return None
    # aiohttp reads the last 0 bytes as all of them.
    return range(0) if re.fullmatch("bytes=-0+", request.headers["Range"]) else range(size)[wanted]


@routes.get(f"/exports/{urls.ID}/transfer/{{transfer:[0-9a-f]+}}")
async def fetch(request: web.Request) -> web.StreamResponse:
    await identify(request)
    export, link = await _open_transfer(request)
    # Firefox resumes with If-Match, and Chromium with If-Range.
    if request.if_match and not {"*", link["sha256"]} & {tag.value for tag in request.if_match}:
        return web.Response(status=412)
    part = _wanted_part(request, link) if request.method == "GET" else None
    if part is not None and not part:
        return web.Response(status=416, headers={"Content-Range": f"bytes */{link['size']}"})
    if request.method == "HEAD":
        return describe(link)
    return await send(request, export, link, part)


async def send(
    request: web.Request, export: Row, link: Row, part: range | None = None
) -> web.StreamResponse:
    """One response of a transfer that is open to this browser."""
    archive = await access.open_checked(request, export, link)
    with ExitStack() as unsent:
        unsent.callback(archive.close)
        context = request.app[CONTEXT]
        if not await context.call("begin_response", export=export["id"], link=link["link_id"]):
            await _open_transfer(request)
            raise Problem(429, "too_many_streams")
        unsent.pop_all()
    return await Sending(request, archive, link, part).run()
