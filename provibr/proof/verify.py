"""Decides, offline, whether an archive and its receipt are what their signer made."""

import hashlib
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path
from typing import Any, Literal

from provibr.errors import ProvibrError
from provibr.proof.bag_check import BagCheck
from provibr.proof.flaws import MAX_RECEIPT_BYTES, MAX_TAG_BYTES, Flaw, Kind, printable
from provibr.proof.receipt_check import (
    Archive,
    Receipt,
    ReceiptState,
    differing_keys,
    receipt_state,
)
from provibr.proof.recognise import recognise
from provibr.proof.signature import ARCHIVE_NAMESPACE, RECEIPT_NAMESPACE
from provibr.proof.signers import AllowedSigner, objection_to, parse_signers
from provibr.proof.zip_reader import Malformed, ZipReader

Verdict = Literal["trusted", "intact", "untrusted", "altered"]
# Programs rely on there being four verdicts, so the finer answers have a name of their own.
Outcome = Literal[
    Verdict,
    "zipped_again",
    "wrong_receipt",
    "receipt_altered",
    "not_an_export",
    "incomplete",
    "unopened",
    "cannot_unpack",
]

_NOT_WHOLE = {
    "incomplete": "stops before the end of the ZIP",
    "not_an_export": "is not a ZIP file that holds an export",
}
_RECEIPT_FAULTS: dict[ReceiptState, tuple[Outcome, Kind, str]] = {
    "swapped": ("wrong_receipt", "signature", "and {signature} are swapped"),
    "not_a_receipt": ("wrong_receipt", "receipt", "is not a receipt"),
    "other_export": ("wrong_receipt", "other_export", "belongs to another export"),
    "other_signature": (
        "wrong_receipt",
        "signature",
        "agrees with the archive, but {signature} is not its signature",
    ),
    "edited": ("receipt_altered", "signature", "was changed after it was signed"),
    "other_key": ("altered", "receipt", "names another key than the one that signed the archive"),
    "contradicts": ("altered", "receipt", "differs from the archive's envelope in {keys}"),
}
_OTHER_BYTES = "does not have the size and SHA-256 that the receipt gives"


@dataclass
class Report:
    keys_given: bool
    receipt_given: bool
    findings: list[Flaw] = field(default_factory=list)
    # What explains the findings.
    cause: Outcome = "altered"
    signer: str | None = None
    objection: str | None = None
    # These are set only if every file inside matches the archive's signature.
    envelope: dict[str, Any] | None = None
    is_zipped_again: bool = False
    system_files: list[str] = field(default_factory=list)
    receipt: ReceiptState | None = None

    @property
    def verdict(self) -> Verdict:
        if self.findings:
            return "altered"
        if self.objection:
            return "untrusted"
        return "trusted" if self.keys_given else "intact"

    @property
    def outcome(self) -> Outcome:
        if self.findings and self.cause == "altered":
            return "altered"
        if self.objection:
            return "untrusted"
        if self.findings:
            return self.cause
        return "zipped_again" if self.is_zipped_again else self.verdict

    @property
    def passed(self) -> bool:
        return self.verdict in ("trusted", "intact")


def verify(
    archive: Path,
    receipt: Path | None = None,
    signers: Path | None = None,
    receipt_signature: Path | None = None,
) -> Report:
    """Raises ProvibrError where there is no verdict: an unreadable input, or one past a limit."""
    allowed = _load_signers(signers) if signers else None
    report = Report(keys_given=allowed is not None, receipt_given=receipt is not None)
    try:
        if archive.exists() and not archive.is_file():
            raise ProvibrError(
                f"{printable(archive)} is not a file. Name the ZIP file as it was downloaded."
            )
        with archive.open("rb") as file:
            bag = _check_archive(file, archive.name, allowed, report)
            if allowed and report.signer:
                report.objection = objection_to(report.signer, ARCHIVE_NAMESPACE, allowed)
            # An archive that fails by itself is no measure for its receipt.
            if receipt and bag:
                measure = _as_measure(bag, file, report)
                _check_receipt(receipt, receipt_signature, measure, archive.name, report)
    except OSError as error:
        raise _unreadable(archive, "the archive", error) from None
    if allowed and receipt and report.signer and not report.objection:
        report.objection = objection_to(report.signer, RECEIPT_NAMESPACE, allowed)
    return report


def _check_archive(
    file: BufferedReader, name: str, allowed: list[AllowedSigner] | None, report: Report
) -> BagCheck | None:
    """Returns the check if every file inside matches the archive's signature."""
    try:
        bag = BagCheck(ZipReader(file), report.findings)
    except Malformed as error:
        kind: Kind = "damaged" if error.member else "container"
        report.findings.append(Flaw(kind, error.member or name, str(error)))
        _explain(None, file, name, report)
        return None
    bag.run(lambda key: allowed is None or not objection_to(key, ARCHIVE_NAMESPACE, allowed))
    report.signer = bag.signer
    if report.findings:
        _explain(bag, file, name, report)
        return None
    report.envelope, report.system_files = bag.envelope, bag.layout.system_files
    report.is_zipped_again = bag.layout.is_zipped_again
    if bag.layout.is_rearranged:
        report.cause = "zipped_again"
        report.findings.append(Flaw("container", name, "was zipped again"))
    return bag


def _explain(bag: BagCheck | None, file: BufferedReader, name: str, report: Report) -> None:
    """Looks for a cause other than an alteration that accounts for every finding."""
    kinds = {finding.kind for finding in report.findings}
    if not report.signer and (shape := recognise(file)) != "export":
        report.cause, report.findings = shape, [Flaw("container", name, _NOT_WHOLE[shape])]
    elif kinds == {"collision"}:
        report.cause = "cannot_unpack"
    elif kinds == {"unopened"} and bag and not bag.envelope:
        report.cause = "unopened"


def _as_measure(bag: BagCheck, file: BufferedReader, report: Report) -> Archive:
    file.seek(0)
    return Archive(
        bag.envelope or {},
        bag.envelope_bytes,
        bag.signer or "",
        is_trusted=report.keys_given and not report.objection,
        is_zipped_again=report.is_zipped_again,
        sha256=hashlib.file_digest(file, "sha256").hexdigest(),
        size=file.tell(),
    )


def _check_receipt(
    path: Path, signature_path: Path | None, archive: Archive, name: str, report: Report
) -> None:
    content, signature = _read(path, "--receipt", MAX_RECEIPT_BYTES), None
    beside = signature_path or path.with_name(path.name + ".sig")
    if signature_path or beside.exists():
        signature = _read(beside, "--receipt-signature", MAX_TAG_BYTES)
    receipt = Receipt(content, signature)
    state = report.receipt = receipt_state(receipt, archive)
    if state == "unsigned":
        raise ProvibrError(
            f"The receipt's signature is not at {printable(beside)}. Download it from the "
            "receipt's page. If it was saved under another name, give that with "
            "--receipt-signature."
        )
    if state in ("zipped_again", "other_bytes"):
        report.cause = "zipped_again" if state == "zipped_again" else "altered"
        report.findings.append(Flaw("changed", name, _OTHER_BYTES))
    elif state != "matches":
        report.cause, kind, message = _RECEIPT_FAULTS[state]
        keys = ", ".join(differing_keys(receipt, archive.envelope))
        message = message.format(signature=beside.name, keys=keys)
        report.findings.append(Flaw(kind, path.name, message))


def _load_signers(path: Path) -> list[AllowedSigner]:
    return parse_signers(_read(path, "--signers", MAX_TAG_BYTES), str(path))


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
