"""Reads members' names in the ways that zip programs write them."""

import re
from collections.abc import Iterable
from unicodedata import normalize

# Without the UTF-8 flag, macOS and Linux write UTF-8, and Windows the code page of its region.
ENCODINGS = (
    *("utf-8", "cp437", "cp850", "cp852", "cp857", "cp737", "cp775", "cp862", "cp866"),
    *("cp720", "cp874", "cp1252", "cp1251", "cp932", "gbk", "cp949", "cp950"),
)


def composed(name: str) -> str:
    """macOS may write a letter and its accent apart."""
    return normalize("NFC", name)


def with_slashes(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./")


def decoded(raw: bytes, encoding: str) -> str:
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError:
        return raw.decode("cp437")


def stands_for(raw: bytes, name: str) -> bool:
    """Whether `raw` is `name` in a code page, with a stand-in for each letter that it lacks."""
    return any(
        len(text) == len(name)
        and all(a == b or (a in "_?" and not b.isascii()) for a, b in zip(text, name, strict=True))
        for text in (decoded(raw, encoding) for encoding in ENCODINGS)
    )


def likeliest_encoding(raw_names: list[bytes], known_text: Iterable[str]) -> str:
    """The one in which most steps of these names are known. One program wrote them all."""
    known = {step for text in known_text for step in _steps(text)}
    return max(
        ENCODINGS,
        key=lambda encoding: sum(
            step in known for raw in raw_names for step in _steps(decoded(raw, encoding))
        ),
    )


def _steps(text: str) -> list[str]:
    return [step for step in re.split(r"[/\\\n]", composed(text)) if not step.isascii()]
