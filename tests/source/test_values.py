"""Promise 10: every type and identifier comes out exact, whatever the database's settings."""

import base64
import itertools
import json
import re
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import psutil
import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st
from psycopg import sql
from psycopg.types.json import Json

from provibr.catalog.names import TableName, quote
from provibr.formats.spreadsheet import as_text
from provibr.source.sizes import SHORT_BYTES
from tests.support.archive import Archive

TYPES = """
CREATE TYPE mood AS ENUM ('calm', '=angry');
CREATE DOMAIN blob AS bytea;
CREATE DOMAIN document AS json;
CREATE TYPE parcel AS (label text, content bytea, price money);
"""
# An SQL value and the JSON that it must come out as.
CASES = {
    "9223372036854775807::int8": "9223372036854775807",
    "12345678901234567890.12345678901234567890100": "12345678901234567890.12345678901234567890100",
    "0.1::float8 + 0.2::float8": "0.30000000000000004",
    "'NaN'::numeric": '"NaN"',
    "'-Infinity'::float8": '"-Infinity"',
    "1234.56::money": "1234.56",
    "'2026-03-01 00:30:00.123456+05:45'::timestamptz": '"2026-02-28T18:45:00.123456+00:00"',
    "'2026-03-01 00:30'::timestamp": '"2026-03-01T00:30:00"',
    "'infinity'::timestamptz": '"infinity"',
    "'0044-03-15 BC'::date": '"0044-03-15 BC"',
    "'294276-01-01'::date": '"294276-01-01"',
    "'24:00'::time": '"24:00:00"',
    "'10:00+02'::timetz": '"10:00:00+02"',
    "'1 year -2 days 3 hours'::interval": '"1 year -2 days +03:00:00"',
    "tstzrange('2026-01-02Z', NULL)": r'"[\"2026-01-02 00:00:00+00\",)"',
    "decode(repeat('00ff', 45), 'hex')": json.dumps(base64.b64encode(b"\0\xff" * 45).decode()),
    "''::bytea": '""',
    r"'\x01'::blob": '"AQ=="',
    r"ARRAY[['\x01', NULL], ['\x02', '']]::bytea[]": '[["AQ==",null],["Ag==",""]]',
    "'{}'::bytea[]": "[]",
    "NULL::blob[]": "null",
    r"ROW('%s', '\x01', 2)::parcel": '{"label":"%s","content":"AQ==","price":2.00}',
    "ROW(NULL, NULL, NULL)::parcel": '{"label":null,"content":null,"price":null}',
    "NULL::parcel": "null",
    r"ARRAY[ROW('a', '\x01', 2)::parcel, NULL]": (
        '[{"label":"a","content":"AQ==","price":2.00},null]'
    ),
    r"""E'{"a":\r\n 1.50}'::json""": '{"a":   1.50}',
    r"""ARRAY[E'[\n]'::document]""": "[[ ]]",
    """'{"b": 1e30, "a": "\\n"}'::jsonb""": '{"a": "\\n", "b": 1000000000000000000000000000000}',
    "'=angry'::mood": '"=angry"',
    "'ab'::char(4)": '"ab  "',
    "'é'::text": '"é"',
    "B'101'": '"101"',
    "'10.0.0.1/8'::inet": '"10.0.0.1/8"',
    "'08:00:2b:01:02:03'::macaddr": '"08:00:2b:01:02:03"',
    "point(1.5, -2)": '"(1.5,-2)"',
    "'a:1 b'::tsvector": "\"'a':1 'b'\"",
    "'{[1,3), [5,7)}'::int4multirange": '"{[1,3),[5,7)}"',
    "'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'::uuid": '"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"',
    "ARRAY[true, NULL]": "[true,null]",
}
ODD_SETTINGS = {
    "TimeZone": "Asia/Kathmandu",
    "DateStyle": "German, DMY",
    "IntervalStyle": "sql_standard",
    "extra_float_digits": "-5",
    "bytea_output": "escape",
    "standard_conforming_strings": "off",
    "default_transaction_isolation": "serializable",
}
_numbers = itertools.count()

text = st.text(st.characters(codec="utf-8", exclude_characters="\0"))
identifier = text.filter(lambda name: 0 < len(name.encode()) <= 63)


def all_rows_of(table):
    """For a table of samples that is its own subjects' table too."""
    return {"kind": "others_rows", "table": table, "column": "id", "reason": "They are samples."}


def catalog_of(table, key, columns, condition=None, **more):
    rows = {"who": condition or f"{quote(key)} = :subject"}
    section = {"table": str(table), "columns": list(columns), "rows": rows, **more}
    subject = {"table": str(table), "key": key}
    return tomlkit.dumps({"subject": {"who": subject}, "section": {"data": section}})


@pytest.fixture(scope="module")
def site(make_module_site):
    """One worker for the module: it reads the catalog anew for each export."""
    site = make_module_site(row_cap=6)
    site.start_worker()
    return site


