"""What this process finds on its disk: the export directory and the signing key."""

import os
import stat
from collections.abc import Iterator

from provibr import db
from provibr.config import Settings, default_export_dir, state_dir
from provibr.doctor.finding import Finding, some_of
from provibr.proof.signature import SigningKey, fingerprint
from provibr.store.directory import DirectoryStore, can_be_made

_JOIN_GROUP = (
    "Files are 0640 and the directory 0750: run this process as a member of the worker's group."
)


def directory(settings: Settings, state: db.Connection | None, builds: bool) -> Iterator[Finding]:
    path = settings.export_dir or default_export_dir()
    store = DirectoryStore(path)
    if not settings.export_dir:
        message = (
            f"PROVIBR_EXPORT_DIR is not set, so exports go to {path}. "
            "Set it to a directory that the worker and web share and that backups leave out."
        )
        yield Finding("warning", "directory", message)
    workers = state.execute(db.query("live_workers")).fetchall() if state else []
    files = state.execute(db.query("doctor_newest_files")).fetchall() if state else []
    if problem := _directory_problem(store, workers, files, builds):
        yield Finding("error", "directory", problem)
        return
    if not store.identity():
        message = f"No worker has used {path} yet. Start `provibr worker`, then run this again."
        yield Finding("warning", "directory", message)
        return
    seen = "is the worker's" if workers or files else "has a worker's marker"
    yield Finding("ok", "directory", f"{path} {seen}. Files opened: {len(files)}.")
    if store.is_public():
        message = f"Every user of this machine can list {path}. Run: chmod 750 {path}"
        yield Finding("warning", "directory", message)


def _directory_problem(
    store: DirectoryStore, workers: list[db.Row], files: list[db.Row], builds: bool
) -> str | None:
    path = store.location
    try:
        store.check_readable()
    except PermissionError:
        return f"This user may not read {path}. {_JOIN_GROUP}"
    except NotADirectoryError:
        return f"{path} is not a directory. Correct PROVIBR_EXPORT_DIR."
    marker = store.identity()
    for worker in workers:
        if not worker["marker"]:
            return "A worker has lost its export directory. Mount it again, or restart that worker."
        if worker["marker"] != marker:
            return store.not_shared(worker["path"])
    if elsewhere := [str(file["id"]) for file in files if file["marker"] != marker]:
        return f"{store.not_shared()} Exports that lie elsewhere: {some_of(elsewhere, 3)}."
    if builds and not store.is_writable():
        return f"This user cannot write {path}. Give it to the worker's user, mounted read-write."
    return _file_problem(store, files)


def _file_problem(store: DirectoryStore, files: list[db.Row]) -> str | None:
    gone = []
    for file in files:
        try:
            store.open(file["file_name"]).content.close()
        except PermissionError:
            return f"This user may not read {store.address(file['file_name'])}. {_JOIN_GROUP}"
        except FileNotFoundError:
            gone.append(file["file_name"])
    if gone:
        return (
            f"Gone from {store.location}: {some_of(gone, 3)}. Stop whatever else deletes files "
            "there. A requester who tries to download one gets a fresh export."
        )
    return None


def key(settings: Settings, state: db.Connection | None) -> Iterator[Finding]:
    path = settings.signing_key or state_dir() / "signing_key"
    if not settings.signing_key:
        message = (
            f"PROVIBR_SIGNING_KEY is not set, so the key is {path}. "
            "Set it to a key that outlives this installation."
        )
        yield Finding("warning", "key", message)
    used = [row["public_key"] for row in state.execute(db.query("public_keys"))] if state else []
    if not os.path.lexists(path) and not used and can_be_made(path):
        message = (
            f"There is no key at {path} yet. The worker makes one at its start, "
            f"or run: ssh-keygen -t ed25519 -N '' -f {path}"
        )
        yield Finding("warning", "key", message)
        return
    public_key = SigningKey.load(path).public_key
    if used and public_key not in used:
        message = f"No worker has started with {path}. Restart the workers to sign with it."
        yield Finding("warning", "key", message)
    else:
        yield Finding("ok", "key", f"{path} is an Ed25519 key, {fingerprint(public_key)}.")
    if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        message = f"Other users have rights on {path}, and could sign. Run: chmod 600 {path}"
        yield Finding("warning", "key", message)
