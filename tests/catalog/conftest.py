import pytest

from tests.support.drafting import Host


@pytest.fixture
def host(database):
    return Host(database)
