"""Whether the state is a restored copy or a promoted standby, and what is left to do about it."""

from collections.abc import Iterator

from provibr import db
from provibr.doctor.observation import Observation
from provibr.state.journal import WHAT_TO_REPEAT

_CAUSES = {
    "copied": "was found to be a restored copy",
    "promoted": "was found to be a promoted standby, or recovered to a point in time",
    "declared": "was declared restored",
}
_TIME = "%Y-%m-%d %H:%M:%S UTC"


def copies(state: db.Connection) -> Iterator[Observation]:
    standing = db.one(state.execute(db.query("copy_standing")))
    copy = state.execute(db.query("latest_copy")).fetchone()
    if standing["is_unnoticed"]:
        message = (
            "This database is a restored copy or a promoted standby, and nothing has used it yet. "
            f"The first use ends its links and sessions. {WHAT_TO_REPEAT}"
        )
        yield Observation("warning", "restore", message)
    elif copy:
        what = (
            f"On {copy['noticed_at']:{_TIME}} this database {_CAUSES[copy['cause']]}. "
            f"Links ended: {copy['links_ended']}."
        )
        if copy["repeated_at"]:
            done = f"Holds and `forget` were repeated on {copy['repeated_at']:{_TIME}}."
            yield Observation("ok", "restore", f"{what} {done}")
        else:
            if copy["known_until"]:
                what += f" Its newest request was of {copy['known_until']:{_TIME}}."
            yield Observation("warning", "restore", f"{what} {WHAT_TO_REPEAT}")
    if standing["hides_timeline"]:
        message = (
            "This server does not tell its timeline, so a failover or a recovery to a point in "
            "time cannot be noticed. Run `provibr restored` after one."
        )
        yield Observation("warning", "restore", message)
