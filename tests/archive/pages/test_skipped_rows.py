"""A page reads only the stretches of a section that can hold its rows, and gets the same rows."""

import random
import tempfile
from datetime import date, timedelta

import pytest

from provibr.archive.pages.rows import Newest, whole_lines
from provibr.schema.value_types import Form, ValueType
from provibr.source import spool as spooling
from provibr.source.columns import Column
from provibr.source.encoding import RowWriter

TYPES = {"id": ValueType("int4", "int4"), "on": ValueType("date", "date")}
DAYS = [str(date(1900, 1, 1) + timedelta(n)).encode() for n in range(30_000)]
ORDERS = {
    "oldest first": DAYS,
    "newest first": DAYS[::-1],
    "newest in the middle": DAYS[15_000:] + DAYS[:15_000],
    "shuffled": random.Random(1).sample(DAYS, len(DAYS)),
    "one day": DAYS[:1] * len(DAYS),
    "the last have none": DAYS[:25_000] + [None, b"infinity", b"-infinity", None] * 1250,
    "some have none": [day if n % 9 else None for n, day in enumerate(DAYS)],
}


@pytest.fixture
def spool(monkeypatch):
    monkeypatch.setattr(spooling, "LEAST_BYTES", 5000)
    monkeypatch.setattr(spooling, "_CHUNK_BYTES", 3000)
    yield (made := spooling.Spool(tempfile.TemporaryFile))
    made.close()


def fill(spool, days, long_row_at=None):
    writer = RowWriter(TYPES, [spool])
    for start in range(0, len(days), 150):
        if start == long_row_at:
            writer.write([(Form.BARE, ["-1"]), (Form.BARE, ['"2999-01-01"'])])
        ids = [b"%d" % n for n in range(start, start + 150)]
        writer.write_short([*map(Column, TYPES.values(), [ids, days[start : start + 150]])])


def page_of(spool, time_place, *, skipping):
    newest = Newest([*TYPES])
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
