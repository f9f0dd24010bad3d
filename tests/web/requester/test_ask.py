"""Someone with no account proves an address at /ask, and gets what that address reaches."""

import json
import re
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from provibr.config.resources import CHECKOUT
from provibr.formats.addresses import mailbox_of, typed_address
from provibr.state.codes import typed_code
from tests.support import guests
from tests.support.archive import Archive
from tests.support.hosts import host_environment, start_host
from tests.support.receivers import Mailbox
from tests.support.roles import grant_roles, url_of
from tests.support.site import Client, assertion, free_port
from tests.support.waiting import wait_for

ADA = "ada_l@example.com"
SKIP = "See our Q&A </p> page."
PAGE = {"Accept": "text/html"}


@pytest.fixture(scope="module")
def site(make_module_site):
    """Under the least-privilege roles."""
    with closing(Mailbox()) as mailbox:
        mailbox.start()
        site = make_module_site(
            guests.SCHEMA,
            guests.CATALOG.replace(
                "[section.sign_ins]", f'[section.sign_ins]\nskip.guest = "{SKIP}"'
            ),
            public_kinds="guest",
            proxies=1,
            smtp_url=f"smtp://127.0.0.1:{mailbox.port}",
            mail_from="privacy@shop.example",
            sign_in_url="http://127.0.0.1:1/sign-in",
            retry_delay="1s",
            log_level="debug",
        )
        site.settings["public_url"], site.mailbox = site.url, mailbox
        roles = grant_roles(site)
        site.start_worker(
            database_url=url_of(site, roles["worker"]), source_url=url_of(site, roles["source"])
        )
        site.start_web(database_url=url_of(site, roles["web"]))
        site.browser_cookies = site.client().get("/ask").cookies
        yield site


@pytest.fixture(autouse=True)
def no_limit_is_near(site):
    site.sql("DELETE FROM provibr.code_uses")


@pytest.fixture
def address():
    return f"{uuid.uuid4().hex}@example.com"


def mails(site, address, words):
    numbers = [n for n, sent in enumerate(site.mailbox.envelopes, 1) if sent.rcpt_tos == [address]]
    texts = [site.mailbox.wait(number).get_body(("plain",)).get_content() for number in numbers]
    return [text for text in texts if words in text]


def browser(site):
    """Always the same one, and signed out."""
    client = site.client()
    client.cookies.update(site.browser_cookies)
    return client


def mailed_code(site, address, typed=None, client=None):
    before = len(mails(site, address, "Enter this code"))
    assert (client or browser(site)).post("/ask", data={"email": typed or address}).ok
    (text,) = wait_for(lambda: mails(site, address, "Enter this code")[before:])
    return re.search(r"(?m)^\d{8}", text)[0]


def enter(site, address, code, client=None, **options):
    form = {"email": address, "code": code, **options.pop("form", {})}
    return (client or browser(site)).post("/ask/code", data=form, allow_redirects=False, **options)


def signed_in(site, address):
    client = browser(site)
    assert enter(site, address, mailed_code(site, address), client).status_code == 303
    return client


def another(code):
    return f"{(int(code) + 1) % 10**8:08}"


def test_from_an_address_to_its_rows_and_no_others(site):
    code, client = mailed_code(site, ADA, " Ada <Ada_L@Example.COM> "), browser(site)
    assert code not in str(site.sql("SELECT c::text FROM provibr.codes c"))
    assert enter(site, ADA.upper(), f" {code[:4]} {code[4:]} ", client).status_code == 303
    export = client.ready("guest", ADA)
    archive = Archive(client.download(export).content)
    assert [len(archive.rows(name)) for name in ("orders", "lines", "newsletter")] == [1, 2, 1]
    assert b"STRANGER" not in archive.everything()
    assert (archive.envelope["complete"], archive.envelope["holds_nothing"]) == (True, False)

    for kind, key in (("user", "1"), ("guest", "adaxl@example.com")):
        assert client.post("/api/exports", json={"kind": kind, "id": key}).status_code == 403
    assert enter(site, ADA, code).status_code == 400
    assert code not in site.logs() and "example.com" not in site.logs()
    (notice,) = wait_for(lambda: mails(site, ADA, export["id"]))
    assert "Confirm your address" in notice
    (link,) = re.findall(r"http\S+", notice)
    assert client.get(link, headers=PAGE).url == f"{site.url}/exports/{export['id']}"
    assert 'name="email"' in site.client().get(link, headers=PAGE).text


