"""Reads an allowed_signers file: the keys that the person who verifies has chosen to trust."""

import base64
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from fnmatch import fnmatchcase

from provibr.errors import ProvibrError
from provibr.proof.flaws import printable
from provibr.proof.signature import KEY_TYPE, PRINCIPAL

_WORD = r'(?:[^\s"]|"[^"]*")+'
_KEY = r"(?P<type>(?:ssh|ecdsa|sk)-\S+)\s+(?P<key>AAAA\S+)(?:\s.*)?"
_LINE = re.compile(rf"(?P<principals>{_WORD})\s+(?:(?P<options>{_WORD})\s+)??{_KEY}")
_OPTION = re.compile(r'cert-authority|(namespaces|valid-after|valid-before)="([^"]*)"', re.I)
_ED25519_BLOB_BYTES = 51
_REMEDY = (
    "Save the sender's /allowed_signers page, or the output of `provibr signers`, as UTF-8 text."
)


@dataclass(frozen=True)
class AllowedSigner:
    public_key: str
    principals: str
    namespaces: str = "*"
    is_authority: bool = False
    times: dict[str, datetime] = field(default_factory=dict)

    def objection(self, namespace: str) -> str | None:
        # Like ssh-keygen, go by the clock: whoever holds a key can put any date in an archive.
        now = datetime.now(UTC)
        if self.is_authority:
            return "is listed only as a certificate authority"
        if not _matches(PRINCIPAL, self.principals):
            return f"is not listed for the principal {PRINCIPAL}"
        if not _matches(namespace, self.namespaces):
            return f"is not listed for the namespace {namespace}"
        if now < (start := self.times.get("valid-after", now)):
            return f"is not valid until {start:%Y-%m-%d %H:%M:%S %Z}"
        if now > (end := self.times.get("valid-before", now)):
            return f"expired on {end:%Y-%m-%d %H:%M:%S %Z}"
        return None


def objection_to(public_key: str, namespace: str, signers: list[AllowedSigner]) -> str | None:
    """Why the key is not trusted for this purpose, or None if it is."""
    objections = [
        signer.objection(namespace) for signer in signers if signer.public_key == public_key
    ]
    if not objections:
        return "is not in the signers file"
    return objections[0] if all(objections) else None


def parse_signers(content: bytes, file_name: str) -> list[AllowedSigner]:
    text = content.decode("utf-8-sig", errors="replace")
    signers = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                signers.append(_parse_line(line.strip()))
            except ValueError as error:
                raise ProvibrError(printable(f"{file_name}, line {number}: {error}")) from None
    if not signers:
        raise ProvibrError(f"{printable(file_name)} lists no key. {_REMEDY}")
    return signers


def _parse_line(line: str) -> AllowedSigner:
    if re.fullmatch(_KEY, line):
        raise ValueError(f'this is a bare public key. Put "{PRINCIPAL} " in front of it.')
    if not (match := _LINE.fullmatch(line)):
        raise ValueError(f'expected "{PRINCIPAL} {KEY_TYPE} AAAA...". {_REMEDY}')
    if match["type"] == KEY_TYPE and not _is_whole_key(match["key"]):
        raise ValueError(f"the key is cut short or damaged. {_REMEDY}")
    options: dict[str, str] = {}
    for option in re.findall(r'(?:[^,"]|"[^"]*")+', match["options"] or ""):
        known = _OPTION.fullmatch(option)
        name = option.partition("=")[0].lower()
        if not known or name in options:
            raise ValueError(
                f"the option {option} is unknown, repeated or lacks its quotes. The options are "
                'namespaces="...", valid-after="...", valid-before="..." and cert-authority.'
            )
        options[name] = known[2]
    return AllowedSigner(
        public_key=f"{match['type']} {match['key']}",
        principals=match["principals"].replace('"', ""),
        namespaces=options.get("namespaces", "*"),
        is_authority="cert-authority" in options,
        times={name: _time(value) for name, value in options.items() if name.startswith("valid-")},
    )


def _is_whole_key(encoded: str) -> bool:
    try:
        return len(base64.b64decode(encoded, validate=True)) == _ED25519_BLOB_BYTES
    except ValueError:
        return False


def _time(value: str) -> datetime:
    try:
        if match := re.fullmatch(r"(\d{8})(\d{4}|\d{6})?(Z|UTC)?", value, re.I):
            moment = datetime.fromisoformat(f"{match[1]}T{match[2] or '0000'}")
            return moment.replace(tzinfo=UTC) if match[3] else moment.astimezone()
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{value} is not a time. Write YYYYMMDD or YYYYMMDDHHMM[SS], and Z for UTC.")


def _matches(word: str, patterns: str) -> bool:
    """OpenSSH's pattern lists: `*` and `?` are wild, and a match that starts with `!` vetoes."""
    matching = [
        pattern
        for pattern in patterns.split(",")
        if fnmatchcase(word, pattern.removeprefix("!").replace("[", "[[]"))
    ]
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)
