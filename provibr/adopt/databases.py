"""Takes a command from the main database to each of the others."""

from collections.abc import Callable, Iterable

from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.db import Connection
from provibr.errors import ProvibrError
from provibr.schema.reach import tables_named
from provibr.source.connecting import connect_source
from provibr.source.identity import key_types

# Opens the database of that name.
Connect = Callable[[str], Connection]


def connector(settings: Settings) -> Connect:
    return lambda name: connect_source(settings.for_database(name))


def other_views(main: Connection, catalog: Catalog, also: Iterable[str] = ()) -> list[Catalog]:
    """The catalog as each other database sees it, with the types that keys have in the main one."""
    names = dict.fromkeys([*catalog.other_databases, *also])
    tables = [subject.table for subject in catalog.table_subjects.values()]
    types = key_types(main, catalog, tables_named(main, tables)) if names else {}
    return [catalog.of_database(name, types) for name in names]


def view_named(main: Connection, catalog: Catalog, name: str) -> Catalog:
    views = {view.database: view for view in [catalog, *other_views(main, catalog)]}
    if name not in views:
        raise ProvibrError(f"The catalog has no source {name}. Use one of: {', '.join(views)}.")
    return views[name]
