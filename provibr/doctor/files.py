"""The worker's keys and the host's attachments."""

import os
import stat
from collections.abc import Iterator
from uuid import uuid4

from pydantic import SecretStr

from provibr import db
from provibr.config.settings import Settings
from provibr.doctor.observation import Observation
from provibr.proof.signature import SigningKey, default_key_path, fingerprint
from provibr.state.keys import signing_key_problem, storage_key_problem
from provibr.store.directory import can_be_made
from provibr.store.uploads import open_uploads, require_uploads


def attachments(settings: Settings) -> Iterator[Observation]:
    uploads = require_uploads(open_uploads(settings))
    try:
        # Without the right to list, S3 answers AccessDenied for a file that is missing.
        uploads.open(f"provibr-doctor-{uuid4()}")
    except OSError as error:
        message = f"Attachments cannot be looked up ({error.strerror}). {uploads.remedy}"
        yield Observation("error", "catalog", message)


def key(settings: Settings, state: db.Connection | None) -> Iterator[Observation]:
    if state:
        for problem in (storage_key_problem(state, settings), signing_key_problem(state, settings)):
            if problem:
                yield Observation("error", "key", problem)
                return
    used = [row["public_key"] for row in state.execute(db.query("public_keys"))] if state else []
    if isinstance(settings.signing_key, SecretStr):
        yield _verdict(SigningKey.from_variable(settings.signing_key), "PROVIBR_SIGNING_KEY", used)
        return
    path = settings.signing_key or default_key_path()
    if not settings.signing_key:
        message = (
            f"PROVIBR_SIGNING_KEY is not set, so the key is {path}. "
            "Set it to a key that outlives this installation."
        )
        yield Observation("warning", "key", message)
    if not os.path.lexists(path) and can_be_made(path):
        message = (
            f"There is no key at {path} yet. The worker makes one at its start, "
            f"or run: ssh-keygen -t ed25519 -N '' -f {path}"
        )
        yield Observation("warning", "key", message)
        return
    yield _verdict(SigningKey.load(path), str(path), used)
    if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        message = f"Other users have rights on {path}, and could sign. Run: chmod 600 {path}"
        yield Observation("warning", "key", message)


def _verdict(key: SigningKey, origin: str, used: list[str]) -> Observation:
    if used and key.public_key not in used:
        message = f"No worker has started with {origin}. Restart the workers to sign with it."
        return Observation("warning", "key", message)
    return Observation("ok", "key", f"{origin} is an Ed25519 key, {fingerprint(key.public_key)}.")
