"""Takes columns and rows out of a catalog again, with all that depends on them."""

from provibr.adopt.draft.editor import Editor
from provibr.catalog.sections import Via
from provibr.catalog.via import target_of


def forget_column(editor: Editor, name: str, column: str, _reason: str | None = None) -> None:
    for key in ("columns", "attachments", "secret", "about_others", "internal"):
        editor.document.discard(("section", name, key), column)
    for key in ("omit", "mask", "lookup", "describe", "heading", "show", "oid"):
        editor.document.put(("section", name, key, column), None)
    if editor.document.get(label := ("section", name, "label")) == column:
        editor.document.put(label, None)


def drop_rows(editor: Editor, name: str, kinds: list[str], reason: str | None) -> None:
    """Takes those kinds' rows out of a section, and out of each that hangs on it alone."""
    document, sections = editor.document, editor.catalog.sections
    names = editor.sections[sections[name].table]
    table = editor.survey.schema.get(sections[name].table)
    if name not in names:
        return

    def stays(part: object) -> bool:
        is_via = not isinstance(part, str)
        return not (is_via and target_of(Via.model_validate(part).to[0], sections)[0] == name)

    for kind in kinds:
        for key in ("rows", "key", "undecided"):
            document.put(("section", name, key, kind), None)
        for other in [other for other, section in sections.items() if kind in section.rows]:
            parts = document.items(place := ("section", other, "rows", kind))
            if (kept := list(filter(stays, parts))) and kept != parts:
                document.put(place, kept)
            elif parts and not kept:
                drop_rows(editor, other, [kind], reason)
        if table:
            held = editor.held.claims[table, kind]
            held[:] = [claim for claim in held if claim.section != name]
    if not any(document.get(("section", name, "rows", kind)) for kind in sections[name].kinds):
        document.put(("section", name), None)
        names.remove(name)
        for group in editor.catalog.groups:
            document.discard(("group", group, "sections"), name)
            if not document.get(("group", group, "sections")):
                document.put(("group", group), None)
    editor.leave_out([table] if table else [], kinds, "about_others", reason)
