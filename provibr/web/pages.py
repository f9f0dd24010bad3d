"""Addresses, forms in and pages out."""

import asyncio
import re
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web

from provibr.render import accepted_languages, choose_language
from provibr.web.context import CONTEXT, PERSON

MAX_BODY_BYTES = 64 * 1024
_BODY_SECONDS = 15
_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x20\x7f\\]{0,8000}")


class Problem(Exception):
    """A refusal. templates/problems.html has the sentence of each code."""

    def __init__(self, status: int, code: str, **values: Any) -> None:
        self.status = status
        self.code = code
        self.values = values


def not_found() -> Problem:
    return Problem(404, "not_found")


def public_url(request: web.Request) -> str:
    return request.app[CONTEXT].settings.public_url or f"{request.url.origin()}{base(request)}"


def is_https(request: web.Request) -> bool:
    return urlsplit(public_url(request)).scheme == "https"


def base(request: web.Request) -> str:
    """The path prefix of every link."""
    if configured := request.app[CONTEXT].settings.public_url:
        return urlsplit(configured).path
    return request.app.router["drawer"].canonical.rstrip("/")


def local_path(request: web.Request, address: str) -> str | None:
    """One of our own addresses, without the prefix, which a proxy may or may not have taken off."""
    prefix = base(request)
    path = address.removeprefix(prefix) if address.startswith(f"{prefix}/") else address
    return path if _LOCAL_PATH.fullmatch(path) else None


def _home(request: web.Request) -> str | None:
    """The way back to the host. Under a path prefix, the rest of the origin is the host's."""
    context = request.app[CONTEXT]
    return context.settings.home_url or context.host_origin or ("/" if base(request) else None)


def language(request: web.Request) -> str:
    """An open page names its own, so that what it fetches later matches."""
    person = request.get(PERSON)
    accepted = accepted_languages(request.headers)
    default = request.app[CONTEXT].settings.locale
    named = request.query.get("language")
    return choose_language(named, person and person.locale, *accepted, default=default)


def wants_json(request: web.Request) -> bool:
    return request.headers.get("Accept") == "application/json"


def is_embedded(request: web.Request) -> bool:
    return request.headers.get("Sec-Fetch-Dest") == "iframe" or "embed" in request.query


def may_sign_out(request: web.Request) -> bool:
    person = request.get(PERSON)
    return bool(request.app[CONTEXT].settings.sign_out_url or (person and person.is_guest))


def render(request: web.Request, template: str, **values: Any) -> str:
    context, person = request.app[CONTEXT], request.get(PERSON)
    return context.renderer.render(
        template,
        language(request),
        base=base(request),
        home=_home(request),
        here="" if request.method == "GET" else f"{base(request)}/",
        person=person,
        viewer=person and context.viewer(person.sub),
        may_sign_out=may_sign_out(request),
        is_unsent="unsent" in request.query,
        embedded=is_embedded(request),
        **values,
    )


def page(request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
    text = render(request, template, **values)
    return web.Response(text=text, status=status, content_type="text/html")


def redirect(request: web.Request, path: str) -> web.Response:
    return web.Response(status=303, headers={"Location": base(request) + path})


def bearer_token(request: web.Request) -> str | None:
    scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else None


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}


async def read_body(request: web.Request) -> bytes:
    async with asyncio.timeout(_BODY_SECONDS):
        return await _bounded(request).read()


async def read_form(request: web.Request) -> dict[str, str]:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            form = await _bounded(request).post()
    except (ValueError, LookupError):
        raise Problem(400, "unreadable") from None
    return {name: value.strip() for name, value in form.items() if isinstance(value, str)}


def _bounded(request: web.Request) -> web.Request:
    # Per request, because aiohttp ignores the limit of an application that is mounted.
    if max(request.content_length or 0, request.content.total_bytes) > MAX_BODY_BYTES:
        raise Problem(413, "too_large")
    # A mounting host's middleware may have read the body, and such a request cannot be cloned.
    return request.clone(client_max_size=MAX_BODY_BYTES) if request.can_read_body else request
