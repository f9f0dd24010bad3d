"""`provibr draft`: a catalog from the source's names, types and keys, and rows if asked."""

import re
from datetime import UTC, datetime

from provibr.adopt.databases import connector, other_views
from provibr.adopt.draft import writing
from provibr.adopt.draft.conditions import Conditions
from provibr.adopt.draft.elsewhere import propose_elsewhere
from provibr.adopt.draft.guests import with_guests
from provibr.adopt.draft.ownership import Ownership
from provibr.adopt.draft.proposer import Proposer
from provibr.adopt.draft.sample import sampling
from provibr.adopt.draft.subjects import KIND, SubjectTable, find_label, parse_subjects
from provibr.adopt.draft.syntax import paragraphs, remark
from provibr.adopt.draft.update import Update
from provibr.catalog.load import parse_catalog
from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.db import Connection, query
from provibr.errors import CatalogError, ProvibrError
from provibr.schema.datatypes import data_types
from provibr.schema.drift import undecided, vanished
from provibr.schema.introspect import Schema, introspect
from provibr.schema.references.graph import Graph
from provibr.schema.references.guesses import with_guesses
from provibr.schema.references.people import address_columns

_ADDRESS = re.compile(rf"{KIND}=@")


def draft(
    connection: Connection,
    arguments: list[str],
    existing: str | None = None,
    file: str = "catalog",
    *,
    sample: bool = False,
) -> str:
    """The text of a catalog for the KIND=TABLE arguments, or `existing` plus what is new."""
    schema = introspect(connection)
    types = data_types(connection, schema)
    catalog = None if existing is None else parse_catalog(existing, file)
    known = _subjects_of(catalog, schema, file) if catalog else {}
    guests = [argument.removesuffix("=@") for argument in arguments if _ADDRESS.fullmatch(argument)]
    asked = parse_subjects([a for a in arguments if not _ADDRESS.fullmatch(a)], schema, types)
    known_guests = [kind for kind in catalog.subjects if kind not in known] if catalog else []
    for kind in {*guests, *known_guests} & {*asked, *known}:
        raise ProvibrError(f"Kind {kind} cannot be both an address and a table. Rename one.")
    guests = list(dict.fromkeys(known_guests + guests))
    for kind in asked.keys() & known.keys():
        if asked[kind].table is not known[kind].table:
            raise ProvibrError(
                f"In {file}, kind {kind} is table {known[kind].table.name}. "
                "Choose another name for the new kind, or change it there."
            )
    added = {kind: subject for kind, subject in asked.items() if kind not in known}
    subjects = known | added
    if not subjects:
        raise ProvibrError(
            "Name the table of accounts too, so that their rows can be told from those of people "
            "with no account: provibr draft user=users guest=@"
        )

    graph = with_guesses(Graph(schema, types, dict(subjects.values())))
    conditions = _conditions(connection)
    if sample:
        with sampling(connection, schema, graph, conditions) as rows:
            rows.revise_graph()
            kinds = {kind: rows.ownership(kind, *subject) for kind, subject in subjects.items()}
            proposals = rows.revise(list(Proposer(graph, kinds, conditions).proposals()), kinds)
            proposals = with_guests(proposals, guests, graph, conditions, rows.address_columns)
            addresses = {table: rows.address_column(table) for table in graph.subjects}
            unread = rows.unread()
    else:
        kinds = {kind: Ownership(graph, kind, *subject) for kind, subject in subjects.items()}
        proposals = list(Proposer(graph, kinds, conditions).proposals())
        proposals = with_guests(proposals, guests, graph, conditions, address_columns)
        addresses, unread = {}, []

    accounts = {p.table: p for p in proposals if p.table in graph.subjects and not p.side}
    headings = [[line] for line in map(remark, unread) if line not in (existing or "")]
    for kind, (table, key) in added.items():
        is_organisation = kinds[kind].cast.is_organisation
        label = find_label(accounts[table], addresses.get(table), is_organisation=is_organisation)
        headings.append(writing.subject_lines(kind, table.name, key, label))
    headings += [writing.address_lines(kind) for kind in guests if kind not in known_guests]
    today = datetime.now(UTC).date()
    if existing is None or catalog is None:
        entries = writing.Writer(today, [*kinds, *guests], [], {}).entries(
            proposals, with_groups=True
        )
        return writing.header(proposals, sampled=sample) + paragraphs(headings + entries)
    gaps = undecided(connection, catalog, schema)
    updated = Update(existing, catalog, schema, gaps).apply(
        [*kinds, *guests], headings, proposals, today
    )
    return _validated(updated, file)


def with_other_databases(
    main: Connection, text: str, settings: Settings, file: str, *, sample: bool = False
) -> str:
    """The catalog's text, plus what is new in each further database that it or a setting names."""
    for name in dict.fromkeys([*parse_catalog(text, file).other_databases, *settings.source_urls]):
        catalog = parse_catalog(text, file)
        (view,) = [v for v in other_views(main, catalog, [name]) if v.database == name]
        with connector(settings)(name) as connection:
            schema, conditions = introspect(connection), _conditions(connection)
            proposals, unread = propose_elsewhere(
                connection, view, schema, conditions, sample=sample
            )
            gaps = list(undecided(connection, view, schema))
        headings = [] if name in catalog.other_databases else [writing.source_lines(name)]
        headings += [[line] for line in map(remark, unread) if line not in text]
        update, today = Update(text, view, schema, gaps), datetime.now(UTC).date()
        text = _validated(update.apply(view.subjects, headings, proposals, today), file)
    return text


def _conditions(connection: Connection) -> Conditions:
    rows = connection.execute(query("adoption_keywords"))
    return Conditions(frozenset(row["word"] for row in rows))


def _validated(updated: str, file: str) -> str:
    try:
        parse_catalog(updated, file)
    except CatalogError as error:
        problem = (
            f"cannot be added to as it is laid out ({error.problems[0]}) Give each entry its own "
            "header, like [section.NAME], and write its rows as rows.KIND = …."
        )
        raise CatalogError(file, [problem]) from None
    return updated


def _subjects_of(catalog: Catalog, schema: Schema, file: str) -> dict[str, SubjectTable]:
    if problems := [gap.message for gap in vanished(catalog, schema) if gap.subject_kind]:
        raise CatalogError(file, problems)
    return {
        kind: SubjectTable(schema[subject.table], subject.key)
        for kind, subject in catalog.table_subjects.items()
    }
