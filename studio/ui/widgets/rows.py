"""A compact list or tree without a header, as diffs and the Design page's tabs use."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QFrame, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from studio.ui.widgets.basic import Themed, draw_placeholder

_ROW_HEIGHT = 22

Index = QModelIndex | QPersistentModelIndex


class Rows(Themed, QTreeWidget):
    """Rows of text, which show `placeholder` while there are none. `widths` are of all columns but the last."""

    def __init__(self, name: str, widths: Sequence[int], placeholder: str = "", muted_column: int = -1) -> None:
        super().__init__()
        self.placeholder = placeholder
        self.setAccessibleName(name)
        self.setColumnCount(len(widths) + 1)
        for index, width in enumerate(widths):
            self.setColumnWidth(index, width)
        self.setItemDelegate(_Cell(self, muted_column))
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)  # A tree turns this on.
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Qt scrolls sideways to a clicked cell, and without a scroll bar there would be no way back.
        self.horizontalScrollBar().rangeChanged.connect(self._forbid_sideways_scrolling)
        self.setMinimumSize(120, 2 * _ROW_HEIGHT)

    def top_items(self) -> list[QTreeWidgetItem]:
        return [item for place in range(self.topLevelItemCount()) if (item := self.topLevelItem(place))]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.topLevelItemCount():
            with QPainter(self.viewport()) as painter:
                draw_placeholder(painter, self.placeholder)

    def _forbid_sideways_scrolling(self) -> None:
        if self.horizontalScrollBarPolicy() == Qt.ScrollBarPolicy.ScrollBarAlwaysOff:
            self.horizontalScrollBar().setRange(0, 0)


class _Cell(QStyledItemDelegate):
    def __init__(self, parent: Rows, muted_column: int) -> None:
        super().__init__(parent)
        self._muted_column = muted_column

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        # A check box takes its outline from this, and would not show in the dark.
        option.palette.setBrush(QPalette.ColorRole.Window, option.palette.placeholderText())
        if index.column() == self._muted_column:
            option.palette.setBrush(QPalette.ColorRole.Text, option.palette.placeholderText())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index).expandedTo(QSize(0, _ROW_HEIGHT))
