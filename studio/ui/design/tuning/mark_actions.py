"""The commands that write marks into the open bot."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from studio.background.task import Task
from studio.bots.editing.document import Document, texts_of
from studio.bots.tuning.mark_edits import Marked, mark_at, with_suggested_marks
from studio.ui.design.editing.editors import Editors
from studio.ui.design.tool import Tool
from studio.ui.editor.code_editor import CodeEditor
from studio.ui.services import Services
from studio.ui.widgets.basic import action


class MarkActions(Tool):
    def __init__(self, parent: QWidget, services: Services, editors: Editors) -> None:
        super().__init__(parent, services)
        self._editors = editors
        self._task = Task(services.checks, services.post, self._announce, latest_wins=True)
        self.mark = action(parent, "Mar&k the number for tuning", self._mark, "Shift+F9")
        self.suggest = action(parent, "Su&ggest numbers to tune", self._suggest)
        editors.shown.connect(self._offer_in_context_menu)

    def _offer_in_context_menu(self) -> None:
        editor = self._editors.code
        if editor and editor.contextMenuPolicy() != Qt.ContextMenuPolicy.CustomContextMenu:
            editor.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            editor.customContextMenuRequested.connect(partial(self._show_context_menu, editor))

    def _show_context_menu(self, editor: CodeEditor, place: QPoint) -> None:
        if not editor.textCursor().hasSelection():
            editor.setTextCursor(editor.cursorForPosition(place))
        menu = editor.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        menu.addAction(self.mark)
        menu.popup(editor.viewport().mapToGlobal(place))

    def _mark(self) -> None:
        document, file, editor = self._document, self._editors.file, self._editors.code
        if editor is None:
            return self._announce(f"Put the cursor on a number in {ROBOT_FILE} or {CONTROLLER_FILE}.")
        bot = document.bot

        def write(marked: Marked) -> None:
            if self._write(document, bot, marked.bot):
                editor.setTextCursor(editor.span(marked.start, marked.end))
                editor.setFocus()
                self._announce("Marked. Type over the range to change it.")

        self._task.run(partial(mark_at, bot, file, editor.offset()), write)

    def _suggest(self) -> None:
        document, bot = self._document, self._document.bot

        def write(marked: Bot) -> None:
            if marked == bot:
                self._announce("There is no other number to suggest. Put the cursor on one, and mark it.")
            elif self._write(document, bot, marked):
                file = ROBOT_FILE if marked.xml != bot.xml else CONTROLLER_FILE
                self._editors.go_to(file, self._editors.editor(file).replaced_line)
                self._announce("Marked the likeliest numbers. Check their ranges, or Undo.")

        self._task.run(partial(with_suggested_marks, bot), write)

    def _write(self, document: Document, old: Bot, new: Bot) -> bool:
        """Makes the edit, unless the user has typed or opened another bot meanwhile."""
        unchanged = document is self._workspace.current and document.bot == old
        if unchanged:
            document.edit_together(texts_of(new))
        return unchanged
