"""Secrets that a log or a history holds a copy of."""

import html
import json
import pickle
import quopri
import time
from base64 import b64encode, encodebytes, urlsafe_b64encode
from urllib.parse import quote

import psycopg
import pytest

from provibr.adopt.audit import audit
from provibr.adopt.audit.leaks import Labels, secrets_in
from provibr.catalog.load import parse_catalog
from tests.support.drafting import Host

HEX = "9f86d081884c7d659a2feaa0c55ad015"
AWKWARD = 'k3/+é&"9\\zQ<x7 w'


def base64(text):
    return b64encode(text.encode()).decode()


ENCODINGS = {
    "plain": lambda s: f"Your key is {s}.",
    "json": lambda s: json.dumps({"a": s}),
    "php's json in json": lambda s: json.dumps([json.dumps([s]).replace("/", "\\/")]),
    "repr": lambda s: repr({"a": s}),
    "url": lambda s: f"https://example.com/?a={quote(s, safe='')}",
    "url in url": lambda s: f"/login?next={quote('/?a=' + quote(s, safe=''), safe='')}",
    "html": lambda s: f"<a href='/{html.escape(s)}'>",
    "quoted-printable": lambda s: quopri.encodestring(f"{'x' * 60} a={quote(s)}".encode()).decode(),
    "basic": lambda s: f"Basic {base64('ines:' + s)}",
    "base64 in a path": lambda s: f"/open/{urlsafe_b64encode(f'/order/{s}/'.encode()).decode()}",
    "base64 in lines": lambda s: encodebytes(f"{'Dear Ines, ' * 5}{s}".encode()).decode(),
    "base64 of json": lambda s: json.dumps({"state": base64(json.dumps({"a": s}))}),
    "base64 of pickle": lambda s: b64encode(pickle.dumps({"a": s})).decode(),
    "after pages of markup": lambda s: "<td></td>" * 2000 + s,
}


@pytest.fixture(scope="module")
def shop(new_database):
    host = Host(new_database())
    host.execute("""
        CREATE TABLE users (id int PRIMARY KEY, secret text, pin text, backup_codes text[],
          otp_seed bytea, chiave text, password text, city text, credentials jsonb);
        CREATE TABLE sessions (id text PRIMARY KEY, user_id int REFERENCES users, client_id text);
        CREATE TABLE log (id serial PRIMARY KEY, user_id int REFERENCES users, body text,
          data bytea, field text, old_value text);
        INSERT INTO users VALUES (1, 'h22n0gapt580i8s1', '482913', '{ab12-cd34,ef56-gh78}',
          '\\x00ff10e3a4b5c6d7e8f9', 'u5jd8ycn1fh6gb0e', 'disabled', 'Castelfranco Veneto',
          '{"provider": "example", "refresh": "r4tl9sx2wq7mk3pv"}');
        INSERT INTO sessions VALUES ('z8na5ef1cy6dj0hb', 1, 'q9w3xk4mzp7vt2ra')""")
    return host


OMITTED = ("secret", "pin", "backup_codes", "otp_seed", "chiave", "password", "city", "credentials")
CATALOG = f"""
subject.user = {{ table = "users", key = "id" }}
exclude.sessions = {{ reason = "Credentials.", decided = 2026-01-01 }}
[section.log]
table = "log"
rows.user = "user_id = :subject"
columns = ["id", "user_id", "body", "data", "field", "old_value"]
[section.users]
table = "users"
rows.user = "id = :subject"
columns = ["id"]
omit = {{ {", ".join(f'{column} = "Private."' for column in OMITTED)} }}
"""


def audited(host, secret, rows):
    """The messages for a log of these rows, each its body, data, field and old value."""
    with psycopg.connect(host.url) as connection:
        connection.execute("TRUNCATE log")
        connection.execute("UPDATE users SET secret = %s", [secret])
        connection.cursor().executemany(
            "INSERT INTO log VALUES (DEFAULT, 1, %s, %s, %s, %s)",
            [(*row, None, None, None)[:4] for row in rows],
        )
    with host.connect() as connection:
        report = audit(connection, parse_catalog(CATALOG)).report
    assert secret not in repr(report)
    # A pickle is rightly reported as unreadable too.
    found = [f for f in report.errors if f.kind != "unreadable_values" or "pickle" not in f.message]
    assert {finding.kind for finding in found} <= {"secret_value"}
    return [finding.message for finding in found]


@pytest.mark.parametrize("secret", ["h22n0gapt580i8s1", AWKWARD])
def test_an_omitted_secret_is_found_in_any_encoding(shop, secret):
    rows = [(encode(secret),) for encode in ENCODINGS.values()]
    assert audited(shop, secret, rows) == [
        "Section log exports the secret users.secret in log.body (14 of 14 rows read). "
        "Omit or mask the column."
    ]


