"""The list of studies and lone runs down the side of the page."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from studio.models.reading import Job, Key
from studio.ui.harness.wording import STATES
from studio.ui.widgets import STRETCH, column, row, tool_button, tooltip


class JobList(QWidget):
    chosen = Signal(object)  # a Key

    def __init__(self, commands: Sequence[QAction]) -> None:
        super().__init__()
        self._keys: list[Key] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Studies and runs")
        self.list.setMinimumWidth(130)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = row(*map(tool_button, commands), STRETCH, margins=(0, 4, 0, 4), spacing=2)
        self.setLayout(column(buttons, self.list, margins=(6, 0, 6, 0)))
        self.list.currentRowChanged.connect(lambda index: self.chosen.emit(self._keys[index]))

    def fill(self, jobs: Sequence[Job], current: Key | None) -> None:
        """Items are kept, so the list stays where it was scrolled to."""
        self._keys = [job.key for job in jobs]
        self.list.blockSignals(True)
        for index, job in enumerate(jobs):
            item = self.list.item(index) or QListWidgetItem(self.list)
            item.setText(f"{job.name}\n{STATES[job.state].text}")
            item.setToolTip(tooltip(f"{job.name}\nCreated {job.created} UTC"))
        self.list.setCurrentRow(self._keys.index(current) if current in self._keys else -1)
        self.list.blockSignals(False)
