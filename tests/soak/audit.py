"""What must hold afterwards. Each check yields a sentence for every breach that it finds."""

import re
from collections.abc import Iterator

from provibr.store.names import MARKER
from tests.soak import source
from tests.soak.browser import Experience
from tests.soak.deployment import Deployment

# What the faults can rightly lead to. Any other failure is Provibr's own.
_EXPLAINED = {
    "directory",
    "disk_full",
    "source_changing",
    "source_conflict",
    "source_timeout",
    "source_unavailable",
    "state_interrupted",
    "store",
    "worker_lost",
}
_SPARE_JOBS = 10
_SECRET_END = 24


def audit(
    deployment: Deployment, people: list[Experience], reviewers: list[Experience]
) -> Iterator[str]:
    yield from _endings(deployment, people)
    yield from _links(deployment, people)
    yield from _mail(deployment, people)
    yield from _leftovers(deployment)
    yield from _processes(deployment)
    yield from _reviews(deployment, reviewers)
    yield from _logs(deployment, people + reviewers)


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
        elif not (person.received or (person.failure and person.failure["message"])):
            yield f"{person.name} got neither a file nor a reason."
    if sum(bool(person.received) for person in people) < len(people) / 2:
        yield "Fewer than half of the requests were delivered."


def _links(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    for person in people:
        if any(uses > 1 for uses in person.links.values()):
            yield f"A link of {person.name} worked twice."
    received = {export_id for person in people for export_id in person.received}
    delivered = deployment.sql("SELECT id::text FROM provibr.trail WHERE outcome = 'delivered'")
    for export_id in {row["id"] for row in delivered} - received:
        yield f"The trail says that {export_id} was sent, but no try brought it whole."


def _mail(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    for person in people:
        texts = "".join(deployment.mail.texts[person.email]) if person.email else None
        if texts is not None and not person.failure and f"{person.accepted}" not in texts:
            yield f"{person.name} was not told by mail."


def _leftovers(deployment: Deployment) -> Iterator[str]:
    kept = deployment.sql(
        "SELECT file_name, damaged_at, path FROM provibr.exports"
        " JOIN provibr.stores USING (marker) WHERE deletion_asked_at IS NULL"
    )
    for location, store in deployment.stores.items():
        own = [row for row in kept if deployment.store_at(row["path"]) is store]
        found = {entry.name + ".part" * entry.is_unfinished for entry in store.list()}
        if location == "directory":
            found = {path.name for path in deployment.exports.iterdir()} - {MARKER}
        for name in found - {row["file_name"] for row in own}:
            yield f"Stray file in {location}: {name}"
        for name in {row["file_name"] for row in own if not row["damaged_at"]} - found:
            yield f"Missing file in {location}: {name}"
    jobs = deployment.sql("SELECT count(*) FROM provibr.procrastinate_jobs")[0]["count"]
    if jobs > _SPARE_JOBS:
        yield f"The queue still holds {jobs} jobs."


def _reviews(deployment: Deployment, reviewers: list[Experience]) -> Iterator[str]:
    for reviewer in reviewers:
        yield from (f"{reviewer.name}: {complaint}" for complaint in set(reviewer.complaints))
    for table in ("held_files", "strikes"):
        if deployment.sql(f"SELECT 1 FROM provibr.{table} LIMIT 1"):
            yield f"Table {table} still has rows."
    for table in ("exports", "events", "procrastinate_jobs"):
        holding = f"SELECT 1 FROM provibr.{table} t WHERE t::text ILIKE %s LIMIT 1"
        if deployment.sql(holding, f"%{source.SURNAME}%"):
            yield f"Table {table} holds struck text."
    twice = "SELECT export_id FROM provibr.events WHERE kind = 'released' GROUP BY 1"
    for row in deployment.sql(f"{twice} HAVING count(*) > 1"):
        yield f"Export {row['export_id']} was released twice."


def _processes(deployment: Deployment) -> Iterator[str]:
    for service in deployment.services:
        for process in service.history:
            # A process that is started during an outage exits with 1.
            is_excused = process.was_stopped or (not process.is_up and process.child.poll() == 1)
            if process.has_ended and not is_excused:
                yield f"{service.name} ended by itself, with status {process.child.returncode}."


def _logs(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    # Looking for each of them in turn would take longer than the run.
    ends = {secret[-_SECRET_END:] for person in people for secret in person.secrets}
    codes = {
        code for person in people if person.email for code in deployment.mail.codes(person.email)
    }
    for service in (*deployment.workers, *deployment.webs):
        log = service.log
        if source.VALUE_MARK in log or source.SURNAME in log.lower():
            yield f"The log of {service.name} holds an exported value."
        if _holds_any(log, ends) or codes & set(re.findall(r"(?<![\w-])\d{8}(?![\w-])", log)):
            yield f"The log of {service.name} holds a token."
        if traceback := re.search(r'(?m)^.*\n(  File ".*\n(    .*\n)*)+', log):
            yield f"The log of {service.name} holds a traceback:\n{traceback[0]}"


def _holds_any(log: str, ends: set[str]) -> bool:
    return any(
        word[start : start + _SECRET_END] in ends
        for word in set(log.split())
        for start in range(len(word) - _SECRET_END + 1)
    )
