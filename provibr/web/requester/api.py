"""The JSON API. templates/static/openapi.json describes it."""

import json
from typing import Any
from uuid import UUID

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr, ValidationError

from provibr.config.resources import TEMPLATES
from provibr.db import Row
from provibr.state import requests
from provibr.web import cookies, pages, urls
from provibr.web.context import CONTEXT, Person
from provibr.web.identity import identify
from provibr.web.pages import Problem, not_found
from provibr.web.requester import actions

routes = web.RouteTableDef()

LISTED = 100


class _Ask(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: StrictStr = Field(min_length=1)
    id: StrictStr | StrictInt
    full: StrictBool = False


def _json(request: web.Request, person: Person, export: Row) -> dict[str, Any]:
    context, url = request.app[CONTEXT], pages.public_url(request)
    path = urls.download_path(context, person, export)
    transfer = urls.transfer_path(context, person, urls.browser(request), export)
    return requests.as_json(export) | {
        "download_url": path and url + path,
        "transfer_url": transfer and url + transfer,
        "receipt_url": export["sha256"] and f"{url}/exports/{export['id']}/receipt",
        "may_renew_link": export["may_renew"],
    }


async def _accepted(request: web.Request, person: Person, export_id: UUID) -> web.Response:
    export = await request.app[CONTEXT].row("own_export", export_id, person.sub)
    if not export:
        raise not_found()
    location = {"Location": f"{pages.base(request)}/api/exports/{export_id}"}
    return web.json_response(_json(request, person, export), status=202, headers=location)


@routes.post("/api/exports")
async def create(request: web.Request) -> web.Response:
    person = await identify(request, bearer=True)
    try:
        ask = _Ask.model_validate_json(await pages.read_body(request))
    except ValidationError as error:
        first = error.errors()[0]
        place = f"{first['loc'][0]}: " if first["loc"] else ""
        detail = f'{place}{first["msg"]}. Send JSON like {{"kind": "user", "id": "7"}}.'
        raise Problem(400, "invalid", detail=detail) from None
    context = request.app[CONTEXT]
    export_id = await actions.ask(context, person, ask.kind, str(ask.id), full=ask.full)
    return await _accepted(request, person, export_id)


@routes.get("/api/exports")
async def index(request: web.Request) -> web.Response:
    person = await identify(request, bearer=True)
    rows = await request.app[CONTEXT].rows("drawers", [person.sub], LISTED)
    return web.json_response([_json(request, person, export) for export in rows])


@routes.get(f"/api/exports/{urls.ID}")
async def show(request: web.Request) -> web.Response:
    person = await identify(request, bearer=True)
    return web.json_response(_json(request, person, await actions.owned(request, person)))


@routes.post(f"/api/exports/{urls.ID}/{actions.ACTION}")
async def act(request: web.Request) -> web.Response:
    person = await identify(request, bearer=True)
    return await _accepted(request, person, await actions.act(request, person))


@routes.get("/api/openapi.json")
async def describe(request: web.Request) -> web.Response:
    description = json.loads((TEMPLATES / "static" / "openapi.json").read_bytes())
    session = description["components"]["securitySchemes"]["session"]
    session["name"] = cookies.full_name(request, cookies.SESSION)
    return web.json_response(description)
