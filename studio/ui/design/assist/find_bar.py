"""Find and replace in the editor on show."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QRegularExpression, QRegularExpressionMatch, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QLineEdit, QWidget

from studio.ui.editor.code_editor import CodeEditor
from studio.ui.widgets.basic import Themed, action, checkable, column, label, panel, row, timer, tool_button

_MAX_COUNTED = 5000
_REFERENCE = re.compile(r"[$\\](\d)|\\([nt\\])|\$(\$)")
_Option = QRegularExpression.PatternOption


class FindBar(Themed, QWidget):
    """The find bar. It uses Qt's regular expressions, which give up on a runaway pattern where Python's would hang."""

    def __init__(self) -> None:
        super().__init__()
        self._editor: CodeEditor | None = None
        self._found: list[tuple[int, int]] = []
        self._stale = timer(self, 60, self._search)
        self.query, self.replacement = QLineEdit(placeholderText="Find"), QLineEdit(placeholderText="Replace")
        self.count = label(role="muted")
        self.count.setMinimumWidth(66)
        search = self._search_from_cursor
        self.match_case = checkable(action(self, "Match case", search, "Alt+C", "format-letter-case"))
        self.whole_word = checkable(action(self, "Whole word", search, "Alt+W", "format-letter-matches"))
        self.regex = checkable(action(self, "Regular expression", search, "Alt+R", "regex"))
        self.replace_one = action(self, "Replace", self._replace_one)
        self.replace_all = action(self, "Replace all", self._replace_all, "Ctrl+Alt+Return")
        moves = (
            action(self, "Previous (Shift+F3)", lambda: self.step(-1), "", "arrow-up"),
            action(self, "Next (F3)", lambda: self.step(1), "", "arrow-down"),
            action(self, "Close (Esc)", self.dismiss, "", "close"),
        )
        options = map(tool_button, (self.match_case, self.whole_word, self.regex))
        buttons = map(tool_button, (self.replace_one, self.replace_all))
        self._replacing = panel(row(self.replacement, *buttons, spacing=2))
        finding = row(self.query, *options, self.count, *map(tool_button, moves), spacing=2)
        self.setLayout(column(finding, self._replacing, margins=(8, 6, 8, 4), spacing=4))
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setTabOrder(self.query, self.replacement)
        self.query.textChanged.connect(self._search_from_cursor)
        self.restyled.connect(self._edited)
        self.hide()

    def attach(self, editor: CodeEditor | None) -> None:
        if self._editor:
            self._editor.edited.disconnect(self._edited)
            self._editor.set_matches([])
        self._editor = editor
        if editor:
            editor.edited.connect(self._edited)
            self._edited()
        else:
            self.hide()

    def begin(self, *, replacing: bool) -> None:
        """Opens the bar. A selection within one line becomes what to find."""
        if self._editor:
            selected = self._editor.textCursor().selectedText()
            self._replacing.setVisible(replacing)
            self.show()
            if selected and "\u2029" not in selected and self._selected_match() is None:
                self.query.setText(QRegularExpression.escape(selected) if self.regex.isChecked() else selected)
            self._search()
            self.query.selectAll()
            self.query.setFocus()

    def dismiss(self) -> None:
        if self._editor and not self.isHidden():
            self._editor.setFocus()
            self._editor.set_matches([])
        self.hide()

    def step(self, direction: int) -> None:
        """Selects the next match or, with −1, the one before, wrapping round at the ends of the text."""
        if self._editor:
            self.show()
            self._search()
            cursor = self._editor.textCursor()
            place = (cursor.selectionStart(), cursor.selectionEnd())
            index = bisect_left(self._found, place)
            following = index + 1 if self._found[index : index + 1] == [place] else index
            self._select(index - 1 if direction < 0 else following)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismiss()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.replacement.hasFocus():
            self._replace_one()
        else:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _pattern(self) -> QRegularExpression:
        text = self.query.text() if self.regex.isChecked() else QRegularExpression.escape(self.query.text())
        options = _Option.MultilineOption | _Option.UseUnicodePropertiesOption
        if not self.match_case.isChecked():
            options |= _Option.CaseInsensitiveOption
        return QRegularExpression(rf"(?<!\w)(?:{text})(?!\w)" if self.whole_word.isChecked() else text, options)

    def _matches(self) -> Iterator[QRegularExpressionMatch]:
        if self._editor and self.query.text() and (pattern := self._pattern()).isValid():
            matches = pattern.globalMatch(self._editor.text)
            while matches.hasNext():
                yield matches.next()

    def _edited(self) -> None:
        if not self.isHidden():
            self._stale.start()

    def _search(self) -> None:
        if self._editor and not self.isHidden():
            self._found = [(each.capturedStart(), each.capturedEnd()) for each in islice(self._matches(), _MAX_COUNTED)]
            self._editor.set_matches(self._found)
            self._show_count()

    def _search_from_cursor(self) -> None:
        if self._editor and not self.isHidden():
            self._search()
            self._select(bisect_left(self._found, (self._editor.textCursor().selectionStart(), 0)))

    def _select(self, index: int) -> None:
        if self._editor and self._found:
            self._editor.setTextCursor(self._editor.between(*self._found[index % len(self._found)]))
        self._show_count()

    def _selected_match(self) -> int | None:
        cursor = self._editor.textCursor() if self._editor else QTextCursor()
        place = (cursor.selectionStart(), cursor.selectionEnd())
        return self._found.index(place) if place in self._found else None

    def _show_count(self) -> None:
        index = self._selected_match()
        total = f"{_MAX_COUNTED}+" if len(self._found) == _MAX_COUNTED else len(self._found)
        if self._found:
            self.count.setText(f"{total} found" if index is None else f"{index + 1} of {total}")
        elif self.query.text():
            self.count.setText("None" if self._pattern().isValid() else "Bad pattern")
        else:
            self.count.clear()

    def _replace_one(self) -> None:
        """Replaces the selected match, if there is one, and selects the next."""
        self._search()
        if (index := self._selected_match()) is not None:
            self._replace(list(islice(self._matches(), index, index + 1)))
        self.step(1)

    def _replace_all(self) -> None:
        if self._replacing.isVisible():
            matches = list(self._matches())
            self._replace(matches)
            self._search()
            self._stale.stop()
            self.count.setText(f"{len(matches)} replaced")

    def _replace(self, matches: list[QRegularExpressionMatch]) -> None:
        if self._editor:
            self._editor.set_matches([])
            whole = QTextCursor(self._editor.document())
            whole.beginEditBlock()
            for match in reversed(matches):
                self._editor.between(match.capturedStart(), match.capturedEnd()).insertText(self._new_text(match))
            whole.endEditBlock()

    def _new_text(self, match: QRegularExpressionMatch) -> str:
        def expand(found: re.Match[str]) -> str:
            letter = found[2] or found[3]
            return match.captured(int(found[1])) if found[1] else {"n": "\n", "t": "\t"}.get(letter, letter)

        return _REFERENCE.sub(expand, self.replacement.text()) if self.regex.isChecked() else self.replacement.text()
