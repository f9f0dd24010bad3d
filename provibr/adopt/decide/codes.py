"""Questions about the columns that hold a few numeric codes, which tell a recipient nothing."""

import re
from collections.abc import Iterator

from provibr.adopt.decide.question import Answer, Question, Turn
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.sample.meanings import codes_of
from provibr.errors import ProvibrError

_CODE = re.compile(r"(?:^|[,;\n])\s*(-?\d{1,9})\s*[=:]")


def code_questions(editor: Editor) -> Iterator[Question]:
    for name, section in editor.catalog.sections.items():
        table = editor.survey.schema.get(section.table)
        explained = {*section.mask, *section.beside, *section.describe}
        for column in section.columns:
            if not table or column not in table.columns or column in explained:
                continue
            codes = codes_of(editor.survey.reader, table, column)
            # An empty `labels` is gone once the catalog is loaded.
            if codes and not editor.document.get(("section", name, "show", column)):
                yield _question(editor, name, column, codes)


def _question(editor: Editor, name: str, column: str, codes: list[int]) -> Question:
    def show(labels: dict[str, str]) -> None:
        editor.document.put(("section", name, "show", column), {"labels": labels})

    table = str(editor.catalog.sections[name].table)
    place, listed = f"{editor.prefix}{table}.{column}", ", ".join(map(str, codes))
    prompt = f"What does each mean? Write it like {codes[0]} = New, …"
    return Question(
        id=f"code:{name}.{column}",
        turn=Turn.CODES,
        tables=[table],
        column=column,
        question=f"What do the codes in {place} mean?",
        brief=f"{place} holds {listed}",
        evidence=lambda: [f"The sampled rows have {listed}. Your application may know more."],
        answers={
            "labels": Answer(
                "Put them in words",
                lambda text: show(_labels(text)),
                prompt=prompt,
                is_for_one=True,
            ),
            "numbers": Answer("Leave them as numbers", lambda _: show({})),
        },
        recommended="numbers",
        like="These {n} columns hold codes. Set aside those that you can put in words. The rest?",
    )


def _labels(text: str | None) -> dict[str, str]:
    """A label may have a comma of its own."""
    before, *parts = _CODE.split(text or "")
    codes, labels = [str(int(code)) for code in parts[::2]], [p.strip(" ,;") for p in parts[1::2]]
    if before.strip() or not codes or not all(labels) or len({*codes}) < len(codes):
        raise ProvibrError("Give each code once, with its meaning, like labels:0 = New, 1 = Paid.")
    return dict(zip(codes, labels, strict=True))
