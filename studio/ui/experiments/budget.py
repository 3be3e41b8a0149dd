"""The fields for an experiment's spending caps."""

from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox

from studio.experiments.common.plans import Caps


class BudgetFields(QObject):
    """A plan's three caps. The total is the sum of the runs' caps until the user gives it a value of its own."""

    changed = Signal()

    def __init__(self, noun: str, run_caps: Caps, cap_usd: float | None = None) -> None:
        super().__init__()
        self.noun = noun
        self.run, self.total = _box(run_caps.usd, "$", " a run", 2), _box(cap_usd or 0, "$", f" for the {noun}", 2)
        self.tokens = _box(run_caps.tokens, "", " tokens a run", 0)
        self.tokens.setToolTip("The cap for a model whose price is unknown")
        self.rows = ("Spending cap", self.run), ("", self.total), ("If unpriced", self.tokens)
        self._size = 0
        self._summed = cap_usd is None
        self.run.valueChanged.connect(lambda _: self.set_size(self._size))
        self.total.valueChanged.connect(self._stop_summing)
        for _, box in self.rows:
            box.valueChanged.connect(self.changed)

    @property
    def plan_fields(self) -> dict[str, Any]:
        run_caps = Caps(self.run.value(), round(self.tokens.value()))
        return {"run_caps": run_caps, "cap_usd": None if self._summed else self.total.value()}

    def set_size(self, runs: int) -> None:
        self._size = runs
        if self._summed:
            with QSignalBlocker(self.total):
                self.total.setValue(runs * self.run.value())

    def _stop_summing(self) -> None:
        self._summed = False


def _box(value: float, prefix: str, suffix: str, decimals: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(prefix=prefix, suffix=suffix, decimals=decimals, maximum=1e12)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setGroupSeparatorShown(True)
    box.setValue(value)
    return box
