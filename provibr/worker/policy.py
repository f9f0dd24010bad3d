"""What a starting worker stores for the whole deployment.

A worker may be started from a shell that lacks the deployment's settings, so it changes only what
it was given. The defaults are those of the table `policy`.
"""

import logging
from typing import Any

from psycopg.types.json import Jsonb

from provibr.archive.describe import title_of
from provibr.catalog.fields import Text
from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.config.variables import variable
from provibr.db import Connection, call, one, query

log = logging.getLogger(__name__)

_VALUES = ("link_ttl", "file_ttl", "trail_ttl", "daily_limit", "max_attempts")
# The policy says only whether these are on.
_SWITCHES = {"webhook": "webhook_url", "mail": "smtp_url"}


def store_policy(state: Connection, settings: Settings, catalog: Catalog) -> None:
    stored = one(state.execute(query("stored_policy")))
    given: dict[str, Any] = {name: getattr(settings, name) for name in _VALUES}
    for column, name in _SWITCHES.items():
        given[column] = bool(getattr(settings, name)) if name in settings.model_fields_set else None
        if stored[column] and given[column] is None:
            log.warning(
                "%s is not set, so this worker leaves each %s to one that has it. "
                "If the deployment is to send no more, set it to off.",
                variable(name),
                column,
            )
    for column, value in given.items():
        if value not in (None, stored[column]):
            name = variable(_SWITCHES.get(column, column))
            log.info("%s is stored as %s. It was %s.", name, _shown(value), _shown(stored[column]))
    described = {
        "kind_titles": Jsonb({kind: subject.title for kind, subject in catalog.subjects.items()}),
        "kind_contents": Jsonb({kind: _contents(catalog, kind) for kind in catalog.subjects}),
        "contact": Jsonb(catalog.notice.texts({}).get("contact")),
    }
    state.execute(query("store_policy"), given | described)
    # Web must know, before any export, which kinds a mailbox may open.
    for kind, subject in catalog.subjects.items():
        if subject.address or stored["key_forms"].get(kind) == "address":
            call(
                state, "record_key_form", kind=kind, form="address" if subject.address else "exact"
            )


def _contents(catalog: Catalog, kind: str) -> list[Text]:
    """The titles of the groups that a copy has, and then of its sections that are in none."""
    sections = catalog.all_sections_of(kind)
    groups = [group for group in catalog.groups.values() if sections.keys() & group.sections]
    grouped = {name for group in groups for name in group.sections}
    rest = [title_of(name, each) for name, each in sections.items() if name not in grouped]
    return [*(group.title for group in groups), *rest]


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value).removesuffix(", 0:00:00")
