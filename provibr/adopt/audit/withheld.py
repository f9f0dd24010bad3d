"""Reads the secrets that a subject's export leaves out, so that they can be looked for in it."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from provibr.adopt.audit.forms import is_token
from provibr.adopt.audit.readings import unescaped
from provibr.adopt.audit.scope import Scope
from provibr.adopt.sampling import SECTION_ROWS, as_text, column_sql, looks_secret
from provibr.schema.binding import Key
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import is_named_as_a_reference
from provibr.schema.references.words import words
from provibr.schema.secrecy import secret_word
from provibr.schema.secret_words import HARMLESS
from provibr.source.queries import SectionQuery

# A shorter secret is met by chance. Up to `_UNMISTAKABLE`, it must be a word of its own.
_SHORTEST, _UNMISTAKABLE = 6, 12
_PART = re.compile(r"[\w.~+/-]+")
_PLACEHOLDER = re.compile(r"[\W_]*(?:[A-Z]?[a-z _-]{,15}|[A-Z _-]{,15})[\W_]*|(.)\1*")

# Each secret in lower case, with the column that holds it.
Secrets = dict[str, str]


@dataclass(frozen=True)
class _Holder:
    table: Relation
    query: SectionQuery | None
    source: str
    # Each column, and whether any value of it is a secret. Otherwise only a random one is.
    columns: dict[str, bool]


class Withheld:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._holders = [h for h in (*self._of_sections(), *self._of_other_tables()) if h.columns]
        columns = {column for holder in self._holders for column in holder.columns}
        # Those whose name alone says that they are secret.
        self.names = {c for c in columns if c.lower() not in HARMLESS and secret_word(words(c))}

    def _is_secret(self, table: Relation, column: str) -> bool:
        # In a table of tokens, `client_id` is still no more than a client's id.
        if is_named_as_a_reference(column) and not secret_word(words(column)):
            return False
        return bool(looks_secret(self._scope.graph, table, column))

    def _of_sections(self) -> Iterator[_Holder]:
        scope = self._scope
        for query in scope.plan.queries:
            table, columns = query.relation, {}
            sections = [each.section for each in scope.sections_on(table)]
            shown = {c for each in sections for c in each.columns if c not in each.mask}
            for column in [column for column in table.columns if column not in shown]:
                is_text = scope.graph.type_of(table, column).family == "text"
                is_text &= not is_named_as_a_reference(column)
                if self._is_secret(table, column):
                    columns[column] = bool(secret_word(words(column)))
                elif is_text and column in query.section.left_out:
                    columns[column] = False
            readable = scope.sampler.readable(table, columns)
            yield _Holder(table, query, query.source, {c: columns[c] for c in readable})

    def _of_other_tables(self) -> Iterator[_Holder]:
        """Such as sessions, which are mostly excluded whole."""
        scope = self._scope
        for reference in scope.graph.incoming[scope.table] if scope.table else ():
            table = reference.table
            is_plain = not (reference.doubt or reference.type_column or reference.as_text)
            holds_the_key = not scope.homes and reference.target_columns == (scope.key_column,)
            if is_plain and holds_the_key and not scope.sections_on(table):
                others = {c for each in scope.graph.references[table] for c in each.columns}
                secret = [c for c in table.columns if c not in others and self._is_secret(table, c)]
                source = f"{table.name.sql} WHERE {column_sql(table, reference.column)} = :subject"
                columns = dict.fromkeys(scope.sampler.readable(table, secret), False)
                yield _Holder(table, None, source, columns)

    def read(self, key: Key) -> Secrets:
        scope = self._scope
        secrets: Secrets = {}
        for holder in self._holders:
            table = holder.table
            if not (own := scope.key_in(holder.query, key) if holder.query else key):
                continue
            values = ", ".join(as_text(column_sql(table, column)) for column in holder.columns)
            statement = f"SELECT {values} FROM {holder.source} LIMIT {SECTION_ROWS}"
            place = f"the secrets of {table.name}"
            for row in scope.sampler.rows(place, statement, own) or []:
                for (column, is_sure), text in zip(holder.columns.items(), row, strict=True):
                    may_have_parts = self._is_secret(table, column)
                    for secret in _spellings(text or "", is_sure, may_have_parts):
                        secrets.setdefault(unescaped(secret).lower(), f"{table.name}.{column}")
        return secrets


def _spellings(text: str, is_sure: bool, may_have_parts: bool) -> Iterator[str]:
    if re.fullmatch(r"\\x(?:[0-9a-f]{2}){8,}", text):
        encoded = b64encode(bytes.fromhex(text[2:])).decode().rstrip("=")
        yield from (text[2:], encoded, encoded.replace("+", "-").replace("/", "_"))
        return
    is_a_list = is_sure and text.startswith(("{", "[")) and ":" not in text
    for whole in re.findall(r'[^\s",{}\[\]]+', text) if is_a_list else [text.strip()]:
        is_telling = is_sure and len(whole) >= _SHORTEST and not _PLACEHOLDER.fullmatch(whole)
        if is_telling or _is_random(whole):
            yield whole
    if may_have_parts and text.startswith(("{", "[")):
        yield from filter(_is_random, _PART.findall(text))


def _is_random(word: str) -> bool:
    return len(word) >= _UNMISTAKABLE and is_token(word)


def places_of(secrets: Secrets, text: str) -> set[str]:
    """The columns whose secrets are in the text."""
    text = text.lower()
    return {
        place
        for secret, place in secrets.items()
        if secret in text
        and (len(secret) >= _UNMISTAKABLE or re.search(rf"(?<![\w.]){re.escape(secret)}\b", text))
    }
