"""The receipt: a page for people, and the signed bytes."""

from aiohttp import web

from provibr.archive.envelope import receipt_name
from provibr.db import Row
from provibr.web import pages, urls
from provibr.web.context import CONTEXT
from provibr.web.identity import identify
from provibr.web.offers import may_read, with_offers
from provibr.web.pages import Problem, not_found
from provibr.web.requester import actions

routes = web.RouteTableDef()

_PAGE = f"/exports/{urls.ID}/receipt"


async def _receipt(request: web.Request) -> Row:
    person = await identify(request)
    export = await actions.owned(request, person)
    if not may_read(person, export):
        raise Problem(403, "no_right")
    receipt = await request.app[CONTEXT].row("receipt", export["id"])
    if not receipt:
        raise not_found()
    return export | receipt


@routes.get(_PAGE)
async def show(request: web.Request) -> web.Response:
    export = await _receipt(request)
    export = await with_offers(request, export)
    verify_url = f"{pages.public_url(request)}/verify"
    return pages.page(request, "receipt.html", export=export, verify_url=verify_url)


@routes.get(f"{_PAGE}.json")
async def signed_copy(request: web.Request) -> web.Response:
    export = await _receipt(request)
    headers = pages.attachment(receipt_name(export["id"]))
    return web.Response(body=export["receipt"], content_type="application/json", headers=headers)


@routes.get(f"{_PAGE}.json.sig")
async def signature(request: web.Request) -> web.Response:
    export = await _receipt(request)
    headers = pages.attachment(f"{receipt_name(export['id'])}.sig")
    # As text, some browsers would add .txt to its name.
    return web.Response(body=export["receipt_signature"].encode(), headers=headers)
