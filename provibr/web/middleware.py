"""What holds for every route: same-origin changes, security headers, and how a refusal looks."""

import logging
import math
from contextlib import suppress
from datetime import UTC, datetime
from http import HTTPStatus
from urllib.parse import urlsplit

import psycopg
from aiohttp import web
from aiohttp.typedefs import Handler
from markupsafe import Markup

from provibr.config.settings import SET_PUBLIC_URL, origin_of
from provibr.db import OUTAGES
from provibr.errors import (
    BEYOND_ENCODING,
    DailyLimitReached,
    OnHold,
    RequestRefused,
    describe_unexpected,
    is_beyond_encoding,
)
from provibr.formats.hosts import is_loopback
from provibr.state.serving import StateUnfit
from provibr.web import awaited, cookies, pages, returning, tenants
from provibr.web.context import CONTEXT
from provibr.web.pages import Problem

log = logging.getLogger(__name__)

_HTTP_CODES = {404: "not_found", 405: "wrong_method", 413: "too_large"}
_PROXY_HEADERS = (
    *("Forwarded", "Via", "X-Real-IP"),
    *("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"),
)


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        _require_known_address(request)
        if request.method not in ("GET", "HEAD") and _is_cross_origin(request):
            raise Problem(403, "foreign_host" if _is_hand_off(request) else "cross_origin")
        response = await handler(request)
        if response.status == 200 and response.content_type == "text/html":
            returning.start_saving(request, response)
    except ConnectionError:
        raise
    except Exception as error:
        response = await _refuse(request, _as_problem(request, error))
    if _is_hand_off(request) and "Origin" in request.headers and not _is_cross_origin(request):
        response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
        response.headers["Access-Control-Allow-Credentials"] = "true"
    # The route's pattern, never the path or the query: they may hold a token or an address.
    export = f" export={request.match_info['id']}" if "id" in request.match_info else ""
    level = logging.DEBUG if request.method == "GET" and response.status < 400 else logging.INFO
    log.log(level, "%s %s %d%s", request.method, _route(request), response.status, export)
    return response


def _route(request: web.Request) -> str:
    resource = request.match_info.route.resource
    return resource.canonical if resource else "(no route)"


def _is_hand_off(request: web.Request) -> bool:
    return _route(request).endswith(("/session", "/session/end"))


def _is_cross_origin(request: web.Request) -> bool:
    if _is_hand_off(request) and _is_from_host(request):
        return False
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
    if site not in (None, "same-origin", "none"):
        return True
    if origin is None or (origin == "null" and site):
        return False
    return origin not in (
        origin_of(pages.public_url(request)),
        f"{request.scheme}://{request.host}",
    )


def _is_from_host(request: web.Request) -> bool:
    host_origin = request.app[CONTEXT].host_origin
    return bool(host_origin) and request.headers.get("Origin") == host_origin


def _require_known_address(request: web.Request) -> None:
    """Behind a proxy, nothing in a request can be trusted to say that the browser uses https."""
    if request.app[CONTEXT].settings.public_url:
        return
    try:
        is_direct = is_loopback(request.url.host) or request.secure
    except ValueError:
        raise Problem(400, "unreadable") from None
    if not is_direct or any(header in request.headers for header in _PROXY_HEADERS):
        problem = f"Web is reached through a proxy, or from another machine. {SET_PUBLIC_URL}"
        log.error("%s", problem)
        raise Problem(503, "invalid", detail=problem)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    context = request.match_info.apps[-1][CONTEXT]
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.update(
        {
            "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
            "img-src 'self'; connect-src 'self'; form-action 'self'; "
            f"base-uri 'none'; frame-ancestors 'self' {context.host_origin or ''}".rstrip(),
            # Keeps a link's token out of Referer. no-referrer would blank Origin too.
            "Referrer-Policy": "strict-origin",
            "X-Content-Type-Options": "nosniff",
            "X-Robots-Tag": "noindex",
        }
    )
    url = urlsplit(context.settings.public_url or "")
    # On localhost it would hold for every other server of that machine too.
    if url.scheme == "https" and not is_loopback(url.hostname):
        # Under a path, the name and those below it are the host's, and some may lack https.
        reach = "" if url.path else "; includeSubDomains"
        response.headers.setdefault("Strict-Transport-Security", f"max-age=31536000{reach}")


