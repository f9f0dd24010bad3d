"""Promises 16 to 20."""

import base64
import gzip
import hashlib
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support.faults import open_transfer
from tests.support.site import api_token, assertion, free_port
from tests.support.transfers import break_transfer

HTML = {"Accept": "text/html"}


@pytest.fixture(scope="module")
def site(make_module_site):
    sign_in = "http://127.0.0.1:9/sign-in"
    return make_module_site(sign_in_url=sign_in, log_level="debug").start()


@pytest.fixture
def owner(site):
    sub = str(uuid.uuid4())
    client = site.sign_in(sub)
    client.sub = sub
    return client


def expire_link(site, export):
    site.sql("UPDATE provibr.links SET expires_at = now() WHERE export_id = %s", export["id"])


def test_16_a_link_lasts_24_hours(site, owner):
    export = owner.ready()
    (row,) = site.sql("SELECT * FROM provibr.drawer WHERE id = %s", export["id"])
    assert row["link_expires_at"] - row["ended_at"] == timedelta(hours=24)
    expire_link(site, export)
    assert owner.download(export).status_code == 410
    assert owner.status(export)["download_url"] is None


def test_16_no_dump_log_or_redirect_holds_the_token(site, owner, cluster):
    export = owner.ready()
    link = export["download_url"]
    token = link.rsplit("/", 1)[1]
    signed_out = site.client().get(link, headers=HTML, allow_redirects=False)
    assert signed_out.status_code == 303
    owner.get(link, headers={"Referer": link})
    owner.get(link + "/more")
    owner.put(link)
    assert owner.download(link).status_code == 200
    dump = subprocess.check_output([cluster.binaries / "pg_dump", site.database_url], text=True)
    assert export["id"] in dump
    for text in (dump, site.logs(), str(signed_out.headers)):
        assert token not in text
        assert owner.cookies["provibr_session"] not in text


def test_16_opened_signed_out_it_still_works_after_the_sign_in(site, owner):
    export = owner.ready()
    browser = site.client()
    sent_to = browser.get(export["download_url"], headers=HTML, allow_redirects=False)
    sign_in, back = sent_to.headers["Location"].split("?next=")
    assert sign_in == site.settings["sign_in_url"]
    page = browser.post("/session", data={"assertion": assertion(owner.sub), "next": back})
    assert export["download_url"].removeprefix(site.url) in page.text
    assert browser.download(export).status_code == 200


def test_17_get_and_head_spend_nothing(owner):
    link = owner.ready()["download_url"]
    assert owner.head(link).status_code == 200
    assert "works once" in owner.get(link).text
    assert owner.download(link).status_code == 200
    assert [owner.download(link).status_code, owner.get(link).status_code] == [410, 410]


@pytest.mark.parametrize(
    "headers",
    [
        {"Range": "bytes=0-0"},
        {"Range": "bytes=999999999-"},
        {"If-None-Match": "*"},
        {"Accept-Encoding": "gzip"},
    ],
    ids=str,
)
def test_17_a_post_with_no_field_gets_the_whole_file_whatever_is_asked_for(site, owner, headers):
    export = owner.ready()
    site.file(export).with_suffix(".zip.gz").write_bytes(gzip.compress(b"another file"))
    response = owner.post(export["download_url"], headers=headers)
    digest = hashlib.sha256(response.content)
    assert (response.status_code, digest.hexdigest()) == (200, export["sha256"])
    stated = f"sha-256=:{base64.b64encode(digest.digest()).decode()}:"
    assert response.headers["Repr-Digest"] == stated
    assert (response.history, owner.post(export["download_url"]).status_code) == ([], 410)


def test_17_of_50_simultaneous_downloads_exactly_one_gets_the_file(site, owner):
    export, ports = owner.ready(), [site.port, free_port()]
    second = site.spawn("web", "--port", ports[1])
    second.wait_for_log("Serving")
    together = threading.Barrier(50)

    def download(number):
        client = site.client()
        client.cookies.update(owner.cookies)
        link = export["download_url"].replace(f":{site.port}", f":{ports[number % 2]}")
        together.wait()
        return client.download(link) if number % 4 < 2 else client.post(link)

    with ThreadPoolExecutor(50) as pool:
        responses = list(pool.map(download, range(50)))
    second.stop()
    assert sorted(response.status_code for response in responses) == [200] + [410] * 49
    assert sum(response.content.startswith(b"PK") for response in responses) == 1
    events = site.events(export["id"])
    assert (events.count("download_started"), events.count("refused")) == (1, 5)


