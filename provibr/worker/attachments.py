"""The files that a section's rows name, from the folder PROVIBR_ATTACHMENT_DIR."""

import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from provibr.config import Settings
from provibr.errors import ExportFailure
from provibr.proof.archive import CHUNK_BYTES, Member

# What a manifest line, sha256sum or Windows would trip over.
_AWKWARD = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029%\\:*?"<>|]|[.\s](?=/|\Z)')


def attachment_folder(settings: Settings) -> Path:
    if not (settings.attachment_dir and settings.attachment_dir.is_dir()):
        raise ExportFailure(
            "attachments",
            "The catalog names attachments. Set PROVIBR_ATTACHMENT_DIR to the folder they are in.",
        )
    return settings.attachment_dir.resolve()


@dataclass
class Attachments:
    """One section's files. The lists fill as `members` is read."""

    section: str
    folder: Path
    paths: list[str]
    included: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    _taken: set[str] = field(default_factory=set)

    def members(self) -> Iterator[Member]:
        for path in self.paths:
            wanted = self.folder / path
            try:
                real = Path(os.path.realpath(wanted))
                # Even inside the folder, ".." leads out of one person's part and into another's.
                if ".." in wanted.parts or not real.is_relative_to(self.folder):
                    self.outside.append(path)
                    continue
                file = _open_regular(real)
            except OSError:
                self.missing.append(path)
                continue
            with file:
                named = wanted if wanted.is_relative_to(self.folder) else real
                self.included[path] = self._name(named.relative_to(self.folder))
                yield Member(self.included[path], os.fstat(file.fileno()).st_size, self._read(file))

    def _name(self, relative: Path) -> str:
        """The file's own path where that is safe and free, else a close one."""
        name = PurePosixPath(_AWKWARD.sub("_", unicodedata.normalize("NFC", relative.as_posix())))
        free, number = name, 1
        # Compared as a disk that ignores case would.
        while str(free).casefold() in self._taken:
            number += 1
            free = name.with_stem(f"{name.stem} ({number})")
        self._taken.add(str(free).casefold())
        return f"data/files/{self.section}/{free}"

    def _read(self, file: BinaryIO) -> Iterator[bytes]:
        try:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
        except OSError as error:
            message = f"An attachment could not be read ({error.strerror}). Check its disk."
            raise ExportFailure(
                "attachments", message, section=self.section, transient=True
            ) from None


def _open_regular(path: Path) -> BinaryIO:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise FileNotFoundError
    return os.fdopen(descriptor, "rb")