def _as_problem(request: web.Request, error: Exception) -> Problem:
    match error:
        case Problem():
            return error
        case web.HTTPError():
            return Problem(error.status, _HTTP_CODES.get(error.status, "unreadable"))
        case web.HTTPException():
            # A mounting host's `identify` may redirect.
            raise error
        case DailyLimitReached():
            return Problem(429, "daily_limit", lifts_at=error.lifts_at)
        case OnHold():
            return Problem(403, "on_hold")
        case RequestRefused():
            return Problem(400, "invalid", detail=str(error))
        case psycopg.Error() if is_beyond_encoding(error):
            log.error("%s", BEYOND_ENCODING)
            return Problem(400, "invalid", detail=BEYOND_ENCODING)
        case psycopg.DataError() | UnicodeError() | web.RequestPayloadError():
            return Problem(400, "unreadable")
        case TimeoutError():
            return Problem(408, "unreadable")
        case StateUnfit():
            log.warning("%s.", error)
            return Problem(503, "unavailable")
        case _ if isinstance(error, OUTAGES):
            log.warning("The database did not answer (%s).", type(error).__name__)
            return Problem(503, "unavailable")
    log.error("%s: %s", _route(request), describe_unexpected(error))
    return Problem(500, "unavailable")


async def _refuse(request: web.Request, problem: Problem) -> web.Response:
    values = {"code": problem.code, "values": problem.values}
    # A browser that resumes a download would save a sign-in page in the file's place.
    is_page = "text/html" in request.headers.get("Accept", "") and "Range" not in request.headers
    if is_page and "/api/" not in _route(request):
        is_out = problem.code == "signed_out"
        is_anothers = "is_anothers" in problem.values
        is_astray = problem.code == "not_found" and (
            tenants.is_another_wanted(request) or (is_anothers and not pages.may_sign_out(request))
        )
        sign_in = await returning.sign_in_url(request) if is_out or is_astray else None
        # A frame must not show the host's sign-in.
        if not (sign_in and is_out) or pages.is_embedded(request) or _is_hand_off(request):
            template = "download.html" if "export" in problem.values else "problem.html"
            contact = await _contact(request, problem)
            response = pages.page(
                request, template, problem.status, sign_in=sign_in, contact=contact, **values
            )
            if is_anothers:
                awaited.remember(request, response)
        elif request.method in ("GET", "HEAD") and not _is_from_our_page(request):
            response = web.Response(status=303, headers={"Location": sign_in})
        else:
            response = pages.page(request, "onward.html", 401, url=sign_in, is_leaving=False)
        # A mounting host sends no hand-off to replace the guest's session, so they would go round.
        if "needs_account" in problem.values and request.app[CONTEXT].identify:
            cookies.write(request, response, cookies.SESSION, None)
    else:
        sentence = pages.render(request, "problems.html", **values)
        body = {
            "type": f"urn:provibr:problem:{problem.code}",
            "title": HTTPStatus(problem.status).phrase,
            "status": problem.status,
            "detail": Markup(sentence).striptags(),
        }
        if "viewer" in request.query:
            body["html"] = sentence
        if lifts_at := problem.values.get("lifts_at"):
            body["lifts_at"] = lifts_at.isoformat()
        response = web.json_response(
            body, status=problem.status, content_type="application/problem+json"
        )
    if lifts_at := problem.values.get("lifts_at"):
        seconds = math.ceil((lifts_at - datetime.now(UTC)).total_seconds())
        response.headers["Retry-After"] = str(max(seconds, 1))
    if response.status == 401:
        response.headers["WWW-Authenticate"] = 'Bearer realm="provibr"'
    if isinstance(refusal := request.match_info.http_exception, web.HTTPMethodNotAllowed):
        response.headers["Allow"] = refusal.headers["Allow"]
    return response


async def _contact(request: web.Request, problem: Problem) -> object:
    """Only where the sentence names support: another refusal may be for want of the database."""
    if problem.code in ("on_hold", "full_copy_reserved"):
        with suppress(StateUnfit, *OUTAGES):
            return (await request.app[CONTEXT].rows("policy"))[0]["contact"]
    return None


def _is_from_our_page(request: web.Request) -> bool:
    """Over plain HTTP, a browser sends no Sec-Fetch-Site."""
    own = f"{origin_of(pages.public_url(request))}/"
    site, referrer = request.headers.get("Sec-Fetch-Site"), request.headers.get("Referer")
    return site == "same-origin" or referrer == own
