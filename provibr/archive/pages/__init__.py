"""data/pages/: a page for each section that has rows, and data/search.html to search them all.

A page holds its rows as JSON Lines, and its script makes the list and the records. Writing those
here would mean handling each value in Python, which costs more than the rest of the export.

For another section's rows, a page opens that section's page in a hidden frame and is handed them.
Only a page that knows the archive's pass is, so a script in an attachment cannot do the same.
"""

import base64
import hashlib
import json
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import BinaryIO

from markupsafe import Markup
from pydantic_core import to_json

from provibr.archive.bag import Member
from provibr.archive.columns import columns_of
from provibr.archive.envelope import Envelope, Json
from provibr.archive.member_names import page_path
from provibr.archive.pages.files import file_columns, links_in
from provibr.archive.pages.page import Page, Rows
from provibr.archive.pages.plain_table import MOST_PLAIN_ROWS, plain_rows
from provibr.archive.pages.rows import MOST_BYTES, MOST_ROWS, Newest, whole_lines
from provibr.archive.pages.times import time_column
from provibr.archive.parents import Parents
from provibr.catalog.sections import Section
from provibr.source.collected import Collected
from provibr.source.spool import Spool, Spools
from provibr.source.stretches import Stretch

_SEARCH = "data/search.html"
_HEAD, _ROWS = Markup("<!--head-->"), Markup("<!--rows-->")
_SHARED = {
    "head": _HEAD,
    "rows": _ROWS,
    "most_rows": MOST_ROWS,
    "most_plain_rows": MOST_PLAIN_ROWS,
    "most_bytes": MOST_BYTES,
}
# The rows of a larger page wait compressed, and beyond a spool's memory on the disk.
_SMALL_BYTES = 32_000
# Of the rows that belong to a record, these are what it mainly consists of.
_LINES = re.compile("(?i)(line|item|position|detail|message)s?$")


class Pages:
    """They wait for the last section, since any later one may be a parent or a child."""

    def __init__(
        self,
        render: Callable[..., str],
        parents: Parents,
        scratch: Callable[[], BinaryIO],
        check: Callable[[], None],
    ) -> None:
        self._render, self._parents, self._check = render, parents, check
        self._spools = Spools(scratch)
        self._waiting: dict[str, tuple[Page, Spool | None]] = {}
        self._pass = secrets.token_hex(16)

    def read(self, collected: Collected, described: Json, language: str) -> Page:
        names, columns = list(collected.types), columns_of(collected, language)
        newest, texts = Newest(names), self._texts(collected)
        first = next(texts)
        if time := time_column(columns, newest.lines(first.partition(b"\n")[0])[0]):
            newest.time_place = time["place"]
        for text in chain([first], texts) if collected.kin.referred else ():
            if not self._parents.wants(collected):
                break
            self._parents.note(collected, columns, newest.lines(text), on_page=False)
        for text in self._texts(collected, newest.too_old(collected.spools[0].stretches)):
            newest.add(text)
        rows, section = newest.rows(), collected.section
        if collected.kin.referred:
            self._parents.note(collected, columns, rows.lines.split(b"\n"), on_page=True)
        is_ordered = isinstance(section, Section) and bool(section.order_by)
        return Page(described, names, columns, rows, time, is_ordered, file_columns(collected))

    def keep(self, page: Page) -> None:
        spool = self._spools.take() if len(page.rows.lines) > _SMALL_BYTES else None
        if spool:
            spool.write(page.rows.lines)
            spool.end()
            page.rows.lines = b""
        self._waiting[page.section["name"]] = page, spool

    def members(self, envelope: Envelope, attachments: dict[str, Json]) -> Iterator[Member]:
        names = (section["name"] for section in envelope.sections)
        pages = {name: self._waiting[name][0] for name in names if name in self._waiting}
        entries = {name: page.entry(envelope.language) for name, page in pages.items()}
        children = defaultdict[str, list[Json]](list)
        for name, page in sorted(pages.items(), key=lambda each: not _LINES.search(each[0])):
            for each in page.section["references"]:
                link = {"columns": each["columns"], "to": each["to"]}
                children[each["section"]].append(entries[name] | link)
        for name, page in pages.items():
            if spool := self._waiting.pop(name)[1]:
                page.rows.lines = b"".join(spool.chunks())
                self._spools.give_back(spool)
            # Without them, a value that was left out would look like one that was never there.
            checks = [check for check in envelope.open_checks if check.get("section") == name]
            included = attachments.get(name, {}).get("included", {})
            yield self._member(page, checks, included, entries, children[name])
            page.rows.lines = b""
        if pages:
            layout = _as_data({"pass": self._pass, "sections": [*entries.values()]})
            html = self._render("archive/search.html", **_SHARED, layout=layout)
            yield self._whole(_SEARCH, html)

    def close(self) -> None:
        self._spools.close()

    def _texts(self, collected: Collected, without: Collection[Stretch] = ()) -> Iterator[bytes]:
        def checked() -> Iterator[bytes]:
            for chunk in collected.spools[0].chunks(without):
                self._check()
                yield chunk

        return whole_lines(checked())

    def _member(
        self,
        page: Page,
        checks: list[Json],
        included: dict[str, str],
        entries: dict[str, Json],
        children: list[Json],
    ) -> Member:
        section, rows = page.section, Rows(page, self._parents)
        above = {each["section"] for each in section["references"]}
        layout = {
            **entries[section["name"]],
            "pass": self._pass,
            "names": page.names,
            "columns": page.columns,
            "key": section["key"],
            "time": page.time and page.time["place"],
            "is_ordered": page.is_ordered,
            "shortened": page.rows.shortened,
            "links": links_in(page.rows, page.file_columns, included),
            "parents": rows.parents,
            "above": {name: entries[name] for name in sorted(above & entries.keys())},
            "children": children,
        }
        html = self._render(
            "archive/page.html",
            **_SHARED,
            section=section,
            page=page,
            open_checks=checks,
            plain_rows=plain_rows(page.columns, rows.first(), self._plain_words),
            layout=_as_data(layout),
        )
        return self._whole(page_path(section["name"]), html, page.rows.lines)

    def _whole(self, path: str, html: str, rows: bytes = b"") -> Member:
        """What is long joins a page as bytes: as text, it would be copied several times."""
        start, _, rest = html.encode().partition(_HEAD.encode())
        middle, _, end = rest.partition(_ROWS.encode())
        content = b"".join([start, self._head, middle, _escaped(rows), end])
        return Member(path, len(content), [content])

    @cached_property
    def _words(self) -> dict[str, str]:
        words: dict[str, str] = json.loads(self._render("archive/words.json"))
        return words

    @cached_property
    def _plain_words(self) -> dict[str, str]:
        return {"true": self._words["true"], "false": self._words["false"], "null": ""}

    @cached_property
    def _head(self) -> bytes:
        """Each page has its own script and style, as a phone may open a file without its folder."""
        script = _compact(self._render("archive/page.js"))
        return self._render(
            "archive/head.html",
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            style=Markup(_compact(self._render("archive/page.css"))),
            words=_as_data(self._words),
        ).encode()


@lru_cache(maxsize=4)
def _compact(code: str) -> str:
    lines = (line.strip() for line in code.splitlines())
    return "\n".join(line for line in lines if line and not line.startswith("//"))


def _as_data(value: object) -> Markup:
    return Markup(_escaped(to_json(value)).decode())


def _escaped(json_text: bytes) -> bytes:
    """For a <script> element, which nothing without a < can end."""
    return json_text.replace(b"<", b"\\u003c")
