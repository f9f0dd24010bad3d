"""Starts `provibr` commands by forking a process that has done the imports already.

Importing and compiling templates are most of what a short command costs. A forked command is still
a real process, with its own pid, environment, directory, output, signals and exit status.
"""

import gc
import os
import pkgutil
import runpy
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection, Pipe


def _read_at_start(environment):
    """The variables that Python or a library may have read before the fork."""
    later = ("AWS_", "PROVIBR_", "PYTEST_")
    return {name: value for name, value in environment.items() if not name.startswith(later)}


class ForkServer:
    def __init__(self):
        self._environment = _read_at_start(os.environ)
        self._requests, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                env=self._environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    def can_start(self, env, cwd):
        """False if a new interpreter would start differently, or find another `provibr`."""
        return _read_at_start(env) == self._environment and not (cwd / "provibr").exists()

    def start(self, arguments, env, cwd, stdout, stderr):
        """The channel on which the command's pid and then its exit status arrive."""
        ours, theirs = Pipe()
        with theirs:
            files = [theirs.fileno(), stdout.fileno(), stderr.fileno()]
            socket.send_fds(self._requests, [b"."], files)
        ours.send((arguments, env, str(cwd)))
        return ours

    def close(self):
        self._requests.close()
        self._server.wait()


class Fork:
    """A forked command, with the part of Popen's interface that the tests use."""

    def __init__(self, arguments, server, **options):
        self.args = arguments
        self.returncode = None
        self._channel = server.start(arguments, **options)
        self.pid = self._channel.recv()

    def poll(self, timeout=0):
        if self.returncode is None and self._channel.poll(timeout):
            with self._channel:
                self.returncode = self._channel.recv()
        return self.returncode

    def wait(self, timeout=None):
        if self.poll(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, signal_number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal_number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _import_all(name):
    for module in pkgutil.iter_modules(getattr(import_module(name), "__path__", [])):
        if module.name not in ("__main__", "demo"):
            _import_all(f"{name}.{module.name}")


def _compile_templates():
    from provibr.config.settings import LANGUAGES, Settings
    from provibr.render import Renderer

    renderer = Renderer(Settings())
    for language in LANGUAGES:
        environment = renderer._environment(language)
        environment.filters["size"](1000)
    for name in environment.list_templates(("html", "txt")):
        if not name.startswith(("provibr/", "static/")):
            environment.get_template(name)


def _fork_per_request(requests):
    """Returns only in a child, with the files that the request brought."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with requests:
        while files := socket.recv_fds(requests, 1, 3)[1]:
            if not os.fork():
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return files
            for file in files:
                os.close(file)
    sys.exit()


def _fork_and_report(channel):
    """Returns only in the command. Its parent stays, because only a parent learns the status."""
    if not (pid := os.fork()):
        return
    try:
        channel.send(pid)
        channel.send(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    finally:
        os._exit(0)


def _serve(requests):
    gc.disable()
    _import_all("provibr")
    import_module("rich.progress")
    _compile_templates()
    # A collection in a child would otherwise copy every page that holds an imported object.
    gc.freeze()
    gc.enable()

    reports, stdout, stderr = _fork_per_request(requests)
    with Connection(reports) as channel:
        arguments, environment, directory = channel.recv()
        _fork_and_report(channel)
    for file, standard in ((stdout, 1), (stderr, 2)):
        os.dup2(file, standard)
        os.close(file)
    os.chdir(directory)
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module("provibr", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
