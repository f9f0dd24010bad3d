"""Opens whatever file was named as the ZIP: our own, one that was zipped again, or neither."""

import os
import re
import stat
import zlib
from collections.abc import Iterator
from functools import partial
from io import BufferedReader
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from provibr.proof.files import File
from provibr.proof.flaws import (
    MAX_DIRECTORY_BYTES,
    MAX_MEMBERS,
    MIB,
    Malformed,
    Unchecked,
    hold_to_limit,
)
from provibr.proof.own_zip import is_own, own_files

# templates/static/verify-zip.js repeats these.
_GLANCE_BYTES = 66_000
_EXPORT_NAME = re.compile(rb"tagmanifest-sha256\.txt|export-[0-9a-f-]{36}[/\\]")
# A workbook among the members has an end too, so this one is last or follows the signature.
_END = re.compile(rb"PK\x05\x06.{18}\Z|\.txt\.sig.{0,128}PK\x05\x06.{18}", re.DOTALL)
_ENCRYPTED = 0x41
_BROKEN = (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class ZipSource(BufferedReader):
    """zipfile has no limits. It reads the list of members at once, and all else in pieces."""

    def read(self, size: int | None = -1, /) -> bytes:
        hold_to_limit("the size in bytes of the list of members", size or 0, MAX_DIRECTORY_BYTES)
        content = super().read(size)
        if len(content) > MAX_MEMBERS * 4:
            hold_to_limit("the number of files", content.count(b"PK\1\2"), MAX_MEMBERS)
        return content


def zip_files(file: ZipSource) -> tuple[list[File], bool]:
    """Its files, and whether it was zipped again."""
    head = file.read(100)
    file.seek(max(0, file.seek(0, os.SEEK_END) - _GLANCE_BYTES))
    tail = file.read()
    starts_as_export = b"PK\3\4".startswith(head[:4]) and b"export-".startswith(head[30:37])
    if starts_as_export and not _END.search(tail):
        raise Unchecked("incomplete", "stops before the end of the ZIP")
    try:
        # macOS and Linux write names in UTF-8 without saying so.
        archive = ZipFile(file, metadata_encoding="utf-8")
    except _BROKEN as error:
        if not _EXPORT_NAME.search(head + tail):
            return [], True
        if isinstance(error, UnicodeDecodeError):
            raise Unchecked("unopened", "has names that are not in UTF-8") from None
        raise Malformed("has a damaged list of members") from None
    if is_own(members := archive.infolist()):
        return own_files(file, members), False
    return [
        File(name, member.file_size, partial(_chunks, archive, member))
        for member in members
        if (name := member.filename.replace("\\", "/").removeprefix("./")) and name[-1] != "/"
    ], True


def _chunks(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    # zipfile would unpack bzip2 and LZMA too, but with no bound on memory.
    if member.flag_bits & _ENCRYPTED or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Unchecked("unopened", "has a password, or is packed in an unusual way")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Malformed("is not a plain file")
    try:
        with archive.open(member) as content:
            yield from iter(partial(content.read, MIB), b"")
    except (*_BROKEN, OSError):
        raise Malformed("cannot be unpacked") from None
