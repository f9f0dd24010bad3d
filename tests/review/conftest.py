import pytest

from tests.support import reviews
from tests.support.receivers import WEBHOOK_SECRET, receiving_webhooks


@pytest.fixture(scope="module")
def desk(make_module_site):
    """A running help desk, whose webhooks are in `desk.webhooks.received`."""
    with receiving_webhooks() as webhooks:
        url = f"http://127.0.0.1:{webhooks.server_port}/"
        site = make_module_site(
            reviews.SCHEMA, reviews.CATALOG, webhook_url=url, webhook_secret=WEBHOOK_SECRET
        )
        site.webhooks = webhooks
        yield site.start()


@pytest.fixture
def review(desk):
    return reviews.Review(desk)
