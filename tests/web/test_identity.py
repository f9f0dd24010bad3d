import html
import re
import time
from urllib.parse import parse_qs, urlsplit

import jwt
import pytest

from tests.support.events import Events
from tests.support.site import api_token, assertion

HOST = "http://127.0.0.1:9"
ASK = {"kind": "user", "id": "1"}


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site(sign_in_url=f"{HOST}/sign-in")
    site.start_web()
    return site


def hand_off(site, token, headers=None, **fields):
    data = {"assertion": token, **fields}
    return site.client().post("/session", data=data, headers=headers, allow_redirects=False)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: assertion(secret="x" * 32), "Sign with PROVIBR_SECRET"),
        (lambda: assertion(exp=int(time.time()) - 1), "has expired"),
        (lambda: assertion(exp=int(time.time()) + 3600), "five minutes"),
        (lambda: assertion(aud="other"), 'aud "provibr"'),
        (lambda: assertion(aud="provibr-api"), '"provibr" alone'),
        (lambda: assertion(aud=["provibr", "provibr-api"]), '"provibr" alone'),
        (lambda: assertion(nbf=int(time.time()) + 100), "not valid yet"),
        (lambda: assertion(jti=None), "jti"),
        (lambda: assertion(exp=None), "exp"),
        (lambda: assertion(sub=7), "must be a string"),
        (lambda: assertion(subjects=["user"]), '"kind:id"'),
        (lambda: assertion(name="a\0b"), "Claim name"),
        (
            lambda: jwt.encode(
                jwt.decode(assertion(), options={"verify_signature": False}), None, "none"
            ),
            "HS256",
        ),
        (lambda: "", "form field `assertion`"),
        (lambda: "é.é.é", "form field `assertion`"),
    ],
)
def test_a_bad_hand_off_is_refused_with_the_remedy(site, make, words):
    response = hand_off(site, make())
    assert (response.status_code, response.headers.get("Set-Cookie")) == (401, None)
    assert response.headers["Content-Type"].startswith("application/problem+json")
    assert words in response.json()["detail"]


def test_a_host_whose_clock_is_a_little_ahead_is_accepted(site):
    assert hand_off(site, assertion(nbf=int(time.time()) + 20)).status_code == 303


def test_a_hand_off_is_good_once(site):
    token = assertion()
    assert hand_off(site, token + "\n").status_code == 303
    assert "used before" in hand_off(site, token).json()["detail"]


@pytest.mark.parametrize(
    ("wish", "location"),
    [
        ("/trail?q=1", "/trail?q=1"),
        *(
            (wish, "/")
            for wish in ("//a.example", "/\\a.example", "https://a.example", "/\t/a.example")
        ),
    ],
)
def test_next_is_followed_only_if_it_is_local(site, wish, location):
    assert hand_off(site, assertion(), next=wish).headers["Location"] == location


def test_a_session_lasts_15_minutes_and_its_stream_ends_with_it(site):
    client = site.sign_in("brief")
    lasts = "SELECT expires_at - handed_off_at AS time"
    lasts += " FROM provibr.sessions JOIN provibr.people USING (sub)"
    assert round(site.sql(f"{lasts} WHERE sub = 'brief'")[0]["time"].total_seconds() / 60) == 15
    with Events(client) as events:
        events.until("subjects")
        site.sql("UPDATE provibr.sessions SET expires_at = now() WHERE sub = 'brief'")
        assert client.get("/api/exports").status_code == 401
        site.sql("SELECT provibr.wake('brief')")
        assert events.until_closed() == []


@pytest.mark.parametrize(("next_person", "is_known"), [("first", True), ("second", False)])
def test_each_hand_off_ends_the_browsers_earlier_cookie(site, next_person, is_known):
    client, copy, other_device = site.sign_in("first"), site.client(), site.sign_in("first")
    copy.cookies.update(client.cookies)
    with Events(copy) as events:
        events.until("subjects")
        client.post("/session", data={"assertion": assertion(next_person)})
        events.until_closed()
    assert [c.get("/").status_code for c in (client, copy, other_device)] == [200, 401, 200]
    # A page whose browser missed the answer goes through the sign-in, and does not clear.
    assert copy.get("/session").json()["has_run_out"] == is_known


