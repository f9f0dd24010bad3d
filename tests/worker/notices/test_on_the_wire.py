"""The bytes that a mail server and a webhook's receiver get."""

import asyncio
import base64
import re
import socket
import ssl
import uuid
from datetime import UTC, datetime
from email import message_from_bytes
from email.header import decode_header, make_header

import pytest
from standardwebhooks import Webhook

from provibr.config.settings import Settings
from provibr.doctor.notices import mail as examine_mail
from provibr.formats.addresses import typed_address
from provibr.render import Renderer
from provibr.worker.notices.mail import compose_notice
from provibr.worker.notices.outcomes import Skipped, Undelivered
from provibr.worker.notices.smtp import send_mail
from provibr.worker.notices.webhook import send_webhook
from tests.support.receivers import WEBHOOK_SECRET, receiving_webhooks, serving_tls
from tests.support.tls import self_signed

NOTICE = {
    **dict.fromkeys(["id", "export_id"], uuid.UUID(int=1)),
    **dict.fromkeys(["ended_at", "link_expires_at"], datetime(2027, 1, 1, tzinfo=UTC)),
    **{"email": "a@example.com", "locale": None, "requester": "7", "state": "ready"},
    **{"kind": "user", "subject_id": "7", "subject_label": "Owner", "kind_title": None},
    **{"size": 1, "sha256": "", "open_checks": [], "reason": None, "not_searched": None},
}
SETTINGS = Settings(mail_from="privacy@shop.example", public_url="https://shop.example/data")
RENDERER = Renderer(SETTINGS)


def send(mailbox, login="", settings=SETTINGS, **notice):
    message = compose_notice(settings, RENDERER, NOTICE | notice)
    asyncio.run(send_mail(f"smtp://{login}127.0.0.1:{mailbox.port}", message))
    return mailbox.wait(len(mailbox.envelopes))


def header_as_sent(mailbox, name):
    """Read by Python's older parser, which has nothing in common with the newer one's folding."""
    head = mailbox.envelopes[-1].content.partition(b"\r\n\r\n")[0]
    assert head.isascii() and max(map(len, head.splitlines())) <= 78
    unfolded = re.sub(r"\r\n(?= )", "", message_from_bytes(head)[name])
    return str(make_header(decode_header(unfolded)))


@pytest.mark.parametrize("locale", ["en", "fr", "uk"])
def test_a_subject_keeps_every_space_wherever_it_is_folded(mailbox, locale):
    mailbox.start()
    for length in range(1, 40, 3):
        notice = {"locale": locale, "subject_label": "é" * (length % 3) + "x" * length + " à b"}
        message = send(mailbox, **notice)
        text = RENDERER.render(
            "mail/ready.txt", locale, export=NOTICE | notice, export_url="", is_guest=False
        )
        written = " ".join(text.splitlines()[0].split())
        assert header_as_sent(mailbox, "Subject") == message["Subject"] == written


def test_a_subject_keeps_every_space_whatever_the_hosts_name():
    for length in range(1, 30):
        settings = SETTINGS.model_copy(update={"name": "x" * length})
        wire = compose_notice(settings, Renderer(settings), NOTICE | {"locale": "fr"}).as_bytes()
        subject = str(make_header(decode_header(message_from_bytes(wire)["Subject"])))
        assert "sont prêtes à être" in subject


@pytest.mark.parametrize(
    "label",
    [
        "A\r\nBcc: b@example.com",
        "=?utf-8?q?Hidden?=",
        "<b>A & B</b> https://evil.example",
        "w" * 200,
    ],
)
def test_an_accounts_name_stays_text(mailbox, label):
    mailbox.start()
    message = send(mailbox, subject_label=label)
    account = "User: " + " ".join(label.split())
    assert header_as_sent(mailbox, "Subject").endswith(f"({account})")
    plain, html = (part.get_content() for part in message.iter_parts())
    assert account in plain
    assert (html.count("<a "), "<b>" in html) == (1, False)
    assert mailbox.envelopes[0].rcpt_tos == ["a@example.com"]


