"""Expiry: files that are due, files that nothing leads to, and old trails. Safe to run twice."""

from dataclasses import dataclass, field
from uuid import UUID

from provibr.archive.workbook.scratch import sweep_scratch_folders
from provibr.db import Connection, Row, call, one, query
from provibr.errors import ExportFailure
from provibr.state import journal
from provibr.store import Entry, Store, StoreAway, Stores
from provibr.store.names import dossier_name, export_of, file_name
from provibr.store.stores import kind_of, own_identity, unreachable

# How long an unfinished file that is not named after an export must have lain untouched.
_STRAY_SECONDS = 3600


@dataclass
class Swept:
    done: list[str] = field(default_factory=list)
    # Each message, and the export whose file it says is left.
    problems: dict[str, UUID | None] = field(default_factory=dict)


def sweep(state: Connection, stores: Stores) -> Swept:
    journal.write_out(state)
    call(state, "expire_reviews")
    swept = sweep_files(state, stores)
    if trails := call(state, "expire_rows"):
        swept.done.append(f"expired trails removed: {trails}")
    return swept


def sweep_files(state: Connection, stores: Stores) -> Swept:
    done, problems = sweep_scratch_folders()
    swept = Swept(done, dict.fromkeys(problems))
    own = _own_store(state, stores, swept)
    due = state.execute("SELECT * FROM provibr.files_due ORDER BY due_at").fetchall()
    found = _find_stores(stores, [*due, *state.execute(query("stores_in_use"))])
    _delete_due(state, due, found, swept)

    for marker, store in (found | own).items():
        if isinstance(store, StoreAway):
            remedy = f"If it is gone for good, run: SELECT provibr.write_off_store('{marker}')"
            swept.problems[f"A store was not swept. {store} {remedy}"] = None
        elif not _remove_strays(state, store, swept) and marker not in own:
            state.execute(query("store_is_emptied"), [marker])
    return swept


def delete_file(state: Connection, stores: Stores, export_id: UUID) -> Swept:
    """One export's file, at the cost of that file alone. What fails is left to the sweep."""
    swept = Swept()
    due = state.execute(query("file_due"), [export_id]).fetchall()
    _delete_due(state, due, _find_stores(stores, due), swept)
    return swept


def _own_store(state: Connection, stores: Stores, swept: Swept) -> dict[UUID, Store | StoreAway]:
    try:
        stores.restore_marker(state)
        identity = own_identity(state, stores.current)
    except ExportFailure:
        # It is another deployment's, and so are the files in it.
        return {}
    except OSError as error:
        swept.problems[unreachable(stores.current, error)] = None
        return {}
    return {identity: stores.current} if identity else {}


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
        elif _remove(store, file["file_name"], swept) and _record_deletion(state, file):
            swept.done.append(f"export={file['id']} {'held ' * file['is_held']}file deleted")


def _record_deletion(state: Connection, file: Row) -> bool:
    if file["is_held"]:
        return bool(call(state, "record_held_deletion", export=file["id"], name=file["file_name"]))
    return bool(call(state, "record_deletion", export=file["id"]))


def _remove_strays(state: Connection, store: Store, swept: Swept) -> bool:
    """Returns whether the store may still hold an archive."""
    try:
        # Listed first: a file exists only after its attempt was claimed, so the query knows of it.
        entries = list(store.list())
    except OSError as error:
        swept.problems[f"Cannot list {store.location} ({error.strerror}). {store.remedy}"] = None
        return True
    left = set(entries)
    for stray in _strays(state, store, entries):
        if _remove(store, stray.name, swept, unfinished=stray.is_unfinished):
            swept.done.append(f"stray file {stray.name} deleted")
            left.remove(stray)
    return any(export_of(entry.name) for entry in left)


def _strays(state: Connection, store: Store, entries: list[Entry]) -> list[Entry]:
    named = [export for entry in entries if (export := export_of(entry.name))]
    known = {row["id"]: row for row in state.execute(query("exports_of_files"), [named])}
    longest_term = one(state.execute(query("longest_file_term")))["seconds"]
    # A copy of the database has a Postgres store of its own, and any other in common.
    may_be_shared = kind_of(store.location) != "postgres"

    def is_stray(entry: Entry) -> bool:
        if not (export_id := export_of(entry.name)):
            return entry.is_unfinished and entry.age_seconds > _STRAY_SECONDS
        export = known.get(export_id)
        if export and entry.name in export["held_names"]:
            return entry.is_unfinished
        if export and export["is_in_use"] and entry.name in _names_of(export):
            return entry.is_unfinished and export["state"] == "ready"
        may_be_the_originals = may_be_shared and (not export or export["inherited"])
        return not may_be_the_originals or entry.age_seconds > longest_term

    return list(filter(is_stray, entries))


def _names_of(export: Row) -> list[str]:
    return [name(export["id"], export["attempt"]) for name in (file_name, dossier_name)]


def _remove(store: Store, name: str, swept: Swept, *, unfinished: bool = False) -> bool:
    try:
        store.delete(name, unfinished=unfinished)
    except OSError as error:
        cause = f"Cannot delete {store.address(name)} ({error.strerror}). {store.remedy}"
        swept.problems[f"{cause} The next sweep tries again."] = export_of(name)
        return False
    return True
