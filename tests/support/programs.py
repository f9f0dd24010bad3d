"""Finds the programs that tests run. docs/design.md says how to get those that Debian lacks."""

import os
import shutil
from pathlib import Path

from provibr.config.resources import CHECKOUT
from tests.support.shared import lacking


def require(program):
    """The program's path."""
    path = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin")
    if not path:
        lacking(f"{program} is not installed")
    return path


def from_conda_forge(package, program):
    """The program from var/programs/, or else from PATH."""
    folder = CHECKOUT / "var" / "programs" / package.replace("=", "-") / "bin"
    found = shutil.which(program, path=f"{folder}:{os.environ['PATH']}")
    if not found:
        lacking(f"run: micromamba create -y -p {folder.parent} -c conda-forge {package}")
    return Path(found).resolve()
