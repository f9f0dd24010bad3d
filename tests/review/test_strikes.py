"""What a strike does to a value, and that the quick search of rows misses none of it."""

import json
import weakref
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from provibr.archive.review.contacts import contacts_in
from provibr.archive.review.finder import Finder
from provibr.archive.review.lines import RowCutter, _spans
from provibr.archive.review.sieve import Sieve
from provibr.archive.review.spelling import spellings, words
from provibr.archive.review.strikes import MARK, Strike, Strikes, marked

CASES = [
    ("Zoë Quenby", "Ask Zoë Quenby, please.", "Ask #, please."),
    ("Zoë Quenby", "ZOE\u0308  QUENBY\u0301 left", "# left"),
    ("Zoe\u0308 Quenby", "zoë_quenby.pdf", "#.pdf"),
    ("Zoë Quenby", "Zoë\nQuen\u00adby and ZoeQuenby", "# and #"),
    ("Zoë Quenby", "\uff3aoë Quenby", "#"),
    ("Zoë Quenby", r'{"by": "Zo\u00eb\nQuenby"}', '{"by": "#"}'),
    ("Zoë Quenby", "<b>Zo&euml;&nbsp;Quenby</b> Zo&#235; Quenby", "<b>#</b> #"),
    ("Zoë Quenby", "?q=Zo%C3%AB+Quenby&next=Zo%25C3%25AB%2520Quenby%20x", "?q=#&next=#%20x"),
    ("Zoë Quenby", "From: Zo=C3=AB Quen=\r\nby", "From: #"),
    ("Zoë", "from zo=C3=\r\n=AB.", "from #."),
    ("Tom", "to t=\nom.", "to #."),
    ("Adam Smith", "100%Adam\nSmith", "100%#"),
    ("Nora Webb", r"C:\nora webb", "C:\\#"),
    ("Олена Коваль", "дзвонила ОЛЕНА коваль.", "дзвонила #."),
    ("Strauß", "STRAUSS", "#"),
    ("D'Arcy", "Mr D\u2019Arcy", "Mr #"),
    ("김민준", "\u1100\u1175\u11b7\u1106\u1175\u11ab\u110c\u116e\u11ab 님", "# 님"),
    ("王伟", "联系王伟先生", "联系#先生"),
    ("+39 333 1234567", "+39 333 1234567 or 39-333-123 4567", "# or #"),
    ("Ann", "ANN cannot see Anne's ann.", "# cannot see #e's #."),
    ("Rossi", "across it, mrossi", "across it, m#"),
    ("Zoë Quenby", '<b>Zoë</b> <a href="/u/7">Quenby</a>', "<b>#</a>"),
    ("Zoë", "Z<i>o&euml;</i> and <zoe@x.example>", "#</i> and <#@x.example>"),
    ("Tom", "café ©tom", "café ©#"),
    ("aba", "ababa", "#"),
]


@pytest.mark.parametrize(("text", "value", "released"), CASES)
def test_a_text_is_struck_in_any_spelling_and_its_row_is_found(text, value, released):
    strikes = Strikes([Strike(text, "why")])
    assert marked(strikes.parts(value)) == released.replace("#", MARK)
    for is_ascii in (False, True):
        line = json.dumps({"a": value}, ensure_ascii=is_ascii).encode()
        assert strikes.sieve().suspects(b'{"a":"x\\ny"}\n%s\n{"a":"%%0A"}' % line) == {1}


def test_rows_with_many_letters_to_fold_are_found():
    letters = "абвгдежзиклмнопрстуфхцчшщыэюя"
    assert Sieve([letters]).suspects(f'{{}}\n{{"a":"{letters.upper()}"}}'.encode()) == {1}


PIECES = st.sampled_from([*'aAbé e\u0301\n"\\%&;=ß😀', "%41", "&#98;", "\\u0061", "\\n"])


@given(
    st.lists(PIECES, min_size=1, max_size=4).map("".join), st.lists(PIECES).map("".join), st.data()
)
def test_no_struck_text_is_left_and_no_row_with_one_is_missed(middle, around, data):
    text, cut = f"a{middle}b", data.draw(st.integers(0, len(around)))
    strikes, value = Strikes([Strike(text, "why")]), around[:cut] + text + around[cut:]
    parts = strikes.parts(value)
    assert "".join(part.text for part in parts) == value
    assert text not in marked(parts)
    assert strikes.sieve().suspects(json.dumps({"a": value}).encode()) == {0}


LETTERS = [*"abABéÉàß©ЩщР’…\u00a0\u0301\u200b😀€ -\n"]
SPELLED = st.sampled_from(
    [*LETTERS, *'"\\<>', "<i>", "%41", "&#98;", "&amp;#98;", "\\u0061", "=\n"]
)


