"""How a hand-written policy did: its score, each episode, and what it printed."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.findings import Finding
from engine.sandbox.child import POLICY_FILE
from engine.tasks.descriptions import scores_by_opponent
from engine.tasks.results import Fault, Measurement, Outcome
from engine.tasks.task import Task
from studio.experiments.policy.editor_model import Evaluation, Writing
from studio.ui.experiments.policies.labels import figure, interval, rival
from studio.ui.widgets.basic import STRETCH, Card, column, label, push_button, row
from studio.ui.widgets.paragraphs import Paragraphs
from studio.ui.widgets.plain_text import PlainText
from studio.ui.widgets.table import Cell, Column, Row, Table
from studio.util.formatting import counted

_COLUMNS = (
    Column("Seed", 64, numeric=True),
    Column("Against"),
    Column("Score", 84, numeric=True),
    Column("Steps", 64, numeric=True),
    Column("CPU, s", 70, numeric=True, tip="What the policy used"),
)
_HINT = "Evaluate (F5) plays your policy on the authoring seeds. A submitted attempt is measured on others."
_MAX_PRINTED = 200_000  # characters


class EvaluationCard(Card):
    line_asked = Signal(int)
    episode_asked = Signal(object)

    def __init__(self, writing: Writing) -> None:
        self.score, self.beside = label(role="title"), label(role="muted")
        self.text, self.output = Paragraphs("The result"), PlainText("Output")
        self.episodes = Table("Episodes", _COLUMNS, "Each episode is listed here. Click one to watch it.")
        self.result, printed = QWidget(), QWidget()
        super().__init__({"Result": self.result, "Episodes": self.episodes, "Output": printed})
        self._writing, self._line = writing, 0
        self._shown: Evaluation | None = None
        self.jump = push_button("", lambda: self.line_asked.emit(self._line))
        self.bar, self.state = QProgressBar(textVisible=False), label(role="muted")
        self.bar.setFixedSize(80, 4)
        self.corner.addWidget(self.state)
        self.corner.addWidget(self.bar)
        heading = row(self.score, self.beside, STRETCH, self.jump, spacing=12)
        self.result.setLayout(column(heading, self.text, margins=(14, 8, 10, 2), spacing=6))
        printed.setLayout(column(self.output, margins=(10, 4, 6, 0)))
        self.episodes.opened.connect(
            lambda index: self._shown and self.episode_asked.emit(self._shown.measurement.outcomes[index].episode)
        )

    def refresh(self, task: Task) -> None:
        writing, evaluation = self._writing, self._writing.evaluation
        errand, here = writing.evaluating, writing.evaluated == task.name
        stale = evaluation and writing.draft and evaluation.source != writing.draft.text
        self.bar.setVisible(errand.busy)
        self.bar.setRange(0, errand.progress[1])
        self.bar.setValue(errand.progress[0])
        self.state.setText(self._progress(here) if errand.busy else "Edited since" if stale else "")
        trouble = [("The evaluation could not be made", errand.trouble)] if here and errand.trouble else []
        self.text.show_text(
            trouble + (_account(task, evaluation.measurement, writing) if evaluation else [("", _HINT)])
        )
        if evaluation is not self._shown or not evaluation:
            self._shown = evaluation
            self._show_heading(evaluation)
            outcomes = evaluation.measurement.outcomes if evaluation else ()
            self.episodes.fill(len(outcomes), lambda index: _row(task, outcomes[index]))
            self.output.show_text(_printed(task, outcomes), "What your policy prints appears here.")

    def _progress(self, here: bool) -> str:
        done, total = self._writing.evaluating.progress
        if not here:
            return self._writing.evaluated
        return "Starting…" if not total else f"{done:,} of {total:,}"

    def _show_heading(self, evaluation: Evaluation | None) -> None:
        found = evaluation.measurement if evaluation else None
        self._line = (found and found.fault and found.fault.line) or 0
        self.jump.setText(f"Go to line {self._line}")
        self.jump.setVisible(bool(self._line))
        self.score.setVisible(found is not None)
        self.beside.setVisible(bool(found and not found.fault))
        if found:
            self.score.setText("No score" if found.fault else figure(found.score))
            within = interval(found.low, found.high)
            self.beside.setText(f"95%: {within} · " * bool(within) + counted(len(found.outcomes), "episode"))


def fault_paragraphs(fault: Fault) -> list[tuple[str, str]]:
    place = [f"line {fault.line}"] * bool(fault.line) + [f"step {fault.step}"] * bool(fault.step)
    return [(", ".join([fault.kind, *place]), fault.message), *[("", fault.traceback)] * bool(fault.traceback)]


def flag_paragraphs(flags: Sequence[str]) -> list[tuple[str, str]]:
    return [("The import check cannot see through", "\n".join(flags))] * bool(flags)


def fault_findings(fault: Fault | None) -> list[Finding]:
    return [Finding(fault.kind, "error", POLICY_FILE, fault.line, fault.message)] if fault and fault.line else []


def _against_floor(found: Measurement, writing: Writing) -> str:
    if (floor := writing.floors.get(found.task)) is None:
        return "Working out the random floor…" if writing.flooring.busy else writing.flooring.trouble
    verdict = "Not clearly different from"
    if found.low is not None and found.high is not None:
        verdict = "Clearly above" if found.low > floor else "Clearly below" if found.high < floor else verdict
    return f"{verdict} the random floor of {figure(floor)}."


def _account(task: Task, found: Measurement, writing: Writing) -> list[tuple[str, str]]:
    flags = flag_paragraphs(found.flags)
    if found.fault:
        return fault_paragraphs(found.fault) + flags
    marks = {**task.references, "Ceiling": task.ceiling}
    lists = {"": [_against_floor(found, writing)], "By opponent": _named(scores_by_opponent(found))}
    lists["To compare with"] = _named(marks)
    return [(lead, " · ".join(each)) for lead, each in lists.items() if any(each)] + flags


def _named(scores: Mapping[str, float | None]) -> list[str]:
    return [f"{name}:\N{NO-BREAK SPACE}{figure(score)}" for name, score in scores.items() if score is not None]


def _row(task: Task, outcome: Outcome) -> Row:
    score = Cell("Fault", "error") if outcome.fault else figure(outcome.score)
    against = rival(task, outcome.episode) or Cell("–", "muted")
    return str(outcome.episode.seed), against, score, f"{outcome.steps:,}", f"{outcome.cpu_seconds:.2f}"


def _printed(task: Task, outcomes: tuple[Outcome, ...]) -> str:
    pieces = (
        f"── Seed {each.episode.seed} {rival(task, each.episode)}\n{each.output.rstrip()}\n"
        for each in outcomes
        if each.output
    )
    text = "".join(pieces)
    return text if len(text) <= _MAX_PRINTED else f"{text[:_MAX_PRINTED]}\n── The rest is left out."
