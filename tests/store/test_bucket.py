"""What is particular to a bucket: uploads in parts, and its rights."""

import json
import re
import threading
import tracemalloc
import uuid
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from provibr.store.names import file_name
from provibr.store.s3 import S3Store
from tests.support import shop
from tests.support.faults import LARGE_USER, SHORT_LEASE
from tests.support.stores import BUCKET, KEY, held_by, overwrite, raw
from tests.support.waiting import wait_for

MANUAL = Path(__file__).parents[2] / "docs/reference/stores.md"
TWO_PARTS = bytes(9 * 2**20)


@pytest.fixture
def store(s3):
    with closing(S3Store(s3.new_url())) as store:
        yield store


@pytest.fixture
def name():
    return file_name(uuid.uuid4(), 1)


def is_second_part(request):
    return "partNumber=2" in request["QUERY_STRING"]


def test_an_upload_that_fails_leaves_nothing_or_what_can_be_swept(s3, store, name):
    with s3.failing(is_second_part), pytest.raises(OSError, match="SlowDown for UploadPart"):
        overwrite(store, name, TWO_PARTS)
    assert held_by(store) == []

    with s3.failing(lambda request: "uploadId" in request["QUERY_STRING"]), pytest.raises(OSError):
        overwrite(store, name, TWO_PARTS)
    assert held_by(store) == [(name, True)]
    store.delete(name, unfinished=True)
    assert held_by(store) == []


@pytest.mark.long
def test_the_sweep_takes_the_parts_of_a_worker_that_was_killed(make_site, s3, store):
    site = make_site(shop.SCHEMA + LARGE_USER, **SHORT_LEASE, store=store.location, storage_key=KEY)
    first, is_killed = site.start_worker(), threading.Event()
    with s3.failing(lambda request: is_second_part(request) and is_killed.wait(60)):
        export = site.queue(id=3)
        assert wait_for(lambda: held_by(store)) == [(f"{export}-1.zip", True)]
        first.kill()
        is_killed.set()
    site.start_worker()
    published = site.wait(export)["file_name"]
    wait_for(lambda: held_by(store) == [(published, False)])


@pytest.mark.long
@pytest.mark.parametrize("s3", ["seaweedfs"], indirect=True)
def test_an_uploads_memory_does_not_grow_with_the_file(store, name):
    tracemalloc.start()
    try:
        with store.write(name) as file:
            for _ in range(100):
                file.write(bytes(2**20))
        assert tracemalloc.get_traced_memory()[1] < 12 * 2**20
    finally:
        tracemalloc.stop()
    assert store.open(name).size == 100 * 2**20


def right_for(request):
    """The action and the resource that Amazon's list of S3's permissions gives for a request."""
    method, path, query = request["REQUEST_METHOD"], request["PATH_INFO"], request["QUERY_STRING"]
    if path.strip("/") == BUCKET:
        action = "ListBucketMultipartUploads" if "uploads" in query else "ListBucket"
    elif method == "DELETE":
        action = "AbortMultipartUpload" if "uploadId" in query else "DeleteObject"
    else:
        action = "GetObject" if method in ("GET", "HEAD") else "PutObject"
    return f"s3:{action}", f"arn:aws:s3:::{path.strip('/')}"


def test_the_manuals_policy_is_enough_and_a_denial_names_the_operation(s3, store, name):
    text = re.search(r"```json\n(.*?)```", MANUAL.read_text(), re.S)[1]
    text = text.replace("example-exports/production", store.location.removeprefix("s3://"))
    statements = json.loads(text.replace("example-exports", BUCKET))["Statement"]

    def allowing(*prefixes):
        def is_denied(request):
            action, resource = right_for(request)
            return not any(
                action in each["Action"] and fnmatchcase(resource, each["Resource"])
                for each in statements
                if each["Sid"].startswith(prefixes)
            )

        return s3.failing(is_denied, "403 Forbidden", "AccessDenied")

    s3.client.create_multipart_upload(Bucket=BUCKET, Key=store.address(name).split("/", 3)[3])
    with allowing("Read", "Write"):
        store.delete(name, unfinished=True)
        overwrite(store, name, TWO_PARTS)
        assert held_by(store) == [(name, False)]
    with allowing("Read"):
        assert raw(store, name) == TWO_PARTS
        with pytest.raises(OSError, match="AccessDenied for ListMultipartUploads"):
            held_by(store)
        with pytest.raises(OSError) as denied, store.write(name) as file:
            file.write(b"content")
    assert "(AccessDenied for PutObject)" in str(store.failure(denied.value))
