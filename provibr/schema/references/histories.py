"""Tables that keep the old versions of another's rows, and accounts that were merged."""

from dataclasses import replace

from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.reference import Reference, is_a_deed, stem
from provibr.schema.references.words import table_words, vocabulary, words

_PAST = vocabulary("history historical hist audit aud version revision archive log shadow")
_MERGED = vocabulary("merge merged duplicate")
_EVERYWHERE = vocabulary("id at created updated modified")


def add_histories(graph: Graph) -> None:
    """In a copy of `users`, `id` is a user's, and a column that `users` lacks is the editor."""
    for table in graph.tables:
        if not (original := _original_of(graph, table)):
            continue
        references = [
            replace(reference, is_editor=True) if _is_editor(reference, original) else reference
            for reference in graph.references[table]
        ]
        key = graph.key_of(original)
        if key and _is_copied(table, original, key):
            found = graph.reference_to(table, key, original, key)
            if found and not found.doubt:
                references = [other for other in references if other.columns != (key,)]
                references.insert(0, replace(found, is_original=True))
        graph.replace_references(table, references)


def _original_of(graph: Graph, table: Relation) -> Relation | None:
    """`users` for `users_history`, `users_aud` and `shop_historicaluser`."""
    whole = table_words(table.name.name)
    name = "".join(word.removeprefix("historical") for word in whole if word not in _PAST)
    if name == "".join(whole):
        return None
    # Django's simple-history puts its own application's name first.
    has_prefix = any(word.startswith("historical") for word in whole)
    candidates = [
        other
        for other in graph.tables
        if other is not table
        and name.endswith("".join(table_words(other.name.name)[-1 if has_prefix else 0 :]))
        and (_has_the_columns_of(table, other) or _tracks_columns_of(graph, table, other))
    ]
    return max(
        candidates,
        key=lambda other: (
            "".join(table_words(other.name.name)) == name,
            len(other.columns.keys() & table.columns.keys()),
            other.name.schema == table.name.schema,
        ),
        default=None,
    )


def _has_the_columns_of(table: Relation, original: Relation) -> bool:
    """Any two tables have an id and timestamps in common."""
    own = [column for column in original.columns if _EVERYWHERE.isdisjoint(words(column))]
    return 2 * sum(column in table.columns for column in own) > len(own)


def _tracks_columns_of(graph: Graph, table: Relation, original: Relation) -> bool:
    """A history of a few columns only, which has no other way to say whose version a row is."""
    key = graph.key_of(original)
    has_another_way = any(
        reference.target is original
        and reference.column not in original.columns
        and not _is_editor(reference, original)
        for reference in graph.references[table]
    )
    if not key or has_another_way or not _is_copied(table, original, key):
        return False
    return any(
        column in original.columns and _EVERYWHERE.isdisjoint(words(column))
        for column in table.columns
    )


def _is_copied(table: Relation, original: Relation, key: str) -> bool:
    """Whether the column holds the original's key, and is not the history's own."""
    return (
        key in table.columns
        and (key,) not in table.unique_keys
        and bool(table.primary_key or original.columns.keys() <= table.columns.keys())
    )


def _is_editor(reference: Reference, original: Relation) -> bool:
    is_named_so = is_a_deed(reference) or stem(reference.column) in {(w, "user") for w in _PAST}
    return is_named_so and reference.column not in original.columns


def merged_into(graph: Graph, table: Relation) -> Reference | None:
    """From an account that was merged to the one that goes on, as `merged_into_id`."""
    fillers = {"into", "to", "with", "of", "target", "account", *table_words(table.name.name)}
    for column in filter(lambda each: len(words(each)) > 1, table.columns):
        # Not `merged_by_id`, `merged_at` or `merge_request_id`.
        if len(rest := {*stem(column)} - fillers) != 1 or not rest <= _MERGED:
            continue
        for known in graph.references.get(table, []):
            if known.columns == (column,) and known.declared:
                return known if known.target is table else None
        found = graph.reference_to(table, column, table, graph.key_of(table))
        if found and not (found.as_text or found.is_array) and stem(column) != ("merge",):
            return found
    return None
