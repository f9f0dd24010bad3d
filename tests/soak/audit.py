"""What must hold afterwards. Each check yields a sentence for every breach that it finds."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set

from provibr.db import Row
from provibr.store.names import MARKER, export_of
from tests.soak import source
from tests.soak.browser import Experience
from tests.soak.deployment import Deployment
from tests.soak.excuses import Excuses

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
_EXPORTS = """
SELECT id::text, state, reason, delivered_at IS NOT NULL AS is_delivered FROM provibr.exports
"""
_KEPT = """
SELECT id::text, file_name, damaged_at, path FROM provibr.exports JOIN provibr.stores USING (marker)
WHERE deletion_asked_at IS NULL AND file_deleted_at IS NULL
"""


def glance(deployment: Deployment, excuses: Excuses) -> Iterator[str]:
    """What must hold at any time, and is cheap to ask."""
    moment = excuses.moment
    stopped = deployment.sql(f"{_EXPORTS} WHERE state IN ('failed', 'cancelled')")
    if excuses.was_calm_since(moment):
        yield from judge_endings(stopped, excuses)
    yield from _processes(deployment)
    for service in deployment.services_of_provibr:
        yield from _traceback(service.name, service.news())


def audit(
    deployment: Deployment, excuses: Excuses, people: list[Experience], reviewers: list[Experience]
) -> Iterator[str]:
    exports = {export["id"]: export for export in deployment.sql(_EXPORTS)}
    yield from glance(deployment, excuses)
    yield from judge_endings(exports.values(), excuses)
    yield from judge_people(people, exports, deployment.mail.texts, excuses)
    yield from _leftovers(deployment, excuses)
    yield from _reviews(deployment, excuses, reviewers)
    yield from _logs(deployment, people + reviewers)


def complaints(person: Experience) -> Iterator[str]:
    yield from (f"{person.name}: {complaint}" for complaint in set(person.complaints))
    if any(uses > 1 for uses in person.links.values()):
        yield f"A link of {person.name} worked twice."


def judge_endings(exports: Iterable[Row], excuses: Excuses) -> Iterator[str]:
    for export in exports:
        if not (reason := export["reason"]):
            if export["state"] != "ready":
                yield f"Export {export['id']} is still {export['state']}."
        elif not (
            reason["code"] in _EXPLAINED or excuses.may_end_with(export["id"], reason["code"])
        ):
            yield f"Export {export['id']} failed for no fault of the soak's: {reason}"


def judge_people(
    people: list[Experience],
    exports: Mapping[str, Row],
    mail: Mapping[str, list[str]],
    excuses: Excuses,
) -> Iterator[str]:
    for person in people:
        yield from complaints(person)
        yield from _unknown(person, excuses)
        if not (person.received or (person.failure and person.failure["message"])):
            yield f"{person.name} got neither a file nor a reason."
        for export_id in person.abandoned:
            if not excuses.has_ended_link(export_id):
                yield f"{person.name} could not have the file of {export_id}, and had to ask again."
        texts = "".join(mail.get(person.email or "", []))
        for export_id in person.asked:
            if export_id not in exports:
                if not excuses.has_lost(export_id, "requested"):
                    yield f"The request of {person.name} is lost."
            elif person.email and export_id not in texts:
                is_ready = exports[export_id]["state"] == "ready"
                if is_ready and export_id not in excuses.unannounced:
                    yield f"{person.name} was not told by mail."
    tried = {export_id for person in people for export_id in (*person.received, *person.abandoned)}
    for export_id in {key for key, export in exports.items() if export["is_delivered"]} - tried:
        yield f"The trail says that {export_id} was sent, but no try brought it whole."
    if sum(bool(person.received) for person in people) < len(people) / 2:
        yield "Fewer than half of the requests were delivered."


def _unknown(person: Experience, excuses: Excuses) -> Iterator[str]:
    for export_id in person.not_found - excuses.lost.keys():
        yield f"{person.name} was answered with 404 for {export_id}."


def judge_store(location: str, kept: list[Row], found: Set[str], excuses: Excuses) -> Iterator[str]:
    for name in found - {row["file_name"] for row in kept}:
        export_id = str(export_of(name.removesuffix(".part")))
        # The Postgres store fails over with the rest, so no original can need its files.
        if location == "postgres" or not excuses.may_keep_files(export_id):
            yield f"Stray file in {location}: {name}"
    for row in kept:
        if not (row["file_name"] in found or row["damaged_at"] or excuses.may_lack_file(row["id"])):
            yield f"Missing file in {location}: {row['file_name']}"


def _leftovers(deployment: Deployment, excuses: Excuses) -> Iterator[str]:
    kept = deployment.sql(_KEPT)
    for location, store in deployment.stores.items():
        own = [row for row in kept if deployment.store_at(row["path"]) is store]
        found = {entry.name + ".part" * entry.is_unfinished for entry in store.list()}
        if location == "directory":
            found = {path.name for path in deployment.exports.iterdir()} - {MARKER}
        yield from judge_store(location, own, found, excuses)
    jobs = deployment.sql("SELECT count(*) FROM provibr.procrastinate_jobs")[0]["count"]
    if jobs > _SPARE_JOBS:
        yield f"The queue still holds {jobs} jobs."


def _reviews(
    deployment: Deployment, excuses: Excuses, reviewers: list[Experience]
) -> Iterator[str]:
    for reviewer in reviewers:
        yield from complaints(reviewer)
        yield from _unknown(reviewer, excuses)
    held = {
        row["id"] for row in deployment.sql("SELECT export_id::text AS id FROM provibr.held_files")
    }
    if held - excuses.inherited or deployment.sql("SELECT 1 FROM provibr.strikes LIMIT 1"):
        yield "A review that is over has left held files or strikes."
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
            if process.has_ended and not (
                process.was_stopped or (not process.is_up and process.status == 1)
            ):
                yield f"{service.name} ended by itself, with status {process.status}."


def _logs(deployment: Deployment, people: list[Experience]) -> Iterator[str]:
    # Looking for each of them in turn would take longer than the run.
    ends = {secret[-_SECRET_END:] for person in people for secret in person.secrets}
    codes = {
        code for person in people if person.email for code in deployment.mail.codes(person.email)
    }
    for service in deployment.services_of_provibr:
        log = service.log
        if source.VALUE_MARK in log or source.SURNAME in log.lower():
            yield f"The log of {service.name} holds an exported value."
        if _holds_any(log, ends) or codes & set(re.findall(r"(?<![\w-])\d{8}(?![\w-])", log)):
            yield f"The log of {service.name} holds a token."


def _traceback(name: str, log: str) -> Iterator[str]:
    if traceback := '  File "' in log and re.search(
        r'(?m)^(.*\n)?(  File ".*\n(    .*\n)*)+(.*\n)?', log
    ):
        yield f"The log of {name} holds a traceback:\n{traceback[0]}"


def _holds_any(log: str, ends: set[str]) -> bool:
    return any(
        word[start : start + _SECRET_END] in ends
        for word in set(log.split())
        for start in range(len(word) - _SECRET_END + 1)
    )
