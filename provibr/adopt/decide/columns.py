"""Questions about the columns that no section of their table decides."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from provibr.adopt.decide.evidence import fullness
from provibr.adopt.decide.question import Answer, Question, Turn
from provibr.adopt.decide.removal import forget_column
from provibr.adopt.draft.claims import Claim
from provibr.adopt.draft.columns import Verdict, judge_columns
from provibr.adopt.draft.editor import Editor
from provibr.adopt.sampling import looks_secret
from provibr.formats.unreadable import REMEDY
from provibr.schema.introspect import Relation

_OMISSIONS = {
    "secret": "Leave out, saying that it is a secret",
    "about_others": "Leave out, saying that it is about other people",
    "internal": "Leave out, saying that it is internal",
}
_AS_OID = {"number": "Export as a number", "large_object": "Export the large object as a file"}
_LIKE = {
    "include": "These {n} columns look harmless. Export them?",
    "secret": "These {n} columns look secret. Leave them out?",
    "about_others": "These {n} columns may be about other people. Leave them out?",
    "internal": "These {n} columns can hold anything. Leave them out?",
}
_CHOSEN = "may be another person's: you chose this section's rows"
_ENCRYPTED = (
    "These {n} columns are encrypted. Export them, with an open check until `show` or a fetched "
    "section gives them in the clear?"
)


def column_questions(editor: Editor) -> Iterator[Question]:
    undecided: dict[str, list[str]] = defaultdict(list)
    for gap in editor.gaps:
        section = editor.catalog.sections.get(gap.section or "")
        if gap.kind == "undecided_column" and section and str(section.table) == gap.table:
            undecided[gap.section or ""].append(gap.column or "")
    for name, columns in undecided.items():
        table = editor.survey.schema[editor.catalog.sections[name].table]
        held = [(k, c) for k in editor.catalog.subjects for c in editor.held.claims[table, k]]
        claims = [(kind, claim) for kind, claim in held if claim.section == name]
        # In rows that no key leads to, a harmless column can be another person's.
        chosen = None if all(claim.key or claim.steps for _, claim in claims) else _CHOSEN
        for verdict in judge_columns(editor.survey, claims or [("", Claim(table))]):
            if verdict.column in columns:
                yield _question(editor, name, table, verdict, verdict.doubt or chosen)


def omitting(editor: Editor, section: str, column: str) -> dict[str, Answer]:
    def omit(key: str, reason: str | None) -> None:
        forget_column(editor, section, column)
        if reason:
            editor.document.put(("section", section, "omit", column), reason)
        else:
            editor.document.extend(("section", section, key), [column])

    return {key: Answer(text, partial(omit, key), True) for key, text in _OMISSIONS.items()}


def _question(
    editor: Editor, name: str, table: Relation, verdict: Verdict, doubt: str | None
) -> Question:
    column, survey = verdict.column, editor.survey

    def export(oid: str | None, reason: str | None) -> None:
        editor.document.extend(("section", name, "columns"), [column])
        if looks_secret(survey.graph, table, column):
            place = {"table": str(table.name), "column": column}
            editor.accept({"kind": "looks_secret", **place}, reason)
        editor.document.put(("section", name, "oid", column), oid)

    def evidence() -> list[str]:
        filled = fullness(editor, table, column)
        lines = [f"It is {table.columns[column].type_name}, {filled}.", f"It {said}."]
        return lines + [REMEDY] * bool(verdict.unreadable)

    said = doubt or "looks harmless"
    why = "secret" if verdict.is_secret else "about_others"
    why = "internal" if verdict.is_opaque or verdict.is_oid else why
    exports = _AS_OID if verdict.is_oid else {"include": "Export"}
    answers = {
        k: Answer(v, partial(export, k if verdict.is_oid else None)) for k, v in exports.items()
    }

    # Ciphertext gives nothing away, and with it the export says that it is not complete.
    is_encrypted = verdict.unreadable == "encrypted"
    recommended = why if doubt and not is_encrypted else "include"
    place = f"{editor.prefix}{table.name}.{column}"
    return Question(
        id=f"column:{name}.{column}",
        turn=Turn.COLUMNS,
        tables=[str(table.name)],
        column=column,
        question=f"May {place} be exported?",
        brief=f"{place} {said}",
        evidence=evidence,
        answers=answers | omitting(editor, name, column),
        then=partial(editor.suggest, table, column),
        recommended=recommended,
        like=None if verdict.is_oid else _ENCRYPTED if is_encrypted else _LIKE[recommended],
    )
