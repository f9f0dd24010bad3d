"""`provibr decide`: what a catalog leaves undecided, as questions whose answers edit it.

All that was answered is in the catalog, so the questions follow from it, the schema and the rows.
"""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from provibr.adopt.audit import audit
from provibr.adopt.check_sources import check_sources
from provibr.adopt.decide.codes import code_questions
from provibr.adopt.decide.columns import column_questions
from provibr.adopt.decide.findings import finding_question
from provibr.adopt.decide.further import further_questions
from provibr.adopt.decide.question import Question, in_order
from provibr.adopt.decide.tables import table_questions
from provibr.adopt.draft.document import Document
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.survey import Survey
from provibr.adopt.sampling import reading_rows
from provibr.catalog.load import parse_catalog
from provibr.catalog.model import Catalog
from provibr.config.settings import Settings
from provibr.errors import CatalogError, ProvibrError, nearest
from provibr.schema.findings import Report

_ASKERS = (table_questions, further_questions, column_questions, code_questions)


@dataclass
class Round:
    """The questions about one text of the catalog. It takes one answer."""

    document: Document
    editors: list[Editor]
    questions: list[Question] = field(default_factory=list)
    # Once nothing is undecided: what `check` and `audit` find that no answer can mend.
    report: Report = field(default_factory=Report)

    def find(self, text: str) -> tuple[Question, str, str | None]:
        """Reads ID=ANSWER, or ID=ANSWER:REASON. A name in either may have a = of its own."""
        known = {q.id: q for each in self.questions for q in (each, *each.parts)}
        if not (id := max((i for i in known if text.startswith(f"{i}=")), key=len, default="")):
            id = text.partition("=")[0]
            raise ProvibrError(
                f"No open question has the id {id}.{nearest(id, known)} Write ID=ANSWER, with an "
                "id that `provibr decide --json` prints now."
            )
        question, given = known[id], text[len(id) + 1 :]
        name, _, reason = (given, "", "") if given in question.answers else given.partition(":")
        answer = question.answers.get(name)
        if not answer or (reason and not (answer.takes_a_reason or answer.prompt)):
            valid = ", ".join(question.answers)
            raise ProvibrError(f"{given!r} does not answer {id}. Use one of: {valid}.")
        return question, name, reason.strip() or None


@dataclass
class Decisions:
    surveys: list[Survey]
    settings: Settings
    chosen: dict[str, str]

    @contextmanager
    def reading(self) -> Iterator[None]:
        """No snapshot stays open while a person thinks."""
        with ExitStack() as stack:
            for survey in self.surveys:
                stack.enter_context(reading_rows(survey.connection))
            yield

    def ask(self, text: str, apart: Collection[str] = ()) -> Round:
        """The ids in `apart` are asked alone."""
        catalog, document = parse_catalog(text, str(self.settings.catalog)), Document(text)
        with self.reading():
            editors = [Editor(each, catalog, document, self.chosen) for each in self.surveys]
            found = [question for editor in editors for ask in _ASKERS for question in ask(editor)]
        round = Round(document, editors)
        round.questions = in_order(found or self._findings(round, catalog), apart)
        return round

    def _findings(self, round: Round, catalog: Catalog) -> list[Question]:
        main, editors = self.surveys[0], {e.catalog.database: e for e in round.editors}
        report = check_sources(main.connection, catalog, self.settings)
        # An audit plans an export, which most of these errors would stop.
        if not (report.errors or main.reader.sampler.is_blind):
            audited = audit(main.connection, catalog, settings=self.settings).report
            # A database with no subject yet is no fault of the catalog's.
            for each in audited.errors:
                is_empty = each.kind == "not_checked" and not (each.section or each.subject_kind)
                (report.warnings if is_empty else report.errors).append(each)
        questions: dict[str, Question] = {}
        with self.reading():
            for each in report.errors:
                if question := finding_question(editors[each.source], each):
                    questions.setdefault(question.id, question)
                else:
                    round.report.errors.append(each)
        round.report.warnings = report.warnings
        return list(questions.values())

    def answer(self, round: Round, question: Question, name: str, reason: str | None) -> str:
        """The catalog's new text."""
        with self.reading():
            question.apply(name, reason)
            for editor in round.editors:
                editor.finish()
        try:
            parse_catalog(text := str(round.document), str(self.settings.catalog))
        except CatalogError as error:
            raise ProvibrError(
                f"That answer would break the catalog, so nothing was changed: {error.problems[0]} "
                "Make this change by hand."
            ) from None
        return text
