"""Provibr's own database: the way to it, its schema, this role's rights, and the workers."""

from collections.abc import Iterator

import psycopg

from provibr import db
from provibr.config.settings import Settings
from provibr.doctor.observation import Observation, some_of
from provibr.errors import APPLY_GRANTS
from provibr.state.migrate import connect_migrated, encoding_problem
from provibr.state.rights import missing_rights
from provibr.state.serving import StateUnfit, require_serving

_LONG_WAIT_SECONDS = 300
_WAYS = {
    "direct": "straight to Postgres",
    "session": "through a pooler in session mode",
    "shared": "through a pooler in transaction mode",
}


def route(url: str, variable: str) -> Observation:
    """The way to a database that Provibr only reads, and only inside transactions."""
    with db.connect_bare(url, variable) as connection:
        way = db.route(connection, url, variable)
        try:
            connection.execute("BEGIN")
        except psycopg.errors.ProtocolViolation:
            message = (
                f"{variable} leads to a pooler in statement mode, which allows no transaction. "
                "Connect directly, or use pool_mode = session or transaction."
            )
            return Observation("error", "pooler", message)
    return Observation("ok", "pooler", f"{variable} leads {_WAYS[way]}.")


def state_route(settings: Settings) -> Iterator[Observation]:
    with db.connect_bare(settings.state_url, "PROVIBR_DATABASE_URL") as connection:
        way = db.route(connection, settings.state_url, "PROVIBR_DATABASE_URL")
    if way == "shared":
        yield Observation("error", "pooler", db.SHARED_SESSIONS)
    else:
        yield Observation("ok", "pooler", f"PROVIBR_DATABASE_URL leads {_WAYS[way]}.")


def schema(settings: Settings) -> Iterator[Observation]:
    with connect_migrated(settings) as state:
        yield Observation("ok", "schema", "Schema provibr is this version's.")
        if problem := encoding_problem(state):
            yield Observation("warning", "database", problem)
        try:
            require_serving(state)
        except StateUnfit as unfit:
            yield Observation("error", "database", f"{unfit}.")


def grants(settings: Settings, builds: bool) -> Iterator[Observation]:
    with db.connect_state(settings) as state:
        yield verdict_on_rights(state, "PROVIBR_DATABASE_URL", missing_rights(state, builds=builds))


def verdict_on_rights(
    connection: psycopg.Connection[db.Row], variable: str, missing: list[str]
) -> Observation:
    session = db.one(connection.execute(db.query("doctor_session")))
    role = f"Role {session['role']} of {variable}"
    if missing:
        return Observation("error", "grants", f"{role} lacks {some_of(missing)}. {APPLY_GRANTS}")
    if session["is_superuser"]:
        remedy = "Give each process its own role: `provibr grants` prints them."
        return Observation("warning", "grants", f"{role} is a superuser. {remedy}")
    return Observation("ok", "grants", f"{role} has the rights that it needs.")


def workers(state: db.Connection) -> Iterator[Observation]:
    figures = db.one(state.execute(db.query("metrics")))
    if not figures["workers"]:
        message = (
            f"No worker is alive. Start `provibr worker`. Exports waiting: {figures['queued']}."
        )
        yield Observation("error", "worker", message)
        return
    yield Observation("ok", "worker", f"Workers alive: {figures['workers']}.")
    if figures["catalog_invalid"]:
        message = (
            f"Exports wait. Workers whose catalog is invalid: {figures['catalog_invalid']}. "
            "Their logs say what is wrong, and so does `provibr check` on that file."
        )
        yield Observation("error", "worker", message)
    if figures["catalog_changing"]:
        message = (
            f"Exports wait. Workers whose catalog is changing: {figures['catalog_changing']}. "
            "They go on once it has stayed the same for a few seconds, or for five minutes if it "
            "has lost its end. Check that it is whole."
        )
        yield Observation("warning", "worker", message)
    if figures["queue_age"] > _LONG_WAIT_SECONDS:
        message = (
            f"An export has waited {figures['queue_age'] / 60:.0f} minutes. "
            "Read the worker's log; if it is busy, add a worker or raise PROVIBR_CONCURRENCY."
        )
        yield Observation("warning", "worker", message)
    if figures["overdue_files"]:
        message = (
            f"Files past their deletion: {figures['overdue_files']}. "
            "Run `provibr expire` as the worker's user: it names what is in the way."
        )
        yield Observation("warning", "worker", message)