def test_18_the_link_needs_the_session_and_the_session_needs_the_token(site, owner):
    export = owner.ready()
    link = export["download_url"]

    def credential():
        return api_token(owner.sub)

    assert site.client().get("/api/exports", headers=credential()).json()[0]["id"] == export["id"]
    assert site.client().post(link, headers=credential()).status_code == 401
    assert site.client().download(link).status_code == 401
    assert owner.post(link[:-4] + "AAAA").status_code == 404
    assert owner.post(link.rsplit("/", 1)[0]).status_code == 405
    assert owner.download(link).status_code == 200


def test_18_an_api_token_opens_no_session(site, owner):
    link, holder = owner.ready()["download_url"], site.client()
    token = assertion(owner.sub, aud="provibr-api")
    for path in ("/session", "/session/end"):
        assert holder.post(path, data={"assertion": token}).status_code == 401
    bearer = {"Authorization": f"Bearer {token}"}
    assert holder.post(link, headers=bearer).status_code == 401
    assert holder.get("/api/exports", headers=bearer).json()[0]["download_url"] == link
    assert (holder.download(link).status_code, list(holder.cookies)) == (401, [])
    assert owner.download(link).status_code == 200


def test_18_the_right_to_the_subject_is_checked_again_at_the_download(site, owner):
    export = owner.ready()
    site.sign_in(owner.sub, subjects=[])
    assert owner.download(export).status_code == 403
    assert owner.status(export)["download_url"] is None
    assert owner.get(export["receipt_url"] + ".json").status_code == 403
    assert "Owner" not in owner.get("/").text
    site.sign_in(owner.sub)
    assert owner.download(export).status_code == 200

    # The proof of what they were given stays theirs.
    owner.wait(export, link="sent")
    site.sign_in(owner.sub, subjects=[])
    assert owner.get(export["receipt_url"] + ".json").status_code == 200


@pytest.mark.parametrize("headers", [{}, HTML])
def test_19_a_stranger_gets_the_same_404_whatever_the_state(site, owner, headers):
    ready, spent, expired = (owner.ready() for _ in range(3))
    owner.download(spent)
    expire_link(site, expired)
    links = [export["download_url"] for export in (ready, spent, expired)]
    links.append(links[0].replace(ready["id"], str(uuid.uuid4())))
    stranger = site.sign_in("stranger")
    for method in ("GET", "POST"):
        answers = set()
        for link in links:
            response = stranger.request(method, link, headers=headers)
            del response.headers["Date"]
            answers.add((response.status_code, response.content, str(response.headers)))
        assert [status for status, *_ in answers] == [404]
    assert owner.download(ready).status_code == 200


def test_20_a_spent_or_expired_link_offers_only_a_fresh_export(site, owner):
    def assert_offers_a_fresh_export(export, words):
        assert owner.post(f"/api/exports/{export['id']}/new-link").status_code == 409
        elsewhere = site.sign_in(owner.sub)
        assert elsewhere.post(f"/exports/{export['id']}/retry").status_code == 410
        page = elsewhere.get(export["download_url"], headers=HTML)
        assert (page.status_code, words in page.text) == (410, True)
        assert f"/exports/{export['id']}/again" in page.text

    spent = owner.ready()
    owner.download(spent)
    owner.wait(spent, link="sent")
    assert_offers_a_fresh_export(spent, "was used on")
    expire_link(site, expired := owner.ready())
    assert_offers_a_fresh_export(expired, "expired on")
    fresh = owner.wait(owner.post(f"/api/exports/{spent['id']}/again").json())
    assert owner.download(fresh).status_code == 200
    assert owner.download(spent).status_code == 410


