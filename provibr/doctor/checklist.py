"""The operator's duties that no other check covers. docs/guides/deploy.md has the whole list."""

from collections.abc import Iterator

from provibr import db
from provibr.doctor.observation import Observation

UNSEEN = Observation(
    "note",
    "checklist",
    "Only you can check that the host reports sign-outs and deleted accounts, that the proxy logs "
    "no token, that backups hold the logs and no archive, and that the metrics raise alerts.",
)


def cases(state: db.Connection) -> Iterator[Observation]:
    if overdue := db.one(state.execute(db.query("doctor_overdue_cases")))["count"]:
        message = f"Open cases past their deadline: {overdue}. Have support read /trail/attention."
        yield Observation("warning", "cases", message)
