"""Forks processes for a worker, and ends them with it.

A process that has threads or connections cannot fork safely. So the worker first makes an idle copy
of itself, and that copy forks. What they have imported is shared, in memory too.
"""

import gc
import logging
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe

from provibr.errors import describe_unexpected

log = logging.getLogger(__name__)

_ANSWER_SECONDS = 10
_MOST_CHANNELS = 16

Channel = Connection
Fork = Callable[[int], list[Channel]]


@contextmanager
def forking(serve: Callable[[list[Channel]], None]) -> Iterator[Fork]:
    """Yields a function that starts a process with so many channels to it, or raises OSError.

    That process runs `serve` with the other ends, which must return once they are closed.
    """
    ours, theirs = socket.socketpair()
    # A collection would otherwise copy every page that holds an imported object.
    gc.freeze()
    if not (pid := os.fork()):
        ours.close()
        _run_and_exit(partial(_fork_on_request, theirs, serve))
    theirs.close()
    ours.settimeout(_ANSWER_SECONDS)
    try:
        with ours:
            yield partial(_request, ours)
    finally:
        os.waitpid(pid, 0)


def _request(requests: socket.socket, channels: int) -> list[Channel]:
    pipes = [Pipe() for _ in range(channels)]
    with ExitStack() as theirs:
        socket.send_fds(requests, [b"."], [theirs.enter_context(end).fileno() for _, end in pipes])
        if requests.recv(1) != b"+":
            raise ChildProcessError
    return [end for end, _ in pipes]


def _fork_on_request(requests: socket.socket, serve: Callable[[list[Channel]], None]) -> None:
    # Ctrl-C and systemd signal every process, but it is the worker that hands exports back.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD):
        signal.signal(number, signal.SIG_IGN)
    with suppress(ConnectionError):
        while files := socket.recv_fds(requests, 1, _MOST_CHANNELS)[1]:
            channels = [Channel(file) for file in files]
            try:
                if not os.fork():
                    requests.close()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _run_and_exit(partial(serve, channels))
            except OSError:
                requests.send(b"-")
            else:
                requests.send(b"+")
            for channel in channels:
                channel.close()
    # With SIGCHLD ignored, this ends when the last child has.
    with suppress(ChildProcessError):
        os.wait()


def _run_and_exit(work: Callable[[], None]) -> None:
    try:
        work()
    except Exception as error:
        log.error("A process of the worker met %s", describe_unexpected(error))
    finally:
        os._exit(0)
