import base64
import csv
import html
import io
import re
from urllib.parse import quote

import pytest

from tests.support import shop
from tests.support.desk import Desk, alert, forms
from tests.support.waiting import wait_for


def listed(response):
    assert response.status_code == 200, response.text
    return re.findall(r'href="/trail/([0-9a-f-]{36})"', response.text)


@pytest.fixture(scope="module")
def history(make_module_site):
    """A delivered export of user 1, a waiting one of user 2 from March, and a failed one."""
    site = make_module_site().start()
    owner = site.sign_in("=owner", email="Owner@Example.com", name="Олена d’Arc-Müller")
    delivered = owner.ready()
    owner.download(delivered)
    owner.wait(delivered, link="sent")
    waiting = site.sign_in("other", ["user:2"]).ready("user", "2")
    site.sql(
        "UPDATE provibr.exports SET requested_at = '2026-03-31 23:59Z' WHERE id = %s", waiting["id"]
    )
    failed = site.build("user", "99", "third")
    site.sign_in("=owner", email="moved@example.com", name="Newly Wed")
    return site.support(), delivered, waiting, {"id": str(failed["id"])}


def test_with_no_search_the_newest_come_first_and_the_reach_is_stated(history):
    support, delivered, waiting, failed = history
    assert listed(support.get("/trail")) == [failed["id"], delivered["id"], waiting["id"]]
    nothing = support.get("/trail", params={"q": "%' OR true --"})
    assert (listed(nothing), "The trail reaches back to" in nothing.text) == ([], True)


def test_an_export_is_found_however_it_was_pasted(history):
    support, export, *_ = history
    checksum, id_ = export["sha256"], export["id"]
    digest = base64.b64encode(bytes.fromhex(checksum)).decode()
    for pasted in (
        *("user:1", "User 1", "1", "=owner", id_.upper(), f"export-{id_} (1).zip"),
        *("owner@example.com", "The Owner <OWNER@example.com>", "mailto:moved@example.com"),
        *(
            f" {checksum.upper()}\n",
            f"sha256:{checksum}",
            f"{checksum}  data.zip",
            checksum[:12] + "…",
        ),
        *(f"SHA256 (data.zip) = {checksum}", f"sha-256=:{digest}:", digest, f"\u200b{checksum}"),
        *(" ".join(re.findall("..", checksum)), ":".join(re.findall("..", checksum))),
        f"{checksum[:30]}\n{checksum[30:]}",
        *("олена", "MÜLLER Олена", "d’arc", "müll", "wed", "(owner@example.com)"),
        *("[owner@example.com]", "Arc, O. owner@example.com.", "From: 'owner@example.com' (Owner)"),
        *("D'Arc", "darc", "Muller", "Mueller", "Mu\u0308ller", "Mrs O. Müller", "Пані Олена"),
        *("@example.com", "EXAMPLE.com", "#1", "Case #1", "case 1"),
        *("Vorgang Nr. 1", "el expediente n.º 1.", "Dossier n° 1", "Звернення #1", "No. 1"),
        *(id_[:8], f"{id_[:13].upper()}…", f"export-{id_[:6]}"),
    ):
        assert listed(support.get("/trail", params={"q": pasted})) == [id_], pasted


def test_a_checksum_that_is_pasted_with_its_files_name_is_compared(history):
    support, export, other, _ = history
    name, right, wrong = f"export-{export['id']}.zip", export["sha256"], "0" + other["sha256"][:63]
    for pasted, verdict in (
        (f"{right}  {name}", ["matches"]),
        (f"{wrong}  {name}", ["differs"]),
        (f"SHA256 (Downloads/{name}) = {wrong.upper()}", ["differs"]),
        (f"{name}: {wrong[:16]}…", ["differs"]),
        (f"{name} {base64.b64encode(bytes.fromhex(wrong)).decode()}", ["differs"]),
        (f"{name} {' '.join(re.findall('..', wrong))}", ["differs"]),
        (f"owner@example.com {wrong}", ["differs"]),
        (name, []),
        (export["id"].replace("-", ""), []),
    ):
        page = support.get("/trail", params={"q": pasted})
        assert listed(page) == [export["id"]], pasted
        assert re.findall("The checksum (matches|differs)", page.text) == verdict, pasted
    swapped = support.get("/trail", params={"q": f"{other['sha256']}  {name}"})
    assert "differs" in alert(swapped) and other["id"] in alert(swapped)


