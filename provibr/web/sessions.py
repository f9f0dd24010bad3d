"""Opening a session, asking after it, and ending it."""

import json
import secrets

from aiohttp import web

from provibr.formats.addresses import REQUESTER_PREFIX
from provibr.web import awaited, cookies, guests, pages, tenants
from provibr.web.context import CONTEXT, PERSON
from provibr.web.identity import accept, hand_off, known_session, start_session
from provibr.web.pages import Problem

routes = web.RouteTableDef()


@routes.post("/session")
async def open_session(request: web.Request) -> web.Response:
    context, form = request.app[CONTEXT], await pages.read_form(request)
    claims = await accept(context, form.get("assertion", ""))
    person = await hand_off(context, claims, expires=int(claims["exp"]))
    request[PERSON] = person

    if pages.wants_json(request):
        response = web.json_response(await _for_panel(request, person.sub))
    else:
        response = pages.redirect(request, pages.local_path(request, form.get("next", "")) or "/")
    await start_session(request, response, person, secrets.token_urlsafe(32))
    return response


async def _for_panel(request: web.Request, sub: str | None) -> dict[str, object]:
    """Its labels, and whether it should open unasked."""
    is_awaited = bool(sub and await awaited.is_theirs(request, awaited.path(request), sub))
    return {**json.loads(pages.render(request, "drawer/labels.json")), "is_awaited": is_awaited}


@routes.get("/session")
async def describe(request: web.Request) -> web.Response:
    """What an open page asks, to learn whether it must clear. It renews nothing."""
    known = await known_session(request)
    state = {
        "viewer": known and request.app[CONTEXT].viewer(known["sub"]),
        "has_run_out": bool(known and known["has_run_out"]),
    }
    return web.json_response(await _for_panel(request, known["sub"] if known else None) | state)


@routes.post("/session/end")
async def end_sessions(request: web.Request) -> web.Response:
    """Ends all sessions of the person whom the assertion names, or else the cookie."""
    context, form = request.app[CONTEXT], await pages.read_form(request)
    if "assertion" in form:
        await context.call("sign_out", sub=(await accept(context, form["assertion"]))["sub"])
        return web.Response(status=204)
    if known := await known_session(request):
        await context.call("sign_out", sub=known["sub"])
    is_account = bool(known and not known["sub"].startswith(REQUESTER_PREFIX))
    is_guest = guests.is_guest(request) and not is_account
    if is_guest and "switch" in form:
        response = pages.redirect(request, awaited.path(request) or "/")
    elif is_guest:
        response = pages.redirect(request, "/ask")
        # It opens nothing, and leads their other tabs back to /ask and not to the host.
        cookies.write(request, response, cookies.SESSION, guests.COOKIE_START)
        return response
    elif url := context.settings.sign_out_url:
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
