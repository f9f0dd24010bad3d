"""Decides, offline, whether an archive and its receipt are what their signer made."""

import hashlib
from contextlib import ExitStack
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path
from typing import Any, Literal

from provibr.errors import ProvibrError
from provibr.proof.any_zip import ZipSource, zip_files
from provibr.proof.bag_check import BagCheck
from provibr.proof.files import folder_files
from provibr.proof.flaws import (
    MAX_RECEIPT_BYTES,
    MAX_TAG_BYTES,
    Flaw,
    Kind,
    Malformed,
    Unchecked,
    printable,
)
from provibr.proof.receipt_check import (
    Archive,
    Receipt,
    ReceiptState,
    differing_keys,
    receipt_state,
)
from provibr.proof.signature import ARCHIVE_NAMESPACE, RECEIPT_NAMESPACE
from provibr.proof.signers import AllowedSigner, objection_to, parse_signers

Outcome = Literal[
    "trusted",
    "intact",
    "untrusted",
    "altered",
    "files_added",
    "zipped_again",
    "wrong_receipt",
    "receipt_altered",
    "not_an_export",
    "incomplete",
    "unopened",
]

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
    "other_bytes": ("altered", "changed", "gives another size or SHA-256 than {archive} has"),
}


@dataclass
class Report:
    keys_given: bool
    outcome: Outcome = "altered"
    findings: list[Flaw] = field(default_factory=list)
    signer: str | None = None
    objection: str | None = None
    # These are set only if every signed file is unchanged.
    envelope: dict[str, Any] | None = None
    receipt: ReceiptState | None = None


def verify(
    archive: Path,
    receipt: Path | None = None,
    signers: Path | None = None,
    receipt_signature: Path | None = None,
) -> Report:
    """`archive` is a ZIP file or a folder.

    Raises ProvibrError where there is no verdict: an unreadable input, or one past a limit.
    """
    allowed = _load_signers(signers) if signers else None
    report, name = Report(keys_given=allowed is not None), archive.name or str(archive)
    try:
        checked = _check_archive(archive, allowed, report, has_receipt=receipt is not None)
    except OSError as error:
        raise _unreadable(Path(error.filename or archive), "the archive", error) from None
    except Malformed as error:
        kind: Kind = "damaged" if error.member else "container"
        report.findings.append(Flaw(kind, error.member or name, str(error)))
    except Unchecked as error:
        # What was found before then still stands.
        report.outcome = "altered" if report.findings else error.outcome
        report.findings.append(Flaw("container", name, str(error)))
    else:
        # An archive that fails by itself is no measure for its receipt.
        if receipt and checked:
            _check_receipt(receipt, receipt_signature, checked, name, report)
    return report


def _check_archive(
    path: Path, allowed: list[AllowedSigner] | None, report: Report, *, has_receipt: bool
) -> Archive | None:
    """Sets the outcome. Returns the archive if its key will do and no signed file was changed."""
    with ExitStack() as opened:
        if path.is_dir():
            file, files, is_zipped_again = None, folder_files(path), False
        elif path.exists() and not path.is_file():
            raise ProvibrError(f"{printable(path)} is neither a file nor a folder.")
        else:
            file = opened.enter_context(ZipSource(FileIO(path)))
            files, is_zipped_again = zip_files(file)
        bag = BagCheck(files, report.findings)
        if not (signer := bag.signer()):
            return None
        report.signer = signer
        for namespace in [ARCHIVE_NAMESPACE, *[RECEIPT_NAMESPACE] * has_receipt]:
            if allowed and (objection := objection_to(signer, namespace, allowed)):
                report.outcome, report.objection = "untrusted", objection
                return None
        if (envelope := bag.check_files()) is None:
            return None
        as_downloaded = None
        if has_receipt and file and not is_zipped_again and not report.findings:
            file.seek(0)
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
            as_downloaded = file.tell(), sha256
    report.envelope, report.outcome = envelope, "trusted" if allowed else "intact"
    if report.findings or is_zipped_again:
        report.outcome = "files_added" if report.findings else "zipped_again"
    return Archive(envelope, bag.envelope_bytes, signer, report.keys_given, as_downloaded)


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
    if state in _RECEIPT_FAULTS:
        outcome, kind, message = _RECEIPT_FAULTS[state]
        # No choice of receipt makes a folder with added files "intact".
        if outcome == "altered" or report.outcome != "files_added":
            report.outcome = outcome
        keys = ", ".join(differing_keys(receipt, archive.envelope))
        message = message.format(signature=beside.name, keys=keys, archive=name)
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
