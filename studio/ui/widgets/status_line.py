"""A one-line status that fits whatever width is left."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from studio.ui import theme
from studio.ui.widgets.basic import tooltip

_INDENT = 6


class StatusLine(QLabel):
    """A label that shortens its middle, since counts and costs come last. The tooltip has the whole text."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()) if self.text() else "")
        return super().event(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        room = self.rect().adjusted(_INDENT, 0, 0, 0)
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, room.width())
        with QPainter(self) as painter:
            painter.setPen(theme.colours().muted)
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
