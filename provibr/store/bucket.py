"""A prefix in an S3-compatible bucket. The only module that knows the client library."""

import errno
import os
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

from provibr.errors import SettingsError
from provibr.store.interface import CHUNK_BYTES
from provibr.store.remote import Refused, RemoteError

try:
    import boto3.session
    from boto3.s3.transfer import TransferConfig
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError
    from urllib3.exceptions import HTTPError
except ModuleNotFoundError:
    raise SettingsError("An s3:// address needs a client. Run: pip install 'provibr[s3]'") from None

REMEDY = "Check the bucket's name and rights, AWS_ENDPOINT_URL and the other AWS_ variables."
_PASTED = ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN", "REGION", "ENDPOINT_URL")
_RESUMPTIONS = 3

# S3's smallest parts, one at a time, as they are held in memory. The CRT client ignores that.
_UPLOADING = TransferConfig(
    multipart_chunksize=5 * 2**20, use_threads=False, preferred_transfer_client="classic"
)

Reply = dict[str, Any]


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = str(error.response.get("Error", {}).get("Code"))
        raise Refused(code, error.operation_name) from None
    except (BotoCoreError, HTTPError) as error:
        raise RemoteError(errno.EIO, type(error).__name__) from None


class Bucket:
    """Names are relative to the prefix. An error is a RemoteError."""

    def __init__(self, url: str) -> None:
        for name in (f"AWS_{name}" for name in _PASTED):
            if any(map(str.isspace, os.environ.get(name, ""))):
                raise SettingsError(f"{name} holds a space or a line break. Remove it.")
        self.url = url
        self._name, _, prefix = url.removeprefix("s3://").partition("/")
        self._prefix = prefix and f"{prefix}/"
        config = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard"},
            max_pool_connections=32,
            # Many S3-compatible services refuse the newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        try:
            session = boto3.session.Session(region_name=os.environ.get("AWS_REGION") or None)
            self._client = session.client("s3", config=config)
        except (BotoCoreError, ValueError) as error:
            raise SettingsError(
                f"No client for {url} can be set up ({type(error).__name__}). {REMEDY}"
            ) from None

    def key(self, name: str) -> str:
        return self._prefix + name

    def call(self, operation: str, name: str, **arguments: Any) -> Reply:
        with _translated():
            request = getattr(self._client, operation)
            return dict(request(Bucket=self._name, Key=self.key(name), **arguments))

    def upload(self, name: str, file: BinaryIO) -> None:
        """An upload in parts is aborted if it fails. One that is killed stays listed."""
        with _translated():
            self._client.upload_fileobj(file, self._name, self.key(name), Config=_UPLOADING)

    def listed(self, operation: str, field: str) -> Iterator[tuple[str, Reply]]:
        """What lies directly under the prefix: one below it may be another deployment's."""
        with _translated():
            pages = self._client.get_paginator(operation).paginate(
                Bucket=self._name, Prefix=self._prefix, Delimiter="/"
            )
            for page in pages:
                for item in page.get(field, []):
                    if "/" not in (name := item["Key"].removeprefix(self._prefix)):
                        yield name, item

    def chunks(self, name: str, reply: Reply) -> Generator[bytes, None, None]:
        """The body of a get_object. A server hangs up on a slow reader, so it resumes."""
        size, etag = reply.get("ContentLength"), reply.get("ETag")
        done = failures = 0
        while True:
            try:
                with _translated(), closing(reply["Body"]) as body:
                    while chunk := body.read(CHUNK_BYTES):
                        done, failures = done + len(chunk), 0
                        yield chunk
                if size in (None, done):
                    return
                raise RemoteError(errno.EIO, "IncompleteRead")
            except RemoteError:
                # What comes with no length is made on the way, and has no ranges.
                if size is None or done > size or (failures := failures + 1) > _RESUMPTIONS:
                    raise
            reply = self.call("get_object", name, Range=f"bytes={done}-", IfMatch=etag)
            if reply.get("ContentLength") != size - done:
                reply["Body"].close()
                raise RemoteError(errno.EIO, "InvalidRange")

    def close(self) -> None:
        self._client.close()
