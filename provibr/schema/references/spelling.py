"""How frameworks spell a table in the type column of a polymorphic pair."""

import re

from provibr.schema.introspect import Relation
from provibr.schema.references.words import is_same_word, table_words, words


def usual_spellings(table: Relation) -> tuple[str, ...]:
    parts = table_words(table.name.name)
    model = "".join(word.capitalize() for word in parts)
    spellings = [model, "_".join(parts), "_".join(parts).upper(), table.name.name]
    spellings.append(table.name.name.replace("_", "."))
    return tuple(dict.fromkeys([*spellings, f"App\\Models\\{model}", f"App\\{model}"]))


def tables_spelled(value: str, tables: list[Relation]) -> list[Relation]:
    """`Shop::Order` is `shop_orders` if there is one, else `orders`, else `store_orders`."""
    if not re.fullmatch(r"[^\W\d]+(?:(?:::|[\\./])[^\W\d]+)*", value):
        return []
    whole, last = "".join(words(value)), "".join(words(re.split(r"[:\\./]", value)[-1]))
    names = {table: table_words(table.name.name) for table in tables}
    # `user_` in `user_groups` is no application's prefix: it says whose groups they are.
    owners = {name[0] for name in names.values() if len(name) == 1}
    bare = {table: name[1:] for table, name in names.items() if name[0] not in owners}
    for spelled, among in ((whole, names), (last, names), (last, bare)):
        found = [table for table, name in among.items() if is_same_word(spelled, "".join(name))]
        if found and spelled:
            return found
    return []


def is_content_types(table: Relation) -> bool:
    """Django's list of its models. A generic relation refers to it in place of naming a type."""
    return table.columns.keys() >= {"id", "app_label", "model"}
