"""The one table of cases for `provibr verify` and for /verify."""

import hashlib
import json
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from provibr.proof.signature import RECEIPT_NAMESPACE, SigningKey
from tests.support.proof import ALTERATIONS, CHANGES, ORDERS, Bag
from tests.support.zipping import DS_STORE, UNOPENED_WAYS, WAYS, as_finder, under, written

PHOTO = b"\xff\xd8\xff\xe0\0\x10JFIF\0" + hashlib.shake_128().digest(5000)


@dataclass(frozen=True)
class Files:
    """An export as it was downloaded."""

    archive: bytes
    receipt: bytes
    signature: bytes


@dataclass(frozen=True)
class World:
    own: Files
    other: Files
    # Signed by a key that is still trusted, and no longer in the records.
    released: Files
    # Another site's.
    foreign: Files
    key: SigningKey


@dataclass(frozen=True)
class Case:
    outcome: str
    # Gives a file's bytes, or a folder's files by name.
    archive: Callable[[World], bytes | dict] = lambda world: world.own.archive
    # Gives the receipt and its signature. Either may be None, for not chosen.
    receipt: Callable[[World], tuple] = lambda world: (None, None)
    # The page's verdict where it differs, as the page looks into no ZIP.
    on_page: str = ""
    # What the verdict must name.
    place: str = ""


def packed(how):
    return lambda world: how(Bag(world.own.archive))


def unpacked(change=lambda bag: bag, export="own", prefix=""):
    return lambda world: under(prefix, change(Bag(getattr(world, export).archive)))


def archive_of(export):
    return lambda world: getattr(world, export).archive


def receipt_of(export, signed_as=None):
    def files(world):
        signature = signed_as and getattr(world, signed_as).signature
        return getattr(world, export).receipt, signature

    return files


own, alone = receipt_of("own", "own"), receipt_of("own")


def edited(edit, with_signature=True):
    def receipt(world):
        content = edit(world.own.receipt)
        assert content != world.own.receipt
        return content, world.own.signature if with_signature else None

    return receipt


def setting(**values):
    return lambda content: _saved(json.loads(content) | values)


def _saved(stated, **options):
    return (json.dumps(stated, indent=2, ensure_ascii=False, **options) + "\n").encode()


def _ours_with_the_foreign_checksum(world):
    sha256 = hashlib.sha256(world.foreign.archive).hexdigest()
    return setting(sha256=sha256)(world.own.receipt), world.own.signature


def _cut_after_a_zip_inside(world):
    bag = Bag(world.own.archive).put("data/z", PHOTO)
    return bag.pack(method=zipfile.ZIP_STORED).partition(PHOTO)[0]


