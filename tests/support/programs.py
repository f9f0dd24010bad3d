"""Finds the programs that tests run. docs/design.md says how to get those that Debian lacks."""

import os
import shutil
import subprocess
from pathlib import Path

from provibr.config.resources import CHECKOUT
from provibr.db.embedded import Cluster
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


def server_of(version):
    """A cluster of that version of PostgreSQL, not yet started."""
    program = from_conda_forge(f"postgresql={version}", "postgres")
    if f" {version}." not in subprocess.check_output([program, "--version"], text=True):
        lacking(f"PostgreSQL {version} is not installed")
    return Cluster(program.parent, fsync="off")
