"""What can be read from the text that support pastes out of a ticket."""

import base64
import re
import unicodedata
from urllib.parse import unquote
from uuid import UUID

from provibr.web.pages import Problem

MAX_CHARACTERS = 500
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_SLASH = "(?:/|%(?:25)*2F)"
_NOT_IN_ADDRESS = r"""\s<>()\[\]{},;:"“”«»|"""
_APOSTROPHES = "['`´ʻʼ‘’]"
# They stand before a name or a reference in a letter, and in no account.
_TITLES = re.compile(
    r"mrs?|ms|mx|miss|dr|prof|sir|herrn?|frau|sig|sigg|ra|na|signor[ae]?|dott|ssa|avv|ing"
    r"|mme|mlle|madame|monsieur|sra?|srta|señora?|пані?|ref",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise Problem(400, "search_too_long", limit=MAX_CHARACTERS)
    # Mail and chat programs slip invisible characters into what is copied from them.
    return "".join(c for c in " ".join(text.split()) if c.isprintable()).strip()


def without_token(text: str) -> str:
    """A link of ours becomes its export's id, even if a mail scanner has wrapped it."""
    # Some scanners write -2F for %2F, and _ for a slash.
    for wrapped in (text, re.sub("-(2[5DF]|3A|5F)", r"%\1", text)):
        link = "".join(c for c in wrapped if c.isprintable() and c != " ").replace("%2D", "-")
        while (unwrapped := unquote(link)) != link:
            link = unwrapped
        if found := re.search(rf"exports[/_]({_UUID})|({_UUID})[/_]download", link, re.IGNORECASE):
            return found[1] or found[2]
    # With no whole id, it finds nothing. Its token must still go.
    return tokens_cut(text)


def tokens_cut(text: str) -> str:
    return re.sub(rf"(?i)({_SLASH}download){_SLASH}[\w%-]+", r"\1", text)


def id_range(text: str) -> tuple[UUID, UUID] | None:
    """The ids that the text names: one whole, or all that begin with six or more digits."""
    if found := re.search(_UUID, text, re.IGNORECASE):
        return UUID(found[0]), UUID(found[0])
    digits = re.sub(r"^(export|#)|[\s\"'`.…-]", "", text.lower())
    if re.fullmatch("[0-9a-f]{6,32}", digits):
        return UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f"))
    return None


def checksum(text: str) -> str | None:
    """A SHA-256, or its start, in lower-case hex, from any of the ways that tools print one."""
    if found := re.search(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])", text, re.IGNORECASE):
        return found[0].lower()
    digits = re.sub(r"^(sha-?256|0x)|[\s:=\"'`.…-]", "", text.lower())
    if re.fullmatch("[0-9a-f]{8,64}", digits):
        return digits
    if found := re.search(r"([A-Za-z0-9+/]{43})=?:?$", text):
        return base64.b64decode(found[1] + "=").hex()
    return None


def checksum_beside(text: str) -> str | None:
    """A checksum that was pasted with something else, such as its file's name."""
    # An id is hexadecimal too.
    rest = re.sub(_UUID, " ", text, flags=re.IGNORECASE)
    if found := re.search(r"(?<![\w@./-])[0-9a-f]{12,128}(?![\w@/-])", rest, re.IGNORECASE):
        return found[0].lower() if rest != text or len(found[0]) == 64 else None
    if found := re.search(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{43}=", rest):
        return checksum(found[0])
    # As certutil prints it.
    found = re.search(r"(?:\b[0-9a-f]{2}[ :]){31}[0-9a-f]{2}\b", rest, re.IGNORECASE)
    return checksum(found[0]) if found else None


def case_number(text: str) -> int | None:
    """Bare, or as a page or a notice gives it in any language."""
    sign = r"(?:[^\W\d]+[ .:]*){0,2}?(?:[#№]|\bn(?:[or]|\.?[°º])?)"
    word = "case|caso|pratica|dossier|fall|vorgang|expediente|справа|звернення"
    found = re.fullmatch(rf"(?i)(?:{sign}|{word})?[ .:]*([0-9]{{1,15}})\.?", text)
    return int(found[1]) if found else None


def domain(text: str) -> str | None:
    found = re.fullmatch(r"\*?@?((?:[\w-]+\.)+[^\W\d_][\w-]*)\.?", text)
    return found[1] if found else None


def addresses(text: str) -> list[str]:
    """Whatever stands around them: a name, brackets, quotes or the end of a sentence."""
    found = re.findall(f"[^{_NOT_IN_ADDRESS}]+@[^{_NOT_IN_ADDRESS}?]+", text)
    return [address.strip("'‘’`*.!") for address in found]


def name_query(text: str) -> str | None:
    """For words_query: every word, in any order. Three letters are enough for a word's start."""
    if "@" in text or not any(character.isalpha() for character in text):
        return None
    words = _words(text)
    initials = [word for word in words if len(word) == 1 and word.isupper()]
    names = [word for word in words if word not in initials and not _TITLES.fullmatch(word)]
    return _query(names if any(name.isalpha() for name in names) else words)


def reference_query(text: str) -> str | None:
    """For what an agent wrote. Of "Your ref. AB/2026-14", only the part with digits counts."""
    numbered = " ".join(part for part in text.split() if any(c.isdigit() for c in part))
    if not numbered or "@" in text:
        return name_query(text)
    # A short number is a subject's or a case's.
    return _query(_words(numbered)) if len(numbered) >= 4 else None


def _words(text: str) -> list[str]:
    text = re.sub(_APOSTROPHES, "", unicodedata.normalize("NFKC", text.replace("´", "")))
    # What joins letters outside ASCII is left to Postgres, which splits a stored name the same way.
    return re.findall(r"[^\W_]+(?:[^\w\s\x00-\x7f]+[^\W_]+)*", text)


def _query(words: list[str]) -> str:
    def term(word: str) -> str:
        start = ":*" if len(word) >= 3 and word.isalpha() else ""
        # A database in the C locale does not fold the case of letters outside ASCII.
        cases = dict.fromkeys((word, word.lower(), word.capitalize(), word.upper()))
        return "(" + " | ".join(f"'{case}'{start}" for case in cases) + ")"

    return " & ".join(map(term, words))
