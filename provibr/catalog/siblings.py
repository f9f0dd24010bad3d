"""What the sections of one table decide for each other."""

from collections import defaultdict
from collections.abc import Iterable

from provibr.catalog.names import TableName
from provibr.catalog.reasons import stock
from provibr.catalog.sections import Section


def share_decisions(sections: Iterable[Section]) -> None:
    """A column that only other sections decide stays out of this one, with a reason."""
    by_table: dict[tuple[str, TableName], list[Section]] = defaultdict(list)
    for section in sections:
        by_table[section.source, section.table].append(section)
    for siblings in (each for each in by_table.values() if len(each) > 1):
        reasons: dict[str, str | dict[str, str]] = {
            column: stock("unlisted") for section in siblings for column in section.columns
        }
        for section in siblings:
            reasons |= section.omit
        for section in siblings:
            own = {*section.columns, *section.omit}
            section._inherited_omissions = {c: why for c, why in reasons.items() if c not in own}
