"""How tables refer to each other: by declared keys, by names, and by polymorphic pairs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

from provibr.source.datatypes import DataType, DataTypes
from provibr.source.introspect import Relation, Schema
from provibr.source.links import nouns
from provibr.source.links.people import PERSON_NOUNS, has_password, holds_people, noun
from provibr.source.links.spelling import is_content_types, tables_spelled, usual_spellings
from provibr.source.links.words import table_words, words

_ROLE_WORDS = nouns.AUTHOR | nouns.RECIPIENT | nouns.ACTOR | nouns.TARGET | PERSON_NOUNS | {"owner"}
_ROLE_WORDS -= nouns.ALSO_A_THING
_MEANINGFUL = _ROLE_WORDS | PERSON_NOUNS | nouns.AUTHOR | nouns.RECIPIENT | nouns.TARGET


class Basis(IntEnum):
    """What shows that a link exists, best first. Where two links compete, this order decides."""

    KEY = 0
    ROWS = 1
    NAME = 2


_HOW = {
    Basis.KEY: "is a foreign key to",
    Basis.ROWS: "refers, by its values, to",
    Basis.NAME: "refers, by its name, to",
}


@dataclass(frozen=True, eq=False)
class Link:
    table: Relation
    columns: tuple[str, ...]
    target: Relation
    target_columns: tuple[str, ...]
    basis: Basis = Basis.NAME
    # Why the columns may not refer to the target at all.
    doubt: str | None = None
    as_text: bool = False
    is_array: bool = False
    type_column: str | None = None
    # What the type column holds for the target, or else what its row in `type_table` spells.
    type_values: tuple[str, ...] = ()
    type_table: Relation | None = None

    @property
    def declared(self) -> bool:
        return self.basis is Basis.KEY

    @property
    def column(self) -> str:
        """The column that names the link. In a composite key the others are mostly a tenant."""
        pairs = list(zip(self.columns, self.target_columns, strict=True))
        return next((own for own, theirs in pairs[::-1] if own != theirs), self.columns[-1])

    @property
    def is_unique(self) -> bool:
        return not self.type_column and any(
            set(key) <= set(self.columns) for key in self.table.unique_keys
        )

    @property
    def evidence(self) -> str:
        columns = ", ".join(self.columns)
        if self.type_column:
            names = "names" if self.basis is Basis.ROWS else "can name"
            return f"{columns} is polymorphic, and {self.type_column} {names} {self.target.name}"
        return f"{columns} {_HOW[self.basis]} {self.target.name}"


@cache
def stem(column: str) -> tuple[str, ...]:
    """A link's name without its "id": `authorId` and `authorid` give ("author",)."""
    parts = [word for word in words(column) if word not in nouns.KEY and len(word) > 1]
    if parts and parts[-1] == "uid":
        parts[-1] = "user"
    elif len(words(column)) == 1 and parts and len(parts[0]) > 4:
        if parts[0].endswith("id"):
            return words(parts[0][:-2])
        if parts[0].endswith("edby"):
            return (parts[0][:-2], "by")
    return tuple(parts)


def _is_named_as_a_link(column: str) -> bool:
    parts = words(column)
    return bool(stem(column)) and (stem(column) != parts or parts[-1] == "by")


@cache
def _shared_prefix(columns: tuple[str, ...]) -> frozenset[str]:
    names = [words(column) for column in columns]
    is_shared = len(names) > 1 and all(len(n) > 1 and n[0] == names[0][0] for n in names)
    is_a_tag = is_shared and len(names[0][0]) <= 4 and names[0][0] not in _MEANINGFUL
    return frozenset(names[0][:1] if is_a_tag else ())


def column_prefix(table: Relation) -> frozenset[str]:
    """The tag that every column starts with, if any: {"wl"} for `wl_user` and `wl_title`."""
    return _shared_prefix(tuple(table.columns))


def _tells_its_table(column: str, table: Relation) -> bool:
    """As `memid` and `custno` do, and `code` and `email` do not."""
    return "".join(stem(column))[:3] == noun(table)[:3]


def single_key(table: Relation) -> str | None:
    for key in (table.primary_key, *sorted(table.unique_keys, key=lambda key: key != ("id",))):
        if len(key) == 1:
            return key[0]
    return None


