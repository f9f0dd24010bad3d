from contextlib import closing

import pytest

from tests.support.receivers import Mailbox, receiving_webhooks


@pytest.fixture
def mailbox():
    with closing(Mailbox()) as mailbox:
        yield mailbox


@pytest.fixture
def receiver():
    with receiving_webhooks() as server:
        yield server
