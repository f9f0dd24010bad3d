import gc
import io
import json
import os
import resource
import sys
import tempfile
import tracemalloc
import zipfile
from contextlib import nullcontext, suppress
from itertools import zip_longest
from unittest import mock
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape

from provibr.archive.json_values import text_of
from provibr.archive.parents import Parents
from provibr.archive.workbook import Workbook, selection
from provibr.archive.workbook.lengths import bounded_values
from provibr.archive.workbook.scratch import prepare_for_workbooks, sweep_scratch_folders
from provibr.archive.workbook.sheet_names import SheetNames
from provibr.catalog.listing import Listing
from provibr.errors import ExportFailure, SettingsError
from provibr.source.collected import Collected, ColumnType
from provibr.source.spool import Spool
from provibr.worker.attempt import Superseded
from tests.support import sheets
from tests.support.archive import WORKBOOK


def rows_of(sheet):
    return [[value for value in row if value is not None] for row in sheet.values]


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(sheets.SCHEMA, sheets.CATALOG)


@pytest.fixture(scope="module")
def book(site):
    return site.export().workbook()


@pytest.mark.parametrize(("place", "case"), list(enumerate(sheets.CASES)))
def test_each_value_has_the_cell_that_holds_it(book, place, case):
    cell = book["Values"].cell(2, place + 1)
    # openpyxl undoes the escape of an underscore, and leaves that of a control character.
    is_escaped = cell.data_type == "s" and "_x" not in str(case.cell)
    value = unescape(cell.value) if is_escaped else cell.value
    assert (value, type(value)) == (case.cell, type(case.cell))
    assert cell.data_type != "f"
    assert cell.number_format == (case.format or cell.number_format)


def test_sheets_follow_the_catalog_with_the_empty_ones_last(book):
    assert book.sheetnames == ["Overview", "Values", "Notes 2024", "History (2)"]
    assert rows_of(book["History (2)"]) == [["ID"]]
    notes = book["Notes 2024"]
    assert rows_of(notes)[0] == ["=Note", "ID"]
    assert (notes.freeze_panes, notes.auto_filter.ref) == ("A2", "A1:B7")


def test_the_first_sheet_names_what_is_only_in_the_csv_and_the_cells_that_were_cut(book):
    lines = rows_of(book.active)
    assert lines[0] == ["Data of =Sample"]
    absent = lines.index(["Only in the CSV files"])
    assert "20,000 rows or 32 MB" in lines[absent + 1][0]
    assert lines[absent + 3 : absent + 5] == [["Events", 19_994, "data/csv/events.csv"], []]
    cut = lines.index(["Cells that were too long"]) + 3
    assert lines[cut : cut + 3] == [
        ["Notes: [2024]", "A3", "data/csv/notes.csv"],
        ["Notes: [2024]", "A4", "data/csv/notes.csv"],
        [],
    ]
    assert book.active.cell(cut + 1, 1).hyperlink.location == "'Notes 2024'!A3"
    assert [cell.value for cell in book["Notes 2024"]["A"][1:4]] == [
        "x" * 32_767,
        "😀" * 16_383 + "…",
        'é"\n' * 10_922 + "…",
    ]
    assert lines[-5:] == [
        *(["Values", 1], ["Notes: [2024]", 6]),
        *([], ["No data about you"], ["History", 0]),
    ]
    assert "not complete" not in str(lines)


@pytest.mark.long
def test_it_speaks_the_readers_language_and_admits_missing_rows(make_site):
    book = make_site(sheets.SCHEMA, sheets.CATALOG, locale="it", row_cap=2).export().workbook()
    assert book.sheetnames == ["Panoramica", "Values", "Events", "Appunti", "History (2)"]
    lines = rows_of(book.active)
    assert ["Questa esportazione non è completa. README.html indica che cosa manca."] in lines
    assert ["Events", 2, "Mancano alcune righe"] in lines
    assert rows_of(book["Appunti"])[0] == ["Nota", "ID"]


@pytest.mark.long
def test_without_csv_there_is_no_workbook(make_site):
    archive = make_site(csv=False).export()
    assert WORKBOOK not in archive.names
    assert b"workbook" not in archive.everything()


def section(name, rows, line=b'{"a":1}\n'):
    """As the host's own providers give one: no column has a type."""
    spool, columns = Spool(tempfile.TemporaryFile), list(json.loads(line))
    spool.write(line * rows)
    types = dict.fromkeys(columns, ColumnType("any"))
    return Collected(name, Listing(columns=columns), types, [spool], rows)


def on_disk():
    """Has even the smallest workbook written as a large one is."""
    return mock.patch.object(selection, "_FEW_CELLS", 0)


