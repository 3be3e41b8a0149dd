"""The dialog that sets up a gauntlet or a comparison: its opponents, seeds and length of game."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtWidgets import QSpinBox, QTreeWidgetItem, QWidget

from engine.rules import GAME
from studio.bots.editing.library import Entry
from studio.bots.testing.plans import MAX_SEEDS, Version
from studio.ui.dialogs import Dialog
from studio.ui.widgets.basic import STRETCH, Choice, column, form, label, push_button, row
from studio.ui.widgets.number_boxes import whole_box
from studio.ui.widgets.rows import Rows

_GAUNTLET = "Your bot plays each opponent that you tick, in both colours on every seed."
_COMPARISON = (
    "The two versions play each other, in both colours on every seed, until it is clear which is better. "
    "Tick opponents to have both play those instead."
)
_ORIGINS = {"own": "yours", "opened": "opened", "sample": "sample"}


@dataclass(frozen=True)
class Choices:
    """What the user chose in the dialog. `baseline` indexes its baselines."""

    opponents: list[Entry]
    seeds: int
    max_t: int
    baseline: int


class OpponentsDialog(Dialog):
    """Sets up a gauntlet or, given `baselines` to choose from, a comparison. It remembers the opponents."""

    chosen = Signal(Choices)

    def __init__(
        self, parent: QWidget, settings: QSettings, entries: Sequence[Entry], baselines: Sequence[Version] = ()
    ) -> None:
        super().__init__(parent, "Is this version better?" if baselines else "Gauntlet")
        self._settings, self._entries, self._comparing = settings, entries, bool(baselines)
        self._key = "design/against" if baselines else "design/gauntlet"
        self.opponent_list = self._make_list()
        self.baseline = Choice("The older version", 130, [version.name for version in baselines])
        self.baseline.setCurrentIndex(next((at for at, version in enumerate(baselines) if version.tests), 0))
        self.seeds = _number(MAX_SEEDS if baselines else 2, MAX_SEEDS)
        longest = round(GAME.match_ticks * GAME.control_dt)
        self.seconds = _number(longest, longest)
        fields: dict[str, QWidget] = {"Better than": self.baseline} if baselines else {}
        fields |= {"Most seeds" if baselines else "Seeds": self.seeds, "Seconds until a draw": self.seconds}
        self.start = push_button("Start", self.accept, "primary")
        buttons = row(STRETCH, push_button("Cancel", self.reject), self.start, spacing=8)
        about = label(_COMPARISON if baselines else _GAUNTLET, "muted", wrap=True)
        parts = about, self.opponent_list, form(*fields.items()), buttons
        self.setLayout(column(*parts, margins=(14, 14, 14, 14), spacing=10))
        self.resize(420, 440)
        self.start.setDefault(True)
        self.opponent_list.itemChanged.connect(self._enable)
        self.accepted.connect(self._choose)
        self._enable()

    @property
    def opponents(self) -> list[Entry]:
        listed = zip(self._entries, self.opponent_list.top_items(), strict=True)
        return [entry for entry, item in listed if item.checkState(0) == Qt.CheckState.Checked]

    def _make_list(self) -> Rows:
        opponent_list = Rows("Opponents", (280,), muted_column=1)
        samples = [entry.reference for entry in self._entries if entry.origin == "sample" and not self._comparing]
        ticked = str(self._settings.value(self._key, "\n".join(samples))).split("\n")
        for entry in self._entries:
            item = QTreeWidgetItem(opponent_list, [entry.name, _ORIGINS[entry.origin]])
            item.setCheckState(0, Qt.CheckState.Checked if entry.reference in ticked else Qt.CheckState.Unchecked)
        return opponent_list

    def _enable(self) -> None:
        self.start.setEnabled(self._comparing or bool(self.opponents))

    def _choose(self) -> None:
        self._settings.setValue(self._key, "\n".join(entry.reference for entry in self.opponents))
        max_t = round(self.seconds.value() / GAME.control_dt)
        self.chosen.emit(Choices(self.opponents, self.seeds.value(), max_t, self.baseline.currentIndex()))


def _number(value: int, most: int) -> QSpinBox:
    box = whole_box(value, 1, most, "")
    box.setFixedWidth(130)
    return box
