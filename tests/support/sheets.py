"""A host whose values a spreadsheet would damage, and what each must come out as."""

from datetime import datetime
from types import SimpleNamespace
from typing import NamedTuple

from provibr.config.settings import Settings
from provibr.render import Renderer


class Case(NamedTuple):
    sql: str
    cell: object
    # As a spreadsheet in English shows it, where that is not the cell's own text.
    shown: str | None = None
    format: str | None = None


def moment(text):
    return datetime.fromisoformat(text)


CASES = [
    Case("'07700900123'", "07700900123", format="@"),
    Case("'+447700900123'", "+447700900123"),
    Case("'=1+1'", "=1+1", format="@"),
    Case("'{=1+1}'", "{=1+1}"),
    Case("'x;=1+2;y'", "x;=1+2;y"),
    Case("'https://example.test/'", "https://example.test/"),
    Case("'2024-01-02'", "2024-01-02"),
    Case("'true'", "true"),
    Case("'<r><t>a &amp; b</t></r>'", "<r><t>a &amp; b</t></r>"),
    Case("' הקובץ 😀 '", " הקובץ 😀 "),
    Case(r"E'a\x01b\nc\\'", "a\x01b\nc\\"),
    Case("'_x0041_'", "_x0041_"),
    Case("'_x0041_x0042_'", "_x0041_x0042_"),
    Case("1234567890123456789", "1234567890123456789"),
    Case("1000000000000000000", "1000000000000000000"),
    Case("999999999999999", 999999999999999, "999999999999999", "0"),
    Case("-7", -7, "-7"),
    Case("12.50", 12.5, "12.50", "0.00"),
    Case("1.5::numeric(30, 18)", 1.5, "1.5"),
    Case("0.1234567890123456", "0.1234567890123456"),
    Case("(1 / 3.0)::float8", 1 / 3, "0.333333333333333"),
    Case("'5e-324'::float8", "5e-324"),
    Case("'NaN'::numeric", "NaN"),
    Case("true", True, "TRUE"),
    Case("NULL::int", None, ""),
    Case("date '2024-02-29'", moment("2024-02-29"), "2024-02-29", "yyyy-mm-dd"),
    Case("date '1900-03-01'", moment("1900-03-01"), "1900-03-01"),
    Case("date '1900-02-28'", "1900-02-28"),
    Case("date '0044-03-15 BC'", "0044-03-15 BC"),
    Case("date '10000-01-01'", "10000-01-01"),
    Case("date 'infinity'", "infinity"),
    Case("timestamp '2024-01-02 03:04:05'", moment("2024-01-02 03:04:05"), "2024-01-02 03:04:05"),
    Case(
        "timestamptz '2024-01-02 03:04+02'", moment("2024-01-02 01:04"), "2024-01-02 01:04:00 UTC"
    ),
    Case(
        "timestamp '2025-12-31 23:59:59.999999'",
        moment("2025-12-31 23:59:59"),
        "2025-12-31 23:59:59",
    ),
    Case("timestamp '9999-12-31 23:59:59.999999'", "9999-12-31T23:59:59.999999"),
    Case("""' {"a": [12345678901234567890.10]} '::json""", '{"a": [12345678901234567890.10]}'),
    Case("ARRAY['a', ']']", '["a","]"]'),
]
_COLUMNS = [f"c{place}" for place in range(len(CASES))]
_VALUES = ", ".join(f"{case.sql} AS {name}" for case, name in zip(CASES, _COLUMNS, strict=True))

SCHEMA = rf"""
    CREATE TABLE users AS SELECT 1 AS id, '=Sample' AS name, {_VALUES};
    CREATE TABLE history (id int, user_id int);
    CREATE TABLE events AS SELECT generate_series(1, 19994) AS id, 1 AS user_id;
    CREATE TABLE notes (id serial PRIMARY KEY, user_id int DEFAULT 1, note text);
    INSERT INTO notes (note) VALUES
      (repeat('x', 32767)), (repeat('😀', 16384)), (repeat(E'é"\n', 100000)),
      ('x;=1+2;y'), (E'x\n=1+2\r=1+2'), (E'x\t=1+2;"=1+2";  =1+2');
"""
CATALOG = f"""
    subject.user = {{ table = "users", key = "id", label = "name" }}

    [section.history]
    table = "history"
    columns = ["id"]
    omit.user_id = "Yours"
    rows.user = "user_id = :subject"

    [section.values]
    table = "users"
    columns = {[*_COLUMNS, "id", "name"]}
    rows.user = "id = :subject"

    [section.events]
    table = "events"
    columns = ["id", "user_id"]
    rows.user = "user_id = :subject"

    [section.notes]
    table = "notes"
    title = {{ en = "Notes: [2024]", it = "Appunti" }}
    columns = ["id", "note"]
    heading.note = {{ en = "=Note", it = "Nota" }}
    omit.user_id = "Yours"
    rows.user = "user_id = :subject"
"""

_RENDERER = Renderer(Settings.model_construct())


def render(template, **values):
    about = {"export_id": "1", "snapshot_at": moment("2026-01-01T00:00Z"), "notice": {}}
    envelope = SimpleNamespace(subject={"id": "1", "label": None}, open_checks=[], **about)
    return _RENDERER.render(template, "en", envelope=envelope, **values)
