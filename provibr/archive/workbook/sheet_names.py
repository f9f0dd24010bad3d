"""A name for each sheet that Excel accepts."""

import re
from itertools import count

from provibr.archive.workbook.lengths import beginning

_LONGEST = 31
_FORBIDDEN = re.compile(r"[\[\]:*?/\\]|_(?=x[0-9a-fA-F]{4}_)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
# Excel keeps this name for its list of changes, in the language that it runs in.
_RESERVED = ("History", "Historique", "Cronologia", "Журнал")


class SheetNames:
    def __init__(self) -> None:
        self._taken = set(map(_compared, _RESERVED))

    def claim(self, title: str) -> str:
        words = one_line(_FORBIDDEN.sub(" ", title)).strip("' ") or "_"
        for number in count(1):
            end = f" ({number})" if number > 1 else ""
            name = beginning(words, _LONGEST - len(end)).rstrip("' ") + end
            if _compared(name) not in self._taken:
                break
        self._taken.add(_compared(name))
        return name


def one_line(title: str) -> str:
    """The library escapes control characters in a cell, but not in a name or a link."""
    return " ".join(_UNPRINTABLE.sub(" ", title).split())


def _compared(name: str) -> str:
    return name.upper().casefold()
