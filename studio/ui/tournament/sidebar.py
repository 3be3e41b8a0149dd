"""The list of tournaments down the side of the page."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from studio.store.tournaments import Tournament
from studio.ui.tournament.setup import format_title
from studio.ui.widgets import STRETCH, column, row, tool_button, tooltip


class TournamentList(QWidget):
    chosen = Signal(object)  # a Tournament

    def __init__(self, commands: Sequence[QAction]) -> None:
        super().__init__()
        self._tournaments: Sequence[Tournament] = ()
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setAccessibleName("Tournaments")
        self.list.setMinimumWidth(130)
        buttons = row(*map(tool_button, commands), STRETCH, margins=(0, 4, 0, 4), spacing=2)
        self.setLayout(column(buttons, self.list, margins=(6, 0, 6, 0)))
        self.list.currentRowChanged.connect(lambda index: self.chosen.emit(self._tournaments[index]))

    def fill(self, tournaments: Sequence[Tournament], running: set[int], current: Tournament | None) -> None:
        self._tournaments, scrolled = tournaments, self.list.verticalScrollBar().value()
        self.list.blockSignals(True)
        self.list.clear()
        for each in tournaments:
            state = "Running" if each.id in running else format_title(each.terms.format)
            item = QListWidgetItem(f"{each.name}\n{state}", self.list)
            item.setToolTip(tooltip(f"{each.name}\nCreated {each.created} UTC"))
            if current and each.id == current.id:
                self.list.setCurrentItem(item)
        self.list.verticalScrollBar().setValue(scrolled)
        self.list.blockSignals(False)
