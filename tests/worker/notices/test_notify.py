"""Promise 24, against a real SMTP server and a real webhook receiver."""

import pytest
from standardwebhooks import Webhook

from tests.support.receivers import WEBHOOK_SECRET, serving_tls
from tests.support.tls import self_signed
from tests.support.waiting import wait_for


@pytest.fixture
def site(make_site, mailbox, receiver):
    site = make_site(
        smtp_url=f"smtp://127.0.0.1:{mailbox.port}",
        mail_from="Shop <privacy@shop.example>",
        webhook_url=f"http://127.0.0.1:{receiver.server_port}/hook",
        webhook_secret=WEBHOOK_SECRET,
        name="Shop",
        retry_delay="1s",
    )
    site.settings["public_url"] = site.url
    return site.start()


def notices(site, export, channel):
    statement = (
        "SELECT kind, detail ->> 'why' AS why FROM provibr.events"
        " WHERE export_id = %s AND detail ->> 'channel' = %s ORDER BY id"
    )
    return [(row["kind"], row["why"]) for row in site.sql(statement, export["id"], channel)]


def test_24_ready_goes_to_the_latest_address_and_the_host_with_no_token(site, mailbox, receiver):
    mailbox.start()
    client = site.sign_in(email="old@example.com")
    with site.gate():
        export = client.ask()
        site.sign_in(email=" new@example.com ")
    export = client.wait(export)

    message = mailbox.wait()
    assert mailbox.envelopes[0].rcpt_tos == ["new@example.com"]
    assert message["Subject"] == "Shop: Your data is ready to download (Your account: Owner)"
    plain, html = (part.get_content() for part in message.iter_parts())
    page = f"{site.url}/exports/{export['id']}"
    assert page in plain.splitlines() and f'href="{page}"' in html
    ((body, headers),) = wait_for(lambda: receiver.received)
    event = Webhook(WEBHOOK_SECRET).verify(body, headers)
    assert (event["type"], event["data"]["sha256"]) == ("export.ready", export["sha256"])
    assert b"Owner" not in body
    for text in (plain, html, body.decode()):
        for private in (export["download_url"].rsplit("/", 1)[1], "VALUE"):
            assert private not in text


def test_24_a_failure_is_told_too_in_the_requesters_language(site, mailbox, receiver):
    mailbox.start()
    site.sign_in(subjects=["user:99"], email="a@example.com").ask("user", "99")
    assert mailbox.wait()["Subject"] == "Shop: We could not prepare your data (Your account · 99)"
    ((body, headers),) = wait_for(lambda: receiver.received)
    assert Webhook(WEBHOOK_SECRET).verify(body, headers)["type"] == "export.failed"

    site.sign_in(email="a@example.com", locale="uk-UA").ask()
    assert "дані" in mailbox.wait(2)["Subject"]


@pytest.mark.parametrize(
    ("address", "why"),
    [
        (None, "no_address"),
        ("a@example.com\r\nBcc: b@example.com", "bad_address"),
        ("a@example.com,b@example.com", "bad_address"),
    ],
)
def test_24_with_no_usable_address_the_trail_says_so(site, mailbox, address, why):
    mailbox.start()
    export = site.sign_in(email=address).ready()
    assert wait_for(lambda: notices(site, export, "mail")) == [("notice_skipped", why)]
    assert "e-mail address" in site.support().get(f"/trail/{export['id']}").text
    assert mailbox.envelopes == []


@pytest.mark.parametrize("scheme", ["smtp+starttls", "smtps"])
@pytest.mark.long
def test_mail_goes_over_tls_with_its_password_and_only_to_a_trusted_server(
    make_site, mailbox, tmp_path, require, monkeypatch, scheme
):
    certificate, key = self_signed(require("openssl"), tmp_path)
    tls = serving_tls(certificate, key)
    if scheme == "smtps":
        mailbox.start(ssl_context=tls, auth_require_tls=False)
    else:
        mailbox.start(tls_context=tls, require_starttls=True)
    url = f"{scheme}://shop%40example.com:p%2Fss@127.0.0.1:{mailbox.port}"
    site = make_site(smtp_url=url, mail_from="privacy@shop.example", retry_delay="1s")
    site.settings["public_url"] = site.url
    export = site.start().sign_in(email="a@example.com").ready()
    refusal = wait_for(lambda: notices(site, export, "mail"))
    assert (refusal, mailbox.logins) == ([("notice_delayed", "SSLCertVerificationError")], [])

    site.worker.stop()
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    site.start_worker()
    assert mailbox.wait()["To"] == "a@example.com"
    assert mailbox.logins == [(b"shop@example.com", b"p/ss")]


def test_a_dead_server_fails_no_export_and_each_notice_is_retried_alone(site, mailbox, receiver):
    receiver.statuses = [500]
    export = site.sign_in(email="a@example.com").ready()
    wait_for(lambda: notices(site, export, "mail"))
    mailbox.start()
    wait_for(lambda: not site.sql("TABLE provibr.notices"))

    assert notices(site, export, "mail") == [
        ("notice_delayed", "ConnectionRefusedError"),
        ("notice_sent", None),
    ]
    assert notices(site, export, "webhook") == [
        ("notice_delayed", "HTTP 500"),
        ("notice_sent", None),
    ]
    assert len(mailbox.envelopes) == 1
    first, second = (headers["webhook-id"] for _, headers in receiver.received)
    assert first == second
    assert "a@example.com" not in site.logs()


@pytest.mark.long
def test_a_notice_is_given_up_in_the_end(site):
    export = site.sign_in(email="a@example.com").ready()
    wait_for(lambda: notices(site, export, "mail"))
    site.sql("UPDATE provibr.notices SET attempts = 11")
    wait_for(lambda: not site.sql("TABLE provibr.notices"))
    assert notices(site, export, "mail")[-1] == ("notice_failed", "ConnectionRefusedError")
    assert site.row(export["id"])["state"] == "ready"


def test_a_permanent_refusal_is_not_tried_again(site, mailbox, receiver):
    mailbox.reply, receiver.statuses = "550 a@example.com is unknown", [410]
    mailbox.start()
    export = site.sign_in(email="a@example.com").ready()
    wait_for(lambda: not site.sql("TABLE provibr.notices"))
    assert notices(site, export, "mail") == [("notice_failed", "SMTP 550")]
    assert notices(site, export, "webhook") == [("notice_failed", "HTTP 410")]


def test_a_broken_mail_template_is_logged_and_holds_nothing_up(site, tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail" / "ready.txt").write_text("{{ misspelt }}")
    site.worker.stop()
    export = site.sign_in(email="a@example.com").ask()
    result = site.run("worker", "--drain", templates=tmp_path)
    assert (result.returncode, "mail/ready.txt" in result.stderr) == (0, True)
    assert notices(site, export, "mail") == [("notice_delayed", "UndefinedError")]
