"""What is released: one export that has the name in every kind of place."""

import base64
import json
import re
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.support import reviews, stores
from tests.support.archive import Archive
from tests.support.reviews import MARK, NAME, Review, every_table, plainly
from tests.support.waiting import wait_for

SCHEMA = (
    reviews.SCHEMA
    + r"""
UPDATE customers SET name = 'Ada c/o Zoë Quenby' WHERE id = 1;
INSERT INTO notes (id, customer_id, note) VALUES
  (7, 1, 'Our margin on this account is 61 percent.'), (8, 1, 'Her sister was rude too.'),
  (9, 1, repeat(E'A pasted "thread"\n', 80000));
CREATE TABLE log (id int PRIMARY KEY, customer_id int REFERENCES customers, line text,
  detail jsonb, raw json, tags text[], dialled bigint, blob bytea, ref uuid, at timestamptz,
  amount numeric, is_open bool, who char(14), "Quenby's desk" text,
  api_token text DEFAULT 'SECRET');
INSERT INTO log (id, customer_id, line, ref, at, amount, is_open, detail, who, blob)
SELECT n, 1, E'=row "' || n || E'";\n-x', md5(n::text)::uuid, '2026-06-01', 1.50, true,
       '{"a": "b;=c"}', 'nobody', 'abc'
FROM generate_series(1, 12) n;
UPDATE log SET line = normalize('Called ZOË QUENBY', NFD) WHERE id = 1;
UPDATE log SET detail = '{"Zoë Quenby": {"url": "/u/Zo%C3%AB%20Quenby"}}' WHERE id = 2;
UPDATE log SET raw = '{"by": "Zo\u00eb \u0051uenby"}', tags = '{"Zoë Quenby",x}' WHERE id = 3;
UPDATE log SET dialled = 442079460958 WHERE id = 4;
UPDATE log SET dialled = 7 WHERE id = 5;
UPDATE log SET blob = convert_to('to Zoë Quenby', 'UTF8') WHERE id = 6;
UPDATE log SET line = repeat('long ', 300000) || 'Zoë Quenby' WHERE id = 7;
UPDATE log SET line = repeat(E'kept "\n', 200000), who = 'Zoë Quenby' WHERE id = 8;
UPDATE log SET line = 'Was: Our margin on this account is 61 percent.' WHERE id = 9;
UPDATE log SET raw = '{"a":1,"Quenby''s desk":2}' WHERE id = 11;
UPDATE log SET line = '<b>Zoë</b> Quenby' WHERE id = 12;
CREATE TABLE files (id int PRIMARY KEY, customer_id int REFERENCES customers, path text,
  more text, scan oid);
INSERT INTO files VALUES
  (1, 1, 'Zoë Quenby.txt', '["zoe-quenby.txt", "plain.txt"]', lo_from_bytea(0, 'Zoë Quenby')),
  (2, 1, 'minutes.txt', '["Zoë Quenby lost.txt"]', lo_from_bytea(0, 'a scan')),
  (3, 1, 'advice.txt', '["copy.txt"]', NULL);
CREATE TABLE scans (id int PRIMARY KEY, customer_id int REFERENCES customers, name text,
  scan bytea);
INSERT INTO scans VALUES (1, 1, 'From Zoë Quenby.txt', 'harmless'), (2, 1, 'b.txt', 'Zoë Quenby');
"""
)
CATALOG = (
    reviews.CATALOG
    + """
[section.log]
table = "log"
columns = ["id", "customer_id", "line", "detail", "raw", "tags", "dialled", "blob", "ref", "at",
           "amount", "is_open", "who", "Quenby's desk", "api_token"]
rows.user = "customer_id = :subject"
show.id = { sql = "CASE WHEN id = 10 THEN 'Zoë Quenby' END" }

[section.files]
table = "files"
columns = ["id", "customer_id", "path", "more", "scan"]
rows.user = "customer_id = :subject"
attachments = ["path", "more"]
oid.scan = "large_object"
review = ["path"]

[section.scans]
table = "scans"
columns = ["id", "customer_id", "name", "scan"]
rows.user = "customer_id = :subject"
attachments = { content = "scan", name = "name" }
review = ["scan"]
"""
)
UPLOADS = {
    "Zoë Quenby.txt": b"first",
    "zoe-quenby.txt": b"second",
    "plain.txt": b"third",
    "minutes.txt": "Present: Zoë Quenby".encode("utf-16"),
    "advice.txt": b"Counsel advises to settle.",
    "copy.txt": b"Counsel advises to settle.",
}
GONE = (
    "zoe quenby",
    "zoe-quenby",
    "79460958",
    "7946 0958",
    "our margin",
    "counsel advises",
)


