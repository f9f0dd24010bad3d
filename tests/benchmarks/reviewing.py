"""How long the release of a reviewed export takes, against building it."""

import statistics
import subprocess
import time

from tests.benchmarks.building import MEMORY_TARGET, SECTIONS
from tests.benchmarks.harness import HERE, Bench, peak_megabytes
from tests.support.reviews import Review
from tests.support.site import Site

NOTES = 500
_SECTION = """
[section.remarks]
table = "remark"
columns = ["id", "organisation_id", "text"]
rows.organisation = "organisation_id = :subject"
review = ["text"]
"""


def _seconds_until(site: Site, export: str, state: str, since: str, until: str) -> float:
    # Seldom, so that looking takes no time from the work.
    while (row := site.row(export))["state"] != state:
        assert not row["ended_at"], row["reason"]
        time.sleep(0.2)
    return float((row[until] - row[since]).total_seconds())


def _once(site: Site, names: list[str]) -> tuple[float, float, float, float]:
    """Each half has a worker of its own, for the sake of its peak memory."""
    site.worker.stop()
    site.start_worker()
    review = Review(site, kind="organisation")
    built = _seconds_until(site, review.id, "in_review", "requested_at", "held_at")
    memory = peak_megabytes(site.worker)
    for name in names:
        review.do("redact", text=name)
    site.worker.stop()
    site.start_worker()
    review.do("release")
    released = _seconds_until(site, review.id, "ready", "released_at", "ended_at")
    row = site.row(review.id)
    assert sum(each["count"] for each in row["contents"]["redactions"]) == NOTES + SECTIONS
    site.file(row).unlink()
    return built, released, memory, peak_megabytes(site.worker)


def release(bench: Bench) -> None:
    catalog = subprocess.check_output([HERE / "catalog"], text=True) + _SECTION
    files = (f"--file={HERE / name}" for name in ("workload.sql", "remarks.sql"))
    source = bench.source(f"review_{bench.rows}", "-v", f"rows={bench.rows}", *files)
    texts = subprocess.check_output(["psql", "-qXAt", "-c", "SELECT text FROM remark", source])
    names = [line.removeprefix("Passed to ")[:-1] for line in texts.decode().splitlines()]
    with bench.site(source, catalog) as site:
        site.start_web()
        _, *rounds = (_once(site, names) for _ in range(1 + bench.runs))
        built, released, building, releasing = map(statistics.median, zip(*rounds, strict=True))
        detail = f"{released:.2f} s against {built:.2f} s"
        bench.report("Release with 500 notes struck / building it", released / built, 1, detail)
        detail = f"{releasing:.0f} MB against {building:.0f} MB"
        bench.report("Its peak memory / that of building it", releasing / building, 1, detail)
        bench.report("Web's peak memory meanwhile, MB", peak_megabytes(site.web), MEMORY_TARGET)
