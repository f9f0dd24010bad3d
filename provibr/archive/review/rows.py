"""Strikes in one section's rows, before any page, sheet or name is made from them."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import BinaryIO

from provibr.archive.review.columns import (
    content_of,
    families,
    is_binary,
    marked_columns,
    naming_files,
    texts_of,
)
from provibr.archive.review.files import Renaming, StruckFiles
from provibr.archive.review.held import HeldMember, pass_on
from provibr.archive.review.lines import (
    RawValue,
    RowCutter,
    chunks_of,
    line_ends,
    sifted_rows,
    with_value_in,
)
from provibr.archive.review.sieve import Sieve
from provibr.archive.review.strikes import MARK, Seal, Strikes, with_leaves
from provibr.schema.value_types import Form
from provibr.source.collected import Collected, ColumnType
from provibr.source.encoding import RowWriter, Value, json_keys
from provibr.source.spool import Spools

_MARK = f'"{MARK}"'.encode()
_Row = dict[str, RawValue]


@dataclass(frozen=True)
class Means:
    strikes: Strikes
    sieve: Sieve
    seal: Seal
    files: StruckFiles
    scratch: Callable[[], BinaryIO]
    check: Callable[[], None]


class StruckSection:
    def __init__(self, held: Collected, members: list[HeldMember], means: Means) -> None:
        """`members` are the held section's spools."""
        self._members = members
        self._held, self._means, self._spools = held, means, Spools(means.scratch)
        self._files = naming_files(held)
        self._marked = marked_columns(held) if means.strikes.name_items else []
        self._families = [family for family in families(held) if len(family) > 1]
        self._renamings = {
            column: means.files.inside if is_inside else means.files.attached
            for column, is_inside in self._files.items()
        }
        self._binary = [
            name
            for name, type_ in held.types.items()
            if is_binary(type_) and name not in self._renamings
        ]
        # By column and reason.
        self.marks = Counter[tuple[str, str]]()

    def close(self) -> None:
        self._spools.close()

    def collected(self) -> Collected:
        """With new spools only if something is struck in it."""
        held, changes = self._held, self._changed_rows()
        if held.attachment_paths is not None:
            held = replace(held, attachment_paths=self._means.files.paths(held.attachment_paths))
        if not (first := next(changes, None)):
            return held
        spools = [self._spools.take() for _ in held.spools]
        writer, done = RowWriter(held.types, spools), 0
        old = [RowCutter(each.blocks(), is_csv=bool(n)) for n, each in enumerate(self._members)]
        for csv in old[1:]:
            deque(csv.take(1), 0)
        for number, row in chain([first], changes):
            for rows, spool in zip(old, spools, strict=True):
                pass_on(rows.take(number - done), spool)
                deque(rows.take(1), 0)
            writer.write(_as_value(row[name], type_) for name, type_ in held.types.items())
            writer.flush()
            done = number + 1
        for rows, spool in zip(old, spools, strict=True):
            pass_on(rows.rest(), spool)
            spool.end()
        # A number or a date with a mark in it is a string.
        types = held.types | {
            name: held.types[name]._replace(table_schema="any")
            for name, _ in self.marks
            if held.types[name].table_schema != "string"
        }
        return replace(held, spools=spools, types=types)

    def _changed_rows(self) -> Iterator[tuple[int, _Row]]:
        means, names = self._means, list(self._held.types)
        if not means.strikes.all:
            return
        renamed = [column for column, renamings in self._renamings.items() if renamings]
        with_value = with_value_in({*self._marked, *self._binary, *renamed})

        # A column's name stays, and would have every row looked at.
        keys = [key for key in map(str.encode, json_keys(names)) if means.sieve.has_letters_in(key)]

        def sieve(lines: bytes) -> set[int]:
            means.check()
            return means.sieve.suspects(_without(keys, lines)) | with_value(lines)

        chunks = self._held.spools[0].chunks()
        for number, values in sifted_rows(chunks, sieve, means.scratch):
            row, struck = dict(zip(names, values, strict=True)), dict[str, Counter[str]]()
            short = (value if isinstance(value, bytes) else b"" for value in values)
            suspects = means.sieve.suspects(b"\n".join(short))
            for place, (name, value) in enumerate(row.items()):
                row[name] = self._struck(name, value, reasons := Counter[str](), place in suspects)
                if reasons:
                    struck[name] = reasons
            if struck:
                self._strike_kin(row, struck)
                self.marks.update({(c, r): n for c in struck for r, n in struck[c].items()})
                yield number, row

    def _struck(
        self, name: str, value: RawValue, reasons: Counter[str], is_suspect: bool
    ) -> RawValue:
        strikes = self._means.strikes
        if value == b"null":
            return value
        if name in self._files:
            text = _renamed(b"".join(chunks_of(value)).decode(), self._renamings[name], reasons)
            # What stands for a file in the database is a number or a hash, and says nothing.
            text = text if self._files[name] else strikes.in_json(text, None, reasons)
            return text.encode(errors="backslashreplace")
        item = self._means.seal.name(chunks_of(value)) if name in self._marked else None
        if not isinstance(value, bytes) or name in self._binary:
            content = content_of(value, self._held.types[name])
            if not (strike := strikes.withheld.get(item) or strikes.in_file(content)):
                return value
            reasons[strike.reason] += 1
            return _MARK
        if not (is_suspect or strikes.name_item(item)):
            return value
        return strikes.in_json(value.decode(), item, reasons).encode(errors="backslashreplace")

    def _strike_kin(self, row: _Row, struck: dict[str, Counter[str]]) -> None:
        """A stored value and the one shown for it say the same, in forms that may share no text."""
        for family in self._families:
            if reasons := {reason for name in family for reason in struck.get(name, ())}:
                for name in family:
                    if name not in struck and row[name] != b"null":
                        row[name], struck[name] = _MARK, Counter(reasons)


def _without(keys: list[bytes], lines: bytes) -> bytes:
    """A key that is also inside a value is data there, so it is left in."""
    for key in keys:
        if lines.count(key) == line_ends(lines) + 1:
            lines = lines.replace(key, b",")
    return lines


def _renamed(value: str, renamings: Mapping[str, Renaming], reasons: Counter[str]) -> str:
    def new_name(name: str) -> str | None:
        if renaming := renamings.get(name) or renamings.get(name.rstrip(" ")):
            reasons.update(renaming.reasons)
            return renaming.name
        # A list of paths may be kept as text.
        if name.lstrip().startswith("[") and (new := _renamed(name, renamings, reasons)) != name:
            return new
        return None

    return with_leaves(value, new_name) if renamings else value


def _as_value(value: RawValue, type_: ColumnType) -> Value:
    """From its JSON, which gives the CSV what the source's own text gave it."""
    if value == b"null":
        return None
    start, is_struck = (
        next(iter(chunks_of(value)))[:1],
        isinstance(value, bytes) and MARK.encode() in value,
    )
    if type_.form is Form.UUID and not is_struck:
        return Form.UUID, (text.strip('"') for text in texts_of(value))
    if type_.form in (Form.JSON, Form.JSONB) or (not type_.form and start in b"[{"):
        return Form.JSON, texts_of(value)
    is_bare = not is_struck if type_.form is Form.BARE else not type_.form and start != b'"'
    return Form.BARE if is_bare else Form.OTHER, texts_of(value)
