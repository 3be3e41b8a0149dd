"""The layout that the Tournaments, Models and Policies pages share."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from studio.store.errors import REPAIR_ADVICE
from studio.ui.pages.page import Page
from studio.ui.pages.run_panel import RunPanel
from studio.ui.services import Services
from studio.ui.widgets.basic import (
    STRETCH,
    Card,
    column,
    empty_state,
    label,
    panel,
    push_button,
    row,
    splitter,
    tool_button,
    tooltip,
)

_WIDEST_NAME = 310


class Item(NamedTuple):
    """One row of a `SideList`."""

    key: object
    name: str
    state: str
    created: str  # UTC


class SideList(QWidget):
    """The list of tournaments or experiments at the left of a page, under a row of buttons."""

    chosen = Signal(object)  # an item's key

    def __init__(self, title: str, commands: Sequence[QAction]) -> None:
        super().__init__()
        self.title = title
        self._items: Sequence[Item] = ()
        self.list = QListWidget()
        self.list.setAccessibleName(title)
        self.list.setMinimumWidth(130)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = row(*map(tool_button, commands), STRETCH, margins=(0, 4, 0, 4), spacing=2)
        self.setLayout(column(buttons, self.list, margins=(6, 0, 6, 0)))
        self.list.currentRowChanged.connect(lambda index: self.chosen.emit(self._items[index].key))

    def fill(self, items: Sequence[Item], current: object) -> None:
        """Shows the items. The scroll position is kept."""
        self._items = items
        self.list.blockSignals(True)
        while self.list.count() > len(items):
            self.list.takeItem(len(items))
        for index, item in enumerate(items):
            shown = self.list.item(index) or QListWidgetItem(self.list)
            shown.setText(f"{item.name}\n{item.state}")
            shown.setToolTip(tooltip(f"{item.name}\nCreated {item.created} UTC"))
        self.list.setCurrentRow(next((index for index, item in enumerate(items) if item.key == current), -1))
        self.list.blockSignals(False)


class ListPage(Page):
    """A page with a list at its left, and the chosen item's heading and tabs beside it.

    Until there is an item, `_stack` shows a welcome with `_message`.
    """

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self._name, self._message, self._stack = label(role="title"), empty_state(), QStackedWidget()
        damage = label("The database is damaged. A repair rescues all that can be read.", wrap=True)
        self.repair = push_button("Check and repair…", services.repair_asked.emit, "primary")
        offer = row(damage, self.repair, margins=(12, 8, 8, 8), spacing=12, grow=damage)
        self._repair_offer = panel(offer, "banner")
        self._repair_offer.hide()

    def _arrange(
        self, side: SideList, first_steps: Sequence[QWidget], run: RunPanel, tabs: Card, *extras: QWidget
    ) -> None:
        """Lays the page out. `first_steps` are the welcome's buttons, and `extras` go in the heading."""
        top = row(self._name, run.status_line, *extras, run.buttons, margins=(4, 4, 0, 4), grow=run.status_line)
        self._first_steps = panel(row(STRETCH, *first_steps, STRETCH))
        welcome = column(STRETCH, self._message, self._first_steps, STRETCH, spacing=16)
        self._stack.addWidget(panel(welcome))
        self._stack.addWidget(panel(column(top, run, tabs, grow=tabs)))
        parts: dict[QWidget, int] = {Card({side.title: side}): 170, self._stack: 1100}
        whole = splitter(self.services.settings, side.title.lower(), Qt.Orientation.Horizontal, parts)
        whole.setStretchFactor(1, 1)
        self.setLayout(column(self._repair_offer, whole, spacing=8, grow=whole))

    def _show_name(self, name: str) -> None:
        self._name.setText(self._name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME))

    def _show_failure(self, message: str) -> None:
        if REPAIR_ADVICE in message:
            self._repair_offer.show()
            self._first_steps.hide()
        self._message.setText(message.removesuffix(REPAIR_ADVICE))
        self.services.announced.emit(message)
