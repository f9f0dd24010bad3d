"""A page reads only the stretches of a section that can hold its rows, and gets the same rows."""

import random
import tempfile
from datetime import date, timedelta

import pytest

from provibr.archive.pages.rows import Newest, whole_lines
from provibr.schema.value_types import Form
from provibr.source import spool as spooling
from provibr.source import stretches
from provibr.source.encoding import RowWriter
from provibr.source.stretches import date_range
from tests.source.test_long_rows import create, read

COLUMNS = ["id", "on"]
DAYS = [f'"{date(1900, 1, 1) + timedelta(n)}"'.encode() for n in range(30_000)]
ORDERS = {
    "oldest first": DAYS,
    "newest first": DAYS[::-1],
    "newest in the middle": DAYS[15_000:] + DAYS[:15_000],
    "shuffled": random.Random(1).sample(DAYS, len(DAYS)),
    "one day": DAYS[:1] * len(DAYS),
    "the last have none": DAYS[:25_000] + [b"", b'"infinity"', b'"-infinity"', b""] * 1250,
    "some have none": [day if n % 9 else b"" for n, day in enumerate(DAYS)],
}


@pytest.fixture
def spool(monkeypatch):
    monkeypatch.setattr(spooling, "LEAST_BYTES", 5000)
    monkeypatch.setattr(stretches, "_MOST", 64)
    monkeypatch.setattr(spooling, "_CHUNK_BYTES", 3000)
    yield (made := spooling.Spool(tempfile.TemporaryFile))
    made.close()


def fill(spool, days, long_row_at=None):
    writer = RowWriter(COLUMNS, [spool])
    for start in range(0, len(days), 150):
        if start == long_row_at:
            writer.write([(Form.BARE, ["-1"]), (Form.BARE, ['"2999-01-01"'])])
        some = days[start : start + 150]
        lines = [b'{"id":%d,"on":%b}\n' % (n, day or b"null") for n, day in enumerate(some, start)]
        writer.copy([lines], {1: date_range(some)})


def page_of(spool, time_place, *, skipping):
    newest = Newest(COLUMNS)
    newest.time_place = time_place
    skipped = newest.too_old(spool.stretches) if skipping else []
    for text in whole_lines(spool.chunks(skipped)):
        newest.add(text)
    return newest.rows(), sum(each.size for each in skipped) / spool.size


@pytest.mark.parametrize("time_place", [1, None])
@pytest.mark.parametrize("order", ORDERS)
def test_skipping_changes_no_row(spool, order, time_place):
    fill(spool, ORDERS[order])
    rows, skipped = page_of(spool, time_place, skipping=True)
    assert rows == page_of(spool, time_place, skipping=False)[0] and rows.count == 2000
    assert skipped > 0.9 or order not in ("oldest first", "newest first", "one day")
    assert len(spool.stretches) == 64


def test_a_long_row_is_looked_at_wherever_it_stands(spool):
    fill(spool, DAYS, long_row_at=1500)
    rows, skipped = page_of(spool, 1, skipping=True)
    assert rows.lines.startswith(b'{"id":-1,') and skipped > 0.9


@pytest.mark.long
def test_a_section_that_is_read_knows_the_dates_of_its_stretches(database):
    create(
        database,
        "CREATE TABLE t AS SELECT id, date '2000-01-01' AS born, now() AS updated_at,"
        " date '2000-01-01' + nullif(id, 1) AS created_on FROM generate_series(1, 9000) id",
    )
    first, *_, last = read(database)[0].spools[0].stretches
    assert first.dates[3][0] == b"" and first.dates[3][1] < last.dates[3][0]
    assert last.dates.keys() == {3} and last.dates[3][1] == b'"2024-08-22"'
