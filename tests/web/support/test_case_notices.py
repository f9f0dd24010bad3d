"""The person is told of an extension or a refusal, or the record says that they were not."""

import re

import pytest
from markupsafe import Markup

from tests.support.copies import clone, copy_site
from tests.support.desk import Desk, alert, text
from tests.support.receivers import Mailbox
from tests.support.roles import grant_roles, url_of
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def desk(make_module_site):
    (mailbox := Mailbox()).start()
    site = make_module_site()
    site.start_web(database_url=url_of(site, grant_roles(site)["web"]))
    smtp_url = f"smtp://127.0.0.1:{mailbox.port}"
    site.start_worker(smtp_url=smtp_url, mail_from="privacy@shop.example", public_url=site.url)
    (desk := Desk(site)).mailbox = mailbox
    yield desk
    mailbox.close()


@pytest.fixture
def mailbox(desk):
    desk.mailbox.envelopes.clear()
    desk.mailbox.reply = "250 OK"
    return desk.mailbox


def letter(desk, **claims):
    client = desk.customer(**{"email": "anna@example.com"} | claims)
    return client, desk.request(client.sub, channel="letter", case_only="on")


@pytest.mark.parametrize(
    ("notice", "action", "locale", "words"),
    [
        ("extension", "/extend", "en", "by two months, until"),
        ("refusal", "/close", "en", "lodge a complaint.*remedy in court"),
        ("refusal", "/close", "it-CH", "reclamo"),
    ],
)
def test_the_mail_is_its_preview_and_goes_once(desk, mailbox, notice, action, locale, words):
    _, case = letter(desk, locale=locale)
    path, reason = f"/trail/cases/{case}", "<i>Zoë</i>\nBcc: x@example.com"
    preview = desk.send(path, f"/{notice}", reason=reason)
    assert "Zo" not in preview.url and desk.case(case)["untold_event"] is None
    for _ in range(2):
        assert desk.send(preview, action, reason=reason).status_code == 200
    assert "nothing was" in alert(Desk(desk.site, "colleague").send(preview, action))
    wait_for(lambda: not desk.case(case)["is_untold"])

    mail = mailbox.wait()
    body = mail.get_body("plain").get_content()
    shown = Markup(re.search("<blockquote.*?</blockquote>", preview.text, re.DOTALL)[0]).striptags()
    assert f"{mail['Subject']} {body}".split() == shown.split()
    assert re.search(words, shown) and f"#{desk.case(case)['number']}" in mail["Subject"]
    assert [envelope.rcpt_tos for envelope in mailbox.envelopes] == [["anna@example.com"]]
    assert "<i>" not in mail.get_body("html").get_content()
    assert "Notice sent" in text(desk.get(path)) and desk.get(preview.url).url.endswith(case)


@pytest.mark.parametrize(
    ("why", "recorded"),
    [
        ("no address", "Notice not sent .* no e-mail address"),
        ("hold", "Notice not sent .* on hold"),
        ("program", "Notice not sent .* support tells them"),
        ("550 No such user", "Notice given up .* SMTP 550"),
        ("451 Later", "Notice delayed .* SMTP 451"),
    ],
)
def test_a_refusal_that_was_not_mailed_needs_attention_until_they_are_told(
    desk, mailbox, why, recorded
):
    client, case = letter(desk, **({"email": None} if why == "no address" else {}))
    path = f"/trail/cases/{case}"
    if why == "hold":
        desk.site.sql("SELECT provibr.place_hold(%s, 'agent', 'Stolen')", client.sub)
    if why[0].isdigit():
        mailbox.reply = why
    if why == "program":
        desk.post(f"{path}/close", data={"ending": "refused", "reason": "For the trail"})
    else:
        preview = desk.send(path, "/refusal")
        assert ("We cannot mail it" in preview.text) != why[0].isdigit()
        desk.send(preview, "/close")
    wait_for(lambda: not desk.case(case)["is_mailing"])
    page = desk.get(path)
    assert re.search(f"have not been told.*lodge a complaint.*{recorded}", text(page))
    assert case in desk.attention()

    for _ in range(2):
        assert text(desk.send(page, "/told", reason="By post")).count("By post") == 1
    assert case not in desk.attention() and mailbox.envelopes == []
    assert desk.site.sql("SELECT id FROM provibr.notices WHERE case_id = %s", case) == []


def test_forget_drops_a_notice_that_waits(desk, mailbox):
    mailbox.reply = "451 Later"
    client, case = letter(desk)
    desk.send(desk.send(f"/trail/cases/{case}", "/extension"), "/extend")
    wait_for(lambda: not desk.case(case)["is_mailing"])
    desk.site.sql("SELECT provibr.forget('user', '', %s)", client.sub)
    assert desk.site.sql("SELECT id FROM provibr.notices WHERE case_id = %s", case) == []
    assert case not in desk.attention()


@pytest.mark.long
def test_a_restore_drops_a_notice_that_waits_and_leaves_it_to_support(
    make_site, new_database, mailbox
):
    mail = {"smtp_url": f"smtp://127.0.0.1:{mailbox.port}", "mail_from": "privacy@shop.example"}
    site = make_site(**mail)
    site.settings["public_url"] = site.url
    assert site.run("worker", "--drain").returncode == 0
    site.start_web()
    _, case = letter(desk := Desk(site), email="restored@example.com")
    desk.send(desk.send(f"/trail/cases/{case}", "/refusal"), "/close")
    assert desk.case(case)["is_mailing"]
    site.web.stop()

    copy = copy_site(site, make_site, clone(site, new_database))
    assert copy.run("worker", "--drain").returncode == 0
    copy.start_web()
    page = text((desk := Desk(copy)).get(f"/trail/cases/{case}"))
    assert re.search("have not been told.*Notice not sent .* the database was restored", page)
    assert desk.attention() == [case]
    assert ["restored@example.com"] not in [each.rcpt_tos for each in mailbox.envelopes]
