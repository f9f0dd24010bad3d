"""docs/tutorial.md, run as it is typed. Its `console` blocks hold commands and their output."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
SEPARATOR = "-- next command --"
# The page shows `echo $?`, so marking the end of a command must not change its status.
MARK = f'mark() {{ local status=$?; echo "{SEPARATOR}"; return $status; }}'
PRESS_ENTER = (
    f'import sys; sys.path.append("{DOCS.parent}"); '
    'from tests.support.terminal import by_enter; by_enter(["decide"])'
)


def blocks(language):
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    return re.findall(f"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def steps():
    """Each command, with the output that the page shows under it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks("console")), re.MULTILINE)


def matches(shown, printed):
    """An ellipsis stands for any text within a line. Spaces at the end of a line do not show."""
    pattern = ".+".join(map(re.escape, shown.split("…")))
    return re.fullmatch(pattern, re.sub(" +\n", "\n", printed))


def run_in_one_shell(commands, folder, cluster):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PROVIBR_", "PG"))}
    path = [str(Path(sys.executable).parent), str(cluster.binaries), os.environ["PATH"]]
    server = {"PGHOST": str(cluster.directory), "PGPORT": "5432", "PGUSER": "postgres"}
    result = subprocess.run(
        ["bash", "-c", "\n".join([MARK, *(f"{command}\nmark" for command in commands)])],
        cwd=folder,
        env=inherited | server | {"PATH": os.pathsep.join(path), "COLUMNS": "100"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return result.stdout.split(f"{SEPARATOR}\n")[:-1]


@pytest.mark.long
def test_the_tutorial_prints_what_it_shows(cluster, require, tmp_path):
    require("unzip")
    shutil.copytree(DOCS / "examples", tmp_path / "docs" / "examples")
    commands = [command for command, _ in steps()]
    deciding = commands.index("provibr decide")
    commands[deciding] = f"python -c '{PRESS_ENTER}'; cp catalog.toml '{tmp_path}/decided.toml'"

    outputs = run_in_one_shell(commands, tmp_path, cluster)

    for (command, shown), printed in zip(steps(), outputs, strict=True):
        assert matches(shown, printed), f"$ {command}\n{printed}\nThe page shows:\n{shown}"
    decided = (tmp_path / "decided.toml").read_text(encoding="utf-8")
    assert [excerpt for excerpt in blocks("toml") if excerpt not in decided] == []


def test_only_the_installation_is_not_run():
    (installation,) = blocks("sh")
    assert installation.endswith("pip install .\n")
