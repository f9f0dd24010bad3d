import gzip
import socket
import threading

import pytest

from provibr.archive.attachments import Attachments
from provibr.config.settings import Settings
from provibr.errors import ExportFailure, SettingsError
from provibr.store.uploads import open_uploads
from tests.support import shop
from tests.support.archive import Archive
from tests.support.faults import retries
from tests.support.stores import SEAWEEDFS
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


def read(url, paths):
    files = Attachments("notes", open_uploads(Settings(attachment_url=url)), paths)
    return files, {
        member.path.removeprefix("data/files/notes/"): b"".join(member.chunks)
        for member in files.members(lambda: None)
    }


@pytest.mark.parametrize("s3", ["moto", SEAWEEDFS], indirect=True)
def test_the_rules_for_missing_and_outside_paths_are_the_folders(s3):
    base = s3.new_url()
    url = f"{base}/uploads"
    stored = {"1/звіт +1.pdf": b"a" * 1_200_000, "1/empty": b"", "2/whole": b"b"}
    for key, content in stored.items():
        s3.put(f"{url}/{key}", content)
    for key in (f"{base}/outside", f"{url}-other/file", f"{url}/theirs"):
        s3.put(key, b"SECRET")
    outside = ["../outside", "1/../theirs", "1\\..\\theirs", "/theirs", f"{url}-other/file"]
    missing = ["1/gone.pdf", "1", "1/", ".", "x" * 5000]
    paths = ["1/звіт +1.pdf", "1/empty", f"{url}/2/whole", *outside, *missing]
    files, members = read(url, paths)
    assert (members, files.outside, files.missing) == (stored, sorted(outside), sorted(missing))


def test_a_name_that_is_a_file_and_a_folder_unpacks_as_two(s3):
    url = s3.new_url()
    for key in ("a", "a/b"):
        s3.put(f"{url}/{key}", b"")
    assert [*read(url, ["a", "a/b"])[1]] == ["a", "a (2)/b"]
    assert [*read(url, ["a/b", "a"])[1]] == ["a/b", "a (2)"]


def test_several_are_read_at_a_time(s3):
    together = threading.Barrier(4, timeout=20)
    with s3.failing(lambda request: together.wait() < 0):
        assert read(s3.new_url(), list("abcd"))[0].missing == list("abcd")


def test_a_read_that_breaks_off_goes_on_where_it_was(s3, monkeypatch):
    url, content = s3.new_url(), bytes(range(256)) * 6000
    s3.put(f"{url}/file", content)
    etag = s3.client.list_objects_v2(Bucket="tests", Prefix=url.rpartition("/")[2])["Contents"]

    def hang_up(request, start_response):
        s3.fault = None
        length = str(len(content))
        start_response("200 OK", [("Content-Length", length), ("ETag", etag[0]["ETag"])])
        return [content[:700_000]]

    monkeypatch.setattr(s3, "fault", hang_up)
    assert read(url, ["file"])[1] == {"file": content}


@pytest.mark.parametrize("is_cut", [False, True])
def test_an_object_that_comes_with_no_length_is_whole_or_an_outage(s3, monkeypatch, is_cut):
    def unpack_on_the_way(request, start_response):
        start_response("200 OK", [("Warning", "214 UploadServer gunzipped")])
        yield b"a" * 700_000
        if is_cut:
            request["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
        yield b"b"

    monkeypatch.setattr(s3, "fault", unpack_on_the_way)
    files = Attachments("notes", open_uploads(Settings(attachment_url=s3.new_url())), ["file"])
    members = ((each.size, b"".join(each.chunks)) for each in files.members(lambda: None))
    if is_cut:
        with pytest.raises(ExportFailure, match="could not be read"):
            list(members)
    else:
        assert list(members) == [(700_001, b"a" * 700_000 + b"b")]


@pytest.mark.parametrize(
    ("status", "code"), [("403 Forbidden", "AccessDenied"), ("404 Not Found", "NoSuchBucket")]
)
def test_a_refusal_or_a_wrong_bucket_is_no_missing_file(s3, status, code):
    with s3.failing(status=status, code=code), pytest.raises(ExportFailure, match=code):
        read(s3.new_url(), ["file"])


def test_an_outage_is_retried(make_site, s3):
    url = s3.new_url()
    s3.put(f"{url}/VALUE-note", b"content")
    site = make_site(catalog=shop.WITH_ATTACHMENTS, attachment_url=url, retry_delay="1s")
    with s3.failing():
        site.start_worker()
        export = site.queue()
        assert wait_for(lambda: retries(site, export))[0]["code"] == "attachments"
        assert "Attachments cannot be looked up" in site.run("doctor", "--role=worker").stdout
    archive = Archive(site.file(site.wait(export)).read_bytes())
    assert archive.read("data/files/notes/VALUE-note") == b"content"
    assert archive.envelope["open_checks"] == [] and "VALUE" not in site.logs()


@pytest.mark.parametrize("name", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
def test_a_key_that_was_pasted_with_its_line_break_is_named(s3, monkeypatch, name):
    monkeypatch.setenv(name, s3.environment[name] + "\n")
    with pytest.raises(SettingsError, match=f"^{name} holds a space or a line break"):
        read(s3.new_url(), ["file"])


def test_an_object_stored_with_gzip_arrives_as_its_content(s3, monkeypatch):
    monkeypatch.setattr("provibr.store.uploads.MOST_UNPACKED_BYTES", 1000)
    url, packed, large = s3.new_url(), gzip.compress(b"MY NOTES"), gzip.compress(bytes(1001))
    stored = {"notes.txt": packed, "a.tar.gz": packed, "plain": b"b", "cut": packed[:-3]}
    bucket, _, prefix = url.removeprefix("s3://").partition("/")
    for key, body in (stored | {"large.txt": large}).items():
        s3.client.put_object(
            Bucket=bucket, Key=f"{prefix}/{key}", Body=body, ContentEncoding="gzip"
        )
    assert read(url, [*stored, "large.txt"])[1] == {
        **{"notes.txt": b"MY NOTES", "a.tar.gz": packed, "plain": b"b"},
        **{"cut.gz": packed[:-3], "large.txt.gz": large},
    }
