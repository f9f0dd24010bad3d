"""Undoes the encodings behind which a log or a link may hold a secret."""

import html
import re
from base64 import b64decode
from collections.abc import Iterator
from urllib.parse import unquote

_MOST_LAYERS = 3
# A run of backslashes is one escape, so JSON in JSON needs no second pass.
_ESCAPE = re.compile(r"\\+(u[0-9a-fA-F]{4}|.?)", re.DOTALL)
_SPACES = {"n": "\n", "r": "\r", "t": "\t"}
_SOFT_BREAK = re.compile(r"(?<=[^\r\n]{60})=\r?\n")
# Mail and YAML break base64 into lines.
_BASE64 = re.compile(r"(?:[\w+/-]{60,76}\r?\n *)+[\w+/-]*|[\w+/-]{16,}", re.ASCII)
_LEGIBLE = re.compile(r"[^\x00-\x08\x0e-\x1f\ufffd]{12,}")


def unescaped(text: str) -> str:
    """Without the escapes of JSON and its like, of URLs, of HTML and of quoted-printable mail."""
    for _ in range(_MOST_LAYERS):
        plain = _SOFT_BREAK.sub("", _ESCAPE.sub(_character, text)).replace("=3D", "=")
        if (plain := unquote(html.unescape(plain))) == text:
            break
        text = plain
    return text


def _character(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _SPACES.get(code, code)


def readings(text: str, layers: int = _MOST_LAYERS) -> Iterator[str]:
    """The text, the same unescaped, and whatever its base64 spells."""
    yield text
    if (plain := unescaped(text)) != text:
        yield plain
    if layers and (inner := "\n".join(_decoded(plain))):
        yield from readings(inner, layers - 1)


def _decoded(text: str) -> Iterator[str]:
    for run in _BASE64.findall(text):
        if not (run.islower() or run.isupper()):
            run = "".join(run.split()).replace("-", "+").replace("_", "/")
            # It may start anywhere, since a path's letters and slashes are base64 too.
            for start in range(4):
                data = b64decode(run[start:] + "A" * ((start - len(run)) % 4))
                yield from _LEGIBLE.findall(data.decode(errors="replace"))
