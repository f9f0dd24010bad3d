"""What a starting worker stores for the whole deployment.

A worker that stays defines the deployment. One that drains is often started from a shell that
lacks the deployment's settings, so it changes only what it was given.
"""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from psycopg.types.json import Jsonb

from provibr.catalog.model import Catalog
from provibr.config.settings import Settings, variable
from provibr.db import Connection, call, one, query
from provibr.errors import SettingsError
from provibr.proof.signature import SigningKey, default_key_path, fingerprint
from provibr.store import Store
from provibr.store.encryption import ArchiveKey, WrongKey

log = logging.getLogger(__name__)

_VALUES = ("link_ttl", "file_ttl", "trail_ttl", "daily_limit", "max_attempts")
# The policy says only whether these are set.
_SWITCHES = {"webhook": "webhook_url", "mail": "smtp_url"}


def store_policy(state: Connection, settings: Settings, catalog: Catalog, *, drain: bool) -> None:
    stored = one(state.execute(query("stored_policy")))
    policy: dict[str, Any] = {}
    for column, name in ({name: name for name in _VALUES} | _SWITCHES).items():
        before, value = stored[column], getattr(settings, name)
        value = bool(value) if column in _SWITCHES else value
        is_left = drain and name not in settings.model_fields_set
        policy[column] = None if is_left else value
        if value != before and is_left:
            log.info("%s is not set, so the stored value stays: %s", variable(name), _shown(before))
        elif value != before:
            log.info(
                "%s is stored as %s. It was %s.", variable(name), _shown(value), _shown(before)
            )
    titles = {kind: subject.title for kind, subject in catalog.subjects.items()}
    titles = stored["kind_titles"] | titles if drain else titles
    state.execute(query("store_policy"), policy | {"kind_titles": Jsonb(titles)})
    # Web must know, before any export, which kinds a mailbox may open.
    for kind, subject in catalog.subjects.items():
        if subject.address or stored["key_forms"].get(kind) == "address":
            call(
                state, "record_key_form", kind=kind, form="address" if subject.address else "exact"
            )


def publish_key(state: Connection, key: SigningKey) -> None:
    earlier = _published(state)
    state.execute(query("register_key"), [key.public_key])
    if earlier and key.public_key not in earlier:
        log.info("A further signing key is now published: %s", fingerprint(key.public_key))


def _published(state: Connection) -> list[str]:
    return [row["public_key"] for row in state.execute(query("public_keys"))]


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value).removesuffix(", 0:00:00")


def refuse_foreign_defaults(state: Connection, settings: Settings, store: Store) -> None:
    """For a worker that drains: its default key and directory may not be the deployment's."""
    problems = []
    published = _published(state)
    if published and isinstance(path := settings.signing_key, Path) and not path.exists():
        problems.append(
            f"PROVIBR_SIGNING_KEY names {path}, which does not exist. "
            "Name the deployment's key: a new one would be published as trusted."
        )
    if published and not settings.signing_key and _default_public_key() not in published:
        problems.append(
            "PROVIBR_SIGNING_KEY is not set, and this deployment signs with another key than the "
            "default one. Set it to the deployment's key: any other would be published as trusted."
        )
    if not (settings.store or settings.export_dir):
        used = {row["marker"]: row["path"] for row in state.execute(query("deployments_stores"))}
        if used and store.identity() not in used:
            problems.append(
                "Neither PROVIBR_STORE nor PROVIBR_EXPORT_DIR is set, and web would not find "
                f"archives in {store.location}. Name the deployment's store: "
                f"{', '.join(sorted(set(used.values())))}."
            )
    if problem := storage_key_problem(state, settings):
        problems.append(f"{problem} If that key is lost, run the worker without --drain.")
    if problems:
        raise SettingsError("\n".join(problems))


def storage_key_problem(state: Connection, settings: Settings) -> str | None:
    """A worker that cannot open the newest archive is unlikely to have web's key."""
    if not (wrapped := one(state.execute(query("newest_wrapped_key")))["wrapped_key"]):
        return None
    if not settings.storage_key:
        return (
            "PROVIBR_STORAGE_KEY is not set, and this deployment encrypts its archives. "
            "Set it to the deployment's key."
        )
    try:
        ArchiveKey.unwrap(wrapped, settings.storage_keys)
    except WrongKey:
        return (
            "PROVIBR_STORAGE_KEY lacks the key of the deployment's newest archive, so web may be "
            "unable to open what this worker builds. Give both the same keys."
        )
    return None


def _default_public_key() -> str | None:
    with suppress(SettingsError):
        return SigningKey.load(default_key_path()).public_key
    return None
