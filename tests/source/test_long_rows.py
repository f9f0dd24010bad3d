"""Short, long and fetched rows come out as the same bytes, with values as to_json has them."""

import itertools
import json
import re
import tempfile
from types import SimpleNamespace

import psycopg
import pytest
import tomlkit
from hypothesis import example, given
from hypothesis import strategies as st

from provibr.catalog.load import parse_catalog
from provibr.catalog.names import quote
from provibr.config.settings import Settings
from provibr.errors import ExportFailure
from provibr.schema.binding import run
from provibr.schema.value_types import Form
from provibr.source import lines, queries, sizes
from provibr.source.answer import Answer
from provibr.source.collected import Collected, Order
from provibr.source.connecting import connect_source
from provibr.source.plan import plan_export
from provibr.source.spool import Spools
from provibr.source.values import exact
from tests.source.test_values import CASES, TYPES, all_rows_of

pytestmark = pytest.mark.long

AWKWARD = ["".join(each) for each in itertools.product(';\t\n"\\ =+aé\x01😀', repeat=3)]
IN_EVERY_FORM = """
SELECT id, t AS text, t::bpchar AS other, ARRAY[t] AS list, to_jsonb(t) AS jsonb,
       (E'[\\t' || to_json(t) || E'\\r\\n]')::json AS json, '\\xfb' || textsend(t) AS bytes
FROM unnest(%s::text[]) WITH ORDINALITY each (t, id)
"""
CAST_TO_JSON = r"""
CREATE TYPE shape AS ENUM ('null', '{"a": "; =1"}', '"=\u00e9\ud83d\ude00;+\""', '-1');
CREATE FUNCTION as_json(shape) RETURNS json LANGUAGE sql AS 'SELECT $1::text::json';
CREATE CAST (shape AS json) WITH FUNCTION as_json;
"""


def create(url, statement, *values):
    with psycopg.connect(url) as connection:
        connection.execute(statement, values or None)


def read(url, *, csv=True, row_cap=None, condition="id >= :subject", without=(), **settings):
    """The section of table t, what it came out as, and what it should."""
    settings = Settings(database_url=url, csv=csv, **settings)
    with connect_source(settings) as reader:
        described = reader.execute("SELECT * FROM t LIMIT 0").description
        columns = [column.name for column in described if column.name not in without]
        section = {"table": "t", "columns": columns, "rows": {"who": condition}}
        catalog = {"subject": {"who": {"table": "t", "key": "id"}}, "section": {"t": section}}
        catalog["accept"] = [all_rows_of("t")]
        plan = plan_export(reader, parse_catalog(tomlkit.dumps(catalog)), "who", "1")
        (query,), key, spools = plan.queries, plan.subject.key, Spools(tempfile.TemporaryFile)
        collected = query.to_collect([spools.take() for _ in range(1 + csv)])
        order = Order("", settings, SimpleNamespace(check=lambda: None), row_cap, None, None)
        reader.execute(f"SAVEPOINT {lines.SAVEPOINT}")
        try:
            lines.read_section(reader, query, key, order, collected)
            ours = [b"".join(spool.chunks()).decode() for spool in collected.spools]
        finally:
            spools.close()
        ours[1:] = [text.partition("\r\n")[2] for text in ours[1:]]

        types = query.types
        values = [f"to_json({exact(f'r.{quote(name)}', types[name])})::text" for name in types]
        rows = run(reader, f"SELECT {', '.join(values)} FROM ({query.rows(row_cap)}) r", key)
        both = [lines_of(row, types) for row in rows]
        theirs = ["".join(each) for each in zip(*both, strict=True)]
    return collected, ours, theirs[: 1 + csv]


def lines_of(row, types):
    row = [re.sub("[\r\n]", " ", value or "null") for value in row]
    pairs = (f"{json.dumps(name)}:{value}" for name, value in zip(types, row, strict=True))
    fields = (field_of(value, type_.form) for value, type_ in zip(row, types.values(), strict=True))
    return "{" + ",".join(pairs) + "}\n", (",".join(fields) or '""') + "\r\n"


def field_of(value, form):
    """The CSV's rules, in the plainest way. The tests' JSON is never null itself."""
    if form in (Form.JSON, Form.JSONB) and value != "null":
        text = re.sub(r';(?=[ "]*[-+=@])', r"\\u003b", value.replace("\t", " "))
    elif value == "null":
        return ""
    elif form in (Form.BARE, Form.UUID):
        return value.strip('"') if form is Form.UUID else value
    else:
        text = json.loads(value) if value.startswith('"') else value
        text = re.sub(r'(^|[;\t\r\n])(?=[ "]*[-+=@])', r"\1'", text)
        text = "'" * text.startswith(("\t", "\r", "\n")) + text
    return '"' + text.replace('"', '""') + '"'


