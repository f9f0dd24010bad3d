"""The sample databases beside the checkout."""

import subprocess
import sys

import pytest

from benchmarks.adoption import DATABASES


def load_shared(cluster, name, url):
    if not DATABASES.is_dir():
        pytest.skip("the sample databases are not in ../shared")
    script = subprocess.check_output([sys.executable, DATABASES / "sql", name])
    psql = [cluster.binaries / "psql", "-qX", "-v", "ON_ERROR_STOP=1", url]
    subprocess.run(psql, input=script, check=True, stdout=subprocess.DEVNULL)