@pytest.mark.parametrize("claims", [["iat"] * 3, ["exp"] * 3, ["exp", "both", "exp"]])
def test_the_newest_hand_off_governs_all_sessions(site, claims):
    now, sub = int(time.time()), "-".join(claims)

    def dated(claim, age):
        times = {"iat": now - age, "exp": now - age + 120}
        return times if claim == "both" else {claim: times[claim]}

    first, newest, late = map(dated, claims, (20, 5, 10))
    older = site.sign_in(sub, role="support", **first)
    assert older.get("/trail").status_code == 200
    site.sign_in(sub, [], **newest)
    for client in (older, site.sign_in(sub, role="support", **late)):
        assert client.get("/trail").status_code == 403
        assert client.post("/api/exports", json=ASK).status_code == 403


def test_iat_outranks_exp(site):
    now = int(time.time())
    older = site.sign_in("unequal", role="support", iat=now - 20, exp=now + 280)
    site.sign_in("unequal", iat=now - 5, exp=now + 55)
    assert older.get("/trail").status_code == 403


@pytest.mark.parametrize("aud", ["provibr", ["provibr", "provibr-api"]])
def test_the_api_takes_no_token_that_could_open_a_session(site, aud):
    bearer = {"Authorization": f"Bearer {assertion(aud=aud)}"}
    refused = site.client().get("/api/exports", headers=bearer)
    assert refused.status_code == 401 and '"provibr-api" alone' in refused.json()["detail"]


def test_an_api_tokens_claims_hold_for_its_request_alone(site):
    client, person = site.sign_in("scripted", email="own@example.com"), "TABLE provibr.people"
    before = site.sql(person)
    for sub in ("scripted", "never-here"):
        token = api_token(sub, ["user:2"], role="support", name="Named", email="token@example.com")
        export = site.client().post("/api/exports", json=ASK | {"id": 2}, headers=token).json()
        assert site.row(export["id"])["requester_name"] == "Named"
    assert site.sql(person) == before
    assert client.get("/trail").status_code == 403 and client.ask()
    addresses = site.sql(
        "SELECT provibr.mail_address(e, p) FROM provibr.exports e LEFT JOIN provibr.people p"
        " ON sub = requester WHERE subject_id = '2' ORDER BY requested_at"
    )
    assert [row["mail_address"] for row in addresses] == ["own@example.com", "token@example.com"]


def test_a_kind_cannot_borrow_part_of_a_key(site):
    client = site.sign_in("colon", ["user:a:b"])
    assert client.post("/api/exports", json={"kind": "user:a", "id": "b"}).status_code == 403
    assert client.ask("user", "a:b")["subject"] == {"kind": "user", "id": "a:b"}


@pytest.mark.parametrize(
    ("headers", "change", "sign_in"),
    [
        ({}, 202, 303),
        ({"Origin": "OWN", "Sec-Fetch-Site": "same-origin"}, 202, 303),
        ({"Origin": HOST, "Sec-Fetch-Site": "same-site"}, 403, 303),
        ({"Origin": "http://127.0.0.1:8", "Sec-Fetch-Site": "same-site"}, 403, 403),
        ({"Origin": "https://a.example"}, 403, 403),
        ({"Origin": "null"}, 403, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403, 403),
    ],
)
def test_only_the_hand_off_accepts_the_hosts_origin(site, headers, change, sign_in):
    headers = {name: value.replace("OWN", site.url) for name, value in headers.items()}
    assert site.sign_in().post("/api/exports", json=ASK, headers=headers).status_code == change
    assert hand_off(site, assertion(), headers).status_code == sign_in


def test_a_malformed_body_is_refused(site):
    client = site.sign_in("malformed")
    for body in (
        b"[" * 60_000,
        b"\xff",
        b"[]",
        b'{"kind": "user"}',
        b'{"kind": "user", "id": 1.5}',
    ):
        assert client.post("/api/exports", data=body).status_code == 400
    site.web.assert_no_stack_logged()


def test_the_host_can_name_subjects_until_they_are_forgotten(site):
    labels = {"org:7": "Seventh & Co", "org:8": "Not theirs"}
    client = site.sign_in("labelled", ["org:7", "user:7"], labels=labels)
    client.ask("user", "7")
    assert "Seventh &amp; Co" in client.get("/").text
    site.sql("SELECT provibr.forget('org', '7')")
    assert site.sql("SELECT labels FROM provibr.people WHERE sub = 'labelled'") == [{"labels": {}}]


def minutes_left(site, sub):
    (row,) = site.sql("SELECT expires_at - now() AS left FROM provibr.sessions WHERE sub = %s", sub)
    return round(row["left"].total_seconds() / 60)


