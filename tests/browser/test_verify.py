import hashlib

import pytest
from axe_playwright_python.sync_playwright import Axe

from provibr.proof.signature import SigningKey
from tests.support.proof import ALTERATIONS, PAST_A_LIMIT, Download, verdict_on
from tests.support.zipping import as_finder


@pytest.fixture(scope="module")
def shop(make_module_site):
    return make_module_site(row_cap=4).start()


@pytest.fixture(scope="module")
def original(shop):
    return Download.of(shop, shop.build(), shop.folder / "original")


@pytest.fixture
def download(original, tmp_path):
    return original.copy(tmp_path)


@pytest.fixture
def check(page, shop):
    """Chooses the files on a fresh page."""

    def run(*files):
        page.goto(f"{shop.url}/verify")
        return verdict_on(page, *files)

    return run


def test_an_export_is_checked_without_leaving_the_browser(page, shop, check, download):
    requests, errors = [], []
    page.context.on("request", lambda request: requests.append(request))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    verdict, text = check(download.archive, download.receipt)
    assert verdict == "trusted"
    assert "Owner" in text
    assert "Your orders: 4 of 5 rows" in text
    assert {(request.method, request.post_data) for request in requests} == {("GET", None)}
    paths = {request.url.removeprefix(shop.url) for request in requests}
    receipt_hash = hashlib.sha256(download.receipt.read_bytes()).hexdigest()
    assert {path for path in paths if not path.startswith("/static/")} - {"/theme.css"} == {
        "/verify",
        "/allowed_signers",
        f"/verify/signature/{receipt_hash}",
    }
    assert errors == []


@pytest.mark.long
def test_the_limits_are_the_command_s(check, original, tmp_path):
    for name, alteration in PAST_A_LIMIT.items():
        download = original.copy(tmp_path)
        download.alter(alteration)
        assert check(download.archive)[0] == "past_limit", name


@pytest.mark.long
def test_zip64_members_of_every_padding_length_are_hashed_right(shop, check, download):
    def as_zip64(bag):
        for length in [*range(130), 3_000_001]:
            bag.put(f"data/files/Київ {length}", hashlib.shake_128(b"").digest(length))
        return bag.sign(SigningKey.load(shop.settings["signing_key"])).pack_as_zip64()

    download.alter(as_zip64)
    assert check(download.archive)[0] == "trusted"


@pytest.mark.long
def test_after_the_trail_the_receipt_needs_its_signature(shop, check, tmp_path):
    row = shop.build()
    download = Download.of(shop, row, tmp_path)
    shop.sql("UPDATE provibr.exports SET trail_expires_at = now() WHERE id = %s", row["id"])
    assert check(download.archive, download.receipt)[0] == "receipt_unconfirmed"
    assert check(download.archive, download.receipt, download.signature)[0] == "trusted"


def test_names_stay_text_and_a_verdict_goes_with_its_file(page, check, download, original):
    download.alter(lambda bag: bag.put("<img src=x>", b"").pack())
    assert "<img src=x>" in check(download.archive)[1]
    page.set_input_files("#verify-archive", original.archive)
    assert page.locator("#verify-result").inner_text() == ""


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.long
def test_the_page_is_accessible_on_a_phone(page, check, download, scheme):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme=scheme)
    for alteration, receipt in [
        (lambda bag: bag.original, download.receipt),
        (lambda bag: bag.original, download.signature),
        (as_finder, download.receipt),
        (ALTERATIONS["link"][0], download.receipt),
    ]:
        download.alter(alteration)
        check(download.archive, receipt)
        assert page.evaluate("document.activeElement.id") == "verify-result"
        page.get_by_text("Check in a terminal").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert Axe().run(page).response["violations"] == []


@pytest.mark.long
def test_without_javascript_the_page_gives_the_commands(browser, shop):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{shop.url}/verify")
        assert page.get_by_text("provibr verify FILE.zip").is_visible()
        assert not page.locator("#verify-form").is_visible()