def test_holding_nothing_looks_the_same_until_a_signed_receipt_says_so(site, address):
    def seen(address):
        page = site.client().post("/ask", data={"email": address}, headers=PAGE).text
        mail = wait_for(lambda: mails(site, address, "Enter this code"))[-1]
        return re.sub(rf"{address}|[0-9a-f]{{32}}|\d{{8,}}", "", page + mail)

    assert seen(address) == seen("adaxl@example.com")
    client = signed_in(site, address)
    export = client.ready("guest", address)
    assert json.loads(bytes(site.row(export["id"])["receipt"]))["holds_nothing"]


def test_a_guest_is_told_what_was_not_searched_whether_or_not_they_have_an_account(site, address):
    site.sql("INSERT INTO users VALUES (7, %s)", address)
    told = []
    for each in (address, f"x{address}"):
        client = signed_in(site, each)
        export = client.ready("guest", each)
        (mail,) = wait_for(lambda each=each, export=export: mails(site, each, export["id"]))
        card, receipt = client.get("/").text, client.get(export["receipt_url"]).text
        archive = Archive(client.download(export).content)
        readme = archive.read("README.html").decode()
        for text in (mail, card, receipt, readme):
            assert "We found no data about you" not in text
            assert "We did not search the data that needs a sign-in." in text
            assert "If you have an account, sign in to get its data." in text
        for text in (receipt, readme):
            assert text.index("We found nothing where we searched") < text.index("is complete")
        assert f"\n\nWe did not search “Sign ins”. {SKIP}\n\n" in mail.replace("\r", "")
        assert archive.envelope["without_accounts"]
        told.append(re.search(r'(?s)<div class="note">.*?</div>', card)[0])
    assert told[0] == told[1] and 'href="http://127.0.0.1:1/sign-in"' in told[0]
    assert "Q&amp;A &lt;/p&gt;" in told[0]


def test_a_code_is_for_one_address_ten_minutes_and_the_newest_request(site, address):
    first = mailed_code(site, address)
    assert enter(site, f"x{address}", first).status_code == 400
    second = mailed_code(site, address)
    assert first == second or enter(site, address, first).status_code == 400
    left = "SELECT expires_at - now() AS left FROM provibr.codes WHERE address = %s"
    assert 540 < site.sql(left, address)[0]["left"].total_seconds() <= 600
    site.sql("UPDATE provibr.codes SET expires_at = now()")
    assert enter(site, address, second).status_code == 400


@pytest.mark.parametrize(("wrong", "status"), [(4, 303), (5, 400)])
def test_a_code_dies_after_five_wrong_tries_even_at_once(site, address, wrong, status):
    code = mailed_code(site, address)
    with ThreadPoolExecutor(wrong) as pool:
        answers = pool.map(lambda _: enter(site, address, another(code)), range(wrong))
    assert {answer.status_code for answer in answers} == {400}
    page = browser(site).get(enter(site, address, "123", headers=PAGE).headers["Location"]).text
    assert "eight digits" in page and f'value="{address}"' in page
    assert enter(site, address, code).status_code == status


def test_a_code_works_only_in_the_browser_that_asked_and_no_other_uses_its_tries(site, address):
    own, other = site.client(), browser(site)
    code = mailed_code(site, address, client=own)
    for client in (site.client(), *[other] * 5):
        assert "in the browser where you asked" in enter(site, address, code, client).text
    assert enter(site, address, code, own).status_code == 303


def test_a_double_click_sends_one_mail(site, address):
    for _ in range(2):
        browser(site).post("/ask", data={"email": address, "form": "same"})
    assert len(site.sql("SELECT 1 FROM provibr.code_uses WHERE scope = 'all'")) == 1


