import pytest

from provibr.formats.spreadsheet import csv_line


@pytest.mark.parametrize(
    ("value", "field"),
    [
        ("=1+2", "'=1+2"),
        ("  @SUM(1)", "'  @SUM(1)"),
        ("x;=1+2;y", "x;'=1+2;y"),
        ("x\n=1+2\r\n+3\r-4", "x\n'=1+2\r\n'+3\r'-4"),
        ("\t=1+2", "'\t'=1+2"),
        ('x;"=1+2', 'x;\'""=1+2'),
        ("x; =1+2", "x;' =1+2"),
        ("a=1; b-2,=3\nc@d", "a=1; b-2,=3\nc@d"),
    ],
)
def test_text_gets_an_apostrophe_only_where_a_cell_could_begin_with_a_formula(value, field):
    assert csv_line([-1, value]) == f'-1,"{field}"\r\n'
