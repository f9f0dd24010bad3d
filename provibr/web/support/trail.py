"""The search of the trail, as a page and as CSV."""

from collections.abc import Mapping
from datetime import datetime

from aiohttp import web

from provibr.db import Row
from provibr.formats.spreadsheet import BYTE_ORDER_MARK, csv_line
from provibr.web import pages
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_reader
from provibr.web.pages import Problem
from provibr.web.support import forms, paging, pasted
from provibr.web.support.forms import Typed
from provibr.web.support.search import Search, cases_without_export

routes = web.RouteTableDef()

CSV_ROWS = 10_000
_CASES_LISTED = 10
_FIELDS = ("q", "from", "to", "outcome", "from_offset", "to_offset")
_CSV_COLUMNS = [
    *("id", "kind", "subject_id", "requester", "requester_email", "requested_at", "ended_at"),
    *("delivered_at", "file_deleted_at", "outcome", "size", "sha256", "open_checks"),
]


def _fields(given: Mapping[str, str]) -> dict[str, str]:
    fields = {name: given.get(name, "") for name in _FIELDS}
    return fields | {"q": pasted.without_token(fields["q"])}


async def _page(request: web.Request, typed: Typed, rows: list[Row]) -> web.Response:
    context, fields = request.app[CONTEXT], _fields(request.query)
    text = "" if typed.problem else pasted.plain(fields["q"])
    is_narrowed = any(request.query.get(name) for name in ("from", "to", "outcome", "before"))
    letters = []
    if text and not is_narrowed:
        letters = await context.fetch(*cases_without_export(text, _CASES_LISTED))
    return await forms.page(
        request,
        "trail/search.html",
        typed,
        exports=rows[: paging.ROWS],
        query=paging.query_string(fields),
        older=paging.next_page(rows, "requested_at", "before", fields),
        is_first_page="before" not in request.query,
        policy=await context.row("policy"),
        letters=letters,
        checksum=pasted.checksum_beside(text),
        named=(ids := pasted.id_range(text)) and ids[0],
    )


@routes.post("/trail")
async def take_search(request: web.Request) -> web.Response:
    """The form is posted, so that what was pasted reaches no address and no proxy's log."""
    await identify_reader(request)
    fields = _fields(await pages.read_form(request))
    try:
        Search.parse(fields)
    except Problem as problem:
        return await _page(request, Typed.refused(request, fields, problem), [])
    return pages.redirect(request, f"/trail?{paging.query_string(fields)}")


@routes.get("/trail")
async def search_page(request: web.Request) -> web.Response:
    await identify_reader(request)
    if (redirect := forms.away_from_token(request, "/trail")) is not None:
        return redirect
    fields = _fields(request.query)
    try:
        statement = Search.parse(fields).statement(paging.ROWS + 1, request.query.get("before"))
    except Problem as problem:
        return await _page(request, Typed.refused(request, fields, problem), [])
    rows = await request.app[CONTEXT].fetch(*statement)
    return await _page(request, Typed(_fields(Typed.unsent(request).values or fields)), rows)


def _cell(export: Row, column: str) -> str | int | None:
    value = export[column]
    if isinstance(value, list):
        return len(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return value if value is None or isinstance(value, int) else str(value)


@routes.get("/trail.csv")
async def search_csv(request: web.Request) -> web.Response:
    await identify_reader(request)
    statement = Search.parse(_fields(request.query)).statement(CSV_ROWS + 1)
    rows = await request.app[CONTEXT].fetch(*statement)
    if len(rows) > CSV_ROWS:
        raise Problem(422, "too_many_results", limit=CSV_ROWS)
    lines = [csv_line(_cell(export, column) for column in _CSV_COLUMNS) for export in rows]
    text = "".join([BYTE_ORDER_MARK, csv_line(_CSV_COLUMNS), *lines])
    return web.Response(text=text, content_type="text/csv", headers=pages.attachment("trail.csv"))
