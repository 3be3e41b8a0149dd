"""The Output tab: what the controllers printed, and their tracebacks."""

import re
from collections import deque
from collections.abc import Collection, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from engine.arena.sides import SIDES, Side
from engine.bot import CONTROLLER_FILE
from engine.match.recording import Printed
from engine.match.result import ControllerFault
from engine.rules import GAME
from studio.games.scenery import TEAM_COLOURS
from studio.ui import theme
from studio.ui.widgets.basic import timer

_MAX_LINES, _LINES_AT_ONCE, _MAX_LINE_LENGTH = 10_000, 60, 1000
_PLACE = re.compile(rf'{re.escape(CONTROLLER_FILE)}"?, line (\d+)')


class Console(QPlainTextEdit):
    """A log with links. Lines are added a few at a time, so a talkative controller cannot hold up the window."""

    line_chosen = Signal(str, int)  # the side, and a line of its controller

    def __init__(self) -> None:
        super().__init__(readOnly=True, placeholderText="What your controller prints during a game appears here.")
        self._waiting: deque[tuple[int, Side, str, str]] = deque(maxlen=_MAX_LINES)
        self.linked: Collection[str] = SIDES  # whose tracebacks lead to a controller that is open
        self._timer = timer(self, 15, self._write_some)
        self.setFont(theme.code_font())
        self.setMaximumBlockCount(_MAX_LINES)
        self.setViewportMargins(8, 2, 0, 0)
        self.setAccessibleName("Output")
        self.viewport().setMouseTracking(True)

    def reset(self) -> None:
        self._waiting.clear()
        self.clear()

    def add_prints(self, output: Iterable[Printed]) -> None:
        for tick, side, text in output:
            self._waiting.extend((tick, side, line, "") for line in text.splitlines()[-_MAX_LINES:])
        if self._waiting and not self._timer.isActive():
            self._timer.start()

    def add_fault(self, fault: ControllerFault) -> None:
        lines = (fault.traceback or f"{fault.type}: {fault.message}").splitlines()
        if fault.line and not any(map(_PLACE.search, lines)):
            lines.insert(0, f"{CONTROLLER_FILE}, line {fault.line}")
        for line in lines:
            place = _PLACE.search(line) if fault.color in self.linked else None
            self._waiting.append((fault.step, fault.color, line, f"{fault.color}:{place[1]}" if place else ""))
        self._timer.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        on_link = self.anchorAt(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if on_link else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (link := self.anchorAt(event.position().toPoint())) and not self.textCursor().hasSelection():
            side, line = link.split(":")
            self.line_chosen.emit(side, int(line[:9]))

    def _write_some(self) -> None:
        bar, cursor = self.verticalScrollBar(), QTextCursor(self.document())
        following = bar.value() == bar.maximum()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for _ in range(min(_LINES_AT_ONCE, len(self._waiting))):
            tick, side, line, link = self._waiting.popleft()
            if cursor.position():
                cursor.insertBlock()
            cursor.insertText(f"{tick * GAME.control_dt:6.2f} s  ", _look(TEAM_COLOURS[side]))
            shown = line if len(line) <= _MAX_LINE_LENGTH else line[:_MAX_LINE_LENGTH] + "…"
            cursor.insertText(shown, _look(theme.colours().accent, link) if link else QTextCharFormat())
        cursor.endEditBlock()
        if following:
            bar.setValue(bar.maximum())
        if self._waiting:
            self._timer.start()


def _look(colour: str, link: str = "") -> QTextCharFormat:
    look = QTextCharFormat()
    look.setForeground(QColor(colour))
    if link:
        look.setAnchor(True)
        look.setAnchorHref(link)
        look.setFontUnderline(True)
    return look
