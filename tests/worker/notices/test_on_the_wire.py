"""The bytes that a mail server and a webhook's receiver get."""

import asyncio
import base64
import re
import socket
import uuid
from datetime import UTC, datetime
from email import message_from_bytes
from email.header import decode_header, make_header

import pytest
from standardwebhooks import Webhook

from provibr.config.settings import Settings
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
    **dict.fromkeys(["changed_at", "link_expires_at"], datetime(2027, 1, 1, tzinfo=UTC)),
    **{
        "email": "a@example.com",
        "locale": None,
        "requester": "7",
        "state": "ready",
        "tenant": None,
    },
    **{"kind": "user", "subject_id": "7", "subject_label": "Owner", "kind_title": None},
    **{"size": 1, "sha256": "", "open_checks": [], "reason": None, "not_searched": None},
    **{"holds_nothing": False, "contact": None},
}
SETTINGS = Settings(mail_from="privacy@shop.example", public_url="https://shop.example/data")
RENDERER = Renderer(SETTINGS)


def send(mailbox, login="", settings=SETTINGS, scheme="smtp", host="127.0.0.1", **notice):
    message = compose_notice(settings, RENDERER, NOTICE | notice)
    asyncio.run(send_mail(f"{scheme}://{login}{host}:{mailbox.port}", message))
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


@pytest.mark.parametrize(
    ("scheme", "login", "host", "tls", "refusal"),
    [
        ("smtp", "shop:password@", "mail.test", None, "STARTTLS extension not supported"),
        ("smtp", "shop:password@", "mail.test", "untrusted", "SSLCertVerificationError"),
        ("smtp", "shop:password@", "other.test", "trusted", "SSLCertVerificationError"),
        ("smtp", "shop:password@", "mail.test", "trusted", None),
        ("smtp", "", "mail.test", "untrusted", None),
        ("smtp+starttls", "", "127.0.0.1", None, "STARTTLS extension not supported"),
        ("smtp+starttls", "", "127.0.0.1", "untrusted", "SSLCertVerificationError"),
        ("smtps", "shop:password@", "mail.test", "untrusted", "SSLCertVerificationError"),
        ("smtps", "shop:password@", "mail.test", "trusted", None),
    ],
)
def test_off_loopback_a_password_needs_verified_tls(
    mailbox, tmp_path, require, monkeypatch, scheme, login, host, tls, refusal
):
    # Every name leads to this machine.
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: resolve("127.0.0.1", *a, **k))
    certificate, key = self_signed(require("openssl"), tmp_path)
    if tls == "trusted":
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    offer = "ssl_context" if scheme == "smtps" else "tls_context"
    mailbox.start(**{offer: tls and serving_tls(certificate, key)}, auth_require_tls=False)
    if refusal:
        with pytest.raises(Undelivered, match=refusal) as refused:
            send(mailbox, login, scheme=scheme, host=host)
        assert (refused.value.is_final, mailbox.logins, mailbox.envelopes) == (False, [], [])
    else:
        send(mailbox, login, scheme=scheme, host=host)
        assert (mailbox.was_encrypted, len(mailbox.logins)) == (True, bool(login))


@pytest.mark.parametrize("email", ["=?utf-8?q?bob?=@example.com", "a@=?utf-8?q?example.com?="])
def test_an_address_is_never_decoded_into_another(email):
    with pytest.raises(Skipped, match="bad_address"):
        compose_notice(SETTINGS, RENDERER, NOTICE | {"email": email})
    assert typed_address(email) is None


@pytest.mark.parametrize(
    ("step", "reply", "is_final"),
    [
        ("to_sender", "530 Authentication required", False),
        ("to_sender", "550 Not a verified sender", False),
        ("reply", "451 Try later", False),
        ("reply", "530 Authentication required", False),
        ("reply", "554 5.7.1 Relay access denied", False),
        ("reply", "550 5.1.8 Sender address rejected", False),
        ("reply", "550 5.1.1 No such user", True),
        ("to_content", "554 Not verified: privacy@shop.example", False),
        ("to_content", "552 Too large", True),
    ],
)
def test_only_a_refusal_of_the_recipient_or_the_mail_is_final(mailbox, step, reply, is_final):
    setattr(mailbox, step, reply)
    mailbox.start()
    with pytest.raises(Undelivered, match=f"^SMTP {reply[:3]}$") as refused:
        send(mailbox)
    assert refused.value.is_final == is_final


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
