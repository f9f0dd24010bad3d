"""The monthly report, as a page and as CSV."""

from aiohttp import web

from provibr.state import report
from provibr.web import pages
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_reader
from provibr.web.pages import Problem
from provibr.web.support import forms, paging
from provibr.web.support.forms import Typed

routes = web.RouteTableDef()


async def _report(request: web.Request) -> report.Report:
    context = request.app[CONTEXT]
    (moment,) = await context.rows("this_moment")
    first, last = (request.query.get(name) for name in ("from", "to"))
    tallies = await context.rows("case_tallies")
    try:
        return report.make_report(tallies, moment["today"], first, last)
    except ValueError:
        raise Problem(400, "bad_month") from None


@routes.get("/trail/report")
async def show(request: web.Request) -> web.Response:
    await identify_reader(request)
    fields = {name: request.query.get(name, "") for name in ("from", "to")}
    try:
        typed, made = Typed(fields), await _report(request)
    except Problem as problem:
        typed, made = Typed.refused(request, fields, problem), None
    query = paging.query_string(fields)
    return await forms.page(request, "trail/report.html", typed, report=made, query=query)


@routes.get("/trail/report.csv")
async def as_csv(request: web.Request) -> web.Response:
    await identify_reader(request)
    text, headers = (await _report(request)).as_csv(), pages.attachment("report.csv")
    return web.Response(text=text, content_type="text/csv", headers=headers)
