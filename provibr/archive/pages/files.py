"""Links from a page's cells to the files that they name."""

import re
from collections.abc import Mapping
from typing import NotRequired, TypedDict
from urllib.parse import quote

from provibr.archive.json_values import values_of
from provibr.archive.member_names import DIRECTION_MARKS
from provibr.archive.pages.rows import PageRows
from provibr.catalog.sections import Section
from provibr.source.collected import Collected, large_object_name
from provibr.source.paths import paths_in

# The reader's browser decodes these, in its sandbox. An SVG file is a document, and is not shown.
_PICTURES = {".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".webp"}
# A browser runs the scripts in these. Between local files, no kind of link can stop that.
_WEB_PAGES = {
    *(".ehtml", ".htm", ".html", ".mht", ".mhtml", ".shtm", ".shtml", ".svg", ".svgz"),
    *(".xbl", ".xht", ".xhtm", ".xhtml", ".xml", ".xsl", ".xslt"),
}
# A list of short paths would otherwise grow to many times its size.
MOST_LINKS = 10_000


class Link(TypedDict):
    name: str
    # From the page's folder. A file that is not in the archive has none.
    href: NotRequired[str]
    is_picture: NotRequired[bool]
    is_web_page: NotRequired[bool]


def file_columns(collected: Collected) -> dict[int, bool]:
    """By place, whether the column holds the numbers of large objects and not paths."""
    section = collected.section
    paths = [each.column for each in section.attachments] if isinstance(section, Section) else []
    return {
        place: name not in paths
        for place, (name, type_) in enumerate(collected.types.items())
        if name in paths or type_.numbers_large_objects
    }


def links_in(
    rows: PageRows, columns: dict[int, bool], included: Mapping[str, str]
) -> dict[str, list[Link]]:
    """By "row,place". Past the bound, and in a shortened value, paths stay text."""
    links, room = dict[str, list[Link]](), MOST_LINKS
    for row, line in enumerate(rows.lines.split(b"\n") if columns else ()):
        for place, value in enumerate(values_of(line)):
            if place not in columns or place in rows.shortened.get(row, ()):
                continue
            names = paths_in([value.decode()])
            if columns[place]:
                names = [large_object_name(number) for number in names if number != "0"]
            if (room := room - len(names)) < 0:
                return links
            if names:
                links[f"{row},{place}"] = [_link(name, included) for name in names]
    return links


def _link(name: str, included: Mapping[str, str]) -> Link:
    # A char(n) column pads its value, and the padding is no part of the path.
    if not (member := included.get(name) or included.get(name.rstrip(" "))):
        return Link(name=re.sub(DIRECTION_MARKS, "_", name))
    # The file's own name says more than the place where it was stored.
    shown = name if member.startswith("data/large-objects/") else member.rpartition("/")[2]
    href = "../" + quote(member.removeprefix("data/"))
    suffix = "." + member.rpartition(".")[2].lower()
    return Link(
        name=shown, href=href, is_picture=suffix in _PICTURES, is_web_page=suffix in _WEB_PAGES
    )
