"""A code editor with line numbers, syntax colours and markers for findings."""

import os
from collections.abc import Sequence

from pygments.lexer import Lexer
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from engine.findings import Finding
from studio.ui import indenting, theme
from studio.ui.highlight import Highlighter, qt_length
from studio.ui.widgets import tooltip

# A glyph and a field of theme.Colours, worst first.
SEVERITIES = {
    "error": ("close-circle", "error"),
    "warning": ("alert", "warning"),
    "repair": ("information-outline", "muted"),
}


class CodeEditor(QPlainTextEdit):
    edited = Signal(str)

    def __init__(self, text: str, lexer: Lexer, indent: int = 4) -> None:
        super().__init__()
        self.text, self._indent = "", indent
        self._marks: list[tuple[QTextCursor, Finding]] = []
        self._gutter, self._highlighter = _Gutter(self), Highlighter(self, lexer)
        self.setFont(theme.code_font())
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setTabStopDistance(indent * self.fontMetrics().horizontalAdvance(" "))
        self.textChanged.connect(self._notice_change)
        self.cursorPositionChanged.connect(self._decorate)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        self.setPlainText(text)

    def replace_text(self, text: str) -> None:
        """As one small edit that can be undone."""
        if text == self.text:
            return
        head = _shared_start(self.text, text)
        tail = _shared_start(self.text[head:][::-1], text[head:][::-1])
        cursor = QTextCursor(self.document())
        cursor.setPosition(qt_length(self.text[:head]))
        cursor.setPosition(qt_length(self.text[: len(self.text) - tail]), QTextCursor.MoveMode.KeepAnchor)
        cursor.beginEditBlock()
        cursor.insertText(text[head : len(text) - tail])
        cursor.endEditBlock()

    def set_findings(self, findings: Sequence[Finding]) -> None:
        """Markers move with their lines until the next call."""
        worst_last = sorted(findings, key=lambda finding: -list(SEVERITIES).index(finding.severity))
        self._marks = [(self._line_cursor(finding.line), finding) for finding in worst_last]
        self._decorate()

    def findings_by_line(self) -> dict[int, list[Finding]]:
        found: dict[int, list[Finding]] = {}
        for cursor, finding in reversed(self._marks):
            found.setdefault(cursor.blockNumber() + 1, []).append(finding)
        return found

    def go_to_line(self, line: int) -> None:
        cursor = self._line_cursor(line)
        cursor.setPosition(cursor.selectionStart())
        self.setTextCursor(cursor)
        self.centerCursor()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indenting.break_line(self.textCursor(), self._indent)
            self.ensureCursorVisible()
        elif event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            indenting.shift(self.textCursor(), self._indent if event.key() == Qt.Key.Key_Tab else -self._indent)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self._explain(event)
            return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        return self.event(event) if isinstance(event, QHelpEvent) else super().viewportEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._highlighter.recolour()
            self._decorate()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_gutter()

    def _explain(self, event: QHelpEvent) -> None:
        findings = self.findings_by_line().get(self.cursorForPosition(event.pos()).blockNumber() + 1, [])
        text = "\n".join(finding.message for finding in findings)
        QToolTip.showText(event.globalPos(), text and tooltip(text), self)

    def _notice_change(self) -> None:
        # toPlainText would turn no-break spaces into spaces.
        text = self.document().toRawText().replace("\u2029", "\n")
        if text != self.text:
            self.text = text
            self._highlighter.restart(text)
            self._fit_gutter()
            self.edited.emit(text)

    def _fit_gutter(self) -> None:
        width = self.fontMetrics().horizontalAdvance("0" * max(2, len(str(self.blockCount())))) + 28
        self.setViewportMargins(width, 0, 0, 0)
        self._gutter.setGeometry(0, 0, width, self.viewport().height())

    def _line_cursor(self, line: int) -> QTextCursor:
        """Selects the line without its indentation."""
        block = self.document().findBlockByNumber(min(max(line, 1), self.blockCount()) - 1)
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + len(indenting.margin(block.text())))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _decorate(self) -> None:
        here, band = self.textCursor(), QTextCharFormat()
        here.clearSelection()
        band.setBackground(QColor(theme.colours().raised))
        band.setProperty(QTextFormat.Property.FullWidthSelection, True)
        selections = [_selection(here, band)]
        for cursor, finding in self._marks:
            if finding.severity != "repair":
                wave = QTextCharFormat()
                wave.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
                wave.setUnderlineColor(_colour(finding))
                selections.append(_selection(cursor, wave))
        self.setExtraSelections(selections)
        self._gutter.update()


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


def _shared_start(first: str, second: str) -> int:
    return len(os.path.commonprefix([first, second]))  # noqa: RUF071 - these are texts, not paths


def _colour(finding: Finding) -> QColor:
    return QColor(getattr(theme.colours(), SEVERITIES[finding.severity][1]))


def _selection(cursor: QTextCursor, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
    selection = QTextEdit.ExtraSelection()
    selection.cursor, selection.format = cursor, look
    return selection
