"""A real spreadsheet program opens the workbook and the CSV files."""

import csv
import subprocess

import openpyxl
import pytest

from tests.support import sheets
from tests.support.archive import WORKBOOK

pytestmark = pytest.mark.long

FORMULAS = 'x;=1+2;y\t=1+2\n=1+2\r=1+2;"=1+2"; =1+2,=1+2'
UTF_8, ITALIAN = 76, 1040


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(sheets.SCHEMA, sheets.CATALOG)


@pytest.fixture(scope="module")
def archive(site):
    # LibreOffice takes half a minute over a CSV field of that many lines.
    site.sql("UPDATE notes SET note = NULL WHERE length(note) > 100000")
    return site.export()


@pytest.fixture(scope="module")
def large_archive(site, archive):
    """Its workbook has each text in its cell, where a small one has a list of them."""
    site.sql("INSERT INTO notes (note) SELECT repeat('x', 30000) FROM generate_series(1, 40)")
    large = site.export()
    assert b'"inlineStr"' in large.everything()
    assert b'"inlineStr"' not in archive.everything()
    return large


@pytest.fixture(scope="module")
def trail(site):
    site.wait(site.queue(requester=FORMULAS))
    site.start_web()
    content = site.support().get("/trail.csv").content
    assert b"1+2" in content
    return content


@pytest.fixture
def convert(require, tmp_path):
    """Opens files, and saves them in the folder that it returns."""

    def run(files, target, *options, locale="en_US"):
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        command = [require("soffice"), "--headless", *options, "--convert-to", target]
        environment = {"HOME": tmp_path, "PATH": "/usr/bin:/bin", "LANG": f"{locale}.UTF-8"}
        arguments = ["--outdir", "saved", *files]
        subprocess.run([*command, *arguments], cwd=tmp_path, env=environment, check=True)
        return tmp_path / "saved"

    return run


def shown(convert, archive, locale):
    """Each sheet's rows, as they are on the screen."""
    every_sheet = (
        f"csv:Text - txt - csv (StarCalc):44,34,{UTF_8},1,,0,false,true,true,false,false,-1"
    )
    saved = convert({"book.xlsx": archive.read(WORKBOOK)}, every_sheet, locale=locale)
    found = {}
    for file in saved.iterdir():
        with file.open(encoding="utf-8", newline="") as text:
            found[file.stem.removeprefix("book-")] = list(csv.reader(text))
    return found


@pytest.mark.parametrize("size", ["archive", "large_archive"])
def test_the_workbook_shows_each_value(convert, request, size):
    found = shown(convert, request.getfixturevalue(size), "en_US")
    assert found.keys() == {"Overview", "Values", "Notes 2024", "History (2)"}
    expected = [case.cell if case.shown is None else case.shown for case in sheets.CASES]
    assert found["Values"][1] == [*expected, "=Sample", "1"]
    assert ["Events", "19,994", "data/csv/events.csv"] in found["Overview"]


def test_in_italy_its_numbers_are_numbers_and_its_text_is_text(convert, archive):
    cells = shown(convert, archive, "it_IT")["Values"][1]
    assert {"12,50", "07700900123", "1234567890123456789", "=1+1", "2024-02-29"} <= set(cells)


@pytest.mark.filterwarnings("ignore:Cell .* is marked as a date")
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_csv_has_a_formula_under_any_separator(convert, archive, trail, separator):
    quoted = FORMULAS.replace('"', '""')
    files = {
        "notes.csv": archive.read("data/csv/notes.csv"),
        "values.csv": archive.read("data/csv/values.csv"),
        "trail.csv": trail,
        "unguarded.csv": f'1,"{quoted}",=1+2\r\n'.encode(),
    }
    saved = convert(files, "xlsx", f"--infilter=CSV:{ord(separator)},34,{UTF_8},1,,{ITALIAN}")
    has_formula = {
        file.stem: any(
            cell.data_type == "f" for row in openpyxl.load_workbook(file).active for cell in row
        )
        for file in saved.iterdir()
    }
    assert has_formula == {"notes": False, "values": False, "trail": False, "unguarded": True}
