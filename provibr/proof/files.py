"""An export as a list of files, whether they lie in a folder or in a ZIP."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from provibr.proof.flaws import MAX_MEMBERS, MIB, Malformed, hold_to_limit

TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = "tagmanifest-sha256.txt.sig"
MANIFEST = "manifest-sha256.txt"
BAG_INFO = "bag-info.txt"
ENVELOPE = "data/envelope.json"


@dataclass(frozen=True, slots=True)
class File:
    name: str
    size: int
    # Raises Malformed.
    chunks: Callable[[], Iterator[bytes]]


def export_root(files: list[File]) -> str | None:
    """The outermost folder that has the most of an export's own files."""
    roots = Counter(
        file.name.removesuffix(landmark)
        for file in files
        for landmark in (TAG_MANIFEST, SIGNATURE, ENVELOPE)
        if f"/{file.name}".endswith(f"/{landmark}")
    )
    return max(roots, key=lambda root: (roots[root], -len(root)), default=None)


def folder_files(folder: Path) -> list[File]:
    """Follows no link."""
    files, waiting = [], [(os.fspath(folder), "")]
    while waiting:
        path, prefix = waiting.pop()
        for entry in list(os.scandir(path)):
            status, name = entry.stat(follow_symlinks=False), prefix + entry.name
            if stat.S_ISDIR(status.st_mode):
                waiting.append((entry.path, f"{name}/"))
            else:
                chunks = partial(_chunks, entry.path, status.st_mode)
                files.append(File(name, status.st_size, chunks))
        hold_to_limit("the number of files", len(files), MAX_MEMBERS)
    return files


def _chunks(path: str, mode: int) -> Iterator[bytes]:
    if not stat.S_ISREG(mode):
        raise Malformed("is not a plain file")
    with Path(path).open("rb") as file:
        yield from iter(partial(file.read, MIB), b"")
