"""One large section, against the same rows spread over many.

Both are full copies: at the default PROVIBR_ROW_CAP, the one section would be cut.
"""

import subprocess
from functools import partial

from tests.benchmarks.building import MEMORY_TARGET, SECTIONS
from tests.benchmarks.harness import FULL_SIZE, HERE, Bench, peak_megabytes, rows_in, timed_export
from tests.support.site import Site

_ROWS = 2_000_000
_MERGE = f"""
DO $$ DECLARE step bigint := (SELECT max(id) FROM section_01); BEGIN
  FOR n IN 2..{SECTIONS} LOOP
    EXECUTE format('INSERT INTO section_01 SELECT id + $1, organisation_id, reference, name, status,
                    amount, enabled, created_at, note, details, api_token FROM section_%1$s;',
                   to_char(n, 'FM00')) USING (n - 1) * step;
    EXECUTE format('DROP TABLE section_%s', to_char(n, 'FM00'));
  END LOOP;
END $$"""


def _time(site: Site, rows: int) -> float:
    took, export = timed_export(site, full=True)
    assert rows_in(export) == SECTIONS * rows + 1 and not export["open_checks"]
    site.file(export).unlink()
    return took


def one_against_many(bench: Bench) -> None:
    rows = -(-_ROWS * bench.rows // (FULL_SIZE * SECTIONS))
    filling = "-v", f"rows={rows}", "-f", str(HERE / "workload.sql"), "-c", _MERGE
    catalog = subprocess.check_output([HERE / "catalog"], text=True)
    first_only = catalog.partition("[section.section_02]")[0]
    with (
        bench.site(bench.source(f"merged_{rows}", *filling), first_only) as merged,
        bench.site(bench.workload(rows)) as spread,
    ):
        one, many = bench.in_turns(partial(_time, merged, rows), partial(_time, spread, rows))
        measure = f"One section of {SECTIONS * rows:,} rows / {SECTIONS} sections"
        bench.report(measure, one / many, 1.3, f"{one:.2f} s against {many:.2f} s")
        bench.report("Peak memory, one section, MB", peak_megabytes(merged.worker), MEMORY_TARGET)
