"""What the sources handed to the archive, but for the content, which the held archive has.

From this record and that content, the release gives the archive the same again.
"""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from functools import cache
from typing import Any, Literal, get_type_hints

from pydantic import TypeAdapter

from provibr.archive.envelope import Json
from provibr.archive.review.marked import Marked
from provibr.source.collected import Collected, LargeObject, Origin, Reading, Undecided
from provibr.source.sources import AllSources
from provibr.source.stretches import Stretch
from provibr.source.subject import FoundSubject
from provibr.store.uploads import Found, Upload, Uploads


@dataclass
class FileRecord:
    # A large object's fields, or an upload's name.
    facts: Json
    # The held archive's manifest leads from this to the content. None if there was none.
    sha256: str | None = None


@dataclass
class SectionRecord:
    withheld: list[str]
    facts: Json
    spools: list[str]
    # By spool.
    stretches: dict[str, list[Stretch]] = field(default_factory=dict)


@dataclass
class OriginRecord:
    name: str
    kind: Literal["database", "fetch"]
    title: str | dict[str, str] | None
    sections: list[str]

    @classmethod
    def of(cls, origin: Origin) -> "OriginRecord":
        return cls(origin.name, origin.kind, origin.title, list(origin.sections))


@dataclass
class ReadingRecord:
    origin: OriginRecord
    at: datetime
    is_behind: bool
    undecided: list[Undecided]
    outside_snapshot: list[str]
    sections: list[SectionRecord] = field(default_factory=list)
    large_objects: list[FileRecord] = field(default_factory=list)


@dataclass
class Record:
    # The file's text. By the time of the release, the file may say something else.
    catalog: str
    subject: FoundSubject
    language: str
    row_cap: int | None
    csv: bool
    readings: list[ReadingRecord] = field(default_factory=list)
    down: list[tuple[OriginRecord, str]] = field(default_factory=list)
    uploads: dict[str, FileRecord | Literal["missing", "outside"]] = field(default_factory=dict)


@cache
def adapter(type_: Any) -> TypeAdapter[Any]:
    return TypeAdapter(type_)


@cache
def section_facts() -> dict[str, TypeAdapter[Any]]:
    """Whatever a section knows beside its rows, so that a new field is recorded unasked."""
    hints = get_type_hints(Collected)
    names = {each.name for each in fields(Collected)} - {"section", "spools"}
    return {name: adapter(hints[name]) for name in names}


class Recorder:
    """Stands between the sources and the archive, and changes nothing."""

    def __init__(
        self, sources: AllSources, uploads: Uploads | None, record: Record, marked: Marked
    ) -> None:
        self._sources, self._record, self.marked = sources, record, marked
        self.down = sources.down
        self.uploads = uploads and _RecordedUploads(uploads, record, marked)

    def readings(self) -> Generator[tuple[Origin, Reading], None, None]:
        with closing(self._sources.readings()) as readings:
            for origin, reading in readings:
                recorded = _RecordedReading(origin, reading, self.marked)
                self._record.readings.append(recorded.record)
                yield origin, recorded

    def text(self) -> bytes:
        down = [(OriginRecord.of(each.origin), each.cause) for each in self.down.values()]
        return adapter(Record).dump_json(replace(self._record, down=down))


class _RecordedReading:
    def __init__(self, origin: Origin, reading: Reading, marked: Marked) -> None:
        self._reading, self._marked = reading, marked
        self.at, self.is_behind = reading.at, reading.is_behind
        self.undecided, self.outside_snapshot = reading.undecided, reading.outside_snapshot
        self.record = ReadingRecord(
            OriginRecord.of(origin), self.at, self.is_behind, self.undecided, self.outside_snapshot
        )

    def sections(self) -> Generator[Collected, None, None]:
        with closing(self._reading.sections()) as sections:
            for section in sections:
                self._marked.read(section)
                facts = {
                    name: each.dump_python(getattr(section, name), mode="json")
                    for name, each in section_facts().items()
                }
                spools = [spool.sha256 for spool in section.spools]
                stretches = {spool.sha256: [*spool.stretches] for spool in section.spools}
                withheld = sorted(section.section.withheld)
                self.record.sections.append(SectionRecord(withheld, facts, spools, stretches))
                yield section

    def large_objects(self) -> Iterator[LargeObject]:
        for found in self._reading.large_objects():
            self.record.large_objects.append(
                file := FileRecord(found._replace(chunks=[])._asdict())
            )
            chunks = self._marked.passing(found.in_rows, found.chunks)
            yield found._replace(chunks=_hashed(file, chunks))


class _RecordedUploads:
    def __init__(self, uploads: Uploads, record: Record, marked: Marked) -> None:
        self._uploads, self._record, self._marked = uploads, record, marked
        self.at_once, self.remedy = uploads.at_once, uploads.remedy

    def check(self) -> None:
        self._uploads.check()

    def open(self, path: str) -> Found:
        found = self._uploads.open(path)
        if not isinstance(found, Upload):
            self._record.uploads[path] = found
            return found
        self._record.uploads[path] = file = FileRecord({"name": str(found.name)})
        return replace(found, chunks=_hashed(file, self._marked.passing(path, found.chunks)))


def _hashed(file: FileRecord, chunks: Iterable[bytes]) -> Iterator[bytes]:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
        yield chunk
    file.sha256 = digest.hexdigest()
