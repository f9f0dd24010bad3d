"""A deployment with a small and a large account, and someone who may export both."""

import uuid

import pytest

from tests.support import shop
from tests.support.faults import LARGE_USER, QUICK


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(shop.SCHEMA + LARGE_USER, **QUICK, daily_limit=1).start()


@pytest.fixture
def owner(site):
    return site.sign_in(str(uuid.uuid4()), ["user:1", "user:3"])
