"""Recognises a value that an application has encrypted, compressed or serialised.

Only a format with a header counts, and more than the header must fit. So a hash, a token or plain
base64 is never taken for one. Nor is bare ciphertext, which looks the same.
"""

import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

Sort = Literal["encrypted", "compressed", "serialised"]

REMEDY = (
    "Give such a column in the clear: with `show` if SQL can read it, or else omit it and have the "
    "application send it in a fetched section."
)
# A value's beginning is enough.
CHARACTERS = 4000
_SHORTEST = 12
_BASE64 = re.compile(rb"[\w+/-]{16,}={0,2}")
_HEX = re.compile(rb"(?:\\x)?((?:[0-9a-f]{2}){8,})")
# As a bytea that holds base64 has.
_LAYERS = 2


class _Format(NamedTuple):
    sort: Sort
    starts: tuple[bytes, ...]
    fits: Callable[[bytes], object]


def _pattern(pattern: bytes) -> Callable[[bytes], object]:
    return re.compile(pattern, re.DOTALL).match


def _is_fernet(data: bytes) -> bool:
    """A version, a time in this century, a vector, whole blocks and a signature."""
    is_whole = (len(data) - 57) % 16 == 0 and len(data) >= 73
    return data[5] >= 0x38 and (is_whole or len(data) >= CHARACTERS // 4)


def _inflates(data: bytes) -> bool:
    """To its checksum, or for longer than chance allows."""
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        stream.decompress(data, 1_000_000)
    except zlib.error:
        return False
    # A stored block takes any bytes, but its length is written twice.
    return stream.eof or len(data) >= CHARACTERS // 4


_FORMATS = {
    "Active Record encryption": _Format(
        "encrypted",
        (b'{"p":', b'{"h":'),
        _pattern(rb'\{"p": ?"[\w+/=]{1000}|(?=.*"p": ?").*"h": ?\{[^}]*"iv": ?"[\w+/=]{16}'),
    ),
    "Laravel": _Format("encrypted", (b'{"iv":"',), _pattern(rb'\{"iv":"[\w+/=\\]{16,}","value":"')),
    "Fernet": _Format("encrypted", (b"\x80\0\0\0\0",), _is_fernet),
    "OpenPGP": _Format(
        "encrypted",
        (b"\xc3\x0d\x04", b"\x8c\x0d\x04", b"\xc1\xc0\x4c\x03", b"\xc1\xc1\x4c\x03"),
        _pattern(
            rb".\x0d\x04[\x02-\x0d]\x03[\x01-\x0b].{9}\xd2|\xc1.\x4c\x03.{8}[\x01\x02\x10].{99}"
        ),
    ),
    # With a public key it is more often a message that the person can open.
    "armoured OpenPGP": _Format(
        "encrypted", (b"-----BEGIN PGP",), _pattern(rb"-----BEGIN PGP MESSAGE-----\s+ww0E")
    ),
    "OpenSSL": _Format("encrypted", (b"Salted__",), _pattern(rb".{24}")),
    "AWS KMS": _Format(
        "encrypted", (b"\1\2\2\0x", b"\1\1\2\0x"), _pattern(rb".{30,60}\x2a\x86\x48\x86\xf7")
    ),
    "Vault": _Format("encrypted", (b"vault:v",), _pattern(rb"vault:v\d+:[\w+/]{38}")),
    "CipherSweet": _Format(
        "encrypted", (b"nacl:", b"fips:", b"brng:"), _pattern(rb".{5}[\w-]{54}")
    ),
    "Prisma field encryption": _Format(
        "encrypted", (b"v1.aesgcm256.",), _pattern(rb".{13}[0-9a-f]{8}\.[\w-]{16}\.")
    ),
    "gzip": _Format("compressed", (b"\x1f\x8b\x08",), _inflates),
    "zlib": _Format("compressed", (b"x\x01", b"x\x5e", b"x\x9c", b"x\xda"), _inflates),
    "bzip2": _Format("compressed", (b"BZh",), _pattern(rb"BZh[1-9]1AY&SY")),
    "xz": _Format("compressed", (b"\xfd7zXZ\0",), bool),
    "Zstandard": _Format("compressed", (b"\x28\xb5\x2f\xfd",), lambda data: not data[4] & 0x18),
    "pickle": _Format(
        "serialised",
        (b"\x80\x02", b"\x80\x03", b"\x80\x04\x95", b"\x80\x05\x95"),
        _pattern(rb"..(?:\x95.{4}\0{4}|[}\]]q[\0\1][(XUK}]|X..\0\0|c[\w.]{3,}\n\w+\n)"),
    ),
    "Java": _Format("serialised", (b"\xac\xed\0\x05",), _pattern(rb".{4}[s-u]")),
    "Ruby's Marshal": _Format(
        "serialised",
        (b"\x04\x08{", b"\x04\x08[", b"\x04\x08I", b"\x04\x08o", b"\x04\x08C"),
        _pattern(rb".*:\x06E[TF]|.{3,6}:[\x08-\x30][A-Za-z_]{3}"),
    ),
    # As text it is legible, so only its encodings count.
    "PHP": _Format("serialised", (b"a:", b"O:"), _pattern(rb'a:\d+:\{[is]:\d|O:\d+:"[\w\\]+":\d')),
}
_LEGIBLE = _FORMATS["PHP"].starts


class Unreadable(NamedTuple):
    sort: Sort
    format: str

    def __str__(self) -> str:
        return f"{self.sort} by the application ({self.format})"


def unreadable(text: str) -> Unreadable | None:
    """`text` is a whole value or its first `CHARACTERS`. Bytes come as base64 or hexadecimal."""
    if len(text) < _SHORTEST or not text.startswith(BEGINNINGS):
        return None
    data = text[:CHARACTERS].encode(errors="replace")
    for layer, decoded in enumerate(_decodings(data)):
        for name, format_ in _FORMATS.items():
            is_legible = not layer and format_.starts is _LEGIBLE
            if decoded.startswith(format_.starts) and not is_legible and format_.fits(decoded):
                return Unreadable(format_.sort, name)
    return None


def _decodings(data: bytes) -> Iterator[bytes]:
    yield data
    for _ in range(_LAYERS):
        if digits := _HEX.fullmatch(data):
            data = bytes.fromhex(digits[1].decode())
        elif _BASE64.fullmatch(joined := data.replace(b"\r", b"").replace(b"\n", b"")):
            letters = joined.rstrip(b"=")
            data = b64decode(letters[: len(letters) - (len(letters) % 4 == 1)] + b"==", b"-_")
        else:
            return
        yield data


def _encodings(start: bytes) -> Iterator[bytes]:
    """Of base64, only the letters that do not depend on what follows."""
    letters = b64encode(start)[: len(start) * 4 // 3]
    yield from (letters, letters.replace(b"+", b"-").replace(b"/", b"_"))
    yield from (start.hex().encode(), b"\\x" + start.hex().encode())


def _beginnings() -> tuple[str, ...]:
    starts = {start for format_ in _FORMATS.values() for start in format_.starts}
    once = {encoded for start in starts for encoded in _encodings(start)}
    twice = {encoded for start in once for encoded in _encodings(start)}
    texts = {start for start in starts - {*_LEGIBLE} if start.isascii()} | once | twice
    # Four letters are rare enough, and fewer alternatives are faster to look for.
    return tuple(sorted({text[:4].decode() for text in texts if text.decode().isprintable()}))


# Every value that `unreadable` recognises starts with one of these.
BEGINNINGS = _beginnings()
