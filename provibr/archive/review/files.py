"""What the strikes make of an export's files: a name is struck in, and content is withheld."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from provibr.archive.review.held import HeldArchive
from provibr.archive.review.marked import file_item
from provibr.archive.review.record import FileRecord, Record
from provibr.archive.review.strikes import MARK, Seal, Strike, Strikes, marked
from provibr.source.collected import LargeObject
from provibr.store.uploads import Found, Upload


class Renaming(NamedTuple):
    # What the rows have in place of the file's name.
    name: str
    reasons: Counter[str]
    is_withheld: bool


class StruckFiles:
    """It stands in for the host's uploads, under the names that the released rows have."""

    at_once = 1
    remedy = "Check the worker's disk."

    def __init__(
        self,
        record: Record,
        held: HeldArchive,
        strikes: Strikes,
        seal: Seal,
        check: Callable[[], None],
    ) -> None:
        self._uploads, self._held, self._strikes, self._seal = record.uploads, held, strikes, seal
        self._check = check
        inside = {_name(each): each for read in record.readings for each in read.large_objects}
        # By content, so that a copy under another name goes too.
        self._verdicts: dict[str | None, Strike | None] = {
            file.sha256: strike
            for name, file in [*inside.items(), *self._uploads.items()]
            if (strike := strikes.withheld.get(file_item(seal, name)))
            and isinstance(file, FileRecord)
            and file.sha256
        }
        self._paths: dict[str, str] = {}
        self._repeats = Counter[str]()
        # By the name that the held rows have: of the files in the database, and of the uploads.
        self.inside = {
            name: new for name, file in inside.items() if (new := self._gone(name, file))
        }
        self.attached = {path: new for path in self._uploads if (new := self._renamed(path))}

    def paths(self, held_paths: list[str]) -> list[str]:
        changes = ((path, self.attached.get(path)) for path in held_paths)
        return sorted(
            new.name if new else path for path, new in changes if not (new and new.is_withheld)
        )

    def large_objects(self, files: list[FileRecord]) -> Iterator[LargeObject]:
        for file in files:
            if _name(file) not in self.inside:
                chunks = self._held.member(file.sha256).chunks() if file.sha256 else ()
                yield LargeObject(**file.facts)._replace(chunks=chunks)

    def check(self) -> None:
        pass

    def open(self, path: str) -> Found:
        file = self._uploads[held_path := self._paths.get(path, path)]
        if not isinstance(file, FileRecord):
            return file
        content, item = self._held.member(file.sha256 or ""), file_item(self._seal, held_path)
        name = PurePosixPath(marked(self._strikes.parts(file.facts["name"], item)))
        return Upload(name, content.size, content.chunks(), lambda: None)

    def _gone(self, name: str, file: FileRecord | str) -> Renaming | None:
        strike = self._strikes.withheld.get(file_item(self._seal, name))
        if not strike and isinstance(file, FileRecord) and file.sha256:
            if file.sha256 not in self._verdicts:
                self._verdicts[file.sha256] = self._strikes.in_file(self._content(file.sha256))
            strike = self._verdicts[file.sha256]
        return Renaming(MARK, Counter([strike.reason]), True) if strike else None

    def _renamed(self, path: str) -> Renaming | None:
        if gone := self._gone(path, self._uploads[path]):
            return gone
        reasons = Counter[str]()
        struck = marked(self._strikes.parts(path, file_item(self._seal, path)), reasons)
        if not reasons:
            return None
        # Each row must still name its own file.
        name = struck
        while name == MARK or name in self._paths or name in self._uploads:
            self._repeats[struck] += 1
            name = struck.replace(MARK, f"{MARK} {self._repeats[struck] + 1}", 1)
        self._paths[name] = path
        return Renaming(name, reasons, False)

    def _content(self, sha256: str) -> Iterator[bytes]:
        for chunk in self._held.member(sha256).chunks():
            self._check()
            yield chunk


def _name(large_object: FileRecord) -> str:
    return LargeObject(**large_object.facts).in_rows
