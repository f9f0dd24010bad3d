"""What must hold afterwards. Each check yields a sentence for every breach that it finds."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from datetime import datetime

from provibr.proof.signature import allowed_signers
from provibr.proof.verify import verify
from provibr.store.names import MARKER, OWNER
from soak import source
from soak.deployment import Deployment
from soak.requester import Delivery, Experience

# What the faults can rightly lead to. Any other failure is Provibr's own.
_EXPLAINED = {
    "directory",
    "disk_full",
    "source_changing",
    "source_conflict",
    "source_timeout",
    "source_unavailable",
    "state_interrupted",
    "worker_lost",
}
_SPARE_JOBS = 10


def audit(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    yield from _endings(deployment, people)
    yield from _deliveries(deployment, people)
    yield from _links(deployment, people)
    yield from _leftovers(deployment)
    yield from _logs(deployment, people)


def _endings(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    exports = deployment.sql("SELECT id::text, state, reason FROM provibr.exports")
    for export in exports:
        if export["state"] not in ("ready", "failed"):
            yield f"Export {export['id']} is still {export['state']}."
        elif export["state"] == "failed" and export["reason"]["code"] not in _EXPLAINED:
            yield f"Export {export['id']} failed for no fault of the soak's: {export['reason']}"
    known = {export["id"] for export in exports}
    for person in people:
        yield from (f"{person.name}: {complaint}" for complaint in set(person.complaints))
        if person.accepted not in known:
            yield f"The request of {person.name} is lost."
        elif not (person.deliveries or (person.failure and person.failure["message"])):
            yield f"{person.name} got neither a file nor a reason."
    if sum(bool(person.deliveries) for person in people) < len(people) / 2:
        yield "Fewer than half of the requests were delivered."


def _deliveries(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    keys = [row["public_key"] for row in deployment.sql("TABLE provibr.signing_keys")]
    archive, receipt, signature, signers = (
        deployment.folder / name for name in ("file.zip", "receipt", "signature", "signers")
    )
    signers.write_text(allowed_signers(keys))
    for person in people:
        for delivery in (delivery for delivery in person.deliveries if delivery.receipt):
            stated, content = json.loads(delivery.receipt), delivery.content
            archive.write_bytes(content)
            receipt.write_bytes(delivery.receipt)
            signature.write_bytes(delivery.signature)
            measured = len(content), hashlib.sha256(content).hexdigest()
            if (stated["size"], stated["sha256"]) != measured:
                yield f"The file of {delivery.export_id} does not match its receipt."
            elif verify(archive, receipt, signers, signature).verdict != "trusted":
                yield f"The file of {delivery.export_id} does not verify."
            else:
                yield from _one_instant(delivery, person.subject)


def _one_instant(delivery: Delivery, subject: int) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(delivery.content)) as archive:
        top = archive.namelist()[0].partition("/")[0]
        files = {name: archive.read(f"{top}/data/json/{name}.jsonl") for name in source.SECTIONS}
    sections = {name: list(map(json.loads, text.splitlines())) for name, text in files.items()}
    rows = [row for section in sections.values() for row in section]
    versions = {row["version"] for row in rows}
    counts = {name: len(section) for name, section in sections.items()}
    snapshot_at = datetime.fromisoformat(json.loads(delivery.receipt)["snapshot_at"])
    if {row.get("account_id") or row["id"] for row in rows} != {subject}:
        yield f"The file of {delivery.export_id} does not hold its subject's rows alone."
    elif len(versions) > 1:
        yield f"The file of {delivery.export_id} mixes instants {sorted(versions)}."
    elif counts != source.rows_at(*versions):
        yield f"The file of {delivery.export_id} has the wrong number of rows: {counts}."
    elif datetime.fromisoformat(sections["accounts"][0]["written_at"]) > snapshot_at:
        yield f"The file of {delivery.export_id} is newer than its snapshot."


def _links(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    for person in people:
        if any(uses > 1 for uses in person.links.values()):
            yield f"A link of {person.name} worked twice."
    received = {delivery.export_id for person in people for delivery in person.deliveries}
    delivered = deployment.sql("SELECT id::text FROM provibr.trail WHERE outcome = 'delivered'")
    for export_id in {row["id"] for row in delivered} - received:
        yield f"The trail says that {export_id} was delivered, but it never arrived whole."


def _leftovers(deployment: Deployment) -> Iterator[str]:
    kept = deployment.sql(
        "SELECT file_name, damaged_at FROM provibr.exports"
        " WHERE state = 'ready' AND deletion_asked_at IS NULL"
    )
    found = {path.name for path in deployment.exports.iterdir()} - {MARKER, OWNER}
    for name in found - {row["file_name"] for row in kept}:
        yield f"Stray file: {name}"
    for name in {row["file_name"] for row in kept if not row["damaged_at"]} - found:
        yield f"Missing file: {name}"
    jobs = deployment.sql("SELECT count(*) FROM provibr.procrastinate_jobs")[0]["count"]
    if jobs > _SPARE_JOBS:
        yield f"The queue still holds {jobs} jobs."


def _logs(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    secrets = {secret for person in people for secret in person.secrets}
    for service in deployment.services:
        if service.process.has_ended:
            yield f"{service.name} ended by itself, with status {service.process.child.returncode}."
    for name, log in deployment.logs().items():
        if source.VALUE_MARK in log:
            yield f"The log of {name} holds an exported value."
        if any(secret in log for secret in secrets):
            yield f"The log of {name} holds a token."
        if '  File "' in log:
            yield f"The log of {name} holds a traceback."
