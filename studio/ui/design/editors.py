"""The current bot's two editors and its notes. Every open bot keeps its editors, with their cursor and undo history."""

from collections.abc import Sequence
from functools import partial

from pygments.lexers.html import XmlLexer
from pygments.lexers.python import PythonLexer
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QStackedWidget

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.design_notes import NOTES_FILE
from engine.findings import Finding
from studio.bots.editing.document import FILES, Document
from studio.bots.editing.workspace import Workspace
from studio.ui.design.assist.notes import NotesPane
from studio.ui.editor.code_editor import CodeEditor
from studio.ui.editor.text_editor import TextEditor
from studio.ui.widgets.basic import Card, column, label, push_button, row

_LANGUAGES = {ROBOT_FILE: (XmlLexer, 2), CONTROLLER_FILE: (PythonLexer, 4)}
_NOTES_TITLE = "Notes"


class Editors(Card):
    shown = Signal()  # another tab, or another bot's
    escaped = Signal()

    def __init__(self, workspace: Workspace) -> None:
        self._stacks = {file: QStackedWidget() for file in FILES}
        self.notes = NotesPane(workspace)
        super().__init__({**self._stacks, _NOTES_TITLE: self.notes})
        self._workspace, self._wrapping = workspace, False
        self._editors: dict[tuple[Document, str], CodeEditor] = {}
        self._conflict_text = label(wrap=True)
        self.keep_mine = push_button("Keep mine", partial(self._resolve, keep_mine=True))
        self.take_theirs = push_button("Load theirs", partial(self._resolve, keep_mine=False))
        self.conflict = QFrame()
        self.conflict.hide()
        self.conflict.setProperty("role", "banner")
        self.conflict.setLayout(choices := row(self.keep_mine, self.take_theirs, margins=(10, 6, 6, 6)))
        choices.insertWidget(0, self._conflict_text, 1)
        self.body.insertLayout(1, column(self.conflict, margins=(6, 2, 6, 2)))
        self.setMinimumWidth(300)
        workspace.changed.connect(self._show_state)
        self.tabs.currentChanged.connect(lambda: self.shown.emit())

    @property
    def file(self) -> str:
        """The one on show."""
        return (*FILES, NOTES_FILE)[self.tabs.currentIndex()]

    @property
    def code(self) -> CodeEditor | None:
        """The editor on show, unless the notes are."""
        return self.editor(self.file) if self.file in FILES and self._workspace.current else None

    @property
    def active(self) -> TextEditor:
        return self.code or self.notes.active

    def editor(self, file: str) -> CodeEditor:
        document = self._workspace.current
        assert document
        return self._editors.get((document, file)) or self._build(document, file)

    def show_current(self) -> None:
        for file, stack in self._stacks.items():
            stack.setCurrentWidget(self.editor(file))
        self._show_state()
        self.shown.emit()

    def raise_file(self, file: str) -> None:
        """The keyboard stays where it is, unless that is the other editor."""
        self.show_page(self._stacks[file])

    def show_file(self, file: str) -> None:
        self.raise_file(file)
        self.active.setFocus()

    def go_to(self, file: str, line: int) -> None:
        self.show_file(file)
        self.editor(file).go_to_line(line)

    def set_findings(self, findings: Sequence[Finding]) -> None:
        for file in FILES:
            self.editor(file).set_findings([finding for finding in findings if finding.file == file])

    def set_wrapping(self, wrapping: bool) -> None:
        self._wrapping, modes = wrapping, QPlainTextEdit.LineWrapMode
        for editor in self._editors.values():
            editor.setLineWrapMode(modes.WidgetWidth if wrapping else modes.NoWrap)

    def _build(self, document: Document, file: str) -> CodeEditor:
        lexer, indent = _LANGUAGES[file]
        self._editors[document, file] = editor = CodeEditor(document.texts[file], lexer(), indent)
        editor.setAccessibleName(file)
        editor.escaped.connect(self.escaped)
        editor.edited.connect(partial(document.edit, file))
        document.edited.connect(lambda _file: editor.replace_text(document.texts[file]))
        self._stacks[file].addWidget(editor)
        self.set_wrapping(self._wrapping)
        return editor

    def _show_state(self) -> None:
        if document := self._workspace.current:
            for file, stack in self._stacks.items():
                self.set_title(stack, file + " •" * document.is_unsaved(file))
            self.set_title(self.notes, _NOTES_TITLE + " •" * document.is_unsaved(NOTES_FILE))
            self.conflict.setVisible(bool(document.conflicts))
            self._conflict_text.setText(f"Another program changed {' and '.join(document.conflicts)}, and so did you.")

    def _resolve(self, *, keep_mine: bool) -> None:
        if document := self._workspace.current:
            document.resolve(keep_mine=keep_mine)
