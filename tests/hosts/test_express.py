"""The Express host and Provibr on one origin, behind the example's nginx file."""

import html
import re
import shutil
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.support import shop
from tests.support.hosts import (
    EXAMPLES,
    download_from_the_drawer,
    example_environment,
    sign_out_from_our_page,
    start_host,
    start_nginx,
)
from tests.support.provider import assert_hands_over_all_pages_or_none, paging_provider
from tests.support.site import Client, free_port
from tests.support.waiting import wait_for

# The first test's time takes in npm's install and the start of every server.
pytestmark = [pytest.mark.long, pytest.mark.timeout(420)]

# User 2's file is larger than all the buffers between web and a receiver.
BULK = """
INSERT INTO notes
SELECT n, 2, (SELECT string_agg(encode(sha512((n * 1000 + i)::text::bytea), 'base64'), '')
              FROM generate_series(1, 1000) i)
FROM generate_series(10, 260) n;
"""


@pytest.fixture(scope="module")
def provider():
    with paging_provider() as server:
        yield server


@pytest.fixture(scope="module")
def site(make_module_site, require, provider):
    node, npm, nginx = require("node"), require("npm"), require("nginx")
    port, host_port = free_port(), free_port()
    origin = f"http://127.0.0.1:{port}"
    site = make_module_site(
        shop.SCHEMA + BULK,
        public_url=f"{origin}/privacy",
        sign_in_url=f"{origin}/your-data/hand-off",
        sign_out_url=f"{origin}/your-data/sign-out",
    )
    site.origin, site.direct_url, site.url = origin, site.url, f"{origin}/privacy"
    app = shutil.copytree(EXAMPLES / "express", site.folder / "express")
    quietly = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run([npm, "install", "--prefer-offline", *quietly], cwd=app, check=True)
    environment = example_environment(site, host_port) | provider.environment
    site.host = start_host(site, [node, app / "host.js"], host_port, env=environment)
    start_nginx(nginx, site, port, host_port)
    return site.start()


def test_from_expresss_page_to_the_file_and_out(site, page):
    strayed = []
    page.on("response", lambda response: response.status == 404 and strayed.append(response.url))
    page.goto(site.origin)
    page.get_by_role("button", name="Log in").click()
    assert download_from_the_drawer(page, site).rows("profile")[0]["name"] == "Owner"
    assert [url for url in strayed if "favicon" not in url] == []
    cookies = {cookie["name"]: cookie["path"] for cookie in page.context.cookies()}
    assert cookies["provibr_session"] == "/privacy"

    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Log out").click()
    page.get_by_role("button", name="Log in").wait_for()
    assert page.request.get(f"{site.url}/api/exports").status == 401


def test_a_link_opened_signed_out_comes_back_under_the_prefix(site, page):
    export = site.sign_in("1").ready()
    page.goto(export["download_url"])
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("button", name="Download").wait_for()
    assert page.url == f"{site.url}/exports/{export['id']}/download"
    sign_out_from_our_page(page)


def test_the_hand_off_page_escapes_next(site):
    person, wanted = Client(site.origin), """/"><b a='&amp;"""
    person.post("/login")
    text = person.get("/your-data/hand-off", params={"next": wanted}).text
    assert html.unescape(re.search('name="next" value="([^"<>]*)">', text)[1]) == wanted


def test_a_person_can_log_out_while_provibr_is_down(site):
    person = Client(site.origin)
    assert person.post("/login").status_code == 200
    site.web.stop()
    try:
        assert person.post("/logout", allow_redirects=False).status_code == 302
    finally:
        site.start_web()
    assert person.post("/your-data/assertion").status_code == 401
    site.host.wait_for_log("sessions were not ended")


def test_a_transfer_that_breaks_behind_nginx_is_seen_to_break(site):
    person = site.sign_in("2", ["user:2"])
    export, port = person.ready(id="2"), urlsplit(site.url).port
    assert export["size"] > 25_000_000
    with socket.create_connection(("127.0.0.1", port)) as receiver:
        receiver.sendall(
            f"POST {urlsplit(export['download_url']).path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n"
            f"Cookie: provibr_session={person.cookies['provibr_session']}\r\n\r\n".encode()
        )
        assert receiver.recv(15, socket.MSG_WAITALL) == b"HTTP/1.1 200 OK"
        # Written by the transfer's heartbeat, long after a buffering proxy would have had it all.
        sent = "SELECT bytes_sent FROM provibr.links WHERE export_id = %s AND bytes_sent > 0"
        assert wait_for(lambda: site.sql(sent, export["id"]))[0]["bytes_sent"] < export["size"]
    assert person.wait(export, link="broken")["may_renew_link"]


def test_the_handler_hands_over_all_of_a_providers_pages_or_none(site, make_site, provider):
    assert_hands_over_all_pages_or_none(make_site, provider, f"{site.origin}/your-data/payments")


def test_no_log_holds_a_token_even_when_web_is_down(site):
    person = site.sign_in("reader")
    export = person.ready()
    link = export["download_url"]
    assert person.get(link).status_code == person.download(link).status_code == 200
    assert site.support().get("/trail", params={"q": link}).status_code == 200
    site.web.stop()
    try:
        assert person.get(link).status_code == 502
        access = site.folder / "provibr.log"
        wait_for(lambda: f'{export["id"]}/download/-" 502' in access.read_text())
    finally:
        site.start_web()
    logs = {path.name: path.read_text() for path in site.folder.glob("*.log")}
    assert {"access.log", "error.log", "provibr.log"} <= logs.keys()
    assert [name for name, text in logs.items() if link.split("/")[-1] in text] == []
