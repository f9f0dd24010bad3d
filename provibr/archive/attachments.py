"""The files that a section's rows name, as members of the archive."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice

from provibr.archive.bag import Member
from provibr.archive.member_names import AttachmentNames
from provibr.errors import ExportFailure
from provibr.store.uploads import Found, Upload, Uploads


@dataclass
class Attachments:
    """One section's files. The lists fill as `members` is read."""

    section: str
    uploads: Uploads
    paths: list[str]
    included: dict[str, str] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)

    def members(self, check: Callable[[], None]) -> Iterator[Member]:
        names = AttachmentNames(self.section)
        paths = sorted(self.paths, key=names.is_ordinary, reverse=True)
        with closing(self._opened(iter(paths))) as opened:
            for path, found in opened:
                check()
                if isinstance(found, Upload):
                    self.included[path] = names.place(found.name)
                    yield Member(self.included[path], found.size, self._read(found.chunks))
                else:
                    (self.missing if found == "missing" else self.outside).append(path)
        self.missing.sort()
        self.outside.sort()

    def _opened(self, paths: Iterator[str]) -> Generator[tuple[str, Found], None, None]:
        """In the order of `paths`, and a few ahead. Each is closed when the next is asked for."""
        pool = ThreadPoolExecutor(self.uploads.at_once)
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


def _close(opening: Future[Found]) -> None:
    if not opening.exception() and isinstance(found := opening.result(), Upload):
        found.close()
