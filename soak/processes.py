"""Provibr's commands as real processes, and waiting for them within the run's time bound."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from provibr.config import PREFIX, variable

_ROOT = Path(__file__).parent.parent


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, seconds: float) -> None:
        self._began = time.monotonic()
        self._seconds = seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def end(self) -> None:
        self._seconds = 0

    def sleep(self, seconds: float, waiting_for: str) -> None:
        if self.elapsed > self._seconds:
            raise OutOfTime(f"The time bound passed while waiting for {waiting_for}.")
        time.sleep(seconds)

    def wait(self, condition: Callable[[], object], what: str) -> None:
        while not condition():
            self.sleep(0.05, what)


class Process:
    """Its log goes through a pipe, which a limit on the size of files does not touch."""

    def __init__(self, settings: Mapping[str, object], *arguments: str) -> None:
        environment = {k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
        environment |= {variable(name): str(value) for name, value in settings.items()}
        self.lines: list[str] = []
        self.child = subprocess.Popen(
            [sys.executable, "-m", "provibr", *arguments],
            env=environment,
            cwd=_ROOT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            # Ctrl-C reaches only the soak, which then stops its children before their database.
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self.child.stdout
        with self.child.stdout as output:
            for line in output:
                self.lines.append(line)

    @property
    def has_ended(self) -> bool:
        return self.child.poll() is not None

    @property
    def is_up(self) -> bool:
        return any("Worker started" in line or "Serving" in line for line in self.lines)

    @property
    def is_building(self) -> bool:
        return bool(self.lines) and self.lines[-1].endswith(" started\n")

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()
        self._reader.join()
