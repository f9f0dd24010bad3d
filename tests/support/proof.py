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
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

from click.testing import CliRunner
from stream_zip import ZIP_64, stream_zip

from provibr.archive.zip_writer import ZipWriter
from provibr.cli import main
from provibr.formats.zip_framing import ending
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

    def unpack(self):
        shutil.unpack_archive(self.archive, self.folder / "unpacked")
        (folder,) = (self.folder / "unpacked").iterdir()
        return folder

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
        payload = [content for path, content in self.members.items() if path.startswith("data/")]
        self.put("bag-info.txt", f"Payload-Oxum: {sum(map(len, payload))}.{len(payload)}".encode())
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

    def pack_as_provibr(self, after_each=b""):
        writer, pieces = ZipWriter(datetime.now(UTC)), []
        for path, content in self.members.items():
            packed = zlib.compress(content, 1, -zlib.MAX_WBITS) + after_each
            measures = SimpleNamespace(size=len(content), crc32=zlib.crc32(content))
            pieces += writer.member(f"{self.folder}/{path}", len(content), [packed], measures)
        return b"".join([*pieces, *writer.end()])

    def pack_as_zip64(self):
        """As earlier releases framed the members that lay past 4 GiB."""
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

    def entry_offset(self, path):
        return self.original.rindex(f"{self.folder}/{path}".encode()) - 46

    def flip(self, offset):
        content = bytearray(self.original)
        content[offset] ^= 1
        return bytes(content)


def verdict_on(page, archive, *receipt):
    """The verdict's name on /verify, and all of its text. A folder is checked with no receipt."""
    page.evaluate("document.getElementById('verify-form').reset()")
    if archive.is_dir():
        page.set_input_files("#verify-folder", archive)
    else:
        for field, file in zip(("archive", "receipt", "signature"), (archive, *receipt)):  # noqa: B905
            page.set_input_files(f"#verify-{field}", file)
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
    start = bag.entry_offset(next(iter(bag.entries)))
    hidden = bag.original[: bag.entries[ORDERS].header_offset]
    directory = bag.original[start:-22]
    end = ending(len(bag.entries), len(directory), start + len(hidden))
    return bag.original[:start] + hidden + directory + end


def with_directory(directory):
    return directory + ending(1, len(directory), 0)


_LINK = (stat.S_IFLNK | 0o777) << 16

# Name: how to change an export's files, and the place that the verdict must name.
CHANGES = {
    "changed row": (lambda bag: bag.put(ORDERS, b"{}\n"), ORDERS),
    "changed README": (lambda bag: bag.put("README.html", b"All fine"), "README.html"),
    "changed with its manifest": (lambda bag: bag.put(ORDERS, b"").relist(), MANIFEST),
    "changed with both manifests": (
        lambda bag: bag.put(ORDERS, b"").relist().relist(TAG_MANIFEST),
        TAG_MANIFEST,
    ),
    "removed": (lambda bag: bag.remove(ORDERS), ORDERS),
    "renamed": (lambda bag: bag.put("data/ордер", bag.members.pop(ORDERS)), ORDERS),
    "signature removed": (lambda bag: bag.remove(SIGNATURE), SIGNATURE),
}

# The same for its ZIP.
ALTERATIONS = {
    "flipped bit": (lambda bag: bag.flip(bag.data_offset(ORDERS) + 30), ORDERS),
    "hidden member": (with_hidden_member, "export.zip"),
    "data after": (lambda bag: bag.original + b"\n", "export.zip"),
    "changed row": (lambda bag: bag.put(ORDERS, b"{}\n").pack_as_provibr(), ORDERS),
    "duplicate": (lambda bag: bag.pack((f"{bag.folder}/{ORDERS}", bag.members[ORDERS])), ORDERS),
    "climbing path": (lambda bag: bag.put("data/../../up", b"").pack(), "data/../../up"),
    "absolute path": (lambda bag: bag.pack(("/root-file", b"")), "/root-file"),
    "backslash": (lambda bag: bag.put("data\\..\\..\\up", b"").pack(), "data/../../up"),
    "link": (lambda bag: bag.repack_with(ORDERS, external_attr=_LINK), ORDERS),
    "kind of file": (lambda bag: bag.flip(bag.entry_offset(ORDERS) + 41), "export.zip"),
    "local name": (lambda bag: bag.flip(bag.entries[ORDERS].header_offset + 31), ORDERS),
    "local method": (lambda bag: bag.flip(bag.entries[ORDERS].header_offset + 8), ORDERS),
    "descriptor": (
        lambda bag: bag.flip(bag.data_offset(ORDERS) + bag.entries[ORDERS].compress_size + 5),
        ORDERS,
    ),
    "data after the deflate stream": (lambda bag: bag.pack_as_provibr(b"hidden"), TAG_MANIFEST),
    "data before": (lambda bag: b"#!/bin/sh\n" + bag.original, "export.zip"),
    "two archives": (lambda bag: bag.original * 2, "export.zip"),
    "bytes taken out": (lambda bag: bag.original[:500] + bag.original[600:], "export.zip"),
}

PAST_A_LIMIT = {
    "members": lambda bag: with_directory(b"PK\1\2" * 1_000_001),
    "tag file": lambda bag: bag.put(TAG_MANIFEST, b"\n" * (2**20 + 1)).pack(),
}
