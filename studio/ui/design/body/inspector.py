"""The selected part's values, as fields that can be typed in."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QLineEdit, QScrollArea, QSizePolicy, QWidget

from engine.errors import ArenaError
from studio.bots.body.frames import written
from studio.bots.body.properties import Property, properties, read_number
from studio.bots.body.workbench import Workbench
from studio.ui.widgets.basic import STRETCH, Choice, column, label, row

_EMPTY = "Click a part in the picture, the tree or robot.xml to change it here."
_WIDEST = 4000
_HISTORY = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class Box(QLineEdit):
    """Up and Down step a number, ten times as far with Shift. Escape puts back what was there."""

    committed = Signal()

    def __init__(self, step: float) -> None:
        super().__init__()
        self._step, self._shown = step, ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setStyleSheet("padding: 2px 3px")
        self.editingFinished.connect(self._commit)

    def show_value(self, text: str) -> None:
        """What the user is typing is left alone."""
        if not (self.hasFocus() and self.isModified()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self._shown = text

    def event(self, event: QEvent) -> bool:
        """Undo is the editor's once a value is entered, and a command such as Save or Run enters it first."""
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return super().event(event)
        if self.text() != self._shown or not any(map(event.matches, _HISTORY)):
            super().event(event)
        if not event.isAccepted() and _is_command(event):
            self._commit()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(Qt.Key(event.key()))
        if direction and self._step:
            step = self._step * (10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            self.setText(written([read_number(self._shown or "0") + direction * step]))
            self._commit()
        elif event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        else:
            super().keyPressEvent(event)

    def _commit(self) -> None:
        self.setModified(False)
        if self.text() != self._shown:
            self._shown = self.text()
            self.committed.emit()


class Inspector(QScrollArea):
    """`fields` holds the boxes of each property. They are kept from one edit to the next, and the focus with them."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(widgetResizable=True)
        self._bench = bench
        self._layout: list[tuple[str, int, tuple[str, ...]]] | None = None
        self.fields: dict[str, list[Box | Choice]] = {}
        self._titles: dict[str, QLabel] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        bench.rebuilt.connect(lambda: self.setEnabled(bench.is_current))
        bench.selection_changed.connect(self._fill)

    def showEvent(self, _event: QShowEvent) -> None:
        self._fill()

    def _fill(self) -> None:
        assembly, node = self._bench.assembly, self._bench.selected
        if not self.isVisible():
            return
        sheet = properties(assembly, node) if assembly and node else []
        layout = [(entry.key, len(entry.values), entry.choices) for entry in sheet]
        if layout != self._layout:
            self._layout = layout
            self._build(sheet)
        for entry in sheet:
            self._titles[entry.key].setText(entry.title + " · inherited" * entry.inherited)
            for field, value in zip(self.fields[entry.key], entry.values, strict=True):
                if isinstance(field, Box):
                    field.show_value(value)
                else:
                    field.setCurrentIndex(field.findText(value))

    def _build(self, sheet: list[Property]) -> None:
        if old := self.takeWidget():
            for box in old.findChildren(Box):  # Losing the focus must not write into the part now selected.
                box.blockSignals(True)
            old.deleteLater()
        self.fields = {entry.key: [self._field(entry) for _ in entry.values] for entry in sheet}
        self._titles = {entry.key: label(role="muted") for entry in sheet}
        form = column(*[label(_EMPTY, "muted", wrap=True)] * (not sheet), margins=(4, 0, 4, 4), spacing=5)
        pair = row(spacing=3)  # Two choices share a line.
        for entry in sheet:
            title, fields = self._titles[entry.key], self.fields[entry.key]
            title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            lines = [row(*fields[first : first + 3], spacing=3) for first in range(0, len(fields), 3)]
            if entry.choices and not pair.count():
                form.addLayout(pair)
            (pair if entry.choices else form).addLayout(column(title, *lines, spacing=2))
        content = QWidget()
        content.setLayout(column(form, STRETCH))
        self.setWidget(content)
        content.setAutoFillBackground(False)

    def _field(self, entry: Property) -> Box | Choice:
        commit = partial(self._commit, entry.key)
        if not entry.choices:
            box = Box(entry.step)
            box.setAccessibleName(entry.title)
            box.committed.connect(commit)
            return box
        choice = Choice(entry.title, 60)
        choice.setMaximumWidth(_WIDEST)
        choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        choice.setStyleSheet("QComboBox { padding: 2px 5px }")
        choice.addItems(entry.choices)
        choice.activated.connect(lambda _index: commit())
        return choice

    def _commit(self, key: str) -> None:
        values = [field.text().strip() if isinstance(field, Box) else field.currentText() for field in self.fields[key]]
        try:
            self._bench.set_property(key, values)
        except ArenaError as error:
            self._bench.announced.emit(str(error))
            self._fill()


def _is_command(event: QKeyEvent) -> bool:
    with_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    return Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F12 or (
        with_control and Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z
    )
