"""Completion and hover help in the code editors."""

import re
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QToolTip, QWidget

from studio.bots.assist.advisor import Advisor, TextPosition
from studio.bots.assist.suggestions import Completions, matching
from studio.ui.design.assist.popup import ROWS, Popup
from studio.ui.editor.code_editor import CodeEditor
from studio.ui.widgets.basic import timer, tooltip

_Key = Qt.Key
_MOVES = {_Key.Key_Down: 1, _Key.Key_Up: -1, _Key.Key_PageDown: ROWS, _Key.Key_PageUp: -ROWS}
_ACCEPTING = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Tab)
_WORD = re.compile(r"""["']?\w*""")


class Completer(QObject):
    """Asks the advisor for suggestions as a word is typed, and filters them itself while that word goes on."""

    def __init__(self, parent: QWidget, advisor: Advisor) -> None:
        super().__init__(parent)
        self.popup = Popup(parent)
        self._parent, self._advisor = parent, advisor
        self._editor: CodeEditor | None = None
        self._file = self._opens = ""
        self._wanted = self._asked = False
        self._answer: Completions | None = None
        self._pause = timer(self, 30, self._ask)
        self.popup.clicked.connect(self._accept)
        self.popup.highlighted.connect(self._ask_help)

    def attach(self, editor: CodeEditor | None, file: str = "", opens: str = "") -> None:
        """Serves this editor. `opens` holds the characters, beyond those of words, that open the suggestions."""
        self.dismiss()
        if self._editor:
            self._editor.removeEventFilter(self)
            self._editor.typed.disconnect(self._typed)
            self._editor.hovered.disconnect(self._hovered)
            self._editor.verticalScrollBar().valueChanged.disconnect(self.popup.hide)
            self._editor.viewport().removeEventFilter(self)
        self._editor, self._file, self._opens = editor, file, opens
        if editor:
            editor.installEventFilter(self)
            editor.typed.connect(self._typed)
            editor.hovered.connect(self._hovered)
            editor.verticalScrollBar().valueChanged.connect(self.popup.hide)
            editor.viewport().installEventFilter(self)

    def suggest(self, *, asked: bool = False) -> None:
        self._wanted, self._asked = True, asked
        self._pause.start()

    def dismiss(self) -> None:
        self._answer, self._wanted = None, False
        self._pause.stop()
        self.popup.hide()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.MouseButtonPress, QEvent.Type.Hide):
            if not self.popup.underMouse():
                self.dismiss()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.popup.isVisible():
            return self._take_key(event)
        return False

    def _take_key(self, event: QKeyEvent) -> bool:
        key = _Key(event.key())
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if key in _MOVES:
            self.popup.move_by(_MOVES[key])
        elif key == _Key.Key_Escape:
            self.dismiss()
        elif key not in _ACCEPTING or (self.popup.current.label == self._word() and not self.popup.current.tail):
            return False  # After a word that is complete, Enter is a new line.
        else:
            self._accept()
        return True

    def _typed(self, text: str) -> None:
        """Updates the suggestions after every key. `text` is what it wrote, a backspace, or empty."""
        if self._answer and text and self._word() is not None and self._show():
            return
        wanted = text.isalnum() or text == "_" or (text and text in self._opens) or (text == "\b" and self._wanted)
        self.dismiss()
        if wanted:
            self.suggest()

    def _ask(self) -> None:
        if self._editor:
            place = TextPosition(self._file, self._editor.text, self._editor.offset())
            self._advisor.complete(place, partial(self._answered, self._editor, place))

    def _answered(self, editor: CodeEditor, place: TextPosition, answer: Completions | None) -> None:
        """Shows an answer. A slow one still counts if the word that it is for is still being typed."""
        if answer and self._wanted and editor is self._editor and editor.text.startswith(place.text[: answer.start]):
            self._answer = answer
            if self._word() is None or not self._show():
                self._answer = None

    def _word(self) -> str | None:
        """The text between the completions' start and the cursor, unless the cursor has left that word."""
        if not (self._editor and self._answer) or self._editor.offset() < self._answer.start:
            return None
        word = self._editor.text[self._answer.start : self._editor.offset()]
        return word if _WORD.fullmatch(word) else None

    def _show(self) -> bool:
        assert self._editor and self._answer
        word = self._word() or ""
        suggestions = matching(self._answer.suggestions, word) if word or self._asked or self._answer.eager else []
        if not suggestions or word[:1] in ('"', "'"):  # Inside a string, the question is another one.
            return False
        corner = self._editor.cursorRect(self._editor.span(self._answer.start, self._answer.start))
        anchor = QRect(self._editor.viewport().mapTo(self._parent, corner.topLeft()), corner.size())
        self.popup.show_suggestions(suggestions, anchor)
        return True

    def _ask_help(self) -> None:
        """Fetches help on the highlighted suggestion alone, since help on a library's name is costly."""
        chosen = self.popup.current

        def show(text: str) -> None:
            if self.popup.isVisible() and self.popup.current == chosen:
                self.popup.show_help(text)

        if self._editor and self._answer and not chosen.help:
            text, start = self._editor.text, self._answer.start
            completed = f"{text[:start]}{chosen.label} {text[self._end() :]}"
            self._advisor.describe(TextPosition(self._file, completed, start), show)

    def _end(self) -> int:
        assert self._editor and self._answer
        rest = re.compile(self._answer.rest).match(self._editor.text, self._editor.offset())
        assert rest
        return rest.end()

    def _accept(self) -> None:
        if self._word() is None:  # Something else changed the text meanwhile.
            self.dismiss()
            return
        assert self._editor and self._answer
        editor, chosen, end = self._editor, self.popup.current, self._end()
        before, inside, after = chosen.tail.partition("|")
        cursor = editor.span(self._answer.start, end)
        self.dismiss()
        cursor.beginEditBlock()
        cursor.insertText(chosen.label + before + after)
        cursor.endEditBlock()
        cursor.setPosition(cursor.position() - len(after))
        editor.setTextCursor(cursor)
        editor.setFocus()
        if inside:
            self.suggest()

    def _hovered(self, offset: int, point: QPoint, findings: str) -> None:
        editor = self._editor

        def show(text: str) -> None:
            if text and editor and editor is self._editor and editor.hovered_at == point and not self.popup.isVisible():
                QToolTip.showText(point, tooltip("\n\n".join(filter(None, (findings, text)))), editor)

        if editor:
            self._advisor.describe(TextPosition(self._file, editor.text, offset), show)
