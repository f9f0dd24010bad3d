"""`provibr audit`: runs the catalog for a sample of subjects, and tests it against the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from provibr.adopt.audit.keys import OtherKeys
from provibr.adopt.audit.kind import Track, audit_kind, limits_met
from provibr.adopt.audit.scope import Scope
from provibr.adopt.audit.subjects import Sample, addresses_in_sections, pick, spread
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
from provibr.schema.references.ties import graph_and_homes
from provibr.source.plan import plan_export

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
    kinds, connect = [kind] if kind else list(catalog.subjects), connector(settings or Settings())
    auditor = _Auditor(kinds, ids, sample, keys, track, connect)
    with reading_rows(connection):
        findings = list(auditor.of_database(connection, catalog))
        for view in other_views(connection, catalog):
            findings += [finding.of_source(view.database) for finding in auditor.of_other(view)]
    report = Report()
    # Only an audit of every row can tell that an entry is of no use.
    if not (kind or any(found.kind in (*_LIMITS, "not_checked") for found in findings)):
        entries = [entry for entry in catalog.acceptances if entry.kind in _OWN_KINDS]
        report.warnings += unused(entries, findings)
    if names := [name for name, each in catalog.fetched.items() if {*kinds} & {*each.kinds}]:
        message = f"Fetched sections are not audited, so test their handlers: {', '.join(names)}."
        findings.append(Finding("not_read", message))
    standing = [finding for finding in findings if not finding.is_accepted(catalog)]
    for finding in standing:
        (report.warnings if finding.kind in _LIMITS else report.errors).append(finding)
    audited = {(name, id) for (name, _), each in auditor.samples.items() for id in each.contacts}
    if not audited:
        message = "No subject could be read, so nothing was audited. Name some: audit KIND ID…"
        report.errors.append(Finding("not_checked", message))
    return Audit(report, len(audited), len(findings) - len(standing))


@dataclass
class _Auditor:
    kinds: list[str]
    ids: Sequence[str]
    size: int
    shows_keys: bool
    track: Track
    connect: Connect
    # By kind and database.
    samples: dict[tuple[str, str], Sample] = field(default_factory=dict)

    def of_other(self, view: Catalog) -> Iterator[Finding]:
        try:
            with self.connect(view.database) as connection, reading_rows(connection):
                yield from self.of_database(connection, view)
                for (kind, database), sample in self.samples.items():
                    if database == MAIN and not view.subjects[kind].address:
                        yield from self._elsewhere(connection, view, sample)
        except ProvibrError as error:
            yield Finding("not_checked", str(error))

    def of_database(self, connection: Connection, catalog: Catalog) -> Iterator[Finding]:
        """For the kinds whose subjects can be found here."""
        schema = introspect(connection)
        for gap in vanished(catalog, schema):
            if gap.subject_kind:
                raise ExportFailure(gap.kind, gap.message)
        for kind in self.kinds:
            subject = catalog.subjects[kind]
            is_here = catalog.sections_of(kind) or not catalog.all_sections_of(kind)
            if isinstance(subject, Subject) or (subject.address and is_here):
                yield from self._of_kind(Sampler(connection, schema), catalog, kind)

    def _of_kind(self, sampler: Sampler, catalog: Catalog, kind: str) -> Iterator[Finding]:
        scope_for = partial(self._scope, sampler.connection, catalog, kind, keys=None)
        chosen, is_everyone, addresses = list(self.ids), False, set[str]()
        if subject := catalog.table_subjects.get(kind):
            if not chosen:
                chosen, is_everyone = pick(sampler, subject, self.size)
            scope = scope_for(chosen[0]) if chosen else None
        else:
            # Any address will do for a plan, and the plan says where to look for real ones.
            scope = scope_for("nobody@example.invalid")
            addresses = addresses_in_sections(scope)
            chosen = chosen or spread(addresses, self.size)
        if scope and chosen:
            sample = Sample(scope, chosen, is_everyone, addresses)
            self.samples[kind, catalog.database] = sample
            yield from audit_kind(scope, sample, self.track)
        if not chosen:
            yield Finding("not_read", f"Found no {kind} to audit.", subject_kind=kind)
        elif not (self.ids or is_everyone):
            message = f"For {kind}, audited a sample of {len(chosen):,}. --subjects sets its size."
            yield Finding("sampled", message, subject_kind=kind)
        yield from limits_met(scope.sampler if scope else sampler, kind)

    def _elsewhere(self, other: Connection, view: Catalog, sample: Sample) -> Iterator[Finding]:
        plan = sample.scope.plan
        keys = OtherKeys(sample.scope.sampler, plan, self.connect)
        scope = self._scope(other, view, plan.kind, plan.subject.key.value, keys)
        yield from audit_kind(scope, sample, self.track)
        yield from (Finding("not_checked", why, subject_kind=plan.kind) for why in keys.failures)
        yield from limits_met(scope.sampler, plan.kind)

    def _scope(
        self, connection: Connection, view: Catalog, kind: str, id: str, keys: OtherKeys | None
    ) -> Scope:
        # Rolling back frees the locks that planning takes, and ends the subject's row security.
        with connection.transaction(force_rollback=True):
            identity = keys.for_planning() if keys else None
            plan = plan_export(connection, view, kind, id, identity, take_risks=True)
        graph, homes = graph_and_homes(connection, view, plan.schema)
        sampler, homes = Sampler(connection, plan.schema), [h for h in homes if h.kind == kind]
        return Scope(sampler, graph, plan, homes, keys, shows_keys=self.shows_keys)
