"""Finds comparisons with the key that do not follow the rules of the key or of the column."""

from collections.abc import Iterator
from dataclasses import dataclass

from provibr.catalog.subjects import AddressSubject, Kind
from provibr.db import Connection, query
from provibr.schema.findings import Finding
from provibr.schema.guards.scopes import is_subject
from provibr.schema.guards.tree import Node
from provibr.schema.keys import CASELESS_TEST, is_text_key

_PATTERNS = {"~~": "LIKE", "~~*": "ILIKE", "~": "~", "~*": "~*"}
_IMPLICIT = "2"
_TEXTS = ("25", "1042", "1043")
_NUMBERS = ("20", "21", "23", "700", "701", "1700")
_AS_NUMBER = r"CASE WHEN {0} ~ '^\s*[+-]?[0-9]+(\.[0-9]*)?\s*$' THEN {0}::numeric END"


@dataclass(frozen=True)
class Precaution:
    """What an export does about a comparison that can take two keys for one."""

    message: str
    # SQL on `key` and :subject. The export fails if it holds for another subject's key too.
    twin_test: str
    # The test uses a collation or a type that only the condition's database may have.
    is_test_local: bool = False
    # Which :subject of the condition, counting from 1, the export must cast, and to which type.
    cast: tuple[int, str] | None = None


Found = Finding | Precaution


