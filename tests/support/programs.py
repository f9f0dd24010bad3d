"""Programs that Debian lacks. Only long tests use them; docs/design.md says how to get them."""

import os
import shutil
from pathlib import Path

import pytest

from provibr.resources import CHECKOUT


def from_conda_forge(package, program):
    """The program from var/programs/, or else from PATH."""
    folder = CHECKOUT / "var" / "programs" / package.replace("=", "-") / "bin"
    if found := shutil.which(program, path=f"{folder}:{os.environ['PATH']}"):
        return Path(found).resolve()
    pytest.skip(f"run: micromamba create -y -p {folder.parent} -c conda-forge {package}")
