"""Follows the chain from the signature, through both manifests, to every file of an export."""

import hashlib
import json
import re
from typing import Any
from unicodedata import normalize

from provibr.errors import ProvibrError
from provibr.proof.files import (
    BAG_INFO,
    ENVELOPE,
    MANIFEST,
    SIGNATURE,
    TAG_MANIFEST,
    File,
    export_root,
)
from provibr.proof.flaws import (
    MAX_ENVELOPE_VALUES,
    MAX_LISTING_BYTES,
    MAX_MEMBERS,
    MAX_TAG_BYTES,
    SEARCH_ALLOWANCE_BYTES,
    Flaw,
    Kind,
    Malformed,
    Unchecked,
    hold_to_limit,
    printable,
)
from provibr.proof.signature import ARCHIVE_NAMESPACE, BadSignature, signer_of

KNOWN_FORMAT_VERSION = 1

_SIZE_LIMITS = {
    **dict.fromkeys((TAG_MANIFEST, SIGNATURE, BAG_INFO, "bagit.txt"), MAX_TAG_BYTES),
    **dict.fromkeys((MANIFEST, ENVELOPE, "README.html"), MAX_LISTING_BYTES),
}
_SIGNED_TAGS = {"README.html", "bagit.txt", BAG_INFO, MANIFEST}
_KEPT_IN_MEMORY = {TAG_MANIFEST, SIGNATURE, MANIFEST, BAG_INFO, ENVELOPE}
_MANIFEST_LINE = re.compile(rb"([0-9a-f]{64})  ([^\n]+)\n")
_UNSAFE_NAME = re.compile(r"(\A|/)\.{0,2}(/|\Z)|\A[A-Za-z]:")


class BagCheck:
    """Notes what it finds, and stops at the first broken link of the chain."""

    def __init__(self, files: list[File], findings: list[Flaw]) -> None:
        if (root := export_root(files)) is None:
            raise Unchecked("not_an_export", "holds no export")
        self._findings = findings
        self._root = root
        self._files: dict[str, File] = {}
        self._tag_manifest: bytes | None = None
        self.envelope_bytes = b""
        for file in files:
            if _UNSAFE_NAME.search(file.name):
                self._note("unsafe_name", file.name, "has a name that is unsafe to unpack")
            elif self._files.setdefault(file.name, file) is not file:
                self._note("duplicate", file.name, "is in the archive more than once")
        # macOS may write a letter and its accent apart.
        self._spellings = {_composed(name): name for name in self._files if not name.isascii()}

    def signer(self) -> str | None:
        self._tag_manifest, signature = self._take(TAG_MANIFEST), self._take(SIGNATURE)
        if self._tag_manifest is not None and signature is not None:
            try:
                return signer_of(self._tag_manifest, signature, ARCHIVE_NAMESPACE)
            except BadSignature as error:
                self._note("signature", SIGNATURE, f"{error}: it or {TAG_MANIFEST} was changed")
        return None

    def check_files(self) -> dict[str, Any] | None:
        """Once there is a signer. Returns the envelope if every signed file is unchanged."""
        tag_hashes = _parse_manifest(TAG_MANIFEST, self._tag_manifest or b"")
        if tag_hashes.keys() != _SIGNED_TAGS:
            raise Malformed("does not list the tag files of an export", TAG_MANIFEST)
        tags = {path: self._take(path, digest) for path, digest in tag_hashes.items()}
        manifest, info = tags[MANIFEST], tags[BAG_INFO]
        if manifest is None or info is None:
            return None
        hashes = _parse_manifest(MANIFEST, manifest)
        stated = re.search(rb"^Payload-Oxum: (\d{1,20})\.", info, re.MULTILINE)
        allowance = int(stated[1] if stated else 0) + SEARCH_ALLOWANCE_BYTES
        # Smallest first, so that a file swapped for a bomb is the one left unopened.
        for size, path in sorted((self._size(path), path) for path in hashes):
            if (allowance := allowance - size) < 0:
                self._files.pop(self._name(path), None)
                self._note("changed", path, "goes past the signed size, and was not read")
            elif (content := self._take(path, hashes[path])) and path == ENVELOPE:
                self.envelope_bytes = content
        envelope = None if self._findings else _as_envelope(self.envelope_bytes)
        for name in sorted(self._files):
            self._note("added", name, "was added")
        return envelope

    def _note(self, kind: Kind, where: str, message: str) -> None:
        self._findings.append(Flaw(kind, where.removeprefix(self._root), message))

    def _name(self, path: str) -> str:
        name = self._root + path
        return name if name in self._files else self._spellings.get(_composed(name), name)

    def _size(self, path: str) -> int:
        return file.size if (file := self._files.get(self._name(path))) else 0

    def _take(self, path: str, expected: str | None = None) -> bytes | None:
        """Checks a file off. None unless it is sound; empty unless its content is needed."""
        if not (file := self._files.pop(self._name(path), None)):
            self._note("missing", path, "is missing")
            return None
        hold_to_limit(f"the size in bytes of {path}", file.size, _SIZE_LIMITS.get(path, file.size))
        digest, kept = hashlib.sha256(), []
        try:
            for chunk in file.chunks():
                digest.update(chunk)
                if path in _KEPT_IN_MEMORY:
                    kept.append(chunk)
        except Malformed as error:
            self._note("damaged", path, str(error))
            return None
        if expected and digest.hexdigest() != expected:
            self._note("changed", path, "was changed")
            return None
        return b"".join(kept)


def json_object(content: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _composed(name: str) -> str:
    return normalize("NFC", name)


def _parse_manifest(name: str, content: bytes) -> dict[str, str]:
    hold_to_limit(f"the number of lines in {name}", content.count(b"\n"), MAX_MEMBERS)
    hashes: dict[str, str] = {}
    position = 0
    while position < len(content):
        line = _MANIFEST_LINE.match(content, position)
        if not line or (path := line[2].decode(errors="replace")) in hashes:
            raise Malformed(f"has a faulty or repeated line {len(hashes) + 1}", name)
        hashes[path], position = line[1].decode(), line.end()
    return hashes


def _as_envelope(content: bytes) -> dict[str, Any]:
    values = sum(map(content.count, b",[{"))
    hold_to_limit(f"the number of values in {ENVELOPE}", values, MAX_ENVELOPE_VALUES)
    if (envelope := json_object(content)) is None:
        raise Malformed("is not signed, or is not a JSON object", ENVELOPE)
    if (version := envelope.get("format_version")) != KNOWN_FORMAT_VERSION:
        raise ProvibrError(
            f"Not checked: the archive has format version {printable(version)[:20]}, and this "
            f"Provibr reads version {KNOWN_FORMAT_VERSION}. Upgrade Provibr."
        )
    return envelope
