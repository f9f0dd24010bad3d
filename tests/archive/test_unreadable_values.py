"""Values that only the application can read are an open check, and nothing else is."""

import bz2
import gzip
import lzma
import pickle
import random
import uuid
import zlib
from base64 import b64encode, urlsafe_b64encode

import pytest
from cryptography.fernet import Fernet

from provibr.adopt.audit import audit
from provibr.catalog.load import parse_catalog
from provibr.formats.unreadable import BEGINNINGS, unreadable
from tests.support.drafting import Host

RAILS = '{"p":"57dISkR3mWpLwc08Ow==","h":{"iv":"9bFlIkpYt5HfavHY","at":"yV6WCIJs4owro0iLSytktg=="}}'
LARAVEL = b'{"iv":"YRDleBvMzqaWdi5hFsbpyQ==","value":"LZm\\/NYwuBxiCLOR8qMdBB+ZssOSys=","mac":"76"}'
FERNET = Fernet(urlsafe_b64encode(bytes(32)))
NOISE = random.Random(1).randbytes(20_000)
STORED = [
    ("Active Record encryption", RAILS.encode()),
    ("Laravel", LARAVEL),
    ("Fernet", FERNET.encrypt(b"+39 02 555 0101")),
    ("Fernet", FERNET.encrypt(NOISE)),
    ("OpenSSL", b"Salted__" + NOISE[:24]),
    ("Vault", b"vault:v1:" + b64encode(NOISE[:40])),
    ("gzip", gzip.compress(b"my notes")),
    ("gzip", gzip.compress(NOISE)),
    ("zlib", zlib.compress(b"my own notes")),
    ("bzip2", bz2.compress(b"my notes")),
    ("xz", lzma.compress(b"my notes")),
    *(("pickle", pickle.dumps({"theme": "dark", "size": 3}, number)) for number in (2, 3, 4, 5)),
    ("Java", b"\xac\xed\0\x05sr\0\x11java.util.HashMap"),
    ("Ruby's Marshal", b'\x04\x08{\x06:\x0athemeI"\x09dark\x06:\x06ET'),
    ("PHP", b'a:1:{s:5:"theme";s:4:"dark";}'),
]
READABLE = [
    'a:1:{s:5:"theme";s:4:"dark";}',
    '{"p": "A paragraph", "h": {"level": 1}}',
    "-----BEGIN PGP MESSAGE-----\n\nhQEMA5rJzWf0K2cdAQf",
    "$2b$12$KIXQJZ8bH0m1YyqzT7w9UeXl1oGq3n5c8sVd2fRt6yHu4jKl0pQwe",
    "pm_1NqXh2LkdIwHu7ixR8eJx9Vb",
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl",
    "gAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA",
    b64encode(b"A letter that someone has stored as base64.").decode(),
    b64encode(b"\x89PNG\r\n\x1a\n" + NOISE).decode(),
]
SCHEMA = f"""
CREATE EXTENSION pgcrypto;
CREATE TABLE users (id int PRIMARY KEY, phone text, street text, allergies text, birthday bytea,
  settings jsonb, shown bytea, digits bytea);
INSERT INTO users VALUES (1, '{RAILS}', '{b64encode(LARAVEL).decode()}', '{STORED[2][1].decode()}',
  pgp_sym_encrypt('1988-04-02', 'k'), '{RAILS}', pgp_sym_encrypt('Milan', 'k'), sha256('a'));
CREATE TABLE notes (id int PRIMARY KEY, user_id int REFERENCES users, early text, late text);
INSERT INTO notes SELECT n, 1, md5(n::text), md5(n::text) FROM generate_series(1, 9000) n;
UPDATE notes SET early = '{RAILS}' WHERE id = 1; UPDATE notes SET late = '{RAILS}' WHERE id = 9000;
"""
USERS = """
subject.user = { table = "users", key = "id" }
[section.users]
table = "users"
columns = ["id", "phone", "street", "allergies", "birthday", "settings", "shown", "digits"]
rows.user = "id = :subject"
show.shown = { sql = "public.pgp_sym_decrypt(shown, 'k')" }
"""
NOTES = """
[section.notes]
table = "notes"
columns = ["id", "user_id", "early", "late"]
rows.user = "user_id = :subject"
"""
COLUMNS = ["phone", "street", "allergies", "birthday", "settings"]


@pytest.mark.parametrize(("name", "stored"), STORED, ids=[name for name, _ in STORED])
def test_a_format_is_known_in_each_encoding(name, stored):
    texts = [b64encode(stored).decode(), urlsafe_b64encode(stored).decode(), f"\\x{stored.hex()}"]
    texts += [stored.decode()] if stored.isascii() and name not in ("PHP", "Ruby's Marshal") else []
    assert [unreadable(text).format for text in texts] == [name] * len(texts)


def test_hashes_tokens_and_plain_base64_raise_no_alarm():
    """Even those that begin as a format does, which few real ones do."""
    chance, texts = random.Random(2), [*READABLE]
    for _ in range(200):
        for size in (16, 20, 32, 64):
            data = chance.randbytes(size)
            for text in (data.hex(), b64encode(data).decode(), str(uuid.UUID(bytes=data[:16]))):
                texts += [
                    start + text[len(start) :] for start in BEGINNINGS if chance.random() < 0.1
                ]
    assert [text for text in texts if unreadable(text)] == []


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(SCHEMA, USERS + NOTES)


def test_the_export_names_each_column(site):
    archive = site.export()
    assert archive.envelope["open_checks"] == [
        {"kind": "unreadable_values", "section": section, "column": column}
        for section, columns in {"users": COLUMNS, "notes": ["early", "late"]}.items()
        for column in columns
    ]
    assert archive.rows("users")[0]["shown_shown"] == "Milan"
    readme = archive.read("README.html").decode()
    assert "Some values cannot be read" in readme and "only our application can read" in readme


def test_the_audit_calls_them_what_they_are(site):
    with Host(site.database_url).connect() as connection:
        errors = audit(connection, parse_catalog(USERS)).report.errors
    assert [(each.kind, each.column) for each in errors] == [
        ("unreadable_values", column) for column in COLUMNS
    ]
    assert "encrypted by the application (Fernet)" in errors[2].message
    assert "fetched section" in errors[2].message
