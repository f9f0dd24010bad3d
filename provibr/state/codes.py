"""The eight-digit code that proves an address. The worker makes it, and web checks it."""

import hashlib
import secrets
import unicodedata

DIGITS = 8


def new_code() -> str:
    return f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"


def code_hash(code: str, salt: bytes) -> bytes:
    """A slow hash: with a fast one, a reader of the table could try every code in time."""
    return hashlib.scrypt(code.encode(), salt=salt, n=2**14, r=8, p=1, dklen=32)


def typed_code(text: str) -> str | None:
    """Its digits, in whatever script and with whatever between or around them."""
    digits = "".join(str(unicodedata.decimal(c)) for c in text if c.isdecimal())
    return digits if len(digits) == DIGITS else None
