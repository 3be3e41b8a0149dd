"""Planning a study, and confirming what it may cost."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.errors import InputError
from engine.match.game import Settings
from engine.rules import GAME
from engine.sandbox.forked import kernel_sandbox_available
from harnesses.design.contract import Options
from studio.bots.editing.library import Entry
from studio.experiments.design.creation import create_study, prepare_study
from studio.experiments.design.estimate import StudyEstimate, estimate_study
from studio.experiments.design.plans import HARNESS_TITLES, MAX_CALLS, Caps, StudyPlan
from studio.ui import dialogs
from studio.ui.experiments.budget import BudgetFields
from studio.ui.experiments.catalogue import Catalogue
from studio.ui.experiments.choices import BotChoice
from studio.ui.experiments.consent import may_run_models_code
from studio.ui.experiments.start_dialog import StartDialog
from studio.ui.widgets.number_boxes import decimal_box, whole_box
from studio.util.formatting import counted, dollars


class StudyDialog(StartDialog):
    def __init__(self, parent: QWidget, catalogue: Catalogue, library: Sequence[Entry]) -> None:
        super().__init__(parent, catalogue)
        self._asked = 0
        self.name = QLineEdit(placeholderText="Spring study", maxLength=80)
        self.harnesses = {kind: QCheckBox(title) for kind, title in HARNESS_TITLES.items()}
        self.harnesses["vgh"].setChecked(True)
        self.repeats = whole_box(3, 1, 100, " for each model and harness")
        self.calls = whole_box(Options.calls, 1, MAX_CALLS, " a run")
        self.seconds = decimal_box(GAME.match_ticks * GAME.control_dt, GAME.max_seconds, " s, then a draw")
        self.ledger = QCheckBox("Keep a ledger of all revisions")
        self.ledger.setToolTip("Otherwise each prompt shows only the previous revision.")
        self.start_from = BotChoice("A bot to refine", "From nothing", library, several=False)
        self.sparring = BotChoice("Opponents whose games become feedback", "None, as in the competition", library)
        self.budget = BudgetFields(Caps())
        self._lay_out()
        toggles = (box.toggled for box in self.harnesses.values())
        counts = self.repeats.valueChanged, self.calls.valueChanged
        for change in (*toggles, *counts, self.name.textChanged, self.models.changed):
            change.connect(lambda *_: self._review())
        self._review()

    def _plan(self) -> StudyPlan:
        """Without its bots, which take a while to read."""
        kinds = tuple(kind for kind, box in self.harnesses.items() if box.isChecked())
        if not (self.models.chosen and kinds):
            raise InputError("Choose a harness." if self.models.chosen else "Tick the models to compare.")
        max_t = round(self.seconds.value() / GAME.control_dt)
        options = Options(self.calls.value(), self.ledger.isEnabled() and self.ledger.isChecked(), max_t=max_t)
        return StudyPlan(
            *(self.name.text().strip() or "Unnamed", self.models.chosen, kinds, self.repeats.value(), options),
            *(self.budget.run_caps, self.budget.study_usd, Settings(sandboxed=kernel_sandbox_available())),
        )

    def _lay_out(self) -> None:
        self.setWindowTitle("New study")
        rows = (
            ("Name", self.name),
            *(("Harnesses" * (kind == "sh"), box) for kind, box in self.harnesses.items()),
            ("Repeats", self.repeats),
            ("Calls", self.calls),
            ("Games", self.seconds),
            ("Refinement", self.ledger),
            ("", self.start_from),
            ("Sparring", self.sparring),
            *self.budget.rows,
        )
        self._arrange(rows)
        self.resize(1040, 540)
        self.name.setFocus()

    def _review(self) -> None:
        refining, lab = (self.harnesses[kind].isChecked() for kind in ("vgh", "dlh"))
        self.ledger.setEnabled(refining)
        self.start_from.setEnabled(refining)
        self.sparring.setEnabled(refining or lab)
        self._asked += 1
        if not (plan := self._checked(self._plan)):
            return
        self.budget.set_size(plan.size)
        self.start.setEnabled(bool(self.name.text().strip()) and not self._busy)
        show = partial(self._show_estimate, self._asked)
        self._chores.run_apart(partial(estimate_study, plan=plan), show, show)

    def _show_estimate(self, asked: int, estimate: StudyEstimate | str) -> None:
        if asked == self._asked:
            hint = "" if self.name.text().strip() else " Give it a name to start."
            self.estimate.setText((estimate if isinstance(estimate, str) else _in_brief(estimate)) + hint)

    def _prepare(self) -> None:
        self._set_busy(True)
        work = partial(prepare_study, plan=self._plan(), start=self.start_from.chosen, sparring=self.sparring.chosen)
        self._chores.run_apart(work, self._confirm, self._refuse)

    def _confirm(self, estimate: StudyEstimate) -> None:
        plan = estimate.plan
        question = f"Start '{plan.name}'?\n\n{estimate}"
        if self.isVisible() and dialogs.ask(self, question, "Start") and may_run_models_code(self, plan.settings):
            self._create(plan.models, partial(create_study, plan=plan))
        else:
            self._set_busy(False)


def _in_brief(estimate: StudyEstimate) -> str:
    plan, unpriced = estimate.plan, estimate.unpriced
    cost = f"about {dollars(estimate.usd)}" + f" and the unknown cost of {', '.join(unpriced)}" * bool(unpriced)
    if len(unpriced) == len(plan.models):
        cost = "an unknown cost"
    return f"{counted(plan.size, 'run')} of at most {counted(estimate.calls, 'call')} in all, for {cost}."
