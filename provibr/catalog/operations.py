"""The host's view of its own operations, which PROVIBR_OPERATIONS_VIEW names."""

from psycopg import sql

from provibr.catalog.names import TableName
from provibr.config import Settings
from provibr.db import query
from provibr.errors import SettingsError


def operations_view(settings: Settings) -> TableName | None:
    try:
        return TableName.parse(settings.operations_view) if settings.operations_view else None
    except ValueError as error:
        raise SettingsError(f"PROVIBR_OPERATIONS_VIEW: {error}.") from None


def newest_operations(view: TableName, count: int) -> sql.Composed:
    """Its parameters are a list of scopes, and a list with the module of each."""
    return sql.SQL(query("newest_operations")).format(view=sql.Identifier(*view), count=count)
