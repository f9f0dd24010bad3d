"""Provibr as a sub-application of an aiohttp host."""

import hashlib
import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support import shop
from tests.support.faults import LARGE_USER
from tests.support.hosts import download_from_the_drawer, start_host
from tests.support.site import Client, free_port
from tests.support.tls import self_signed

MOUNTING_HOST = Path(__file__).parent / "mounted"

# The same, with more of a host around it.
LARGER_HOST = """
import host
from aiohttp import web

@host.routes.post("/upload")
async def upload(request):
    return web.Response(text=str(len(await request.read())))

@web.middleware
async def read_first(request, handler):
    if how := request.headers.get("X-Read-First"):
        await getattr(request, how)()
    return await handler(request)

app = host.create_host()
app.middlewares.append(read_first)
host.run(app)
"""

TLS_HOST = """
import os, ssl, sys
import host
from aiohttp import web

tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
tls.load_cert_chain(*sys.argv[1:])
host.sessions["large"] = {"id": 3, "email": None}
port = int(os.environ["PORT"])
web.run_app(host.create_host(), host="127.0.0.1", port=port, ssl_context=tls)
"""


def mount(site, *arguments):
    port = free_port()
    site.host = start_host(site, [sys.executable, *arguments], port, cwd=MOUNTING_HOST)
    site.origin = f"http://127.0.0.1:{port}"
    site.start_worker()
    return site


@pytest.fixture(scope="module")
def mounted(make_module_site):
    return mount(make_module_site(daily_limit=100), "-c", LARGER_HOST)


def logged_in(site):
    client = Client(site.origin)
    client.post("/login")
    client.base += "/privacy"
    return client


@pytest.mark.long
def test_from_the_hosts_page_to_the_file_and_a_prompt_stop(site, page):
    mount(site, "host.py")
    page.goto(site.origin)
    page.get_by_role("button", name="Log in").click()
    assert download_from_the_drawer(page, site).rows("profile")[0]["name"] == "Owner"
    # With the drawer's stream open, aiohttp alone would wait for two minutes.
    assert site.host.stop() == 0
    site.host.assert_no_stack_logged()


def test_events_and_links_carry_the_prefix(mounted):
    person = logged_in(mounted)
    with person.get("/events", stream=True) as stream:
        assert stream.headers["Content-Type"] == "text/event-stream"
        export = person.ready()
        link = urlsplit(export["download_url"]).path
        assert link.startswith(f"/privacy/exports/{export['id']}/download/")
        assert any(f'action="{link}"'.encode() in line for line in stream.iter_lines(1))
    assert len(person.download(export).content) == export["size"]
    assert person.download(export).status_code == 410

    with socket.create_connection(("127.0.0.1", urlsplit(mounted.origin).port)) as garbled:
        garbled.sendall(f"GET {link} HTTP/9.x\r\n\r\n".encode())
        assert b" 400 " in garbled.recv(100)
    assert link.split("/")[-1] not in mounted.logs()


def test_only_the_hosts_function_signs_anyone_in(mounted):
    assert Client(mounted.origin).get("/privacy/api/exports").status_code == 401
    mounted.url = f"{mounted.origin}/privacy"
    assert mounted.sign_in().get("/api/exports").status_code == 401


@pytest.mark.parametrize("read_first", ["", "read"])
def test_the_body_limit_is_provibrs_own(mounted, read_first):
    person, large = logged_in(mounted), b" " * 70_000
    person.headers["X-Read-First"] = read_first
    for body in (large, iter([large])):
        assert person.post("/api/exports", data=body).status_code == 413
    assert person.post(f"{mounted.origin}/upload", data=large).text == "70000"


@pytest.mark.parametrize("read_first", ["read", "post"])
def test_a_hosts_middleware_may_read_the_body_first(mounted, read_first):
    person = logged_in(mounted)
    person.headers["X-Read-First"] = read_first
    assert person.post("/exports", data={"subject": "user:1"}).status_code == 200
    assert person.ready()["state"] == "ready"


def test_the_hosts_own_responses_are_untouched(mounted):
    client = Client(mounted.origin)
    assert "Content-Security-Policy" in client.get("/privacy/verify").headers
    foreign = {"Origin": "https://elsewhere.example", "Sec-Fetch-Site": "cross-site"}
    responses = [client.get("/"), client.get("/absent"), client.post("/upload", headers=foreign)]
    assert [response.status_code for response in responses] == [200, 404, 200]
    for response in responses:
        assert set(response.headers) == {"Content-Type", "Content-Length", "Date", "Server"}
    assert responses[1].text == "404: Not Found"


@pytest.mark.long
def test_a_host_that_ends_tls_itself_delivers_and_sees_a_break(make_site, require):
    site = make_site(shop.SCHEMA + LARGE_USER)
    certificate, key = self_signed(require("openssl"), site.folder)
    mount(site, "-c", TLS_HOST, certificate, key)
    person = Client(site.origin.replace("http:", "https:") + "/privacy")
    person.verify, person.cookies["session"] = str(certificate), "large"

    export = person.ready(id="3")
    person.download(export, stream=True).close()
    # Recorded at once, and not a minute later by the tick.
    person.wait(export, link="broken", timeout=20)
    person.post(f"/api/exports/{export['id']}/new-link")
    content = person.download(person.status(export)).content
    assert hashlib.sha256(content).hexdigest() == export["sha256"]
    person.wait(export, link="sent")
