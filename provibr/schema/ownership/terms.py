"""The plain forms of a condition. Any other SQL is opaque: it proves nothing, and gets tested."""

import re
from dataclasses import dataclass

from provibr.catalog.fragments import uncommented

_OPENS, _CLOSES = ("(", "[", "case"), (")", "]", "end")
_NAME = re.compile(r'[^\W\d][\w$]*|"[^"]*"')
_FOLDS = ("lower", "trim", "btrim")
# After WHERE, these would make a subquery give other rows than those that it matches.
_CLAUSES = {"union", "intersect", "except", "group", "having", "order", "limit", "offset", "fetch"}

Tokens = list[str]


@dataclass(frozen=True)
class Either:
    parts: list["Term"]


@dataclass(frozen=True)
class Both:
    parts: list["Term"]


@dataclass(frozen=True)
class IsSubject:
    """`column = :subject`, also with a cast or in lower case, and `:subject = ANY (column)`."""

    column: str


@dataclass(frozen=True)
class IsNull:
    column: str


@dataclass(frozen=True)
class Among:
    """`column IN (SELECT key FROM table WHERE …)`."""

    column: str
    table: tuple[str, ...]
    key: str
    where: "Term"


Term = Either | Both | IsSubject | IsNull | Among | None


def names_in(sql: str) -> set[str]:
    return {_unquoted(token) for token in _tokens(sql) if _NAME.fullmatch(token)}


def branches(sql: str) -> list[tuple[str, Term]]:
    """Each side of the outermost OR, with its SQL."""
    written = uncommented(sql)
    return [
        (text, _term(_tokens(text))) for part in _split(written, "or") for text in ["".join(part)]
    ]


def _tokens(sql: str) -> Tokens:
    found = [token for token in uncommented(sql) if not token.isspace()]
    return [token if token[-1] in "'\"" else token.lower() for token in found]


def _unquoted(token: str) -> str:
    return token.strip('"')


def _split(tokens: Tokens, word: str) -> list[Tokens]:
    """At `word`, where it is inside no brackets and no CASE."""
    parts: list[Tokens] = [[]]
    depth, is_between = 0, False
    for token in tokens:
        depth += (token.lower() in _OPENS) - (token.lower() in _CLOSES)
        if depth or token.lower() != word:
            parts[-1].append(token)
            is_between |= not depth and token == "between"
        elif is_between and word == "and":
            parts[-1].append(token)
            is_between = False
        else:
            parts.append([])
    return parts


def _inside(tokens: Tokens, *before: str) -> Tokens | None:
    """What is in the brackets, if the tokens are `before` and then one pair of them."""
    start, depth = len(before), 0
    if tokens[: start + 1] != [*before, "("]:
        return None
    for place in range(start, len(tokens)):
        depth += (tokens[place] == "(") - (tokens[place] == ")")
        if not depth:
            return tokens[start + 1 : -1] if place == len(tokens) - 1 else None
    return None


def _term(tokens: Tokens) -> Term:
    if inner := _inside(tokens):
        return None if inner[0] in ("select", "with") else _term(inner)
    for word, joined in (("or", Either), ("and", Both)):
        if len(parts := _split(tokens, word)) > 1:
            return joined([_term(part) for part in parts])
    if tokens[-2:] == ["is", "null"] and (column := _column(tokens[:-2])):
        return IsNull(column)
    if len(sides := _split(tokens, "=")) == 2:
        return _equality(*sides) or _equality(*reversed(sides))
    if len(sides := _split(tokens, "in")) == 2 and (inner := _inside(sides[1])):
        if inner[0] == "select":
            return _among(sides[0], inner)
        return Either([_term([*sides[0], "=", *each]) for each in _split(inner, ",")])
    return None


def _equality(left: Tokens, right: Tokens) -> Term:
    if _bare(left) == [":subject"]:
        column = _column(_inside(right, "any") or right)
        return IsSubject(column) if column else None
    listed = _inside(right, "any")
    return _among(left, _inside(listed or [], "array") or listed or _inside(right) or [])


def _among(left: Tokens, select: Tokens) -> Term:
    around_from = _split(select[1:], "from") if select[:1] == ["select"] else []
    if len(around_from) != 2 or len(around_where := _split(around_from[1], "where")) != 2:
        return None
    source, where = around_where
    if any(len(_split(where, word)) > 1 for word in _CLAUSES & {*where}):
        return None
    length = 3 if source[1:2] == ["."] else 1
    table, alias = source[:length:2], [word for word in source[length:] if word != "as"]
    column, key = _column(left), _column(around_from[0])
    if column and key and len(alias) <= 1 and all(map(_NAME.fullmatch, table + alias)):
        return Among(column, tuple(map(_unquoted, table)), key, _term(where))
    return None


def _bare(tokens: Tokens) -> Tokens:
    """Without what turns no key into another subject's, or what the guards test for that."""
    if tokens[-2:-1] == ["::"]:
        return _bare(tokens[:-2])
    if inner := _inside(tokens, "cast"):
        value, *types = _split(inner, "as")
        return _bare(value) if [*map(len, types)] == [1] else tokens
    for before in ((), *((fold,) for fold in _FOLDS)):
        if inner := _inside(tokens, *before):
            return _bare(inner)
    return tokens


def _column(tokens: Tokens) -> str | None:
    tokens = _bare(tokens)
    is_name = all(map(_NAME.fullmatch, tokens[::2])) and {*tokens[1::2]} <= {"."}
    return _unquoted(tokens[-1]) if len(tokens) % 2 and is_name else None
