"""Whether a process's role has what `provibr grants` gives it."""

from provibr.db import Connection, query
from provibr.errors import APPLY_GRANTS, SettingsError
from provibr.state.roles import WEB_FUNCTIONS, WEB_RELATIONS


def missing_rights(state: Connection, *, builds: bool) -> list[str]:
    """The worker's rights take in web's."""
    if builds:
        lacks = state.execute(query("doctor_worker_lacks"))
    else:
        lacks = state.execute(query("doctor_web_lacks"), [[*WEB_RELATIONS], [*WEB_FUNCTIONS]])
    return [row["missing"] for row in lacks]


def require_rights(state: Connection, *, builds: bool) -> None:
    """With the grants of an earlier version, a process would start and then fail its work."""
    if missing := missing_rights(state, builds=builds):
        more = f" and {len(missing) - 1} more" if missing[1:] else ""
        raise SettingsError(
            f"The role of PROVIBR_DATABASE_URL lacks {missing[0]}{more}. {APPLY_GRANTS}"
        )
