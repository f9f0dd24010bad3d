import pytest

from provibr.adopt.audit.forms import contacts_in, is_contact, secret_form


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("$2b$12$" + "a" * 53, "a password hash"),
        ("$argon2id$v=19$m=65536,t=3,p=4$c2FsdA$aGFzaA", "a password hash"),
        ("pbkdf2_sha256$600000$salt$aGFzaGhhc2hoYXNo", "a password hash"),
        ("-----BEGIN OPENSSH PRIVATE KEY-----", "a private key"),
        ("postgresql://app:made-up@example.com/app", "a link that carries a secret"),
        ("https://example.com/reset/Mg/c9x2k1-0f3a9d77be/", "a link that carries a secret"),
        ("https://example.com/help/reset/how-to-choose-a-new-password", None),
        ("q7Zk2LmX9vRt4BnW8cYp3HdF6sJg1AeU", "a token"),
        ("Your key is q7Zk2LmX9vRt4BnW8cYp3HdF6sJg1AeU.", "a token"),
        ("q7Zk2LmX9v/t4BnW8cYp3Hd+6sJg1AeUq7Zk2Lm=", "a token"),
        ("npm_" + "a1" * 18, "a token"),
        ("https://example.com/login?code=q7Zk2LmX9vRt4BnW8cYp3HdF", "a link that carries a secret"),
        ("https://example.com/order-confirmation/ORD-2026-00012345", None),
        ("https://example.com/how-to-reset/Getting-Started-With-Routers", None),
        ("https://example.com/image?key=products/summer/lamp.jpg", None),
        ("da39a3ee5e6b4b0d3255bfef95601890afd80709", None),
        ("123e4567-e89b-12d3-a456-426614174000", None),
        ("https://example.com:8080/search?q=a-long-question-about-tea", None),
        ("QuarterlyReportForTheBoard2026-FinalVersion", None),
    ],
)
def test_a_secret_is_told_by_its_form(text, form):
    assert secret_form(text) == form


def test_spellings_of_one_contact_agree():
    assert contacts_in(r"Hi,\nA@Example.com: (020) 7946-0018.") == contacts_in(
        "a@example.com +442079460018"
    )
    assert contacts_in("請聯絡a@example.com謝謝 06.12.34.56.02") == contacts_in(
        "?to=a%40example.com +33.6.12.34.56.02"
    )


@pytest.mark.parametrize("text", ["2026-01-01", "1234567890", "192.168.100.200", "12345-6789"])
def test_other_numbers_are_no_phones(text):
    assert not is_contact(text)
