"""Names for the archive's members that unpack on Windows, macOS and Linux alike."""

import re
import unicodedata
from itertools import count
from pathlib import PurePosixPath
from uuid import UUID

# With the archive's own folder. Windows allows 260, and needs the rest for the Downloads folder.
LONGEST_NAME = 180
_LONGEST_PART = 255
_LONGEST_SUFFIX = 10

# They can make "exe.pdf" of "fdp.exe".
DIRECTION_MARKS = r"[\u202a-\u202e\u2066-\u2069]"
_AWKWARD = re.compile(
    rf"""
    [\x00-\x1f\x7f-\x9f\u2028\u2029%\\]  # a manifest line or sha256sum would trip over these
    | [:*?"<>|] | \A\s | [.\s]\Z         # Windows refuses or drops these
    | {DIRECTION_MARKS}
    | ;(?=[0-9]*\Z)                      # unzip drops what looks like a VMS version
    """,
    re.VERBOSE,
)
# Windows gives "longfilename.txt" a second name of this form.
_SHORT_ALIAS = re.compile(r"(?=[^.]{3,8}(\.[^.]{1,3})?\Z)[^.]+~[0-9]+(\.|\Z)")
# Devices of Windows, and files that a file manager writes over or leaves out.
_RESERVED = re.compile(
    r"""\A(
    (con|prn|aux|nul|(com|lpt)[0-9¹²³]|conin\$|conout\$|clock\$)(?=\ *(\.|\Z))
    | thumbs(?=\.db\Z) | desktop(?=\.ini\Z) | (\.ds_store|__macosx)\Z
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# No section's name has this character, so a marked one meets no other.
_SECTION_MARK = "~"


def top_folder(export_id: object) -> str:
    return f"export-{export_id}"


_ROOM = LONGEST_NAME - len(f"{top_folder(UUID(int=0))}/")


def section_file(section: str, suffix: str) -> str:
    """The name of a file that belongs to one section, such as orders.csv."""
    return _RESERVED.sub(rf"\1{_SECTION_MARK}", section + suffix)


def section_folder(section: str) -> str:
    return section_file(section, _SECTION_MARK if section.endswith(".") else "")


def json_path(section: str) -> str:
    return f"data/json/{section_file(section, '.jsonl')}"


def csv_path(section: str) -> str:
    return f"data/csv/{section_file(section, '.csv')}"


def page_path(section: str) -> str:
    return f"data/pages/{section_file(section, '.html')}"


def large_object_path(section: str, number: int) -> str:
    return f"data/large-objects/{section_folder(section)}/{number}"


class AttachmentNames:
    """Gives each file of one section its own path where that is safe and free, else a close one."""

    def __init__(self, section: str) -> None:
        self._root = f"data/files/{section_folder(section)}"
        self._folders: dict[tuple[str, str], str | None] = {}
        self._taken: set[str] = set()
        # Or many files that are cut to one name would each count up from 2.
        self._last_numbers: dict[str, int] = {}

    def is_ordinary(self, path: str) -> bool:
        """Place these first, so that no renamed file takes their name."""
        parts = PurePosixPath(path).parts
        return _width(f"{self._root}/{path}") <= _ROOM and all(_safe(p) == p for p in parts)

    def place(self, path: PurePosixPath) -> str:
        """A path that is too long loses its inner folders first, and then the end of its name."""
        name, folders = _safe(path.name), [self._root]
        for part in path.parent.parts:
            if (place := (folders[-1], part)) not in self._folders:
                self._folders[place] = self._claim(folders[-1], _safe(part), may_cut=False)
            if not (folder := self._folders[place]):
                break
            folders.append(folder)
        claims = (self._claim(each, name, may_cut=each == self._root) for each in reversed(folders))
        return next(filter(None, claims))

    def place_named(self, name: str) -> str:
        """For a name that someone gave: it is never taken for a path."""
        return str(self._claim(self._root, _safe(name.replace("/", "_")), may_cut=True))

    def _claim(self, folder: str, name: str, *, may_cut: bool) -> str | None:
        room = _ROOM - _width(f"{folder}/")
        if not (may_cut or _fits(name, room)):
            return None
        first = _compared(f"{folder}/{_cut(name, 1, room)}")
        for number in count(self._last_numbers.get(first, 1)):
            if not (may_cut or _fits("".join(_numbered(name, number)), room)):
                return None
            path = f"{folder}/{_cut(name, number, room)}"
            if _compared(path) not in self._taken:
                break
        if number > 1:
            self._last_numbers[first] = number
        self._taken.add(_compared(path))
        return path


def _safe(part: str) -> str:
    if not part.isascii():
        # macOS refuses a code point that Unicode has not assigned.
        known = ("_" if unicodedata.category(each) in ("Cn", "Cs") else each for each in part)
        part = unicodedata.normalize("NFC", "".join(known))
    part = _AWKWARD.sub("_", part)
    # macOS takes "._a" for the attributes of "a".
    if part.startswith("._"):
        part = "_" + part[1:]
    if _SHORT_ALIAS.match(part):
        part = part.replace("~", "_")
    return _RESERVED.sub(r"\1_", part)


def _numbered(name: str, number: int) -> tuple[str, str]:
    """The part that may be cut, and the part that may not."""
    stem, dot, suffix = name.rpartition(".")
    if not stem or _width(suffix) >= _LONGEST_SUFFIX:
        stem, dot, suffix = name, "", ""
    return stem, (f" ({number})" if number > 1 else "") + dot + suffix


def _cut(name: str, number: int, room: int) -> str:
    stem, end = _numbered(name, number)
    if _fits(stem + end, room):
        return stem + end
    # Cutting can bare a space, or the name of a device.
    shorter = (_safe(stem[:length] + end) for length in range(min(len(stem), room), 0, -1))
    return next(each for each in shorter if _fits(each, room))


def _fits(part: str, room: int) -> bool:
    """Linux counts bytes, and macOS counts each accent apart from its letter."""
    longest = max(len(part.encode()), _width(unicodedata.normalize("NFD", part)))
    return _width(part) <= room and longest <= _LONGEST_PART


def _width(text: str) -> int:
    """In UTF-16, as Windows counts."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _compared(path: str) -> str:
    """Equal for two paths that any disk takes for one: it may ignore case, form and joiners."""
    if path.isascii():
        return path.lower()
    visible = "".join(each for each in path if unicodedata.category(each) != "Cf")
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", visible).upper().casefold())