@given(st.data(), st.booleans())
def test_the_sieve_picks_every_row_in_which_something_is_struck(data, is_ascii):
    values = data.draw(
        st.lists(st.lists(SPELLED, max_size=14).map("".join), min_size=1, max_size=4)
    )
    plain = [each.text for value in values for each in spellings(value)]
    texts = []
    for _ in range(data.draw(st.integers(1, 3))):
        start, length = data.draw(st.integers(0, 6)), data.draw(st.integers(1, 12))
        written = data.draw(st.sampled_from([str, str.swapcase, words]))
        texts.append(written(data.draw(st.sampled_from(plain))[start : start + length]))
    lines = "\n".join(json.dumps(value, ensure_ascii=is_ascii) for value in values)
    struck = {number for number, value in enumerate(values) if any(Finder(texts).find(value))}
    assert struck <= Sieve(texts).suspects(lines.encode())


def test_a_short_name_does_not_pick_the_rows_that_only_have_its_letters():
    notes = ["restarted", "to me", "Café tomorrow", "ask TED", "xTom", "across it", "mrossi"]
    lines = "\n".join(json.dumps({"customer": 1, "created_at": note}) for note in notes)
    assert Sieve(["Ted", "Tom", "Rossi", "Zoë Quenby"]).suspects(lines.encode()) == {3, 4, 6}


def test_strikes_that_overlap_make_one_mark_that_counts_for_each_reason():
    strikes, reasons = Strikes([Strike("Zoë Quenby", "a"), Strike("Quenby & Sons", "b")]), Counter()
    assert strikes.in_json('"Zoë Quenby & Sons; Zoë Quenby"', None, reasons) == f'"{MARK}; {MARK}"'
    assert reasons == {"a": 2, "b": 1}


def test_json_keeps_its_shape_its_digits_and_all_its_keys():
    strikes = Strikes([Strike("Quenby", "why"), Strike("79460958", "why")])
    value = '{"Quenby": [1.10, 2079460958], "QUENBY": "\\ud800 \\u0051uenby", "x": "\\u00e9"}'
    assert strikes.in_json(value, None, Counter()) == (
        '{"#": [1.10, "20#"], "# 2": "\ud800 #", "x": "\\u00e9"}'.replace("#", MARK)
    )


def test_a_strike_in_one_value_stays_there():
    strikes = Strikes([Strike("rude", "why", "one")])
    assert [marked(strikes.parts("so rude", item)) for item in ("one", "two", None)] == [
        *(f"so {MARK}", "so rude", "so rude")
    ]


@pytest.mark.parametrize(
    ("content", "is_held"),
    [
        *(("by ZOË  quenby".encode(name), True) for name in ("utf-8", "utf-16", "cp1252")),
        *((b"\0\1" + "Zoë Quenby".encode(name), True) for name in ("utf-8", "utf-16-be")),
        (b"x" * (256 * 1024 - 5) + b" Zo&euml; Quenby", True),
        (b"\0\1 ann ANN Ann", False),
        (b"Nobody.", False),
        (b"", False),
    ],
    ids=lambda each: each if isinstance(each, bool) else len(each),
)
def test_a_file_holds_a_text_in_any_common_encoding(content, is_held):
    chunks = [content[:4], content[4:]] if content[:2] != b"by" else [content]
    assert (Finder(["Zoë Quenby", "Ann"]).in_file(chunks) is not None) == is_held


def test_what_is_highlighted():
    text = (
        "On 2026-06-01 12:30 and 01.06.2026, order 4711 for 1 234 567.00: a.b+c@x.example, "
        "+39 333 123 4567, (020) 7946 0958, 555-0123."
    )
    assert [text[start:end] for start, end, _ in contacts_in(text)] == [
        *("a.b+c@x.example", "+39 333 123 4567", "(020) 7946 0958", "555-0123")
    ]


@pytest.mark.parametrize("size", [1, 2, 3, 7, 1000])
def test_long_rows_are_split_wherever_their_pieces_end(size):
    def pieces(content):
        return (content[at : at + size] for at in range(0, len(content), size))

    values = [rb'"a\\\",}"', rb'{"k": [1, "]"]}', b"null", rb'"\\"']
    line = b'{"a:":%s,"b":%s,"c":%s,"d":%s}' % tuple(values)
    assert [line[span.start : span.stop] for span in _spans(pieces(line))] == values
    rows = [b'1,"a\r\n""b""\n"\r\n', b"2,\r\n", b'3,"\n"\r\n', b"4,x\r\n"]
    cutter = RowCutter(pieces(b"".join(rows)), is_csv=True)
    assert [b"".join(cutter.take(count)) for count in (1, 0, 2)] == [
        rows[0],
        b"",
        rows[1] + rows[2],
    ]
    assert b"".join(cutter.rest()) == rows[3]
    # Its chunks must not wait for the garbage collector.
    kept = weakref.ref(cutter)
    del cutter
    assert kept() is None
