"""Setting caps, for a new study or for work that is taken up again."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDialog, QDoubleSpinBox, QWidget

from studio.experiments.design.plans import Caps, RunPlan
from studio.experiments.queries import Job
from studio.experiments.resumption import Resumption
from studio.ui.widgets.basic import STRETCH, column, form, label, push_button, row


class BudgetFields(QObject):
    """The study's cap is the sum of its runs' caps until it is given one of its own."""

    changed = Signal()

    def __init__(self, run_caps: Caps, study_usd: float | None = None, whole: str = "study") -> None:
        super().__init__()
        self.run, self.study = _box(run_caps.usd, "$", " a run", 2), _box(study_usd or 0, "$", f" for the {whole}", 2)
        self.tokens = _box(run_caps.tokens, "", " tokens a run", 0)
        self.tokens.setToolTip("Holds a model whose price is unknown")
        self.rows = ("Spending cap", self.run), ("", self.study), ("If unpriced", self.tokens)
        self._size = 0
        self._summed = study_usd is None
        self.run.valueChanged.connect(lambda _: self.set_size(self._size))
        self.study.valueChanged.connect(self._keep_study_cap)
        for _, box in self.rows:
            box.valueChanged.connect(self.changed)

    @property
    def run_caps(self) -> Caps:
        return Caps(self.run.value(), round(self.tokens.value()))

    @property
    def study_usd(self) -> float | None:
        return None if self._summed else self.study.value()

    def set_size(self, runs: int) -> None:
        self._size = runs
        if self._summed:
            self.study.blockSignals(True)
            self.study.setValue(runs * self.run.value())
            self.study.blockSignals(False)

    def _keep_study_cap(self) -> None:
        self._summed = False


class ResumeDialog(QDialog):
    """`resumption` has the caps as they are shown."""

    def __init__(self, parent: QWidget, job: Job, resumption: Resumption) -> None:
        super().__init__(parent)
        self.resumption, plan = resumption, resumption.plan
        if isinstance(plan, RunPlan):
            self.budget = BudgetFields(plan.caps)
            rows = [each for each in self.budget.rows if each[1] is not self.budget.study]
        else:
            self.budget = BudgetFields(plan.run_caps, plan.cap_usd, "study" if resumption.estimate else "launch")
            self.budget.set_size(plan.size)
            rows = list(self.budget.rows)
        self.estimate, self.resume = label(f"Spent so far: {job.spent}.", wrap=True), push_button("Resume", self.accept)
        heading = label(f"Resume '{job.name}'? No finished call is repeated.", "strong", wrap=True)
        buttons = row(STRETCH, push_button("Cancel", self.reject), self.resume)
        self.setLayout(column(heading, self.estimate, form(*rows), buttons, margins=(18, 16, 18, 14), spacing=12))
        self.setWindowTitle("Resume")
        self.setMinimumWidth(480)
        self.resume.setDefault(True)
        self.budget.changed.connect(self._review)
        self._review()

    def _review(self) -> None:
        self.resumption = self.resumption.with_caps(self.budget.run_caps, self.budget.study_usd)
        if self.resumption.estimate:
            self.estimate.setText(str(self.resumption.estimate))


def _box(value: float, prefix: str, suffix: str, decimals: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(prefix=prefix, suffix=suffix, decimals=decimals, maximum=1e12)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setGroupSeparatorShown(True)
    box.setValue(value)
    return box
