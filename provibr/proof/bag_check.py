"""Follows the chain from the signature, through both manifests, to every member of an archive."""

import hashlib
import json
import math
import re
from collections.abc import Callable
from typing import Any

from provibr.errors import ProvibrError
from provibr.proof.bag_layout import (
    BAG_INFO,
    ENVELOPE,
    MANIFEST,
    SIGNATURE,
    TAG_MANIFEST,
    Layout,
)
from provibr.proof.flaws import (
    MAX_ENVELOPE_VALUES,
    MAX_LISTING_BYTES,
    MAX_MEMBERS,
    MAX_TAG_BYTES,
    SEARCH_ALLOWANCE_BYTES,
    Flaw,
    Kind,
    hold_to_limit,
    printable,
)
from provibr.proof.signature import ARCHIVE_NAMESPACE, BadSignature, signer_of
from provibr.proof.zip_reader import Malformed, ZipReader

KNOWN_FORMAT_VERSION = 1

_SIGNED_TAGS = {"README.html", "bagit.txt", BAG_INFO, MANIFEST}
_SIZE_LIMITS = {
    "README.html": MAX_LISTING_BYTES,
    "bagit.txt": MAX_TAG_BYTES,
    BAG_INFO: MAX_TAG_BYTES,
    TAG_MANIFEST: MAX_TAG_BYTES,
    SIGNATURE: MAX_TAG_BYTES,
    MANIFEST: MAX_LISTING_BYTES,
    ENVELOPE: MAX_LISTING_BYTES,
}
_KEPT_IN_MEMORY = {TAG_MANIFEST, SIGNATURE, MANIFEST, BAG_INFO, ENVELOPE}
_MANIFEST_LINE = re.compile(rb"([0-9a-f]{64})  ([^\n]+)\n")


class BagCheck:
    """After `run`, `signer` and `envelope` are set as far as the chain held."""

    def __init__(self, reader: ZipReader, findings: list[Flaw]) -> None:
        self._reader = reader
        self._findings = findings
        self.layout = Layout(reader, findings)
        self._members = self.layout.files
        self.signer: str | None = None
        self.envelope: dict[str, Any] | None = None
        self.envelope_bytes = b""

    def run(self, is_acceptable: Callable[[str], bool]) -> None:
        for path, limit in _SIZE_LIMITS.items():
            if path in self._members:
                hold_to_limit(f"the size in bytes of {path}", self._members[path].size, limit)
        tag_manifest = self._take(TAG_MANIFEST)
        self._check_signature(tag_manifest, self._take(SIGNATURE))
        tag_hashes = self._parse_manifest(TAG_MANIFEST, tag_manifest)
        if tag_hashes is None:
            return
        if tag_hashes.keys() != _SIGNED_TAGS:
            self._note("changed", TAG_MANIFEST, "does not list the tag files of an export")
            return
        tags = {path: self._take(path, digest) for path, digest in tag_hashes.items()}
        hashes = self._parse_manifest(MANIFEST, tags[MANIFEST])
        if hashes is None:
            return
        is_vouched_for = self.signer is not None and is_acceptable(self.signer)
        self._check_payload(hashes, _payload_size(tags[BAG_INFO]) if is_vouched_for else 0)

    def _note(self, kind: Kind, where: str, message: str) -> None:
        self._findings.append(Flaw(kind, where, message))

    def _take(self, path: str, expected: str | None = None) -> bytes | None:
        """Checks a member off. None unless it is sound; empty unless its content is needed."""
        member = self._members.pop(path, None)
        if member is None:
            self._note("missing", path, "is missing")
            return None
        if not member.can_be_opened:
            self._note("unopened", path, "has a password, or is packed in an unusual way")
            return None
        digest, kept = hashlib.sha256(), []
        try:
            for chunk in self._reader.chunks(member):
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

    def _check_signature(self, tag_manifest: bytes | None, signature: bytes | None) -> None:
        if tag_manifest is not None and signature is not None:
            try:
                self.signer = signer_of(tag_manifest, signature, ARCHIVE_NAMESPACE)
            except BadSignature as error:
                self._note("signature", SIGNATURE, f"{error}: it or {TAG_MANIFEST} was changed")

    def _parse_manifest(self, name: str, content: bytes | None) -> dict[str, str] | None:
        if content is None:
            return None
        hold_to_limit(f"the number of lines in {name}", content.count(b"\n"), MAX_MEMBERS)
        hashes: dict[str, str] = {}
        position = 0
        while position < len(content):
            line = _MANIFEST_LINE.match(content, position)
            path = line[2].decode(errors="replace") if line else ""
            if not line or path in hashes or (name == MANIFEST and not path.startswith("data/")):
                self._note("changed", name, f"has a faulty or repeated line {len(hashes) + 1}")
                return None
            hashes[path], position = line[1].decode(), line.end()
        return hashes

    def _check_payload(self, hashes: dict[str, str], signed_size: float) -> None:
        self.layout.account_for_unlisted(hashes.keys())
        if ENVELOPE not in hashes:
            self._note("missing", ENVELOPE, "is not in the manifest")
        sizes = {path: self._members[path].size if path in self._members else 0 for path in hashes}
        allowance = signed_size + SEARCH_ALLOWANCE_BYTES
        # Smallest first, so that a member swapped for a bomb is the one left unopened.
        for path in sorted(hashes, key=sizes.__getitem__):
            allowance -= sizes[path]
            if allowance >= 0:
                content = self._take(path, hashes[path])
                if path == ENVELOPE and content is not None:
                    self._read_envelope(content)
            elif signed_size:
                self._note("changed", path, "goes past the signed size, and was not unpacked")

    def _read_envelope(self, content: bytes) -> None:
        values = sum(map(content.count, b",[{"))
        hold_to_limit(f"the number of values in {ENVELOPE}", values, MAX_ENVELOPE_VALUES)
        envelope = json_object(content)
        if envelope is None:
            self._note("damaged", ENVELOPE, "is not a JSON object")
            return
        version = envelope.get("format_version")
        if version != KNOWN_FORMAT_VERSION and not self._findings:
            raise ProvibrError(
                f"Not checked: the archive has format version {printable(version)[:20]}, and this "
                f"Provibr reads version {KNOWN_FORMAT_VERSION}. Upgrade Provibr."
            )
        self.envelope, self.envelope_bytes = envelope, content
        self.layout.is_rearranged |= self.layout.root != f"export-{envelope.get('export_id')}/"


def json_object(content: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _payload_size(bag_info: bytes | None) -> float:
    """The bytes under data/ according to the signer. An altered bag-info.txt vouches for none."""
    if bag_info is None:
        return 0
    stated = re.search(rb"^Payload-Oxum: ([1-9]\d{0,19})\.", bag_info, re.MULTILINE)
    return int(stated[1]) if stated else math.inf
