"""The base class of dialogs, and the standard ones: questions, messages and file pickers, all in plain text."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLabel, QMessageBox, QPushButton, QToolButton, QWidget

from engine.errors import ArenaError
from studio.background.events import Event
from studio.background.task import Task
from studio.ui import theme

TITLE = "Arena Studio"
TABLES = "Tables (*.csv *.tsv *.txt)"  # a filter for `ask_path`

_ROOM_FOR_FRAME = QSize(8, 40)
_ARROWS = {"backButton": "arrow-left", "forwardButton": "arrow-right", "toParentButton": "arrow-up"}


class Dialog(QDialog):
    """A dialog that is deleted once it closes, and hears nothing more from the events and tasks that it uses."""

    def __init__(self, parent: QWidget, title: str = TITLE) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.finished.connect(self.deleteLater)

    def setVisible(self, visible: bool) -> None:
        """Opens no larger than the screen, whatever size the dialog would like."""
        if visible and self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            self.resize(self.size().boundedTo(room_on_screen(self)))
        super().setVisible(visible)

    def listen(self, event: Event[Any], listener: Callable[..., object]) -> None:
        """Connects `listener` until the dialog closes."""
        event.connect(listener)
        self.finished.connect(lambda _: event.disconnect(listener), Qt.ConnectionType.SingleShotConnection)

    def own(self, task: Task) -> Task:
        """Returns `task`, which is cancelled when the dialog closes."""
        self.finished.connect(lambda _: task.cancel())
        return task


def room_on_screen(window: QWidget) -> QSize:
    """The largest that a window can be with its frame still on the screen."""
    return window.screen().availableSize() - _ROOM_FOR_FRAME


def ask(parent: QWidget, text: str, *choices: str, default: str = "Cancel") -> str | None:
    """Asks a question, and returns the choice made or None for Cancel."""
    box = _box(parent, text)
    for choice in choices:
        box.addButton(choice, QMessageBox.ButtonRole.AcceptRole)
    box.setEscapeButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    buttons = {button.text(): button for button in box.findChildren(QPushButton)}
    box.setDefaultButton(buttons[default])
    box.exec()
    return next((choice for choice in choices if box.clickedButton() is buttons[choice]), None)


def tell(parent: QWidget, text: str) -> None:
    box = _box(parent, text)
    box.addButton("OK", QMessageBox.ButtonRole.AcceptRole)
    box.open()


def ask_name(parent: QWidget, title: str, suggestion: str, use: Callable[[str], object], of: str = "bot") -> None:
    """Asks for a name. One that `use` refuses with an ArenaError stays there to be corrected."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(f"Name of the {of}:")
    dialog.setTextValue(suggestion)
    for caption in dialog.findChildren(QLabel):
        caption.setTextFormat(Qt.TextFormat.PlainText)
        caption.setWordWrap(True)
        caption.setMinimumWidth(300)
    while dialog.exec():
        try:
            use(dialog.textValue().strip())
            break
        except ArenaError as error:
            dialog.setLabelText(str(error).replace("&", "&&"))
    dialog.deleteLater()


def ask_path(parent: QWidget, title: str, kinds: str = "", *, save_as: str = "") -> Path | None:
    """Asks for a file to open or, given a name to suggest, one to write. `kinds` is a filter such as "Zips (*.zip)"."""
    dialog = QFileDialog(parent, title, filter=kinds, defaultSuffix=Path(save_as).suffix[1:])
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    path, suffix = _chosen_in(dialog), Path(save_as).suffix
    # The dialog takes the end of "ram 1.2" for a suffix, and adds none.
    if path and suffix and path.suffix.lower() not in (suffix, *re.findall(r"\.\w+", kinds)):
        path = path.with_name(path.name + suffix)
        if path.exists() and not ask(parent, f"{path} already exists.", "Replace it"):
            return None
    return path


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, fileMode=QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _chosen_in(dialog)


@contextmanager
def reporting(parent: QWidget) -> Iterator[None]:
    """Show an expected error to the user, and carry on after the block."""
    try:
        yield
    except ArenaError as error:
        tell(parent, str(error))


def _chosen_in(dialog: QFileDialog) -> Path | None:
    # Where the system has no dialog of its own, Qt's has black arrows, which the dark theme would hide.
    for button in dialog.findChildren(QToolButton):
        if glyph := _ARROWS.get(button.objectName()):
            button.setIcon(theme.icon(glyph))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    if path:
        dialog.setDirectory(str(path.parent))  # Qt opens the next dialog there, but only notes folders that were shown.
    dialog.deleteLater()
    return path


def _box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=text)
    box.setWindowTitle(TITLE)
    box.finished.connect(box.deleteLater)
    return box


def typed_path(text: str) -> Path:
    """The path that was typed in a field. One that is not whole starts at the home folder."""
    return Path.home() / os.path.expanduser(text.strip())  # noqa: PTH111  Path's raises on an unknown ~name.
