from datetime import UTC, datetime
from pathlib import PurePosixPath
from uuid import UUID, uuid4

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from provibr.archive.bag import Member, write_archive
from provibr.archive.member_names import AttachmentNames, csv_path, json_path, large_object_path
from provibr.proof.signature import SigningKey
from tests.support.unpacking import assert_portable, unpack

PIECES = [
    *["a", "A", "a (2)", "con", "Nul", "COM¹", "lpt1", ".txt", ".", "_", " ", "?", ":", "\\", "%"],
    *["é", "e\u0301", "ß", "SS", "ı", "I", "\u200c", "\u202e", "\uffff", "\n", "\x7f", ";1", "~1"],
    *["x" * 60, "x" * 300, " " * 130, "я" * 100, "語" * 90, "😀" * 40, "ᾂ" * 70],
]
parts = st.one_of(
    st.sampled_from(PIECES),
    st.lists(st.sampled_from(PIECES), min_size=2, max_size=4).map("".join),
    st.text(st.characters(exclude_characters="/\0"), min_size=1),
).filter(lambda part: part not in (".", ".."))
paths = st.lists(parts, min_size=1, max_size=4).map("/".join)
SECTIONS = ["notes", "aux", "aux_", "CON.2024", "nul.", "a.", "a", "s" * 99 + ".", "thumbs.db"]


def placed(*paths, section="s"):
    names = AttachmentNames(section)
    return [names.place(PurePosixPath(path)).split("/", 3)[3] for path in paths]


@pytest.mark.long
@settings(max_examples=settings().max_examples * 2)
@given(st.sampled_from(SECTIONS), st.lists(paths, min_size=15, max_size=40))
@example("s" * 100, [*PIECES[:7], *PIECES[9:]] * 2)
@example("s", [f"{folder}/{name}" for folder in PIECES[::3] for name in PIECES if name != "."])
def test_any_names_unpack(tmp_path_factory, require, section, paths):
    folder, names = tmp_path_factory.mktemp("names"), AttachmentNames(section)
    members = {names.place(PurePosixPath(path)): str(n) for n, path in enumerate(paths)}
    assert len(members) == len(paths)
    with (folder / "export.zip").open("wb") as file:
        payload = (Member.of(*member) for member in members.items())
        key = SigningKey.create(folder / "key")
        write_archive(file.write, str(uuid4()), datetime.now(UTC), payload, str, key)
    bag = unpack(folder / "export.zip", folder / "unpacked", require)
    assert {path: (bag / path).read_text() for path in members} == members


@pytest.mark.parametrize(
    "path",
    ["1/звіт 2024.pdf", ".env", "console.txt", "IMG_2024~2.jpg", "نامه\u200cها.pdf", "x" * 123],
)
def test_an_ordinary_name_stays(path):
    assert (placed(path), AttachmentNames("s").is_ordinary(path)) == ([path], True)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["aux.tar.gz", "Nul/COM1 .txt"], ["aux_.tar.gz", "Nul_/COM1_ .txt"]),
        (["end. / start", "report;1"], ["end._/_start", "report_1"]),
        (["._a", ".?", ".DS_Store", "Thumbs.db"], ["__a", "__", ".DS_Store_", "Thumbs_.db"]),
        (["longfilename.txt", "LONGFI~1.TXT"], ["longfilename.txt", "LONGFI_1.TXT"]),
        (["é.txt", "e\u0301.txt", "É.txt"], ["é.txt", "é (2).txt", "É (3).txt"]),
        (["A/x", "a/y", "A/z", "a/w"], ["A/x", "a (2)/y", "A/z", "a (2)/w"]),
        (["notes_", "notes?/a"], ["notes_", "notes_ (2)/a"]),
        ([f"2024/{'f' * 120}/scan.pdf"], ["2024/scan.pdf"]),
        (["x" * 200 + "1.pdf", "x" * 200 + "2.pdf"], ["x" * 119 + ".pdf", "x" * 115 + " (2).pdf"]),
        (["語" * 100 + ".pdf"], ["語" * 83 + ".pdf"]),
    ],
)
def test_any_other_name_becomes_a_close_one(paths, expected):
    assert placed(*paths) == expected


def test_a_sections_own_files_unpack_and_ordinary_ones_stay():
    paths = [
        path
        for name in SECTIONS
        for path in (json_path(name), csv_path(name), large_object_path(name, 2**32 - 1))
    ]
    assert_portable([f"export-{UUID(int=1)}/{path}" for path in paths])
    assert paths[:6] == [
        *["data/json/notes.jsonl", "data/csv/notes.csv", "data/large-objects/notes/4294967295"],
        *["data/json/aux~.jsonl", "data/csv/aux~.csv", "data/large-objects/aux~/4294967295"],
    ]
