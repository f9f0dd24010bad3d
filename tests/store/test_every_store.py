"""What holds in each store, tried without a worker or web."""

import hashlib
import random
import uuid
import zlib
from contextlib import closing

import pytest

from provibr.db import connect
from provibr.store.encryption import ArchiveKey, WrongKey, encrypted_size
from provibr.store.names import file_name
from provibr.store.reading import Archive, Damaged
from provibr.worker.sweep import sweep
from tests.support.stores import KEY, OTHER_KEY, held_by, overwrite, raw, stores_of

SEGMENT = 16 * 1024 + 16


@pytest.fixture(scope="module")
def site(make_module_site):
    return make_module_site(None)


@pytest.fixture
def state(site):
    with connect(site.database_url, "") as state:
        yield state
        state.execute("TRUNCATE provibr.stored_files CASCADE")


@pytest.fixture
def stores(site, state, in_store, tmp_path):
    with stores_of(site, export_dir=tmp_path, **in_store) as stores:
        stores.prepare(state)
        yield stores


def new_name():
    return file_name(uuid.uuid4(), 1)


def encrypt(stores, content):
    """Stores it as a worker does, and returns what an export's row would keep."""
    store, name, key = stores.current, new_name(), ArchiveKey.new(stores.storage_keys[0])
    with store.write(name) as stored, key.encrypting(stored, name) as file:
        for start in range(0, len(content), 700_000):
            file.write(content[start : start + 700_000])
    with closing(store.open(name)) as stored:
        return {
            "marker": store.identity(),
            "location": store.location,
            "file_name": name,
            "wrapped_key": key.wrapped,
            "file_changed_ns": stored.stamp,
            "size": len(content),
            "crc32": zlib.crc32(content),
            "sha256": hashlib.sha256(content).hexdigest(),
        }


def read_into(received, stores, file):
    with closing(Archive(stores, file)) as archive:
        for chunk in archive.chunks():
            received += chunk
    return received


def test_a_file_is_invisible_until_it_is_whole_and_gone_once_deleted(stores):
    store, name = stores.current, new_name()
    with store.write(name) as file:
        file.write(b"content")
        assert (name, False) not in held_by(store)
        with pytest.raises(FileNotFoundError):
            store.open(name)
    store.delete(name, unfinished=True)
    assert (held_by(store), raw(store, name)) == ([(name, False)], b"content")
    store.delete(name)
    store.delete(name)
    assert held_by(store) == []


def test_an_error_leaves_nothing(stores):
    with pytest.raises(ZeroDivisionError), stores.current.write(new_name()) as file:
        file.write(bytes(3_000_000))
        raise ZeroDivisionError
    assert held_by(stores.current) == []


# A bucket gets nothing until the file is whole.
@pytest.mark.parametrize("in_store", ["directory", "postgres"], indirect=True)
def test_the_sweep_takes_leftovers_and_a_swept_write_cannot_finish(stores, state):
    store, leftover, given_up = stores.current, new_name(), new_name()
    overwrite(store, leftover, b"has no row")
    # Each is then older than any file may be.
    state.execute("UPDATE provibr.policy SET file_ttl = '-2 hours'")
    with pytest.raises(OSError), store.write(given_up) as file:
        file.write(b"content")
        swept = sweep(state, stores)
    assert (len(swept.done), swept.problems, held_by(store)) == (2, {}, [])


# The ends of a segment of the cipher and of a piece in Postgres, and more than a part in S3.
@pytest.mark.parametrize(
    "size", [16 * 1024, 2**20 - 56 - 64 * 16, pytest.param(17 * 2**20, marks=pytest.mark.long)]
)
def test_any_size_comes_back_whole_and_is_not_stored_in_the_clear(stores, size):
    content = ((b"VALUE-" + random.Random(size).randbytes(1000)) * (size // 1000 + 1))[:size]
    file = encrypt(stores, content)
    assert read_into(bytearray(), stores, file) == content
    stored = raw(stores.current, file["file_name"])
    assert (len(stored), b"VALUE-" in stored) == (encrypted_size(size), False)


def test_a_changed_cut_or_swapped_piece_is_caught_before_it_is_given_out(stores):
    content = random.Random(0).randbytes(1_500_000)
    file, twin = encrypt(stores, content), encrypt(stores, content)
    good, theirs = (raw(stores.current, each["file_name"]) for each in (file, twin))
    a, b, c = (56 + SEGMENT * number for number in (70, 71, 72))
    for damaged in (
        good[:a] + bytes([good[a] ^ 1]) + good[a + 1 :],
        good[:a],
        good[:a] + good[b:c] + good[a:b] + good[c:],
        good[:a] + theirs[a:b] + good[b:],
        theirs,
    ):
        overwrite(stores.current, file["file_name"], damaged)
        with pytest.raises(Damaged):
            read_into(received := bytearray(), stores, file)
        assert content[: 70 * 16 * 1024].startswith(received)
        with pytest.raises(Damaged), closing(Archive(stores, file)) as archive:
            archive.check()
    # Not even with its own key does one export's archive pass for another's.
    with pytest.raises(Damaged):
        read_into(bytearray(), stores, twin | {"file_name": file["file_name"]})


def test_a_large_file_that_was_touched_is_checked_before_a_link_is_spent(stores):
    file = encrypt(stores, bytes(4_300_000))
    good = raw(stores.current, file["file_name"])
    overwrite(stores.current, file["file_name"], good[:-1] + bytes([good[-1] ^ 1]))
    with pytest.raises(Damaged), closing(Archive(stores, file)) as archive:
        archive.check()


def test_the_first_key_encrypts_and_any_decrypts(site, stores, in_store, tmp_path):
    def having(keys):
        return stores_of(site, export_dir=tmp_path, **in_store | {"storage_key": keys})

    old = encrypt(stores, b"old")
    with having(f"{OTHER_KEY}, {KEY}") as rotated, having(OTHER_KEY) as later:
        new = encrypt(rotated, b"new")
        assert read_into(bytearray(), rotated, old) == b"old"
        assert read_into(bytearray(), later, new) == b"new"
        with pytest.raises(WrongKey, match="PROVIBR_STORAGE_KEY"):
            Archive(later, old)
