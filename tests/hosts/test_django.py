import subprocess

import psycopg
import pytest
from cryptography.fernet import Fernet

from tests.support.hosts import (
    EXAMPLES,
    download_from_the_drawer,
    example_environment,
    python_with_only,
    sign_out_from_our_page,
    start_host,
)
from tests.support.provider import (
    FETCH_SECRET,
    assert_hands_over_all_pages_or_none,
    paging_provider,
)
from tests.support.site import Client, free_port

# The first test's time takes in Django's migrations and the start of every server.
pytestmark = [pytest.mark.long, pytest.mark.timeout(420)]

FIELD_KEY = Fernet.generate_key().decode()
PRELUDE = """
import host, your_data
from django.contrib.auth.models import User
from django.db import transaction
"""


def environment(site):
    database = site.settings.get("source_url", site.database_url)
    return example_environment(site) | {"HOST_DATABASE_URL": database, "HOST_FIELD_KEY": FIELD_KEY}


def in_django(site, script):
    result = subprocess.run(
        [site.python, "-c", PRELUDE + script],
        cwd=EXAMPLES / "django",
        env=environment(site),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def install_django(site):
    """Its tables, two users and a drafted catalog. psycopg is Django's own driver."""
    site.python = python_with_only(
        site.folder,
        "django",
        "psycopg",
        "psycopg-binary",
        "pyjwt",
        "standardwebhooks",
        "cryptography",
    )
    in_django(
        site,
        "from django.core.management import call_command; call_command('migrate')\n"
        "User.objects.create_user('owner', 'owner@example.com', 'a password')\n"
        "User.objects.create_user('leaver')",
    )
    site.catalog.write_text(site.run("draft", "user=auth_user").stdout)
    return site


@pytest.fixture(scope="module")
def provider():
    with paging_provider() as server:
        yield server


@pytest.fixture(scope="module")
def site(make_module_site, new_database, provider):
    """Django and Provibr on two origins of one site, each with a database of its own."""
    site = install_django(make_module_site(schema=None, source_url=new_database()))
    with psycopg.connect(site.settings["source_url"]) as connection:
        assert connection.execute("SELECT to_regnamespace('provibr')").fetchone() == (None,)
    port = free_port()
    site.host_url = f"http://127.0.0.1:{port}"
    site.settings |= {"public_url": site.url, "sign_in_url": f"{site.host_url}/your-data/hand-off"}
    site.settings["sign_out_url"] = f"{site.host_url}/your-data/sign-out"
    command = [site.python, EXAMPLES / "django" / "host.py", "runserver", "--noreload", str(port)]
    site.host = start_host(site, command, port, env=environment(site) | provider.environment)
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
    sign_out_from_our_page(page)


def test_a_person_can_log_out_while_provibr_is_down(site):
    person = Client(site.host_url)

    def submit(path, **form):
        form["csrfmiddlewaretoken"] = person.cookies["csrftoken"]
        return person.post(path, data=form, allow_redirects=False)

    person.get("/login")
    submit("/login", username="owner", password="a password")
    assert submit("/your-data/assertion").status_code == 200
    site.web.stop()
    try:
        assert submit("/logout").status_code == 302
    finally:
        site.start_web()
    assert submit("/your-data/assertion").status_code == 302
    site.host.wait_for_log("sessions were not ended")


def test_the_handler_hands_over_all_of_a_providers_pages_or_none(site, make_site, provider):
    assert_hands_over_all_pages_or_none(make_site, provider, f"{site.host_url}/your-data/payments")


def test_the_handler_decrypts_the_subjects_own_values(site, make_site):
    with psycopg.connect(site.settings["source_url"]) as connection:
        connection.execute("CREATE TABLE profiles (user_id int, phone text)")
        for user, phone in enumerate([b"+39 02 555 0101", b"+39 02 555 0102"], 1):
            token = Fernet(FIELD_KEY).encrypt(phone).decode()
            connection.execute("INSERT INTO profiles VALUES (%s, %s)", [user, token])
    other = make_site(fetch_secret=FETCH_SECRET, max_attempts=1)
    other.catalog.write_text(
        f'{other.catalog.read_text()}[section.contact_details]\nkinds = ["user"]\n'
        f'columns = ["phone"]\nfetch = "{site.host_url}/your-data/profiles"\n'
    )
    rows = other.export().rows("contact_details")
    with psycopg.connect(site.settings["source_url"]) as connection:
        connection.execute("DROP TABLE profiles")
    assert rows == [{"phone": "+39 02 555 0101"}]


def test_in_one_database_a_request_commits_and_rolls_back_with_djangos_transaction(make_site):
    site = install_django(make_site(schema=None))
    site.start_worker()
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
