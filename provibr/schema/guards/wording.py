"""Finds, in a statement's text, what a node of its query tree was written as."""

import re

from provibr.catalog.fragments import uncommented
from provibr.schema.guards.tree import Node

_NAME = r'(?:"[^"]*")+|[\w$]+'
_BOUND_SUBJECT = re.compile(r"\(\$\d+(?:::[^)]*)?\)")


def _from(sql: str, location: int) -> str:
    return sql.encode()[location:].decode(errors="ignore")


def written_name(sql: str, variable: Node) -> str:
    """Such as `email` or `users.email`."""
    found = re.match(rf"(?:{_NAME})(?:\s*\.\s*(?:{_NAME}|\*))*", _from(sql, variable.location))
    return found[0] if found else "*"


def is_bare(sql: str, variable: Node) -> bool:
    is_whole_row = variable.number("varattno") == 0
    return not is_whole_row and bool(re.fullmatch(_NAME, written_name(sql, variable)))


def written_branch(sql: str, branch: Node) -> str:
    """The text of one side of an AND or an OR. Postgres records only where each node starts."""
    locations = [node.location for node in branch.walk() if node.location >= 0] or [0]
    start = min(locations) - _from(sql, min(locations)).startswith("$")
    last_node = len(_from(sql, start)) - len(_from(sql, max(locations)))
    text, depth = "", 0
    for token in uncommented(_from(sql, start)):
        if len(text) > last_node and depth <= 0 and token.lower() in ("and", "or", ")"):
            break
        depth += (token == "(") - (token == ")")
        text += token
    return _BOUND_SUBJECT.sub(":subject", text).strip()
