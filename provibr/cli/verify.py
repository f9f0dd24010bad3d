"""`provibr verify`: needs no database, no setting and no network."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from provibr.errors import ProvibrError

if TYPE_CHECKING:
    from provibr.proof.verify import Report

_LONGEST_LIST = 50
_PASSED = ("trusted", "intact")
_PATH = click.Path(path_type=Path, readable=False)
_AGAIN = "Download it again. If its link no longer works, ask for a fresh export."
_WHICH_RECEIPT = (
    "Give --receipt {receipt}, with {receipt}.sig beside it. Both are on the receipt's page."
)
# Each outcome's headline, its colour, and what to do.
_OUTCOMES = {
    "trusted": ("Intact, and signed by a trusted key.", "green", ""),
    "intact": ("Intact, but no trusted key was given: who made it is not proved.", "yellow", ""),
    "untrusted": ("Not trusted: signed by a key that the signers file does not allow.", "red", ""),
    "altered": (
        "Altered: this is not what was signed.",
        "red",
        "Use the files exactly as they were downloaded, or ask for a fresh export.",
    ),
    "files_added": (
        "Every signed file is unchanged, and other files were added.",
        "yellow",
        "The added files are not signed, and were not checked.",
    ),
    "zipped_again": (
        "Zipped again, and the files inside are unchanged.",
        "yellow",
        "Other programs may unpack other files from it. Unpack it, and check the folder.",
    ),
    "wrong_receipt": (
        "The archive is intact, but the wrong receipt or signature was given.",
        "yellow",
        _WHICH_RECEIPT,
    ),
    "receipt_altered": ("The receipt was changed, not the archive.", "red", _WHICH_RECEIPT),
    "not_an_export": (
        "This is not an export.",
        "yellow",
        "Name the ZIP file that was downloaded, or its folder. The name starts with export-.",
    ),
    "incomplete": ("This file is incomplete, so nothing in it was checked.", "yellow", _AGAIN),
    "unopened": (
        "Not checked: zipped again with a password or in an unusual way.",
        "red",
        "Unpack it, and check the folder.",
    ),
}
# Anyone can change an archive and sign it again, so without a trusted key these say less.
_UNPROVED = "but no trusted key was given: who made it is not proved."
_HEADLINES_WITHOUT_KEYS = {
    "files_added": f"Files were added. The others match their own signature, {_UNPROVED}",
    "zipped_again": f"Zipped again. It matches its own signature, {_UNPROVED}",
    "wrong_receipt": (
        f"The wrong receipt or signature was given. The archive matches its own, {_UNPROVED}"
    ),
    "receipt_altered": (
        f"The receipt was changed. The archive matches its own signature, {_UNPROVED}"
    ),
}
_RECEIPT_LINES = {
    None: "not given, so it was not checked",
    "matches": "signed, and gives this file's size and SHA-256",
    "same_export": "signed, and describes this export",
}


@click.command()
@click.argument("archive", type=_PATH)
@click.option("--receipt", type=_PATH, metavar="FILE", help="The export's receipt, in JSON.")
@click.option(
    "--receipt-signature",
    type=_PATH,
    metavar="FILE",
    help="The receipt's signature, if it is not the receipt's name plus .sig.",
)
@click.option(
    "--signers", type=_PATH, metavar="FILE", help="The keys to trust, in allowed_signers format."
)
@click.option("--no-signer", is_flag=True, help="Look only for damage, and accept any key.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def verify(
    archive: Path,
    receipt: Path | None,
    receipt_signature: Path | None,
    signers: Path | None,
    no_signer: bool,
    as_json: bool,
) -> None:
    """Check an export offline: its ZIP file, or the unpacked folder.

    Exits 0 only if it is as it was signed, by a key that --signers allows. Nothing is extracted.
    """
    from provibr.proof import verify as proof
    from provibr.proof.flaws import printable

    if receipt_signature and not receipt:
        raise ProvibrError("--receipt-signature needs the receipt too: add --receipt FILE.")
    if signers and no_signer:
        raise ProvibrError("Give either --signers or --no-signer, not both.")
    report = proof.verify(archive, receipt, signers, receipt_signature)
    if as_json:
        click.echo(json.dumps(_as_json(report), indent=2))
    else:
        headline, colour, _ = _OUTCOMES[report.outcome]
        if not report.keys_given:
            headline = _HEADLINES_WITHOUT_KEYS.get(report.outcome, headline)
        click.secho(headline, fg=colour, bold=True)
        for line in _details(report):
            click.echo(printable(line))
    if report.outcome == "intact" and not no_signer:
        raise ProvibrError(
            "Anyone can sign an archive. Give the sender's /allowed_signers with --signers FILE, "
            "or --no-signer to look only for damage."
        )
    if report.outcome not in _PASSED:
        raise SystemExit(1)


def _as_json(report: "Report") -> dict[str, Any]:
    from provibr.proof.signature import fingerprint

    # What a failed archive says about itself is not worth repeating.
    envelope = (report.envelope or {}) if report.outcome in _PASSED else {}
    facts = ("export_id", "subject", "snapshot_at", "complete", "open_checks")
    return {
        "outcome": report.outcome,
        "findings": [asdict(finding) for finding in report.findings],
        "signer": report.signer,
        "fingerprint": report.signer and fingerprint(report.signer),
        "objection": report.objection,
        "receipt_checked": report.receipt is not None,
        **{fact: envelope.get(fact) for fact in facts},
    }


def _details(report: "Report") -> Iterator[str]:
    from provibr.archive.envelope import receipt_name
    from provibr.proof.signature import fingerprint

    key, envelope = report.signer and fingerprint(report.signer), report.envelope or {}
    yield from _listed([f"{found.where} {found.message}" for found in report.findings])
    if report.objection:
        yield f"The key {key} {report.objection}."
        yield "Keys rotate: get the sender's current /allowed_signers and try again."
    if report.receipt == "other_key" and not report.keys_given:
        yield "With --signers FILE, the check can tell which of the two is the sender's."
    if advice := _OUTCOMES[report.outcome][2]:
        yield advice.format(receipt=receipt_name(envelope.get("export_id")))
    if not envelope or report.outcome == "altered":
        return
    yield f"  Export    {envelope.get('export_id')}"
    yield f"  Subject   {_subject(envelope.get('subject'))}"
    yield f"  Snapshot  {envelope.get('snapshot_at')}"
    yield f"  Key       {key}"
    yield "  Files     each signed file is unchanged, and none is missing"
    yield f"  Receipt   {_RECEIPT_LINES.get(report.receipt, 'not confirmed')}"
    checks = envelope.get("open_checks")
    if checks and isinstance(checks, list):
        yield f"The export is not complete. Open checks: {len(checks):,}"
        yield from _listed([_open_check(check) for check in checks])
        yield "README.html in the archive says what to do about each."
    elif envelope.get("complete") is True:
        yield "The export is complete: it has no open check."


def _listed(lines: list[str]) -> Iterator[str]:
    for line in lines[:_LONGEST_LIST]:
        yield f"  - {line}"
    if len(lines) > _LONGEST_LIST:
        yield f"  and {len(lines) - _LONGEST_LIST:,} more, which --json lists"


def _subject(subject: object) -> str:
    if not isinstance(subject, dict):
        return str(subject)
    label = f" ({subject['label']})" if subject.get("label") else ""
    return f"{subject.get('kind')} {subject.get('id')}{label}"


def _open_check(check: object) -> str:
    match check:
        case {"kind": "truncated", "section": section, "exported": int(rows), "total": int(total)}:
            return f"{section} is truncated: {rows:,} of {total:,} rows"
        case {"kind": "truncated", "section": section, "exported": int(rows)}:
            return f"{section} is truncated: {rows:,} rows of an uncounted total"
        case {"kind": kind, **details}:
            facts = ", ".join(f"{name} {value}" for name, value in details.items())
            return f"{str(kind).replace('_', ' ')}: {facts}"
    return str(check)
