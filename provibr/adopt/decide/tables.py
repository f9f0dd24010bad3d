"""Questions about the tables that the catalog gives to nobody yet."""

from collections.abc import Iterator
from functools import partial

from provibr.adopt.decide import evidence
from provibr.adopt.decide.question import Answer, Question, Turn
from provibr.adopt.decide.reach import Reach
from provibr.adopt.draft.columns import judge_columns
from provibr.adopt.draft.editor import Editor
from provibr.adopt.draft.frameworks import is_bookkeeping
from provibr.adopt.draft.paths import Path
from provibr.schema.introspect import Relation
from provibr.schema.references.reference import Reference

REASONS = {
    "not_personal": "they are about no person",
    "about_others": "they are about other people",
    "internal": "they are the service's own workings",
    "secret": "they are only credentials",
    "unlinked": "no row can be tied to a subject",
}
_UNREACHED = {
    "not_personal": "show no sign of a person",
    "about_others": "are about other people",
    "internal": "are a framework's own",
    "unlinked": "may hold personal data, but no path ties a row to anyone",
}
_MOST_PATHS = 5


def table_questions(editor: Editor) -> Iterator[Question]:
    reach = Reach(editor)
    for table in reach.open:
        if table in reach.unrelated or reach.paths[table]:
            yield _Table(editor, reach, table).question()


def including(editor: Editor, paths: list[Path]) -> dict[str, Answer]:
    """`include` follows the best path. The others are named for their kind and column."""
    answers: dict[str, Answer] = {}
    for path in paths:
        kind = f"{path.kind}:" * (len(editor.catalog.subjects) > 1)
        place = f"{path.source[0].name}." * path.claim.upward + path.source[1]
        name = f"include:{kind}{place}" if answers else "include"
        meaning = f"Export a {path.kind}'s rows: {evidence.route(path)}"
        answers.setdefault(name, Answer(meaning, partial(_include, editor, path)))
    return answers


def _include(editor: Editor, path: Path, _reason: str | None) -> None:
    if editor.held.claims[path.claim.table, path.kind]:
        editor.widen(path)
    else:
        editor.include(path.kind, path.claim)


