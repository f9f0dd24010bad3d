import pytest

from tests.support.sources import payments_handler


@pytest.fixture
def handler():
    with payments_handler() as server:
        yield server
