"""The lists of cases: all, and those that need attention, as pages and as CSV."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from aiohttp import web

from provibr.db import Row
from provibr.formats.spreadsheet import BYTE_ORDER_MARK, csv_line
from provibr.state import report
from provibr.web import pages
from provibr.web.context import CONTEXT
from provibr.web.identity import identify_reader
from provibr.web.pages import Problem
from provibr.web.support import forms, paging, pasted, search
from provibr.web.support.forms import Typed
from provibr.web.support.trail import CSV_ROWS

routes = web.RouteTableDef()

PATH = "/trail/{list:cases|attention}"
# Counting stops here, so that a page takes no longer as the register grows.
COUNTED = 2000
_FIELDS = ("q", "month", "status", "owner", "open")
_STANDINGS = (
    *("no_export", "stuck", "failed", "incomplete", "not_collected", "broken", "cancelled"),
    *("on_hold", "in_review", "review_expired", "in_progress", "waiting"),
)
_ENDINGS = ("delivered", "answered", "refused", "withdrawn", "in_error")
_STATUSES = {
    "overdue": "is_overdue",
    "soon": "ended_at IS NULL AND days_left BETWEEN 0 AND 7",
    "untold": "untold_event IS NOT NULL",
    "open": "ended_at IS NULL",
    **{name: f"ended_at IS NULL AND standing = '{name}'" for name in _STANDINGS},
    **{name: f"ending = '{name}'" for name in _ENDINGS},
}
# In the filter, where any other value is an agent's `sub`.
_NOBODY = "-"


@dataclass(frozen=True)
class Listing:
    name: str
    fields: Mapping[str, str]

    @classmethod
    def asked(cls, request: web.Request) -> "Listing":
        fields = {name: request.query.get(name, "") for name in _FIELDS}
        if fields.pop("open"):
            fields["status"] = fields["status"] or "open"
        return cls(request.match_info["list"], fields)

    @property
    def order(self) -> str:
        """The most urgent first, or the newest."""
        return "due_at" if self.name == "attention" else "received_at"

    @property
    def cursor(self) -> str:
        return "after" if self.name == "attention" else "before"

    def _conditions(self) -> Iterator[search.Reading]:
        if typed := self.fields.get("month"):
            try:
                month = report.parse_month(typed)
            except ValueError:
                raise Problem(400, "bad_month") from None
            yield "received_at >= %s AND received_at < %s + interval '1 month'", [month, month]
        if self.fields.get("status"):
            yield _STATUSES[forms.choice(self.fields, "status", tuple(_STATUSES))], []
        if owner := self.fields.get("owner"):
            yield ("owner IS NULL", []) if owner == _NOBODY else ("owner = %s", [owner])

    def statement(
        self, limit: int, *more: search.Reading, start: str | None = None
    ) -> search.Reading:
        view, direction, sign = ("case_status c", "DESC", "<")
        if self.name == "attention":
            view, direction, sign = ("attention c", "ASC", ">")
        if start:
            more += ((f"({self.order}, id) {sign} (%s, %s)", list(paging.parse_cursor(start))),)
        text = pasted.plain(self.fields.get("q", ""))
        found = search.cases_found(text, self.order) if text else None
        conditions = *self._conditions(), *more
        return search.first_rows(view, (self.order, direction), limit, conditions, found)

    def query(self, **changed: str) -> str:
        return paging.query_string({**self.fields, **changed})


async def _counts(request: web.Request, listing: Listing) -> Counter[str]:
    """Of each status, under the other filters. With no name, of all."""
    columns = ", ".join(f'{condition} AS "{name}"' for name, condition in _STATUSES.items())
    whole = Listing(listing.name, {**listing.fields, "status": ""})
    listed, values = whole.statement(COUNTED + 1)
    rows = await request.app[CONTEXT].fetch(f"SELECT {columns} FROM ({listed}) c", values)
    return Counter(name for row in rows for name in ("", *filter(row.get, row)))


@routes.get(PATH)
async def index(request: web.Request) -> web.Response:
    await identify_reader(request)
    context, listing = request.app[CONTEXT], Listing.asked(request)
    if (redirect := forms.away_from_token(request, f"/trail/{listing.name}")) is not None:
        return redirect
    typed, start = Typed(listing.fields), request.query.get(listing.cursor)
    try:
        rows = await context.fetch(*listing.statement(paging.ROWS + 1, start=start))
        counts = await _counts(request, listing)
    except Problem as problem:
        typed, rows, counts = Typed.refused(request, listing.fields, problem), [], Counter()
    return await forms.page(
        request,
        "trail/cases.html",
        typed,
        listing=listing,
        cases=rows[: paging.ROWS],
        more=paging.next_page(rows, listing.order, listing.cursor, listing.fields),
        statuses=_STATUSES,
        counts=counts,
        is_count_cut=counts[""] > COUNTED,
        agents=await context.rows("agents"),
        nobody=_NOBODY,
    )


def _line(case: Row) -> dict[str, str | int | None]:
    name, email = case["requester_name"], case["requester_email"]
    ended_on: date | None = case["ended_on"]
    is_own_end = case["ending"] == "delivered" or (ended_on and not case["forgotten_at"])
    return {
        "number": case["number"],
        "person": f"{name} <{email}>" if name and email else name or email or case["requester"],
        "channel": case["channel"],
        "received": case["received_on"].isoformat(),
        "due": case["due_on"].isoformat(),
        "extended": "yes" if case["is_extended"] else "no",
        "ended": ended_on and ended_on.isoformat(),
        "how": case["ending"],
        "by_whom": case["ended_by"] or ("requester" if is_own_end else None),
        "sha256": case["delivered_sha256"],
    }


_CSV_COLUMNS = (
    *("number", "person", "channel", "received", "due", "extended", "ended", "how", "by_whom"),
    "sha256",
)


@routes.get(PATH + ".csv")
async def as_csv(request: web.Request) -> web.Response:
    await identify_reader(request)
    listing = Listing.asked(request)
    rows = await request.app[CONTEXT].fetch(*listing.statement(CSV_ROWS + 1))
    if len(rows) > CSV_ROWS:
        raise Problem(422, "too_many_results", limit=CSV_ROWS)
    lines = [csv_line(_line(case).values()) for case in rows]
    text = "".join([BYTE_ORDER_MARK, csv_line(_CSV_COLUMNS), *lines])
    headers = pages.attachment(f"{listing.name}.csv")
    return web.Response(text=text, content_type="text/csv", headers=headers)
