"""The table of cases, in the command and on the page; and what only the page can meet."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from provibr.cli import main
from provibr.proof.signature import SigningKey
from tests.support import shop as sample
from tests.support.proof import Bag, verdict_on
from tests.support.verdicts import CASES, Case, Files, World, alone, archive_of, receipt_of

pytestmark = pytest.mark.long


RELEASED = Path(__file__).parents[1] / "compatibility"
ATTACHMENTS = ("Одеса.txt", "résumé/été.txt")
IN_COMMAND = {
    "trusted": "Intact, and signed by a trusted key.",
    "untrusted": "Not trusted",
    "altered": "Altered: this is not what was signed",
    "files_added": "Every signed file is unchanged, and other files were added",
    "zipped_again": "Zipped again, and the files inside are unchanged",
    "wrong_receipt": "The archive is intact, but the wrong",
    "receipt_altered": "The receipt was changed, not",
    "not_an_export": "This is not an export",
    "incomplete": "This file is incomplete",
    "unopened": "Not checked: zipped again with a password",
}
ON_PAGE = IN_COMMAND | {
    "trusted": "Intact, and signed by us",
    "untrusted": "Not signed by us",
    "unknown": "Not signed by us",
    "other_bytes": "This is not the ZIP file that we made",
    "files_added": "Every file that we signed is unchanged, and other files were added",
    "wrong_receipt": "Your export is intact, but this is the wrong",
}
RED = {"altered", "untrusted", "unknown", "other_bytes", "receipt_altered"}


@pytest.fixture(scope="module")
def shop(make_module_site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("attachments")
    site = make_module_site(catalog=sample.WITH_ATTACHMENTS, attachment_dir=folder, row_cap=4)
    site.sql("DELETE FROM notes")
    for number, name in enumerate(ATTACHMENTS):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name, "utf-8")
        site.sql("INSERT INTO notes VALUES (%s, 1, %s)", number, name)
    return site.start()


@pytest.fixture(scope="module")
def world(shop):
    own, other = (
        Files(shop.file(row).read_bytes(), row["receipt"], row["receipt_signature"].encode())
        for row in (shop.build(), shop.build())
    )
    assert sum(not path.isascii() for path in Bag(own.archive).members) == len(ATTACHMENTS)
    names = ("archive.zip", "receipt.json", "receipt.json.sig")
    released, foreign = (
        Files(*((RELEASED / version / name).read_bytes() for name in names))
        for version in ("v1", "v2")
    )
    old_key = json.loads(released.receipt)["signer"]
    shop.sql("INSERT INTO provibr.signing_keys (public_key) VALUES (%s)", old_key)
    (shop.folder / "allowed_signers").write_text(shop.client().get("/allowed_signers").text)
    return World(own, other, released, foreign, SigningKey.load(shop.settings["signing_key"]))


@pytest.fixture
def files_of(world, tmp_path):
    def write(case):
        contents = (case.archive(world), *case.receipt(world))
        first = "export" if isinstance(contents[0], dict) else "export.zip"
        chosen = zip((first, "chosen.json", "chosen.sig"), contents, strict=True)
        files = {tmp_path / name: content for name, content in chosen if content is not None}
        for path, content in files.items():
            for name, data in content.items() if isinstance(content, dict) else [("", content)]:
                (path / name).parent.mkdir(parents=True, exist_ok=True)
                (path / name).write_bytes(data)
        return list(files)

    return write


@pytest.fixture(scope="module")
def open_page(browser, shop, world):
    """For one archive after another, as someone with several would check them."""
    with browser.new_context(locale="en-GB") as context:
        (page := context.new_page()).goto(f"{shop.url}/verify")
        yield page


@pytest.fixture(scope="module")
def offline_page(browser, shop, world):
    with browser.new_context(locale="en-GB") as context:
        (page := context.new_page()).goto(f"{shop.url}/verify")
        context.set_offline(True)
        assert page.evaluate("fetch('/allowed_signers').then(() => 'online', () => 'off')") == "off"
        yield page


def command(files, *more):
    flags = zip(("--receipt", "--receipt-signature"), files[1:], strict=False)
    arguments = ["verify", files[0], *(part for flag in flags for part in flag), *more]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("name", CASES)
def test_both_verifiers_give_the_verdict(shop, world, open_page, files_of, name):
    case, signers = CASES[name], ("--signers", shop.folder / "allowed_signers")
    files = files_of(case)
    place = case.place.format(id=json.loads(world.own.receipt)["export_id"])
    result = command(files, *signers)
    assert result.stdout.startswith(IN_COMMAND[case.outcome]), result.output
    assert result.exit_code == (case.outcome != "trusted")
    assert place in result.stdout
    assert json.loads(command(files, *signers, "--json").stdout)["outcome"] == case.outcome
    if case.outcome == "altered":
        assert command(files, "--no-signer").stdout.startswith("Altered")

    verdict, text = verdict_on(open_page, *files)
    assert verdict == (case.on_page or case.outcome), text
    assert text.startswith(ON_PAGE[verdict])
    assert open_page.locator("#verify-result .bad").count() == (verdict in RED)
    assert case.on_page or place in text


def test_the_page_finds_the_signature_that_was_not_saved(open_page, files_of):
    assert verdict_on(open_page, *files_of(Case("", receipt=alone)))[0] == "trusted"
    older = Case("", archive_of("released"), receipt_of("released"))
    assert verdict_on(open_page, *files_of(older))[0] == "receipt_unconfirmed"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("with its receipt", "trusted"),
        ("folder", "trusted"),
        ("folder: changed row", "altered"),
        ("incomplete: half", "incomplete"),
        ("another site, its receipt", "untrusted"),
        ("as downloaded", "unreachable"),
    ],
)
def test_offline_the_page_checks_all_that_it_can(offline_page, files_of, name, expected):
    assert verdict_on(offline_page, *files_of(CASES[name]))[0] == expected


def test_a_stopped_check_can_start_again(open_page, files_of):
    large = Case("", lambda w: w.own.archive[:-200] + bytes(2**28) + w.own.archive[-200:])
    open_page.set_input_files("#verify-archive", files_of(large))
    open_page.get_by_role("button", name="Check").click()
    open_page.wait_for_function("() => document.getElementById('verify-bar').value > 0")
    open_page.get_by_role("button", name="Stop").click()
    assert open_page.locator("#verify-result").inner_text() == ""
    assert verdict_on(open_page, *files_of(CASES["as downloaded"]))[0] == "trusted"


@pytest.mark.parametrize(
    "fail",
    [
        pytest.param(lambda route: route.fulfill(status=503), id="503"),
        pytest.param(lambda route: route.fulfill(body="Sign in"), id="wifi"),
    ],
)
def test_a_failed_look_up_casts_no_doubt_on_the_export(page, shop, files_of, fail):
    page.context.route("**/verify/receipt/*", fail)
    page.goto(f"{shop.url}/verify")
    assert verdict_on(page, *files_of(Case("", receipt=alone)))[0] == "unreachable"


def test_with_no_signers_no_soft_verdict_vouches_for_the_archive(files_of):
    for name in ("zipped again: zipfile", "zipped again: Finder", "another export's signature"):
        result = command(files_of(CASES[name]), "--no-signer")
        assert result.stdout.splitlines()[0].endswith("who made it is not proved.")
        assert result.exit_code == 1
