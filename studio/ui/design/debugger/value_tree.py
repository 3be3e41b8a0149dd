"""The debugger's values as a tree that keeps its place while they change."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTreeWidgetItem

from studio.bots.debugger.inspector import meaning_of
from studio.bots.debugger.tree import Address, Row
from studio.bots.debugger.view_model import Debugger
from studio.ui.widgets.basic import tooltip
from studio.ui.widgets.rows import Rows

_POLICY = QTreeWidgetItem.ChildIndicatorPolicy


class ValueItem(QTreeWidgetItem):
    def __init__(self, row: Row) -> None:
        super().__init__([row.name])
        self.row = row._replace(text="", is_branch=False, is_number=False)
        if key := meaning_of(row.address):
            self.setText(2, key.meaning)
            for column in range(3):
                self.setToolTip(column, tooltip(f"{row.name}: {key.type}\n{key.meaning}"))


class ValueTree(Rows):
    """The tree of values. Ticking the box beside a number plots it."""

    def __init__(self, debugger: Debugger) -> None:
        super().__init__("Values", (200, 190), muted_column=2)
        self.setRootIsDecorated(True)
        self.values: dict[Address, ValueItem] = {}
        self._debugger, self._filter = debugger, ""
        self.itemExpanded.connect(lambda item: debugger.set_opened(item.row.address, True))
        self.itemCollapsed.connect(lambda item: debugger.set_opened(item.row.address, False))
        self.itemChanged.connect(lambda item: debugger.toggle_plot(item.row.address))

    def show_rows(self, rows: Sequence[Row]) -> None:
        with QSignalBlocker(self):
            for address in sorted(self.values.keys() - {row.address for row in rows}, key=len, reverse=True):
                self._parent_of(address).removeChild(self.values.pop(address))
            places: Counter[Address] = Counter()
            for row in rows:
                item = self.values.get(row.address) or self._add(row, places[row.address[:-1]])
                places[row.address[:-1]] += 1
                if item.row != row:
                    self._fill(item, row)

    def show_plotted(self) -> None:
        with QSignalBlocker(self):
            for item in self.values.values():
                self._show_check_box(item)

    def set_filter(self, text: str) -> None:
        """Hides the commands, variables and keys whose names lack the text."""
        self._filter = text.strip().lower()
        for item in self.values.values():
            self._apply_filter(item)

    def _parent_of(self, address: Address) -> QTreeWidgetItem:
        return self.values.get(address[:-1]) or self.invisibleRootItem()

    def _add(self, row: Row, place: int) -> ValueItem:
        self.values[row.address] = item = ValueItem(row)
        parent = self._parent_of(row.address)
        parent.insertChild(min(place, parent.childCount()), item)
        if len(row.address) == 1:
            font = self.font()
            font.setBold(True)
            item.setFont(0, font)
        self._apply_filter(item)
        return item

    def _fill(self, item: ValueItem, row: Row) -> None:
        before, item.row = item.row, row
        item.setText(1, row.text)
        if len(row.text) > 24 or len(before.text) > 24:
            item.setToolTip(1, tooltip(row.text))
        if row.is_branch != before.is_branch:
            item.setChildIndicatorPolicy(_POLICY.ShowIndicator if row.is_branch else _POLICY.DontShowIndicator)
            item.setExpanded(row.is_branch and row.address in self._debugger.opened)
        if row.is_number != before.is_number:
            self._show_check_box(item)

    def _show_check_box(self, item: ValueItem) -> None:
        state = Qt.CheckState.Checked if item.row.address in self._debugger.curves else Qt.CheckState.Unchecked
        item.setData(1, Qt.ItemDataRole.CheckStateRole, state if item.row.is_number else None)

    def _apply_filter(self, item: ValueItem) -> None:
        if len(item.row.address) == 2 and isinstance(item.row.address[1], str):
            item.setHidden(self._filter not in item.row.name.lower())
