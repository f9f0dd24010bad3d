"""A catalog's text, cut at its headers. Unlike a TOML parser, this sees commented entries too."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from provibr.catalog.names import TableName
from provibr.config.settings import MAIN

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_KEY = rf"(?:[\w-]+|{_STRING})"
_MULTILINE = r'"""(?:[^\\]|\\.)*?"{3,5}' + r"|'''.*?'{3,5}"
_HEADER = rf"^(?P<hashes>[ \t#]*)(?P<header>\[ *{_KEY}(?: *\. *{_KEY})* *\])[ \t]*(?=#|$)"
# Strings and comments are matched only to step over what is inside them.
_SKIPPED = rf"{_MULTILINE}|{_STRING}|#[^\n]*"
_FLAGS = re.MULTILINE | re.DOTALL


def _parse(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    return {}


@dataclass
class Block:
    text: str
    place: tuple[str, ...] = ()
    is_live: bool = True

    @property
    def _uncommented(self) -> str:
        return re.sub(r"(?m)^[ \t]*(#(?!#)[ \t]*)*", "", self.text)

    @property
    def source(self) -> str:
        line = re.search(rf"^source *= *{_STRING}", self._uncommented, re.MULTILINE)
        return str(_parse(line[0]).get("source", MAIN)).lower() if line else MAIN

    @property
    def tables(self) -> list[TableName]:
        """The tables that a section or an exclusion is about."""
        text = self._uncommented
        line = re.search(rf"^table *= *{_STRING}", text, re.MULTILINE)
        group = re.search(rf"^tables *= *\[(?:{_STRING}|#[^\n]*\n|[\s,])*\]", text, re.MULTILINE)
        with suppress(ValueError, KeyError, IndexError):
            if self.place[0] == "exclude":
                names = _parse(group[0])["tables"] if group else [self.place[1]]
                return [TableName.parse(name) for name in names]
            if self.place[0] == "section" and line:
                return [TableName.parse(_parse(line[0])["table"])]
        return []

    def _commented(self, pattern: str) -> set[str]:
        found = re.findall(pattern, self.text, re.MULTILINE)
        return {name for spelled in found for name in _parse(f"{spelled} = 0")}

    def suggested_columns(self) -> set[str]:
        listed = self._commented(rf"({_STRING})(?=[ \t]*(?:,|\]|#|$))")
        return listed | self._commented(rf"^[ \t#]*(?:omit|mask)\.({_KEY})")

    def suggested_kinds(self) -> set[str]:
        return self._commented(rf"^[ \t#]*(?:rows|skip)\.({_KEY})")

    def extend(self, items: list[str], lines: list[str]) -> bool:
        """Adds items to the end of `columns` and lines after it. False if it has no such list."""
        start = r"""^[ \t]*["']?(?P<columns>columns)["']? *= *\["""
        tokens = re.finditer(rf"{start}|{_SKIPPED}|[],]", self.text, _FLAGS)
        if not any(token["columns"] for token in tokens):
            return False
        last = None
        for token in tokens:
            if token[0] == "]":
                break
            if not token[0].startswith("#"):
                last = token
        head, tail = self.text[: token.start()], self.text[token.start() :]
        if items:
            if last and last[0] != ",":
                head = f"{head[: last.end()]},{head[last.end() :]}"
            head = head.rstrip() + "\n" + "".join(f"{item}\n" for item in items)
        closing, _, rest = tail.partition("\n")
        self.text = head + "".join(f"{line}\n" for line in [closing, *lines]) + rest
        return True


def split(text: str) -> list[Block]:
    """Joined again, the blocks' texts are the catalog."""
    blocks, start = [Block("")], 0
    for match in re.finditer(f"{_HEADER}|{_SKIPPED}", text, _FLAGS):
        if match["header"] and (level := _parse(match["header"])):
            place: list[str] = []
            while level:
                ((name, level),) = level.items()
                place.append(name)
            blocks[-1].text, start = text[start : match.start()], match.start()
            blocks.append(Block("", tuple(place), "#" not in match["hashes"]))
    blocks[-1].text = text[start:]
    return blocks
