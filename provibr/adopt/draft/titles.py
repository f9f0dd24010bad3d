"""Readable titles for sections: "Orders" for `order_order`."""

import re
from collections import Counter
from functools import cache

from provibr.adopt import lexicon
from provibr.schema.introspect import Relation
from provibr.schema.references import nouns, people
from provibr.schema.references.graph import Graph
from provibr.schema.references.spelling import is_content_types
from provibr.schema.references.words import FILLERS, spelled_words, words

_ENGLISH = people.PERSON_NOUNS | nouns.ORGANISATION
_COMMON = _ENGLISH | nouns.RESPONSE | lexicon.LINE | lexicon.STRUCTURE | lexicon.TITLE_WORDS
_COMMON |= lexicon.PART_OF_A_PERSON | lexicon.PURCHASE


class Titles:
    def __init__(self, graph: Graph) -> None:
        self._is_english = any(people.noun(table) in _ENGLISH for table in graph.subjects)
        # Django names a table `app_modelname`.
        self._has_apps = any(map(is_content_types, graph.tables))
        columns = {column for table in graph.tables for column in table.columns}
        apps = (words(table.name.name)[:-1] for table in graph.tables)
        self._known = _COMMON.union(*map(words, columns), *apps)
        starts = Counter(spelled_words(table.name.name)[:1] for table in graph.tables)
        whole = {words(table.name.name) for table in graph.tables}
        # A framework's mark, as in wp_posts. What is named after a table of that name has none.
        self._prefixes = {
            start
            for start, uses in starts.items()
            if uses >= max(4, len(graph.tables) / 3) and words("".join(start)) not in whole
        }
        self._split = cache(self._pieces)
        self._short = {table: self._words(table) for table in graph.tables}
        self._uses = Counter(self._short.values())

    def of(self, table: Relation, is_account: bool, *, is_one: bool) -> str:
        if is_account and self._is_english:
            return "Your account"
        parts = self._short[table]
        if self._uses[parts] > 1:
            parts = spelled_words(table.name.name)
        if not parts:
            return table.name.name
        *first, last = parts
        title = " ".join([*first, last if is_one or not self._is_english else _plural(last)])
        return title[0].upper() + title[1:]

    def _words(self, table: Relation) -> tuple[str, ...]:
        parts = tuple(word for word in spelled_words(table.name.name) if word not in FILLERS)
        if parts[:1] in self._prefixes and parts[1:]:
            pieces = map(self._split, parts[1:]) if self._has_apps else [parts[1:]]
            return tuple(word for piece in pieces for word in piece)
        if not (self._has_apps and len(parts) > 1):
            return parts
        # An app's name may have several words. A many-to-many table ends in its field's name.
        start = len(parts) - 1 if words(parts[-1]) == parts[-1:] else 1
        app = "".join(words(parts[start - 1])) or parts[start - 1]
        model = tuple(piece for word in parts[start:] for piece in self._split(word))
        is_clear = len(model) > 1 or app in model[0]
        is_a_part = model[0] in lexicon.LINE | lexicon.STRUCTURE or len(model[0]) < 4
        return (app, *model) if is_a_part or not is_clear else model

    def _pieces(self, word: str) -> tuple[str, ...]:
        """`orderstatuschange` gives three words, if the schema uses them elsewhere."""
        cuts = range(3, len(word) - 2) if word not in _COMMON else ()
        ends = [n for n in cuts if all(self._known >= {*words(w)} for w in self._split(word[n:]))]
        for end in reversed(ends):
            if word[:end] in self._known and (end > 3 or word[:end] in _COMMON):
                return (*self._split(word[:end]), *self._split(word[end:]))
        # A long start needs no other use, unlike the `inter` of `interaction`.
        if ends and 6 <= (end := ends[0]) <= len(word) - 4:
            cut = max((n for n in range(6, end - 2) if word[:n] in self._known), default=0)
            return (*filter(None, [word[:cut], word[cut:end]]), *self._split(word[end:]))
        return (word,)


def _plural(word: str) -> str:
    is_plural = words(word) != (word,)
    if is_plural or word in lexicon.UNCOUNTABLE or word.endswith("ed") or not word.isalpha():
        return word
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
