"""Support's lists: the search, its CSV, and what needs attention."""

from datetime import UTC, datetime
from uuid import UUID

from aiohttp import web
from yarl import URL

from provibr.db import Row
from provibr.spreadsheet import BYTE_ORDER_MARK, csv_line
from provibr.web import pages
from provibr.web.context import CONTEXT, fetch
from provibr.web.identity import identify_support
from provibr.web.pages import Problem
from provibr.web.support.search import UUID_IN_TEXT, Search, cursor_of, parse_cursor

routes = web.RouteTableDef()

PAGE_ROWS = 50
CSV_ROWS = 10_000
_CSV_COLUMNS = [
    *("id", "kind", "subject_id", "requester", "requester_email", "requested_at", "ended_at"),
    *("delivered_at", "file_deleted_at", "outcome", "size", "sha256", "open_checks"),
]


def _query_string(request: web.Request, **changes: str) -> str:
    names = ("q", "from", "to", "outcome", "from_offset", "to_offset")
    kept = {name: request.query.get(name, "") for name in names}
    return URL().with_query({k: v for k, v in (kept | changes).items() if v}).raw_query_string


@routes.get("/trail")
async def search_page(request: web.Request) -> web.Response:
    await identify_support(request)
    context, search = request.app[CONTEXT], Search.parse(request.query)
    # A customer's link may be pasted whole. Its token must not be shown or kept in the history.
    if "/download/" in search.text and (export_id := UUID_IN_TEXT.search(search.text)):
        return pages.redirect(request, f"/trail?{_query_string(request, q=export_id[0])}")
    rows = await fetch(context.pool, *search.statement(PAGE_ROWS + 1, request.query.get("before")))
    older = None
    if rows[PAGE_ROWS:]:
        last = rows[PAGE_ROWS - 1]
        older = _query_string(request, before=cursor_of(last["requested_at"], last["id"]))
    return pages.page(
        request,
        "trail/search.html",
        exports=rows[:PAGE_ROWS],
        search=search,
        query=_query_string(request),
        older=older,
        is_first_page="before" not in request.query,
        policy=await context.row("policy"),
    )


def _cell(export: Row, column: str) -> str | int | None:
    value = export[column]
    if isinstance(value, list):
        return len(value)
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    return value if value is None or isinstance(value, int) else str(value)


@routes.get("/trail.csv")
async def search_csv(request: web.Request) -> web.Response:
    await identify_support(request)
    statement = Search.parse(request.query).statement(CSV_ROWS + 1)
    rows = await fetch(request.app[CONTEXT].pool, *statement)
    if len(rows) > CSV_ROWS:
        raise Problem(422, "too_many_results", limit=CSV_ROWS)
    lines = [csv_line(_cell(export, column) for column in _CSV_COLUMNS) for export in rows]
    text = "".join([BYTE_ORDER_MARK, csv_line(_CSV_COLUMNS), *lines])
    return web.Response(text=text, content_type="text/csv", headers=pages.attachment("trail.csv"))


@routes.get("/trail/attention")
async def attention(request: web.Request) -> web.Response:
    await identify_support(request)
    after = request.query.get("after")
    start = parse_cursor(after) if after else (datetime.fromtimestamp(0, UTC), UUID(int=0))
    rows = await request.app[CONTEXT].rows("attention", *start, PAGE_ROWS + 1)
    more = None
    if rows[PAGE_ROWS:]:
        last = rows[PAGE_ROWS - 1]
        more = _query_string(request, after=cursor_of(last["first_asked_at"], last["id"]))
    return pages.page(request, "trail/attention.html", exports=rows[:PAGE_ROWS], more=more)
