"""Opening a session, asking after it, and ending it."""

import json
import secrets

from aiohttp import web

from provibr.db import Row
from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.web import cookies, guests, pages, tenants
from provibr.web.context import CONTEXT, PERSON
from provibr.web.identity import accept, cookie_hash, hand_off, start_session
from provibr.web.pages import Problem

routes = web.RouteTableDef()


async def _known(request: web.Request) -> Row | None:
    """Whose browser this is, even if their session has run out."""
    context = request.app[CONTEXT]
    known = None
    if not context.identify or await guests.has_own_cookie(request):
        cookie = cookies.read(request, cookies.SESSION)
        known = await context.row("known_session", cookie_hash(context, cookie))
    if context.identify and (not known or known["has_run_out"]):
        claims = await context.identify(request)
        return {"sub": str(claims["sub"]), "has_run_out": False} if claims else known
    return known


@routes.post("/session")
async def open_session(request: web.Request) -> web.Response:
    context, form = request.app[CONTEXT], await pages.read_form(request)
    claims = await accept(context, form.get("assertion", ""))
    person = await hand_off(context, claims, expires=int(claims["exp"]))
    request[PERSON] = person

    if pages.wants_json(request):
        response = web.json_response(_labels(request))
    else:
        response = pages.redirect(request, pages.local_path(request, form.get("next", "")) or "/")
    await start_session(request, response, person, secrets.token_urlsafe(32))
    return response


def _labels(request: web.Request) -> dict[str, str]:
    return dict(json.loads(pages.render(request, "drawer/labels.json")))


@routes.get("/session")
async def describe(request: web.Request) -> web.Response:
    """What an open page asks, to learn whether it must clear. It renews nothing."""
    known = await _known(request)
    state = {
        "viewer": known and request.app[CONTEXT].viewer(known["sub"]),
        "has_run_out": bool(known and known["has_run_out"]),
    }
    return web.json_response(_labels(request) | state)


@routes.post("/session/end")
async def end_sessions(request: web.Request) -> web.Response:
    """Ends all sessions of the person whom the assertion names, or else the cookie."""
    context, form = request.app[CONTEXT], await pages.read_form(request)
    if "assertion" in form:
        await context.call("sign_out", sub=(await accept(context, form["assertion"]))["sub"])
        return web.Response(status=204)
    if known := await _known(request):
        await context.call("sign_out", sub=known["sub"])
    if guests.is_guest(request) and not (known and not known["sub"].startswith(REQUESTER_PREFIX)):
        response = pages.redirect(request, "/ask")
        # It opens nothing, and leads their other tabs back to /ask and not to the host.
        cookies.write(request, response, cookies.SESSION, guests.COOKIE_START)
        return response
    if url := context.settings.sign_out_url:
        # While the host's session lasts, it would hand the person off again unasked.
        response = pages.page(request, "onward.html", url=url, is_leaving=True)
    elif known:
        url = context.settings.sign_in_url
        sign_in = url and tenants.at_tenant(request, url)
        response = pages.page(
            request, "problem.html", code="signed_out", values={}, sign_in=sign_in
        )
    else:
        raise Problem(401, "signed_out")
    cookies.write(request, response, cookies.SESSION, None)
    return response
