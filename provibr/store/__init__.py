"""Where archives are kept."""

from provibr.config import Settings
from provibr.store.directory import DirectoryStore
from provibr.store.interface import Entry, Store, StoredFile

__all__ = ["Entry", "Store", "StoredFile", "open_store"]


def open_store(settings: Settings) -> Store:
    return DirectoryStore(settings.export_path)
