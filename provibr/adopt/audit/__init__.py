"""`provibr audit`: runs the catalog for a sample of subjects, and tests it against the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from provibr.adopt.audit.addresses import all_addresses
from provibr.adopt.audit.keys import OtherKeys
from provibr.adopt.audit.kind import Sample, Track, audit_kind, limits_met, sample_of, scope_of
from provibr.adopt.audit.subjects import pick, spread
from provibr.adopt.databases import Connect, connector, other_views
from provibr.adopt.sampling import Sampler, reading_rows
from provibr.catalog.model import Catalog
from provibr.catalog.subjects import Subject
from provibr.config.settings import MAIN, Settings
from provibr.db import Connection
from provibr.errors import ExportFailure, ProvibrError
from provibr.schema.drift import vanished
from provibr.schema.findings import Finding, Report, unused
from provibr.schema.introspect import introspect
from provibr.source.identity import Identity, key_types

_LIMITS = ("not_read", "sampled")
_OWN_KINDS = (
    "others_rows", "other_tenant", "shared_rows", "secret_value", "other_person", "missed_rows",
    "empty_section",
)  # fmt: skip


@dataclass(frozen=True)
class Audit:
    report: Report
    subjects: int
    accepted: int


@dataclass(frozen=True)
class _Request:
    kinds: list[str]
    ids: Sequence[str]
    size: int
    shows_keys: bool
    track: Track


def audit(
    connection: Connection,
    catalog: Catalog,
    kind: str | None = None,
    ids: Sequence[str] = (),
    *,
    sample: int = 20,
    keys: bool = False,
    track: Track = lambda steps, _description: steps,
    settings: Settings | None = None,
) -> Audit:
    """`connection` is the main database's. `settings` lead to the others."""
    if kind:
        catalog.subject(kind)
    request = _Request([kind] if kind else list(catalog.subjects), ids, sample, keys, track)
    # By kind and database.
    samples: dict[tuple[str, str], Sample] = {}
    with reading_rows(connection):
        findings = list(_audit_database(connection, catalog, request, samples))
        for view in other_views(connection, catalog):
            found = _audit_other(connector(settings or Settings()), view, request, samples)
            findings += [finding.of_source(view.database) for finding in found]
    report = Report()
    # Only an audit of every row can tell that an entry is of no use.
    if not (kind or any(found.kind in (*_LIMITS, "not_checked") for found in findings)):
        entries = [entry for entry in catalog.acceptances if entry.kind in _OWN_KINDS]
        report.warnings += unused(entries, findings)
    findings += _unaudited(catalog, request.kinds)
    standing = [finding for finding in findings if not finding.is_accepted(catalog)]
    for finding in standing:
        (report.warnings if finding.kind in _LIMITS else report.errors).append(finding)
    audited = {(name, id) for (name, _), each in samples.items() for id in each.contacts}
    if not audited:
        message = "No subject could be read, so nothing was audited. Name some: audit KIND ID…"
        report.errors.append(Finding("not_checked", message))
    return Audit(report, len(audited), len(findings) - len(standing))


def _audit_other(
    connect: Connect, view: Catalog, request: _Request, samples: dict[tuple[str, str], Sample]
) -> Iterator[Finding]:
    try:
        with connect(view.database) as connection, reading_rows(connection):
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
    samples: dict[tuple[str, str], Sample],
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
            scope = scope_of(connection, catalog, kind, chosen[0]) if chosen else None
        elif subject.address and (catalog.sections_of(kind) or not catalog.all_sections_of(kind)):
            # Any address will do for a plan, and the plan says where to look for real ones.
            scope = scope_of(connection, catalog, kind, "nobody@example.invalid")
            chosen = chosen or spread(all_addresses(scope.addresses), request.size)
        else:
            continue
        if scope and chosen:
            sample = sample_of(scope, chosen, is_everyone, request.shows_keys)
            samples[kind, catalog.database] = sample
            yield from audit_kind(scope, sample, request.track)
        if not chosen:
            yield Finding("not_read", f"Found no {kind} to audit.", subject_kind=kind)
        elif not (request.ids or is_everyone):
            message = f"For {kind}, audited a sample of {len(chosen):,}. --subjects sets its size."
            yield Finding("sampled", message, subject_kind=kind)
        yield from limits_met(scope.sampler if scope else sampler, kind)


def _audit_elsewhere(
    connection: Connection, view: Catalog, sample: Sample, connect: Connect, track: Track
) -> Iterator[Finding]:
    main, plan = sample.scope.sampler, sample.scope.plan
    types = key_types(main.connection, plan.catalog, plan.schema)
    first = Identity(plan.catalog, plan.kind, plan.subject, {}, types, lambda: connect(MAIN))
    keys = OtherKeys(main, plan, first)
    scope = scope_of(connection, view, plan.kind, plan.subject.key.value, keys)
    yield from audit_kind(scope, sample, track)
    for message in keys.failures:
        yield Finding("not_checked", message, subject_kind=plan.kind)
    yield from limits_met(scope.sampler, plan.kind)


def _unaudited(catalog: Catalog, kinds: list[str]) -> Iterator[Finding]:
    if names := [name for name, each in catalog.fetched.items() if {*kinds} & {*each.kinds}]:
        message = f"Fetched sections are not audited, so test their handlers: {', '.join(names)}."
        yield Finding("not_read", message)