@pytest.fixture(scope="module")
def done(make_module_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    for name, content in UPLOADS.items():
        (folder / name).write_bytes(content)
    site = make_module_site(SCHEMA, CATALOG, attachment_dir=folder).start()
    review = Review(site)
    (held,) = site.exports.glob("*.zip")
    before = Archive(held.read_bytes())
    review.do("redact", text=NAME)
    review.do("redact", text="20 7946 0958", reason="", words=f"It is the line of {NAME}")
    review.do("redact", text="Quenby's desk")
    review.do("redact", text="rude", item=review.item("Her sister"), reason="An opinion")
    review.do("withhold", item=review.item("Our margin"), reason="trade_secret")
    review.do("withhold", item=review.item("advice.txt"), reason="legal_privilege")
    saved = review.reviewer.get(f"{review.path}/review/{review.item('minutes.txt')}")
    long_note = review.item("9 · 1 Jun 2026")
    saved_note = review.reviewer.get(f"{review.path}/review/{long_note}")
    review.do("withhold", item=long_note, reason="legal_privilege")
    preview, tables_meanwhile = review.page("preview"), every_table(site)

    # None of this may reach the release.
    site.sql("UPDATE notes SET note = 'Written after the review'")
    site.sql("ALTER TABLE log RENAME TO elsewhere")
    site.catalog.write_text(reviews.CATALOG.replace('review = ["note"]', ""))
    (folder / "plain.txt").write_text("changed")

    after = review.released(f"Took out {NAME}.")
    review.wait_until_nothing_is_held()
    return SimpleNamespace(**locals())


def column(archive, section, name):
    return {row["id"]: row[name] for row in archive.rows(section)}


def test_the_struck_text_is_in_no_member_and_no_name(done):
    def everything(archive):
        return plainly(archive.everything() + " ".join(archive.names).encode())

    held, released = everything(done.before), everything(done.after)
    assert [text for text in GONE if text not in held] == []
    assert [text for text in GONE if text in released] == []
    assert "written after" not in released


def test_it_is_in_no_table_and_no_log_even_during_the_review(done):
    for text in (done.tables_meanwhile, every_table(done.site), done.site.logs()):
        assert "zoe quenby" not in plainly(text.encode()) and "quenby says" not in text.lower()
        assert "margin" not in text and "7946 0958" not in text


def test_a_mark_stands_where_text_was(done):
    notes = column(done.after, "notes", "note")
    assert notes[1] == f"{MARK} says that Ada was rude."
    assert (notes[2], notes[7], notes[8]) == ("Paid on time.", MARK, f"Her sister was {MARK} too.")
    log = {row["id"]: row for row in done.after.rows("log")}
    assert log[1]["line"] == f"Called {MARK}"
    assert log[2]["detail"] == {MARK: {"url": f"/u/{MARK}"}}
    assert (log[3]["raw"], log[3]["tags"]) == ({"by": MARK}, [MARK, "x"])
    assert (log[4]["dialled"], log[5]["dialled"]) == (f"44{MARK}", 7)
    assert (log[6]["blob"], base64.b64decode(log[5]["blob"])) == (MARK, b"abc")
    assert (log[7]["line"], log[8]["line"]) == (MARK, 'kept "\n' * 200000)
    assert log[9]["line"] == f"Was: {MARK}"
    assert (log[11]["raw"], log[12]["line"]) == ({"a": 1, MARK: 2}, f"<b>{MARK}")
    # The stored value goes with the one that is shown for it.
    assert MARK in log and 10 not in log
    assert done.after.envelope["subject"]["label"] == f"Ada c/o {MARK}"


def test_all_else_is_as_it_was_built_to_the_byte(done):
    def cells(archive, section):
        text = archive.read(f"data/csv/{section}.csv").decode()
        return [row.split(",") for row in text.replace(", ", " ").split("\r\n")]

    for section in ("notes", "log"):
        for old, new in zip(done.before.rows(section), done.after.rows(section), strict=True):
            assert all(new[name] == old[name] or MARK in str(new[name]) for name in old)
    for old, new in zip(cells(done.before, "log"), cells(done.after, "log"), strict=True):
        assert all(a == b or MARK in b for a, b in zip(old, new, strict=True))
    assert "api_token" not in done.after.rows("log")[0]
    for key in ("snapshot_at", "catalog_sha256", "sections", "sources", "exclusions"):
        assert done.after.envelope[key] == done.before.envelope[key]


def test_each_row_still_names_its_own_file_and_a_withheld_one_is_not_missing(done):
    rows, files = done.after.rows("files"), done.after.envelope["attachments"]["files"]
    contents = {path: done.after.read(member) for path, member in files["included"].items()}
    assert contents[rows[0]["path"]] == b"first"
    assert [contents[path] for path in json.loads(rows[0]["more"])] == [b"second", b"third"]
    assert contents[f"large object {rows[1]['scan']}"] == b"a scan"
    assert len(contents) == 4
    assert (rows[0]["scan"], rows[1]["path"], rows[2]["path"]) == (MARK,) * 3
    assert json.loads(rows[2]["more"]) == [MARK]
    assert files["missing"] == [f"{MARK} lost.txt"]
    assert done.after.envelope["open_checks"] == done.before.envelope["open_checks"]


def test_a_file_from_a_row_is_renamed_or_withheld_by_itself(done):
    kept, withheld = column(done.after, "scans", "scan").values()
    files = done.after.envelope["attachments"]["scans"]
    assert files["included"] == {kept: f"data/files/scans/From {MARK}.txt"}
    assert (done.after.read(files["included"][kept]), withheld) == (b"harmless", MARK)


def test_the_envelope_and_the_receipt_count_the_marks(done):
    receipt = done.review.owner.get(f"/exports/{done.review.id}/receipt.json").json()
    redactions = done.after.envelope["redactions"]
    assert receipt["redactions"] == redactions and done.before.envelope["redactions"] == []
    counts = {
        (each["section"], each["column"], each["reason"]): each["count"] for each in redactions
    }
    assert (
        counts.items()
        >= {
            (None, None, "Another person’s data"): 1,
            ("notes", "note", "Another person’s data"): 1,
            ("notes", "note", f"It is the line of {MARK}"): 1,
            ("notes", "note", "An opinion"): 1,
            ("notes", "note", "A trade secret"): 1,
            ("log", "detail", "Another person’s data"): 2,
            ("files", "path", "Legal privilege"): 1,
        }.items()
    )
    by_section = Counter()
    for each in redactions:
        by_section[each["section"]] += each["count"]
    for section in ("customers", "notes", "log", "files"):
        marks = done.after.read(f"data/json/{section}.jsonl").decode().count(MARK)
        assert by_section[section] == marks
    page = done.review.owner.get(f"/exports/{done.review.id}/receipt").text
    for text in (page, done.after.read("README.html").decode()):
        assert "Removed after review" in text and "A trade secret" in text
    owner = done.site.sign_in(done.review.sub, ["user:1"], locale="de")
    page = owner.get(f"/exports/{done.review.id}/receipt").text
    assert "Geschäftsgeheimnis" in page and "An opinion" in page


def test_a_struck_number_makes_its_column_one_of_any_type(done):
    resources = json.loads(done.after.read("data/datapackage.json"))["resources"]
    fields = next(each for each in resources if each["name"] == "log.csv")["schema"]["fields"]
    types = {field["name"]: field["type"] for field in fields}
    assert (types["dialled"], types["amount"], types["line"]) == ("any", "number", "string")


def test_a_reviewer_can_save_a_marked_file_which_no_browser_would_run(done):
    assert done.saved.content == UPLOADS["minutes.txt"]
    assert done.saved.headers["Content-Type"] == "application/octet-stream"
    assert re.fullmatch(
        r'attachment; filename="\w+\.txt"', done.saved.headers["Content-Disposition"]
    )


def test_a_value_that_is_too_long_to_show_is_read_and_withheld_as_a_file(done):
    assert done.saved_note.text == 'A pasted "thread"\n' * 80000
    assert column(done.after, "notes", "note")[9] == MARK


def test_it_verifies_like_any_other(done):
    (file := done.site.folder / "released.zip").write_bytes(done.after.content)
    signers = done.site.folder / "allowed_signers"
    signers.write_text(done.site.client().get("/allowed_signers").text)
    result = done.site.run("verify", file, "--signers", signers)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_preview_showed_what_came_and_what_would_stay(done):
    shown = " ".join(done.preview.split())
    for id in (1, 7, 8):
        assert f">{column(done.after, 'notes', 'note')[id]}</p>" in shown
    assert shown.count("The file is withheld.") == 4 and "Zoë" not in shown
    assert shown.count("It stays there.") == 1 and "Quenby&#39;s desk" in shown
    assert "Quenby's desk" in done.after.rows("log")[0]


@pytest.mark.long
def test_in_each_store_what_is_held_is_encrypted_and_then_gone(make_site, in_store):
    site = make_site(reviews.SCHEMA, reviews.CATALOG, **in_store).start()
    review = Review(site)
    with stores.stores_of(site) as opened:
        store = opened.current
        held = [stores.raw(store, name) for name, _ in stores.held_by(store)]
        assert len(held) == 2 and not any(b"Quenby" in c or c[:4] == b"PK\3\4" for c in held)
        review.do("redact", text=NAME)
        assert column(review.released(), "notes", "note")[1].startswith(MARK)
        wait_for(lambda: "held_file_deleted" in site.events(review.id))
        assert stores.held_by(store) == [(site.row(review.id)["file_name"], False)]
