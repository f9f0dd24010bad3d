"""Decides, offline, whether an archive and its receipt are what their signer made."""

import hashlib
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import Any, Literal

from provibr.errors import ProvibrError
from provibr.proof.bag_check import BagCheck, json_object
from provibr.proof.findings import MAX_RECEIPT_BYTES, MAX_TAG_BYTES, Finding, Kind, printable
from provibr.proof.signature import (
    ARCHIVE_NAMESPACE,
    RECEIPT_NAMESPACE,
    BadSignature,
    fingerprint,
    signer_of,
)
from provibr.proof.signers import AllowedSigner, objection_to, parse_signers
from provibr.proof.zip_reader import Malformed, ZipReader

Verdict = Literal["trusted", "intact", "untrusted", "altered"]


@dataclass
class Report:
    keys_given: bool
    receipt_given: bool
    findings: list[Finding] = field(default_factory=list)
    signer: str | None = None
    objection: str | None = None
    envelope: dict[str, Any] | None = None

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return "altered"
        if self.objection:
            return "untrusted"
        return "trusted" if self.keys_given else "intact"

    @property
    def passed(self) -> bool:
        return self.verdict in ("trusted", "intact")


@dataclass(frozen=True)
class _Receipt:
    name: str
    content: bytes
    signature_name: str
    signature: bytes


def verify(
    archive: Path,
    receipt: Path | None = None,
    signers: Path | None = None,
    receipt_signature: Path | None = None,
) -> Report:
    """Raises ProvibrError where there is no verdict: an unreadable input, or one past a limit."""
    allowed = None
    if signers:
        allowed = parse_signers(_read(signers, "--signers", MAX_TAG_BYTES), str(signers))
    signed_receipt = _load_receipt(receipt, receipt_signature) if receipt else None
    report = Report(keys_given=allowed is not None, receipt_given=receipt is not None)
    try:
        if archive.exists() and not archive.is_file():
            raise ProvibrError(
                f"{printable(archive)} is not a file. Name the ZIP file as it was downloaded."
            )
        with archive.open("rb") as file:
            _check_archive(file, archive.name, allowed, report)
            if signed_receipt:
                _check_receipt(signed_receipt, file, archive.name, report)
    except OSError as error:
        raise _unreadable(archive, "the archive", error) from None
    if allowed and report.signer:
        report.objection = objection_to(report.signer, ARCHIVE_NAMESPACE, allowed)
        if receipt and not report.objection:
            report.objection = objection_to(report.signer, RECEIPT_NAMESPACE, allowed)
    return report


def _check_archive(
    file: BufferedReader, name: str, allowed: list[AllowedSigner] | None, report: Report
) -> None:
    try:
        bag = BagCheck(ZipReader(file), report.findings)
    except Malformed as error:
        kind: Kind = "damaged" if error.member else "container"
        report.findings.append(Finding(kind, error.member or name, str(error)))
        return
    bag.run(lambda key: allowed is None or not objection_to(key, ARCHIVE_NAMESPACE, allowed))
    report.signer, report.envelope = bag.signer, bag.envelope


def _check_receipt(
    receipt: _Receipt, file: BufferedReader, archive_name: str, report: Report
) -> None:
    def note(kind: Kind, message: str, where: str = receipt.name) -> None:
        report.findings.append(Finding(kind, where, message))

    try:
        signer = signer_of(receipt.content, receipt.signature, RECEIPT_NAMESPACE)
    except BadSignature as error:
        cause = "was changed, or this is not its signature"
        note("signature", f"{cause}: {receipt.signature_name} {error}")
        return
    stated, envelope = json_object(receipt.content), report.envelope or {}
    if stated is None:
        note("receipt", "is not a JSON object")
        return
    if envelope and stated.get("export_id") != envelope.get("export_id"):
        ids = f"{stated.get('export_id')}, and the archive is {envelope.get('export_id')}"
        note("other_export", f"belongs to another export: it is for {ids}")
        return
    if report.signer and signer != report.signer:
        note("receipt", f"is signed by another key than the archive: {fingerprint(signer)}")
    for key in sorted(envelope.keys() & stated.keys()):
        if stated[key] != envelope[key]:
            note("receipt", f"differs from the archive's envelope in {key}")
    size = file.seek(0, 2)
    if size != stated.get("size"):
        note("changed", f"has {size} bytes; the receipt says {stated.get('size')}", archive_name)
    elif _sha256(file) != stated.get("sha256"):
        note("changed", "does not have the SHA-256 that the receipt gives", archive_name)


def _sha256(file: BufferedReader) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()


def _load_receipt(path: Path, signature_path: Path | None) -> _Receipt:
    content = _read(path, "--receipt", MAX_RECEIPT_BYTES)
    if signature_path is None:
        signature_path = path.with_name(path.name + ".sig")
        if not signature_path.exists():
            if json_object(content) is None:
                raise ProvibrError(
                    f"{printable(path)} is not a receipt in JSON. Download receipt.json and "
                    "receipt.json.sig from the receipt's page."
                )
            raise ProvibrError(
                f"The receipt's signature is not at {printable(signature_path)}. Download "
                "receipt.json.sig from the receipt's page. If it was saved under another name, "
                "give that with --receipt-signature."
            )
    signature = _read(signature_path, "--receipt-signature", MAX_TAG_BYTES)
    return _Receipt(path.name, content, signature_path.name, signature)


def _read(path: Path, flag: str, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise _unreadable(path, flag, error) from None
    if len(content) > limit:
        raise ProvibrError(
            f"{printable(path)} is past the limit of {limit:,} bytes for {flag}. "
            "Check that this is the file you meant."
        )
    return content


def _unreadable(path: Path, role: str, error: OSError) -> ProvibrError:
    return ProvibrError(
        f"Cannot read {printable(path)}: {error.strerror}. Check the path of {role}."
    )
