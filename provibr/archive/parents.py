"""Which section holds the row that a child refers to, and what people call that row."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from provibr.archive.columns import Column
from provibr.archive.json_values import column_of, text_of
from provibr.source.collected import Collected

# From the start of one section, and from all. The rows on a section's page have room of their own.
MOST_OF_A_SECTION = 25_000
_MOST = 75_000
_LABEL_CHARACTERS = 100
_KEY_CHARACTERS = 200


class Parent(NamedTuple):
    section: str
    # Empty if the row has none, or is not among those that were looked at.
    label: str


def key_of(values: Sequence[str]) -> str | None:
    """From values as JSON, so that 7 and "7" are one. rows.js has the same rule."""
    key = "\n".join([value[1:-1] if value[:1] == '"' else value for value in values])
    # Two keys that are struck out or shortened would look alike.
    is_unknown = "null" in values or "█" in key or "…" in key or len(key) > _KEY_CHARACTERS
    return None if is_unknown else key


class Parents:
    def __init__(self) -> None:
        # By section and its columns, then by their values. None if several rows have those.
        self._labels: dict[tuple[str, ...], dict[str, str | None]] = {}
        self._partly_known: set[str] = set()
        self._noted = Counter[str]()
        self._noted_on_pages = 0

    def wants(self, section: Collected) -> bool:
        """Whether to note its next rows."""
        if not section.kin.referred:
            return False
        if self._noted[section.name] >= MOST_OF_A_SECTION or self._noted.total() >= _MOST:
            self._partly_known.add(section.name)
        return section.name not in self._partly_known

    def note(
        self, section: Collected, columns: list[Column], lines: list[bytes], *, on_page: bool
    ) -> None:
        """Takes a section's rows as they pass, and then those of its page."""
        if not on_page:
            self._noted[section.name] += len(lines)
        elif section.name in self._partly_known and self._noted_on_pages < _MOST:
            self._noted_on_pages += len(lines)
        else:
            return
        for to in section.kin.referred:
            labels = self._labels.setdefault((section.name, *to), {})
            keys = map(key_of, zip(*(_values(section, lines, name) for name in to), strict=True))
            for key, label in zip(keys, _labels(section, columns[0], lines), strict=True):
                if key is not None:
                    labels[key] = label if labels.get(key, label) == label else None

    def find(self, column: Column, values: Sequence[str] | Sequence[bytes]) -> Parent | None:
        """`values` are a row's, as JSON and by place. Ask once every section has been read."""
        perhaps = None
        for reference in column.get("references", ()):
            own = [values[place] for place in reference["places"]]
            key = key_of([each if isinstance(each, str) else each.decode() for each in own])
            section = reference["section"]
            labels = self._labels.get((section, *reference["to"]), {})
            if key is not None and (label := labels.get(key)) is not None:
                # The catalog asked for a look-up, so that stays.
                return Parent(section, "" if "stored_place" in column else label)
            if key is not None and key not in labels and section in self._partly_known:
                perhaps = perhaps or Parent(section, "")
        return perhaps


def _values(section: Collected, lines: list[bytes], name: str) -> list[str]:
    return [each.decode() for each in column_of(lines, name, [*section.types].index(name))]


def _labels(section: Collected, first: Column, lines: list[bytes]) -> list[str]:
    if "is_label" not in first:
        return [""] * len(lines)
    values = _values(section, lines, [*section.types][first["place"]])
    texts = ("" if value == "null" else text_of(value) for value in values)
    cut = (t if len(t) <= _LABEL_CHARACTERS else t[:_LABEL_CHARACTERS] + "…" for t in texts)
    return [text.encode(errors="replace").decode() for text in cut]
