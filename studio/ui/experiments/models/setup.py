"""The dialog that sets up a study."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from engine.match.inputs import Settings
from engine.rules import GAME
from engine.sandbox.forked import kernel_sandbox_available
from harnesses.design.contract import Options
from harnesses.design.registry import HARNESSES, REFINEMENT
from studio.background.task import Task
from studio.experiments.common.estimate import Estimate
from studio.experiments.common.plans import Caps
from studio.experiments.design.creation import create_study, prepare_study
from studio.experiments.design.estimate import estimate_study
from studio.experiments.design.plans import MAX_CALLS, StudyPlan
from studio.experiments.view_models.catalogue import Catalogue
from studio.store.database import with_store
from studio.ui.experiments.budget import BudgetFields
from studio.ui.experiments.choices import BotChoice
from studio.ui.experiments.start_dialog import StartDialog
from studio.ui.services import Services
from studio.ui.widgets.number_boxes import decimal_box, whole_box
from studio.util.formatting import counted, dollars


class StudyDialog(StartDialog[StudyPlan]):
    def __init__(self, parent: QWidget, services: Services, catalogue: Catalogue) -> None:
        super().__init__(parent, services, catalogue, "harness", BudgetFields(StudyPlan.noun, Caps()))
        library = services.workspace.library.entries()
        estimator = Task(services.executors.reader, services.post, self._show_estimate, latest_wins=True)
        self._estimator = self.own(estimator)
        self.name = QLineEdit(placeholderText="Spring study", maxLength=80)
        self.harnesses = {name: QCheckBox(each.title) for name, each in HARNESSES.items()}
        for name, box in self.harnesses.items():
            box.setToolTip(HARNESSES[name].description)
        self.harnesses[REFINEMENT.name].setChecked(True)
        self.calls = whole_box(Options.calls, 1, MAX_CALLS, " a run")
        self.seconds = decimal_box(GAME.match_ticks * GAME.control_dt, GAME.max_seconds, " s, then a draw")
        self.ledger = QCheckBox("Keep a ledger of all revisions")
        self.ledger.setToolTip("Otherwise each prompt shows only the previous revision.")
        self.start_from = BotChoice("A bot to refine", "From nothing", library, several=False)
        self.sparring = BotChoice("Opponents whose games become feedback", "None, as in the competition", library)
        self._lay_out()
        toggles = (box.toggled for box in self.harnesses.values())
        for change in (*toggles, self.calls.valueChanged, self.name.textChanged):
            change.connect(lambda *_: self._review())
        self._review()

    @property
    def _chosen_harnesses(self) -> tuple[str, ...]:
        return tuple(name for name, box in self.harnesses.items() if box.isChecked())

    def _plan(self, **shared: Any) -> StudyPlan:
        """The plan without its bots, which take a while to read."""
        max_t = round(self.seconds.value() / GAME.control_dt)
        return StudyPlan(
            name=self.name.text().strip() or "Unnamed",
            harnesses=self._chosen_harnesses,
            options=Options(self.calls.value(), self.ledger.isEnabled() and self.ledger.isChecked(), max_t=max_t),
            settings=Settings(sandboxed=kernel_sandbox_available()),
            **shared,
        )

    def _lay_out(self) -> None:
        rows = (
            ("Name", self.name),
            *(("" if index else "Harnesses", box) for index, box in enumerate(self.harnesses.values())),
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
        chosen = [HARNESSES[name] for name in self._chosen_harnesses]
        for control in (self.ledger, self.start_from):
            control.setEnabled(any(harness.refines for harness in chosen))
        self.sparring.setEnabled(any(harness.spars for harness in chosen))
        self._estimator.cancel()
        super()._review()

    def _describe(self, plan: StudyPlan) -> None:
        if not self.name.text().strip():
            self.start.setEnabled(False)
        self._estimator.run(partial(with_store, estimate_study, plan), lambda found: self._show_estimate(_brief(found)))

    def _show_estimate(self, text: str) -> None:
        self.estimate.setText(text if self.name.text().strip() else f"{text} Give it a name to start.")

    def _prepare(self) -> None:
        work = partial(with_store, prepare_study, self._current_plan(), self.start_from.chosen, self.sparring.chosen)
        self._task.run(work, lambda prepared: self._ask(*prepared))

    def _ask(self, plan: StudyPlan, estimate: Estimate) -> None:
        self._confirm(plan, f"Start '{plan.name}'?\n\n{estimate}", create_study)


def _brief(estimate: Estimate) -> str:
    plan, unpriced = estimate.plan, estimate.unpriced
    cost = f"about {dollars(estimate.usd)}"
    if len(unpriced) == len(plan.models):
        cost = "an unknown cost"
    elif unpriced:
        cost += f" and the unknown cost of {', '.join(unpriced)}"
    return f"{counted(plan.size, 'run')} of at most {counted(estimate.calls, 'call')} in all, for {cost}."
