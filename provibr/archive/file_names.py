"""The names that people gave their files, from the rows as the archive has them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from provibr.archive.json_values import values_of
from provibr.catalog.sections import Section
from provibr.source.collected import Collected
from provibr.source.paths import paths_listed

# A file whose name comes later than this in its row keeps its stored name.
_LONGEST_LINE = 4_000_000
_LONGEST_NAME = 1000


def given_names(collected: Collected) -> dict[str, str]:
    """By path, or by the key of a content. A file that has several keeps its first."""
    section, places = collected.section, [*collected.types]
    attachments = section.attachments if isinstance(section, Section) else []
    pairs = [(places.index(a.column), places.index(a.name)) for a in attachments if a.name]
    found: dict[str, str] = {}
    for line in _lines(collected.spools[0].chunks()) if pairs else ():
        values = dict(enumerate(values_of(line)))
        for file, name in pairs:
            paths = paths_listed(values.get(file, b"null").decode(errors="replace"))
            names = _names(values.get(name, b"null"))
            for path, given in zip(paths, names, strict=True) if len(paths) == len(names) else ():
                if isinstance(given, str) and given.strip():
                    # A char(n) column pads its value.
                    found.setdefault(path.rstrip(" "), _shortened(given.strip()))
    return found


def _names(value: bytes) -> list[object]:
    with suppress(ValueError, RecursionError):
        parsed = json.loads(value, parse_int=str)
        return parsed if isinstance(parsed, list) else [parsed]
    return []


def _shortened(name: str) -> str:
    """The end says what kind of file it is."""
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 10] + name[-10:]


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    start = b""
    for chunk in chunks:
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield start + end
            start = b""
        if len(start) < _LONGEST_LINE:
            start += rest
