"""Finds the columns of a section whose values only the application can read."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from provibr.archive.json_values import spans_of, text_of
from provibr.catalog.sections import Section
from provibr.formats.unreadable import BEGINNINGS, CHARACTERS, unreadable
from provibr.source.collected import Collected
from provibr.source.stretches import LEAST_BYTES

# Of each end of a section: an application often starts or stops encrypting in a column's life.
_SEARCHED_BYTES = LEAST_BYTES
_MOST_ROWS = 200


def _suspects() -> re.Pattern[bytes]:
    """Grouped by first letter, since the alternatives are tried one by one."""
    as_json = {json.dumps(text)[1:-1] for text in BEGINNINGS}
    groups = (
        f"{re.escape(first)}(?:{'|'.join(re.escape(text[1:]) for text in texts)})"
        for first, texts in groupby(sorted(as_json), lambda text: text[0])
    )
    return re.compile(rf'":(?:"(?:{"|".join(groups)})|\{{"(?:p|h|iv)")'.encode())


_SUSPECT = _suspects()


def unreadable_columns(collected: Collected) -> list[str]:
    section, columns, found = collected.section, [*collected.types], set()
    spool = collected.spools[0]
    # The last stretch may be short.
    for end in _ends(spool.chunks(without=spool.stretches[1:-2])):
        for line in islice(_suspect_lines(end), _MOST_ROWS):
            for column, (start, stop) in zip(columns, spans_of(line), strict=False):
                if column not in found and _SUSPECT.match(line, start - 2):
                    # JSON's escapes make it longer.
                    value = line[start : min(stop, start + 2 * CHARACTERS)].decode(errors="ignore")
                    found.update([column] if unreadable(text_of(value)) else [])
    if isinstance(section, Section):
        found -= section.explained
    return [column for column in columns if column in found]


def _ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each starts with a whole row."""
    first, last, size = b"", deque[bytes](), 0
    for chunk in chunks:
        if len(first) < _SEARCHED_BYTES:
            first += chunk
        last.append(chunk)
        size += len(chunk)
        while size - len(last[0]) >= _SEARCHED_BYTES:
            size -= len(last.popleft())
    yield first
    if (end := b"".join(last)) != first:
        yield end.partition(b"\n")[2]


def _suspect_lines(lines: bytes) -> Iterator[bytes]:
    end = 0
    while suspect := _SUSPECT.search(lines, end):
        start = lines.rfind(b"\n", 0, suspect.start()) + 1
        end = lines.find(b"\n", suspect.start()) + 1 or len(lines)
        yield lines[start:end]
