"""Writes a ZIP of members that are deflated already, without seeking.

Sections are compressed while they are read, and neither zipfile nor stream-zip takes such data.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Protocol

from provibr.formats.zip_framing import IN_ZIP64, Frame, ending


class Measures(Protocol):
    """Of the content before it was deflated."""

    @property
    def size(self) -> int: ...

    @property
    def crc32(self) -> int: ...


class ZipWriter:
    def __init__(self, at: datetime) -> None:
        self._time = at.timetuple()[:6], int(at.timestamp())
        self._directory: list[bytes] = []
        self._offset = 0

    def member(
        self, path: str, expected_size: int, deflated: Iterable[bytes], content: Measures
    ) -> Iterator[bytes]:
        """`content` is asked only after the last of `deflated`."""
        frame = Frame(path.encode(), *self._time, is_large=expected_size > IN_ZIP64)
        yield (header := frame.header())
        packed = 0
        for chunk in deflated:
            packed += len(chunk)
            yield chunk
        yield (descriptor := frame.descriptor(content.crc32, packed, content.size))
        self._directory.append(frame.entry(content.crc32, packed, content.size, self._offset))
        self._offset += len(header) + packed + len(descriptor)

    def end(self) -> Iterator[bytes]:
        yield from self._directory
        yield ending(len(self._directory), sum(map(len, self._directory)), self._offset)