def test_20_a_broken_transfer_gives_three_new_links_at_most(site, owner):
    export = owner.ready()
    renew, links = f"/api/exports/{export['id']}/new-link", [export["download_url"]]
    assert owner.post(renew).status_code == 409
    for _ in range(3):
        break_transfer(site, owner, export)
        links.append(owner.post(renew).json()["download_url"])
    assert len(set(links)) == 4
    break_transfer(site, owner, export)
    assert owner.post(renew).status_code == 409
    assert {owner.download(link).status_code for link in links} == {410}
    assert site.events(export["id"]).count("link_renewed") == 3


def test_20_a_link_from_support_kills_the_older_and_never_outlives_the_file(site, owner):
    export = owner.ready()
    site.sql(
        "UPDATE provibr.exports SET file_expires_at = now() + '1 hour' WHERE id = %s", export["id"]
    )
    issue = f"/trail/{export['id']}/issue"
    assert site.support().post(issue, data={"reason": " "}).status_code == 400
    page = site.support().post(issue, data={"reason": "Ticket 12"})
    now = owner.status(export)
    assert "Ticket 12" in page.text
    assert now["download_url"].rsplit("/", 1)[1] not in page.text
    assert now["link_expires_at"] == now["file_expires_at"]
    assert owner.download(export).status_code == 410
    assert owner.download(now).status_code == 200


def test_20_a_revoked_link_cannot_be_renewed_by_its_requester(site, owner):
    export = owner.ready()
    break_transfer(site, owner, export)
    site.support().post(f"/trail/{export['id']}/revoke", data={"reason": "Account taken over"})
    assert owner.post(f"/api/exports/{export['id']}/new-link").status_code == 409
    assert owner.status(export)["link"] == "revoked"


def test_17_a_double_click_is_one_transfer_and_any_other_post_gets_410(site, owner):
    export, together = owner.ready(), threading.Barrier(8)

    def press(_):
        client = site.client()
        client.cookies.update(owner.cookies)
        together.wait()
        return open_transfer(client, export, "same")

    with ThreadPoolExecutor(8) as pool:
        (address,) = set(pool.map(press, range(8)))
    link, other_browser = export["download_url"], site.sign_in(owner.sub)
    for client, form in (
        (owner, {"transfer": "other"}),
        (owner, {}),
        (other_browser, {"transfer": "same"}),
    ):
        assert client.post(link, data=form).status_code == 410
    assert '/retry"' in owner.get(link, headers=HTML).text
    assert '/retry"' not in other_browser.get("/").text + other_browser.get(link).text
    assert hashlib.sha256(owner.get(address).content).hexdigest() == export["sha256"]
    assert site.events(export["id"]).count("download_started") == 1


def test_18_a_transfer_needs_its_browser_its_person_and_their_right(site, owner):
    export = owner.ready()
    address = open_transfer(owner, export)
    assert export["download_url"].rsplit("/", 1)[1] not in address
    bearer = api_token(owner.sub)
    assert site.client().get(address, headers=bearer).status_code == 401
    assert site.sign_in(owner.sub).get(address).status_code == 410
    next_person = site.sign_in("stranger")
    next_person.cookies["provibr_browser"] = owner.cookies["provibr_browser"]
    assert next_person.get(address).status_code == 404
    site.sign_in(owner.sub, subjects=[])
    assert owner.get(address).status_code == 403

    site.sql("UPDATE provibr.sessions SET expires_at = now() WHERE sub = %s", owner.sub)
    resumed = owner.get(address, headers={**HTML, "Range": "bytes=1-"}, allow_redirects=False)
    assert resumed.status_code == 401
    owner.post("/session", data={"assertion": assertion(owner.sub)})
    assert owner.get(address).status_code == 200


@pytest.mark.parametrize("way", ["revoke", "sign out"])
def test_20_a_transfer_that_was_ended_stays_ended_even_after_all_was_sent(site, owner, way):
    export = owner.ready()
    owner.get(address := open_transfer(owner, export))
    owner.wait(export, link="sent")
    if way == "revoke":
        assert site.support().post(f"/trail/{export['id']}/revoke", data={"reason": "Stolen"}).ok
    else:
        owner.post("/session/end")
        owner.post("/session", data={"assertion": assertion(owner.sub)})
    assert owner.get(address).status_code == 410
