"""Runs `provibr` in a real terminal."""

import io
import os
import re
import sys

import pexpect

UP, DOWN, ENTER = "\x1b[A", "\x1b[B", "\r"


def in_a_terminal(arguments, folder, **variables):
    inherited = {name: v for name, v in os.environ.items() if not name.startswith("PROVIBR_")}
    # Nothing here answers a request for the cursor's position.
    plain = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    return pexpect.spawn(
        sys.executable,
        ["-m", "provibr", *arguments],
        cwd=folder,
        env=inherited | plain | variables,
        encoding="utf-8",
        dimensions=(50, 200),
        timeout=90,
    )


def press(terminal, question, keys):
    """Waits until the question takes keys."""
    terminal.expect_exact(question)
    terminal.expect_exact("Stop for now")
    terminal.send(keys)


def by_enter(arguments):
    """Presses Enter at each question, and prints the text that stays on the screen."""
    variables = {name: v for name, v in os.environ.items() if name.startswith("PROVIBR_")}
    with in_a_terminal(arguments, ".", COLUMNS="100", **variables) as terminal:
        terminal.logfile_read = screen = io.StringIO()
        while terminal.expect_exact(["Stop for now", pexpect.EOF]) == 0:
            terminal.send(ENTER)
            terminal.expect_exact("\x1b[?2004l")
    # Each question is drawn between these two codes, and at last erased and drawn with its answer.
    text = re.sub(
        r"(?s)\x1b\[\?2004h(?:(?!\x1b\[\?2004l).)*\x1b\[J(?=[^\n]*\? )", "", screen.getvalue()
    )
    print(re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", text).strip())
