"""The list of suggestions under the cursor, with help on the chosen one."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from studio.bots.assist.suggestions import Suggestion
from studio.ui import theme
from studio.ui.widgets.basic import column, label
from studio.ui.widgets.rows import Index

ROWS = 8
_WIDTH, _MAX_LISTED, _MARGIN, _ROOM_FOR_HELP = 430, 200, 5, 70
_LOOK = "Popup { background: palette(base); border: 1px solid palette(link); border-radius: 7px; }"


class Popup(QFrame):
    """The suggestion list. It lies over the window and never takes the keyboard, so typing goes on in the editor."""

    highlighted = Signal()
    clicked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.suggestions: Sequence[Suggestion] = ()
        self._anchor = QRect()
        self.list, self.help = QListWidget(), label(role="muted", wrap=True)
        self.list.setFont(theme.code_font())
        self.list.setItemDelegate(_Row(self))
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName("Suggestions")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setStyleSheet("QListWidget::item { padding: 0 4px; border-radius: 4px; }")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.help.setContentsMargins(6, 6, 6, 3)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setStyleSheet(_LOOK)
        self.setLayout(column(self.list, self.help, margins=(_MARGIN,) * 4))
        self.list.currentRowChanged.connect(self._highlight)
        self.list.itemClicked.connect(self.clicked)
        self.hide()

    @property
    def current(self) -> Suggestion:
        return self.suggestions[self.list.currentRow()]

    def show_suggestions(self, suggestions: Sequence[Suggestion], anchor: QRect) -> None:
        """Opens the list at `anchor`, the start of the word in the parent's coordinates."""
        self.suggestions, self._anchor = suggestions[:_MAX_LISTED], anchor
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([each.label for each in self.suggestions])
        self.list.setFixedHeight(self.list.sizeHintForRow(0) * min(ROWS, len(self.suggestions)))
        self.show()
        self.raise_()
        self.list.setCurrentRow(0)

    def move_by(self, rows: int) -> None:
        row, count = self.list.currentRow() + rows, len(self.suggestions)
        self.list.setCurrentRow(row % count if abs(rows) == 1 else min(max(row, 0), count - 1))

    def show_help(self, text: str) -> None:
        self.help.setText(text)
        self.help.setVisible(bool(text))
        parent, around = self.parentWidget(), 2 * (_MARGIN + self.frameWidth())
        assert parent
        bare, below = around + self.list.height(), self._anchor.bottom() + 3
        # The side does not depend on the help, which may come later and is cut short if it must be.
        fits_below = below + bare + _ROOM_FOR_HELP <= parent.height()
        room = parent.height() - below if fits_below else self._anchor.top() - 2
        height = min(room, bare + (self.help.heightForWidth(_WIDTH - around) if text else 0))
        top = below if fits_below else room - height
        self.setGeometry(max(0, min(self._anchor.left() - 13, parent.width() - _WIDTH)), top, _WIDTH, height)

    def _highlight(self) -> None:
        self.show_help("" if self.current.help == self.current.hint else self.current.help)
        self.highlighted.emit()


class _Row(QStyledItemDelegate):
    def __init__(self, popup: Popup) -> None:
        super().__init__(popup)
        self._popup = popup

    def sizeHint(self, _option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(0, self._popup.list.fontMetrics().height() + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.save()
        painter.setFont(self._popup.font())
        painter.setPen(QColor(theme.colours().muted))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(option.rect.adjusted(0, 0, -8, 0), right, self._popup.suggestions[index.row()].hint)
        painter.restore()
