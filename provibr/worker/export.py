"""Builds one export, from top to bottom: plan, snapshot, rows, archive, store."""

from contextlib import closing, nullcontext
from dataclasses import dataclass

from psycopg.types.json import Jsonb

from provibr.archive.bag import Digest
from provibr.archive.package import Package
from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.db import call, one, query
from provibr.proof.signature import RECEIPT_NAMESPACE, SigningKey
from provibr.render import Renderer, choose_language
from provibr.source.collected import Order, SourceDown
from provibr.source.database import MainDatabase
from provibr.source.replicas import Request
from provibr.source.sources import Sources
from provibr.store import Stores
from provibr.store.encryption import ArchiveKey
from provibr.store.names import file_name
from provibr.store.uploads import Uploads
from provibr.worker.attempt import Attempt, Superseded


@dataclass(frozen=True)
class Exporter:
    settings: Settings
    stores: Stores
    uploads: Uploads | None
    key: SigningKey
    renderer: Renderer

    def export(self, attempt: Attempt, catalog: Catalog) -> None:
        """Returns once the export is ready. Raises whatever kept it from that."""
        settings, store, state = self.settings, self.stores.current, attempt.state
        export = one(state.execute(query("export_to_build"), [attempt.export_id]))
        kind, subject_id = export["kind"], export["subject_id"]
        row_cap = None if export["is_full"] else settings.row_cap
        identity, name = self.stores.prepare(state), file_name(attempt.export_id, attempt.number)
        state.execute(query("store_takes_a_file"), [identity, store.location])
        storage_keys = self.stores.storage_keys

        language = choose_language(export["locale"], default=settings.locale)
        order = Order(
            str(export["id"]),
            settings,
            attempt,
            row_cap,
            store.scratch,
            attempt.finish_section,
            language,
        )
        request = Request(export["requested_at"], state)
        with closing(MainDatabase(order, catalog, kind, request)) as main:
            # 1. Plan: find the subject, and the keys by which the other sources know them.
            if form := main.key_form():
                call(state, "record_key_form", kind=kind, form=form)
            who = main.identify(subject_id)
            may_retry = export["waits_for_sources"] + 1 < export["max_attempts"]
            sources = Sources(order, main, who, may_retry=may_retry)

            while True:
                # 2 and 3. Each source's snapshot and rows, as the archive asks for them.
                package = Package(
                    export, who, sources, row_cap, attempt, self.renderer, settings, self.uploads
                )
                key = ArchiveKey.new(storage_keys[0]) if storage_keys else None
                try:
                    # 4. Archive: the ZIP, written straight into the store.
                    with (
                        store.write(name) as stored,
                        key.encrypting(stored, name) if key else nullcontext(stored) as file,
                    ):
                        digest = package.write(file, self.key)
                        state.execute(query("register_key"), [self.key.public_key])
                        attempt.check()
                    break
                except SourceDown as down:
                    # A ZIP cannot give back what it has taken, so it is written anew.
                    sources.do_without(down)

        # 5. Store: the file is whole, so the export can be called ready.
        # If this call breaks, it may have committed all the same: the file is left to the sweep.
        facts = self._facts(package, digest, name) | {"wrapped_key": key and key.wrapped}
        if not attempt.transition("publish_export", marker=identity, file_name=name, **facts):
            store.delete(name)
            raise Superseded

    def _facts(self, package: Package, digest: Digest, name: str) -> dict[str, object]:
        """What the export's row keeps of the archive, its signed receipt included."""
        envelope, stored = package.envelope, self.stores.current.open(name)
        stored.close()
        receipt = envelope.receipt(package.what_to_do(), digest, self.key.public_key)
        return {
            "size": digest.size,
            "sha256": digest.sha256,
            "crc32": digest.crc32,
            "file_changed_ns": stored.stamp,
            "snapshot_at": envelope.snapshot_at,
            "subject_key": envelope.subject["id"],
            "subject_label": envelope.subject["label"],
            "contents": Jsonb(envelope.contents()),
            "open_checks": Jsonb(envelope.open_checks),
            "receipt": receipt,
            "receipt_signature": self.key.sign(receipt, RECEIPT_NAMESPACE),
        }
