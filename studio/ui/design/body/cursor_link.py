"""Keeps the editor's cursor and the selected part together."""

from engine.bot import ROBOT_FILE
from engine.robot.node import Node
from studio.bots.body.view_model import BodyViewModel
from studio.ui.design.editing.editors import Editors
from studio.ui.editor.code_editor import CodeEditor


class CursorLink:
    def __init__(self, editors: Editors, model: BodyViewModel) -> None:
        self._editors, self._model = editors, model
        self._watched: set[CodeEditor] = set()
        self._revealing = False
        model.revealed.connect(self._reveal)

    def follow_current(self) -> None:
        """Starts watching the open bot's editor, since each bot has one of its own."""
        editor = self._editors.editor(ROBOT_FILE)
        if editor not in self._watched:
            self._watched.add(editor)
            for moved in (editor.cursorPositionChanged, editor.edited):
                moved.connect(lambda *_: self._point(editor))

    def _point(self, editor: CodeEditor) -> None:
        if not self._revealing and editor is self._editors.editor(ROBOT_FILE):
            self._model.point_at(editor.offset())

    def _reveal(self, node: Node | None) -> None:
        """Selects the start tag, with the cursor at its start so that a long line does not scroll sideways."""
        editor, assembly = self._editors.editor(ROBOT_FILE), self._model.assembly
        cursor = editor.textCursor()
        cursor.clearSelection()
        if node and assembly:
            span = assembly.source.spans[node]
            cursor = editor.span(span.opened, span.start)
        in_view = editor.viewport().rect().contains(0, editor.cursorRect(cursor).bottom())
        self._revealing = True
        editor.setTextCursor(cursor)
        if node and not in_view:
            editor.centerCursor()
        self._revealing = False
