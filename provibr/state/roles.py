"""The least that each of Provibr's roles needs, as SQL that is safe to apply twice."""

from collections.abc import Iterable, Iterator

from psycopg import sql

from provibr.catalog.names import TableName, quote
from provibr.config.settings import Settings
from provibr.errors import SettingsError

# These run with their owner's rights, so each one is a decision. A test fails on one that is in
# neither list.
HOST_FUNCTIONS = ("request_export", "forget", "sign_out")
WEB_FUNCTIONS = (
    *("request_in_person", "request_on_behalf", "cancel_export", "ask_deletion"),
    *("stop_export", "open_case", "correct_case", "extend_case", "close_case"),
    *("undo_entry", "export_again", "assign_case", "note_case", "name_case"),
    *("record_told", "case_recipient"),
    *("hold_on", "place_hold", "lift_hold"),
    *("search_words", "words_query", "ask_lookup"),
    *("spend_link", "renew_link", "issue_link", "revoke_link"),
    *("begin_response", "report_transfer", "end_transfer", "record_refusal", "report_damage"),
    *("use_assertion", "hand_off", "open_session", "use_session", "sign_out"),
    *("ask_for_code", "begin_guess", "spend_code"),
    *("is_own_export", "view_review", "add_strike", "undo_strike", "release_export"),
    *("notice_copy", "unnoticed_copy", "current_timeline"),
)
WEB_RELATIONS = (
    *("migrations", "policy", "signing_keys", "export_status"),
    *("signed_in", "known_sessions", "drawer", "counted_today", "receipts", "downloads"),
    *("trail", "timeline", "attention", "broken_transfers", "contacts"),
    *(
        "fresh_refusals",
        "export_names",
        "export_reasons",
        "case_reasons",
        "hold_list",
        "hold_reasons",
        "hold_story",
    ),
    *("case_facts", "case_status", "case_history", "case_tallies", "case_entries", "agents"),
    *("reviews", "review_strikes"),
    "live_lookups",
    *("live_workers", "metrics", "latest_copy", "unlogged_journal"),
    *("stored_files", "stored_pieces"),
)


def comment(text: str) -> str:
    return "-- " + "".join(c if c.isprintable() else " " for c in text)


def do_block(body: str) -> str:
    return f"DO {sql.quote(body)};" if "$" in body else f"DO $$ {body} $$;"


def create_role(role: str, purpose: str) -> Iterator[str]:
    name = sql.quote(role)
    yield comment(purpose)
    yield do_block(
        f"BEGIN\n  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = {name}) THEN\n"
        f"    CREATE ROLE {quote(role)} LOGIN;\n  END IF;\n"
        f"  EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), {name});\nEND"
    )


def _grant(rights: str, names: Iterable[str], role: str) -> str:
    listed = ",\n  ".join(f"provibr.{name}" for name in names)
    return f"GRANT {rights}\n  {listed}\n  TO {quote(role)};"


def worker_grants(role: str) -> Iterator[str]:
    purpose = "PROVIBR_DATABASE_URL of the worker and of expire, request and forget."
    yield from create_role(role, purpose)
    to = f"IN SCHEMA provibr TO {quote(role)};"
    yield f"GRANT USAGE ON SCHEMA provibr TO {quote(role)};"
    yield f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES {to}"
    yield f"GRANT USAGE ON ALL SEQUENCES {to}"
    yield f"GRANT EXECUTE ON ALL FUNCTIONS {to}"
    yield f"REVOKE INSERT, UPDATE, DELETE ON provibr.migrations FROM {quote(role)};"


def web_grants(role: str) -> Iterator[str]:
    purpose = "PROVIBR_DATABASE_URL of web: reads views, writes through functions."
    yield from create_role(role, purpose)
    yield f"GRANT USAGE ON SCHEMA provibr TO {quote(role)};"
    yield _grant("SELECT ON", WEB_RELATIONS, role)
    yield _grant("EXECUTE ON FUNCTION", WEB_FUNCTIONS, role)


def operations_view(settings: Settings) -> TableName | None:
    """The one relation of the host's that web's role reads."""
    try:
        return TableName.parse(settings.operations_view) if settings.operations_view else None
    except ValueError as error:
        raise SettingsError(f"PROVIBR_OPERATIONS_VIEW: {error}.") from None


def operations_grants(role: str, view: TableName) -> Iterator[str]:
    purpose = "PROVIBR_OPERATIONS_URL: web reads the host's view of its operations."
    yield from create_role(role, purpose)
    yield f"GRANT USAGE ON SCHEMA {quote(view.schema)} TO {quote(role)};"
    yield f"GRANT SELECT ON {view.sql} TO {quote(role)};"


def host_grants(role: str) -> Iterator[str]:
    yield from create_role(role, "The host application: calls these inside its own transactions.")
    yield f"GRANT USAGE ON SCHEMA provibr TO {quote(role)};"
    yield _grant("EXECUTE ON FUNCTION", HOST_FUNCTIONS, role)
