"""The commands that export the open bot as a zip for the competition, and enter it in a tournament here."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.bot import Bot
from engine.export import write_bot
from studio.background.task import Task
from studio.bots.editing.document import Document
from studio.bots.editing.full_check import checked_submission
from studio.bots.testing.plans import Qualifier, Version, title_of
from studio.bots.versions.version_store import VersionStore
from studio.ui import dialogs
from studio.ui.design.tool import Tool
from studio.ui.services import Services
from studio.ui.widgets.basic import action

_UNTESTED = "This version has not been tested against the block, and a bot must qualify to enter. Press F6 to test it."


class ExportActions(Tool):
    def __init__(self, parent: QWidget, services: Services, store: VersionStore) -> None:
        super().__init__(parent, services)
        self._store = store
        self._task = Task(services.games, services.post, self._show_failure)
        self.export = action(parent, "&Export for the competition…", self._export, "Ctrl+E", "export-variant")
        self.enter = action(parent, "Enter in a &tournament…", self._enter, "Ctrl+T", "trophy-outline")

    def running_work(self) -> list[str]:
        return ["A bot is still being exported."] if self._task.busy else []

    def _enter(self) -> None:
        """Opens a tournament's set-up with this bot, saved first because a tournament reads its entrants from disk."""
        document = self._document
        with dialogs.reporting(self._parent):
            if document.modified:
                question = f"A tournament takes {document.entry.name} as it is saved. Save your changes?"
                if not dialogs.ask(self._parent, question, "Save", default="Save"):
                    return
                self._workspace.save(document)
            self._services.page_asked.emit("Tournaments", document.entry)

    def _export(self) -> None:
        document = self._document
        suggestion = f"{document.entry.name}.zip"
        if path := dialogs.ask_path(self._parent, "Export for the competition", "Zips (*.zip)", save_as=suggestion):
            self._write_checked(document, path)

    def _write_checked(self, document: Document, path: Path) -> None:
        bot, notes = document.bot, document.notes_file

        def write(checked: tuple[Bot, str]) -> None:
            exported, artifact = checked
            with dialogs.reporting(self._parent):
                write_bot(exported, path, notes, artifact)
                self._announce(f"Exported to {path}")
                self._store.versions(document.entry.reference, partial(self._show_qualification, bot, path))

        self._task.run(partial(checked_submission, bot, notes), write)

    def _show_qualification(self, bot: Bot, path: Path, versions: list[Version]) -> None:
        """Says how these very texts did in their latest qualification. Anything but a pass gets a message box."""
        reports = (report for version in versions if version.digest == bot.digest for report in version.reports)
        latest = next((report for report in reports if report.title.startswith(title_of(Qualifier(bot)))), None)
        if latest and latest.tone == "good":
            self._announce(f"Exported to {path}  ·  {latest.summary}")
        else:
            verdict = f"This version's last test against the block: {latest.summary}" if latest else _UNTESTED
            dialogs.tell(self._parent, f"Exported to {path}\n\n{verdict}")

    def _show_failure(self, message: str) -> None:
        dialogs.tell(self._parent, f"Nothing was exported. {message}")
