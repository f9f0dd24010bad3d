"""data/pages/: a page for each section that has rows.

A page holds its rows as JSON Lines, and its script makes the table. Writing the table here would
mean handling each value in Python, which costs more than the rest of the export.
"""

import base64
import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from isal import isal_zlib
from markupsafe import Markup

from provibr.archive.bag import Member
from provibr.archive.envelope import Json
from provibr.archive.member_names import page_path
from provibr.archive.pages.columns import Column, columns_of
from provibr.archive.pages.files import file_columns, links_in
from provibr.archive.pages.rows import MOST_BYTES, MOST_ROWS, FirstRows, first_rows
from provibr.source.collected import Collected

# README.html asks to be unpacked, unless it finds this beside it.
UNPACKED = ("data/pages/unpacked.css", "#unpack { display: none; }\n")
_ROWS = Markup("<!--rows-->")
# More than anyone would read without the table.
_READABLE_BYTES = 100_000


@dataclass
class Page:
    section: Json
    columns: list[Column]
    rows: FirstRows
    file_columns: dict[int, bool]
    # Without them, a value that was left out would look like one that was never there.
    open_checks: list[Json]

    @classmethod
    def of(cls, collected: Collected, described: Json, checks: list[Json], language: str) -> "Page":
        rows = first_rows(collected.spools[0].chunks(), list(collected.types))
        own = [check for check in checks if check.get("section") == collected.name]
        return cls(described, columns_of(collected, language), rows, file_columns(collected), own)


class Pages:
    def __init__(self, render: Callable[..., str]) -> None:
        self._render = render
        self._waiting: list[Page] = []

    def members(self, page: Page) -> Iterator[Member]:
        """A page that links to files waits until they have their names."""
        if page.rows.count and page.file_columns:
            packed = replace(page.rows, lines=isal_zlib.compress(page.rows.lines, 1))
            self._waiting.append(replace(page, rows=packed))
        elif page.rows.count:
            yield self._member(page, {})

    def remaining(self, attachments: dict[str, Json]) -> Iterator[Member]:
        while self._waiting:
            page = self._waiting.pop(0)
            page.rows.lines = isal_zlib.decompress(page.rows.lines)
            files = attachments.get(page.section["name"], {})
            yield self._member(page, files.get("included", {}))
        yield Member.of(*UNPACKED)

    def _member(self, page: Page, included: dict[str, str]) -> Member:
        rows = page.rows
        html = self._render(
            "archive/page.html",
            **self._shared,
            section=page.section,
            open_checks=page.open_checks,
            columns=page.columns,
            described=[column for column in page.columns if "description" in column],
            shown=rows.count,
            shortened=rows.shortened,
            links=links_in(rows, page.file_columns, included),
        )
        before, after = html.encode().split(_ROWS.encode())
        content = before + _as_html(rows.lines) + after
        return Member(page_path(page.section["name"]), len(content), [content])

    @cached_property
    def _shared(self) -> Json:
        """Each page has its own script and style, as a phone may open a file without its folder."""
        script = self._render("archive/page.js")
        return {
            "script": Markup(script),
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "style": Markup(self._render("archive/page.css")),
            "rows": Markup(self._render("archive/rows.html", marker=_ROWS)),
            "most_rows": MOST_ROWS,
            "most_bytes": MOST_BYTES,
        }


def _as_html(lines: bytes) -> bytes:
    text = lines.replace(b"&", b"&amp;").replace(b"<", b"&lt;")
    if len(text) > _READABLE_BYTES:
        return text
    # A value on each line, for a reader without scripts. The script does not see a <br>.
    return text.replace(b',"', b',<br>"').replace(b"\n", b"<br>\n")
