"""`provibr audit`: runs the catalog for a sample of subjects, and tests it against the rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from provibr.adopt.audit.addresses import all_addresses, sampled_addresses
from provibr.adopt.audit.empty import empty_section
from provibr.adopt.audit.exported import ExportedRows
from provibr.adopt.audit.keys import OtherKeys
from provibr.adopt.audit.mentions import Mentions
from provibr.adopt.audit.referred import referred_from
from provibr.adopt.audit.scope import Scope
from provibr.adopt.audit.subjects import Directory, pick, spread
from provibr.adopt.databases import Connect, connector, other_views
from provibr.adopt.findings import Finding, Report
from provibr.adopt.sampling import Sampler
from provibr.catalog.model import Catalog
from provibr.catalog.subjects import Subject
from provibr.config import MAIN, Settings
from provibr.db import Connection, query
from provibr.errors import ExportFailure, ProvibrError
from provibr.source.drift import vanished
from provibr.source.failures import reading
from provibr.source.identity import Identity, key_types
from provibr.source.introspect import introspect
from provibr.source.links.ties import graph_and_homes
from provibr.source.plan import plan_export

# Yields the steps that it is given, and may show progress under the description.
Track = Callable[[Sequence[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Audit:
    report: Report
    subjects: int
    accepted: int


@dataclass(frozen=True)
class _Sample:
    """The subjects of one kind that are audited, as the database that has them knows them."""

    scope: Scope
    is_everyone: bool
    directory: Directory
    contacts: dict[str, set[str]]


@dataclass(frozen=True)
class _Request:
    kinds: list[str]
    ids: Sequence[str]
    size: int
    track: Track


def audit(
    connection: Connection,
    catalog: Catalog,
    kind: str | None = None,
    ids: Sequence[str] = (),
    *,
    sample: int = 20,
    track: Track = lambda steps, _description: steps,
    settings: Settings | None = None,
) -> Audit:
    """`connection` is the main database's. `settings` lead to the others."""
    if kind:
        catalog.subject(kind)
    request = _Request([kind] if kind else list(catalog.subjects), ids, sample, track)
    # By kind and database.
    samples: dict[tuple[str, str], _Sample] = {}
    with _reading_rows(connection):
        findings = list(_audit_database(connection, catalog, request, samples))
        for view in other_views(connection, catalog):
            found = _audit_other(connector(settings or Settings()), view, request, samples)
            findings += [finding.of_source(view.database) for finding in found]
    findings += _unaudited(catalog, request.kinds)
    report = Report()
    standing = [finding for finding in findings if not finding.is_accepted(catalog)]
    for finding in standing:
        is_a_limit = finding.kind in ("not_read", "sampled")
        (report.warnings if is_a_limit else report.errors).append(finding)
    audited = {(name, id) for (name, _), each in samples.items() for id in each.contacts}
    if not audited:
        message = "No subject could be read, so nothing was audited. Name some: audit KIND ID…"
        report.errors.append(Finding("not_checked", message))
    return Audit(report, len(audited), len(findings) - len(standing))


@contextmanager
def _reading_rows(connection: Connection) -> Iterator[None]:
    with reading(), connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.execute(query("audit_begin"))
        yield


def _audit_other(
    connect: Connect, view: Catalog, request: _Request, samples: dict[tuple[str, str], _Sample]
) -> Iterator[Finding]:
    try:
        with connect(view.database) as connection, _reading_rows(connection):
            yield from _audit_database(connection, view, request, samples)
            for kind in request.kinds:
                if not view.subjects[kind].address and (sample := samples.get((kind, MAIN))):
                    yield from _audit_elsewhere(connection, view, sample, connect, request.track)
    except ProvibrError as error:
        yield Finding("not_checked", str(error))


