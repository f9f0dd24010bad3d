"""The store that new archives go to, and those that earlier exports remember."""

import errno
import threading
from pathlib import Path
from typing import Self
from uuid import UUID

from provibr.config.settings import Settings
from provibr.db import Connection, call, one, query
from provibr.errors import ExportFailure, ProvibrError, SettingsError
from provibr.store.directory import DirectoryStore
from provibr.store.interface import Store
from provibr.store.names import MARKER, is_marker_of, new_marker

LOST_DIRECTORY = "A worker has lost its export directory. Mount it again, or restart that worker."
_CLAIMING = "hashtextextended('provibr claim', 0)"


class StoreAway(ProvibrError):
    """This process cannot reach the store, or finds another in its place."""

    def __init__(self, message: str, location: str) -> None:
        super().__init__(message)
        # The cause as the trail records it.
        self.why = "not_shared" if kind_of(location) == "directory" else "unreadable_file"


def kind_of(location: str) -> str:
    if location == "postgres":
        return location
    return "s3" if location.startswith("s3://") else "directory"


class Stores:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._opened: dict[str, Store] = {}
        self._opening = threading.Lock()
        self._prepared: UUID | None = None
        self.storage_keys = settings.storage_keys
        self.current = self._at(settings.store or str(settings.export_path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for store in self._opened.values():
            store.close()

    def _at(self, location: str) -> Store:
        with self._opening:
            if location not in self._opened:
                self._opened[location] = self._open(location)
            return self._opened[location]

    def _open(self, location: str) -> Store:
        # Imported here: the S3 client is an extra, and takes long to load.
        if kind_of(location) == "s3":
            from provibr.store.s3 import S3Store

            return S3Store(location)
        if kind_of(location) == "postgres":
            from provibr.store.postgres import PostgresStore

            return PostgresStore(self._settings.state_url)
        return DirectoryStore(Path(location))

    def holding(self, marker: UUID, location: str) -> Store:
        """The store that had this identity at this location, even if it has moved since."""
        places = [location]
        if kind_of(location) == "directory" and self._settings.export_dir:
            # The worker's path may mean something else on this machine.
            places = [str(self._settings.export_dir)]
        elif kind_of(location) == kind_of(self.current.location):
            places.insert(0, self.current.location)
        problems = []
        for place in dict.fromkeys(places):
            try:
                store = self._at(place)
                if store.identity() == marker:
                    return store
                problems.append(store.not_shared(location))
            except SettingsError as error:
                problems.append(str(error))
            except OSError as error:
                problems.append(unreachable(store, error))
        raise StoreAway(" ".join(problems), location)

    def prepare(self, state: Connection) -> UUID:
        """Makes the current store ready to be written, and returns its identity."""
        store = self.current
        # This also gives a new deployment its id.
        call(state, "notice_copy")
        if not (identity := own_identity(state, store)):
            deployment = one(state.execute(query("deployment")))["deployment"]
            # Not every bucket can refuse to overwrite, so this deployment's workers take turns.
            state.execute(f"SELECT pg_advisory_lock({_CLAIMING})")
            try:
                store.claim(self._lost_identity(state) or new_marker(deployment))
            finally:
                state.execute(f"SELECT pg_advisory_unlock({_CLAIMING})")
            identity = own_identity(state, store)
        if not identity:
            raise OSError(errno.EIO, f"{MARKER} cannot be read")
        if not store.is_writable():
            raise OSError(errno.EACCES, "it is read-only")
        self._prepared = identity
        return identity

    def restore_marker(self, state: Connection) -> None:
        is_bucket = kind_of(self.current.location) == "s3"
        if is_bucket and not self.current.identity() and self._lost_identity(state):
            self.prepare(state)

    def _lost_identity(self, state: Connection) -> UUID | None:
        """A lifecycle rule deletes a bucket's marker too. Unlike a mount, it is the same place."""
        if kind_of(self.current.location) != "s3":
            return None
        if self._prepared:
            return self._prepared
        names = [entry.name for entry in self.current.list() if not entry.is_unfinished]
        found = state.execute(query("marker_of_files"), [names]).fetchone()
        return found["marker"] if found else None


def own_identity(state: Connection, store: Store) -> UUID | None:
    """Raises ExportFailure if the store is another deployment's."""
    if not (identity := store.identity()):
        return None
    standing = one(state.execute(query("store_standing"), [identity]))
    deployment = standing["deployment"]
    if standing["is_known"] or (deployment and is_marker_of(deployment, identity)):
        return identity
    raise ExportFailure(
        "store",
        "The store belongs to another deployment, whose archives this one could delete early. "
        "Give each database its own PROVIBR_EXPORT_DIR or PROVIBR_STORE. "
        f"If that deployment is gone for good, delete {MARKER} there.",
    )


def unreachable(store: Store, error: OSError) -> str:
    return f"Cannot reach the store {store.location} ({error.strerror}). {store.remedy}"
