"""The paths that the values of a section's `attachments` columns hold."""

import json
import re
from collections.abc import Iterable, Iterator

# Some frameworks keep a JSON list in a text column. A file may still be called "[draft].pdf".
_LIST_AS_TEXT = re.compile(r'\s*\[\s*["\[\]n]')


def paths_in(values: Iterable[str]) -> list[str]:
    """Sorted, and each once. A value is JSON: a path, null, or a list of those at any depth."""
    return sorted({path for value in values for path in paths_listed(value)})


def paths_listed(text: str) -> list[str]:
    """Those of one value, in its order."""
    try:
        return list(_paths(json.loads(text, parse_float=str)))
    except (ValueError, RecursionError):
        return [text]


def _paths(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _paths(item)
    elif isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value):
        yield from paths_listed(value) if _LIST_AS_TEXT.match(value) else filter(None, [value])
    elif value not in (None, {}):
        # A number can name a file. Anything else will be reported as missing, and so is not lost.
        yield json.dumps(value)
