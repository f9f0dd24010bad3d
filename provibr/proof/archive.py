"""Writes the ZIP: one folder, which is a BagIt 1.0 bag with a signed tag manifest."""

import hashlib
import stat
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from isal import isal_zlib
from stream_zip import ZIP_32, ZIP_64, MemberFile, stream_zip

from provibr.proof.signature import ARCHIVE_NAMESPACE, SigningKey

CHUNK_BYTES = 512 * 1024
# Short of 4 GiB and 65,535 members by enough for the headers and the central directory.
_ZIP32_BYTES = 3_900_000_000
_ZIP32_MEMBERS = 65_000


@dataclass
class Member:
    path: str
    size: int
    chunks: Iterable[bytes]
    # Known ahead where another thread has done the hashing.
    sha256: str | None = None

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
    size, sha256, crc32 = 0, hashlib.sha256(), 0

    def entries() -> Iterator[MemberFile]:
        for number, member in enumerate(_bag(export_id, at, payload, readme, key)):
            # Deflate makes what it cannot compress a little larger.
            fits = size + member.size * 1.3 < _ZIP32_BYTES and number < _ZIP32_MEMBERS
            name = f"export-{export_id}/{member.path}"
            yield name, at, stat.S_IFREG | 0o644, ZIP_32 if fits else ZIP_64, member.chunks

    for chunk in stream_zip(
        entries(),
        chunk_size=CHUNK_BYTES,
        get_compressobj=lambda: isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS),  # type: ignore[arg-type,return-value]
    ):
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
        if not member.sha256:
            member.chunks = _measured(member, member.chunks)
        yield member
        manifest.append(f"{member.sha256}  {member.path}\n")
        total += member.size
    return total


def _measured(member: Member, chunks: Iterable[bytes]) -> Iterator[bytes]:
    size, sha256 = 0, hashlib.sha256()
    for chunk in chunks:
        size += len(chunk)
        sha256.update(chunk)
        yield chunk
    member.size, member.sha256 = size, sha256.hexdigest()
