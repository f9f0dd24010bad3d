import io
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.soak import source
from tests.soak.deliveries import Delivery, holds_struck_text, judge_rows

ROOT = Path(__file__).parents[2]


@pytest.mark.long
@pytest.mark.timeout(500)
def test_a_short_soak_with_every_kind_of_fault_finds_no_breach(require):
    require("pgbouncer")
    arguments = "--seed 7 --exports 150 --visitors 70 --faults 28 --racers 1000 --seconds 450"
    command = [sys.executable, "-m", "tests.soak", *arguments.split()]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    for wanted in (
        r"Requests: 150 ",
        r"Requesters: .*guest",
        r"Faults that began: 28 .*during another",
        r"Files stored: .*directory .*postgres .*s3",
        r"Attempts repeated: .*worker_lost",
        r"Reviews: .*ready",
        r"Racers on one link: 1000 \(got the transfer 1, refused 999\)",
    ):
        assert re.search(wanted, run.stdout), run.stdout


@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (lambda sections: None, None),
        (lambda sections: sections["notes"][0].update(account_id=2), "subject's rows alone"),
        (lambda sections: sections["replies"][0].update(version=4), "mixes instants"),
        (lambda sections: sections["entries"].pop(), "wrong number of rows"),
        (lambda sections: sections["payments"].pop(), "rows of payments"),
        (lambda sections: sections.pop("payments"), "other sections"),
        (lambda sections: sections["clients"][0].update(written_at="2027-01-01T00:00Z"), "newer"),
    ],
)
def test_the_audit_finds_what_is_wrong_with_a_file(spoil, finding):
    row = {"account_id": 1, "version": 3, "written_at": "2026-01-01T00:00Z"}
    counts = {"payments": source.PAYMENTS}
    for names in source.DATABASES.values():
        counts |= zip(names, source.rows_at(3), strict=True)
    sections = {name: [dict(row) for _ in range(count)] for name, count in counts.items()}
    spoil(sections)
    origins = [{"name": name, "as_of": "2026-01-02T00:00Z"} for name in source.DATABASES]
    delivery = Delivery("", "account", "1", b"", b"", b"", tuple(source.DATABASES))
    found = list(
        judge_rows(sections, {"open_checks": [], "sources": origins, "redactions": []}, delivery)
    )
    assert [finding in sentence for sentence in found] == ([True] if finding else [])


def test_the_audit_finds_struck_text_in_any_member():
    def zipped(name, content):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, content)
        return file.getvalue()

    name = source.COLLEAGUE
    assert holds_struck_text(zipped("a.html", name.upper())) and holds_struck_text(zipped(name, ""))
    assert holds_struck_text(zipped("a.xlsx", zipped("sheet.xml", name * 9)))
    assert not holds_struck_text(zipped("a.xlsx", zipped("sheet.xml", "Nobody")))
