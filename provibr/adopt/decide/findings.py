"""What `check` and `audit` find, as questions whose answers are the remedies."""

from functools import partial

from provibr.adopt.decide.columns import omitting
from provibr.adopt.decide.question import Answer, Question, Turn
from provibr.adopt.decide.removal import drop_rows, forget_column
from provibr.adopt.decide.tables import including
from provibr.adopt.draft.editor import Editor
from provibr.catalog.names import TableName
from provibr.schema.findings import Finding
from provibr.schema.judge.rules import OTHERS_ROWS

# The answer that takes the column out.
_IN_A_COLUMN = {"looks_secret": "secret", "secret_value": "secret", "other_person": "about_others"}
_IN_THE_ROWS = (*OTHERS_ROWS, "others_rows", "shared_rows", "other_tenant")
_MISSING = ("missed_rows", "unreached_rows", "empty_section")
_LIKE = {
    "secret": "These {n} exported columns hold secrets, or seem to. Leave them out?",
    "about_others": "These {n} exported columns name other people. Leave them out?",
    "remove": "The catalog names these {n} things, which are gone. Remove them?",
    "accept": "In these {n} places, rows are not exported. Is that right?",
}


def finding_question(editor: Editor, found: Finding) -> Question | None:
    """None where only an edit by hand can mend it."""
    answers, recommended = _remedies(editor, found)
    if found.entry_keys:
        accept = partial(editor.accept, found.entry_keys)
        answers["accept"] = Answer("It is right as it is", accept, prompt="Why is it right?")
    if recommended not in answers:
        return None
    place = (found.table, found.column, found.section, found.subject_kind)
    return Question(
        id=f"finding:{editor.prefix}{found.kind}.{'.'.join(dict.fromkeys(filter(None, place)))}",
        turn=Turn.FINDINGS,
        tables=[found.table] if found.table else [],
        column=found.column,
        question=f"What is to be done about this finding, {found.kind}?",
        brief=found.message,
        evidence=lambda: [found.message],
        answers=answers,
        recommended=recommended,
        like=_LIKE.get(recommended),
        # Another remedy can make a finding about missing rows, and never the other way.
        reach=0 if recommended == "accept" else 1_000,
    )


def _remedies(editor: Editor, found: Finding) -> tuple[dict[str, Answer], str]:
    """With the safe one's name. It lets nothing in, and accepts nothing that is a risk."""
    name, column, kind = found.section or "", found.column or "", found.subject_kind
    listing, section = editor.catalog.all_sections.get(name), editor.catalog.sections.get(name)
    table_name = TableName.parse(found.table) if found.table else None
    looked_up = [
        ("section", name, "lookup", own)
        for own, each in (section.lookup if section else {}).items()
        if column == each.name_beside(own) or (table_name, column) == (each.to[0], each.column)
    ]
    if found.kind in _IN_A_COLUMN and looked_up:
        answer = Answer("Drop the look-up", lambda _: editor.document.put(looked_up[0], None))
        return {"exclude": answer}, "exclude"
    if found.kind in _IN_A_COLUMN and listing and listing.columns != [column]:
        return omitting(editor, name, column), _IN_A_COLUMN[found.kind]
    if found.kind in (*_IN_THE_ROWS, *_IN_A_COLUMN) and section:
        drop = partial(drop_rows, editor, name, [kind] if kind else section.kinds)
        meaning = f"Leave out the rows of section {name}, and what hangs on them"
        return {"exclude": Answer(meaning, drop, takes_a_reason=True)}, "exclude"
    if found.kind in _MISSING and kind and table_name in editor.survey.schema:
        table = editor.survey.schema[table_name]
        is_in = editor.held.claims[table, kind]
        paths = editor.paths.further(table, kind) if is_in else editor.paths.to(table, kind)
        return including(editor, [p for p in paths if found.column in (None, p.column)]), "accept"
    if found.kind == "vanished_column" and section and section.columns != [column]:
        remove = Answer("Remove it", partial(forget_column, editor, name, column))
    elif found.kind == "vanished_table" and section:
        remove = Answer("Remove it", partial(drop_rows, editor, name, section.kinds))
    elif found.kind == "vanished_table" and table_name in editor.excluded:
        remove = Answer("Remove it", lambda _: editor.unexclude(table_name))
    else:
        return {}, ""
    return {"remove": remove}, "remove"
