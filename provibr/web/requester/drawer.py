"""The drawer's pages and forms."""

from uuid import UUID

from aiohttp import web

from provibr.web import links, pages
from provibr.web.context import CONTEXT
from provibr.web.identity import identify
from provibr.web.pages import not_found
from provibr.web.requester import actions, contents
from provibr.web.requester.operations import OPERATIONS

routes = web.RouteTableDef()


def _done(request: web.Request, export_id: UUID) -> web.Response:
    if request.headers.get("Accept") == "application/json":
        location = f"{pages.base(request)}/exports/{export_id}"
        return web.Response(status=204, headers={"Location": location})
    return pages.redirect(request, "/")


@routes.get("/", name="drawer")
@routes.get(f"/exports/{links.ID}")
async def show(request: web.Request) -> web.Response:
    person, operations = await identify(request), request.app[OPERATIONS]
    before = {"before": request.query["before"]} if "before" in request.query else {}
    view = contents.View.parse(request.match_info or before)
    (drawer,) = await contents.load(request.app[CONTEXT], [(person, view)])
    if view.only and not drawer["exports"]:
        raise not_found()
    await operations.read([person])
    return pages.page(request, "drawer/page.html", operations=operations.seen_by(person), **drawer)


@routes.post("/exports")
async def ask(request: web.Request) -> web.Response:
    person = await identify(request)
    kind, _, subject_id = (await pages.read_form(request)).get("subject", "").partition(":")
    return _done(request, await actions.ask(request.app[CONTEXT], person, kind, subject_id))


@routes.post(f"/exports/{links.ID}/{actions.ACTION}")
async def act(request: web.Request) -> web.Response:
    return _done(request, await actions.act(request, await identify(request)))
