"""Compares a receipt with its archive, and says which of the files is at fault."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from provibr.proof.bag_check import json_object
from provibr.proof.signature import RECEIPT_NAMESPACE, BadSignature, signer_of

ReceiptState = Literal[
    # Signed, and it describes this ZIP file, or the export whose files these are.
    "matches",
    "same_export",
    # It agrees with the archive, but its signature is not at hand.
    "unsigned",
    # A mistake in choosing the files.
    "swapped",
    "not_a_receipt",
    "other_export",
    "other_signature",
    # A change to the receipt, or to the ZIP's headers.
    "edited",
    "other_bytes",
    # A change to one of the two, and it is not known to which.
    "other_key",
    "contradicts",
]


@dataclass(frozen=True)
class Receipt:
    content: bytes
    signature: bytes | None

    @property
    def signer(self) -> str | None:
        try:
            return signer_of(self.content, self.signature or b"", RECEIPT_NAMESPACE)
        except BadSignature:
            return None


@dataclass(frozen=True)
class Archive:
    """One whose signed files are all unchanged."""

    envelope: dict[str, Any]
    envelope_bytes: bytes
    signer: str
    is_trusted: bool
    # Its size and SHA-256, unless it is a folder or was zipped again.
    as_downloaded: tuple[int, str] | None


def receipt_state(receipt: Receipt, archive: Archive) -> ReceiptState:
    stated, signer = _as_receipt(receipt.content), receipt.signer
    export_id = archive.envelope.get("export_id")
    if stated is None:
        if _as_receipt(receipt.signature or b""):
            return "swapped"
        was_one = b'"signer"' in receipt.content and str(export_id).encode() in receipt.content
        return "edited" if was_one else "not_a_receipt"
    # A forger's archive agrees with itself, so only a trusted one puts the receipt in the wrong.
    is_same_key = stated.get("signer") == archive.signer and signer in (None, archive.signer)
    if not archive.is_trusted and not is_same_key:
        return "other_key"
    is_same_file = (stated.get("size"), stated.get("sha256")) == archive.as_downloaded
    if stated.get("export_id") != export_id and not is_same_file:
        return "other_export"
    if signer == archive.signer:
        if differing_keys(receipt, archive.envelope):
            return "contradicts"
        if is_same_file:
            return "matches"
        return "other_bytes" if archive.as_downloaded else "same_export"
    # A signature that fails does not tell which of the two files is wrong. The archive does.
    may_be_its_own = is_same_file or not archive.as_downloaded
    if may_be_its_own and receipt.content == _as_issued(stated, archive):
        return "unsigned" if receipt.signature is None else "other_signature"
    return "edited"


def differing_keys(receipt: Receipt, envelope: dict[str, Any]) -> list[str]:
    stated = json_object(receipt.content) or {}
    return sorted(key for key in stated.keys() & envelope.keys() if stated[key] != envelope[key])


def _as_receipt(content: bytes) -> dict[str, Any] | None:
    stated = json_object(content)
    return stated if stated and {"size", "sha256", "signer"} & stated.keys() else None


def _as_issued(stated: dict[str, Any], archive: Archive) -> bytes:
    """A receipt is the envelope's text up to its attachments, with four lines after the id."""
    own = {
        "file_name": f"export-{archive.envelope.get('export_id')}.zip",
        "size": stated.get("size"),
        "sha256": stated.get("sha256"),
        "signer": archive.signer,
    }
    lines = archive.envelope_bytes.partition(b',\n  "attachments":')[0].split(b"\n", 3)
    lines[3:3] = [f'  "{key}": {json.dumps(value)},'.encode() for key, value in own.items()]
    return b"\n".join([*lines, b"}\n"])