def written(sections, check=lambda: None, titles=()):
    workbook = Workbook("en", Parents(), check)
    layout = {"account": None, "groups": [(None, [{"name": s.name} for s in sections if s.rows])]}
    for each, title in zip_longest(sections, titles):
        workbook.offer(each, title or each.name)
    return io.BytesIO(b"".join(workbook.member(layout, sheets.render).chunks))


@pytest.mark.parametrize(
    ("sizes", "kept"),
    [
        pytest.param([20_000, 0], [0, 1], marks=pytest.mark.long),
        ([20_001, 1], [1]),
        ([15_000, 6_000, 7_000, 8_000, 3], [1, 2, 4]),
        pytest.param([10_000, 10_000, 10_000], [0, 1], marks=pytest.mark.long),
    ],
)
def test_it_holds_whole_sections_up_to_20_000_rows_the_smallest_first(sizes, kept):
    file = written([section(str(place), rows) for place, rows in enumerate(sizes)])
    _, *found = openpyxl.load_workbook(file, read_only=True)
    assert {int(sheet.title): sheet.max_row - 1 for sheet in found} == {n: sizes[n] for n in kept}
    parts = zipfile.ZipFile(file)
    for number, place in enumerate(kept, 2):
        assert parts.read(f"xl/worksheets/sheet{number}.xml").count(b"<row ") == sizes[place] + 1


def test_a_section_of_few_but_huge_rows_gives_way():
    huge = section("huge", 32, b'{"a":"%s"}\n' % (b"x" * 1_000_000))
    book = openpyxl.load_workbook(written([huge, section("long", 100)]))
    assert book.sheetnames == ["Overview", "long"]
    assert ["huge", 32, "data/csv/huge.csv"] in rows_of(book.active)


@pytest.mark.parametrize("mode", [on_disk, nullcontext])
@given(text=st.text(min_size=1))
@example(text=" a\xa0")
@example(text="</t>&amp;]]>")
@example(text="_x0041_")
@example(text=" _x0041_x0042_x0043_ _x0044_ <")
@example(text="<r>rich</r>")
@example(text="=1+1")
@example(text="{=1}")
@example(text="https://example.test")
@example(text="\x01\r\n\t\uffff")
def test_any_text_comes_back_from_its_cell(mode, text):
    line = json.dumps({"a": text}).encode() + b"\n"
    with mode():
        parts = zipfile.ZipFile(written([section("s", 1, line)]))
    cell = ElementTree.fromstring(parts.read("xl/worksheets/sheet2.xml")).find(".//{*}c[@r='A2']")
    if cell.get("t") == "s":
        cell = ElementTree.fromstring(parts.read("xl/sharedStrings.xml"))[int(cell[0].text)]
    runs = cell.findall(".//{*}t")
    assert "".join(unescape(run.text) for run in runs) == text
    # Without it, Excel drops the spaces at both ends.
    assert all("preserve" in run.attrib.values() or run.text == run.text.strip() for run in runs)


def test_untyped_values_keep_the_type_that_json_gave_them():
    line = rb'{"a":"2024-01-01","b":1E3,"c":1e999,"d":"\ud800\u0000","e":[0.10],"f":false}'
    book = openpyxl.load_workbook(written([section("s", 1, line + b"\n")]))
    assert rows_of(book["s"])[1] == ["2024-01-01", 1000, "1e999", "\ufffd_x0000_", "[0.10]", False]


@pytest.mark.long
@on_disk()
def test_memory_does_not_grow_with_the_cells():
    line = json.dumps({f"c{n}": n % 2 or f"text {n}" for n in range(8)}).encode() + b"\n"
    written([section("warming up", 1)])
    peaks = []
    for rows in (100, 1600):
        sections = [section("s", rows, line)]
        tracemalloc.start()
        written(sections)
        peaks.append(tracemalloc.get_traced_memory()[1] - 3 * rows * len(line))
        tracemalloc.stop()
    # Held in memory, the added cells would take 2 MB.
    assert peaks[1] - peaks[0] < 200_000


