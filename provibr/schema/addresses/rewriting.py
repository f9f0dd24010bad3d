"""Rewrites the catalog's comparisons with an address, so that they follow `spellings`."""

import re
from itertools import groupby, pairwise

from provibr.catalog.brackets import OPERATOR, Brackets, Item, has, parse, solid, text, word
from provibr.schema.addresses import LOWERED, PATTERN

_EQUALITIES = ("=", "<>", "!=")
_COMPARISONS = (*_EQUALITIES, "<", ">", "<=", ">=")
# No operand of = reaches across one of these.
_BOUNDS = {
    *("and", "or", "not", "where", "having", "on", "select", "from", "when", "then", "else", ","),
    *("group", "order", "limit", "offset", "union", "intersect", "except", "join"),
}
# These look like functions, and make the rest of the term mean something else.
_NO_FUNCTIONS = {"any", "some", "all", "distinct", "by"}
_TRIMS = ("trim", "btrim", "ltrim", "rtrim")
_PATTERN = f"current_setting('{PATTERN}')"
_LOWERED = f"SELECT json_array_elements_text(current_setting('{LOWERED}')::json)"


def as_mailbox(value: str) -> str:
    """SQL for the text in lower case, in which only the subject's own address becomes their key."""
    return (
        f"""lower(regexp_replace(({value})::text COLLATE "C", {_PATTERN}, :subject::text, 'g'))"""
    )


def exactly(fragment: str, *, are_listed: bool) -> str:
    """With `are_listed`, `lower(email) = :subject` still uses an index on lower(email)."""
    items = _with_comparisons(parse(fragment), are_listed)
    # Any other use, as in a list of addresses, may meet any lower().
    return text(_with_lowers(items) if has(items, ":subject") else items)


def _done(sql: str) -> Brackets:
    """A comparison that is exact, and so is not looked into again."""
    return Brackets("", [sql])


def _with_comparisons(items: list[Item], are_listed: bool) -> list[Item]:
    result: list[Item] = []
    for is_bound, run in groupby(items, lambda item: word(item) in _BOUNDS):
        term = list(run)
        if not is_bound and (sql := _comparison(term, are_listed)):
            result.append(_done(f" ({sql}) "))
            continue
        for item in term:
            if isinstance(item, Brackets):
                item.items = _with_comparisons(item.items, are_listed)
        result += term
    return result


def _comparison(term: list[Item], are_listed: bool) -> str | None:
    places = [place for place, item in enumerate(term) if item in _COMPARISONS]
    if len(places) != 1 or (operator := term[places[0]]) not in _EQUALITIES:
        return None
    sides = term[: places[0]], term[places[0] + 1 :]
    for value, other in (sides, sides[::-1]):
        if (cast := _cast_of_subject(other)) is None or not _is_operand(value):
            continue
        if not (stored := _unlowered(value)):
            return None
        exact = f"{as_mailbox(stored)} {operator} :subject::text"
        if operator != "=" or not are_listed:
            return exact
        return f"({text(value)}) = ANY (ARRAY({_LOWERED}{cast})) AND {exact}"
    return None


def _call(items: list[Item]) -> tuple[str, list[Item]] | None:
    """The name and the argument, if it is one call or, with no name, one pair of parentheses."""
    *name, last = solid(items) or [""]
    if isinstance(last, Brackets) and last.opening == "(" and len(name) <= 1:
        return word(name[0]) or "?" if name else "", last.items
    return None


def _cast_of_subject(side: list[Item]) -> str | None:
    """None unless the side is :subject, which lower() and trim() leave as it is."""
    if (call := _call(side)) and call[0] in ("", "lower", *_TRIMS):
        return _cast_of_subject(call[1])
    written = "".join(map(str, solid(side)))
    found = re.fullmatch(r':subject(::(?:\w+|"[^"]+")(?:\.(?:\w+|"[^"]+"))?)?', written)
    return (found[1] or "") if found and _is_operand(side, may_be_subject=True) else None


def _is_operand(side: list[Item], *, may_be_subject: bool = False) -> bool:
    """Two words in a row would be more than one, as in `email COLLATE x` or `END IS NULL`."""
    items = solid(side)
    is_value = [
        not (isinstance(item, str) and (item[0] in OPERATOR or item in (".", "::")))
        for item in items
    ]
    has_two = any(
        first and second and isinstance(item, str)
        for (first, second), item in zip(pairwise(is_value), items[1:], strict=True)
    )
    barred = ["collate", "select", *[":subject"] * (not may_be_subject)]
    is_plain = _NO_FUNCTIONS.isdisjoint(map(word, items)) and not has(side, *barred)
    return bool(items) and is_plain and not has_two


def _unlowered(value: list[Item]) -> str | None:
    """None if lower() is inside something whose result may depend on it."""
    if not has(value, "lower"):
        return text(value)
    call = _call(value)
    if call and call[0] in ("", "lower", *_TRIMS) and (inner := _unlowered(call[1])):
        return f"{call[0] if call[0] in _TRIMS else ''}({inner})"
    return None


def _with_lowers(items: list[Item]) -> list[Item]:
    """Each lower() stays as it is, but for texts that have the address or only seem to."""
    result: list[Item] = []
    for item in items:
        if isinstance(item, Brackets):
            item.items = _with_lowers(item.items)
            *before, name = solid(result)[-2:] or [""]
            if word(name) == "lower" and before != ["."] and not has(item.items, ":subject"):
                while result.pop() is not name:
                    pass
                result.append(_done(_lower(text(item.items))))
                continue
        result.append(item)
    return result


def _lower(value: str) -> str:
    has_it = f'({value})::text COLLATE "C" ~ {_PATTERN}'
    seems_to = f'strpos(lower({value}) COLLATE "C", :subject::text) > 0'
    return f"(CASE WHEN {has_it} OR {seems_to} THEN {as_mailbox(value)} ELSE lower({value}) END)"
