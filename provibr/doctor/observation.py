"""An observation, and how a check that breaks becomes one."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import psycopg

from provibr.errors import APPLY_GRANTS, ProvibrError


@dataclass(frozen=True)
class Observation:
    level: Literal["ok", "note", "warning", "error"]
    check: str
    message: str


@contextmanager
def guarded(check: str) -> Iterator[list[Observation]]:
    """Gives a list that holds an error afterwards if the block failed."""
    failures: list[Observation] = []
    try:
        yield failures
    except ProvibrError as error:
        failures.append(Observation("error", check, str(error)))
    except psycopg.Error as error:
        is_refusal = isinstance(error, psycopg.errors.InsufficientPrivilege)
        remedy = APPLY_GRANTS if is_refusal else "Check the database and its log, then try again."
        said = str(error).partition("\n")[0].rstrip(".")
        failures.append(Observation("error", check, f"The database said: {said}. {remedy}"))
    except OSError as error:
        message = f"{error.filename}: {error.strerror}. Check its path, mount and permissions."
        failures.append(Observation("error", check, message))
    except Exception as error:
        # The other checks may still find the cause. The error's own text may quote a secret.
        message = f"This check broke off ({type(error).__name__}). Report it as a bug in Provibr."
        failures.append(Observation("error", check, message))


def reported(check: str, observations: Iterable[Observation]) -> Generator[Observation, None, bool]:
    """Passes the observations on, and returns whether none was an error."""
    found = []
    with guarded(check) as failures:
        for observation in observations:
            found.append(observation)
    yield from found + failures
    return all(observation.level != "error" for observation in found + failures)


def some_of(names: list[str], shown: int = 5) -> str:
    more = f" and {len(names) - shown} more" if names[shown:] else ""
    return ", ".join(names[:shown]) + more
