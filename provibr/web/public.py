"""What needs no session: verification, styles and scripts."""

from contextlib import suppress

from aiohttp import web
from psycopg import OperationalError

from provibr.config.resources import TEMPLATES
from provibr.proof.signature import allowed_signers
from provibr.render import legible_on
from provibr.web import pages
from provibr.web.context import CONTEXT
from provibr.web.pages import not_found

routes = web.RouteTableDef()

_REVALIDATE = {"Cache-Control": "no-cache"}


@routes.get("/verify")
async def verify(request: web.Request) -> web.Response:
    """The page brings the keys along, so that it goes on working offline."""
    keys = None
    with suppress(OperationalError):
        keys = await _allowed_signers(request)
    return pages.page(request, "verify.html", allowed_signers=keys)


@routes.get("/verify/receipt/{sha256:[0-9a-f]{64}}")
async def receipt(request: web.Request) -> web.Response:
    """For whoever holds the archive, whose envelope says all that the receipt does.

    Its SHA-256 is no proof of that, as logs and webhooks have it. Its CRC-32 is shown nowhere.
    """
    sha256, crc32 = request.match_info["sha256"], request.headers.get("Provibr-Crc32", "")
    is_number = crc32.isascii() and crc32.isdigit()
    row = is_number and await request.app[CONTEXT].row("receipt_of_archive", sha256, crc32)
    if not row:
        raise not_found()
    found = {"receipt": row["receipt"].decode(), "signature": row["receipt_signature"]}
    return web.json_response(found)


@routes.get("/allowed_signers")
async def signers(request: web.Request) -> web.Response:
    return web.Response(text=await _allowed_signers(request))


async def _allowed_signers(request: web.Request) -> str:
    rows = await request.app[CONTEXT].rows("public_keys")
    return allowed_signers([row["public_key"] for row in rows])


@routes.get(r"/static/{name:[\w-]+\.\w+}")
async def static(request: web.Request) -> web.FileResponse:
    for folder in filter(None, (request.app[CONTEXT].settings.templates, TEMPLATES)):
        if (path := folder / "static" / request.match_info["name"][:100]).is_file():
            return web.FileResponse(path, headers=_REVALIDATE)
    raise not_found()


@routes.get("/logo")
async def logo(request: web.Request) -> web.FileResponse:
    if not (path := request.app[CONTEXT].settings.logo):
        raise not_found()
    return web.FileResponse(path, headers=_REVALIDATE)


@routes.get("/theme.css")
async def theme(request: web.Request) -> web.Response:
    colour = request.app[CONTEXT].settings.colour
    text = f":root, :host {{ --brand: {colour}; --on-brand: {legible_on(colour)}; }}\n"
    return web.Response(text=text, content_type="text/css", headers=_REVALIDATE)
