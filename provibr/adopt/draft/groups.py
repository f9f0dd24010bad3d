"""Suggests [group.NAME] entries: a section, and those that hang on it."""

from provibr.adopt import lexicon
from provibr.adopt.draft.proposal import Place, Proposal
from provibr.adopt.draft.syntax import array, remark, string, suggested
from provibr.schema.references import people

# A shorter list is taken in at a glance.
_FEWEST_SECTIONS = 10


def suggested_groups(sections: list[tuple[str, Proposal]]) -> list[list[str]]:
    """Purchases first, as people look for those, and then the largest."""
    live = {name: p for name, p in sections if p.is_sure and p.place is not Place.SUBJECT}
    if len(live) < _FEWEST_SECTIONS:
        return []
    names = {proposal.table: name for name, proposal in live.items() if not proposal.side}

    def ancestors(name: str) -> list[str]:
        """Itself first, and last the one that hangs on the subject."""
        found = [name]
        while True:
            rows = next(rows for rows in live[found[-1]].rows.values() if rows.is_sure)
            parents = (names.get(c.step.parent.table) for c in rows.conditions if c.step)
            if not (parent := next((p for p in parents if p and p not in found), None)):
                return found
            found.append(parent)

    groups: dict[str, list[str]] = {}
    for line in sorted(map(ancestors, live), key=lambda line: _place(line, live[line[0]])):
        groups.setdefault(line[-1], []).append(line[0])
    return [
        suggested(
            [
                f"[group.{head}]",
                remark("Optional. The archive's README lists these together, in this order."),
                f"title = {string(live[head].title.strip() or head)}",
                f"sections = {array(members)}",
            ]
        )
        for head, members in sorted(
            groups.items(),
            key=lambda group: (
                people.noun(live[group[0]].table) not in lexicon.PURCHASE,
                -len(group[1]),
            ),
        )
        if len(members) > 1
    ]


def _place(ancestors: list[str], proposal: Proposal) -> tuple[int, bool]:
    """An order, then its lines, then what else hangs on it."""
    return len(ancestors), people.noun(proposal.table) not in lexicon.LINE
