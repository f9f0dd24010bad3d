import json
import os
import subprocess
import tracemalloc

import pytest

from provibr.proof.signature import SigningKey, allowed_signers
from tests.support.proof import ORDERS, PAST_A_LIMIT, Bag, Download
from tests.support.site import PROVIBR


@pytest.fixture(scope="module")
def shop(make_module_site):
    return make_module_site(row_cap=4)


@pytest.fixture(scope="module")
def original(shop):
    """User 1 has five orders, so this export is cut."""
    return Download.of(shop, shop.build(), shop.folder / "original")


@pytest.fixture
def download(original, tmp_path):
    return original.copy(tmp_path)


@pytest.fixture
def own_key(shop, original):
    return SigningKey.load(shop.settings["signing_key"])


@pytest.fixture
def other_key(tmp_path):
    return SigningKey.create(tmp_path / "other_key")


def verdict(download, *arguments):
    keys = [] if "--signers" in arguments else ["--no-signer"]
    result = download.verify("--json", *keys, *arguments)
    outcome = json.loads(result.stdout)["outcome"]
    assert result.exit_code == (outcome not in ("trusted", "intact"))
    return outcome


def test_a_trusted_export_needs_no_setting_and_leaves_nothing_behind(download):
    before = sorted(download.folder.rglob("*"))
    arguments = "verify export.zip --receipt receipt.json --signers allowed_signers"
    result = subprocess.run(
        [*PROVIBR, *arguments.split()],
        env={**os.environ, "PROVIBR_ROW_CAP": "nonsense", "TMPDIR": str(download.folder)},
        cwd=download.folder,
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("Intact, and signed by a trusted key.")
    assert "orders is truncated: 4 of 5 rows" in result.stdout
    assert sorted(download.folder.rglob("*")) == before


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_forgery_exits_0_only_where_any_signer_was_said_to_do(download, other_key, flags):
    download.alter(lambda bag: bag.put(ORDERS, b"").sign(other_key).pack_as_provibr())
    result = download.verify(*flags)
    assert result.exit_code == 1
    assert "--signers FILE, or --no-signer" in result.stderr
    assert download.verify(*flags, "--signers", download.signers).exit_code == 1
    assert download.verify(*flags, "--signers", download.signers, "--no-signer").exit_code == 1
    assert download.verify(*flags, "--no-signer").exit_code == 0
    assert verdict(download, "--receipt", download.receipt) == "altered"


def test_the_key_inside_an_archive_earns_no_trust(download, other_key):
    keys = allowed_signers([other_key.public_key]).encode()
    download.alter(lambda bag: bag.put("data/keys", keys).sign(other_key).pack_as_provibr())
    assert verdict(download) == "intact"
    assert verdict(download, "--signers", download.signers) == "untrusted"


def test_a_key_can_be_trusted_for_archives_alone(download, own_key):
    download.signers.write_text(f'provibr namespaces="provibr-archive" {own_key.public_key}')
    assert verdict(download, "--signers", download.signers) == "trusted"
    result = download.verify("--signers", download.signers, "--receipt", download.receipt)
    assert result.exit_code == 1
    assert "not listed for the namespace provibr-receipt" in result.stdout


def test_the_receipt_covers_bytes_that_the_manifests_do_not(download):
    download.alter(Bag.pack_as_zip64)
    assert verdict(download) == "intact"
    assert "another size or SHA-256" in download.verify("--receipt", download.receipt).stdout


def test_no_bit_of_the_framing_can_change_unnoticed(download):
    bag = Bag(download.archive.read_bytes())
    last, entry = bag.entries["tagmanifest-sha256.txt"], bag.entry_offset("tagmanifest-sha256.txt")
    data = bag.data_offset("tagmanifest-sha256.txt")
    for offset in [
        *range(last.header_offset, last.header_offset + 32),
        *range(data - 9, data),
        *range(data + last.compress_size, data + last.compress_size + 16),
        *range(entry - 9, entry + 48),
        *range(-22, 0),
    ]:
        download.archive.write_bytes(bag.flip(offset))
        assert download.verify("--no-signer").exit_code == 1, offset


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("../../../../orders")])
def test_in_a_folder_only_plain_files_are_read(download, make):
    download.archive = download.unpack()
    (download.archive / ORDERS).rename(download.folder / "orders")
    make(download.archive / ORDERS)
    assert f"{ORDERS} is not a plain file" in download.verify().stdout


