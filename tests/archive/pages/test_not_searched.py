"""An export claims to have found no data only if it searched everywhere."""

from provibr.config.settings import Settings
from provibr.render import Renderer


def note(tmp_path, **export):
    (tmp_path / "note.html").write_text('{% import "searched.html" as s %}{{ s.note(export) }}')
    return Renderer(Settings(templates=tmp_path)).render("note.html", "en", export=export).strip()


def test_with_nothing_skipped_it_says_no_more_than_that_it_found_no_data(tmp_path):
    assert "We found no data about you" in note(tmp_path, holds_nothing=True, not_searched=None)
    assert note(tmp_path, holds_nothing=False, not_searched=None) == ""


def test_an_export_with_rows_names_three_skipped_sections_and_counts_the_rest(tmp_path):
    sections = [{"title": {"en": f"Part {n}"}, "reason": "Staff's."} for n in range(5)]
    text = note(
        tmp_path, holds_nothing=False, not_searched={"accounts": False, "sections": sections}
    )
    assert "“Part 2”" in text and "Part 3" not in text and "2 more sections" in text
    assert "ask our support" in text and "sign in" not in text and "We found" not in text
