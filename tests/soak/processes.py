"""Real processes, and waiting for them within the run's time bound."""

import os
import random
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from provibr.config.variables import PREFIX, variable

_ROOT = Path(__file__).parents[2]
PROVIBR = [sys.executable, "-m", "provibr"]
_IS_UP = ("Worker started", "Serving", "process up")
# Below the ports that systems give to outgoing connections, which could take one during a restart.
_PORTS = iter(random.sample(range(20_000, 32_000), 1000))


def free_port() -> int:
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_PORTS))):
            return port


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, seconds: float) -> None:
        self._began = time.monotonic()
        self._seconds = seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def is_over(self) -> bool:
        return self.elapsed > self._seconds

    def end(self) -> None:
        self._seconds = 0

    def sleep(self, seconds: float, waiting_for: str) -> None:
        if self.is_over:
            raise OutOfTime(f"The time bound passed while waiting for {waiting_for}.")
        time.sleep(seconds)

    def wait(self, condition: Callable[[], object], what: str) -> None:
        while not condition():
            self.sleep(0.05, what)


class Process:
    """Its log goes through a pipe, which a limit on the size of files does not touch."""

    def __init__(self, command: list[str], settings: Mapping[str, object]) -> None:
        environment = {k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
        environment |= {variable(name): str(value) for name, value in settings.items()}
        self.lines: list[str] = []
        self.is_up = self.was_stopped = False
        self.child = subprocess.Popen(
            command,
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
                self.is_up = self.is_up or any(words in line for words in _IS_UP)

    @property
    def has_ended(self) -> bool:
        return self.child.poll() is not None

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()
        self._reader.join()


class Service:
    """A process that is started again after a fault, as a supervisor would."""

    def __init__(
        self, name: str, command: list[str], settings: Mapping[str, object] | None = None
    ) -> None:
        self.name = name
        self._command = command
        self._settings = settings or {}
        self.history: list[Process] = []

    @property
    def process(self) -> Process:
        return self.history[-1]

    @property
    def log(self) -> str:
        return "".join(line for process in self.history for line in process.lines)

    def start(self, clock: Clock) -> None:
        """Tries again and again: a process that is started during an outage exits."""
        while True:
            self.history.append(Process(self._command, self._settings))
            clock.wait(lambda: self.process.is_up or self.process.has_ended, self.name)
            if self.process.is_up:
                return
            clock.sleep(0.5, f"{self.name}, which said: {''.join(self.process.lines[-3:])}")

    def restart(self, clock: Clock, signal_number: int) -> None:
        self.process.was_stopped = not self.process.has_ended
        self.process.child.send_signal(signal_number)
        clock.wait(lambda: self.process.has_ended, f"{self.name} to stop")
        self.start(clock)

    def close(self) -> None:
        for process in self.history:
            process.kill()
