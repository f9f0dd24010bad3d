import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def soak(*arguments):
    command = [sys.executable, "-m", "soak", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.long
def test_a_short_soak_finds_no_breach():
    # This seed kills a worker, fills its disk, changes a file and restarts Postgres.
    run = soak("--seed", "7", "--exports", "36", "--faults", "9", "--seconds", "160")
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Requests: 36 " in run.stdout
    assert "Attempts repeated: 0" not in run.stdout
