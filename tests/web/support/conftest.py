import pytest

from tests.support.desk import Desk
from tests.support.roles import grant_roles, url_of


@pytest.fixture(scope="module")
def desk(make_module_site):
    """Web has only the rights that `provibr grants` gives it."""
    site = make_module_site(row_cap=4, daily_limit=3)
    site.worker = site.spawn("worker")
    site.start_web(database_url=url_of(site, grant_roles(site)["web"]))
    site.worker.wait_for_log("Worker started")
    return Desk(site)
