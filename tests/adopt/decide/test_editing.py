"""An edit changes one statement of the catalog, however it was typed, and the file in one step."""

import tomllib

import pytest

from provibr.adopt.decide.file import save
from provibr.adopt.draft.document import Document
from provibr.errors import ProvibrError

LAYOUTS = [
    '[section.a] # one\ncolumns = ["x", "y"]  # two ]\nrows.u = """\n[b]\n""" # three\n',
    '[section."a"] # one\ncolumns = [\n  "x", # two\n  "y" # three, ]\n]\nrows = { u = "[b]\\n" }',
    '# one\n[section.a]\ncolumns=[ \'x\',"y", ]# two\n[section.a.rows]\n# three\n"u" = "[b]\\n"\n',
    '# one\nsection.a = { columns = ["x", "y"], rows.u = "[b]\\n" } # two\n# three\n',
    '[section] # one\na.columns = ["x", "y"] # two\na . rows . u = "[b]\\n" # three\n',
]


@pytest.mark.parametrize("text", LAYOUTS)
def test_each_layout_takes_each_edit_and_keeps_its_comments(text):
    document, entry, odd = Document(text), ("section", "a"), "a \"b\" \\ 'c'\n[d]"
    assert str(document).rstrip() == text.rstrip()
    document.extend((*entry, "columns"), ["y", odd])
    document.extend((*entry, "rows", "u"), [{"via": "x", "to": "b.id"}])
    document.put((*entry, "omit", odd), "Why.")
    document.put((*entry, "secret"), ["z"])
    document.discard((*entry, "secret"), "z")
    document.add(("exclude", odd), {("because",): "internal"})
    rows = {"u": ["[b]\n", {"via": "x", "to": "b.id"}]}
    assert tomllib.loads(str(document)) == {
        "section": {"a": {"columns": ["x", "y", odd], "rows": rows, "omit": {odd: "Why."}}},
        "exclude": {odd: {"because": "internal"}},
    }
    assert all(f"# {word}" in str(document) for word in ("one", "two", "three"))


def test_saving_keeps_the_link_the_mode_and_the_line_ends_and_spares_a_newer_file(tmp_path):
    file, link = tmp_path / "real.toml", tmp_path / "catalog.toml"
    file.write_bytes(b"\xef\xbb\xbfa = 1\r\n")
    file.chmod(0o640)
    link.symlink_to(file)
    before = file.stat().st_ino
    save(link, "a = 1\n", "a = 2\n")
    assert file.read_bytes() == b"\xef\xbb\xbfa = 2\r\n"
    assert (file.stat().st_mode & 0o777, file.stat().st_ino != before) == (0o640, True)
    with pytest.raises(ProvibrError, match="changed meanwhile"):
        save(link, "a = 1\n", "a = 3\n")
    assert sorted(tmp_path.iterdir()) == [link, file]
