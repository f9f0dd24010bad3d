"""When an export ends its attempt for the host's sake, and what it says it waits for."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from uuid import UUID

from provibr.db import Connection, one, query
from provibr.errors import ExportFailure

CHANGING, INDEXING, CROWDED = WAITS = "source_changing", "source_indexing", "source_crowded"

# A concurrent index build that waits holds up no query. But a deploy waits with it, and its
# lock_timeout would leave an invalid index. Builds that keep coming for this long are no deploy,
# and may never leave room for an export.
_INDEXING_GOES_FIRST = timedelta(hours=1)


def time_waited(
    state: Connection, export_id: UUID | str, codes: Sequence[str] = WAITS
) -> timedelta:
    """Since an attempt first ended for one of these reasons."""
    waited: timedelta = one(state.execute(query("time_waited"), [export_id, [*codes]]))["waited"]
    return waited


def has_waited_out_indexing(state: Connection, export_id: str) -> bool:
    return time_waited(state, export_id, [INDEXING]) > _INDEXING_GOES_FIRST


def give_way(guard: Connection, readers: list[int], may_stay: Callable[[], bool]) -> None:
    """Raises if a command of the host's waits for the guard or these processes."""
    waiter = guard.execute(query("source_waiters"), [readers]).fetchone()
    if not waiter or (not waiter["holds_up_queries"] and may_stay()):
        return
    described = one(guard.execute(query("source_waiter_described"), waiter))
    command = (
        described["command"] or "a CONCURRENTLY command, such as CREATE INDEX or REINDEX,"
        if waiter["is_concurrent"]
        else "a command that needs an exclusive lock, such as ALTER TABLE or TRUNCATE,"
    )
    message = f"The export gave way to {command} on {described['relation'] or 'a new table'}."
    code = CHANGING if waiter["holds_up_queries"] else INDEXING
    raise ExportFailure(code, message, transient=True)
