"""The export that a browser opened as the wrong person, to which the right one is brought back."""

import re
from urllib.parse import quote, unquote

from aiohttp import web

from provibr.web import cookies, pages
from provibr.web.context import CONTEXT

_COOKIE = "provibr_awaited"
_SECONDS = 3600
_EXPORT = re.compile(r"/exports/([0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12})\b")


def remember(request: web.Request, response: web.StreamResponse) -> None:
    here = pages.local_path(request, request.rel_url.raw_path_qs) or "/"
    cookies.write(request, response, _COOKIE, quote(here, safe=""), _SECONDS)


def forget(request: web.Request, response: web.StreamResponse) -> None:
    cookies.write(request, response, _COOKIE, None)


def path(request: web.Request) -> str | None:
    return pages.local_path(request, unquote(cookies.read(request, _COOKIE)))


def export_in(address: str | None) -> str | None:
    named = _EXPORT.match(address or "")
    return named[1] if named else None


async def is_theirs(request: web.Request, address: str | None, sub: str) -> bool:
    """Whether the address is of an export of this person's."""
    export_id = export_in(address)
    return bool(export_id and await request.app[CONTEXT].row("own_export", export_id, sub))
