"""Expiry: files that are due, files that nothing leads to, and old trails. Safe to run twice."""

from dataclasses import dataclass, field

from provibr.db import Connection, call, one, query
from provibr.store import Entry, Store
from provibr.store.names import export_of, file_name

# How long an unfinished file that is not named after an export must have lain untouched.
_STRAY_SECONDS = 3600


@dataclass
class Swept:
    done: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def sweep(state: Connection, store: Store) -> Swept:
    swept, identity = Swept(), store.identity()
    for file in state.execute("SELECT * FROM provibr.files_due ORDER BY due_at").fetchall():
        if file["marker"] != identity:
            problem = store.not_shared(file["path"])
            swept.problems.append(f"export={file['id']} file not deleted. {problem}")
        elif _remove(store, file["file_name"], swept) and call(
            state, "record_deletion", export=file["id"]
        ):
            swept.done.append(f"export={file['id']} file deleted")

    # In a store that this database does not know, the files may be another deployment's.
    if one(state.execute(query("is_known_directory"), [identity]))["known"]:
        try:
            strays = _strays(state, store)
        except OSError as error:
            strays = []
            swept.problems.append(
                f"Cannot list {store.location} ({error.strerror}). Check its permissions."
            )
        for stray in strays:
            if _remove(store, stray.name, swept, unfinished=stray.is_unfinished):
                swept.done.append(f"stray file {stray.name} deleted")

    if trails := call(state, "expire_rows"):
        swept.done.append(f"expired trails removed: {trails}")
    return swept


def _strays(state: Connection, store: Store) -> list[Entry]:
    # Listed first: a file exists only after its attempt was claimed, so the query knows of it.
    entries = {entry: export_of(entry.name) for entry in store.list()}
    is_building = {
        file_name(export["id"], export["attempt"]): export["is_building"]
        for export in state.execute(query("files_in_use"), [list(filter(None, entries.values()))])
    }

    def is_stray(entry: Entry) -> bool:
        if entry.name in is_building:
            return entry.is_unfinished and not is_building[entry.name]
        return bool(entries[entry]) or (entry.is_unfinished and entry.age_seconds > _STRAY_SECONDS)

    return list(filter(is_stray, entries))


def _remove(store: Store, name: str, swept: Swept, *, unfinished: bool = False) -> bool:
    try:
        store.delete(name, unfinished=unfinished)
    except OSError as error:
        swept.problems.append(
            f"Cannot delete {error.filename} ({error.strerror}). Check its permissions; "
            "the next sweep tries again."
        )
        return False
    return True
