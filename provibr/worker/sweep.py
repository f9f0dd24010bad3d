"""Expiry: files that are due, files that nothing leads to, and old trails. Safe to run twice."""

from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from provibr.archive.workbook.scratch import sweep_scratch_folders
from provibr.db import Connection, Row, call, query
from provibr.errors import ExportFailure
from provibr.store import Entry, Store, StoreAway, Stores
from provibr.store.names import export_of, file_name
from provibr.store.stores import own_identity

# How long an unfinished file that is not named after an export must have lain untouched.
_STRAY_SECONDS = 3600


@dataclass
class Swept:
    done: list[str] = field(default_factory=list)
    # Each message, and the export whose file it says is left.
    problems: dict[str, UUID | None] = field(default_factory=dict)


def sweep(state: Connection, stores: Stores) -> Swept:
    done, problems = sweep_scratch_folders()
    swept = Swept(done, dict.fromkeys(problems))
    # What goes wrong here is met again below, and reported there.
    with suppress(OSError, ExportFailure):
        stores.restore_marker(state)
    due = state.execute("SELECT * FROM provibr.files_due ORDER BY due_at").fetchall()
    found = _find_stores(stores, [*due, *state.execute(query("stores_in_use"))])
    _delete_due(state, due, found, swept)

    reached = [store for store in found.values() if not isinstance(store, StoreAway)]
    for store in dict.fromkeys([stores.current, *reached]):
        _remove_strays(state, store, swept, is_former=store is not stores.current)

    if trails := call(state, "expire_rows"):
        swept.done.append(f"expired trails removed: {trails}")
    return swept


def delete_file(state: Connection, stores: Stores, export_id: UUID) -> Swept:
    """One export's file, at the cost of that file alone. What fails is left to the sweep."""
    swept = Swept()
    due = state.execute(query("file_due"), [export_id]).fetchall()
    _delete_due(state, due, _find_stores(stores, due), swept)
    return swept


def _find_stores(stores: Stores, rows: list[Row]) -> dict[UUID, Store | StoreAway]:
    found: dict[UUID, Store | StoreAway] = {}
    for row in rows:
        try:
            if row["marker"] not in found:
                found[row["marker"]] = stores.holding(row["marker"], row["path"])
        except StoreAway as away:
            found[row["marker"]] = away
    return found


def _delete_due(
    state: Connection, due: list[Row], found: dict[UUID, Store | StoreAway], swept: Swept
) -> None:
    for file in due:
        if isinstance(store := found[file["marker"]], StoreAway):
            swept.problems[f"export={file['id']} file not deleted. {store}"] = file["id"]
        elif _remove(store, file["file_name"], swept) and call(
            state, "record_deletion", export=file["id"]
        ):
            swept.done.append(f"export={file['id']} file deleted")


def _remove_strays(state: Connection, store: Store, swept: Swept, *, is_former: bool) -> None:
    try:
        strays = _strays(state, store) if own_identity(state, store) else []
    except ExportFailure:
        # The store is another deployment's, and so are the files that this one does not know.
        return
    except OSError as error:
        swept.problems[f"Cannot list {store.location} ({error.strerror}). {store.remedy}"] = None
        return
    if is_former:
        # If this database is a copy, the original still writes there, under the same owner.
        strays = _of_known_exports(state, strays)
    for stray in strays:
        if _remove(store, stray.name, swept, unfinished=stray.is_unfinished):
            swept.done.append(f"stray file {stray.name} deleted")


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


def _of_known_exports(state: Connection, entries: list[Entry]) -> list[Entry]:
    exports = [export_of(entry.name) for entry in entries]
    known = {row["id"] for row in state.execute(query("known_exports"), [exports])}
    return [entry for entry in entries if export_of(entry.name) in known]


def _remove(store: Store, name: str, swept: Swept, *, unfinished: bool = False) -> bool:
    try:
        store.delete(name, unfinished=unfinished)
    except OSError as error:
        cause = f"Cannot delete {store.address(name)} ({error.strerror}). {store.remedy}"
        swept.problems[f"{cause} The next sweep tries again."] = export_of(name)
        return False
    return True
