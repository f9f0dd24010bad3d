"""Whether a running process may go on using Provibr's own database."""

import psycopg

from provibr.db import Connection, Row, query
from provibr.state.migrate import steps


class StateUnfit(psycopg.OperationalError):
    """It answers, but not for this process. That is an outage like any other."""


class ReadOnly(StateUnfit):
    def __init__(self) -> None:
        super().__init__(
            "The database of PROVIBR_DATABASE_URL is read-only. "
            "Name the primary; a replica goes in PROVIBR_SOURCE_URL"
        )


class MovedOn(StateUnfit):
    def __init__(self) -> None:
        super().__init__(
            "Another version of Provibr has migrated the database. "
            "Replace this process with one of that version"
        )


def judge_state(rows: list[Row]) -> None:
    """Takes the result of the query `state_fitness`."""
    (fitness,) = rows
    if fitness["is_read_only"]:
        raise ReadOnly
    if set(fitness["applied"]) != steps().keys():
        raise MovedOn


def require_serving(state: Connection) -> None:
    judge_state(state.execute(query("state_fitness")).fetchall())
