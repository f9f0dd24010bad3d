"""Holds and forgets as lines of the log, and their repetition after a restore.

An entry has hashes for names. It is also sealed with the deployment's id, so that a reader of the
log can neither try names against it nor forge the lifting of a hold.
"""

import base64
import hashlib
import json
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from cryptography.fernet import Fernet, InvalidToken

from provibr.db import Connection, Row, call, one, query

log = logging.getLogger(__name__)
# Whatever PROVIBR_LOG_LEVEL says: nothing else outlasts a restore.
log.setLevel(logging.INFO)

_SEALED = re.compile(rb"provibr-repeat:([\w-]+)")
_SAID = {"hold": "A hold was placed", "lift": "A hold was lifted", "forget": "Forget was called"}

WHAT_TO_REPEAT = (
    "Holds and `forget` since the backup must be repeated: give the logs to `provibr repeat`."
)


def _seal(deployment: UUID) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(b"journal" + deployment.bytes).digest()))


def log_entries(entries: Iterable[Row]) -> None:
    """Takes rows of the query `unlogged_journal`. To log one twice does no harm."""
    for entry in entries:
        if entry["act"] == "copy":
            log.warning(
                "This database is a restored copy or a promoted standby, so its links and sessions "
                "were ended. %s",
                WHAT_TO_REPEAT,
            )
            continue
        facts = {"id": str(entry["id"]), "at": entry["at"].isoformat(), "act": entry["act"]}
        sealed = _seal(entry["deployment"]).encrypt(json.dumps(facts | entry["details"]).encode())
        # Without its padding, which some formats of log would escape.
        log.info("%s. provibr-repeat:%s", _SAID[entry["act"]], sealed.decode().rstrip("="))


def write_out(state: Connection) -> None:
    """For a process whose log is kept."""
    if entries := state.execute(query("unlogged_journal")).fetchall():
        log_entries(entries)
        state.execute(query("journal_is_logged"), [[entry["id"] for entry in entries]])


@dataclass
class Repeated:
    done: Counter[str]
    known: int
    unreadable: int


def repeat(state: Connection, lines: Iterable[bytes]) -> Repeated:
    """Does, in their order, those of the log's entries that this state lacks."""
    call(state, "notice_copy")
    entries, unreadable = _read(state, lines)
    hashes = [h for e in entries for h in (e.get("requester"), *e.get("subject", ())) if h]
    names: dict[tuple[str | None, str], list[str]] = defaultdict(list)
    for row in state.execute(query("names_by_hash"), [hashes]):
        names[row["kind"], row["hash"]].append(row["id"])

    done: Counter[str] = Counter()
    for entry in entries:
        kind, requester = entry.get("kind"), entry.get("requester", "")
        done[entry["act"]] += call(
            state,
            "repeat_entry",
            entry=entry["id"],
            at=entry["at"],
            act=entry["act"],
            kind=kind,
            ids=sorted({key for each in entry.get("subject", ()) for key in names[kind, each]}),
            requester=next(iter(names[None, requester]), None),
            requester_hash=bytes.fromhex(requester),
        )
    if not unreadable:
        state.execute(query("journal_is_repeated"))
    return Repeated(done, len(entries) - done.total(), unreadable)


def _read(state: Connection, lines: Iterable[bytes]) -> tuple[list[Row], int]:
    seal = _seal(one(state.execute(query("deployment")))["deployment"])
    entries, unreadable = {}, 0
    for line in lines:
        # Windows PowerShell saves a command's output as UTF-16.
        for sealed in _SEALED.findall(line.replace(b"\0", b"")):
            try:
                entry = json.loads(seal.decrypt(sealed + b"=" * (-len(sealed) % 4)))
                entries[entry["id"]] = entry
            except InvalidToken:
                unreadable += 1
    return sorted(entries.values(), key=lambda entry: entry["at"]), unreadable
