"""Prints each breach once, as soon as it is found."""

import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from tests.soak.processes import Clock, OutOfTime

_PRINTED = 200


class Breaches:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self.found: set[str] = set()

    def report(self, sentences: Iterable[str]) -> None:
        for sentence in sentences:
            with self._lock:
                if sentence not in self.found and len(self.found) < _PRINTED:
                    click.echo(f"BREACH at {self._clock.elapsed:.0f} s: {sentence}")
                self.found.add(sentence)

    @contextmanager
    def surviving(self, part: str) -> Iterator[None]:
        """A part that breaks must not cost a long run its audit and its figures."""
        try:
            yield
        except OutOfTime as error:
            self.report([f"{part}: {error}"])
        except Exception:
            self.report([f"{part} broke off:\n{traceback.format_exc()}"])
