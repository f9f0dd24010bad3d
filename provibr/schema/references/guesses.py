"""References that no key declares, guessed from names and types."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from provibr.schema.introspect import Relation
from provibr.schema.references import nouns
from provibr.schema.references.graph import Graph
from provibr.schema.references.histories import add_histories
from provibr.schema.references.people import PERSON_NOUNS, has_password, noun
from provibr.schema.references.reference import (
    ROLE_WORDS,
    Reference,
    column_prefix,
    is_a_code,
    is_named_as_a_reference,
    stem,
)
from provibr.schema.references.spelling import is_content_types, tables_spelled, usual_spellings
from provibr.schema.references.words import is_same_word, table_words, words

_MOST_NAMESAKES = 3


def _tells_its_table(column: str, table: Relation) -> bool:
    """As `memid` and `custno` do, and `code` and `email` do not."""
    return "".join(stem(column))[:3] == noun(table)[:3]


def _is_a_telling_key(key: str, table: Relation, is_subject: bool) -> bool:
    """Whether a column of the same name elsewhere, such as `bestell_nr`, refers to this table."""
    is_a_number = len(words(key)) > 1 and words(key)[-1] in nouns.NUMBER - {"code", "key"}
    return (is_subject or is_a_number) and _tells_its_table(key, table)


def _before_the_role(column: str) -> tuple[str, ...]:
    """In `issue_from_id` and `fk_user_valid`, the table comes first and the role last."""
    name = stem(column)
    if name[-1] in nouns.ENDS:
        return name[:-1]
    return name[:1] if name[0] == "user" and words(column)[-1] not in nouns.KEY else ()


def _content_type_beside(column: str, references: list[Reference]) -> Reference | None:
    """Django pairs `object_id` with `content_type_id`, and `actor_object_id` with `actor_…`."""
    if not is_named_as_a_reference(column):
        return None
    for reference in references:
        if is_content_types(reference.target):
            prefix = tuple(w for w in stem(reference.column) if w not in ("content", "type", "ct"))
            if stem(column) in ((*prefix, "object"), (*prefix, "obj"), prefix):
                return reference
    return None


def _is_plain_organisation(table: Relation) -> bool:
    return len(table_words(table.name.name)) == 1 and noun(table) in nouns.ORGANISATION


def with_guesses(graph: Graph) -> Graph:
    guesser = _Guesser(graph)
    for table in graph.tables:
        guesser.add_to(table)
    add_histories(graph)
    return graph


class _Guesser:
    def __init__(self, graph: Graph) -> None:
        """`graph` has only its declared references so far."""
        self._graph = graph
        self._by_name: dict[str, list[Relation]] = defaultdict(list)
        self._by_suffix: dict[str, list[Relation]] = defaultdict(list)
        self._by_start: dict[str, list[Relation]] = defaultdict(list)
        self._by_column: dict[str, set[tuple[Relation, str]]] = defaultdict(set)
        self._index()
        self._logins = self._find_logins()
        self._organisations = [
            table
            for table in graph.tables
            if table not in self._logins
            and (table in graph.subjects or _is_plain_organisation(table))
        ]

    def _index(self) -> None:
        names = {t: (t.name.schema, table_words(t.name.name)) for t in self._graph.tables}
        uses = Counter(names.values())
        for table in self._graph.tables:
            # Tables that are only numbered, as t1 to t99 are, have no name to refer to.
            if uses[names[table]] <= _MOST_NAMESAKES and (key := self._graph.key_of(table)):
                name = table_words(table.name.name)
                self._by_name["".join(name)].append(table)
                for start in range(1, len(name)):
                    self._by_suffix["".join(name[start:])].append(table)
                self._by_start[noun(table)[:3]].append(table)
                if _is_a_telling_key(key, table, table in self._graph.subjects):
                    self._by_column[key].add((table, key))
            for reference in self._graph.references[table]:
                # A name such as parent_id or source_id means something else in every table.
                is_role = not ROLE_WORDS.isdisjoint(stem(reference.column)[-1:])
                if len(reference.columns) == 1 and (
                    is_role or _tells_its_table(reference.column, reference.target)
                ):
                    self._by_column[reference.column].add(
                        (reference.target, reference.target_columns[0])
                    )

    def _find_logins(self) -> list[Relation]:
        """The tables that a bare role, such as `author_id`, may refer to."""
        subjects = [
            table for table in self._graph.subjects if noun(table) not in nouns.ORGANISATION
        ]
        people = [
            table
            for table in self._graph.tables
            if table in self._graph.people and self._graph.key_of(table)
        ]
        users = [table for table in people if table_words(table.name.name) == ("user",)]
        signing_in = [table for table in people if has_password(table)]
        if not users and not any(noun(table) == "user" for table in subjects):
            signing_in += [table for table in people if noun(table) in nouns.STAFF]
        if users or signing_in:
            # Beside them, an `accounts` with no sign of a person is a tenant.
            subjects = [table for table in subjects if table in self._graph.people]
        return list(dict.fromkeys(subjects + users + signing_in))

    def add_to(self, table: Relation) -> None:
        references = self._graph.references[table]
        declared = {reference.column: reference for reference in references}
        type_columns = {
            words(column)[:-1]: column
            for column in table.columns
            if words(column) and words(column)[-1] in nouns.TYPE
        }
        for column in table.columns:
            if self._graph.type_of(table, column).family not in ("number", "text", "uuid"):
                continue
            type_column = (
                type_columns.get(stem(column)) if is_named_as_a_reference(column) else None
            )
            if reference := declared.get(column):
                may_vary = bool(table.children) or stem(column) == ("owner",)
                if type_column and may_vary and noun(reference.target) not in stem(column):
                    spelled = usual_spellings(reference.target)
                    typed = replace(reference, type_column=type_column, type_values=spelled)
                    references[references.index(reference)] = typed
            elif is_a_code(column):
                continue
            elif generic := _content_type_beside(column, references):
                references += self._generic(table, column, generic)
            # Ids of different tables collide, so a unique column is not polymorphic.
            elif type_column and (column,) not in (table.primary_key, *table.unique_keys):
                references += self._polymorphic(table, column, type_column)
            elif self._is_an_identity(table, column):
                continue
            elif (column,) != table.primary_key or table not in self._graph.subjects:
                found = self._by_its_name(table, column)
                doubt = f"{type_column} may say that it refers to something else"
                references += (
                    [replace(reference, doubt=doubt) for reference in found]
                    if type_column
                    else found
                )
        if not any(
            reference.declared or reference.target in self._logins for reference in references
        ):
            taken = {name for reference in references for name in reference.columns} | {
                self._graph.key_of(table)
            }
            for column in table.columns:
                references += [] if column in taken else self._loosely(table, column)

    def _loosely(self, table: Relation, column: str) -> list[Reference]:
        """`repo_id`, `order_no` or `course`: too weak to follow, but enough to ask about."""
        name = [word for word in stem(column) if word not in nouns.NUMBER]
        is_an_id = is_named_as_a_reference(column)
        if len(name) != 1 or self._graph.type_of(table, column).family not in ("number", "uuid"):
            return []
        if column.lower().endswith("s") or column.lower() in nouns.MEASURE:
            return []
        alike = [
            target
            for target in self._by_start.get(name[0][:3], ())
            if is_same_word(name[0], noun(target))
            or (is_an_id and noun(target).startswith(name[0]))
            if target is not table
        ]
        target = min(alike, key=lambda target: len(table_words(target.name.name)), default=None)
        reference = target and self._graph.reference_to(
            table, column, target, self._graph.key_of(target)
        )
        if not reference or reference.as_text:
            return []
        return [replace(reference, doubt=f"its name is only like that of {reference.target.name}")]

    def _is_an_identity(self, table: Relation, column: str) -> bool:
        """`node_id` in the key of `nodes`, or declared to refer to that, is no other table's id."""
        holders = [(table, column)] + [
            (reference.target, reference.target_columns[reference.columns.index(column)])
            for reference in self._graph.references[table]
            if reference.declared and column in reference.columns
        ]
        return any(
            len(holder.primary_key) > 1
            and name in holder.primary_key
            and stem(name) == table_words(holder.name.name)
            and holder not in self._graph.people
            for holder, name in holders
        )

    def _polymorphic(self, table: Relation, column: str, type_column: str) -> Iterator[Reference]:
        is_spelled = self._graph.type_of(table, type_column).family in ("text", "enum")
        doubt = None if is_spelled else f"{type_column} is a code that only you can read"
        itself = [table] if table_words(table.name.name) == stem(column) else []
        for named in self._by_name.get("".join(stem(column)), itself):
            if named not in self._graph.people and named not in self._graph.subjects:
                doubt = f"{type_column} may only describe a row of {named.name}"
        labels = self._graph.type_of(table, type_column).labels
        for target in dict.fromkeys([*self._graph.subjects, *self._logins]):
            values, why = usual_spellings(target), doubt
            if labels:
                values = tuple(v for v in labels if target in tables_spelled(v, self._graph.tables))
            if not values:
                values = tuple(v for v in labels if PERSON_NOUNS.intersection(words(v)[-1:]))
                why = f"no value of {type_column} is plainly {target.name}"
            if values and (
                reference := self._graph.reference_to(
                    table, column, target, self._graph.key_of(target)
                )
            ):
                # Polymorphic ids are often text, so that they can hold any table's key.
                yield replace(reference, type_column=type_column, type_values=values, doubt=why)

    def _generic(self, table: Relation, column: str, to_types: Reference) -> Iterator[Reference]:
        for target in self._graph.subjects:
            if reference := self._graph.reference_to(
                table, column, target, self._graph.key_of(target)
            ):
                yield replace(
                    reference,
                    type_column=to_types.column,
                    type_values=(target.name.name,),
                    type_table=to_types.target,
                    doubt="only the rows can tell what they are attached to",
                )

    def _by_its_name(self, table: Relation, column: str) -> list[Reference]:
        name = stem(column)
        if len(name) > 1 and nouns.ELSEWHERE.intersection(name[:-1]):
            return []
        candidates: list[tuple[Relation, str | None]] = []
        if is_named_as_a_reference(column):
            named = self._named(table, name) or self._named(table, _before_the_role(column))
            candidates = [(target, self._graph.key_of(target)) for target in named]
        elif self._graph.type_of(table, column).family != "text" and not column.lower().endswith(
            "s"
        ):
            # A number called `user` or `wl_user`. One called `users` is a count.
            bare = "".join(word for word in name if word not in column_prefix(table))
            named = self._by_name.get(bare, [])
            candidates = [
                (target, self._graph.key_of(target)) for target in named if target in self._logins
            ]
        if not (candidates or is_named_as_a_reference(column)) and (
            held := self._bare(table, column)
        ):
            return held
        if len(candidates) != 1 and column in self._by_column:
            candidates = sorted(self._by_column[column], key=lambda found: found[0].name)
        is_an_end = len(name) == 1 and name[0] in nouns.ENDS and noun(table) in nouns.LETTER
        is_a_role = is_an_end or name == ("assigned", "to") or not ROLE_WORDS.isdisjoint(name[-1:])
        if not candidates and is_named_as_a_reference(column) and is_a_role:
            targets = self._logins + (self._organisations if name == ("owner",) else [])
            candidates = [
                (t, self._graph.key_of(t)) for t in targets if t in self._logins or t is not table
            ]
        found = [
            reference
            for target, key in candidates[:8]
            if (target, key) != (table, column)
            and (reference := self._graph.reference_to(table, column, target, key))
        ]
        if len(found) > 1:
            doubt = f"it could refer to {' or '.join(str(each.target.name) for each in found)}"
            return [replace(reference, doubt=doubt) for reference in found]
        if found and not self._is_plainly(found[0]):
            return [replace(found[0], doubt=f"no table is named {'_'.join(name)}")]
        return found

    def _bare(self, table: Relation, column: str) -> list[Reference]:
        """`sender`, `post_author`, or `user_name` where the name is the key, if the types fit."""
        if len(self._logins) != 1 or (key := self._graph.key_of(target := self._logins[0])) is None:
            return []
        name = words(column)
        own, theirs = self._graph.type_of(table, column), self._graph.type_of(target, key)
        is_text = own.family == "text"
        if is_text:
            is_alike, is_role = own == theirs, len(name) == 1 and name[0] in nouns.BARE_ROLE
        else:
            is_alike = own.family == theirs.family and not own.is_array
            rest = set(name) - {noun(table), noun(target)} - column_prefix(table)
            has_ends = noun(target) in name or noun(table) in nouns.LETTER
            roles = nouns.BARE_ID_ROLE | nouns.ENDS if has_ends else nouns.BARE_ID_ROLE
            is_role = len(rest) == 1 and rest <= roles
        is_key = name in ((noun(target), *words(key)), (noun(target),)) and table is not target
        if column.endswith("s") or not (is_alike and (is_role or is_key)):
            return []
        # Anyone can type a name into an `author` field, and it may be the subject's.
        is_free = is_text and name in (("author",), ("recipient",))
        doubt = "it may be a name that someone typed" if is_free else None
        return [Reference(table, (column,), target, (key,), doubt=doubt)]

    def _is_plainly(self, reference: Reference) -> bool:
        """A `customer_id` with no table of customers is as likely a payment provider's id."""
        head = stem(reference.column)[-1]
        spelled = "".join(table_words(reference.target.name.name))
        is_named = head in spelled or _before_the_role(reference.column) == ("user",)
        if reference.column in self._by_column or is_named:
            return True
        if reference.target not in self._logins:
            return head not in ROLE_WORDS
        return (
            head not in PERSON_NOUNS - nouns.ALWAYS_A_USER and noun(reference.target) in nouns.LOGIN
        )

    def _named(self, table: Relation, name: tuple[str, ...]) -> list[Relation]:
        """The tables that the longest ending of the name spells."""
        for start in range(len(name)):
            ending = "".join(name[start:])
            exact = self._by_name.get(ending, [])
            if exact:
                return [t for t in exact if t.name.schema == table.name.schema] or exact
            # Tables often carry a prefix that references leave out, as in shop_order and order_id.
            prefixed = self._by_suffix.get(ending, [])
            prefix = table_words(table.name.name)[0]
            likely = [t for t in prefixed if t in self._graph.subjects] or [
                t for t in prefixed if table_words(t.name.name) == (prefix, *name[start:])
            ]
            if likely:
                return likely
        return []
