"""What the draft and `provibr decide` know of one database, whatever the catalog decides."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property

from provibr.adopt.databases import connector, other_views
from provibr.adopt.draft.cast import Cast
from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.conditions import Conditions
from provibr.adopt.draft.doubts import Doubts
from provibr.adopt.draft.roles import Role, role
from provibr.adopt.draft.sample.addresses import Addresses
from provibr.adopt.draft.sample.polymorphic import resolve_types
from provibr.adopt.draft.sample.reader import Reader
from provibr.adopt.draft.sample.references import chance_references, revise_references
from provibr.adopt.draft.titles import Titles
from provibr.adopt.sampling import Sampler, reading_rows
from provibr.catalog.model import Catalog
from provibr.catalog.names import TableName
from provibr.config.settings import Settings
from provibr.db import Connection, query
from provibr.errors import CatalogError
from provibr.schema.drift import vanished
from provibr.schema.introspect import Relation, introspect
from provibr.schema.references.reference import Reference
from provibr.schema.references.ties import graph_and_homes


class Survey:
    def __init__(self, connection: Connection, catalog: Catalog, *, sample: bool) -> None:
        """`catalog` is as this database sees it."""
        self.connection, self.first = connection, catalog
        self.schema = introspect(connection)
        if problems := [gap.message for gap in vanished(catalog, self.schema) if gap.subject_kind]:
            raise CatalogError("The catalog", problems)
        self.graph, homes = graph_and_homes(connection, catalog, self.schema)
        keywords = connection.execute(query("adoption_keywords"))
        self.conditions = Conditions(frozenset(row["word"] for row in keywords))
        with reading_rows(connection):
            sampler = Sampler(connection, self.schema, is_blind=not sample)
            self.reader = Reader(sampler, self.graph, self.conditions)
            self.addresses = Addresses(self.reader)
            if not homes:
                revise_references(self.reader)
                resolve_types(self.reader)
                self.graph.people |= self.addresses.tables_of_people()
            self.by_chance = [
                reference
                for table in self.graph.tables
                for subject in self.graph.subjects
                if table not in self.graph.subjects
                for reference in chance_references(self.reader, table, subject)
            ]
        roots = [(k, s.key, None, self.schema[s.table]) for k, s in catalog.table_subjects.items()]
        if not (roots or homes):
            self.graph.references[nobody := Relation(0, TableName("", "nobody"))] = []
            roots = [("", "id", None, nobody)]
        # By kind, and by the column of the subject's row that another database's rows hold.
        self.casts = {
            (kind, column): Cast(self.graph, kind, Claim(table, key))
            for kind, key, column, table in (*roots, *homes)
        }
        self.doubts = cache(lambda kind: Doubts(self.cast(kind), self.addresses))

    def cast(self, kind: str) -> Cast:
        """A kind with no table sees the schema's people as the first that has one does."""
        return self.casts.get((kind, None)) or next(iter(self.casts.values()))

    def names_staff(self, reference: Reference) -> bool:
        """By its name, or because a few of those whom it refers to are on all the rows."""
        referring, referred, people = self.reader.spread(reference)
        is_few = 0 < 4 * referred <= min(referring, people)
        return role(reference) is Role.ACTOR or (is_few and role(reference) is not Role.PLAIN)

    def view(self, catalog: Catalog) -> Catalog:
        types = {k: getattr(s, "key_types", {}) for k, s in self.first.subjects.items()}
        return catalog.of_database(self.first.database, types)

    @cached_property
    def titles(self) -> Titles:
        return Titles(self.graph)

    def unread(self) -> list[str]:
        return [
            f"Judged by names alone, because {cause}: {', '.join(sorted(places))}."
            for cause, places in self.reader.sampler.unread.items()
        ]


@contextmanager
def surveys(
    main: Connection, catalog: Catalog, settings: Settings, *, sample: bool
) -> Iterator[list[Survey]]:
    """The main database's, and that of each other one that the catalog or a setting names."""
    with ExitStack() as stack:
        found = [Survey(main, catalog, sample=sample)]
        for view in other_views(main, catalog, settings.source_urls):
            connection = stack.enter_context(connector(settings)(view.database))
            found.append(Survey(connection, view, sample=sample))
        yield found