WRONG_RECEIPTS = {
    "another export's receipt and signature": receipt_of("other", "other"),
    "another export's receipt alone": receipt_of("other"),
    "another export's signature": receipt_of("own", "other"),
    "receipt and signature swapped": lambda w: (w.own.signature, w.own.receipt),
    "a receipt with this one's signature": receipt_of("other", "own"),
    "a receipt under an older key": receipt_of("released", "released"),
    "a receipt from another site": receipt_of("foreign", "foreign"),
    "a signature for other bytes": lambda w: (
        w.own.receipt,
        w.key.sign(b"", RECEIPT_NAMESPACE).encode(),
    ),
    "a photo as the receipt": lambda w: (PHOTO, None),
    "a photo as the signature": lambda w: (w.own.receipt, PHOTO),
}
RECEIPT_EDITS = {
    "open checks": setting(open_checks=[]),
    "checksum": setting(sha256="0" * 64),
    "id": setting(export_id="other"),
    "signer": setting(signer="ssh-ed25519 AAAA"),
    "order": lambda content: _saved(json.loads(content), sort_keys=True),
    "line ends": lambda content: content.replace(b"\n", b"\r\n"),
    "byte order mark": lambda content: b"\xef\xbb\xbf" + content,
    "broken JSON": lambda content: content[:-9],
}
NOT_EXPORTS = {
    "a photo": lambda w: PHOTO,
    "an unrelated ZIP": lambda w: written({"holiday/README.html": b"Hi", "data/a.jpg": PHOTO}),
    "the receipt": lambda w: w.own.receipt,
    "the signature": lambda w: w.own.signature,
    "an empty ZIP": lambda w: written({}),
    "an unrelated folder": lambda w: {"README.html": b"Hi", "data/a.jpg": PHOTO},
    "the data folder alone": lambda w: {"envelope.json": b"{}"},
}
INCOMPLETE = {
    "empty": lambda w: b"",
    "half": lambda w: w.own.archive[: len(w.own.archive) // 2],
    "two bytes": lambda w: w.own.archive[:2],
    "cut in the list of members": lambda w: w.own.archive[:-100],
    "one byte short": lambda w: w.own.archive[:-1],
    "half, and room for the rest": lambda w: w.own.archive[:2000].ljust(3_000_000, b"\0"),
    "cut after a ZIP inside": _cut_after_a_zip_inside,
}
ADDED = ("receipt.json", "data/~$workbook.xlsx", "data/json/more.jsonl", "readme.html")


def _as_downloaded():
    yield "as downloaded", Case("trusted")
    yield "with its receipt", Case("trusted", receipt=own)
    released = archive_of("released")
    yield "older than the records", Case("trusted", released, on_page="unknown")
    yield "older, with its receipt", Case("trusted", released, receipt_of("released", "released"))
    yield "older, with another receipt", Case("wrong_receipt", released, own, "unknown")
    for name, receipt in WRONG_RECEIPTS.items():
        yield name, Case("wrong_receipt", receipt=receipt, place="receipt-{id}.json")
    for (name, edit), is_signed in product(RECEIPT_EDITS.items(), (True, False)):
        case = Case("receipt_altered", receipt=edited(edit, is_signed))
        yield f"receipt edited: {name}{'' if is_signed else ', no signature'}", case
    for outcome, archives in (("not_an_export", NOT_EXPORTS), ("incomplete", INCOMPLETE)):
        for name, archive in archives.items():
            yield f"{outcome}: {name}", Case(outcome, archive)
            yield f"{outcome}: {name}, with a receipt", Case(outcome, archive, own)
    for name, (how, place) in ALTERATIONS.items():
        case = Case("altered", packed(how), on_page="unknown", place=place)
        yield f"altered: {name}", case
    time = packed(lambda bag: bag.flip(bag.data_offset(ORDERS) - 1))
    yield "a time in a header", Case("altered", time, own, "other_bytes")
    as_we_pack = packed(Bag.pack_as_zip64)
    yield "packed anew as we pack", Case("altered", as_we_pack, own, "other_bytes")


def _another_site():
    for name, receipt, on_page in [
        ("no receipt", Case.receipt, "unknown"),
        ("its receipt", receipt_of("foreign", "foreign"), "untrusted"),
        ("its receipt alone", receipt_of("foreign"), "untrusted"),
        ("our receipt", own, "unknown"),
        ("our receipt alone", alone, "unknown"),
        ("our receipt, edited to fit", _ours_with_the_foreign_checksum, "unknown"),
        ("a photo", lambda w: (PHOTO, None), "unknown"),
    ]:
        yield f"another site, {name}", Case("untrusted", archive_of("foreign"), receipt, on_page)
    yield "another site's folder", Case("untrusted", unpacked(export="foreign"), own)


def _folders():
    def with_accents_apart(world):
        files = Bag(world.own.archive).members
        return {unicodedata.normalize("NFD", name): content for name, content in files.items()}

    yield "folder", Case("trusted", unpacked())
    yield "folder, with its receipt", Case("trusted", unpacked(), own)
    yield "folder, older than the records", Case("trusted", unpacked(export="released"))
    yield "folder inside another", Case("trusted", unpacked(prefix="My data/export/"))
    yield "folder with accents apart", Case("trusted", with_accents_apart)
    wrong = receipt_of("other", "other")
    yield "folder, with another receipt", Case("wrong_receipt", unpacked(), wrong, "trusted")
    for name in ADDED:
        folder = unpacked(lambda bag, name=name: bag.put(name, b"Mine"))
        yield f"folder and {name}", Case("files_added", folder, place=name)
    yield "folder, a file and another receipt", Case("files_added", folder, wrong)
    beside = {"export/.DS_Store": DS_STORE, "beside.txt": b""}
    folder = unpacked(prefix="export/")
    yield "a file beside it", Case("files_added", lambda w: folder(w) | beside, place="beside.txt")
    for name, (change, place) in CHANGES.items():
        yield f"folder: {name}", Case("altered", unpacked(change), place=place)


def _zipped_again():
    for name, how in WAYS.items():
        yield f"zipped again: {name}", Case("zipped_again", packed(how), Case.receipt, "unknown")
    again = packed(Bag.pack)
    yield "zipped again, with its receipt", Case("zipped_again", again, own, "other_bytes")
    for name, receipt in WRONG_RECEIPTS.items():
        yield f"zipped again, {name}", Case("wrong_receipt", again, receipt, "unknown")
    finder = packed(as_finder)
    yield "zipped again: Finder", Case("files_added", finder, on_page="unknown", place=".DS_Store")
    for name, how in UNOPENED_WAYS.items():
        yield f"zipped again: {name}", Case("unopened", packed(how), on_page="unknown")
    for name, (change, place) in CHANGES.items():
        archive = packed(lambda bag, change=change: as_finder(change(bag)))
        yield f"zipped again: {name}", Case("altered", archive, own, "other_bytes", place)


CASES = dict([*_as_downloaded(), *_another_site(), *_folders(), *_zipped_again()])
