"""Real exports before programs that owe nothing to Provibr, and against random alteration."""

import hashlib
import json
import subprocess

import bagit
import pytest
from hypothesis import given
from hypothesis import strategies as st

from provibr.demo.seed import CATALOG, seed
from provibr.proof.signature import SigningKey
from tests.support.proof import Bag, Download, frictionless_errors
from tests.support.waiting import wait_for

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def platform(make_module_site, tmp_path_factory):
    attachments = tmp_path_factory.mktemp("attachments")
    site = make_module_site(None, CATALOG.read_text("utf-8"), attachment_dir=attachments)
    seed(site.database_url, attachments)
    return site


@pytest.fixture(scope="module")
def demo(platform):
    return Download.of(platform, platform.build("organisation", "1"), platform.folder / "large")


@pytest.fixture(scope="module")
def small(platform):
    """The same members with fewer rows, for the tests that pack it again and again."""
    return Download.of(platform, platform.build("organisation", "2"), platform.folder / "small")


@pytest.fixture(scope="module")
def judge(require):
    def run(program, *arguments, **options):
        command = [require(program), *arguments]
        result = subprocess.run(command, capture_output=True, **options)
        assert result.returncode == 0, (result.stdout + result.stderr).decode()
        return result.stdout.decode()

    return run


@pytest.fixture(scope="module")
def unpacked(demo, judge, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    judge("unzip", "-q", demo.archive, "-d", folder)
    (bag,) = folder.iterdir()
    return bag


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


def test_unzip_accepts_the_archive(demo, judge):
    assert "No errors detected" in judge("unzip", "-t", demo.archive)


def test_sha256sum_accounts_for_every_file(unpacked, judge):
    manifests = ("manifest-sha256.txt", "tagmanifest-sha256.txt")
    output = judge("sha256sum", "--strict", "-c", *manifests, cwd=unpacked)
    checked = {line.removesuffix(": OK") for line in output.splitlines()}
    files = {str(path.relative_to(unpacked)) for path in unpacked.rglob("*") if path.is_file()}
    assert files - checked == {"tagmanifest-sha256.txt", "tagmanifest-sha256.txt.sig"}
    assert any(path.startswith("data/files/") for path in checked)


def test_ssh_keygen_accepts_both_signatures(demo, unpacked, judge):
    for namespace, file in [
        ("provibr-archive", unpacked / "tagmanifest-sha256.txt"),
        ("provibr-receipt", demo.receipt),
    ]:
        flags = ("-f", demo.signers, "-I", "provibr", "-n", namespace, "-s", f"{file}.sig")
        output = judge("ssh-keygen", "-Y", "verify", *flags, input=file.read_bytes())
        assert f'Good "{namespace}" signature' in output
    sha256 = hashlib.sha256(demo.archive.read_bytes()).hexdigest()
    assert json.loads(demo.receipt.read_bytes())["sha256"] == sha256


def test_bagit_accepts_the_bag(unpacked):
    bag = bagit.Bag(str(unpacked))
    assert bag.version_info == (1, 0)
    assert bag.validate()


def test_frictionless_accepts_every_section(unpacked):
    assert len(list(unpacked.glob("data/json/*"))) > 50
    assert frictionless_errors(unpacked) == []


def test_provibr_accepts_it_as_made_and_packed_again(demo, small, scratch):
    assert demo.verify("--receipt", demo.receipt, "--signers", demo.signers).exit_code == 0
    # Otherwise the properties below would hold for the wrong reason.
    download = small.copy(scratch)
    download.alter(Bag.pack_as_provibr)
    assert download.verify("--signers", demo.signers).exit_code == 0


def edited(data, content):
    """The content with one byte put in, taken out or replaced."""
    position = data.draw(st.integers(0, len(content)))
    edits = st.builds(
        lambda new, dropped: content[:position] + new + content[position + dropped :],
        st.sampled_from([b"", b"0", b"x", b"\0", b"\xff", b'"']),
        st.integers(0, 1),
    )
    return data.draw(edits.filter(lambda result: result.strip() != content.strip()))


@pytest.mark.parametrize("action", ["change", "add", "remove", "duplicate"])
@given(data=st.data())
def test_altering_any_member_fails(small, scratch, action, data):
    download, bag = small.copy(scratch), Bag(small.archive.read_bytes())
    # Tag files are few, and a draw from all members would seldom reach them.
    groups = [
        sorted(path for path in bag.members if path.startswith("data/") == is_payload)
        for is_payload in (False, True)
    ]
    path, extra = data.draw(st.one_of(*map(st.sampled_from, groups))), []
    if action == "change":
        bag.put(path, edited(data, bag.members[path]))
    elif action == "add":
        path += data.draw(st.text("aя. ", min_size=1).map("~{}".format))
        bag.put(path, data.draw(st.binary()))
    elif action == "remove":
        bag.remove(path)
    else:
        extra = [(f"{bag.folder}/{path}", bag.members[path])]
    download.archive.write_bytes(bag.pack(*extra))
    result = download.verify("--signers", small.signers)
    assert result.stdout.startswith("Every signed file" if action == "add" else "Altered")
    assert result.exit_code == 1
    assert path in result.stdout


@pytest.mark.parametrize("name", ["receipt", "signature", "archive"])
@given(data=st.data())
def test_changing_any_byte_of_what_was_handed_over_fails(small, scratch, name, data):
    download = small.copy(scratch)
    file = getattr(download, name)
    file.write_bytes(edited(data, file.read_bytes()))
    assert download.verify("--receipt", download.receipt, "--no-signer").exit_code == 1


def test_rotated_keys_and_each_worker_s_own_key_stay_trusted(site):
    site.start_web()
    keys = [site.folder / name for name in ("retired", "first", "second")]
    site.start_worker(signing_key=keys[0])
    rows = [site.build()]
    site.worker.stop()
    for key in keys[1:]:
        SigningKey.create(key)
        site.start_worker(signing_key=key, concurrency=1)
    # Each worker has room for one export, so two that are held at once have one worker each.
    with site.gate() as waiting:
        queued = [site.queue(requester=requester) for requester in ("one", "two")]
        wait_for(lambda: len(waiting()) == 2)
    rows += map(site.wait, queued)

    public_keys = {SigningKey.load(key).public_key for key in keys}
    listed = site.run("signers").stdout
    assert {line.split(" ", 2)[2] for line in listed.splitlines()} == public_keys
    assert site.client().get("/allowed_signers").text == listed
    reports = []
    for row in rows:
        download = Download.of(site, row, site.folder / "download")
        flags = ("--json", "--receipt", download.receipt, "--signers", download.signers)
        reports.append(json.loads(download.verify(*flags).stdout))
    assert {report["outcome"] for report in reports} == {"trusted"}
    assert {report["signer"] for report in reports} == public_keys
