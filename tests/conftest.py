import itertools
import os
import shutil
from contextlib import closing
from unittest import mock

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from psycopg.conninfo import conninfo_to_dict

from provibr.db import connect
from provibr.db.embedded import Cluster
from provibr.state.migrate import migrate
from tests.support import shop as sample
from tests.support import stores
from tests.support.drafting import Host
from tests.support.fork_server import ForkServer
from tests.support.programs import require
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=10)

# The tests start hundreds of processes, and each would compile all that it imports.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# No S3 client of a test may find a cloud or its credentials. The fixture `s3` gives the rest.
for name in [name for name in os.environ if name.startswith("AWS_")]:
    del os.environ[name]
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["AWS_CONFIG_FILE"] = os.environ["AWS_SHARED_CREDENTIALS_FILE"] = os.devnull

_names = (f"test_{number}" for number in itertools.count())


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests that cannot be quick")


def pytest_configure(config):
    settings.load_profile("seeded" if config.getoption("--long") else "quick")


def pytest_collection_modifyitems(config, items):
    long = [item for item in items if item.get_closest_marker("long")]
    quick = [item for item in items if not item.get_closest_marker("long")]
    if config.getoption("--long"):
        # Started late, a long test would keep the whole run waiting.
        items[:] = long + quick
    else:
        config.hook.pytest_deselected(items=long)
        items[:] = quick


def _memory_disk():
    """Most tests copy a database, which is far cheaper in memory."""
    folder = "/dev/shm"
    return folder if os.access(folder, os.W_OK) and shutil.disk_usage(folder).free > 2**33 else None


@pytest.fixture(scope="session")
def cluster():
    with mock.patch("tempfile.tempdir", _memory_disk()):
        cluster = Cluster(fsync="off", full_page_writes="off")
    with cluster:
        with connect(cluster.create_database("migrated"), "") as connection:
            migrate(connection)
        yield cluster


@pytest.fixture(scope="session")
def new_database(cluster):
    """Makes a database and returns its URL. The argument is CREATE DATABASE's options."""
    with psycopg.connect(cluster.url(), autocommit=True) as admin:
        # From version 15, a new database is otherwise copied through the log.
        strategy = "STRATEGY FILE_COPY" if admin.info.server_version >= 150000 else ""

        def create(options=""):
            admin.execute(f"CREATE DATABASE {(name := next(_names))} {options} {strategy}")
            return cluster.url(name)

        def drop(url):
            """Kept, they would come to gigabytes, and autovacuum would visit each once a minute."""
            admin.execute(f"DROP DATABASE IF EXISTS {conninfo_to_dict(url)['dbname']} WITH (FORCE)")

        create.drop = drop
        yield create


@pytest.fixture
def database(new_database):
    """The URL of an empty database."""
    yield (url := new_database())
    new_database.drop(url)


@pytest.fixture
def host(database):
    return Host(database)


@pytest.fixture(scope="session")
def fork_server():
    with closing(ForkServer()) as server:
        yield server


def _site_factory(new_database, fork_server, tmp_path_factory):
    sites, databases = [], []

    def make(schema=sample.SCHEMA, catalog=sample.CATALOG, **settings):
        """A migrated deployment with no process running. Keywords are settings: row_cap=3."""
        if not (url := settings.pop("database_url", None)):
            databases.append(url := new_database("TEMPLATE migrated"))
        if schema:
            with psycopg.connect(settings.get("source_url", url)) as connection:
                connection.execute(schema)
        sites.append(Site(url, tmp_path_factory.mktemp("site"), catalog, fork_server, **settings))
        return sites[-1]

    yield make
    for site in sites:
        site.close()
    for url in databases:
        new_database.drop(url)
    # The tick mends much, and would hide a crash from the test.
    for site in sites:
        if not site.expects_crashes:
            site.assert_no_stack_logged()


make_site = pytest.fixture(_site_factory, name="make_site")
make_module_site = pytest.fixture(_site_factory, name="make_module_site", scope="module")


@pytest.fixture
def site(make_site):
    """The sample shop, with no process running."""
    return make_site()


@pytest.fixture
def running(site):
    """The sample shop with a worker and a web process."""
    return site.start()


@pytest.fixture(scope="session")
def moto():
    with stores.moto() as server:
        yield server


@pytest.fixture(scope="session")
def seaweedfs(tmp_path_factory):
    with stores.seaweedfs(tmp_path_factory.mktemp("seaweedfs")) as server:
        yield server


@pytest.fixture
def s3(request, monkeypatch):
    """An S3 server, which the AWS_ variables lead to. It is moto, unless a parameter names one."""
    server = request.getfixturevalue(getattr(request, "param", "moto"))
    return server.selected(monkeypatch)


@pytest.fixture(params=["directory", "postgres", "moto", stores.SEAWEEDFS])
def in_store(request, monkeypatch):
    """The settings of an empty store that encrypts, for each kind of store."""
    if request.param in ("directory", "postgres"):
        store = "postgres" if request.param == "postgres" else None
    else:
        store = request.getfixturevalue(request.param).selected(monkeypatch).new_url()
    return {"store": store, "storage_key": stores.KEY}


@pytest.fixture(scope="session", name="require")
def _require():
    return require


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # The same engine at half the cost: the full program builds a window for every context.
    chromium = shutil.which("chromium-headless-shell") or require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    with browser.new_context(locale="en-GB", timezone_id="UTC") as context:
        context.set_default_timeout(30_000)
        yield context.new_page()
