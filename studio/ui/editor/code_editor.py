"""A code editor with line numbers, syntax colours and markers for findings."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pygments.lexer import Lexer
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from engine.findings import Finding
from studio.bots.assist.causes import cause
from studio.ui import theme
from studio.ui.editor.highlighter import Highlighter, qt_length
from studio.ui.editor.text_editor import TextEditor
from studio.ui.widgets.basic import Themed, tooltip

# A glyph and a field of theme.Colours, worst first.
SEVERITIES = {
    "error": ("close-circle", "error"),
    "warning": ("alert", "warning"),
    "repair": ("information-outline", "muted"),
}
_MODIFIERS = (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_AltGr, Qt.Key.Key_Meta)
_OPENS_A_BLOCK = re.compile(r"(:|<\w[^<>]*(?<!/)>)\s*$")
_MAX_CAUSE_DISTANCE = 2000  # how far from the start of its line a finding's cause is looked for
_MAX_MATCHES_SHOWN = 300


class CodeEditor(Themed, TextEditor):
    typed = Signal(str)  # after every key: what it wrote, a backspace, or nothing
    hovered = Signal(int, QPoint, str)  # the offset under the mouse, its place on the screen, and the findings there
    escaped = Signal()

    def __init__(self, text: str, lexer: Lexer, indent: int = 4) -> None:
        super().__init__()
        self._indent = indent
        self.hovered_at: QPoint | None = None
        self._marks: list[_Mark] = []
        self._matches: Sequence[tuple[int, int]] = ()
        self._gutter, self._highlighter = _Gutter(self), Highlighter(self, lexer)
        self.setFont(theme.code_font())
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(indent * self.fontMetrics().horizontalAdvance(" "))
        self.edited.connect(self._follow_text)
        self.viewport().setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(lambda: self._decorate() if self._matches else None)
        self.cursorPositionChanged.connect(self._decorate)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        self.restyled.connect(self._highlighter.recolour)
        self.restyled.connect(self._decorate)
        self.setPlainText(text)

    def set_findings(self, findings: Sequence[Finding]) -> None:
        """Marks findings. The markers move with their lines until the next call."""
        worst_last = sorted(findings, key=lambda finding: -list(SEVERITIES).index(finding.severity))
        self._marks = list(map(self._mark, worst_last))
        self._decorate()

    def set_matches(self, matches: Sequence[tuple[int, int]]) -> None:
        """Tints these ranges of Qt's positions, which are in order."""
        self._matches = matches
        self._decorate()

    def findings_by_line(self) -> dict[int, list[Finding]]:
        found: dict[int, list[Finding]] = {}
        for mark in reversed(self._marks):
            found.setdefault(mark.line.blockNumber() + 1, []).append(mark.finding)
        return found

    def findings_at(self, place: QTextCursor) -> list[Finding]:
        """The findings whose cause the cursor touches or, if there are none, those of its line. The worst is first."""
        marks, at = self._marks[::-1], place.position()
        touched = [each for each in marks if each.cause.selectionStart() <= at <= each.cause.selectionEnd()]
        on_line = [each for each in marks if place.block() in (each.line.block(), each.cause.block())]
        return [each.finding for each in touched or on_line]

    def go_to_line(self, line: int) -> None:
        cursor = self._line_cursor(line)
        cursor.setPosition(cursor.selectionStart())
        self.setTextCursor(cursor)
        self.centerCursor()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.text
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            _break_line(self.textCursor(), self._indent)
            self.ensureCursorVisible()
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            _shift(self.textCursor(), self._indent if event.key() == Qt.Key.Key_Tab else -self._indent)
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)
        if event.key() not in _MODIFIERS:
            self.hovered_at = None
            self.typed.emit(event.text() if self.text is not before else "")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.hovered_at = None

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self._explain(event)
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        return self.event(event) if isinstance(event, QHelpEvent) else super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def _explain(self, event: QHelpEvent) -> None:
        point = self.viewport().mapFromGlobal(event.globalPos())
        place = self.cursorForPosition(point)
        text = "\n\n".join(f"{finding.message} ({finding.rule})" for finding in self.findings_at(place))
        QToolTip.showText(event.globalPos(), tooltip(text) if text else "", self)
        # The nearest gap between characters may lie on either side of the mouse.
        to_the_left = point.x() < self.cursorRect(place).x()
        if point.x() >= 0 and (not place.atBlockStart() if to_the_left else not place.atBlockEnd()):
            self.hovered_at = event.globalPos()
            self.hovered.emit(self.offset(place.position()) - to_the_left, self.hovered_at, text)

    def _follow_text(self, text: str) -> None:
        self._highlighter.restart(text)
        self._fit_gutter()

    def _mark(self, finding: Finding) -> "_Mark":
        line = self._line_cursor(finding.line)
        start = line.block().position()
        first = max(start - _MAX_CAUSE_DISTANCE, 0) if finding.rule == "xml" else start
        above = self.between(first, start).selectedText()
        text = (above + self.between(start, start + _MAX_CAUSE_DISTANCE).selectedText()).replace("\u2029", "\n")
        span = cause(finding, text, len(above))
        return _Mark(finding, line, self.between(*(first + qt_length(text[:at]) for at in span)) if span else line)

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance("0" * max(2, len(str(self.blockCount())))) + 28
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.viewport().height())

    def _line_cursor(self, line: int) -> QTextCursor:
        """Selects the line without its indentation."""
        block = self.document().findBlockByNumber(min(max(line, 1), self.blockCount()) - 1)
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + len(_margin(block.text())))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _matches_in_view(self) -> Sequence[tuple[int, int]]:
        """The matches that a window as tall as the screen would show. Tinting one costs the layout of its line."""
        top, lines = self.firstVisibleBlock(), self.screen().size().height() // self.fontMetrics().height()
        below = self.document().findBlockByNumber(top.blockNumber() + lines)
        end = bisect_left(self._matches, (below.position(), 0)) if below.isValid() else None
        return self._matches[bisect_left(self._matches, (top.position(), 0)) : end]

    def _decorate(self) -> None:
        here, band = self.textCursor(), QTextCharFormat()
        here.clearSelection()
        band.setBackground(QColor(theme.colours().raised))
        band.setProperty(QTextCharFormat.Property.FullWidthSelection, True)
        selections = [_selection(here, band)]
        tint, colour = QTextCharFormat(), QColor(theme.colours().warning)
        colour.setAlpha(70)
        tint.setBackground(colour)
        for match in self._matches_in_view()[:_MAX_MATCHES_SHOWN]:
            selections.append(_selection(self.between(*match), tint))
        for finding, _, cursor in self._marks:
            if finding.severity != "repair":
                wave = QTextCharFormat()
                wave.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
                wave.setUnderlineColor(_colour(finding))
                selections.append(_selection(cursor, wave))
        self.setExtraSelections(selections)
        self._gutter.update()


