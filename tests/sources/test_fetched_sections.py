import gzip
import threading
from decimal import Decimal
from pathlib import Path

import pytest

from tests.support.sources import PAYMENT, chunked, make_shop, payments_handler, whole

UNAVAILABLE = [{"kind": "unavailable", "source": "fetch:payments", "sections": ["payments"]}]


@pytest.fixture(scope="module")
def shop(make_module_site):
    """It tries once, and has low limits."""
    with payments_handler() as handler:
        limits = {"max_attempts": 1, "row_cap": 6, "fetch_max_mb": 2, "fetch_timeout": "3s"}
        site = make_shop(make_module_site, handler=handler, **limits)
        site.handler = handler
        yield site


def exported(shop, answer, **options):
    shop.handler.answers[:] = [answer]
    return shop.export(**options)


def test_the_request_names_the_export_the_section_and_the_subject(shop):
    archive = shop.export(id="01")
    assert shop.handler.asked[-1]["data"] == {
        "export_id": archive.envelope["export_id"],
        "section": "payments",
        "subject": {"kind": "user", "id": "1"},
        "key": "1",
    }
    asked = len(shop.handler.asked)
    assert shop.export("org").envelope["complete"] and len(shop.handler.asked) == asked


def test_only_listed_keys_leave_and_numbers_keep_every_digit(shop):
    lines = (
        '\ufeff{"id": 12345678901234567890123, "amount": 0.10000000000000000000000010}\r\n\n'
        '{"id": "=1+1", "amount": {"net": [-1.50, 1E400]}, "created": "é", "card": "SECRET",'
        ' "client_secret": "SECRET", "SECRET@example.com": 1}'
    ).encode()
    archive = exported(shop, chunked(lines[at : at + 1] for at in range(len(lines))))
    assert archive.read("data/json/payments.jsonl").decode() == (
        '{"id":12345678901234567890123,"amount":0.10000000000000000000000010,"created":null}\n'
        '{"id":"=1+1","amount":{"net":[-1.50,1E400]},"created":"é"}\n'
    )
    assert archive.read("data/csv/payments.csv").decode().split("\r\n")[1:-1] == [
        "12345678901234567890123,0.10000000000000000000000010,",
        '"\'=1+1","{""net"":[-1.50,1E400]}","é"',
    ]
    checks = archive.envelope["open_checks"]
    assert [(c["kind"], c["section"], c["column"]) for c in checks] == [
        ("undecided_column", "payments", "card"),
        ("undecided_column", "payments", "*"),
    ]
    assert b"SECRET" not in archive.everything()


def test_half_a_surrogate_pair_keeps_its_escape(shop):
    archive = exported(
        shop, whole(b'{"id": "=\\ud83d \\"a\\"", "amount": "null", "created": "\\n"}')
    )
    assert archive.rows("payments") == [{"id": '=\ud83d "a"', "amount": "null", "created": "\n"}]
    line = archive.read("data/csv/payments.csv").decode().split("\r\n")[1]
    assert line == '"\'=\\ud83d ""a""","null","\'\n"'


def test_the_row_cap_applies_but_not_to_a_full_copy(shop):
    assert exported(shop, whole(PAYMENT * 6)).envelope["complete"]
    cut = exported(shop, whole(PAYMENT * 9))
    assert [row["amount"] for row in cut.rows("payments")] == [Decimal("12.50")] * 6
    assert cut.envelope["open_checks"] == [
        {"kind": "truncated", "section": "payments", "exported": 6, "total": 9}
    ]
    assert len(exported(shop, whole(PAYMENT * 9), full=True).rows("payments")) == 9
    assert len(exported(shop, whole(PAYMENT * 7 + b"<html>\n")).rows("payments")) == 6


@pytest.mark.parametrize("answer", [whole(b"", Content_Type="application/jsonl"), whole(b"", 204)])
def test_an_empty_answer_is_a_whole_section(shop, answer):
    archive = exported(shop, answer)
    assert archive.rows("payments") == [] and archive.envelope["complete"]


def test_a_last_page_and_a_row_that_tells_of_its_own_failure_are_whole(shop):
    rows = b'{"id": "error", "amount": 404}\n{"id": 2, "created": null, "status": "error"}'
    link = '</next?rel=next>; rel="prev", </first>; rel=first'
    answer = whole(rows, Link=link, X_Next_Page="", X_Total_Count=2, Content_Type="text/html")
    archive = exported(shop, answer)
    assert len(archive.rows("payments")) == 2
    assert [check["column"] for check in archive.envelope["open_checks"]] == ["status"]


