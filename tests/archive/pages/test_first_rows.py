"""Which rows a page takes from a section, and how it shortens the large ones."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provibr.archive.json_values import values_of
from provibr.archive.pages.columns import in_words
from provibr.archive.pages.files import links_in
from provibr.archive.pages.rows import MOST_BYTES, first_rows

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
def test_up_to_2000_rows_are_taken_as_they_are(size, rows, shown):
    lines = [line(number, '"я"') for number in range(rows)]
    first = first_rows(chunked(b"".join(lines), size), COLUMNS)
    assert (first.count, first.lines) == (shown, b"".join(lines[:shown])[:-1])


def test_the_rows_stop_at_the_bound_on_bytes():
    first = first_rows(chunked(line(1, f'"{"x" * 20_000}"') * 200), COLUMNS)
    assert (first.count, first.shortened) == (99, {})
    assert len(first.lines) <= MOST_BYTES


@pytest.mark.parametrize("unit", ["я", "\\u0001", '\\"', "\\\\", "\\ud83d\\ude00", "😀"])
@pytest.mark.parametrize("shift", range(6))
def test_a_long_text_is_cut_between_characters(unit, shift):
    body = f'"{"x" * shift}{unit * 20_000}"'
    first = first_rows([line(1, body) + line(2, "null")], COLUMNS)
    large, small = parsed(first)
    assert (large["id"], large["after"], small["id"], first.shortened) == (1, "end", 2, {0: [1]})
    assert len(large["body"]) > 100 and large["body"][-1] == "…"
    assert json.loads(body).startswith(large["body"][:-1])


def test_a_value_too_deep_to_parse_is_shortened_too():
    (row,) = parsed(first_rows([line(1, "[" * 20_000 + "]" * 20_000)], COLUMNS))
    assert row == {"id": 1, "body": "[" * 2000 + "…", "after": "end"}


@pytest.mark.parametrize(("megabytes", "ids"), [(5, [1, 2]), (100, [1])])
def test_of_a_huge_row_only_the_start_is_read(megabytes, ids):
    def chunks():
        yield b'{"id":1,"body":"'
        for number in range(megabytes):
            assert number < 40
            yield b"x" * 1_000_000
        yield b'","after":"end"}\n' + line(2, "null")

    first = first_rows(chunks(), COLUMNS)
    assert [row["id"] for row in parsed(first)] == ids
    assert parsed(first)[0] == {"id": 1, "body": "x" * 1999 + "…", "after": "…"}
    assert first.shortened == {0: [1, 2]}


def test_a_links_name_cannot_disguise_a_web_page_as_a_picture():
    name = "a\u202egnp.HTML"
    rows = first_rows([line(1, json.dumps(name))], COLUMNS)
    ((link,),) = links_in(rows, {1: False}, {name: "data/files/s/a_gnp.HTML"}).values()
    assert (link["name"], link["is_picture"], link["is_web_page"]) == ("a_gnp.HTML", False, True)


def test_a_columns_name_becomes_words():
    names = ["placed_at", "placedAt", "id", "OrderID", "image_url", "_", "ім’я"]
    headings = ["Placed at", "Placed at", "ID", "Order ID", "Image URL", "_", "Ім’я"]
    assert list(map(in_words, names)) == headings
