"""Whether a source database gives a worker the connections that it would use."""

from collections.abc import Iterator

from provibr import db
from provibr.config.settings import Settings
from provibr.doctor.observation import Observation

_FOR_ONE_EXPORT = 2
# Beside one for each export, what a worker holds for its queue.
_FOR_THE_STATE = 7


def connection_limit(settings: Settings, connection: db.Connection) -> Iterator[Observation]:
    limit = db.one(connection.execute(db.query("doctor_connection_limit")))
    least, each = _FOR_ONE_EXPORT, settings.source_connections + 1
    full = settings.concurrency * each
    if not settings.source_url:
        least, full = least + _FOR_THE_STATE + 1, full + _FOR_THE_STATE + settings.concurrency
    stated = f"{limit['name']} is {limit['most']} at {settings.source_variable}"
    if limit["most"] < least:
        message = (
            f"{stated}, and a worker needs {least} connections to build an export. "
            f"Raise it to that, or to {full} for full speed."
        )
        yield Observation("error", "connections", message)
    elif limit["most"] < full:
        message = (
            f"{stated}, and each worker would use up to {full} connections. Exports will wait "
            "for each other and read more slowly. Raise it, or lower PROVIBR_CONCURRENCY or "
            "PROVIBR_SOURCE_CONNECTIONS."
        )
        yield Observation("warning", "connections", message)