class _Table:
    def __init__(self, editor: Editor, reach: Reach, table: Relation) -> None:
        self._editor, self._reach, self._table = editor, reach, table
        self._kinds, self._is_unrelated = reach.open[table], table in reach.unrelated
        paths = reach.paths[table][:_MOST_PATHS]
        self._paths = [path for path in paths if self._has_a_safe_column(path)]
        self._has_only_doubts = bool(paths) and not self._paths
        self._hanging = [] if self._is_unrelated else reach.hanging(table)
        self._whom = " or ".join(self._kinds)
        self._because, self._sign = self._why_out()

    def _has_a_safe_column(self, path: Path) -> bool:
        verdicts = judge_columns(self._editor.survey, [(path.kind, path.claim)])
        return not all(verdict.doubt for verdict in verdicts)

    def _why_out(self) -> tuple[str, str]:
        if is_bookkeeping(self._table):
            return "internal", "a framework keeps it"
        if self._has_only_doubts:
            return "internal", "a path leads to it, but none of its columns looks safe"
        if self._is_unrelated or self._paths[0].claim.upward:
            return self._reach.sign(self._table)
        steps = self._paths[0].claim.steps
        is_tied = steps and not steps[0].reference.doubt
        is_a_person = self._table in self._editor.survey.graph.people
        return "about_others" if is_tied or is_a_person else "unlinked", ""

    def _leaving(self, because: str) -> Answer:
        tables = [self._table, *self._hanging]
        leave_out = partial(self._editor.leave_out, tables, self._kinds, because)
        return Answer(f"Leave out, saying that {REASONS[because]}", leave_out, takes_a_reason=True)

    def question(self) -> Question:
        editor, name, best = self._editor, str(self._table.name), next(iter(self._paths), None)
        answers = including(editor, self._paths) | {"exclude": self._leaving(self._because)}
        answers |= {because: self._leaving(because) for because in REASONS}
        turn, brief, is_sure = Turn.TABLES, self._sign, False
        if best and not self._is_unrelated:
            (turn, like), is_sure = self._likeness(best), self._reach.is_beyond_doubt(best)
            brief = evidence.brief(editor, best) + f", but {best.doubt}" * best.is_firm
        elif self._has_only_doubts:
            like = "These {n} tables have no column that looks safe to export. Leave them out?"
        else:
            like = f"These {{n}} tables {_UNREACHED[self._because]}. Leave them out?"
        question = Question(
            id=f"table:{editor.prefix}{name}",
            turn=turn,
            tables=[name, *(str(table.name) for table in self._hanging)],
            column=None,
            question=f"Does {editor.prefix}{name} hold a {self._whom}'s own rows?",
            brief=f"{name}{': ' * bool(brief)}{brief}",
            evidence=self._evidence,
            answers=answers,
            recommended="include" if is_sure else "exclude",
            like=like and f"{like}{f' (Source {editor.catalog.database})' * bool(editor.prefix)}",
        )
        return self._as_tenant(question)

    def _likeness(self, best: Path) -> tuple[Turn, str | None]:
        turn = Turn.WAITING_TABLES if self._reach.waits(best) else Turn.TABLES
        steps, kind = best.claim.steps, best.kind
        if best.claim.upward:
            if any(self._editor.survey.reader.is_one_to_one(step.reference) for step in steps):
                return Turn.TABLES, None
            whom = "other people" if self._because == "about_others" else "things"
            like = f"These {{n}} tables hold {whom} that a {kind}'s rows refer to. Leave them out?"
            return Turn.REFERRED_TABLES, like
        if not steps or steps[1:] or sum(path.is_direct for path in self._paths) > 1:
            return turn, None
        reference = steps[0].reference
        is_required = self._table.columns[best.column].not_null
        key = "a guessed" if reference.doubt else "a required" if is_required else "an optional"
        start = f"These {{n}} tables have {key} reference to {reference.target.name}"
        if best.is_firm and not reference.doubt:
            is_empty = self._editor.survey.reader.filled(self._table, best.column) is None
            if not (best.is_direct or is_empty):
                return turn, None
            start += ", but a sign of someone else"
        return turn, f"{start}. Do they hold a {kind}'s own rows?"

    def _evidence(self) -> list[str]:
        lines = [f"{self._sign[0].upper()}{self._sign[1:]}."] if self._sign else []
        for path in self._paths:
            lines += evidence.in_full(self._editor, path)
        parts = [each.table for path in self._paths[:1] for each in self._reach.parts(path)]
        rest = [table for table in self._hanging if table not in parts]
        for words, tables in (("Its parts come with it", parts), ("Only it leads to", rest)):
            lines += [f"{words}: {', '.join(str(each.name) for each in tables)}."] * bool(tables)
        return lines or [f"No path leads to a {self._whom}."]

    def _as_tenant(self, question: Question) -> Question:
        for kind, reference, is_likely in self._reach.tenants(self._table):
            question.turn, question.like = Turn.TENANT, None
            question.question = (
                f"Each {kind} has one {reference.column}. Is {self._table.name} the tenant, a "
                "business of its own whose rows no other tenant's export may hold?"
            )
            tenant = Answer("Yes, it is the tenant", partial(self._name_tenant, kind, reference))
            question.answers = {"tenant": tenant} | question.answers
            question.recommended = "tenant" if is_likely else "exclude"
        return question

    def _name_tenant(self, kind: str, reference: Reference, _reason: str | None) -> None:
        self._editor.document.put(("subject", kind, "tenant"), reference.column)
        self._editor.leave_out([self._table], self._kinds, "not_personal", None)
