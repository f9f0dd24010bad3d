"""Installs and upgrades the schema `provibr`, forward only.

Numbered migrations, procrastinate's and ours, run once. Functions and views are replaced whenever
their files change, so each has one current definition.
"""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import psycopg

from provibr.config.resources import SQL
from provibr.config.settings import Settings
from provibr.db import Connection, connect_state, one
from provibr.errors import APPLY_GRANTS, USE_UTF_8, ProvibrError

_DEFINITIONS = "definitions/"
# In procrastinate's first migration. Every database has the language, and Azure refuses even this.
_NEEDLESS = "CREATE EXTENSION IF NOT EXISTS plpgsql WITH SCHEMA pg_catalog;"


@cache
def steps() -> dict[str, list[Path]]:
    """As they were when this process started, even if an upgrade replaces the files under it."""
    # Found without importing it, which would slow every command.
    spec = find_spec("procrastinate")
    assert spec and spec.origin
    queue = Path(spec.origin).parent / "sql" / "migrations"
    numbered = {
        f"{owner}/{path.stem}": [path]
        for owner, folder in (("procrastinate", queue), ("provibr", SQL / "migrations"))
        for path in sorted(folder.glob("*.sql"))
    }
    definitions = sorted(SQL.glob("functions/*.sql")) + sorted(SQL.glob("views/*.sql"))
    text = "".join(path.read_text("utf-8") for path in definitions)
    return numbered | {_DEFINITIONS + hashlib.sha256(text.encode()).hexdigest()[:16]: definitions}


def encoding_problem(connection: Connection) -> str | None:
    """Only a warning: such a database works for all the text that it can hold."""
    if (encoding := connection.info.parameter_status("server_encoding")) == "UTF8":
        return None
    return (
        f"The database of PROVIBR_DATABASE_URL has the encoding {encoding}, so a name or title "
        f"with another character fails. {USE_UTF_8}"
    )


def _pending(connection: Connection) -> dict[str, list[Path]]:
    known = steps()
    if not one(connection.execute("SELECT to_regclass('provibr.migrations') AS found"))["found"]:
        return known
    applied = {row["name"] for row in connection.execute("SELECT name FROM provibr.migrations")}
    if unknown := [name for name in applied - known.keys() if not name.startswith(_DEFINITIONS)]:
        raise ProvibrError(
            f"The database was migrated by a newer Provibr ({max(unknown)}). Upgrade this one."
        )
    return {name: files for name, files in known.items() if name not in applied}


def migrate(connection: Connection) -> list[str]:
    """Applies what is pending and returns its names. A second run waits, then finds nothing."""
    connection.execute("SELECT pg_advisory_lock(hashtextextended('provibr migrate', 0))")
    try:
        pending = _pending(connection)
        connection.execute("SET search_path = provibr; SET check_function_bodies = off")
        # One transaction each: a new enum value cannot be used in the one that adds it.
        for name, files in pending.items():
            with connection.transaction():
                _apply(connection, name, files)
    except psycopg.errors.InsufficientPrivilege:
        raise ProvibrError(
            "The role of PROVIBR_DATABASE_URL may not create or change schema provibr. "
            "Run `provibr migrate` as the owner of the database or of that schema."
        ) from None
    finally:
        connection.execute("RESET search_path; SELECT pg_advisory_unlock_all()")
    return list(pending)


def _apply(connection: Connection, name: str, files: list[Path]) -> None:
    # CREATE SCHEMA IF NOT EXISTS needs a right on the database even when the schema is there.
    if not one(connection.execute("SELECT to_regnamespace('provibr') AS found"))["found"]:
        connection.execute("CREATE SCHEMA provibr")
    connection.execute(
        "CREATE TABLE IF NOT EXISTS provibr.migrations"
        " (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
    )
    for path in files:
        connection.execute(path.read_text("utf-8").replace(_NEEDLESS, ""))
    if name.startswith(_DEFINITIONS):
        connection.execute("REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA provibr FROM PUBLIC")
        connection.execute(
            "DELETE FROM provibr.migrations WHERE starts_with(name, %s)", [_DEFINITIONS]
        )
    connection.execute("INSERT INTO provibr.migrations (name) VALUES (%s)", [name])


def require_current(connection: Connection) -> None:
    try:
        pending = _pending(connection)
    except psycopg.errors.InsufficientPrivilege:
        raise ProvibrError(
            f"The role of PROVIBR_DATABASE_URL may not read schema provibr. {APPLY_GRANTS}"
        ) from None
    if pending:
        raise ProvibrError(
            "The database of PROVIBR_DATABASE_URL lacks this version's schema. "
            "Run `provibr migrate`."
        )


def connect_migrated(settings: Settings) -> Connection:
    connection = connect_state(settings)
    try:
        require_current(connection)
    except ProvibrError:
        connection.close()
        raise
    return connection
