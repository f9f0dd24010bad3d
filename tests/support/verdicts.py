"""The one table of cases for `provibr verify` and for /verify."""

import hashlib
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from provibr.proof.signature import RECEIPT_NAMESPACE, SigningKey
from tests.support import zipping
from tests.support.proof import ALTERATIONS, ORDERS, Bag
from tests.support.zipping import UNOPENED_WAYS, WAYS, written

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
    released: Files
    key: SigningKey
    strange_key: SigningKey


@dataclass(frozen=True)
class Case:
    outcome: str
    archive: Callable[[World], bytes] = lambda world: world.own.archive
    # Gives the receipt and its signature. Either may be None, for not chosen.
    receipt: Callable[[World], tuple] = lambda world: (None, None)
    exit_code: int = 1
    # What both verifiers must name.
    place: str = ""
    is_long: bool = False


def packed(how):
    return lambda world: how(Bag(world.own.archive))


def signed_with(files, how=Bag.pack):
    """A genuine export that also has these files."""

    def pack(world):
        bag = Bag(world.own.archive)
        bag.members |= files
        return how(bag.sign(world.key))

    return pack


def forged(world):
    return Bag(world.own.archive).put(ORDERS, b"").sign(world.strange_key).pack()


def own(world):
    return world.own.receipt, world.own.signature


def alone(world):
    return world.own.receipt, None


def edited(edit, with_signature=True):
    def receipt(world):
        content = edit(world.own.receipt)
        assert content != world.own.receipt
        return content, world.own.signature if with_signature else None

    return receipt


def setting(**values):
    return lambda content: _saved(json.loads(content) | values)


def issued_for(archive):
    def receipt(world):
        content = archive(world)
        describe = setting(size=len(content), sha256=hashlib.sha256(content).hexdigest())
        return _signed(describe(world.own.receipt), world.key)

    return receipt


def _saved(stated, **options):
    return (json.dumps(stated, indent=2, ensure_ascii=False, **options) + "\n").encode()


def _signed(content, key):
    return content, key.sign(content, RECEIPT_NAMESPACE).encode()


