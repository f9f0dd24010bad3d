"""The drawer's pages and forms."""

from typing import Any
from uuid import UUID

from aiohttp import web

from provibr.web import pages, urls
from provibr.web.context import CONTEXT, Person
from provibr.web.identity import identify
from provibr.web.pages import not_found
from provibr.web.requester import actions, contents
from provibr.web.requester.operations import OPERATIONS
from provibr.web.strangers import record_stranger

routes = web.RouteTableDef()


def _done(request: web.Request, export_id: UUID) -> web.Response:
    if pages.wants_json(request):
        location = f"{pages.base(request)}/exports/{export_id}"
        return web.Response(status=204, headers={"Location": location})
    return pages.redirect(request, "/")


async def _load(request: web.Request, person: Person, view: contents.View) -> dict[str, Any]:
    (drawer,) = await contents.load(request.app[CONTEXT], [(person, view)])
    await request.app[OPERATIONS].read([person])
    return drawer | {"operations": request.app[OPERATIONS].seen_by(person)}


@routes.get("/", name="drawer")
@routes.get(f"/exports/{urls.ID}")
async def show(request: web.Request) -> web.Response:
    person = await identify(request)
    view = contents.View.of(request)
    drawer = await _load(request, person, view)
    if view.only and not drawer["exports"]:
        await record_stranger(request)
        raise not_found()
    return urls.mark_browser(request, pages.page(request, "drawer/page.html", **drawer))


@routes.get("/cards")
async def cards(request: web.Request) -> web.Response:
    """What the live channel would send, for a drawer that does not hold one."""
    person = await identify(request, is_use=False)
    drawer = await _load(request, person, contents.View.of(request))
    return pages.page(request, "drawer/body.html", **drawer)


@routes.post("/exports")
async def ask(request: web.Request) -> web.Response:
    person = await identify(request)
    kind, _, subject_id = (await pages.read_form(request)).get("subject", "").partition(":")
    return _done(request, await actions.ask(request.app[CONTEXT], person, kind, subject_id))


@routes.post(f"/exports/{urls.ID}/{actions.ACTION}")
async def act(request: web.Request) -> web.Response:
    return _done(request, await actions.act(request, await identify(request)))
