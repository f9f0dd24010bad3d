"""Files keep the names that people gave them, whether they are on a disk or in a row."""

import hashlib
import re
from pathlib import Path

import pytest

from provibr.catalog.load import parse_catalog
from provibr.errors import CatalogError
from tests.support.drafting import Host

# The name that was given, and the one in the archive.
NAMES = {
    "passport-photo.png": "passport-photo.png",
    "Passport-Photo.png": "Passport-Photo (2).png",
    "../../README.html": ".._.._README.html",
    "C:\\fakepath\\звіт.pdf": "C__fakepath_звіт.pdf",
    "..": "__",
    "nul.txt": "nul_.txt",
    "a\u202efdp.exe\nb": "a_fdp.exe_b",
    "x" * 5000 + ".pdf": "x" * 113 + ".pdf",
}
SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY); INSERT INTO users VALUES (1), (2);
CREATE TABLE active_storage_blobs (id int PRIMARY KEY, key text, filename text, content_type text,
  byte_size int, created_at timestamp, metadata text, service_name text, checksum text);
CREATE TABLE active_storage_attachments (record_type text, record_id int, blob_id int);
CREATE TABLE scans (id int, user_id int, filename text, content bytea, paths text[], names text[]);
INSERT INTO scans VALUES (1, 1, 'photo.png', 'PNG', '{b.txt,a.txt}', '{Second,photo.png}');
INSERT INTO scans VALUES (2, 1, 'again.png', 'PNG'), (3, 1, NULL, ''), (4, 1, 'none.png', NULL),
  (5, 1, 'long.txt', repeat('ab', 400000)::bytea), (6, 1, 'huge', repeat('c', 1000001)::bytea),
  (7, 2, 'theirs.png', 'THEIRS');
"""
MANUAL = (Path(__file__).parents[2] / "docs/reference/catalog.md").read_text()
ACTIVE_STORAGE = re.search(r"\[section.avatars].*?(?=```)", MANUAL, re.DOTALL)[0]
CATALOG = f"""
subject.user = {{ table = "users", key = "id" }}
section.users = {{ table = "users", columns = ["id"], rows.user = "id = :subject" }}
exclude.active_storage_attachments = {{ because = "internal", decided = 2026-01-01 }}
{ACTIVE_STORAGE}
[section.scans]
table = "scans"
columns = ["id", "user_id", "filename", "content", "paths", "names"]
rows.user = "user_id = :subject"
"""
FILES = '[{ content = "content", name = "filename" }, { path = "paths", name = "names" }]'


@pytest.fixture(scope="module")
def site(make_module_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    catalog = f"{CATALOG}attachments = {FILES}"
    site = make_module_site(SCHEMA, catalog, attachment_dir=folder, max_value_mb=1)
    (folder / "k3/v9").mkdir(parents=True)
    for number, name in enumerate(NAMES):
        (folder / f"k3/v9/k3v9x{number}").write_text(name, encoding="utf-8")
        site.sql("INSERT INTO active_storage_attachments VALUES ('User', 1, %s)", number)
        values = (number, f"k3v9x{number}", name)
        site.sql("INSERT INTO active_storage_blobs VALUES (%s, %s, %s)", *values)
    for name in ("a.txt", "b.txt"):
        (folder / name).write_text(name)
    return site


@pytest.fixture(scope="module")
def archive(site):
    return site.export()


def files(archive, section):
    folder = f"data/files/{section}/"
    return {n.removeprefix(folder): archive.read(n) for n in archive.names if n.startswith(folder)}


def test_active_storages_files_have_their_names_made_safe(archive):
    assert files(archive, "avatars") == {safe: given.encode() for given, safe in NAMES.items()}
    page = archive.read("data/pages/avatars.html").decode()
    assert re.search(r'avatars/passport-photo.png",\s*"is_picture":\s*true', page)


def test_a_bytea_becomes_a_file_and_its_hash_stands_in_the_row(archive):
    assert files(archive, "scans") == {
        **{"photo.png": b"PNG", "file": b"", "long.txt": b"ab" * 400_000},
        **{"Second.txt": b"b.txt", "photo (2).png": b"a.txt"},
    }
    key = f"sha256:{hashlib.sha256(b'PNG').hexdigest()}"
    contents = [row["content"] for row in archive.rows("scans")]
    assert (contents[0], contents[1], contents[3], contents[5]) == (key, key, None, "1000001 bytes")
    missing = {"kind": "missing_files", "section": "scans", "files": 1}
    assert archive.envelope["open_checks"] == [missing]


def test_content_must_be_a_bytea(site):
    report = Host(site.database_url).check(CATALOG + 'attachments = { content = "filename" }')
    (error,) = report.errors
    assert "content filename, a bytea, does not compile" in error.message


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ('{ name = "filename" }', "either path or content"),
        ('{ path = "paths", nmae = "names" }', "Did you mean name"),
        ('{ path = "paths", name = "title" }', "add title to columns"),
    ],
)
def test_a_slip_is_named(entry, said):
    with pytest.raises(CatalogError, match=said):
        parse_catalog(f"{CATALOG}attachments = [{entry}]")
