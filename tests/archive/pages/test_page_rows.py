"""Which rows a page takes from a section, and how it shortens the large ones."""

import json
import random
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provibr.archive.columns import in_words
from provibr.archive.json_values import column_of, columns_in, values_of
from provibr.archive.pages.files import links_in
from provibr.archive.pages.rows import MOST_BYTES, Newest, whole_lines

COLUMNS = ["id", "body", "after"]
AWKWARD = st.text('"\\,:{}[] aя😀\n')
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner) | st.dictionaries(AWKWARD, inner),
    max_leaves=8,
)


def line(number, body):
    return f'{{"id":{number},"body":{body},"after":"end"}}\n'.encode()


def chunked(content, size=512 * 1024):
    return (content[start : start + size] for start in range(0, len(content), size))


def page_rows(chunks, time_place=None):
    newest = Newest(COLUMNS)
    newest.time_place = time_place
    for text in whole_lines(chunks):
        newest.add(text)
    return newest.rows()


def parsed(rows):
    return [json.loads(each) for each in rows.lines.split(b"\n")]


@given(st.dictionaries(AWKWARD, VALUES))
def test_values_are_found_as_they_were_written(row):
    written = json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode()
    assert [json.loads(value) for value in values_of(written)] == list(row.values())


def test_a_json_value_may_keep_its_spaces():
    assert list(values_of(b'{"a": "x" ,"b": [1] ,"c": 2 }')) == [b'"x"', b"[1]", b"2"]


@pytest.mark.parametrize("size", [7, 4096, 512 * 1024])
@pytest.mark.parametrize(("rows", "shown"), [(0, 0), (1, 1), (2000, 2000), (2001, 2000)])
def test_the_last_2000_rows_are_taken_as_they_are(size, rows, shown):
    lines = [line(number, '"я"') for number in range(rows)]
    first = page_rows(chunked(b"".join(lines), size))
    assert (first.count, first.lines) == (shown, b"".join(lines[rows - shown :])[:-1])


@pytest.mark.parametrize("order", ["oldest first", "newest first", "shuffled"])
def test_the_newest_rows_are_taken_in_whatever_order_they_come(order):
    days = [date(1950, 1, 1) + timedelta(n) for n in range(20_000)]
    lines = [line(n, f'"{day}"') for n, day in enumerate(days)] + [line(-1, "null")] * 50
    if order == "shuffled":
        random.Random(1).shuffle(lines)
    content = b"".join(lines[:: -1 if order == "newest first" else 1])
    rows = page_rows(chunked(content, 50_000), time_place=1)
    assert sorted(row["id"] for row in parsed(rows)) == [*range(18_000, 20_000)]
    assert rows.covers == (str(days[18_000]), str(days[-1]))


def test_no_row_is_missing_between_the_dates_that_a_page_says_it_covers():
    large = b'{"id":1,"body":"2026-0%d-01","after":"' + b"x" * 30_000 + b'"}\n'
    rows = page_rows([large % 2 * 150 + large % 3 * 66, line(2, '"2026-01-01"')], time_place=1)
    assert (rows.count, rows.covers) == (66, ("2026-03-01", "2026-03-01"))


@given(st.lists(st.tuples(VALUES, VALUES, st.just({"body": 1}) | VALUES), min_size=1, max_size=3))
def test_a_columns_values_are_not_mistaken_for_those_inside_others(rows):
    compact = {"ensure_ascii": False, "separators": (",", ":")}
    lines = [json.dumps(dict(zip(COLUMNS, row, strict=True)), **compact).encode() for row in rows]
    for place, (name, values) in enumerate(zip(COLUMNS, columns_in(lines, 3), strict=True)):
        for found in (values, column_of(lines, name, place)):
            assert [*map(json.loads, found)] == [row[place] for row in rows]


def test_the_rows_stop_at_the_bound_on_bytes():
    first = page_rows(chunked(line(1, f'"{"x" * 20_000}"') * 200))
    assert (first.count, first.shortened) == (99, {})
    assert len(first.lines) <= MOST_BYTES


@pytest.mark.parametrize("unit", ["я", "\\u0001", '\\"', "\\\\", "\\ud83d\\ude00", "😀"])
@pytest.mark.parametrize("shift", range(6))
def test_a_long_text_is_cut_between_characters(unit, shift):
    body = f'"{"x" * shift}{unit * 20_000}"'
    first = page_rows([line(1, body) + line(2, "null")])
    large, small = parsed(first)
    assert (large["id"], large["after"], small["id"], first.shortened) == (1, "end", 2, {0: [1]})
    assert len(large["body"]) > 100 and large["body"][-1] == "…"
    assert json.loads(body).startswith(large["body"][:-1])


def test_a_value_too_deep_to_parse_is_shortened_too():
    (row,) = parsed(page_rows([line(1, "[" * 20_000 + "]" * 20_000)]))
    assert row == {"id": 1, "body": "[" * 2000 + "…", "after": "end"}


def test_of_a_huge_row_only_the_start_is_kept():
    def chunks():
        yield b'{"id":1,"body":"'
        for _ in range(50):
            yield b"x" * 1_000_000
        yield b'","after":"end"}\n' + line(2, "null")

    first = page_rows(chunks())
    assert [row["id"] for row in parsed(first)] == [1, 2]
    assert parsed(first)[0] == {"id": 1, "body": "x" * 1999 + "…", "after": "…"}
    assert first.shortened == {0: [1, 2]}


def test_a_links_name_cannot_disguise_a_web_page_as_a_picture():
    name = "a\u202egnp.HTML"
    rows = page_rows([line(1, json.dumps(name))])
    ((link,),) = links_in(rows, {1: False}, {name: "data/files/s/a_gnp.HTML"}).values()
    assert (link["name"], link["is_picture"], link["is_web_page"]) == ("a_gnp.HTML", False, True)


def test_a_columns_name_becomes_words():
    names = ["placed_at", "placedAt", "id", "OrderID", "image_url", "_", "ім’я"]
    headings = ["Placed at", "Placed at", "ID", "Order ID", "Image URL", "_", "Ім’я"]
    assert list(map(in_words, names)) == headings
