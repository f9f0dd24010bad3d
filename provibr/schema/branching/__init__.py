"""Rewrites a condition so that each side of an OR can use its own index. The rows stay the same.

Beside an OR, Postgres does not join a subquery, but tests every row of the table against it.
"""

import re

from provibr.catalog.brackets import Item, has, operands, parse, text
from provibr.catalog.names import quote
from provibr.schema.branching.terms import COLUMN, among, quoted, with_look_ups
from provibr.schema.branching.unions import branches_of, in_order, union, with_unions
from provibr.schema.introspect import Relation

# Postgres may compare a row with each element of an array in turn, so a long one takes for ever.
_MOST_LISTED = 1000
# Single steps of `via`, down to one comparison with the key: most conditions, and nothing to mend.
_PLAIN_CHAIN = re.compile(
    r'(?:[\w".]+ IN \(SELECT [\w".]+ FROM [\w".]+ WHERE \()*[\w".]+ = :subject[\s)]*'
)


def by_branches(table: Relation, condition: str) -> str:
    """Still a condition on the table, so a row that several branches find comes once."""
    if _PLAIN_CHAIN.fullmatch(condition):
        return condition
    items = with_look_ups(with_unions(parse(condition)), {quote(table.name.name)})
    branches, key = branches_of(items), _key(table)
    if len(branches) == 1 or (table.is_foreign and not key):
        return text(items)
    if not key:
        return " OR ".join(f"({_with_values(table, branch)})" for branch in branches)
    columns = ", ".join(f"{table.name.sql}.{quote(column)}" for column in key)
    return f"({columns}) IN ({union(f'SELECT {columns} FROM {table.name.sql}', branches)})"


def _key(table: Relation) -> tuple[str, ...]:
    """A primary key does not reach into the tables that inherit."""
    return table.primary_key if all(child.is_partition for child in table.children) else ()


def _with_values(table: Relation, branch: list[Item]) -> str:
    """With no key, as in a view, the values that the branch's own rows hold lead back to them.

    An index takes a list of values even beside an OR. For many, it gets the range that they span.
    """
    columns = _joined_columns(table, branch)
    if not columns:
        return text(branch)
    rows = f"FROM {table.name.sql} WHERE {in_order(branch)} GROUP BY {', '.join(columns)}"
    few, many = [], []
    for column in columns:
        values = f"SELECT v FROM (SELECT {column} AS v, count(*) OVER () AS n {rows}) found"
        few.append(f"{column} = ANY (ARRAY({values} WHERE n <= {_MOST_LISTED}))")
        ends = f"{values} WHERE n > {_MOST_LISTED} ORDER BY v"
        many.append(f"{column} BETWEEN ({ends} LIMIT 1) AND ({ends} DESC LIMIT 1)")
    return f"({text(branch)}) AND ({' AND '.join(few)} OR {' AND '.join(many)})"


def _joined_columns(table: Relation, branch: list[Item]) -> list[str]:
    """The left side of an IN, which is never null in a row that is found."""
    plain = {quote(c.name) for c in table.columns.values() if not c.type_name.endswith("]")}
    for columns, query in filter(None, map(among, operands(branch, "and"))):
        names = {quoted(COLUMN.sub(r"\1", column)) for column in columns}
        if names <= plain and has(query.items, ":subject"):
            return columns
    return []
