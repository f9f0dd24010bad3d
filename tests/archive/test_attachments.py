import hashlib
import json
import os
import re
from urllib.parse import unquote

import pytest

from tests.support import shop
from tests.support.archive import Archive
from tests.support.unpacking import unpack


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "uploads" / "1").mkdir(parents=True)
    (tmp_path / "outside").write_text("SECRET-outside")
    return tmp_path / "uploads"


def site_with(make_site, folder, paths, **settings):
    site = make_site(catalog=shop.WITH_ATTACHMENTS, attachment_dir=folder, **settings)
    site.sql("DELETE FROM notes WHERE user_id = 1")
    site.sql(
        "INSERT INTO notes SELECT 10 + n, 1, path"
        " FROM unnest(%s::text[]) WITH ORDINALITY p (path, n)",
        paths,
    )
    return site


def test_files_are_streamed_in_and_listed_in_the_manifest(make_site, folder):
    names = ["1/звіт.pdf", "1/A.txt", "1/a.txt", "1/50%\nof\\it?.", "1/empty"]
    for number, name in enumerate(names):
        (folder / name).write_bytes(b"" if "empty" in name else bytes([number]) * 700_000)
    (folder / "STRANGER-note").write_text("STRANGER-file")
    archive = site_with(make_site, folder, [*names, names[0], None, ""]).export()

    included = archive.envelope["attachments"]["notes"]["included"]
    assert {
        path: member.removeprefix("data/files/notes/") for path, member in included.items()
    } == {
        "1/звіт.pdf": "1/звіт.pdf",
        "1/A.txt": "1/A.txt",
        "1/a.txt": "1/a (2).txt",
        "1/50%\nof\\it?.": "1/50__of_it__",
        "1/empty": "1/empty",
    }
    manifest = archive.read("manifest-sha256.txt").decode()
    for path, member in included.items():
        assert archive.read(member) == (folder / path).read_bytes()
        assert f"{hashlib.sha256(archive.read(member)).hexdigest()}  {member}\n" in manifest
    assert archive.envelope["open_checks"] == []
    assert b"STRANGER" not in archive.everything()


def test_a_missing_file_or_a_path_that_leaves_the_folder_is_an_open_check(make_site, folder):
    (folder / "link").symlink_to(folder.parent / "outside")
    (folder / "theirs").write_text("SECRET-theirs")
    os.mkfifo(folder / "pipe")
    outside = ["../outside", str(folder.parent / "outside"), "link", "1/../theirs"]
    missing = ["1/VALUE-gone.pdf", "1", "pipe", "x" * 5000]
    site = site_with(make_site, folder, outside + missing)
    row = site.build()
    archive = Archive(site.file(row).read_bytes())
    assert archive.envelope["open_checks"] == [
        {"kind": "missing_files", "section": "notes", "files": 4},
        {"kind": "outside_files", "section": "notes", "files": 4},
    ]
    assert archive.envelope["attachments"]["notes"] == {
        "included": {},
        "missing": sorted(missing),
        "outside": sorted(outside),
    }
    assert b"SECRET" not in archive.everything()
    assert "4 files could not be found" in archive.read("README.html").decode()
    # Support reads the row, and a file's name is content.
    assert "VALUE-gone" not in str(row)


def test_only_the_files_of_exported_rows_go_in(make_site, folder):
    for name in "ab":
        (folder / name).touch()
    archive = site_with(make_site, folder, ["b", "a"], row_cap=1).export()
    assert [name for name in archive.names if "files/" in name] == ["data/files/notes/b"]


def test_the_worker_does_not_start_without_the_folder(make_site):
    result = make_site(catalog=shop.WITH_ATTACHMENTS).run("worker")
    assert (result.returncode, "Set PROVIBR_ATTACHMENT_DIR" in result.stderr) == (1, True)


def test_arrays_json_lists_and_several_columns(make_site, folder):
    schema = r"""
        CREATE DOMAIN album AS varchar[];
        CREATE TABLE users (id int PRIMARY KEY);
        INSERT INTO users VALUES (1), (2);
        CREATE TABLE posts (user_id int, cover text, photos album, scans jsonb, old json);
        INSERT INTO posts VALUES
          (1, '[draft]', '{{a,"b, c"},{NULL,""}}', '["d", ["a"], null]', '"e"'),
          (1, '["f"]', '{}', '[]', 'null'),
          (1, '[]', NULL, '[7, {"path": "a"}]', '["\u0000"]'),
          (2, 'theirs', '{theirs}', '["theirs"]', '"theirs"');
    """
    catalog = """
        subject.user = { table = "users", key = "id" }
        [section.posts]
        table = "posts"
        columns = ["user_id", "cover", "photos", "scans", "old"]
        rows.user = "user_id = :subject"
        attachments = ["cover", "photos", "scans", "old"]
    """
    names = ["7", "[draft]", "a", "b, c", "d", "e", "f"]
    for name in [*names, "theirs"]:
        (folder / name).write_text(name)
    site = make_site(schema, catalog, attachment_dir=folder)
    assert site.export().envelope["attachments"]["posts"] == {
        "included": {name: f"data/files/posts/{name}" for name in names},
        "missing": [r'"\u0000"', '{"path": "a"}'],
        "outside": [],
    }


def test_a_renamed_folder_gives_way_to_an_ordinary_name(make_site, folder, require):
    names = ["notes_", "notes?/a.txt", "Photos", "photos/b.txt", "1/" + "я" * 125 + ".pdf"]
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name)
    site = site_with(make_site, folder, names)
    bag = unpack(site.file(site.build()), folder.parent / "unpacked", require)
    included = json.loads((bag / "data/envelope.json").read_text())["attachments"]["notes"][
        "included"
    ]
    assert [(bag / included[name]).read_text() for name in names] == names
    assert [included[name].removeprefix("data/files/notes/") for name in names] == [
        *["notes_", "notes_ (2)/a.txt", "Photos", "photos (2)/b.txt"],
        "я" * 115 + ".pdf",
    ]


def test_every_member_unpacks_whatever_a_section_is_called(make_site, folder, require):
    names = ["aux", "aux_", "Con.2024", "ends.", "s" * 99 + "."]
    catalog = 'subject.user = { table = "users", key = "id" }\n' + "".join(
        f'[section."{name}"]\ntable = "users"\ncolumns = ["id", "path", "content"]\n'
        'rows.user = "id = :subject"\nattachments = "path"\noid.content = "large_object"\n'
        for name in names
    )
    (folder / "1" / (file := "x" * 200 + ".png")).write_text("the file")
    schema = f"""
        CREATE TABLE users (id int PRIMARY KEY, path text, content oid);
        INSERT INTO users VALUES (1, '1/{file}', lo_from_bytea(4000000000, 'the object'))
    """
    site = make_site(schema, catalog, attachment_dir=folder)
    bag = unpack(site.file(site.build()), folder.parent / "unpacked", require)
    attachments = json.loads((bag / "data/envelope.json").read_text())["attachments"]
    for name in names:
        included = attachments[name]["included"]
        assert {path: (bag / member).read_text() for path, member in included.items()} == {
            f"1/{file}": "the file",
            "large object 4000000000": "the object",
        }
    links = [
        (page.parent / unquote(link)).resolve()
        for page in bag.rglob("*.html")
        for link in re.findall(r'href="([^"#:]+)["#]', page.read_text())
    ]
    assert bag / "data/csv/aux~.csv" in links
    assert [link for link in links if not link.exists()] == []
