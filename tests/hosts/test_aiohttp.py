"""The aiohttp host and Provibr on two origins of one site."""

import pytest

from tests.support.hosts import (
    EXAMPLES,
    download_from_the_drawer,
    example_environment,
    python_with_only,
    sign_out_from_our_page,
    start_host,
)
from tests.support.site import Client, free_port

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def site(make_module_site):
    site, port = make_module_site(), free_port()
    site.host_url = f"http://127.0.0.1:{port}"
    site.settings |= {"public_url": site.url, "sign_in_url": f"{site.host_url}/your-data/hand-off"}
    site.settings["sign_out_url"] = f"{site.host_url}/your-data/sign-out"
    command = [python_with_only(site.folder, "aiohttp", "pyjwt"), EXAMPLES / "aiohttp" / "host.py"]
    site.host = start_host(site, command, port, env=example_environment(site, port))
    return site.start()


def test_from_aiohttps_page_to_the_file_and_out(site, page):
    page.goto(site.host_url)
    page.get_by_role("button", name="Log in").click()
    assert download_from_the_drawer(page, site).rows("profile")[0]["name"] == "Owner"

    assert page.request.get(f"{site.url}/api/exports").status == 200
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Log out").click()
    page.get_by_role("button", name="Log in").wait_for()
    assert page.request.get(f"{site.url}/api/exports").status == 401


def test_a_link_opened_signed_out_comes_back_through_the_hosts_login(site, page):
    export = site.sign_in("1").ready()
    page.goto(export["download_url"])
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("button", name="Download").wait_for()
    assert page.url == f"{site.url}/exports/{export['id']}/download"
    # Its script has run once the page has loaded, and sends nothing for a link from elsewhere.
    page.goto(site.settings["sign_out_url"])
    page.get_by_role("button", name="Log out").wait_for()
    assert page.request.get(site.host_url).status == 200
    page.goto(export["download_url"])
    sign_out_from_our_page(page)


def test_a_person_can_log_out_while_provibr_is_down(site):
    person = Client(site.host_url)
    assert person.post("/", data={"login": ""}).status_code == 200
    site.web.stop()
    try:
        assert person.post("/logout", allow_redirects=False).status_code == 303
    finally:
        site.start_web()
    assert person.post("/your-data/assertion").status_code == 401
    site.host.wait_for_log("sessions were not ended")
