"""The usual soft limit of 1,024 open files is too few for a busy process."""

import resource
from contextlib import suppress


def allow_more_open_files() -> None:
    with suppress(ValueError, OSError):
        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
