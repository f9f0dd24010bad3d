"""The files that a section's rows name, as members of the archive."""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from provibr.errors import ExportFailure
from provibr.proof.archive import Member
from provibr.store.uploads import Found, Upload, Uploads

# What a manifest line, sha256sum or Windows would trip over.
_AWKWARD = re.compile(r'[\x00-\x1f\x7f-\x9f\u2028\u2029%\\:*?"<>|]|[.\s](?=/|\Z)')


@dataclass
class Attachments:
    """One section's files. The lists fill as `members` is read."""

    section: str
    uploads: Uploads
    paths: list[str]
    included: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    # Compared as a disk that ignores case would.
    _files: set[str] = field(default_factory=set)
    _folders: set[str] = field(default_factory=set)

    def members(self, check: Callable[[], None]) -> Iterator[Member]:
        with closing(self._opened()) as opened:
            for path, found in opened:
                check()
                if isinstance(found, Upload):
                    self.included[path] = self._name(found.name)
                    yield Member(self.included[path], found.size, self._read(found.chunks))
                else:
                    (self.missing if found == "missing" else self.outside).append(path)

    def _opened(self) -> Generator[tuple[str, Found], None, None]:
        """In the order of `paths`, and a few ahead. Each is closed when the next is asked for."""
        pool, paths = ThreadPoolExecutor(self.uploads.at_once), iter(self.paths)
        started: deque[tuple[str, Future[Found]]] = deque()
        try:
            while True:
                for path in islice(paths, self.uploads.at_once - len(started)):
                    started.append((path, pool.submit(self.uploads.open, path)))
                if not started:
                    return
                path, opening = started[0]
                with self._retried():
                    found = opening.result()
                yield path, found
                _close(started.popleft()[1])
        finally:
            pool.shutdown(wait=False)
            for _, opening in started:
                opening.add_done_callback(_close)

    def _name(self, relative: PurePosixPath) -> str:
        """The file's own path where that is safe and free, else a close one."""
        name = PurePosixPath(_AWKWARD.sub("_", unicodedata.normalize("NFC", str(relative))))
        folder = PurePosixPath()
        # In a bucket, one name can be both a file and a folder.
        for part in name.parent.parts:
            folder = _free(folder / part, self._files)
            self._folders.add(str(folder).casefold())
        free = _free(folder / name.name, self._files, self._folders)
        self._files.add(str(free).casefold())
        return f"data/files/{self.section}/{free}"

    def _read(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        with self._retried():
            yield from chunks

    @contextmanager
    def _retried(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"An attachment could not be read ({error.strerror}). {self.uploads.remedy}"
            raise ExportFailure(
                "attachments", message, section=self.section, transient=True
            ) from None


def _free(name: PurePosixPath, *taken: set[str]) -> PurePosixPath:
    free, number = name, 1
    while any(str(free).casefold() in names for names in taken):
        number += 1
        free = name.with_stem(f"{name.stem} ({number})")
    return free


def _close(opening: Future[Found]) -> None:
    if not opening.exception() and isinstance(found := opening.result(), Upload):
        found.close()
