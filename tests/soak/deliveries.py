"""Checks each file that arrived, in the time that the deployment leaves the machine idle."""

import hashlib
import io
import json
import multiprocessing
import os
import tempfile
import zipfile
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from provibr.proof.verify import verify
from tests.soak import source
from tests.soak.breaches import Breaches

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Delivery:
    export_id: str
    kind: str
    subject: str
    content: bytes
    receipt: bytes
    signature: bytes
    # Those of the catalog that its receipt names. None if that was never saved whole.
    sources: tuple[str, ...] | None
    # The replica was held back meanwhile.
    may_be_behind: bool = False


class Deliveries:
    def __init__(self, signers: Path, breaches: Breaches) -> None:
        self._signers, self._breaches = signers, breaches
        self._pool = ProcessPoolExecutor(2, multiprocessing.get_context("spawn"), os.nice, (19,))
        self.unchecked: set[Future[list[str]]] = set()

    def submit(self, delivery: Delivery) -> None:
        self.unchecked.add(checking := self._pool.submit(check, delivery, self._signers))
        checking.add_done_callback(self._report)

    def _report(self, checked: Future[list[str]]) -> None:
        with self._breaches.surviving("The check of a file"):
            self._breaches.report([] if checked.cancelled() else checked.result())
        self.unchecked.remove(checked)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def check(delivery: Delivery, signers: Path) -> list[str]:
    return [f"The file of {delivery.export_id} {fault}." for fault in _faults(delivery, signers)]


def _faults(delivery: Delivery, signers: Path) -> Iterator[str]:
    stated, content = json.loads(delivery.receipt), delivery.content
    if (stated["size"], stated["sha256"]) != (len(content), hashlib.sha256(content).hexdigest()):
        yield "does not match its receipt"
    elif not _is_trusted(delivery, signers):
        yield "does not verify"
    else:
        yield from judge_rows(_sections(content), stated, delivery)
    if holds_struck_text(content) or source.SURNAME.encode() in delivery.receipt.lower():
        yield "holds struck text"


def holds_struck_text(content: bytes) -> bool:
    """In any member or name, and in the workbook's own."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            member = archive.read(name)
            if source.SURNAME.encode() in (name.encode() + member).lower() or (
                name.endswith(".xlsx") and holds_struck_text(member)
            ):
                return True
    return False


def _is_trusted(delivery: Delivery, signers: Path) -> bool:
    with tempfile.TemporaryDirectory(dir=signers.parent) as folder:
        archive, receipt, signature = (Path(folder, name) for name in ("a.zip", "json", "sig"))
        archive.write_bytes(delivery.content)
        receipt.write_bytes(delivery.receipt)
        signature.write_bytes(delivery.signature)
        return verify(archive, receipt, signers, signature).outcome == "trusted"


def _sections(content: bytes) -> dict[str, Rows]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {
            Path(name).stem: list(map(json.loads, archive.read(name).splitlines()))
            for name in archive.namelist()
            if name.endswith(".jsonl")
        }


def judge_rows(
    sections: dict[str, Rows], receipt: dict[str, Any], delivery: Delivery
) -> Iterator[str]:
    kind, subject, checks = delivery.kind, delivery.subject, receipt["open_checks"]
    if delivery.sources is None:
        yield f"was built from a catalog that was cut off, and has these open checks: {checks}"
        return
    explained = ("unavailable", "replica_behind") if delivery.may_be_behind else ("unavailable",)
    if any(check["kind"] not in explained for check in checks):
        yield f"has open checks that no fault explains: {checks}"
    wanted = {"letters"}
    if kind == "account":
        wanted = {section for name in delivery.sources for section in source.SOURCES[name]}
    down = [check for check in checks if check["kind"] == "unavailable"]
    if sections.keys() != wanted - {name for check in down for name in check["sections"]}:
        yield f"has other sections than its receipt leads to expect: {sorted(sections)}"
        return
    owner = "account_id" if kind == "account" else "email"
    if {str(row[owner]) for rows in sections.values() for row in rows} != {subject}:
        yield "does not hold its subject's rows alone"
    is_customer = kind == "account" and int(subject) <= source.CUSTOMERS
    for name, count in {
        "letters": source.LETTERS,
        "payments": source.PAYMENTS * is_customer,
    }.items():
        if name in sections and len(sections[name]) != count:
            yield f"has {len(sections[name])} rows of {name}"
    if kind == "account":
        is_named = int(subject) == source.REVIEWED and sections["accounts"][0]["version"] % 2 == 0
        if (marks := sum(each["count"] for each in receipt["redactions"])) != 2 * is_named:
            yield f"declares {marks} redactions"
    for origin in receipt["sources"]:
        names = source.DATABASES.get(origin["name"])
        if names and names[0] in sections:
            yield from _one_instant([sections[name] for name in names], origin["as_of"])


def _one_instant(sections: list[Rows], snapshot_at: str) -> Iterator[str]:
    versions = {row["version"] for rows in sections for row in rows}
    counts = list(map(len, sections))
    if len(versions) != 1:
        yield f"mixes instants {sorted(versions)}"
    elif counts != source.rows_at(*versions):
        yield f"has the wrong number of rows: {counts}"
    elif datetime.fromisoformat(sections[0][0]["written_at"]) > datetime.fromisoformat(snapshot_at):
        yield "is newer than its snapshot"
