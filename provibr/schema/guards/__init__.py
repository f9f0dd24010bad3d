"""What can be wrong with SQL that compiles. `provibr check` and every export ask here."""

from collections.abc import Iterator

from provibr.catalog.fragments import enclose
from provibr.catalog.names import TableName, quote
from provibr.catalog.subjects import Kind
from provibr.db import Connection, query
from provibr.schema.binding import bind
from provibr.schema.guards.borrowing import bare_outer_names, self_comparisons
from provibr.schema.guards.branches import has_direct_term, loose_branches
from provibr.schema.guards.fault import Fault
from provibr.schema.guards.tree import Node, query_tree
from provibr.schema.guards.twins import Twins
from provibr.schema.guards.wording import written_branch
from provibr.schema.introspect import Schema
from provibr.schema.policies import no_policy, policy_problem

__all__ = ["Fault", "Guards"]

_MATERIALISED_VIEW = "m"


class Guards:
    """Judges SQL against the source as it is now: a renamed column can turn it into a leak."""

    def __init__(self, connection: Connection, schema: Schema) -> None:
        self._connection = connection
        self._relations = {str(relation.oid): relation for relation in schema.values()}
        types = connection.execute(query("source_operator_schemas")).fetchall()
        self._out_of_reach = {str(t["oid"]): t["schema"] for t in types if not t["is_usable"]}
        self._twins = Twins(connection, {str(t["oid"]): t["base"] for t in types})

    def of_condition(
        self, table: TableName, condition: str, subject: Kind, key_type: str
    ) -> list[Fault]:
        """Raises Postgres's error if the condition does not compile."""
        return self._judge(table, enclose(condition), subject, key_type, is_condition=True)

    def of_value(
        self, table: TableName, expression: str, subject: Kind, key_type: str
    ) -> list[Fault]:
        where = f"{enclose(expression)} IS NULL"
        return self._judge(table, where, subject, key_type, is_condition=False)

    def _judge(
        self, table: TableName, where: str, subject: Kind, key_type: str, *, is_condition: bool
    ) -> list[Fault]:
        def faults(sql: str, _parameters: int) -> list[Fault]:
            tree = query_tree(self._connection, sql)
            return [
                *self._of_reading(tree, subject),
                *(self._twins.of(tree, subject, key_type) if is_condition else ()),
                *_of_logic(sql, tree, is_condition),
            ]

        return bind(f"SELECT FROM {table.sql} WHERE {where}", key_type, faults)

    def _of_reading(self, tree: Node, subject: Kind) -> Iterator[Fault]:
        """What this role would read wrongly, or not from the snapshot."""
        for node in tree.walk():
            if node.location >= 0 and (schema := self._out_of_reach.get(node.word("vartype"))):
                message = (
                    f"A column's type has its operators in schema {schema}, and without them it "
                    f"would be compared as another type. Grant this role USAGE on {quote(schema)}."
                )
                yield Fault("not_compiled", message, "source_denied")
            if not (relation := self._relations.get(node.word("relid"))):
                continue
            if any(map(_is_false, node.nodes("securityQuals"))):
                yield Fault("row_security", no_policy(relation), "row_security")
            elif node.nodes("securityQuals") and (
                problem := policy_problem(self._connection, relation, subject)
            ):
                yield Fault("row_security", problem, "row_security")
            is_foreign = any(table.is_foreign for table in (relation, *relation.descendants()))
            if is_foreign or node.word("relkind") == _MATERIALISED_VIEW:
                where = "on another server" if is_foreign else "from its last refresh"
                message = (
                    f"{relation.name} has rows {where}, so they may be older or newer than the "
                    "export's snapshot. The envelope says so."
                )
                yield Fault("outside_snapshot", message)


def _is_false(node: Node) -> bool:
    """Postgres puts `false` in the place of the policies when none applies."""
    return node.tag == "CONST" and set(node.fields["constvalue"][2:-1]) == {"0"}


def _of_logic(sql: str, tree: Node, is_condition: bool) -> Iterator[Fault]:
    branches = loose_branches(tree) if is_condition else []
    is_broken = any(branch.is_broken_join for branch in branches)
    for slip in self_comparisons(sql, tree):
        # Beside `user_id = :subject`, a join that has slipped lets in only the subject's own rows.
        if slip.is_borrowed or not (is_broken or (is_condition and has_direct_term(tree))):
            message = (
                f"{slip.sentence}, so it could match everyone's rows. "
                "Write the column with its table's name."
            )
            yield Fault(
                "borrowed_column" if slip.is_borrowed else "broken_join", message, "catalog"
            )
            return
    for branch in branches:
        written = written_branch(sql, branch.node)
        if branch.is_broken_join:
            message = (
                f"{written} uses no column of the section's table to reach :subject, so it would "
                "match everyone's rows. In the subquery, write each column with its table's name."
            )
            yield Fault("broken_join", message, "catalog")
        else:
            message = (
                f"{written} gives every subject the same rows. Unless they are about nobody, "
                "compare a column with :subject on each side of an OR."
            )
            yield Fault("same_rows", message)
    if names := bare_outer_names(sql, tree):
        message = (
            f"A subquery takes {', '.join(names)} from an outer table, and would mean something "
            "else if its own table gained such a column. Write the column with its table's name."
        )
        yield Fault("unqualified_column", message)
