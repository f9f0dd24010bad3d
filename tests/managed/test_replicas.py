"""Several servers behind one PROVIBR_SOURCE_URL. A snapshot lives on one of them."""

import itertools
import selectors
import socket
import socketserver
import threading
from contextlib import suppress

import psycopg
import pytest

from provibr.db.embedded import Cluster
from tests.soak.deployment import replica_of
from tests.support import shop


@pytest.fixture(scope="module")
def servers():
    with Cluster(fsync="off") as primary:
        with psycopg.connect(primary.url()) as connection:
            connection.execute(shop.SCHEMA)
        with replica_of(primary) as replica:
            yield primary, replica


@pytest.fixture
def balancer(servers):
    """The URL of a proxy that gives connections to the servers in turn."""
    turns = itertools.cycle(servers)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as server, selectors.DefaultSelector() as ends:
                server.connect(str(next(turns).directory / ".s.PGSQL.5432"))
                ends.register(server, selectors.EVENT_READ, self.request)
                ends.register(self.request, selectors.EVENT_READ, server)
                with suppress(OSError):
                    while data := (end := ends.select()[0][0]).fileobj.recv(65536):
                        end.data.sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.05]).start()
        yield f"postgresql://postgres@127.0.0.1:{proxy.server_address[1]}/postgres"
        proxy.shutdown()


def assert_built_at_the_first_attempt(site, times):
    for _ in range(times):
        row = site.build()
        assert (row["state"], row["attempt"]) == ("ready", 1), row["reason"]
        assert [section["rows"] for section in row["contents"]["sections"]] == [1, 1, 5]


@pytest.mark.long
def test_an_export_stays_on_one_of_several_hosts(make_site, servers):
    hosts = ",".join(str(server.directory) for server in servers)
    url = f"host={hosts} user=postgres dbname=postgres load_balance_hosts=random"
    assert_built_at_the_first_attempt(make_site(None, source_url=url), 7)


@pytest.mark.long
def test_behind_a_load_balancer_it_reads_with_the_connections_that_agree(make_site, balancer):
    assert_built_at_the_first_attempt(make_site(None, source_url=balancer), 3)
