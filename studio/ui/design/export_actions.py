"""Sending the open bot out: as a zip for the competition, or into a tournament here."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.bot import Bot
from engine.export import submission, write_bot
from studio.background.events import when_done
from studio.ui import dialogs
from studio.ui.services import Services
from studio.ui.widgets.basic import action
from studio.util.failures import describe_failure


class Sending:
    def __init__(self, page: QWidget, services: Services) -> None:
        self._page, self._services, self._workspace = page, services, services.workspace
        self.export = action(page, "&Export for the competition…", self._export, "Ctrl+E", "export-variant")
        self.enter = action(page, "Enter in a &tournament…", self._enter, "Ctrl+T", "trophy-outline")

    def _enter(self) -> None:
        """A tournament reads its entrants from disk."""
        document = self._workspace.current
        assert document
        with dialogs.reporting(self._page):
            if document.modified:
                question = f"A tournament takes {document.entry.name} as it is saved. Save your changes?"
                if not dialogs.ask(self._page, question, "Save", default="Save"):
                    return
                self._workspace.save(document)
            self._services.page_asked.emit("Tournaments", document.entry)

    def _export(self) -> None:
        document = self._workspace.current
        assert document
        if path := self._ask_for_zip(document.entry.name):
            notes = document.notes_file
            future = self._services.checks.submit(submission, document.bot, notes)
            when_done(future, self._services.post, partial(self._write, path, notes))

    def _ask_for_zip(self, name: str) -> Path | None:
        path = dialogs.ask_path(self._page, "Export for the competition", "Zips (*.zip)", save_as=f"{name}.zip")
        if path and path.suffix.lower() != ".zip":  # The dialog takes the end of "ram 1.2" for a suffix.
            path = path.with_name(f"{path.name}.zip")
            if path.exists() and not dialogs.ask(self._page, f"{path} already exists.", "Replace it"):
                return None
        return path

    def _write(self, path: Path, notes: bytes, future: Future[Bot]) -> None:
        if error := future.exception():
            dialogs.tell(self._page, f"Nothing was exported. {describe_failure(error)}")
            return
        with dialogs.reporting(self._page):
            write_bot(future.result(), path, notes)
            self._services.announced.emit(f"Exported to {path}")
