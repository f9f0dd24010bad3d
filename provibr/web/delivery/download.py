"""The link that works once."""

import asyncio

from aiohttp import web

from provibr.db import Row
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.delivery import access, transfer
from provibr.web.identity import identify
from provibr.web.offers import with_offers

routes = web.RouteTableDef()

_PAGE = f"/exports/{urls.ID}/download"


async def _require_file(request: web.Request, export: Row, link: Row) -> None:
    await access.require_unspent(request, export)
    await asyncio.to_thread((await access.open_checked(request, export, link)).close)


@routes.get(_PAGE)
@routes.get(_PAGE + "/{token:[A-Za-z0-9_-]+}")
async def show(request: web.Request) -> web.Response:
    context, person = request.app[CONTEXT], await identify(request)
    export, link = await access.named_link(request)
    await _require_file(request, export, link)
    page = pages.page(
        request,
        "download.html",
        export=await with_offers(context, person, export),
        download_path=urls.download_path(context, person, export),
        transfer=urls.new_transfer_field(),
    )
    return urls.mark_browser(request, page)


@routes.post(_PAGE + "/{token:[A-Za-z0-9_-]+}")
async def download(request: web.Request) -> web.StreamResponse:
    context, person = request.app[CONTEXT], await identify(request)
    export, link = await access.named_link(request)
    field = (await pages.read_form(request)).get("transfer")
    browser = urls.browser(request)
    # A post with no field is never the repeat of another.
    key = context.mac("transfer field", browser + (field or urls.new_transfer_field()).encode())
    if export["link"] == "live":
        await _require_file(request, export, link)
        await context.call(
            "spend_link", export=export["id"], link=link["link_id"], browser=browser, key=key
        )
        # Whichever click of a double click has spent it, both get the same answer.
        export, _ = await access.named_link(request)
    path = urls.transfer_path(context, person, browser, export)
    if not path or export["transfer_key"] != key:
        raise await access.refuse(request, export, 410, access.why_dead(export) or "spent")
    if field is None:
        return await transfer.send(request, export, link)
    return urls.mark_browser(request, pages.redirect(request, path))
