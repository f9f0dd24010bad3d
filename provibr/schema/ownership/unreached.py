"""The second test: no row that refers to the subject, or to a row of theirs, goes to nobody."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from provibr.catalog.fragments import enclose
from provibr.schema.drift import decided_tables, without_children_read_elsewhere
from provibr.schema.findings import Finding
from provibr.schema.introspect import Relation
from provibr.schema.ownership.lookups import has_index
from provibr.schema.ownership.outcome import Outcome
from provibr.schema.ownership.owners import Owners
from provibr.schema.ownership.paths import Path
from provibr.schema.ownership.strangers import Reads
from provibr.schema.references.ties import is_account

# Each takes about as long to plan as a small section.
_MOST_REACHES = 12


@dataclass(frozen=True)
class Reach:
    """The subject's rows on one path."""

    sql: str
    # True for a row that is somebody else's after all.
    excuse: str
    finding: Finding
    # The recipient reads it.
    reason: str | dict[str, str] | None
    # The tables that it would read whole.
    unindexed: frozenset[Relation]


@dataclass(frozen=True)
class Search:
    """Of one table, for the rows that none of its sections has."""

    table: Relation
    # What is known if it finds nothing.
    outcome: Outcome
    reaches: list[Reach] = field(default_factory=list)
    lacking: str = ""
    # All that its statements may read.
    tables: frozenset[Relation] = frozenset()
    reads: Reads = field(default_factory=set)

    def _rows(self, reaches: list[Reach]) -> str:
        found = " OR ".join(f"({reach.sql})" for reach in reaches)
        return f"FROM {self.table.name.sql} WHERE ({found}) AND {self.lacking}"

    def suspects(self, reaches: list[Reach]) -> str:
        """Mostly there is none, and this is far quicker to plan than `rows`."""
        return f"SELECT count(*) {self._rows(reaches)}"

    def rows(self, reaches: list[Reach], *values: str) -> str:
        """Each row as `place`, which is that of its first reach, and then the values."""
        cases = "".join(
            f" WHEN ({reach.sql}) AND ({reach.excuse}) IS NOT TRUE THEN {place}"
            for place, reach in enumerate(reaches)
        )
        selected = ", ".join([f"CASE{cases} END AS place", *values])
        return (
            f"SELECT * FROM (SELECT {selected} {self._rows(reaches)} OFFSET 0) r WHERE place >= 0"
        )


def search_of(owners: Owners, table: Relation, conditions: dict[str, str], merged: bool) -> Search:
    """`merged` is for a subject into whose account others were merged."""
    sections, catalog = owners.sections_on(table), owners.database.catalog
    theirs = [path for path in owners.paths.of(table) if _makes_it_theirs(owners, table, path)]
    # Where each row has a nearer owner, it is theirs, or it is found on their path.
    sure = [len(path) for path in theirs if owners.paths.owns(path) and _is_never_null(table, path)]
    near = [path for path in theirs if len(path) <= min(sure, default=len(path))]
    wanted = [(path, False) for path in near if not _is_covered(owners, sections, path)]
    wanted += [(path, True) for path in near if merged]
    if not wanted:
        is_proved = theirs or any(_is_whole(owners, name) for name in sections)
        return Search(table, Outcome.PROVED if is_proved else Outcome.NO_KEYS)
    on_table = [s for s in catalog.sections_of(owners.kind).values() if s.table == table.name]
    paths = [each for each in wanted if owners.readable(table, each[:1])][:_MOST_REACHES]
    # One statement binds one key.
    if len(on_table) > len(sections) or not paths:
        return Search(table, Outcome.NOT_RUN)

    reads = {column for path, _ in paths for column in owners.lookups.reads(table, path)}
    reaches = [
        _reach(owners, table, path, conditions, of_merged, reads) for path, of_merged in paths
    ]
    lacking = f"({' OR '.join(enclose(conditions[name]) for name in sections)}) IS NOT TRUE"
    if narrowing := without_children_read_elsewhere(table, decided_tables(catalog)):
        lacking += f" AND {table.name.sql}.{narrowing}"
    tables = {table, *(holder for holder, _ in reads)}
    is_hidden = any(holder.row_security_applies for holder in tables)
    names = set[str]().union(*(owners.names[name] for name in sections))
    tables |= {other for other in owners.database.schema.values() if other.name.name in names}
    return Search(
        table,
        Outcome.PARTIAL if is_hidden or paths != wanted else Outcome.PASSED,
        # A row that is also missed in another way must not pass as accepted.
        sorted(reaches, key=lambda reach: reach.reason is not None),
        lacking,
        frozenset(member for each in tables for member in (each, *each.descendants())),
        reads,
    )


def _is_never_null(table: Relation, path: Path) -> bool:
    holders = (table, *(reference.target for reference in path))
    return all(
        reference.declared and not reference.type_column and holder.columns[column].not_null
        for holder, reference in zip(holders, path, strict=False)
        for column in reference.columns
    )


def _is_whole(owners: Owners, section: str) -> bool:
    routes = owners.conditions[section].routes
    return bool(routes.whole or routes.follows)


