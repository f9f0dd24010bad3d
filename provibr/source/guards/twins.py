"""Finds comparisons that can take two different keys for the same."""

from collections.abc import Iterator

from provibr.db import Connection, query
from provibr.source.guards.fault import Fault
from provibr.source.guards.scopes import is_subject
from provibr.source.guards.tree import Node
from provibr.source.keys import is_text_key

_PATTERNS = {"~~": "LIKE", "~~*": "ILIKE", "~": "~", "~*": "~*"}


class Twins:
    def __init__(self, connection: Connection) -> None:
        self._named: dict[tuple[str, str], str] = {
            (row["sort"], str(row["oid"])): row["name"]
            for row in connection.execute(query("source_loose_comparisons"))
        }

    def of(self, tree: Node, key_type: str, *, is_address: bool) -> Iterator[Fault]:
        if not is_text_key(key_type):
            return
        collations = {self._named.get(("collation", n.word("inputcollid"))) for n in tree.walk()}
        for name in sorted(filter(None, collations)):
            # An address is meant to be compared without regard to case.
            if not (is_address or key_type.endswith(f" COLLATE {name}")):
                message = (
                    f"It compares in collation {name}, in which two subjects can have the same "
                    'key. Add COLLATE "C" to the column.'
                )
                yield Fault(
                    "loose_collation", message, twin_test=f"= :subject::text COLLATE {name}"
                )
        for node in tree.walk():
            operator = _PATTERNS.get(self._named.get(("operator", node.word("opno")), ""))
            if operator and any(map(self._has_raw_subject, node.nodes("args")[1:])):
                message = (
                    f"With {operator}, a character such as _ or . in :subject is a wildcard and "
                    "matches other people's keys. Use =, starts_with() or strpos()."
                )
                # Anyone can choose an address, and there is no table of them to look for twins in.
                failure = "catalog" if is_address else None
                yield Fault("subject_as_pattern", message, failure, f"{operator} :subject::text")

    def _has_raw_subject(self, node: Node) -> bool:
        """Whoever passes the key through replace() has thought of escaping it."""
        if node.tag == "SUBLINK" or ("function", node.word("funcid")) in self._named:
            return False
        return is_subject(node) or any(map(self._has_raw_subject, node.children()))