def test_use_renews_a_session_up_to_an_hour_after_its_hand_off(site):
    client = site.sign_in("busy")
    earlier = "UPDATE provibr.sessions SET expires_at = now() + '2 minutes', ends_by = ends_by - %s"
    site.sql(earlier + "::interval WHERE sub = 'busy'", "13 minutes")
    with Events(client) as events:
        events.until("subjects")
    assert client.get("/cards").ok and client.get("/session").ok
    assert minutes_left(site, "busy") == 2
    client.get("/")
    assert minutes_left(site, "busy") == 15
    site.sql(earlier + "::interval WHERE sub = 'busy'", "40 minutes")
    client.get("/")
    assert minutes_left(site, "busy") == 7


def test_a_cookie_that_ran_out_is_never_revived(site):
    client, thief = site.sign_in("lapsed"), site.client()
    thief.cookies.update(client.cookies)
    site.sql("UPDATE provibr.sessions SET expires_at = now() WHERE sub = 'lapsed'")
    client.post("/session", data={"assertion": assertion("lapsed")})
    assert (client.get("/").status_code, thief.get("/").status_code) == (200, 401)


def test_a_pages_script_gets_nothing_of_the_next_person(site):
    client = site.sign_in("earlier")
    own = {"viewer": client.get("/session").json()["viewer"]}
    assert client.get("/cards", params=own).status_code == 200
    client.post("/session", data={"assertion": assertion("later")})
    assert client.get("/cards", params=own).status_code == 401
    assert client.post("/exports", params=own, data={"subject": "user:1"}).status_code == 401


def test_there_is_no_sign_out_button_without_the_hosts_sign_out(site):
    assert "Sign out<" not in site.sign_in().get("/").text


def test_a_hand_off_that_is_lost_before_its_session_opens_leaves_the_person_signed_out(site):
    site.sql("""
        CREATE FUNCTION lose() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN DELETE FROM provibr.people WHERE sub = NEW.sub; RETURN NULL; END';
        CREATE TRIGGER lose AFTER INSERT ON provibr.people
        FOR EACH ROW WHEN (NEW.sub = 'lost') EXECUTE FUNCTION lose()""")
    assert site.sign_in("lost").get("/api/exports").status_code == 401
    site.sql("DROP FUNCTION lose CASCADE")
    assert site.sign_in("lost").get("/api/exports").status_code == 200


def test_a_second_devices_language_stays_on_that_device(site):
    laptop = site.sign_in("bilingual", locale="it")
    with Events(laptop) as events:
        events.until("subjects")
        phone = site.sign_in("bilingual", ["user:1", "user:2"], locale="fr")
        assert "Richiedi" in events.until("user:2")
    assert 'lang="it"' in laptop.get("/").text and 'lang="fr"' in phone.get("/").text


def way_back(response):
    address = response.headers.get("Location") or re.search('url=([^"]+)', response.text)[1]
    assert address.startswith(f"{HOST}/sign-in?")
    return parse_qs(urlsplit(html.unescape(address)).query)["next"][0]


@pytest.mark.parametrize(
    ("wanted", "back"),
    [
        ("/trail?q=a%2Bb%26c&outcome=failed", "/trail?q=a%2Bb%26c&outcome=failed"),
        ("/trail.csv?q=7", "/trail?q=7&save=.csv"),
        ("/trail?q=https://a.example/x/download/TOKEN", "/trail?q=https://a.example/x/download"),
    ],
)
@pytest.mark.parametrize("source", ["none", "same-origin"])
def test_the_way_back_keeps_the_query_and_no_token(site, wanted, back, source):
    headers = {"Accept": "text/html", "Sec-Fetch-Site": source}
    response = site.client().get(wanted, headers=headers, allow_redirects=False)
    assert (response.status_code, way_back(response)) == (303 if source == "none" else 401, back)


def test_without_scripts_a_form_comes_back_filled_in_and_says_it_is_unsent(site):
    form = {"kind": "user", "id": "7", "requester": "7", "reason": "<Named> wrote", "full": "on"}
    back = way_back(
        site.client().post("/trail/request", data=form, headers={"Accept": "text/html"})
    )
    page = site.support().get(back).text
    assert "Named" not in back and 'value="&lt;Named&gt; wrote"' in page
    assert " checked" in page and "not done yet" in page
    assert site.support().get("/trail/request?unsent=é").status_code == 200
