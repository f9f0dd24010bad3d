"""What the sources said beside their rows is released as it was held."""

import io
import re
import zipfile
from types import SimpleNamespace

import pytest

from tests.support import reviews
from tests.support.archive import Archive
from tests.support.closing import database_closed
from tests.support.reviews import MARK, NAME, Review
from tests.support.sources import make_shop

pytestmark = pytest.mark.long

SCHEMA = f"""
CREATE TABLE shops (id int PRIMARY KEY, legal_name text);
INSERT INTO shops VALUES (1, 'First Shop Ltd');
CREATE TABLE customers (id int PRIMARY KEY, shop_id int REFERENCES shops, title text, note text,
  seen_at timestamptz DEFAULT '2026-06-01 10:15:30.123456Z');
INSERT INTO customers VALUES (1, 1, 'Friend of {NAME}', 'Ask {NAME}.');
"""
CATALOG = """
[subject.user]
table = "customers"
key = "id"
tenant = "shop_id"

[notice]
controller = { tenant = "legal_name", otherwise = "The platform" }

[section.customers]
table = "customers"
columns = ["id", "shop_id", "title", "note", "seen_at"]
label = "title"
rows.user = "id = :subject"
review = ["note"]

[exclude.shops]
because = "not_personal"
decided = 2026-06-01
"""


def test_a_release_keeps_the_tenants_notice_and_the_preview_strikes_in_a_label(make_site):
    site = make_site(SCHEMA, CATALOG).start()
    review = Review(site, locale="de")
    review.do("redact", text=NAME)
    preview = review.page("preview")
    assert f"Friend of {MARK}" in preview and NAME not in preview
    assert "1 Jun 2026, 10:15" in preview
    site.sql("UPDATE shops SET legal_name = 'Renamed Ltd'")
    archive = review.released()
    assert archive.envelope["notice"] == {"controller": "First Shop Ltd"}
    assert "First Shop Ltd" in archive.read("README.html").decode()
    assert {each["reason"] for each in archive.envelope["redactions"]} == {
        "Daten einer anderen Person"
    }


def test_a_source_that_was_down_is_still_an_open_check_after_the_release(
    make_site, database, cluster
):
    site = make_shop(make_site, database, max_attempts=1)
    marked = '[section.orders]\nreview = ["id"]'
    site.catalog.write_text(site.catalog.read_text().replace("[section.orders]", marked))
    site.start()
    with database_closed(SimpleNamespace(database_url=database), cluster):
        review = Review(site)
    (file,) = site.exports.glob("*.zip")
    held = Archive(file.read_bytes()).envelope
    archive = review.released()
    assert [check["kind"] for check in held["open_checks"]] == ["unavailable"]
    for key in ("open_checks", "complete", "unavailable", "sources", "what_to_do"):
        assert archive.envelope[key] == held[key]
    assert "data/json/tickets.jsonl" not in archive.names
    assert site.row(review.id)["open_checks"] == held["open_checks"]
    assert "PROVIBR_SOURCE_URL_DESK" in site.support().get(review.path).text


MANY = f"""{reviews.SCHEMA}
INSERT INTO notes (id, customer_id, written_on, topic)
SELECT n, 1, date '2026-06-01' - abs(n - 9000) / 10,
             CASE WHEN n IN (7, 9000, 9001, 20000) THEN '{NAME}'
                  WHEN n = 14000 THEN repeat(E'"long"\\n', 300000)
                  ELSE E'"a"\\nb, ' || md5(n::text) || md5(n || 'x') END
FROM generate_series(7, 20000) n;
"""


def test_the_rows_around_a_strike_come_through_to_the_byte_and_are_not_packed_again(make_site):
    site = make_site(MANY, reviews.CATALOG).start()
    review = Review(site)
    (file,) = site.exports.glob("*.zip")
    held = Archive(file.read_bytes())
    review.do("redact", text=NAME)
    released = review.released()
    for path in ("data/json/notes.jsonl", "data/csv/notes.csv"):
        assert released.read(path) == held.read(path).replace(NAME.encode(), MARK.encode())
        # Each block ends in these bytes.
        blocks = [b for b in packed(held, path).split(b"\0\0\xff\xff") if len(b) > 1000]
        assert 0 < sum(block in released.content for block in blocks) < len(blocks)
    # The page skips by the dates of the held stretches, and has the same newest rows.
    old, new = (
        re.findall(rb'^{"id":(\d+),', a.read("data/pages/notes.html"), re.M)
        for a in (held, released)
    )
    assert old == new and len(new) > 1000


def packed(archive, path):
    with zipfile.ZipFile(io.BytesIO(archive.content)) as opened:
        (member,) = (each for each in opened.infolist() if each.filename.endswith(path))
    return archive.content[member.header_offset :][: member.compress_size]
