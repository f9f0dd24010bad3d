import hashlib
import shutil
import zlib
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe

from provibr.proof.signature import SigningKey
from tests.support.proof import ORDERS, Download, verdict_on

pytestmark = pytest.mark.long


RELEASES = sorted((Path(__file__).parents[1] / "compatibility").glob("v*/"))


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
    verdict, text = check(download.archive)
    assert verdict == "trusted"
    assert "Owner" in text
    assert "Your orders: 4 of 5 rows" in text
    assert {(request.method, request.post_data) for request in requests} == {("GET", None)}
    paths = {request.url.removeprefix(shop.url) for request in requests}
    sha256 = hashlib.sha256(download.archive.read_bytes()).hexdigest()
    assert {path for path in paths if not path.startswith("/static/")} - {"/theme.css"} == {
        "/verify",
        "/allowed_signers",
        f"/verify/receipt/{sha256}",
    }
    assert errors == []


def test_a_receipt_is_found_only_by_someone_who_holds_the_file(shop):
    row = shop.build()
    crc32 = zlib.crc32(shop.file(row).read_bytes())

    def ask(proof, sha256=row["sha256"]):
        headers = {} if proof is None else {"Provibr-Crc32": str(proof)}
        return shop.client().get(f"/verify/receipt/{sha256}", headers=headers)

    found = ask(crc32)
    assert found.json()["receipt"].encode() == row["receipt"]
    assert found.headers["Cache-Control"] == "no-store"
    no_such = ask(crc32, "0" * 64)
    answers = [ask(proof) for proof in (None, "", crc32 ^ 1, "%", "9" * 99)]
    answers.append(ask(crc32, row["sha256"][:63]))
    shop.sql("UPDATE provibr.exports SET trail_expires_at = now() WHERE id = %s", row["id"])
    for answer in [*answers, ask(crc32)]:
        assert (answer.status_code, answer.text) == (404, no_such.text)


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_what_a_release_made_verifies_as_a_zip_and_as_a_folder(shop, check, release, tmp_path):
    key = SigningKey.load(shutil.copy(release / "test_key", tmp_path)).public_key
    shop.sql("INSERT INTO provibr.signing_keys (public_key) VALUES (%s)", key)
    files = [release / name for name in ("archive.zip", "receipt.json", "receipt.json.sig")]
    shutil.unpack_archive(files[0], tmp_path / "unpacked")
    for verdict, text in (check(*files), check(tmp_path / "unpacked")):
        assert (verdict, "3 of 5 rows" in text) == ("trusted", True)


def test_files_of_every_padding_length_are_hashed_right(shop, check, download):
    def with_files(bag):
        for length in [*range(130), 3_000_001]:
            bag.put(f"data/files/Київ {length}", hashlib.shake_128(b"").digest(length))
        return bag.sign(SigningKey.load(shop.settings["signing_key"])).pack()

    download.alter(with_files)
    assert check(download.unpack())[0] == "trusted"


def test_names_stay_text_and_a_verdict_goes_with_its_file(page, check, download):
    (folder := download.unpack()).joinpath("<img src=x>").touch()
    assert "<img src=x>" in check(folder)[1]
    page.set_input_files("#verify-archive", download.archive)
    assert page.locator("#verify-result").inner_text() == ""
    assert page.input_value("#verify-folder") == ""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_is_accessible_on_a_phone(page, check, download, scheme):
    page.set_viewport_size({"width": 320, "height": 640})
    page.emulate_media(color_scheme=scheme)
    (folder := download.unpack()).joinpath(ORDERS).unlink()
    for files in [(download.archive,), (download.archive, download.signature), (folder,)]:
        check(*files)
        if not files[0].is_dir():
            page.evaluate("document.getElementById('verify-receipts').open = true")
        assert page.evaluate("document.activeElement.id") == "verify-result"
        page.get_by_text("Check in a terminal").click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        assert Axe().run(page).response["violations"] == []


def test_without_javascript_the_page_gives_the_commands(browser, shop):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{shop.url}/verify")
        assert page.get_by_text("provibr verify FILE.zip").is_visible()
        assert not page.locator("#verify-form").is_visible()
