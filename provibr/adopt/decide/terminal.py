"""Asks the questions in a terminal. Each answer is saved at once."""

import shutil
import textwrap

import click
import questionary
from questionary import Choice

from provibr.adopt.decide import Decisions, Round
from provibr.adopt.decide.file import save
from provibr.adopt.decide.question import Question
from provibr.errors import ProvibrError

_APART, _REASON, _BACK, _STOP = range(4)
_WHY = "Why? The subject reads it."
_HINT = "(the first is recommended)"


def _printable(text: str) -> str:
    """A table's name must not move the cursor."""
    return "".join(c if c.isprintable() else " " for c in text)


def _choices(question: Question, can_go_back: bool) -> list[Choice]:
    """One for each meaning, and the recommended one first."""
    names = sorted(question.answers, key=lambda name: name != question.recommended)
    meanings: dict[str, Choice] = {}
    for name in names:
        meaning = question.answers[name].meaning
        meanings.setdefault(meaning, Choice(_printable(meaning), name))
    others = [
        ("Leave out, with a reason of my own", _REASON, _for_a_reason(question)),
        ("Set some aside, to decide them one by one", _APART, question.parts),
        ("Go back", _BACK, can_go_back),
        ("Stop for now", _STOP, True),
    ]
    return [*meanings.values(), *(Choice(text, value) for text, value, shown in others if shown)]


def _for_a_reason(question: Question) -> str | None:
    return next((name for name, answer in question.answers.items() if answer.takes_a_reason), None)


def converse(decisions: Decisions, text: str) -> Round:
    """Until no question is left, or the person stops."""
    path, earlier, apart = decisions.settings.catalog, list[str](), set[str]()
    while (round := decisions.ask(text, apart)).questions:
        question = round.questions[0]
        with decisions.reading():
            evidence = question.evidence()
        click.secho(f"\nOpen questions: {len(round.questions)}", dim=True)
        width = shutil.get_terminal_size().columns
        for line in evidence:
            click.echo(textwrap.fill(f"  {_printable(line)}", width, subsequent_indent=" " * 6))
        choices, reason = _choices(question, bool(earlier)), None
        menu = questionary.select(_printable(question.question), choices, instruction=_HINT)
        if (name := menu.ask(kbi_msg="")) in (None, _STOP):
            break
        if name == _APART:
            parts = [Choice(_printable(part.brief), part.id) for part in question.parts]
            apart.update(questionary.checkbox("Which?", parts).ask(kbi_msg="") or ())
            continue
        if name == _BACK:
            save(path, text, text := earlier.pop())
            continue
        if prompt := _WHY if name == _REASON else question.answers[name].prompt:
            reason = questionary.text(prompt).ask(kbi_msg="")
            if reason is None or (name == _REASON and not reason.strip()):
                continue
            name = _for_a_reason(question) if name == _REASON else name
        try:
            answered = decisions.answer(round, question, name, (reason or "").strip() or None)
        except ProvibrError as error:
            click.secho(str(error), fg="red")
            continue
        earlier.append(text)
        save(path, text, text := answered)
    return round
