"""The ways in which people zip an unpacked export again. Each takes a `Bag` and gives a ZIP.

Info-ZIP, 7-Zip and bsdtar are the real programs. Finder and Windows Explorer are imitated.
"""

import io
import struct
import subprocess
import tempfile
import unicodedata
import zipfile
from pathlib import Path, PurePosixPath

from tests.support.programs import require

APPLE_DOUBLE = b"\0\5\x16\7\0\2\0\0Mac OS X        "
DS_STORE = b"\0\0\0\1Bud1\0\0\x10\0"


class _Unflagged(zipfile.ZipInfo):
    """Written in `encoding` without the UTF-8 flag, if that has all of the name's letters."""

    encoding = "utf-8"

    def _encodeFilenameFlags(self):
        try:
            return self.filename.encode(self.encoding), self.flag_bits
        except UnicodeEncodeError:
            return super()._encodeFilenameFlags()


class _Pipe(io.BytesIO):
    """Makes zipfile write data descriptors."""

    def seek(self, *_):
        raise OSError


def written(files, encoding="utf-8", extra=lambda name: b"", target=io.BytesIO):
    with zipfile.ZipFile(buffer := target(), "w") as archive:
        for name, content in files.items():
            info = _Unflagged(name)
            info.encoding, info.extra = encoding, extra(name)
            archive.writestr(info, content, zipfile.ZIP_DEFLATED if content else zipfile.ZIP_STORED)
    return buffer.getvalue()


def under(prefix, bag):
    return {prefix + path: content for path, content in bag.members.items()}


def as_finder(bag):
    files = under(f"{bag.folder}/", bag.put(".DS_Store", DS_STORE).put("data/.DS_Store", DS_STORE))
    for path in map(PurePosixPath, list(files)):
        files[f"__MACOSX/{path.parent}/._{path.name}"] = APPLE_DOUBLE
    folders = {f"{folder}/": b"" for name in files for folder in PurePosixPath(name).parents[:-1]}
    files = {unicodedata.normalize("NFD", name): data for name, data in (folders | files).items()}
    times = struct.pack("<HH8x", 0x5855, 8)
    return written(dict(sorted(files.items())), extra=lambda name: times, target=_Pipe)


def as_explorer(bag, code_page):
    """It flags as UTF-8 only the names that the code page cannot hold."""
    files = under(f"{bag.folder}/", bag)
    return written({name.replace("/", "\\"): data for name, data in files.items()}, code_page)


def by(command, start="."):
    """Runs in the folder `start`. A command that names no OUT writes to a pipe."""

    def pack(bag):
        with tempfile.TemporaryDirectory() as scratch:
            unpacked, out = Path(scratch, "Завантаження"), Path(scratch, "out.zip")
            for name, content in under(f"{bag.folder}/", bag).items():
                (unpacked / name).parent.mkdir(parents=True, exist_ok=True)
                (unpacked / name).write_bytes(content)
            program, *arguments = command.format(OUT=out, FOLDER=bag.folder).split()
            result = subprocess.run(
                [require(program), *arguments],
                cwd=unpacked / start.format(FOLDER=bag.folder),
                env={"LC_ALL": "C.UTF-8"},
                capture_output=True,
                check=True,
            )
            return out.read_bytes() if "{OUT}" in command else result.stdout

    return pack


WAYS = {
    "zipfile": lambda bag: bag.pack(),
    "no top folder": lambda bag: written(bag.members),
    "backslashes": lambda bag: as_explorer(bag, "ascii"),
    "Info-ZIP": by("zip -r {OUT} {FOLDER}"),
    "Info-ZIP, wrapping folder": by("zip -r0 {OUT} Завантаження", ".."),
    "Info-ZIP, data descriptors": by("zip -r - {FOLDER}"),
    "Info-ZIP, Zip64": by("zip -r -fz {OUT} {FOLDER}"),
    "7-Zip": by("7zz a {OUT} {FOLDER}"),
    "bsdtar": by("bsdtar -a -cf {OUT} .", "{FOLDER}"),
}

UNOPENED_WAYS = {
    "a password": by("zip -r -P secret {OUT} {FOLDER}"),
    "bzip2": by("7zz a -mm=BZip2 {OUT} {FOLDER}"),
    "Deflate64": by("7zz a -mm=Deflate64 {OUT} {FOLDER}"),
    "a code page": lambda bag: as_explorer(bag, "cp866"),
}
