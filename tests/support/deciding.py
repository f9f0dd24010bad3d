"""Answers `provibr decide` in this process, as a script would with --json and --answer."""

from contextlib import contextmanager

from provibr.adopt.decide import Decisions
from provibr.adopt.decide.question import Turn
from provibr.adopt.draft.survey import surveys
from provibr.catalog.load import parse_catalog
from provibr.config.settings import Settings
from provibr.source.connecting import connect_source


def including_paths(question):
    """Follows each path down, decides columns as recommended, and stops at the findings."""
    if question.turn < Turn.REFERRED_TABLES and "include" in question.answers:
        return "include"
    return question.turn < Turn.FINDINGS and question.recommended


class Session:
    def __init__(self, decisions, text):
        self.decisions, self.text, self.answered, self.apart = decisions, text, [], set()
        self.round = decisions.ask(text)

    @property
    def questions(self):
        with self.decisions.reading():
            return [question.as_json() for question in self.round.questions]

    def about(self, table, column=None):
        """The question about that alone, even if it is merged with others."""
        singles = [part for each in self.round.questions for part in each.parts or [each]]
        found = [q for q in singles if (q.tables[:1], q.column) == ([table], column)]
        with self.decisions.reading():
            return found[0].as_json() if found else None

    def answer(self, id, answer):
        found = self.round.find(f"{id}={answer}")
        self.text = self.decisions.answer(self.round, *found)
        self.answered.append(found[0])
        self.round = self.decisions.ask(self.text, self.apart)
        return self.text

    def finish(self, choose=lambda question: question.recommended):
        """Until no question is left, or `choose` gives no answer."""
        while self.round.questions and (answer := choose(self.round.questions[0])):
            assert len(self.answered) < 500, "the questions do not end"
            self.answer(self.round.questions[0].id, answer)
        return self.text


@contextmanager
def deciding(url, text, *, sample=True, chosen=None, **more):
    settings = Settings(source_url=url).model_copy(update=more)
    with (
        connect_source(settings) as connection,
        surveys(connection, parse_catalog(text), settings, sample=sample) as found,
    ):
        yield Session(Decisions(found, settings, chosen or {}), text)
