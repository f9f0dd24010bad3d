"""Provibr's own commands, run as child processes just as a deployment would run them."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from provibr.config.resources import CHECKOUT
from provibr.config.variables import PREFIX, variable
from provibr.errors import ProvibrError

_SECONDS_TO_STOP = 5


class Child:
    """Has only the given settings: the user's own may point at a real deployment."""

    def __init__(self, settings: Mapping[str, object], *arguments: str) -> None:
        self.command = f"provibr {arguments[0]}"
        environment = {k: v for k, v in os.environ.items() if not k.upper().startswith(PREFIX)}
        environment |= {variable(name): str(value) for name, value in settings.items()}
        if CHECKOUT:
            paths = [str(CHECKOUT), environment.get("PYTHONPATH")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self._process = subprocess.Popen(
            # -P keeps the files of the working directory from being taken for modules.
            [sys.executable, "-P", "-m", "provibr", *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            # Ctrl-C reaches only the demo, which then stops its children before their database.
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.terminate()
        try:
            self._process.wait(_SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def finish(self) -> None:
        if self._process.wait():
            raise self._ended()

    def require_running(self) -> None:
        if self._process.poll() is not None:
            raise self._ended()

    def _ended(self) -> ProvibrError:
        return ProvibrError(
            f"The demo stopped because `{self.command}` ended with status "
            f"{self._process.returncode}. Its own message, if it had one, is above."
        )
