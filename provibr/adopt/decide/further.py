"""Questions about further rows of a table that is in: its section's `undecided`."""

from collections.abc import Iterator
from functools import partial

from provibr.adopt.decide import evidence
from provibr.adopt.decide.question import Answer, Question, Turn
from provibr.adopt.decide.tables import including
from provibr.adopt.draft.editor import Editor


def further_questions(editor: Editor) -> Iterator[Question]:
    for name, section in editor.catalog.sections.items():
        table = editor.survey.schema.get(section.table)
        children = {str(child.name) for child in table.descendants()} if table else set()
        for kind, columns in section.undecided.items() if table else ():
            for column in [column for column in columns if column not in children]:
                yield _question(editor, name, kind, column)


def _question(editor: Editor, name: str, kind: str, column: str) -> Question:
    table = editor.survey.schema[editor.catalog.sections[name].table]
    found = editor.paths.further(table, kind) if editor.held.claims[table, kind] else ()
    paths = [path for path in found if path.column == column]
    best = next(iter(paths), None)
    like, is_unused = None, not editor.survey.reader.filled(*best.source) if best else False
    if best and best.is_direct and best.is_side:
        like = f"In {{n}} places, rows that are someone else's also name a {kind}. Leave them out?"
    elif best and is_unused and best.claim.steps and not best.claim.steps[0].parent.key:
        like = f"No sampled row takes these {{n}} further paths to a {kind}. Follow them too?"
    place = f"{editor.prefix}{table.name}"
    return Question(
        id=f"row:{name}.{kind}.{column}",
        turn=Turn.WAITING_TABLES if like or not best or best.is_side else Turn.TABLES,
        tables=[str(table.name)],
        column=column,
        question=f"Are the rows of {table.name} that {column} ties to a {kind} theirs too?",
        brief=f"{place}: {evidence.brief(editor, best)}" if best else place,
        evidence=lambda: (
            [line for path in paths for line in evidence.in_full(editor, path)]
            or ["No path leads by that column any more."]
        ),
        answers=including(editor, paths) | {"exclude": Answer("Leave these rows out", str)},
        then=partial(editor.document.discard, ("section", name, "undecided", kind), column),
        recommended="exclude",
        like=like,
        reach=len({reference.table for reference in editor.survey.graph.incoming[table]}),
    )
