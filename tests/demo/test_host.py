"""The sample host, as a browser without scripts uses it."""

import re
import tomllib

import pytest

from provibr.config.settings import LANGUAGES
from provibr.demo.seed import CATALOG
from tests.support.site import Client
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_websites_can_neither_sign_in_nor_get_a_hand_off(demo, headers):
    host = demo.at_host()
    assert host.post("/assertion", headers=headers).status_code == 403
    assert host.post("/sign-in", data={"who": "owner"}, headers=headers).status_code == 403


def test_localhost_is_sent_to_the_name_that_the_drawer_shares(demo):
    headers = {"Host": demo.url.replace("http://127.0.0.1", "localhost")}
    response = Client(demo.url).get("/sign-in?next=/trail", headers=headers, allow_redirects=False)
    assert response.headers["Location"] == f"{demo.url}/sign-in?next=/trail"


@pytest.mark.parametrize("form", [{"who": "nobody"}, {"who": "owner", "locale": "xx"}, {}])
def test_an_unknown_choice_is_explained(demo, form):
    response = Client(demo.url).post("/sign-in", data=form)
    assert response.status_code == 400
    assert re.search(r'role="alert">Choose ', response.text)


def test_signing_out_ends_the_session_with_provibr_too(demo):
    host = demo.at_host()
    provibr = demo.at_provibr(host)
    assert provibr.get("/api/exports").status_code == 200
    host.post("/sign-out")
    assert provibr.get("/api/exports").status_code == 401
    assert host.post("/assertion").status_code == 401


def test_colleagues_see_a_rebuild_progress_but_not_an_export(demo):
    host = demo.at_host("owner")
    export = demo.at_provibr(host).ready("person", "1")
    for server in (100001, 100001, 200001):
        host.post(f"/servers/{server}/rebuild")

    drawer = demo.sign_in("member").get("/").text
    assert "Rebuild aurora-web-1" in drawer
    assert export["id"] not in drawer
    assert "Rebuild " not in demo.sign_in("other-owner").get("/").text
    wait_for(lambda: re.search(r"Step [2-9] of", host.get("/").text))
    assert host.get("/").text.count("<progress") == 1


def test_mail_is_shown_to_its_recipient_alone(demo):
    host = demo.at_host("other-owner")
    provibr = demo.at_provibr(host)
    provibr.ready("person", "3")
    assert wait_for(lambda: f'<a href="{provibr.base}/' in host.get("/activity").text)
    assert "No mail yet" in demo.at_host("member").get("/activity").text


def test_the_sign_in_starts_from_the_browsers_language(demo):
    page = Client(demo.url).get("/", headers={"Accept-Language": "ja,fr-FR;q=0.9"}).text
    assert re.findall(r'value="(\w+)" lang="\w+" selected', page) == ["fr"]


def test_every_title_is_in_every_language():
    catalog = tomllib.loads(CATALOG.read_text())
    for part in ("subject", "section", "exclude"):
        for name, entry in catalog[part].items():
            assert set(entry["title"]) == set(LANGUAGES), name