@pytest.fixture(params=[None, 3, queries.SLICE_BYTES], ids=["short", "tiny slices", "whole values"])
def each_way(request, monkeypatch):
    monkeypatch.setattr(sizes, "SHORT_BYTES", -1 if request.param else 1_000_000)
    for module in (queries, lines) if request.param else ():
        monkeypatch.setattr(module, "SLICE_BYTES", request.param)


@pytest.mark.parametrize("encoding", ["UTF8", pytest.param("LATIN1", marks=pytest.mark.long)])
def test_every_type(new_database, each_way, encoding):
    url = new_database(f"TEMPLATE template0 ENCODING '{encoding}'") + "&client_encoding=UTF8"
    values = ", ".join(f"{value} AS c{number}" for number, value in enumerate(CASES))
    create(url, f"{TYPES} CREATE TABLE t AS SELECT 1 AS id, {values}; INSERT INTO t VALUES (2)")
    _, ours, theirs = read(url)
    assert ours == theirs and ours[0].count("\n") == 2
    assert read(url, csv=False)[1] == theirs[:1]
    new_database.drop(url)


def test_escapes_and_formulas_wherever_a_slice_ends(database, each_way):
    texts = [*AWKWARD, *(f'{start}  " "   "{end}' for start in ("", ";", "a") for end in "=a;")]
    create(database, f"CREATE TABLE t AS {IN_EVERY_FORM}", [*texts, "", "\r\x7f\x08\x0c\x1f", None])
    _, ours, theirs = read(database)
    assert ours[0].split("\n") == theirs[0].split("\n")
    assert ours[1].split("\r\n") == theirs[1].split("\r\n")


LETTERS = st.characters(min_codepoint=1, codec="utf-8")
TEXTS = st.lists(st.sampled_from(';,\t\r\n"\\ =+-@a') | LETTERS).map("".join)
NESTED = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
NUMBERS = st.decimals(allow_nan=False, allow_infinity=False)
LISTS = st.lists(NESTED).map(lambda v: json.dumps(v, ensure_ascii=False, separators=(",", ":")))
ROWS = st.tuples(*(st.none() | each for each in (TEXTS, NUMBERS, st.booleans(), LISTS)))


def fetched(section, answer):
    """What the same rows come out as when the host's handler sends them."""
    spools = Spools(tempfile.TemporaryFile)
    collected = Collected("t", section.section, {}, [spools.take(), spools.take()])
    (taker := Answer(collected, None)).feed(answer.encode())
    taker.end()
    json_lines, csv = (b"".join(spool.chunks()).decode() for spool in collected.spools)
    spools.close()
    return [json_lines, csv.partition("\r\n")[2]]


def test_short_long_and_fetched_rows_come_out_as_the_same_bytes(database, each_way):
    create(database, "CREATE TABLE t (id int, text text, number numeric, flag bool, list json)")

    @given(st.lists(ROWS, min_size=8), st.booleans())
    @example([(None,) * 4, ("", 0, False, '["a;=1"]')], False)
    @example([(None,) * 4], True)
    def compare(rows, is_alone):
        with psycopg.connect(database) as host, host.cursor() as cursor:
            cursor.execute("DELETE FROM t")
            numbered = [(number, *row) for number, row in enumerate(rows, 1)]
            cursor.executemany("INSERT INTO t VALUES (%s, %s, %s, %s, %s)", numbered)
        others = ("id", "number", "flag", "list") if is_alone else ()
        section, ours, theirs = read(database, without=others)
        assert ours == theirs == fetched(section, theirs[0])

    compare()


def test_a_type_with_its_own_cast_to_json_alone_in_its_row(database, each_way):
    shapes = "unnest(enum_range(NULL::shape) || NULL::shape) WITH ORDINALITY each (shape, id)"
    create(database, f"{CAST_TO_JSON} CREATE TABLE t AS SELECT * FROM {shapes}")
    _, ours, theirs = read(database, without=["id"])
    assert ours == theirs


@pytest.mark.parametrize("type_", ["timestamptz", "timestamp", "date"])
def test_dates_of_any_age(database, each_way, type_):
    dates = ["2025-03-04 05:06:07.5+05:30", "0044-03-15 12:00 BC", "12345-01-01", None]
    rows = f"unnest(%s::text[]::{type_}[]) WITH ORDINALITY each (at, id)"
    create(database, f"CREATE TABLE t AS SELECT * FROM {rows}", [*dates, "infinity", "-infinity"])
    _, ours, theirs = read(database)
    assert ours == theirs


def test_a_text_alone_in_its_column_is_guarded_as_among_others(database):
    texts = [*AWKWARD, "", "1;=", "-1", "@", "\\u0000", "ÿ", None]
    columns = ", ".join(f"%s::text AS c{number}" for number in range(len(texts[::2])))
    create(database, f"CREATE TABLE t AS SELECT 1 AS id, {columns}", *texts[::2])
    _, ours, theirs = read(database)
    assert ours == theirs


