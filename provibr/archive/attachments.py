"""The files that a section's rows name or hold, as members of the archive."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from provibr.archive.bag import Member
from provibr.archive.member_names import AttachmentNames
from provibr.errors import ExportFailure
from provibr.store.uploads import Found, Upload, Uploads


@dataclass
class Attachments:
    """One section's files. The lists fill as `members` is read."""

    section: str
    uploads: Uploads | None
    paths: list[str]
    given_names: dict[str, str] = field(default_factory=dict)
    included: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)

    @cached_property
    def _names(self) -> AttachmentNames:
        return AttachmentNames(self.section)

    def stored(self, key: str, size: int | None, chunks: Iterable[bytes]) -> Iterator[Member]:
        """A file that was in the rows themselves, unless it was too large."""
        if size is None:
            self.missing.append(key)
        else:
            self.included[key] = self._names.place_named(self.given_names.get(key) or "file")
            yield Member(self.included[key], size, chunks)

    def members(self, check: Callable[[], None]) -> Iterator[Member]:
        """The files that `paths` name."""
        if not (uploads := self.uploads):
            return
        paths = sorted(self.paths, key=self._names.is_ordinary, reverse=True)
        with closing(self._opened(uploads, iter(paths))) as opened:
            for path, found in opened:
                check()
                if isinstance(found, Upload):
                    self.included[path] = self._place(path, found.name)
                    yield Member(self.included[path], found.size, self._read(uploads, found.chunks))
                else:
                    (self.missing if found == "missing" else self.outside).append(path)
        self.missing.sort()
        self.outside.sort()

    def _place(self, path: str, stored: PurePosixPath) -> str:
        if not (given := self.given_names.get(path)):
            return self._names.place(stored)
        # The ending says how to open it. Uploads add one to a file that stays compressed.
        lacks_ending = "." not in given or not path.endswith(stored.suffix)
        return self._names.place_named(given + stored.suffix * lacks_ending)

    def _opened(
        self, uploads: Uploads, paths: Iterator[str]
    ) -> Generator[tuple[str, Found], None, None]:
        """In the order of `paths`, and a few ahead. Each is closed when the next is asked for."""
        pool = ThreadPoolExecutor(uploads.at_once)
        started: deque[tuple[str, Future[Found]]] = deque()
        try:
            while True:
                for path in islice(paths, uploads.at_once - len(started)):
                    started.append((path, pool.submit(uploads.open, path)))
                if not started:
                    return
                path, opening = started[0]
                with self._retried(uploads):
                    found = opening.result()
                yield path, found
                _close(started.popleft()[1])
        finally:
            pool.shutdown(wait=False)
            for _, opening in started:
                opening.add_done_callback(_close)

    def _read(self, uploads: Uploads, chunks: Iterable[bytes]) -> Iterator[bytes]:
        with self._retried(uploads):
            yield from chunks

    @contextmanager
    def _retried(self, uploads: Uploads) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"An attachment could not be read ({error.strerror}). {uploads.remedy}"
            raise ExportFailure(
                "attachments", message, section=self.section, transient=True
            ) from None


def _close(opening: Future[Found]) -> None:
    if not opening.exception() and isinstance(found := opening.result(), Upload):
        found.close()
