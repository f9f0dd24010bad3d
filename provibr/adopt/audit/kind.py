"""Audits one kind of subject in one database."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from provibr.adopt.audit.empty import empty_section
from provibr.adopt.audit.exported import ExportedRows
from provibr.adopt.audit.leaks import Labels
from provibr.adopt.audit.mentions import Mentions
from provibr.adopt.audit.referred import referred_from
from provibr.adopt.audit.scope import Scope
from provibr.adopt.audit.subjects import Sample
from provibr.adopt.audit.whose import Unreached
from provibr.adopt.audit.withheld import Withheld
from provibr.adopt.sampling import Sampler
from provibr.schema.findings import Finding

# Yields the steps that it is given, and may show progress under the description.
Track = Callable[[Sequence[Any], str], Iterable[Any]]


def audit_kind(scope: Scope, sample: Sample, track: Track) -> Iterator[Finding]:
    mentions = Mentions(scope, sample.contacts)
    for table in track(mentions.tables(), f"Searching tables for each {scope.kind}"):
        mentions.search(table)

    withheld = Withheld(scope)
    labels = Labels(withheld.names)
    sections = [ExportedRows(scope, each, sample, labels) for each in scope.plan.queries]
    references = [
        list(referred_from(each.scope, each.query, each.strangers.keys)) for each in sections
    ]
    unreached = Unreached(scope)
    for subject_id in track(list(sample.contacts), f"Reading each {scope.kind}'s rows"):
        with scope.as_subject(subject_id) as key:
            mentions.read(key)
            secrets = sample.secrets[subject_id]
            secrets |= withheld.read(key)
            unreached.read(key)
            for section, outgoing in zip(sections, references, strict=True):
                for reference in outgoing if section.read(key, secrets) else ():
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
