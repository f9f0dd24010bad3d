"""The held archive as the source of the released one. No database and no upload is read."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator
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
from provibr.schema.binding import Key
from provibr.source.collected import Collected, LargeObject, Origin, Reading, SourceDown
from provibr.source.identity import Who
from provibr.source.spool import Spools
from provibr.source.subject import FoundSubject


class Replay:
    def __init__(
        self,
        kind: str,
        dossier: Dossier,
        held: HeldArchive,
        strikes: Strikes,
        reason_of: Callable[[str], str | dict[str, str]],
        scratch: Callable[[], BinaryIO],
        check: Callable[[], None],
    ) -> None:
        self.record: Record = adapter(Record).validate_json(dossier.record())
        self._held, self._strikes, self._reason_of = held, strikes, reason_of
        self.uploads = StruckFiles(self.record, held, strikes, dossier.seal, check)
        self._means = Means(strikes, dossier.seal, self.uploads, Spools(scratch), check)
        # It fills as the sections are taken.
        self.redactions: list[Json] = []

        label, reasons = dossier.cover.label, Counter[str]()
        label = label and marked(strikes.parts(label), reasons)
        self._count(None, Counter({(None, reason): n for reason, n in reasons.items()}))
        catalog = parse_catalog(self.record.catalog, "the catalog of the held export")
        self.who = Who(catalog, kind, FoundSubject(Key(self.record.key, "text"), label))
        self.down = {
            origin.name: SourceDown(self._origin(origin), cause)
            for origin, cause in self.record.down
        }

    def close(self) -> None:
        self._means.spools.close()

    def readings(self) -> Generator[tuple[Origin, Reading], None, None]:
        for record in self.record.readings:
            yield self._origin(record.origin), _Reading(self, record, self._strikes)

    def section(self, record: SectionRecord) -> Collected:
        """Its spools last until the next section is taken."""
        self._means.spools.close()
        known = section_facts()
        facts = {n: known[n].validate_python(v) for n, v in record.facts.items() if n in known}
        listed = self.who.catalog.all_sections[facts["name"]]
        held = Collected(
            section=listed.without({*record.withheld}) if record.withheld else listed,
            spools=[self._held.member(sha256) for sha256 in record.spools],
            **facts,
        )
        struck = StruckSection(held, self._means)
        section = struck.collected()
        self._count(section.name, struck.marks)
        return section

    def _origin(self, record: OriginRecord) -> Origin:
        sections = self.who.catalog.all_sections
        return Origin(
            record.name, record.kind, record.title, {n: sections[n] for n in record.sections}
        )

    def _count(
        self, section: str | None, marks: Counter[tuple[str, str]] | Counter[tuple[None, str]]
    ) -> None:
        self.redactions += [
            {"section": section, "column": column, "count": n, "reason": self._reason_of(reason)}
            for (column, reason), n in marks.items()
        ]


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
        yield from map(self._replay.section, self._record.sections)

    def large_objects(self) -> Iterator[LargeObject]:
        return self._replay.uploads.large_objects(self._record.large_objects)
