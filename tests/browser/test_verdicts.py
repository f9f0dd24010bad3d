"""The table of cases, in the command and on the page; and what only the page can meet."""

import json
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from provibr.cli import main
from provibr.proof.signature import SigningKey
from tests.support import shop as sample
from tests.support.proof import Bag, verdict_on
from tests.support.verdicts import CASES, Case, Files, World, alone, own, signed_with

RELEASED = Path(__file__).parents[1] / "compatibility" / "v1"
ATTACHMENTS = ("Одеса.txt", "résumé/été.txt")
# How the verdict starts in the command, and on the page.
HEADLINES = {
    "trusted": ("Intact, and signed by a trusted key.", "Intact, and signed by us"),
    "untrusted": ("Not trusted", "Not signed by us"),
    "altered": ("Altered: this is not what was signed",) * 2,
    "zipped_again": ("Zipped again, and the files inside are unchanged",) * 2,
    "wrong_receipt": ("The archive is intact, but the wrong", "Your export is intact, but this is"),
    "receipt_altered": ("The receipt was changed, not",) * 2,
    "not_an_export": ("This is not an export",) * 2,
    "incomplete": ("This file is incomplete",) * 2,
    "unopened": ("Not checked: zipped again with a password",) * 2,
    "cannot_unpack": ("This archive cannot be unpacked", "This export cannot be unpacked"),
}
RED = {"altered", "untrusted", "receipt_altered", "unopened", "cannot_unpack"}
UNREACHABLE = "e could not reach our records"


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
    released = Files(*((RELEASED / name).read_bytes() for name in names))
    old_key = json.loads(released.receipt)["signer"]
    shop.sql("INSERT INTO provibr.signing_keys (public_key) VALUES (%s)", old_key)
    (shop.folder / "allowed_signers").write_text(shop.client().get("/allowed_signers").text)
    keys = SigningKey.load(shop.settings["signing_key"]), SigningKey.create(shop.folder / "strange")
    return World(own, other, released, *keys)


@pytest.fixture
def files_of(world, tmp_path):
    def write(case):
        contents = (case.archive(world), *case.receipt(world))
        chosen = zip(("export.zip", "chosen.json", "chosen.sig"), contents, strict=True)
        files = {tmp_path / name: content for name, content in chosen if content is not None}
        for path, content in files.items():
            path.write_bytes(content)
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


def assert_page_says(page, files, case, world):
    verdict, text = verdict_on(page, *files)
    assert verdict == case.outcome, text
    assert text.startswith(HEADLINES[case.outcome][1])
    assert page.locator("#verify-result .bad").count() == (case.outcome in RED)
    assert case.place.format(id=json.loads(world.own.receipt)["export_id"]) in text
    return text


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.long] * CASES[name].is_long) for name in CASES]
)
def test_both_verifiers_give_the_verdict(shop, world, open_page, files_of, name):
    case, signers = CASES[name], ("--signers", shop.folder / "allowed_signers")
    files = files_of(case)
    result = command(files, *signers)
    assert result.stdout.startswith(HEADLINES[case.outcome][0]), result.output
    assert result.exit_code == case.exit_code
    assert case.place.format(id=json.loads(world.own.receipt)["export_id"]) in result.stdout

    report = json.loads(command(files, *signers, "--json").stdout)
    released_verdict = "untrusted" if case.outcome == "untrusted" and not files[1:] else "altered"
    assert report["verdict"] == (released_verdict if case.exit_code else "trusted")
    assert report["outcome"] == case.outcome
    if case.outcome == "altered":
        assert command(files).stdout.startswith("Altered")

    assert UNREACHABLE not in assert_page_says(open_page, files, case, world)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.long] * (name != "with its receipt"))
        for name in CASES
        if not CASES[name].is_long and not name.startswith("altered: ")
    ],
)
def test_offline_the_page_gives_the_same_verdict(world, offline_page, files_of, name):
    assert_page_says(offline_page, files_of(CASES[name]), CASES[name], world)


