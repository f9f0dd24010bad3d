"""`provibr demo --source`, on a database that is not the sample platform."""

import html

import psycopg
import pytest

from tests.support.archive import Archive
from tests.support.demo import RunningDemo
from tests.support.site import Client
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long

SCHEMA = """
CREATE TABLE reader (id integer PRIMARY KEY, name text, photo text);
CREATE TABLE loan (id integer PRIMARY KEY, reader_id integer REFERENCES reader, book text);
INSERT INTO reader VALUES (1, '<b>First reader</b>', '1.jpg'), (2, 'Second reader', '2.jpg');
INSERT INTO loan VALUES (1, 1, 'Atlas'), (2, 2, 'Almanac'), (3, 1, 'Dictionary');
"""
CATALOG = """
[subject.reader]
table = "reader"
key = "id"
label = "name"

[section.profile]
table = "reader"
columns = ["id", "name", "photo"]
attachments = "photo"
rows.reader = "id = :subject"

[section.loans]
table = "loan"
columns = ["id", "reader_id", "book"]
rows.reader = "reader_id = :subject"
"""
# A row's xmin changes with any write to it, even one that leaves its values as they were.
EVERY_ROW = """
SELECT 'schema', oid::text, xmin::text FROM pg_namespace
UNION SELECT 'relation', oid::text, xmin::text FROM pg_class
UNION SELECT 'function', oid::text, xmin::text FROM pg_proc
UNION SELECT 'reader', reader::text, xmin::text FROM reader
UNION SELECT 'loan', loan::text, xmin::text FROM loan
"""


def every_row(url):
    with psycopg.connect(url) as connection:
        return set(connection.execute(EVERY_ROW))


@pytest.fixture(scope="module")
def library(new_database):
    """Its URL, as a superuser, and what it held before the demo started."""
    url = new_database()
    with psycopg.connect(url) as connection:
        connection.execute(SCHEMA)
    return url, every_row(url)


@pytest.fixture(scope="module")
def demo(library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    (folder / "library.toml").write_text(CATALOG)
    arguments = ["--port", 0, "--source", library[0], "--catalog", "../library.toml"]
    (folder / "photos").mkdir()
    (folder / "photos" / "1.jpg").write_bytes(b"a photo")
    with RunningDemo(folder, *arguments, "--attachments", "../photos") as demo:
        yield demo.ready()


def test_it_exports_from_the_source_and_writes_nothing_to_it(demo, library):
    url, before = library
    reader = demo.sign_in("", kind="reader", key="01")
    export = reader.ready("reader", "1")
    archive = Archive(reader.download(export).content)

    assert [loan["book"] for loan in archive.rows("loans")] == ["Atlas", "Dictionary"]
    assert archive.read("data/files/profile/1.jpg") == b"a photo"
    assert reader.post("/api/exports", json={"kind": "reader", "id": "2"}).status_code == 403
    assert export["id"] in demo.sign_in("support").get("/trail").text
    assert every_row(url) == before


def test_a_label_stays_text(demo):
    page = demo.at_host("", kind="reader", key="1").get("/").text
    assert "&lt;b&gt;First reader" in page
    assert "<b>" not in page


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"kind": "writer", "key": "1"}, "no kind 'writer'. Use one of: reader."),
        ({"kind": "reader", "key": "3"}, "No reader has this key."),
        ({"kind": "reader", "key": "one"}, "not a valid integer"),
        ({"kind": "reader", "key": "1\x00"}, "not a valid integer"),
        ({"kind": "reader", "key": ""}, "Enter the subject's key"),
        ({"who": "owner"}, "Enter the subject's key"),
    ],
)
def test_a_wrong_subject_is_explained_and_signs_nobody_in(demo, form, message):
    visitor = Client(demo.url)
    response = visitor.post("/sign-in", data=form)
    assert response.status_code == 400
    assert message in html.unescape(response.text)
    assert visitor.post("/assertion").status_code == 401


def test_a_reader_sees_only_their_own_mail(demo):
    first, second = (demo.at_host("", kind="reader", key=key) for key in "12")
    export = demo.at_provibr(first).ready("reader", "1")
    wait_for(lambda: export["id"] in first.get("/activity").text)
    assert export["id"] not in second.get("/activity").text


def test_a_further_database_is_taken_from_the_environment(database, tmp_path):
    with psycopg.connect(database) as connection:
        connection.execute(SCHEMA)
    catalog = (
        CATALOG.replace('attachments = "photo"', "")
        + """source = "branch"
        [[accept]]
        kind = "local_key"
        table = "loan"
        column = "reader_id"
        source = "branch"
        reason = "It is the same database."
    """
    )
    (file := tmp_path / "catalog.toml").write_text(catalog)
    arguments = ("--port", 0, "--source", database, "--catalog", file)
    with RunningDemo(tmp_path, *arguments, PROVIBR_SOURCE_URL_BRANCH=database) as demo:
        client = demo.ready().sign_in("subject", kind="reader", key="1")
        archive = Archive(client.download(client.ready("reader", "1")).content)
    assert [row["book"] for row in archive.rows("loans")] == ["Atlas", "Dictionary"]
