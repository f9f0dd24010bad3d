"""E-mail addresses: the one spelling that stands for a person, and the one that mail is sent to."""

import re
import unicodedata

import idna

# The `sub` of someone who has proved an address starts with this. No host may use it.
REQUESTER_PREFIX = "provibr:address:"

# With the prefix, it fits a `sub`. No real address comes near.
_LONGEST = 255 - len(REQUESTER_PREFIX)
_IN_BRACKETS = re.compile(r"[^<>@]*<([^<>]*)>")
_ADDRESS = re.compile(r'[^\s@<>()\[\]\\,;:"]{1,64}@(?:[^\s@<>()\[\]\\,;:".]+\.)+[^\W\d_][\w-]*')


def as_key(address: str) -> str:
    """As the SQL function provibr.address_key. It is stored, so it must stay as it is."""
    return unicodedata.normalize("NFC", address.strip().lower())


def typed_address(text: str) -> str | None:
    """The key of the one address that someone typed or pasted. None if there is not exactly one."""
    # Phones and mail programs add full-width forms and invisible marks.
    text = unicodedata.normalize("NFKC", text[: 4 * _LONGEST])
    text = "".join(c for c in text if unicodedata.category(c) != "Cf").strip()
    if bracketed := _IN_BRACKETS.fullmatch(text):
        text = bracketed[1]
    address = as_key(text).removeprefix("mailto:").rstrip(".,;")
    if not (is_literal(address) and _ADDRESS.fullmatch(address)):
        return None
    try:
        return address if len(with_ascii_domain(address).encode()) <= _LONGEST else None
    except idna.IDNAError:
        return None


def is_literal(address: str) -> bool:
    """A mail library would decode =?utf-8?q?bob?=@example.com, and send to another mailbox."""
    return address.isprintable() and "=?" not in address


def with_ascii_domain(address: str) -> str:
    """By IDNA 2008. Python's own codec is older, and turns straße into another domain, strasse."""
    local, _, domain = address.rpartition("@")
    return address if domain.isascii() else f"{local}@{idna.encode(domain, uts46=True).decode()}"


def domain_spellings(key: str) -> set[str]:
    """A browser sends bücher.example as xn--bcher-kva.example, and a host may store either."""
    local, _, domain = (plain := with_ascii_domain(key)).rpartition("@")
    try:
        return {key, plain, f"{local}@{idna.decode(domain)}"}
    except (idna.IDNAError, UnicodeError):
        return {key, plain}


def mailbox_of(address: str) -> str:
    """Many providers deliver a.b+anything@ to ab@, so a limit must count those as one."""
    local, _, domain = with_ascii_domain(address).rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"
