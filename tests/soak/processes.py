"""Real processes, and waiting for them within the run's time bound."""

import os
import random
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from provibr.config.variables import PREFIX, variable
from tests.support.fork_server import Fork, ForkServer

ROOT = Path(__file__).parents[2]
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
    def __init__(self, seconds: float, within: "Clock | None" = None) -> None:
        self._began = time.monotonic()
        self._within = within
        self._seconds = seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    @property
    def is_over(self) -> bool:
        return self.elapsed > self._seconds or bool(self._within and self._within.is_over)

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

    def __init__(
        self, command: list[str], settings: Mapping[str, object], forks: ForkServer | None
    ) -> None:
        """With `forks`, the command is one of Provibr's, and its start costs no imports."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith(PREFIX)}
        environment |= {variable(name): str(value) for name, value in settings.items()}
        self.lines: list[str] = []
        self.lines_seen = 0
        self.is_up = self.was_stopped = False
        self._asking = threading.Lock()
        output, log = os.pipe()
        with os.fdopen(log, "w") as file:
            options: dict[str, Any] = {
                "env": environment, "cwd": ROOT, "stdout": file, "stderr": file,
            }  # fmt: skip
            self._child = (
                Fork(command, forks, **options)
                if forks
                # Ctrl-C reaches only the soak, which then stops its children in order.
                else subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, start_new_session=True, **options
                )
            )
        self._reader = threading.Thread(target=self._read, args=[output], daemon=True)
        self._reader.start()

    def _read(self, descriptor: int) -> None:
        with os.fdopen(descriptor) as output:
            for line in output:
                self.lines.append(line)
                self.is_up = self.is_up or any(words in line for words in _IS_UP)

    @property
    def status(self) -> int | None:
        with self._asking:
            return self._child.poll()

    @property
    def has_ended(self) -> bool:
        return self.status is not None

    def family(self) -> list[psutil.Process]:
        """Itself, and then the processes that it has started."""
        with suppress(psutil.NoSuchProcess):
            if not self.has_ended:
                return [own := psutil.Process(self._child.pid), *own.children(recursive=True)]
        return []

    def send_signal(self, number: int) -> None:
        with self._asking:
            self._child.send_signal(number)

    def kill(self) -> None:
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        with self._asking:
            self._child.wait()
        self._reader.join()


class Service:
    """A process that is started again after a fault, as a supervisor would."""

    def __init__(
        self,
        name: str,
        command: list[str],
        settings: Mapping[str, object] | None = None,
        forks: ForkServer | None = None,
    ) -> None:
        self.name = name
        self._command = command
        self.settings = settings or {}
        self._forks = forks
        self.history: list[Process] = []

    @property
    def process(self) -> Process:
        return self.history[-1]

    @property
    def log(self) -> str:
        return "".join(line for process in self.history for line in process.lines)

    def news(self) -> str:
        """What it has logged since the last time."""
        news = ""
        for process in self.history:
            lines = process.lines[process.lines_seen :]
            process.lines_seen += len(lines)
            news += "".join(lines)
        return news

    def start(self, clock: Clock) -> None:
        """Tries again and again: a process that is started during an outage exits."""
        while True:
            self.history.append(Process(self._command, self.settings, self._forks))
            clock.wait(lambda: self.process.is_up or self.process.has_ended, self.name)
            if self.process.is_up:
                return
            clock.sleep(0.5, f"{self.name}, which said: {''.join(self.process.lines[-3:])}")

    def stop(self, clock: Clock, signal_number: int) -> None:
        self.process.was_stopped = not self.process.has_ended
        self.process.send_signal(signal_number)
        clock.wait(lambda: self.process.has_ended, f"{self.name} to stop")

    def run(self, clock: Clock, *arguments: str) -> int | None:
        """To its end. Returns the exit status."""
        process = Process([*self._command, *arguments], self.settings, self._forks)
        process.was_stopped = True
        self.history.append(process)
        clock.wait(lambda: process.has_ended, f"{self.name} to end")
        return process.status

    def close(self) -> None:
        for process in self.history:
            process.kill()
