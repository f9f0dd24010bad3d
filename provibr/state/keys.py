"""Whether a worker's signing key and storage key are the deployment's."""

import logging
import os
from contextlib import suppress
from pathlib import Path
from uuid import UUID

from provibr.config.settings import Settings
from provibr.db import Connection, call, one, query
from provibr.errors import SettingsError
from provibr.proof.signature import SigningKey, default_key_path, fingerprint, signing_key
from provibr.store.encryption import ArchiveKey, WrongKey

log = logging.getLogger(__name__)

_FURTHER_KEY = (
    "Name the deployment's key. To add a further one, which is then published as trusted, "
    "make it with `ssh-keygen -t ed25519 -N '' -f PATH` and name that."
)
_IF_LOST = "If that key is lost, set a new one and run `provibr reset-storage-key`."


def signing_key_problem(state: Connection, settings: Settings) -> str | None:
    """Only a deployment's first key is made or published unasked."""
    if not (published := _published(state)):
        return None
    if isinstance(path := settings.signing_key, Path) and not os.path.lexists(path):
        return f"PROVIBR_SIGNING_KEY names {path}, which does not exist. {_FURTHER_KEY}"
    if not settings.signing_key and _default_public_key() not in published:
        return (
            "PROVIBR_SIGNING_KEY is not set, and this deployment signs with another key than the "
            f"default one. {_FURTHER_KEY}"
        )
    return None


def storage_key_problem(state: Connection, settings: Settings) -> str | None:
    check = one(state.execute(query("stored_policy")))["storage_key_check"]
    if not check or _opens(settings, check):
        return None
    if not settings.storage_key:
        return (
            "PROVIBR_STORAGE_KEY is not set, and this deployment encrypts its archives. "
            f"Set it to the deployment's key. {_IF_LOST}"
        )
    return (
        "PROVIBR_STORAGE_KEY lacks the deployment's key, so web could not open what this worker "
        f"builds. Set it to that key, or to NEW,OLD to change it. {_IF_LOST}"
    )


def admit_keys(state: Connection, settings: Settings) -> SigningKey:
    """Publishes the worker's signing key, and makes its first storage key the deployment's."""
    with state.transaction():
        # Of two first workers that start at once, only one may bring a key of its own making.
        state.execute("SELECT pg_advisory_xact_lock(hashtextextended('provibr keys', 0))")
        if problem := signing_key_problem(state, settings) or storage_key_problem(state, settings):
            raise SettingsError(problem)
        key, earlier = signing_key(settings), _published(state)
        state.execute(query("register_key"), [key.public_key])
        _store_check(state, settings)
    if earlier and key.public_key not in earlier:
        log.info("A further signing key is now published: %s", fingerprint(key.public_key))
    return key


def unreadable_archives(state: Connection, settings: Settings) -> list[UUID]:
    kept = state.execute(query("encrypted_archives"))
    return [row["id"] for row in kept if not _opens(settings, row["wrapped_key"])]


def reset_storage_key(state: Connection, settings: Settings, lost: list[UUID]) -> None:
    """Left alone, the links of the lost archives would answer 503 until they expire."""
    with state.transaction():
        for export in lost:
            call(state, "ask_deletion", export=export)
            message = "The held file's storage key was lost. Ask again."
            call(state, "give_up_review", export=export, code="held_file", message=message)
        _store_check(state, settings)


def _store_check(state: Connection, settings: Settings) -> None:
    keys = settings.storage_keys
    state.execute(query("store_key_check"), [ArchiveKey.new(keys[0]).wrapped if keys else None])


def _opens(settings: Settings, wrapped: bytes) -> bool:
    try:
        ArchiveKey.unwrap(wrapped, settings.storage_keys)
    except WrongKey:
        return False
    return True


def _published(state: Connection) -> list[str]:
    return [row["public_key"] for row in state.execute(query("public_keys"))]


def _default_public_key() -> str | None:
    with suppress(SettingsError):
        return SigningKey.load(default_key_path()).public_key
    return None
