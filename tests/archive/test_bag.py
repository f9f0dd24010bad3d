"""The archive at the edges of its formats."""

import codecs
import json
import os
import shutil
import subprocess
import zipfile

import pytest
from isal import isal_zlib

from tests.support import shop
from tests.support.proof import Bag, frictionless_errors

AWKWARD = """
DELETE FROM notes;
DELETE FROM orders WHERE id > 2;
UPDATE orders SET item = '=1+1', price = -42, at = 'infinity' WHERE id = 1;
UPDATE orders SET item = 'Київ 北京', price = 1, at = NULL WHERE id = 2;
"""


@pytest.fixture(scope="module")
def archive(make_module_site):
    return make_module_site(shop.SCHEMA + AWKWARD).export()


def test_in_the_csv_text_stays_text_and_a_number_a_number(archive):
    assert archive.read("data/csv/orders.csv").splitlines() == [
        codecs.BOM_UTF8 + b'"id","user_id","item","price","at"',
        b'1,1,"\'=1+1",-42,"infinity"',
        '2,1,"Київ 北京",1,'.encode(),
    ]


def test_the_json_has_both_unchanged_and_no_byte_order_mark(archive):
    assert archive.read("data/json/orders.jsonl").decode().splitlines() == [
        '{"id":1,"user_id":1,"item":"=1+1","price":-42,"at":"infinity"}',
        '{"id":2,"user_id":1,"item":"Київ 北京","price":1,"at":null}',
    ]


def test_frictionless_accepts_an_empty_section_and_infinity(archive, tmp_path):
    assert archive.rows("notes") == []
    archive.zip.extractall(tmp_path)
    assert frictionless_errors(tmp_path / archive.folder) == []


def test_members_are_deflated_by_isal(archive):
    bag, compressor = Bag(archive.content), isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)
    packed = compressor.compress(bag.members["README.html"]) + compressor.flush()
    assert archive.content.startswith(packed, bag.data_offset("README.html"))


@pytest.fixture
def noise(tmp_path):
    """A folder in which 65 names lead to the same 64 MiB."""
    (tmp_path / "0").write_bytes(os.urandom(2**26))
    for number in range(1, 65):
        (tmp_path / str(number)).hardlink_to(tmp_path / "0")
    return tmp_path


@pytest.mark.long
@pytest.mark.timeout(420)
def test_an_archive_above_4_gib_passes_unzip_and_has_its_size(make_site, noise, require, request):
    notes = "DELETE FROM notes; INSERT INTO notes SELECT n, 1, n FROM generate_series(0, 64) n"
    site = make_site(shop.SCHEMA + notes, shop.WITH_ATTACHMENTS, attachment_dir=noise)
    request.addfinalizer(lambda: shutil.rmtree(site.exports))
    site.start_worker()
    row = site.wait(site.queue(), timeout=360)
    assert row["state"] == "ready", row["reason"]

    file = site.file(row)
    assert file.stat().st_size == row["size"] == json.loads(row["receipt"])["size"] > 2**32
    with zipfile.ZipFile(file) as listing:
        assert listing.infolist()[-1].header_offset > 2**32
    subprocess.run([require("unzip"), "-tq", file], check=True)
