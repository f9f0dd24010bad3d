import uuid

import pytest

from tests.support.stub_host import stub_host


@pytest.fixture(scope="module")
def host():
    """On another origin of the same site."""
    with stub_host() as server:
        yield server


@pytest.fixture
def address():
    return f"{uuid.uuid4().hex[:8]}@example.com"
