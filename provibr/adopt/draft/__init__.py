"""`provibr draft`: the part of a catalog that names, types, keys and rows make sure."""

from dataclasses import replace

from provibr.adopt import lexicon
from provibr.adopt.draft.claims import Claim, Step
from provibr.adopt.draft.document import Document
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.frameworks import is_bookkeeping
from provibr.adopt.draft.subjects import add_subjects
from provibr.adopt.draft.survey import Survey
from provibr.adopt.sampling import reading_rows
from provibr.catalog.load import parse_catalog
from provibr.db import Connection
from provibr.schema.introspect import Relation
from provibr.schema.ownership.paths import is_sure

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
        editor = Editor(survey, catalog, document, {})
        for kind in [kind for kind in kinds if kind in catalog.table_subjects]:
            _write_what_is_sure(editor, kind)
        unreached = [t for t in survey.graph.tables if not editor.sections[t.name]]
        editor.leave_out(filter(is_bookkeeping, unreached), [], "internal", None)
        editor.finish()
    return str(document), survey.unread()


def _write_what_is_sure(editor: Editor, kind: str) -> None:
    cast, doubts = editor.survey.cast(kind), editor.survey.doubts(kind)
    # One that gets no section is followed in SQL.
    placed: dict[Relation, Claim] = {}

    def place(claim: Claim) -> None:
        table = claim.table
        # A child table that adds nothing is a partition in all but name.
        if not placed or all(table.columns.keys() != up.columns.keys() for up in table.parents):
            editor.include(kind, claim, with_parts=False)
        placed[table] = claim

    place(root := editor.held.parents(cast.root.table, kind)[0])
    for table, way in doubts.ways.items():
        if table not in placed and doubts.is_sure(way):
            steps = [replace(step, parent=placed[step.parent.table]) for step in way.steps]
            place(replace(way, steps=steps))
    # After the way down, so that it never goes down from a row that others may share.
    for table, child in list(placed.items()):
        for each in filter(is_sure, cast.graph.references[table]):
            step = Step(each, child, upward=True)
            is_new = each.target in cast.graph.references and each.target not in placed
            if is_new and not any(doubts.of(step)):
                place(Claim(each.target, steps=[step]))
    for table in [t for t, claim in placed.items() if claim.section and t not in cast.selves]:
        while path := next(editor.paths.surely_further(table, kind), None):
            editor.widen(path)

    # Only a column that is exported gives the subject a readable name.
    safe = editor.document.items(("section", root.section or "", "columns"))
    names = lexicon.THING_LABELS if cast.is_organisation else lexicon.PERSON_LABELS
    labels = [*lexicon.named(safe, names), editor.survey.addresses.column_of(root.table)]
    editor.document.put(("subject", kind, "label"), next((c for c in labels if c in safe), None))