@pytest.mark.long
def test_offline_a_stopped_check_can_start_again(offline_page, files_of):
    large = signed_with({"data/zeros": bytes(2**28)})
    offline_page.set_input_files("#verify-archive", files_of(Case("zipped_again", large)))
    offline_page.get_by_role("button", name="Check").click()
    offline_page.wait_for_function("() => document.getElementById('verify-bar').value > 0")
    offline_page.get_by_role("button", name="Stop").click()
    assert offline_page.locator("#verify-result").inner_text() == ""
    verdict, text = verdict_on(offline_page, *files_of(Case("unreachable", receipt=alone)))
    assert (verdict, UNREACHABLE in text) == ("unreachable", True)


@pytest.mark.parametrize(
    "fail",
    [
        pytest.param(lambda route: route.fulfill(status=503), id="503"),
        pytest.param(lambda route: route.abort(), id="cut", marks=pytest.mark.long),
        pytest.param(
            lambda route: route.fulfill(body="Sign in"), id="wifi", marks=pytest.mark.long
        ),
    ],
)
def test_a_failed_look_up_casts_no_doubt_on_the_receipt(page, shop, files_of, fail):
    page.context.route("**/verify/signature/*", fail)
    page.goto(f"{shop.url}/verify")
    for expected, case in [
        ("unreachable", Case("trusted", receipt=alone)),
        ("zipped_again", Case("zipped_again", CASES["zipped again: Finder"].archive, alone)),
        ("altered", Case("altered", CASES["edited, Finder"].archive, alone)),
    ]:
        verdict, text = verdict_on(page, *files_of(case))
        assert verdict == expected
        assert UNREACHABLE in text
        assert "edited" not in text


def test_a_green_verdict_says_what_was_checked(shop, open_page, files_of):
    for receipt, in_command, on_page in [
        (own, "gives this file's size and SHA-256", "matches its checksum, byte for byte"),
        (Case.receipt, "size and SHA-256 were not checked", "Not checked: the receipt"),
    ]:
        files = files_of(Case("trusted", receipt=receipt))
        output = command(files, "--signers", shop.folder / "allowed_signers").stdout
        text = verdict_on(open_page, *files)[1]
        assert in_command in output
        assert on_page in text
        assert "none is missing" in output
        assert "none is missing" in text


def test_what_the_system_added_is_named_as_not_checked(open_page, files_of):
    files = files_of(CASES["zipped again: Explorer in France"])
    for text in (command(files).stdout, verdict_on(open_page, *files)[1]):
        assert "not checked" in text.lower()
        assert "Thumbs.db" in text
        assert "desktop.ini" in text


def test_with_no_signers_no_soft_verdict_vouches_for_the_archive(files_of):
    for name in ("zipped again: Finder", "another export's signature", "receipt edited: size"):
        headline = command(files_of(CASES[name])).stdout.splitlines()[0]
        assert headline.endswith("who made it is not proved.")


@pytest.mark.long
@pytest.mark.parametrize("way", ["Finder", "second names", "7-Zip, Deflate64", "Info-ZIP, Zip64"])
def test_the_verifiers_agree_on_a_zip_with_a_damaged_byte(shop, world, open_page, files_of, way):
    (file,) = files_of(CASES[f"zipped again: {way}"])
    original, draw, outcomes = file.read_bytes(), random.Random(way), set()
    headers = [found.start() for found in re.finditer(rb"PK[\1\3\5\6\7]", original)]
    for _ in range(15):
        content = bytearray(original)
        position = min(draw.choice(headers) + draw.randrange(150), len(content) - 1)
        content[position] ^= 1 << draw.randrange(8)
        file.write_bytes(content)
        result = command([file], "--json", "--signers", shop.folder / "allowed_signers")
        is_refused = "past the limit" in result.stderr
        outcome = "past_limit" if is_refused else json.loads(result.stdout)["outcome"]
        assert verdict_on(open_page, file)[0] == outcome, position
        outcomes.add(outcome)
    assert "altered" in outcomes
