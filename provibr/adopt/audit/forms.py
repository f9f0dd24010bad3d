"""Recognises secrets, e-mail addresses and phone numbers by their form."""

import re
from itertools import pairwise

from provibr.formats.addresses import as_key

SECRET_NAME = r"(?:token|secret|passw(?:or)?d|api[_-]?key|private[_-]?key)"
_OPENS = r"reset|confirm|verif|activat|unsubscribe|magic|invit|recover"
_SECRETS = {
    "a private key": r"-----BEGIN [A-Z ]*PRIVATE KEY|\bAGE-SECRET-KEY-1",
    "a password hash": (
        r"\$2[abxy]?\$\d\d\$[./\w]{53}|\$(?:argon2(?:id|i|d)|scrypt|pbkdf2[\w-]*)\$\S{20}"
        r"|\$[156y]\$[./\w=$]{24}|\$[PHS]\$[./\w]{31}|\{S?SHA\d*\}\S{20}"
        r"|\b(?:pbkdf2|scrypt|SCRAM-SHA-256)[\w:]{0,30}\$\S{20}"
    ),
    "a link that carries a secret": (
        r"://[^\s/:@\"]{0,100}:(?![*•]+@)[^\s/@\"]{3,200}@"
        rf"|(?i:[?&#;](?:[\w-]{{0,30}}(?:{SECRET_NAME}|signature)|sig)=)[\w.%~+/-]{{16}}"
        r"|(?i:[?&#;](?:key|code)=)(?=[\w-]{0,100}\d)(?=[\w-]{0,100}[a-z])[\w-]{20}"
        r"|hooks\.slack\.com/services/\w+/\w+/\w{16}|/api/webhooks/\d+/[\w-]{30}"
        # After such a word, a long part of the path that mixes letters and digits, unlike a slug.
        rf"|://[^\s\"]{{0,200}}?(?i:{_OPENS})[\w-]{{0,20}}/(?:[\w-]{{1,20}}/){{0,2}}"
        r"(?=[\w:.-]{0,100}(?:[A-Za-z]\d+[A-Za-z]|\d[A-Za-z]+\d))[\w:-]{16}"
        # Where the word is a whole part of the path, a capital or a digit is enough.
        rf"|://[^\s\"]{{0,200}}?/(?i:(?:password[_-])?(?:{_OPENS})[ey]?(?:[_-]password)?)/"
        r"(?:[\w-]{1,20}/){0,2}(?=[\w:.-]{0,100}[A-Z\d])[\w:-]{16}"
    ),
    "a token": (
        r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8}|\b(?:[sr]k_(?:live|test)|whsec|gh[pousr])_\w{16}"
        r"|\bgithub_pat_\w{20}|\b(?:glpat|xox[abprs])-[\w-]{16}|\bAIza[\w-]{35}"
        r"|\b(?:npm|shp(?:at|ca|ss)|hf)_[A-Za-z0-9]{30}|\bSG\.[\w-]{16,}\.[\w-]{16}"
        r"|\bya29\.[\w-]{20}|\bA[KS]IA[A-Z0-9]{16}\b|\bBearer [\w.~+/-]{20}"
    ),
}
_PATTERNS = {form: re.compile(pattern) for form, pattern in _SECRETS.items()}
# A word of its own, and no part of a link. With a prefix such as cus_ it is an identifier.
_WORD = re.compile(r'(?<![^\s"])(?![a-z]{2,5}_)([\w+/-]{32,128})=*(?=[.,]?(?:[\s"]|$))', re.ASCII)
_TOKEN = re.compile(r"(?!\d{4}-\d\d-\d\d|.*\.[a-z]{2,4}$)[\w.~+/-]{10,}=*", re.ASCII)
# These scripts put no space around an address.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uac00-\ud7af]")

# With the accents that stand apart from their letters.
_LETTER = r"\w\u0300-\u036f"
_EMAIL = re.compile(
    rf"(?<![{_LETTER}.%+-])\w[{_LETTER}.%+'-]{{0,63}}@[{_LETTER}-]+(?:\.[{_LETTER}-]+)+"
)
# Dots are taken only after a 0 or a +, or else an IP address would pass for a number.
_PHONE = re.compile(
    r"(?<![\w.+-])(?:[+(]{0,2}\d(?:[ ()-]{0,2}\d){8,14}|(?:0|\+\d)\d(?:\.?\d){7,13})"
    r"(?![\w@]|[.-]\w)"
)
_ESCAPE = re.compile(r"\\[nrt]")
# The same number is written with and without its country's code.
_PHONE_DIGITS = 9


def secret_form(text: str) -> str | None:
    if len(text) < 12:
        return None
    text = _ESCAPE.sub(" ", text)
    for form, pattern in _PATTERNS.items():
        if pattern.search(text):
            return form
    return "a token" if any(map(_is_random, _WORD.findall(text))) else None


def _is_random(word: str) -> bool:
    """Hexadecimal does not count: most of it is checksums and UUIDs."""
    sorts = [(c.islower(), c.isupper(), c.isdigit()) for c in word if c.isalnum()]
    changes = sum(a != b for a, b in pairwise(sorts))
    return len(set(sorts)) == 3 and changes > 0.45 * len(word)


def is_token(word: str) -> bool:
    """Whether a word that has some reason to be a secret is no mere name, date or number."""
    if not _TOKEN.fullmatch(word):
        return False
    changes = len(re.findall(r"(?=[a-z][A-Z\d]|[A-Z]\d|\d[A-Za-z])", word))
    return changes >= 3 or (changes > 0 and len(word) >= 16 and sum(map(str.isdigit, word)) >= 6)


def contacts_in(text: str) -> set[str]:
    """The addresses and numbers in the text, each in one spelling."""
    text = _UNSPACED.sub(" ", _ESCAPE.sub(" ", text)).replace("%40", "@")
    found = {*map(as_key, _EMAIL.findall(text))} if "@" in text else set()
    return found | {re.sub(r"\D", "", number)[-_PHONE_DIGITS:] for number in _PHONE.findall(text)}


def is_contact(text: str) -> bool:
    """Bare digits are more often a customer's number than a phone's."""
    text = text.strip()
    if _EMAIL.fullmatch(text):
        return True
    is_dialled = text[:1] in "+(0" or (not text.isdigit() and sum(map(str.isdigit, text)) >= 10)
    return is_dialled and bool(_PHONE.fullmatch(text))
