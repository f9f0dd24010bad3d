"""Finds an export's files in a ZIP, wherever zipping it again has put them."""

import re
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from itertools import pairwise

from provibr.proof.flaws import MAX_LISTING_BYTES, Flaw, Kind
from provibr.proof.zip_names import composed, decoded, likeliest_encoding, with_slashes
from provibr.proof.zip_reader import Malformed, Member, ZipReader

TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = "tagmanifest-sha256.txt.sig"
MANIFEST = "manifest-sha256.txt"
BAG_INFO = "bag-info.txt"
ENVELOPE = "data/envelope.json"

_LANDMARKS = (TAG_MANIFEST, SIGNATURE, MANIFEST, BAG_INFO, ENVELOPE)
# What macOS and Windows leave in a folder that was only looked at: its name, and how it starts,
# without zero bytes.
_SYSTEM_FILES = {
    r"\._.*": rb"\x05\x16\x07",
    r"\.DS_Store": rb"\x01Bud1",
    r"Thumbs\.db": rb"\xd0\xcf\x11\xe0",
    r"[Dd]esktop\.ini": rb"(\xff\xfe)?\s*\[(\.ShellClassInfo|ViewState)\]",
}


class Layout:
    """`files` holds the members under `root`, by their paths in the export."""

    def __init__(self, reader: ZipReader, findings: list[Flaw]) -> None:
        self._reader = reader
        self._findings = findings
        self._has_folders = False
        self.files: dict[str, Member] = {}
        self.system_files: list[str] = []
        # Whether the ZIP holds anything but the export's own names, plainly written.
        self.is_rearranged = reader.is_foreign
        self._settle_names()
        self.root = self._find_root()
        for member in reader.members:
            self._place(member)
        self._note_collisions()

    @property
    def is_zipped_again(self) -> bool:
        last = self._reader.members[-1]
        is_as_written = last.name == self.root + SIGNATURE and last.is_packed_as_by_provibr
        return self.is_rearranged or not is_as_written

    def account_for_unlisted(self, listed: Set[str]) -> None:
        absent = {composed(path): path for path in listed - self.files.keys()}
        for path in sorted(self.files.keys() - listed):
            member = self.files.pop(path)
            if signed_path := absent.pop(composed(path), None):
                self.files[signed_path], self.is_rearranged = member, True
            else:
                self._note_extra(member, path)
        if self._has_folders:
            self._note_empty_folders(listed)

    def _note(self, kind: Kind, where: str, message: str) -> None:
        self._findings.append(Flaw(kind, where, message))

    def _settle_names(self) -> None:
        members = self._reader.members
        if guessed := [member for member in members if member.is_name_guessed]:
            known = [member.name for member in members if not member.is_name_guessed]
            raw_names = [member.raw_name for member in guessed]
            encoding = likeliest_encoding(raw_names, [*known, self._unchecked_manifest()])
            for member in guessed:
                member.name = decoded(member.raw_name, encoding)
        for member in members:
            self.is_rearranged |= member.name != with_slashes(member.name)
            member.name = with_slashes(member.name)

    def _unchecked_manifest(self) -> str:
        manifests = (
            member
            for member in self._reader.members
            if with_slashes(member.name).rpartition("/")[2] == MANIFEST
        )
        member = min(manifests, key=lambda member: len(member.name), default=None)
        if member and member.can_be_opened and member.size <= MAX_LISTING_BYTES:
            with suppress(Malformed):
                return b"".join(self._reader.chunks(member)).decode(errors="replace")
        return ""

    def _find_root(self) -> str:
        """The outermost folder that has the most of an export's own files."""
        roots = Counter(
            member.name.removesuffix(landmark)
            for member in self._reader.members
            if member.name.endswith(_LANDMARKS)
            for landmark in _LANDMARKS
            if f"/{member.name}".endswith(f"/{landmark}")
        )
        return max(roots, key=lambda root: (roots[root], -len(root)), default="")

    def _place(self, member: Member) -> None:
        name, path = member.name, member.name.removeprefix(self.root)
        if name and not _is_plain_path(name.removesuffix("/")):
            self._note("unsafe_name", name, "has a name that is unsafe to unpack")
        elif not name or name.endswith("/"):
            self.is_rearranged = self._has_folders = True
            if member.size or (member.packed_size and self._start_of(member) is None):
                self._note("added", name, "is a folder's entry that holds data")
        elif not name.startswith(self.root):
            self._note_extra(member, name)
        elif path in self.files:
            self._note("duplicate", path, "is in the archive more than once")
        else:
            self.files[path] = member

    def _note_extra(self, member: Member, where: str) -> None:
        for pattern, start in _SYSTEM_FILES.items():
            is_named_so = re.fullmatch(pattern, member.name.rpartition("/")[2])
            if is_named_so and re.match(start, (self._start_of(member) or b"").replace(b"\0", b"")):
                self.system_files.append(member.name)
                self.is_rearranged = True
                return
        self._note("added", where, "was added")

    def _start_of(self, member: Member) -> bytes | None:
        if member.can_be_opened:
            with suppress(Malformed):
                return next(filter(None, self._reader.chunks(member)), b"")[:64]
        return None

    def _note_collisions(self) -> None:
        """Windows and macOS take names that differ only in case for the same."""
        folders = {f"{composed(path).lower()}/": path for path in self.files}
        # In order of name, a folder is followed by what it holds.
        for folder, following in pairwise(sorted(folders)):
            if following.startswith(folder):
                self._note("collision", folders[folder], "is a file, and a folder has its name")

    def _note_empty_folders(self, listed: Set[str]) -> None:
        names = [member.name for member in self._reader.members]
        names += (self.root + path for path in listed)
        next_file = ""
        for name in sorted(set(map(composed, names)), reverse=True):
            if not name.endswith("/"):
                next_file = name or next_file
            elif not next_file.startswith(name) and "__MACOSX" not in name.split("/"):
                self._note("added", name.removeprefix(self.root), "was added")


def _is_plain_path(name: str) -> bool:
    has_odd_step = {"", ".", ".."} & set(name.split("/"))
    return not has_odd_step and not re.search(r"^[A-Za-z]:|[\0\r\n]", name)
