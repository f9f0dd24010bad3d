"""Whether this process reaches the worker's store, and can open the newest archives."""

from collections.abc import Iterator

from provibr import db
from provibr.config.settings import Settings, default_export_dir
from provibr.doctor.observation import Observation, some_of
from provibr.store import Store, StoreAway, Stores
from provibr.store.directory import DirectoryStore
from provibr.store.reading import Archive, Damaged, Unreadable
from provibr.store.stores import LOST_DIRECTORY, own_identity, unreachable

_JOIN_GROUP = (
    "Files are 0640 and the directory 0750: run this process as a member of the worker's group."
)


def check_name(settings: Settings) -> str:
    return "store" if settings.store else "directory"


def store(settings: Settings, state: db.Connection | None, builds: bool) -> Iterator[Observation]:
    check = check_name(settings)
    if settings.store == "postgres" and not state:
        return
    if not (settings.store or settings.export_dir):
        settings = settings.model_copy(update={"export_dir": default_export_dir()})
        message = (
            f"PROVIBR_EXPORT_DIR is not set, so exports go to {settings.export_dir}. "
            "Set it to a directory that the worker and web share and that backups leave out."
        )
        yield Observation("warning", check, message)
    workers = state.execute(db.query("live_workers")).fetchall() if state else []
    files = state.execute(db.query("doctor_newest_files")).fetchall() if state else []
    with Stores(settings) as stores:
        current, place = stores.current, stores.current.location
        problem = (
            _reach_problem(current)
            or _worker_problem(stores, workers)
            or _file_problem(stores, files)
            or (builds and _writing_problem(current, state))
        )
        if problem:
            yield Observation("error", check, problem)
        elif not current.identity():
            message = (
                f"No worker has used {place} yet. Start `provibr worker`, then run this again."
            )
            yield Observation("warning", check, message)
        else:
            seen = "is the worker's" if workers or files else "has a worker's marker"
            yield Observation("ok", check, f"{place} {seen}. Files opened: {len(files)}.")
            if isinstance(current, DirectoryStore) and current.is_public():
                message = f"Every user of this machine can list {place}. Run: chmod 750 {place}"
                yield Observation("warning", check, message)


def _reach_problem(store: Store) -> str | None:
    try:
        store.identity()
    except PermissionError:
        return f"This user may not read {store.location}. {_JOIN_GROUP}"
    except NotADirectoryError:
        return f"{store.location} is not a directory. Correct PROVIBR_EXPORT_DIR."
    except OSError as error:
        return unreachable(store, error)
    return None


def _worker_problem(stores: Stores, workers: list[db.Row]) -> str | None:
    for worker in workers:
        if not worker["marker"]:
            return LOST_DIRECTORY
        try:
            stores.holding(worker["marker"], worker["path"])
        except StoreAway as away:
            return str(away)
    return None


def _writing_problem(store: Store, state: db.Connection | None) -> str | None:
    if state:
        own_identity(state, store)
    if store.is_writable():
        return None
    return (
        f"This user cannot write {store.location}. "
        "Give it to the worker's user, mounted read-write."
    )


def _file_problem(stores: Stores, files: list[db.Row]) -> str | None:
    """A key that is lacking raises, with its own remedy."""
    gone = []
    for file in files:
        try:
            Archive(stores, file).close()
        except StoreAway as away:
            lost = [str(each["export_id"]) for each in files if each["marker"] == file["marker"]]
            return f"{away} Exports that lie elsewhere: {some_of(lost, 3)}."
        except Unreadable as error:
            is_refused = isinstance(error.__cause__, PermissionError)
            return f"{error} {_JOIN_GROUP}" if is_refused else str(error)
        except Damaged:
            gone.append(file["file_name"])
    if gone:
        return (
            f"Gone from the store: {some_of(gone, 3)}. Stop whatever else deletes files "
            "there. A requester who tries to download one gets a fresh export."
        )
    return None
