"""The File menu, and the care of unsaved text."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot
from engine.errors import InputError
from engine.robot.export import submission, write_bot
from studio.editing.document import Document
from studio.failures import describe_failure
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.widgets import action, timer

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
        self.export = action(page, "&Export for the competition…", self._export, "Ctrl+E", "export-variant")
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

    def _new(self) -> None:
        name = dialogs.ask_name(self._page, "New bot", self._workspace.library.unused_name("my-bot"))
        if name is not None:
            with dialogs.reporting(self._page):
                self._workspace.create(name)

    def _duplicate(self) -> None:
        name = dialogs.ask_name(self._page, "Duplicate", self._workspace.copy_name(self._current))
        if name is not None:
            with dialogs.reporting(self._page):
                self._workspace.duplicate(self._current, name)

    def _open(self) -> None:
        kinds = f"Bots ({ROBOT_FILE} {CONTROLLER_FILE} *.zip)"
        if path := dialogs.ask_path(self._page, f"Open a bot's {ROBOT_FILE} or zip", kinds):
            with dialogs.reporting(self._page):
                self._workspace.open(self._workspace.library.find(str(path)))

    def _save(self) -> None:
        with dialogs.reporting(self._page):
            self._workspace.save(self._current)
            self._services.announced.emit(f"Saved in {self._current.entry.reference}")

    def _export(self) -> None:
        bot, notes = self._current.bot, self._current.notes_file
        if path := dialogs.ask_path(
            self._page, "Export for the competition", "Zips (*.zip)", save_as=f"{bot.name}.zip"
        ):
            future = self._services.checks.submit(submission, bot, notes)
            future.add_done_callback(lambda done: self._services.post(partial(self._write_export, path, notes, done)))

    def _write_export(self, path: Path, notes: bytes, future: Future[Bot]) -> None:
        if error := future.exception():
            dialogs.tell(self._page, f"Nothing was exported. {describe_failure(error)}")
            return
        with dialogs.reporting(self._page):
            write_bot(future.result(), path, notes)
            self._services.announced.emit(f"Exported to {path}")
