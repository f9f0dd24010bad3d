"""Our framing against a library's, byte for byte, and Zip64 as strict readers need it."""

import io
import random
import struct
import zipfile
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from isal import isal_zlib
from stream_zip import ZIP_32, stream_zip

from provibr.archive.zip_writer import ZipWriter
from provibr.formats.deflate import Deflater, inflate
from provibr.proof.own_zip import own_files

AT = datetime(2026, 3, 9, 17, 41, 59, tzinfo=UTC)
MEMBERS = {"empty": b"", "a/Київ.txt": b"text " * 900, "noise": random.Random(1).randbytes(9000)}
GIB = 2**30


def deflated(content, deflater):
    return [deflater.add(content), deflater.end()]


def test_the_framing_is_that_of_stream_zip():
    writer, ours = ZipWriter(AT), []
    for name, content in MEMBERS.items():
        deflater = Deflater()
        ours += writer.member(name, len(content), deflated(content, deflater), deflater)
    theirs = stream_zip(
        [(name, AT, 0o100644, ZIP_32, [content]) for name, content in MEMBERS.items()],
        get_compressobj=lambda: isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS),
    )
    assert b"".join([*ours, *writer.end()]) == b"".join(theirs)


@pytest.mark.parametrize(
    "sizes",
    [
        pytest.param([(9, 9), (5 * GIB, 5 * GIB), (9, 9)], id="past 4 GiB"),
        pytest.param([(3 * GIB + GIB // 2, 3 * GIB)] * 3, id="each below 4 GiB"),
        pytest.param([(4 * GIB - 9, 4 * GIB + 9), (9, 9)], id="grown by deflate"),
        pytest.param([(0, 2)] * 65_536, id="past 65,535 members", marks=pytest.mark.long),
    ],
)
def test_only_a_large_member_is_zip64_and_the_disks_are_0(sizes, tmp_path):
    """Java's ZipInputStream goes by a member's size to read its descriptor. yauzl needs disk 0."""
    writer = ZipWriter(AT)
    with (tmp_path / "sparse.zip").open("w+b") as file:
        for number, (size, packed) in enumerate(sizes):
            content = SimpleNamespace(size=size, crc32=1)
            header, _, descriptor = writer.member(str(number), size, [range(packed)], content)
            assert (header[4] == 45) == (b"\1\0\x10\0" in header[30:]) == (size >= 4 * GIB)
            assert len(descriptor) == (24 if max(size, packed) >= 4 * GIB else 16)
            file.write(header)
            file.seek(packed, io.SEEK_CUR)
            file.write(descriptor)
        file.write(end := b"".join(writer.end()))
        assert struct.unpack("<4s16x4sHH14x", end[-42:]) == (b"PK\6\7", b"PK\5\6", 0, 0)
        members = zipfile.ZipFile(file).infolist()
        assert [(each.file_size, each.compress_size) for each in members] == sizes
        assert len(own_files(file, members)) == len(sizes)


@pytest.mark.parametrize("step", [1, 7, 1000, 2**20])
@pytest.mark.parametrize(
    "content", [*MEMBERS.values(), bytes(2**21), b"ab" * 2**17 + b"c"], ids=len
)
def test_what_was_deflated_comes_back_in_bounded_chunks(content, step):
    packed = b"".join(deflated(content, Deflater()))
    chunks = list(inflate(packed[n : n + step] for n in range(0, len(packed), step)))
    assert b"".join(chunks) == content
    assert all(len(chunk) <= 2**18 for chunk in chunks)
