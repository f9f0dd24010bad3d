"""What one section's page holds, and how it leads to the rows of other sections."""

from dataclasses import dataclass
from functools import cached_property

from provibr.archive.columns import Column
from provibr.archive.envelope import Json
from provibr.archive.json_values import column_of, columns_in, encoded
from provibr.archive.member_names import page_path
from provibr.archive.pages.plain_table import MOST_PLAIN_ROWS
from provibr.archive.pages.rows import PageRows
from provibr.archive.parents import Parents, key_of
from provibr.render import localise


@dataclass
class Page:
    section: Json
    # The exported columns, by place.
    names: list[str]
    columns: list[Column]
    rows: PageRows
    time: Column | None
    # Whether the catalog gives its rows an order.
    is_ordered: bool
    file_columns: dict[int, bool]

    def entry(self, language: str) -> Json:
        """How another page finds this one."""
        name = self.section["name"]
        title = localise(self.section["title"], language)
        return {"name": name, "title": title, "href": page_path(name).removeprefix("data/pages/")}


class Rows:
    """A page's rows, while it is written."""

    def __init__(self, page: Page, parents: Parents) -> None:
        self._page, self._parents = page, parents
        self._lines = page.rows.lines.split(b"\n")

    @cached_property
    def parents(self) -> dict[int, dict[str, tuple[str, str]]]:
        """By a column's place and then by its key: the parent's section and label."""
        found: dict[int, dict[str, tuple[str, str]]] = {}
        for column in self._page.columns:
            for reference in column.get("references", ()):
                places, row = reference["places"], ["null"] * len(self._page.names)
                for each in {*zip(*(self._column(self._lines, n) for n in places), strict=True)}:
                    own = [value.decode() for value in each]
                    for place, value in zip(places, own, strict=True):
                        row[place] = value
                    if (key := key_of(own)) and (parent := self._parents.find(column, row)):
                        found.setdefault(column["place"], {})[key] = parent
        return found

    def first(self) -> list[list[str]]:
        """The values with which the list begins, as JSON and by place, with parents' labels."""
        page, lines = self._page, self._lines
        if page.time and not page.is_ordered:
            dates = self._column(lines, page.time["place"])
            if b"null" in dates:
                dates = [date.replace(b"null", b"") for date in dates]
            order = sorted(range(len(lines)), key=dates.__getitem__, reverse=True)
            lines = [lines[n] for n in order[:MOST_PLAIN_ROWS]]
        stored = columns_in(lines[:MOST_PLAIN_ROWS], len(page.names))
        shown = list(stored)
        for column in page.columns:
            if any(label for _, label in self.parents.get(column["place"], {}).values()):
                found = (self._parents.find(column, row) for row in zip(*stored, strict=True))
                shown[column["place"]] = [
                    encoded(parent.label).decode() if parent and parent.label else value
                    for parent, value in zip(found, stored[column["place"]], strict=True)
                ]
        return shown

    def _column(self, lines: list[bytes], place: int) -> list[bytes]:
        return column_of(lines, self._page.names[place], place)
