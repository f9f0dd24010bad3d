"""The draft proposes `unix` and `cents`, and `decide` asks about codes and ciphertext."""

import pytest
from cryptography.fernet import Fernet

from provibr.catalog.load import parse_catalog
from provibr.errors import ProvibrError
from tests.support.deciding import deciding
from tests.support.drafting import Host

TOKEN = Fernet(Fernet.generate_key()).encrypt(b"+39 02 555 0101").decode()
SCHEMA = f"""
CREATE TABLE users (id int PRIMARY KEY, role int, phone text, encrypted_street text,
  encrypted_token text, settings bytea);
INSERT INTO users VALUES (1, 3, '{TOKEN}', '{TOKEN}', '{TOKEN}', '\\xaced00057372001100000000');
CREATE TABLE orders (id int PRIMARY KEY, user_id int REFERENCES users, status int, quantity int,
  total int, item_total int, currency text, tip_cents int, tip_currency text, price numeric,
  timecreated bigint, seen_at bigint, time_spent int, phone bigint);
INSERT INTO orders VALUES
  (1, 1, 2, 1, 4999, 2, 'EUR', 5, 'usd', 1.5, 1772626500, 1772626500123, 30, 1772626500),
  (2, 1, 0, 2, 100, 1, 'JPY', 0, 'usd', 2, 0, NULL, 45, 1772626501);
"""


@pytest.fixture(scope="module")
def host(new_database):
    (host := Host(new_database())).execute(SCHEMA)
    return host


@pytest.fixture(scope="module")
def draft(host):
    return host.draft("user=users", sample=True)


def shows(text):
    entries = parse_catalog(text).sections["orders"].show.items()
    return {column: show.model_dump(exclude_none=True) for column, show in entries}


def test_the_draft_proposes_times_and_amounts_and_nothing_else(draft):
    assert shows(draft) == {
        "total": {"cents": "currency"},
        "tip_cents": {"cents": "tip_currency"},
        "timecreated": {"unix": "seconds"},
        "seen_at": {"unix": "milliseconds"},
    }


def test_codes_are_asked_about_once(host, draft):
    with deciding(host.url, draft) as session:
        (merged,) = [each for each in session.questions if each["id"].startswith("codes:")]
        assert merged["parts"] == ["code:users.role", "code:orders.status"]
        assert merged["answers"] == ["numbers"]
        assert "0, 2" in session.about("orders", "status")["evidence"][0]
        for slip in ("labels", "labels:New, Sent", "labels:0=, 2=Sent", "labels:0=New, 0=Old"):
            with pytest.raises(ProvibrError, match="Give each code once"):
                session.answer("code:orders.status", slip)
        session.answer("code:orders.status", "labels:0 = New, unpaid; 2: Sent,")
        text = session.answer("code:users.role", "numbers")
        assert session.about("orders", "status") is session.about("users", "role") is None
    assert shows(text)["status"] == {"labels": {"0": "New, unpaid", "2": "Sent"}}
    assert "role_shown" not in parse_catalog(text).sections["users"].exported_columns


@pytest.mark.parametrize(
    ("column", "recommended", "said"),
    [
        ("phone", "include", "is encrypted by the application (Fernet)"),
        ("encrypted_street", "include", "fetched section"),
        ("settings", "internal", "is serialised by the application (Java)"),
        ("encrypted_token", "secret", "looks secret"),
    ],
)
def test_unreadable_values_are_called_what_they_are(host, draft, column, recommended, said):
    with deciding(host.url, draft) as session:
        question = session.about("users", column)
    assert question["recommended"] == recommended
    assert said in " ".join(question["evidence"])