def export_rows(site, columns, rows, table=None, key=1):
    """Exports a new table. `columns` maps names to types, and the first is the subject's key."""
    table = table or TableName("public", f"table_{next(_numbers)}")
    definitions = ", ".join(f"{quote(name)} {type_}" for name, type_ in columns.items())
    key_column, key_type = next(iter(columns.items()))
    with site.connect() as connection:
        connection.execute(f"CREATE SCHEMA IF NOT EXISTS {quote(table.schema)}")
        connection.execute(f"DROP TABLE IF EXISTS {table.sql}, public.who")
        connection.execute(f"CREATE TABLE {table.sql} ({definitions})")
        connection.execute(f"CREATE TABLE who AS SELECT {sql.quote(str(key))}::{key_type} AS id")
        for row in rows:
            values = ", ".join(sql.Literal(value).as_string(connection) for value in row)
            connection.execute(f"INSERT INTO {table.sql} VALUES ({values})")
    catalog = tomlkit.parse(catalog_of(table, key_column, columns))
    catalog["subject"]["who"].update(table="who", key="id")
    site.catalog.write_text(tomlkit.dumps(catalog), encoding="utf-8")
    return site.export("who", key)


@pytest.mark.parametrize(
    "encoding",
    [
        "UTF8",
        *(pytest.param(name, marks=pytest.mark.long) for name in ("LATIN1", "EUC_JP", "SQL_ASCII")),
    ],
)
def test_every_type_is_exact_under_odd_settings(make_site, new_database, encoding, monkeypatch):
    url = new_database(f"TEMPLATE template0 ENCODING '{encoding}'") + "&client_encoding=UTF8"
    columns = {f"c{number}": value for number, value in enumerate(CASES)}
    values = ", ".join(f"{value} AS {name}" for name, value in columns.items())
    schema = f"{TYPES} CREATE TABLE t AS SELECT 0 AS id, {values}"
    site = make_site(schema, catalog_of("t", "id", columns), database_url=url)
    database = quote(site.sql("SELECT current_database() AS name")[0]["name"])
    for name, value in ODD_SETTINGS.items():
        site.sql(f"ALTER DATABASE {database} SET {name} = '{value}'")
    monkeypatch.setenv("TZ", "America/St_Johns")
    monkeypatch.setenv("LC_ALL", "C")
    assert site.run("migrate").returncode == 0
    export = site.queue("who", "0")
    assert site.run("worker", "--drain").returncode == 0

    (row,) = site.sql("SELECT state, reason, file_name FROM provibr.exports WHERE id = %s", export)
    assert row["state"] == "ready", row
    archive = Archive((site.exports / row["file_name"]).read_bytes())
    members = ",".join(f'"c{number}":{expected}' for number, expected in enumerate(CASES.values()))
    assert archive.read("data/json/data.jsonl").decode() == "{" + members + "}\n"
    assert [len(line) for line in archive.csv("data")] == [len(CASES)] * 2


@pytest.mark.long
@given(
    st.lists(
        st.tuples(
            text | text.map(lambda piece: piece * SHORT_BYTES),
            st.binary(max_size=200),
            st.decimals(allow_nan=False, allow_infinity=False, places=30),
            st.floats(allow_nan=False, allow_infinity=False),
            st.datetimes(timezones=st.just(UTC)),
            st.recursive(st.integers() | text, lambda inner: st.lists(inner, max_size=3)),
        ),
        max_size=8,
    )
)
def test_any_value_comes_back_in_both_copies(site, rows):
    columns = {"owner": "int", "id": "int PRIMARY KEY", "text": "text", "bytes": "bytea"}
    columns |= {"number": "numeric", "float": "float8", "at": "timestamptz", "json": "json"}
    pretty = [
        (*row[:3], repr(row[3]), row[4], Json(row[5], lambda v: json.dumps(v, indent=1)))
        for row in rows
    ]
    archive = export_rows(site, columns, [(1, n, *row) for n, row in enumerate(pretty)])

    header, *lines = archive.csv("data")
    assert header == list(columns)
    assert archive.envelope["sections"][0]["truncated"] == (len(rows) > 6)
    for given_row, row, line in zip(rows[:6], archive.rows("data"), lines, strict=True):
        words, content, number, real, at, document = given_row
        assert (row["text"], row["number"], row["json"]) == (words, number, document)
        assert base64.b64decode(row["bytes"], validate=True) == content
        assert float(row["float"]) == real
        assert datetime.fromisoformat(row["at"]) == at
        assert line[2] == as_text(words)
        assert (Decimal(line[4]), float(line[5]), line[6]) == (number, real, row["at"])


def test_no_text_starts_a_formula_under_any_separator(site):
    texts = ["".join(each) for each in itertools.product(';\t\r\n"\\ =-@+1a', repeat=3)]
    site.sql(
        "CREATE TABLE formulas AS SELECT id, t AS text, t::bpchar AS other, ARRAY[t] AS list,"
        " to_jsonb(t) AS jsonb, (E'[\\t' || to_json(t) || ']')::json AS json"
        " FROM unnest(%s::text[]) WITH ORDINALITY each (t, id)",
        texts,
    )
    columns = ["id", "text", "other", "list", "jsonb", "json"]
    accepted = tomlkit.dumps({"accept": [all_rows_of("formulas")]})
    site.catalog.write_text(catalog_of("formulas", "id", columns, "id >= :subject") + accepted)
    archive = site.export("who", 1, full=True)

    lines = archive.csv("data")[1:]
    assert len(lines) == len(texts)
    for row, line in zip(archive.rows("data"), lines, strict=True):
        assert line[1:3] == [as_text(row["text"])] * 2
        assert [json.loads(cell) for cell in line[3:]] == [
            [row["text"]],
            row["text"],
            [row["text"]],
        ]
        for piece in re.split("[;\t\r\n]", ";".join(line[:4])):
            assert not piece.lstrip('" ').startswith(tuple("=+-@")), line