def test_an_envelope_past_the_limit_is_refused(download, own_key):
    envelope = b"[" * 5_000_001
    download.alter(lambda bag: bag.put("data/envelope.json", envelope).sign(own_key).pack())
    assert "past the limit" in download.verify().stderr


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused(download, name):
    download.alter(PAST_A_LIMIT[name])
    result = download.verify()
    assert result.exit_code == 1
    assert "past the limit" in result.stderr


def test_a_member_swapped_for_a_bomb_is_named_but_not_unpacked(download):
    download.alter(lambda bag: bag.put(ORDERS, bytes(2**28 + 2**20)).pack())
    assert f"{ORDERS} goes past the signed size, and was not read" in download.verify().stdout


@pytest.mark.long
def test_the_most_compressible_zip64_archive_passes_in_flat_memory(download, own_key):
    download.alter(lambda bag: bag.put("data/zeros", bytes(2**27)).sign(own_key).pack_as_zip64())
    tracemalloc.start()
    try:
        assert verdict(download, "--signers", download.signers) == "trusted"
        assert tracemalloc.get_traced_memory()[1] < 16 * 2**20
    finally:
        tracemalloc.stop()


def test_a_newer_format_gets_no_verdict(download, own_key):
    envelope = b'{"format_version": 2}'
    download.alter(lambda bag: bag.put("data/envelope.json", envelope).sign(own_key).pack())
    assert "Upgrade Provibr" in download.verify().stderr


def test_the_receipt_of_another_export_is_named_as_such(shop, download):
    other = Download.of(shop, shop.build(), download.folder / "other")
    result = download.verify("--receipt", other.receipt)
    assert result.exit_code == 1
    assert "receipt.json belongs to another export" in result.stdout


def test_a_receipt_signed_by_someone_else_fails(download, other_key):
    download.sign_receipt(other_key)
    assert verdict(download, "--receipt", download.receipt) == "altered"


def test_a_receipt_may_not_contradict_the_envelope(download, own_key):
    stated = json.loads(download.receipt.read_bytes()) | {"open_checks": []}
    download.receipt.write_text(json.dumps(stated))
    download.sign_receipt(own_key)
    assert "envelope in open_checks" in download.verify("--receipt", download.receipt).stdout


def test_a_signature_saved_under_another_name_is_asked_for(download):
    receipt = download.receipt.rename(download.folder / "receipt (1).json")
    result = download.verify("--receipt", receipt)
    assert result.exit_code == 1
    assert "receipt (1).json.sig" in result.stderr
    assert "--receipt-signature" in result.stderr
    flags = ("--receipt", receipt, "--receipt-signature", download.signature)
    assert verdict(download, *flags) == "intact"


def test_wrong_files_get_one_clear_message(download):
    for arguments, message in [
        (("--signers", download.receipt), "line 1: expected"),
        (("--signers", download.folder / "absent"), "Check the path of --signers"),
        (("--receipt-signature", download.signature), "add --receipt"),
    ]:
        assert message in download.verify(*arguments).stderr
    download.archive.unlink()
    assert "Check the path of the archive" in download.verify().stderr
    download.archive.mkdir()
    assert download.verify().stdout.startswith("This is not an export")


def test_a_name_cannot_steer_the_terminal(download):
    download.alter(lambda bag: bag.put("data/\x1b[2J\nIntact\u202eКиїв", b"").pack())
    assert r"data/\x1b[2J\nIntact\u202e" + "Київ" in download.verify().stdout
