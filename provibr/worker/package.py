"""Turns a snapshot into the archive's members, and keeps the envelope's account of them."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from provibr.config import Settings
from provibr.db import Row
from provibr.proof.archive import Digest, Member, write_archive
from provibr.proof.datapackage import DataPackage
from provibr.proof.envelope import Envelope, Json
from provibr.proof.signature import SigningKey
from provibr.render import Renderer, choose_language, localise
from provibr.source.large_objects import LargeObjects
from provibr.source.plan import Plan
from provibr.source.queries import SectionQuery
from provibr.source.rows import Collected
from provibr.source.snapshot import Snapshot
from provibr.store.interface import Writer
from provibr.store.uploads import Uploads, require_uploads
from provibr.worker import describe
from provibr.worker.attachments import Attachments
from provibr.worker.attempt import Attempt
from provibr.worker.readme import preview_rows

Sections = Generator[Collected, None, None]
_SECTION_PATHS = ("data/json/{}.jsonl", "data/csv/{}.csv")


class Package:
    def __init__(
        self,
        export: Row,
        plan: Plan,
        snapshot: Snapshot,
        row_cap: int | None,
        attempt: Attempt,
        renderer: Renderer,
        settings: Settings,
        uploads: Uploads | None,
    ) -> None:
        catalog = plan.catalog
        self._plan = plan
        self._snapshot = snapshot
        self._attempt = attempt
        self._settings = settings
        self._renderer = renderer
        self._uploads = uploads
        self._subject = catalog.subjects[export["kind"]]
        self._data_package = DataPackage(str(export["id"]))
        self._previews: dict[str, list[list[str]]] = {}
        self._attachments: dict[str, Json] = {}
        self.envelope = Envelope(
            export_id=str(export["id"]),
            subject={
                "kind": export["kind"],
                "id": plan.subject.key.value,
                "label": plan.subject.label,
            },
            requested_at=export["requested_at"],
            snapshot_at=snapshot.at,
            catalog_sha256=catalog.sha256,
            language=choose_language(export["locale"], default=settings.locale),
            row_cap=row_cap,
            row_security=self._subject.row_security is not None,
            full_copy_of=export["first_copy"],
            notice={topic: text for topic, text in catalog.notice if text},
            exclusions=describe.describe_exclusions(catalog, export["kind"]),
            skipped=describe.describe_skipped(catalog, export["kind"]),
            outside_snapshot=plan.outside_snapshot,
            tables_elsewhere=describe.tables_elsewhere(catalog, plan.gaps),
        )

    def write(self, sections: Sections, file: Writer, key: SigningKey) -> Digest:
        envelope = self.envelope
        with closing(self._payload(sections)) as payload:
            members = map(self._stoppable, payload)
            return write_archive(
                file.write, envelope.export_id, envelope.snapshot_at, members, self._readme, key
            )

    def what_to_do(self) -> str | None:
        return " ".join(self._render("archive/what_to_do.txt").split()) or None

    def _payload(self, sections: Sections) -> Generator[Member, None, None]:
        envelope, snapshot = self.envelope, self._snapshot
        attachments = []
        self._attempt.begin_stage("collecting", len(self._plan.queries))
        with closing(sections):
            for section in sections:
                yield from self._section(section)
                if section.query.section.attachments:
                    uploads = require_uploads(self._uploads)
                    name = section.query.name
                    attachments.append(Attachments(name, uploads, section.attachment_paths))
        for query in self._plan.queries:
            yield from self._large_objects(query)
        snapshot.release()

        self._attempt.begin_stage("packaging", len(self._plan.queries))
        for files in attachments:
            yield from files.members(self._attempt.check)
            self._account_for(files.section, files.included, files.missing, files.outside)
        envelope.open_checks += describe.file_checks(self._attachments)
        envelope.open_checks += describe.drift_checks(self._plan.catalog, self._plan.gaps)
        yield Member.of("data/datapackage.json", self._data_package.text())
        yield Member.of("data/envelope.json", envelope.text(self.what_to_do(), self._attachments))

    def _section(self, section: Collected) -> Iterator[Member]:
        name, described = section.query.name, describe.describe_section(section)
        self.envelope.sections.append(described)
        if section.is_cut:
            self.envelope.open_checks.append(
                {
                    "kind": "truncated",
                    "section": name,
                    "exported": section.rows,
                    "total": section.total,
                }
            )
        self._previews[name] = preview_rows(next(section.spools[0].chunks(), b""))
        title = localise(described["title"], self.envelope.language) or name
        fields = describe.describe_fields(section.query, self.envelope.language)
        for spool, path in zip(section.spools, _SECTION_PATHS, strict=False):
            member = Member(path.format(name), spool.size, spool.chunks(), spool.sha256)
            self._data_package.add(name, title, fields, member)
            yield member

    def _large_objects(self, query: SectionQuery) -> Iterator[Member]:
        objects = LargeObjects(self._snapshot.readers[0], query)
        for number in objects.numbers(self._plan.subject.key, self.envelope.row_cap):
            name, path = f"large object {number}", f"data/large-objects/{query.name}/{number}"
            if (size := objects.size(number)) is None:
                self._account_for(query.name, {}, [name], [])
            else:
                yield Member(path, size, objects.chunks(number, size))
                self._account_for(query.name, {name: path}, [], [])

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
                self._attempt.check()
                yield chunk

        member.chunks = checked(member.chunks)
        return member

    def _readme(self) -> str:
        return self._render("archive/readme.html")

    def _render(self, template: str) -> str:
        return self._renderer.render(
            template,
            self.envelope.language,
            envelope=self.envelope,
            kind_title=self._subject.title,
            previews=self._previews,
            attachments=self._attachments,
            has_csv=self._settings.csv,
            full_copy=self._settings.full_copy,
            public_url=self._settings.public_url,
        )