@pytest.mark.long
@given(identifier, identifier, st.lists(identifier, min_size=1, max_size=4, unique=True))
def test_any_identifier_comes_out_as_it_is(site, schema, table, names):
    row = list(range(1, len(names) + 1))
    name = TableName(schema, table)
    assert TableName.parse(str(name)) == name
    archive = export_rows(site, dict.fromkeys(names, "int"), [row], name)
    assert archive.rows("data") == [dict(zip(names, row, strict=True))]


def test_names_that_our_own_sql_uses_are_no_trouble(site):
    names = ["r", "j", "line", "piece", "n", "json", "csv", "%s", "$1", ":subject", "=1", "order"]
    archive = export_rows(site, dict.fromkeys(names, "bytea"), [[b"1"] * len(names)], key="1")
    assert archive.rows("data") == [dict.fromkeys(names, "MQ==")]
    assert archive.csv("data")[0][-2] == "'=1"


def test_a_very_wide_and_a_very_narrow_table(site):
    wide = {f"c{number}": "int" for number in range(300)}
    assert export_rows(site, wide, [range(1, 301)]).csv("data")[1] == [
        str(n) for n in range(1, 301)
    ]
    site.sql("CREATE TABLE narrow AS SELECT 1 AS id, NULL::text AS only")
    site.catalog.write_text(catalog_of("narrow", "id", ["only"]))
    assert site.export("who", 1).csv("data") == [["only"], [""]]


@pytest.mark.long
@given(
    text.filter(lambda key: 0 < len(key) < 50) | st.sampled_from(["' OR true --", "%s", "0", "\\"])
)
def test_a_key_is_a_value_whatever_it_holds(site, key):
    rows = [(key, "mine"), (key + "x", "theirs")]
    archive = export_rows(site, {"owner": "text", "whose": "text"}, rows, key=key)
    assert archive.rows("data") == [{"owner": key, "whose": "mine"}]


def test_a_key_is_never_cut_down_to_someone_elses(site):
    site.sql("CREATE DOMAIN code AS varchar(3); CREATE TABLE teams AS SELECT 'abc'::code AS id")
    site.catalog.write_text(catalog_of("teams", "id", ["id"]))
    assert site.build("who", "abcdef")["reason"]["code"] == "unknown_subject"
    assert site.export("who", "abc").rows("data") == [{"id": "abc"}]


@pytest.mark.parametrize(
    "condition",
    [
        "id = :subject AND note = ':subject' /* :subject /* ( */ */ -- :subject",
        "note LIKE ':sub%' AND $x$ :subject' $x$ <> E'\\':subject' AND id = :subject::bigint",
        "ARRAY[:subject] <@ ARRAY[id]",
        "details ->> 'owner' = :subject AND id = :subject",
        "details ? 'owner' AND details @> jsonb_build_object('n', :subject)",
    ],
)
def test_subject_is_bound_wherever_a_condition_has_it(site, condition):
    site.sql("""
        CREATE TABLE IF NOT EXISTS places AS
        SELECT id, ':subject' AS note, jsonb_build_object('owner', id::text, 'n', id) AS details
        FROM generate_series(6, 8) id
    """)
    site.catalog.write_text(catalog_of("places", "id", ["id"], condition))
    assert site.export("who", "7").rows("data") == [{"id": 7}]


@pytest.mark.long
def test_memory_does_not_grow_with_the_export(make_site):
    site = make_site(csv=False)
    site.export()
    worker = psutil.Process(site.worker.pid)
    before = worker.memory_info().rss
    # Small rows first, so that no guess from the rows so far would do.
    site.sql("""
        INSERT INTO orders (id, user_id, item)
        SELECT n, 1, repeat('x', CASE WHEN n > 3000 THEN 1000000 ELSE 1 END)
        FROM generate_series(10, 3300) n
    """)
    assert site.build()["state"] == "ready"
    (peak,) = re.findall(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{worker.pid}/status").read_text())
    assert int(peak) * 1024 < before + 60_000_000


@pytest.mark.long
@pytest.mark.parametrize("count", [840, 1599])
def test_a_very_wide_table_needs_no_key(site, count):
    columns = {"id": "int"} | {f"q{number}": "text" for number in range(count)}
    answers = [["a", "x" * 2 * SHORT_BYTES], ["a", None], ["b", "y"], [None, "z"]]
    archive = export_rows(site, columns, [(1, *each) for each in reversed(answers)])
    assert [[row["q0"], row["q1"]] for row in archive.rows("data")] == answers
