"""The rules that hold between a catalog's sources."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from provibr.catalog.via import target_of

if TYPE_CHECKING:
    from provibr.catalog.sections import Section


def inherit_keys(sections: Mapping[str, "Section"]) -> None:
    """A `via` repeats its parent's condition, so `:subject` must mean the same in both.

    Call it once the `via`s are known to lead somewhere, and in no circle.
    """
    settled: dict[tuple[str, str], str | None] = {}

    def key_of(name: str, kind: str) -> str | None:
        if (name, kind) in settled:
            return settled[name, kind]
        section, place = sections[name], f"section.{name}.rows.{kind}"
        parts = section.conditions[kind]
        parents = [target_of(p.to[0], sections)[0] for p in parts if not isinstance(p, str)]
        own = section.key_column(kind)
        keys = {own} if own or len(parents) < len(parts) else set()
        for parent in parents:
            if sections[parent].source != section.source:
                raise ValueError(
                    f"{place}: section.{parent} is in another database, which via cannot reach. "
                    "Give both the same source, or write a condition with :subject"
                )
            keys.add(key_of(parent, kind))
        if len(keys) > 1:
            raise ValueError(
                f"{place}: :subject would mean two things, as its key differs from that of "
                f"section.{parents[-1]}. Give both the same key, or use two sections"
            )
        settled[name, kind] = keys.pop()
        return settled[name, kind]

    for name, section in sections.items():
        keys = {kind: key_of(name, kind) for kind in section.conditions}
        section._inherited_keys = {kind: column for kind, column in keys.items() if column}
