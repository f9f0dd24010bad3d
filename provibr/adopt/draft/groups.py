"""Puts each new section under the heading of the one that it hangs on."""

from collections import defaultdict
from collections.abc import Container, Iterable

from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.document import Document
from provibr.catalog.model import Catalog
from provibr.schema.introspect import Relation


def add_to_groups(
    document: Document, catalog: Catalog, new: Iterable[tuple[Claim, Container[Relation]]]
) -> None:
    """Each claim comes with the tables that are its subject, which head no group."""
    known = {member: name for name, group in catalog.groups.items() for member in group.sections}
    groups: dict[str, list[str]] = defaultdict(list)
    for claim, selves in new:
        parent = claim.steps[0].parent if claim.steps else None
        if parent and parent.section and parent.table not in selves and claim.section:
            name = known.get(parent.section, parent.section)
            members = [each for each in (parent.section, claim.section) if each not in known]
            if claim.section in members and claim.section not in catalog.all_sections:
                groups[name] += members
                known |= dict.fromkeys(members, name)
    for name, members in sorted(groups.items(), key=lambda group: -len(group[1])):
        if name in catalog.groups:
            document.extend(("group", name, "sections"), members)
        else:
            title = document.get(("section", name, "title")) or name
            document.add(("group", name), {"title": title, "sections": members})
