"""The addresses of an export, of its download and of the transfer that this opens."""

import base64
import secrets
from typing import TypeVar
from uuid import UUID

from aiohttp import web

from provibr.db import Row
from provibr.web import cookies
from provibr.web.context import CONTEXT, PERSON, Context, Person

ID = r"{id:[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}}"
# Outlasts a session, and is there under a mounting host too. By itself it opens nothing.
BROWSER_COOKIE = "provibr_browser"
_BROWSER = web.RequestKey("provibr_browser", str)
_Response = TypeVar("_Response", bound=web.StreamResponse)


def token(context: Context, link_id: UUID) -> str:
    return base64.urlsafe_b64encode(context.mac("link", link_id.bytes)).decode().rstrip("=")


def download_path(context: Context, person: Person, export: Row) -> str | None:
    """Where the file can be had now, if it can."""
    is_there = export["link"] == "live" and export["file"] in ("present", "damaged")
    if is_there and person.may_export(export["kind"], export["subject_id"]):
        return f"/exports/{export['id']}/download/{token(context, export['link_id'])}"
    return None


def new_transfer_field() -> str:
    return secrets.token_urlsafe(16)


def transfer_name(context: Context, link_id: UUID) -> str:
    """No secret: it only tells one link's transfer from the next."""
    return context.mac("transfer", link_id.bytes).hex()[:16]


def transfer_path(context: Context, person: Person, browser: bytes, export: Row) -> str | None:
    """Where this browser can still get the file whose link it spent, if it can."""
    is_open = export["is_transfer_open"] and export["transfer_browser"] == browser
    if is_open and person.may_export(export["kind"], export["subject_id"]):
        return f"/exports/{export['id']}/transfer/{transfer_name(context, export['link_id'])}"
    return None


def _browser_cookie(request: web.Request) -> str:
    if cookie := cookies.read(request, BROWSER_COOKIE):
        return cookie
    # From the session if there is one, so that two requests at once arrive at the same.
    person = request.get(PERSON)
    session = (person and person.cookie_hash) or secrets.token_bytes()
    if _BROWSER not in request:
        request[_BROWSER] = request.app[CONTEXT].mac("new browser", session).hex()
    return request[_BROWSER]


def browser(request: web.Request) -> bytes:
    return request.app[CONTEXT].mac("browser", _browser_cookie(request).encode(errors="replace"))


def mark_browser(
    request: web.Request, response: _Response, seconds: int | None = None
) -> _Response:
    if seconds or not cookies.read(request, BROWSER_COOKIE):
        cookies.write(request, response, BROWSER_COOKIE, _browser_cookie(request), seconds)
    return response
