"""The way from a mail, or from a session that has run out, to the right tenant's sign-in."""

import re
from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.receivers import Mailbox
from tests.support.site import api_token, assertion

SIGN_IN = "http://127.0.0.1:9/sign-in"
AS_A_BROWSER = {"headers": {"Accept": "text/html"}, "allow_redirects": False}
ODD = '//elsewhere.example/?next=/x&a=%41+b#"<é>;\r\nLocation: /'


@pytest.fixture(scope="module")
def mailbox():
    with closing(Mailbox()) as mailbox:
        mailbox.start()
        yield mailbox


@pytest.fixture(scope="module")
def site(make_module_site, mailbox):
    site = make_module_site(
        sign_in_url=f"{SIGN_IN}?app=1",
        smtp_url=f"smtp://127.0.0.1:{mailbox.port}",
        mail_from="data@example.com",
    )
    site.settings["public_url"] = site.url
    return site.start()


def tenant_in(address):
    assert address.startswith(f"{SIGN_IN}?") and not urlsplit(address).fragment
    query = parse_qs(urlsplit(address).query, keep_blank_values=True)
    assert query.pop("app") == ["1"] and query.keys() <= {"next", "tenant"}
    assert len(query.get("next", ["/"])) == 1
    return query.get("tenant")


def sent_to(client, address):
    return tenant_in(client.get(address, **AS_A_BROWSER).headers["Location"])


def offered(page):
    found = re.search(f'href="({SIGN_IN}[^"]*)"', page.text)
    return found and tenant_in(found[1].replace("&amp;", "&"))


def link_in(site, mail):
    return re.search(f"{site.url}/exports/\\S+", mail.get_body("plain").get_content())[0]


def test_a_mails_link_takes_its_own_tenant_to_the_sign_in_in_any_browser(site, mailbox):
    person = site.sign_in("mailed", email="one@example.com", tenant=ODD)
    count = len(mailbox.envelopes) + 1
    with site.gate() as reached:
        person.ask()
        reached()
        site.sign_in("mailed", email="one@example.com", tenant="later")
    link = link_in(site, mailbox.wait(count))
    assert sent_to(site.client(), link) == [ODD]
    assert person.get(link, **AS_A_BROWSER).status_code == 200

    elsewhere = site.sign_in("namesake", tenant="second")
    page = elsewhere.get(link, **AS_A_BROWSER)
    assert (page.status_code, offered(page)) == (404, [ODD])
    assert offered(elsewhere.get(link.partition("?")[0], **AS_A_BROWSER)) == ["second"]


def test_an_api_tokens_tenant_reaches_the_mail(site, mailbox):
    count, headers = len(mailbox.envelopes) + 1, api_token("api", email="a@example.com", tenant=7)
    site.client().post("/api/exports", json={"kind": "user", "id": "1"}, headers=headers)
    assert sent_to(site.client(), link_in(site, mailbox.wait(count))) == ["7"]


@pytest.mark.parametrize("tenant", [ODD, 0, "\N{CAT}" * 255], ids=["odd", "zero", "longest"])
def test_a_browser_keeps_the_tenant_of_its_last_hand_off(site, tenant):
    person = site.sign_in("returning", tenant=tenant)
    site.sql("DELETE FROM provibr.sessions WHERE sub = 'returning'")
    assert sent_to(person, "/") == [str(tenant)]
    person.post("/session", data={"assertion": assertion("returning", tenant=tenant)})
    assert offered(person.post("/session/end", **AS_A_BROWSER)) == [str(tenant)]
    person.post("/session", data={"assertion": assertion("returning", tenant="")})
    site.sql("SELECT provibr.sign_out('returning')")
    assert sent_to(person, "/") is None


@pytest.mark.parametrize("tenant", ["x" * 256, ["a"], True, "a\0"], ids=range(4))
def test_a_bad_claim_is_named(site, tenant):
    refusal = site.client().post("/session", data={"assertion": assertion(tenant=tenant)})
    assert refusal.status_code == 401 and "Claim tenant" in refusal.json()["detail"]
