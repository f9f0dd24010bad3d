"""How much text a cell holds. Excel counts in UTF-16."""

from collections.abc import Iterator

from provibr.archive.json_values import spans_of

LONGEST_CELL = 32_767
# JSON takes at most six bytes for one of those units, so this many are always too long.
_ENOUGH_BYTES = 6 * (LONGEST_CELL + 3)


def bounded_values(line: bytearray) -> Iterator[str]:
    """Each as JSON. Of one that no cell can hold, only enough to show that."""
    for start, end in spans_of(line):
        if end - start > _ENOUGH_BYTES:
            yield line[start : start + _ENOUGH_BYTES].decode(errors="ignore")
        else:
            yield line[start:end].decode()


def is_too_long(text: str) -> bool:
    return len(text) > LONGEST_CELL // 2 and len(_utf16(text)) > 2 * LONGEST_CELL


def beginning(text: str, length: int) -> str:
    return _utf16(text)[: 2 * length].decode("utf-16-le", errors="ignore")


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-le", errors="replace")
