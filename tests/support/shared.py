"""The sample databases beside the checkout."""

import os
import subprocess
import sys

import pytest

from provibr.config.resources import CHECKOUT


def lacking(reason):
    """CI has every program and sample, so there an absence is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_databases():
    folder = CHECKOUT.parent / "shared" / "databases"
    if not folder.is_dir():
        lacking("the sample databases are not in ../shared")
    return folder


def load_shared(cluster, name, url):
    script = subprocess.check_output([sys.executable, shared_databases() / "sql", name])
    psql = [cluster.binaries / "psql", "-qX", "-v", "ON_ERROR_STOP=1", url]
    subprocess.run(psql, input=script, check=True, stdout=subprocess.DEVNULL)
