"""What can be wrong with SQL that compiles. The judge gives each finding its place."""

from collections.abc import Iterator

from provibr.catalog.fragments import enclose
from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName, quote
from provibr.catalog.subjects import Kind
from provibr.db import Connection, query
from provibr.schema.binding import bind
from provibr.schema.findings import Finding
from provibr.schema.guards.bare_tables import BareTables
from provibr.schema.guards.borrowing import bare_outer_names, self_comparisons
from provibr.schema.guards.branches import has_direct_term, loose_branches
from provibr.schema.guards.tree import Node, query_tree
from provibr.schema.guards.twins import Found, Precaution, Twins
from provibr.schema.guards.wording import written_branch
from provibr.schema.introspect import Schema
from provibr.schema.policies import no_policy, policy_problem

__all__ = ["Guards", "Precaution"]

_MATERIALISED_VIEW = "m"
_BOOLEAN = "16"


class Guards:
    """Judges SQL against the source as it is now: a renamed column can turn it into a leak."""

    def __init__(self, connection: Connection, catalog: Catalog, schema: Schema) -> None:
        self._connection, self._catalog = connection, catalog
        self._bare_tables = BareTables(connection, catalog, schema)
        self._relations = {str(relation.oid): relation for relation in schema.values()}
        types = connection.execute(query("source_operator_schemas")).fetchall()
        self._out_of_reach = {str(t["oid"]): t["schema"] for t in types if not t["is_usable"]}
        self._twins = Twins(connection, {str(t["oid"]): t["base"] for t in types})

    def of_condition(
        self, table: TableName, condition: str, kind: str, key_type: str
    ) -> list[Found]:
        """Raises Postgres's error if the condition does not compile."""
        subject = self._catalog.subjects[kind]
        sql, tree = self._read(table, enclose(condition), key_type)
        logic = list(_of_logic(sql, tree, is_condition=True))
        return [
            *self._of_reading(tree, subject),
            *self._bare_tables.of(table, sql, tree),
            *self._twins.of(tree, subject, key_type),
            *_of_nulls(sql, tree),
            *(self._beside_policies(logic, tree) if subject.row_security else logic),
        ]

    def of_value(
        self, table: TableName, expression: str, kind: str, key_type: str
    ) -> list[Finding]:
        # In WHERE, an aggregate or a function that returns several rows is an error.
        sql, tree = self._read(table, f"{enclose(expression)} IS NULL", key_type)
        return [
            *self._of_reading(tree, self._catalog.subjects[kind]),
            *self._bare_tables.of(table, sql, tree),
            *_of_logic(sql, tree, is_condition=False),
        ]

    def _read(self, table: TableName, where: str, key_type: str) -> tuple[str, Node]:
        statement = f"SELECT FROM {table.sql} WHERE {where}"
        return bind(statement, key_type, lambda sql, _: (sql, query_tree(self._connection, sql)))

    def _beside_policies(self, found: list[Finding], tree: Node) -> Iterator[Finding]:
        """Where the catalog opts in, a table's policies can tell its subjects apart."""
        own = list(tree.nodes("rtable")[0].walk())
        tables = filter(None, (self._relations.get(node.word("relid")) for node in own))
        has_policies = any(table.has_row_security for table in tables)
        for each in found:
            if each.kind != "same_rows" or not has_policies:
                yield each
            elif not any(node.nodes("securityQuals") for node in own):
                message = (
                    "Only row security tells subjects apart here, and it does not apply to this "
                    "role. Read with a role that does not own the table and lacks BYPASSRLS."
                )
                yield Finding("row_security", message)

    def _of_reading(self, tree: Node, subject: Kind) -> Iterator[Finding]:
        """What this role would read wrongly, or not from the snapshot."""
        for node in tree.walk():
            if node.location >= 0 and (schema := self._out_of_reach.get(node.word("vartype"))):
                message = (
                    f"A column's type has its operators in schema {schema}, and without them it "
                    f"would be compared as another type. Grant this role USAGE on {quote(schema)}."
                )
                yield Finding("not_compiled", message)
            if not (relation := self._relations.get(node.word("relid"))):
                continue
            policies = node.nodes("securityQuals") if subject.row_security else []
            if any(map(_is_false, policies)):
                yield Finding("row_security", no_policy(relation))
            elif policies and (problem := policy_problem(self._connection, relation, subject)):
                yield Finding("row_security", problem)
            is_foreign = any(table.is_foreign for table in (relation, *relation.descendants()))
            if is_foreign or node.word("relkind") == _MATERIALISED_VIEW:
                where = "on another server" if is_foreign else "from its last refresh"
                message = (
                    f"{relation.name} has rows {where}, so they may be older or newer than the "
                    "export's snapshot. The envelope says so."
                )
                yield Finding("outside_snapshot", message)


def _is_false(node: Node) -> bool:
    """Postgres puts `false` in the place of the policies when none applies."""
    return node.tag == "CONST" and set(node.fields["constvalue"][2:-1]) == {"0"}


def _of_nulls(sql: str, tree: Node) -> Iterator[Finding]:
    """For a guest no key would show that rows are missing."""
    for node in tree.walk():
        is_test = node.tag == "OPEXPR" and node.word("opresulttype") == _BOOLEAN
        has_null = any(side.word("constisnull") == "true" for side in node.nodes("args"))
        if is_test and has_null and node.location >= 0:
            message = (
                f"{written_branch(sql, node)} is never true, so rows would be missed. "
                "Write IS NULL or IS NOT NULL."
            )
            yield Finding("null_comparison", message)
            return


def _of_logic(sql: str, tree: Node, *, is_condition: bool) -> Iterator[Finding]:
    branches = loose_branches(tree) if is_condition else []
    is_broken = any(branch.is_broken_join for branch in branches)
    for slip in self_comparisons(sql, tree):
        # Beside `user_id = :subject`, a join that has slipped lets in only the subject's own rows.
        if slip.is_borrowed or not (is_broken or (is_condition and has_direct_term(tree))):
            message = (
                f"{slip.sentence}, so it could match everyone's rows. "
                "Write the column with its table's name."
            )
            yield Finding("borrowed_column" if slip.is_borrowed else "broken_join", message)
            return
    for branch in branches:
        written = written_branch(sql, branch.node)
        if branch.is_broken_join:
            message = (
                f"{written} uses no column of the section's table to reach :subject, so it would "
                "match everyone's rows. In the subquery, write each column with its table's name."
            )
            yield Finding("broken_join", message)
        else:
            message = (
                f"{written} gives every subject the same rows. Unless they are about nobody, "
                "compare a column with :subject on each side of an OR."
            )
            yield Finding("same_rows", message)
    if names := bare_outer_names(sql, tree):
        message = (
            f"A subquery takes {', '.join(names)} from an outer table, and would mean something "
            "else if its own table gained such a column. Write the column with its table's name."
        )
        yield Finding("unqualified_column", message)