class Twins:
    def __init__(self, connection: Connection, own_operators: dict[str, str]) -> None:
        """`own_operators` gives, by oid, the name of each type such as citext."""
        self._own_operators = own_operators
        self._named: dict[tuple[str, str], str] = {
            (row["sort"], str(row["oid"])): row["name"]
            for row in connection.execute(query("source_loose_comparisons"))
        }

    def of(self, tree: Node, subject: Kind, key_type: str) -> Iterator[Found]:
        if not is_text_key(key_type):
            return
        nodes = list(tree.walk())
        collations = {self._named.get(("collation", node.word("inputcollid"))) for node in nodes}
        for name in sorted(filter(None, collations)):
            # An address is meant to be compared without regard to case.
            if not isinstance(subject, AddressSubject) and not key_type.endswith(
                f" COLLATE {name}"
            ):
                message = (
                    f"It compares in collation {name}, in which two subjects can have the same "
                    'key. Add COLLATE "C" to the column.'
                )
                test = f"key = :subject::text COLLATE {name}"
                yield from _loose_key(message, test, is_test_local=True)
        for node in nodes:
            yield from self._as_pattern(node, subject)
            yield from self._as_text(node)
            yield from (
                self._as_stored(node) if isinstance(subject, AddressSubject) else self._folded(node)
            )
            is_cast = node.tag == "COERCEVIAIO" and is_subject(_unlabelled(node.nodes("arg")[0]))
            if is_cast and node.word("resulttype") in _NUMBERS:
                message = (
                    "It casts :subject to a number, and 007 and 7 can be two subjects. Cast the "
                    "column to text instead."
                )
                test = f"{_AS_NUMBER.format('key')} = {_AS_NUMBER.format(':subject::text')}"
                yield from _loose_key(message, test)

    def _as_pattern(self, node: Node, subject: Kind) -> Iterator[Found]:
        operator = _PATTERNS.get(self._named.get(("operator", node.word("opno")), ""))
        search = self._named.get(("search", node.word("funcid") or node.word("opfuncid")))
        sought = node.nodes("args")[1:2] if operator or search else []
        if not any(map(self._has_raw_subject, sought)):
            return
        if isinstance(subject, AddressSubject):
            # Anyone can choose an address, and there is no table to look for twins in.
            message = (
                f"{operator or search} treats the address as a pattern or a part, and so matches "
                "other people's: ann@ is in joann@, and _ is a wildcard. Compare whole addresses "
                "with =, after splitting a list of them into an array."
            )
            yield Finding("subject_as_pattern", message)
        elif operator:
            message = (
                f"With {operator}, a character such as _ or . in :subject is a wildcard and "
                "matches other people's keys. Use =, or escape the key with replace()."
            )
            yield from _loose_key(message, f"key {operator} :subject::text")

    def _folded(self, node: Node) -> Iterator[Found]:
        """lower(), trim() or a cast to citext, on either side, makes one key of Ann and ann."""
        sides = node.nodes("args") if node.tag == "OPEXPR" else []
        if not any(map(self._has_raw_subject, sides)):
            return
        parts = [part for side in sides for part in _outside_subqueries(side)]
        folds = {self._named.get(("fold", part.word("funcid")), "") for part in parts}
        casts = {self._own_operators.get(part.word("resulttype"), "") for part in parts}
        form = "btrim({})" if any(fold.endswith("trim") for fold in folds) else "{}"
        if folds & {"lower", "upper", "casefold"} or any(map(_is_citext, casts)):
            form = f"lower({form})"
        if form != "{}":
            message = "It ignores letter case or spaces, in which two keys differ. Compare with =."
            test = f"{form.format('key')} = {form.format(':subject::text')}"
            yield Precaution(message, test)

    def _as_stored(self, node: Node) -> Iterator[Found]:
        """An address is bound in lower case, and may be stored in any."""
        sides = [_unlabelled(side) for side in node.nodes("args")] if node.tag == "OPEXPR" else []
        is_bare = any(side.word("vartype") in _TEXTS for side in sides)
        is_exact = ("collation", node.word("inputcollid")) not in self._named
        is_pattern = ("operator", node.word("opno")) in self._named
        if is_bare and is_exact and not is_pattern and any(map(is_subject, sides)):
            message = (
                "The address is in lower case, so rows that have it with a capital are missed. "
                "Compare lower(the_column) with :subject."
            )
            yield Finding("exact_key", message)

    def _has_raw_subject(self, node: Node) -> bool:
        """Whoever passes the key through replace() has thought of escaping it."""
        if node.tag == "SUBLINK" or ("function", node.word("funcid")) in self._named:
            return False
        return is_subject(node) or any(map(self._has_raw_subject, node.children()))

    def _as_text(self, node: Node) -> Iterator[Found]:
        """Between citext and text, Postgres compares as text, unasked."""
        sides = node.nodes("args") if node.tag in ("OPEXPR", "DISTINCTEXPR") else []
        for side, other in zip(sides, sides[::-1], strict=True):
            if side.word("relabelformat") != _IMPLICIT or side.word("resulttype") != "25":
                continue
            value, other = _unlabelled(side), _unlabelled(other)
            name = self._own_operators.get(value.word("vartype"))
            if name and is_subject(other):
                message = f"As {name}, two subjects have the same key. Cast the column to text."
                is_local, cast = not _is_citext(name), (other.number("paramid"), name)
                test = f"key::{name} = :subject::{name}" if is_local else CASELESS_TEST
                yield Precaution(message, test, is_test_local=is_local, cast=cast)
            elif is_subject(value) and (name := self._own_operators.get(value.word("paramtype"))):
                message = (
                    f"The key is {name}, but it is compared as text, so rows in another letter "
                    f"case are missed. Cast the column to {name}."
                )
                yield Finding("exact_key", message)


def _loose_key(message: str, twin_test: str, *, is_test_local: bool = False) -> Iterator[Found]:
    yield Finding("loose_key", message)
    yield Precaution(message, twin_test, is_test_local)


def _is_citext(type_name: str) -> bool:
    return type_name.rpartition(".")[2].strip('"') == "citext"


def _outside_subqueries(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children() if node.tag != "SUBLINK" else ():
        yield from _outside_subqueries(child)


def _unlabelled(node: Node) -> Node:
    while node.word("relabelformat") == _IMPLICIT:
        (node,) = node.nodes("arg")
    return node
