"""A view of long plain text, such as a model's reply while it arrives."""

from PySide6.QtGui import QTextCursor, QTextOption
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from studio.ui import theme
from studio.ui.widgets.basic import timer

_CHARACTERS_AT_ONCE = 4000
# Qt lays a line out whole, so one of 100,000 characters would hold the window up.
_LONGEST_LINE = 4000


class PlainText(QPlainTextEdit):
    """Read-only text that is laid out a piece at a time. With `follow`, it stays scrolled to the end."""

    def __init__(self, purpose: str, *, follow: bool = False) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.text, self._written, self._follow = "", 0, follow
        self.setAccessibleName(purpose)
        self.setFont(theme.code_font())
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self._writing = timer(self, 5, self._write_some)

    def show_text(self, text: str, placeholder: str = "") -> None:
        """Shows the text. If it only grew it is added to, so the reader keeps their place."""
        self.setPlaceholderText(placeholder)
        if text != self.text:
            if not text.startswith(self.text):
                self._written = 0
                self.clear()
            self.text = text
            self._write_some()

    def copy_all(self) -> None:
        """Copies the text as it was given, without the breaks in long lines."""
        QApplication.clipboard().setText(self.text)

    def _write_some(self) -> None:
        bar, cursor = self.verticalScrollBar(), QTextCursor(self.document())
        at_end = bar.value() == bar.maximum()
        piece, place = self.text[self._written : self._written + _CHARACTERS_AT_ONCE], bar.value()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        if cursor.positionInBlock() > _LONGEST_LINE and not piece.startswith("\n"):
            cursor.insertBlock()
        cursor.insertText(piece)
        self._written += len(piece)
        bar.setValue(bar.maximum() if self._follow and at_end else place)
        if self._written < len(self.text):
            self._writing.start()
