"""The held archive as the source of the released one. No database and no upload is read."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from provibr.archive.envelope import Json
from provibr.archive.review.dossier import Dossier
from provibr.archive.review.files import StruckFiles
from provibr.archive.review.held import HeldArchive
from provibr.archive.review.record import (
    OriginRecord,
    ReadingRecord,
    Record,
    SectionRecord,
    adapter,
    section_facts,
)
from provibr.archive.review.rows import Means, StruckSection
from provibr.archive.review.strikes import Strikes, marked
from provibr.catalog.load import parse_catalog
from provibr.source.collected import Collected, LargeObject, Origin, Reading, SourceDown
from provibr.source.identity import Who

_AT_ONCE = 2


class Replay:
    def __init__(
        self,
        kind: str,
        dossier: Dossier,
        held: HeldArchive,
        strikes: Strikes,
        reason_of: Callable[[str, str], str | dict[str, str]],
        scratch: Callable[[], BinaryIO],
        check: Callable[[], None],
    ) -> None:
        self.record: Record = adapter(Record).validate_json(dossier.record())
        self._held, self._strikes, self._reason_of = held, strikes, reason_of
        self.uploads = StruckFiles(self.record, held, strikes, dossier.seal, check)
        self._means = Means(strikes, strikes.sieve(), dossier.seal, self.uploads, scratch, check)
        # It fills as the sections are taken.
        self.redactions: list[Json] = []

        label, reasons = dossier.cover.label, Counter[str]()
        label = label and marked(strikes.parts(label), reasons)
        self._count(None, Counter({(None, reason): n for reason, n in reasons.items()}))
        catalog = parse_catalog(self.record.catalog, "the catalog of the held export")
        self.who = Who(catalog, kind, replace(self.record.subject, label=label))
        self.down = {
            origin.name: SourceDown(self._origin(origin), cause)
            for origin, cause in self.record.down
        }

    def readings(self) -> Generator[tuple[Origin, Reading], None, None]:
        for record in self.record.readings:
            yield self._origin(record.origin), _Reading(self, record, self._strikes)

    def sections(self, records: list[SectionRecord]) -> Generator[Collected, None, None]:
        """Struck in the background, a few ahead of the archive."""
        waiting = map(self._held_section, records)
        started: deque[tuple[StruckSection, Future[Collected]]] = deque()
        try:
            with ThreadPoolExecutor(_AT_ONCE) as pool:
                while True:
                    for each in islice(waiting, _AT_ONCE + 1 - len(started)):
                        started.append((each, pool.submit(each.collected)))
                    if not started:
                        return
                    struck, striking = started[0]
                    section = striking.result()
                    self._count(section.name, struck.marks)
                    yield section
                    started.popleft()[0].close()
        finally:
            for struck, _ in started:
                struck.close()

    def _held_section(self, record: SectionRecord) -> StruckSection:
        known = section_facts()
        facts = {n: known[n].validate_python(v) for n, v in record.facts.items() if n in known}
        listed = self.who.catalog.all_sections[facts["name"]]
        members = [self._held.member(s, record.stretches.get(s, ())) for s in record.spools]
        held = Collected(
            section=listed.without({*record.withheld}) if record.withheld else listed,
            spools=[*members],
            **facts,
        )
        return StruckSection(held, members, self._means)

    def _origin(self, record: OriginRecord) -> Origin:
        sections = self.who.catalog.all_sections
        return Origin(
            record.name, record.kind, record.title, {n: sections[n] for n in record.sections}
        )

    def _count(
        self, section: str | None, marks: Counter[tuple[str, str]] | Counter[tuple[None, str]]
    ) -> None:
        for (column, reason), count in marks.items():
            said = self._reason_of(reason, self.record.language)
            self.redactions.append(
                {"section": section, "column": column, "count": count, "reason": said}
            )


class _Reading:
    def __init__(self, replay: Replay, record: ReadingRecord, strikes: Strikes) -> None:
        self._replay, self._record = replay, record
        self.at, self.is_behind = record.at, record.is_behind
        self.outside_snapshot, self.undecided = record.outside_snapshot, record.undecided
        if record.origin.kind == "fetch":
            # A key that the catalog does not list came with the rows.
            self.undecided = [
                each._replace(column=each.column and marked(strikes.parts(each.column)))
                for each in record.undecided
            ]

    def sections(self) -> Generator[Collected, None, None]:
        return self._replay.sections(self._record.sections)

    def large_objects(self) -> Iterator[LargeObject]:
        return self._replay.uploads.large_objects(self._record.large_objects)
