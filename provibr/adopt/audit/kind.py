"""Audits one kind of subject in one database."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from provibr.adopt.audit.addresses import sampled_addresses
from provibr.adopt.audit.empty import empty_section
from provibr.adopt.audit.exported import ExportedRows
from provibr.adopt.audit.keys import OtherKeys
from provibr.adopt.audit.labels import Labels
from provibr.adopt.audit.mentions import Mentions
from provibr.adopt.audit.referred import referred_from
from provibr.adopt.audit.scope import Scope
from provibr.adopt.audit.subjects import Directory
from provibr.adopt.audit.whose import Unreached
from provibr.adopt.audit.withheld import Secrets, Withheld
from provibr.adopt.sampling import Sampler
from provibr.catalog.model import Catalog
from provibr.db import Connection
from provibr.schema.findings import Finding
from provibr.schema.references.ties import graph_and_homes
from provibr.source.plan import plan_export

# Yields the steps that it is given, and may show progress under the description.
Track = Callable[[Sequence[Any], str], Iterable[Any]]


@dataclass(frozen=True)
class Sample:
    """The subjects of one kind that are audited, as the database that has them knows them."""

    scope: Scope
    is_everyone: bool
    shows_keys: bool
    directory: Directory
    contacts: dict[str, set[str]]
    # By subject. One database's secrets are looked for in the next one's logs too.
    secrets: dict[str, Secrets] = field(default_factory=dict)


def scope_of(
    connection: Connection, catalog: Catalog, kind: str, id: str, keys: OtherKeys | None = None
) -> Scope:
    # Rolling back frees the locks that planning takes, and ends the subject's row security.
    with connection.transaction(force_rollback=True):
        identity = keys.for_planning() if keys else None
        plan = plan_export(connection, catalog, kind, id, identity, take_risks=True)
    sampler = Sampler(connection, plan.schema)
    graph, homes = graph_and_homes(connection, catalog, plan.schema)
    tables = [each.relation for each in plan.queries if catalog.subjects[kind].address]
    addresses = {table: sampled_addresses(sampler, graph, table) for table in tables}
    return Scope(sampler, graph, plan, addresses, [h for h in homes if h.kind == kind], keys)


def sample_of(scope: Scope, ids: list[str], is_everyone: bool, shows_keys: bool) -> Sample:
    directory, contacts = Directory(scope), {}
    for subject_id in ids:
        with scope.as_subject(subject_id) as key:
            contacts[key.value] = directory.contacts_of(key)
    return Sample(scope, is_everyone, shows_keys, directory, contacts)


def audit_kind(scope: Scope, sample: Sample, track: Track) -> Iterator[Finding]:
    scope = replace(scope, shows_keys=sample.shows_keys)
    mentions = Mentions(scope, sample.contacts)
    for table in track(mentions.tables(), f"Searching tables for each {scope.kind}"):
        mentions.search(table)

    withheld = Withheld(scope)
    labels = Labels(withheld.names)
    sections = [ExportedRows(scope, each, sample.directory, labels) for each in scope.plan.queries]
    # An order leads to its address. The address names no subject, and does not lead to its city.
    references = [
        [
            found
            for owner in each.strangers.keys[:1]
            for found in referred_from(each.scope, each.query, owner)
        ]
        for each in sections
    ]
    unreached = Unreached(scope)
    for subject_id in track(list(sample.contacts), f"Reading each {scope.kind}'s rows"):
        with scope.as_subject(subject_id) as key:
            mentions.read(key)
            secrets = sample.secrets.setdefault(subject_id, {})
            secrets |= withheld.read(key)
            unreached.read(key)
            for section, outgoing in zip(sections, references, strict=True):
                if section.read(key, secrets):
                    for reference in outgoing:
                        reference.read(key)

    for section, outgoing in zip(sections, references, strict=True):
        yield from empty_section(section, saw_everyone=sample.is_everyone)
        yield from section.findings()
        for reference in outgoing:
            yield from reference.findings()
    yield from unreached.findings()
    yield from mentions.findings()


def limits_met(sampler: Sampler, kind: str) -> Iterator[Finding]:
    for cause, places in sampler.unread.items():
        message = f"For {kind}, could not check {', '.join(sorted(places))}: {cause}."
        yield Finding("not_read", message, subject_kind=kind)
    for extent, places in sampler.partial.items():
        message = f"For {kind}, read only {extent}: {', '.join(sorted(places))}."
        yield Finding("sampled", message, subject_kind=kind)
