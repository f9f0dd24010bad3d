"""Turns the sources into the archive's members, and keeps the envelope's account of them."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from typing import BinaryIO, Protocol

from provibr.archive import describe, member_names
from provibr.archive.attachments import Attachments
from provibr.archive.bag import Digest, Member, write_archive
from provibr.archive.datapackage import DataPackage
from provibr.archive.envelope import Envelope, Json
from provibr.archive.file_names import given_names
from provibr.archive.member_names import csv_path, json_path, large_object_path
from provibr.archive.pages import Pages
from provibr.archive.parents import Parents
from provibr.archive.readme import Readme
from provibr.archive.workbook import Workbook
from provibr.catalog.sections import Section
from provibr.config.settings import MAIN, Settings
from provibr.db import Row
from provibr.proof.signature import SigningKey
from provibr.render import Renderer, choose_language, localise
from provibr.source.collected import (
    Collected,
    LargeObject,
    Origin,
    Reading,
    SourceDown,
    large_object_name,
)
from provibr.source.identity import Who
from provibr.source.sources import AllSources
from provibr.store.interface import Writer
from provibr.store.uploads import Uploads, require_uploads


class Progress(Protocol):
    def begin_stage(self, stage: str, sections: int) -> None: ...

    def check(self) -> None:
        """Raises the reason, once the work is stopped."""


class Package:
    def __init__(
        self,
        export: Row,
        who: Who,
        sources: AllSources,
        row_cap: int | None,
        progress: Progress,
        renderer: Renderer,
        settings: Settings,
        uploads: Uploads | None,
        scratch: Callable[[], BinaryIO],
    ) -> None:
        catalog = who.catalog
        self._listed = catalog.all_sections_of(who.kind)
        self._sources = sources
        self._progress = progress
        self._settings = settings
        self._renderer = renderer
        self._uploads = uploads
        self._subject = catalog.subjects[export["kind"]]
        self._data_package = DataPackage(str(export["id"]))
        self._parents = Parents()
        self._pages = Pages(self._render, self._parents, scratch, progress.check)
        self._layout = Readme(catalog, who.kind, who.subject.key.value, settings.logo)
        self._attachments: dict[str, Json] = {}
        self._files: dict[str, Attachments] = {}
        self._drift: list[Json] = []
        self.envelope = Envelope(
            export_id=str(export["id"]),
            subject={
                "kind": export["kind"],
                "id": who.subject.key.value,
                "label": who.subject.label,
            },
            requested_at=export["requested_at"],
            snapshot_at=datetime.now(UTC),
            catalog_sha256=catalog.sha256,
            language=choose_language(export["locale"], default=settings.locale),
            row_cap=row_cap,
            row_security=self._subject.row_security is not None,
            full_copy_of=export["first_copy"],
            notice=catalog.notice.texts(who.subject.tenant),
            exclusions=describe.describe_exclusions(catalog, export["kind"]),
            skipped=describe.describe_skipped(catalog, export["kind"]),
            without_accounts=bool(self._subject.address and catalog.table_subjects),
        )
        workbook = Workbook(self.envelope.language, self._parents, progress.check)
        self._workbook = workbook if settings.csv else None

    def write(self, file: Writer, key: SigningKey) -> Digest:
        envelope = self.envelope
        with closing(self._pages), closing(self._payload()) as payload:
            members = map(self._stoppable, payload)
            return write_archive(
                file.write, envelope.export_id, envelope.snapshot_at, members, self._readme, key
            )

    def what_to_do(self) -> str | None:
        return " ".join(self._render("archive/what_to_do.txt").split()) or None

    def _payload(self) -> Generator[Member, None, None]:
        envelope, places = self.envelope, {name: n for n, name in enumerate(self._listed)}
        self._progress.begin_stage("collecting", len(places))
        with closing(self._sources.readings()) as readings:
            for origin, reading in readings:
                yield from self._source(origin, reading)
        for down in self._sources.down.values():
            self._account_for_outage(down)
        envelope.sections.sort(key=lambda section: places[section["name"]])
        envelope.sources.sort(key=lambda source: source["name"] != MAIN)

        self._progress.begin_stage("packaging", len(places))
        for files in self._files.values():
            yield from files.members(self._progress.check)
            self._account_for(files.section, files.included, files.missing, files.outside)
        envelope.open_checks += describe.file_checks(self._attachments) + self._drift
        yield from self._pages.members(envelope, self._attachments)
        yield from self._layout.members()
        if self._workbook:
            yield self._workbook.member(self._layout.values(envelope.sections), self._render)
        yield Member.of("data/datapackage.json", self._data_package.text())
        yield Member.of("data/envelope.json", envelope.text(self.what_to_do(), self._attachments))

    def _source(self, origin: Origin, reading: Reading) -> Iterator[Member]:
        envelope, source = self.envelope, describe.describe_source(origin, reading.at)
        if origin.name == MAIN:
            envelope.snapshot_at = reading.at
        envelope.sources.append(source)
        if reading.is_behind:
            envelope.open_checks.append({"kind": "replica_behind", "source": origin.name})
        envelope.outside_snapshot += reading.outside_snapshot
        envelope.tables_elsewhere += describe.tables_elsewhere(reading.undecided)
        self._drift += describe.drift_checks(origin, reading.undecided)
        with closing(reading.sections()) as sections:
            for section in sections:
                yield from self._section(section, source)
                self._note_files(section)
        for each in reading.large_objects():
            yield from self._large_object(each)

    def _section(self, section: Collected, source: Json) -> Iterator[Member]:
        name, described = section.name, describe.describe_section(section, source)
        self.envelope.sections.append(described)
        self.envelope.open_checks += describe.section_checks(section)
        title = localise(described["title"], self.envelope.language) or name
        fields = describe.describe_fields(section, self.envelope.language)
        for spool, path in zip(section.spools, (json_path(name), csv_path(name)), strict=False):
            deflated = spool.deflated()
            member = Member(path, spool.size, deflated, spool.sha256, spool.content)
            self._data_package.add(name, title, fields, member)
            yield member
        if self._workbook:
            self._workbook.offer(section, title)
        if section.rows:
            page = self._pages.read(section, described, self.envelope.language)
            self._layout.consider(section, page)
            self._pages.keep(page)

    def _note_files(self, section: Collected) -> None:
        listed, paths = section.section, section.attachment_paths
        if isinstance(listed, Section) and listed.attachments:
            uploads = None if paths is None else require_uploads(self._uploads)
            files = Attachments(section.name, uploads, paths or [], given_names(section))
            self._files[section.name] = files

    def _large_object(self, found: LargeObject) -> Iterator[Member]:
        if found.key:
            yield from self._files[found.section].stored(found.key, found.size, found.chunks)
            return
        name = large_object_name(found.number)
        path = large_object_path(found.section, found.number)
        if found.size is None:
            self._account_for(found.section, {}, [name], [])
        else:
            yield Member(path, found.size, found.chunks)
            self._account_for(found.section, {name: path}, [], [])

    def _account_for_outage(self, down: SourceDown) -> None:
        envelope, origin = self.envelope, down.origin
        envelope.sources.append(describe.describe_source(origin, None))
        envelope.unavailable += describe.describe_unavailable(origin)
        envelope.outages.append(str(down))
        check = {"kind": "unavailable", "source": origin.name, "sections": list(origin.sections)}
        envelope.open_checks.append(check)

    def _account_for(
        self, section: str, included: dict[str, str], missing: list[str], outside: list[str]
    ) -> None:
        files = self._attachments.setdefault(
            section, {"included": {}, "missing": [], "outside": []}
        )
        files["included"] |= included
        files["missing"] += missing
        files["outside"] += outside

    def _stoppable(self, member: Member) -> Member:
        def checked(chunks: Iterable[bytes]) -> Iterator[bytes]:
            for chunk in chunks:
                self._progress.check()
                yield chunk

        member.chunks = checked(member.chunks)
        return member

    def _readme(self) -> str:
        return self._render("archive/readme.html", **self._layout.values(self.envelope.sections))

    def _render(self, template: str, **values: object) -> str:
        return self._renderer.render(
            template,
            self.envelope.language,
            envelope=self.envelope,
            kind_title=self._subject.title,
            attachments=self._attachments,
            member_names=member_names,
            has_csv=self._settings.csv,
            full_copy=self._settings.full_copy,
            public_url=self._settings.public_url,
            **values,
        )
