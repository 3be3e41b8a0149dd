"""The bar that scrubs through a game or an episode."""

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from studio.games.playback import Mark, Playhead
from studio.games.scenery import TEAM_COLOURS
from studio.ui import theme
from studio.ui.widgets.basic import tooltip

_INSET = 8
_MARKS_Y, _TRACK_Y = 7, 19
_REACH = 6  # pixels within which the pointer is on a mark


class Timeline(QWidget):
    sought = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.playback: Playhead | None = None
        self.setFixedHeight(28)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Timeline")

    def x_of(self, tick: int) -> float:
        return _INSET + (self.width() - 2 * _INSET) * tick / self._span()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if mark := self._mark_at(event.position()):
            self.sought.emit(mark.tick)
        else:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.sought.emit(round((event.position().x() - _INSET) / (self.width() - 2 * _INSET) * self._span()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.playback and (mark := self._mark_at(QPointF(event.pos()))):
            seconds = mark.tick * self.playback.tick_seconds
            QToolTip.showText(event.globalPos(), tooltip(f"{seconds:.2f} s: {mark.text}"), self)
            return True
        return super().event(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._track(painter, self._span(), colours.border)
            if not self.playback:
                return
            self._track(painter, self.playback.tick, colours.accent)
            painter.setPen(Qt.PenStyle.NoPen)
            for mark in self.playback.marks:
                neutral = colours.warning if mark.kind == "contact" else colours.text
                painter.setBrush(QColor(TEAM_COLOURS[mark.side] if mark.side else neutral))
                tip = QPointF(self.x_of(mark.tick), _MARKS_Y + 4)
                painter.drawPolygon([tip, tip + QPointF(-4.5, -8), tip + QPointF(4.5, -8)])
            painter.setBrush(QColor(colours.accent))
            painter.drawEllipse(QPointF(self.x_of(self.playback.tick), _TRACK_Y), 6, 6)

    def _span(self) -> int:
        return max(1, self.playback.last_tick if self.playback else 0)

    def _track(self, painter: QPainter, tick: int, colour: str) -> None:
        painter.setPen(QPen(QColor(colour), 4, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QPointF(_INSET, _TRACK_Y), QPointF(self.x_of(tick), _TRACK_Y))

    def _mark_at(self, point: QPointF) -> Mark | None:
        marks = self.playback.marks if self.playback and point.y() <= _MARKS_Y + _REACH else []
        return next((mark for mark in marks if abs(self.x_of(mark.tick) - point.x()) <= _REACH), None)
