"""The drawer's pages and forms."""

from typing import Any
from uuid import UUID

from aiohttp import web

from provibr.web import awaited, pages, urls
from provibr.web.context import CONTEXT, Person
from provibr.web.identity import identify
from provibr.web.offers import with_offers
from provibr.web.requester import actions, contents
from provibr.web.requester.operations import OPERATIONS
from provibr.web.strangers import turn_away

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
    is_awaited = await awaited.is_theirs(request, awaited.path(request), person.sub)
    if is_awaited and not view.query:
        embed = "?embed" if "embed" in request.query else ""
        response = pages.redirect(
            request, f"/exports/{awaited.export_in(awaited.path(request))}{embed}"
        )
    else:
        drawer = await _load(request, person, view)
        if view.only and not drawer["exports"]:
            raise await turn_away(request)
        response = pages.page(request, "drawer/page.html", **drawer)
    if is_awaited:
        awaited.forget(request, response)
    return urls.mark_browser(request, response)


@routes.get("/cards")
async def cards(request: web.Request) -> web.Response:
    """What the live channel would send, for a drawer that does not hold one."""
    person = await identify(request, is_use=False)
    drawer = await _load(request, person, contents.View.of(request))
    return pages.page(request, "drawer/body.html", **drawer)


@routes.post("/exports")
async def ask(request: web.Request) -> web.Response:
    context, person = request.app[CONTEXT], await identify(request)
    form = await pages.read_form(request)
    subject = form.get("subject", "")
    # `after` is the newest export that the page showed. Sent twice, or from two tabs, it makes one.
    if "after" in form:
        (drawer,) = await contents.load(context, [(person, contents.View.of(request))])
        newest = drawer["subjects"].get(subject, {}).get("newest")
        if newest and str(newest["id"]) != form["after"] and newest["card"].awaits_them:
            return _done(request, newest["id"])
    kind, _, subject_id = subject.partition(":")
    return _done(request, await actions.ask(context, person, kind, subject_id))


@routes.post(f"/exports/{urls.ID}/{actions.ACTION}")
async def act(request: web.Request) -> web.Response:
    context, person = request.app[CONTEXT], await identify(request)
    # Likewise: a later export that waits for them is what this form asks for.
    if request.match_info["action"] == "again":
        newer_id = (await actions.owned(request, person))["newer_id"]
        newer = newer_id and await context.row("own_export", newer_id, person.sub)
        if newer and (await with_offers(request, newer))["card"].awaits_them:
            return _done(request, newer_id)
    return _done(request, await actions.act(request, person))