def _audit_database(
    connection: Connection,
    catalog: Catalog,
    request: _Request,
    samples: dict[tuple[str, str], _Sample],
) -> Iterator[Finding]:
    """For the kinds whose subjects can be found here. It adds to `samples`."""
    schema = introspect(connection)
    for gap in vanished(catalog, schema):
        if gap.subject_kind:
            raise ExportFailure(gap.kind, gap.message)
    for kind in request.kinds:
        subject, sampler, scope = catalog.subjects[kind], Sampler(connection, schema), None
        chosen, is_everyone = list(request.ids), False
        if isinstance(subject, Subject):
            if not chosen:
                chosen, is_everyone = pick(
                    sampler, schema[subject.table], subject.key, request.size
                )
            scope = _scope(connection, catalog, kind, chosen[0]) if chosen else None
        elif subject.address and (catalog.sections_of(kind) or not catalog.all_sections_of(kind)):
            # Any address will do for a plan, and the plan says where to look for real ones.
            scope = _scope(connection, catalog, kind, "nobody@example.invalid")
            chosen = chosen or spread(all_addresses(scope.addresses), request.size)
        else:
            continue
        if scope and chosen:
            samples[kind, catalog.database] = sample = _sample(scope, chosen, is_everyone)
            yield from _audit_kind(scope, sample, request.track)
        if not chosen:
            yield Finding("not_read", f"Found no {kind} to audit.", subject_kind=kind)
        elif not (request.ids or is_everyone):
            message = f"For {kind}, audited a sample of {len(chosen):,}. --subjects sets its size."
            yield Finding("sampled", message, subject_kind=kind)
        yield from _limits(scope.sampler if scope else sampler, kind)


def _audit_elsewhere(
    connection: Connection, view: Catalog, sample: _Sample, connect: Connect, track: Track
) -> Iterator[Finding]:
    main, plan = sample.scope.sampler, sample.scope.plan
    types = key_types(main.connection, plan.catalog, plan.schema)
    first = Identity(plan.catalog, plan.kind, plan.subject, {}, types, lambda: connect(MAIN))
    keys = OtherKeys(main, plan, first)
    scope = _scope(connection, view, plan.kind, plan.subject.key.value, keys)
    yield from _audit_kind(scope, sample, track)
    for message in keys.failures:
        yield Finding("not_checked", message, subject_kind=plan.kind)
    yield from _limits(scope.sampler, plan.kind)


def _scope(
    connection: Connection, catalog: Catalog, kind: str, id: str, keys: OtherKeys | None = None
) -> Scope:
    # Rolling back frees the locks that planning takes, and ends the subject's row security.
    with connection.transaction(force_rollback=True):
        plan = plan_export(connection, catalog, kind, id, keys.for_planning() if keys else None)
    sampler = Sampler(connection, plan.schema)
    graph, homes = graph_and_homes(connection, catalog, plan.schema)
    tables = [each.relation for each in plan.queries if catalog.subjects[kind].address]
    addresses = {table: sampled_addresses(sampler, graph, table) for table in tables}
    return Scope(sampler, graph, plan, addresses, [h for h in homes if h.kind == kind], keys)


def _sample(scope: Scope, ids: list[str], is_everyone: bool) -> _Sample:
    directory, contacts = Directory(scope), {}
    for subject_id in ids:
        with scope.as_subject(subject_id) as key:
            contacts[key.value] = directory.contacts_of(key)
    return _Sample(scope, is_everyone, directory, contacts)


def _audit_kind(scope: Scope, sample: _Sample, track: Track) -> Iterator[Finding]:
    mentions = Mentions(scope, sample.contacts)
    for table in track(mentions.tables(), f"Searching tables for each {scope.kind}"):
        mentions.search(table)

    sections = [ExportedRows(scope, each, sample.directory) for each in scope.plan.queries]
    # An order leads to its address. The address names no subject, and does not lead to its city.
    links = [
        list(referred_from(each.scope, each.query, each.claims[0])) if each.claims else []
        for each in sections
    ]
    for subject_id in track(list(sample.contacts), f"Reading each {scope.kind}'s rows"):
        with scope.as_subject(subject_id) as key:
            mentions.read(key)
            for section, outgoing in zip(sections, links, strict=True):
                if section.read(key):
                    for link in outgoing:
                        link.read(key)

    for section, outgoing in zip(sections, links, strict=True):
        yield from empty_section(section, saw_everyone=sample.is_everyone)
        yield from section.findings()
        for link in outgoing:
            yield from link.findings()
    yield from mentions.findings()


def _limits(sampler: Sampler, kind: str) -> Iterator[Finding]:
    for cause, places in sampler.unread.items():
        message = f"For {kind}, could not check {', '.join(sorted(places))}: {cause}."
        yield Finding("not_read", message, subject_kind=kind)
    for extent, places in sampler.partial.items():
        message = f"For {kind}, read only {extent}: {', '.join(sorted(places))}."
        yield Finding("sampled", message, subject_kind=kind)


def _unaudited(catalog: Catalog, kinds: list[str]) -> Iterator[Finding]:
    if names := [name for name, each in catalog.fetched.items() if {*kinds} & {*each.kinds}]:
        message = f"Fetched sections are not audited, so test their handlers: {', '.join(names)}."
        yield Finding("not_read", message)