def test_each_sort_of_withheld_secret_is_looked_for(shop):
    texts = ["Your code: 482913.", "Used ef56-gh78", "AP8Q46S1xtfo+Q==", "/u5jd8ycn1fh6gb0e/"]
    rows = [(text,) for text in (*texts, "/z8na5ef1cy6dj0hb/", "/r4tl9sx2wq7mk3pv/")]
    rows += [(None, pickle.dumps([HEX])), (None, None, "otp_seed", "ematdti8kl8f3ugy7")]
    body, data, old_value = sorted(audited(shop, HEX, rows), key=lambda m: m.split(" in log.")[1])
    for place in ("pin", "backup_codes", "otp_seed", "chiave", "credentials"):
        assert f"the secret users.{place}" in body
    assert "the secret sessions.id" in body and "(6 of 8 rows read)" in body
    assert "the secret users.secret in log.data" in data
    assert "a password or token in log.old_value" in old_value


def test_what_is_omitted_and_no_secret_raises_no_alarm(shop):
    texts = ["disabled", "Castelfranco Veneto", "example", "q9w3xk4mzp7vt2ra", "10:00:00.482913"]
    assert audited(shop, HEX, [(text,) for text in (*texts, "Order 14829130")]) == []


FORMER_SECRETS = [
    f'{{"api_key": "{HEX}"}}',
    json.dumps({"changes": json.dumps({"authToken": [None, HEX]})}),
    f'{{"token": {{"old": null, "new": "{HEX}"}}}}',
    f'[{{"field": "api_key", "old_value": "{HEX}"}}]',
    f"---\nid: 1\nreset_password_token: {HEX}\nname: Ines\n",
    f"---\nconfirmation_token:\n- \n- {HEX}\n",
    f"---\nremember_token_digest:\n- ''\n- '{HEX}'\n",
    f"---\nsecret: !binary |-\n  {base64(HEX)}\n",
    f'a:1:{{s:7:"api_key";s:32:"{HEX}";}}',
    f'a:1:{{s:5:"token";a:2:{{i:0;N;i:1;s:32:"{HEX}";}}}}',
    f"{{'secret': b'{HEX}'}}",
    f"User(id=1, token='{HEX}')",
    f'"id"=>"1", "api_key"=>"{HEX}"',
    f'{{:token=>"{HEX}"}}',
    f"<user><api_key>{HEX}</api_key></user>",
    f'<field name="token" type="CharField">{HEX}</field>',
    f"level=info token={HEX} status=200",
    f"next={quote(f'/open?token={HEX}', safe='')}",
    json.dumps([base64(f'{{"user": "Ines da Silva", "token": "{HEX}"}}') + " sent"]),
    '{"token": "123e4567-e89b-12d3-a456-426614174000"}',
    '{"password": "made-up!x"}',
    "user=ines&password=hunter22&remember=1",
    f"---\notp_seed: {HEX}\n",
]
HARMLESS = [
    '{"password": "[FILTERED]", "token": "********************"}',
    '{"password": ["is too short"], "token": "password_reset_requested"}',
    f'{{"token": null, "checksum": "{HEX}"}}',
    f"---\ntoken: \nsha256_of_the_file2go: {HEX}\n",
    "---\npassword: \naddress_line1: Via Roma\n",
    "---\npassword_changed_at: 2026-01-05T10:00:00Z\ntoken: 2026-01-05T10:00:00Z\n",
    f'{{"token_type": "Bearer", "token_id": "{HEX}", "commit_hash": "{HEX}"}}',
    "Reset password: user1@example.com",
    "Forgot your password: https://example.com/help/2026",
    f"The token of order {HEX} expired.",
    '{"changed": ["password", "address_line1"]}',
    '<input type="password" name="password2">',
]


@pytest.mark.parametrize("text", FORMER_SECRETS + HARMLESS)
def test_a_former_secret_is_told_by_the_name_beside_it(text):
    found = secrets_in({"body": text}, {}, Labels(["otp_seed"]))
    assert bool(found) == (text in FORMER_SECRETS)


@pytest.mark.parametrize(
    ("cells", "columns"),
    [
        (
            {"field": "User.api_key", "old": HEX, "newValue": HEX, "request": HEX},
            ["old", "newValue"],
        ),
        ({"meta_key": "password", "meta_value": "hunter22"}, ["meta_value"]),
        ({"field": "checksum", "old": HEX}, []),
        ({"method": "password", "device": HEX, "from_ip": "192.168.100.200"}, []),
        ({"action": "reset_password", "to_address": "user1@example.com"}, []),
    ],
)
def test_a_row_for_each_changed_field_is_read_across_its_columns(cells, columns):
    assert list(secrets_in(cells, {}, Labels())) == columns


@pytest.mark.parametrize("unit", ["\\", "aB", "%25", "&amp;", "token:", "aB" * 35 + "\n", "a"])
def test_no_text_makes_the_search_slow(unit):
    start = time.process_time()
    secrets_in({"body": (unit * 50_000)[:50_000]}, {HEX: "users.secret"}, Labels())
    assert time.process_time() - start < 0.5
