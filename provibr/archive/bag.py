"""Writes the ZIP: one folder, which is a BagIt 1.0 bag with a signed tag manifest."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from isal import isal_zlib

from provibr.archive.member_names import top_folder
from provibr.archive.zip_writer import ZipWriter
from provibr.formats.deflate import Deflater
from provibr.proof.signature import ARCHIVE_NAMESPACE, SigningKey

CHUNK_BYTES = 512 * 1024


@dataclass
class Member:
    path: str
    size: int
    chunks: Iterable[bytes]
    # Known once the member is written, if not before.
    sha256: str | None = None
    # Where another thread has done the work, `chunks` are what this has deflated.
    deflated_by: Deflater | None = None

    @classmethod
    def of(cls, path: str, text: str) -> "Member":
        content = text.encode()
        return cls(path, len(content), [content])


@dataclass(frozen=True)
class Digest:
    size: int
    sha256: str
    crc32: int


def write_archive(
    write: Callable[[bytes], object],
    export_id: str,
    at: datetime,
    payload: Iterable[Member],
    readme: Callable[[], str],
    key: SigningKey,
) -> Digest:
    """`readme` is called once the payload is written, as it tells of it."""

    def zipped() -> Iterator[bytes]:
        writer = ZipWriter(at)
        for member in _bag(export_id, at, payload, readme, key):
            content = member.deflated_by or Deflater()
            deflated = member.chunks if member.deflated_by else _deflate(member.chunks, content)
            name = f"{top_folder(export_id)}/{member.path}"
            yield from writer.member(name, member.size, deflated, content)
            member.size, member.sha256 = content.size, content.sha256
        yield from writer.end()

    return write_measured(write, zipped())


def write_measured(write: Callable[[bytes], object], pieces: Iterable[bytes]) -> Digest:
    size, sha256, crc32 = 0, hashlib.sha256(), 0
    for chunk in _gathered(pieces):
        write(chunk)
        size += len(chunk)
        sha256.update(chunk)
        crc32 = isal_zlib.crc32(chunk, crc32)
    return Digest(size, sha256.hexdigest(), crc32)


def _bag(
    export_id: str,
    at: datetime,
    payload: Iterable[Member],
    readme: Callable[[], str],
    key: SigningKey,
) -> Iterator[Member]:
    manifest: list[str] = []
    payload_bytes = yield from _listed(payload, manifest)
    info = (
        f"Bag-Software-Agent: Provibr\nBagging-Date: {at:%Y-%m-%d}\n"
        f"External-Identifier: {export_id}\nPayload-Oxum: {payload_bytes}.{len(manifest)}\n"
    )
    tags = [
        Member.of("README.html", readme()),
        Member.of("bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"),
        Member.of("bag-info.txt", info),
        Member.of("manifest-sha256.txt", "".join(manifest)),
    ]
    tag_lines: list[str] = []
    yield from _listed(tags, tag_lines)
    tag_manifest = "".join(tag_lines)
    yield Member.of("tagmanifest-sha256.txt", tag_manifest)
    yield Member.of(
        "tagmanifest-sha256.txt.sig", key.sign(tag_manifest.encode(), ARCHIVE_NAMESPACE)
    )


def _listed(members: Iterable[Member], manifest: list[str]) -> Generator[Member, None, int]:
    """Passes members on, and adds each to the manifest once written. Returns their bytes."""
    total = 0
    for member in members:
        yield member
        manifest.append(f"{member.sha256}  {member.path}\n")
        total += member.size
    return total


def _deflate(chunks: Iterable[bytes], deflater: Deflater) -> Iterator[bytes]:
    yield from map(deflater.add, chunks)
    yield deflater.end()


def _gathered(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Few large writes in place of many small ones."""
    waiting, size = [], 0
    for piece in pieces:
        waiting.append(piece)
        if (size := size + len(piece)) >= CHUNK_BYTES:
            yield b"".join(waiting)
            waiting, size = [], 0
    if size:
        yield b"".join(waiting)
