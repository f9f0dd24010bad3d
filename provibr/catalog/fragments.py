"""The SQL that a catalog holds: finding `:subject` in it, and binding the subject's key there."""

import re
from collections.abc import Iterator, Mapping

from provibr.catalog.names import quote

_TOKEN = re.compile(
    r"""
      --[^\n\r]*
    | [eE]'(?:[^'\\]|\\.|'')*'
    | '[^']*'
    | "[^"]*"
    | (?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)
    | :: | :subject(?![\w$]) | /\* | \w[\w$]* | \$\d+ | .
    """,
    re.VERBOSE | re.DOTALL,
)
# The same, with everything between two places of note as one: a section's query is long.
_OF_NOTE = r":subject(?![\w$]) | /\*"
_STRETCH = re.compile(rf"{_OF_NOTE} | (?: (?!{_OF_NOTE}) (?:{_TOKEN.pattern}) )+", _TOKEN.flags)
_LITERAL = r"null|true|false|-?[\d.]+|e?(?:'[^']*')+"
_TYPE = r"""[\w."]+(?:\([\d,]+\))?\w*(?:\[\])*"""
_CONSTANT = re.compile(rf"\(*(?:(?:{_LITERAL})\)*(?:::{_TYPE})*|cast\((?:{_LITERAL})as{_TYPE})\)*")
_COMMENT_EDGE = re.compile(r"/\*|\*/")


def tokens(fragment: str, pattern: re.Pattern[str] = _TOKEN) -> Iterator[str]:
    """Cuts SQL so that each string, quoted name and comment is one token."""
    start = 0
    while match := pattern.match(fragment, start):
        end = _end_of_comment(fragment, start) if match[0] == "/*" else match.end()
        yield fragment[start:end]
        start = end


def names_in(fragment: str) -> set[str]:
    """Each token as a quoted name, to look a column up in."""
    return {word if word.startswith('"') else quote(word.lower()) for word in tokens(fragment)}


def uncommented(fragment: str) -> list[str]:
    """The tokens, with a space for each comment."""
    return [" " if token.startswith(("--", "/*")) else token for token in tokens(fragment)]


def _end_of_comment(fragment: str, start: int) -> int:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(fragment, start):
        depth += 1 if edge[0] == "/*" else -1
        if depth == 0:
            return edge.end()
    raise ValueError("a /* comment is not closed")


def check_expression(fragment: str) -> str:
    """Refuses SQL that could reach outside the parentheses that it is put in."""
    depth = 0
    for token in tokens(fragment):
        depth += (token == "(") - (token == ")")
        if depth < 0:
            break
        if token in ("'", '"'):
            raise ValueError(f"a {token} quote is not closed")
        if token == ";":
            raise ValueError("write one SQL expression, with no semicolon")
        if re.fullmatch(r"\$\d*", token):
            raise ValueError(f"{token} has no meaning here. The only parameter is :subject")
    if depth:
        raise ValueError("the parentheses do not match")
    if not fragment.strip():
        raise ValueError("write an SQL expression here")
    return fragment


def is_constant(fragment: str) -> bool:
    """Whether it is one literal, such as NULL::text or '***'."""
    words = [token for token in uncommented(fragment) if not token.isspace()]
    return bool(_CONSTANT.fullmatch("".join(words).lower()))


def enclose(fragment: str) -> str:
    # The line break ends a trailing -- comment.
    return f"({fragment}\n)"


def cast_subjects(fragment: str, types: Mapping[int, str]) -> str:
    """`types` has the type for some of the fragment's `:subject`, counting from 1."""
    parts = list(tokens(fragment))
    places = [place for place, token in enumerate(parts) if token == ":subject"]
    for number, name in types.items():
        parts[places[number - 1]] = f"(:subject::{name})"
    return "".join(parts)