def _content_type_beside(column: str, links: list[Link]) -> Link | None:
    """Django pairs `object_id` with `content_type_id`, and `actor_object_id` with `actor_…`."""
    if not _is_named_as_a_link(column):
        return None
    for link in links:
        if is_content_types(link.target):
            prefix = tuple(w for w in stem(link.column) if w not in ("content", "type", "ct"))
            if stem(column) in ((*prefix, "object"), (*prefix, "obj"), prefix):
                return link
    return None


def _is_plain_organisation(table: Relation) -> bool:
    return len(table_words(table.name.name)) == 1 and noun(table) in nouns.ORGANISATION


class Graph:
    """The host's tables and the links between them."""

    def __init__(
        self,
        schema: Schema,
        types: DataTypes,
        subjects: dict[Relation, str],
        also: frozenset[Relation] = frozenset(),
    ) -> None:
        """`also` names views and partitions that are to count as tables."""
        self._schema, self._types = schema, types
        self.tables = [
            table
            for table in schema.values()
            if table in subjects
            or table in also
            or not (table.is_view or table.is_partition or table.from_extension)
        ]
        self.people = {table for table in self.tables if holds_people(table)}
        self.subjects = subjects
        self._by_name: dict[str, list[Relation]] = defaultdict(list)
        self._by_suffix: dict[str, list[Relation]] = defaultdict(list)
        self._by_column: dict[str, set[tuple[Relation, str]]] = defaultdict(set)
        self.links = {table: list(self._declared(table)) for table in self.tables}
        self._index()
        self._logins = self._find_logins()
        self._organisations = [
            table
            for table in self.tables
            if table not in self._logins and (table in subjects or _is_plain_organisation(table))
        ]
        self.incoming: dict[Relation, list[Link]] = defaultdict(list)
        for table in self.tables:
            self._add_undeclared(table)
            for link in self.links[table]:
                self.incoming[link.target].append(link)

    def replace_links(self, table: Relation, links: list[Link]) -> None:
        for link in self.links[table]:
            self.incoming[link.target].remove(link)
        self.links[table] = links
        for link in links:
            self.incoming[link.target].append(link)

    def type_of(self, table: Relation, column: str) -> DataType:
        return self._types[table.columns[column].type_oid]

    def key_of(self, table: Relation) -> str | None:
        fallback = "id" if "id" in table.columns and not table.primary_key else None
        return self.subjects.get(table) or single_key(table) or fallback

    def _declared(self, table: Relation) -> Iterator[Link]:
        # INHERITS hands down columns but not keys, so the whole family's keys count.
        family = (table, *table.ancestors(), *table.descendants())
        keys = dict.fromkeys(key for member in family for key in member.foreign_keys)
        for key in keys:
            if key.target in self._schema and all(name in table.columns for name in key.columns):
                targets = {other.target for other in keys if other.columns == key.columns}
                is_mixed = len(family) > 1 and len(targets) > 1
                doubt = "its partitions or child tables disagree on it" if is_mixed else None
                target = self._schema[key.target]
                yield Link(table, key.columns, target, key.target_columns, Basis.KEY, doubt)

    def _index(self) -> None:
        for table in self.tables:
            if key := self.key_of(table):
                name = table_words(table.name.name)
                self._by_name["".join(name)].append(table)
                for start in range(1, len(name)):
                    self._by_suffix["".join(name[start:])].append(table)
                if table in self.subjects and _tells_its_table(key, table):
                    self._by_column[key].add((table, key))
            for link in self.links[table]:
                # A name such as parent_id or source_id means something else in every table.
                is_role = not _ROLE_WORDS.isdisjoint(stem(link.column)[-1:])
                if len(link.columns) == 1 and (
                    is_role or _tells_its_table(link.column, link.target)
                ):
                    self._by_column[link.column].add((link.target, link.target_columns[0]))

    def _find_logins(self) -> list[Relation]:
        """The tables that a bare role, such as `author_id`, may refer to."""
        subjects = [table for table in self.subjects if noun(table) not in nouns.ORGANISATION]
        people = [table for table in self.tables if table in self.people and self.key_of(table)]
        users = [table for table in people if table_words(table.name.name) == ("user",)]
        signing_in = [table for table in people if has_password(table)]
        if not users and not any(noun(table) == "user" for table in subjects):
            signing_in += [table for table in people if noun(table) in nouns.STAFF]
        if users or signing_in:
            # Beside them, an `accounts` with no sign of a person is a tenant.
            subjects = [table for table in subjects if table in self.people]
        return list(dict.fromkeys(subjects + users + signing_in))

    def _add_undeclared(self, table: Relation) -> None:
        links = self.links[table]
        declared = {link.column: link for link in links}
        type_columns = {
            words(column)[:-1]: column
            for column in table.columns
            if words(column) and words(column)[-1] in nouns.TYPE
        }
        for column in table.columns:
            if self.type_of(table, column).family not in ("number", "text", "uuid"):
                continue
            type_column = type_columns.get(stem(column)) if _is_named_as_a_link(column) else None
            if link := declared.get(column):
                may_vary = bool(table.children) or stem(column) == ("owner",)
                if type_column and may_vary and noun(link.target) not in stem(column):
                    spelled = usual_spellings(link.target)
                    typed = replace(link, type_column=type_column, type_values=spelled)
                    links[links.index(link)] = typed
            elif generic := _content_type_beside(column, links):
                links += self._generic(table, column, generic)
            # Ids of different tables collide, so a unique column is not polymorphic.
            elif type_column and (column,) not in (table.primary_key, *table.unique_keys):
                links += self._polymorphic(table, column, type_column)
            elif self._is_an_identity(table, column):
                continue
            elif (column,) != table.primary_key or table not in self.subjects:
                found = self._by_its_name(table, column)
                doubt = f"{type_column} may say that it refers to something else"
                links += [replace(link, doubt=doubt) for link in found] if type_column else found

    def _is_an_identity(self, table: Relation, column: str) -> bool:
        """`node_id` in the key of `nodes`, or declared to refer to that, is no other table's id."""
        holders = [(table, column)] + [
            (link.target, link.target_columns[link.columns.index(column)])
            for link in self.links[table]
            if link.declared and column in link.columns
        ]
        return any(
            len(holder.primary_key) > 1
            and name in holder.primary_key
            and stem(name) == table_words(holder.name.name)
            and holder not in self.people
            for holder, name in holders
        )

    def _polymorphic(self, table: Relation, column: str, type_column: str) -> Iterator[Link]:
        is_spelled = self.type_of(table, type_column).family in ("text", "enum")
        doubt = None if is_spelled else f"{type_column} is a code that only you can read"
        itself = [table] if table_words(table.name.name) == stem(column) else []
        for named in self._by_name.get("".join(stem(column)), itself):
            if named not in self.people and named not in self.subjects:
                doubt = f"{type_column} may only describe a row of {named.name}"
        labels = self.type_of(table, type_column).labels
        for target in dict.fromkeys([*self.subjects, *self._logins]):
            values, why = usual_spellings(target), doubt
            if labels:
                values = tuple(v for v in labels if target in tables_spelled(v, self.tables))
            if not values:
                values = tuple(v for v in labels if PERSON_NOUNS.intersection(words(v)[-1:]))
                why = f"no value of {type_column} is plainly {target.name}"
            if values and (link := self.link_to(table, column, target, self.key_of(target))):
                # Polymorphic ids are often text, so that they can hold any table's key.
                yield replace(link, type_column=type_column, type_values=values, doubt=why)

    def _generic(self, table: Relation, column: str, to_types: Link) -> Iterator[Link]:
        for target in self.subjects:
            if link := self.link_to(table, column, target, self.key_of(target)):
                yield replace(
                    link,
                    type_column=to_types.column,
                    type_values=(target.name.name,),
                    type_table=to_types.target,
                    doubt="only the rows can tell what they are attached to",
                )

    def _by_its_name(self, table: Relation, column: str) -> list[Link]:
        name = stem(column)
        if len(name) > 1 and nouns.ELSEWHERE.intersection(name[:-1]):
            return []
        candidates: list[tuple[Relation, str | None]] = []
        if _is_named_as_a_link(column):
            candidates = [(target, self.key_of(target)) for target in self._named(table, name)]
        elif self.type_of(table, column).family != "text" and not column.lower().endswith("s"):
            # A number called `user` or `wl_user`. One called `users` is a count.
            bare = "".join(word for word in name if word not in column_prefix(table))
            named = self._by_name.get(bare, [])
            candidates = [
                (target, self.key_of(target)) for target in named if target in self._logins
            ]
        if not (candidates or _is_named_as_a_link(column)) and (held := self._bare(table, column)):
            return held
        if len(candidates) != 1 and column in self._by_column:
            candidates = sorted(self._by_column[column], key=lambda found: found[0].name)
        is_an_end = name in (("from",), ("to",)) and noun(table) in nouns.LETTER
        if (
            not candidates
            and _is_named_as_a_link(column)
            and (is_an_end or name[-1] in _ROLE_WORDS)
        ):
            targets = self._logins + (self._organisations if name == ("owner",) else [])
            candidates = [
                (t, self.key_of(t)) for t in targets if t in self._logins or t is not table
            ]
        found = [
            link
            for target, key in candidates[:8]
            if (target, key) != (table, column)
            and (link := self.link_to(table, column, target, key))
        ]
        if len(found) > 1:
            doubt = f"it could refer to {' or '.join(str(link.target.name) for link in found)}"
            return [replace(link, doubt=doubt) for link in found]
        if found and not self._is_plainly(found[0]):
            return [replace(found[0], doubt=f"no table is named {'_'.join(name)}")]
        return found

    def _bare(self, table: Relation, column: str) -> list[Link]:
        """`sender`, or `user_name` where the name is the key, if it has just the key's type."""
        if len(self._logins) != 1 or (key := self.key_of(target := self._logins[0])) is None:
            return []
        name = words(column)
        is_role = len(name) == 1 and name[0] in nouns.BARE_ROLE
        is_key = name in ((noun(target), *words(key)), (noun(target),)) and table is not target
        is_alike = self.type_of(table, column) == self.type_of(target, key)
        if column.endswith("s") or not (is_alike and (is_role or is_key)):
            return []
        # Anyone can type a name into an `author` field, and it may be the subject's.
        is_text = self.type_of(table, column).family == "text"
        is_free = is_text and name in (("author",), ("recipient",))
        doubt = "it may be a name that someone typed" if is_free else None
        return [Link(table, (column,), target, (key,), doubt=doubt)]

    def _is_plainly(self, link: Link) -> bool:
        """A `customer_id` with no table of customers is as likely a payment provider's id."""
        head = stem(link.column)[-1]
        if link.column in self._by_column or head in "".join(table_words(link.target.name.name)):
            return True
        if link.target not in self._logins:
            return head not in _ROLE_WORDS
        return (
            head not in PERSON_NOUNS - {"author", "recipient"} and noun(link.target) in nouns.LOGIN
        )

    def _named(self, table: Relation, name: tuple[str, ...]) -> list[Relation]:
        """The tables that the longest ending of the name spells."""
        for start in range(len(name)):
            ending = "".join(name[start:])
            exact = self._by_name.get(ending, [])
            if exact:
                return [t for t in exact if t.name.schema == table.name.schema] or exact
            # Tables often carry a prefix that links leave out, as in shop_order and order_id.
            prefixed = self._by_suffix.get(ending, [])
            prefix = table_words(table.name.name)[0]
            likely = [t for t in prefixed if t in self.subjects] or [
                t for t in prefixed if table_words(t.name.name) == (prefix, *name[start:])
            ]
            if likely:
                return likely
        return []

    def link_to(
        self, table: Relation, column: str, target: Relation, key: str | None
    ) -> Link | None:
        """The link, if the column's type can hold the target's key."""
        if key is None:
            return None
        own, theirs = self.type_of(table, column), self.type_of(target, key)
        link = Link(table, (column,), target, (key,), is_array=own.is_array)
        if own.is_array:
            link = replace(link, doubt="it is a list, so the row is about several")
        if own.family == theirs.family:
            return link
        if own.family == "text" and theirs.family == "uuid":
            return replace(link, as_text=True)
        if "text" in (own.family, theirs.family):
            return replace(link, as_text=True, doubt=f"its type is not that of {key}")
        return None
