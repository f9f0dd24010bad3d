"""Expiry: files that are due, files that nothing leads to, and old trails. Safe to run twice."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID

from provibr import storage
from provibr.db import Connection, call, one, query

# How long a .part file that is not named after an export must have lain untouched.
_STRAY_SECONDS = 3600


@dataclass
class Swept:
    done: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def sweep(state: Connection, directory: Path) -> Swept:
    swept, marker = Swept(), storage.read_marker(directory)
    for file in state.execute("SELECT * FROM provibr.files_due ORDER BY due_at").fetchall():
        if file["marker"] != marker:
            problem = storage.not_shared(directory, file["path"])
            swept.problems.append(f"export={file['id']} file not deleted. {problem}")
        elif _remove(directory / file["file_name"], swept) and call(
            state, "record_deletion", export=file["id"]
        ):
            swept.done.append(f"export={file['id']} file deleted")

    # Without this database's marker, the files may be another deployment's.
    if one(state.execute(query("is_known_directory"), [marker]))["known"]:
        try:
            strays = _strays(state, directory)
        except OSError as error:
            strays = []
            swept.problems.append(
                f"Cannot list {directory} ({error.strerror}). Check its permissions."
            )
        for path in strays:
            if _remove(path, swept):
                swept.done.append(f"stray file {path.name} deleted")

    if trails := call(state, "expire_rows"):
        swept.done.append(f"expired trails removed: {trails}")
    return swept


def _strays(state: Connection, directory: Path) -> list[Path]:
    # Listed first: a file exists only after its attempt was claimed, so the query knows of it.
    paths = list(directory.iterdir())
    named = {path: match for path in paths if (match := storage.FILE_NAME.fullmatch(path.name))}
    exports = [UUID(match["export"]) for match in named.values()]
    kept: set[str] = set()
    for export in state.execute(query("files_in_use"), [exports]):
        name = storage.file_name(export["id"], export["attempt"])
        kept |= {name, f"{name}.part"} if export["is_building"] else {name}
    return [
        path for path in paths if (path.name not in kept if path in named else _is_old_part(path))
    ]


def _is_old_part(path: Path) -> bool:
    try:
        return path.suffix == ".part" and time.time() - path.lstat().st_mtime > _STRAY_SECONDS
    except FileNotFoundError:
        return False


def _remove(path: Path, swept: Swept) -> bool:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        swept.problems.append(
            f"Cannot delete {path} ({error.strerror}). Check its permissions; "
            "the next sweep tries again."
        )
        return False
    return True
