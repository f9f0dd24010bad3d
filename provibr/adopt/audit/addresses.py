"""For a kind with no table: finds the columns that hold e-mail addresses, by their values."""

from provibr.adopt.sampling import Sampler, column_sql
from provibr.formats.addresses import as_key, typed_address
from provibr.schema.introspect import Relation
from provibr.schema.references.graph import Graph
from provibr.schema.references.ties import account_references

_ROWS = 1_000


def without_account(graph: Graph, table: Relation) -> str:
    """SQL for the rows that belong to no account. The others are their account's to export."""
    terms = [
        f"{column_sql(table, reference.column)} IS NULL"
        for reference in account_references(graph, table)
    ]
    return " AND ".join(terms) or "true"


def all_addresses(sampled: dict[Relation, dict[str, set[str]]]) -> set[str]:
    return {
        address for columns in sampled.values() for each in columns.values() for address in each
    }


def sampled_addresses(sampler: Sampler, graph: Graph, table: Relation) -> dict[str, set[str]]:
    """By column, for the columns that are mostly addresses."""
    texts = [column for column in table.columns if graph.type_of(table, column).family == "text"]
    if not (columns := sampler.readable(table, texts)):
        return {}
    values = [f"left({column_sql(table, column)}::text, 300)" for column in columns]
    rows, found = sampler.scan(table, values, _ROWS, without_account(graph, table)), {}
    for number, column in enumerate(columns):
        filled = {as_key(row[number] or "") for row in rows} - {""}
        addresses = {text for text in filled if typed_address(text) == text}
        if 2 * len(addresses) > len(filled):
            found[column] = addresses
    return found
