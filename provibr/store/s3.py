"""The store that is a prefix in an S3-compatible bucket."""

import errno
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from provibr.store.bucket import REMEDY, Bucket
from provibr.store.interface import Chunks, Entry, StoredFile, Writer
from provibr.store.names import MARKER, export_of, id_in
from provibr.store.remote import Refused, RemoteStore

# Also keeps the sweep from taking a ZIP of the host's for an archive.
_SUFFIX = ".enc"


class S3Store(RemoteStore):
    remedy = REMEDY

    def __init__(self, url: str) -> None:
        self.location = url
        self._bucket = Bucket(url)

    def address(self, name: str) -> str:
        return f"{self.location}/{name}{_SUFFIX}"

    def identity(self) -> UUID | None:
        try:
            reply = self._bucket.call("get_object", MARKER)
        except Refused as error:
            if error.code == "NoSuchKey":
                return None
            raise
        return id_in(b"".join(self._bucket.chunks(MARKER, reply)))

    def claim(self, identity: UUID) -> None:
        if not self.identity():
            self._bucket.call("put_object", MARKER, Body=f"{identity}\n".encode())

    @contextmanager
    def write(self, name: str) -> Iterator[Writer]:
        with self.scratch() as file:
            yield file
            file.seek(0)
            self._bucket.upload(name + _SUFFIX, file)

    def open(self, name: str) -> StoredFile:
        key = name + _SUFFIX
        try:
            head = self._bucket.call("head_object", key)
        except Refused as error:
            if error.code in ("404", "NoSuchKey"):
                raise FileNotFoundError(errno.ENOENT, "no such file") from None
            raise

        def chunks() -> Chunks:
            reply = self._bucket.call("get_object", key, IfMatch=head["ETag"])
            yield from self._bucket.chunks(key, reply)

        return StoredFile(head["ContentLength"], zlib.crc32(head["ETag"].encode()), chunks)

    def delete(self, name: str, *, unfinished: bool = False) -> None:
        key = name + _SUFFIX
        try:
            if not unfinished:
                self._bucket.call("delete_object", key)
                return
            for found, upload in self._bucket.listed("list_multipart_uploads", "Uploads"):
                if found == key:
                    self._bucket.call("abort_multipart_upload", key, UploadId=upload["UploadId"])
        except Refused as error:
            if error.code not in ("NoSuchKey", "NoSuchUpload"):
                raise

    def list(self) -> Iterator[Entry]:
        for operation, field, date in (
            ("list_objects_v2", "Contents", "LastModified"),
            ("list_multipart_uploads", "Uploads", "Initiated"),
        ):
            for key, item in self._bucket.listed(operation, field):
                if (name := key.removesuffix(_SUFFIX)) != key and export_of(name):
                    age = time.time() - item[date].timestamp() if date in item else 0
                    yield Entry(name, field == "Uploads", age)

    def not_shared(self, workers_location: str | None = None) -> str:
        return (
            f"{self.location} is not shared with the worker: the worker's marker is not in it. "
            "Give both the same PROVIBR_STORE and AWS_ENDPOINT_URL."
        )

    def close(self) -> None:
        self._bucket.close()
