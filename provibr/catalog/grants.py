"""`provibr grants`: the least that each role needs, as SQL that is safe to apply twice."""

import re
from collections.abc import Iterator

from psycopg import sql

from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName, quote
from provibr.catalog.reads import Reads
from provibr.resources import SQL

# What a host's own code may call. Web calls the other functions that run with their owner's rights.
_HOST_FUNCTIONS = ("request_export", "forget", "sign_out")
_NOT_FOR_WEB = {"forget", "files_due"}
_WEB_TABLES = ("migrations", "policy", "signing_keys")


def _comment(text: str) -> str:
    return "-- " + "".join(c if c.isprintable() else " " for c in text)


def _role(role: str, purpose: str) -> Iterator[str]:
    name = sql.quote(role)
    body = (
        f"BEGIN\n  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = {name}) THEN\n"
        f"    CREATE ROLE {quote(role)} LOGIN;\n  END IF;\n"
        f"  EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), {name});\nEND"
    )
    yield _comment(purpose)
    yield f"DO {sql.quote(body)};" if "$" in role else f"DO $$ {body} $$;"


def _grant(rights: str, names: list[str], role: str) -> str:
    listed = ",\n  ".join(f"provibr.{name}" for name in names)
    return f"GRANT {rights}\n  {listed}\n  TO {quote(role)};"


def source_grants(role: str, catalog: Catalog, reads: Reads) -> Iterator[str]:
    yield from _role(role, "PROVIBR_SOURCE_URL: reads what the catalog needs, and nothing else.")
    for name in sorted({table.name.schema for table in reads}):
        yield f"GRANT USAGE ON SCHEMA {quote(name)} TO {quote(role)};"
    for table in sorted(reads, key=lambda table: table.name):
        columns = [quote(name) for name in (*table.columns, "tableoid") if name in reads[table]]
        listed = ", ".join(columns or ["tableoid"])
        yield f"GRANT SELECT ({listed}) ON {table.name.sql} TO {quote(role)};"
    guarded = sorted(str(table.name) for table in reads if table.has_row_security)
    if guarded and not all(subject.row_security for subject in catalog.subjects.values()):
        yield _comment(f"Row security on {', '.join(guarded)} will fail exports.")
        yield _comment("Give each subject its row_security.settings, or uncomment this:")
        yield _comment(f"ALTER ROLE {quote(role)} BYPASSRLS;")


def worker_grants(role: str) -> Iterator[str]:
    yield from _role(role, "PROVIBR_DATABASE_URL of the worker and of expire, request and forget.")
    to = f"IN SCHEMA provibr TO {quote(role)};"
    yield f"GRANT USAGE ON SCHEMA provibr TO {quote(role)};"
    yield f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES {to}"
    yield f"GRANT USAGE ON ALL SEQUENCES {to}"
    yield f"GRANT EXECUTE ON ALL FUNCTIONS {to}"
    yield f"REVOKE INSERT, UPDATE, DELETE ON provibr.migrations FROM {quote(role)};"


def _defined(folder: str, pattern: str) -> list[str]:
    text = "".join(path.read_text("utf-8") for path in sorted((SQL / folder).glob("*.sql")))
    return [name for name in re.findall(pattern, text) if name not in _NOT_FOR_WEB]


def web_relations() -> list[str]:
    return [*_WEB_TABLES, *_defined("views", r"CREATE OR REPLACE VIEW provibr\.(\w+)")]


def web_functions() -> list[str]:
    return _defined("functions", r"REPLACE FUNCTION provibr\.(\w+)\([^$]*SECURITY DEFINER")


def web_grants(role: str) -> Iterator[str]:
    yield from _role(role, "PROVIBR_DATABASE_URL of web: reads views, writes through functions.")
    yield f"GRANT USAGE ON SCHEMA provibr TO {quote(role)};"
    yield _grant("SELECT ON", web_relations(), role)
    yield _grant("EXECUTE ON FUNCTION", web_functions(), role)


def operations_grants(role: str, view: TableName) -> Iterator[str]:
    yield from _role(role, "PROVIBR_OPERATIONS_URL: web reads the host's view of its operations.")
    yield f"GRANT USAGE ON SCHEMA {quote(view.schema)} TO {quote(role)};"
    yield f"GRANT SELECT ON {view.sql} TO {quote(role)};"


def host_grants(role: str) -> Iterator[str]:
    yield from _role(role, "The host application: calls these inside its own transactions.")
    yield f"GRANT USAGE ON SCHEMA provibr TO {quote(role)};"
    yield _grant("EXECUTE ON FUNCTION", list(_HOST_FUNCTIONS), role)
