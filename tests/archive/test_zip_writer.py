"""Our framing against a library's, byte for byte."""

import random
from datetime import UTC, datetime

import pytest
from isal import isal_zlib
from stream_zip import ZIP_32, ZIP_64, stream_zip

from provibr.archive import zip_writer
from provibr.formats.deflate import Deflater, inflate

AT = datetime(2026, 3, 9, 17, 41, 59, tzinfo=UTC)
MEMBERS = {"empty": b"", "a/Київ.txt": b"text " * 900, "noise": random.Random(1).randbytes(9000)}


def deflated(content, deflater):
    return [deflater.add(content), deflater.end()]


@pytest.mark.parametrize(
    ("limits", "methods"),
    [
        ({}, [ZIP_32, ZIP_32, ZIP_32]),
        ({"ZIP32_BYTES": 9000}, [ZIP_32, ZIP_32, ZIP_64]),
        ({"ZIP32_MEMBERS": 1}, [ZIP_32, ZIP_64, ZIP_64]),
    ],
    ids=["small", "past 4 GiB", "past 65,535 members"],
)
def test_the_framing_is_that_of_stream_zip(monkeypatch, limits, methods):
    for name, value in limits.items():
        monkeypatch.setattr(zip_writer, name, value)
    writer, ours = zip_writer.ZipWriter(AT), []
    for name, content in MEMBERS.items():
        deflater = Deflater()
        ours += writer.member(name, len(content), deflated(content, deflater), deflater)
    theirs = stream_zip(
        [
            (name, AT, 0o100644, method, [content])
            for (name, content), method in zip(MEMBERS.items(), methods, strict=True)
        ],
        get_compressobj=lambda: isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS),
    )
    assert b"".join([*ours, *writer.end()]) == b"".join(theirs)


@pytest.mark.parametrize("step", [1, 7, 1000, 2**20])
@pytest.mark.parametrize(
    "content", [*MEMBERS.values(), bytes(2**21), b"ab" * 2**17 + b"c"], ids=len
)
def test_what_was_deflated_comes_back_in_bounded_chunks(content, step):
    packed = b"".join(deflated(content, Deflater()))
    chunks = list(inflate(packed[n : n + step] for n in range(0, len(packed), step)))
    assert b"".join(chunks) == content
    assert all(len(chunk) <= 2**18 for chunk in chunks)
