import pytest

from tests.support.faults import QUICK


@pytest.fixture
def site(make_site):
    return make_site(**QUICK)