def _is_routed(owners: Owners, table: Relation, path: Path) -> bool:
    return any(path in owners.conditions[name].routes.paths for name in owners.sections_on(table))


def _is_chosen(owners: Owners, table: Relation, path: Path) -> bool:
    """Whether a condition on the table goes by this path. Of opaque SQL, its names must tell."""
    columns = {reference.column for reference in path}
    opaque = [n for n in owners.sections_on(table) if not owners.conditions[n].routes.proves]
    return _is_routed(owners, table, path) or any(columns <= owners.names[name] for name in opaque)


def _makes_it_theirs(owners: Owners, table: Relation, path: Path) -> bool:
    # An address is no key: the catalog alone says which of its rows are a guest's.
    if owners.goal.is_address and (len(path) == 1 or not owners.sections_on(path[-1].table)):
        return False
    is_certain = not (path and (path[-1].doubt or path[-1].is_array))
    return owners.paths.owns(path) or (is_certain and _is_routed(owners, table, path))


def _is_covered(owners: Owners, sections: list[str], path: Path) -> bool:
    """What a parent's sections leave out is reported there, and not again for each child."""
    routes = [owners.conditions[name].routes for name in sections]
    if any(path in each.whole for each in routes):
        return True
    followed = {name for each in routes for by, name in each.follows if (by,) == path[:1]}
    return bool(followed) and (
        followed.issuperset(owners.sections_on(path[0].target))
        or _is_covered(owners, sorted(followed), path[1:])
    )


def _reach(
    owners: Owners,
    table: Relation,
    path: Path,
    conditions: dict[str, str],
    merged: bool,
    reads: Reads,
) -> Reach:
    section, column, kind = owners.sections_on(table)[0], owners.column_of(path), owners.kind
    remedy = "Widen" if _is_chosen(owners, table, path) else "Add this path to"
    rows = f"rows that lead to a {kind} by {table.name}.{column}, and that go to nobody"
    if merged and owners.paths.merge:
        # Another column, so that to accept the one does not hide the other.
        remedy, column = "Add those accounts to", owners.paths.merge.column
        rows = f"the rows of accounts that were merged into a {kind}'s, by {column}"
    message = (
        f"Section {section} lacks {rows}. {remedy} rows.{kind}, or accept this with a reason "
        "for the recipient."
    )
    finding = owners.finding("unreached_rows", section, column, message)
    accepted = finding.acceptance(owners.database.catalog)
    indexed = path[:-1] if owners.goal.is_address else path
    return Reach(
        _on_path(owners, table, path, conditions, merged),
        " OR ".join(_excuses(owners, table, path, reads)) or "false",
        finding,
        accepted.reason if accepted else None,
        frozenset(reference.table for reference in indexed if not has_index(reference)),
    )


def _on_path(
    owners: Owners, table: Relation, path: Path, conditions: dict[str, str], merged: bool
) -> str:
    if not owners.goal.is_address:
        return owners.lookups.on_path(table, path, merged=merged)
    if len(path) == 1:
        exported = " OR ".join(enclose(conditions[name]) for name in owners.sections_on(table))
        return f"({exported}) AND {owners.lookups.leads_here(table, path)}"
    parent = path[0].target
    rows = f"{parent.name.sql} WHERE {_on_path(owners, parent, path[1:], conditions, merged)}"
    return owners.lookups.referring(table, path[0], rows)


def _excuses(owners: Owners, table: Relation, path: Path, reads: Reads) -> Iterator[str]:
    """A comment on the subject's post is its author's, and a message goes to its sender."""
    if owners.tenancy:
        yield owners.in_another_tenant(table)
    is_chosen = _is_chosen(owners, table, path)
    for other in owners.readable(table, owners.paths.of(table)):
        is_owner = owners.paths.owns(other)
        if is_chosen:
            has_it = is_owner and len(other) < len(path)
        else:
            is_given = len(other) <= len(path) or _is_chosen(owners, table, other)
            has_it = (is_owner and is_given) or _is_routed(owners, table, other)
        if has_it and other != path:
            reads.update(owners.lookups.reads(table, other))
            yield f"NOT {owners.lookups.leads_here(table, other)}"
    for kind in owners.database.catalog.subjects:
        if kind != owners.kind and (others := owners.database.owners(kind)):
            for other in others.readable(table, _handed_over(owners, others, table, path)):
                reads.update(others.lookups.reads(table, other))
                yield f"({others.lookups.keys(table, other)})[1] <> ''"


def _handed_over(owners: Owners, others: Owners, table: Relation, path: Path) -> Iterator[Path]:
    """The paths by which a row goes to a subject of another kind instead."""
    has_account = is_account(owners.database.graph, others.goal.table)
    if owners.goal.is_address and has_account:
        yield from filter(others.paths.owns, others.paths.of(table))
        return
    own = [owners.conditions[name].routes for name in owners.sections_on(table)]
    is_nearer = len(path) > 1 and not _is_chosen(owners, table, path)
    for name in others.sections_on(table):
        for other in others.conditions[name].routes.paths:
            if len(other) == 1 and (
                any(other[0].column in each.empty for each in own)
                or (is_nearer and (has_account or others.goal.is_address))
            ):
                yield other