@pytest.fixture
def scratch(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def open_files():
    return len(os.listdir("/dev/fd"))  # noqa: PTH208


@pytest.mark.parametrize(
    ("rows", "size", "folders"), [(2_499, 1, 0), (2_500, 1, 1), (4, 25_000, 1)]
)
def test_only_a_large_one_has_files(scratch, rows, size, folders):
    def look():
        assert len(list(scratch.iterdir())) == folders
        raise Superseded

    line = json.dumps(dict.fromkeys("abcdefghij", "x" * size)).encode() + b"\n"
    with pytest.raises(Superseded):
        written([section("s", rows, line)], look)


@pytest.mark.parametrize("ending", [None, Superseded])
@on_disk()
def test_its_files_are_private_are_not_swept_and_go_with_it(scratch, ending):
    def look():
        assert sweep_scratch_folders() == ([], [])
        (folder,) = scratch.iterdir()
        assert folder.stat().st_mode & 0o777 == 0o700
        assert len(list(folder.iterdir())) == 2
        if ending:
            raise ending

    sections = [section("s", 1)]
    before = open_files()
    with suppress(Superseded):
        written(sections, check := mock.Mock(side_effect=look))
    assert check.called
    assert list(scratch.iterdir()) == []
    assert open_files() <= before


@on_disk()
def test_a_full_temporary_directory_is_named(scratch, monkeypatch):
    sections, limits = [section("s", 500)], resource.getrlimit(resource.RLIMIT_FSIZE)
    monkeypatch.setattr(sys, "unraisablehook", (complaints := []).append)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(ExportFailure, match="TMPDIR") as failure:
            written(sections)
        assert failure.value.reason["code"] == "disk_full"
        del failure
        gc.collect()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(scratch.iterdir()) == []
    assert [each for each in complaints if each.exc_type is not ResourceWarning] == []


def test_a_worker_with_no_temporary_directory_does_not_start(scratch):
    scratch.rmdir()
    with pytest.raises(SettingsError, match="TMPDIR"):
        prepare_for_workbooks()


@pytest.mark.long
@on_disk()
def test_of_hundreds_of_sections_the_empty_ones_give_way_first():
    sections = [section(f"s{n}", n % 2) for n in range(390)]
    before, counts = open_files(), []
    book = openpyxl.load_workbook(written(sections, lambda: counts.append(open_files())))
    assert max(counts) - before <= 205
    assert book.sheetnames[1:] == [f"s{n}" for n in [*range(1, 390, 2), *range(0, 10, 2)]]
    assert ["s388", 0, "data/csv/s388.csv"] in rows_of(book.active)


@on_disk()
def test_a_stopped_workbook_leaves_nothing_for_the_collector_to_complain_of(monkeypatch):
    def stop():
        # As an attempt keeps its reason, so that all of it is collected in one cycle.
        reason = Superseded()
        raise reason

    monkeypatch.setattr(sys, "unraisablehook", (complaints := []).append)
    with suppress(Superseded):
        written([section("one", 3)], stop)
    gc.collect()
    assert complaints == []


def test_a_cancelled_export_stops_between_rows():
    check = mock.Mock(side_effect=[None, Superseded])
    with pytest.raises(Superseded):
        written([section("s", 3)], check)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('"\\[]{},: a\né') | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text('"]}\\'), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.text(), json_values, min_size=1), st.booleans())
@example({'":': ['\\"]', {"}": []}], "": "\\", "e": {}, "q": 'ends in "'}, False)
def test_a_line_splits_into_the_values_that_a_parser_finds(row, is_ascii):
    values = list(bounded_values(bytearray(json.dumps(row, ensure_ascii=is_ascii).encode())))
    assert list(map(json.loads, values)) == list(row.values())
    for value, expected in zip(values, row.values(), strict=True):
        assert text_of(value) == (expected if isinstance(expected, str) else value)


def test_a_value_may_be_nested_deeper_than_python_goes():
    deep = "[" * 10_000 + "]" * 10_000
    assert list(bounded_values(bytearray(f'{{"a": {deep} ,"b":1}}'.encode()))) == [deep, "1"]


def test_sheet_names_keep_to_excels_rules():
    titles = ["a/b:c*?", "'quoted'", "[]", "history", "x" * 40, "X" * 31, "😀" * 20, "a\tb\0 c"]
    assert list(map(SheetNames().claim, titles)) == [
        *["a b c", "quoted", "_", "history (2)", "x" * 31, "X" * 27 + " (2)"],
        *["😀" * 15, "a b c (2)"],
    ]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
@example(["a\x01\x0b\uffff", "it's <&>", "A1", "R1C1", "100%", "a!b", "_x0041_", "Overview", "#"])
def test_any_title_gives_a_sheet_that_the_first_one_leads_to(titles):
    sections = [section(f"s{number}", 1) for number in range(len(titles))]
    book = openpyxl.load_workbook(written(sections, titles=titles))
    links = [cell.hyperlink.location for cell in book.active["A"] if cell.hyperlink]
    names = [link.removesuffix("!A1").strip("'").replace("''", "'") for link in links]
    assert (names, len(names)) == (book.sheetnames[1:], len(titles))