def test_a_pasted_link_finds_its_export_and_its_token_is_dropped(history):
    support, export, *_ = history
    link = export["download_url"]
    escaped, token = quote(link, safe=""), link.rsplit("/", 1)[1]
    for pasted, expected in (
        *(
            (text, [export["id"]])
            for text in (
                link,
                f"{link[:50]}\n{link[50:]}",
                f"https://safe.example/?url={escaped}&data={'0' * 600}",
                f"https://safe.example/?u={quote(f'https://other.example/?q={escaped}', safe='')}",
                "https://safe.example/url?u=" + link.replace("-", "-2D").replace("/", "_"),
            )
        ),
        (escaped[-60:], []),
    ):
        posted = support.post("/trail", data={"q": pasted})
        for response in (posted, support.get("/trail", params={"q": pasted})):
            assert listed(response) == expected, pasted
            assert token[:12] not in response.text + response.url
        assert token[:12] not in posted.history[0].url


def test_a_refused_search_keeps_the_form(history):
    typed = {"q": "wed", "from": "2026-02-01", "to": "2026-01-01", "outcome": "failed"}
    for method, fields in (("GET", "params"), ("POST", "data")):
        page = history[0].request(
            method, "/trail", headers={"Accept": "text/html"}, **{fields: typed}
        )
        assert "earlier one first" in alert(page)
        assert typed.items() <= forms(page)["/trail"].items()


def test_dates_and_outcomes_narrow_the_search(history):
    support, delivered, waiting, failed = history
    for search, expected in (
        ({"from": "2026-03-01", "to": "2026-03-31"}, [waiting]),
        ({"to": "2026-03-30"}, []),
        ({"outcome": "delivered"}, [delivered]),
        ({"outcome": "waiting"}, [waiting]),
        ({"outcome": "failed"}, [failed]),
        ({"outcome": "failed", "q": "user:1"}, []),
    ):
        assert listed(support.get("/trail", params=search)) == [e["id"] for e in expected], search


@pytest.mark.parametrize(
    ("search", "words"),
    [
        ({"from": "01/02/2026"}, "YYYY-MM-DD"),
        ({"from": "2026-02-01", "to": "2026-01-01"}, "earlier one first"),
        ({"q": "x" * 501}, "too long"),
        ({"outcome": "x"}, "use one of"),
        ({"before": "x"}, "could not read"),
    ],
)
def test_a_bad_search_names_its_cause(history, search, words):
    response = history[0].get("/trail", params=search)
    assert (response.status_code, words in response.json()["detail"]) == (400, True)


def test_the_csv_has_the_result_and_runs_no_formula(history):
    support, export, *_ = history
    content = support.get("/trail.csv", params={"q": "user:1"}).content
    assert content.startswith(b"\xef\xbb\xbf")
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert (row["requester"], row["sha256"]) == ("'=owner", export["sha256"])


def test_paging_shows_each_export_once_and_a_csv_is_never_cut(site):
    fill = (
        "INSERT INTO provibr.exports (kind, subject_id, requester, requested_at)"
        " SELECT 'user', n, 'someone', now() FROM generate_series(%s::int, %s::int) n"
    )
    site.sql(fill, 1, 120)
    site.start_web()
    support, path, seen = site.support(), "/trail?q=someone", []
    while path:
        response = support.get(path)
        seen += listed(response)
        older = re.search(r'rel="next" href="(.*?)"', response.text)
        path = older and html.unescape(older[1])
    assert len(seen) == len(set(seen)) == 120
    assert Desk(site).diagnosis({"id": seen[0]})[0] == "no_worker"
    site.sql(fill, 121, 10_001)
    assert "shorter range" in support.get("/trail.csv").json()["detail"]


def test_the_page_shows_the_export_as_it_was_and_no_content(make_site):
    site = make_site(row_cap=3).start()
    client = site.sign_in()
    export = client.ready()
    client.download(export)
    client.wait(export, link="sent")
    client.download(export)
    client.post(f"/api/exports/{export['id']}/delete")
    wait_for(lambda: client.status(export)["file_deleted_at"])
    site.catalog.write_text(shop.CATALOG.replace("One row per probe", "Changed"))
    site.build()

    page = site.support().get(f"/trail/{export['id']}").text
    steps = ("Prepared", "Download started", "All bytes sent", "Download refused", "File deleted")
    assert [step for step in re.findall("<strong>(.*?)</strong>", page) if step in steps] == list(
        steps
    )
    for words in ("already used", "3 of 5", "One row per probe"):
        assert words in page
    assert "VALUE" not in page
