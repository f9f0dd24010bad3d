"""`forget` finds a subject's exports however the key was written, and nobody else's."""

import pytest

from provibr.catalog.load import parse_catalog
from provibr.schema.keys import key_form
from tests.support.drafting import Host

CATALOG = """
subject.user = { table = "users", key = "id" }
section.users = { table = "users", columns = ["id"], rows.user = "id = :subject" }
"""
UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
# The key's type, the key that is forgotten, its other spellings, and other people's keys.
KEYS = [
    ("int", "2", ["002", " 2", "+2"], ["20", "x"]),
    ("numeric", "02.0", ["2", "2.00"], ["2.01"]),
    ("text", "2", [], ["002", "2 "]),
    ("varchar(9)", "a", [], ["A"]),
    ("char(4)", "a", ["a  "], ["A"]),
    ("citext", "Al", ["AL", "al"], ["Al "]),
    ("text COLLATE caseless", "Al", ["al"], ["Alb"]),
    ("uuid", UUID, [UUID.replace("-", ""), f"{{{UUID.upper()}}}"], [UUID.replace("a", "b")]),
]


@pytest.mark.parametrize("is_form_known", [True, False])
def test_each_spelling_is_forgotten_and_no_other_key(make_site, is_form_known):
    site = make_site(
        "CREATE EXTENSION citext; CREATE COLLATION caseless"
        " (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
    )
    subject = parse_catalog(CATALOG).subjects["user"]
    for kind, forgotten, spellings, others in KEYS:
        site.sql(f"DROP TABLE IF EXISTS users; CREATE TABLE users (id {kind})")
        with Host(site.database_url).connect() as connection:
            record = ("SELECT provibr.record_key_form(%s, %s)", kind, key_form(connection, subject))
        if is_form_known:
            site.sql(*record)
        exports = {key: site.queue(kind, key) for key in (forgotten, *spellings, *others)}
        site.sql("SELECT provibr.forget(%s, %s)", kind, forgotten)
        if not is_form_known:
            site.sql(*record)
        kept = [key for key, export in exports.items() if site.row(export)["subject_id"]]
        assert kept == others, kind


def test_the_first_worker_finishes_a_forget_and_builds_nothing(make_site):
    site = make_site("CREATE TABLE users AS SELECT 2 AS id", CATALOG)
    export = site.queue("user", "002")
    site.sql("SELECT provibr.forget('user', '2')")
    assert site.run("worker", "--drain").returncode == 0
    row = site.row(export)
    assert (row["state"], row["subject_id"], site.files()) == ("cancelled", None, [])


def test_the_name_goes_with_a_persons_only_subject_and_the_rest_is_told(site):
    for sub, subjects in (("left", "{user:1}"), ("admin", "{user:2,org:1}")):
        site.sql(
            "INSERT INTO provibr.people (sub, name, email, is_support, subjects, modules, labels)"
            " VALUES (%s, 'A Name', 'a@example.com', false, %s, '{}', '{}')",
            sub,
            subjects,
        )
    for key, sub, kept in (("1", "left", None), ("2", "admin", "A Name")):
        site.queue("user", key, sub)
        of_the_org = site.queue("org", "1", sub)
        assert site.run("forget", "user", key).stdout == (
            f"Exports forgotten: 1.\nStill kept of requester {sub}, "
            f"{'with' if kept else 'without'} name and address: exports of other subjects (1), "
            f"cases (1). If that account is deleted too, run this again with --requester {sub}\n"
        )
        row = site.row(of_the_org)
        assert (row["state"], row["requester_name"]) == ("queued", kept)
        assert bool(row["requester_email"]) == bool(kept)
    assert site.sql("SELECT sub FROM provibr.people") == [{"sub": "admin"}]


def test_the_command_fails_only_for_a_file_of_its_own(site):
    own, other = site.build(id="1"), site.build(id="2")
    site.worker.stop()
    site.sql("UPDATE provibr.exports SET file_expires_at = now()")
    for row in (own, other):
        site.file(row).unlink()
        site.file(row).mkdir()
    result = site.run("forget", "user", "1")
    assert result.returncode == 1
    assert [str(row["id"]) in result.stderr for row in (own, other)] == [True, False]
    assert site.run("forget", "user", "3").returncode == 0