def test_a_code_outlasts_a_mail_server_that_is_busy(site, address):
    site.mailbox.reply = "451 Later"
    browser(site).post("/ask", data={"email": address})
    site.worker.wait_for_log("A code was not mailed: SMTP 451")
    site.mailbox.reply = "250 OK"
    (text,) = wait_for(lambda: mails(site, address, "Enter this code"))
    assert enter(site, address, re.search(r"(?m)^\d{8}", text)[0]).status_code == 303


@pytest.mark.parametrize(
    ("action", "scope", "most", "age"),
    [
        ("send", "mailbox", 5, "59 min"),
        ("send", "mailbox", 10, "23 hours"),
        ("send", "client", 30, "59 min"),
        ("send", "all", 300, "59 min"),
        ("guess", "mailbox", 20, "23 hours"),
        ("guess", "client", 60, "59 min"),
        ("guess", "client", 200, "23 hours"),
        ("guess", "all", 1000, "23 hours"),
    ],
)
def test_each_limit(site, address, action, scope, most, age):
    code = mailed_code(site, address) if action == "guess" else None

    def once(network="2001:db8::1"):
        options = {"headers": {"X-Forwarded-For": f"{uuid.uuid4()}, {network}"}}
        if code:
            return enter(site, address, another(code), **options)
        tagged = address.replace("@", f"+{uuid.uuid4().hex[:4]}@")
        return site.client().post("/ask", data={"email": tagged}, **options)

    once()
    site.sql(
        "INSERT INTO provibr.code_uses SELECT gen_random_uuid(), action, scope, who,"
        " now() - %s::interval FROM provibr.code_uses, generate_series(3, %s)"
        " WHERE (action, scope) = (%s, %s)",
        *(age, most, action, scope),
    )
    assert once("2001:db8::2").status_code != 429
    refused = once("[2001:db8::3]:4711")
    assert refused.status_code == 429 and 0 < int(refused.headers["Retry-After"]) <= 3602
    assert (once("192.0.2.1").status_code == 429) == (scope != "client")


def test_guesses_with_no_live_code_lock_nobody_out(site, address):
    enter(site, address, "12345678")
    assert site.sql("SELECT scope FROM provibr.code_uses") == [{"scope": "client"}]


def test_a_guest_whose_session_has_run_out_goes_back_through_ask(site, address):
    client = signed_in(site, address)
    assert "Sign out" in client.get("/").text
    site.sql("UPDATE provibr.sessions SET expires_at = now()")
    page = client.get("/?before=1", headers=PAGE)
    assert page.url.startswith(f"{site.url}/ask?") and 'name="next" value="/?before=1"' in page.text
    for target, reached in (("/?before=1", "/?before=1"), ("//example.com", "/")):
        answer = enter(site, address, mailed_code(site, address), client, form={"next": target})
        assert answer.headers["Location"] == reached
    assert client.post("/session/end").url == f"{site.url}/ask"
    assert client.get("/api/exports").status_code == 401
    assert client.get("/", headers=PAGE).url.startswith(f"{site.url}/ask")


def test_support_starts_one_and_only_the_mailboxs_owner_gets_it(site, address):
    support = site.support()
    form = {"kind": "guest", "id": f"Someone <{address.upper()}>"}
    assert f'id="mail">{address}<' in support.get("/trail/request", params=form).text
    assert "one e-mail address" in support.get("/trail/request", params=form | {"id": "x"}).text
    started = support.post(
        "/trail/request", data=form | {"requester": "agent", "reason": "A letter."}
    )
    export_id = started.url.rsplit("/", 1)[1]
    (notice,) = wait_for(lambda: mails(site, address, export_id))
    assert f"{site.url}/ask?next=/exports/{export_id}" in notice
    assert support.get(f"/api/exports/{export_id}").status_code == 404

    client = signed_in(site, address)
    assert client.download(client.status({"id": export_id})).content.startswith(b"PK")
    case = "SELECT c.* FROM provibr.cases c WHERE subject_id = %s AND ending = 'delivered'"
    wait_for(lambda: site.sql(case, address))


