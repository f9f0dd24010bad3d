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
    await identify(request)
    export, link = await access.named_link(request)
    await _require_file(request, export, link)
    values = {"export": await with_offers(request, export), "transfer": urls.new_transfer_field()}
    return urls.mark_browser(request, pages.page(request, "download.html", values=values))


@routes.post(f"/exports/{urls.ID}/retry")
async def retry(request: web.Request) -> web.Response:
    """The same file again: by the transfer that is still open, or else by a new link."""
    context, person = request.app[CONTEXT], await identify(request)
    export, _ = await access.named_link(request)
    if path := urls.transfer_path(context, person, urls.browser(request), export):
        return pages.redirect(request, path)
    await context.call("renew_link", export=export["id"])
    export, link = await access.named_link(request)
    path = f"/exports/{export['id']}/download/{urls.token(context, link['link_id'])}"
    # The browser posts the same form there, and that says why if the link is dead.
    return web.Response(status=307, headers={"Location": pages.base(request) + path})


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
