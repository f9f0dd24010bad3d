"""The envelope inside the archive and the receipt beside it. See docs/reference/archive.md."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic_core import to_json

from provibr.archive.bag import Digest
from provibr.render import localise

FORMAT_VERSION = 1

Json = dict[str, Any]

# The keys whose values a catalog may give in several languages.
_TEXTS = {"title", "description", "purpose", "retention", "reason", "reconsider_if"}


@dataclass
class Envelope:
    """Holds no exported value but the subject's key and label: support can read all of it."""

    export_id: str
    subject: Json
    requested_at: datetime
    # The main source's. It is read last, and until then this is when the attempt began.
    snapshot_at: datetime
    catalog_sha256: str
    language: str
    row_cap: int | None
    row_security: bool
    full_copy_of: Json | None
    notice: Json
    exclusions: list[Json]
    skipped: list[Json]
    # The subject is an address, and the host also has accounts.
    without_accounts: bool
    outside_snapshot: list[str] = field(default_factory=list)
    sources: list[Json] = field(default_factory=list)
    unavailable: list[Json] = field(default_factory=list)
    # These two are for support alone: they are in neither the archive nor the receipt.
    outages: list[str] = field(default_factory=list)
    tables_elsewhere: list[str] = field(default_factory=list)
    sections: list[Json] = field(default_factory=list)
    open_checks: list[Json] = field(default_factory=list)
    redactions: list[Json] = field(default_factory=list)

    @property
    def holds_nothing(self) -> bool:
        """With an open check, something may be there that was not looked at."""
        return not self.open_checks and not any(
            section["rows"] or section["withheld_rows"] for section in self.sections
        )

    @property
    def not_searched(self) -> Json | None:
        scope = {"accounts": self.without_accounts, "sections": self.skipped}
        return scope if any(scope.values()) else None

    def contents(self) -> Json:
        """What pages show of it, with its texts in every language."""
        return {
            "catalog_sha256": self.catalog_sha256,
            "sections": self.sections,
            "exclusions": self.exclusions,
            "skipped": self.skipped,
            "redactions": self.redactions,
            "notice": self.notice,
            "holds_nothing": self.holds_nothing,
            "not_searched": self.not_searched,
            "sources": self.sources,
            "unavailable": self.unavailable,
            "outages": self.outages,
            "tables_elsewhere": self.tables_elsewhere,
        }

    def _document(self, what_to_do: str | None) -> Json:
        return {
            "format_version": FORMAT_VERSION,
            "export_id": self.export_id,
            "subject": self.subject,
            "requested_at": self.requested_at.isoformat(),
            "snapshot_at": self.snapshot_at.isoformat(),
            "outside_snapshot": self.outside_snapshot,
            "catalog_sha256": self.catalog_sha256,
            "language": self.language,
            "row_cap": self.row_cap,
            "row_security": self.row_security,
            "full_copy_of": self.full_copy_of,
            "holds_nothing": self.holds_nothing,
            "without_accounts": self.without_accounts,
            "complete": not self.open_checks,
            "open_checks": self.open_checks,
            "what_to_do": what_to_do,
            "sources": self._localised(self.sources),
            "sections": self._localised(self.sections),
            "unavailable": self._localised(self.unavailable),
            "exclusions": self._localised(self.exclusions),
            "skipped": self._localised(self.skipped),
            "redactions": self._localised(self.redactions),
            "notice": {topic: localise(text, self.language) for topic, text in self.notice.items()},
        }

    def _localised(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._localised(item) for item in value]
        if isinstance(value, dict):
            return {
                key: localise(item, self.language) if key in _TEXTS else self._localised(item)
                for key, item in value.items()
            }
        return value

    def text(self, what_to_do: str | None, attachments: Json) -> str:
        """`attachments` holds file names, which are data, so the receipt goes without it."""
        return dump(self._document(what_to_do) | {"attachments": attachments})

    def receipt(self, what_to_do: str | None, digest: Digest, signer: str) -> bytes:
        file = {
            "file_name": download_name(self.export_id),
            "size": digest.size,
            "sha256": digest.sha256,
            "signer": signer,
        }
        head = {"format_version": FORMAT_VERSION, "export_id": self.export_id}
        return dump(head | file | self._document(what_to_do)).encode()


def download_name(export_id: object) -> str:
    return f"export-{export_id}.zip"


def receipt_name(export_id: object) -> str:
    return f"receipt-{export_id}.json"


def dump(document: Json) -> str:
    # With an indent, the standard library encodes in Python, which a small export would notice.
    return to_json(document, indent=2).decode() + "\n"