def stalling():
    yield from chunked([PAYMENT], is_ended=False)
    threading.Event().wait(6)


BROKEN = {
    "chunks break off": (lambda: chunked([PAYMENT], is_ended=False), "broke off"),
    "shorter than said": (lambda: [whole(PAYMENT * 2)[0], PAYMENT], "broke off"),
    "ends by closing": (lambda: [b"HTTP/1.0 200 OK\r\n\r\n", PAYMENT], "no Content-Length"),
    "no answer": (list, "gave no answer"),
    "an array": (lambda: whole(b"[" + PAYMENT.strip() + b"]"), "Line 1 of the answer"),
    "a sign-in page": (lambda: whole(PAYMENT + b"<html>SECRET"), "Line 2 of the answer"),
    "an error": (lambda: whole(b'{"error": "SECRET"}'), "may be an error"),
    "an error with an id": (lambda: whole(PAYMENT + b'{"id": 7, "errors": [1]}'), "be an error"),
    "a status with an id": (lambda: whole(b'{"id": 7, "statusCode": 502}'), "may be an error"),
    "only an omitted key": (lambda: whole(b'{"client_secret": 1}'), "may be an error"),
    "a problem": (lambda: whole(PAYMENT, Content_Type="application/problem+json"), "an error's"),
    "an empty page": (lambda: whole(b"\n", Content_Type="text/html"), "answer 204"),
    "empty, of no type": (lambda: whole(b""), "answer 204"),
    "a first page": (lambda: whole(PAYMENT, Link='</1>; rel=prev, </3>; rel="next"'), "more rows"),
    "an empty first page": (lambda: whole(b"", 204, link='</2>;REL="last next"'), "more rows"),
    "a next page": (lambda: whole(PAYMENT, X_Next_Page=2), "more rows"),
    "a range of rows": (lambda: whole(PAYMENT, Content_Range="0-0/2"), "more rows"),
    "half a line": (lambda: whole(PAYMENT + PAYMENT[:30]), "Line 2 of the answer"),
    "not a number": (lambda: whole(b'{"amount": NaN}'), "Line 1 of the answer"),
    "Latin-1": (lambda: whole(b'{"id": "\xe9"}'), "in UTF-8"),
    "deep": (lambda: whole(b'{"id":' + b"[" * 10**5 + b"]" * 10**5 + b"}"), "too deeply"),
    "compressed": (lambda: whole(gzip.compress(PAYMENT), Content_Encoding="gzip"), "Line 1"),
    "a long line": (lambda: whole(b'{"id": "%s"}' % (b"x" * 2**20)), "over 1 MiB"),
    "too large": (lambda: whole(PAYMENT + (b" " * 999 + b"\n") * 2001), "FETCH_MAX_MB"),
    "a redirect": (lambda: whole(b"", 307, Location="/payments"), "No redirect is followed"),
    "a part": (lambda: whole(PAYMENT, 206), "HTTP 206"),
    "refused": (lambda: whole(b"", 401), "same PROVIBR_FETCH_SECRET"),
    "too slow": pytest.param(stalling, "FETCH_TIMEOUT", marks=pytest.mark.long),
}


@pytest.mark.parametrize(("answer", "cause"), BROKEN.values(), ids=BROKEN)
def test_an_answer_that_is_not_whole_is_never_taken(shop, answer, cause):
    shop.handler.answers[:], shop.handler.asked[:] = [answer()], []
    row = shop.build()
    assert row["open_checks"] == UNAVAILABLE and len(shop.handler.asked) == 1
    assert "payments" not in [section["name"] for section in row["contents"]["sections"]]
    assert cause in row["contents"]["outages"][0]
    assert "SECRET" not in shop.logs().replace("FETCH_SECRET", "")


@pytest.mark.long
def test_a_null_key_calls_no_handler(make_site, handler):
    site = make_shop(make_site, handler=handler, more='key = "customer_number"')
    assert site.export(id="3").rows("payments") == [] and handler.asked == []
    assert len(site.export().rows("payments")) == 1 and handler.asked[0]["data"]["key"] == "C-2"


@pytest.mark.long
def test_memory_does_not_grow_with_the_answer(make_site, handler):
    def peak_megabytes():
        status = Path(f"/proc/{site.worker.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1000

    site, line = make_shop(make_site, handler=handler), b'{"id": "%s"}\n' % (b"x" * 5000)
    handler.answers[:] = [chunked([line * 20] * 250), chunked([line * 20] * 2500)]
    site.build(full=True)
    before = peak_megabytes()
    assert site.build(full=True)["contents"]["sections"][-1]["rows"] == 50_000
    assert peak_megabytes() - before < 50
