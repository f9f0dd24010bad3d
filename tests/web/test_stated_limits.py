"""The limits that docs/reference/api.md states, at their edges."""

from contextlib import ExitStack

import pytest

from tests.support.site import api_token, assertion
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site(max_streams=21)
    site.start_web()
    return site


def hand_off(site, **claims):
    form = {"assertion": assertion(**claims)}
    return site.client().post("/session", data=form, allow_redirects=False).status_code


def test_a_body(site):
    person, body = site.sign_in(), b'{"kind": "user", "id": "1"}'.ljust(64 * 1024)
    for framed in (bytes, lambda content: iter([content])):
        assert person.post("/api/exports", data=framed(body)).status_code == 202
        assert person.post("/api/exports", data=framed(body + b" ")).status_code == 413


def test_an_assertion_and_its_claims(site):
    longest = "user:".ljust(1000, "1")
    assert hand_off(site, name="x" * 255, subjects=[longest] * 24) == 303
    assert hand_off(site, subjects=[longest] * 25) == 413
    assert hand_off(site, name="x" * 256) == hand_off(site, subjects=[longest + "1"]) == 401
    for count, status in ((5, 200), (7, 400)):
        bearer = api_token(subjects=[longest] * count)
        assert site.client().get("/api/exports", headers=bearer).status_code == status


def test_a_search(site):
    statuses = [site.support().get("/trail", params={"q": "x" * n}).status_code for n in (500, 501)]
    assert statuses == [200, 400]


def test_open_streams(site):
    person, other = site.sign_in(), site.sign_in("other")
    with ExitStack() as streams:

        def listen(client):
            return streams.enter_context(client.get("/events", stream=True)).status_code

        assert [listen(person) for _ in range(21)] == [200] * 20 + [429]
        assert [listen(other), listen(other)] == [200, 503]
        streams.close()
        wait_for(lambda: listen(person) == 200)