def test_domains_are_encoded_by_idna_2008(mailbox):
    mailbox.start()
    name = "Служба захисту персональних даних крамниці"
    settings = SETTINGS.model_copy(update={"mail_from": f"{name} <privacy@größe.test>"})
    send(mailbox, settings=settings, email="a@Straße.test")
    (envelope,) = mailbox.envelopes
    assert envelope.rcpt_tos == ["a@xn--strae-oqa.test"]
    assert envelope.mail_from == "privacy@xn--gre-6ka8i.test"
    assert header_as_sent(mailbox, "From") == f"{name} <{envelope.mail_from}>"


@pytest.mark.parametrize("is_supported", [True, False])
def test_a_local_part_outside_ascii_needs_smtputf8(mailbox, is_supported):
    mailbox.start(enable_SMTPUTF8=is_supported)
    if is_supported:
        send(mailbox, email="zoë@example.com")
        assert mailbox.envelopes[0].rcpt_tos == ["zoë@example.com"]
    else:
        with pytest.raises(Undelivered, match="SMTPUTF8") as refused:
            send(mailbox, email="zoë@example.com")
        assert refused.value.is_final


@pytest.mark.parametrize("is_offered", [True, False])
def test_plain_smtp_uses_tls_where_it_is_offered(mailbox, tmp_path, require, is_offered):
    tls = serving_tls(*self_signed(require("openssl"), tmp_path)) if is_offered else None
    mailbox.start(tls_context=tls, auth_require_tls=is_offered)
    send(mailbox, login="shop:p%C3%A4ss-ключ@")
    assert mailbox.logins == [(b"shop", "päss-ключ".encode())]
    assert mailbox.was_encrypted == is_offered


def test_a_relay_whose_tls_is_broken_gets_mail_but_no_password(mailbox):
    mailbox.start(tls_context=ssl.create_default_context(ssl.Purpose.CLIENT_AUTH))
    assert send(mailbox)["To"] == "a@example.com"
    with pytest.raises(Undelivered):
        send(mailbox, login="shop:password@")
    assert mailbox.logins == []


@pytest.mark.parametrize("email", ["=?utf-8?q?bob?=@example.com", "a@=?utf-8?q?example.com?="])
def test_an_address_is_never_decoded_into_another(email):
    with pytest.raises(Skipped, match="bad_address"):
        compose_notice(SETTINGS, RENDERER, NOTICE | {"email": email})
    assert typed_address(email) is None


def test_doctor_warns_of_a_password_that_may_go_in_clear():
    def levels(url):
        return [f.level for f in examine_mail(SETTINGS.model_copy(update={"smtp_url": url}))]

    assert levels("smtp://shop:password@mail.example") == ["warning"]
    assert levels("smtp://mail.example") == levels("smtps://shop:password@mail.example") == []


def test_a_passing_refusal_is_not_final(mailbox):
    mailbox.reply = "451 Try later"
    mailbox.start()
    with pytest.raises(Undelivered, match="SMTP 451") as refused:
        send(mailbox)
    assert not refused.value.is_final


def test_a_webhooks_address_may_have_credentials_and_any_path(receiver):
    address = f"http://shop:p%2Fä€@127.0.0.1:{receiver.server_port}/données/a%2Fb?q=é%26%2F%3d"
    asyncio.run(send_webhook(address, WEBHOOK_SECRET, NOTICE))
    ((body, headers),) = receiver.received
    assert Webhook(WEBHOOK_SECRET).verify(body, headers)["type"] == "export.ready"
    assert base64.b64decode(headers["authorization"].split()[1]).decode() == "shop:p/ä€"
    assert receiver.paths == ["/donn%C3%A9es/a%2Fb?q=%C3%A9%26%2F%3d"]


def test_a_webhook_reaches_an_ipv6_host():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    with receiving_webhooks("::1") as receiver:
        address = f"http://[::1]:{receiver.server_port}/"
        asyncio.run(send_webhook(address, WEBHOOK_SECRET, NOTICE))
    assert receiver.received[0][1]["Host"] == f"[::1]:{receiver.server_port}"


def test_a_webhook_follows_no_redirect(receiver):
    receiver.statuses = [307]
    address = f"http://127.0.0.1:{receiver.server_port}/hook"
    with pytest.raises(Undelivered, match="HTTP 307"):
        asyncio.run(send_webhook(address, WEBHOOK_SECRET, NOTICE))
    assert receiver.paths == ["/hook"]
