"""Builds one export, from top to bottom: plan, snapshot, rows, archive, store."""

from collections.abc import Callable
from contextlib import ExitStack, closing, nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from typing import NamedTuple
from uuid import UUID

from psycopg.types.json import Jsonb

from provibr.archive.bag import Digest, write_measured
from provibr.archive.package import Package
from provibr.archive.review.marked import Marked
from provibr.archive.review.record import Record, Recorder
from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.db import Row, call, one, query
from provibr.proof.signature import RECEIPT_NAMESPACE, SigningKey
from provibr.render import Renderer, choose_language
from provibr.source.collected import Order, SourceDown
from provibr.source.database import MainDatabase
from provibr.source.identity import Who
from provibr.source.replicas import Request
from provibr.source.sources import AllSources, Sources
from provibr.store import Stores
from provibr.store.encryption import ArchiveKey
from provibr.store.interface import Writer
from provibr.store.names import dossier_name, file_name
from provibr.store.uploads import Uploads
from provibr.worker.attempt import Attempt, Superseded
from provibr.worker.release import replaying


class _Stored(NamedTuple):
    name: str
    digest: Digest
    wrapped_key: bytes | None

    def as_held(self, part: str) -> dict[str, object]:
        key = self.wrapped_key and f"\\x{self.wrapped_key.hex()}"
        return {"part": part, "file_name": self.name, "wrapped_key": key, **asdict(self.digest)}


@dataclass(frozen=True)
class Exporter:
    settings: Settings
    stores: Stores
    uploads: Uploads | None
    key: SigningKey
    renderer: Renderer

    def export(self, attempt: Attempt, catalog: Catalog) -> str:
        """Returns once the export is "ready" or "in review". Raises whatever kept it from that."""
        state = attempt.state
        export = one(state.execute(query("export_to_build"), [attempt.export_id]))
        marker = self.stores.prepare(state)
        state.execute(query("store_takes_a_file"), [marker, self.stores.current.location])
        if not export["released_at"]:
            return self._from_sources(attempt, export, marker, catalog)

        with replaying(attempt, export["kind"], self.stores, self.renderer) as held:
            record = held.record
            package = self._package(attempt, export, record, held.who, held, held.uploads)
            package.envelope.redactions = held.redactions
            archive = self._write_archive(attempt, package)
        return self._publish(attempt, marker, package, archive)

    def _from_sources(self, attempt: Attempt, export: Row, marker: UUID, catalog: Catalog) -> str:
        settings, state, scratch = self.settings, attempt.state, self.stores.current.scratch
        kind, row_cap = export["kind"], None if export["is_full"] else settings.row_cap
        language = choose_language(export["locale"], default=settings.locale)
        order = Order(
            str(export["id"]), settings, attempt, row_cap, scratch, attempt.finish_section, language
        )
        request = Request(export["requested_at"], state)
        with ExitStack() as stack:
            # 1. Plan: find the subject, and the keys by which the other sources know them.
            main = stack.enter_context(closing(MainDatabase(order, catalog, kind, request)))
            if form := main.key_form():
                call(state, "record_key_form", kind=kind, form=form)
            who = main.identify(export["subject_id"])
            may_retry = export["waits_for_sources"] + 1 < export["max_attempts"]
            sources = Sources(order, main, who, may_retry=may_retry)

            while True:
                # 2 and 3. Each source's snapshot and rows, as the archive asks for them.
                record = Record(catalog.text, who.subject, language, row_cap, settings.csv)
                recorder = None
                if any(section.review for section in who.catalog.all_sections_of(kind).values()):
                    marked = stack.enter_context(closing(Marked(who, scratch, attempt.check)))
                    recorder = Recorder(sources, self.uploads, record, marked)
                uploads = recorder.uploads if recorder else self.uploads
                package = self._package(attempt, export, record, who, recorder or sources, uploads)
                try:
                    # 4. Archive: the ZIP, written straight into the store.
                    archive = self._write_archive(attempt, package)
                    break
                except SourceDown as down:
                    # A ZIP cannot give back what it has taken, so it is written anew.
                    sources.do_without(down)
            main.close()

            # 5. Store: the file is whole, so the export is ready, unless a person must read it.
            if recorder and recorder.marked.count:
                return self._hold(attempt, marker, package, archive, recorder)
        return self._publish(attempt, marker, package, archive)

    def _package(
        self,
        attempt: Attempt,
        export: Row,
        record: Record,
        who: Who,
        sources: AllSources,
        uploads: Uploads | None,
    ) -> Package:
        export = export | {"locale": record.language}
        settings = self.settings.model_copy(update={"csv": record.csv})
        scratch = self.stores.current.scratch
        return Package(
            export, who, sources, record.row_cap, attempt, self.renderer, settings, uploads, scratch
        )

    def _write_archive(self, attempt: Attempt, package: Package) -> _Stored:
        def write(file: Writer) -> Digest:
            digest = package.write(file, self.key)
            attempt.state.execute(query("register_key"), [self.key.public_key])
            attempt.check()
            return digest

        return self._store(file_name(attempt.export_id, attempt.number), write)

    def _store(self, name: str, write: Callable[[Writer], Digest]) -> _Stored:
        storage_keys = self.stores.storage_keys
        key = ArchiveKey.new(storage_keys[0]) if storage_keys else None
        with (
            self.stores.current.write(name) as stored,
            key.encrypting(stored, name) if key else nullcontext(stored) as file,
        ):
            digest = write(file)
        return _Stored(name, digest, key.wrapped if key else None)

    def _hold(
        self, attempt: Attempt, marker: UUID, package: Package, archive: _Stored, recorder: Recorder
    ) -> str:
        content = recorder.marked.dossier(package.envelope, recorder.text())
        name = dossier_name(attempt.export_id, attempt.number)
        dossier = self._store(name, lambda file: write_measured(file.write, content))
        self._conclude(
            partial(attempt.transition, "hold_for_review", marker=marker),
            [archive, dossier],
            files=Jsonb([archive.as_held("archive"), dossier.as_held("dossier")]),
            marked_values=recorder.marked.count,
            subject_key=package.envelope.subject["id"],
        )
        return "in review"

    def _publish(self, attempt: Attempt, marker: UUID, package: Package, archive: _Stored) -> str:
        """The export's row keeps the archive's facts, and its signed receipt."""
        envelope, stored = package.envelope, self.stores.current.open(archive.name)
        stored.close()
        receipt = envelope.receipt(package.what_to_do(), archive.digest, self.key.public_key)
        self._conclude(
            partial(attempt.transition, "publish_export", marker=marker),
            [archive],
            file_name=archive.name,
            **asdict(archive.digest),
            wrapped_key=archive.wrapped_key,
            file_changed_ns=stored.stamp,
            snapshot_at=envelope.snapshot_at,
            subject_key=envelope.subject["id"],
            subject_label=envelope.subject["label"],
            contents=Jsonb(envelope.contents()),
            open_checks=Jsonb(envelope.open_checks),
            receipt=receipt,
            receipt_signature=self.key.sign(receipt, RECEIPT_NAMESPACE),
        )
        return "ready"

    def _conclude(
        self, transition: Callable[..., bool], files: list[_Stored], /, **facts: object
    ) -> None:
        # If this call breaks, it may have committed all the same: the files are left to the sweep.
        if not transition(**facts):
            for file in files:
                self.stores.current.delete(file.name)
            raise Superseded
