"""A downloaded export, and the ways of altering one that both verifiers must notice."""

import hashlib
import io
import json
import shutil
import stat
import struct
import subprocess
import sys
import warnings
import zipfile
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import zip_longest
from pathlib import Path

from click.testing import CliRunner
from stream_zip import ZIP_64, stream_zip

from provibr.cli import main
from provibr.proof.signature import ARCHIVE_NAMESPACE, RECEIPT_NAMESPACE

ORDERS = "data/json/orders.jsonl"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = "tagmanifest-sha256.txt.sig"


@dataclass
class Download:
    """What a requester keeps, in one folder."""

    folder: Path

    def __post_init__(self):
        self.archive = self.folder / "export.zip"
        self.receipt = self.folder / "receipt.json"
        self.signature = self.folder / "receipt.json.sig"
        self.signers = self.folder / "allowed_signers"

    @classmethod
    def of(cls, site, row, folder):
        assert row["state"] == "ready", row["reason"]
        download = cls(folder)
        folder.mkdir(exist_ok=True)
        shutil.copy(site.file(row), download.archive)
        download.receipt.write_bytes(row["receipt"])
        download.signature.write_text(row["receipt_signature"])
        download.signers.write_text(site.run("signers").stdout)
        return download

    def copy(self, folder):
        return Download(shutil.copytree(self.folder, folder, dirs_exist_ok=True))

    def verify(self, *arguments):
        arguments = ["verify", self.archive, *arguments]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def alter(self, alteration):
        self.archive.write_bytes(alteration(Bag(self.archive.read_bytes())))

    def sign_receipt(self, key):
        self.signature.write_text(key.sign(self.receipt.read_bytes(), RECEIPT_NAMESPACE))


class Bag:
    """An archive in memory, to edit and to pack again with correct CRCs."""

    def __init__(self, content):
        self.original = content
        with zipfile.ZipFile(io.BytesIO(content)) as source:
            self.folder = source.namelist()[0].split("/")[0]
            self.entries = {info.filename.split("/", 1)[1]: info for info in source.infolist()}
            self.members = {path: source.read(info) for path, info in self.entries.items()}

    def put(self, path, content):
        self.members[path] = content
        return self

    def remove(self, path):
        del self.members[path]
        return self

    def relist(self, manifest=MANIFEST):
        tags = ["README.html", "bagit.txt", "bag-info.txt", MANIFEST]
        payload = [path for path in self.members if path.startswith("data/")]
        lines = [
            f"{hashlib.sha256(self.members[path]).hexdigest()}  {path}\n"
            for path in (payload if manifest == MANIFEST else tags)
        ]
        return self.put(manifest, "".join(lines).encode())

    def sign(self, key):
        self.relist().relist(TAG_MANIFEST).remove(SIGNATURE)  # It comes last in an export.
        return self.put(SIGNATURE, key.sign(self.members[TAG_MANIFEST], ARCHIVE_NAMESPACE).encode())

    def pack(self, *extra, method=zipfile.ZIP_DEFLATED):
        """`extra` holds pairs of a whole name, or a ZipInfo, and its content."""
        named = [(f"{self.folder}/{path}", content) for path, content in self.members.items()]
        buffer = io.BytesIO()
        with (
            warnings.catch_warnings(action="ignore"),
            zipfile.ZipFile(buffer, "w", method, compresslevel=1) as target,
        ):
            for name, content in [*named, *extra]:
                target.writestr(name, content)
        return buffer.getvalue()

    def pack_as_zip64(self):
        members = (
            (f"{self.folder}/{path}", datetime.now(UTC), 0o100644, ZIP_64, [content])
            for path, content in self.members.items()
        )
        return b"".join(stream_zip(members))

    def repack_with(self, path, **attributes):
        info = zipfile.ZipInfo(f"{self.folder}/{path}")
        for name, value in attributes.items():
            setattr(info, name, value)
        return self.pack((info, self.members.pop(path)))

    def data_offset(self, path):
        offset = self.entries[path].header_offset
        return offset + 30 + sum(struct.unpack_from("<HH", self.original, offset + 26))

    def flip(self, offset):
        content = bytearray(self.original)
        content[offset] ^= 1
        return bytes(content)


def verdict_on(page, *files):
    """The verdict's name on /verify, and all of its text."""
    for field, file in zip_longest(("archive", "receipt", "signature"), files):
        chooser = page.locator(f"#verify-{field}")
        if file or chooser.input_value():
            chooser.set_input_files(file or [])
    page.locator("#verify-start").dispatch_event("click")
    result = page.locator("#verify-result section")
    return tuple(result.evaluate("section => [section.dataset.name, section.innerText]"))


def frictionless_errors(bag):
    """For an unpacked archive, of which every section must be judged."""
    command = [sys.executable, "-m", "frictionless", "validate", "--json", "datapackage.json"]
    report = json.loads(subprocess.run(command, cwd=bag / "data", capture_output=True).stdout)
    assert len(report["tasks"]) == 2 * len(list(bag.glob("data/json/*"))) > 0, report
    return report["errors"] + [error for task in report["tasks"] for error in task["errors"]]


def with_hidden_member(bag):
    """A member that a streaming unpacker finds, though the directory does not list it."""
    buffer = io.BytesIO(bag.pack())
    with zipfile.ZipFile(buffer, "a") as target:
        target.writestr(f"{bag.folder}/hidden.txt", b"hidden")
        target.filelist.pop()
    return buffer.getvalue()


