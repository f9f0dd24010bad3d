"""Private folders for XlsxWriter's temporary files, which have names and hold exported values.

A folder is locked while it is in use. The lock ends with its process, however that ends, so a sweep
needs no record to tell which folders were left behind.
"""

import errno
import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xlsxwriter.exceptions import FileCreateError

from provibr.config.open_files import allow_more_open_files
from provibr.errors import ExportFailure, SettingsError

_PREFIX = "provibr-workbook-"
# A new folder is empty for the moment before it is locked.
_NEW_SECONDS = 60


@contextmanager
def scratch_folder() -> Iterator[str]:
    try:
        temporary = tempfile.TemporaryDirectory(prefix=_PREFIX)
        # In this order, so that it stays locked until it is gone.
        with _locked(temporary.name, fcntl.LOCK_EX), temporary as folder:
            yield folder
    except (OSError, FileCreateError) as error:
        code = (error if isinstance(error, OSError) else error.args[0]).errno or errno.EIO
        is_full = code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        raise ExportFailure(
            "disk_full" if is_full else "directory",
            "The worker cannot write the workbook in its temporary directory "
            f"({os.strerror(code)}). Set TMPDIR to a writable one that has room.",
            transient=not is_full,
        ) from None


def prepare_for_workbooks() -> None:
    """Keeps a worker from starting that would fail every export."""
    allow_more_open_files()
    try:
        with scratch_folder():
            pass
    except ExportFailure as failure:
        raise SettingsError(str(failure)) from None


def sweep_scratch_folders() -> tuple[list[str], list[str]]:
    """Deletes those that killed workers left. Returns what was done, and the problems."""
    done, problems = [], []
    for folder in _scratch_folders():
        try:
            status = folder.lstat()
            is_ours = os.geteuid() in (0, status.st_uid) and not folder.is_symlink()
            if is_ours and (any(folder.iterdir()) or time.time() - status.st_mtime > _NEW_SECONDS):
                with _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    shutil.rmtree(folder)
                done.append(f"temporary files {folder} deleted")
        except (BlockingIOError, FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            problems.append(f"Cannot delete {folder} ({error.strerror}). Check its permissions.")
    return done, problems


def _scratch_folders() -> list[Path]:
    # A process that has no temporary directory has left nothing in one.
    with suppress(FileNotFoundError):
        return list(Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"))
    return []


@contextmanager
def _locked(folder: str | Path, operation: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)
