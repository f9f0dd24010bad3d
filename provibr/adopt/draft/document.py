"""Edits a catalog's text one statement at a time, so that all else stays as it was typed.

tomlkit changes a statement that has a layout of its own. On a whole catalog it takes seconds.
"""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

import tomlkit

# The keys that lead to a value.
Place = tuple[str, ...]

_WIDTH = 100
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_MULTILINE = r'"""(?:[^\\]|\\.)*?"{3,5}' + r"|'''.*?'{3,5}"
_TOKEN = re.compile(rf"{_MULTILINE}|{_STRING}|#[^\n]*|[][{{}}\n]", re.DOTALL)
_KEY = re.compile(rf"[\w-]+|{_STRING}")
_START = re.compile(rf"\s*(\[*)\s*((?:(?:{_KEY.pattern})[ \t.]*)*)")


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, date):
        return value.isoformat()
    text = json.dumps(value, ensure_ascii=False)
    if "\\" in text and "'" not in value and value.isprintable():
        return f"'{value}'"
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def _line(key: str | Place, value: Any) -> str:
    start = f"{'.'.join(map(_key, [key] if isinstance(key, str) else key))} = "
    if not isinstance(value, list) or len(start + _value(value)) <= _WIDTH:
        return f"{start}{_value(value)}\n"
    first, *others = (f"{_value(item)}," for item in value)
    lines = [f"{start}[{first}"]
    for item in others:
        if len(lines[-1]) + len(item) >= _WIDTH:
            lines.append(" ")
        lines[-1] += f" {item}"
    return "\n".join(lines).removesuffix(",") + "]\n"


def _at(tree: Any, place: Place) -> Any:
    for name in place:
        tree = tree.get(name) if isinstance(tree, dict) else None
    return tree


@dataclass(eq=False)
class _Statement:
    text: str
    # Empty for a comment or a blank line.
    place: Place = ()
    # How much of `place` its header gives.
    depth: int = 0

    @property
    def key(self) -> Place:
        return self.place[self.depth :]


def _statements(text: str) -> Iterator[_Statement]:
    header: Place = ()
    start = nesting = 0
    for token in _TOKEN.finditer(text):
        nesting += (token[0] in "[{") - (token[0] in "]}")
        if token[0] == "\n" and not nesting:
            line, start = text[start : token.end()], token.end()
            brackets, keys = _START.findall(line)[0]
            place = tuple(
                tomllib.loads(f"k = {key}")["k"] if key[0] in "\"'" else key
                for key in _KEY.findall(keys)
            )
            if brackets:
                header, place = place, ()
            yield _Statement(line, header + place if brackets or place else (), len(header))


class Document:
    def __init__(self, text: str) -> None:
        """`text` is valid TOML."""
        self._all = list(_statements(text if text.endswith("\n") or not text else text + "\n"))
        # By the first two keys, as an answer may change hundreds of entries.
        self._entries: dict[Place, list[_Statement]] = defaultdict(list)
        self._index(self._all)

    def _index(self, statements: list[_Statement]) -> None:
        for statement in statements:
            self._entries[statement.place[:2]].append(statement)

    def __str__(self) -> str:
        return "".join(statement.text for statement in self._all)

    def add(self, entry: Place, values: Mapping[Any, Any]) -> None:
        """A new entry, after the last of its sort. A place of one key is an [[entry]]."""
        header = f"[{'.'.join(map(_key, entry))}]"
        lines = [header + "\n" if entry[1:] else f"[{header}]\n"]
        lines += [_line(key, value) for key, value in values.items() if value]
        at = len(self._all)
        while at and not (self._all[at - 1].place[:1] == entry[:1] and self._all[at - 1].depth):
            at -= 1
        added = list(_statements("\n" * bool(self._all) + "".join(lines)))
        self._index(added)
        self._all[at or len(self._all) : at or len(self._all)] = added

    def _holder(self, place: Place) -> _Statement | None:
        near = (*self._entries[place[:1]], *self._entries[place[:2]])
        return next((s for s in near if s.key and place[: len(s.place)] == s.place), None)

    def get(self, place: Place) -> Any:
        holder = self._holder(place)
        return _at(tomllib.loads(holder.text), place[holder.depth :]) if holder else None

    def put(self, place: Place, value: Any) -> None:
        """Sets a key of an entry that exists. A value that is empty removes the key."""
        holder, entry = self._holder(place), self._entries[place[:2]]

        def nearness(statement: _Statement) -> int:
            shared = max(n for n in range(len(place)) if statement.place[:n] == place[:n])
            return shared if shared >= statement.depth else 0

        if holder and (value or holder.place != place):
            self._change(holder, place[holder.depth :], value)
        elif value:
            last = max(reversed(entry), key=nearness)
            entry.append(_Statement(_line(place[last.depth :], value), place, last.depth))
            self._all.insert(self._all.index(last) + 1, entry[-1])
        else:
            for statement in [each for each in entry if each.place[: len(place)] == place]:
                entry.remove(statement)
                self._all.remove(statement)

    def _change(self, holder: _Statement, place: Place, value: Any) -> None:
        if holder.text == _line(place, old := _at(tomllib.loads(holder.text), place) or ""):
            holder.text = _line(place, value)
            return
        table: Any = (parsed := tomlkit.parse(holder.text))
        for name in place[:-1]:
            table = table[name] if name in table else table.setdefault(name, tomlkit.inline_table())
        if not value:
            table.pop(place[-1], None)
        elif isinstance(old, list) and isinstance(value, list):
            for number in reversed([n for n, item in enumerate(old) if item not in value]):
                del table[place[-1]][number]
            table[place[-1]].extend(tomlkit.value(_value(v)) for v in value if v not in old)
        else:
            table[place[-1]] = tomlkit.value(_value(value))
        holder.text = tomlkit.dumps(parsed)

    def items(self, place: Place) -> list[Any]:
        """The value as a list, where the catalog takes one or more."""
        value = self.get(place) or []
        return value if isinstance(value, list) else [value]

    def extend(self, place: Place, items: Iterable[Any]) -> None:
        old = self.items(place)
        if new := [item for item in items if item not in old]:
            self.put(place, old + new)

    def discard(self, place: Place, item: Any) -> None:
        if item in (old := self.items(place)):
            self.put(place, [other for other in old if other != item])
