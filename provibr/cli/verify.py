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
_PATH = click.Path(path_type=Path, readable=False)
_HEADLINES = {
    "trusted": ("Intact, and signed by a trusted key.", "green"),
    "intact": ("Intact, but no trusted key was given: who made it is not proved.", "yellow"),
    "untrusted": ("Not trusted: signed by a key that the signers file does not allow.", "red"),
    "altered": ("Altered: this is not what was signed.", "red"),
}


@click.command()
@click.argument("file", type=_PATH)
@click.option("--receipt", type=_PATH, metavar="FILE", help="The export's receipt.json.")
@click.option(
    "--receipt-signature",
    type=_PATH,
    metavar="FILE",
    help="The receipt's signature, if it is not the receipt's name plus .sig.",
)
@click.option(
    "--signers", type=_PATH, metavar="FILE", help="The keys to trust, in allowed_signers format."
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def verify(
    file: Path,
    receipt: Path | None,
    receipt_signature: Path | None,
    signers: Path | None,
    as_json: bool,
) -> None:
    """Check an archive, and its receipt, offline.

    Exits 1 and names what differs if either was altered, or if --signers does not allow the
    key that signed them. Nothing is extracted.
    """
    from provibr.proof import verify as proof
    from provibr.proof.findings import printable

    if receipt_signature and not receipt:
        raise ProvibrError("--receipt-signature needs the receipt too: add --receipt FILE.")
    report = proof.verify(file, receipt, signers, receipt_signature)
    result = _as_json(report)
    if as_json:
        click.echo(json.dumps(result, indent=2))
    else:
        headline, colour = _HEADLINES[report.verdict]
        click.secho(headline, fg=colour, bold=True)
        for line in _details(result):
            click.echo(printable(line))
    if not report.passed:
        raise SystemExit(1)


def _as_json(report: "Report") -> dict[str, Any]:
    from provibr.proof.signature import fingerprint

    # What a failed archive says about itself is not worth repeating.
    envelope = (report.envelope or {}) if report.passed else {}
    facts = ("export_id", "subject", "snapshot_at", "complete", "open_checks")
    return {
        "verdict": report.verdict,
        "findings": [asdict(finding) for finding in report.findings],
        "signer": report.signer,
        "fingerprint": report.signer and fingerprint(report.signer),
        "objection": report.objection,
        "receipt_checked": report.receipt_given,
        **{fact: envelope.get(fact) for fact in facts},
    }


def _details(result: dict[str, Any]) -> Iterator[str]:
    yield from _listed([f"{found['where']} {found['message']}" for found in result["findings"]])
    if result["objection"]:
        yield f"The key {result['fingerprint']} {result['objection']}."
        yield "Keys rotate: get the sender's current /allowed_signers and try again."
    if result["verdict"] == "altered":
        yield "Use the files exactly as they were downloaded, or ask for a fresh export."
    if result["verdict"] in ("altered", "untrusted"):
        return
    yield f"  Export    {result['export_id']}"
    yield f"  Subject   {_subject(result['subject'])}"
    yield f"  Snapshot  {result['snapshot_at']}"
    yield f"  Key       {result['fingerprint']}"
    yield f"  Receipt   {'signed, and matches' if result['receipt_checked'] else 'not given'}"
    checks = result["open_checks"]
    if checks and isinstance(checks, list):
        yield f"The export is not complete. Open checks: {len(checks):,}"
        yield from _listed([_open_check(check) for check in checks])
        yield "README.html in the archive says what to do about each."
    elif result["complete"] is True:
        yield "The export is complete: it has no open check."
    if result["verdict"] == "intact":
        yield "Anyone can sign an archive. Give the sender's /allowed_signers with --signers FILE."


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
