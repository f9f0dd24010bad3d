"""`provibr audit`: runs the catalog for a sample of subjects, and tests it against the rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from provibr.adopt.audit.addresses import all_addresses, sampled_addresses
from provibr.adopt.audit.empty import empty_section
from provibr.adopt.audit.exported import ExportedRows
from provibr.adopt.audit.mentions import Mentions
from provibr.adopt.audit.referred import referred_from
from provibr.adopt.audit.scope import Scope
from provibr.adopt.audit.subjects import Directory, pick, spread
from provibr.adopt.findings import Finding, Report
from provibr.adopt.sampling import Sampler
from provibr.catalog.model import Catalog
from provibr.catalog.subjects import AddressSubject, Subject
from provibr.db import Connection, query
from provibr.errors import ExportFailure
from provibr.source.drift import vanished
from provibr.source.failures import reading
from provibr.source.introspect import introspect
from provibr.source.links.ties import graph_of
from provibr.source.plan import plan_export

# Yields the steps that it is given, and may show progress under the description.
Track = Callable[[Sequence[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Audit:
    report: Report
    subjects: int
    accepted: int


def audit(
    connection: Connection,
    catalog: Catalog,
    kind: str | None = None,
    ids: Sequence[str] = (),
    *,
    sample: int = 20,
    track: Track = lambda steps, _description: steps,
) -> Audit:
    kinds = {kind: catalog.subject(kind)} if kind else catalog.subjects
    findings: list[Finding] = []
    audited = 0
    with reading(), connection.transaction():
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        connection.execute(query("audit_begin"))
        schema = introspect(connection)
        for gap in vanished(catalog, schema):
            if gap.subject_kind:
                raise ExportFailure(gap.kind, gap.message)
        for name, subject in kinds.items():
            sampler = Sampler(connection, schema)
            chosen, is_everyone = list(ids), False
            if isinstance(subject, AddressSubject):
                # Any address will do for a plan, and the plan says where to look for real ones.
                scope = _scope(connection, catalog, name, "nobody@example.invalid")
                sampler, seen = scope.sampler, all_addresses(scope.addresses)
                chosen = chosen or spread(seen, sample)
            elif isinstance(subject, Subject) and not ids:
                chosen, is_everyone = pick(sampler, schema[subject.table], subject.key, sample)
            if chosen:
                if not subject.address:
                    scope = _scope(connection, catalog, name, chosen[0])
                sampler = scope.sampler
                findings += _audit_kind(scope, chosen, is_everyone, track)
                audited += len(chosen)
            findings += _limits(sampler, name, len(chosen), is_sample=not (ids or is_everyone))
    report = Report()
    standing = [finding for finding in findings if not finding.is_accepted(catalog)]
    for finding in standing:
        is_a_limit = finding.kind in ("not_read", "sampled")
        (report.warnings if is_a_limit else report.errors).append(finding)
    if not audited:
        message = "No subject could be read, so nothing was audited. Name some: audit KIND ID…"
        report.errors.append(Finding("not_checked", message))
    return Audit(report, audited, len(findings) - len(standing))


def _scope(connection: Connection, catalog: Catalog, kind: str, subject_id: str) -> Scope:
    # Rolling back frees the locks that planning takes, and ends the subject's row security.
    with connection.transaction(force_rollback=True):
        plan = plan_export(connection, catalog, kind, subject_id)
    sampler, graph = Sampler(connection, plan.schema), graph_of(connection, catalog, plan.schema)
    tables = [each.relation for each in plan.queries if catalog.subjects[kind].address]
    addresses = {table: sampled_addresses(sampler, graph, table) for table in tables}
    return Scope(sampler, graph, plan, addresses)


def _audit_kind(scope: Scope, ids: list[str], is_everyone: bool, track: Track) -> Iterator[Finding]:
    directory, contacts = Directory(scope), {}
    for subject_id in ids:
        with scope.as_subject(subject_id) as key:
            contacts[key.value] = directory.contacts_of(key)
    mentions = Mentions(scope, contacts)
    for table in track(mentions.tables(), f"Searching tables for each {scope.kind}"):
        mentions.search(table)

    sections = [ExportedRows(scope, each, directory) for each in scope.plan.queries]
    # An order leads to its address. The address names no subject, and does not lead to its city.
    links = [
        list(referred_from(scope, each.query, each.claims[0])) if each.claims else []
        for each in sections
    ]
    for subject_id in track(list(contacts), f"Reading each {scope.kind}'s rows"):
        with scope.as_subject(subject_id) as key:
            mentions.read(key)
            for section, outgoing in zip(sections, links, strict=True):
                if section.read(key):
                    for link in outgoing:
                        link.read(key)

    for section, outgoing in zip(sections, links, strict=True):
        yield from empty_section(scope, section, saw_everyone=is_everyone)
        yield from section.findings()
        for link in outgoing:
            yield from link.findings()
    yield from mentions.findings()


def _limits(sampler: Sampler, kind: str, subjects: int, *, is_sample: bool) -> Iterator[Finding]:
    for cause, places in sampler.unread.items():
        message = f"For {kind}, could not check {', '.join(sorted(places))}: {cause}."
        yield Finding("not_read", message, subject_kind=kind)
    if not subjects:
        yield Finding("not_read", f"Found no {kind} to audit.", subject_kind=kind)
    elif is_sample:
        message = f"For {kind}, audited a sample of {subjects:,}. --subjects sets its size."
        yield Finding("sampled", message, subject_kind=kind)
    for extent, places in sampler.partial.items():
        message = f"For {kind}, read only {extent}: {', '.join(sorted(places))}."
        yield Finding("sampled", message, subject_kind=kind)
