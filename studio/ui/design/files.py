"""The File menu, and the care of unsaved text."""

from functools import partial

from PySide6.QtCore import QFile, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QWidget

from engine.bot import CONTROLLER_FILE, ROBOT_FILE
from engine.errors import InputError
from studio.bots.editing.document import Document
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.widgets.basic import action, timer

_Keys = QKeySequence.StandardKey
_UPKEEP_MILLISECONDS = 500


class FileCommands:
    def __init__(self, page: QWidget, services: Services) -> None:
        self._page, self._services, self._workspace = page, services, services.workspace
        self.new = action(page, "&New bot…", self._new, _Keys.New, "plus")
        self.open = action(page, "&Open bot…", self._open, _Keys.Open, "folder-open-outline")
        self.save = action(page, "&Save", self._save, _Keys.Save, "content-save-outline")
        self.revert = action(page, "Re&vert to saved", lambda: self._current.revert())
        self.duplicate = action(page, "&Duplicate…", self._duplicate, "Ctrl+Shift+S", "content-copy")
        self.rename = action(page, "Rena&me…", self._rename, "F2")
        self.remove = action(page, "Remove…", self._remove)
        self.show_folder = action(page, "Show its &folder", self._show_folder)
        self._workspace.changed.connect(self._enable)
        self._upkeep = timer(page, _UPKEEP_MILLISECONDS, self._keep_up, repeat=True)
        self._upkeep.start()

    def may_close(self) -> bool:
        unsaved = self._workspace.unsaved()
        if not unsaved:
            return True
        names = ", ".join(document.entry.name for document in unsaved)
        choice = dialogs.ask(self._page, f"Save your changes to {names}?", "Save", "Discard", default="Save")
        if choice == "Save":
            with dialogs.reporting(self._page):
                for document in unsaved:
                    self._workspace.save(document)
        return choice == "Discard" or not self._workspace.unsaved()

    def shut_down(self) -> None:
        self._upkeep.stop()
        self._workspace.discard_drafts()

    @property
    def _current(self) -> Document:
        assert self._workspace.current
        return self._workspace.current

    def _keep_up(self) -> None:
        for chore in (*(document.sync for document in self._workspace.documents), self._workspace.keep_drafts):
            try:
                chore()
            except InputError as error:
                self._services.announced.emit(str(error))

    def _enable(self) -> None:
        if document := self._workspace.current:
            self.revert.setEnabled(document.modified)
            self.rename.setEnabled(document.entry.shelf == "own")
            for command in (self.remove, self.show_folder):
                command.setEnabled(document.entry.shelf != "sample")

    def _new(self) -> None:
        dialogs.ask_name(self._page, "New bot", self._workspace.library.unused_name("my-bot"), self._workspace.create)

    def _duplicate(self) -> None:
        copy = partial(self._workspace.duplicate, self._current)
        dialogs.ask_name(self._page, "Duplicate", self._workspace.copy_name(self._current), copy)

    def _rename(self) -> None:
        dialogs.ask_name(self._page, "Rename", self._current.entry.name, partial(self._workspace.rename, self._current))

    def _remove(self) -> None:
        document, entry = self._current, self._current.entry
        own, loss = entry.shelf == "own", " Its unsaved changes will be lost." * document.modified
        question = f"Move {entry.name} to the trash?" if own else f"Take {entry.name} off the list? Its files stay."
        if dialogs.ask(self._page, question + loss, "Remove"):
            with dialogs.reporting(self._page):
                if own and entry.path.exists() and not QFile(str(entry.path)).moveToTrash():
                    raise InputError(f"Cannot move {entry.path} to the trash. Delete it in your file manager.")
                self._workspace.close(document)

    def _show_folder(self) -> None:
        path = self._current.entry.path
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path if path.is_dir() else path.parent)):
            dialogs.tell(self._page, f"No file manager could be started. The bot is in {path}")

    def _open(self) -> None:
        kinds = f"Bots ({ROBOT_FILE} {CONTROLLER_FILE} *.zip)"
        if path := dialogs.ask_path(self._page, f"Open a bot's {ROBOT_FILE} or zip", kinds):
            with dialogs.reporting(self._page):
                self._workspace.open(self._workspace.library.find(str(path)))

    def _save(self) -> None:
        with dialogs.reporting(self._page):
            self._workspace.save(self._current)
            self._services.announced.emit(f"Saved in {self._current.entry.reference}")
