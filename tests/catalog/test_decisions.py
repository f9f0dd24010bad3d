"""Stock reasons, what the sections of one table decide for each other, and via's where."""

import pytest

from provibr.catalog.load import parse_catalog
from provibr.config.settings import LANGUAGES
from provibr.errors import CatalogError, ExportFailure
from tests.support.archive import Archive
from tests.support.own_rows import verdict

SCHEMA = """
CREATE TABLE users (id int PRIMARY KEY);
CREATE TABLE tickets (
  id int PRIMARY KEY, user_id int REFERENCES users, holder_id int REFERENCES users,
  price int, seat text, barcode text, clerk text, revision int);
CREATE TABLE remarks (id int PRIMARY KEY, target_type text, target_id int, body text);
CREATE INDEX ON remarks (target_type, target_id);
CREATE TABLE posts (id int PRIMARY KEY, draft boolean);
INSERT INTO users VALUES (1), (2);
INSERT INTO tickets VALUES
  (1, 1, 1, 10, 'A1', 'SECRET', 'STRANGER', 1), (2, 2, 1, 98765, 'B2', 'SECRET', 'STRANGER', 1),
  (3, 2, 2, 98765, 'STRANGER', 'SECRET', 'STRANGER', 1);
INSERT INTO remarks VALUES
  (1, 'Ticket', 1, 'Own'), (2, 'Post', 1, 'STRANGER'), (3, 'Ticket', 3, 'STRANGER');
"""
WHERE = "target_type = 'Ticket'"
CATALOG = f"""
[subject.user]
table = "users"
key = "id"

[section.bought]
table = "tickets"
columns = ["id", "user_id", "price", "seat"]
rows.user = "user_id = :subject"
secret = ["barcode"]
about_others = ["clerk", "holder_id"]
internal = "revision"

[section.held]
table = "tickets"
columns = ["id", "seat"]
rows.user = "holder_id = :subject"

[section.remarks]
table = "remarks"
columns = ["id", "target_type", "target_id", "body"]
rows.user = {{ via = "target_id", to = "bought.id", where = "{WHERE}" }}

[section.users]
table = "users"
columns = ["id"]
skip.user = {{ because = "internal" }}

[exclude.posts]
because = "not_personal"
decided = 2026-01-01
"""


def with_held(column):
    return CATALOG.replace('["id", "seat"]', f'["id", "seat", "{column}"]')


def kinds(findings):
    return [(each.kind, each.section, each.column) for each in findings if each.kind != "no_index"]


def test_an_export_says_why_in_every_language_and_has_no_open_check(make_site):
    site = make_site(SCHEMA, CATALOG)
    row = site.build()
    archive, contents = Archive(site.file(row).read_bytes()), row["contents"]
    assert archive.envelope["open_checks"] == []
    assert archive.rows("held") == [{"id": 1, "seat": "A1"}, {"id": 2, "seat": "B2"}]
    assert [row["body"] for row in archive.rows("remarks")] == ["Own"]
    bought, held = (
        {each["column"]: each["reason"] for each in section["omitted"]}
        for section in contents["sections"][:2]
    )
    assert held.items() >= bought.items()
    assert held.keys() - bought.keys() == {"user_id", "price"}
    reasons = [
        *held.values(),
        contents["exclusions"][0]["reason"],
        contents["skipped"][0]["reason"],
    ]
    assert all(
        len({reason[language] for language in LANGUAGES}) == len(LANGUAGES) for reason in reasons
    )
    assert len({reason["en"] for reason in reasons}) == 5
    readme = archive.read("README.html").decode()
    assert f"<code>clerk</code>, <code>holder_id</code> {bought['clerk']['en']}" in readme


def test_a_new_column_is_decided_once(host):
    host.execute(SCHEMA)
    report = host.check(CATALOG)
    assert kinds(report.errors + report.warnings) == []
    host.execute("ALTER TABLE tickets ADD note text")
    assert {(kind, column) for kind, _, column in kinds(host.check(CATALOG).errors)} == {
        ("undecided_column", "note")
    }
    assert host.check(with_held("note")).errors == []


def test_no_section_undoes_another_in_silence(host):
    host.execute(SCHEMA)
    secret = with_held("barcode")
    assert kinds(host.check(secret).errors) == [("looks_secret", "held", "barcode")]
    assert "SECRET" not in str(host.rows(secret))
    masked = CATALOG.replace("secret =", 'mask.seat = { as = "NULL", reason = "No." }\nsecret =')
    for catalog, column in ((with_held("clerk"), "clerk"), (masked, "seat")):
        (warning,) = [each for each in host.check(catalog).warnings if each.kind != "no_index"]
        assert (
            f"section.held exports what section.bought masks or omits: {column}." in warning.message
        )
    assert kinds(host.check(masked + warning.entry.replace('""', '"Fine."')).warnings) == []


def test_where_narrows_every_column_of_a_via_and_cannot_widen_it(host):
    host.execute(SCHEMA)
    assert host.counts(CATALOG.replace(WHERE, f"{WHERE} OR id = 3"))["remarks"] == 1
    either = CATALOG.replace('via = "target_id"', 'via = ["target_id", "id"]')
    assert host.counts(either)["remarks"] == 1


def test_rows_that_where_leaves_behind_are_counted(host):
    host.execute(SCHEMA + "ALTER TABLE remarks ADD FOREIGN KEY (target_id) REFERENCES tickets")
    host.execute("ALTER TABLE remarks RENAME target_type TO mood; DELETE FROM remarks WHERE id = 3")
    catalog = CATALOG.replace("target_type", "mood").split("[section.held]")
    catalog[1] = catalog[1][catalog[1].index("[section.remarks]") :]
    assert verdict(host, "".join(catalog))["remarks"] == 1


@pytest.mark.parametrize(
    ("where", "kind"),
    [
        ("target_id IN (SELECT target_id FROM posts)", "borrowed_column"),
        ("EXISTS (SELECT FROM posts p WHERE p.id = id)", "broken_join"),
        ("price > 0", "does_not_compile"),
    ],
)
def test_the_guards_judge_where(host, where, kind):
    host.execute(SCHEMA)
    catalog = CATALOG.replace(WHERE, where)
    assert kinds(host.check(catalog).errors) == [(kind, "remarks", None)]
    with pytest.raises(ExportFailure):
        host.rows(catalog)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"not_personal"', '"not personal"', "Did you mean not_personal"),
        ('because = "not_personal"', "", "say why"),
        ("decided", 'reason = "No."\ndecided', "both reason and because"),
        ('"internal" }', '"intern" }', "skip.user.because: .* Did you mean internal"),
        ('"internal" }', '"internal", en = "No." }', "Valid here: because"),
        ('"revision"', '"barcode"', "barcode is in secret and in internal"),
        ("secret =", 'omit.clerk = "No."\nsecret =', "clerk is in omit and in about_others"),
        ('"revision"', '"seat"', "seat is both listed and omitted"),
        (WHERE, "true) OR (true", "parentheses do not match"),
    ],
)
def test_a_mistake_is_named(old, new, message):
    with pytest.raises(CatalogError, match=message):
        parse_catalog(CATALOG.replace(old, new))
