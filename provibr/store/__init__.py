"""Where archives are kept, and where attachments come from."""

from provibr.store.interface import Entry, Store, StoredFile
from provibr.store.stores import StoreAway, Stores

__all__ = ["Entry", "Store", "StoreAway", "StoredFile", "Stores"]
