"""`provibr draft`: the part of a catalog that names, types, keys and rows make sure."""

from dataclasses import replace

from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.document import Document
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.frameworks import is_bookkeeping
from provibr.adopt.draft.subjects import add_subjects, find_label
from provibr.adopt.draft.survey import Survey
from provibr.adopt.sampling import reading_rows
from provibr.catalog.load import parse_catalog
from provibr.db import Connection

_HEADER = "# What Provibr may export. `provibr decide` asks about all that this leaves undecided.\n"


def draft(
    connection: Connection, arguments: list[str], existing: str | None = None, *, sample: bool
) -> tuple[str, list[str]]:
    """A catalog for the KIND=TABLE arguments, or `existing` with those kinds added.

    Also gives what a sample could not read.
    """
    document = Document(existing or _HEADER)
    known = parse_catalog(existing).subjects if existing else {}
    if not (kinds := add_subjects(connection, document, arguments, known)):
        return str(document), []
    catalog = parse_catalog(str(document))
    survey = Survey(connection, catalog, sample=sample)
    with reading_rows(connection):
        editor = Editor(survey, catalog, document)
        for kind in [kind for kind in kinds if kind in catalog.table_subjects]:
            _write_what_is_sure(editor, kind)
        unreached = [t for t in survey.graph.tables if not editor.sections[t.name]]
        editor.leave_out(filter(is_bookkeeping, unreached), [], "internal", None)
        editor.finish()
    return str(document), survey.unread()


def _write_what_is_sure(editor: Editor, kind: str) -> None:
    owner, held = editor.survey.owner(kind), editor.held

    def place(claim: Claim) -> Claim:
        """Parents first. One that gets no section is followed in SQL."""
        table = claim.table
        if not held.claims[table, kind]:
            steps = [replace(step, parent=place(step.parent)) for step in claim.steps]
            claim = (
                held.parents(table, kind)[0] if claim is owner.root else replace(claim, steps=steps)
            )
            # A child table that adds nothing is a partition in all but name.
            follows = any(
                table.columns.keys() == up.columns.keys() and up in owner.sure
                for up in table.parents
            )
            if table is owner.root.table or not follows:
                editor.include(kind, claim, with_parts=False)
        return next(iter(held.claims[table, kind]), claim)

    for claim in owner.sure.values():
        place(claim)
    root = place(owner.root)
    safe = editor.document.items(("section", root.section or "", "columns"))
    address = editor.survey.addresses.column_of(root.table)
    label = find_label(safe, address, is_organisation=owner.cast.is_organisation)
    editor.document.put(("subject", kind, "label"), label)