class _Mark(NamedTuple):
    finding: Finding
    line: QTextCursor
    cause: QTextCursor


class _Gutter(QWidget):
    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor = editor

    def paintEvent(self, _event: QPaintEvent) -> None:
        editor, colours = self._editor, theme.colours()
        findings, current = editor.findings_by_line(), editor.textCursor().blockNumber() + 1
        block, height = editor.firstVisibleBlock(), editor.fontMetrics().height()
        top = editor.blockBoundingGeometry(block).translated(editor.contentOffset()).top()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(editor.font())
            while block.isValid() and top < self.height():
                line = block.blockNumber() + 1
                painter.setPen(QColor(colours.text if line == current else colours.muted))
                painter.drawText(QRectF(0, top, self.width() - 8, height), Qt.AlignmentFlag.AlignRight, str(line))
                if line in findings:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(_colour(findings[line][0]))
                    painter.drawEllipse(QPointF(10, top + height / 2), 3.5, 3.5)
                top += editor.blockBoundingRect(block).height()
                block = block.next()


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _break_line(cursor: QTextCursor, indent: int) -> None:
    before = cursor.block().text()[: cursor.positionInBlock()]
    cursor.insertText("\n" + _margin(before) + " " * (indent if _OPENS_A_BLOCK.search(before) else 0))


def _shift(cursor: QTextCursor, spaces: int) -> None:
    """Moves the selected lines right, or left if `spaces` is negative. With no selection, Tab goes to the next stop."""
    if spaces > 0 and not cursor.hasSelection():
        cursor.insertText(" " * (spaces - cursor.positionInBlock() % spaces))
        return
    document = cursor.document()
    first = document.findBlock(cursor.selectionStart()).blockNumber()
    last = document.findBlock(cursor.selectionEnd() - cursor.hasSelection()).blockNumber()
    cursor.beginEditBlock()
    for block in map(document.findBlockByNumber, range(first, last + 1)):
        start = QTextCursor(block)
        start.insertText(" " * spaces)
        for _ in _margin(block.text())[: max(0, -spaces)]:
            start.deleteChar()
    cursor.endEditBlock()


def _colour(finding: Finding) -> QColor:
    return QColor(getattr(theme.colours(), SEVERITIES[finding.severity][1]))


def _selection(cursor: QTextCursor, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, look
    return selection