def test_the_hosts_own_code_can_start_one(site, address):
    export_id = site.queue("guest", address.upper(), f"provibr:address:{address}")
    (notice,) = wait_for(lambda: mails(site, address, str(export_id)))
    assert "We found nothing where we searched" in notice and "/ask?next=" in notice
    assert f"{site.url}/ask" in site.support().get(f"/trail/{export_id}").text
    stranger = signed_in(site, f"x{address}")
    assert 'name="email"' in stranger.get("/ask", params={"next": f"/exports/{export_id}"}).text
    client = signed_in(site, address)
    assert client.status({"id": export_id})["download_url"]
    assert "We found nothing where we searched" in client.get("/").text


def test_a_hold_takes_the_plain_address(site, address):
    signed_in(site, address)
    site.support().post("/trail/holds", data={"requester": address.upper(), "reason": "Stolen."})
    client = signed_in(site, address)
    assert client.post("/api/exports", json={"kind": "guest", "id": address}).status_code == 403


def test_a_double_tap_signs_in_and_no_other_form_does(site, address):
    code = mailed_code(site, address)
    forms = ({"form": "same"}, {"form": "same"}, {"form": "other"}, {})
    answers = [enter(site, address, code, form=form).status_code for form in forms]
    assert answers == [303, 303, 400, 400]


@pytest.mark.long
def test_under_a_mounting_host_the_next_person_gets_nothing_of_the_guests(site, address):
    port = free_port()
    environment = host_environment(site, port) | {"PROVIBR_PUBLIC_URL": ""}
    environment["PROVIBR_SMTP_URL"] = ""
    start_host(
        site, [sys.executable, CHECKOUT / "tests/hosts/mounted/host.py"], port, env=environment
    )
    client = Client(f"http://127.0.0.1:{port}/privacy")
    code = mailed_code(site, address, client=client)
    assert enter(site, address, code, client).status_code == 303
    export = client.ready("guest", address)
    client.post(f"http://127.0.0.1:{port}/login")
    assert client.download(export).status_code == 404
    assert address not in client.get("/").text


def test_no_host_can_pose_as_an_address(site):
    form = {"assertion": assertion(f"provibr:address:{ADA}", [])}
    assert site.client().post("/session", data=form).status_code == 401


def test_forget_leaves_nothing_of_an_address(site, address):
    signed_in(site, address).ready("guest", address)
    mailed_code(site, address)
    site.sql("SELECT provibr.forget('guest', %s)", address.upper())
    for row in site.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'provibr'"):
        search = f"SELECT 1 FROM provibr.{row['tablename']} t WHERE t::text ~ %s"
        assert site.sql(search, address) == [], row


def test_a_kind_with_a_table_is_never_public(site):
    site.sql("""UPDATE provibr.policy SET key_forms = key_forms || '{"guest": "exact"}'""")
    try:
        assert enter(site, ADA, "12345678").status_code == 503
        assert "address = true" in site.run("doctor", "--role=web").stdout
    finally:
        site.sql("SELECT provibr.record_key_form('guest', 'address')")


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("mailto:A@Example.com.", "a@example.com"),
        ("\u200bａ＠ｅxample.com\u00a0", "a@example.com"),
        ('"Doe, J." <o\'d+x@straße.test>', "o'd+x@straße.test"),
        *((bad, None) for bad in ("", "a", "a@b", "a@example.com b@example.com", "a@[10.0.0.1]")),
        *((bad, None) for bad in ("a@10.0.0.1", "a\0@example.com", "a@example.com\nBcc: b@b.test")),
        ("a@" + "b" * 300 + ".test", None),
    ],
)
def test_an_address_as_people_type_it(typed, key):
    assert typed_address(typed) == key


def test_a_code_as_people_type_it():
    typed = ("1234-5678", "Code: 12 34 56 78.", "１２３４５６７８", "١٢٣٤٥٦٧٨")
    assert {typed_code(text) for text in typed} == {"12345678"}
    assert mailbox_of("a.b+c@straße.test") == "ab@xn--strae-oqa.test"
