"""TOML as the draft writes it. "# " starts a suggestion, and "##" a remark."""

import json
import re
import textwrap
from collections.abc import Iterable


def string(text: str) -> str:
    if re.search(r'["\\]', text) and "'" not in text and text.isprintable():
        return f"'{text}'"
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)


def key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else string(text)


def remark(text: str) -> str:
    # A line break in a name would otherwise end the comment and start live TOML.
    return "## " + "".join(c if c.isprintable() else " " for c in text)


def suggested(lines: Iterable[str]) -> list[str]:
    return [line if line.startswith("##") else f"# {line}" for line in lines]


def remarks(text: str) -> list[str]:
    return [remark(line) for line in textwrap.wrap(text, 97, break_long_words=False)]


def array(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(string, texts))}]"


def paragraphs(blocks: Iterable[list[str]]) -> str:
    return "".join("\n" + "\n".join(block) + "\n" for block in blocks if block)