WRONG_RECEIPTS = {
    "another export's receipt and signature": lambda w: (w.other.receipt, w.other.signature),
    "another export's receipt alone": lambda w: (w.other.receipt, None),
    "another export's receipt": lambda w: (w.other.receipt, w.own.signature),
    "another export's signature": lambda w: (w.own.receipt, w.other.signature),
    "a receipt under an older key": lambda w: (w.released.receipt, w.released.signature),
    "a stranger's signature": lambda w: _signed(w.own.receipt, w.strange_key),
    "receipt and signature swapped": lambda w: (w.own.signature, w.own.receipt),
    "the signature as the receipt": lambda w: (w.own.signature, None),
    "a photo as the receipt": lambda w: (PHOTO, None),
    "a photo as the signature": lambda w: (w.own.receipt, PHOTO),
}
RECEIPT_EDITS = {
    "open checks": setting(open_checks=[]),
    "checksum": setting(sha256="0" * 64),
    "size": setting(size=1),
    "id": setting(export_id="other"),
    "file name": setting(file_name="other.zip"),
    "signer": setting(signer="ssh-ed25519 AAAA"),
    "a new key": setting(note="Mine"),
    "order": lambda content: _saved(json.loads(content), sort_keys=True),
    "line ends": lambda content: content.replace(b"\n", b"\r\n"),
    "byte order mark": lambda content: b"\xef\xbb\xbf" + content,
    "broken JSON": lambda content: content[:-9],
}
NOT_EXPORTS = {
    "a photo": lambda w: PHOTO,
    "the receipt": lambda w: w.own.receipt,
    "the signature": lambda w: w.own.signature,
    "an unrelated ZIP": lambda w: written({"holiday/README.html": b"Hi", "data/a.jpg": PHOTO}),
    "an empty ZIP": lambda w: written({}),
    "a ZIP of the ZIP": lambda w: written({"export.zip": w.own.archive}),
}
_WORKBOOK = {"data/sheet.xlsx": written({"xl/workbook.xml": b"<workbook/>"}), "data/z": PHOTO}
_with_workbook = signed_with(_WORKBOOK, lambda bag: bag.pack(method=zipfile.ZIP_STORED))
INCOMPLETE = {
    "empty": lambda w: b"",
    "two bytes": lambda w: w.own.archive[:2],
    "half": lambda w: w.own.archive[: len(w.own.archive) // 2],
    "cut in the list of members": lambda w: w.own.archive[:-100],
    "one byte short": lambda w: w.own.archive[:-1],
    "half, and room for the rest": lambda w: w.own.archive[:2000].ljust(3_000_000, b"\0"),
    "cut after a ZIP inside": lambda w: _with_workbook(w).partition(PHOTO)[0],
}
CHANGES = {
    "edited": (lambda bag: bag.put(ORDERS, b"{}\n"), ORDERS),
    "added": (lambda bag: bag.put("data/extra.txt", b"Extra"), "data/extra.txt"),
    "missing": (lambda bag: bag.remove(ORDERS), ORDERS),
}
ANY_RECEIPT = {"its receipt": own, "an edited receipt": edited(setting(size=1)), **WRONG_RECEIPTS}
CODE_PAGES = {
    **{"cp437": "ñandú", "cp850": "Ørsted", "cp852": "Łódź", "cp857": "ağaç", "cp737": "Αθήνα"},
    **{"cp775": "Rīga", "cp862": "שלום", "cp866": "Одеса", "cp720": "سلام", "cp874": "ไทย"},
    **{"cp1252": "œuvre", "cp1251": "Львів", "cp932": "表ソ", "gbk": "文件", "cp949": "똠파일"},
    "cp950": "許可",
}
# Copies that reach back more than 32 KiB, very long ones, and bytes that cannot be compressed.
_FOR_DEFLATE_64 = hashlib.shake_128().digest(50_000) * 9 + bytes(10**6)
_FOR_DEFLATE_64 += hashlib.shake_256().digest(200_000) + str(list(range(50_000))).encode()


def _rows():
    yield "as downloaded", Case("trusted", exit_code=0)
    yield "with its receipt", Case("trusted", receipt=own, exit_code=0)
    released = (lambda w: w.released.archive, lambda w: (w.released.receipt, w.released.signature))
    yield "version 1", Case("trusted", released[0], exit_code=0)
    yield "version 1 with its receipt", Case("trusted", *released, exit_code=0)
    yield (
        "version 1 with another signature",
        Case("wrong_receipt", released[0], lambda w: (w.released.receipt, w.own.signature)),
    )
    for name, receipt in WRONG_RECEIPTS.items():
        is_long = name.startswith("a ")
        yield (
            name,
            Case("wrong_receipt", receipt=receipt, place="receipt-{id}.json", is_long=is_long),
        )
    for (name, edit), is_signed in product(RECEIPT_EDITS.items(), (True, False)):
        is_long = name not in ("open checks", "checksum")
        case = Case("receipt_altered", receipt=edited(edit, is_signed), is_long=is_long)
        yield f"receipt edited: {name}{'' if is_signed else ', no signature'}", case
    for outcome, archives in (("not_an_export", NOT_EXPORTS), ("incomplete", INCOMPLETE)):
        for number, (name, archive) in enumerate(archives.items()):
            yield f"{outcome}: {name}", Case(outcome, archive, is_long=number > 1)
            yield f"{outcome}: {name}, with a receipt", Case(outcome, archive, own, is_long=True)
    for name, files in {
        "folder and file": {"data/files/notes_": b"", "data/files/notes_/a.txt": b""},
        "folder and file but for case": {"data/files/Notes_": b"", "data/files/notes_/a/b": b""},
    }.items():
        yield name, Case("cannot_unpack", signed_with(files), place=next(iter(files)))
        # With no times in it, this comes out the same for its receipt.
        archive = signed_with(files, lambda bag: written(zipping.under(f"{bag.folder}/", bag)))
        yield f"{name}, with its receipt", Case("cannot_unpack", archive, issued_for(archive))
    yield from _zipped_again()
    yield from _altered()


def _zipped_again():
    for name, (how, exit_code) in WAYS.items():
        case = Case("zipped_again", packed(how), exit_code=exit_code, is_long=", " in name)
        yield f"zipped again: {name}", case
        case = Case("zipped_again", packed(how), own, is_long=name != "Finder")
        yield f"zipped again: {name}, with its receipt", case
    for code_page, word in CODE_PAGES.items():
        archive = signed_with(
            {f"data/files/{word}/{word}.txt": b"Text"},
            lambda bag, code_page=code_page: zipping.as_explorer(bag, code_page, "\\"),
        )
        yield f"zipped again: {code_page}", Case("zipped_again", archive, is_long=True)
    archive = signed_with({"data/large": _FOR_DEFLATE_64}, WAYS["7-Zip, Deflate64"][0])
    yield "zipped again: much Deflate64", Case("zipped_again", archive, is_long=True)
    yield "zipped again: as we zip", Case("zipped_again", packed(Bag.pack_as_zip64), own)
    finder = packed(zipping.as_finder)
    for name, receipt in WRONG_RECEIPTS.items():
        yield f"zipped again, {name}", Case("wrong_receipt", finder, receipt, is_long=True)
    yield (
        "zipped again, edited receipt",
        Case("receipt_altered", finder, edited(setting(open_checks=[]))),
    )
    for name, how in UNOPENED_WAYS.items():
        yield f"zipped again: {name}", Case("unopened", packed(how), is_long=True)


def _altered():
    for number, (name, (how, place)) in enumerate(ALTERATIONS.items()):
        yield f"altered: {name}", Case("altered", packed(how), place=place, is_long=number > 4)
    for what, (change, place) in CHANGES.items():
        for name, (how, _) in WAYS.items():
            archive = packed(lambda bag, how=how, change=change: how(change(bag)))
            yield f"{what}, {name}", Case("altered", archive, place=place, is_long=name != "Finder")
        archive = packed(lambda bag, change=change: zipping.as_finder(change(bag)))
        for name, receipt in ANY_RECEIPT.items():
            yield f"{what}, {name}", Case("altered", archive, receipt, place=place, is_long=True)
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "._orders", "__MACOSX/page.html"):
        archive = packed(lambda bag, name=name: bag.put(name, b"<script>").pack())
        yield f"added as {name}", Case("altered", archive, place=name, is_long=True)
    renamed = packed(lambda bag: bag.put("data/ордер", bag.members.pop(ORDERS)).pack())
    yield "a file renamed", Case("altered", renamed, place=ORDERS)
    twins = signed_with({"data/é": b"A"}, lambda bag: bag.put("data/e\u0301", b"B").pack())
    yield "added with its accent apart", Case("altered", twins, place="data/e\u0301")
    collision = packed(lambda bag: bag.put("data/json", b"").pack())
    yield "added in a folder's place", Case("altered", collision, place="data/json")
    only_data = packed(lambda bag: written({"data/envelope.json": b"{}"}))
    yield "the data folder alone", Case("altered", only_data, place="tagmanifest-sha256.txt")
    hole = packed(lambda bag: bag.original[:500] + bag.original[600:])
    yield "bytes taken out of the middle", Case("altered", hole, place="export.zip")
    one_in_bzip2 = packed(lambda bag: bag.repack_with(ORDERS, compress_type=zipfile.ZIP_BZIP2))
    yield "one file in bzip2", Case("altered", one_in_bzip2, place=ORDERS)
    time = packed(lambda bag: bag.flip(bag.data_offset(ORDERS) - 1))
    yield "a time in a header", Case("altered", time, own, place="export.zip")
    yield "signed again by a stranger", Case("untrusted", forged)
    yield "signed again by a stranger, with the receipt", Case("altered", forged, own)
    yield (
        "signed again by a stranger, with another receipt",
        Case("altered", forged, lambda w: (w.other.receipt, w.other.signature)),
    )
    yield (
        "signed again by a stranger, with a photo",
        Case("untrusted", forged, lambda w: (PHOTO, None)),
    )


CASES = dict(_rows())