def test_json_that_is_one_word_is_quoted_like_any_other(database, each_way):
    words = "unnest('{true,false,1,-1e5,[]}'::text[]) WITH ORDINALITY each (word, id)"
    create(database, f"CREATE TABLE t AS SELECT id, word::json, word::jsonb AS b FROM {words}")
    _, ours, theirs = read(database)
    assert ours == theirs


def test_a_table_of_1500_texts(database):
    texts = ", ".join(f"repeat('=', id * id) AS c{number}" for number in range(1500))
    create(database, f"CREATE TABLE t AS SELECT id, {texts} FROM generate_series(1, 2) id")
    create(database, "ALTER TABLE t ADD PRIMARY KEY (id)")
    _, ours, theirs = read(database)
    assert ours == theirs


@pytest.mark.parametrize(("row_cap", "rows"), [(None, 2500), (2500, 2500), (1400, 1400), (6, 6)])
def test_long_and_short_rows_keep_their_order_up_to_the_cap(database, row_cap, rows):
    create(
        database,
        "CREATE TABLE t AS SELECT id, repeat(id || ';=', (id % 7 = 0)::int * 1500 + 1) AS text,"
        " to_jsonb(repeat('x', (id % 500 = 0)::int * 3000)) AS compressed"
        " FROM generate_series(2500, 1, -1) id",
    )
    section, ours, theirs = read(database, row_cap=row_cap)
    assert ours == theirs
    assert (section.rows, section.is_cut) == (rows, rows < 2500)


@pytest.mark.parametrize("row_cap", [None, 2000, 2600])
def test_rows_fetched_ahead_keep_their_order_around_long_ones(database, row_cap):
    create(
        database,
        "CREATE TABLE t AS SELECT id, repeat(id || ';=', (id IN (2500, 5500))::int * 1500 + 1)"
        " FROM generate_series(8000, 1, -1) id",
    )
    section, ours, theirs = read(database, row_cap=row_cap)
    assert ours == theirs
    assert (section.rows, section.is_cut) == (row_cap or 8000, bool(row_cap))


@pytest.mark.parametrize(
    ("value", "limit"),
    [
        ("t", 1_000_000),
        ("textsend(t)", 1_000_000),
        ("to_json(t)", 1_000_000),
        ("to_jsonb(t)", 100_000),
        ("ARRAY[t]", 25_000),
        ("t::bpchar", 25_000),
        ("ARRAY[textsend(t)]", 12_500),
    ],
)
def test_a_value_past_its_limit_is_null_however_well_it_compresses(database, value, limit):
    rows = f"(VALUES (1, {limit - 100}), (2, {limit + 1}), (3, {limit + 1})) each (id, size)"
    texts = f"SELECT id, repeat('x', size) AS t FROM {rows}"
    create(database, f"CREATE TABLE t AS SELECT id, {value} AS v FROM ({texts}) texts")
    section, ours, theirs = read(database, max_value_mb=1)
    assert section.oversized == {"v": 2}
    assert ours[0] == theirs[0].split("\n")[0] + '\n{"id":2,"v":null}\n{"id":3,"v":null}\n'
    assert ours[1] == theirs[1].split("\n")[0] + "\n2,\r\n3,\r\n"


@pytest.mark.parametrize("value", ["textsend(t)", "to_jsonb(t)", "ARRAY[t]", "t::bpchar"])
def test_with_no_primary_key_long_values_are_in_the_order_of_their_text(database, value):
    texts = ["b" * 9000, "b" * 8999, "b" * 8999 + "é", None, "B", "", "b", "c" * 3000, "b" * 9001]
    numbered = "unnest(%s::text[]) WITH ORDINALITY each (t, id)"
    create(database, f"CREATE TABLE t AS SELECT {value} AS v, id FROM {numbered}", texts)
    with psycopg.connect(database) as connection:
        ordered = connection.execute('SELECT id FROM t ORDER BY v::text COLLATE "C"').fetchall()
    assert [(json.loads(line)["id"],) for line in read(database)[1][0].splitlines()] == ordered


@pytest.mark.parametrize("change", ["<=", ">"])
def test_rows_that_differ_between_the_two_cursors_fail_the_attempt(database, change):
    create(
        database,
        f"""
        CREATE TABLE t AS SELECT id, repeat('x', 5000) AS text FROM generate_series(1, 2) id;
        CREATE FUNCTION wavers() RETURNS boolean LANGUAGE sql VOLATILE AS $$
          SELECT (SELECT count(*) FROM pg_cursors WHERE name = 'slices') {change} 0 $$
        """,
    )
    with pytest.raises(ExportFailure, match="volatile function") as raised:
        read(database, condition="id = :subject OR (id > :subject AND wavers())")
    assert raised.value.transient