def with_data_after_the_deflate_stream(bag):
    buffer = io.BytesIO(bag.pack((f"{bag.folder}/{ORDERS}", bag.members.pop(ORDERS))))
    with zipfile.ZipFile(buffer, "a") as target:
        last = target.filelist[-1]
        last.compress_size += 6
        buffer.seek(last.header_offset)
        buffer.write(last.FileHeader())
        buffer.seek(target.start_dir)
        buffer.write(b"hidden")
        target.start_dir += 6
        target.comment = b""  # Makes zipfile write its directory again.
    return buffer.getvalue()


def with_shared_data(bag):
    buffer = io.BytesIO(bag.pack())
    with zipfile.ZipFile(buffer, "a") as target:
        target.filelist.append(target.getinfo(f"{bag.folder}/{ORDERS}"))
        target.comment = b""
    return buffer.getvalue()


def with_claimed_size(bag, size):
    buffer = io.BytesIO(bag.pack())
    with zipfile.ZipFile(buffer, "a") as target:
        target.getinfo(f"{bag.folder}/{ORDERS}").file_size = size
        target.comment = b""
    return buffer.getvalue()


def zip64_ending(members=1, directory_bytes=0):
    """The last records of a ZIP that claims these numbers."""
    numbers = (members, members, directory_bytes, 0)
    return (
        struct.pack("<4sQHHIIQQQQ", b"PK\6\6", 44, 45, 45, 0, 0, *numbers)
        + struct.pack("<4sIQI", b"PK\6\7", 0, 0, 1)
        + b"PK\5\6" + b"\xff" * 16 + b"\0\0"
    )  # fmt: skip


_LINK = (stat.S_IFLNK | 0o777) << 16
_UNICODE_PATH_FIELD = struct.pack("<HHBI", 0x7075, 6, 1, 0) + b"x"

# Name: how to alter an export of the sample shop, and the place that the verdict must name.
ALTERATIONS = {
    "changed row": (lambda bag: bag.put(ORDERS, b"{}\n").pack(), ORDERS),
    "changed README": (lambda bag: bag.put("README.html", b"All fine").pack(), "README.html"),
    "changed with its manifest": (lambda bag: bag.put(ORDERS, b"").relist().pack(), MANIFEST),
    "changed with both manifests": (
        lambda bag: bag.put(ORDERS, b"").relist().relist(TAG_MANIFEST).pack(),
        TAG_MANIFEST,
    ),
    "removed": (lambda bag: bag.remove(ORDERS).pack(), ORDERS),
    "signature removed": (lambda bag: bag.remove(SIGNATURE).pack(), SIGNATURE),
    "added payload": (lambda bag: bag.put("data/extra.txt", b"").pack(), "data/extra.txt"),
    "added tag file": (lambda bag: bag.put("fetch.txt", b"").pack(), "fetch.txt"),
    "added folder": (lambda bag: bag.put("data/extra/", b"").pack(), "data/extra/"),
    "added outside": (lambda bag: bag.pack(("other/README.html", b"")), "other/README.html"),
    "added in other case": (lambda bag: bag.put("readme.html", b"").pack(), "readme.html"),
    "duplicate": (lambda bag: bag.pack((f"{bag.folder}/{ORDERS}", bag.members[ORDERS])), ORDERS),
    "climbing path": (lambda bag: bag.put("data/../../up", b"").pack(), "data/../../up"),
    "absolute path": (lambda bag: bag.pack(("/root-file", b"")), "/root-file"),
    "backslash": (lambda bag: bag.put("data\\..\\..\\up", b"").pack(), "data/../../up"),
    "link": (lambda bag: bag.repack_with(ORDERS, external_attr=_LINK), ORDERS),
    "second name": (lambda bag: bag.repack_with(ORDERS, extra=_UNICODE_PATH_FIELD), ORDERS),
    "comment": (lambda bag: bag.repack_with(ORDERS, comment=b"note"), ORDERS),
    "local name": (lambda bag: bag.flip(bag.entries[ORDERS].header_offset + 31), ORDERS),
    "local method": (lambda bag: bag.flip(bag.entries[ORDERS].header_offset + 8), ORDERS),
    "flipped bit": (lambda bag: bag.flip(bag.data_offset(ORDERS) + 30), ORDERS),
    "descriptor": (
        lambda bag: bag.flip(bag.data_offset(ORDERS) + bag.entries[ORDERS].compress_size + 5),
        ORDERS,
    ),
    "shared data": (with_shared_data, ORDERS),
    "data after the deflate stream": (with_data_after_the_deflate_stream, ORDERS),
    "hidden member": (with_hidden_member, "export.zip"),
    "data before": (lambda bag: b"#!/bin/sh\n" + bag.original, "export.zip"),
    "data after": (lambda bag: bag.original + b"\n", "export.zip"),
    "two archives": (lambda bag: bag.original * 2, "export.zip"),
}

PAST_A_LIMIT = {
    "members": lambda bag: zip64_ending(members=1_000_001),
    "directory": lambda bag: zip64_ending(directory_bytes=2**28 + 1),
    "tag file": lambda bag: bag.put(TAG_MANIFEST, b"\n" * (2**20 + 1)).pack(),
    "envelope": lambda bag: (
        bag.put("data/envelope.json", b"[" * 5_000_001).relist().relist(TAG_MANIFEST).pack()
    ),
    "expansion": lambda bag: with_claimed_size(bag, 2**40),
}
