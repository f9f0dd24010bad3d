import subprocess
import sys

import pytest

from tests.support.hosts import EXAMPLES, download_from_the_drawer, host_environment, start_host
from tests.support.site import free_port

# The first test's time takes in Django's migrations and the start of every server.
pytestmark = pytest.mark.timeout(420)

HOST = [sys.executable, EXAMPLES / "django" / "host.py"]
PRELUDE = """
import host, your_data
from django.contrib.auth.models import User
from django.db import transaction
"""


def in_django(site, script):
    result = subprocess.run(
        [sys.executable, "-c", PRELUDE + script],
        cwd=EXAMPLES / "django",
        env=host_environment(site),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


@pytest.fixture(scope="module")
def site(make_module_site):
    """Django and Provibr on two origins of one site, with a drafted catalog."""
    site = make_module_site(schema=None)
    port = free_port()
    site.host_url = f"http://127.0.0.1:{port}"
    site.settings |= {"public_url": site.url, "sign_in_url": f"{site.host_url}/your-data/hand-off"}
    in_django(
        site,
        "from django.core.management import call_command; call_command('migrate')\n"
        "User.objects.create_user('owner', 'owner@example.com', 'a password')\n"
        "User.objects.create_user('leaver')",
    )
    site.catalog.write_text(site.run("draft", "user=auth_user").stdout)
    start_host(site, [*HOST, "runserver", "--noreload", str(port)], port)
    return site.start()


def log_in(page):
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password").fill("a password")
    page.get_by_role("button", name="Log in").click()


def test_from_djangos_page_to_the_file_and_out(site, page):
    page.goto(site.host_url)
    log_in(page)
    archive = download_from_the_drawer(page, site)
    assert b"owner@example.com" in archive.everything()
    assert b"leaver" not in archive.everything() and b"pbkdf2" not in archive.everything()

    assert page.request.get(f"{site.url}/api/exports").status == 200
    page.get_by_role("button", name="Close").click()
    page.get_by_role("button", name="Log out").click()
    page.wait_for_url("**/login")
    assert page.request.get(f"{site.url}/api/exports").status == 401


def test_a_link_opened_signed_out_comes_back_through_djangos_login(site, page):
    page.goto(site.sign_in("1").ready()["download_url"])
    log_in(page)
    page.get_by_role("button", name="Download").wait_for()
    assert page.url.startswith(f"{site.url}/exports/")


def test_a_request_commits_and_rolls_back_with_djangos_transaction(site):
    rolled_back, committed = in_django(
        site,
        """
with transaction.atomic():
    print(your_data.retire(User.objects.get(username="leaver")))
    transaction.set_rollback(True)
print(your_data.retire(User.objects.get(username="leaver", is_active=True)))
""",
    )
    assert site.sql("SELECT id FROM provibr.exports WHERE id = %s", rolled_back) == []
    assert site.wait(committed)["state"] == "ready"
    assert site.sql("SELECT username FROM auth_user WHERE NOT is_active") == [
        {"username": "leaver"}
    ]
