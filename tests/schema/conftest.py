"""The guards read Postgres's own query trees, which change with each version."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.drafting import Host
from tests.support.programs import server_of

_EMPTIED = """
DROP SCHEMA IF EXISTS public, acme, extensions CASCADE;
CREATE SCHEMA public;
GRANT USAGE ON SCHEMA public TO PUBLIC;
ALTER DATABASE postgres RESET ALL"""


@pytest.fixture(scope="session")
def cluster_of():
    with ExitStack() as started:
        yield cache(lambda version: started.enter_context(server_of(version)))


# The installed one is Debian's, which is 15.
@pytest.fixture(
    params=["installed", *(pytest.param(n, marks=pytest.mark.long) for n in (14, 16, 17, 18))]
)
def host(request, cluster_of):
    if request.param == "installed":
        return Host(request.getfixturevalue("database"))
    (host := Host(cluster_of(request.param).url())).execute(_EMPTIED)
    return host
