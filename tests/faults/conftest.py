import pytest

from provibr.db import connect
from provibr.db.embedded import Cluster
from provibr.state.migrate import migrate
from tests.support.faults import QUICK


@pytest.fixture
def site(make_site):
    return make_site(**QUICK)


@pytest.fixture
def own_cluster():
    """A migrated cluster that the test may stop or copy."""
    with Cluster(fsync="off") as cluster:
        with connect(cluster.url(), "") as connection:
            migrate(connection)
        yield cluster
