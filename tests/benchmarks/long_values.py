"""Sections whose rows are too long for Postgres to render, so that the worker encodes them."""

import subprocess
from functools import partial

from tests.benchmarks.building import MEMORY_TARGET, ONE_SECTION
from tests.benchmarks.harness import Bench, peak_megabytes, rows_in, seconds, timed_export

_TABLES = """
CREATE TABLE organisation AS SELECT 1 AS id;
CREATE TABLE value (id int PRIMARY KEY, owner int, content text);
"""
_WIDE = """
INSERT INTO value SELECT n, 1, left(n || block, 1000000)
FROM generate_series(1, 2000) n,
     (SELECT string_agg(md5(m::text), '') AS block FROM generate_series(1, 31250) m) b
"""
# From 0.5 to 15 KB, so short and long rows take turns.
_MESSAGES = r"""
INSERT INTO value SELECT n, 1, (
  SELECT string_agg(words[1 + abs(hashint4(n * 3000 + m)) % 16], ' ')
  FROM generate_series(1, 100 + abs(hashint4(n)) % 2500) m)
FROM generate_series(1, 20000) n, string_to_array(
  E'the order was well-known "late" today.\n Zürich parcel and we sent a refund of please reply',
  ' ') words
"""
_BY_HAND = r"""
psql -qX "$0" -c "COPY (SELECT row_to_json(v) FROM value v WHERE owner = 1 ORDER BY id)
  TO STDOUT (FORMAT csv, QUOTE e'\x01', DELIMITER e'\x02')" | gzip | tee "$1" | sha256sum
"""


def _against_baseline(bench: Bench, source: str, rows: int, what: str) -> None:
    with bench.site(source, ONE_SECTION) as site:
        took, export = timed_export(site)
        assert rows_in(export) == rows
        memory = peak_megabytes(site.worker)
        pipeline = ["bash", "-eo", "pipefail", "-c", _BY_HAND, source, site.folder / "by-hand.gz"]
        by_hand = seconds(partial(subprocess.check_output, pipeline))
    detail = f"{took:.1f} s against {by_hand:.1f} s"
    bench.report(f"{rows:,} {what}, with CSV / baseline", took / by_hand, 1, detail)
    bench.report(f"Peak memory, {rows:,} {what}, MB", memory, MEMORY_TARGET)


def wide(bench: Bench) -> None:
    _against_baseline(bench, bench.source("wide", "-c", _TABLES + _WIDE), 2000, "values of 1 MB")


def messages(bench: Bench) -> None:
    source = bench.source("messages", "-c", _TABLES + _MESSAGES)
    _against_baseline(bench, source, 20_000, "messages")
